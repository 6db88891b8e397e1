from explorable.cli import main

main()

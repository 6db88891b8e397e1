"""`explorable new`."""

import json
import sysconfig
from importlib.metadata import distribution, version
from pathlib import Path
from urllib.parse import urlsplit

from explorable.errors import SiteError

STARTER = Path(__file__).parent / "starter"
# Stored under plain names, which packaging tools do not pass over.
PLACES = {"gitignore": ".gitignore", "pages.yml": ".github/workflows/pages.yml"}


def new_site(folder: Path) -> None:
    sources = [path for path in sorted(STARTER.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    files = {folder / PLACES.get(path.name, path.relative_to(STARTER)): path.read_bytes() for path in sources}
    workflow = folder / PLACES["pages.yml"]
    files[workflow] = files[workflow].replace(b"PYTHON_VERSION", sysconfig.get_python_version().encode())
    files[folder / "requirements.txt"] = _requirements().encode()
    if taken := [str(path) for path in files if path.exists()]:
        raise SiteError(f"a new site would overwrite {', '.join(taken)}", "Choose an empty folder.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _requirements() -> str:
    """Names the very commit that is installed. A bare name would ask a package index, where explorable is not."""
    origin = json.loads(distribution("explorable").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" in origin and url.scheme == "https" and not url.username:
        own = f"explorable @ {origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    else:
        own = "# Say where CI gets explorable: a git URL, or a wheel committed beside this file.\n"
        own += "# explorable @ git+https://HOST/OWNER/explorable@COMMIT"
    return "\n".join([own, *(f"{name}=={version(name)}" for name in ("altair", "numpy"))]) + "\n"

"""The notes on what hosts allow."""

from explorable.commands.export import export_html
from explorable.commands.hosts import HOSTS, limits_passed
from support.sites import REPOSITORY


def files(count, folder, each=1):
    return {f"{folder}/{number}": each for number in range(count)}


def test_a_limit_is_passed_by_one_file_or_byte():
    assert limits_passed(files(20_000, "a")) == limits_passed({"film.mp4": 25 * 1024 * 1024}) == []
    assert limits_passed(files(100, "a", each=10**7)) == []
    assert limits_passed(files(20_001, "a")) == ["Note: Cloudflare Pages allows 20,000 files, and the site has 20,001."]
    assert [note.split()[1] for note in limits_passed(files(100, "a", each=10**7) | {"b": 1})] == ["GitHub", "GitLab"]


def test_a_folder_is_counted_alone():
    assert "Netlify" not in str(limits_passed(files(54_000, "a") | files(9, "a/b")))
    assert "Netlify allows 54,000 files in a folder, and a/b/ has 54,001" in limits_passed(files(54_001, "a/b"))[-1]


def test_leaving_out_the_offline_copies_is_offered_where_it_helps():
    assert "It fits without offline/" in limits_passed(files(20_000, "figures") | files(1, "offline"))[0]
    assert "offline/" not in limits_passed(files(20_001, "figures") | files(1, "offline"))[0]


def test_the_build_says_so_and_succeeds(site):
    site.write({"content/index.md": "[Data](big.bin)", "content/big.bin": bytes(27_000_000)})
    done = site.run("build", "--out", "elsewhere")
    assert done.returncode == 0
    assert "Note: Cloudflare Pages allows 26.2 MB in a file, and big.bin is 27.0 MB." in done.stdout


def test_the_docs_have_each_hosts_counts():
    lines = (REPOSITORY / "docs/hosting.md").read_text(encoding="utf-8").splitlines()
    for host in HOSTS:
        [row] = [line for line in lines if line.startswith(f"| {host.name}")]
        counts = [f"{count:,}" for count in (host.files, host.files_in_a_folder) if count < 10**9]
        assert [count for count in counts if count not in row] == []


def test_an_export_says_when_it_is_too_heavy_to_send(site):
    site.write({"content/light.md": "Words", "content/heavy.md": "[Data](large.bin)"})
    (site.root / "content/large.bin").write_bytes(bytes(38 * 10**6))  # a third more in base64
    assert not export_html(site.root, "light", site.root / "light.html", None)
    assert "must download all of this file" in export_html(site.root, "heavy", site.root / "heavy.html", None)

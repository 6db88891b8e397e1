"""What an author waits for."""

import os
import random
import shutil
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from measure import (
    EXPLORABLE,
    REPOSITORY,
    Command,
    add_paragraph,
    cold_build,
    cold_build_with_memory,
    gzipped_kb,
    row,
    seconds,
    write_files,
)

FOREST = REPOSITORY.parent / "shared/sites/forest"
PEER: Command = [sys.executable, REPOSITORY / "bench/peers/forest_sweep.py"]
ONE_FIT_A_FRAME = """
@ex.step
def votes(moons, trees, depth, seed):
    x, y = moons
    model = RandomForestClassifier(trees, max_depth=depth, random_state=seed).fit(x[:200], y[:200])
    grid = np.stack(np.meshgrid(np.linspace(*X_RANGE, 80), np.linspace(*Y_RANGE, 80)), -1).reshape(-1, 2)
    surface = ex.Surface(model.predict_proba(grid)[:, 1].reshape(80, 80), x=X_RANGE, y=Y_RANGE)
    return {"regions": surface, "accuracy": model.score(x[200:], y[200:])}

"""


def forest(work: Path) -> None:
    if not FOREST.is_dir():
        row("The forest sweep", "skipped: ../shared/sites/forest is absent")
        return
    sources = {f"content/{path.name}": path.read_text(encoding="utf-8") for path in FOREST.glob("content/*.*")}
    site = write_files(work / "forest", sources)
    code = sources["content/forest.py"]
    code = code[: code.index("@ex.step(over")] + ONE_FIT_A_FRAME + code[code.index("forest = ex.figure") :]
    unshared = write_files(work / "unshared", sources | {"content/forest.py": code})
    plotly = seconds([*PEER, "plotly", "plotly.html"], work)
    panel = seconds([*PEER, "panel", "panel.html"], work, repeats=1)
    (work / "panel.html").unlink()
    cores = str(len(os.sched_getaffinity(0)))
    alone, separate, shared = (
        seconds([*PEER, *how], work) for how in (["separate", "1"], ["separate", cores], ["shared", cores])
    )
    ours, ours_unshared = cold_build(site), cold_build(unshared)
    row(
        "Forest, cold, against Plotly",
        f"{ours:.1f} s against {plotly:.1f} s: {plotly / ours:.2f}× faster",
        "2×",
        plotly / ours >= 2,
    )
    row("… against Panel's embed", f"{panel:.0f} s: {panel / ours:.0f}× faster")
    row(
        "… against a pool that writes nothing",
        f"{shared:.1f} s: {ours / shared:.2f}× its time",
        "1.2×",
        ours / shared <= 1.2,
    )
    ratio = ours_unshared / separate
    row(
        "One fit a frame, against such a pool",
        f"{ours_unshared:.1f} s against {separate:.1f} s: {ratio:.2f}×",
        "1.2×",
        ratio <= 1.2,
    )
    row("… against Plotly", f"{plotly / ours_unshared:.2f}× faster")
    factors = {"cores": alone / separate, "shared fits": separate / shared, "the rest": plotly / alone * shared / ours}
    row("The factors of the first ratio", ", ".join(f"{name} {factor:.2f}×" for name, factor in factors.items()))
    served = [path for path in (site / "dist").rglob("*") if path.is_file() and "offline" not in path.parts]
    size, theirs = gzipped_kb(served), gzipped_kb([work / "plotly.html"])
    row(
        "Forest, gzipped, all that is served",
        f"{size:.0f} KB against {theirs:,.0f} KB: {size / theirs:.2f}",
        "0.33",
        size / theirs <= 1 / 3,
    )


def trivial_site(work: Path, count: int) -> Path:
    module = f"""
        import altair as alt
        import explorable as ex

        a, b = ex.slider(range(100)), ex.slider(range({count // 100}))

        @ex.step
        def product(a, b):
            return {{"value": a * b, "point": {{"x": [a], "y": [a * b]}}}}

        fig = ex.figure(product, chart=alt.Chart(ex.table("point")).mark_point().encode(x="x:Q", y="y:Q"))
    """
    return write_files(
        work / f"trivial-{count}", {"content/m.py": module, "content/index.md": ":::{explorable} m.fig\n:::"}
    )


def scale(work: Path) -> None:
    (small, memory), (large, large_memory) = (cold_build_with_memory(trivial_site(work, n)) for n in (10**5, 10**6))
    row("100,000 trivial settings", f"{small:.1f} s, {memory:.0f} MB", "10 s, 500 MB", small <= 10 and memory <= 500)
    row("… and ten times as many", f"{large / small:.1f}× the time, {large_memory:.0f} MB", "12×", large / small <= 12)
    shutil.rmtree(work / f"trivial-{10**6}")
    module = """
        import numpy as np
        import explorable as ex

        seed, part = ex.slider(range(100)), ex.slider(range(3))

        @ex.step
        def model(seed):
            return np.random.default_rng(seed).random(6_250_000)

        @ex.step
        def score(model, part):
            return {"mean": model[part::3].mean()}

        fig = ex.figure(score)
    """
    took, memory = cold_build_with_memory(write_files(work / "models", {"content/m.py": module}))
    shutil.rmtree(work / "models")
    row("100 intermediate models of 50 MB", f"{memory:.0f} MB, {took:.0f} s", "1 GB", memory < 1000)


def prose(work: Path) -> None:
    chance = random.Random(0)
    words = ["slider", "frame", "the", "*model*", "of", "a", "reader", "`value`", "and", "**moves**", "error", "fits"]

    def page(number: int) -> str:
        paragraphs = (" ".join(chance.choices(words, k=70)) for _ in range(12))
        sections = [f"## Part {n}\n\n{text}" if n % 3 == 0 else text for n, text in enumerate(paragraphs)]
        link = f"- [Next](p{(number + 1) % 499}.md)\n- another item"
        return "\n\n".join([f"# Page {number}", *sections, link, f"```python\nprint({number})\n```\n"])

    pages = {f"content/p{number}.md": page(number) for number in range(499)} | {"content/index.md": page(499)}
    site = write_files(work / "prose", pages | {"mkdocs.yml": "site_name: Prose\ndocs_dir: content\n"})
    ours, mkdocs = cold_build(site), seconds([sys.executable, "-m", "mkdocs", "build"], site)
    row("500 pages of prose, against MkDocs", f"{ours:.1f} s against {mkdocs:.1f} s", "no slower", ours <= mkdocs)
    edited = seconds([EXPLORABLE, "build"], site, lambda: add_paragraph(site / "content/p7.md"))
    row("… one page changed", f"{edited:.2f} s", "1 s", edited <= 1)


def course_copy(work: Path) -> Path:
    for name in ("content", "templates", "data"):
        shutil.copytree(
            REPOSITORY / name, work / "course" / name, ignore=shutil.ignore_patterns("*.csv"), dirs_exist_ok=True
        )
    shutil.copy(REPOSITORY / "explorable.toml", work / "course")
    return work / "course"


def course(work: Path) -> None:
    site = course_copy(work)
    took, memory = cold_build_with_memory(site)
    row("Course, cold", f"{took:.0f} s, {memory:.0f} MB", "90 s, 1.5 GB", took <= 90 and memory <= 1500)
    stored = sum(path.stat().st_size for path in site.glob("dist/figures/**/*.json")) / 1e6
    row("… its dist/figures/", f"{stored:.1f} MB", "25 MB", stored <= 25)
    same = seconds([EXPLORABLE, "build"], site, repeats=5)
    row("… nothing changed", f"{same:.2f} s", "0.5 s", same <= 0.5)
    edited = seconds([EXPLORABLE, "build"], site, lambda: add_paragraph(site / "content/02-line/02-line.md"), 5)
    row("… one paragraph changed", f"{edited:.2f} s", "1 s", edited <= 1)


def commands(work: Path) -> None:
    seconds([EXPLORABLE, "new", "starter"], work, repeats=1)
    sites = {work / "starter": "", course_copy(work): ""}  # each with its largest figure
    for site in sites:
        seconds([EXPLORABLE, "build"], site, repeats=1)
        sites[site] = max(site.glob("dist/figures/*/"), key=lambda folder: len(list(folder.iterdir()))).name
    for command in ("--help", "show", "plan", "check"):
        times = [
            seconds(
                [EXPLORABLE, command, *[figure] * (command == "show")], site, repeats=1 if command == "check" else 3
            )
            for site, figure in sites.items()
        ]
        row(f"`{command}`: starter site, course", ", ".join(f"{one:.2f} s" for one in times))
    row(
        "`serve`, saved prose to reload signal: starter site, course",
        ", ".join(f"{_reload(site):.2f} s" for site in sites),
    )


def _reload(site: Path) -> float:
    with subprocess.Popen([EXPLORABLE, "serve", "--port", "0"], cwd=site, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        status = server.stdout.readline().split()[2] + "__explorable/status?seen="
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            version, times = direct.open(status).read().split(b'"')[3].decode(), []
            for _ in range(3):
                time.sleep(0.7)
                started = time.perf_counter()
                add_paragraph(site / "content/index.md")
                version = direct.open(status + version).read().split(b'"')[3].decode()
                times.append(time.perf_counter() - started)
        finally:
            server.terminate()
    return sorted(times)[1]

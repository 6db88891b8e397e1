"""What a build prints when it is done."""

import zlib

from explorable.build import Built
from explorable.frames.settings import count_settings
from explorable.publish.outputs import content_of
from explorable.units import aligned, counted, duration, size

MOST_PAGES = 40


def summary(built: Built) -> str:
    catalog, layout = built.figures.catalog, built.layout
    pages = sorted(layout.pages, key=lambda page: -len(content_of(built.outputs[page.path])))[:MOST_PAGES]
    rows = [["Page", "HTML", "gzipped", "frames"]]
    for page, body in zip(layout.pages, layout.bodies, strict=True):
        if any(page is listed for listed in pages):
            html = content_of(built.outputs[page.path])
            frames = sum(step.size for id in body.figures for step in catalog.figures[id].steps)
            rows.append([page.path, size(len(html)), size(len(zlib.compress(html))), size(frames)])
    tables = [aligned(rows)]
    if len(layout.pages) > MOST_PAGES:
        tables[0] += f"\n… and {counted(len(layout.pages) - MOST_PAGES, 'lighter page')}"
    rows = [["Figure", "frames", "size", "time"]]
    for figure in catalog.figures.values():
        stored = sum(step.size for step in figure.steps)
        time = duration(figure.seconds) if figure.seconds else "cached"
        rows.append([figure.id, f"{count_settings(figure.controls):,}", size(stored), time])
    return "\n\n".join(tables + [aligned(rows)] * bool(catalog.figures))

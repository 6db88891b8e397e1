"""The files that a chart names: data and maps, which go into its spec, and images and links, which are published."""

import json
import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
lazy from urllib.request import urlopen

import orjson

from explorable.charts.draft import Draft, dataset_of, marks, update_of, with_inputs
from explorable.charts.extremes import Question
from explorable.charts.survey import survey
from explorable.errors import Place, SiteError, read_text, shown_path
from explorable.expressions import nodes
from explorable.frames.catalog import Json
from explorable.groups import Groups
from explorable.public import public_file

LINK_SCHEMES = ("http", "https", "mailto", "tel")


@dataclass(frozen=True)
class Folders:
    content: Path
    root: Path
    groups: Groups = field(default_factory=Groups)

    def has_page(self, stem: str) -> bool:
        return any((folder / f"{stem}.md").is_file() for folder in self.groups.roots(self.content))

    def data_file(self, url: str) -> Path | None:
        candidates = [folder / name for name in (url, unquote(url)) for folder in (self.content, self.root)]
        return next((file for file in candidates if file.is_file()), None)


def data_urls(vega_lite: Json) -> list[str]:
    urls = [node["data"].get("url") for node in nodes(vega_lite) if isinstance(node.get("data"), dict)]
    return [url for url in urls if url and not url.startswith("data:")]


def read_data_files(vega: Json, folders: Folders) -> None:
    for dataset in vega["data"]:
        if url := dataset.pop("url", None):
            dataset["values"] = _read(url, dataset.get("format", {}).get("type", "json"), folders)


def _read(url: str, kind: str, folders: Folders) -> object:
    if url.startswith("data:"):
        with urlopen(url) as inline:
            return inline.read().decode()
    if urlsplit(url).netloc:
        hint = "Save the file in content/ or data/ and give its path, or return its rows from a step."
        raise SiteError(f"the chart would load {url} from another host", hint)
    if not (file := folders.data_file(url)):
        raise SiteError(f"the chart loads '{url}', and neither content/ nor the site's folder has that file")
    text = read_text(file, folders.root)
    try:
        return orjson.loads(text) if kind.endswith("json") else text
    except orjson.JSONDecodeError as error:
        place = Place(shown_path(file, folders.root), error.lineno)
        raise SiteError(f"this is not valid JSON: {error.msg}", place=place) from None


@dataclass
class Addresses:
    urls: dict[str, str] = field(default_factory=dict)  # as written → relative to the site's root, or whole
    files: dict[str, Path] = field(default_factory=dict)  # to publish, by path in the site


def vet_addresses(draft: Draft, folders: Folders) -> Addresses:
    """Every image and link of every frame."""
    addresses = Addresses()
    for channel, written, where in _addresses_in(draft):
        if written not in addresses.urls and not (channel == "url" and written.startswith("data:")):
            try:
                addresses.urls[written] = _vetted(written, channel == "url", folders, addresses.files)
            except SiteError as error:
                raise SiteError(error.mistakes[0].cause + where, error.mistakes[0].hint) from None
    return addresses


def _addresses_in(draft: Draft) -> list[tuple[str, str, str]]:
    """The channel, the address, and words for where it was met."""
    found, channels = [], []
    datasets: list[Json] = []
    for mark in marks(draft.vega):
        chain = with_inputs(draft.vega, [dataset_of(mark, draft.vega)])
        paints_surface = any(draft.sources[one["name"]].draw for one in chain if one["name"] in draft.sources)
        for channel in ["href"] if paints_surface else ["url", "href"]:
            for rule in nodes(update_of(mark).get(channel)):
                if "value" in rule:
                    found.append((channel, rule["value"], ""))
                elif source := dataset_of(mark, draft.vega):
                    formula = {"type": "formula", "expr": rule.get("signal") or f"datum[{json.dumps(rule['field'])}]"}
                    steps = [formula | {"as": "address"}]
                    datasets.append({"name": f"addresses {len(datasets)}", "source": source, "transform": steps})
                    channels.append(channel)
    questions = [Question([{"data": dataset["name"], "field": "address"}], discrete=True) for dataset in datasets]
    answers = survey(draft.with_all_selected(), questions, limited=False, data=datasets)
    for channel, answer in zip(channels, answers, strict=True):
        first = {written: one for one, domain in answer.found[::-1] for written in domain if isinstance(written, str)}
        found += [(channel, written, f" (at {answer.cases.describe(first[written])})") for written in sorted(first)]
    return [one for one in found if one[1] not in (None, "", "null")]


def _vetted(written: str, is_image: bool, folders: Folders, files: dict[str, Path]) -> str:
    try:
        parts = urlsplit(written)
    except ValueError as error:
        raise SiteError(f"'{written}' is not a valid address: {error}") from None
    if is_image and (parts.scheme or parts.netloc):
        raise SiteError(f"the image {written} would be loaded from another host", "Save it in content/.")
    if parts.scheme not in ("", *LINK_SCHEMES):
        raise SiteError(f"a mark cannot link to '{written}'", f"Links start with {', '.join(LINK_SCHEMES)} or a path.")
    if parts.scheme or parts.netloc or not parts.path:
        return f"https:{written}" if written.startswith("//") else written
    path = posixpath.normpath(unquote(parts.path) + "index.html" * parts.path.endswith("/")).lstrip("/")
    if not (folders.content / path).exists():
        path = path.removeprefix("content/")
    stem, suffix = posixpath.splitext(path)
    is_page = path == "index.html" or (suffix in (".html", ".md") and folders.has_page(stem))
    if is_page and not is_image:
        path = f"{folders.groups.without(stem)}.html"
    else:
        files[path] = public_file(folders.content, path, written)
    return parts._replace(path=quote(path)).geturl()

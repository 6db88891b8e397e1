"""A site's folder and its `explorable.toml`."""

import os
import re
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args, get_origin

from explorable.errors import Mistakes, Place, SiteError, read_text, suggest

CONFIG_FILE = "explorable.toml"
THEME = Path(__file__).parent / "theme"


@dataclass
class Config:
    title: str = ""  # defaults to the first page's title
    description: str = ""  # for pages that have none
    language: str = "en"
    url: str = ""  # where the site is hosted; only social tags and the 404 page need it
    image: str = ""  # the picture in social previews, a path inside content/
    pages: list[str] = field(default_factory=list)  # reading order; unlisted pages follow by name
    inputs: list[str] = field(default_factory=list)  # more files or folders that steps depend on
    max_settings: int = 1_000_000  # for one step
    labels: dict[str, str] = field(default_factory=dict)  # replaces the theme's own words


@dataclass(frozen=True)
class Site:
    root: Path
    config: Config

    @property
    def content(self) -> Path:
        return self.root / "content"

    @property
    def cache(self) -> Path:
        return self.root / ".explorable"

    def sources(self, suffix: str) -> list[Path]:
        """The pages or modules in content/. Names that start with a dot or an underscore are passed over."""
        found = []
        for folder, folders, names in os.walk(self.content, followlinks=True):
            folders[:] = [name for name in folders if name[0] not in "._"]
            found += [Path(folder, name) for name in names if name.lower().endswith(suffix) and name[0] not in "._"]
        return sorted(found)

    def place_of(self, word: str) -> Place:
        """The first line of the config file that has this key or value."""
        lines = read_text(self.root / CONFIG_FILE, self.root).splitlines()
        pattern = re.compile(rf"[^#]*(?<![\w-]){re.escape(word)}(?![\w-])")
        return Place(CONFIG_FILE, next((n for n, line in enumerate(lines, 1) if pattern.match(line)), 1))


def open_site(root: Path, mistakes: Mistakes) -> Site:
    """Options with a mistake keep their defaults, so that the build can go on to find other mistakes."""
    site = Site(root.resolve(), Config(labels=default_labels()))
    if not site.content.is_dir():
        raise SiteError(f"{root.resolve()} has no content/ folder", "Name a site with -C, or run `explorable new DIR`.")
    with mistakes.at():
        for key, value in _read_options(site).items():
            with mistakes.at(site.place_of(key)):
                _set_option(site, key, value, mistakes)
    return site


def default_labels() -> dict[str, str]:
    return tomllib.loads((THEME / "labels.toml").read_text(encoding="utf-8"))


def _read_options(site: Site) -> dict[str, Any]:
    if not (site.root / CONFIG_FILE).exists():
        return {}
    text = read_text(site.root / CONFIG_FILE, site.root)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else len(text.splitlines())
        raise SiteError(f"this is not valid TOML: {error}", place=Place(CONFIG_FILE, line)) from None


def _set_option(site: Site, key: str, value: Any, mistakes: Mistakes) -> None:
    types = {option.name: option.type for option in fields(Config)}
    if key not in types:
        raise SiteError(f"there is no option '{key}'", suggest(key, types))
    container: Any = get_origin(types[key]) or types[key]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if type(value) is not container or any(type(item) is not get_args(types[key])[-1] for item in items):
        wanted = {str: "text in quotes", int: "a whole number", list: "a list of texts", dict: "a table of texts"}
        raise SiteError(f"'{key}' must be {wanted[container]}, not {value!r}")
    if key == "url" and not value.startswith(("https://", "http://")):
        raise SiteError(f"'url' must start with https://, not {value!r}")
    if key == "labels":
        for name in value.keys() - site.config.labels.keys():
            mistakes.add(site.place_of(name), f"the theme has no label '{name}'", suggest(name, site.config.labels))
        value = site.config.labels | value
    setattr(site.config, key, value)

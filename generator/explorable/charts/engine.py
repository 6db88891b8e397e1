"""Vega and Vega-Lite without Node or a network.

vl-convert compiles Vega-Lite. Charts then run in an embedded V8, in the very Vega and runtime that readers get, so
what fails for them fails here first.
"""

import atexit
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
lazy import asyncio

import orjson
lazy import vl_convert
lazy from py_mini_racer import MiniRacer

from explorable.charts.bundle import NEEDS_RARE_TRANSFORMS, VEGA_LITE
from explorable.charts.lettering import FONT_METRICS
from explorable.errors import SiteError
from explorable.frames.catalog import Json
from explorable.scripts import joined_script

REHEARSAL = Path(__file__).with_name("rehearsal") / "main.js"


class ChartFailure(SiteError):
    """Vega failed. `case` is the number of the frame, among those that it was given, at which it did."""

    case: int | None = None


class Engine:
    def __init__(self, bundle: Callable[[bool], bytes]) -> None:
        """`bundle` gives Vega, with or without its rare transforms."""
        self._bundle = bundle

    def warm_up(self) -> None:
        """This takes over a second, which can pass while the author's modules import."""
        _started(self._bundle(False))
        compile_vega_lite({"mark": "text"})

    def ask(self, function: str, **request: Any) -> Any:
        """Call one of the functions of rehearsal/main.js."""
        rare = bool(NEEDS_RARE_TRANSFORMS.search(orjson.dumps(request["spec"])))
        promise = _started(self._bundle(rare))(function, orjson.dumps(request).decode())
        reply = orjson.loads(promise.get())
        if "error" in reply:
            failure = ChartFailure(f"Vega refuses this chart: {reply['error']}")
            failure.case = reply.get("case")
            raise failure
        return reply["answer"]


@cache
def _started(bundle: bytes) -> Any:
    # It would adopt a running event loop, such as a notebook's, and then refuse to wait for its own answers.
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        machine = MiniRacer()
    finally:
        asyncio._set_running_loop(running)
    atexit.register(machine.close)
    machine.eval(bundle.decode())
    machine.eval(f"globalThis.fontMetrics = {orjson.dumps(FONT_METRICS).decode()}")
    machine.eval(joined_script(REHEARSAL).decode())
    return machine.eval("answer")


def compile_vega_lite(spec: Json) -> Json:
    try:
        return dict(vl_convert.vegalite_to_vega(orjson.dumps(spec).decode(), vl_version=VEGA_LITE))
    except ValueError as error:
        lines = [line for line in str(error).splitlines()[1:] if not re.match(r"\s+at ", line)]
        raise SiteError(f"Vega-Lite refuses this chart: {' '.join(lines) or error}") from None


def named_theme(name: str) -> Json:
    """The configuration of one of the themes that Altair has built in."""
    themes: dict[Any, Json] = vl_convert.get_themes()
    if name not in themes:
        raise SiteError(f"there is no Vega theme '{name}'")
    return themes[name]


def date_names(language: str) -> Json | None:
    """Months and weekdays in a language, if D3 has them and they are not Vega's own."""
    base = language.partition("-")[0].lower()
    regions = {"ar": "EG", "ca": "ES", "cs": "CZ", "da": "DK", "fa": "IR", "he": "IL", "ja": "JP", "ko": "KR"}
    regions |= {"nb": "NO", "pt": "BR", "sv": "SE", "uk": "UA", "vi": "VN", "zh": "CN"}
    for name in (language, f"{base}-{regions.get(base, base.upper())}") if base != "en" else ():
        with suppress(ValueError):
            return dict(vl_convert.get_time_format_locale(name))  # type: ignore[arg-type]
    return None

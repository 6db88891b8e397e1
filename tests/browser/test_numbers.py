"""The runtime's arithmetic against Python's."""

import json
import math
import random
import struct

import numpy as np
import pytest

from explorable import Surface
from explorable.frames.scalars import encode_scalar
from explorable.frames.surface_codes import decode_surfaces, encode_surfaces
from explorable.frames.values import format_value

AWKWARD = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 2.675, 9.995, 999.5, 1e15, 1e16, 1e21, 1e22, 1e23, 1e-4, 1e-5, 5e-324]
AWKWARD += [1.7976931348623157e308, math.nan, math.inf, -math.inf, 0, -1, 2**53, 2**53 + 1, -(10**30), True, False]
AWKWARD += ["", "text", "é😀ß"]


def random_value(rng):
    return rng.choice(
        [
            rng.choice(AWKWARD),
            rng.randint(-(10**7), 10**7),
            rng.randint(-4000, 4000) / 16,  # exact ties
            round(rng.uniform(-10, 10), 3),  # seeming ties
            rng.uniform(-1, 1) * 10 ** rng.randint(-12, 22),
            struct.unpack("d", rng.randbytes(8))[0],
        ]
    )


def random_spec(rng):
    parts = [
        (0.25, [fill + side for fill in ("", "*", "0", "😀") for side in "<>=^"]),
        (0.3, "+- "),
        (0.1, "z"),
        (0.1, "#"),
        (0.15, "0"),
        (0.3, ["1", "7", "8", "12", "20"]),
        (0.25, ",_"),
        (0.6, [".0", ".1", ".2", ".3", ".6", ".12", ".17", ".25"]),
        (0.8, "ffff%%%eEFgggGddbxXos"),
    ]
    return "".join(rng.choice(options) for chance, options in parts if rng.random() < chance)


def test_format_gives_pythons_text(modules):
    rng, cases = random.Random(0), [(value, "", format(value)) for value in AWKWARD]
    while len(cases) < 30_000:
        value, spec = random_value(rng), random_spec(rng)
        try:
            cases.append((value, spec, format(value, spec)))
        except ValueError:
            continue
    texts = modules.evaluate(
        """async (cases) => {
          const { formatValue } = await import("./format.js");
          return JSON.stringify(JSON.parse(cases).map(([value, spec]) => formatValue(value, spec)));
        }""",
        json.dumps([(encode_scalar(value), spec) for value, spec, _ in cases]),
    )
    assert [(*case, text) for case, text in zip(cases, json.loads(texts), strict=True) if case[2] != text][:20] == []


@pytest.mark.parametrize(
    ("language", "plural"),
    [
        ("en", "one|other"),
        ("pl", "one|*1[2-4]=many|*[2-4]=few|many"),
        ("ru", "*1[1-4]=many|*1=one|*[2-4]=few|many"),
        ("cs", "one|[2-4]=few|other"),
        ("fr", "[01]=one|other"),
    ],
)
def test_a_plural_can_state_a_languages_rule(modules, language, plural):
    """The browser's own plural rules are the independent answer."""
    ours, wanted = modules.evaluate(
        """async ([language, plural]) => {
          const { formatValue } = await import("./format.js");
          const [numbers, rules] = [[...Array(1200).keys()], new Intl.PluralRules(language)];
          return [numbers.map((n) => formatValue(n, `,d:${plural}`)), numbers.map((n) => rules.select(n))];
        }""",
        [language, plural],
    )
    assert ours == wanted
    assert [format_value(n, f",d:{plural}") for n in range(1200)] == wanted


def test_surfaces_decode_to_pythons_numbers(modules):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(9, 14))
    holed = np.where(rng.random(noise.shape) < 0.2, np.nan, noise)
    grids = [noise, holed, np.exp(8 * noise), -np.exp(noise), 1e6 + noise, noise * 0, noise * np.nan]
    grids += [np.rint(noise * size) for size in (10, 1e3, 6e8)]
    surfaces = [Surface(grid, (0, 1), (-2, 3)) for grid in grids] + [None]
    surfaces += [Surface(holed, (0, 1), (0, 1), levels=levels, limits=(-1, 1)) for levels in (2, 255, 256, 65_535)]
    surfaces += [Surface(rng.random((300, 200)), (0, 1), (0, 1))]  # inflates in several parts
    stored = encode_surfaces(surfaces)
    decoded = modules.evaluate(
        """async (stored) => {
          const surfaces = await (await import("./surfaces.js")).decodeSurfaces(stored);
          return JSON.stringify(surfaces.map((one) => one && { ...one, values: [...one.values] }));
        }""",
        stored,
    )
    for ours, pythons in zip(json.loads(decoded), decode_surfaces(stored), strict=True):
        assert (ours is None) == (pythons is None)
        if ours:
            values = np.array(ours["values"], dtype=float).reshape(ours["height"], ours["width"])
            np.testing.assert_array_equal(values, pythons.values)
            assert (tuple(ours["x"]), tuple(ours["y"])) == (pythons.x, pythons.y)


def test_a_surface_is_painted_with_its_first_row_at_the_bottom(modules):
    reds = modules.evaluate("""async () => {
      const { paintSurface } = await import("./surfaces.js");
      const palette = btoa(Array.from({ length: 255 }, (_, red) => String.fromCharCode(red, 0, 0, 255)).join(""));
      const surface = { width: 2, height: 2, values: [1, 10, 1000, NaN] };
      const { src } = paintSurface(surface, { domain: [1, 100], log: true, palette });
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const context = new OffscreenCanvas(2, 2).getContext("2d");
      context.drawImage(image, 0, 0);
      return [...context.getImageData(0, 0, 2, 2).data];
    }""")
    assert reds == [254, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 255, 127, 0, 0, 255]

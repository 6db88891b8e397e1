"""Seeded charts (marks × encodings × transforms × composition × kinds of column) and the frames that they draw.

A generated site imports this file too.
"""

import datetime as dt
import random

import pandas as pd

FRAMES = 4
SIZES = ["small", "medium", "large"]
WORDS = ["ash", "elm", "oak", "yew", "fir", "box", "ivy", "bay", "fig", "nut"]
NUMBERS, CATEGORIES, DATES = ["a", "b", "whole"], ["word", "size", "flag", "few"], ["day", "instant", "spelt"]
ACROSS = {"x": "number", "y": "number"}


def table(k):
    """Frames differ in their length, range, categories, order and gaps. The last is empty but for one row."""
    rng = random.Random(k)
    rows = range([14, 22, 9, 1][k])
    start = dt.datetime(2024, 1 + k, 1, 23, 30)
    instants = [start + dt.timedelta(hours=rng.randrange(3000)) for _ in rows]
    return pd.DataFrame(
        {
            "a": [round(rng.uniform(-5 * k, 10 + 7 * k), 2) if rng.random() > 0.1 else None for _ in rows],
            "b": [round(rng.uniform(1, 50), 1) * 10**k for _ in rows],
            "whole": [rng.randrange(k, 8 + k) for _ in rows],
            "word": [rng.choice(WORDS[2 * k : 2 * k + 5]) for _ in rows],
            "few": [rng.choice("pqr") for _ in rows],
            "size": pd.Categorical([rng.choice(SIZES[k % 2 :]) for _ in rows], SIZES, ordered=True),
            "flag": [rng.random() < 0.5 for _ in rows],
            "day": [instant.replace(hour=0, minute=0) for instant in instants],
            "instant": instants,
            "spelt": [instant.strftime("%Y/%m/%d %H:%M") for instant in instants],
        }
    )


class _Maker:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.numbers = list(NUMBERS)

    def pick(self, *options):
        return self.rng.choice(options)

    def number(self, **more):
        return {"field": self.pick(*self.numbers), "type": "quantitative", **more}

    def category(self, **more):
        return {"field": self.pick(*CATEGORIES), "type": self.pick("nominal", "ordinal"), **more}

    def date(self, kind="temporal"):
        unit = {"timeUnit": self.pick("month", "yearmonth", "hours", "day")}
        return {"field": self.pick(*DATES), "type": kind} | (unit if kind != "temporal" else self.pick(unit, {}))

    def summary(self):
        count = {"aggregate": "count", "type": "quantitative"}
        return self.pick(count, self.number(aggregate=self.pick("sum", "mean", "median", "max", "stdev")))

    def binned(self):
        return self.number(bin=self.pick(True, {"maxbins": 5}))

    def colour(self):
        return self.pick({}, {"color": self.category()}, {"color": self.category()})

    def transforms(self):
        sort = [{"field": self.pick(*NUMBERS)}]
        options = [
            [{"filter": "datum.whole > k + 1 || k == 3"}],
            [{"filter": {"field": "few", "oneOf": ["p", "q", "r"][: self.pick(2, 3)]}}],
            [{"calculate": "datum.b * twice", "as": "made"}],
            [{"calculate": "datum[['a', 'b', 'whole'][k % 3]]", "as": "made"}],
            [{"calculate": "hypot(datum.b, month(datum.day))", "as": "made"}],
            [{"window": [{"op": "rank", "as": "made"}], "sort": sort, "groupby": []}],
            [{"window": [{"op": "sum", "field": "b", "as": "made"}], "groupby": ["few"]}],
            [{"joinaggregate": [{"op": "mean", "field": "b", "as": "made"}], "groupby": ["word"]}],
            [{"joinaggregate": [{"op": "sum", "field": "b", "as": "made"}], "groupby": []}],
            [{"fold": ["a", "b"], "as": ["key", "made"]}],
            [
                {
                    "lookup": "few",
                    "from": {
                        "data": {"values": [{"few": "p", "made": 3}, {"few": "q", "made": 5}]},
                        "key": "few",
                        "fields": ["made"],
                    },
                }
            ],
        ]
        chosen = [step for option in self.rng.sample(options, self.pick(0, 1, 1, 2)) for step in option]
        self.numbers = NUMBERS + ["made"] * 4 * ("made" in str(chosen))
        return chosen

    def plot(self):
        number, category, summary, pick = self.number, self.category, self.summary, self.pick
        date, binned = self.date, self.binned
        joined = pick("line", "area", {"type": "line", "point": True})
        shaped = {pick("size", "opacity", "fill"): "number", "shape": "category"}
        kinds = [
            lambda: (pick("point", "circle", "tick"), {"x": pick(number(), date(), category()), "y": number()}),
            lambda: ("point", {name: getattr(self, kind)() for name, kind in (ACROSS | shaped).items()}),
            lambda: ("square", {"x": number(), "y": number(), "fill": binned()}),
            lambda: (joined, {"x": pick(number(), date()), "y": pick(number(), summary())}),
            lambda: ("bar", {"x": pick(category(), date("ordinal"), binned()), "y": summary()}),
            lambda: ("bar", {"y": category(sort=pick("-x", None, "descending")), "x": pick(number(), summary())}),
            lambda: ("bar", {"x": category(), "xOffset": category(), "y": summary()}),
            lambda: ("bar", {"x": category(), "y": number(aggregate="sum", stack=pick("normalize", "center"))}),
            lambda: ("rect", {"x": pick(binned(), category()), "y": pick(binned(), category()), "fill": summary()}),
            lambda: ("arc", {"theta": summary(), "color": category()}),
            lambda: ("text", {"x": number(), "y": category(), "text": pick(number(), category(), date())}),
            lambda: ("rule", {"x": number(), "x2": {"field": "whole"}, "y": category()}),
            lambda: (pick("boxplot", "errorbar"), {"x": category(), "y": number()}),
            lambda: ("errorband", {"x": date("ordinal"), "y": number()}),
        ]
        transforms = self.transforms()
        mark, encoding = pick(*kinds)()
        colour = {} if "fill" in encoding else self.colour()
        return {"mark": mark, "encoding": colour | encoding, "transform": transforms}

    def fitted(self):
        x, y = self.rng.sample(NUMBERS, 2)
        encoding = {"x": {"field": x, "type": "quantitative"}, "y": {"field": y, "type": "quantitative"}}
        rule = {"mark": "rule", "encoding": {"y": {"field": y, "aggregate": "mean", "type": "quantitative"}}}
        fit = {"mark": "line", "transform": [{self.pick("regression", "loess"): y, "on": x}], "encoding": encoding}
        density = {"mark": "area", "transform": [{"density": x, "as": [x, y], "steps": 20}], "encoding": encoding}
        return {"layer": [{"mark": "point", "encoding": encoding | self.colour()}, self.pick(rule, fit, density)]}

    def pivoted(self):
        wide = [{"pivot": "word", "value": "b", "groupby": ["few"]}]
        x = {"field": self.pick(*WORDS[2:6]), "type": "quantitative"}
        return {"mark": "bar", "transform": wide, "encoding": {"x": x, "y": {"field": "few", "type": "nominal"}}}

    def chart(self):
        small = {"width": 160, "height": 120}
        facet = {"field": self.pick("few", "flag", "size"), "type": "nominal"}
        independent = self.pick({}, {"resolve": {"scale": {"y": "independent"}}})
        repeated = {"x": {"field": {"repeat": "repeat"}, "type": "quantitative"}, "y": self.category()}
        return self.pick(
            self.plot,
            self.plot,
            self.plot,
            self.fitted,
            lambda: {self.pick("hconcat", "vconcat"): [self.plot() | small, self.plot() | small]},
            lambda: {"facet": {self.pick("row", "column"): facet}, "spec": self.plot() | small} | independent,
            lambda: {"facet": {"row": facet, "column": {"field": "word"}}, "spec": self.plot() | small},
            self.pivoted,
            lambda: {"repeat": NUMBERS[:2], "spec": {"mark": "tick", "encoding": repeated | self.colour(), **small}},
        )()


def chart(seed):
    """Its data is called "t". It may use the control `k`, directly or through a parameter."""
    return _Maker(seed).chart() | {"data": {"name": "t"}, "params": [{"name": "twice", "expr": "2 * k + 1"}]}

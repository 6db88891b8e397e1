"""Inline extensions, written {role}`content`."""

from collections.abc import Callable

from markupsafe import Markup

from explorable.errors import SiteError, suggest
from explorable.frames.settings import resolve
from explorable.frames.values import format_value
from explorable.pages.context import Context
from explorable.pages.readouts import COLOR_NAMES, live_value

SHAPES = ("dot", "ring", "square", "triangle", "diamond", "line", "dashes", "area")


def value(content: str, context: Context, tag: str = "span") -> Markup:
    reference, _, spec = content.partition(":")
    owner, name = context.split(reference.strip())
    if owner in context.catalog.figures:
        values = context.figures.values(context.figure(owner).id)
        if spec and name in values.controls:
            context.body.valued_controls.add(values.controls[name].id)
        return live_value(values, name, spec, tag)
    text = format_value(context.fact(owner, name), spec)
    return Markup('<{0} data-value="{1}.{2}">{3}</{0}>').format(
        tag, owner, name, text.replace("-", "−") if tag == "mn" else text
    )


def control(content: str, context: Context) -> Markup:
    found = context.control(content)
    return context.block("inline_control", control=found, setting=default_setting(context))


def default_setting(context: Context) -> dict[str, int]:
    return resolve([context.catalog.controls[id] for id in context.body.controls])


def tried(content: str, context: Context) -> Markup:
    reference, _, spec = content.partition(":")
    id = context.control(reference.strip()).id
    context.body.counted.add(id)
    formatting = Markup(' data-format="{}"').format(spec) if spec else ""
    return Markup('<span data-tried="{}"{}>{}</span>').format(id, formatting, format_value(0, spec))


def ref(content: str, context: Context) -> Markup:
    context.figure(content)
    if content not in context.body.numbers:
        context.references.append((context.place(content), content))
    word, number = context.site.config.labels["figure"], context.body.numbers.get(content, "")
    return Markup('<a href="#{}">{}&nbsp;{}</a>').format(content, word, number)


def swatch(content: str, context: Context) -> Markup:
    color, _, shape = " ".join(content.split()).partition(" ")
    for word, known in ((color, COLOR_NAMES), (shape or "dot", SHAPES)):
        if word not in known:
            raise SiteError(f"a swatch has no colour or shape '{word}'", suggest(word, known))
    return Markup('<span class="swatch {} c-{}" aria-hidden="true"></span>').format(shape or "dot", color)


ROLES: dict[str, Callable[[str, Context], Markup]] = {
    "value": value,
    "control": control,
    "tried": tried,
    "ref": ref,
    "swatch": swatch,
}

"""What a function's bytecode means, apart from where it stands in its file."""

import bisect
import dis
from collections.abc import Iterator
from types import CodeType

from explorable.digests import digest


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def code_digest(code: CodeType) -> str:
    """Instructions by meaning, so that line numbers, a docstring and the padding for a `pass` do not count."""
    instructions = [one for one in dis.get_instructions(code) if one.opname not in ("NOP", "EXTENDED_ARG")]
    offsets = [one.offset for one in instructions]

    def place(offset: int) -> int:
        return bisect.bisect_left(offsets, offset)

    def argument(one: dis.Instruction) -> str:
        if isinstance(one.argval, CodeType):
            return code_digest(one.argval)
        if isinstance(one.argval, frozenset):
            return str(sorted(map(repr, one.argval)))
        return str(place(one.argval)) if one.opcode in dis.hasjump else f"{one.argval!r} {one.argrepr}"

    handlers = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
    shape = (code.co_name, code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_flags & 0xFFF)
    tries = [(place(entry.start), place(entry.end), place(entry.target)) for entry in handlers]
    return digest(repr((shape, tries)), *(f"{one.opname} {argument(one)}" for one in instructions))

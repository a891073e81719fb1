"""An instruction's operands, as a sequence that edits it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Union

from ._convert import optional_string
from ._host import string_words
from ._native import ffi, lib

if TYPE_CHECKING:
    from ._instruction import Instruction

Operand = Union["Instruction", int, str]


class Operands(Sequence[Any]):
    """What follows the result type and id: an Instruction for each id, a str for each string, and
    an int for each other word. Assigning an item, and `append`, change the instruction."""

    __slots__ = ("_owner",)

    def __init__(self, owner: Instruction) -> None:
        self._owner = owner

    def _starts(self) -> Sequence[int]:
        """The word at which each operand starts. Only sections hold instructions with strings."""
        call = self._owner._call
        count = call("operand_count")
        if call("parent") > lib.SPK_FUNCTIONS:
            return range(count)
        starts, word = [], 0
        while word < count:
            starts.append(word)
            text = self._string(word)
            word += 1 if text is None else string_words(text)
        return starts

    def _string(self, word: int) -> str | None:
        call = self._owner._call
        return None if call("operand_is_id", word) else optional_string(call("string", word))

    def _read(self, word: int, value: int) -> Any:
        if self._owner._call("operand_is_id", word):
            return self._owner._host.wrap(value)
        text = optional_string(self._owner._call("string", word))
        return value if text is None else text

    def _start_of(self, index: int) -> int:
        try:
            return self._starts()[index]
        except IndexError:
            raise IndexError(f"{self._owner} has no operand {index}") from None

    def __len__(self) -> int:
        return len(self._starts())

    def __iter__(self) -> Iterator[Any]:
        count = self._owner._call("operand_count")
        words = ffi.unpack(self._owner._call("operands"), count) if count else []
        return iter([self._read(word, words[word]) for word in self._starts()])

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        word = self._start_of(index)
        return self._read(word, self._owner._call("operand", word))

    def __setitem__(self, index: int, operand: Operand) -> None:
        owner, word = self._owner, self._start_of(index)
        words = owner._host.words([operand])
        if mistake := owner._host.mismatch(owner._id, word, index, operand):
            raise mistake
        if isinstance(operand, str):
            operands = list(self)
            operands[index] = operand
            owner.rewrite(owner.opcode, *operands, type=owner.type)
        else:
            owner._call("set_operand", word, words[0])

    def append(self, *operands: Operand) -> None:
        """Adds operands in one step, as a phi's value and block must be."""
        host = self._owner._host
        handle = host.handle(self._owner)
        host.call_with_operands("append_operands", [handle], operands, at=handle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Operands, list, tuple)) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self)) if self._owner.exists else "<stale Operands>"

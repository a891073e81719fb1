"""One run of a pass in Python: the only way to the plugin table, and the checks on that way.

The library checks every handle and operand itself. This adds what it cannot know: that the table
is still there, that this is its thread, and that a handle comes from this run."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from threading import get_ident
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ._convert import encode
from ._errors import InvalidOutputError, StaleHandleError
from ._native import ffi, lib

if TYPE_CHECKING:
    from ._job import Job
    from ._module import Module

_T = TypeVar("_T")

_NUMBER_FOR_ID = "For a number as a value, give its type's constant(number)."


class Handle:
    """A part of a module. Each has one object, so `is` and `==` agree."""

    __slots__ = ("_host", "_id")

    def __init__(self, host: Host, handle: int) -> None:
        self._host = host
        self._id = handle

    def __hash__(self) -> int:
        return self._id  # so that sets have the same order in every run

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} belongs to its pass, and cannot be copied")

    @property
    def module(self) -> Module:
        return self._host.module

    # The table's functions with this as their first argument: for a value, a handle or a list.

    def _call(self, name: str, *arguments: object) -> Any:
        return self._host.call(name, self._host.handle(self), *arguments)

    def _get(self, name: str, *arguments: object) -> _T:  # type: ignore[type-var]
        return self._host.wrap(self._call(name, *arguments))

    def _list(self, name: str) -> list[_T]:
        handles, count = self._call(name), 0
        while handles[count]:
            count += 1
        return [self._host.wrap(handle) for handle in ffi.unpack(handles, count)]


class Host:
    module: Module

    def __init__(self, table: Any, job: Job) -> None:
        self.table = table
        self.job = job
        self.neighbours: dict[Any, Host] = {}
        self.may_have_erased = False
        self._thread: int | None = get_ident()
        self._objects: dict[int, Any] = {0: None}
        self.failure: Exception | None = None
        """Fails the job, even if the pass catches it."""

    def close(self) -> None:
        self._thread = None
        self._objects.clear()
        for neighbour in self.neighbours.values():
            neighbour.close()

    def is_usable(self) -> bool:
        return self._thread == get_ident() and self.failure is None

    def call(self, name: str, *arguments: object) -> Any:
        """Calls a function of the table, and raises if that fails."""
        if self._thread != get_ident():
            if self._thread is None:
                raise StaleHandleError("this belongs to a pass that has ended")
            raise RuntimeError("a module may only be used by the thread that runs its pass")
        table, diagnostics = self.table, self.job.diagnostics
        known = len(diagnostics)
        result = getattr(table, name)(table, *arguments)
        if diagnostics and table.failed(table):  # no call fails without one
            said = diagnostics[known:] or diagnostics
            self.failure = self.failure or InvalidOutputError("\n".join(map(str, said)), said)
            raise self.failure
        return result

    def exists(self, handle: int) -> bool:
        return (
            not self.may_have_erased or handle <= lib.SPK_FUNCTIONS or self.call("exists", handle)
        )

    def handle(self, part: object) -> int:
        """Asks first whether it is stale, since a wrong call would fail the job for good."""
        if not isinstance(part, Handle):
            raise TypeError(f"expected an Instruction, not {type(part).__name__}")
        if part._host is not self:
            if part._host._thread is None:
                raise StaleHandleError("this belongs to a pass that has ended")
            raise ValueError("this belongs to another module")
        if not self.exists(part._id):
            raise StaleHandleError(f"this {type(part).__name__.lower()} was erased")
        return part._id

    def optional_handle(self, part: object) -> int:
        return 0 if part is None else self.handle(part)

    def wrap(self, handle: int) -> _T:  # type: ignore[type-var]
        """The object for a handle, or None for zero. The caller knows its class."""
        if handle not in self._objects:
            self._objects[handle] = self.module._class_of(handle)(self, handle)
        found: _T = self._objects[handle]
        return found

    def get(self, name: str, *arguments: object) -> _T:  # type: ignore[type-var]
        return self.wrap(self.call(name, *arguments))

    def chain(self, handle: int) -> list[int]:
        """This one and all that follow it."""
        handles = []
        while handle:
            handles.append(handle)
            handle = self.call("next", handle)
        return handles

    def each(self, handles: Sequence[int]) -> Iterator[_T]:
        """Those that still exist when their turn comes."""
        return (self.wrap(handle) for handle in handles if self.exists(handle))

    def report(self, level: int, at: int, message: object) -> None:
        text = ffi.new("char[]", encode(str(message).replace("\0", "\\0")))
        self.call("report", level, at, b"%s", text)

    def call_with_operands(
        self, name: str, arguments: Sequence[object], operands: Sequence[object], at: int = 0
    ) -> int:
        """For a function that ends in operands. It makes an instruction, or else changes `at`.

        To the library all words look alike, so this asks what it took each operand for."""
        words = self.words(operands)
        try:
            made: int = self.call(name, *arguments, words, len(words)) or at
        except InvalidOutputError as error:
            if "handle" in str(error) and any(isinstance(each, int) for each in operands):
                error.args = (f"{error}\n{_NUMBER_FOR_ID}",)
            raise
        word = self.call("operand_count", made) - len(words)
        for index, operand in enumerate(operands):
            if mistake := self.mismatch(made, word, index, operand):
                self.failure = mistake  # the edit cannot be undone
                raise mistake
            word += string_words(operand) if isinstance(operand, str) else 1
        return made

    def mismatch(self, handle: int, word: int, index: int, operand: object) -> TypeError | None:
        """What is wrong with `operand` for that word of an instruction."""
        wanted: type = Handle
        if not self.call("operand_is_id", handle, word):
            wanted = str if self.call("string", handle, word) else int
        if isinstance(operand, wanted):
            return None
        what = {Handle: "an Instruction", str: "a str", int: "an int"}[wanted]
        hint = f". {_NUMBER_FOR_ID}" if wanted is Handle else ""
        return TypeError(f"operand {index} must be {what}, not {type(operand).__name__}{hint}")

    def words(self, operands: Sequence[object]) -> list[int]:
        words: list[int] = []
        for operand in operands:
            if isinstance(operand, Handle):
                words.append(self.handle(operand))
            elif isinstance(operand, str):
                data = encode(operand).ljust(string_words(operand) * 4, b"\0")
                words += struct.unpack(f"<{len(data) // 4}I", data)
            elif isinstance(operand, int):
                words.append(operand)
            else:
                kind = type(operand).__name__
                raise TypeError(f"an operand cannot be a {kind}. {_NUMBER_FOR_ID}")
        return words


def string_words(text: str) -> int:
    return len(encode(text)) // 4 + 1

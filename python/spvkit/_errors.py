"""Diagnostics, and the exceptions and warnings that carry them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ._convert import constant_name, decode, encode, optional_string, printable
from ._native import lib


@dataclass(frozen=True)
class Diagnostic:
    """A message from a job or a pass. `str` gives it as the program prints it."""

    severity: Literal["note", "warning", "error"]
    message: str
    input: str | None = None
    """The name of the input concerned."""
    instruction: str | None = None
    function: str | None = None
    file: str | None = None
    """With `line` and `column`, the place in the shader's source, or in assembly text."""
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None
    """For assembly text, the offending line."""
    word_offset: int | None = None
    """For a binary, where the instruction starts in it."""

    def __str__(self) -> str:
        position = "".join(f":{number}" for number in (self.line, self.column) if number)
        is_in_input = self.file == self.input if self.file else self.excerpt is not None
        head = f"{self.severity}: {self.message}"
        if is_in_input:
            head = f"{self.input or '<text>'}{position}: {head}"
        elif self.input:
            head = f"{self.input}: {head}"
        if self.function:
            head += f", in function {self.function}"
        if not is_in_input and (self.file or self.line):
            head += f", at {self.file or '<source>'}{position}"
        lines = [printable(line) for line in (head, self.instruction, self.excerpt) if line]
        if self.excerpt and self.column:
            before = printable(decode(encode(self.excerpt)[: self.column - 1]))
            lines.append("".join("\t" if letter == "\t" else " " for letter in before) + "^")
        return "\n  ".join(lines)


def read_diagnostic(native: Any) -> Diagnostic:
    return Diagnostic(
        severity=constant_name("spk_severity", native.severity, "SPK_"),
        message=optional_string(native.message) or "",
        input=optional_string(native.input),
        instruction=optional_string(native.instruction),
        function=optional_string(native.function),
        file=optional_string(native.source_file),
        line=native.source_line or None,
        column=native.source_column or None,
        excerpt=optional_string(native.excerpt),
        word_offset=native.word_offset or None,
    )


class ShaderWarning(UserWarning):
    """A job's warning, as the `warnings` module gets it."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class Error(Exception):
    """A job failed. `diagnostics` has all that it said, warnings and notes too."""

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = tuple(diagnostics)


class InvalidInputError(Error, ValueError):
    """The input is malformed or invalid, or a pass reported an error."""


class InvalidArgumentError(Error, ValueError):
    """A flag or an option is wrong."""


class UnsupportedError(Error):
    """The input is valid, but the job cannot handle it."""


class LimitExceededError(Error):
    """The input or the result is too large."""


class InvalidOutputError(Error):
    """A pass made a wrong call, an invalid module, or one that behaves differently."""


class StaleHandleError(Error, ReferenceError):
    """An instruction was used after it was erased, or after its pass had ended."""


_ERRORS = {
    lib.SPK_INVALID_INPUT: InvalidInputError,
    lib.SPK_INVALID_ARGUMENT: InvalidArgumentError,
    lib.SPK_UNSUPPORTED: UnsupportedError,
    lib.SPK_LIMIT_EXCEEDED: LimitExceededError,
    lib.SPK_INVALID_OUTPUT: InvalidOutputError,
}


def error_of(status: int, diagnostics: Sequence[Diagnostic]) -> Exception:
    message = "\n".join(map(str, diagnostics)) or optional_string(lib.spk_status_name(status))
    if status == lib.SPK_OUT_OF_MEMORY:
        return MemoryError(message)
    return _ERRORS[status](message or "", diagnostics)

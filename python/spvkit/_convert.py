"""Python's values as the C library takes them, and back."""

from __future__ import annotations

import operator
import os
import re
import struct
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, Union

from ._native import ffi, lib

Source = Union[bytes, bytearray, memoryview, str, os.PathLike[str]]
"""A module: its bytes (SPIR-V, DXIL or text), its assembly text, or the path of its file."""

Sources = Union[Iterable[Source], Mapping[str, Source]]
"""Several modules. A mapping gives them names."""

Number = Union[bool, int, float]

_Record = TypeVar("_Record")

_EXTENSIONS = (".spv", ".spvasm", ".dxil", ".cso")
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"embedded null character in {text!r}")
    return text.encode("utf-8", "surrogateescape")


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the way back, as in file names."""
    return data.decode("utf-8", "surrogateescape")


def optional_string(pointer: Any) -> str | None:
    return decode(ffi.string(pointer)) if pointer else None


def printable(line: str) -> str:
    """Names come from users' files, and must not steer a terminal or forge a line."""
    return _UNPRINTABLE.sub(lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", line)


def names_of(names: str | Iterable[str]) -> list[str]:
    """A lone string is one name, and not its letters."""
    return [names] if isinstance(names, str) else list(names)


def flag_bits(prefix: str, **flags: bool) -> int:
    """`flag_bits("SPK_TEXT_", color=True)` is SPK_TEXT_COLOR."""
    return sum(getattr(lib, prefix + name.upper()) for name, is_set in flags.items() if is_set)


def constant_name(enum: str, value: int, prefix: str) -> Any:
    """`constant_name("spk_severity", 2, "SPK_")` is "error"."""
    return ffi.typeof(enum).elements[value].removeprefix(prefix).lower()


def record(cls: type[_Record], item: dict[str, Any], **given: object) -> _Record:
    """A dataclass from an object of JSON, which has each field that is not given."""
    names = cls.__dataclass_fields__  # type: ignore[attr-defined]
    fields = {k: tuple(v) if isinstance(v, list) else v for k, v in item.items() if k in names}
    return cls(**{**fields, **given})


def read_source(source: Source) -> tuple[bytes, str | None]:
    """The bytes, which no other thread can change under a job, and the file's name if any."""
    if isinstance(source, bytes):
        return source, None
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            return file.read(), os.fsdecode(source)
    if isinstance(source, str):
        if "\n" not in source and (source.endswith(_EXTENSIONS) or os.path.isfile(source)):
            raise TypeError(f"a str is assembly text; to read the file, give Path({source!r})")
        return source.encode("utf-8", "surrogateescape"), None
    try:
        return memoryview(source).tobytes(), None
    except TypeError:
        raise TypeError(f"a module is bytes, text or a path, not {type(source).__name__}") from None


def bits_of_integer(value: Any, width: int, signed: bool) -> int:
    number = operator.index(value)
    lowest = -(1 << width - 1) if signed else 0
    if not lowest <= number < lowest + (1 << width):
        raise OverflowError(f"{number} does not fit {'' if signed else 'u'}int{width}")
    return number % (1 << width)


def bits_of_float(value: Any, width: int) -> int:
    if isinstance(value, (str, bytes)):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    return int.from_bytes(struct.pack(_FLOAT_FORMATS[width], float(value)), "little")


def float_of_bits(bits: int, width: int) -> float:
    return float(struct.unpack(_FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0])

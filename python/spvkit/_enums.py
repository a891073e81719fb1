"""Numbers that print as their names, in every version of Python."""

import enum


def _format(member: int, spec: str) -> str:
    wants_number = spec.endswith(("b", "d", "o", "x", "X"))
    return format(int(member) if wants_number else str(member), spec)


class Enumerant(enum.IntEnum):
    def __str__(self) -> str:
        return enum.Enum.__str__(self)

    def __format__(self, spec: str) -> str:
        return _format(self, spec)


class Mask(enum.IntFlag):
    def __str__(self) -> str:
        return enum.Flag.__str__(self)

    def __format__(self, spec: str) -> str:
        return _format(self, spec)

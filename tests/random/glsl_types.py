"""The GLSL types that random programs use."""

import functools
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Scalar:
    name: str
    prefix: str  # of its vectors' names
    kind: str  # bool, int, uint or float
    bits: int

    size = 1

    @property
    def scalar(self):
        return self

    @property
    def is_integer(self):
        return self.kind in ("int", "uint")

    def wrap(self, number):
        """The value of this integer type that has the low bits of `number`."""
        number &= (1 << self.bits) - 1
        if self.kind == "int" and number >> (self.bits - 1):
            number -= 1 << self.bits
        return number

    def literal(self, number):
        if self.kind == "bool":
            return "true" if number else "false"
        if self.kind == "float":
            return f"{self.name}({float(number)})"
        number = self.wrap(number)
        if self is UINT:
            return f"{number}u"
        if self is INT and number >= 0:
            return str(number)
        suffix = "ul" if self.bits == 64 else "u"
        return f"{self.name}({number % (1 << self.bits):#x}{suffix})"


@dataclass(frozen=True)
class Vector:
    scalar: Scalar
    size: int

    @property
    def name(self):
        return f"{self.scalar.prefix}vec{self.size}"


@dataclass(frozen=True)
class Matrix:
    columns: int
    rows: int

    @property
    def name(self):
        return f"mat{self.columns}x{self.rows}"


@dataclass(frozen=True)
class Array:
    element: object
    length: int

    @property
    def name(self):
        base, bracket, inner = self.element.name.partition("[")
        return f"{base}[{self.length}]{bracket}{inner}"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple

    def declaration(self):
        members = " ".join(f"{member.name} m{i};" for i, member in enumerate(self.members))
        return f"struct {self.name} {{ {members} }};"


BOOL = Scalar("bool", "b", "bool", 1)
INT = Scalar("int", "i", "int", 32)
UINT = Scalar("uint", "u", "uint", 32)
FLOAT = Scalar("float", "", "float", 32)
OTHER_WIDTHS = [
    *(Scalar(f"int{bits}_t", f"i{bits}", "int", bits) for bits in (8, 16, 64)),
    *(Scalar(f"uint{bits}_t", f"u{bits}", "uint", bits) for bits in (8, 16, 64)),
    *(Scalar(f"float{bits}_t", f"f{bits}", "float", bits) for bits in (16, 64)),
]


def shaped(scalar, size):
    return scalar if size == 1 else Vector(scalar, size)


def is_numeric(type_):
    return isinstance(type_, (Scalar, Vector))


def parts(type_):
    """The types of a value's components, columns, elements or members."""
    if isinstance(type_, Vector):
        return [type_.scalar] * type_.size
    if isinstance(type_, Matrix):
        return [Vector(FLOAT, type_.rows)] * type_.columns
    if isinstance(type_, Array):
        return [type_.element] * type_.length
    return list(type_.members) if isinstance(type_, Struct) else []


@functools.lru_cache(maxsize=4096)
def reachable(type_):
    """The types that indexing and swizzling can give from `type_`, itself included."""
    found = {type_}
    if isinstance(type_, Vector):
        found.update(Vector(type_.scalar, size) for size in range(2, type_.size))
    return frozenset(found.union(*map(reachable, parts(type_))))


def scalar_count(type_):
    return sum(map(scalar_count, parts(type_))) or 1

"""Types, their members and their constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Union

from ._convert import Number, bits_of_float, bits_of_integer, float_of_bits
from ._instruction import Annotated, Instruction, enumerant
from ._native import lib
from .spirv import Op, StorageClass

_Value = Union[Number, Sequence["_Value"]]


class Type(Instruction):
    """An OpType... instruction. What does not apply to its kind is None."""

    __slots__ = ()

    @property
    def is_bool(self) -> bool:
        """This and the next two are false for vectors; ask their `scalar`."""
        return self.opcode == Op.TypeBool

    @property
    def is_int(self) -> bool:
        return self.opcode == Op.TypeInt

    @property
    def is_float(self) -> bool:
        return self.opcode == Op.TypeFloat

    @property
    def is_signed(self) -> bool:
        return self.is_int and bool(self.operands[1])

    @property
    def width(self) -> int | None:
        """The bits of an integer or a float."""
        return int(self.operands[0]) if self.is_int or self.is_float else None

    @property
    def scalar(self) -> Type | None:
        """The boolean, integer or float type that a scalar, vector or matrix is made of."""
        return self._get("scalar_type")

    @property
    def element(self) -> Type | None:
        """The type of an array's elements, a matrix's columns or a vector's components."""
        return None if self.opcode == Op.TypeStruct else self._get("element_type", 0)

    @property
    def length(self) -> int | None:
        """How many of those, or members, there are. None unless that is a plain constant."""
        return int(self._call("element_count")) or None

    @property
    def members(self) -> list[Member]:
        """Empty unless it is a struct."""
        count = self._call("element_count") if self.opcode == Op.TypeStruct else 0
        return [Member(self, index) for index in range(count)]

    @property
    def pointee(self) -> Type | None:
        return self._get("pointee_type")

    @property
    def storage_class(self) -> StorageClass | None:
        is_pointer = self.opcode in (Op.TypePointer, Op.TypeUntypedPointerKHR)
        return enumerant(StorageClass, self.operands[0]) if is_pointer else None

    def size(self) -> int:
        """The bytes to the end of its last scalar, as its decorations lay it out. A runtime array
        counts as empty, and a type that lacks its offsets or strides fails the job."""
        return int(self._call("size_of", lib.SPK_NO_MEMBER))

    def offset_of(self, index: int) -> int:
        """Where a member, element or component starts, in bytes."""
        return int(self._call("offset_of", index))

    # These reuse an equal type or constant if the module has one.

    def vector(self, length: int) -> Type:
        return self.module._declare_type(Op.TypeVector, self, length)

    def array(self, length: int | None) -> Type:
        """A length of None makes a runtime array."""
        if length is None:
            return self.module._declare_type(Op.TypeRuntimeArray, self)
        count = self.module.int_type(signed=False).constant(length)
        return self.module._declare_type(Op.TypeArray, self, count)

    def pointer(self, storage_class: StorageClass) -> Type:
        return self.module._declare_type(Op.TypePointer, storage_class, self)

    def constant(self, value: _Value) -> Instruction:
        """A constant of this type. A composite takes a sequence; a vector also takes one number
        for all its components."""
        if isinstance(value, Sequence) and not isinstance(value, (str, bytes)):
            types: list[Type] = [self._get("element_type", i) for i in range(self.length or 0)]
            if not types or len(types) != len(value):
                raise ValueError(f"{self} takes {len(types) or 'no list of'} values")
            parts = [type.constant(part) for type, part in zip(types, value)]
            return self.module.declare(Op.ConstantComposite, *parts, type=self)
        scalar = self.element if self.opcode == Op.TypeVector else self
        if scalar and scalar.is_bool:
            return self.constant_from_bits(bits_of_integer(value, 1, signed=False))
        if scalar and scalar.is_int:
            width = scalar.operands[0]
            return self.constant_from_bits(bits_of_integer(value, width, scalar.is_signed))
        if scalar and scalar._is_ieee():
            return self.constant_from_bits(bits_of_float(value, scalar.operands[0]))
        raise TypeError(f"{self} has no constant for {value!r}")

    def constant_from_bits(self, bits: int) -> Instruction:
        """For a NaN's payload, or a float with an encoding that Python lacks."""
        return self._get("constant", bits)

    def _is_ieee(self) -> bool:
        return self.is_float and self.operands in ([16], [32], [64])

    def _value_of(self, bits: int) -> Any:
        scalar = self.scalar
        if scalar and scalar is not self:
            return (scalar._value_of(bits),) * (self.length or 0)
        if self.is_int:
            sign = self.is_signed << self.operands[0] - 1
            return (bits ^ sign) - sign
        if self._is_ieee():
            return float_of_bits(bits, self.operands[0])
        return bool(bits) if self.is_bool else None


@dataclass(unsafe_hash=True)
class Member(Annotated):
    """A member of a struct."""

    struct: Type
    index: int

    def _target(self) -> tuple[Instruction, int]:
        return self.struct, self.index

    @property
    def type(self) -> Type:
        return self.struct._get("element_type", self.index)

    def offset(self) -> int:
        return self.struct.offset_of(self.index)

    def size(self) -> int:
        return int(self.struct._call("size_of", self.index))

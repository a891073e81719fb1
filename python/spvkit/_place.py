"""Places in a module, and building there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ._convert import encode
from ._host import Handle, Host
from ._native import ffi
from .spirv import Glsl, Op

if TYPE_CHECKING:
    from ._code import Block, Function
    from ._instruction import Instruction
    from ._operands import Operand
    from ._types import Type


class Library:
    """Shader code that a pass has handed over with `Module.add_library`.

    `library["name"]` is an exported function, for `Place.call`."""

    def __init__(self, host: Host, native: Any) -> None:
        self._host = host
        self._native = native

    def __getitem__(self, function: str) -> Export:
        encode(function)  # or iterating would go on for ever
        return Export(self, function)

    def bind(self, descriptor: str, *, set: int, binding: int) -> None:
        """Moves one of its descriptors, which has this name or a block of this name."""
        self._host.call("bind_library", self._native, encode(descriptor), set, binding)


class Export(NamedTuple):
    library: Library
    name: str


class Place:
    """Where something new goes: an `instruction.before` or `.after`, or a `block.end`.

    What is built at one place stays in that order, and takes the source line of the place. Code
    stays in front of a block's merge instruction and terminator, and a phi or a variable that is
    built at a block's end goes first in it."""

    __slots__ = ("_anchor", "_host", "_level")

    def __init__(self, anchor: Handle, level: str) -> None:
        self._anchor = anchor
        self._host = anchor._host
        self._level = level

    def _for(self, level: str, opcode: int = Op.Nop) -> Handle:
        """The library would take the place before a block for that block's end."""
        if level != self._level and opcode != Op.FunctionParameter:
            raise TypeError(f"this is a place for {self._level}s, not for {level}s")
        return self._anchor

    def _where(self, opcode: int = Op.Nop) -> int:
        return self._host.handle(self._for("instruction", opcode))

    def _handles(self, values: tuple[Operand, ...]) -> tuple[list[int], int]:
        return [self._host.handle(value) for value in values], len(values)

    def build(self, opcode: Op | Glsl, *operands: Operand, type: Type | None = None) -> Instruction:
        """Makes exactly this instruction: `build(Op.FAdd, a, b, type=a.type)`."""
        host = self._host
        if isinstance(opcode, Glsl):
            arguments = self._where(), opcode, host.optional_handle(type)
            return host.get("build_glsl", *arguments, *self._handles(operands))
        head = self._where(opcode), opcode, host.optional_handle(type)
        return host.wrap(host.call_with_operands("build", head, operands))

    def load(self, pointer: Instruction) -> Instruction:
        self._host.handle(pointer)
        return self.build(Op.Load, pointer, type=pointer.type.pointee if pointer.type else None)

    def store(self, pointer: Instruction, value: Instruction) -> Instruction:
        return self.build(Op.Store, pointer, value)

    def access_chain(self, base: Instruction, *indices: Instruction | int) -> Instruction:
        """A pointer to a part of what `base` points at. Numbers become constants."""
        module = self._host.module
        values = tuple(module.int_type().constant(i) if isinstance(i, int) else i for i in indices)
        arguments = self._where(), self._host.handle(base), *self._handles(values)
        return self._host.get("build_access_chain", *arguments)

    def call(self, function: Function | Export, *arguments: Instruction) -> Instruction:
        """Calls a function of the module, or the export of a library that fits the arguments.

        To a library, pass values; for an `out` or `inout` parameter, a Function variable."""
        host = self._host
        if not isinstance(function, Export):
            host.handle(function)
            return self.build(Op.FunctionCall, function, *arguments, type=function.type)
        if function.library._host is not host:
            raise ValueError("the library was added in another run of a pass")
        callee = function.library._native, encode(function.name)
        return host.get("call_library", self._where(), *callee, *self._handles(arguments))

    def add_if(self, condition: Instruction, *, with_else: bool = False) -> If:
        """Puts an empty `if` here, and keeps phis and loops right.

        It takes time in proportion to the rest of the block: for many in one, go backwards."""
        host, at = self._host, self._where()
        if host.call("opcode", at) == Op.Label:
            at = host.call("last", at)
        made = ffi.new("spk_if *")
        host.call("add_if", at, host.handle(condition), bool(with_else), made)
        return If(host, made, with_else)

    def add_block(self) -> Block:
        """An empty block, at a `block.before` or `.after`, or a `function.end`."""
        return self._host.get("add_block", self._host.handle(self._for("block")))


class If:
    """What `Place.add_if` made."""

    then: Place
    merge: Block
    """The block in which the code goes on."""

    def __init__(self, host: Host, native: Any, has_else: bool) -> None:
        self._host = host
        self._native = native
        self._has_else = has_else
        self.then = Place(host.wrap(native.then_exit), "instruction")
        self.merge = host.wrap(native.merge)

    @property
    def otherwise(self) -> Place:
        if not self._has_else:
            raise ValueError("this if has no else; add it with with_else=True")
        return Place(self._host.wrap(self._native.else_exit), "instruction")

    def phi(self, then_value: Instruction, else_value: Instruction) -> Instruction:
        """The value that is one or the other after the `if`."""
        values = self._host.handle(then_value), self._host.handle(else_value)
        return self._host.get("add_phi", self._native, *values)

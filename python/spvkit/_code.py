"""What holds instructions: blocks, functions and sections. And entry points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Generic, TypeVar

from ._host import Handle, Host
from ._instruction import Instruction, enumerant
from ._native import ffi, lib
from ._place import Place
from ._text import QUIET, Graph, cfg
from .spirv import BuiltIn, ExecutionMode, ExecutionModel, Glsl, Op, StorageClass

if TYPE_CHECKING:
    from ._types import Type

_Item = TypeVar("_Item", bound=Instruction)

_HEADER_WORDS = 5


def instructions_of(
    host: Host, blocks: Iterable[Block], opcodes: tuple[Op | Glsl, ...]
) -> Iterator[Instruction]:
    handles = [handle for block in blocks for handle in block._contents()]
    if opcodes:
        core = {opcode for opcode in opcodes if not isinstance(opcode, Glsl)}
        glsl = {opcode for opcode in opcodes if isinstance(opcode, Glsl)}
        if not all(isinstance(opcode, int) for opcode in core):
            raise TypeError("instructions are picked by members of spirv.Op or spirv.Glsl")
        handles = [
            handle
            for handle in handles
            if host.call("opcode", handle) in core
            or (glsl and host.call("glsl_opcode", handle) in glsl)
        ]
    return host.each(handles)


class Container(Handle, Generic[_Item]):
    """A loop over it visits what it held at the start, less what was erased since. So the loop's
    body may edit anything."""

    __slots__ = ()

    def _item_level(self) -> str:
        return "instruction"

    def _contents(self) -> list[int]:
        return self._host.chain(self._call("first"))

    def __iter__(self) -> Iterator[_Item]:
        return self._host.each(self._contents())

    def __reversed__(self) -> Iterator[_Item]:
        return self._host.each(self._contents()[::-1])

    @property
    def first(self) -> _Item | None:
        return self._get("first")

    @property
    def last(self) -> _Item | None:
        return self._get("last")

    @property
    def end(self) -> Place:
        return Place(self, self._item_level())


class Section(Container[Instruction]):
    """A part of a module's layout. Line and scope marks are attributes, and are not met."""

    __slots__ = ()

    def _item_level(self) -> str:
        return "function" if self._id == lib.SPK_FUNCTIONS else "instruction"


class Block(Instruction, Container[Instruction]):
    """A block, and its OpLabel. Its `last` instruction is its terminator."""

    __slots__ = ()
    _level = "block"

    def instructions(self, *opcodes: Op | Glsl) -> Iterator[Instruction]:
        """Those with one of the opcodes, or all."""
        return instructions_of(self._host, [self], opcodes)

    @property
    def successors(self) -> list[Block]:
        return self._list("successors")

    @property
    def predecessors(self) -> list[Block]:
        return self._list("predecessors")


class Function(Instruction, Container[Block]):
    """A function, and its OpFunction, whose `type` is that of its result. A notebook shows it as
    its graph."""

    __slots__ = ()
    _level = "function"

    def _item_level(self) -> str:
        return "block"

    @property
    def blocks(self) -> list[Block]:
        return list(self)

    @property
    def parameters(self) -> list[Instruction]:
        return list(self._host.each(self._host.chain(self._call("first_parameter"))))

    def instructions(self, *opcodes: Op | Glsl) -> Iterator[Instruction]:
        """Those of its blocks with one of the opcodes, or all."""
        return instructions_of(self._host, self, opcodes)

    @property
    def callees(self) -> list[Function]:
        return self._list("callees")

    @property
    def callers(self) -> list[Function]:
        return self._list("callers")

    @property
    def reached_functions(self) -> list[Function]:
        """This one and all that it calls, directly or not."""
        return self._list("reached_functions")

    def add_variable(self, type: Type, initializer: Instruction | None = None) -> Instruction:
        """A local variable that holds a value of this type."""
        operands = [initializer] if initializer else []
        pointer = self.module._declare_type(Op.TypePointer, StorageClass.Function, type)
        entry = self.first or self.end.add_block()
        return entry.end.build(Op.Variable, StorageClass.Function, *operands, type=pointer)

    def graph(self, *, instructions: bool = True) -> Graph:
        """Its control flow. The module must be whole."""
        self._host.handle(self)
        binary = self.module.binary()
        words, at, results = memoryview(binary).cast("I"), _HEADER_WORDS, []
        while at < len(words):
            if words[at] & 0xFFFF == Op.Function:
                results.append(words[at + 2])
            at += words[at] >> 16
        own = results[self.module.functions.index(self)]
        return cfg(binary, f"%{own}", instructions=instructions, **QUIET)

    def _repr_svg_(self) -> str | None:
        return self.graph()._repr_svg_() if self.exists and self.first else None


class EntryPoint(Instruction):
    """An OpEntryPoint. Its `name` and `function` are those that it lists."""

    __slots__ = ()

    @property
    def stage(self) -> ExecutionModel:
        return enumerant(ExecutionModel, self.operands[0])

    @property
    def function(self) -> Function:
        return self._get("operand", 1)

    @property
    def name(self) -> str:
        return str(self.operands[2])

    @name.setter
    def name(self, name: str) -> None:
        self.operands[2] = name

    @property
    def interface(self) -> list[Instruction]:
        """Before SPIR-V 1.4, only the inputs and outputs."""
        return [variable for variable in self.operands[3:] if variable.exists]

    def mode(self, mode: ExecutionMode) -> Instruction | None:
        """The instruction that gives it this mode, whose values start at operand 2."""
        return self.function._get("execution_mode", mode)

    def add_to_interface(self, variable: Instruction) -> None:
        """Lists a global variable, if the module's version asks for that."""
        self._call("add_to_interface", self._handle(variable))

    def free_location(self, storage_class: StorageClass) -> int:
        """One more than the highest location of its inputs, or of its outputs."""
        return int(self._call("free_location", storage_class))

    def add_input(self, type: Type, place: int | BuiltIn | None = None) -> Instruction:
        """A variable at a location, by default a free one, or for a built-in.

        If it has that built-in already, that variable is returned, whose type may be another."""
        return self._add_variable(StorageClass.Input, type, place)

    def add_output(self, type: Type, place: int | BuiltIn | None = None) -> Instruction:
        return self._add_variable(StorageClass.Output, type, place)

    def _add_variable(self, storage: StorageClass, type: Type, place: int | None) -> Instruction:
        name = "add_built_in" if isinstance(place, BuiltIn) else "add_stage_variable"
        place = self.free_location(storage) if place is None else place
        return self._get(name, storage, self._handle(type), place)

    @property
    def previous_stage(self) -> EntryPoint | None:
        """At the point after-packing of a pipeline. Another module can only be read."""
        return self._neighbour(lib.SPK_PREVIOUS_STAGE)

    @property
    def next_stage(self) -> EntryPoint | None:
        return self._neighbour(lib.SPK_NEXT_STAGE)

    def _neighbour(self, side: int) -> EntryPoint | None:
        theirs = ffi.new("spk_id *")
        table = self._call("neighbour", side, theirs)
        return self.module._host_of(table).wrap(theirs[0]) if table else None

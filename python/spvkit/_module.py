"""The module that a pass in Python is given."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from ._code import Block, EntryPoint, Function, Section, instructions_of
from ._convert import Source, decode, encode, optional_string, read_source
from ._host import Handle, Host
from ._instruction import Annotation, Instruction
from ._native import ffi, lib
from ._operands import Operand
from ._place import Library
from ._text import QUIET, Binary, disassemble
from ._types import Type
from .spirv import Capability, FunctionControl, Glsl, Op, StorageClass

SectionName = Literal[
    "capabilities",
    "extensions",
    "imports",
    "memory_model",
    "entry_points",
    "execution_modes",
    "sources",
    "names",
    "processes",
    "decorations",
    "globals",
    "functions",
]

_ANNOTATIONS = ("Name", "Decorate", "MemberName", "MemberDecorate")
_CLASSES: dict[int, type[Instruction]] = {
    **{op: Type for op in Op if op.name.startswith("Type") and op != Op.TypeForwardPointer},
    **{op: Annotation for op in Op if op.name.startswith(_ANNOTATIONS) and "Named" not in op.name},
    Op.Label: Block,
    Op.Function: Function,
    Op.EntryPoint: EntryPoint,
}


class Module:
    """A module, for one run of a pass. `str` gives it as text, and so does a notebook.

    It may be in any state between calls, and is validated when the pass ends. A call that the
    library refuses raises InvalidOutputError, and fails the job even if that is caught."""

    name: str | None
    """The input's name."""
    target_env: str
    version: tuple[int, int]
    """Of SPIR-V."""

    def __init__(self, host: Host) -> None:
        self._host = host
        host.module = self
        self.name = optional_string(host.table.input_name)
        self.target_env = decode(ffi.string(host.table.target_env))
        self.version = divmod(host.table.spirv_version >> 8, 0x100)

    def _class_of(self, handle: int) -> type[Handle]:
        if handle <= lib.SPK_FUNCTIONS:
            return Section
        if not self._host.exists(handle):
            return Instruction
        return _CLASSES.get(self._host.call("opcode", handle), Instruction)

    def _host_of(self, table: Any) -> Host:
        own = self._host
        if table != own.table and table not in own.neighbours:
            own.neighbours[table] = Module(Host(table, own.job))._host
        return own.neighbours.get(table, own)

    # Showing

    def binary(self) -> Binary:
        """The module as it is now, which must be whole."""
        count = ffi.new("size_t *")
        self._host.may_have_erased = True  # libraries are linked in first
        words = self._host.call("binary", count)
        return Binary(ffi.buffer(words, count[0] * 4))

    def __str__(self) -> str:
        return disassemble(self.binary(), **QUIET)

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        return f"<{'' if self._host.is_usable() else 'stale '}Module{name}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.binary()._shown() if self._host.is_usable() else repr(self))

    def _repr_html_(self) -> str | None:
        return self.binary()._repr_html_() if self._host.is_usable() else None

    # Reading

    def section(self, name: SectionName) -> Section:
        if name not in SectionName.__args__:  # type: ignore[attr-defined]
            raise ValueError(f"there is no section {name!r}")
        return self._host.wrap(getattr(lib, f"SPK_{name.upper()}"))

    def _contents(self, section: int) -> list[Any]:
        return list(self._host.each(self._host.chain(self._host.call("first", section))))

    @property
    def functions(self) -> list[Function]:
        return self._contents(lib.SPK_FUNCTIONS)

    @property
    def entry_points(self) -> list[EntryPoint]:
        return self._contents(lib.SPK_ENTRY_POINTS)

    @property
    def globals(self) -> list[Instruction]:
        """Types, constants and variables."""
        return self._contents(lib.SPK_GLOBALS)

    @property
    def types(self) -> list[Type]:
        return [each for each in self.globals if isinstance(each, Type)]

    @property
    def variables(self) -> list[Instruction]:
        """The global ones."""
        return [
            each for each in self.globals if each.opcode in (Op.Variable, Op.UntypedVariableKHR)
        ]

    def instructions(self, *opcodes: Op | Glsl) -> Iterator[Instruction]:
        """Those of all blocks with one of the opcodes, or all. The loop's body may edit anything:
        what it erases is skipped, and what it builds is not visited."""
        blocks = [block for function in self.functions for block in function]
        return instructions_of(self._host, blocks, opcodes)

    def has_capability(self, capability: Capability) -> bool:
        return bool(self._host.call("has_capability", capability))

    def has_extension(self, name: str) -> bool:
        return bool(self._host.call("has_extension", encode(name)))

    def free_binding(self, set: int) -> int:
        """One more than the highest binding in a set, or zero if that is empty."""
        return int(self._host.call("free_binding", set))

    # Messages

    def note(self, message: object) -> None:
        self._host.report(lib.SPK_REPORT_NOTE, 0, message)

    def warn(self, message: object) -> None:
        self._host.report(lib.SPK_REPORT_WARNING, 0, message)

    def error(self, message: object) -> None:
        """The pass goes on, and the job then raises InvalidInputError."""
        self._host.report(lib.SPK_REPORT_ERROR, 0, message)

    # Adding

    def declare(self, opcode: Op, *operands: Operand, type: Type | None = None) -> Instruction:
        """Adds a type, constant, variable or mode to its section. An equal undecorated type or
        constant is reused, except for structs."""
        head = opcode, self._host.optional_handle(type)
        return self._host.wrap(self._host.call_with_operands("declare", head, operands))

    def _declare_type(self, opcode: Op, *operands: Operand) -> Type:
        return self._host.wrap(self._host.call_with_operands("declare", (opcode, 0), operands))

    def void_type(self) -> Type:
        return self._declare_type(Op.TypeVoid)

    def bool_type(self) -> Type:
        return self._declare_type(Op.TypeBool)

    def int_type(self, width: int = 32, *, signed: bool = True) -> Type:
        return self._declare_type(Op.TypeInt, width, signed)

    def float_type(self, width: int = 32) -> Type:
        return self._declare_type(Op.TypeFloat, width)

    def struct_type(self, *members: Type) -> Type:
        """A new one each time."""
        return self._declare_type(Op.TypeStruct, *members)

    def add_function(
        self, result: Type, *parameters: Type, control: FunctionControl = FunctionControl.None_
    ) -> Function:
        """A function with parameters of these types, and no blocks."""
        signature = self._declare_type(Op.TypeFunction, result, *parameters)
        return signature._get("add_function", control)

    def add_descriptor(
        self, storage_class: StorageClass, type: Type, *, set: int, binding: int | None = None
    ) -> Instruction:
        """A variable with all that the module's version asks for, by default at a free binding.

        With Uniform or StorageBuffer, `type` is a struct or an array of them, and the variable gets
        a copy that is laid out by std140 or std430. With UniformConstant it is an image, a sampler
        or the like, or an array of them."""
        binding = self.free_binding(set) if binding is None else binding
        return self._host.get(
            "add_descriptor", storage_class, self._host.handle(type), set, binding
        )

    def add_library(self, source: Source, name: str | None = None) -> Library:
        """Takes a module that exports functions. What the pass calls of it is linked in when the
        pass ends, and a standard recipe then inlines it."""
        data, path = read_source(source)
        native = self._host.call("add_library", encode(name or path or "library"), data, len(data))
        return Library(self._host, native)

    def add_string(self, text: str) -> Instruction:
        return self._host.get("add_string", encode(text))

    # These add nothing that is there already.

    def add_capability(self, capability: Capability) -> None:
        self._host.call("add_capability", capability)

    def add_extension(self, name: str) -> None:
        self._host.call("add_extension", encode(name))

    def add_import(self, name: str) -> Instruction:
        """A set of extended instructions."""
        return self._host.get("add_import", encode(name))

    def run(self, flag: str) -> bool:
        """Runs a built-in pass or recipe, such as "--dead-code", and returns whether it changed
        the module, which must be valid. Afterwards any instruction may be stale."""
        self._host.may_have_erased = True
        return bool(self._host.call("run_builtin", encode(flag)))

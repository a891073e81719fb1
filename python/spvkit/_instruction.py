"""Instructions, with what can be asked of them and done to them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ._convert import decode, encode, optional_string, printable
from ._enums import Enumerant
from ._host import Handle
from ._native import ffi, lib
from ._operands import Operand, Operands
from ._place import Place
from .spirv import Decoration, Glsl, Op

if TYPE_CHECKING:
    from ._code import Block, EntryPoint, Function, Section
    from ._types import Type

_Enum = TypeVar("_Enum", bound=Enumerant)

_PREFACE = (Op.Phi, Op.Variable, Op.UntypedVariableKHR)


def enumerant(kind: type[_Enum], number: int) -> _Enum:
    """A number that is newer than `spvkit.spirv` stays a plain int."""
    try:
        return kind(number)
    except ValueError:
        return number  # type: ignore[return-value]


class Divergence(Enumerant):
    """Among which invocations something is sure to be the same. Each promises less."""

    UNIFORM = lib.SPK_UNIFORM
    """In the whole draw or workgroup."""
    UNIFORM_IN_SUBGROUP = lib.SPK_UNIFORM_IN_SUBGROUP
    UNIFORM_IN_QUAD = lib.SPK_UNIFORM_IN_QUAD
    """As a Flat input is, which is enough for derivatives."""
    DIVERGENT = lib.SPK_DIVERGENT


class Use(NamedTuple):
    user: Instruction
    operand: int | None
    """The index among the user's operands; None for its result type."""


class Location(NamedTuple):
    """A place in the shader's source. Zero is an unknown line or column."""

    file: str | None
    line: int
    column: int


@dataclass(frozen=True)
class Loop:
    """A loop that an OpLoopMerge declares."""

    header: Block

    @property
    def outer(self) -> Loop | None:
        header: Block | None = self.header._get("outer_loop")
        return Loop(header) if header else None

    def trip_count(self) -> int | None:
        """How often at most it goes back to its header, if constants tell."""
        count = ffi.new("uint32_t *")
        return int(count[0]) if self.header._call("trip_count", count) else None


class Annotated:
    """What has a name and decorations: an instruction, or a member of a struct."""

    __slots__ = ()

    def _target(self) -> tuple[Instruction, int]:
        raise NotImplementedError

    @property
    def name(self) -> str | None:
        """As OpName gives it. It may be assigned."""
        target, member = self._target()
        return optional_string(target._call("name", member))

    @name.setter
    def name(self, name: str) -> None:
        target, member = self._target()
        target._call("set_name", member, encode(name))

    def decoration(self, kind: Decoration) -> Annotation | None:
        """The instruction that applies this decoration: `decoration(Decoration.Binding).value`."""
        target, member = self._target()
        return target._get("decoration", member, kind, ffi.NULL)

    def decorate(self, kind: Decoration, *values: Operand) -> None:
        """Adds a decoration, unless an equal one is there."""
        target, member = self._target()
        words = target._host.words(values)
        is_whole = member == lib.SPK_NO_MEMBER
        if any(isinstance(value, Handle) for value in values):
            opcode = Op.DecorateId if is_whole else Op.MemberDecorateIdEXT
        elif values and all(isinstance(value, str) for value in values):
            opcode = Op.DecorateString if is_whole else Op.MemberDecorateString
        else:
            target._call("decorate", member, kind, words, len(words))
            return
        operands = [target, *([] if is_whole else [member]), kind, *values]
        if not any(each.operands == operands for each in target.annotations):
            target.module.declare(opcode, *operands)


def _trait(bit: int, doc: str | None = None) -> Any:
    return property(lambda self: bool(self._call("traits") & bit), doc=doc)


class Instruction(Handle, Annotated):
    """An instruction, which also stands for its result. `str` gives it as assembly.

    It lasts for one run of a pass. After that, or once it is erased, using it raises
    StaleHandleError."""

    __slots__ = ()
    _level = "instruction"

    def _target(self) -> tuple[Instruction, int]:
        return self, lib.SPK_NO_MEMBER

    def _handle(self, other: Handle) -> int:
        return self._host.handle(other)

    def __str__(self) -> str:
        return decode(ffi.string(self._call("text")))

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"<{kind} {printable(str(self))}>" if self.exists else f"<stale {kind}>"

    # What it is

    @property
    def exists(self) -> bool:
        """Whether it can still be used."""
        return self._host.is_usable() and self._host.exists(self._id)

    @property
    def opcode(self) -> Op:
        return enumerant(Op, self._call("opcode"))

    @property
    def glsl_opcode(self) -> Glsl | None:
        """Of a GLSL.std.450 instruction, whose arguments start at operand 2."""
        number = self._call("glsl_opcode")
        return enumerant(Glsl, number) if number else None

    @property
    def type(self) -> Type | None:
        """The result type. It may be assigned."""
        return self._get("type")

    @type.setter
    def type(self, type: Type) -> None:
        self._call("set_operand", lib.SPK_RESULT_TYPE, self._handle(type))

    @property
    def operands(self) -> Operands:
        return Operands(self)

    @property
    def value(self) -> Any:
        """Of a constant: a bool, an int or a float, or for a composite a tuple. Else None, also
        for a specialization constant."""
        if self.opcode == Op.ConstantComposite:
            return tuple(part.value for part in self.operands)
        bits = ffi.new("uint64_t *")
        type = self.type
        return type._value_of(bits[0]) if type and self._call("constant_value", bits) else None

    @property
    def annotations(self) -> list[Annotation]:
        """Its names and decorations, and those of its members."""
        return self._list("annotations")

    @property
    def location(self) -> Location | None:
        """Where in the shader's source it comes from, if the module says."""
        numbers = ffi.new("uint32_t[2]")
        file = optional_string(self._call("source", numbers, numbers + 1))
        return Location(file, *numbers) if file or numbers[0] else None

    is_type: bool = _trait(lib.SPK_IS_TYPE)
    is_constant: bool = _trait(lib.SPK_IS_CONSTANT, "And not a specialization constant.")
    is_spec_constant: bool = _trait(lib.SPK_IS_SPEC_CONSTANT)
    is_terminator: bool = _trait(lib.SPK_IS_TERMINATOR)
    is_debug_info: bool = _trait(lib.SPK_IS_DEBUG_INFO)
    is_removable: bool = _trait(lib.SPK_IS_REMOVABLE, "In a block, and only gives a result.")
    is_pure: bool = _trait(lib.SPK_IS_PURE, "May run wherever its operands are known.")
    is_frozen: bool = _trait(lib.SPK_IS_FROZEN, "Involves unknown words, and cannot be edited.")
    takes_derivatives: bool = _trait(lib.SPK_TAKES_DERIVATIVES, "Also for a level of detail.")

    # Where it is

    @property
    def parent(self) -> Block | Function | Section | None:
        return self._get("parent")

    @property
    def block(self) -> Block | None:
        is_inside = self._level == "instruction" and self.opcode != Op.FunctionParameter
        return self._get("parent") if is_inside and self.function else None

    @property
    def function(self) -> Function | None:
        """The function that a block, parameter or instruction is in."""
        return self._get("function_of")

    @property
    def next(self) -> Instruction | None:
        return self._get("next")

    @property
    def previous(self) -> Instruction | None:
        return self._get("previous")

    @property
    def before(self) -> Place:
        return Place(self, self._level)

    @property
    def after(self) -> Place:
        """For a phi or a local variable, this is after those that follow it, too."""
        following = self.next
        if self.opcode in _PREFACE and self.block:
            while following and following.opcode in _PREFACE:
                following = following.next
        return Place(following or self._get("parent"), self._level)

    # Uses and pointers

    @property
    def uses(self) -> list[Use]:
        """Being named, decorated or described by debug information is no use."""
        uses, use = [], ffi.new("spk_use *")
        while self._call("next_use", use):
            user: Instruction = self._host.wrap(use.user)
            is_type = use.operand == lib.SPK_RESULT_TYPE
            uses.append(Use(user, None if is_type else user.operands._starts().index(use.operand)))
        return uses

    @property
    def use_count(self) -> int:
        return int(self._call("use_count"))

    def _is_pointer(self) -> bool:
        type = self.type
        return type is not None and type.storage_class is not None and self._level != "function"

    def _has_fate(self, bit: int) -> bool:
        return self._is_pointer() and bool(self._call("pointer_fate") & bit)

    @property
    def root(self) -> Instruction | None:
        """What chains, copies and casts made a pointer from: a variable, if that can be seen."""
        return self._get("pointer_root") if self._is_pointer() else None

    @property
    def is_read(self) -> bool:
        """Whether something reads through this pointer, or one that is derived from it."""
        return self._has_fate(lib.SPK_POINTER_READ)

    @property
    def is_written(self) -> bool:
        return self._has_fate(lib.SPK_POINTER_WRITTEN)

    @property
    def escapes(self) -> bool:
        """Whether such a pointer goes to a call, a phi or the like, which may do anything."""
        return self._has_fate(lib.SPK_POINTER_ESCAPES)

    # Control flow, of a block or of an instruction in one

    @property
    def entry_points(self) -> list[EntryPoint]:
        """Those from which a function, or something in it, can run."""
        return self._list("entry_points")

    @property
    def is_reachable(self) -> bool:
        return bool(self._call("is_reachable"))

    def dominates(self, other: Instruction) -> bool:
        """Whether every path to `other` passes this, which may be a parameter or a global."""
        return bool(self._call("dominates", self._handle(other)))

    def post_dominates(self, other: Instruction) -> bool:
        """Whether every path from `other` to an end of the function passes this."""
        return bool(self._call("post_dominates", self._handle(other)))

    @property
    def immediate_dominator(self) -> Block | None:
        return self._get("immediate_dominator")

    @property
    def immediate_post_dominator(self) -> Block | None:
        return self._get("immediate_post_dominator")

    @property
    def controlling_branches(self) -> list[Instruction]:
        """The terminators that directly decide whether this runs, or runs again."""
        return self._list("controlling_branches")

    @property
    def loop(self) -> Loop | None:
        """The innermost loop around it. A header is in its own loop."""
        header: Block | None = self._get("loop")
        return Loop(header) if header else None

    # These need the module to be whole. The first question after an edit checks all of it.

    def divergence(self, at: Instruction | None = None) -> Divergence:
        """Of its value, among the invocations that run `at` together, or else that make it.

        What passes through a local variable counts as divergent, so ask at after-ssa or later."""
        return Divergence(self._call("value_divergence", self._host.optional_handle(at)))

    def flow_divergence(self) -> Divergence:
        """Of the decision to run it, over all ways from an entry point."""
        return Divergence(self._call("flow_divergence"))

    def cost(self) -> int:
        """The optimizer's estimate for a GPU, in 32-bit additions. Of a block or a function, the
        sum without callees."""
        return int(self._call("cost"))

    # Messages, to which the job adds the instruction, its function and its source line

    def note(self, message: object) -> None:
        self._host.report(lib.SPK_REPORT_NOTE, self._handle(self), message)

    def warn(self, message: object) -> None:
        self._host.report(lib.SPK_REPORT_WARNING, self._handle(self), message)

    def error(self, message: object) -> None:
        """The pass goes on, and the job then raises InvalidInputError."""
        self._host.report(lib.SPK_REPORT_ERROR, self._handle(self), message)

    # Editing

    def rewrite(self, opcode: Op | Glsl, *operands: Operand, type: Type | None = None) -> None:
        """Makes it another instruction, with the same place, uses and decorations."""
        handle = self._handle(self)
        if isinstance(opcode, Glsl):
            operands = (self.module.add_import("GLSL.std.450"), opcode, *operands)
            opcode = Op.ExtInst
        arguments = handle, opcode, self._host.optional_handle(type)
        self._host.call_with_operands("rewrite", arguments, operands, at=handle)

    def replace_uses(self, replacement: Instruction) -> None:
        """Redirects each use, except those by `replacement` itself."""
        self._call("replace_uses", self._handle(replacement))

    def replace(self, replacement: Instruction) -> None:
        """Redirects each use, and erases this."""
        self._host.may_have_erased = True
        self._call("replace", self._handle(replacement))

    def erase(self) -> None:
        """With what it holds, its names and its decorations. Its uses must go before the pass ends.
        A declaration that debug information needs is kept."""
        self._host.may_have_erased = True
        self._call("erase")

    def move(self, place: Place) -> None:
        if not isinstance(place, Place):
            raise TypeError("expected a Place, such as instruction.before or block.end")
        self._call("move", self._handle(place._for(self._level, self.opcode)))

    def copy_location(self, other: Instruction) -> None:
        """Takes the source line and scope of another instruction in a block."""
        self._call("copy_source", self._handle(other))

    def split_block(self) -> Block:
        """Moves this and what follows into a new block, which the old one branches to."""
        return self._get("split_block")


class Annotation(Instruction):
    """An instruction that names or decorates. `erase` removes the name or the decoration."""

    __slots__ = ()

    def _is_of_member(self) -> bool:
        return self.opcode.name.startswith("Member")

    @property
    def target(self) -> Instruction:
        target: Instruction = self.operands[0]
        return target

    @property
    def member(self) -> int | None:
        return int(self.operands[1]) if self._is_of_member() else None

    @property
    def kind(self) -> Decoration | None:
        """None for a name."""
        if self.opcode in (Op.Name, Op.MemberName):
            return None
        return enumerant(Decoration, self.operands[1 + self._is_of_member()])

    @property
    def values(self) -> list[Any]:
        """The name, or the operands that follow the kind of decoration."""
        return list(self.operands)[1 + self._is_of_member() + (self.kind is not None) :]

    @property
    def value(self) -> Any:
        """The first of `values`, or None."""
        return next(iter(self.values), None)

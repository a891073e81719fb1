"""What a module asks of the program that uses it. docs/reflect.md explains each field.

Enumerants are spelled as in the SPIR-V specification. Sizes and offsets are in bytes. What the
module does not give, or what does not apply, is None."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ._convert import Source, decode, record
from ._job import Job, Settings
from ._native import lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Descriptor",
    "Dimension",
    "EntryPoint",
    "Image",
    "Member",
    "Mode",
    "PushConstants",
    "Reflection",
    "Requirement",
    "SpecConstant",
    "Struct",
    "Symbol",
    "Type",
    "Varying",
]

_Record = TypeVar("_Record")


@dataclass(frozen=True)
class Dimension:
    length: int | None
    """None for a runtime array."""
    stride: int | None = None
    spec_id: int | None = None
    specialized: bool = False
    """Also if the length is computed from other constants, and so has no `spec_id`."""


@dataclass(frozen=True)
class Type:
    kind: str
    """Of what is innermost, below any arrays, matrix and vector: "float32", "struct" and so on."""
    components: int | None = None
    columns: int | None = None
    rows: int | None = None
    array: tuple[Dimension, ...] = ()
    """Outermost first."""
    struct: Struct | None = None
    """Behind a pointer this is None, since a struct can point to itself; use `struct_index`."""
    struct_index: int | None = field(default=None, compare=False)
    """Into `Reflection.structs`."""
    storage_class: str | None = None
    pointee: Type | None = None


@dataclass(frozen=True)
class Member:
    """A member of a struct, or a parameter of a function."""

    name: str | None
    type: Type
    offset: int | None = None
    size: int | None = None
    matrix_stride: int | None = None
    row_major: bool = False


@dataclass(frozen=True)
class Struct:
    name: str | None
    members: tuple[Member, ...]
    size: int | None = None


@dataclass(frozen=True)
class Varying:
    """An input or output variable, or a member of such a block."""

    name: str | None
    type: Type
    built_in: str | None = None
    location: int | None = None
    component: int | None = None
    location_count: int | None = None
    index: int = 0
    block: str | None = None
    arrayed: int | None = None
    used: bool = True
    flat: bool = False
    no_perspective: bool = False
    centroid: bool = False
    sample: bool = False
    per_vertex: bool = False
    per_primitive: bool = False
    patch: bool = False
    invariant: bool = False


@dataclass(frozen=True)
class Image:
    dimension: str
    arrayed: bool
    multisampled: bool
    depth: bool
    format: str
    type: Type
    """Of the texels."""


@dataclass(frozen=True)
class Descriptor:
    name: str | None
    set: int | None
    binding: int | None
    kind: str
    """Vulkan's descriptor type, such as "uniform_buffer"."""
    count: int | None
    """None for a runtime array."""
    access: Literal["none", "read", "write", "read_write"]
    type: Type
    atomic: bool = False
    compare: bool = False
    size: int | None = None
    image: Image | None = None
    count_spec_id: int | None = None
    input_attachment_index: int | None = None


@dataclass(frozen=True)
class PushConstants:
    name: str | None
    type: Type
    offset: int
    size: int


@dataclass(frozen=True)
class SpecConstant:
    name: str | None
    id: int
    type: Type
    default: bool | int | float | None


@dataclass(frozen=True)
class Mode:
    name: str
    operands: tuple[int | None, ...]


@dataclass(frozen=True)
class EntryPoint:
    name: str
    stage: str
    modes: tuple[Mode, ...]
    inputs: tuple[Varying, ...]
    outputs: tuple[Varying, ...]
    descriptors: tuple[Descriptor, ...]
    """Those in static use, each with this entry point's `access`."""
    push_constants: tuple[PushConstants, ...]
    workgroup_size: tuple[int, int, int] | None = None
    workgroup_size_spec_ids: tuple[int | None, int | None, int | None] | None = None


@dataclass(frozen=True)
class Symbol:
    """An import or an export."""

    name: str
    kind: Literal["function", "variable"]
    linkage: str
    type: Type
    """A function's result, or a variable's pointer type."""
    parameters: tuple[Member, ...] = ()


@dataclass(frozen=True)
class Requirement:
    """What the module needs of a device beyond its capabilities. docs/dxil.md lists the names."""

    name: str
    least: int | None = None
    most: int | None = None
    entry_point: str | None = None
    """None if it is for all."""


@dataclass(frozen=True)
class Reflection:
    spirv_version: str
    capabilities: tuple[str, ...]
    extensions: tuple[str, ...]
    entry_points: tuple[EntryPoint, ...]
    descriptors: tuple[Descriptor, ...]
    push_constants: tuple[PushConstants, ...]
    spec_constants: tuple[SpecConstant, ...]
    imports: tuple[Symbol, ...]
    exports: tuple[Symbol, ...]
    structs: tuple[Struct, ...]
    requirements: tuple[Requirement, ...]


class _Reader:
    def __init__(self, root: dict[str, Any]) -> None:
        self._root = root
        self._structs: dict[int, Struct] = {}

    def _type(self, item: dict[str, Any], is_pointee: bool = False) -> Type:
        index, pointee = item.get("struct"), item.get("pointee")
        array = [record(Dimension, d, specialized="spec_id" in d) for d in item.get("array", ())]
        return record(
            Type,
            item,
            kind=item["type"],
            array=tuple(array),
            struct=None if index is None or is_pointee else self._struct(index),
            struct_index=index,
            pointee=self._type(pointee, is_pointee=True) if pointee else None,
        )

    def _typed(self, cls: type[_Record], items: list[dict[str, Any]]) -> tuple[_Record, ...]:
        return tuple(record(cls, item, type=self._type(item)) for item in items)

    def _struct(self, index: int) -> Struct:
        if index not in self._structs:
            item = self._root["structs"][index]
            self._structs[index] = record(
                Struct, item, members=self._typed(Member, item["members"])
            )
        return self._structs[index]

    def _descriptor(self, item: dict[str, Any]) -> Descriptor:
        image = self._typed(Image, [item["image"]])[0] if "image" in item else None
        return record(Descriptor, item, type=self._type(item), image=image)

    def _spec_constant(self, item: dict[str, Any]) -> SpecConstant:
        default = item["default"]
        if default is not None and item["type"].startswith("float"):
            default = float(default)  # JSON has 1 for 1.0, and "NaN"
        return record(SpecConstant, item, type=self._type(item), default=default)

    def _symbol(self, item: dict[str, Any]) -> Symbol:
        parameters = self._typed(Member, item.get("parameters", []))
        return record(
            Symbol, item, type=self._type(item.get("result", item)), parameters=parameters
        )

    def read(self) -> Reflection:
        root = self._root
        # Inner structs are listed after those that hold them, so this order recurses little.
        structs = [self._struct(index) for index in reversed(range(len(root["structs"])))]
        descriptors = tuple(map(self._descriptor, root["descriptors"]))
        push_constants = self._typed(PushConstants, root["push_constants"])
        entry_points = [
            record(
                EntryPoint,
                entry,
                modes=tuple(record(Mode, mode) for mode in entry["modes"]),
                inputs=self._typed(Varying, entry["inputs"]),
                outputs=self._typed(Varying, entry["outputs"]),
                descriptors=tuple(
                    dataclasses.replace(descriptors[use["index"]], access=use["access"])
                    for use in entry["descriptors"]
                ),
                push_constants=tuple(push_constants[index] for index in entry["push_constants"]),
            )
            for entry in root["entry_points"]
        ]
        return record(
            Reflection,
            root,
            entry_points=tuple(entry_points),
            descriptors=descriptors,
            push_constants=push_constants,
            spec_constants=tuple(map(self._spec_constant, root["spec_constants"])),
            imports=tuple(map(self._symbol, root["imports"])),
            exports=tuple(map(self._symbol, root["exports"])),
            structs=tuple(reversed(structs)),
            requirements=tuple(record(Requirement, each) for each in root.get("requirements", ())),
        )


def reflect(source: Source, *, name: str | None = None, **settings: Unpack[Settings]) -> Reflection:
    """Describes entry points, interfaces, resources, specialization constants and linkage."""
    with Job(settings) as job:
        text = decode(job.call_for_bytes(lib.spk_reflect, job.input(source, name)))
    return _Reader(json.loads(text)).read()


def live_inputs(source: Source, *, name: str | None = None, **settings: Unpack[Settings]) -> str:
    """The input locations and built-ins that are read, such as "0,1,5,builtin:3".

    --eliminate-dead-output-stores takes this for the stage before."""
    with Job(settings) as job:
        return decode(job.call_for_bytes(lib.spk_find_live_inputs, job.input(source, name)))

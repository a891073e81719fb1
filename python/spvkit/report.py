"""What the stages of an optimized pipeline still need. docs/pipeline.md explains each field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

__all__ = ["Binding", "Position", "PushRange", "SetLayout", "Slot", "Stage", "Totals"]


@dataclass(frozen=True)
class Totals:
    input_locations: int
    output_locations: int
    bindings: int
    instructions: int


@dataclass(frozen=True)
class Slot:
    """As much of an input or output as lies in one location. Components are of 32 bits."""

    name: str | None
    type: str
    location: int
    component: int
    components: int
    index: int = 0
    flat: bool = False
    no_perspective: bool = False
    centroid: bool = False
    sample: bool = False
    per_vertex: bool = False
    per_primitive: bool = False
    patch: bool = False
    invariant: bool = False


class Position(NamedTuple):
    set: int
    binding: int


@dataclass(frozen=True)
class Binding:
    name: str | None
    set: int
    binding: int
    kind: str
    count: int | None
    """None if it is unbounded."""
    stages: tuple[str, ...] = ()
    """This and `stage_mask`, a VkShaderStageFlags, are given in a layout."""
    stage_mask: int = 0


@dataclass(frozen=True)
class PushRange:
    offset: int
    size: int
    stages: tuple[str, ...] = ()
    stage_mask: int = 0


@dataclass(frozen=True)
class SetLayout:
    set: int
    bindings: tuple[Binding, ...]


@dataclass(frozen=True)
class Stage:
    stage: str
    module: str
    """The input's name."""
    entry_point: str
    before: Totals
    after: Totals
    inputs: tuple[Slot, ...]
    outputs: tuple[Slot, ...]
    bindings: tuple[Binding, ...]
    push_constants: PushRange | None
    removed_bindings: tuple[Position, ...]
    gained_bindings: tuple[Position, ...]
    gained_push_constants: bool
    removed_attributes: tuple[int, ...] = ()

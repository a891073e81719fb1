"""Optimizing the stages of a graphics pipeline together. docs/pipeline.md says what is done."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._convert import Source, Sources, decode, flag_bits, names_of, record
from ._job import Job, Settings, bytes_of
from ._native import lib
from ._recipe import Passes, Plugins, Recipe, Spec, Step, flatten, recipe_of, spec_texts
from ._text import Binary
from .report import Binding, Position, PushRange, SetLayout, Slot, Stage, Totals

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Pipeline:
    """An optimized pipeline. `str` sums up the savings in a table."""

    modules: tuple[Binary, ...] = field(repr=False)
    """One for each input, in that order. They are valid only together."""
    stages: tuple[Stage, ...]
    """In the order that they run."""
    set_layouts: tuple[SetLayout, ...]
    """With `push_ranges`, the least pipeline layout that serves all stages."""
    push_ranges: tuple[PushRange, ...]
    table: str = field(repr=False)

    def __str__(self) -> str:
        return self.table


def _read_stage(item: dict[str, Any]) -> Stage:
    block = item["push_constants"]
    return record(
        Stage,
        item,
        before=record(Totals, item["before"]),
        after=record(Totals, item["after"]),
        inputs=tuple(record(Slot, slot) for slot in item["inputs"]),
        outputs=tuple(record(Slot, slot) for slot in item["outputs"]),
        bindings=tuple(record(Binding, binding) for binding in item["bindings"]),
        push_constants=record(PushRange, block) if block else None,
        removed_bindings=tuple(Position(**each) for each in item["removed_bindings"]),
        gained_bindings=tuple(Position(**each) for each in item["gained_bindings"]),
    )


def _read_pipeline(modules: Iterable[bytes], table: bytes, text: bytes) -> Pipeline:
    report = json.loads(decode(text))
    return Pipeline(
        modules=tuple(map(Binary, modules)),
        stages=tuple(map(_read_stage, report["stages"])),
        set_layouts=tuple(
            SetLayout(layout["set"], tuple(record(Binding, each) for each in layout["bindings"]))
            for layout in report["set_layouts"]
        ),
        push_ranges=tuple(record(PushRange, each) for each in report["push_ranges"]),
        table=decode(table),
    )


def _recipe(steps: tuple[Step, ...], passes: Passes | None, plugins: Plugins) -> Recipe:
    """As on the command line, -O follows the steps unless they include it or -Os."""
    flags = flatten(steps)
    return recipe_of(steps if "-O" in flags or "-Os" in flags else (*steps, "-O"), passes, plugins)


def _options(
    job: Job, recipe: Recipe, spec: Spec | None, entry_points: str | Iterable[str], **more: object
) -> Any:
    names, values = job.strings(names_of(entry_points)), job.strings(spec_texts(spec))
    return job.options(
        "spk_pipeline_options",
        recipe=recipe._native,
        entry_points=names,
        entry_point_count=len(names),
        specializations=values,
        specialization_count=len(values),
        **more,
    )


def _mask(locations: Iterable[int] | None) -> int:
    return sum({1 << location for location in locations or ()})


class Prepared:
    """A module that is read, specialized and optimized once, for many calls of `pipeline`.

    Any number of threads may use it at once."""

    def __init__(
        self,
        source: Source,
        *steps: Step,
        passes: Passes | None = None,
        plugins: Plugins = (),
        spec: Spec | None = None,
        name: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        self._recipe = _recipe(steps, passes, plugins)
        with self._recipe._job(settings) as job:
            arguments = job.input(source, name, "<module>"), _options(job, self._recipe, spec, ())
            self._native = job.create(lib.spk_pipeline_prepare, *arguments, kind="prepared")
        self._settings = job.settings


def pipeline(
    sources: Sources | Iterable[Prepared],
    *steps: Step,
    passes: Passes | None = None,
    plugins: Plugins = (),
    spec: Spec | None = None,
    entry_points: str | Iterable[str] = (),
    vertex_inputs: Iterable[int] | None = None,
    vertex_defaults: Mapping[int, Sequence[float]] | None = None,
    color_attachments: Iterable[int] | None = None,
    alpha_to_coverage: bool = True,
    no_fragment: bool = False,
    keep_locations: bool = False,
    move_uniforms: bool = False,
    fill_missing: bool = False,
    exact: bool = False,
    **settings: Unpack[Settings],
) -> Pipeline:
    """Optimizes the stages of a pipeline together. They may come in any order.

    The steps run on each module first, and -O follows unless they include it or -Os. The options
    are those of `spvkit pipeline`; one that the stages give nothing to act on is ignored.

    Modules that are Prepared have had their steps. The first one's settings hold here too, and so
    do its passes at after-packing."""
    modules: Any = sources
    if isinstance(sources, Iterable) and not isinstance(sources, (Mapping, bytes, str)):
        modules = list(sources)
    prepared = [m for m in modules if isinstance(m, Prepared)] if isinstance(modules, list) else []
    if prepared and (len(prepared) != len(modules) or steps or passes or plugins or spec):
        raise TypeError("Prepared modules go with no other modules, steps, passes, plugins or spec")
    if prepared:
        recipe, settings = prepared[0]._recipe, {**prepared[0]._settings, **settings}
    else:
        recipe = _recipe(steps, passes, plugins)
    if any(len(value) != 4 for value in (vertex_defaults or {}).values()):
        raise ValueError("a vertex default has four numbers")
    defaults = [(location, list(value)) for location, value in (vertex_defaults or {}).items()]
    flags = flag_bits(
        "SPK_PIPELINE_",
        known_vertex_inputs=vertex_inputs is not None,
        known_color_attachments=color_attachments is not None,
        no_alpha_to_coverage=not alpha_to_coverage,
        no_fragment=no_fragment,
        keep_locations=keep_locations,
        move_uniforms=move_uniforms,
        fill_missing=fill_missing,
        exact=exact,
    )
    with recipe._job(settings) as job:
        options = _options(
            job,
            recipe,
            spec,
            entry_points,
            flags=flags,
            vertex_inputs=_mask(vertex_inputs),
            color_attachments=_mask(color_attachments),
            vertex_defaults=job.new("spk_vertex_default[]", defaults),
            vertex_default_count=len(defaults),
        )
        run = lib.spk_pipeline_finish if prepared else lib.spk_pipeline
        inputs = [each._native for each in prepared] or job.inputs(modules)
        count = len(inputs)
        with job.buffers(count + 2) as buffers:
            job.call(run, inputs, count, options, buffers, buffers + count, buffers + count + 1)
            *outputs, table, report = map(bytes_of, buffers)
    return _read_pipeline(outputs, table, report)


def check_pipeline(
    sources: Sources,
    *,
    spec: Spec | None = None,
    entry_points: str | Iterable[str] = (),
    raw_hlsl: bool = False,
    **settings: Unpack[Settings],
) -> None:
    """Raises InvalidInputError where the stages, as declared, do not match by Vulkan's rules."""
    recipe = recipe_of(("--raw-hlsl",) if raw_hlsl else (), None, ())
    with Job(settings) as job:
        inputs, options = job.inputs(sources), _options(job, recipe, spec, entry_points)
        job.call(lib.spk_pipeline_check, inputs, len(inputs), options)

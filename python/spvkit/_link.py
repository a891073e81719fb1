"""Shader libraries and linking. docs/linking.md has the rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

from ._convert import Source, Sources, decode, flag_bits, names_of
from ._job import Job, Settings
from ._native import lib
from ._recipe import Passes, Plugins, Spec, Step, check_spec, recipe_of
from ._text import Binary

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Renames = Union[
    Mapping[str, str], Mapping[tuple[str, str], str], Mapping[Union[str, tuple[str, str]], str]
]


def _names(job: Job, names: str | Iterable[str]) -> tuple[Any, int]:
    strings = job.strings(names_of(names))
    return strings, len(strings)


def make_library(
    source: Source,
    *,
    exports: str | Iterable[str] = (),
    imports: str | Iterable[str] = (),
    drop_entry_points: bool = False,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> Binary:
    """Gives a module exports and imports, for `link`.

    Each name picks functions or global variables: "tint", "tint(vec3, float)" or a glob. The
    definitions of the imports are stubs, and are removed."""
    with Job(settings) as job:
        options = job.options(
            "spk_library_options",
            flags=flag_bits("SPK_LIBRARY_", drop_entry_points=drop_entry_points),
            exports=_names(job, exports),
            imports=_names(job, imports),
        )
        return Binary(job.call_for_bytes(lib.spk_make_library, job.input(source, name), options))


def list_symbols(source: Source, *, name: str | None = None, **settings: Unpack[Settings]) -> str:
    """The functions and variables with their linkage and signatures, as text for a person."""
    with Job(settings) as job:
        return decode(job.call_for_bytes(lib.spk_list_symbols, job.input(source, name)))


def link(
    sources: Sources,
    *steps: Step,
    passes: Passes | None = None,
    plugins: Plugins = (),
    spec: Spec | None = None,
    overrides: str | Iterable[str] = (),
    rename_entry_points: _Renames | None = None,
    create_library: bool = False,
    allow_partial_linkage: bool = False,
    allow_pointer_mismatch: bool = False,
    verify_ids: bool = False,
    **settings: Unpack[Settings],
) -> Binary:
    """Links modules into one, and runs the steps on the result.

    `overrides` names definitions that give way to another input's export. A key of
    `rename_entry_points` is an entry point's name, or the names of an input and its entry point."""
    recipe = recipe_of(steps, passes, plugins, spec)
    with recipe._job(settings) as job:
        inputs = job.inputs(sources)
        check_spec(job, spec, inputs, len(inputs))
        renames = [
            [job.string(text) for text in (*((None, old) if isinstance(old, str) else old), new)]
            for old, new in (rename_entry_points or {}).items()
        ]
        flags = flag_bits(
            "SPK_LINK_",
            create_library=create_library,
            allow_partial_linkage=allow_partial_linkage,
            allow_pointer_mismatch=allow_pointer_mismatch,
            verify_ids=verify_ids,
        )
        options = job.options(
            "spk_link_options",
            flags=flags,
            recipe=recipe._native,
            overrides=_names(job, overrides),
            renames=job.new("spk_entry_rename[]", renames),
            rename_count=len(renames),
        )
        return Binary(job.call_for_bytes(lib.spk_link, inputs, len(inputs), options))

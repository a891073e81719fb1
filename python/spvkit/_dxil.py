"""Translating compiled Direct3D 12 shaders. docs/dxil.md has the rules."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ._convert import Source, constant_name, flag_bits, optional_string
from ._job import Settings, callback, current_job
from ._native import ffi, lib
from ._recipe import Passes, Plugins, Spec, Step, check_spec, recipe_of
from ._text import Binary

if TYPE_CHECKING:
    from typing_extensions import Unpack

_UNBOUNDED = 0xFFFFFFFF


@dataclass
class DxilBinding:
    """A resource of a DXIL shader. `remap` may change the last three fields."""

    role: Literal[
        "register",
        "no_register",
        "globals",
        "counter",
        "resource_heap",
        "sampler_heap",
        "counter_heap",
    ]
    name: str
    """Empty if it was stripped."""
    register_type: Literal["b", "t", "s", "u"]
    register: int
    space: int
    count: int | None
    """Of descriptors; None if it is unbounded."""
    set: int
    binding: int
    image_format: int
    """A `spirv.ImageFormat`, for a storage image or texel buffer."""


@callback
def try_remap(native: Any) -> bool:
    job = current_job()
    if job.exception is not None:
        return False
    binding = DxilBinding(
        role=constant_name("spk_dxil_role", native.role, "SPK_DXIL_"),
        name=optional_string(native.name) or "",
        register_type=native.register_type.decode(),
        register=native.register_index,
        space=native.space,
        count=None if native.count == _UNBOUNDED else native.count,
        set=native.set,
        binding=native.binding,
        image_format=native.image_format,
    )
    if job.payload(binding) not in (None, binding):
        raise TypeError("remap changes the binding that it is given, and returns nothing")
    native.set, native.binding = binding.set, binding.binding
    native.image_format = binding.image_format
    return True


def translate_dxil(
    source: Source,
    *steps: Step,
    passes: Passes | None = None,
    plugins: Plugins = (),
    spec: Spec | None = None,
    remap: Callable[[DxilBinding], None] | None = None,
    d3d_guards: bool = True,
    dxc_defaults: bool = False,
    invert_y: bool = False,
    position_w: bool = False,
    base_vertex: bool = False,
    base_instance: bool = False,
    sort_locations: bool = False,
    unknown_image_formats: bool = False,
    maximal_reconvergence: bool = False,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> Binary:
    """Translates a DXIL container or its bitcode to SPIR-V, and runs the steps on the result.

    `remap` is called for each resource, those with registers first, and may move its binding.

    The shader gives Direct3D's results. `dxc_defaults` departs from them where `dxc -spirv` does,
    and only then do `position_w`, `base_vertex`, `base_instance` and `unknown_image_formats`
    matter: each restores one of Direct3D's."""
    flags = flag_bits(
        "SPK_DXIL_",
        no_d3d_guards=not d3d_guards,
        dxc_defaults=dxc_defaults,
        invert_y=invert_y,
        position_w=position_w,
        base_vertex=base_vertex,
        base_instance=base_instance,
        sort_locations=sort_locations,
        unknown_image_formats=unknown_image_formats,
        maximal_reconvergence=maximal_reconvergence,
    )
    recipe = recipe_of(steps, passes, plugins, spec)
    with recipe._job(settings) as job:
        module = job.input(source, name)
        check_spec(job, spec, module, 1)
        job.payload = remap
        options = job.options(
            "spk_dxil_options",
            flags=flags,
            recipe=recipe._native,
            remap=ffi.NULL if remap is None else ffi.addressof(lib, "remap"),
        )
        return Binary(job.call_for_bytes(lib.spk_translate_dxil, options, module))

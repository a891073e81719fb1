"""Validating, optimizing and specializing a module."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._convert import Number, Source, bits_of_float, bits_of_integer, read_source
from ._errors import UnsupportedError
from ._job import Job, Settings
from ._native import ffi, lib
from ._recipe import Passes, Plugins, Spec, Step, check_spec, recipe_of, warn_of_missing_constant
from ._text import QUIET, Binary
from .reflection import SpecConstant, reflect

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._verify import Verifier


def validate(source: Source, *, name: str | None = None, **settings: Unpack[Settings]) -> None:
    """Raises InvalidInputError unless the module keeps the rules of SPIR-V and of `target_env`."""
    with Job(settings) as job:
        job.call(lib.spk_validate, job.input(source, name), ffi.NULL)


def optimize(
    source: Source,
    *steps: Step,
    passes: Passes | None = None,
    plugins: Plugins = (),
    spec: Spec | None = None,
    verifier: Verifier | None = None,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> Binary:
    """Runs the steps on a module, in order: `optimize(data, "-O", "--strip-debug")`.

    `passes` and `plugins` are those of a `Recipe`, and `spec` fixes specialization constants first.
    With a `verifier` the result is run beside the input, and a difference raises
    InvalidOutputError."""
    recipe = recipe_of(steps, passes, plugins, spec)
    with recipe._job(settings) as job:
        if isinstance(source, bytes) and not (name or spec or verifier):
            return job.optimize(recipe._native, source, Binary)
        module = job.input(source, name)
        check_spec(job, spec, module, 1)
        if verifier is not None:
            return Binary(verifier._optimize(job, recipe._native, module))
        return Binary(job.call_for_bytes(lib.spk_optimize, recipe._native, module))


def _bits_of(constant: SpecConstant, value: Number) -> int:
    kind = constant.type.kind
    if kind == "bool":
        return bits_of_integer(value, 1, signed=False)
    if kind in ("float16", "float32", "float64"):
        return bits_of_float(value, int(kind[5:]))
    if kind.startswith(("int", "uint")):
        return bits_of_integer(value, int(kind.partition("int")[2]), signed=kind[0] == "i")
    raise UnsupportedError(f"Variants cannot set a constant of type {kind}; optimize can")


class Variants:
    """A module that is read and optimized once, to make many specializations of it quickly.

    The steps are -O by default. Any number of threads may call `make` at once."""

    constants: tuple[SpecConstant, ...]
    """The input's specialization constants."""

    def __init__(
        self,
        source: Source,
        *steps: Step,
        passes: Passes | None = None,
        plugins: Plugins = (),
        name: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        data, path = read_source(source)
        recipe = recipe_of(steps or ("-O",), passes, plugins)
        with recipe._job(settings) as job:
            module = job.input(data, name or path)
            self._native = job.create(
                lib.spk_variants_create, recipe._native, module, kind="variants"
            )
        self._settings = job.settings
        second_look: Settings = {**job.settings, **QUIET, "before_hlsl_legalization": True}
        self.constants = reflect(data, **second_look).spec_constants
        self._by_key = {key: each for each in self.constants for key in (each.id, each.name)}

    def make(self, spec: Spec) -> Binary:
        """The module with these values for good, after -O. Other constants stay specializable."""
        with Job(self._settings) as job:
            values = []
            for key, value in spec.items():
                if constant := self._by_key.get(key):
                    values.append((constant.id, _bits_of(constant, value)))
                else:
                    warn_of_missing_constant(job, key)
            made = job.call_for_bytes(lib.spk_variants_make, self._native, values, len(values))
            return Binary(made)

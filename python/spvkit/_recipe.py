"""Recipes: lists of flags and passes."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Union, cast

from ._convert import Number, decode, encode
from ._errors import InvalidArgumentError
from ._job import SWITCHES, Job, Settings
from ._native import ffi, lib
from ._plugin import Pass, Plugin, PythonPass

Step = Union[str, Pass, os.PathLike[str], "Recipe"]
"""A flag of `spvkit opt`, a pass in Python, the path of a recipe file, or a whole recipe."""

Passes = Mapping[str, Union[Pass, Sequence[Pass]]]
"""Passes in Python by their place in a recipe, such as "after-ssa" or "before:unroll"."""

Spec = Union[Mapping[int, Number], Mapping[str, Number], Mapping[Union[int, str], Number]]
"""Values of specialization constants, by id or by name."""

_PluginSource = Union[str, os.PathLike[str], Pass]

Plugins = Iterable[_PluginSource]
"""What flags may name beside the built-in passes: the paths of plugins, and passes in Python."""

_SWITCH_OF_FLAG = {f"--{name.replace('_', '-')}": name for name in SWITCHES}
_SWITCH_OF_FLAG["--allow-localsizeid"] = "allow_local_size_id"


class _Run(NamedTuple):
    function: Pass
    place: str | None


def _takes_next_word(step: str | _Run) -> bool:
    return isinstance(step, str) and step.startswith("--") and "=" not in step


def flatten(steps: Iterable[Step]) -> list[str | _Run]:
    """The flags and functions, with files and recipes opened up."""
    flat: list[str | _Run] = []
    for step in steps:
        if isinstance(step, str):
            if re.match(r"-[^=]*\s", step):
                raise InvalidArgumentError(f"a step is one word; give *{step!r}.split()")
            if flat and _takes_next_word(flat[-1]) and not step.startswith("-"):
                step = f"{flat.pop()}={step}"
            flat.append(step)
        elif isinstance(step, Recipe):
            flat += step._steps
        elif isinstance(step, os.PathLike):
            with Job({}) as job:
                flags = job.call_for_bytes(lib.spk_recipe_split, job.input(step, None))
            flat += decode(flags).split("\0")[:-1]
        elif callable(step):
            flat.append(_Run(step, None))
        else:
            kind = type(step).__name__
            raise TypeError(f"a step is a flag, a function, a path or a Recipe, not {kind}")
    return flat


class Recipe:
    """A list of passes, built and checked once. Any number of threads may run it at once.

        Recipe("-O", "--strip-debug", passes={"after-ssa": lint}, plugins=["safe-pow.so"])

    `steps` run in order, and `passes` are inserted among them. `plugins` makes more passes known
    to the flags: each is the path of a library, or a pass in Python, which has its function's name
    and takes its keyword-only parameters as options. `str` gives the recipe as a recipe file."""

    def __init__(self, *steps: Step, passes: Passes | None = None, plugins: Plugins = ()) -> None:
        if isinstance(plugins, (str, os.PathLike)) or callable(plugins):
            raise TypeError("plugins is a list; put a single one into a list")
        flat = flatten(steps)
        for place, placed in (passes or {}).items():
            functions = placed if isinstance(placed, (list, tuple)) else [placed]
            flat += [_Run(cast("Pass", function), place) for function in functions]
        known = [each for step in steps if isinstance(step, Recipe) for each in step._plugins]
        known += plugins
        self.__setstate__((flat, [each for i, each in enumerate(known) if each not in known[:i]]))

    def __getstate__(self) -> tuple[list[str | _Run], list[_PluginSource]]:
        return self._steps, self._plugins

    def __setstate__(self, state: tuple[list[str | _Run], list[_PluginSource]]) -> None:
        self._steps, self._plugins = state
        self._settings: dict[str, object] = {}
        with Job({}) as job:
            self._native = job.create(lib.spk_recipe_create, kind="recipe")
            for flag in self._add_plugins(job):
                self._add_flag(job, flag)
            job.call(lib.spk_recipe_check, self._native)

    def _add_flag(self, job: Job, flag: str) -> None:
        """A recipe file may hold settings, which in the library are not the recipe's."""
        name, _, value = flag.partition("=")
        if name == "--plugin":
            raise InvalidArgumentError(f"no flag loads code; give plugins=[{value!r}]")
        if name == "--target-env":
            self._settings["target_env"] = value
        elif flag in _SWITCH_OF_FLAG:
            self._settings[_SWITCH_OF_FLAG[flag]] = True
        else:
            job.call(lib.spk_recipe_add, self._native, encode(flag))

    def _add_plugins(self, job: Job) -> list[str]:
        """Returns the steps as flags."""
        named = [PythonPass(plugin) for plugin in self._plugins if callable(plugin)]
        for plugin in self._plugins:
            if not callable(plugin):
                job.call(lib.spk_recipe_load_plugin, self._native, encode(os.fspath(plugin)))

        # A function that happens to be called `inline` must not stand in for --inline.
        taken = {step[2:].partition("=")[0] for step in self._steps if isinstance(step, str)}
        taken |= {"insert", "plugin", *SWITCHES, *(each.name for each in named)}
        flags = []
        for step in self._steps:
            if isinstance(step, str):
                flags.append(step)
                continue
            placed = PythonPass(step.function, takes_options=False)
            while placed.name in taken or lib.spk_recipe_knows_pass(
                self._native, encode(placed.name)
            ):
                placed.name += "_"
            taken.add(placed.name)
            named.append(placed)
            is_inserted = step.place is not None
            flags.append(
                f"--insert={placed.name}@{step.place}" if is_inserted else f"--{placed.name}"
            )
        if named:
            self._plugin = job.payload = Plugin(named)
            job.call(lib.spk_recipe_add_plugin, self._native, lib.get_plugin)
        return flags

    def _job(self, settings: Settings) -> Job:
        """A job with the recipe's settings, which the caller's override."""
        return Job(cast("Settings", {**self._settings, **settings}) if self._settings else settings)

    def __str__(self) -> str:
        with Job({}) as job:
            return decode(job.call_for_bytes(lib.spk_recipe_describe, self._native))

    def __repr__(self) -> str:
        shown = [step if isinstance(step, str) else step.function for step in self._steps]
        return f"<spvkit.Recipe {shown}>"


@functools.lru_cache(maxsize=64)
def _recipe_of_flags(*flags: str) -> Recipe:
    return Recipe(*flags)


def recipe_of(
    steps: tuple[Step, ...], passes: Passes | None, plugins: Plugins, spec: Spec | None = None
) -> Recipe:
    """The recipe that a job's arguments stand for."""
    if spec:
        steps = (*(f"--spec={text}" for text in spec_texts(spec)), *steps)
    if not passes and not plugins:
        for step in steps:
            if not isinstance(step, str):
                return step if isinstance(step, Recipe) and len(steps) == 1 else Recipe(*steps)
        return _recipe_of_flags(*steps)  # type: ignore[arg-type]
    return Recipe(*steps, passes=passes, plugins=plugins)


def number_text(value: Number) -> str:
    return f"{value}".lower()


def spec_texts(spec: Spec | None) -> list[str]:
    return [f"{key}={number_text(value)}" for key, value in (spec or {}).items()]


def warn_of_missing_constant(job: Job, key: int | str) -> None:
    which = f"named '{key}'" if isinstance(key, str) else f"with the id {key}"
    job.warn(f"no input has a specialization constant {which}")


def check_spec(job: Job, spec: Spec | None, inputs: Any, count: int) -> None:
    """Warns of each key that no input has. The job itself ignores those."""
    if not spec:
        return
    missing: list[int | str] = list(spec)
    for index in range(count):
        found = ffi.new("int[]", len(missing))
        keys = job.strings(f"{key}" for key in missing)
        with Job({"on_diagnostic": lambda _: None}) as search:
            search.call(lib.spk_find_spec_constants, inputs + index, keys, len(missing), found)
        missing = [key for key, is_found in zip(missing, found) if not is_found]
    for key in missing:
        warn_of_missing_constant(job, key)


def list_passes(recipe: Recipe | None = None) -> str:
    """Every flag that a recipe takes, with those of this one's plugins, as text for a person."""
    with Job({}) as job:
        native = recipe._native if recipe else ffi.NULL
        return decode(job.call_for_bytes(lib.spk_list_passes, native))

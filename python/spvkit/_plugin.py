"""Python's functions as the passes of a plugin."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

from ._convert import encode, optional_string
from ._errors import InvalidArgumentError
from ._host import Host
from ._job import callback, current_job
from ._module import Module
from ._native import ffi, lib

Pass = Callable[[Module], object]
"""A pass in Python. What it returns is ignored."""


class PythonPass:
    def __init__(self, function: Pass, takes_options: bool = True) -> None:
        if not callable(function):
            raise TypeError(f"a pass is a function, not {type(function).__name__}")
        plain: object = function.func if isinstance(function, functools.partial) else function
        name = getattr(plain, "__name__", type(plain).__name__)
        self.function = function
        self.name = re.sub(r"[^A-Za-z0-9_]", "", name) or "python"
        self.help = (plain.__doc__ or "").strip().partition("\n")[0]
        parameters = inspect.signature(function).parameters.values() if takes_options else ()
        self.options = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}

    def _option_value(self, name: str, text: str) -> object:
        """An option has the type of its default."""
        kind = type(self.options[name])
        if kind is bool:
            return True
        try:
            return kind(text) if kind in (int, float) else text
        except ValueError:
            message = f"the option '{name}' of --{self.name} takes {kind.__name__}s, not '{text}'"
            raise InvalidArgumentError(message) from None

    def run(self, module: Module) -> None:
        host = module._host
        given = {name: optional_string(host.call("option", encode(name))) for name in self.options}
        values = {k: self._option_value(k, text) for k, text in given.items() if text is not None}
        result = self.function(module, **values)
        if inspect.isgenerator(result) or inspect.iscoroutine(result):
            result.close()
            raise TypeError(f"the pass '{self.name}' did not run: it yields or is async")


class Plugin:
    """An spk_plugin, and all that it points to."""

    def __init__(self, passes: Sequence[PythonPass]) -> None:
        self._kept: list[object] = []
        self.native = ffi.new("spk_plugin *")
        self.native.size = ffi.sizeof("spk_plugin")
        self.native.abi = lib.SPK_PLUGIN_ABI
        self.native.name = self._string("python")
        self.native.passes = self._keep(ffi.new("spk_pass_info[]", list(map(self._info, passes))))
        self.native.pass_count = len(passes)

    def _keep(self, memory: Any) -> Any:
        self._kept.append(memory)
        return memory

    def _string(self, text: str) -> Any:
        return self._keep(ffi.new("char[]", encode(text)))

    def _info(self, each: PythonPass) -> dict[str, object]:
        options = [
            {
                "name": self._string(name),
                "value": ffi.NULL if isinstance(default, bool) else self._string("VALUE"),
                "help": self._string(""),
            }
            for name, default in each.options.items()
        ]
        return {
            "size": ffi.sizeof("spk_pass_info"),
            "name": self._string(each.name),
            "help": self._string(each.help),
            "run": ffi.addressof(lib, "run_pass"),
            "options": self._keep(ffi.new("spk_option[]", [*options, {}])),
            "user": self._keep(ffi.new_handle(each)),
        }


@callback
def get_plugin(_: object) -> Any:
    return current_job().payload.native


@callback
def try_pass(table: Any) -> bool:
    job = current_job()
    if job.exception is None:
        host = Host(table, job)
        job.end_pass = host.close
        ffi.from_handle(table.user).run(Module(host))
        host.close()
        if host.failure:
            raise host.failure
    return job.exception is None

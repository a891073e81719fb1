"""What surrounds each call of the library: a context, its settings, and what comes back.

cffi releases the GIL for the call. Callbacks only collect, and what they collected is handed to
the user when the job is over, so that no code of the user's runs inside the library but passes and
`remap`. An exception cannot cross C; it waits in the job until then."""

from __future__ import annotations

import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from types import TracebackType
from typing import Any, Literal, TypedDict, TypeVar, cast

from ._convert import Source, Sources, decode, encode, read_source
from ._errors import Diagnostic, Error, ShaderWarning, error_of, read_diagnostic
from ._native import ffi, lib

Limit = Literal[
    "struct_members",
    "struct_depth",
    "local_variables",
    "global_variables",
    "switch_branches",
    "function_args",
    "control_flow_nesting_depth",
    "access_chain_indexes",
    "id_bound",
]


class Settings(TypedDict, total=False):
    """The keywords that every job takes. The switches are the program's options of those names."""

    target_env: str
    """The rules to follow, such as "vulkan1.3". The default is "spv1.6"."""
    on_diagnostic: Callable[[Diagnostic], object]
    """Gets each diagnostic when the job ends, in place of `warnings` and `logging`."""
    on_text: Callable[[str], object]
    """Gets what flags such as --stats print, in place of standard error."""

    werror: bool
    skip_validation: bool
    validate_after_all: bool
    khronos_validator: bool
    binary_input: bool
    """Refuses assembly text and DXIL."""

    relax_block_layout: bool
    uniform_buffer_standard_layout: bool
    scalar_block_layout: bool
    workgroup_scalar_block_layout: bool
    skip_block_layout: bool
    relax_logical_pointer: bool
    relax_struct_store: bool
    before_hlsl_legalization: bool
    allow_local_size_id: bool
    allow_offset_texture_operand: bool
    allow_vulkan_32_bit_bitwise: bool
    limits: Mapping[Limit, int]
    descriptor_layouts: Mapping[Literal["buffer", "image", "sampler", "tensor"], tuple[int, int]]
    """The size and alignment of each kind of descriptor in a heap."""


_NOT_SWITCHES = {"target_env", "on_diagnostic", "on_text", "limits", "descriptor_layouts"}
SWITCHES: dict[str, int] = {
    name: lib.SPK_WARNINGS_AS_ERRORS if name == "werror" else getattr(lib, f"SPK_{name.upper()}")
    for name in Settings.__optional_keys__ - _NOT_SWITCHES
}


class _Thread(threading.local):
    job: Any = None


_thread = _Thread()
_idle_contexts: list[_Context] = []  # with the memory that they keep; pop and append are atomic
_logger = logging.getLogger("spvkit")

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., object])


def current_job() -> Job:
    return cast("Job", _thread.job)


def _keep_exception(_: object, error: BaseException, traceback: TracebackType | None) -> None:
    job = current_job()
    if job.exception is None:
        job.exception = error.with_traceback(traceback)
    if job.end_pass:
        job.end_pass()


def callback(function: _Function) -> _Function:
    """Defines a callback that generate_native.py declares. Unlike a `try` in its body, this also
    catches a KeyboardInterrupt that was waiting for Python to run again."""
    ffi.def_extern(onerror=_keep_exception)(function)
    return function


def _job_of(context: Any) -> Job:
    """It need not be the current one: a pass may start a job, whose pass uses the outer module."""
    job = current_job()
    while job._context.native != context:
        job = job._outer
    return job


@callback
def on_diagnostic(context: Any, diagnostic: Any) -> None:
    job = _job_of(context)
    if job.exception is None:  # else it only tells of that
        job.diagnostics.append(read_diagnostic(diagnostic))


@callback
def on_text(context: Any, text: Any, size: int) -> None:
    _job_of(context).text += ffi.buffer(text, size)


class _Context:
    """An spk_context, and what spares the next job calls and allocations. A small module takes C
    some tens of microseconds, so each of those shows."""

    __slots__ = ("flags", "native", "output", "target")

    def __init__(self) -> None:
        native = lib.spk_context_create(ffi.NULL)
        if not native:
            raise MemoryError
        lib.spk_set_diagnostic_callback(native, lib.on_diagnostic, native)
        lib.spk_set_text_callback(native, lib.on_text, native)
        self.native = ffi.gc(native, lib.spk_context_destroy)
        self.output = ffi.new("spk_buffer *")
        self.flags = 0
        self.target: str | None = None


def _named_constant(prefix: str, name: str, what: str) -> int:
    try:
        return int(getattr(lib, prefix + name.upper()))
    except AttributeError:
        raise ValueError(f"there is no {what} {name!r}") from None


def _warn(diagnostic: Diagnostic) -> None:
    """Points at the user's call. Without a registry, equal warnings of two jobs both show."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    place = frame.f_code.co_filename, frame.f_lineno, frame.f_globals.get("__name__", "<unknown>")
    warnings.warn_explicit(ShaderWarning(diagnostic), ShaderWarning, *place)


class Job:
    """`with Job(settings) as job: job.call(lib.spk_..., job.input(...), ...)`"""

    exception: BaseException | None = None
    payload: Any = None
    """For the callbacks of one kind of job."""
    end_pass: Callable[[], None] | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.diagnostics: list[Diagnostic] = []
        self.text = bytearray()
        self._kept: list[object] = []
        self._flags = 0
        for name, value in settings.items():
            if name in SWITCHES:
                self._flags |= SWITCHES[name] if value else 0
            elif name not in _NOT_SWITCHES:
                raise TypeError(f"unexpected keyword argument {name!r}")

    def __enter__(self) -> Job:
        settings = self.settings
        try:
            context = self._context = _idle_contexts.pop()
        except IndexError:
            context = self._context = _Context()
        self._is_reusable = "limits" not in settings and "descriptor_layouts" not in settings
        if context.flags != self._flags:
            lib.spk_set_flags(context.native, self._flags)
            context.flags = self._flags
        target = settings.get("target_env")
        if context.target != target:
            self.call(lib.spk_set_target_env, ffi.NULL if target is None else encode(target))
            context.target = target
        if not self._is_reusable:
            for limit, value in settings.get("limits", {}).items():
                self.call(lib.spk_set_limit, _named_constant("SPK_MAX_", limit, "limit"), value)
            for kind, layout in settings.get("descriptor_layouts", {}).items():
                descriptor = _named_constant("SPK_DESCRIPTOR_", kind, "kind of descriptor")
                self.call(lib.spk_set_descriptor_layout, descriptor, *layout)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._is_reusable:
            _idle_contexts.append(self._context)
        if self.text or self.diagnostics:
            try:
                self._deliver(set(error.diagnostics if isinstance(error, Error) else ()))
            except ShaderWarning:  # a filter made it an error, which must not hide the real one
                if error is None:
                    raise

    def _deliver(self, in_error: set[Diagnostic]) -> None:
        if self.text:
            self.settings.get("on_text", sys.stderr.write)(decode(bytes(self.text)))
        receive = self.settings.get("on_diagnostic")
        for diagnostic in self.diagnostics:
            if receive:
                receive(diagnostic)
            elif diagnostic in in_error:
                continue
            elif diagnostic.severity == "warning":
                _warn(diagnostic)
            else:
                is_note = diagnostic.severity == "note"
                _logger.log(logging.INFO if is_note else logging.ERROR, "%s", diagnostic)

    def call(self, function: Any, *arguments: object) -> None:
        """Calls a function that takes a context first, and raises if it fails."""
        self._outer: Job = _thread.job
        try:
            _thread.job = self
            status = function(self._context.native, *arguments)
        finally:
            _thread.job = self._outer
            if self.end_pass:
                self.end_pass()
        if self.exception is not None:
            try:
                raise self.exception
            finally:
                self.exception = None  # its traceback leads back here
        if status:
            raise error_of(status, self.diagnostics)

    def call_for_bytes(self, function: Any, *arguments: object) -> bytes:
        """The same for a function whose last parameter is its output."""
        output = self._context.output
        try:
            self.call(function, *arguments, output)
            return bytes_of(output)
        finally:
            lib.spk_buffer_free(self._context.native, output)

    def optimize(self, recipe: Any, data: bytes, result: Callable[[Any], _Result]) -> _Result:
        """`call_for_bytes` of spk_optimize on an input without a name, in fewer steps."""
        context = self._context
        output = context.output
        try:
            self.call(lib.optimize_bytes, recipe, data, len(data), output)
            return result(ffi.buffer(output.data, output.size))
        finally:
            lib.spk_buffer_free(context.native, output)

    def create(self, function: Any, *arguments: object, kind: str) -> Any:
        """The same for one that makes an object, which lasts as long as the result."""
        made = ffi.new(f"spk_{kind} **")
        try:
            self.call(function, *arguments, made)
        finally:
            result = ffi.gc(made[0], getattr(lib, f"spk_{kind}_destroy"))
        return result

    def buffers(self, count: int) -> _Buffers:
        return _Buffers(self._context.native, count)

    def warn(self, message: str) -> None:
        is_error = self.settings.get("werror", False)
        self.diagnostics.append(Diagnostic("error" if is_error else "warning", message))
        if is_error:
            raise error_of(lib.SPK_INVALID_INPUT, self.diagnostics)

    # cffi does not keep alive what a struct points to. The results of these last as the job does.

    def new(self, kind: str, value: object = None) -> Any:
        memory = ffi.new(kind, value)
        self._kept.append(memory)
        return memory

    def options(self, kind: str, **fields: object) -> Any:
        return self.new(f"{kind} *", {"size": ffi.sizeof(kind), **fields})

    def string(self, text: str | None) -> Any:
        return ffi.NULL if text is None else self.new("char[]", encode(text))

    def strings(self, texts: Iterable[str]) -> Any:
        return self.new("char *[]", [self.string(text) for text in texts])

    def _input_fields(self, source: Source, name: str | None, fallback: str | None) -> object:
        data, path = read_source(source)
        view = ffi.from_buffer(data)
        self._kept.append(view)
        return view, len(data), self.string(name or path or fallback)

    def input(self, source: Source, name: str | None, fallback: str | None = None) -> Any:
        return self.new("spk_input *", self._input_fields(source, name, fallback))

    def inputs(self, sources: Sources) -> Any:
        if isinstance(sources, (bytes, bytearray, memoryview, str, os.PathLike)):
            raise TypeError("expected several modules; put a single one into a list")
        named = sources.items() if isinstance(sources, Mapping) else ((None, s) for s in sources)
        fields = [
            self._input_fields(source, name, f"<module {index}>")
            for index, (name, source) in enumerate(named)
        ]
        return self.new("spk_input[]", fields)


class _Buffers:
    """An array of spk_buffer that is freed when the `with` ends."""

    def __init__(self, context: Any, count: int) -> None:
        self._context = context
        self._array = ffi.new("spk_buffer[]", count)

    def __enter__(self) -> Any:
        return self._array

    def __exit__(self, *_: object) -> None:
        for index in range(len(self._array)):
            lib.spk_buffer_free(self._context, self._array + index)


def bytes_of(buffer: Any) -> bytes:
    return bytes(ffi.buffer(buffer.data, buffer.size))

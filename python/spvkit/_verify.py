"""Checking that two modules compute the same, by running both. docs/verify.md says how."""

from __future__ import annotations

import contextlib
import functools
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ._convert import Number, Source, Sources, constant_name, decode, encode, flag_bits
from ._job import Job, Settings, bytes_of, callback, current_job
from ._native import ffi, lib
from ._recipe import Spec, number_text

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


@dataclass(frozen=True)
class Comparison:
    """What running two modules showed. It is true only if they are equal."""

    verdict: Literal["equal", "different", "undecided"]
    report: str
    """The reasons, for a person; the first line has them in short."""
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """PNG files by name, such as "color0-a.png", if the verifier was asked for them."""

    def __bool__(self) -> bool:
        return self.verdict == "equal"


@callback
def on_picture(_: object, name: Any, png: Any, size: int) -> None:
    current_job().payload[decode(ffi.string(name))] = bytes(ffi.buffer(png, size))


@functools.cache
def _own_program() -> str | None:
    """The spvkit that came with this package, whose folder need not be on the PATH."""
    from importlib import metadata  # slow to import, and needed by no other job

    name = "spvkit.exe" if os.name == "nt" else "spvkit"
    places = [Path(__file__).parents[1] / "bin" / name]  # after `pip install --target`
    with contextlib.suppress(metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in metadata.files("spvkit") or ()]
    return next((str(path) for path in places if path.name == name and path.is_file()), None)


def _side(job: Job, side: Source | Sources) -> tuple[Any, int]:
    if isinstance(side, (list, tuple, Mapping)):
        inputs = job.inputs(side)
        return inputs, len(inputs)
    return job.input(side, None), 1  # type: ignore[arg-type]


class Verifier:
    """A Vulkan device, in a process of its own, for any number of comparisons.

    The options are those of `spvkit verify`, and None is its default. `values`, `spec` and
    `buffers` give inputs that are not to be seeded. Without a device this raises UnsupportedError.
    Threads that share a verifier take turns. Close it, or use it in a `with`."""

    def __init__(
        self,
        *,
        device: str | int | None = None,
        entry_point: str | None = None,
        tolerance: float | None = None,
        seed: int = 0,
        rounds: int | None = None,
        groups: tuple[int, int, int] | None = None,
        render_size: int | None = None,
        timeout: int | None = None,
        values: Mapping[str, Number | Iterable[Number]] | None = None,
        spec: Spec | None = None,
        buffers: Mapping[str, bytes] | None = None,
        default_spec_constants: bool = False,
        as_pipeline: bool = False,
        images: bool = False,
        worker: str | os.PathLike[str] | None = None,
    ) -> None:
        given = [
            (lib.SPK_GIVEN_BUFFER, key, bytes(memoryview(data)))
            for key, data in (buffers or {}).items()
        ]
        for kind, numbers in ((lib.SPK_GIVEN_VALUE, values), (lib.SPK_GIVEN_SPEC, spec)):
            for key, value in (numbers or {}).items():
                text = ",".join(map(number_text, value if isinstance(value, Iterable) else [value]))
                given.append((kind, f"{key}", encode(text)))
        flags = flag_bits(
            "SPK_VERIFY_",
            exact=tolerance == 0,
            default_spec_constants=default_spec_constants,
            as_pipeline=as_pipeline,
        )
        with Job({}) as job:
            fields = [
                (kind, job.string(key), job.new("char[]", data), len(data))
                for kind, key, data in given
            ]
            options = job.options(
                "spk_verifier_options",
                worker=job.string(_own_program() if worker is None else os.fspath(worker)),
                device=job.string(None if device is None else str(device)),
                entry_point=job.string(entry_point),
                flags=flags,
                timeout_seconds=timeout or 0,
                seed=seed,
                rounds=rounds or 0,
                groups=groups or (),
                render_size=render_size or 0,
                tolerance=tolerance or 0,
                on_picture=lib.on_picture if images else ffi.NULL,
                given=job.new("spk_given[]", fields),
                given_count=len(fields),
            )
            self._native = job.create(lib.spk_verifier_create, options, kind="verifier")
        self._lock = threading.RLock()
        self._is_busy = False

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock:
            if self._is_busy:
                raise RuntimeError("a pass cannot use the verifier that is checking it")
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    def _call(self, job: Job, function: Any, *arguments: object) -> None:
        with self._turn():
            if self._native is None:
                raise ValueError("the verifier is closed")
            job.payload = {}
            job.call(function, self._native, *arguments)

    def _optimize(self, job: Job, recipe: Any, module: Any) -> bytes:
        with job.buffers(1) as output:
            verdict = ffi.new("spk_verdict *")
            self._call(job, lib.spk_optimize_verified, recipe, module, output, verdict)
            return bytes_of(output[0])

    def compare(
        self, a: Source | Sources, b: Source | Sources, **settings: Unpack[Settings]
    ) -> Comparison:
        """Runs two modules, or two lists of a pipeline's stages, on the same seeded inputs."""
        with Job(settings) as job, job.buffers(1) as report:
            verdict = ffi.new("spk_verdict *")
            self._call(job, lib.spk_verify, *_side(job, a), *_side(job, b), verdict, report)
            text = decode(bytes_of(report[0]))
            return Comparison(constant_name("spk_verdict", verdict[0], "SPK_"), text, job.payload)

    def close(self) -> None:
        """Ends the process that holds the device."""
        with self._turn():
            native, self._native = self._native, None
            if native is not None:
                ffi.release(native)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def verify(a: Source | Sources, b: Source | Sources, **settings: Unpack[Settings]) -> Comparison:
    """`Verifier.compare` with a verifier of its own: `assert verify(data, optimized)`."""
    with Verifier() as verifier:
        return verifier.compare(a, b, **settings)

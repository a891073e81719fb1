"""Has Mesa's RADV compile pipelines for an AMD chip that need not be there. Nothing is run.

Attributes have four 32-bit components and attachments four 16-bit ones. There is no blending and no
robust access, and specialization constants keep their defaults. Only a module's first entry point
is compiled.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

from cache import Cache, Failure, digest, pinned_tool, run_tool

Reflection = dict[str, Any]

# VkShaderStageFlagBits, with the graphics stages in their order.
STAGES = {
    "Vertex": 0x1,
    "TessellationControl": 0x2,
    "TessellationEvaluation": 0x4,
    "Geometry": 0x8,
    "TaskEXT": 0x40,
    "MeshEXT": 0x80,
    "Fragment": 0x10,
    "GLCompute": 0x20,
    "RayGenerationKHR": 0x100,
    "AnyHitKHR": 0x200,
    "ClosestHitKHR": 0x400,
    "MissKHR": 0x800,
    "IntersectionKHR": 0x1000,
    "CallableKHR": 0x2000,
}
DESCRIPTOR_TYPES = {
    "sampler": 0,
    "combined_image_sampler": 1,
    "sampled_image": 2,
    "storage_image": 3,
    "uniform_texel_buffer": 4,
    "storage_texel_buffer": 5,
    "uniform_buffer": 6,
    "storage_buffer": 7,
    "input_attachment": 10,
    "acceleration_structure": 1000150000,
}
SAMPLING = {"sampler", "sampled_image", "combined_image_sampler"}
ATTRIBUTE_FORMATS = {"u": 107, "i": 108, "": 109}  # R32G32B32A32_UINT, _SINT and _SFLOAT
COLOR_FORMATS = {"u": 95, "i": 96, "": 97}  # R16G16B16A16_UINT, _SINT and _SFLOAT
UNBOUNDED_COUNT = 64


@dataclass
class Compiled:
    stages: dict[str, dict[str, int]]  # the driver's statistics, by its names
    compile_ms: float  # 0 unless it was timed
    code: str = ""


def entry_point(module: Reflection) -> Reflection:
    if not module["entry_points"]:
        raise Failure("a module has no entry point")
    entry: Reflection = module["entry_points"][0]
    stage = re.sub("NV$", "KHR", entry["stage"])
    if stage not in STAGES:
        raise Failure(f"{entry['stage']} stages are not supported")
    return {**entry, "stage": stage}


def locations(variables: list[Reflection]) -> dict[int, str]:
    """From each location to the prefix of its GLSL vector type."""
    return {
        variable["location"] + i: {"uint": "u", "int": "i"}.get(
            variable["type"].rstrip("0123456789"), ""
        )
        for variable in variables
        if "location" in variable
        for i in range(variable["location_count"])
    }


def binding_words(modules: list[Reflection]) -> list[object]:
    bindings: dict[tuple[int, int], tuple[str, int]] = {}
    for descriptor in (each for module in modules for each in module["descriptors"]):
        place, kind = (descriptor["set"], descriptor["binding"]), descriptor["kind"]
        if kind not in DESCRIPTOR_TYPES or None in place:
            raise Failure("a descriptor has no place in a set layout")
        other, count = bindings.get(place, (kind, 1))
        if other != kind and not {other, kind} <= SAMPLING:
            raise Failure("descriptors of two kinds share a binding")
        kind = kind if other == kind else "combined_image_sampler"
        bindings[place] = kind, max(count, descriptor["count"] or UNBOUNDED_COUNT)
    words: list[object] = []
    for place, (kind, count) in sorted(bindings.items()):
        words += ["binding", *place, DESCRIPTOR_TYPES[kind], count]
    return words


def layout_words(modules: list[Reflection]) -> list[object]:
    words = binding_words(modules)
    for entry in map(entry_point, modules):
        if entry["stage"] == "Vertex":
            for location, prefix in locations(entry["inputs"]).items():
                words += ["attribute", location, ATTRIBUTE_FORMATS[prefix]]
        if entry["stage"] == "Fragment":
            for location, prefix in locations(entry["outputs"]).items():
                words += ["color", location, COLOR_FORMATS[prefix]]
    return words


def feeder_source(entry: Reflection) -> str:
    """A vertex shader that gives a stage its inputs, lest the driver fold them away."""
    inputs = locations(entry["inputs"])
    lines = ["#version 450"]
    for n, prefix in inputs.items():
        lines += [f"layout(location={n}) {way} {prefix}vec4 {way}{n};" for way in ("in", "out")]
    lines += ["void main() {", "gl_Position = vec4(gl_VertexIndex);"]
    return "\n".join([*lines, *(f"out{n} = in{n};" for n in inputs), "}"])


def failure_reason(kind: str, complaints: str, seconds: int) -> str:
    if kind == "time":
        return f"RADV takes over {seconds} s"
    if lacked := re.search(r"Un(?:supported SPIR-V|handled) capability: (\w+ \(\d+\))", complaints):
        return f"RADV lacks a capability: {lacked[1].removeprefix('SpvCapability')}"
    if said := re.search(r"FAILED:\s+(?:In file.*\s+)?(.*)|failed: (.*)", complaints):
        return f"RADV refuses it: {(said[1] or said[2])[:100]}"
    return "RADV crashes"


class Radv:
    """One process of compile.c, for any number of pipelines."""

    def __init__(self, program: Path, spvkit: Path, cache: Cache, family: str, seconds: int):
        self.spvkit, self.cache, self.seconds = spvkit, cache, seconds
        self.folder = tempfile.TemporaryDirectory()
        self.log = Path(self.folder.name, "log")
        environment = {
            "VK_DRIVER_FILES": f"/usr/share/vulkan/icd.d/radeon_icd.{platform.machine()}.json",
            **os.environ,
            "VK_LOADER_LAYERS_DISABLE": "~implicit~",
            "RADV_FORCE_FAMILY": family,
            "RADV_DEBUG": "nocache",
            "RADV_PERFTEST": "rt,ext_ms",
            "MESA_SHADER_CACHE_DISABLE": "true",
        }
        if not program.exists():
            sys.exit(f"{program} is missing: build the target {program.name}")
        with self.log.open("a") as log:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(
                [program], stdin=pipe, stdout=pipe, stderr=log, text=True, env=environment
            )
        self.name = f"{family}: {self._read_line()}"

    def close(self) -> None:
        self.process.communicate()
        self.folder.cleanup()

    def _read_line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline().strip()
        if not line or '"killed"' in line:
            sys.exit(f"RADV (Debian's mesa-vulkan-drivers) did not answer\n{self.log.read_text()}")
        return line

    def reflect(self, module: bytes) -> Reflection:
        command = [str(self.spvkit), "reflect", "--skip-validation", "IN", "-o", "OUT"]
        text = self.cache.remember(digest("reflect", module), lambda: run_tool(command, module))
        reflection: Reflection = json.loads(text)
        return reflection

    def _feeder(self, entry: Reflection) -> bytes:
        source = feeder_source(entry).encode()
        command = [pinned_tool("glslang"), "-V", "-S", "vert", "IN", "-o", "OUT"]
        return self.cache.remember(digest("glslang", source), lambda: run_tool(command, source))

    def _ask(self, job: list[object], modules: list[bytes]) -> bytes:
        """In a job, a Path stands for the module of that number."""
        for number, module in enumerate(modules):
            Path(self.folder.name, str(number)).write_bytes(module)
        words = [self.folder.name / word if isinstance(word, Path) else word for word in job]
        self.log.write_text("")
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        answer = self._read_line()
        if kind := json.loads(answer).get("failure"):
            raise Failure(failure_reason(kind, self.log.read_text(errors="replace"), self.seconds))
        return answer.encode()

    def compile(
        self,
        modules: list[bytes],
        layout_from: Optional[list[bytes]] = None,
        timed_runs: int = 0,
        dump: bool = False,
    ) -> Compiled:
        """`layout_from` has the modules, one for each of `modules`, that the application was
        written for. They give the entry points, descriptors, attributes and attachments."""
        reflections = [self.reflect(module) for module in layout_from or modules]
        entries = [entry_point(each) for each in reflections]
        stages = {entry["stage"] for entry in entries}
        if ("TessellationControl" in stages) != ("TessellationEvaluation" in stages):
            raise Failure("one tessellation stage lacks the other")
        first = min(entries, key=lambda entry: list(STAGES).index(entry["stage"]))
        is_fed = first["stage"] in ("TessellationControl", "Geometry", "Fragment")
        if is_fed:
            modules = [self._feeder(first), *modules]
            reflections.insert(0, self.reflect(modules[0]))

        job = layout_words(reflections)
        for number, entry in enumerate(map(entry_point, reflections)):
            job += ["stage", STAGES[entry["stage"]], Path(str(number)), entry["name"]]
        key = digest(self.name, "\t".join(map(str, job)), *modules)
        job += ["seconds", self.seconds * (1 + timed_runs)]
        if timed_runs or dump:
            answer = self._ask([*job, "time", timed_runs, *["dump"] * dump], modules)
        else:
            answer = self.cache.remember(key, lambda: self._ask(job, modules), self.seconds)

        compiled = Compiled(**json.loads(answer))
        if dump:
            compiled.code = self.log.read_text(errors="replace")
        if is_fed:
            compiled.stages.pop("Vertex Shader", None)
        if not compiled.stages:
            raise Failure("RADV has no statistics for it")
        return compiled

#!/usr/bin/env python3
"""How time and memory grow with the size of a module, along each axis of growth_axes.py.

Each job runs as a process. What it costs on a tiny module is taken off before sizes are compared,
as that would hide growth. At ten times the size, time and memory may be 13 times as much. Time may
be 18 times as much in a step that leaves the caches, if Callgrind's count of instructions, which
is then shown in brackets, is at most 11 times as much. A figure over its limit is marked with !
and makes the status 1.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import growth_axes
from common import Word, argument_parser, measure
from growth_dxil import NoDxilError, to_dxil
from growth_shaders import ENTRY_PREFIX

JOBS = ["opt", "val", "link", "dis", "as", "reflect", "pipeline", "dxil"]

# Times the growth of the input.
MOST_GROWTH, MOST_GROWTH_PAST_CACHES, MOST_INSTRUCTION_GROWTH = 1.3, 1.8, 1.1

CACHED_MEMORY = 8e6  # a job that takes more does not stay in the caches
MOST_MEMORY_RATIO, MEMORY_ALLOWANCE = 20, 8e6

# Less than these is noise, and is counted as this much.
LEAST_TIME, LEAST_MEMORY = 2e-4, 1e6


@dataclass
class Run:
    command: list[Word]
    size: int  # of the inputs
    time: float = 0
    memory: float = 0


class Modules:
    """Makes the inputs, and keeps them until a generator changes."""

    def __init__(self, build: Path) -> None:
        self.spvkit = build / "spvkit"
        generators = sorted(Path(__file__).parent.glob("growth_*.py"))
        version = hashlib.sha256(b"".join(map(Path.read_bytes, generators))).hexdigest()[:8]
        self.folder = build / "growth" / version
        self.results = self.folder / "results"
        self.results.mkdir(parents=True, exist_ok=True)

    def binary(self, axis: str, count: int, model: str = "GLCompute") -> Path:
        path = self.folder / f"{axis}-{count}-{model}.spv"
        if not path.exists():
            text = growth_axes.generate(axis, count, model).text().encode()
            subprocess.run([self.spvkit, "as", "-", "-o", path], input=text, check=True)
        return path

    def text(self, module: Path) -> Path:
        path = self.folder / "text.spvasm"
        subprocess.run([self.spvkit, "dis", module, "-o", path], check=True)
        return path

    def dxil(self, axis: str, count: int) -> Path:
        path = self.folder / f"{axis}-{count}.bc"
        if not path.exists():
            path.write_bytes(to_dxil(growth_axes.generate(axis, count)))
        return path

    def twin(self, module: Path) -> Path:
        """The same module with other names for its entry points."""
        prefix = ENTRY_PREFIX.encode()
        path = self.folder / "twin.spv"
        path.write_bytes(module.read_bytes().replace(prefix, prefix.upper()))
        return path

    def count_for(self, axis: str, size: float) -> int:
        small, large = (self.binary(axis, count).stat().st_size for count in (100, 200))
        return max(1, round(size * 100 / (large - small)))

    def run(self, job: str, axis: str, count: int) -> Run:
        inputs = [self.binary(axis, count)]
        options: list[Word] = [] if job == "val" else ["-o", self.results / "result"]
        if job == "opt":
            options += ["-O", "--skip-validation"]
        elif job == "link":
            inputs.append(self.twin(inputs[0]))
        elif job == "as":
            inputs = [self.text(inputs[0])]
        elif job == "dxil":
            inputs = [self.dxil(axis, count)]
        elif job == "pipeline":
            inputs = [self.binary(axis, count, model) for model in ("Vertex", "Fragment")]
            options = ["--entry", f"{ENTRY_PREFIX}0", "--out-dir", self.results]
        size = sum(path.stat().st_size for path in inputs)
        return Run([self.spvkit, job, *inputs, *options], size)


def count_instructions(run: Run) -> int:
    if not shutil.which("valgrind"):
        sys.exit("this benchmark needs valgrind")
    command = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *run.command]
    log = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"Collected : (\d+)", log)[0])


def marked(text: str, is_over: bool) -> str:
    return text + ("!" if is_over else " ")


class Row:
    """One job along one axis."""

    def __init__(self, build: Path, modules: Modules, job: str, axis: str) -> None:
        self.build, self.modules, self.job, self.axis = build, modules, job, axis
        self.base = measure(build, 15, *modules.run(job, "straight", 1).command)

    def measure(self, count: int) -> tuple[Run, str]:
        run = self.modules.run(self.job, self.axis, count)
        for result in self.modules.results.iterdir():
            result.unlink()
        cost = measure(self.build, min(15, max(2, int(2e6 / run.size))), *run.command)
        run.time = max(cost.cpu - self.base.cpu, LEAST_TIME)
        run.memory = max(cost.memory - self.base.memory, LEAST_MEMORY)
        output_size = sum(result.stat().st_size for result in self.modules.results.iterdir())
        most_memory = MOST_MEMORY_RATIO * max(run.size, output_size) + MEMORY_ALLOWANCE
        memory = marked(f"{cost.memory / 1e6:5.0f} MB", cost.memory > most_memory)
        return run, f" |{run.time * 1e3:7.1f} ms{memory}"

    def instruction_growth(self, small: int, large: int) -> float:
        base = count_instructions(self.modules.run(self.job, "straight", 1))
        before, after = (
            count_instructions(self.modules.run(self.job, self.axis, count)) - base
            for count in (small, large)
        )
        return after / before

    def describe(self, counts: list[int]) -> str:
        before, text = self.measure(counts[0])
        for small, large in zip(counts, counts[1:]):
            after, cost = self.measure(large)
            size, time = after.size / before.size, after.time / before.time
            is_over, note = time > MOST_GROWTH * size, ""
            if is_over and time <= MOST_GROWTH_PAST_CACHES * size and after.memory > CACHED_MEMORY:
                instructions = self.instruction_growth(small, large)
                is_over = instructions > MOST_INSTRUCTION_GROWTH * size
                note = f" ({instructions:.1f}x)"
            memory = after.memory / before.memory
            text += cost + marked(f"{time:5.1f}x{note}", is_over)
            text += marked(f"{memory:5.1f}x", memory > MOST_GROWTH * size)
            before = after
        return text


def main() -> None:
    parser = argument_parser(__doc__)
    axes = list(growth_axes.AXES)
    parser.add_argument("--axes", nargs="+", choices=axes, default=axes)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--sizes", nargs="+", type=float, default=[0.1, 1, 10], help="in MB")
    arguments = parser.parse_args()

    modules = Modules(arguments.build)
    print(f"The modules are in {modules.folder}.")
    print(f"CPU time, peak memory, and the growth of each, at {arguments.sizes} MB of SPIR-V:")
    is_over = False
    for axis in arguments.axes:
        counts = [modules.count_for(axis, size * 1e6) for size in arguments.sizes]
        for job in arguments.jobs:
            try:
                row = Row(arguments.build, modules, job, axis).describe(counts)
            except NoDxilError:
                row = " | this axis has no form in DXIL"
            print(f"{axis:13}{job:9}{row}", flush=True)
            is_over |= "!" in row
    sys.exit(is_over)


if __name__ == "__main__":
    main()

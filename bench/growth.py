#!/usr/bin/env python3
"""How time and memory grow with the size of a module, along each axis of growth_axes.py.

Each job runs as a process. What it costs on a tiny module is taken off before sizes are compared,
as that would hide growth. At ten times the size, time and memory may be 13 times as much. Time may
be 18 times as much in a step that leaves the caches, if Valgrind's count of instructions, which
is then shown in brackets, is at most 11 times as much. A figure over its limit is marked with !
and makes the status 1.

Other work on the machine only ever adds time, so a step that is over its limit is timed again, and
each size counts with its best time.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import growth_axes
from common import Word, argument_parser, measure
from growth_dxil import NoDxilError, to_dxil
from growth_shaders import ENTRY_PREFIX

JOBS = ["opt", "val", "link", "dis", "as", "reflect", "pipeline", "dxil"]

# Times the growth of the input.
MOST_GROWTH, MOST_GROWTH_PAST_CACHES, MOST_INSTRUCTION_GROWTH = 1.3, 1.8, 1.1

CACHED_MEMORY = 2e6  # a job that takes more does not stay in a core's own caches

# Peak memory, as a multiple of the larger of input and output. A link holds its inputs and their
# union, reflection and a pipeline hold analyses of each function, and bitcode is very dense.
MOST_MEMORY_RATIO, MEMORY_ALLOWANCE = 20, 8e6
HIGHER_MEMORY_RATIOS = {"link": 30, "reflect": 30, "pipeline": 30, "dxil": 80}

# Less than these is noise, and is counted as this much. Memory may come in pages of 2 MB.
LEAST_TIME, LEAST_MEMORY = 1e-3, 2e6
BYTES_FOR_A_MEDIAN, MOST_RUNS, MOST_TRIES = 5e5, 5, 3

# These take two modules or another form, and get shaders of half the size.
HALVED_JOBS = {"link", "pipeline", "as", "dxil"}


@dataclass
class Run:
    command: list[Word]
    size: int  # of the inputs
    time: float = float("inf")  # the best so far
    peak: float = 0
    most_memory: float = 0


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
        path = module.with_suffix(".spvasm")
        if not path.exists():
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
        path = module.with_suffix(".twin.spv")
        if not path.exists():
            path.write_bytes(module.read_bytes().replace(prefix, prefix.upper()))
        return path

    def count_for(self, axis: str, size: float) -> int:
        small, large = (self.binary(axis, count).stat().st_size for count in (20, 40))
        return max(1, round(size * 20 / (large - small)))

    def run(self, job: str, axis: str, count: int) -> Run:
        options: list[Word] = [] if job == "val" else ["-o", self.results / "result"]
        if job == "dxil":
            inputs = [self.dxil(axis, count)]
        elif job == "pipeline":
            inputs = [self.binary(axis, count, model) for model in ("Vertex", "Fragment")]
            options = ["--entry", f"{ENTRY_PREFIX}0", "--out-dir", self.results]
        else:
            inputs = [self.binary(axis, count)]
        if job == "opt":
            options += ["-O", "--skip-validation"]
        elif job == "link":
            inputs.append(self.twin(inputs[0]))
        elif job == "as":
            inputs = [self.text(inputs[0])]
        size = sum(path.stat().st_size for path in inputs)
        return Run([self.spvkit, job, *inputs, *options], size)

    def runs(self, job: str, axis: str, sizes: list[float]) -> list[Run]:
        """One for each size in MB, or none if the job cannot take the axis."""
        unit = 0.5e6 if job in HALVED_JOBS else 1e6
        counts = [self.count_for(axis, size * unit) for size in sizes]
        try:
            return [self.run(job, axis, count) for count in counts]
        except NoDxilError:
            return []

    def runs_by_job(self, jobs: list[str], sizes: list[float], axis: str) -> dict[str, list[Run]]:
        return {job: self.runs(job, axis, sizes) for job in jobs}


def count_instructions(run: Run) -> int:
    """Cachegrind counts them as Callgrind does, and sooner."""
    if not shutil.which("valgrind"):
        sys.exit("this benchmark needs valgrind")
    tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    command = list(map(str, [*tool, *run.command]))
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"I +refs: +([\d,]+)", log)[0].replace(",", ""))


def marked(text: str, is_over: bool) -> str:
    return text + ("!" if is_over else " ")


class Job:
    """Measures one job, less what it costs on a tiny module."""

    def __init__(self, build: Path, modules: Modules, name: str) -> None:
        self.build, self.results = build, modules.results
        self.memory_ratio = HIGHER_MEMORY_RATIOS.get(name, MOST_MEMORY_RATIO)
        self.tiny = modules.run(name, "straight", 1)

    def measure(self, run: Run) -> None:
        for result in self.results.iterdir():
            result.unlink()
        repeats = min(MOST_RUNS, max(1, round(BYTES_FOR_A_MEDIAN / run.size)))
        cost = measure(self.build, repeats, *run.command)
        run.time, run.peak = min(run.time, cost.cpu), cost.memory
        output_size = sum(result.stat().st_size for result in self.results.iterdir())
        run.most_memory = self.memory_ratio * max(run.size, output_size) + MEMORY_ALLOWANCE

    def time(self, run: Run) -> float:
        return max(run.time - self.tiny.time, LEAST_TIME)

    def memory(self, run: Run) -> float:
        return max(run.peak - self.tiny.peak, LEAST_MEMORY)

    def describe_step(self, before: Run, after: Run) -> str:
        size = after.size / before.size
        for _ in range(MOST_TRIES - 1):
            if self.time(after) > MOST_GROWTH * size * self.time(before):
                for run in (self.tiny, before, after):
                    self.measure(run)
        time = self.time(after) / self.time(before)
        memory = self.memory(after) / self.memory(before)
        is_over, note = time > MOST_GROWTH * size, ""
        leaves_caches = self.memory(after) > CACHED_MEMORY
        if is_over and leaves_caches and time <= MOST_GROWTH_PAST_CACHES * size:
            tiny, small, large = map(count_instructions, (self.tiny, before, after))
            instructions = (large - tiny) / (small - tiny)
            is_over = instructions > MOST_INSTRUCTION_GROWTH * size
            note = f" ({instructions * 10 / size:.1f}x)"
        return marked(f"{time * 10 / size:5.1f}x{note}", is_over) + marked(
            f"{memory * 10 / size:5.1f}x", memory > MOST_GROWTH * size
        )

    def describe(self, runs: list[Run]) -> str:
        for run in (self.tiny, *runs):
            self.measure(run)
        steps = ["", *map(self.describe_step, runs, runs[1:])]
        return "".join(
            f" |{self.time(run) * 1e3:7.1f} ms"
            + marked(f"{run.peak / 1e6:5.0f} MB", run.peak > run.most_memory)
            + step
            for run, step in zip(runs, steps)
        )


def main() -> None:
    parser = argument_parser(__doc__)
    axes = list(growth_axes.AXES)
    parser.add_argument("--axes", nargs="+", choices=axes, default=axes)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--sizes", nargs="+", type=float, default=[0.1, 1, 10], help="in MB")
    arguments = parser.parse_args()

    modules = Modules(arguments.build)
    print(f"The modules are in {modules.folder}.", flush=True)
    with ProcessPoolExecutor() as pool:
        make = partial(modules.runs_by_job, arguments.jobs, arguments.sizes)
        table = list(pool.map(make, arguments.axes))
    jobs = {name: Job(arguments.build, modules, name) for name in arguments.jobs}
    print(f"CPU time and peak memory at about {arguments.sizes} MB of input,")
    print("and the growth of each for ten times the size:")
    is_over = False
    for axis, runs_by_job in zip(arguments.axes, table):
        for name, runs in runs_by_job.items():
            row = jobs[name].describe(runs) if runs else " | this axis has no form in DXIL"
            print(f"{axis:13}{name:9}{row}", flush=True)
            is_over |= "!" in row
    sys.exit(is_over)


if __name__ == "__main__":
    main()

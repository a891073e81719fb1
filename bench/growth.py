#!/usr/bin/env python3
"""How time and memory grow with the size of a module, along each axis of growth_shaders.py.

Each job runs as a process. What it costs on a tiny module is taken off before sizes are compared,
as that would hide growth. A figure over its limit is marked with ! and makes the status 1.
"""

import hashlib
import subprocess
import sys
from pathlib import Path

import growth_shaders
from common import Cost, Word, argument_parser, measure

JOBS = ["opt", "val", "link", "dis"]
MOST_GROWTH = 1.3  # times the growth of the input
MOST_MEMORY_RATIO, MEMORY_ALLOWANCE = 20, 8e6

# Less than these is noise, and is counted as this much.
LEAST_TIME, LEAST_MEMORY = 2e-4, 1e6


class Modules:
    """Makes the modules, and keeps them until the generator changes."""

    def __init__(self, build: Path) -> None:
        self.spvkit = build / "spvkit"
        version = hashlib.sha256(Path(growth_shaders.__file__).read_bytes()).hexdigest()[:8]
        self.folder = build / "growth" / version
        self.folder.mkdir(parents=True, exist_ok=True)

    def of_count(self, axis: str, count: int) -> Path:
        path = self.folder / f"{axis}-{count}.spv"
        if not path.exists():
            text = growth_shaders.generate(axis, count).encode()
            subprocess.run([self.spvkit, "as", "-", "-o", path], input=text, check=True)
        return path

    def of_size(self, axis: str, size: float) -> Path:
        small, large = (self.of_count(axis, count).stat().st_size for count in (300, 400))
        return self.of_count(axis, max(1, round(size * 100 / (large - small))))

    def twin(self, module: Path) -> Path:
        """The same module with other names for its entry points."""
        prefix = growth_shaders.ENTRY_PREFIX.encode()
        path = self.folder / "twin.spv"
        path.write_bytes(module.read_bytes().replace(prefix, prefix.upper()))
        return path


def run_job(build: Path, modules: Modules, job: str, module: Path) -> tuple[Cost, int]:
    """The job's cost, and the larger of the sizes of its input and output."""
    output = modules.folder / "output"
    output.write_bytes(b"")
    inputs = [module, modules.twin(module)] if job == "link" else [module]
    arguments: list[Word] = [job, *inputs]
    if job == "opt":
        arguments += ["-O", "--skip-validation"]
    if job != "val":
        arguments += ["-o", output]
    size = sum(path.stat().st_size for path in inputs)
    runs = min(21, max(3, int(3e6 / size)))
    cost = measure(build, runs, build / "spvkit", *arguments)
    return cost, max(size, output.stat().st_size)


def marked(text: str, is_over: bool) -> str:
    return text + ("!" if is_over else " ")


def measure_row(build: Path, modules: Modules, job: str, paths: list[Path]) -> str:
    base, _ = run_job(build, modules, job, modules.of_count("straight", 1))
    row = ""
    previous = None
    for path in paths:
        cost, data_size = run_job(build, modules, job, path)
        time = max(cost.cpu - base.cpu, LEAST_TIME)
        memory = max(cost.memory - base.memory, LEAST_MEMORY)
        size = path.stat().st_size
        is_too_much = cost.memory > MOST_MEMORY_RATIO * data_size + MEMORY_ALLOWANCE
        row += f" |{time * 1e3:8.1f} ms" + marked(f"{cost.memory / 1e6:6.0f} MB", is_too_much)
        if previous:
            limit = MOST_GROWTH * size / previous[2]
            for growth in (time / previous[0], memory / previous[1]):
                row += marked(f"{growth:5.1f}x", growth > limit)
        previous = (time, memory, size)
    return row


def main() -> None:
    parser = argument_parser(__doc__)
    axes = list(growth_shaders.AXES)
    parser.add_argument("--axes", nargs="+", choices=axes, default=axes)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--sizes", nargs="+", type=float, default=[0.1, 1, 10], help="in MB")
    arguments = parser.parse_args()

    modules = Modules(arguments.build)
    print(f"The modules are in {modules.folder}.")
    print(f"CPU time, peak memory, and the growth of each, at {arguments.sizes} MB:")
    is_over = False
    for axis in arguments.axes:
        paths = [modules.of_size(axis, size * 1e6) for size in arguments.sizes]
        for job in arguments.jobs:
            row = measure_row(arguments.build, modules, job, paths)
            print(f"{axis:10}{job:5}{row}", flush=True)
            is_over |= "!" in row
    sys.exit(is_over)


if __name__ == "__main__":
    main()

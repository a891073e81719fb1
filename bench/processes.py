#!/usr/bin/env python3
"""What the program costs around the optimizer: starting up, and a batch on several threads."""

import filecmp
import itertools
import os
import shutil
import sys
import tempfile
from pathlib import Path

from common import Word, argument_parser, measure, modules_in


def start_up(build: Path, module: Path, folder: Path) -> None:
    optimize: list[Word] = [build / "spvkit", "opt", "-O", module, "-o"]
    commands: dict[str, list[Word]] = {
        "a C program that does nothing": [build / "bench_nothing"],
        "one that only replaces a file": [
            build / "bench_replace",
            module,
            folder / "new",
            folder / "copy",
        ],
        "spvkit --version": [build / "spvkit", "--version"],
        "spvkit opt -O, output discarded": [*optimize, os.devnull],
        "spvkit opt -O, replacing a file": [*optimize, folder / "out.spv"],
    }
    best = dict.fromkeys(commands, float("inf"))
    for _, (name, command) in itertools.product(range(5), commands.items()):
        best[name] = min(best[name], measure(build, 100, *command).wall)
    print(f"One process, on a module of {module.stat().st_size} bytes (wall time):")
    nothing = next(iter(best.values()))
    for name, wall in best.items():
        print(f"  {name:36} {wall * 1e6:7.0f} us  {wall / nothing:5.2f}x")


def batch(build: Path, modules: list[Path], count: int, threads: list[int], folder: Path) -> None:
    (folder / "in").mkdir()
    names = [f"{index}.spv" for index in range(count)]
    for name, module in zip(names, itertools.cycle(modules)):
        shutil.copyfile(module, folder / "in" / name)

    best = dict.fromkeys(threads, float("inf"))
    for _, jobs in itertools.product(range(3), threads):
        out = folder / f"out{jobs}"
        shutil.rmtree(out, ignore_errors=True)
        arguments = ["opt", "-O", f"-j{jobs}", str(folder / "in"), "--out-dir", str(out)]
        best[jobs] = min(best[jobs], measure(build, 1, build / "spvkit", *arguments).wall)

    print(f"A batch of {count} modules (wall time):")
    first = folder / f"out{threads[0]}"
    for jobs, wall in best.items():
        print(f"  -j{jobs:<3} {wall:7.2f} s  {best[threads[0]] / wall:5.2f}x")
        if filecmp.cmpfiles(first, folder / f"out{jobs}", names, shallow=False)[0] != names:
            sys.exit(f"-j{jobs} gave other bytes than -j{threads[0]}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path, help="valid modules, copied to make up the batch")
    parser.add_argument("--count", type=int, default=10000, help="modules in the batch; 0 for none")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    arguments = parser.parse_args()
    modules = modules_in(arguments.corpus)
    with tempfile.TemporaryDirectory() as folder:
        start_up(arguments.build, modules[0], Path(folder))
        if arguments.count:
            batch(arguments.build, modules, arguments.count, arguments.threads, Path(folder))


if __name__ == "__main__":
    main()

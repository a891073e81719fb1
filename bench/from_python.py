#!/usr/bin/env python3
"""What the Python package costs beside the C library, and how a pool of threads scales."""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import spvkit
from common import argument_parser, modules_in


def optimize(data: bytes) -> bytes:
    return spvkit.optimize(data, "-O")


def can_optimize(path: Path) -> bool:
    try:
        optimize(path.read_bytes())
    except spvkit.Error:
        return False
    return True


def seconds(clock: Callable[[], float], work: Callable[[], object]) -> float:
    start = clock()
    work()
    return clock() - start


def beside_c(build: Path, paths: list[Path], inputs: list[bytes], rounds: int) -> None:
    def from_python() -> None:
        for data in inputs:
            spvkit.optimize(data, "-O")

    c = python = float("inf")
    for _ in range(rounds):
        c = min(c, float(subprocess.check_output([build / "bench_optimize", *paths])))
        python = min(python, seconds(time.process_time, from_python))
    print(f"-O on {len(inputs)} modules, with validation (CPU time, best of {rounds}):")
    print(f"  from C       {c:7.3f} s")
    print(f"  from Python  {python:7.3f} s  {python / c:5.2f}x")


def in_pools(inputs: list[bytes], sizes: list[int], rounds: int) -> None:
    expected = list(map(optimize, inputs))

    def in_pool(size: int) -> float:
        results: list[bytes] = []
        with ThreadPoolExecutor(size) as pool:
            wall = seconds(time.perf_counter, lambda: results.extend(pool.map(optimize, inputs)))
        if results != expected:
            sys.exit(f"{size} threads gave other bytes than one")
        return wall

    best = dict.fromkeys(sizes, float("inf"))
    for size in sizes * rounds:
        best[size] = min(best[size], in_pool(size))
    print(f"The same in a ThreadPoolExecutor (wall time, best of {rounds}):")
    for size, wall in best.items():
        print(f"  threads: {size:<3} {wall:7.3f} s  {best[sizes[0]] / wall:5.2f}x")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of modules; invalid ones are left out")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2], help="sizes of pools")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", spvkit.ShaderWarning)
    paths = sorted(filter(can_optimize, modules_in(arguments.corpus)))
    inputs = [path.read_bytes() for path in paths]
    beside_c(arguments.build, paths, inputs, arguments.rounds)
    if arguments.threads:
        in_pools(inputs, arguments.threads, arguments.rounds)


if __name__ == "__main__":
    main()

"""What the benchmark scripts share."""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Union

Word = Union[str, Path]


@dataclass
class Cost:
    cpu: float  # seconds
    wall: float
    memory: int  # bytes


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=Path, help="the build folder")
    return parser


def measure(build: Path, runs: int, *command: Word) -> Cost:
    """The median times and the peak memory of a command, which must succeed."""
    words = [build / "bench_measure", str(runs), *command]
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}\n{result.stderr[:2000]}")
    cpu, wall, memory = result.stdout.split()[-3:]
    return Cost(float(cpu), float(wall), int(memory))


def modules_in(folder: Path) -> list[Path]:
    """The modules below a folder, smallest first."""
    modules = sorted(folder.rglob("*.spv"), key=lambda path: (path.stat().st_size, path))
    if not modules:
        sys.exit(f"{folder} holds no .spv file")
    return modules

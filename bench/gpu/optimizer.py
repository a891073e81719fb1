#!/usr/bin/env python3
"""Compares the GPU code that RADV makes after spvkit's -O with that after spirv-opt's, and with
that of the input. Then compares the SPIR-V itself: instructions after -O, and bytes after -Os."""

import functools
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

import report
from cache import Failure, digest, pinned_tool, run_tool
from comparison import Comparison, Side, argument_parser

HEADER_WORDS = 5
OP_FUNCTION = 54


def run_spirv_opt(comparison: Comparison, source: Side, flag: str) -> Side:
    program, limit = pinned_tool("spirv-opt"), comparison.options.limit
    version = subprocess.check_output([program, "--version"])
    command = [program, flag, "--skip-validation", "IN", "-o", "OUT"]
    side = Side(f"spirv-opt {flag}", {}, source)
    for name, module in source.modules.items():
        make = functools.partial(run_tool, command, module, limit)
        try:
            side.modules[name] = comparison.cache.remember(
                digest(version, flag, module), make, limit
            )
        except Failure as failure:
            side.failures[name] = str(failure)
    return side


def run_spvkit(comparison: Comparison, source: Side, flags: str) -> Side:
    with tempfile.TemporaryDirectory() as folder:
        for name, module in source.modules.items():
            Path(folder, "in", name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, "in", name).write_bytes(module)
        command = [str(comparison.spvkit), "opt", *shlex.split(flags), "--skip-validation", "-j1"]
        command += [f"{folder}/in", "--out-dir", f"{folder}/out"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        side = comparison.read(f"spvkit {flags}", Path(folder, "out"), source)
    if done.returncode:
        print(done.stderr[-2000:], file=sys.stderr)
    if done.returncode not in (0, 1) or not side.modules:
        sys.exit(f"{side.name} ended with {done.returncode}")
    return side


def count_instructions(module: bytes) -> dict[str, float]:
    words = memoryview(module).cast("I")
    opcodes, at = [], HEADER_WORDS
    while at < len(words):
        opcodes.append(words[at] & 0xFFFF)
        at += max(1, words[at] >> 16)
    declarations = opcodes.index(OP_FUNCTION) if OP_FUNCTION in opcodes else len(opcodes)
    return {"SPIR-V instructions": len(opcodes), "those in functions": len(opcodes) - declarations}


def count_bytes(module: bytes) -> dict[str, float]:
    return {"bytes": len(module)}


def compare_modules(
    comparison: Comparison,
    sides: list[Side],
    subject: str,
    count: Callable[[bytes], dict[str, float]],
) -> None:
    """Compares the last side with the others, module by module."""
    figures = [{name: count(module) for name, module in side.modules.items()} for side in sides]
    for base, before in zip(sides[:-1], figures):
        title = f"{subject}, {sides[-1].name} against {base.name}"
        report.compare(title, before, figures[-1], comparison.options.worst)
    comparison.track(subject, figures[-1])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--flags", default="-O", help="spvkit's, as in --flags='-O --strip-debug'")
    parser.add_argument("--size-flags", default="-Os", help="those for the comparison of bytes")
    parser.add_argument(
        "--skip", nargs="+", default=[], choices=["gpu", "size"], help="leave those parts out"
    )
    options = parser.parse_args()
    comparison = Comparison(options)
    source = comparison.read("the input", options.corpus)
    peer = run_spirv_opt(comparison, source, "-O")
    ours = run_spvkit(comparison, source, options.flags)
    if "gpu" not in options.skip:
        comparison.measure(source, peer, ours)
        comparison.compare(peer, ours)
        comparison.compare(source, ours)
        comparison.track("GPU code", ours.figures)
    compare_modules(comparison, [peer, ours], "SPIR-V", count_instructions)
    if "size" not in options.skip:
        peer = run_spirv_opt(comparison, source, "-Os")
        ours = run_spvkit(comparison, source, options.size_flags)
        compare_modules(comparison, [peer, source, ours], "Size", count_bytes)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares the GPU code of each translated NAME.dxil with that of NAME.ref.spv, which is DXC's own
SPIR-V for the same source. A corpus without such pairs is passed over."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison import Comparison, Side, argument_parser

REFERENCE = ".ref.spv"


def source_of(corpus: Path, reference: str) -> Path:
    return corpus / (reference.removesuffix(REFERENCE) + ".dxil")


def translate(comparison: Comparison, references: Side, flags: str) -> Side:
    side = Side(f"spvkit dxil {flags}", {})
    with tempfile.TemporaryDirectory() as folder:
        for number, name in enumerate(references.modules):
            source = source_of(comparison.options.corpus, name)
            Path(folder, f"{number}.dxil").write_bytes(source.read_bytes())
        command = [str(comparison.spvkit), "dxil", *shlex.split(flags), folder, "--out-dir", folder]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        for number, name in enumerate(references.modules):
            if Path(folder, f"{number}.spv").exists():
                side.modules[name] = Path(folder, f"{number}.spv").read_bytes()
    if not side.modules:
        sys.exit(done.stderr)
    return side


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--flags",
        action="append",
        help="spvkit's; may be repeated (default: -O, and -O --no-d3d-guards)",
    )
    options = parser.parse_args()
    if not any(options.corpus.rglob(f"*{REFERENCE}")):
        return
    comparison = Comparison(options)
    comparison.pipelines = {
        name: modules
        for name, modules in comparison.pipelines.items()
        if name.endswith(REFERENCE) and source_of(options.corpus, name).exists()
    }
    references = comparison.read("dxc -spirv", options.corpus)
    all_flags = options.flags or ["-O", "-O --no-d3d-guards"]
    sides = [translate(comparison, references, flags) for flags in all_flags]
    comparison.measure(references, *sides)
    for side in sides:
        comparison.compare(references, side)
    comparison.track("GPU code of DXIL", sides[-1].figures)


if __name__ == "__main__":
    main()

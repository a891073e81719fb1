#!/usr/bin/env python3
"""Compares the CPU time of the pinned `glslc -O` on Khronos' libraries and on ours."""

import shutil
import sys
import tempfile
from pathlib import Path

from common import argument_parser, measure

PINNED = Path(__file__).resolve().parents[1] / ".tools/shaderc"
STAGES = {".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"}


def glslc_on(libraries: Path, folder: Path) -> Path:
    """A copy of glslc that finds SPIRV-Tools' libraries in `libraries`."""
    (folder / "bin").mkdir(parents=True)
    (folder / "lib").mkdir()
    others = [path for path in PINNED.glob("lib/*.so*") if "SPIRV-Tools" not in path.name]
    for library in [*others, *libraries.glob("libSPIRV-Tools*.so")]:
        (folder / "lib" / library.name).symlink_to(library.resolve())
    return Path(shutil.copy(PINNED / "bin/glslc", folder / "bin"))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("sources", type=Path, help="a folder of GLSL, named NAME.frag and so on")
    parser.add_argument("--largest", type=int, default=40, help="how many of the sources to take")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    sources = [path for path in arguments.sources.rglob("*") if path.suffix in STAGES]
    sources = sorted(sources, key=lambda path: (-path.stat().st_size, path))[: arguments.largest]
    if not sources:
        sys.exit(f"{arguments.sources} holds no shader")

    with tempfile.TemporaryDirectory() as folder:
        theirs = glslc_on(PINNED / "lib", Path(folder, "theirs"))
        ours = glslc_on(arguments.build / "spirv-tools", Path(folder, "ours"))
        ways = {"Khronos' -O": (theirs, "-O"), "spvkit's -O": (ours, "-O"), "-O0": (ours, "-O0")}
        totals = dict.fromkeys(ways, 0.0)
        for source in sources:
            for name, (glslc, level) in ways.items():
                flags = [level, "-w", "--target-env=vulkan1.3", "-o", f"{folder}/out.spv"]
                totals[name] += measure(arguments.build, arguments.runs, glslc, source, *flags).cpu

    print(f"glslc on {len(sources)} shaders, CPU time of the whole process")
    former = totals["Khronos' -O"]
    for name, total in totals.items():
        print(f"  {name:12} {total:7.2f} s  {total / former:4.0%}")


if __name__ == "__main__":
    main()

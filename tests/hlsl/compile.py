#!/usr/bin/env python3
"""Compile the HLSL corpus with DXC.

usage: compile.py DXC SRC OUT [--spirv-val PATH] [--jobs N] [PATTERN ...]

SRC holds <group>/<name>.hlsl, whose first line is `// dxc: <flags>`.
For each shader, OUT/<group>/ receives, where DXC can produce them:

  <name>.hlsl           a copy of the source
  <name>.dxil           optimized DXIL
  <name>.ref.spv        DXC's own SPIR-V, kept only if spirv-val accepts it
  <name>.raw.spv        SPIR-V before legalization and optimization (-fcgl)

and for the `real` group and the shaders in DEBUG_VARIANTS:

  <name>.od.dxil        unoptimized DXIL
  <name>.zi.dxil        DXIL with embedded debug information
  <name>.debug.raw.spv  raw SPIR-V with NonSemantic.Shader.DebugInfo

A PATTERN such as 'flow/switch_*' limits the run. Every output that could not
be made is printed with the reason; the exit status is 1 if a DXIL output is
among them.
"""

from __future__ import annotations

import argparse
import fnmatch
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DEBUG_VARIANTS = {
    "arith/matrix_elements",
    "arith/templates_bitfields_enums",
    "flow/nested_three_levels_mixed_exits",
    "flow/switch_in_loop_continue",
    "memory/groupshared_structs",
    "ray/query_candidate_loop",
    "stages/terrain_hs",
    "stages/terrain_gs",
}
HEADER = "// dxc:"
SUFFIXES = [".dxil", ".od.dxil", ".zi.dxil", ".ref.spv", ".raw.spv", ".debug.raw.spv"]


def run(command: list[str], cwd: Path) -> str | None:
    """Return None on success, or one line that says what went wrong."""
    # DXC finds its shared library itself; debug output records the command line,
    # so argv[0] is the bare program name.
    done = subprocess.run(
        [Path(command[0]).name, *command[1:]],
        executable=command[0],
        cwd=cwd,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode == 0:
        return None
    lines = (done.stderr + done.stdout).strip().splitlines()
    errors = [line for line in lines if "error" in line.lower()] or lines
    return " / ".join(errors[:2]) if errors else f"exit status {done.returncode}"


def compile_shader(source: Path, args: argparse.Namespace) -> list[tuple[str, str]]:
    """Write every output of one shader; return (output name, reason) for those that failed."""
    group, name = source.parent.name, source.stem
    folder = args.out / group
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in SUFFIXES:
        (folder / (name + suffix)).unlink(missing_ok=True)
    shutil.copyfile(source, folder / source.name)

    header = source.read_text().splitlines()[0]
    if not header.startswith(HEADER):
        return [(f"{group}/{name}.dxil", f"the first line does not start with '{HEADER}'")]
    flags = header[len(HEADER) :].split()
    library = group == "library"
    spirv = [
        "-spirv",
        "-fvk-use-dx-layout",
        "-fspv-target-env=" + ("universal1.5" if library else "vulkan1.3"),
    ]

    # Each output has a list of attempts; the first that succeeds is kept.
    def raw(extra: list[str]) -> list[list[str]]:
        return [[*spirv, "-fcgl", *extra], [*spirv, "-fcgl", "-Vd", *extra]]

    outputs = {".dxil": [[]], ".ref.spv": [spirv], ".raw.spv": raw([])}
    if group == "real" or f"{group}/{name}" in DEBUG_VARIANTS:
        outputs[".od.dxil"] = [["-Od"]]
        outputs[".zi.dxil"] = [["-Zi", "-Qembed_debug"]]
        outputs[".debug.raw.spv"] = raw(["-fspv-debug=vulkan-with-source"])

    failures = []
    for suffix, attempts in outputs.items():
        target = name + suffix
        for extra in attempts:
            error = run([args.dxc, *flags, *extra, source.name, "-Fo", target], folder)
            if error is None:
                break
        if error is None and suffix == ".ref.spv":
            environment = "spv1.5" if library else "vulkan1.3"
            error = run(
                [args.spirv_val, "--target-env", environment, "--scalar-block-layout", target],
                folder,
            )
            error = error and "spirv-val: " + error
        if error is not None:
            (folder / target).unlink(missing_ok=True)
            failures.append((f"{group}/{target}", error))
    return failures


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"cannot run {name}")
    return str(Path(found).absolute())


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("dxc", type=program)
    parser.add_argument("src", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--spirv-val", type=program, default="spirv-val")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_intermixed_args()
    if args.src.resolve() == args.out.resolve():
        parser.error("SRC and OUT must be different folders")

    sources = [
        path
        for path in sorted(args.src.glob("*/*.hlsl"))
        if any(fnmatch.fnmatch(f"{path.parent.name}/{path.stem}", p) for p in args.patterns)
    ]
    if not sources:
        parser.error("no shader matches")
    missing = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for failures in pool.map(lambda source: compile_shader(source, args), sources):
            for target, reason in failures:
                print(f"{target}: {reason}", flush=True)
                missing.append(target)
    print(f"{len(sources)} shaders, {len(missing)} outputs not made")
    return 1 if any(target.endswith(".dxil") for target in missing) else 0


if __name__ == "__main__":
    sys.exit(main())

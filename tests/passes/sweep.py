"""Runs each pass flag alone over folders of modules, and has spirv-val check what comes out.

    PYTHONPATH=tests python3 tests/passes/sweep.py [--flags "SPIRV-VAL FLAGS"] FOLDER...

The flags are those of `spvkit passes` and each combination that one of spirv-opt's flags runs.
Inputs that spirv-val refuses are left out, and equal outputs are checked once."""

import argparse
import collections
import hashlib
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import harness

VALUES = {
    "--convert-to-sampled-image": ["0:0 0:1 0:2 1:0 1:1"],
    "--inline": ["size", "legal"],
    "--loop-unroll-partial": ["2"],
    "--modify-maximal-reconvergence": ["add", "remove"],
    "--nonwritable-propagation": ["arrays"],
    "--set-spec-const-default-value": ["0:1"],
    "--spec": ["0=1"],
    "--ssa": ["resources"],
    "--struct-packing": ["UBO:std140"],
    "--switch-descriptorset": ["0:9"],
}

# The only errors that a valid module may get: a pass says what it cannot do, or lacks its subject.
REFUSAL = re.compile(
    r"cannot be (split|absorbed|combined|converted|made robust)|can only be made robust"
    r"|no struct is named|specialization constant"
)


@dataclass
class Outcome:
    changed: int = 0
    refused: int = 0
    faults: list = field(default_factory=list)


def pass_flags():
    flags = []
    listing = harness.spvkit("passes").text.split("Passes:")[1].split("Placement:")[0]
    for name, form in re.findall(r"^  (--[\w-]+)(\[?=)?", listing, re.M):
        flags += [] if form == "=" else [name]
        flags += [f"{name}={value}" for value in VALUES[name]] if form else []
    page = (harness.ROOT / "docs/spirv-opt.md").read_text(encoding="utf-8")
    flags += re.findall(r"^\| `(--[\w-]+)` \| `--[\w-]+` `--", page, re.M)
    return list(dict.fromkeys(flags))


def refused_by_spirv_val(folder, options):
    """From each path that it refuses to the reason."""
    command = [harness.tool("spirv-val"), *options, folder]
    if harness.run(*command, status=None, timeout=None).returncode == 0:
        return {}
    return {path: why for path in folder.iterdir() if (why := harness.complaint(path, *options))}


def run_flag(flag, options, inputs, out, seen):
    """Leaves in `out` the outputs that are new."""
    command = ["opt", *options, flag, "-j1", inputs, "--out-dir", out]
    result = harness.spvkit(*command, status=None, timeout=None)
    outcome = Outcome()
    if result.returncode not in (0, 1):
        outcome.faults.append(f"exit status {result.returncode}: {result.stderr[-500:]}")
    errors = re.findall(r"^(?!spvkit: ).*: error: .*", result.stderr, re.M)
    outcome.faults += [error for error in errors if not REFUSAL.search(error)]
    for path in inputs.iterdir():
        output = out / path.name
        if not output.exists():
            outcome.refused += 1
            if not any(path.name in error for error in errors):
                outcome.faults.append(f"{path.name}: neither output nor an error")
            continue
        content = output.read_bytes()
        outcome.changed += content != path.read_bytes()
        digest = hashlib.sha256(content).digest()
        if digest in seen:
            output.unlink()
        seen.add(digest)
    return outcome


def sweep(paths, options, flags):
    """Yields each flag with its Outcome."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, out = Path(folder, "in"), Path(folder, "out")
        inputs.mkdir()
        repeats = collections.Counter()
        for path in paths:
            repeats[path.name] += 1
            shutil.copy(path, inputs / f"{repeats[path.name]}-{path.name}")
        for path in refused_by_spirv_val(inputs, options):
            path.unlink()
        seen = {hashlib.sha256(path.read_bytes()).digest() for path in inputs.iterdir()}
        for flag in flags:
            out.mkdir()
            outcome = run_flag(flag, options, inputs, out, seen)
            if any(out.iterdir()):
                invalid = refused_by_spirv_val(out, options)
                outcome.faults += [f"{path.name}: {why}" for path, why in invalid.items()]
            shutil.rmtree(out)
            yield flag, outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--flags", default="", help="for both tools, such as a target")
    parser.add_argument("--only", default="", help="a pattern that the passes' flags must hold")
    arguments = parser.parse_args()
    paths = [path for folder in arguments.folders for path in sorted(folder.rglob("*.spv"))]
    flags = [flag for flag in pass_flags() if re.search(arguments.only, flag)]
    faults = 0
    for flag, outcome in sweep(paths, arguments.flags.split(), flags):
        print(f"{flag}: {outcome.changed} changed, {outcome.refused} refused", flush=True)
        for fault in outcome.faults:
            print(f"    {fault}")
        faults += len(outcome.faults)
    print(f"{len(flags)} flags, {len(paths)} files, {faults} faults")
    return 1 if faults or not paths or not flags else 0


if __name__ == "__main__":
    sys.exit(main())

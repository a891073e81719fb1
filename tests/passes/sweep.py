"""Runs each recipe and each pass flag alone over folders of modules, and checks what comes out.

    PYTHONPATH=tests python3 tests/passes/sweep.py [--only PATTERN] [--cache FILE] FOLDER...

spvkit is given no target. Khronos' validator must accept a result in each environment in which it
accepts the input, and the only errors allowed are those of a flag that does not apply. The flags
are those of `spvkit passes` and each combination that one of spirv-opt's flags runs."""

import argparse
import collections
import contextlib
import hashlib
import re
import shelve
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import harness
from harness.validator import ENVIRONMENTS, Validator, minor_version

VALUES = {
    "--convert-to-sampled-image": ["0:0 0:1 0:2 1:0 1:1"],
    "--eliminate-dead-input-components": ["all"],
    "--eliminate-dead-output-stores": ["0,builtin:8"],
    "--inline": ["size", "legal"],
    "--interface-variable-scalar-replacement": ["legal"],
    "--loop-fission": ["1"],
    "--loop-fusion": ["64"],
    "--loop-invariant-code-motion": ["uniform"],
    "--loop-unroll-partial": ["2"],
    "--modify-maximal-reconvergence": ["add", "remove"],
    "--move-bindings": ["0:0=9:0"],
    "--narrow-loads": ["size"],
    "--nonwritable-propagation": ["arrays"],
    "--set-spec-const-default-value": ["0:1"],
    "--spec": ["0=1"],
    "--ssa": ["resources"],
    "--strip-debug": ["keep-reflection"],
    "--struct-packing": ["UBO:std140"],
    "--switch-descriptorset": ["0:9"],
    "--unroll": ["speed", "size"],
}

# The only errors that a valid module may get: a pass says what it cannot do, or lacks its subject.
REFUSALS = {
    "--check-legal": "",
    "--convert-to-sampled-image": "cannot be (absorbed|combined|converted)",
    "--descriptor-": "cannot be split",
    "--fix-texel-pointers": "cannot be made legal",
    "--freeze-spec-const": "specialization constants",
    "--graphics-robust-access": "cannot be made robust|can only be made robust",
    "--legalize-hlsl": "cannot be made legal|array of arrays of resources|cannot be split",
    "--legalize-multidim-array": "array of arrays of resources",
    "--modify-maximal-reconvergence=add": "cannot be added",
    "--move-bindings": "cannot be moved",
    "--set-spec-const-default-value": "specialization constant",
    "--spec": "specialization constant",
    "--split-combined-image-sampler": "cannot be split",
    "--struct-packing": "no struct is named|cannot be packed",
    "--upgrade-memory-model": "cannot be upgraded",
}


@dataclass
class Outcome:
    changed: int = 0
    refusals: list = field(default_factory=list)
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


def may_refuse(flag, error):
    return any(flag.startswith(name) and re.search(why, error) for name, why in REFUSALS.items())


class Sweep:
    """The valid modules among `paths`, copied below `folder` so that one batch takes them all."""

    def __init__(self, paths, folder, cache, scalar_layout=False, asked=ENVIRONMENTS):
        self.validator = Validator(scalar_layout, asked)
        self.options = ["--scalar-block-layout"] if scalar_layout else []
        self.cache = cache
        self.inputs, self.outputs = folder / "in", folder / "out"
        self.inputs.mkdir()
        self.modules = {}
        repeats = collections.Counter()
        for path in paths:
            module = path.read_bytes()
            if environments := self.remembered(self.validator.accepting, module):
                name = "_" * repeats[path.name] + path.name
                repeats[path.name] += 1
                (self.inputs / name).write_bytes(module)
                self.modules[name] = module, environments

    def close(self):
        self.validator.close()

    def remembered(self, question, module, *rest):
        key = f"{hashlib.sha256(module).hexdigest()}{self.options}{rest}"
        if key not in self.cache:
            self.cache[key] = question(module, *rest)
        return self.cache[key]

    def complaints(self, flag, result, environments):
        if flag in ("--upgrade-memory-model", "--amd-ext-to-khr"):  # which raise the version
            minor = minor_version(result)
            environments = [name for name in environments if ENVIRONMENTS[name] >= minor]
            environments = environments or [f"spv1.{minor}"]
        return self.remembered(self.validator.complaints, result, environments)

    def results(self, flag):
        """From the name of each module that gets through to the result, and the errors."""
        command = ["opt", *self.options, flag, "-j1", self.inputs, "--out-dir", self.outputs]
        run = harness.spvkit(*command, status=None, timeout=None)
        assert run.returncode in (0, 1), f"{flag}: status {run.returncode}: {run.stderr[-500:]}"
        results = {path.name: path.read_bytes() for path in self.outputs.glob("*.spv")}
        shutil.rmtree(self.outputs, ignore_errors=True)
        pattern = rf"^{re.escape(str(self.inputs))}.(.*?\.spv): error: (.*)"
        errors = collections.defaultdict(list)
        for name, message in re.findall(pattern, run.stderr, re.M):
            errors[name].append(message)
        return results, {name: "; ".join(messages) for name, messages in errors.items()}

    def run(self, flag):
        results, errors = self.results(flag)
        outcome = Outcome()
        for name, (module, environments) in self.modules.items():
            if name not in results:
                error = errors.get(name, "neither output nor an error")
                allowed = name in errors and may_refuse(flag, error)
                (outcome.refusals if allowed else outcome.faults).append(f"{name}: {error}")
            elif results[name] != module:
                outcome.changed += 1
                if complaints := self.complaints(flag, results[name], environments):
                    why = " ".join([*complaints.values()][-1].split())
                    outcome.faults.append(f"{name}: invalid for {','.join(complaints)}: {why}")
        return outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="a pattern that the flags must hold")
    parser.add_argument("--cache", help="a file that keeps the validator's answers between runs")
    parser.add_argument("--scalar-block-layout", action="store_true", help="for both tools")
    parser.add_argument("--refusals", action="store_true", help="list those that are allowed too")
    arguments = parser.parse_args()
    paths = [path for folder in arguments.folders for path in sorted(folder.rglob("*.spv"))]
    every_flag = [*harness.standard_recipes(), *pass_flags()]
    flags = [flag for flag in every_flag if re.search(arguments.only, flag)]
    faults = 0
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cache = stack.enter_context(shelve.open(arguments.cache)) if arguments.cache else {}
        sweep = Sweep(paths, folder, cache, arguments.scalar_block_layout)
        stack.callback(sweep.close)
        for flag in flags:
            outcome = sweep.run(flag)
            print(f"{flag}: {outcome.changed} changed, {len(outcome.refusals)} refused")
            for line in outcome.refusals if arguments.refusals else []:
                print(f"    refused {line}")
            for line in outcome.faults:
                print(f"    {line}")
            sys.stdout.flush()
            faults += len(outcome.faults)
    print(f"{len(flags)} flags, {len(sweep.modules)} valid of {len(paths)} files, {faults} faults")
    return 1 if faults or not sweep.modules or not flags else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Checks that pipelines come out valid, matched, and equal to their inputs on a device.

It takes folders, in which NAME.STAGE.spv files of one name form a pipeline, or random seeds."""

import argparse
import itertools
import re
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import interfaces
import random_moves
import random_pipelines

import harness

GLSL_NAME = re.compile(r"(.*)\.(?:vert|tesc|tese|geom|task|mesh|frag)\.spv")
HLSL_NAME = re.compile(r"(.*)_(?:vs|hs|ds|gs|as|ms|ps)(\.ref\.spv)")


@dataclass
class Case:
    name: str
    inputs: list
    options: list = field(default_factory=list)
    outputs: list = field(default_factory=list)


def is_valid(path):
    return not harness.complaint(path, "--target-env", "vulkan1.3", "--scalar-block-layout")


def find_pipelines(folder):
    """The files of each, by name. Middle stages also go between the others of their sample."""
    groups = defaultdict(list)
    for path in sorted(folder.glob("*.spv")):
        if match := GLSL_NAME.fullmatch(path.name) or HLSL_NAME.fullmatch(path.name):
            groups[match[1]].append(path)
    pipelines = dict(groups)
    for name, middle in groups.items():
        if all(re.search(r"\.(tesc|tese|geom)\.spv", path.name) for path in middle):
            for other, ends in groups.items():
                is_pair = [path.name.split(".")[-2] for path in ends] == ["frag", "vert"]
                if is_pair and other.rpartition("_")[0] == name.rpartition("_")[0]:
                    pipelines[f"{name}+{other}"] = middle + ends
    return {name: paths for name, paths in pipelines.items() if len(paths) > 1}


def find_cases(folders):
    """A case's name is also its output folder, so a folder whose name is taken gets a number."""
    cases, labels = [], set()
    for folder in folders:
        numbered = (f"{folder.name}-{number}" for number in itertools.count(2))
        label = next(x for x in itertools.chain([folder.name], numbered) if x not in labels)
        labels.add(label)
        cases += [Case(f"{label}.{name}", paths) for name, paths in find_pipelines(folder).items()]
    return cases


def is_matched(case):
    """HLSL cannot say that an input is per primitive, so that fault is for spvkit to mend."""
    stages = interfaces.read_stages(case.inputs)
    if {interfaces.VERTEX, interfaces.MESH} <= {stage.model for stage in stages}:
        return False
    faults = [fault for fault in interfaces.mismatches(stages) if "rate" not in fault]
    return not faults and all(map(is_valid, case.inputs))


def make_random_cases(seeds, folder, halves=False, moves=False):
    cases = []
    (folder / "text").mkdir()
    for seed in seeds:
        modules, options = (
            random_moves.generate(seed) if moves else random_pipelines.generate(seed, halves)
        )
        for suffix, text in modules.items():
            (folder / f"text/{seed}.{suffix}.spvasm").write_text(text)
        cases.append(Case(str(seed), [folder / f"in/{seed}.{s}.spv" for s in modules], options))
    harness.spvkit("as", folder / "text", "--out-dir", folder / "in", timeout=None)
    return cases


def optimize(cases, folder):
    """Returns what went wrong, by name."""
    lines = []
    for case in cases:
        case.outputs = [folder / "out" / case.name / path.name for path in case.inputs]
        words = [*case.inputs, *case.options, "--out-dir", case.name]
        lines.append(" ".join(f'"{word}"' for word in words))
    (folder / "manifest").write_text("\n".join(lines))
    command = ["--manifest", folder / "manifest", "--out-dir", folder / "out", "-j", "1"]
    result = harness.spvkit(
        "pipeline", *command, "--scalar-block-layout", status=None, timeout=None
    )
    faults = {"spvkit pipeline": result.stderr or "crashed"} if result.returncode else {}
    for case in cases:
        if not all(path.exists() and is_valid(path) for path in case.outputs):
            faults[case.name] = "not written, or not valid"
        elif found := interfaces.mismatches(interfaces.read_stages(case.outputs)):
            faults[case.name] = found[0]
        elif interfaces.has_components(case.outputs) > interfaces.has_components(case.inputs):
            faults[case.name] = "it gained a Component decoration"
    return faults


def verify(cases, folder, rounds):
    """Returns each verdict with its explanation, by name."""
    pairs = [",".join(map(str, paths)) for case in cases for paths in (case.inputs, case.outputs)]
    (folder / "pairs").write_text("\n".join(f'"{pair}"' for pair in pairs))
    options = ["--pipelines", "--rounds", rounds, "--pairs", f"@{folder / 'pairs'}"]
    result = harness.verify(*options, status=None, timeout=None)
    verdicts, missing = harness.verdicts(result.text), ("undecided", result.stderr)
    return {case.name: verdicts.get(b, missing) for case, b in zip(cases, pairs[1::2])}


def check(cases, folder, rounds):
    """Returns what went wrong by name, and how often each verdict came."""
    faults = optimize(cases, folder)
    good = [case for case in cases if case.name not in faults]
    verdicts = verify(good, folder, rounds) if rounds and good else {}
    # A few rounds may draw nothing, and now and then lavapipe gives two results for one input.
    if again := [case for case in good if rounds and verdicts[case.name][0] == "undecided"]:
        verdicts |= verify(again, folder, 8 * rounds)
    faults |= {name: "".join(found) for name, found in verdicts.items() if found[0] != "equal"}
    return faults, Counter(verdict for verdict, _ in verdicts.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 0), metavar=("FIRST", "END"))
    parser.add_argument("--moves", action="store_true", help="seeds give work that can move")
    parser.add_argument("--rounds", type=int, default=4, help="for spvkit verify; 0 runs nothing")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        found = find_cases([source.resolve() for source in arguments.folders])
        cases = [case for case in found if is_matched(case)]
        left_out = len(found) - len(cases)
        if seeds := range(*arguments.seeds):
            cases += make_random_cases(seeds, folder, moves=arguments.moves)
        faults, verdicts = check(cases, folder, arguments.rounds)
    for name, fault in faults.items():
        print(f"{name}: {fault}")
    print(f"{len(cases)} pipelines ({left_out} left out as invalid or mismatched), ", end="")
    print(f"{len(faults)} faults; verdicts: {dict(verdicts)}")
    return bool(faults) or not cases


if __name__ == "__main__":
    sys.exit(main())

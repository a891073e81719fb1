#!/usr/bin/env python3
"""Checks -O and verify against each other on a folder of modules.

same      runs each module beside its -O
mutants   counts how many faults in the arithmetic of the -O output verify catches
cross     checks that SPIRV-Cross takes the -O output wherever it takes the input
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from mutants import mutants

import harness

CROSS_TARGETS = {
    "Vulkan GLSL": ["--vulkan-semantics"],
    "OpenGL GLSL": ["--version", "450"],
    "Metal": ["--msl", "--msl-version", "30000"],
    "HLSL": ["--hlsl", "--shader-model", "60"],
}


def optimize(modules, folder):
    """Pairs of a module and its -O, without the modules that are not valid."""
    listing = folder / "inputs"
    listing.write_text("".join(f'"{module}"\n' for module in modules), encoding="utf-8")
    harness.spvkit("opt", "-O", f"@{listing}", "--out-dir", folder, status=None, timeout=None)
    return [(module, folder / module.name) for module in modules if (folder / module.name).exists()]


def verify(pairs, folder, *options):
    """From the second file of each pair to its verdict and the rest of its report."""
    listing = folder / "pairs"
    listing.write_text("".join(f'"{a}" "{b}"\n' for a, b in pairs), encoding="utf-8")
    result = harness.verify("--pairs", f"@{listing}", *options, status=None, timeout=None)
    found = harness.verdicts(result.text)
    assert len(found) == len(pairs), result.stderr
    return {Path(path): outcome for path, outcome in found.items()}


def check_same(pairs, folder):
    """Returns how many are equal and how many differ, and prints all but the equal."""
    outcomes = verify(pairs, folder)
    for path, (verdict, report) in outcomes.items():
        if verdict != "equal":
            print(f"{path.name}: {verdict}{report}")
    verdicts = [verdict for verdict, _ in outcomes.values()]
    return verdicts.count("equal"), verdicts.count("different")


def check_mutants(pairs, folder, count, seed):
    """Returns how many were caught and how many were made, of modules that verify can run."""
    trials = {}
    for _, module in pairs:
        trials[module] = []
        for number, mutant in enumerate(
            mutants(module.read_bytes(), count, f"{seed}{module.name}")
        ):
            trials[module].append(folder / f"{module.name}.{number}.spv")
            trials[module][-1].write_bytes(mutant)
    runs = [(module, b) for module, paths in trials.items() if paths for b in [module, *paths]]
    outcomes = verify(runs, folder, "--timeout", "10")
    tried = [
        path
        for module, paths in trials.items()
        for path in paths
        if outcomes[module][0] == "equal" and outcomes[path][0] != "failed"
    ]
    missed = [path for path in tried if outcomes[path][0] != "different"]
    for path in missed:
        print(f"{path.name}: {''.join(outcomes[path])}")
    return len(tried) - len(missed), len(tried)


def check_cross(pairs, flags):
    """Returns how many outputs SPIRV-Cross takes, and how many it refuses whose input it takes."""

    def is_taken(module):
        return harness.run(harness.tool("spirv-cross"), *flags, module, status=None).returncode == 0

    refused = [(module, result) for module, result in pairs if not is_taken(result)]
    lost = [result for module, result in refused if is_taken(module)]
    for result in lost:
        print(f"{result.name}: refused with {' '.join(flags)}")
    return len(pairs) - len(refused), len(lost)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("check", choices=["same", "mutants", "cross"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth module")
    parser.add_argument("--count", type=int, default=2, help="mutants a module")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave its files")
    arguments = parser.parse_args()
    modules = sorted(arguments.folder.glob("*.spv"))[:: arguments.every]
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        pairs = optimize(modules, folder)
        if arguments.check == "same":
            equal, different = check_same(pairs, folder)
            print(f"{len(modules)} modules: {equal} equal, {different} different")
            return different > 0 or not equal
        if arguments.check == "mutants":
            caught, made = check_mutants(pairs, folder, arguments.count, arguments.seed)
            print(f"caught {caught} of {made} mutants ({100 * caught / max(made, 1):.1f}%)")
            return caught < 0.9 * made or not made
        counts = {name: check_cross(pairs, flags) for name, flags in CROSS_TARGETS.items()}
        for name, (taken, lost) in counts.items():
            print(f"{name}: takes {taken} of {len(pairs)}; refuses {lost} whose input it takes")
        return any(lost for _, lost in counts.values()) or not pairs


if __name__ == "__main__":
    sys.exit(main())

"""Each module below some folders that spirv-val accepts must still be accepted after -O.

A fuzzer's corpus holds valid modules that no compiler would make. spirv-val runs apart from the
fuzzer because malformed input can crash it."""

import sys
from pathlib import Path

import harness
from harness import complaint

MAGIC = (0x07230203).to_bytes(4, "little")


def hides_a_fault_in_groups(module):
    """spirv-val does not check all that a decoration group applies, so ask again without them.
    Users are safe from such a module only if our own validator refuses it."""
    command = [harness.tool("spirv-opt"), "--flatten-decorations", "-", "-o", "-"]
    flattened = harness.run(*command, stdin=module, status=None)
    is_faulty = flattened.returncode == 0 and complaint(flattened.stdout)
    return is_faulty and harness.spvkit("val", "-", stdin=module, status=None).returncode == 1


def optimize(path, *flags):
    return harness.spvkit("opt", "--skip-validation", *flags, path, "-o", "-", status=None)


def main():
    valid = failed = 0
    for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*")):
        if not path.is_file() or not (module := path.read_bytes()).startswith(MAGIC):
            continue
        if complaint(module) or optimize(path).returncode:  # spirv-val misses a few faults
            continue
        valid += 1
        result = optimize(path, "-O")
        problem = result.stderr if result.returncode else complaint(result.stdout)
        if result.returncode or (problem and not hides_a_fault_in_groups(module)):
            failed += 1
            print(f"{path}: {problem.strip()}", flush=True)
    print(f"{valid} valid modules, {failed} failures")
    return 1 if failed or not valid else 0


if __name__ == "__main__":
    sys.exit(main())

"""Checks that text moves freely between spvkit and Khronos' tools, for every module in FOLDERS.

Usage: PYTHONPATH=tests python3 tests/text/round_trip.py FOLDER..."""

import sys
from pathlib import Path

import harness

HEADER_BYTES = 20
KEEP_IDS = "--preserve-numeric-ids"


def ours_assembled(text, *flags):
    return harness.spvkit("as", *flags, "-", "-o", "-", stdin=text).stdout


def listings(path, *flags):
    """Our text and Khronos', as bytes."""
    theirs = harness.run(harness.tool("spirv-dis"), *flags, path).stdout
    return harness.spvkit("dis", *flags, path).stdout, theirs


def check(path):
    """Asserts the round trips, and returns whether both tools also print the same text."""
    original = path.read_bytes()
    ours_raw, theirs_raw = listings(path, "--raw-id")
    assert harness.assemble(ours_raw, KEEP_IDS)[HEADER_BYTES:] == original[HEADER_BYTES:], path
    assert ours_assembled(theirs_raw, KEEP_IDS) == original, path

    # Friendly names renumber the ids, but both assemblers must do that alike.
    ours, theirs = listings(path)
    renumbered = harness.assemble(theirs)[HEADER_BYTES:]
    assert ours_assembled(theirs)[HEADER_BYTES:] == renumbered, path
    assert ours == theirs or harness.assemble(ours)[HEADER_BYTES:] == renumbered, path
    return (ours, ours_raw) == (theirs, theirs_raw)


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    failures = 0
    for folder in sys.argv[1:]:
        paths = sorted(Path(folder).rglob("*.spv"))
        passed = identical = 0
        for path in paths:
            try:
                identical += check(path)
                passed += 1
            except AssertionError as error:
                print(f"FAILED {path}: {str(error)[:400]}")
        print(f"{folder}: {passed} of {len(paths)} round-trip, {identical} with identical text")
        failures += len(paths) - passed if paths else 1
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()

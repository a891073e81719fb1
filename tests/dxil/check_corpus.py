#!/usr/bin/env python3
"""Translates every .dxil file below some folders, and gives the results to spirv-val.

    PYTHONPATH=tests tests/dxil/check_corpus.py [--verify] [-O] FOLDER...

With --verify, each result that has a NAME.ref.spv beside its source is also run against that."""

import collections
import re
import sys
import tempfile
from pathlib import Path

import harness

OUT_OF_SCOPE = re.compile(r"work graphs|sampler feedback|unknown opcode")
LINKAGE_CAPABILITY = bytes([17, 0, 2, 0, 5, 0, 0, 0])


def reference_of(source):
    return source.with_name(re.sub(r"(\.od|\.zi)?\.dxil$", ".ref.spv", source.name))


def validate(module):
    """Libraries follow the universal rules, and all else Vulkan's."""
    is_library = LINKAGE_CAPABILITY in module.read_bytes()[:512]
    harness.validate(module, env="spv1.6" if is_library else "vulkan1.3")


def check(source, output, flags):
    result = harness.spvkit("dxil", *flags, source, "-o", output, status=None)
    if result.returncode == 1 and OUT_OF_SCOPE.search(result.stderr):
        return "out of scope"
    if result.returncode:
        print(result.stderr, end="")
        return "refused" if result.returncode == 1 else "crashed"
    try:
        validate(output)
    except AssertionError as error:
        print(source, error)
        return "invalid"
    return "valid"


def main(words):
    flags = [word for word in words if word.startswith("-") and word != "--verify"]
    folders = [Path(word) for word in words if not word.startswith("-")]
    counts, pairs = collections.Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        for number, source in enumerate(sorted(p for f in folders for p in f.rglob("*.dxil"))):
            output = Path(scratch, f"{number}.{source.stem}.spv")
            counts[check(source, output, flags)] += 1
            if output.exists() and reference_of(source).exists():
                pairs += [reference_of(source), output]
        if "--verify" in words:
            command = ["verify", "--scalar-block-layout", "--pairs", *pairs]
            environment = harness.with_pinned_libraries()
            lines = harness.spvkit(*command, status=None, env=environment, timeout=None).text
            counts.update(re.findall(r"(?m)^.*: (equal|different|undecided)", lines))
            print(re.sub(r"(?m)^(.*: equal.*|  .*)\n", "", lines), end="")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    faults = counts["crashed"] + counts["invalid"] + counts["different"]
    return 1 if faults or not counts["equal" if "--verify" in words else "valid"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

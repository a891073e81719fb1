"""Checks that debug information does not change what -O makes of the code.

Usage: same_code.py PLAIN_FOLDER DEBUG_FOLDER, for modules of the same names built both ways.
"""

import hashlib
import sys
import tempfile
from pathlib import Path

import harness


def code_of(module):
    """The functions' instructions, with local ids numbered in order and globals by content."""
    text = harness.spvkit("dis", "--raw-id", "--no-header", module).text
    lines = [line.split() for line in text.splitlines()]
    start = next((i for i, words in enumerate(lines) if "OpFunction" in words), len(lines))
    names = {}
    for words in lines[:start]:
        if words[1:2] == ["="]:
            # An id that is not known yet is a pointer type that was declared ahead.
            content = " ".join(names.get(w, "ahead" if w[0] == "%" else w) for w in words[2:])
            names[words[0]] = hashlib.sha1(content.encode()).hexdigest()
    results = [words[0] for words in lines[start:] if words[1:2] == ["="]]
    names.update((result, number) for number, result in enumerate(results))
    return [[names.get(word, word) for word in words] for words in lines[start:]]


def optimize(source, folder):
    harness.spvkit("opt", "-O", "--strip-debug", source, "--out-dir", folder, timeout=None)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        plain, debug = Path(scratch, "plain"), Path(scratch, "debug")
        optimize(sys.argv[1], plain)
        optimize(sys.argv[2], debug)
        names = sorted(path.name for path in debug.iterdir())
        different = [name for name in names if code_of(plain / name) != code_of(debug / name)]
    print(*different, f"{len(names) - len(different)} of {len(names)} have the same code", sep="\n")
    return 1 if different or not names else 0


if __name__ == "__main__":
    sys.exit(main())

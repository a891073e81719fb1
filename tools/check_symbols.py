#!/usr/bin/env python3
"""Checks what the libraries in a build folder show to those who link them.

Usage: check_symbols.py BUILD
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ALLOWED_LIBRARIES = re.compile(r"(libc|libdl|libpthread|ld-linux[\w-]*)\.so")


def output_of(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def symbols(*arguments: object) -> list[tuple[str, str]]:
    """The name and nm's letter of each symbol that is defined."""
    lines = output_of("nm", "--defined-only", "--portability", *arguments).splitlines()
    return [(words[0], words[1]) for words in map(str.split, lines) if len(words) > 2]


def faults_in(build: Path) -> list[str]:
    headers = "".join(path.read_text() for path in (ROOT / "include/spvkit").glob("*.h"))
    declared = set(re.findall(r"^SPK_API [^(;]*?(\w+)\(", headers, re.MULTILINE))
    shared, static = build / "libspvkit.so", build / "libspvkit.a"
    exported = {name for name, _ in symbols("--dynamic", shared)}

    faults = [f"{name} is exported but is in no public header" for name in exported - declared]
    faults += [f"{name} is declared but not exported" for name in declared - exported]
    faults += [f"{name} does not start with spk_" for name in declared if name[:4] != "spk_"]
    faults += [
        f"{name} could clash with a user's symbol; see cmake/Symbols.cmake"
        for name, _ in symbols("--extern-only", static)
        if name.isidentifier() and not name.startswith("spk_")
    ]
    faults += [
        f"{name} is a mutable global"
        for name in re.findall(
            r" O \.t?(?:data|bss)(?:\.rel|\.rel\.local)?\s.* (\S+)$",
            output_of("objdump", "--syms", static),
            re.MULTILINE,
        )
    ]
    if "SONAME libspvkit.so.0 " not in " ".join(output_of("objdump", "-p", shared).split()):
        faults.append("the soname is not libspvkit.so.0")
    for binary in (shared, build / "spvkit"):
        needed = re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "-p", binary))
        faults += [f"{binary.name} needs {n}" for n in needed if not ALLOWED_LIBRARIES.match(n)]
    return sorted(faults)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(faults_in(Path(sys.argv[1]))) or None)


if __name__ == "__main__":
    main()

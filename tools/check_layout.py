#!/usr/bin/env python3
"""Checks the shape of the source tree: which folder may include which, and the size of files."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_LINES = 800

# A folder of src/ includes from itself, from the public headers, and from the rows before its own.
ROWS = [
    ["base"],
    ["os", "spirv"],
    ["ir"],
    ["format"],
    ["analysis"],
    ["edit", "validate"],
    ["passes"],
    ["driver"],
    ["jobs/reflect", "jobs/link", "jobs/pipeline", "jobs/dxil", "jobs/verify"],
    ["api"],
    ["cli"],
]
ROW_OF = {folder: index for index, row in enumerate(ROWS) for folder in row}


def folder_of(path: str) -> str:
    """Of a path below src/."""
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] == "jobs" else 1])


def may_include(folder: str, header: str) -> bool:
    other = folder_of(header)
    if other in (folder, "spvkit"):
        return True
    if folder == "cli":  # it reads the table of flags, and works through the public interface
        return other in ("base", "os") or header == "driver/flags.h"
    return ROW_OF.get(other, len(ROWS)) < ROW_OF[folder]


def includes_of(path: Path) -> list[str]:
    return re.findall(r'^#\s*include "([^"]+)"', path.read_text(encoding="utf-8"), re.MULTILINE)


def include_faults() -> list[str]:
    faults = []
    for path in sorted((ROOT / "src").rglob("*.[ch]")):
        name = path.relative_to(ROOT)
        folder = folder_of(path.relative_to(ROOT / "src").as_posix())
        if folder not in ROW_OF:
            faults.append(f"{name}: {folder} has no row in tools/check_layout.py")
            continue
        faults += [
            f'{name}: {folder} may not include "{include}"'
            for include in includes_of(path)
            if not may_include(folder, include)
        ]
    for path in sorted((ROOT / "include/spvkit").glob("*.h")):
        faults += [
            f'{path.relative_to(ROOT)}: "{include}" is not a public header'
            for include in includes_of(path)
            if not (path.parent / include).exists()
        ]
    return faults


def size_faults() -> list[str]:
    folders = ["bench", "compat", "examples", "include", "python", "src", "tests", "tools"]
    return [
        f"{path.relative_to(ROOT)}: over {MOST_LINES} lines; give each job a file"
        for folder in folders
        for path in sorted((ROOT / folder).rglob("*"))
        if path.suffix in (".c", ".cpp", ".h", ".hpp", ".py")
        and ".gen." not in path.name
        and path.name not in ("spirv.h", "spirv.py")  # which are generated too
        and path.read_bytes().count(b"\n") > MOST_LINES
    ]


if __name__ == "__main__":
    sys.exit("\n".join(include_faults() + size_faults()) or None)

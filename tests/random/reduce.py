"""Shrinks a failing case: drops passes, rewrites and statements while it fails the same way."""

import tempfile
from pathlib import Path

from cases import build
from checks import check
from programs import KEEP, PRELUDE
from reshape import RESHAPES

import khronos


def statements(lines):
    """The line ranges of statements and functions, largest first."""
    first = PRELUDE.count("\n") + 1
    depths = [len(line) - len(line.lstrip()) for line in lines]
    ranges = []
    for start in range(first, len(lines)):
        end = start + 1
        if lines[start].count("{") > lines[start].count("}"):
            end = depths.index(depths[start], start + 1) + 1
        if not lines[start].endswith(KEEP) and not lines[start].lstrip().startswith("}"):
            ranges.append(range(start, end))
    return sorted(ranges, key=len, reverse=True)


def without_each(items, still_fails):
    for index in reversed(range(len(items))):
        fewer = items[:index] + items[index + 1 :]
        if still_fails(fewer):
            items = fewer
    return items


def reduce_case(case, failure):
    """A smaller case and list of flags that fail as `failure` did."""
    lines, flags, rewrites = case.source.splitlines(), failure.flags, list(RESHAPES)

    def fails(lines, flags, rewrites):
        with tempfile.TemporaryDirectory() as folder:
            try:
                smaller = build(case.seed, "\n".join([*lines, ""]), rewrites)
                run = failure.kind in ("different", "not run")
                found = check([smaller], Path(folder), lambda _: [flags], run)
            except khronos.RejectedError:
                return False
        return any(other.kind == failure.kind for other in found)

    flags = without_each(flags, lambda fewer: fails(lines, fewer, rewrites))
    rewrites = without_each(rewrites, lambda fewer: fails(lines, flags, fewer))
    for _ in range(2):
        removed = set()
        for statement in statements(lines):
            gone = removed | set(statement)
            rest = [line for number, line in enumerate(lines) if number not in gone]
            if gone != removed and fails(rest, flags, rewrites):
                removed = gone
        lines = [line for number, line in enumerate(lines) if number not in removed]
    return build(case.seed, "\n".join([*lines, ""]), rewrites), flags

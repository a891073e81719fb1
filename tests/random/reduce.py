"""Shrinks a failing case: drops programs, passes, rewrites and statements while it still fails."""

import tempfile
from pathlib import Path

from cases import build
from checks import OPTIMIZER, Trial, check_on_driver
from kinds import GRAPH_KINDS
from programs import KEEP

import harness
import khronos


def fails_alike(finding, case, flags):
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(case, Path(folder), [tuple(flags)])
        found = trial.findings
        if finding.oracle != "interpreter":
            found = check_on_driver(finding.oracle, [trial])
    return any(other.verdict == finding.verdict for other in found)


def rebuilt_fails(finding, traits, texts, rewrites, flags):
    try:
        return fails_alike(finding, build(traits, texts, rewrites), flags)
    except khronos.RejectedError:
        return False


def narrow(case, finding):
    """The case with only a program that fails alone; the whole of it if none does."""
    for number in case.programs if finding.program is None else [finding.program]:
        alone = case.traits, {number: case.programs[number]}, case.rewrites
        if rebuilt_fails(finding, *alone, finding.flags):
            return build(*alone)
    return case


def first_failing_pass(case, finding):
    """The pass with which the recipe starts to fail, or None if it fails with no pass at all."""
    steps = []
    for flag in finding.flags:
        is_recipe = flag in ("-O", "-Os", "--legalize-hlsl")
        listing = harness.run(OPTIMIZER, "passes", flag).text.splitlines() if is_recipe else [flag]
        steps += [line for line in listing if line.startswith("--")]
    if fails_alike(finding, case, ()):
        return None
    passing, failing = 0, len(steps)
    while failing - passing > 1:
        middle = (passing + failing) // 2
        if fails_alike(finding, case, steps[:middle]):
            failing = middle
        else:
            passing = middle
    return steps[failing - 1]


def statements(lines):
    """The line ranges of statements and functions, largest first."""
    depths = [len(line) - len(line.lstrip()) for line in lines]
    ranges = []
    for start, line in enumerate(lines):
        end = start + 1
        if line.count("{") > line.count("}"):
            end = depths.index(depths[start], start + 1) + 1
        is_exit = end > start + 1 and lines[end - 1].endswith(KEEP)
        if not line.endswith(KEEP) and not is_exit and not line.lstrip().startswith("}"):
            ranges.append(range(start, end))
    return sorted(ranges, key=len, reverse=True)


def without_each(items, still_fails):
    for index in reversed(range(len(items))):
        fewer = items[:index] + items[index + 1 :]
        if still_fails(fewer):
            items = fewer
    return items


def without_statements(text, still_fails):
    lines = text.splitlines()
    for _ in range(2):
        removed = set()
        for statement in statements(lines):
            gone = removed | set(statement)
            rest = "\n".join(line for number, line in enumerate(lines) if number not in gone)
            if gone != removed and still_fails(rest):
                removed = gone
        lines = [line for number, line in enumerate(lines) if number not in removed]
    return "\n".join(lines)


def reduce_case(case, finding):
    """A smaller case and list of flags that fail as `finding` says."""
    traits, texts, rewrites = case.traits, dict(case.programs), case.rewrites
    flags = without_each(finding.flags, lambda fewer: fails_alike(finding, case, fewer))

    def fails(texts, rewrites):
        return rebuilt_fails(finding, traits, texts, rewrites, flags)

    rewrites = without_each(rewrites, lambda fewer: fails(texts, fewer))
    for number in () if traits.kind in GRAPH_KINDS else case.programs:
        texts[number] = without_statements(
            texts[number], lambda text, number=number: fails({**texts, number: text}, rewrites)
        )
    return build(traits, texts, rewrites), flags

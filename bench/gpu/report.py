"""Prints how two sets of measurements differ, in the manner of Mesa's shader-db."""

import math
from collections import defaultdict

# From each pipeline or module to the value of each of its measures. Less is better in all.
Figures = dict[str, dict[str, float]]

MUCH_WORSE = 1.1
# A pipeline is much worse if any one of these is.
DECIDING = ["instructions", "cycles", "VGPRs"]
RANKED = [*DECIDING, "compile ms", "SPIR-V instructions", "bytes"]


def ratio(before: float, after: float) -> float:
    return after / before if before else math.inf if after else 1


def print_row(measure: str, pairs: list[tuple[float, float]]) -> None:
    before, after = (sum(column) for column in zip(*pairs))
    ratios = [ratio(*pair) for pair in pairs]
    logs = [math.log(each) for each in ratios if 0 < each < math.inf] or [0]
    print(
        f"  {measure:20}{before:11,.0f}{after:11,.0f}{ratio(before, after) - 1:+9.2%}"
        f"{math.exp(sum(logs) / len(logs)) - 1:+9.2%}{sum(each < 1 for each in ratios):8}"
        f"{sum(each > 1 for each in ratios):6}{sum(each > MUCH_WORSE for each in ratios):7}"
    )


def print_worst(measure: str, pairs: dict[str, tuple[float, float]], count: int) -> None:
    for name in sorted(pairs, key=lambda name: -ratio(*pairs[name]))[:count]:
        before, after = pairs[name]
        if after > before:
            change = ratio(before, after) - 1
            print(f"    worst {measure}: {before:,.0f} -> {after:,.0f} ({change:+.0%}) {name}")


def compare(title: str, base: Figures, ours: Figures, worst: int) -> None:
    """Compares what both have."""
    names = [name for name in ours if name in base]
    print(f"\n{title}: {len(names)} compared")
    if not names:
        return
    table = {
        measure: {name: (base[name][measure], ours[name][measure]) for name in names}
        for measure in ours[names[0]]
        if measure in base[names[0]]
    }
    heads = f"{'before':>11}{'after':>11}{'total':>9}{'geomean':>9}{'helped':>8}{'hurt':>6}"
    print(f"  {'':20}{heads}{'>10%':>7}")
    for measure, pairs in table.items():
        if any(any(pair) for pair in pairs.values()):
            print_row(measure, list(pairs.values()))
    if all(measure in table for measure in DECIDING):
        count = sum(any(ratio(*table[m][name]) > MUCH_WORSE for m in DECIDING) for name in names)
        print(
            f"  over 10% worse in instructions, cycles or VGPRs: {count} ({count / len(names):.1%})"
        )
    for measure in RANKED:
        print_worst(measure, table.get(measure, {}), worst)


def print_left_out(title: str, reasons: dict[str, str]) -> None:
    names = defaultdict(list)
    for name, reason in reasons.items():
        names[reason].append(name)
    if names:
        print(f"\n{title}: {len(reasons)}")
    for reason in sorted(names, key=lambda reason: -len(names[reason])):
        print(f"  {len(names[reason]):4}  {reason} (such as {names[reason][0]})")

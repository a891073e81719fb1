#!/usr/bin/env python3
"""Draws time against module size for both tools, as SVG.

Usage: bench_compare --job opt --table CORPUS... | chart.py > chart.svg
"""

import math
import statistics
import sys
from collections import defaultdict

WIDTH, HEIGHT = 680, 380
LEFT, RIGHT, TOP, BOTTOM = 70, 590, 45, 330
SIZES = {100: "100 B", 1e3: "1 kB", 1e4: "10 kB", 1e5: "100 kB", 1e6: "1 MB"}
MICROSECONDS = {1: "1 µs", 10: "10 µs", 100: "100 µs", 1e3: "1 ms", 1e4: "10 ms"}
MICROSECONDS |= {1e5: "100 ms", 1e6: "1 s", 1e7: "10 s"}
TOOLS = {"spvkit": "#0969da", "spirv-opt": "#bc4c00"}
GROUPS_PER_DECADE = 3

Row = tuple[float, ...]  # bytes, then each tool's microseconds


def place(value: float, scale: dict[float, str], start: float, end: float) -> float:
    low, high = math.log(min(scale)), math.log(max(scale))
    return round(start + (end - start) * (math.log(value) - low) / (high - low), 1)


def x_of(size: float) -> float:
    return place(size, SIZES, LEFT, RIGHT)


def y_of(time: float) -> float:
    return place(time, MICROSECONDS, BOTTOM, TOP)


def label(x: float, y: float, text: str, anchor: str = "middle", color: str = "#24292f") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{color}">{text}</text>'


def read_groups() -> list[list[Row]]:
    """The table's rows, in groups of similar size."""
    groups: dict[int, list[Row]] = defaultdict(list)
    for words in map(str.split, sys.stdin):
        if len(words) >= 7 and words[0].isdigit() and words[1][0].isdigit():
            row = tuple(map(float, words[:3]))
            groups[int(math.log10(row[0]) * GROUPS_PER_DECADE)].append(row)
    if not groups:
        sys.exit("the input holds no table of bench_compare --table")
    return [groups[key] for key in sorted(groups)]


def draw_axes() -> list[str]:
    parts = []
    for size, text in SIZES.items():
        parts.append(f'<path d="M{x_of(size)} {TOP}V{BOTTOM}" stroke="#d8dee4"/>')
        parts.append(label(x_of(size), BOTTOM + 18, text))
    for time, text in MICROSECONDS.items():
        parts.append(f'<path d="M{LEFT} {y_of(time)}H{RIGHT}" stroke="#d8dee4"/>')
        parts.append(label(LEFT - 8, y_of(time) + 4, text, "end"))
    return parts


def draw_tool(groups: list[list[Row]], column: int, name: str) -> list[str]:
    xs = [x_of(statistics.median(row[0] for row in rows)) for rows in groups]
    times = [[row[column] for row in rows] for rows in groups]
    lowest, middle, highest = (
        [f"{x},{y_of(pick(group))}" for x, group in zip(xs, times)]
        for pick in (min, statistics.median, max)
    )
    color = TOOLS[name]
    return [
        f'<polygon points="{" ".join(lowest + highest[::-1])}" fill="{color}" opacity="0.15"/>',
        f'<polyline points="{" ".join(middle)}" fill="none" stroke="{color}" stroke-width="2.5"/>',
        label(xs[-1] + 8, y_of(statistics.median(times[-1])) + 4, name, "start", color),
    ]


def main() -> None:
    groups = read_groups()
    count = sum(map(len, groups))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"',
        '  font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        label(LEFT, 25, f"CPU time of -O on {count:,} modules: median and range", "start"),
        label((LEFT + RIGHT) / 2, BOTTOM + 40, "Size of the module"),
        *draw_axes(),
    ]
    for column, name in enumerate(TOOLS, 1):
        parts += draw_tool(groups, column, name)
    sys.stdout.buffer.write("\n".join([*parts, "</svg>\n"]).encode())


if __name__ == "__main__":
    main()

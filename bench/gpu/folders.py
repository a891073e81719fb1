#!/usr/bin/env python3
"""Compares the GPU code of folders whose modules have the same names, each with those before it."""

import itertools
from pathlib import Path

from comparison import Comparison, argument_parser


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("others", nargs="+", type=Path, help="other forms of the corpus")
    parser.add_argument(
        "--own-layouts",
        action="store_true",
        help="take descriptors, attributes and attachments from each folder, not from the corpus",
    )
    options = parser.parse_args()
    comparison = Comparison(options)
    first = comparison.read(str(options.corpus), options.corpus)
    layout_from = None if options.own_layouts else first
    sides = [first, *(comparison.read(str(each), each, layout_from) for each in options.others)]
    comparison.measure(*sides)
    for base, ours in itertools.combinations(sides, 2):
        comparison.compare(base, ours)
    comparison.track("GPU code", sides[-1].figures)


if __name__ == "__main__":
    main()

"""Checks the optimizer on random programs until stopped, or for --count seeds."""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

from cases import make_case
from checks import check
from reduce import reduce_case

import harness

BATCH = 50


def keep(case, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{case.seed}.comp").write_text(case.source, encoding="utf-8")
    (folder / f"{case.seed}.spv").write_bytes(case.module)
    return folder / f"{case.seed}.spv"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of programs")
    parser.add_argument("--no-run", action="store_true", help="only validate, which is much faster")
    parser.add_argument("--reduce", action="store_true", help="shrink each failure")
    parser.add_argument("--keep", type=Path, default=harness.BUILD / "soak", metavar="FOLDER")
    return parser.parse_args()


def main():
    options = parse_arguments()
    seeds = itertools.islice(itertools.count(options.first), options.count)
    checked = failed = not_run = 0
    while batch := list(itertools.islice(seeds, BATCH)):
        cases = {seed: make_case(seed, options.scale) for seed in batch}
        with tempfile.TemporaryDirectory() as folder:
            failures = check(cases.values(), Path(folder), run=not options.no_run)
        for failure in failures:
            case, flags = cases[failure.seed], failure.flags
            if options.reduce:
                case, flags = reduce_case(case, failure)
            print(f"{failure}\n    spvkit opt {' '.join(flags)} {keep(case, options.keep)}")
        checked += len(batch)
        failed += sum(not failure.is_the_drivers for failure in failures)
        not_run += len({failure.seed for failure in failures if failure.is_the_drivers})
        print(f"{checked} programs, up to seed {batch[-1]}: {failed} failures", end="")
        print(f", {not_run} that the driver could not run", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

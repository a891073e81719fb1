"""Checks spvkit on random programs and pipelines until stopped, or on --count programs."""

import argparse
import collections
import functools
import gc
import itertools
import multiprocessing
import os
import re
import shlex
import signal
import sys
import tempfile
import time
from pathlib import Path

from blame import judge
from cases import make_case
from checks import Trial, check_on_driver, suits_drivers
from kinds import KINDS, PROGRAMS, kind_of

import harness

BATCH = 52  # modules that a process takes at once
PROGRESS_SECONDS = 30
PIPELINE_CHECKER = harness.ROOT / "tests/pipeline/wide.py"
BEYOND_SWIFTSHADER = {
    "widths",
    "reconvergence",
    "images",
    "addresses",
    "overlays",
    "variable-pointers",
}
COLUMNS = ["programs", "failed", "undecided", "on a driver", "driver undecided", "driver suspected"]


def driver_of(traits, options):
    """The driver that runs a module too, if any. SwiftShader has few of the optional features."""
    is_its_turn = options.driver_every and traits.seed // len(KINDS) % options.driver_every == 0
    if not is_its_turn or not suits_drivers(traits):
        return None
    return "lavapipe" if traits.features & BEYOND_SWIFTSHADER else "swiftshader"


def start_process():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # a module is many small objects, with few cycles


def check_pipelines(options, seeds):
    """Returns how many of the batch's seeds made a pipeline too, and the report if any failed.

    Three batches in four have work to move; the others have more types and options."""
    count = 0 if options.kind else min(options.pipelines, len(seeds))
    if not count:
        return 0, None
    command = [sys.executable, PIPELINE_CHECKER, "--seeds", seeds[0], seeds[0] + count]
    command += ["--rounds", 2, *["--moves"] * (seeds[0] // BATCH % 4 < 3)]
    result = harness.run(*command, status=None, timeout=None)
    again = shlex.join(map(str, [*command, "--keep", "FOLDER"]))
    return count, f"{result.text}{result.stderr}    again: {again}" if result.returncode else None


def check_batch(options, seeds):
    """Returns the seeds, those that went to a driver, the findings, and the pipelines' outcome."""
    findings, waiting = [], collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            case = make_case(seed, options.scale)
            driver = driver_of(case.traits, options)
            trial = Trial(case, Path(folder, str(seed) if driver else "last"))
            findings += trial.findings
            if driver and not trial.findings:
                waiting[driver].append(trial)
        for driver, trials in waiting.items():
            findings += check_on_driver(driver, trials)
    on_drivers = [trial.case.traits.seed for trials in waiting.values() for trial in trials]
    return seeds, on_drivers, findings, check_pipelines(options, seeds)


class Tally:
    """Counts programs by kind. A finding that concerns a whole module counts for all in it."""

    def __init__(self, options):
        self.options = options
        self.start = time.monotonic()
        self.counts = {column: collections.Counter() for column in COLUMNS}
        self.counted = set()
        self.sorts = collections.defaultdict(list)  # the seeds of the findings of each
        self.pipelines = self.failed_pipeline_batches = 0

    def total(self, column):
        return sum(self.counts[column].values())

    def count(self, column, seed, program=None):
        for number in range(PROGRAMS) if program is None else [program]:
            self.counts[column][kind_of(seed)] += (column, seed, number) not in self.counted
            self.counted.add((column, seed, number))

    def add_batch(self, seeds, on_drivers, findings, pipelines):
        self.add_pipelines(*pipelines)
        for column, listed in (("programs", seeds), ("on a driver", on_drivers)):
            for seed in listed:
                self.counts[column][kind_of(seed)] += PROGRAMS
        for finding in findings:
            self.count(self.column_of(finding), finding.seed, finding.program)

    def add_pipelines(self, count, failure):
        self.pipelines += count
        if failure:
            self.failed_pipeline_batches += 1
            print(f"{time.monotonic() - self.start:.0f} s: pipeline {failure}", flush=True)

    def column_of(self, finding):
        """Reports a finding too, unless enough of its sort have been."""
        gist = re.sub(r"\d+", "N", finding.message.partition("\n")[0])
        by_interpreter = finding.oracle == "interpreter"
        if finding.verdict == "undecided":
            self.sorts[f"undecided by {finding.oracle}: {gist}"].append(finding.seed)
            return "undecided" if by_interpreter else "driver undecided"
        where = "" if by_interpreter else f" on {finding.oracle}"
        sort = f"{finding.verdict}{where}, {kind_of(finding.seed)}: {gist}"
        self.sorts[sort].append(finding.seed)
        if by_interpreter and len(self.sorts[sort]) > self.options.reports:
            return "failed"
        return "failed" if self.report(finding) else "driver suspected"

    def report(self, finding):
        options, seconds = self.options, time.monotonic() - self.start
        name = "-".join([str(finding.seed), str(sum(map(len, self.sorts.values())))])
        case = make_case(finding.seed, options.scale)
        judgement = judge(case, finding, options.keep / name, options.reduce)
        flags = ["--first", finding.seed, "--count", 1, "--scale", options.scale, "--reduce"]
        flags += ["--driver-every", options.driver_every]
        again = shlex.quote(" ".join(map(str, flags)))
        print(
            f"{seconds:.0f} s: {judgement.report}\n    again: make soak SOAK_FLAGS={again}",
            flush=True,
        )
        return judgement.is_ours

    def progress(self):
        counts = ", ".join(f"{self.total(column)} {column}" for column in COLUMNS[:3])
        return f"{time.monotonic() - self.start:.0f} s: {counts}"

    def summary(self):
        rows = [["kind", *COLUMNS]]
        rows += [[kind, *(self.counts[column][kind] for column in COLUMNS)] for kind in KINDS]
        rows.append(["all", *map(self.total, COLUMNS)])
        lines = [
            f"{name:<18}" + "".join(f"{n:>{len(title) + 2}}" for n, title in zip(row, COLUMNS))
            for name, *row in rows
        ]
        lines += [
            f"{len(seeds):>6}  {sort} (first: seed {seeds[0]})"
            for sort, seeds in sorted(self.sorts.items())
        ]
        failures = self.failed_pipeline_batches
        lines.append(f"{self.pipelines} pipelines, with faults in {failures} batches")
        each = 1000 * sum(os.times()[:4]) / max(self.total("programs"), 1)
        return "\n".join([*lines, f"{self.progress()}; {each:.1f} ms of CPU a program"])


def parse_arguments(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--first", type=int, default=0, metavar="SEED", help=f"a seed has {PROGRAMS} programs")
    add("--count", type=int, metavar="PROGRAMS")
    add("--kind", action="append", choices=KINDS, help="only these kinds")
    add("--scale", type=int, default=1, help="multiplies the size of programs")
    add("--jobs", type=int, default=os.cpu_count(), help="processes")
    add(
        "--driver-every",
        type=int,
        default=80,
        metavar="N",
        help="also run one module in N on a driver; 0 for none",
    )
    add(
        "--pipelines",
        type=int,
        default=16,
        metavar="N",
        help=f"also check N random pipelines for each {BATCH} seeds, unless --kind is given",
    )
    add("--reports", type=int, default=2, metavar="N", help="save and report N failures of a sort")
    add("--reduce", action="store_true", help="shrink each failure that is reported")
    add("--keep", type=Path, default=harness.BUILD / "soak", metavar="FOLDER")
    return parser.parse_args(arguments)


def batches(options):
    seeds = (s for s in itertools.count(options.first) if kind_of(s) in (options.kind or KINDS))
    seeds = itertools.islice(seeds, options.count and -(-options.count // PROGRAMS))
    while batch := list(itertools.islice(seeds, BATCH)):
        yield batch


def soak(options, tally):
    """Keeps each process a few batches ahead, and takes the results in the order of the seeds."""
    check, shown = functools.partial(check_batch, options), time.monotonic()
    with multiprocessing.Pool(options.jobs, start_process) as pool:
        started = (pool.apply_async(check, [batch]) for batch in batches(options))
        running = collections.deque(itertools.islice(started, 8 * options.jobs))
        while running:
            tally.add_batch(*running.popleft().get())
            running.extend(itertools.islice(started, 1))
            if time.monotonic() - shown > PROGRESS_SECONDS:
                print(tally.progress(), flush=True)
                shown = time.monotonic()
        pool.close()
        pool.join()


def main(arguments=None):
    options = parse_arguments(arguments)
    tally = Tally(options)
    try:
        soak(options, tally)
    except KeyboardInterrupt:
        print("stopped")
    print(tally.summary())
    return 1 if tally.total("failed") or tally.failed_pipeline_batches else 0


if __name__ == "__main__":
    sys.exit(main())

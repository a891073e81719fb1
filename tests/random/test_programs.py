"""A fixed share of each kind of random program, and proof that the checks on them can fail."""

import re
import sys
from pathlib import Path

from cases import make_case
from checks import Trial, check_on_driver, suits_drivers
from kinds import KINDS, PROGRAMS
from oracles import DRIVERS, ask_driver, interpret

import harness
from khronos import assemble, disassemble

MODULES = 10  # of each kind
HINT = "to shrink one: make soak SOAK_FLAGS='--first SEED --count 1 --reduce'"


def seeds_of(kind, count):
    return range(KINDS.index(kind), count * len(KINDS), len(KINDS))


class RandomPrograms(harness.TestCase):
    def trials(self, seeds):
        return [Trial(make_case(seed), self.folder / str(seed)) for seed in seeds]

    def assert_none(self, findings):
        self.assertFalse(findings, "\n".join(["", *map(str, findings), HINT]))

    def test_optimized_programs_are_valid_and_compute_the_same(self):
        for kind in KINDS:
            with self.subTest(kind):
                trials = self.trials(seeds_of(kind, MODULES))
                self.assert_none([finding for trial in trials for finding in trial.findings])

    def test_drivers_find_them_the_same(self):
        trials = [t for t in self.trials(range(len(KINDS))) if suits_drivers(t.case.traits)]
        for driver in DRIVERS:
            with self.subTest(driver):
                findings = check_on_driver(driver, trials)
                self.assert_none([f for f in findings if f.verdict == "different"])
                self.assertLess(len({finding.seed for finding in findings}), len(trials))

    def test_a_seed_always_gives_the_same_module(self):
        """Another process has other string hashes, and so another order of sets."""
        harness.require_pinned_tools()
        seeds = range(len(KINDS))
        script = f"import cases\nfor seed in {seeds}: print(cases.make_case(seed).module.hex())"
        other = harness.run(sys.executable, "-c", script, cwd=Path(__file__).parent).text.split()
        self.assertEqual(other, [make_case(seed).module.hex() for seed in seeds])

    def test_wrong_arithmetic_is_noticed(self):
        pairs = []
        for seed in range(len(KINDS)):
            module = make_case(seed).module
            wrong = re.sub(r"(OpConstant %\d+) 31\b", r"\1 15", disassemble(module))  # the hash's
            paths = [self.write(f"{seed}.spv", module)]
            paths.append(self.write(f"{seed}.wrong.spv", assemble(wrong, module[5])))
            changed = sum(a != b for a, b in zip(*interpret(*paths)))
            self.assertGreater(changed, PROGRAMS // 2, KINDS[seed])
            pairs.append(paths)
        self.assertEqual(ask_driver("lavapipe", pairs[:1])[0][0], "different")

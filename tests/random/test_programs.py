"""A fixed range of random programs, and proof that the checks on them can fail."""

import re
import sys
from pathlib import Path

from cases import make_case
from checks import check, verify

import harness
from khronos import assemble, disassemble

SEEDS = range(200)


class RandomPrograms(harness.TestCase):
    def test_optimized_programs_are_valid_and_compute_the_same(self):
        failures = check([make_case(seed) for seed in SEEDS], self.folder)
        hint = "to shrink one: make soak SOAK_FLAGS='--first SEED --count 1 --reduce'"
        self.assertFalse(failures, "\n".join(["", *map(str, failures), hint]))

    def test_a_seed_always_gives_the_same_module(self):
        """Another process has other string hashes, and so another order of sets."""
        harness.require_pinned_tools()
        script = "import cases\nfor seed in range(10): print(cases.make_case(seed).module.hex())"
        other = harness.run(sys.executable, "-c", script, cwd=Path(__file__).parent).text.split()
        self.assertEqual(other, [make_case(seed).module.hex() for seed in range(10)])

    def test_wrong_arithmetic_is_noticed(self):
        for seed in range(5):
            module = make_case(seed).module
            wrong = re.sub(r"(OpConstant %\d+) 31\b", r"\1 15", disassemble(module))  # the hash's
            self.write(f"right/{seed}.spv", module)
            self.write(f"wrong/{seed}.spv", assemble(wrong, module[5]))
        kinds = [kind for _, kind, _ in verify(self.folder / "right", self.folder / "wrong")]
        self.assertEqual(kinds, ["different"] * 5)

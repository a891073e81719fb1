"""Seeded faults and random modules get the same verdicts from us as from spirv-val."""

import harness
from validate import generate, peer


class Agreement(harness.TestCase):
    def test_mutants(self):
        modules = [*harness.shaders(), *sorted((harness.ROOT / "tests/hlsl").rglob("*.ref.spv"))]
        disagreements, totals = peer.compare(modules, mutants=10)
        caught, invalid, refused, valid = totals["mutants"]
        shown = "\n".join(disagreements)
        self.assertEqual(totals["originals"][2], 0, shown)
        self.assertGreater(invalid, 1000)
        self.assertGreaterEqual(caught, 0.99 * invalid, shown)
        # A few mutants break a rule of the specification that spirv-val does not check.
        self.assertLessEqual(refused, 0.01 * valid, shown)

    def check_generated(self, make):
        for seed in range(400):
            self.write(f"text/{seed}.spvasm", make(seed))
        self.spvkit("as", "--target-env", "spv1.5", "text", "--out-dir", "binary")
        disagreements, totals = peer.compare(sorted((self.folder / "binary").iterdir()))
        self.assertEqual(disagreements, [])
        _, invalid, _, valid = totals["originals"]
        self.assertGreater(min(invalid, valid), 100)

    def test_control_flow(self):
        self.check_generated(generate.control_flow)

    def test_block_layout(self):
        self.check_generated(generate.block_layout)

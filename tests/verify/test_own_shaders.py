"""The checks of corpus.py, on the project's own shaders."""

import corpus

import harness


class OwnShaders(harness.TestCase):
    def setUp(self):
        super().setUp()
        runnable = [path for path in harness.shaders() if not path.name.startswith("path.")]
        self.pairs = corpus.optimize(runnable, self.folder)

    def test_each_equals_its_optimized_form(self):
        self.assertEqual(corpus.check_same(self.pairs, self.folder), (len(self.pairs), 0))

    def test_faults_in_their_arithmetic_are_caught(self):
        loopless = [pair for pair in self.pairs if pair[0].name.startswith(("mobile", "pbr.vert"))]
        caught, made = corpus.check_mutants(loopless, self.folder, 4, 0)
        self.assertGreaterEqual(made, 6)
        self.assertGreaterEqual(caught, made - 1)

    def test_spirv_cross_takes_what_it_took(self):
        taken, lost = corpus.check_cross(self.pairs, corpus.CROSS_TARGETS["Metal"])
        self.assertGreater(taken, len(self.pairs) / 2)
        self.assertEqual(lost, 0)

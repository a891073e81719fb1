"""What every build for another platform must do: give the native build's bytes."""

import shutil

import harness
from harness import ROOT


class SameBytes:
    """A mix-in for harness.TestCase. `foreign` runs the other build in `self.folder`."""

    def assert_same(self, *arguments, status=0):
        """Both builds must leave the same files in out/, and print the same."""
        outcomes = []
        for program in (self.spvkit, self.foreign):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            (self.folder / "out").mkdir()
            result = program(*arguments, status=status)
            files = {name: (self.folder / "out" / name).read_bytes() for name in self.files("out")}
            self.assertTrue(files or result.stdout)
            outcomes.append({**files, "stdout": result.stdout, "stderr": result.stderr})
        native, foreign = outcomes
        names = native.keys() | foreign.keys()
        self.assertEqual(sorted(n for n in names if native.get(n) != foreign.get(n)), [])

    def copy(self, folder, root, pattern):
        for path in root.glob(pattern):
            self.write(f"{folder}/{path.relative_to(root)}", path)

    def test_optimizer(self):
        self.copy("in", harness.BUILD, "shaders*/*.spv")
        self.copy("in", ROOT / "tests/hlsl", "**/*.ref.spv")
        for recipe in ("-O", "-Os"):
            with self.subTest(recipe):
                self.assert_same("opt", recipe, "-j2", "in", "--out-dir", "out")

    def test_legalization(self):
        self.copy("in", ROOT / "tests/hlsl", "real/*.raw.spv")
        self.assert_same("opt", "--legalize-hlsl", "--skip-validation", "in", "--out-dir", "out")

    def test_folding(self):
        """The tests of the passes hold the edge cases of arithmetic, and a few invalid modules."""
        self.copy("text", ROOT / "tests/passes", "**/*.spvasm")
        self.assert_same("as", "text", "--out-dir", "out")
        (self.folder / "out").rename(self.folder / "in")
        self.assert_same("opt", "-O", "in", "--out-dir", "out", status=None)

    def test_text(self):
        self.copy("in", harness.BUILD, "shaders*/*.spv")
        self.assert_same("dis", "in", "--out-dir", "out")
        (self.folder / "out").rename(self.folder / "text")
        self.assert_same("as", "text", "--out-dir", "out")
        self.assert_same("reflect", "in/shaders/pbr.frag.spv")

    def test_dxil(self):
        self.copy("in", ROOT / "tests/hlsl", "[frs]*/*.dxil")
        self.assert_same("dxil", "in", "--out-dir", "out")

    def test_link_and_pipeline(self):
        self.copy(".", harness.BUILD / "shaders", "pbr.*.spv")
        stages = ["pbr.vert.spv", "pbr.frag.spv"]
        self.assert_same("link", *stages, "-O", "-o", "out/linked.spv")
        self.assert_same("pipeline", *stages, "--out-dir", "out", "--report", "out/report.json")

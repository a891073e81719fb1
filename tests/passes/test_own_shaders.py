"""Every shader of the project, through -O and through each of its passes alone."""

import shutil

from same_code import code_of

import harness

HLSL = harness.ROOT / "tests/hlsl"
HLSL_FLAGS = ["--scalar-block-layout"]
RAW_FLAGS = ["--scalar-block-layout", "--before-hlsl-legalization"]
NOT_VALID = {"ps_evaluate_attribute.raw.spv"}


def hlsl(kind, libraries=False):
    paths = sorted(HLSL.glob(f"*/*.{kind}.spv"))
    return [
        p for p in paths if (p.parent.name == "library") == libraries and p.name not in NOT_VALID
    ]


class OwnShaders(harness.TestCase):
    def copy(self, paths):
        (self.folder / "in").mkdir()
        for path in paths:
            shutil.copy(path, self.folder / "in")

    def check_valid(self, paths, env, flags):
        harness.require_pinned_tools()
        self.copy(paths)
        unchanged = {path.read_bytes() for path in paths}
        for flag in ["-O", "-Os", *harness.standard_passes()]:
            output = self.folder / "out" / flag.lstrip("-")
            self.spvkit("opt", "--target-env", env, *flags, flag, "in", "--out-dir", output)
            for path in [output / path.name for path in paths]:
                if path.read_bytes() in unchanged:
                    path.unlink()
        harness.run(harness.tool("spirv-val"), "--target-env", env, *flags, self.folder / "out")

    def test_glsl_stays_valid(self):
        self.check_valid(
            harness.shaders() + harness.shaders(folder="shaders-debug"), "vulkan1.3", []
        )

    def test_legal_hlsl_stays_valid(self):
        self.check_valid(hlsl("ref"), "vulkan1.3", HLSL_FLAGS)

    def test_raw_hlsl_stays_valid(self):
        self.check_valid(hlsl("raw"), "vulkan1.3", RAW_FLAGS)

    def test_libraries_stay_valid(self):
        self.check_valid(hlsl("ref", True) + hlsl("raw", True), "spv1.5", RAW_FLAGS)

    def test_raw_hlsl_becomes_legal(self):
        harness.require_pinned_tools()
        self.copy(hlsl("raw") + [HLSL / "stages" / name for name in NOT_VALID])
        flags = ["--target-env", "vulkan1.3", *HLSL_FLAGS]
        self.spvkit("opt", *flags, "--legalize-hlsl", "in", "--out-dir", "out")
        harness.run(harness.tool("spirv-val"), *flags, self.folder / "out")

    def test_legalized_hlsl_runs_as_that_of_dxc(self):
        harness.require_pinned_tools()
        raw = [path for path in hlsl("raw") if path.parent.name in ("flow", "memory")]
        recipe = ["--legalize-hlsl", "-O", "--trim-capabilities", *HLSL_FLAGS]
        self.spvkit("opt", *recipe, *raw, "--out-dir", "out")
        pairs = [(p.with_name(f"{p.name.split('.')[0]}.ref.spv"), f"out/{p.name}") for p in raw]
        harness.verify(*HLSL_FLAGS, "--rounds", "3", "--pairs", *sum(pairs, ()), cwd=self.folder)

    def test_compute_shaders_compute_the_same(self):
        self.copy(p for p in harness.shaders("*.comp") if p.name != "linked_list.comp.spv")
        self.spvkit("opt", "-O", "in", "--out-dir", "out")
        harness.verify("in", "out", cwd=self.folder)

    def test_debug_information_does_not_change_the_code(self):
        debug = harness.shaders(folder="shaders-debug")
        plain = [harness.shaders(path.name.rsplit(".", 2)[0])[0] for path in debug]
        self.spvkit("opt", "-O", "--strip-debug", *debug, *set(plain), "--out-dir", "out")
        for ours, theirs in zip(debug, plain):
            with self.subTest(ours.name):
                self.assertEqual(
                    code_of(self.folder / "out" / ours.name),
                    code_of(self.folder / "out" / theirs.name),
                )

    def test_output_depends_on_nothing_but_the_input(self):
        """Not on addresses, the locale, the number of threads or what a thread did before."""
        self.copy(harness.shaders() + harness.shaders(folder="shaders-debug"))
        self.spvkit("opt", "-O", "-j", "1", "in", "--out-dir", "one")
        other = {
            **harness.with_pinned_libraries(),
            "LC_ALL": "de_DE.UTF-8",
            "MALLOC_PERTURB_": "165",
        }
        self.spvkit("opt", "-O", "-j", "5", "in", "--out-dir", "five", env=other)
        for path in (self.folder / "one").iterdir():
            self.assertEqual(
                path.read_bytes(), (self.folder / "five" / path.name).read_bytes(), path
            )

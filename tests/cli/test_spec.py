"""--spec by name, and the warning about a constant that no input has."""

import harness

SIZED = """#version 450
layout(local_size_x_id = 1) in;
layout(constant_id = 1) const uint WIDTH = 4;
layout(constant_id = 2) const float GAIN = 1.0;
layout(binding = 0) buffer B { float o; };
void main() { o = GAIN * WIDTH; }"""
UNKNOWN = "warning: --spec: no input has a specialization constant"


class Spec(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.module = harness.compile_glsl(SIZED)
        self.write("in/sized.spv", self.module)
        self.write("in/plain.spv", harness.minimal_module())

    def opt(self, *flags, **options):
        return self.spvkit("opt", *flags, "-", "-o", "-", stdin=self.module, **options)

    def test_a_name_does_what_its_id_does(self):
        for before in [[], ["--strip-debug"], ["-O", "--strip-debug"]]:
            named = self.opt(*before, "--spec", "WIDTH=8", "--spec=GAIN=2.5")
            self.assertEqual(named.stderr, "")
            self.assertEqual(named.stdout, self.opt(*before, "--spec", "1=8,2=2.5").stdout)
            self.assertNotIn("SpecId", harness.disassemble(named.stdout))

    def test_bad_keys_and_values_are_wrong_calls(self):
        for value, message in [
            ("GAIN=true", "specialization constant GAIN takes"),
            ("GAIN=much", "id or name and value"),
            ("GAIN", "id or name and value"),
            ("=1", "id or name and value"),
            ("-1=1", "id or name and value"),
            ("4294967296=1", "id or name and value"),
        ]:
            stderr = self.opt(f"--spec={value}", status=2).stderr
            self.assertIn(message, stderr)
            self.assertNotIn("warning", stderr)

    def test_what_the_input_lacks_is_warned_of(self):
        self.write("recipe", "--spec gain=2")
        result = self.opt("--spec", "9=1 GAIN=2", "--recipe", "recipe")
        self.assertEqual(
            result.stderr,
            f"spvkit: {UNKNOWN} with the id '9'\nspvkit: {UNKNOWN} named 'gain'\n",
        )
        self.assertIn("OpConstant %float 2", harness.disassemble(result.stdout))

    def test_one_input_of_many_is_enough(self):
        result = self.spvkit("opt", "--spec", "GAIN=2", "in", "--out-dir", "out", "--werror")
        self.assertEqual(result.stderr, "")
        result = self.spvkit("opt", "--spec", "7=2", "in", "--out-dir", "out")
        self.assertEqual(result.stderr.count(UNKNOWN), 1)

    def test_under_werror_nothing_is_written(self):
        dxil = min((harness.ROOT / "tests").rglob("*.dxil"))
        before = self.files()
        for command in [
            ["opt", "in", "--out-dir", "out"],
            ["link", "in/sized.spv", "-o", "out"],
            ["dxil", dxil, "-o", "out"],
        ]:
            result = self.spvkit(*command, "--spec", "7=2", "--werror", status=1)
            self.assertIn("error: --spec: no input has", result.stderr)
            self.assertEqual(self.files(), before)

    def test_a_manifest(self):
        for name, constant in [("a", "layout(constant_id = 0)"), ("b", "")]:
            source = f"""#version 450
                {constant} const float Z = 1; void main() {{ gl_Position = vec4(Z); }}"""
            self.write(f"{name}.spv", harness.compile_glsl(source, stage="vert"))
        self.write("list", "a.spv\nb.spv --spec 0=1\n")
        flags = ["--manifest", "list", "--spec", "Z=2", "--spec", "Y=2"]
        for mode in ("--check", "--out-dir=out"):
            self.assertEqual(
                self.spvkit("pipeline", *flags, mode).stderr,
                f"list:2: {UNKNOWN} with the id '0'\nspvkit: {UNKNOWN} named 'Y'\n",
            )
        self.assertNotIn("SpecId", harness.disassemble(self.folder / "out/a/a.spv"))

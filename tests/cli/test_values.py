"""How values are read: numbers, the words of a recipe file, and topics of help."""

import subprocess
import unittest
from pathlib import Path

import harness

STAGES = [harness.BUILD / "shaders/pbr.vert.spv", harness.BUILD / "shaders/pbr.frag.spv"]
DXIL = harness.ROOT / "tests/hlsl/stages/lit_ps.dxil"


class Numbers(harness.TestCase):
    def test_each_is_decimal_and_held_to_its_range(self):
        harness.shaders()
        check = ["pipeline", "--check", *STAGES]
        dxil = ["dxil", DXIL, "-o", "out", "-fvk-bind-globals", "0"]
        for words, largest in [
            ([*check, "-j"], 1024),
            ([*check, "--vertex-inputs"], 63),
            ([*check, "--color-attachments"], 31),
            (dxil, 2**32 - 2),
        ]:
            with self.subTest(words[-1]):
                self.spvkit(*words, f"0{largest}")
                for bad in (largest + 1, 2**64 + 1, "0x1", "+1", "1x"):
                    self.assertIn(f"{bad}'", self.spvkit(*words, bad, status=2).stderr)

    def test_groups_are_decimal_too(self):
        harness.shaders()
        for bad in ("0x1", "0", "1,", "1,1,1,1", 2**32):
            result = self.spvkit("verify", STAGES[0], STAGES[0], "--groups", bad, status=2)
            self.assertIn("'--groups' takes up to three counts", result.stderr)

    def test_a_shift_does_not_wrap_a_binding_round(self):
        source = harness.ROOT / "tests/dxil/shaders/memory.dxil"  # it has u1
        self.spvkit("dxil", source, "-o", "out", "-fvk-u-shift", 2**32 - 3, "all")
        result = self.spvkit(
            "dxil", source, "-o", "out", "-fvk-u-shift", 2**32 - 2, "all", status=1
        )
        self.assertIn("the binding of 'Out' (u1) would be above", result.stderr)


class SideFiles(harness.TestCase):
    def test_a_depfile_does_not_replace_the_output(self):
        harness.shaders()
        result = self.spvkit("opt", STAGES[0], "-o", "out", "--depfile", "out", status=1)
        self.assertIn("'--depfile' names a file that is also an output", result.stderr)
        self.assertEqual((self.folder / "out").read_bytes(), STAGES[0].read_bytes())

    def test_a_report_does_not_replace_a_stage(self):
        harness.shaders()
        self.write("manifest", " ".join(f'"{stage}"' for stage in STAGES) + " --out-dir both")
        for inputs in (
            [*STAGES, "--out-dir", "out/both"],
            ["--manifest=manifest", "--out-dir=out"],
        ):
            result = self.spvkit("pipeline", *inputs, "--report=out/both/pbr.vert.spv", status=1)
            self.assertIn("'--report' names a file that is also an output", result.stderr)
            self.assertFalse((self.folder / "out").exists())


class RecipeFiles(harness.TestCase):
    def test_a_plain_word_is_the_value_of_the_flag_before_it(self):
        self.write("recipe", "--inline size --ssa --spec 1=-2 --target-env vulkan1.3 --point here")
        self.assertEqual(
            self.spvkit("passes", "--recipe", "recipe").text.splitlines()[1:],
            ["--inline=size", "--ssa", "--spec=1=-2", "--point=here"],
        )

    def test_a_word_that_is_no_value_is_refused(self):
        for text, message in [
            ("--stats yes", "'--stats' takes no value"),
            ("--werror yes", "'--werror' takes no value"),
            ("--revisit --ssa", "'--revisit' needs a value"),
            ("-O shader.spv", "unknown option 'shader.spv'"),
        ]:
            with self.subTest(text):
                self.write("recipe", text)
                self.assertIn(message, self.spvkit("passes", "--recipe", "recipe", status=2).stderr)


class Printing(harness.TestCase):
    def test_an_option_is_no_topic_of_help(self):
        self.assertEqual(self.spvkit("help", "--help").text, self.spvkit("--help").text)

    @unittest.skipUnless(Path("/dev/full").exists(), "no /dev/full")
    def test_a_pipeline_fails_if_its_table_cannot_be_written(self):
        harness.shaders()
        command = [harness.SPVKIT, "pipeline", *STAGES, "--out-dir", self.folder]
        with open("/dev/full", "wb") as full:
            result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"<stdout>: error: cannot write", result.stderr)

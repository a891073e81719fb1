"""What users keep from a release still works. A folder holds what one format version wrote.

Those files are never made again: a new version gets a new folder."""

import json
import re
import shutil
from pathlib import Path

import harness

V1 = Path(__file__).with_name("v1")
MAY_IMPROVE = {"after", "message"}


class Stored(harness.TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(V1, self.folder, dirs_exist_ok=True)

    def assert_computes_as_whole(self, name):
        harness.validate(self.folder / name, env="vulkan1.1")
        self.spvkit("verify", "counter.comp.spv", name, env=harness.with_pinned_libraries())

    def assert_keeps(self, now, then, path=""):
        """Later reports may add fields."""
        self.assertIs(type(now), type(then), path)
        if isinstance(then, dict):
            for key, value in then.items():
                self.assertIn(key, now, path)
                if key not in MAY_IMPROVE:
                    self.assert_keeps(now[key], value, f"{path}.{key}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), path)
            for index, (new, old) in enumerate(zip(now, then)):
                self.assert_keeps(new, old, f"{path}[{index}]")
        else:
            self.assertEqual(now, then, path)

    def assert_report(self, text, name):
        self.assert_keeps(json.loads(text), json.loads((V1 / name).read_bytes()))

    def test_stored_modules_link_with_each_other(self):
        self.spvkit("link", "program.spv", "library.spv", "-o", "linked.spv")
        self.assert_computes_as_whole("linked.spv")

    def test_a_stored_library_shares_state_with_a_new_cut(self):
        self.spvkit("lib", "counter.comp.spv", "--import", "scramble(*", "-o", "new.spv")
        self.spvkit("link", "new.spv", "library.spv", "-o", "linked.spv")
        self.assert_computes_as_whole("linked.spv")

    def test_recipes(self):
        for recipe in ("printed.recipe", "edited.recipe"):
            with self.subTest(recipe):
                self.spvkit("opt", "--recipe", recipe, "counter.comp.spv", "-o", "out.spv")
                self.assertNotIn("OpFunctionCall", harness.disassemble(self.folder / "out.spv"))
                self.assert_computes_as_whole("out.spv")

    def test_manifest_and_its_report(self):
        self.spvkit("pipeline", "--manifest", "pipelines.txt", "--out-dir", "out", "--report", "r")
        self.assert_report((self.folder / "r").read_bytes(), "pipelines.json")
        self.assertEqual(len(self.files("out")), 4)

    def test_reflection(self):
        self.assert_report(self.spvkit("reflect", "stage.vert.spv").text, "vertex.json")
        self.assert_report(self.spvkit("reflect", "stage.frag.spv").text, "fragment.json")
        self.assert_report(self.spvkit("reflect", "library.spv").text, "library.json")

    def test_validation_report(self):
        result = self.spvkit("val", "--format", "json", "invalid.spvasm", status=1)
        self.assert_report(result.text, "validation.json")

    def test_no_flag_has_gone(self):
        for line in (V1 / "flags.txt").read_text().splitlines():
            command, flags = line.split(": ")
            listing = self.spvkit(*command.split()).text
            self.assertEqual(set(flags.split()) - set(re.findall(r"-[\w-]+", listing)), set())

    def test_no_public_name_has_gone(self):
        headers = "".join(path.read_text() for path in (harness.ROOT / "include/spvkit").iterdir())
        names = (V1 / "names.txt").read_text().split()
        self.assertEqual(set(names) - set(re.findall(r"\w+", headers)), set())

"""SPVKIT_SPIRV_HEADERS gives a build the grammar of a user's own SPIRV-Headers."""

import json
import sys

import harness

PINNED = harness.TOOLS / "headers/include/spirv/unified1"
GENERATOR = harness.ROOT / "tools/generate_grammar.py"
NEW_OPCODE = {"opname": "OpNewerThanUs", "opcode": 9999, "class": "Reserved", "version": "None"}


class Grammar(harness.TestCase):
    def headers(self, change):
        """A copy of the pinned grammars, after `change` has had the core's instructions."""
        if not PINNED.exists():
            self.skipTest("needs the pinned SPIRV-Headers")
        for path in PINNED.glob("*.grammar.json"):
            self.write(f"headers/{path.name}", path)
        core = json.loads((PINNED / "spirv.core.grammar.json").read_bytes())
        core["instructions"] = change(core["instructions"])
        return self.write("headers/spirv.core.grammar.json", json.dumps(core)).parent

    def test_the_build_takes_the_new_tables_and_leaves_the_sources(self):
        headers = self.headers(lambda instructions: [*instructions, NEW_OPCODE])
        build = self.folder / "build"
        harness.run("cmake", "-S", harness.ROOT, "-B", build, f"-DSPVKIT_SPIRV_HEADERS={headers}")
        header = (build / "grammar/spirv/spirv.gen.h").read_text()
        self.assertIn("OpNewerThanUs = 9999", header)
        self.assertIn("OpBitcastExtractEXT", header)  # from the supplement
        self.assertNotIn("OpNewerThanUs", (harness.ROOT / "src/spirv/spirv.gen.h").read_text())

        commands = json.loads((build / "compile_commands.json").read_bytes())
        tables = [entry["file"] for entry in commands if entry["file"].endswith("tables.gen.c")]
        self.assertEqual(tables, [str(build / "grammar/spirv/tables.gen.c")])
        for entry in commands:
            before, sources, _ = entry["command"].partition(f"-I{harness.ROOT / 'src'} ")
            self.assertTrue(not sources or f"-I{build / 'grammar'} " in before, entry["file"])

    def test_old_headers_are_refused_by_name(self):
        headers = self.headers(lambda all_: [i for i in all_ if i["opname"] != "OpAbortKHR"])
        result = harness.run(sys.executable, GENERATOR, headers, self.folder / "out", status=1)
        self.assertIn("too old: they lack OpAbortKHR", result.stderr)
        self.assertFalse((self.folder / "out").exists())

"""The program under the names of Khronos' tools, beside those tools."""

import harness


class Names(harness.TestCase):
    def setUp(self):
        super().setUp()
        harness.require_pinned_tools()
        self.module = harness.minimal_module()
        self.text = harness.disassemble(self.module).encode()
        self.write("a.spv", self.module)
        self.write("a.spvasm", self.text)
        self.write("bad", "not what it should be\n\n\n")

    def outcome(self, program, words, stdin):
        """The status, whether it printed a result, and the files that it made."""
        before = set(self.files())
        result = harness.run(program, *words, stdin=stdin, cwd=self.folder, status=None)
        made = set(self.files()) - before
        for name in made:
            if result.returncode == 0 and name.endswith(".spv"):
                harness.validate(self.folder / name)
            (self.folder / name).unlink()
        if result.returncode != 0:
            return result.returncode, None, None  # theirs may print usage or leave a file
        return 0, bool(result.stdout), made

    def check(self, tool, good, stdin, lines):
        link = self.folder / tool
        link.symlink_to(harness.SPVKIT)
        output = "" if tool == "spirv-val" else "-o o.spv" if tool != "spirv-dis" else "-o o.txt"
        common = [good, f"{good} {output}", f"bad {output}", f"missing {output}", output]
        common += [f"--nonsense {good} {output}", f"--target-env x {good} {output}"]
        for line in common + lines:
            with self.subTest(f"{tool} {line}"):
                theirs = self.outcome(harness.tool(tool), line.split(), stdin)
                self.assertEqual(self.outcome(link, line.split(), stdin), theirs)

    def test_opt(self):
        lines = ["-O --target-env=vulkan1.3 - -o -", "--ccp a.spv -o no/o.spv", "a.spv a.spv -o o"]
        self.check("spirv-opt", "a.spv", self.module, lines)

    def test_link(self):
        self.check("spirv-link", "a.spv", self.module, ["--create-library a.spv -o -"])

    def test_as(self):
        self.check("spirv-as", "a.spvasm", self.text, ["", "- -o -", "a.spvasm -o no/o.spv"])

    def test_dis(self):
        self.check("spirv-dis", "a.spv", self.module, ["", "--raw-id -", "a.spv -o no/o.txt"])

    def test_val(self):
        self.check("spirv-val", "a.spv", self.module, ["--target-env vulkan1.0 a.spv", "-"])

    def test_a_name_as_windows_spells_it(self):
        link = self.folder / "SPIRV-DIS.EXE"
        link.symlink_to(harness.SPVKIT)
        self.assertIn("OpEntryPoint", harness.run(link, stdin=self.module).text)

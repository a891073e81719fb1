"""--format c, on each job that writes a module."""

import re
import struct

import harness
from harness import ROOT

DXIL = ROOT / "tests/hlsl/stages/lit_ps.dxil"
WRITER = """#include <stdio.h>
#include "%s"
int main(void) { return fwrite(%s, sizeof %s, 1, stdout) != 1; }"""


class FormatC(harness.TestCase):
    def array(self, path):
        """Its name, and its words as bytes."""
        text = (self.folder / path).read_text(encoding="ascii")
        head = r"/\* [\w ,.-]* \*/\n#include <stdint.h>\n\nstatic const uint32_t (\w+)\[\] = \{"
        name, words = re.fullmatch(head + r"([\s0-9a-fx,]*)\};\n", text).groups()
        return name, b"".join(struct.pack("<I", int(word, 16)) for word in words.split(",")[:-1])

    def test_it_compiles_to_the_module(self):
        module = self.write("a.spv", harness.minimal_module())
        self.spvkit("opt", module, "--format", "c", "--array-name", "sky", "-o", "a.h")
        source = self.write("main.c", WRITER % ("a.h", "sky", "sky"))
        harness.run("cc", "-Wall", "-Werror", "-pedantic", source, "-o", self.folder / "main")
        self.assertEqual(harness.run(self.folder / "main").stdout, module.read_bytes())

    def test_each_job_writes_what_it_would_as_binary(self):
        module = self.write("a.spv", harness.minimal_module())
        text = self.write("a.spvasm", harness.disassemble(module))
        for job in (
            ["opt", "-O", module],
            ["as", text],
            ["lib", module],
            ["link", module],
            ["dxil", DXIL],
        ):
            self.spvkit(*job, "--format=c", "-o", "sky.frag.h")
            binary = self.spvkit(*job, "--format=spv", "-o", "-").stdout
            self.assertEqual(self.array("sky.frag.h"), ("sky_frag_spv", binary))
        listed = self.spvkit("lib", module, "--list", "--format=c", "-o", "a.h").text
        self.assertNotIn("uint32_t", listed)

    def test_folders_and_pipelines(self):
        stages = [self.write(f"in/sub/{p.name}", p) for p in harness.shaders("post.[vf]*")]
        self.write("list.txt", f"'{stages[0]}' '{stages[1]}' --out-dir sub")
        for job, folder in [
            (["opt", "in"], "sub/"),
            (["pipeline", *stages], ""),
            (["pipeline", "--manifest", "list.txt"], "sub/"),
        ]:
            binary, source = (f"{kind}{len(self.files())}" for kind in ("spv", "c"))
            self.spvkit(*job, "--out-dir", binary)
            self.spvkit(*job, "--out-dir", source, "--format", "c")
            self.assertEqual(self.files(source), [f"{folder}{p.name}.h" for p in stages])
            for name in self.files(binary):
                expected = (re.sub(r"\W", "_", name), (self.folder / binary / name).read_bytes())
                self.assertEqual(self.array(f"{source}/{name}.h"), expected)

    def test_the_words_are_values_in_either_byte_order(self):
        module = harness.minimal_module()
        count = len(module) // 4
        swapped = struct.pack(f">{count}I", *struct.unpack(f"<{count}I", module))
        text = self.spvkit("opt", "-", "--format=c", "-o", "-", stdin=swapped).text
        self.assertEqual(self.array(self.write("a.h", text)), ("shader_spv", module))

    def test_any_file_name_gives_an_identifier(self):
        module = self.write("a.spv", harness.minimal_module())
        for file, name in [
            ("int.h", "int_spv"),
            ("3d --view.spv.inc", "shader_3d_view_spv"),
            ("__x[]={0};\n#error \\.h", "x_0_error_spv"),
            ("\u5f71.h", "shader_spv"),
        ]:
            self.spvkit("opt", module, "--format=c", "-o", file)
            self.assertEqual(self.array(file)[0], name)

    def test_wrong_calls(self):
        for flags, message in [
            (["--format=json", "-o", "a"], "--format"),
            (["--array-name=a", "-o", "a"], "needs --format c"),
            (["--format=c", "--array-name=a", "--out-dir", "a"], "needs -o FILE"),
            (["--format=c", "--array-name=a[1]; int b", "-o", "a"], "needs a C identifier"),
        ]:
            self.assertIn(message, self.spvkit("opt", "in.spv", *flags, status=2).stderr)
        self.spvkit("opt", "-", "--format=c", "-o", "a.h", stdin=b"OpNop OpNop", status=1)
        self.assertEqual(self.files(), [])

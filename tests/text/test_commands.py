"""spvkit as and dis as a user meets them."""

import os
import struct
import subprocess
import unittest
from pathlib import Path

import harness

FORMS = Path(__file__).with_name("forms.spvasm").read_text(encoding="utf-8")
SHADER = """\
OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%float = OpTypeFloat 32
%one = OpConstant %float 1
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
%sine = OpExtInst %float %glsl Sin %one
OpReturn
OpFunctionEnd
"""


def convert(command, source, *flags, status=0):
    source = source.encode() if isinstance(source, str) else source
    return harness.spvkit(command, *flags, "-", "-o", "-", stdin=source, status=status)


def assembled(source, *flags):
    return convert("as", source, *flags).stdout


class Assembling(harness.TestCase):
    def test_every_generator_comes_back(self):
        module = harness.minimal_module()
        for tool in range(60):
            stamped = module[:8] + (tool << 16).to_bytes(4, "little") + module[12:]
            text = self.spvkit("dis", "--raw-id", "-", stdin=stamped).stdout
            again = self.spvkit("as", "--preserve-numeric-ids", "-", "-o", "-", stdin=text).stdout
            self.assertEqual(again, stamped, tool)

    def test_any_way_of_saving_gives_the_same_bytes(self):
        crlf = FORMS.replace("\n", "\r\n")
        variants = {
            "crlf": crlf.encode(),
            "cr": FORMS.replace("\n", "\r").encode(),
            "bom": FORMS.encode("utf-8-sig"),
            "powershell": ("\ufeff" + crlf).encode("utf-16-le"),
            "utf-16-be": ("\ufeff" + FORMS).encode("utf-16-be"),
            "utf-16 without a mark": FORMS.encode("utf-16-le"),
            "tabs": FORMS.replace(" %", "\t%").encode(),
            "no-break spaces": FORMS.replace(" %", "\xa0%").encode(),
            "no spaces at =": FORMS.replace(" = ", "=").encode(),
            "no final newline": FORMS.rstrip().encode(),
            "a terminator": FORMS.encode() + b"\0",
        }
        expected = assembled(FORMS)
        for name, text in variants.items():
            self.assertEqual(assembled(text), expected, name)

    def test_a_string_keeps_its_own_carriage_returns(self):
        self.assertIn(b"a\r\nb", assembled('OpNop\n%1 = OpString "a\r\nb"\n'))

    def test_version(self):
        commented = "; SPIR-V\n; Version: 1.3\n" + SHADER
        for text, flags, minor in [
            (SHADER, [], 6),
            (SHADER, ["--target-env", "vulkan1.0"], 0),
            (commented, [], 3),
            (commented, ["--target-env", "vulkan1.2"], 5),
        ]:
            self.assertEqual(assembled(text, *flags)[4:8], bytes([0, minor, 1, 0]))

    def test_mistakes_are_located_and_explained(self):
        for old, new, place, message in [
            ("OpCapability", "opCapability", "1:1", "did you mean 'OpCapability'?"),
            ("OpTypeFloat", "OpTypeFlaot", "7:10", "did you mean 'OpTypeFloat'?"),
            ("OpReturn", "Return", "13:1", "did you mean 'OpReturn'?"),
            ("OpConstant", "Constant", "8:8", "did you mean 'OpConstant'?"),
            ("Shader", "Shadre", "1:14", "unknown Capability 'Shadre'; did you mean 'Shader'?"),
            ("None", "Pure|Inlin", "10:31", "did you mean 'Inline'?"),
            ("Sin", "sin", "12:32", "did you mean 'Sin'?"),
            ("std.450", "std.45", "12:32", "'%glsl' is not the import of a known instruction set"),
            ("%float 1", "%flaot 1", "8:26", "did you mean '%float'?"),
            ("%float 1", "%float 1e39", "8:26", "'1e39' does not fit in a 32-bit float"),
            ("%float 1", "%float 1,5", "8:26", "'1,5' is not a 32-bit float"),
            ("%float 1", "%float inf", "8:26", "0x1p+128"),
            ("1 1 1", "1 1", "5:36", "OpExecutionMode ends too soon: it needs a literal number"),
            ("1 1 1", "1 1 1 1", "5:39", "OpExecutionMode takes no more operands"),
            ("%entry = ", "", "11:1", "OpLabel needs a result id"),
            ("%entry = ", "%entry ", "11:7", "expected '=' after '%entry'"),
            ("OpReturn", "%x = OpReturn", "13:1", "OpReturn has no result"),
            ('"main"', "main", "4:30", "needs a string in double quotes here, not 'main'"),
            ('"main"', '"main', "4:30", "this string has no closing quote"),
            ("Sin %one", "Sin one", "12:36", "needs an id here, not 'one'"),
            ("%sine", "%si.ne", "12:4", "letters, digits and underscores"),
            ("OpReturn", "OpReturn // done", "13:10", "a comment starts with ';'"),
            ("OpReturn", "OpUnknown(253, 2)", "13:1", "an instruction of 2 words"),
        ]:
            with self.subTest(new):
                text = SHADER.replace(old, new, 1)
                self.write("bad.spvasm", text)
                output = self.write("out.spv", "old")
                errors = self.spvkit("as", "bad.spvasm", "-o", output, status=1).stderr
                self.assertIn(f"bad.spvasm:{place}: error: ", errors)
                self.assertIn(message, errors)
                self.assertIn(text.splitlines()[int(place.split(":")[0]) - 1], errors)
                self.assertEqual(output.read_text(), "old")

    def test_an_id_without_a_definition_is_a_warning(self):
        text = SHADER.replace("Sin %one", "Sin %oen")
        self.assertIn("'%oen' is never defined; did you mean '%one'?", convert("as", text).stderr)
        convert("as", text, "--werror", status=1)

    def test_an_instruction_that_is_too_long_is_refused(self):
        self.assertIn("65535", convert("as", f'%1 = OpString "{"x" * 300000}"', status=1).stderr)

    def test_coloured_text_is_explained(self):
        coloured = convert("dis", SHADER, "--color").stdout
        self.assertIn("--no-color", convert("as", coloured, status=1).stderr)

    def test_shader_source_gets_one_line(self):
        for source, language in [("#version 450\n", "GLSL"), ("float4 main() : SV_Target", "HLSL")]:
            (line,) = convert("as", source, status=1).stderr.splitlines()
            self.assertIn(f"{language} source", line)


class TextInOtherJobs(harness.TestCase):
    def test_text_and_binary_give_the_same_result(self):
        self.assertEqual(convert("opt", SHADER.encode("utf-16")).stdout, assembled(SHADER))

    def test_errors_name_the_line(self):
        self.write("bad.spvasm", SHADER.replace("OpReturn\n", ""))
        errors = self.spvkit("opt", "bad.spvasm", "-o", "out.spv", status=1).stderr
        self.assertIn("bad.spvasm:13:1: error: OpFunctionEnd", errors)

    def test_print_all_shows_the_module(self):
        result = convert("opt", SHADER, "--strip-debug", "--print-all")
        self.assertEqual(result.stderr.count("%float_1 = OpConstant %float 1\n"), 2)


class Disassembling(harness.TestCase):
    def test_unknown_words_survive_without_flags(self):
        text = SHADER.replace("OpReturn", "OpUnknown(9999, 3) %one %hidden\nOpReturn")
        module = assembled(text.replace("%entry", "%50"), "--preserve-numeric-ids")
        result = convert("dis", module)
        self.assertIn("opcode 9999 at byte", result.stderr)
        self.assertEqual(assembled(result.stdout), module)

    def test_a_truncated_module_is_an_error(self):
        self.assertIn("cut short", convert("dis", assembled(SHADER)[:36], status=1).stderr)

    def test_an_empty_instruction_is_an_error(self):
        module = assembled(SHADER) + struct.pack("<I", 0)
        self.assertIn("word count of 0", convert("dis", module, status=1).stderr)

    def test_a_name_is_never_another_ids_number(self):
        text = convert("dis", 'OpName %a "2"\n%a = OpTypeSampler\n%b = OpTypeSampler').text
        self.assertIn("%2_ = OpTypeSampler", text)
        self.assertIn("%2 = OpTypeSampler", text)

    def test_folders(self):
        self.write("in/deep/a.vert.spv", assembled(SHADER))
        self.spvkit("dis", "--raw-id", "in", "--out-dir", "text")
        self.spvkit("as", "text", "--out-dir", "out")
        self.assertEqual((self.folder / "out/deep/a.vert.spv").read_bytes(), assembled(SHADER))

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_colour_is_for_terminals(self):
        path = self.write("a.spvasm", SHADER)

        def is_coloured(*flags, no_color=""):
            reader, terminal = os.openpty()
            environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
            command = [harness.SPVKIT, "dis", *flags, path]
            subprocess.run(command, stdout=terminal, env=environment, check=True)
            shown = os.read(reader, 4096)
            os.close(reader)
            os.close(terminal)
            return b"\33[" in shown

        self.assertTrue(is_coloured())
        self.assertFalse(is_coloured(no_color="1"))
        self.assertFalse(is_coloured("--color", "--no-color"))
        self.assertTrue(is_coloured("--color", no_color="1"))
        self.assertNotIn("\33", self.spvkit("dis", path).text)

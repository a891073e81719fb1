"""spvkit as and dis beside spirv-as and spirv-dis."""

import struct
from pathlib import Path

import harness
from text.round_trip import HEADER_BYTES, KEEP_IDS, check, listings, ours_assembled

FORMS = Path(__file__).with_name("forms.spvasm")
SHUFFLED_BLOCKS = """%void = OpTypeVoid; %fn = OpTypeFunction %void; %bool = OpTypeBool
%long = OpTypeInt 64 0; %n = OpUndef %long; %yes = OpUndef %bool
%main = OpFunction %void None %fn; %entry = OpLabel; OpBranch %loop
%end = OpLabel; OpReturn
%latch = OpLabel; OpBranch %loop
%after = OpLabel; OpBranch %latch
%two = OpLabel; OpBranch %after
%other = OpLabel; OpBranch %after
%one = OpLabel; OpSelectionMerge %joined None; OpBranchConditional %yes %then %else
%else = OpLabel; OpBranch %joined
%joined = OpLabel; OpBranch %after
%then = OpLabel; OpBranch %joined
%body = OpLabel; OpSelectionMerge %after None; OpSwitch %n %other 1 %one 2 %two
%loop = OpLabel; OpLoopMerge %end %latch None; OpBranchConditional %yes %body %end
%unreachable = OpLabel; OpReturn; OpFunctionEnd""".replace(";", "\n")


class Khronos(harness.TestCase):
    def setUp(self):
        super().setUp()
        harness.require_pinned_tools()

    def assert_assembles_alike(self, text, *flags):
        ours, theirs = ours_assembled(text, *flags), harness.assemble(text, *flags)
        self.assertEqual(ours[12:], theirs[12:], text[:200])

    def test_shaders_round_trip_with_the_same_text(self):
        raw_dxc = sorted((harness.ROOT / "tests/hlsl").rglob("*.spv"))[::25]
        with_debug_information = harness.shaders("pbr.frag.*", "shaders-debug")
        for path in harness.shaders()[::3] + with_debug_information + raw_dxc:
            self.assertTrue(check(path), path)

    def test_every_form_assembles_alike(self):
        self.assert_assembles_alike(FORMS.read_bytes())

    def test_every_layout_is_the_same(self):
        forms = self.write("forms.spv", harness.assemble(FORMS))
        for path in [forms, *harness.shaders("raymarch.*")]:
            for flags in ["", "--no-header --no-indent", "--comment --nested-indent"]:
                ours, theirs = listings(path, *flags.split())
                self.assertEqual(ours.decode(), theirs.decode(), flags)
            self.assertEqual(*listings(path, "--offsets", "--raw-id"))

    def test_blocks_are_reordered_alike(self):
        module = self.write("a.spv", harness.assemble(SHUFFLED_BLOCKS))
        for path in [module, *harness.shaders("raymarch.*")]:
            for flags in ["", "--nested-indent --comment"]:
                ours, theirs = listings(path, "--reorder-blocks", *flags.split())
                self.assertEqual(ours.decode(), theirs.decode(), flags)
        self.assertNotEqual(listings(module)[0], listings(module, "--reorder-blocks")[0])

    def test_microscaling_literals_are_alike(self):
        for declared, literals in {
            "4 Float4E2M1EXT": "0.7 -0.0 -6 0x1.8p+0",
            "6 Float6E2M3EXT": "0.125 1.99 -7.5",
            "6 Float6E3M2EXT": "0.0625 7.9 -28",
            "8 Float8UnsignedE8M0EXT": "1 0x1p-127 0x1p+127 0.25",
            "8 MXInt8EXT": "0 -0.0 -1 1.984375 -0x1p-6",
        }.items():
            text = f"%1 = OpTypeFloat {declared}\n"
            text += "".join(f"%c{i} = OpConstant %1 {x}\n" for i, x in enumerate(literals.split()))
            self.assert_assembles_alike(text.encode())
            self.assertEqual(*listings(self.write("a.spv", harness.assemble(text))))
        for inexact in [
            "Float8UnsignedE8M0EXT\n%2 = OpConstant %1 3",
            "MXInt8EXT\n%2 = OpConstant %1 2",
        ]:
            text = f"%1 = OpTypeFloat 8 {inexact}".encode()
            self.spvkit("as", "-", "-o", "out.spv", stdin=text, status=1)

    def test_hexadecimal_text_is_a_module(self):
        module = harness.minimal_module()
        words = struct.unpack(f"<{len(module) // 4}I", module)
        expected = self.spvkit("dis", "-", stdin=module).text
        for text in [
            "// 1115.1.0\r\n\t" + ",".join(f"{word:#010x}" for word in words),
            "{" + ", /* a word */ ".join(f"{word:#x}u" for word in words) + "};",
            " ".join(f"{word:08X}" for word in words),
            ", ".join(f"x{byte:x}" for byte in module),
            module.hex(" "),
            module.hex("\n", -30),
        ]:
            self.assertEqual(self.spvkit("dis", "-", stdin=text.encode()).text, expected)
        result = self.spvkit("val", "-", stdin=b"0x07230203,\n0x00010000, oops", status=1)
        self.assertIn("line 2: expected a hexadecimal word", result.stderr)

    def test_raw_words_assemble_alike(self):
        for text in [
            b"%a = OpTypeInt !5 1",
            b"%a = OpLoad !5 %b !1 2",
            b'%a = OpVariable %b !7 %c\n!262187 %1 %2 "abc" OpNop',
            b"OpCapability !77777 1.5 -1",
            b"OpUnknown(9999, 3) 1 %x\nOpUnknown ( 0x10 , 2 ) 1",
        ]:
            self.assert_assembles_alike(text)

    def test_names_fill_the_gaps_between_preserved_numbers(self):
        self.assert_assembles_alike(b"%a = OpUndef %2\n%4 = OpUndef %b\n%c = OpUndef %1", KEEP_IDS)

    def test_spirv_as_reads_what_we_show_raw(self):
        module = harness.assemble(
            "OpCapability !77777\nOpUnknown(9999, 3) 1 2\nOpUnknown(253, 2) 1\n"
            '%1 = OpExtInstImport "GLSL.std.450"\n%2 = OpTypeInt 16 0\n%3 = OpConstant %2 !65536\n'
            "%4 = OpExtInst %2 %1 !999 %3\nOpDecorate %3 !12345 !1\nOpName %3 !0x41004141",
            KEEP_IDS,
        )
        text = harness.spvkit("dis", "-", stdin=module).stdout
        self.assertEqual(harness.assemble(text, KEEP_IDS)[HEADER_BYTES:], module[HEADER_BYTES:])

    def test_big_endian_modules_read_the_same(self):
        module = harness.assemble(FORMS)
        count = len(module) // 4
        swapped = struct.pack(f">{count}I", *struct.unpack(f"<{count}I", module))
        self.assertEqual(
            harness.spvkit("dis", "-", stdin=swapped).text, harness.disassemble(module)
        )

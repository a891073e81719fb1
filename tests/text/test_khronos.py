"""spvkit as and dis beside spirv-as and spirv-dis."""

import struct
from pathlib import Path

import harness
from text.round_trip import HEADER_BYTES, KEEP_IDS, check, listings, ours_assembled

FORMS = Path(__file__).with_name("forms.spvasm")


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

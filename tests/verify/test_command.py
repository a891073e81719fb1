"""The command line of verify and of opt --verify, and what happens when things go wrong."""

import itertools
import re
import struct
import zlib
from pathlib import Path

from pairs import compute, environment, fragment, verify, write_pair

import harness

SAME = compute("data[i] = data[i] * i + 1;")
SILENT = compute("")


def read_png(path):
    """The rows of pixels, each of which is three bytes."""
    data, position, chunks = path.read_bytes(), 8, {}
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    while position < len(data):
        (size,) = struct.unpack_from(">I", data, position)
        body = data[position + 4 : position + 8 + size]
        assert struct.unpack_from(">I", data, position + 8 + size) == (zlib.crc32(body),)
        chunks[body[:4]] = body[4:]
        position += size + 12
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    rows, stride = zlib.decompress(chunks[b"IDAT"]), 3 * width + 1
    return [[rows[y * stride + 1 + 3 * x :][:3] for x in range(width)] for y in range(height)]


class Verify(harness.TestCase):
    def pair(self, name="pair", **stages):
        return write_pair(self.folder, name, **stages)

    def test_exit_status_and_tolerance(self):
        near = self.pair(comp=compute("data[i] *= <<3.0|3.003>>;", element="float"))
        verify(*near, status=1)
        self.assertRegex(verify(*near, "--tolerance", "0.01").text, r"^equal: \d+ values")
        nearer = self.pair(comp=compute("data[i] *= <<3.0|3.00003>>;", element="float"))
        verify(*nearer, "--tolerance=0", status=1)
        self.assertIn("wrote nothing", verify(*self.pair(comp=SILENT), status=3).text)

    def test_options_choose_the_inputs(self):
        late = self.pair(comp=compute("data[i] = 1000 + <<i|min(i, 99)>>;"))
        self.assertEqual(verify(*late, "--rounds", "2").text, "equal: 128 values in 2 rounds\n")
        verify(*late, "--groups", "13", status=1)
        doubled = self.pair(comp=compute("data[i] *= <<2|3>>;", element="float"))
        first, again, other = (verify(*doubled, "--seed", seed, status=1).text for seed in "112")
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        frozen = compute("data[i] = <<N|5>>;", "layout(constant_id = 3) const uint N = 5;")
        verify(*self.pair(comp=frozen), "--default-spec-constants")

    def test_raw_hlsl_is_legalized_though_it_cannot_be_run(self):
        raw = harness.ROOT / "tests/hlsl/stages/ps_evaluate_attribute.raw.spv"
        arguments = ["opt", "--legalize-hlsl", "--verify", raw, "-o", "out.spv"]
        self.assertIn(
            "could not verify", self.spvkit(*arguments, status=3, env=environment()).stderr
        )
        harness.validate(self.folder / "out.spv", env="vulkan1.3")

    def test_asked_for_specialization_is_no_difference(self):
        source = compute("data[i] += N;", "layout(constant_id = 3) const uint N = 5;")
        module, _ = self.pair(comp=source)
        arguments = ["opt", "--verify", "--spec", "3=9", "-O", module, "-o", "out.spv"]
        self.spvkit(*arguments, env=environment())
        self.assertIn("OpConstant %uint 9", harness.disassemble(self.folder / "out.spv"))

    def test_its_options_need_verify(self):
        result = self.spvkit("opt", "--rounds", "3", "a.spv", "-o", "b.spv", status=2)
        self.assertIn("'--rounds' needs --verify", result.stderr)

    def test_the_second_folder_may_be_inside_the_first(self):
        module, _ = self.pair(comp=compute("data[i] += 1;"))
        self.write("shaders/a.spv", Path(module))
        self.spvkit("opt", "-O", "shaders", "--out-dir", "shaders/out")
        result = verify("shaders", "shaders/out", cwd=self.folder)
        self.assertIn("1 compared: 1 equal", result.text)

    def test_folders(self):
        good, bad = self.pair(comp=compute("data[i] = <<1000|1001>>;"))
        for name, b in {"good": good, "deep/bad": bad, "lost": None}.items():
            self.write(f"a/{name}.spv", Path(good))
            if b:
                self.write(f"b/{name}.spv", Path(b))
        result = verify("a", "b", cwd=self.folder, status=1)
        self.assertEqual(
            re.findall(r"^(\S+): (\w+)", result.text, re.MULTILINE),
            [("b/deep/bad.spv", "different"), ("b/good.spv", "equal"), ("b/lost.spv", "failed")],
        )
        self.assertIn("3 compared: 1 equal, 1 different, 0 undecided, 1 failed", result.text)
        self.assertIn("b/lost.spv: error: cannot read", result.stderr)

    def test_pictures(self):
        pair = self.pair(frag=fragment("color = vec4(0, 1, <<0|gl_FragCoord.x > 8>>, 1);"))
        verify(*pair, "--images", self.folder / "out", status=1)
        a, b, difference = (
            read_png(self.folder / f"out/color0-{name}.png") for name in ("a", "b", "difference")
        )
        self.assertEqual((a[9][-1], b[9][-1]), (b"\0\xff\0", b"\0\xff\xff"))
        self.assertEqual((difference[9][0], difference[9][-1]), (b"\x15\x15\x15", b"\xff\0\0"))

    def test_a_crash_or_a_hang_costs_one_comparison(self):
        wild = compute(
            "Word word = Word(uvec2(16, 0)); data[i] = <<1000|word.value>>;",
            """#extension GL_EXT_buffer_reference : require
            #extension GL_EXT_buffer_reference_uvec2 : require
            layout(buffer_reference) buffer Word { uint value; };""",
        )
        endless = compute("<<|while (data[i] != data[i + 99] * 2 + 0x7777) data[i] ^= 1;>>")
        pairs = [self.pair(name, comp=code) for name, code in enumerate([wild, endless, SAME])]
        result = verify("--pairs", *itertools.chain(*pairs), "--timeout", "3", status=3)
        self.assertRegex(
            result.text,
            r"undecided: the driver's process died .* while running B\n.*\n"
            r".*undecided: the driver was stopped after 3 s of running B\n.*\n.*: equal",
        )

    def test_a_hang_of_a_is_followed_by_a_search(self):
        steps = compute(
            "for (uint k = 0; k != count; k += 4) data[i] += <<1|2>>;",
            "layout(push_constant) uniform P { uint count; };",
        )
        result = verify(*self.pair(comp=steps), "--rounds", "4", "--timeout", "3", status=1)
        self.assertRegex(result.text, r"with push.count=\d+")

    def test_a_report_gives_the_command_that_repeats_it(self):
        a, b = self.pair(comp=compute("data[i] *= <<2|3>>;", element="float"))
        for folder, module in {"-it's $HOME": a, "b;*": b}.items():
            self.write(f"{folder}/one.spv", Path(module))
        options = ["--seed", "7", "--value", "data[0]=0.25", "--default-spec-constants"]
        batch = verify("./-it's $HOME", "b;*", *options, cwd=self.folder, status=1).text
        report, command = re.search(r"(different.*)  to repeat: (.*?)\n", batch, re.DOTALL).groups()
        variables = {**environment(), "PATH": str(harness.SPVKIT.parent)}
        again = harness.run("/bin/sh", "-c", command, cwd=self.folder, env=variables, status=1)
        self.assertEqual(again.text, f"{report}  to repeat: {command}\n")
        self.assertIn("A 0.5, B 0.75", report)

    def test_each_entry_point_is_run(self):
        def module(name, second):
            entry = """%{0} = OpFunction %void None %action\n%l{0} = OpLabel
                %p{0} = OpAccessChain %word_pointer %buffer %zero\nOpStore %p{0} %{1}
                OpReturn\nOpFunctionEnd\n"""
            text = """OpCapability Shader\nOpMemoryModel Logical GLSL450
                OpEntryPoint GLCompute %f "first" %buffer
                OpEntryPoint GLCompute %g "second" %buffer
                OpExecutionMode %f LocalSize 1 1 1\nOpExecutionMode %g LocalSize 1 1 1
                OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0
                OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0
                %void = OpTypeVoid\n%action = OpTypeFunction %void\n%word = OpTypeInt 32 0
                %zero = OpConstant %word 0\n%big = OpConstant %word 5000
                %block = OpTypeStruct %word
                %pointer = OpTypePointer StorageBuffer %block
                %word_pointer = OpTypePointer StorageBuffer %word
                %buffer = OpVariable %pointer StorageBuffer\n"""
            return self.write(name, text + entry.format("f", "big") + entry.format("g", second))

        a, b = module("a.spvasm", "big"), module("b.spvasm", "zero")
        self.assertIn("'second': 1 value differs", verify(a, b, status=1).text)
        verify(a, b, "--entry", "first")
        self.assertIn("no entry point named 'third'", verify(a, b, "--entry=third", status=3).text)

    def test_without_a_device_it_says_what_to_install(self):
        pair = self.pair(comp=SAME)
        nowhere = {**environment(), "VK_DRIVER_FILES": str(self.folder / "none.json")}
        self.assertIn("lavapipe", verify(*pair, env=nowhere, status=3).stderr)
        self.assertIn("0: llvmpipe", verify(*pair, "--device", "abacus", status=3).stderr)
        verify(*pair, "--device", "LLVMpipe")

    def test_bad_calls_and_bad_input(self):
        a, b = self.pair(comp=SAME)
        for arguments in (
            [a],
            [a, self.folder],
            ["--pairs", a, b, a],
            [a, b, "--tolerance", "much"],
            [a, b, "--tolerance", "2"],
            [a, b, "--groups", "1,2,3,4"],
            [a, b, "--size", "5000"],
        ):
            with self.subTest(arguments):
                self.assertIn("error:", verify(*arguments, status=2).stderr)
        self.assertIn("junk: error:", verify(a, self.write("junk", b"\1\2\3\4"), status=1).stderr)
        self.assertIn("two compute shaders", verify(f"{a},{a}", f"{b},{b}", status=3).text)


class OptVerify(harness.TestCase):
    def optimize(self, source, *flags, status=0):
        self.write("in.spv", harness.compile_glsl("#version 460\n" + source))
        flags = ["-O", "--verify", *flags, "in.spv", "-o", "out.spv"]
        return self.spvkit("opt", *flags, status=status, env=environment())

    def test_a_good_result_is_the_same_as_without(self):
        self.assertEqual(self.optimize(SAME).stderr, "")
        plain = self.spvkit("opt", "-O", "in.spv", "-o", "-").stdout
        self.assertEqual((self.folder / "out.spv").read_bytes(), plain)

    def test_the_guilty_pass_is_named(self):
        (plugin,) = harness.BUILD.glob("tests/verify/miscompile.*")
        result = self.optimize(
            SAME, "--plugin", plugin, "--insert", "miscompile@after-ssa", status=1
        )
        self.assertRegex(result.stderr, r"in.spv: error: the pass 'miscompile' .* changed the beh")
        self.assertIn("in.spv: note: storage buffer 'Data'", result.stderr)
        self.assertFalse((self.folder / "out.spv").exists())

    def test_no_verdict_is_no_pass(self):
        self.assertIn("warning: could not verify", self.optimize(SILENT, status=3).stderr)
        self.assertTrue((self.folder / "out.spv").exists())

"""Inputs that the user gives. B has them as constants, so `equal` shows that A got them."""

import struct

from pairs import compute, environment, verify, write_pair

import harness

BLOCKS = """#extension GL_EXT_shader_explicit_arithmetic_types : require
    struct Light { vec3 color; int kind; };
    layout(push_constant) uniform Push { uint count; float gain; i64vec2 wide; uint twice; } p;
    layout(set = 1, binding = 2) uniform Scene {
        Light lights[3]; layout(row_major) mat2x3 turn; bool is_on; uint twice;
    } scene;
    layout(binding = 3) readonly buffer Table { uint head; float rest[]; } tables[12];
    layout(constant_id = 7) const int TAPS = 3;
    layout(constant_id = 8) const bool IS_SHARP = false;"""


class Given(harness.TestCase):
    def pair(self, read, expected):
        source = compute(f"data[i] = vec4(<<{read}|{expected}>>) + 100;", BLOCKS, "vec4")
        return write_pair(self.folder, "pair", comp=source)

    def check(self, read, expected, *options):
        pair = self.pair(read, expected)
        verify(*pair, "--rounds", "3", *options, cwd=self.folder)
        return pair

    def test_values_by_name(self):
        values = ["count=70000", "p.gain=-1.5", "Push.wide.y=-9", "is_on=true"]
        pair = self.check(
            "p.count, p.gain, p.wide.y, scene.is_on",
            "70000, -1.5, -9, 1",
            *(f"--value={value}" for value in values),
        )
        verify(*pair, *(f"--value={value}" for value in values[1:]), "--rounds", "3", status=1)

    def test_several_numbers_follow_the_type_and_not_the_layout(self):
        self.check(
            "scene.lights[1].color.z, scene.lights[2].color.x, scene.turn[0][1], scene.turn[1][2]",
            "3, 5, 12, 23",
            "--value=lights=0,0,0,0,1,2,3,4,5",
            "--value=1:2.turn=11,12,13,21,22,0",
            "--value=turn[1][2]=23",
        )

    def test_values_by_offset(self):
        self.check(
            "p.gain, p.wide.x, scene.lights[1].kind, tables[1].rest[2]",
            "0.5, 6, -4, 2.5",
            "--value=push+4=0.5,6",
            "--value=1:2+0x1c=-4",
            "--value=tables[1]+12=2.5",
        )

    def test_a_file_gives_a_buffer_its_contents_and_length(self):
        self.write("all.bin", struct.pack("<I3f", 9, 1, 2, 3))
        self.write("one.bin", struct.pack("<If", 8, 7))
        self.check(
            "tables[0].head, tables[2].rest.length(), tables[10].rest[0], tables[2].rest[1]",
            "9, 3, 7, 6",
            "--value=Table[2].rest[1]=6",
            "--buffer=0:3=all.bin",
            "--buffer=tables[10]=one.bin",
        )

    def test_what_a_short_file_leaves_stays_seeded(self):
        self.write("start.bin", struct.pack("<I", 5))
        self.check("p.count, p.gain, 0, 0", "5, p.gain, 0, 0", "--buffer=push=start.bin")
        seeds = [
            verify(
                *self.pair("p.gain", "0"),
                "--buffer=push=start.bin",
                "--seed",
                seed,
                cwd=self.folder,
                status=1,
            ).text.splitlines()[1]
            for seed in "12"
        ]
        self.assertNotEqual(*seeds)

    def test_specialization_constants_by_id_and_name(self):
        self.check("TAPS, IS_SHARP, 0, 0", "-2, 1, 0, 0", "--spec", "7=-2,IS_SHARP=true")

    def test_opt_takes_them_too(self):
        source = compute("if (key == 0x12345) data[i] = 1;", BLOCKS.replace("count", "key"))
        module, _ = write_pair(self.folder, "pair", comp=source.replace("(key", "(p.key * 3"))
        arguments = ["opt", "-O", "--verify", "--rounds=2", module, "-o", "out.spv"]
        self.spvkit(*arguments, env=environment(), status=3)
        self.spvkit(*arguments, "--value", f"key={0x12345 // 3}", env=environment())

    def test_mistakes_are_named(self):
        self.write("long.bin", bytes(100))
        pair = self.pair("p.count + tables[0].head", "0")
        for option, message in {
            "--value=cuont=1": "no buffer or member 'cuont'; did you mean 'count'?",
            "--value=lights[0].colour=1": "no member 'colour'; did you mean 'color'?",
            "--value=twice=1": "several buffers have such a member",
            "--value=count=1.5": "not '1.5'",
            "--value=count=1,2": "more values than it has numbers",
            "--value=lights[3]=1": "the index 3 is not below 3",
            "--value=count[0]=1": "takes an index",
            "--value=push+2=1": "no number starts at that offset",
            "--value=rest[99999]=1": "the buffer has",
            "--value=count": "takes NAME=VALUE",
            "--spec=TAPZ=1": "no such specialization constant",
            "--spec=8=2": "true or false",
            "--buffer=push=long.bin": "that takes 100 bytes, and the buffer has 36",
            "--buffer=5:5=long.bin": "no buffer '5:5'",
        }.items():
            with self.subTest(option):
                self.assertIn(message, verify(*pair, option, cwd=self.folder, status=2).stderr)
        self.assertIn("cannot read", verify(*pair, "--buffer=push=none.bin", status=1).stderr)

"""Translated shaders give the values that Direct3D defines, on each driver, with and without -O.
The first line of an .hlsl file in shaders/ has the flags that DXC made its .dxil with."""

import math
import struct

import harness

SHADERS = harness.ROOT / "tests/dxil/shaders"


class Binding:
    """A descriptor as run_shader.c names it, whose numbers have a format of `struct`."""

    def __init__(self, kind, code="", numbers=()):
        self.kind, self.code = kind, code
        self.data = struct.pack(f"<{code * (len(numbers) // max(len(code), 1))}", *numbers)


def buffer(code, numbers):
    return Binding("buffer", code, numbers)


def texture(size, levels, texel, depth=1):
    """`texel` gets the level and the three coordinates."""
    numbers = [
        texel(level, x, y, z)
        for level in range(levels)
        for z in range(max(depth >> level, 1))
        for y in range(size >> level)
        for x in range(size >> level)
    ]
    return Binding(f"texture:{size},{size},{depth},{levels}", "f", numbers)


POINT, LINEAR = Binding("point"), Binding("linear")


class ValuesTest(harness.TestCase):
    def run_module(self, module, bindings, launch="dispatch", driver="lavapipe"):
        """The numbers of each binding afterwards."""
        words = []
        for number, binding in enumerate(bindings):
            path = self.write(f"{number}.bin", binding.data)
            words.append(f"{binding.kind}={path}" if binding.code else binding.kind)
        environment = {**harness.with_pinned_libraries(driver), "GALLIVM_PERF": "nopt"}
        harness.run(harness.BUILD / "run_shader", module, launch, *words, env=environment)
        return [
            [n for row in struct.iter_unpack(f"<{each.code}", data) for n in row] if data else []
            for number, each in enumerate(bindings)
            for data in [(self.folder / f"{number}.bin").read_bytes()]
        ]

    def run_shader(self, name, bindings, *flags, **options):
        self.spvkit("dxil", *flags, SHADERS / f"{name}.dxil", "-o", "shader.spv")
        allowed = [flag for flag in flags if flag.startswith("--allow")]
        harness.validate(self.folder / "shader.spv", *allowed, env="vulkan1.3")
        return self.run_module(self.folder / "shader.spv", bindings, **options)

    def check(self, name, bindings, expected, drivers=("lavapipe", "swiftshader"), **options):
        """`expected` has the numbers of the last bindings."""
        for driver, flags in zip(drivers * 2, [[], ["-O"]]):
            with self.subTest(driver=driver, flags=flags):
                results = self.run_shader(name, bindings, *flags, driver=driver, **options)
                self.assertEqual(results[-len(expected) :], expected)


class Defaults(ValuesTest):
    def test_ids_leave_out_the_bases_of_a_draw(self):
        marks, launch = [buffer("I", [0] * 48)], "draw:3,2,4,3"
        expected = ([1034] * 3 + [0] * 5) * 2 + [0] * 32
        self.check("bases", marks, [expected], drivers=("lavapipe",), launch=launch)
        (moved,) = self.run_shader("bases", marks, "--dxc-defaults", launch=launch)
        self.assertEqual([i for i, mark in enumerate(moved) if mark], [28, 29, 30, 36, 37, 38])

    def test_a_storage_image_has_the_format_of_its_view(self):
        images = [Binding("rgba8:4,2,1,1", "B", range(32))] * 2
        stored = [n for y in range(2) for x in range(4) for n in (51 * x, 255 * y, 255, 0)]
        inverse = [255 - n for n in range(32)]
        self.check("narrow_image", images, [stored, inverse], drivers=("lavapipe",))

    def test_a_group_reads_what_it_wrote(self):
        expected = [(lane + 33) % 64 * 3 + 1 for lane in range(64)]
        self.check("uav_neighbour_after_barrier", [buffer("I", [0] * 64)] * 2, [expected])

    def test_nan_and_infinity_convert_at_each_width(self):
        cases = [n for x in (math.nan, math.inf, -math.inf, -2.5) for n in (x, x, x, 0)]
        expected = [n for x in (0, 2**31 - 1, -(2**31), -2) for n in (x, x, x)]
        bindings = [buffer("dfee", cases), buffer("i", [1] * 12)]
        self.check("special_floats", bindings, [expected], drivers=("lavapipe",))


class Offsets(ValuesTest):
    RAMP = texture(128, 8, lambda level, x, y, z: 1000 * level + x)

    def test_they_wrap(self):
        offsets = buffer("i", [3, 0, 9, 0, -10, 0, 20, 0])
        bindings = [self.RAMP, offsets, POINT, buffer("f", [0] * 24)]
        pairs = [(67, 67), (57, 73), (70, 54), (68, 84)]
        expected = [n for sampled, gathered in pairs for n in [sampled] * 5 + [gathered]]
        self.assertEqual(self.run_shader("runtime_offsets", bindings)[-1], expected)
        direct = self.run_shader("runtime_offsets", bindings, "--allow-offset-texture-operand")
        self.assertEqual(direct[-1], expected)

    def test_they_count_texels_of_the_level_that_is_sampled(self):
        bindings = [self.RAMP, buffer("i", [4, 0]), POINT, buffer("f", [0] * 8)]
        self.assertEqual(self.run_shader("runtime_offsets_level", bindings)[-1], [2020] * 8)

    def test_they_count_texels_of_both_levels_that_are_blended(self):
        def noise(level, x, y, z):
            return (level * 71 + x * x * 13 + y * 29 + z * z * 7) % 101

        textures = [texture(32, 2, noise), texture(32, 2, noise, depth=32)]
        for sampler in (LINEAR, POINT):
            bindings = [*textures, sampler, buffer("f", [19, -2, 9, 0])]
            computed, constant, deep, deep_constant = self.run_shader("blended_offsets", bindings)[
                3
            ]
            self.assertEqual((computed, deep), (constant, deep_constant))


class Vectors(ValuesTest):
    def test_a_plain_float4(self):
        bindings = [buffer("f", range(-8, 8)), buffer("f", [0] * 16)]
        self.check("sm69_plain_float4", bindings, [[abs(n) * 2 for n in range(-8, 8)]])

    def test_long_vectors(self):
        rows = [[(row * 11 + i) ** 2 * 7 % 61 - 30 for i in range(11)] for row in range(5)]
        b, expected = rows[4], []
        for lane, a in enumerate(rows[:4]):
            total = [0] * 11
            for i in range(lane + 1):
                total = [s + (x << i) for s, x in zip(total, a)]
                total[(i * 5 + lane) % 11] = a[i + lane]
            dot = sum(x * y for x, y in zip(a, b))
            expected += [
                *(int(x / 3) if x > y else x * y + 7 for x, y in zip(a, b)),
                *(abs(x).bit_length() - 1 + bin(y & 0xFFFF).count("1") for x, y in zip(a, b)),
                *(math.floor(min(max(x / 4, -3), 5)) for x in a),
                *total,
                *rows[lane ^ 1],
                *(max(column) + sum(column[:lane]) for column in zip(*rows[:4])),
                *[dot * 4 + (max(a) > 25) * 2 + all(a)] * 11,
                *[5 << lane % 2] * 11,
                *(x * 0x100000001 >> 32 for x in a),
                *(*b[:9], a[3 - lane] * (lane + 1), b[10]),
            ]
        bindings = [buffer("i", [x for row in rows for x in row]), buffer("i", [0] * 440)]
        self.check("long_vectors", bindings, [expected], drivers=("lavapipe",))


class Shapes(ValuesTest):
    def test_counted_loops_and_short_arrays(self):
        expected = []
        for lane in range(4):
            a, b, c, d, last, seen = 1, 1, 1, 1, 99, [0] * 7
            for i in range(lane):
                a = a * 3 + i
            for _ in range(lane - 2, 1):
                last, b = b, b * 2 + 1
            for k in range(lane + 1):
                c = seen[(k * 3 + lane) % 7] = c + c + k
            d += sum(3 * n for n in range(lane * 2, 3 if lane == 3 else 0, -1))
            expected += [a, b, c, d, last, seen[lane + 2], 41 + 11 * (lane % 3)]
        settings = Binding("uniforms", "fffffffI", [1, 2, 3, 0, 4, 5, 6, 1])
        bindings = [settings, buffer("I", [0] * 28)]
        self.check("loops", bindings, [expected])
        self.assertEqual(self.run_shader("loops", bindings, driver="swiftshader")[1], expected)

    def test_what_is_used_after_loops(self):
        def run(lane):
            total, finished = lane, 0
            for i in range(3):
                for j in range(4):
                    if total % 16 == 13:
                        return total, i * 4 + j, total, finished
                    total += i + j
                finished = total
            return total, 99, 0, finished

        totals, places, left, finished = zip(*map(run, range(4)))
        self.assertEqual({place == 99 for place in places}, {False, True})
        results = [place * 2 + (total * 8 + 35) * 5 for total, place in zip(totals, places)]
        bindings = [Binding("uniforms", "I", [2, 5, 0, 0]), buffer("I", [0] * 12)]
        self.check("carried", bindings, [[*results, *left, *finished]])


class Resources(ValuesTest):
    BUFFERS = (buffer("I", [1] * 4), buffer("I", [2] * 4))
    TEXTURES = tuple(texture(8, 4, lambda level, x, y, z, n=n: n + level) for n in (10, 20))
    BUMPED = ([101, 101, 1, 1], [2, 2, 102, 102])

    def test_each_lane_uses_the_one_that_it_chose(self):
        bindings = [*self.BUFFERS, *self.TEXTURES, POINT, buffer("f", [0] * 4)]
        first, second, *_, sampled = self.run_shader("chosen_resources", bindings)
        self.assertEqual((first, second), self.BUMPED)
        self.assertEqual(sampled, [11, 21, 11, 21])

    def test_libraries_pass_them_to_each_other(self):
        sources = [SHADERS / f"passing_{part}.dxil" for part in ("caller", "callee")]
        self.spvkit("dxil", "-O", "--strip-debug", *sources, "--out-dir", ".")
        optimized = [self.folder / f"{source.stem}.spv" for source in sources]
        for library in optimized:
            harness.validate(library)
        scale = Binding("uniforms", "f", [2, 0, 0, 0])
        bindings = [*self.BUFFERS, *self.TEXTURES, POINT, scale, buffer("f", [0] * 4)]
        for inputs in (sources, optimized):
            self.spvkit("link", *inputs, "-o", "linked.spv")
            harness.validate(self.folder / "linked.spv", env="vulkan1.3")
            first, second, *_, shaded = self.run_module(self.folder / "linked.spv", bindings)
            self.assertEqual((first, second), self.BUMPED)
            self.assertEqual(shaded, [32, 62, 32, 62])

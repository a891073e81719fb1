"""The interpreter gives known values, and stops at each kind of undefined behaviour."""

from float_modes import with_modes
from oracles import interpret
from programs import EXTENSIONS
from resources import DECLARATIONS

import harness
import khronos

PRELUDE = """
layout(local_size_x = 8) in;
layout(binding = 0) buffer Output { uint results[8]; };
#define LANE gl_LocalInvocationIndex
"""


class Interpreter(harness.TestCase):
    def outcome(self, statements, declarations="", modes=()):
        """`statements` set r, and may use `zero`, which glslang does not fold."""
        body = f"uint r, zero = 0u; {statements}; results[LANE] = r;"
        source = f"{EXTENSIONS}{PRELUDE}{declarations}\n"
        module = khronos.compile_glsl(f"{source}void main() {{ {body} }}", "comp", 6)
        module = khronos.assemble(with_modes(khronos.disassemble(module), modes), 6)
        khronos.validate(module)
        return interpret(self.write("module.spv", module))[0][0]

    def assert_gives(self, statements, values, **options):
        values = values if isinstance(values, list) else [values] * 8
        expected = self.outcome(f"r = uint[]({', '.join(f'{v}u' for v in values)})[LANE]")
        self.assertRegex(expected, "^= [^0]")
        self.assertEqual(self.outcome(statements, **options), expected, statements)

    def test_arithmetic(self):
        for expression, value in {
            "uint((int(zero) - 7) / 2)": 2**32 - 3,
            "uint((int(zero) - 8) >> 1)": 2**32 - 4,
            "uint(int8_t(zero + 200u))": 2**32 - 56,
            "uint(findMSB(int(zero) - 8))": 2,
            "uint(bitfieldExtract(int(zero) + 0x70, 4, 3))": 2**32 - 1,
            "packHalf2x16(vec2(zero + 1u, 2.5))": 0x41003C00,
            "uint((mat2(zero + 1u, 2, 3, 4) * vec2(5, 6)).y)": 34,
            "uint((vec2(5, 6) * mat2(zero + 1u, 2, 3, 4)).y)": 39,
        }.items():
            self.assert_gives(f"r = {expression}", value)

    def test_float_modes(self):
        sum_ = "r = floatBitsToUint(float(zero + 1u) + 1.5 / 16777216.0)"
        self.assert_gives(sum_, 0x3F800001)
        self.assert_gives(sum_, 0x3F800000, modes=[("RoundingModeRTZ", 32)])
        product = "r = floatBitsToUint(uintBitsToFloat(zero + 77u) * 1.0) + 100u"
        self.assert_gives(product, 177)
        self.assert_gives(product, 100, modes=[("DenormFlushToZero", 32)])

    def test_lanes_break_apart_and_meet_behind_the_loop(self):
        loop = "for (uint i = 0u;; i++) if (i == LANE / 3u) { r = subgroupAdd(1u); break; }"
        self.assert_gives(f"{loop} r += subgroupAdd(10u)", [83] * 6 + [82] * 2)

    def test_undefined_behaviour_stops_it(self):
        declarations = DECLARATIONS["descriptors"] + DECLARATIONS["images"]
        for statements, fault in {
            "r = 1u / zero": "OpUDiv by zero",
            "uint a[2] = uint[](1u, 2u); r = a[zero + 2u]": "out of range",
            "if (r > 0u) r = 2u": "a branch on an undefined value",
            "r = tables[LANE & 3u].words[0]": "without NonUniform",
            "r = optional.value.x": "not bound",
            "r = imageLoad(ticker, ivec2(0)).x": "Volatile",
            "r = imageLoad(mailbox, ivec2(0)).x": "Coherent",
            "if (LANE > 0u) barrier()": "a barrier that only some",
            "while (zero == 0u) {}": "does not end",
        }.items():
            self.assertRegex(self.outcome(statements, declarations), f"^! .*{fault}")
        allowed = "r = tables[nonuniformEXT(LANE & 3u)].words[0]"
        self.assertRegex(self.outcome(allowed, declarations), "^= ")

"""Float statements that do round, flush or meet an infinity, where that has one right answer.

Each result goes to the hash at once, so no other expression depends on it."""

import re

from glsl_types import FLOAT, UINT

# Vulkan lets a compiler cancel these terms. spvkit promises not to.
NOT_CANCELLED = [
    "floatBitsToUint((F + 12582912.0) - 12582912.0)",
    "floatBitsToUint((F - 25165824.0) + 25165824.0)",
    "floatBitsToUint(12582912.0 - (12582912.0 - F))",
    "uint((1.0 - B) + 1e-8 > 0.0)",
    "uint((B - 1.0) - 1e-8 < 0.0)",
    "uint(1e-8 + (1.0 - B) > 0.0)",
    "uint(T * U / U > 0.0)",
]
ROUNDED_ONCE = [
    "floatBitsToUint(c + d)",
    "floatBitsToUint(c - d)",
    "floatBitsToUint(c * d)",
    "floatBitsToUint(F * c)",
    "floatBitsToUint(float(n))",
]
ROUNDED_TO_HALF = [
    "floatBitsToUint(float(float16_t(c)))",
    "floatBitsToUint(float(float16_t(c) * float16_t(d)))",
]
DENORMAL = [
    "floatBitsToUint(D * 1.0)",
    "floatBitsToUint(D + 0.0)",
    "floatBitsToUint(D - 0.0)",
    "floatBitsToUint(t * u)",
]
SPECIAL_VALUES = [
    "floatBitsToUint(Z + 0.0)",
    "floatBitsToUint(0.0 - Z)",
    "floatBitsToUint(Z * 0.0)",
    "floatBitsToUint(-(Z - B))",
    "uint(isnan(S - S))",
    "uint(isnan(S * 0.0))",
    "uint(S == S)",
    "uint(!(S < 1.0))",
]
# Values that the optimizer cannot know, from a random number.
UNKNOWN = {
    "F": "uintBitsToFloat(0x40000000u | @ & 0xffffffu)",
    "B": "float(@ & 1u)",
    "T": "uintBitsToFloat(0x0d000000u | @ & 255u)",  # tiny: the product of two is zero
    "U": "uintBitsToFloat(0x0e000000u | @ & 63u)",
    "D": "uintBitsToFloat(@ & 0xffffu)",
    "Z": "uintBitsToFloat(@ << 31)",
    "S": "uintBitsToFloat(0x3f800000u | (@ & 3u) << 30 | (@ & 4u) << 20)",
}


def with_modes(text, modes):
    """Adds execution modes to assembly: glslang would keep each for one width only."""
    if not modes:
        return text
    entry = re.search(r"OpEntryPoint \w+ (%\d+).*\n", text)
    needs = "".join(f"OpCapability {mode}\n" for mode in dict(modes))
    needs += 'OpExtension "SPV_KHR_float_controls"\n'
    lines = "".join(f"OpExecutionMode {entry[1]} {mode} {width}\n" for mode, width in modes)
    text = text[: entry.end()] + lines + text[entry.end() :]
    return re.sub(r"(OpCapability \w+\n)+", lambda found: found[0] + needs, text, count=1)


class FloatModeStatements:
    """The part of `Program` for what float modes govern."""

    def float_mode_statement(self):
        modes = {mode for mode, _ in self.traits.float_modes}
        groups = [NOT_CANCELLED, ROUNDED_ONCE + ROUNDED_TO_HALF * ("widths" in self.traits)]
        if modes & {"DenormPreserve", "DenormFlushToZero"}:
            groups.append(DENORMAL)
        if "SignedZeroInfNanPreserve" in modes:
            groups.append(SPECIAL_VALUES)
        locals_ = []

        def unknown(key):
            text = UNKNOWN[key].replace("@", f"(noise >> {self.rng.randrange(24)})")
            locals_.append(f"float {key} = {text};")
            return key

        def constant(scale):
            return lambda: self.hide(FLOAT, f"{self.rng.uniform(1, 9):.7f}{scale}")

        makers = {key: lambda key=key: unknown(key) for key in UNKNOWN}
        makers.update(c=constant(""), d=constant("e-2"), t=constant("e-21"), u=constant("e-20"))
        makers["n"] = lambda: self.hide(UINT, f"{self.rng.getrandbits(31)}u")
        text = self.fill(self.pick(*self.pick(*groups)), makers)
        self.emit(f"{{ {' '.join(locals_)} hash = hash * 31u + {text}; }}")

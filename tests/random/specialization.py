"""Specialization constants: random expressions of them, and random values for them."""

import random
import re

from expressions import Variable
from glsl_types import BOOL, INT, UINT, Vector

DECLARATIONS = """
layout(constant_id = 2) const int OFFSET = -5;
layout(constant_id = 3) const float RATIO = 1.25;"""

# x and y have the result's type; u, i and b are uint, int and bool; s is a shift.
INTEGER_FORMS = "x+y x-y x*y x&y x|y x^y ~x -x x<<s x>>s b?x:y".split()  # noqa: SIM905
FORMS = {
    UINT: [*INTEGER_FORMS, "x/((y&62u)+2u)", "x%((y&62u)+2u)", "uint(i)", "uint(b)"],
    INT: [*INTEGER_FORMS, "x/((y&62)+2)", "(x&1023)%((y&62)+2)", "int(u)"],
    BOOL: ["x&&y", "x||y", "!x", "x!=y", "u<3u", "u>=70000u", "i<0", "i>=-2", "(u&1u)==0u"],
}


class SpecializationStatements:
    """The part of `Program` that derives constants from specialization constants."""

    def derive_constants(self):
        names = {UINT: ["SPECIAL"], INT: ["OFFSET"], BOOL: ["ENABLED"]}

        def named(type_):
            return lambda: self.pick(*names[type_], names[type_][-1])

        for _ in range(self.rng.randint(3, 8)):
            type_, name = self.pick(UINT, UINT, INT, BOOL), self.name("c")
            makers = {"x": named(type_), "u": named(UINT), "i": named(INT), "b": named(BOOL)}
            makers["y"] = self.pick(named(type_), lambda type_=type_: self.literal(type_))
            makers["s"] = lambda: str(self.rng.randrange(32))
            forms = FORMS[type_] + ["int(int16_t(x))"] * (type_ is INT and "widths" in self.traits)
            self.emit(f"const {type_.name} {name} = {self.fill(self.pick(*forms), makers)};")
            names[type_].append(name)
            self.derived.append(Variable(name, type_, writable=False))
        vector = self.name("c")
        a, b = named(UINT)(), named(UINT)()
        self.emit(f"const uvec2 {vector} = (uvec3({a}, 7u, {b}) + uvec3({b})).zx;")
        self.derived.append(Variable(vector, Vector(UINT, 2), writable=False))
        self.ratio = self.name("c") if "widths" in self.traits else "RATIO"
        if "widths" in self.traits:
            self.emit(f"const float16_t {self.ratio} = float16_t(RATIO);")
        self.length = self.name("c")
        self.emit(f"const uint {self.length} = ({a} & 3u) + 1u;")

    def specialization_statement(self):
        """Reads a constant into a variable first: glslang miscompiles some expressions of them."""
        constant, name, length = self.pick(*self.derived), self.name("v"), self.length
        form = self.rng.random()
        if form < 0.6:
            self.emit(f"{constant.type.name} {name} = {constant.name};")
            self.variables.append(Variable(name, constant.type))
            self.observe(self.variables[-1])
        elif form < 0.8:
            self.emit(
                f"{{ uint {name}[{length}]; {self.pick('', '[[unroll]] ')}"
                f"for (uint n = 0u; n < {length}; n++) {name}[n] = noise + n; "
                f"hash += {name}[hash % {length}] + {name}[0]; }}"
            )
        else:
            self.emit(f"hash += floatBitsToUint(float({self.ratio}));")


def choose_values(seed):
    """From the ids of some constants to their values, as both spvkit and spirv-as read them."""
    rng = random.Random(f"values {seed}")
    values = {
        0: str(rng.choice([0, 1, 2, rng.getrandbits(32), 2**32 - 1])),
        1: rng.choice(["true", "false"]),
        2: str(rng.choice([0, -1, -(2**31), rng.randrange(-(2**31), 2**31)])),
        3: str(1 + rng.randrange(8192) / 8192),
    }
    return {id_: value for id_, value in values.items() if rng.random() < 0.75}


def specialize(text, values):
    """Gives constants new defaults and takes their ids away, without the help of spvkit."""
    for id_, value in values.items():
        if decoration := re.search(rf"OpDecorate (%\d+) SpecId {id_}\n", text):
            is_bool = value in ("true", "false")
            definition = rf"\1{value.title()} \2" if is_bool else rf"\1 \2 {value}"
            text = text.replace(decoration[0], "")
            text = re.sub(rf"({decoration[1]} = OpSpecConstant)\w* (%\d+).*", definition, text)
    return text

"""Random GLSL expressions that are well defined: divisors, shifts and indices are in range."""

import re
from dataclasses import dataclass

from floats import TAME_BOUND, FloatExpressions
from glsl_types import (
    BOOL,
    INT,
    UINT,
    Matrix,
    Scalar,
    Struct,
    Vector,
    is_numeric,
    parts,
    reachable,
    shaped,
)

# x and y are any values, c and d constants. Most have a shorter form; some only seem to.
INTEGER_PATTERNS = """
    x+0  0+x  x-0  0-x  x-x  x*1  x*0  x*M  x/1  x&x  x|x  x^x  x&0  x|0  x^0  x&M  x|M  x^M
    x&~x  x|~x  ~(~x)  -(-x)  ~(-x)  -(~x)  (x+y)-y  (x-y)+y  x-(x+y)  x-(x-y)  (x^y)^y  (x&y)|x
    (x|y)&x  x+(-y)  x-(-y)  (-x)*(-y)  -(x-y)  (x+c)+d  (x+c)-d  (x-c)+d  (c-x)+d  d-(x+c)  d-(c-x)
    d-(x-c)  (x*c)*d  (x+c)*d  (x*c)+(x*d)  (x*y)+(x*c)  (x&c)&d  (x|c)|d  (x^c)^d  (x&c)|d  (x|c)&d
    -(x*c)  -(x+c)  (-x)*c  (x<<s)>>s  (x>>s)<<s  (x<<s)<<t  (x>>s)>>t  x<<0  x>>0  x*p  x/p
    (x/p)/q  (x*p)/p  (x/p)*p  (-x)/p  -(x/p)  min(x,x)  max(min(x,c),d)  min(min(x,c),d)
""".split()  # noqa: SIM905
INTEGER_LANE_PATTERNS = """
    a  a+b  a-b  b-a  a*s  s-a  a^c  a*b+c  (a+b)*(a-s)  min(a,b)  ~a  a<b?a:s  (a&b)|(b*c)
""".split()  # noqa: SIM905
BOOLEAN_PATTERNS = """
    x&&y  x||y  x^^y  x==y  x!=y  !x  !(!x)  !(x&&y)  x&&!x  x||!x  x&&c  c||x  x==c  x!=c  x==x
    x?c:y  x?y:c  x?c:!c
""".split()  # noqa: SIM905
COMPARISONS = {
    "<": "lessThan",
    "<=": "lessThanEqual",
    ">": "greaterThan",
    ">=": "greaterThanEqual",
    "==": "equal",
    "!=": "notEqual",
}


@dataclass
class Variable:
    name: str
    type: object
    writable: bool = True


class Expressions(FloatExpressions):
    """Makes expressions over `self.variables`, which the statement maker keeps current."""

    def __init__(self, rng, scalars):
        self.rng = rng
        self.scalars = scalars
        self.integers = [scalar for scalar in scalars if scalar.is_integer]
        self.variables = []
        self.hidden_constants = {}
        self.recent = {}
        self.constant_share = rng.choice([0.1, 0.2, 0.2, 0.6])

    def pick(self, *choices):
        return choices[int(self.rng.random() * len(choices))]  # faster than rng.choice

    def chance(self, probability):
        return self.rng.random() < probability

    def call(self, type_):
        """A call that returns `type_`, or None."""
        raise NotImplementedError

    def number(self, scalar):
        if scalar.kind == "bool":
            return self.rng.randrange(2)
        if scalar.kind == "float":
            return self.rng.randint(-2 * TAME_BOUND, 2 * TAME_BOUND) / 2
        if self.chance(0.6):
            return self.rng.randint(-2, 9)
        power = 1 << self.pick(scalar.bits - 1, self.rng.randrange(scalar.bits))
        return self.pick(power, power - 1, -power, self.rng.getrandbits(scalar.bits))

    def literal(self, type_):
        if isinstance(type_, Scalar):
            return type_.literal(self.number(type_))
        if isinstance(type_, Vector) and self.chance(0.3):
            return f"{type_.name}({self.pick(0, 0, 1)})"
        return f"{type_.name}({', '.join(map(self.literal, parts(type_)))})"

    def hide(self, type_, text):
        """Puts a constant in a local variable, so that glslang does not fold what uses it."""
        return self.hidden_constants.setdefault((type_, text), f"k{len(self.hidden_constants)}")

    def hidden(self, type_, number, always=False):
        text = type_.scalar.literal(number)
        if isinstance(type_, Vector):
            text = f"{type_.name}({text})"
        return self.hide(type_, text) if always or self.chance(0.3) else text

    def index(self, length):
        if self.chance(0.75):
            number = self.rng.randrange(length)
            return self.hidden(self.pick(INT, UINT), number)
        scalar = self.pick(*self.integers)
        if length & (length - 1) == 0:
            return f"int({self.leaf(scalar)} & {scalar.literal(length - 1)})"
        return f"uint({self.leaf(scalar)}) % {length}u"

    def swizzle(self, source_size, size, distinct):
        choose = self.rng.sample if distinct else self.rng.choices
        return "." + "".join(choose("xyzw"[:source_size], k=size))

    def descend(self, text, type_, wanted, writing=False):
        """Indexes and swizzles `text` down to the type `wanted`."""
        while type_ != wanted:
            if isinstance(type_, Vector) and (wanted.size > 1 or self.chance(0.85)):
                return text + self.swizzle(type_.size, wanted.size, writing)
            inner = parts(type_)
            at = self.pick(*(i for i, part in enumerate(inner) if wanted in reachable(part)))
            text += f".m{at}" if isinstance(type_, Struct) else f"[{self.index(len(inner))}]"
            type_ = inner[at]
        return text

    def place(self, type_, writing=False):
        """A variable or a part of one that has `type_`, or None. Newer variables are preferred."""
        found = [
            variable
            for variable in self.variables
            if type_ in reachable(variable.type) and (variable.writable or not writing)
        ]
        if not found:
            return None
        variable = found[max(self.rng.randrange(len(found)), self.rng.randrange(len(found)))]
        return self.descend(variable.name, variable.type, type_, writing)

    def leaf(self, type_):
        if not self.chance(self.constant_share):
            if text := self.place(type_):
                return text
            if type_ is BOOL:
                return f"(({self.leaf(UINT)} & {1 << self.rng.randrange(3)}u) == 0u)"
            if isinstance(type_, Scalar):
                mask = " & 7u" if type_.kind == "float" else ""
                return f"{type_.name}({self.place(UINT)}{mask})"
            if self.chance(0.6):
                return f"{type_.name}({', '.join(map(self.leaf, parts(type_)))})"
        text = self.literal(type_)
        return self.hide(type_, text) if self.chance(0.5) else text

    def value(self, type_, depth):
        if depth <= 0:
            return self.leaf(type_)
        if self.chance(0.15) and type_ in self.recent:
            return self.recent[type_]  # the same computation again, for value numbering
        if isinstance(type_, Matrix) and self.chance(0.4):
            return self.matrix(type_, depth)
        if not is_numeric(type_) or self.chance(0.2):
            return self.any_type_operation(type_, depth)
        if type_.scalar.kind == "float":
            text = self.tame(self.real(type_, depth), type_).text
        elif type_.scalar is BOOL:
            text = self.boolean(type_, depth)
        else:
            text = self.integer(type_, depth)
        if "fn" not in text and len(text) < 100:  # a repeated call would escape the size budget
            self.recent[type_] = text
        return text

    def any_type_operation(self, type_, depth):
        if text := self.call(type_):
            return text
        form = self.rng.randrange(4)
        if form == 0:
            choices = self.value(type_, depth - 1), self.leaf(type_)
            return "({} ? {} : {})".format(self.value(BOOL, depth - 1), *choices)
        if form == 1 and isinstance(type_, Scalar) and self.chance(0.3):
            source = Vector(type_, self.rng.randint(2, 4))
            return f"{self.value(source, depth - 1)}[{self.index(source.size)}]"
        if form == 1 and is_numeric(type_):
            source = Vector(type_.scalar, self.rng.randint(2, 4))
            return self.value(source, depth - 1) + self.swizzle(source.size, type_.size, False)
        if isinstance(type_, Scalar) or (form == 2 and not is_numeric(type_)):
            return self.leaf(type_)
        pieces = parts(type_)
        if isinstance(type_, Vector) and type_.size > 2 and self.chance(0.6):
            pieces = self.rng.sample([Vector(type_.scalar, type_.size - 1), type_.scalar], 2)
        elif isinstance(type_, Vector) and self.chance(0.3):
            pieces = pieces[:1]
        depths = [depth - 1 if self.chance(1 / len(pieces)) else 0 for _ in pieces]
        return f"{type_.name}({', '.join(map(self.value, pieces, depths))})"

    def by_lane(self, type_, patterns):
        """A vector operation written out for each lane, as scalar front ends do. One may differ."""
        operands = {key: self.leaf(type_) for key in "ab"}
        pattern, scalar = self.pick(*patterns), self.leaf(type_.scalar)
        odd_lane = self.rng.randrange(3 * type_.size)
        lanes = []
        for lane in range(type_.size):
            makers = {"c": lambda: self.literal(type_.scalar), "s": lambda: scalar}
            for key, text in operands.items():
                is_odd = lane == odd_lane and self.chance(0.4)
                selected = f"{text}.{'xyzw'[self.rng.randrange(type_.size) if is_odd else lane]}"
                makers[key] = lambda selected=selected: selected
            lanes.append(self.fill(self.pick(*patterns) if lane == odd_lane else pattern, makers))
        return f"{type_.name}({', '.join(lanes)})"

    def fill(self, pattern, makers):
        """Replaces a pattern's one-letter operands, each made once, with their text."""
        tokens = re.findall(r"\w+|.", pattern)
        operands = {key: make() for key, make in makers.items() if key in tokens}
        return "(" + "".join(operands.get(token, token) for token in tokens) + ")"

    def boolean(self, type_, depth):
        if type_ is BOOL and self.chance(0.35):
            makers = {
                "x": lambda: self.value(BOOL, depth - 1),
                "y": lambda: self.value(BOOL, depth - 1),
                "c": lambda: self.hidden(BOOL, self.number(BOOL)),
            }
            return self.fill(self.pick(*BOOLEAN_PATTERNS), makers)
        if type_ is BOOL and self.chance(0.15):
            vector = Vector(BOOL, self.rng.randint(2, 4))
            return f"{self.pick('any', 'all')}({self.boolean(vector, depth)})"
        operand = shaped(self.pick(*(s for s in self.scalars if s is not BOOL)), type_.size)
        a = self.value(operand, depth - 1)
        b = a if self.chance(0.05) else self.leaf(operand)
        if operand.scalar.is_integer and self.chance(0.5):  # so that both outcomes happen
            a = f"({a} & {operand.scalar.literal(3)})"
            b = self.hidden(operand, self.rng.randrange(4))
        if self.chance(0.3):
            a, b = b, a
        symbol, function = self.pick(*COMPARISONS.items())
        text = f"({a} {symbol} {b})" if type_ is BOOL else f"{function}({a}, {b})"
        if self.chance(0.15):
            return f"(!{text})" if type_ is BOOL else f"not({text})"
        return text

    def integer(self, type_, depth):
        if type_.size > 1 and self.chance(0.3):
            return self.by_lane(type_, INTEGER_LANE_PATTERNS)
        makers = [self.integer_operator] * 4 + [self.integer_pattern] * 3
        makers += [self.integer_built_in, self.integer_conversion, self.integer_conversion]
        return self.pick(*makers)(type_, depth)

    def integer_operator(self, type_, depth):
        scalar = type_.scalar
        operator = self.pick(*"+++--**&|^^/%", "<<", ">>")
        a = self.value(type_, depth - 1)
        if operator in ("<<", ">>"):
            amount = shaped(self.pick(*self.integers), self.pick(1, type_.size))
            b = f"({self.leaf(amount)} & {amount.scalar.literal(scalar.bits - 1)})"
        else:
            b = self.value(self.pick(type_, type_, scalar), self.rng.randrange(depth))
        if operator in "/%":
            b = f"(({b} & {scalar.literal(62)}) + {scalar.literal(2)})"
            if scalar.kind == "int" and operator == "/" and self.chance(0.3):
                b = f"(-{b})"
            if scalar.kind == "int" and operator == "%":
                a = f"({a} & {scalar.literal((1 << scalar.bits - 1) - 1)})"
        return f"({a} {operator} {b})"

    def integer_pattern(self, type_, depth):
        def constant(make_number):
            return lambda: self.hidden(type_, make_number())

        makers = {
            "x": lambda: self.value(type_, depth - 1),
            "y": lambda: self.leaf(type_),
            "0": constant(lambda: 0),
            "1": constant(lambda: 1),
            "M": constant(lambda: -1),
        }
        makers.update(dict.fromkeys("cd", constant(lambda: self.number(type_.scalar))))
        makers.update(dict.fromkeys("st", constant(lambda: self.rng.randrange(type_.scalar.bits))))
        makers.update(dict.fromkeys("pq", constant(lambda: self.pick(2, 3, 4, 8, 64))))
        return self.fill(self.pick(*INTEGER_PATTERNS), makers)

    def integer_built_in(self, type_, depth):
        scalar = type_.scalar
        low, high = sorted(scalar.wrap(self.number(scalar)) for _ in range(2))
        offset = self.rng.randrange(32)
        field = f"{offset}, {self.hidden(INT, self.rng.randint(0, 32 - offset))}"
        forms = ["min(@, #)", "max(@, #)", "mix(@, #, ?)"]
        forms.append(f"clamp(@, {self.hidden(scalar, low)}, {self.hidden(scalar, high)})")
        if scalar.kind == "int":
            forms += ["abs(@)", "sign(@)"]
        if scalar.bits == 32:
            forms += [f"{type_.name}({name}(@))" for name in ("bitCount", "findLSB", "findMSB")]
            forms += [f"bitfieldExtract(@, {field})", f"bitfieldInsert(@, #, {field})"]
            forms.append("bitfieldReverse(@)")
        if type_ is UINT:
            forms += ["packUnorm4x8(unpackUnorm4x8(@).wzyx)", "packUnorm2x16(unpackUnorm2x16(@))"]
            forms.append("packHalf2x16(vec2(# & 63u, # & 7u))")
            forms += ["pack32(unpack8(@).ywzx)"] * any(s.bits == 8 for s in self.scalars)
            forms.append("floatBitsToUint(float(@ & 255u) + 0.5)")
        makers = {
            "@": lambda: self.value(type_, depth - 1),
            "#": lambda: self.leaf(type_),
            "?": lambda: self.value(shaped(BOOL, type_.size), depth - 1),
        }
        return self.fill(self.pick(*forms), makers)

    def integer_conversion(self, type_, depth):
        if self.chance(0.15):
            return f"{type_.name}({self.rounded_built_in()})"
        source = shaped(self.pick(*self.scalars), type_.size)
        if source.scalar.kind == "float":  # a negative float has no unsigned value
            return f"{type_.name}({shaped(INT, type_.size).name}({self.real(source, depth).text}))"
        return f"{type_.name}({self.value(source, depth - 1)})"

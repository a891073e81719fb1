"""Float expressions whose results are the same on every device.

Nothing is ever rounded: each expression is known to be a multiple of 2**-fraction and no larger
than `bound`, and an operation is used only where its result fits the significand. Fusing and
reassociating then change nothing, so results compare exactly. Variables hold tame values only."""

import math
from typing import NamedTuple

from glsl_types import BOOL, FLOAT, INT, Matrix, Vector, shaped

SIGNIFICAND_BITS = {16: 11, 32: 24, 64: 53}
TAME_BOUND = 8
TAME_FRACTION = 1


class Real(NamedTuple):
    text: str
    bound: float = TAME_BOUND
    fraction: int = TAME_FRACTION


def total(text, *terms):
    return Real(text, sum(t.bound for t in terms), max(t.fraction for t in terms))


def product(text, a, b, terms=1):
    return Real(text, terms * a.bound * b.bound, a.fraction + b.fraction)


def one_of(text, *choices):
    return Real(text, max(c.bound for c in choices), max(c.fraction for c in choices))


LANE_PATTERNS = """
    a  a+b  a-b  b-a  a*s  s-a  a*c  a*b+c  a*s+b*c  max(a,b)  -(a)  a<b?a:s  floor(a*b)  fma(a,s,b)
""".split()  # noqa: SIM905

# Built-ins that round, as GLSL with arguments in (0, 1) and as Python.
ROUNDED = {
    "sin({})": math.sin,
    "cos({})": math.cos,
    "tan({})": math.tan,
    "asin({})": math.asin,
    "acos({})": math.acos,
    "atan({})": math.atan,
    "sinh({})": math.sinh,
    "cosh({})": math.cosh,
    "tanh({})": math.tanh,
    "asinh({})": math.asinh,
    "acosh(1.5 + {})": lambda x: math.acosh(1.5 + x),
    "atanh({})": math.atanh,
    "exp({})": math.exp,
    "exp2(-{})": lambda x: 2**-x,
    "log({})": math.log,
    "log2({})": math.log2,
    "sqrt({})": math.sqrt,
    "inversesqrt({})": lambda x: x**-0.5,
    "degrees({})": math.degrees,
    "radians(90.0 * {})": lambda x: math.radians(90 * x),
    "pow({}, {})": math.pow,
    "atan(-{}, -{})": lambda y, x: math.atan2(-y, -x),
    "({} / {})": lambda x, y: x / y,
    "smoothstep(-{}, 1.0, {})": lambda e, x: (t := (x + e) / (1 + e)) * t * (3 - 2 * t),
    "length(vec2({}, {}))": math.hypot,
    "distance(vec2({}, 2.0), vec2(1.0, {}))": lambda x, y: math.hypot(x - 1, 2 - y),
    "normalize(vec2({}, {})).y": lambda x, y: y / math.hypot(x, y),
    "reflect(vec2({}, {}), vec2(0.6, 0.8)).x": lambda x, y: x - 1.2 * (0.6 * x + 0.8 * y),
    "inverse(mat2(2.0, {}, {}, 3.0))[0][1]": lambda b, c: -b / (6 - b * c),
}


class FloatExpressions:
    """The part of `Expressions` that makes floats and matrices."""

    def tame(self, real, type_):
        text, bound = real.text, real.bound
        if real.fraction > TAME_FRACTION:
            text = f"{self.pick('floor', 'ceil', 'trunc', 'roundEven')}({text})"
            bound = math.ceil(bound)
        if bound <= TAME_BOUND:
            return Real(text)
        number = type_.scalar.literal
        if self.chance(0.2):
            return Real(f"clamp({text}, {number(-TAME_BOUND)}, {number(TAME_BOUND)})")
        return Real(f"(mod({text}, {number(2 * TAME_BOUND)}) - {number(TAME_BOUND)})")

    def exact(self, combine, depth, *types):
        """`combine` of new operands, which are tamed if the result might be rounded."""
        operands = [self.real(type_, depth - 1) for type_ in types]
        result = combine(*operands)
        significand = min(SIGNIFICAND_BITS[types[0].scalar.bits], 30)  # int() must hold it too
        if max(result.bound, 1) * 2**result.fraction <= 2 ** (significand - 1):
            return result
        return combine(*map(self.tame, operands, types))

    def real(self, type_, depth):
        if depth <= 0:
            return Real(self.leaf(type_))
        if type_.size > 1 and self.chance(0.25):
            return Real(self.by_lane(type_, LANE_PATTERNS), 2 * TAME_BOUND**2, 2 * TAME_FRACTION)
        makers = [self.real_arithmetic] * 4 + [self.real_built_in] * 2
        makers += [self.real_with_constant, self.real_conversion, self.real_linear_algebra]
        if self.chance(0.2):
            return Real(self.any_type_operation(type_, depth))
        return self.pick(*makers)(type_, depth)

    def real_arithmetic(self, type_, depth):
        combine = self.pick(
            lambda a, b: total(f"({a.text} + {b.text})", a, b),
            lambda a, b: total(f"({a.text} - {b.text})", a, b),
            lambda a, b: product(f"({a.text} * {b.text})", a, b),
            lambda a, b: product(f"(-({a.text}) * -({b.text}))", a, b),
            lambda a, b: total(f"(({a.text} + {b.text}) - {a.text})", a, a, b),
        )
        return self.exact(combine, depth, type_, self.pick(type_, type_, type_.scalar))

    def real_with_constant(self, type_, depth):
        def constant():
            number = self.pick(0, 1, -1, 2, 0.5, -3, 4)
            return Real(self.hidden(type_.scalar, number), max(abs(number), 1), int(number == 0.5))

        c, d = constant(), constant()
        half = Real(self.hidden(type_.scalar, self.pick(2, -2)), 1, 1)
        combine = self.pick(
            lambda a: product(f"({a.text} * {c.text})", a, c),
            lambda a: product(f"({a.text} / {half.text})", a, half),
            lambda a: total(f"({c.text} - {a.text})", a, c),
            lambda a: total(f"(({a.text} - {c.text}) + {d.text})", a, c, d),
            lambda a: total(f"({d.text} - ({c.text} - {a.text}))", a, c, d),
            lambda a: product(f"({d.text} * ({a.text} * {c.text}))", a, product("", c, d)),
            lambda a: product(f"(({a.text} * {c.text}) / {half.text})", a, product("", c, half)),
            lambda a: product(f"(({a.text} + {c.text}) * {d.text})", total("", a, c), d),
        )
        return self.exact(combine, depth, type_)

    def real_built_in(self, type_, depth):
        if self.chance(0.4):
            a = self.real(type_, depth - 1)
            name = self.pick("abs", "-", "sign", "fract", "floor", "ceil", "trunc", "roundEven")
            bound = 1 if name in ("sign", "fract") else math.ceil(a.bound)
            return Real(f"({name}({a.text}))", bound, a.fraction * (name in ("abs", "-", "fract")))
        if self.chance(0.2):
            return self.exact(
                lambda a, b, c: total(f"fma({a.text}, {b.text}, {c.text})", product("", a, b), c),
                depth,
                *[type_] * 3,
            )
        weight = Real(self.hidden(type_.scalar, self.pick(0, 1, 0.5)), 2, 1)
        choice = self.leaf(shaped(BOOL, type_.size))
        combine = self.pick(
            lambda a, b: one_of(f"min({a.text}, {b.text})", a, b),
            lambda a, b: one_of(f"max({a.text}, {b.text})", a, b),
            lambda a, b: one_of(f"mix({a.text}, {b.text}, {choice})", a, b),
            lambda a, b: Real(f"step({a.text}, {b.text})", 1, 0),
            lambda a, b: product(
                f"mix({a.text}, {b.text}, {weight.text})", total("", a, b), weight
            ),
        )
        return self.exact(combine, depth, type_, type_)

    def real_conversion(self, type_, depth):
        source = shaped(self.pick(*self.scalars), type_.size)
        text = self.value(source, depth - 1)
        if source.scalar.is_integer:
            if source.scalar.kind == "int":
                text = f"{text} >> {source.scalar.bits - 4}"
            else:
                text = f"{text} & {source.scalar.literal(7)}"
        return Real(f"{type_.name}({text})")

    def real_linear_algebra(self, type_, depth):
        inner = self.rng.randint(2, 4)
        vector = Vector(type_.scalar, inner)
        if type_.size == 1:
            if type_ is FLOAT and self.chance(0.2):
                text = f"determinant({self.value(Matrix(2, 2), depth - 1)})"
                return product(text, Real(""), Real(""), 2)
            return self.exact(
                lambda a, b: product(f"dot({a.text}, {b.text})", a, b, inner), depth, vector, vector
            )
        if type_.size == 3 and self.chance(0.3):
            return self.exact(
                lambda a, b: product(f"cross({a.text}, {b.text})", a, b, 2), depth, type_, type_
            )
        if type_.scalar is not FLOAT:
            return self.real_arithmetic(type_, depth)
        if self.chance(0.5):
            matrix = Real(self.value(Matrix(inner, type_.size), depth - 1))
            form = "({0} * {1})"
        else:
            matrix = Real(self.value(Matrix(type_.size, inner), depth - 1))
            form = "({1} * {0})"
        return self.exact(
            lambda v: product(form.format(matrix.text, v.text), matrix, v, inner), depth, vector
        )

    def matrix(self, type_, depth):
        """A tame matrix: one factor of each product has at most one 1 or -1 in a column."""
        form = self.rng.randrange(4)
        if form == 0:
            return f"transpose({self.value(Matrix(type_.rows, type_.columns), depth - 1)})"
        if form == 1:
            return f"({self.value(type_, depth - 1)} * {self.hidden(FLOAT, self.pick(0, 1, -1))})"
        if form == 2:
            column = self.value(Vector(FLOAT, type_.rows), depth - 1)
            return f"outerProduct({column}, sign({self.leaf(Vector(FLOAT, type_.columns))}))"
        inner = self.rng.randint(2, 3)
        chosen = [self.rng.randrange(inner) for _ in range(type_.columns)]
        cells = [str(self.pick(1, -1) * (row == at)) for at in chosen for row in range(inner)]
        selector = f"{Matrix(type_.columns, inner).name}({', '.join(cells)})"
        return f"({self.value(Matrix(inner, type_.rows), depth - 1)} * {selector})"

    def rounded_built_in(self):
        """An int from a built-in of constants, scaled to lie midway between two whole numbers."""
        form, function = self.pick(*ROUNDED.items())
        arguments = [self.rng.randint(4, 28) / 32 for _ in range(form.count("{}"))]
        offset = 0.5 - function(*arguments) * 64 % 1
        call = form.format(*(self.hidden(FLOAT, x, always=True) for x in arguments))
        return f"{INT.name}({call} * 64.0 + ({offset:.3f}))"

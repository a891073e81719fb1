"""Statements whose tests known bits and ranges decide, or just fail to.

The generator follows the few values that an integer can have, and compares it with numbers at and
beside the ends of them, so that a bound which is off by one shows."""

from dataclasses import dataclass

from glsl_types import INT, UINT

TESTS = ["<", "<=", ">", ">=", "==", "!="]


@dataclass
class Bounded:
    text: str
    scalar: object
    values: set


class RangeStatements:
    """The part of `Program` for them."""

    def few_values(self, scalar):
        count = self.pick(2, 3, 4, 4)
        bits = f"noise >> {self.rng.randrange(20)}"
        text = f"({bits}) % 3u" if count == 3 else f"{bits} & {count - 1}u"
        return Bounded(f"{scalar.name}({text})", scalar, set(range(count)))

    def operate(self, x):
        scalar = x.scalar
        c = scalar.wrap(self.number(scalar))
        y = self.few_values(scalar) if self.chance(0.3) else Bounded(scalar.literal(c), scalar, {c})
        s, d = self.rng.randrange(scalar.bits), self.rng.randint(1, 5)
        forms = [
            ("(@ + #)", lambda a, b: a + b),
            ("(@ - #)", lambda a, b: a - b),
            ("(# - @)", lambda a, b: b - a),
            ("(@ * #)", lambda a, b: a * b),
            ("(@ & #)", lambda a, b: a & b),
            ("(@ | #)", lambda a, b: a | b),
            ("(@ ^ #)", lambda a, b: a ^ b),
            ("min(@, #)", min),
            ("max(@, #)", max),
            ("(~@)", lambda a, _: ~a),
            (f"(@ << {s})", lambda a, _: a << s),
            (f"(@ >> {s})", lambda a, _: a >> s),
            (f"(@ / {scalar.literal(d)})", lambda a, _: abs(a) // d * (1 if a > 0 else -1)),
        ]
        pattern, compute = self.pick(*forms)
        values = {scalar.wrap(compute(a, b)) for a in x.values for b in y.values}
        return Bounded(pattern.replace("@", x.text).replace("#", y.text), scalar, values)

    def bounded(self, scalar):
        x = self.few_values(self.pick(scalar, scalar, *self.integers))
        for _ in range(self.rng.randrange(3)):
            x = self.operate(x)
        x = Bounded(f"{scalar.name}({x.text})", scalar, set(map(scalar.wrap, x.values)))
        return self.operate(x) if self.chance(0.5) else x

    def close_test(self, x):
        near = self.pick(min(x.values), max(x.values), self.pick(*sorted(x.values)))
        if self.chance(0.2):
            mask = 1 << self.pick(0, 1, 2, self.rng.randrange(x.scalar.bits))
            masked = f"({x.text} & {x.scalar.literal(mask)})"
            return f"{masked} {self.pick('==', '!=')} {x.scalar.literal(near & mask)}"
        sides = [x.text, x.scalar.literal(near + self.pick(-1, 0, 0, 1))]
        return f" {self.pick(*TESTS)} ".join(self.rng.sample(sides, 2))

    def observe_tests(self, x):
        return "".join(
            f" if ({self.close_test(x)}) hash = hash * 5u + {n}u; else hash ^= 9u;" for n in (1, 2)
        )

    def close_switch(self, x):
        numbers = sorted({x.scalar.wrap(n + step) for n in x.values for step in (-1, 0, 1)})
        kept = [n for n in numbers if self.chance(0.85 if n in x.values else 0.4)][:8]
        labels = [f"case {x.scalar.literal(n)}:" for n in kept]
        labels += ["default:"] * (not kept or self.chance(0.6))
        cases = "".join(
            f" {label} hash = hash * 3u + {i}u;"
            + self.observe_tests(x) * self.chance(0.15)
            + self.pick(" break;", " break;", "", f" if ({self.varying_condition()}) break;")
            for i, label in enumerate(self.rng.sample(labels, len(labels)))
        )
        return f"switch ({x.text}) {{{cases} }}"

    def range_loop(self, x):
        """The variable changes in each round, and is tested in the loop and after it."""
        change, seen = self.operate(Bounded("x", x.scalar, x.values)), x.values
        x = Bounded("x", x.scalar, seen | change.values)
        step = f"{self.pick('', f'if ({self.close_test(x)}) ')}x = {change.text};"
        start, trips = self.rng.randint(-1, 1), self.rng.randint(1, 3)
        counter = Bounded("c", INT, set(range(start, start + trips + 1)))
        body = f"{self.observe_tests(self.pick(x, counter))} {step}"
        return self.pick(
            f"int c = {start}; for (; c < {start + trips}; c++) {{ {body} }}",
            f"int c = {start}; do {{ {body} }} while (++c < {start + trips});",
            f"int c = {start + trips}; for (; c > {start}; c--) {{ {body} }}",
        ) + self.observe_tests(self.pick(x, counter))

    def range_statement(self):
        scalar = self.pick(*self.integers)
        first = self.bounded(scalar)
        x = Bounded("x", scalar, first.values)
        other = self.bounded(scalar)
        both = Bounded("x", scalar, x.values | other.values)
        joint = self.pick("&&", "||")

        def guarded(condition):
            arms = (f"{{{self.observe_tests(x)} }}" for _ in range(2))
            return f"if ({condition}) {' else '.join(arms)}"

        forms = [
            lambda: self.observe_tests(x),
            lambda: guarded(self.close_test(x)),
            lambda: guarded(f"{self.close_test(x)} {joint} {self.close_test(x)}"),
            lambda: f"if (x {self.pick(*TESTS)} {other.text}) {{{self.observe_tests(both)} }}",
            lambda: f"if ({self.close_test(x)}) x = {other.text};{self.observe_tests(both)}",
            lambda: f"x = mix(x, {other.text}, {self.close_test(x)});{self.observe_tests(both)}",
            lambda: self.range_loop(x),
            lambda: self.range_loop(x),
            lambda: self.observe_tests(Bounded("LANE", UINT, {0, 7})),
        ]
        forms += [lambda: self.close_switch(x)] * 3 * (scalar in (INT, UINT))
        self.emit(f"{{ {scalar.name} x = {first.text}; {self.pick(*forms)()} }}")

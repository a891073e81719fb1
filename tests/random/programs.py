"""Random GLSL programs with one possible result, and the shader that holds several of them.

Variables are initialized, loops are bounded, and an invocation touches only its own slot of the
buffer and of shared memory, except through commutative atomics and between barriers. Values reach
the output through a running hash. Removing any statement that is not marked KEEP leaves a program
that is still well defined, if it compiles."""

import operator
import random
import re
from contextlib import contextmanager
from dataclasses import dataclass, replace

import copies
import resources
import specialization
from expressions import Expressions, Variable
from float_modes import FloatModeStatements
from glsl_types import (
    BOOL,
    FLOAT,
    INT,
    OTHER_WIDTHS,
    UINT,
    Array,
    Matrix,
    Scalar,
    Struct,
    Vector,
    is_numeric,
    parts,
    scalar_count,
    shaped,
)
from kinds import LANES, PROGRAMS
from ranges import RangeStatements
from subgroups import SubgroupStatements

KEEP = " // keep"
MAX_TRIPS = 5
MAX_REPEATS = 400  # of any statement; lavapipe ends a shader after 65,535 iterations in all
RECORD = Struct("Record", (INT, Array(Vector(UINT, 2), 2)))
STEPS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
STEPS.update({"<<": operator.lshift, ">>": operator.rshift})
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TESTS.update({"!=": operator.ne, "==": operator.eq})

COMPUTE = f"""
#define LANE gl_LocalInvocationIndex
#define SLOT gl_GlobalInvocationID.x
#define PROGRAM gl_WorkGroupID.x
#define RESULT data.slots[SLOT].hash
layout(local_size_x = {LANES}) in;"""
TILE = f"shared uint tile[{LANES}];"  # which GLSL does not allow beside shared blocks
# A program has tiles of 4 by 4 pixels, so a quad never holds two.
FRAGMENT = f"""
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#define LANE (uint(gl_FragCoord.x) % 4u + uint(gl_FragCoord.y) % 4u * 4u)
#define PROGRAM ((uint(gl_FragCoord.x) / 4u + uint(gl_FragCoord.y) / 4u * 4u) % {PROGRAMS}u)
layout(location = 0) out uint RESULT;"""
EXTENSIONS = """#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable"""
MEMBERS = f"uint sums[{PROGRAMS}], bits[{PROGRAMS}]; Slot slots[{LANES * PROGRAMS}];"
COMMON = f"""
layout(constant_id = 0) const uint SPECIAL = 3u;
layout(constant_id = 1) const bool ENABLED = true;
{RECORD.declaration()}
struct Slot {{ uint hash; uint words[3]; Record record; }};
layout(binding = 0, std430) buffer Output {{ {MEMBERS} }} data;
layout(binding = 0, std430) buffer Alias {{ {MEMBERS} }} alias;
layout(push_constant) uniform Input {{ uint salt; ivec2 pair; uint table[2]; }} inputs;
uint hash = 1u;
uint noise;"""
MAIN = PROGRAMS - 1  # this program is the entry point itself, and calls the others


@dataclass(frozen=True)
class Function:
    name: str
    result: object  # None for void
    parameters: tuple  # of (qualifier, type)
    cost: int  # statements once inlined
    repeats: int
    needs_convergence: bool


@dataclass(frozen=True)
class Flow:
    """What the statements at some point may do."""

    jumps: tuple = ()
    uniform: bool = False  # all invocations get here together, so barriers and quads work
    converged: bool = False  # the active invocations are known, so subgroup operations work
    repeats: int = 1
    depth: int = 0


def has_tile(traits):
    return "fragment" not in traits and "overlays" not in traits


class Program(
    Expressions,
    FloatModeStatements,
    RangeStatements,
    SubgroupStatements,
    copies.CopyStatements,
    resources.ResourceStatements,
    specialization.SpecializationStatements,
):
    def __init__(self, seed, traits, number):
        rng = random.Random(seed)
        widths = rng.sample(OTHER_WIDTHS, rng.choice([1, 1, 2]) * ("widths" in traits))
        super().__init__(rng, [INT, UINT, UINT, BOOL, *[FLOAT] * rng.randrange(3), *widths * 2])
        self.lines = []
        self.traits = traits
        self.is_main = number == MAIN
        self.title = f"program{number}"
        self.names = 1000 * number
        self.structs = [RECORD]
        self.types = []
        self.functions = []
        self.result = None
        self.flow = Flow()
        self.budget = self.most_repeats = 0
        self.readers, self.fetchers, self.pointers, self.derived = [], [], [], []
        self.mixer = self.length = self.ratio = None
        self.needs_convergence = False
        self.is_fragment = "fragment" in traits
        self.reconverges = "reconvergence" in traits
        self.discards = self.is_fragment and self.chance(0.35)  # then no quad is surely whole
        has_subgroups = traits.version >= 3 and not self.is_fragment
        self.uses_subgroups = self.reconverges or (has_subgroups and self.chance(0.15))
        self.uses_tile = has_tile(traits) and self.chance(0.15)
        self.buffers = ["data", "alias"] if self.chance(0.1) else ["data"]
        self.simple_makers = self.choose_simple_makers()

    def choose_simple_makers(self):
        """What makes the statements that may stand anywhere, each as often as it is to come."""
        makers = [self.declare] * 3 + [self.assign] * 5 + [self.observe] * 2 + [self.guarded]
        makers += [self.call_statement] * 2 + [self.store_twice, self.rotate, self.rare_statement]
        makers += [self.copy_statement, self.range_statement, self.twin_arms]
        of_features = {
            "descriptors": self.descriptor_statement,
            "images": self.image_statement,
            "addresses": self.address_statement,
            "overlays": self.overlay_statement,
            "floats": self.float_mode_statement,
            "specialization": self.specialization_statement,
            "libraries": self.call_statement,
            "fragment": self.demote,
        }
        for feature, maker in of_features.items():
            makers += [maker] * (feature in self.traits) * (7 if feature == self.traits.kind else 4)
        return makers + [self.discard] * 3 * self.discards

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, line):
        self.lines.append("    " * self.flow.depth + line)

    def expression(self, type_):
        return self.value(type_, self.pick(0, 1, 1, 1, 2, 2))

    def new_type(self, depth=2):
        """Mostly a type that the program already has, so that whole values get copied."""
        if self.types and self.chance(0.5):
            return self.pick(*self.types)
        form = self.rng.random() * (1 if depth else 0.7)
        if form < 0.7:
            type_ = shaped(self.pick(*self.scalars), self.pick(1, 1, 2, 3, 4))
        elif form < 0.75:
            type_ = Matrix(self.pick(2, 2, 3), self.pick(2, 2, 3))
        elif form < 0.88:
            type_ = Array(self.new_type(depth - 1), self.rng.randint(1, 4))
        else:
            members = tuple(self.new_type(depth - 1) for _ in range(self.rng.randint(1, 3)))
            type_ = Struct(self.name("S"), members)
            self.structs.append(type_)
        if scalar_count(type_) > 12:
            return UINT
        self.types.append(type_)
        return type_

    @contextmanager
    def scope(self, opening, closing="}", **flow):
        self.emit(opening)
        outer = self.flow, len(self.variables), dict(self.recent)
        self.flow = replace(self.flow, depth=self.flow.depth + 1, **flow)
        self.most_repeats = max(self.most_repeats, self.flow.repeats)
        yield
        self.flow, count, self.recent = outer
        del self.variables[count:]
        self.emit(closing)

    def block(self, most=3):
        first = len(self.variables)
        for _ in range(self.rng.randint(1, most)):
            self.statement()
        for variable in self.variables[first:]:
            if self.chance(0.7):
                self.observe(variable)

    def statement(self):
        self.budget -= 1
        makers = list(self.simple_makers)
        if self.flow.jumps:
            makers += [self.conditional_jump] * 3
        if self.budget > 0 and self.flow.depth < 5:
            makers += [self.selection] * 3 + [self.loop] * 3 + [self.switch, self.once]
            makers += [self.loop_with_one_exit] * (3 if self.reconverges else 1)
        if self.flow.uniform and self.uses_tile:
            makers += [self.exchange] * 4 + [self.copy_across_barriers] * 2
        if self.flow.uniform and self.is_fragment and not self.discards:
            makers += [self.quad_operation] * 10
        if self.flow.converged and self.uses_subgroups:
            makers += [self.subgroup_operation] * (9 if self.reconverges else 5)
        self.pick(*makers)()

    def observe(self, variable=None):
        """Adds a few scalars of a variable to the hash; the rest of it may be dead."""
        variable = variable or self.pick(*self.variables)
        terms = []
        for _ in range(min(scalar_count(variable.type), 2)):
            scalar = variable.type
            while not isinstance(scalar, Scalar):
                scalar = self.pick(*parts(scalar))
            text = self.descend(variable.name, variable.type, scalar)
            if scalar.kind == "float":
                text = f"int({text} * {scalar.literal(2)})"
            elif scalar.bits == 64:
                text = f"{text} ^ ({text} >> 32)"
            terms.append(f"uint({text})")
        self.emit(f"hash = hash * 31u + {' * 7u + '.join(terms)};")

    def declare(self):
        variable = Variable(self.name("v"), self.new_type())
        self.emit(f"{variable.type.name} {variable.name} = {self.expression(variable.type)};")
        self.variables.append(variable)

    def target(self):
        """A writable place and its type."""
        writable = [variable for variable in self.variables if variable.writable]
        variable = self.pick(*writable, *writable[-3:])
        type_ = variable.type
        while parts(type_) and self.chance(0.6):
            if isinstance(type_, Vector):
                type_ = shaped(type_.scalar, self.rng.randrange(1, type_.size))
            else:
                type_ = self.pick(*parts(type_))
        return self.descend(variable.name, variable.type, type_, writing=True), type_

    def assign(self):
        place, type_ = self.target()
        if isinstance(type_, Vector) and self.chance(0.2):
            source = self.leaf(type_)
            lanes = self.rng.sample("xyzw"[: type_.size], type_.size)
            self.emit(" ".join(f"{place}.{lane} = {source}.{lane};" for lane in lanes))
            return
        symbol = "="
        if is_numeric(type_) and type_.scalar.is_integer:
            symbol = self.pick("=", "=", "+=", "-=", "^=")
        self.emit(f"{place} {symbol} {self.expression(type_)};")

    def store_twice(self):
        """A store that is overwritten, with or without something between that may read it."""
        place, type_ = self.target()
        self.emit(f"{place} = {self.leaf(type_)};")
        self.pick(self.observe, self.assign, self.call_statement, lambda: None)()
        self.emit(f"{place} = {self.expression(type_)};")

    def rotate(self):
        """Copies a value, changes the source and uses the copy. In a loop, phis get swapped."""
        place, type_ = self.target()
        other = self.place(type_, writing=True)
        if other == place:
            other = self.place(type_, writing=True)
        saved = Variable(self.name("v"), type_)
        self.emit(f"{type_.name} {saved.name} = {place};")
        self.emit(f"{place} = {other};")
        self.emit(f"{other} = {saved.name};")
        self.variables.append(saved)

    def rare_statement(self):
        a, b = self.expression(UINT), self.leaf(UINT)
        slot = f"{self.pick(*self.buffers)}.slots[SLOT].words[{self.index(3)}]"
        atomic = self.pick(*resources.ATOMICS)
        first, second = self.name("v"), self.name("v")
        both = f"hash ^= {first} + 3u * {second};"
        on_slot = [
            f"hash += atomic{atomic}({slot}, {a});",
            f"hash += atomicCompSwap({slot}, {b}, {a});",
        ]
        statement = self.pick(
            f"atomicAdd(data.sums[PROGRAM], {a});",
            f"atomicXor(data.bits[PROGRAM], {a});",
            *([f"atomicAdd(data.sums[PROGRAM], {b});"] * 6 if self.is_fragment else on_slot),
            f"{{ uint {first}, {second} = uaddCarry({a}, {b}, {first}); {both} }}",
            f"{{ uint {first}, {second} = usubBorrow({a}, {b}, {first}); {both} }}",
            f"{{ uint {first}, {second}; umulExtended({a}, {b}, {first}, {second}); {both} }}",
            f"{{ float {first} = 1.0, {second} = modf({self.leaf(FLOAT)}, {first}); "
            f"hash ^= uint(int({first} + 64.0 * {second})); }}",
            f"{{ int {first} = 1; float {second} = frexp({self.leaf(FLOAT)} + 9.0, {first}); "
            f"hash ^= uint({first}) + uint(ldexp({second}, 8)); }}",
        )
        self.emit(statement)

    def guarded(self):
        """What is undefined but for its guard, alone or in a loop that it does not depend on."""
        scalar, x, y = self.pick(INT, UINT), self.name("v"), self.name("v")
        zero, symbol = scalar.literal(0), self.pick("/", "%")
        statement = self.pick(
            f"if ({y} != {zero}) hash += uint({x} {symbol} {y});",
            f"if ({y} != {zero}) {x} {symbol}= {y}; hash += uint({x});",
            f"hash += uint({y} == {zero} ? {x} : {x} {symbol} {y});",
            f"if ({y} < {scalar.literal(2)}) hash += inputs.table[{y}];",
        )
        if self.chance(0.4):
            statement = f"for (uint n = 0u; n < (noise & 3u); n++) {{ {statement} }}"
        values = f"{x} = {self.leaf(scalar)} & 1023, {y} = {scalar.name}(noise >> 5 & 3u)"
        self.emit(f"{{ {scalar.name} {values}; {statement} }}")

    def call_text(self, functions):
        affordable = [
            function
            for function in functions
            if function.cost <= self.budget + 6
            and function.repeats * self.flow.repeats <= MAX_REPEATS
            and (self.flow.converged or not function.needs_convergence)
        ]
        if not affordable:
            return None
        function = self.pick(*affordable)
        self.budget -= function.cost
        self.needs_convergence |= function.needs_convergence
        self.most_repeats = max(self.most_repeats, function.repeats * self.flow.repeats)
        arguments = [
            self.place(type_, writing=True) if "out" in qualifier else self.leaf(type_)
            for qualifier, type_ in function.parameters
        ]
        return f"{function.name}({', '.join(arguments)})"

    def call(self, type_):
        return self.call_text([f for f in self.functions if f.result == type_])

    def call_statement(self):
        if text := self.call_text(self.functions):
            self.emit(f"{text};")
        else:
            self.assign()

    def jump(self):
        jump = self.pick(*self.flow.jumps)
        if jump == "finish":
            return "{ RESULT = hash; return; }"
        if jump == "return" and self.result:
            return f"return {self.value(self.result, self.pick(0, 1))};"
        return f"{jump};"

    def condition(self):
        return self.value(BOOL, self.pick(0, 1, 1, 1, 2))

    def varying_condition(self):
        return f"(({self.leaf(UINT)} ^ noise >> 3) & {1 << self.rng.randrange(8)}u) == 0u"

    def never(self):
        """False, since no square has its second bit set; but no optimizer knows that."""
        value = self.pick("noise", "inputs.salt")
        return f"({value} * {value} & 2u) != 0u"

    def conditional_jump(self):
        self.emit(f"if ({self.condition()}) {self.jump()}")

    def arm(self, jump_chance):
        self.block(2)
        if self.flow.jumps and self.chance(jump_chance):
            self.emit(self.jump())

    def selection(self):
        hint = self.pick(*[""] * 6, "[[flatten]] ", "[[dont_flatten]] ")
        with self.scope(f"{hint}if ({self.condition()}) {{", uniform=False):
            self.arm(0.2)
        if self.chance(0.5):
            with self.scope("else {", uniform=False):
                self.arm(0.2)

    def twin_arms(self):
        """Arms that have the same statements, on values that may differ."""
        own = [Variable(self.name("v"), self.pick(UINT, INT)) for _ in range(2)]
        openings = [f"if ({self.condition()}) {{", "else {"]
        if self.chance(0.3):
            openings.insert(1, f"else if ({self.condition()}) {{")
        tail = None
        for opening in openings:
            with self.scope(opening, uniform=False):
                for each in own:
                    self.emit(f"{each.type.name} {each.name} = {self.expression(each.type)};")
                self.variables += own
                if tail is None:
                    first = len(self.lines)
                    for _ in range(self.rng.randint(1, 3)):
                        self.pick(self.assign, self.assign, self.observe)()
                    self.observe(own[0])
                    tail = self.lines[first:]
                else:
                    self.lines += tail

    def breakable(self, *jumps):
        """The flow inside a construct that invocations may leave at different times."""
        jumps = tuple(dict.fromkeys(self.flow.jumps + jumps))
        converged = self.flow.converged and self.reconverges
        return {"jumps": jumps, "uniform": False, "converged": converged}

    def switch(self):
        scalar = self.pick(INT, UINT)
        labels = [f"case {scalar.literal(n)}:" for n in self.rng.sample(range(-1, 4), 3)]
        labels = self.rng.sample([*labels, "default:"], self.rng.randint(1, 4))
        selector = f"({self.expression(scalar)} & {scalar.literal(3)}) - {scalar.literal(1)}"
        # Even under maximal reconvergence, the invocations of different cases may or may not meet.
        with self.scope(
            f"switch ({selector}) {{", **self.breakable("break") | {"converged": False}
        ):
            for label in labels:
                if label != labels[-1] and self.chance(0.2):
                    self.emit(label)
                    continue
                with self.scope(f"{label} {{"):
                    self.block(1)
                    if self.chance(0.7):
                        self.emit(self.pick("break;", self.jump()))

    def once(self):
        with self.scope("do {", "} while (false);", **self.breakable("break", "continue")):
            self.arm(0.1)

    def loop_with_one_exit(self):
        """The block that breaks runs apart for each trip, although only it leads on."""
        repeats, i = self.flow.repeats * 4, self.name("i")
        if repeats > MAX_REPEATS:
            return
        flow = self.breakable() | {"jumps": ()}
        with self.scope(f"for (uint {i} = 0u;; {i}++) {{", repeats=repeats, **flow):
            self.variables.append(Variable(i, UINT, writable=False))
            if self.chance(0.5):
                self.block(1)
            with self.scope(
                f"if ({i} >= (noise >> {self.rng.randrange(16)} & 3u)) {{", f"break; }}{KEEP}"
            ):
                if self.flow.converged:
                    self.subgroup_operation()
                self.block(1)

    def counted_range(self, scalar):
        """A start, a step and a test that end within MAX_TRIPS, often by wrapping around."""
        while True:
            start = scalar.wrap(self.number(scalar))
            step = self.pick("+", "+", "+", "-", *STEPS)
            amount = self.pick(1, 1, 2, 3, -1 if step in "+-" else 1)
            values = [start]
            for _ in range(MAX_TRIPS):
                values.append(scalar.wrap(STEPS[step](values[-1], scalar.wrap(amount))))
            limit = scalar.wrap(self.pick(*values[1:]) + self.pick(0, 0, 1, -1))
            test = self.pick("<", "<", *TESTS)
            goes_on = [TESTS[test](value, limit) for value in values]
            if not all(goes_on[1:]) and (goes_on[0] or self.chance(0.05)):
                start, amount, limit = (self.hidden(scalar, n) for n in (start, amount, limit))
                return start, f"{step}= {amount}", f"{test} {limit}"

    def loop(self):
        repeats = self.flow.repeats * (MAX_TRIPS + 1)
        if repeats > MAX_REPEATS:
            return
        counter = Variable(self.name("i"), self.pick(*self.integers), writable=False)
        flow = self.breakable("break", "continue")
        if self.chance(0.25):
            start, step, test = "0", "+= 1", f"< int({self.leaf(UINT)} & 3u)"
            counter.type = INT
        elif FLOAT in self.scalars and self.chance(0.1):
            start, step, test = "-1.0", f"+= {self.pick(1.0, 1.5)}", f"{self.pick('<', '<=')} 2.0"
            counter.type = FLOAT
        else:
            start, step, test = self.counted_range(counter.type)
            if self.flow.uniform and not self.flow.jumps and self.chance(0.3):
                flow = {}
        hint = self.pick("", "", "[[unroll]] ", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] ")
        if hint == "[[unroll]] ":
            self.budget -= 3
        i = counter.name
        self.emit(f"{counter.type.name} {i} = {start};")
        self.variables.append(counter)
        opening, closing = self.pick(
            *[(f"for (; {i} {test}; {i} {step}) {{", "}")] * 3,
            (f"for (; {i} {test}; {i} {step}, hash += {self.value(UINT, 1)}) {{", "}"),
            (f"for (; {i} {test} && {self.condition()}; {i} {step}) {{", "}"),
            (f"for (;; {i} {step}) {{ if (!({i} {test})) break;", "}"),
            (f"while (({i} {step}) {test}) {{", "}"),
            *[("do {", f"}} while (({i} {step}) {test});")] * 2,
        )
        if "&&" in opening:
            flow = self.breakable("break", "continue")
        with self.scope(hint + opening, closing, repeats=repeats, **flow):
            self.arm(0.05)

    @contextmanager
    def function_body(self, signature, budget, **flow):
        self.budget, self.most_repeats = budget, 1
        self.hidden_constants, self.recent = {}, {}
        self.needs_convergence = False
        with self.scope(f"{signature} {{", **flow):
            top = len(self.lines)
            yield
            body = self.lines[top:]
            del self.lines[top:]
            words = set(re.findall(r"\bk\d+", "\n".join(body)))
            for (type_, text), name in self.hidden_constants.items():
                if name in words:
                    self.emit(f"{type_.name} {name} = {text};")
            self.lines += body

    def function(self):
        self.result = self.pick(None, UINT, self.new_type())
        parameters = []
        for _ in range(self.rng.randrange(4)):
            qualifier = self.pick("in", "in", "const in", "out", "inout")
            # A global has the type of each output, so every caller finds an argument.
            type_ = self.target()[1] if "out" in qualifier else self.new_type()
            parameters.append((qualifier, type_))
        name = self.name("fn")
        listed = ", ".join(f"{q} {type_.name} p{i}" for i, (q, type_) in enumerate(parameters))
        signature = f"{self.result.name if self.result else 'void'} {name}({listed})"
        budget = self.rng.randint(1, 4)
        with self.function_body(signature, budget, jumps=("return",), converged=self.reconverges):
            for i, (qualifier, type_) in enumerate(parameters):
                if qualifier == "out":
                    self.emit(f"p{i} = {self.leaf(type_)};{KEEP}")
                self.variables.append(Variable(f"p{i}", type_, qualifier != "const in"))
            while self.budget > 0:
                self.block()
            if self.result:
                self.emit(f"return {self.expression(self.result)};{KEEP}")
        cost = budget - self.budget
        facts = tuple(parameters), cost, self.most_repeats, self.needs_convergence
        self.functions.append(Function(name, self.result, *facts))

    def globals(self):
        optional = [
            Variable("SPECIAL", UINT, writable=False),
            Variable("ENABLED", BOOL, writable=False),
            Variable("inputs.pair", Vector(INT, 2), writable=False),
            Variable("inputs.table", Array(UINT, 2), writable=False),
        ]
        if not self.is_fragment:
            optional.append(Variable("data.slots[SLOT].record", RECORD))
        self.variables = [variable for variable in optional if self.chance(0.2)]
        if not self.is_fragment and (len(self.buffers) > 1 or self.chance(0.3)):
            for buffer in self.buffers:
                self.variables.append(Variable(f"{buffer}.slots[SLOT].words", Array(UINT, 3)))
        if self.uses_tile:
            self.variables.append(Variable("tile[LANE]", UINT))
        for _ in range(self.rng.randint(1, 2)):
            variable = Variable(self.name("g"), self.new_type())
            self.emit(f"{variable.type.name} {variable.name} = {self.literal(variable.type)};")
            self.variables.append(variable)
        if self.chance(0.2):
            table = Variable(self.name("g"), Array(self.new_type(0), 3), writable=False)
            self.emit(f"const {table.type.name} {table.name} = {self.literal(table.type)};")
            self.variables.append(table)
        self.feature_globals()
        self.types += [variable.type for variable in self.variables]
        self.variables.append(Variable("noise", UINT, writable=False))

    def feature_globals(self):
        if "descriptors" in self.traits:
            self.declare_fetchers()
        if "images" in self.traits:
            self.qualified_reader()
            if self.chance(0.3):
                self.variables.append(Variable("changing.now", UINT, writable=False))
        if "addresses" in self.traits:
            self.declare_addresses()
        if "overlays" in self.traits:
            self.variables += self.overlay_views()
        if "specialization" in self.traits:
            self.derive_constants()

    def start(self):
        """The statements that give all memory its first value."""
        yield "noise = (inputs.salt + LANE) * 0x9e3779b9u; noise ^= noise >> 15;"
        if self.uses_tile:
            yield "tile[LANE] = noise;"
        if "overlays" in self.traits and not resources.clears_overlay(self.traits):
            yield "quads.at[LANE] = uvec4(noise, 1u, 2u, LANE);"
        for pointer in self.pointers:
            yield f"{pointer} = Words(uint64_t(heaps.first) + (SLOT * 32u + (noise & 12u)));"

    def main(self, size):
        self.result = None
        signature = "MAIN" if self.is_main else f"void {self.title}()"
        with self.function_body(signature, size, uniform=True, converged=True):
            for line in ["OTHERS"] * self.is_main + list(self.start()):
                self.emit(line + KEEP)
            if self.functions:
                self.call_statement()
            while self.budget > 0:
                self.statement()
                if self.chance(0.05):
                    self.flow = Flow(jumps=("finish",), depth=1)
            for variable in self.variables:
                if variable.name[0] in "vgi" and self.chance(0.8):
                    self.observe(variable)
            self.emit(f"RESULT = hash;{KEEP}")


def generate(seed, traits, number, scale=1):
    """The declarations and functions of one program. Its size grows with `scale`."""
    program = Program(seed, traits, number)
    program.globals()
    for _ in range(max(program.pick(0, 1, 1, 2, 3), "libraries" in traits)):
        program.function()
    program.main(scale * program.pick(5, 8, 8, 12, 20))
    structs = [struct.declaration() for struct in program.structs[1:]]
    return "\n".join([*structs, *program.lines])


def combine(traits, programs):
    """The source of a shader that runs each of `programs`, a dictionary by number."""
    declarations = {**resources.DECLARATIONS, "specialization": specialization.DECLARATIONS}
    cases = " ".join(f"case {n}u: program{n}(); return;" for n in programs if n != MAIN)
    lines = [
        EXTENSIONS,
        *(f"// needs the execution mode {mode} {width}" for mode, width in traits.float_modes),
        (FRAGMENT if "fragment" in traits else COMPUTE) + COMMON,
        copies.DECLARATIONS,
        TILE * has_tile(traits),
        *(text for feature, text in declarations.items() if feature in traits),
        "#define MAIN void main()" + " [[maximally_reconverges]]" * ("reconvergence" in traits),
        f"#define OTHERS switch (PROGRAM) {{ {cases} case {MAIN}u: break; default: return; }}",
        *programs.values(),
        "" if MAIN in programs else "MAIN { OTHERS }\n",
    ]
    return "\n".join(lines)

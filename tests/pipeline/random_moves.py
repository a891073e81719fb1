"""Random pipelines that have work to move between their stages.

A stage combines the scalars that it has read before it uses them, mostly ones of the same variable
and vertex, with operations of which some may move and some may not. Many of its outputs are
functions of others, or equal on all vertices."""

import random_pipelines
from assembly import scalar_paths, vector
from random_pipelines import VEC4

FLOAT_FORMS = [
    *["FAdd x y", "FSub x y", "FMul x k", "FAdd k x"] * 3,
    *["FSub k x", "FNegate x", "FDiv x c", "Fma x k y", "FMix x y k", "FMix k k x", "Select s x y"],
    *["Dot xy kk", "Matrix"],
    # Not affine
    *["FMul x y", "FAbs x", "FMax x k", "FMix x k y", "Fma x y k", "Select t x y", "Dot xy xy"],
]
CONSTANTS = [2, -0.5, 0.75, 3, 1.25]
INTEGER_FORMS = ["IAdd", "IMul", "BitwiseXor", "ISub"]
EXTENDED = {"Fma", "FMix", "FAbs", "FMax"}


class StageWriter(random_pipelines.StageWriter):
    def note_index(self, index):
        """Its float is no simple fraction. `verify` takes those to be exact, and so would not see
        that interpolating them rounds."""
        super().note_index(index)
        floats = self.values["f32"]
        floats[-1] = self.a.value(
            "OpExtInst", "f32", "%glsl Fma", floats[-1], self.f32(0.7), self.f32(0.1)
        )

    def factor(self):
        if self.uses_uniforms and self.rng.random() < 0.4:
            return self.uniform_value("f32")
        return self.f32(self.rng.choice(CONSTANTS))

    def compute(self, x, y):
        a = self.a
        operation, *letters = self.rng.choice(FLOAT_FORMS).split()
        if operation == "Matrix":
            operand = a.value("OpCompositeConstruct", VEC4, x, y, self.factor(), x)
            product = a.value("OpMatrixTimesVector", VEC4, self.matrix(), operand)
            return a.value("OpCompositeExtract", "f32", product, self.rng.randrange(4))

        def pair(first, second):
            return a.value("OpCompositeConstruct", vector("f32", 2), first, second)

        makers = {
            "x": lambda: x,
            "y": lambda: y,
            "k": self.factor,
            "c": lambda: self.f32(1.5),
            "xy": lambda: pair(x, y),
            "kk": lambda: pair(self.factor(), self.factor()),
            "s": lambda: a.value("OpFOrdLessThan", "bool", self.factor(), self.f32(0.6)),
            "t": lambda: a.value("OpFOrdLessThan", "bool", x, self.f32(0.6)),
        }
        operands = [makers[letter]() for letter in letters]
        if operation in EXTENDED:
            return a.value("OpExtInst", "f32", f"%glsl {operation}", *operands)
        return a.value(f"Op{operation}", "f32", *operands)

    def matrix(self):
        columns = [
            self.a.value("OpCompositeConstruct", VEC4, *(self.factor() for _ in range(4)))
            for _ in range(2)
        ]
        return self.a.value("OpCompositeConstruct", ("matrix", VEC4, 4), *columns, *columns[::-1])

    def combine(self, base, values):
        """Most operands are used up, so that there is less to pass if the work moves."""
        rng = self.rng
        for _ in range(rng.randint(0, len(values)) if values else 0):
            x = values.pop(rng.randrange(len(values)))
            y = rng.choice(values or [x])
            if values and rng.random() < 0.6:
                values.remove(y)
            if base == "f32":
                values.append(self.compute(x, y))
            else:
                values.append(self.a.value(f"Op{rng.choice(INTEGER_FORMS)}", base, x, y))

    def read_some(self, ports, pick_vertex):
        rng, earlier = self.rng, self.values
        self.values = {"f32": [], "u32": []}
        for port in ports:
            vertex, strays = pick_vertex(), rng.choice([0, 0, 0.05, 0.5])
            for path in scalar_paths(port.kind):
                if rng.random() < 0.8:
                    self.read(port, pick_vertex() if rng.random() < strays else vertex, path)
            for base, values in self.values.items():
                self.combine(base, values)
                if rng.random() < 0.6 or port is ports[-1]:
                    earlier[base] += values
                    values.clear()
        self.values = earlier

    def make_palette(self):
        palette = super().make_palette()
        floats = palette["f32"]
        for _ in range(self.rng.choice([4, 20])):
            floats.append(self.compute(*self.rng.choices(floats[2:], k=2)))
        if self.rng.random() < 0.6:
            root = self.a.value("OpExtInst", "f32", "%glsl FAbs", self.values["f32"][0])
            floats += [self.line(root) for _ in range(8)]
        return palette

    def line(self, x):
        """A multiple plus an offset. Any two of one `x` are such functions of each other."""
        for operation in ("OpFMul", self.rng.choice(["OpFAdd", "OpFSub"])):
            operands = self.rng.sample([x, self.f32(self.rng.choice(CONSTANTS))], 2)
            x = self.a.value(operation, "f32", *operands)
        return x


class PipelineWriter(random_pipelines.PipelineWriter):
    stage_writer = StageWriter

    def __init__(self, seed):
        super().__init__(seed, halves=False)
        self.scalars = ["f32"] * 6 + ["i32", "u32"]
        self.options = ["--move-uniforms"] * (self.rng.random() < 0.4)


def generate(seed):
    """As random_pipelines.generate."""
    writer = PipelineWriter(seed)
    return writer.modules(), writer.options

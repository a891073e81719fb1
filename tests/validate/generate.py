"""Seeded random modules for the two sets of rules that single faults explore poorly."""

import random

HEAD = """OpCapability Shader
OpCapability Float64
OpCapability Float16
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" {interface}
OpExecutionMode %main LocalSize 1 1 1
{decorations}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%c = OpSpecConstantTrue %bool
%s = OpSpecConstant %uint 0
{types}
%main = OpFunction %void None %fn
{body}
OpFunctionEnd
"""


class Flow:
    """A structured function as lists of words, in which labels can then be swapped."""

    def __init__(self, rng):
        self.rng = rng
        self.labels = []
        self.lines = []

    def label(self):
        self.labels.append(f"%b{len(self.labels)}")
        return self.labels[-1]

    def add(self, *words):
        self.lines.append(list(words))

    def region(self, start, end, exits, depth):
        """Blocks from `start` on that branch to `end` or to one of `exits`."""
        rng = self.rng
        self.add(start, "=", "OpLabel")
        kind = rng.choice(
            ["if", "loop", "switch", "exit", "end"] if depth else ["exit", "end", "end"]
        )
        if kind == "end" or (kind == "exit" and not exits):
            self.add("OpBranch", end)
            return
        after = self.label()
        if kind == "exit":
            self.add("OpBranchConditional", "%c", *rng.sample([rng.choice(exits), after], 2))
        else:
            getattr(self, f"add_{kind}")(start, after, exits, depth - 1)
        self.region(after, end, exits, max(depth - 1, 0))

    def add_if(self, _, merge, exits, depth):
        arms = [self.label() for _ in range(self.rng.randint(1, 2))]
        self.add("OpSelectionMerge", merge, "None")
        self.add("OpBranchConditional", "%c", *[*arms, merge][:2])
        for arm in arms:
            self.region(arm, merge, exits, depth)

    def add_loop(self, header, merge, _, depth):
        body, target, latch = self.label(), self.label(), self.label()
        self.add("OpLoopMerge", merge, target, "None")
        self.add(*self.rng.choice([["OpBranch", body], ["OpBranchConditional", "%c", body, merge]]))
        self.region(body, target, [merge, target], depth)
        self.region(target, latch, [], self.rng.randint(0, depth))
        self.add(latch, "=", "OpLabel")
        self.add(
            *self.rng.choice([["OpBranch", header], ["OpBranchConditional", "%c", header, merge]])
        )

    def add_switch(self, _, merge, exits, depth):
        cases = [self.label() for _ in range(self.rng.randint(1, 4))]
        default = self.rng.choice([*cases, merge])
        listed = [case for case in cases if case != default or self.rng.random() < 0.3]
        self.add("OpSelectionMerge", merge, "None")
        self.add(
            "OpSwitch", "%s", default, *[w for i, case in enumerate(listed) for w in (str(i), case)]
        )
        for case, following in zip(cases, [*cases[1:], merge]):
            self.region(case, self.rng.choice([following, merge]), [*exits, merge], depth)

    def damage(self):
        rng = self.rng
        line = rng.choice([line for line in self.lines if line[-1] != "OpLabel"])
        places = [i for i, word in enumerate(line) if word in self.labels]
        if places and rng.random() < 0.8:
            line[rng.choice(places)] = rng.choice(self.labels)
        elif line and "Merge" in line[0]:
            self.lines.remove(line)
        else:
            line[:] = rng.choice(
                [["OpReturn"], ["OpBranchConditional", "%c", *rng.sample(self.labels, 2)]]
            )


def control_flow(seed):
    """A structured function with up to two of its edges changed."""
    rng = random.Random(seed)
    flow = Flow(rng)
    first, last = flow.label(), flow.label()
    flow.region(first, last, [], rng.randint(1, 3))
    flow.add(last, "=", "OpLabel")
    flow.add("OpReturn")
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        flow.damage()
    body = "\n".join(["%entry = OpLabel", f"OpBranch {first}", *map(" ".join, flow.lines)])
    return HEAD.format(interface="", decorations="", types="", body=body)


class Block:
    """Types laid out nearly as std430 would have them."""

    def __init__(self, rng):
        self.rng = rng
        self.types = {}
        self.decorations = []

    def declare(self, definition, is_unique=False):
        key = (definition, len(self.types) if is_unique else 0)
        return self.types.setdefault(key, f"%t{len(self.types)}")

    def place(self, least, alignment):
        """A multiple of the alignment from `least` on, or now and then something close to one."""
        alignment = self.rng.choice([alignment] * 6 + [16] * 6 + [4])
        slip = self.rng.choice([-4, -2, 4, 8]) if self.rng.random() < 0.05 else 0
        return max(-(-least // alignment) * alignment + slip, 0)

    def make(self, depth):
        """Returns a type, its size, its alignment and the decorations of such a member."""
        rng = self.rng
        kind = rng.choice(["scalar", "vector", "vector", "matrix"] + ["array", "struct"] * depth)
        if kind == "struct":
            return self.make_struct(depth - 1)
        if kind == "array":
            element, size, alignment, extra = self.make(depth - 1)
            stride, length = self.place(size, alignment), rng.randint(1, 3)
            name = self.declare(
                f"OpTypeArray {element} {self.declare(f'OpConstant %uint {length}')}", True
            )
            self.decorations.append(f"OpDecorate {name} ArrayStride {stride}")
            return name, stride * (length - 1) + size, alignment, extra
        width = rng.choice([2, 4, 4, 4, 8])
        scalar = self.declare(f"OpTypeFloat {width * 8}")
        if kind == "scalar":
            return scalar, width, width, []
        rows, columns = rng.randint(2, 4), rng.randint(2, 4)
        vector = self.declare(f"OpTypeVector {scalar} {rows}")
        if kind == "vector":
            return vector, width * rows, width * (rows + rows % 2), []
        matrix, major = self.declare(f"OpTypeMatrix {vector} {columns}"), rng.choice(["Row", "Col"])
        count, lanes = (rows, columns) if major == "Row" else (columns, rows)
        alignment = width * (lanes + lanes % 2)
        stride = self.place(width * lanes, alignment)
        return (
            matrix,
            stride * (count - 1) + width * lanes,
            alignment,
            [f"{major}Major", f"MatrixStride {stride}"],
        )

    def make_struct(self, depth):
        members = [self.make(depth) for _ in range(self.rng.randint(1, 3))]
        name = self.declare("OpTypeStruct " + " ".join(member[0] for member in members), True)
        end = 0
        for index, (_, size, alignment, extra) in enumerate(members):
            offset = self.place(end, alignment)
            end = offset + size
            for decoration in [f"Offset {offset}", *extra]:
                self.decorations.append(f"OpMemberDecorate {name} {index} {decoration}")
        return name, end, max(member[2] for member in members), []


def block_layout(seed):
    """A buffer whose layout is near the edge of what is allowed."""
    rng = random.Random(seed)
    block = Block(rng)
    name = block.make_struct(rng.randint(0, 2))[0]
    storage = rng.choice(["Uniform", "StorageBuffer"])
    types = [f"{result} = {definition}" for (definition, _), result in block.types.items()]
    types += [f"%p = OpTypePointer {storage} {name}", f"%v = OpVariable %p {storage}"]
    decorations = [
        *block.decorations,
        f"OpDecorate {name} Block",
        "OpDecorate %v DescriptorSet 0",
        "OpDecorate %v Binding 0",
    ]
    return HEAD.format(
        interface="%v",
        decorations="\n".join(decorations),
        types="\n".join(types),
        body="%entry = OpLabel\nOpReturn",
    )

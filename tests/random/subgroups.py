"""Statements whose results depend on which invocations run them together."""

from glsl_types import BOOL, UINT
from kinds import LANES

REDUCTIONS = ["Add", "Xor", "Max", "Min", "And", "InclusiveAdd", "ExclusiveOr", "BroadcastFirst"]


class SubgroupStatements:
    """The part of `Program` for subgroups, workgroups, quads and helper invocations."""

    def subgroup_operation(self):
        self.needs_convergence = True
        text = self.pick(
            *[f"subgroup{self.pick(*REDUCTIONS)}({self.leaf(UINT)})"] * 2,
            f"subgroupBallot({self.pick('true', self.leaf(BOOL))}).x",
            f"uint(subgroup{self.pick('Any', 'All')}({self.leaf(BOOL)}))",
            "uint(subgroupElect())",
        )
        self.emit(f"hash += {text};")
        if self.chance(0.5):  # the same operation among fewer invocations
            self.emit(f"if ({self.varying_condition()}) hash ^= {text};")
        elif self.chance(0.4):  # and in both arms, from which it must not be lifted
            self.emit(f"if ({self.varying_condition()}) hash ^= {text}; else hash -= {text};")
        elif self.flow.jumps and self.chance(0.5):
            self.emit(f"if ({self.varying_condition()}) {{ hash ^= {text}; {self.jump()} }}")

    def exchange(self):
        other = f"tile[(LANE + {self.rng.randrange(1, LANES)}u) % {LANES}u]"
        for _ in range(self.pick(1, 2)):
            self.emit(f"tile[LANE] += {self.expression(UINT)};")
            self.emit(f"barrier(); hash += {other}; barrier();")

    def quad_operation(self):
        """Its result is used where only a part of the quad goes, and it must not sink there."""
        value = self.pick("hash", self.leaf(UINT))
        forms = [
            f"subgroupQuadSwap{self.pick('Horizontal', 'Vertical', 'Diagonal')}({value})",
            f"subgroupQuadBroadcast({value}, {self.rng.randrange(4)}u)",
            f"uint(int(dFd{self.pick('x', 'y')}Fine(float({value} & 255u))))",
        ]
        if "descriptors" in self.traits:  # a quad reads one texel, so the level is the first
            forms.append(f"texture(textures[{self.uniform_index()}], vec2(3.5, 3.0) / 16.0).x")
        name = self.name("v")
        self.emit(
            f"{{ uint {name} = {self.pick(*forms)}; "
            f"if ({self.pick('true', self.varying_condition())}) hash += {name}; }}"
        )

    def seldom(self):
        return f"(({self.leaf(UINT)} ^ noise >> 4) & 15u) == {self.rng.randrange(16)}u"

    def demote(self):
        """A helper writes nothing, but the rest of its quad may still ask for its values."""
        ask = "hash = hash * 3u + uint(helperInvocationEXT());"
        demote = f"if ({self.seldom()}) demote;"
        self.emit(self.pick(demote, ask, f"{ask} {demote} {ask}"))

    def discard(self):
        self.emit(f"if ({self.seldom()}) {self.pick('discard', 'terminateInvocation')};")

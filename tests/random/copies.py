"""Statements that copy memory to a local and read the copy. Most are copies that can be indexed in
place, or loads that can be narrowed; the others only seem to be."""

import re

from glsl_types import UINT
from kinds import LANES, PROGRAMS

DECLARATIONS = f"""
struct Grid {{ uint line[8]; uvec4 quads[2]; int square[2][2]; Record record; }};
layout(binding = 11, std430) buffer Grids {{ Grid at[{LANES * PROGRAMS}]; }} grids;
layout(binding = 12) uniform Fixed {{ Grid at[2]; }} fixed_grids;"""

# Element i of a copy of four; n is 0 or 1.
ELEMENTS = """
    line[i]  line[i+3u]  line[n+i]  line[i+n*4u]  line[2u*i]  line[2u*i+n]  line[7u-i]  line[n]
    quads[1][i]  quads[n][i]  quads[i/2u][i%2u]  quads[i%2u][i/2u+1u]  square[i/2u][i%2u]
    line[i*i%8u]
""".split()  # noqa: SIM905
# Only the first few come to each element.
FILLING_LOOPS = [
    *["for (uint i = 0u; i < 4u; i++) {"] * 6,
    "[[unroll]] for (uint i = 0u; i < 4u; i++) {",
    "for (uint i = 0u; i <= 3u; i++) {",
    "for (uint i = 0u; i != 4u; i++) {",
    "for (int j = 3; j >= 0; j--) { uint i = uint(j);",
    "for (uint i = 1u; i < 4u; i++) {",
    "for (uint i = 0u; i < 3u; i++) {",
    "for (uint i = 0u; i < 4u; i += 2u) {",
    "for (int j = 3; j > 0; j--) { uint i = uint(j);",
    "for (uint i = 0u; i < 4u; i++) { if (i == n) continue;",
    "for (uint i = 0u; i < 4u; i++) { if (i == n + 2u) break;",
    "for (uint i = 0u; i < 4u; i++) { n = 1u - n;",
    "for (uint i = 0u; i < 4u; i++) { COPY[0] = 5u;",
]
MEMBERS = """
    line[2]  line[5]  line[K]  line[K+4u]  quads[1].z  quads[n][K]  quads[0].x+@.quads[0].w
    square[n][K&1u]  square[1][0]  record.m0  record.m1[n].y  record.m1[1].x
""".split()  # noqa: SIM905


class CopyStatements:
    """The part of `Program` for copies. Only a compute shader has a grid of its own to write."""

    def grid(self):
        own = "grids.at[n]" if self.is_fragment else "grids.at[SLOT]"
        return self.pick(own, own, own, own, "fixed_grids.at[1]", "fixed_grids.at[n]")

    def any_index(self):
        return self.pick(
            *[f"(noise >> {self.rng.randrange(16)} & 3u)"] * 4,
            f"({self.leaf(UINT)} & 3u)",
            "(inputs.salt & 3u)",
            f"{self.rng.randrange(4)}u",
        )

    def disturbance(self, places):
        """Mostly nothing; else a write that may or may not reach what was copied."""
        if self.chance(0.6):
            return ""
        if not self.is_fragment:
            member = self.pick("line[K]", "line[K + 4u]", "quads[n][K]", "quads[1].y", "line[3]")
            places = [*places, *[f"grids.at[SLOT].{member}"] * 2]
        place = self.pick(*places).replace("K", self.any_index())
        forms = [f"{place} += noise;", f"if ({self.varying_condition()}) {place} = hash;"]
        if place.startswith("grids"):
            forms.append(f"atomicXor({place}, noise);")
        return self.pick(*forms)

    def read_and_disturb(self, read, places):
        """`read` makes the text of one read."""
        use = f"hash = hash * 31u + uint({read()});"
        return self.disturbance(places) + self.pick(
            use,
            f"{use} {self.disturbance(places)} hash ^= uint({read()});",
            f"if ({self.varying_condition()}) {use}",
            f"for (uint r = 0u; r <= (noise & 3u); r++) {{ {use} {self.disturbance(places)} }}",
        )

    def fill_copy(self, copy, element):
        """Copies four elements; `element` has # for the index."""
        elements = [element.replace("#", f"{i}u") for i in range(4)]
        if self.chance(0.1):
            elements[self.rng.randrange(4)] = self.pick(*elements, "hash")
        stores = [f"{copy}[{i}] = {text};" for i, text in enumerate(elements)]
        if self.chance(0.15):
            at = self.rng.randrange(4)
            stores[at] = self.pick(f"if ({self.varying_condition()}) ", "") + stores[at]
            stores[at] += self.disturbance([f"{copy}[K]"])
        loop = self.pick(*FILLING_LOOPS).replace("COPY", copy)
        after = self.disturbance([f"{copy}[K]"]) * self.chance(0.3)
        loop += f" {copy}[i] = {element.replace('#', 'i')}; {after} }}"
        return self.pick(
            " ".join(self.rng.sample(stores, 4)),
            f"{copy} = uint[4]({', '.join(elements)});",
            loop,
            loop,
        )

    def copy_by_element(self):
        def element():
            path = re.sub(r"\bi\b", "#", self.pick(*ELEMENTS))
            others = ["inputs.table[# / 2u]", *(f"{pointer}.at[#]" for pointer in self.pointers)]
            return self.pick(*[f"uint({self.grid()}.{path})"] * 6, *others)

        copy, second = self.name("t"), self.name("t")
        places = [f"{copy}[K]", *(f"{pointer}.at[K]" for pointer in self.pointers)]
        text = f"uint {copy}[4] = uint[4](1u, 2u, 3u, 4u);"
        for _ in range(self.pick(1, 1, 2)):
            text += self.fill_copy(copy, element())
            text += self.read_and_disturb(lambda: f"{copy}[{self.any_index()}]", places)
        if self.chance(0.3):
            text += f"uint {second}[4] = {copy};" + self.fill_copy(
                second, f"{copy}[3u - #]"
            ) * self.chance(0.5)
            text += self.read_and_disturb(lambda: f"{second}[{self.any_index()}]", places)
        return text

    def copy_square(self):
        copy = self.name("t")
        target, source = self.pick("[i][j]", "[j][i]", "[i][i]"), self.pick("[i][j]", "[j][i]")
        text = f"int {copy}[2][2] = int[2][2](int[2](1, 2), int[2](3, 4));"
        text += "for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) "
        text += f"{copy}{target} = {self.grid()}.square{source};"
        return text + self.read_and_disturb(lambda: f"{copy}[n][{self.any_index()} & 1u]", ["hash"])

    def copy_whole(self):
        def read():
            member = self.pick(*MEMBERS).replace("K", self.any_index())
            return f"@.{member}".replace("@", copy)

        copy, source = self.name("t"), self.grid()
        if self.chance(0.3):
            source = f"{self.varying_condition()} ? {source} : {self.grid()}"
        return f"Grid {copy} = {source};" + self.read_and_disturb(read, [f"{copy}.line[K]"])

    def copy_statement(self):
        makers = [self.copy_by_element] * 4 + [self.copy_whole] * 2 + [self.copy_square]
        self.emit(f"{{ uint n = noise >> {self.rng.randrange(16)} & 1u; {self.pick(*makers)()} }}")

    def copy_across_barriers(self):
        """The others write what was copied, after the first barrier."""
        copy, read = self.name("t"), f"hash += @[{self.any_index()}];"
        change = f"barrier(); tile[LANE] += {self.leaf(UINT)} | 1u; barrier();"
        stores = " ".join(f"@[{i}] = tile[{i + 2}];" for i in range(4))
        parts = self.rng.sample([read, change], 2)
        self.emit(
            f"{{ uint @[4]; barrier(); {stores} {' '.join(parts)} barrier(); }}".replace("@", copy)
        )

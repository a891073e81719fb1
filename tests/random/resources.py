"""Statements on arrays of descriptors, images, buffer device addresses and overlaid blocks."""

from expressions import Variable
from glsl_types import UINT, Array, Vector
from kinds import LANES, PROGRAMS

# A driver sees ordinary resources here. interpreter/machine.h says what they stand for.
UNBOUND, COHERENT, CHANGING = 20, 21, 22
BEYOND_HEAP = 8192  # for the interpreter only: lavapipe loads from a bad address despite a guard

DECLARATIONS = {
    "descriptors": f"""
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 1) uniform usampler2D textures[4];
layout(binding = 2) uniform utexture2D planes[4];
layout(binding = 3) uniform sampler nearest;
layout(binding = 4, std430) readonly buffer Table {{ uint words[4]; }} tables[4];
layout(binding = 5) uniform Setting {{ uvec4 value; }} settings[4];
layout(binding = 6, std430) buffer Tray {{ uint words[{LANES * PROGRAMS}]; }} trays[4];
layout(binding = 7, r32ui) uniform uimage2D canvases[4];
layout(binding = {UNBOUND}) uniform Optional {{ uvec4 value; }} optional;""",
    "images": f"""
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 8, r32ui) uniform uimage2D canvas;
layout(binding = 9, r32ui) uniform uimage2D tally;
layout(binding = {COHERENT}) uniform uimage2D mailbox;
layout(binding = {CHANGING}) uniform uimage2D ticker;
layout(binding = {CHANGING + 1}, std430) volatile buffer Changing {{ uint now; }} changing;""",
    "overlays": f"""
#extension GL_EXT_shared_memory_block : require
shared Singles {{ uint at[{4 * LANES}]; }} singles;
shared Pairs {{ uvec2 at[{2 * LANES}]; }} pairs;
shared Quads {{ uvec4 at[{LANES}]; }} quads;
shared Cleared {{ uint at[{4 * LANES}]; }} cleared;""",
    "addresses": """
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[4]; };
layout(binding = 10) uniform Heaps { Words first, second; } heaps;""",
}
ATOMICS = ["Add", "Min", "Max", "And", "Or", "Xor", "Exchange"]
OWN_TEXEL = "ivec2(LANE, PROGRAM)"


def clears_overlay(traits):
    """Whether the blocks start at zero, through an initializer of one that nothing uses."""
    return "overlays" in traits and traits.seed % 2 == 0


class ResourceStatements:
    """The part of `Program` that uses resources. Only a compute shader has texels of its own."""

    def descriptor_access(self):
        """A statement with @ for an index into an array of descriptors."""
        x, y = f"({self.leaf(UINT)} & 15u)", self.rng.randrange(8)
        read = self.pick(
            f"texelFetch(textures[@], ivec2({x}, {y}), 0).x",
            f"textureLod(textures[@], vec2(float({x}) + 0.5, {y}.5) / vec2(16, 8), 0.0).x",
            f"texelFetch(#(usampler2D(planes[@], nearest)), ivec2({x}, {y}), 0).x",
            f"tables[@].words[{self.index(4)}]",
            f"settings[@].value.{self.pick(*'xyzw')}",
        )
        forms = [f"hash += {read};", f"hash = {read} - hash;"]
        if not self.is_fragment and self.chance(0.4):
            forms = [
                f"trays[@].words[SLOT] = {self.leaf(UINT)};",
                "hash += trays[@].words[SLOT];",
                f"imageStore(canvases[@], {OWN_TEXEL}, uvec4({self.leaf(UINT)}));",
                f"hash += imageLoad(canvases[@], {OWN_TEXEL}).x;",
                f"hash += imageAtomicXor(canvases[@], {OWN_TEXEL}, {x});",
            ]
        return self.pick(*forms)

    def declare_fetchers(self):
        """Functions that hide an access: one takes the descriptor, and one its index."""
        by_image, by_index = self.name("fn"), self.name("fn")
        self.emit(f"uint {by_image}(usampler2D t) {{ return texelFetch(t, ivec2(3, 1), 0).x; }}")
        self.emit(f"uint {by_index}(uint n) {{ return tables[n].words[2]; }}")
        self.fetchers = [f"{by_image}(textures[@])", f"{by_index}(@)"]

    def uniform_index(self):
        return self.pick(f"inputs.salt >> {self.rng.randrange(3)} & 3u", "inputs.table[1] & 3u")

    def descriptor_statement(self):
        access, index, first = self.descriptor_access(), self.name("v"), self.name("v")

        def at(element):
            return access.replace("@", element).replace("#", "")

        varying = access.replace("@", f"nonuniformEXT({index})").replace("#", "nonuniformEXT")
        if self.chance(0.2):  # the callee takes the index for uniform, so `varying` stays as it is
            access = f"hash += {self.pick(*self.fetchers)};"
        one, other = self.uniform_index(), self.uniform_index()
        forms = [
            varying,
            at(one),
            at(self.hidden(UINT, self.rng.randrange(4))),
            f"if ({self.condition()}) {at(one)} else {at(other)}",
            f"if ({index} == ({one})) {at(index)} {varying}",
            f"if ({self.never()}) hash += optional.value.{self.pick(*'xyzw')};",
        ]
        if not self.is_fragment:
            same = f"uint {first} = subgroupBroadcastFirst({index}); if ({first} =="
            element = self.pick(first, index)
            forms += [
                f"for (;;) {{ {same} {index}) {{ {at(element)} break; }} }}",
                f"for (;;) {{ {same} {index}) {{}} else continue; {at(element)} break; }}",
                f"for (bool done = false; !done;) {{ {same} {index}) "
                f"{{ {at(element)} done = true; }} }}",
            ]
        self.emit(
            f"{{ uint {index} = ({self.leaf(UINT)} ^ noise >> 2) & 3u; {self.pick(*forms)} }}"
        )

    def qualified_reader(self):
        """Declares a function whose parameter alone says how an image must be read."""
        qualifier, image = self.pick(("volatile", "ticker"), ("coherent", "mailbox"))
        load = "imageLoad(image, ivec2(n & 7u, 1)).x"
        body = self.pick(
            f"return {load};",
            f"return {load} * 3u + {load};",
            f"uint sum = 0u; for (uint i = 0u; i < (n & 3u); i++) sum = sum * 3u + {load}; "
            "return sum;",
            f"if (n > 2u) return {load}; {load}; return n;",
        )
        name = self.name("fn")
        self.emit(f"uint {name}({qualifier} uimage2D image, uint n) {{ {body} }}")
        self.readers.append(f"{name}({image}, @)")

    def image_statement(self):
        value = self.expression(UINT)
        atomic = self.rng.randrange(len(ATOMICS) - 1)  # each has a column, where it commutes
        forms = [
            f"imageAtomic{ATOMICS[atomic]}(tally, ivec2({atomic}, PROGRAM), {value});",
            f"hash += {self.pick(*self.readers).replace('@', self.leaf(UINT))};",
            f"for (uint n = 0u; n < ({self.leaf(UINT)} & 3u); n++) changing.now;",
        ]
        if not self.is_fragment:
            read = f"hash = hash * 3u + imageLoad(canvas, {OWN_TEXEL}).x;"
            change = self.pick(
                f"imageStore(canvas, {OWN_TEXEL}, uvec4({value}));",
                f"hash += imageAtomic{self.pick(*ATOMICS)}(canvas, {OWN_TEXEL}, {value});",
                f"hash += imageAtomicCompSwap(canvas, {OWN_TEXEL}, {self.leaf(UINT)}, {value});",
            )
            forms += [read, change, f"{read} {change} {read}"]
        self.emit(self.pick(*forms))

    def address(self):
        """Points at 4 of the invocation's 8 words in either heap, so any two may overlap."""
        heap = self.pick("first", "first", "second")
        start = self.pick(f"({self.leaf(UINT)} & 3u)", self.hidden(UINT, self.rng.randrange(5)))
        return f"Words(uint64_t(heaps.{heap}) + uint64_t(SLOT * 32u + {start} * 4u))"

    def declare_addresses(self):
        self.pointers = [self.name("a"), self.name("a")]
        self.emit(f"Words {', '.join(self.pointers)};")
        self.variables += [Variable(f"{name}.at", Array(UINT, 4)) for name in self.pointers]
        self.mixer = self.name("fn")
        x, y = (f"{name}.at[{self.rng.randrange(4)}]" for name in "xy")
        self.emit(
            f"Words {self.mixer}(Words x, Words y) {{ {x} = hash; {y} += 5u; hash ^= {x}; "
            "if ((hash & 4u) == 0u) return x; return y; }"
        )

    def address_statement(self):
        a, b = self.rng.sample(self.pointers, 2)
        x, y = (f"{name}.at[{self.index(4)}]" for name in (a, b))
        statement = self.pick(
            f"{a} = {self.address()};",
            f"{a} = {self.condition()} ? {b} : {self.address()};",
            f"{a} = {self.mixer}({self.pick(a, self.address())}, {b});",
            f"{x} = {self.leaf(UINT)}; {y} = {self.leaf(UINT)}; hash += {x};",
            f"hash += {x}; hash += atomicAdd({y}, 3u); hash ^= {x};",
            f"if ({self.never()}) hash += Words(uint64_t({a}) + {BEYOND_HEAP}u).at[1];",
        )
        self.emit(statement)

    def overlay_views(self):
        word, pair = self.rng.randrange(4), self.rng.randrange(2)
        return [
            Variable(f"singles.at[4u * LANE + {word}u]", UINT),
            Variable(f"pairs.at[2u * LANE + {pair}u]", Vector(UINT, 2)),
            Variable("quads.at[LANE]", Vector(UINT, 4)),
        ]

    def overlay_statement(self):
        """Reads through one block, before and after a store through another."""
        read, written = self.rng.sample(self.overlay_views(), 2)
        self.observe(read)
        self.emit(f"{written.name} = {self.expression(written.type)};")
        self.observe(read)

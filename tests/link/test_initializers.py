"""glslang --no-link drops the initializers of globals. A read that misses one is an error."""

from link import linking
from link.linking import glsl

FLAGS = ["--override", "*"]
BUFFER = "layout(binding = 0) buffer B { uint n; uint o[]; };"
NEXT = "uint state = 7u; uint f(uint x) { state = state * 3u + x; return state; }"
PAIR = "uint state; void set(uint x) { state = x; } uint f(uint x) { return state + x; }"
STEP = "uint step(inout uint s) { s = s * 5u + 1u; return s; }"
LOOP = "for (uint i = 0; i < n; i++)"

# Each has a library, and the body of main.
LOST = {
    "updated": (NEXT, "o[0] = f(1);"),
    "in a loop": (NEXT, f"{LOOP} o[i] = f(i);"),
    "in a branch": (NEXT, "if (n > 1) o[0] = f(1);"),
    "never stored": (
        "uint state = 7u; uint f(uint x) { return x > 3 ? state + x : 0; }",
        "n = f(n);",
    ),
    "set too late": (PAIR, "o[0] = f(1); set(2); o[1] = f(1);"),
    "set in the other branch": (PAIR, "if (n > 1) o[0] = f(1); else set(2);"),
    "by inout": (
        f"uint state = 7u; {STEP} uint f(uint x) {{ return step(state); }}",
        f"{LOOP} o[i] = f(i);",
    ),
    "another member": (
        "struct S { uint a, b; }; S state = S(1, 2);"
        "uint f(uint x) { state.a = x; return state.a + state.b; }",
        "n = f(n);",
    ),
    "a table": (
        "uint state[3] = uint[](1, 2, 3); uint f(uint x) { return state[x]; }",
        "n = f(n);",
    ),
    "among many": (
        "uint a[70], state = 7u; uint f(uint x) {"
        + "".join(f"a[{i}] = x; x += a[{i}];" for i in range(70))
        + "return x * state; }",
        "n = f(n);",
    ),
}

RIGHT = {
    "set first": (PAIR, "set(2); n = f(n);"),
    "set under the same condition": (PAIR, "uint k = n; if (k > 1) set(2); if (k > 2) n = f(1);"),
    "set in an earlier round": (PAIR, f"{LOOP} {{ if (i > 0) o[i] = f(i); set(i); }}"),
    "not called": (f"{NEXT} void set(uint x) {{}}", "set(1);"),
    "ruled out by an argument": (
        "uint state; uint f(uint x) { if (x > 0) return state + x; return 1; }",
        "n = f(0);",
    ),
    "chosen only later": (
        "uint state; uint f(uint x) { uint y = x > 0 ? state : 1; state = x; return y + 1; }",
        f"{LOOP} o[i] = f(i);",
    ),
    "set through inout": (
        "uint state; void reset(inout uint s) { s = 1; }"
        "uint f(uint x) { if (x > 1) reset(state); return x > 2 ? state + x : 0; }",
        "n = f(n);",
    ),
    "a stack set up through inout": (
        """struct Stack { uint top, items[64]; }; Stack state;
        void clear(inout Stack s) { s.top = 0; }
        void set(uint x) { state.items[state.top++] = x; }
        uint f(uint x) { if (x == 0) clear(state); return x > 0 ? state.items[x] : 0; }""",
        f"f(0); {LOOP} set(i); n = f(n);",
    ),
    "set in parts": (
        "uvec4 state; uint f(uint x) { state.xy = uvec2(x); return (state * 2).y; }",
        "n = f(n);",
    ),
    "const": ("const uint state = 7u; uint f(uint x) { return state * x; }", "n = f(n);"),
}


def main(body):
    stubs = "uint f(uint x) { return 0; } void set(uint x) {}"
    return glsl(f"{BUFFER} {stubs} void main() {{ {body} }}", stage="comp")


def library(source, *flags):
    return glsl(source, *(flags or ["--no-link"]), stage="comp")


class Initializers(linking.TestCase):
    def test_a_lost_one_is_an_error(self):
        for name, (source, body) in LOST.items():
            with self.subTest(name):
                messages = self.assert_link_fails(
                    [main(body), library(source)], "state is read before 'main' stores", flags=FLAGS
                )
                self.assertEqual(messages.count("b.spv: error"), 1)

    def test_right_programs_link(self):
        for name, (source, body) in RIGHT.items():
            with self.subTest(name):
                self.link([main(body), library(source)], *FLAGS)

    def test_debug_information_and_optimizing_do_not_hide_it(self):
        optimized = self.spvkit("opt", "-O", "-", "-o", "-", stdin=library(NEXT)).stdout
        for part in [library(NEXT, "--no-link", "-gVS"), optimized]:
            self.assert_link_fails([main("n = f(n);"), part], "read before", flags=[*FLAGS, "-O"])

    def test_each_entry_point_must_store_for_itself(self):
        parts = [main("set(1); n = f(n);"), main("n = f(n);"), library(PAIR)]
        flags = [*FLAGS, "--rename-entry", "b.spv:main=second"]
        self.assert_link_fails(parts, "before 'second' stores", flags=flags)

    def test_a_library_with_a_main_keeps_only_constant_initializers(self):
        def cut(declaration):
            source = f"""{BUFFER} {declaration} uint f(uint x) {{ return state * x; }}
                void main() {{ state = 2u; f(1); }}"""
            return self.lib(glsl(source, stage="comp"), "--export", "f", "--drop-entry-points")

        text = self.linked_text([main("n = f(n);"), cut("uint state = 7u;")], *FLAGS)
        self.assertIn("Private %uint_7", text)
        parts = [main("n = f(n);"), cut("uint state = n;")]
        self.assert_link_fails(parts, "read before", flags=FLAGS)

"""Each public number, layout and signature, and what a static client links.

The surface must be that of the released headers, plus the lines of additions.txt. Their sizes and
offsets are those of 64-bit machines. tests/plugin pins the plugin interface."""

import re
import struct
from pathlib import Path

import harness
from harness import BUILD, ROOT, run

RELEASED = ROOT / "tests/stored/api_v1"
ADDITIONS = Path(__file__).with_name("additions.txt")
DISASSEMBLER = """
#include <spvkit/spvkit.h>
int main(void)
{
    spk_context *context = spk_context_create(NULL);
    spk_input input = {"OpCapability Shader", 19, NULL};
    spk_buffer text;
    spk_status status = spk_disassemble(context, &input, 0, &text);
    spk_buffer_free(context, &text);
    spk_context_destroy(context);
    return (int)status;
}
"""


def declarations(include):
    for_plugins = ("plugin.h", "spirv.h")
    headers = sorted(p for p in (include / "spvkit").iterdir() if p.name not in for_plugins)
    text = "".join(path.read_text() for path in headers)
    return " ".join(re.sub(r"/\*.*?\*/|^#[^\n]*", "", text, flags=re.DOTALL | re.MULTILINE).split())


def fields(body):
    """The name and the declaration of each."""
    for line in body.split(";")[:-1]:
        line = line.strip()
        if pointer := re.search(r"\(\*(\w+)\)", line):
            yield pointer[1], line
            continue
        base, names = re.fullmatch(r"((?:const )?\w+) (.*)", line).groups()
        for declarator in names.split(", "):
            yield re.search(r"(\w+)(\[\d+\])?$", declarator)[1], f"{base} {declarator}"


class Surface(harness.TestCase):
    def surface(self, include):
        """A line for each fact, with the numbers as the compiler gives them."""
        text = declarations(include)
        numbers = [(name, name) for name in re.findall(r"(SPK_\w+) =", text)]
        for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text):
            numbers.append((f"sizeof {name}", f"sizeof({name})"))
            numbers += [(f"{name}: {line}", f"offsetof({name}, {f})") for f, line in fields(body)]
        prints = "".join(f'printf("{fact} = %d\\n", (int){value});' for fact, value in numbers)
        source = f"#include <spvkit/spvkit.h>\n#include <stdio.h>\nint main(void) {{{prints}}}"
        run("cc", "-I", include, self.write("facts.c", source), "-o", self.folder / "facts")
        signatures = re.findall(r"SPK_API ([^;]*);", text)
        signatures += re.findall(r"(typedef [^;{]*\(\*[^;]*);", text)
        return {*run(self.folder / "facts").text.splitlines(), *signatures}

    def test_nothing_has_changed_and_all_that_was_added_is_pinned(self):
        if struct.calcsize("P") != 8:
            self.skipTest("the sizes are those of 64-bit machines")
        released, current = self.surface(RELEASED), self.surface(ROOT / "include")
        self.assertIn("spk_diagnostic: uint32_t source_column = 52", released)
        self.assertEqual(current - released, set(ADDITIONS.read_text().splitlines()))

        # Only a struct that tells its size may grow, and never into its old padding.
        for fact in released - current:
            self.assertRegex(fact, r"^sizeof spk_(\w+_options|diagnostic|dxil_binding) =")
            _, name, _, size = fact.split()
            for added in current - released:
                if added.startswith(f"{name}:"):
                    self.assertGreaterEqual(int(added.split()[-1]), int(size), added)

    def test_the_headers_take_no_name_from_a_program(self):
        source = "#include <spvkit/spvkit.h>\ntypedef enum { false, true } bool;\n"
        run("cc", "-std=c99", "-fsyntax-only", "-I", ROOT / "include", self.write("a.c", source))

    def test_a_static_disassembler_links_no_pass_and_no_loader(self):
        client, source = self.folder / "client", self.write("client.c", DISASSEMBLER)
        run("cc", "-I", ROOT / "include", source, BUILD / "libspvkit.a", "-o", client)
        run(client)
        unwanted = re.compile(r"(?:spk__)?(?:pass_|recipe_|plugin_|host_|khronos_)|dlopen|dlsym")

        def found(binary):
            lines = run("nm", "--portability", binary).text.splitlines()
            symbols = [line.split()[:2] for line in lines]
            return {name for name, kind in symbols if kind in "TtU" and unwanted.match(name)}

        self.assertGreater(len(found(harness.SPVKIT)), 50)
        self.assertEqual(found(client), set())
        self.assertNotIn("libgcc_s", run("objdump", "-p", client).text)

    def test_a_static_optimizer_links_the_linker_only_for_plugins(self):
        def has_linker(call):
            source = f"#include <spvkit/spvkit.h>\nint main(void) {{ return (int)({call}); }}"
            client = self.folder / "client"
            library = [BUILD / "libspvkit.a", "-pthread", "-ldl"]
            run("cc", "-I", ROOT / "include", self.write("a.c", source), *library, "-o", client)
            return "link_inject" in run("nm", client).text

        self.assertFalse(has_linker("spk_recipe_add(0, 0, 0) + spk_optimize(0, 0, 0, 0)"))
        self.assertTrue(has_linker("spk_recipe_add_plugin(0, 0, 0)"))

    if harness.SANITIZED:  # a sanitizer's run time brings its own symbols
        del test_a_static_optimizer_links_the_linker_only_for_plugins
        del test_a_static_disassembler_links_no_pass_and_no_loader

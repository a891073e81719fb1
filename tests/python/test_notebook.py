"""How modules and functions show themselves, by IPython's protocol."""

import os
import types
import unittest.mock
from xml.etree import ElementTree

import harness
import spvkit
import support
from support import FADE, function_named

NAME = '</pre><b x="1">&amp;\\N{|}\x1b[2J'


def rename(module):
    function_named(module, "fade").name = NAME


def plain_text(value):
    parts = []
    value._repr_pretty_(types.SimpleNamespace(text=parts.append), False)
    return "".join(parts)


def words_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


class Notebook(support.TestCase):
    def test_a_module_is_its_text(self):
        def check(module):
            self.assertEqual(plain_text(module), text)
            self.assertEqual(module._repr_html_(), result._repr_html_())
            self.assertEqual(str(module), text)
            kept.append(module)

        result, kept = spvkit.optimize(FADE), []
        text = spvkit.disassemble(result)
        self.assertEqual(plain_text(result), text)
        self.assertEqual(ElementTree.fromstring(result._repr_html_()).text, text)
        support.run(check, result)
        self.assertEqual((plain_text(kept[0]), kept[0]._repr_html_()), ("<stale Module>", None))

    def test_a_function_is_its_graph(self):
        def check(module):
            main, fade = module.functions
            fade.move(main.before)
            drawn = " ".join(words_in(fade._repr_svg_()))
            self.assertIn("Pow", drawn)
            self.assertNotIn("OpFunctionCall", drawn)
            self.assertIn("OpFunctionCall", main.graph())

        harness.tool("dot")
        support.run(check, FADE)
        self.assertIn("true", words_in(spvkit.cfg(FADE, "fade")._repr_svg_()))

    def test_without_graphviz_a_graph_is_text(self):
        graph = spvkit.cfg(FADE)
        with unittest.mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIsNone(graph._repr_svg_())
            self.assertRegex(plain_text(graph), "^// .*Graphviz.*\ndigraph")

    def test_names_stay_text(self):
        harness.tool("dot")
        result = spvkit.optimize(FADE, rename)
        page = ElementTree.fromstring(result._repr_html_())
        self.assertEqual((page.tag, list(page)), ("pre", []))
        self.assertIn("</pre><b x=", page.text)
        self.assertNotIn("\x1b", page.text + plain_text(result))
        self.assertTrue(any(NAME[:-4] in word for word in words_in(spvkit.cfg(result).svg())))
        spvkit.Binary(FADE.replace(b"gamma", b"gam\xffa"))._repr_html_().encode()

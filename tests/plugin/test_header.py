"""The plugin header keeps all that its first version declares."""

import re

import harness
from harness import ROOT


def declarations(header):
    """The fields of each struct, and each enumerator, without comments or layout."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)
    text = re.sub(r"^#(if SPK_PLUGIN_ABI|endif).*", "", text, flags=re.MULTILINE)
    structs = re.findall(r"struct (\w+) \{(.*?)\}", text, re.DOTALL)
    fields = {name: "".join(body.split()).split(";")[:-1] for name, body in structs}
    return fields, set(re.findall(r"SPK_\w+ = [^,\n]*\w", text))


class Header(harness.TestCase):
    def test_the_header_has_only_grown(self):
        old_structs, old_numbers = declarations(ROOT / "tests/plugin/abi_v1/spvkit/plugin.h")
        structs, numbers = declarations(ROOT / "include/spvkit/plugin.h")
        self.assertEqual(len(old_structs), 7)
        for name, fields in old_structs.items():
            self.assertEqual(structs[name][: len(fields)], fields)
        self.assertEqual(old_numbers - numbers, set())

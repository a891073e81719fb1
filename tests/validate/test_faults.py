"""Valid modules, and single faults put into them. Each file of faults/ is a module that starts with

    ; target: ENV

and in which a line may be followed by any number of

    ; OLD => NEW => the error, or `warning: ` and the warning

Each of these makes a module in which NEW stands for OLD in that line. ` ; ` in NEW breaks the line.
"""

import json
from pathlib import Path

import harness
from harness.validator import Validator

FILES = sorted((Path(__file__).parent / "faults").glob("*.spvasm"))


def variants(path):
    """The target, and each module with the message that it must get; the valid one gets none."""
    first, *lines = path.read_text().splitlines()
    found, above = [("\n".join(lines), "")], 0
    for index, line in enumerate(lines):
        if not line.startswith(";"):
            above = index
        elif " => " in line:
            old, new, message = (part.strip() for part in line[1:].split("=>"))
            assert old in lines[above], line
            changed = lines[above].replace(old, new.replace(" ; ", "\n"), 1)
            found.append(("\n".join([*lines[:above], changed, *lines[above + 1 :]]), message))
    return first.removeprefix("; target: "), found


def summary(report):
    parts = [f"{d['severity']}: {d['message']} {d['vuid']}" for d in report["diagnostics"]]
    return "\n".join(parts)


class Faults(harness.TestCase):
    def assembled(self, path):
        """The target, the messages, and the folder of the binaries."""
        target, cases = variants(path)
        for index, (text, _) in enumerate(cases):
            self.write(f"text/{path.stem}/{index:03}.spvasm", text)
        self.spvkit("as", "--target-env", target, f"text/{path.stem}", "--out-dir", path.stem)
        return target, [message for _, message in cases], path.stem

    def test_each_fault_gets_its_message(self):
        for path in FILES:
            target, messages, folder = self.assembled(path)
            result = self.spvkit("val", "--target-env", target, "--format=json", folder, status=1)
            reports = [json.loads(line) for line in result.text.splitlines()]
            self.assertEqual(len(reports), len(messages))
            for message, report in zip(messages, reports):
                with self.subTest(report["input"]):
                    self.assertIn(message, summary(report))
                    self.assertEqual(bool(message), bool(report["diagnostics"]), summary(report))
                    self.assertEqual(report["valid"], message[:8] in ("", "warning:"))

    def test_spirv_val_gives_the_same_verdicts(self):
        peer = Validator()
        self.addCleanup(peer.close)
        for path in FILES:
            target, messages, folder = self.assembled(path)
            for index, message in enumerate(messages):
                with self.subTest(folder, message=message):
                    binary = (self.folder / folder / f"{index:03}.spv").read_bytes()
                    found = peer.complaints(binary, [target])
                    self.assertEqual(not found, message[:8] in ("", "warning:"), found)

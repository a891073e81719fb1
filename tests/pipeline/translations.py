#!/usr/bin/env python3
"""Checks that SPIRV-Cross can take what -O, -Os and `pipeline` make, wherever it takes the input.

A result must translate, must give no semantic to two variables, and in GLSL must link with the
other stages, each as far as that holds for the input. It takes folders, in which NAME.STAGE.spv
files of one name form a pipeline."""

import argparse
import hashlib
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import interfaces
import wide

import harness

JOBS = ("-O", "-Os", "pipeline")
LANGUAGES = {
    "GLSL": ["--no-es", "--version", "460"],
    "ESSL": ["--es", "--version", "310"],
    "HLSL": ["--hlsl", "--shader-model", "60"],
    "MSL": ["--msl", "--msl-version", "20200"],
}
SUFFIXES = {interfaces.VERTEX: "vert", interfaces.CONTROL: "tesc", interfaces.EVALUATION: "tese"}
SUFFIXES |= {interfaces.GEOMETRY: "geom", interfaces.FRAGMENT: "frag"}
STRUCT = re.compile(r"^struct \w+\n\{\n(.*?)^\};", re.MULTILINE | re.DOTALL)
SEMANTIC = re.compile(r" : (\w+);|\[\[((?:user|attribute|color)\(.*?)\]\];")


def repeated_semantic(text):
    """Says which HLSL semantic or Metal attribute two members of a struct have; empty if none."""
    for members in STRUCT.findall(text):
        for semantic, count in Counter(map("".join, SEMANTIC.findall(members))).items():
            if count > 1:
                return f"{semantic} is used {count} times"
    return ""


class Checker:
    """Counts in `checked` and lists in `faults` what held for an input, by job and by check."""

    def __init__(self, folder, cache=None):
        self.folder, self.cache = folder, cache or folder / "cache"
        self.cache.mkdir(parents=True, exist_ok=True)
        self.checked, self.faults = Counter(), []

    def _run(self, program, flags, files):
        """What a tool has against files, given by name and content, and what it prints."""
        key = hashlib.sha256(repr((program, flags, files)).encode()).hexdigest()
        if not (self.cache / key).exists():
            for name, content in files.items():
                (self.folder / name).write_bytes(content)
            command = [harness.tool(program), *flags, *files]
            result = harness.run(*command, cwd=self.folder, status=None)
            errors = re.findall("ERROR: .*", result.text + result.stderr) or [result.stderr.strip()]
            complaint = " ".join(errors[:2]) or "crashed" if result.returncode else ""
            (self.cache / key).write_text(json.dumps([complaint, result.text]))
        return json.loads((self.cache / key).read_text())

    def _translate(self, path, language):
        return self._run("spirv-cross", LANGUAGES[language], {"module.spv": path.read_bytes()})

    def link(self, paths):
        """What keeps the stages from linking as GLSL; empty if nothing."""
        sources = {}
        for path in paths:
            complaint, text = self._translate(path, "GLSL")
            models = [stage.model for stage in interfaces.read_stages([path])]
            if complaint or len(models) != 1 or models[0] not in SUFFIXES:
                return complaint or "OpenGL has no such stage"
            sources[f"stage.{SUFFIXES[models[0]]}"] = text.encode()
        return self._run("glslang", ["-l"], sources)[0]

    def _note(self, job, check, name, complaint):
        self.checked[job, check] += 1
        if complaint:
            self.faults.append((job, check, name, complaint))

    def compare_translations(self, job, name, before, after):
        for language in LANGUAGES:
            complaint, text = self._translate(before, language)
            if not complaint and not repeated_semantic(text):
                complaint, text = self._translate(after, language)
                self._note(job, language, name, complaint or repeated_semantic(text))

    def _optimize(self, job, name, paths):
        """The results, or None if spvkit gave none."""
        out_dir = self.folder / "out"
        command = ["pipeline"] if job == "pipeline" else ["opt", job]
        flags = ["--scalar-block-layout", "--out-dir", out_dir, "-j1"]
        result = harness.spvkit(*command, *paths, *flags, status=None)
        if result.returncode:
            self._note(job, "spvkit", name, result.stderr.strip() or "crashed")
        return None if result.returncode else [out_dir / path.name for path in paths]

    def check_module(self, job, path):
        if results := self._optimize(job, path, [path]):
            self.compare_translations(job, path, path, results[0])

    def check_pipeline(self, job, name, paths):
        """The stages must be valid and match."""
        if results := self._optimize(job, name, paths):
            if not self.link(paths):
                self._note(job, "GLSL link", name, self.link(results))
            for path, result in zip(paths, results) if job == "pipeline" else ():
                self.compare_translations(job, f"{name}: {path.name}", path, result)

    def check_folder(self, folder, jobs=JOBS):
        """Takes the valid modules and the matching pipelines in it, but not in its subfolders."""
        modules = [path for path in sorted(folder.glob("*.spv")) if wide.is_valid(path)]
        cases = [case for case in wide.find_cases([folder]) if wide.is_matched(case)]
        for job in jobs:
            for path in modules if job != "pipeline" else ():
                self.check_module(job, path)
            for case in cases:
                self.check_pipeline(job, folder.parent / case.name, case.inputs)

    def summary(self):
        """How many results passed each check, of those whose input did."""
        failed = Counter(fault[:2] for fault in self.faults)
        counts = sorted(self.checked.items())
        return [f"{' '.join(key):20} {count - failed[key]} of {count}" for key, count in counts]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="their subfolders count too")
    parser.add_argument("--job", action="append", choices=JOBS, help="only this, as in --job=-Os")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the other tools' answers")
    arguments = parser.parse_args()
    folders = {path.parent for root in arguments.folders for path in root.resolve().rglob("*.spv")}
    with tempfile.TemporaryDirectory() as temporary:
        checker = Checker(Path(temporary), arguments.cache)
        for folder in sorted(folders):
            checker.check_folder(folder, arguments.job or JOBS)
    for job, check, name, complaint in checker.faults:
        print(f"{name}: {job}: {check}: {complaint}")
    print("\n".join(checker.summary()))
    return bool(checker.faults) or not checker.checked


if __name__ == "__main__":
    sys.exit(main())

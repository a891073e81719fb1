#!/usr/bin/env python3
"""Compares the GPU code that RADV makes after `spvkit pipeline` with that after -O on each stage:
of the fragment stage, and of all stages. Then counts the locations between the stages."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import report
from comparison import GRAPHICS_SUFFIX, Comparison, Side, argument_parser
from optimizer import run_spvkit


def run_pipelines(
    comparison: Comparison, source: Side, flags: str
) -> tuple[Side, dict[str, report.Figures]]:
    """Also gives the locations "before" and "after". Stages that do not match are left out."""
    side = Side(f"spvkit pipeline {flags}".strip(), {}, source)
    locations: dict[str, report.Figures] = {"before": {}, "after": {}}
    corpus = comparison.options.corpus.resolve()
    with tempfile.TemporaryDirectory() as folder:
        lines = [
            " ".join([*(f'"{corpus / module}"' for module in modules), f"--out-dir {number}"])
            for number, modules in enumerate(comparison.pipelines.values())
        ]
        Path(folder, "manifest").write_text("\n".join(lines))
        command = [str(comparison.spvkit), "pipeline", *shlex.split(flags), "--skip-validation"]
        command += ["--manifest", f"{folder}/manifest", "--report", "-", "-j1"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1) or not done.stdout:
            sys.exit(f"{done.stderr[-2000:]}\n{side.name} ended with {done.returncode}")
        for name, line in zip(comparison.pipelines, json.loads(done.stdout)["pipelines"]):
            if not line["report"]:
                side.failures |= dict.fromkeys(comparison.pipelines[name], "spvkit refuses it")
                continue
            for module in comparison.pipelines[name]:
                side.modules[module] = Path(line["out_dir"], Path(module).name).read_bytes()
            earlier = line["report"]["stages"][:-1]
            for time, figures in locations.items():
                figures[name] = {"locations": sum(s[time]["output_locations"] for s in earlier)}
    return side, locations


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--flags", default="", help="those of pipeline, as in --flags=--exact")
    options = parser.parse_args()
    comparison = Comparison(options)
    comparison.pipelines = {
        name: modules
        for name, modules in comparison.pipelines.items()
        if len(modules) > 1 and GRAPHICS_SUFFIX.search(modules[0])
    }
    if not comparison.pipelines:
        sys.exit(f"{options.corpus} holds no stages of one name")
    source = comparison.read("the input", options.corpus)
    alone = run_spvkit(comparison, source, "-O")
    ours, locations = run_pipelines(comparison, source, options.flags)
    for stage in [options.stage] if options.stage else ["Fragment", ""]:
        options.stage = stage
        subject = f"{stage or 'All'} stages"
        print(f"\n{subject}")
        comparison.measure(alone, ours)
        comparison.compare(alone, ours)
        comparison.track(subject, dict(ours.figures))
    title = f"Between the stages, {ours.name} against the input"
    report.compare(title, locations["before"], locations["after"], options.worst)
    comparison.track("Between the stages", locations["after"])


if __name__ == "__main__":
    main()

"""What every comparison of GPU code has: options, a corpus, and sides that take turns.

A side is one form of the corpus, such as the input or what a tool makes of it. To add a comparison,
make its sides and call `measure` and `compare`, as folders.py does.
"""

import argparse
import json
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

import report
from cache import Cache, Failure, digest
from radv import Compiled, Radv

# Our names for RADV's statistics. Its cycles are estimates that guess how often branches and loops
# run, so they compare badly between code with different loops.
MEASURES = {
    "instructions": "Instructions",
    "cycles": "Inverse Throughput",
    "VGPRs": "VGPRs",
    "latency": "Latency",
    "code bytes": "Code size",
    "branches": "Branches",
    "spilled SGPRs": "Spilled SGPRs",
    "spilled VGPRs": "Spilled VGPRs",
    "scratch bytes": "Scratch size",
}
GRAPHICS_SUFFIX = re.compile(r"\.(vert|tesc|tese|geom|task|mesh|frag)\.spv$")
RAY_SUFFIX = re.compile(r"\.(rgen|rmiss|rchit|rahit|rint|rcall)\.spv$")


@dataclass
class Side:
    name: str
    modules: dict[str, bytes]  # by their paths in the corpus
    layout_from: Optional["Side"] = None  # the side that the application was written for
    failures: dict[str, str] = field(default_factory=dict)  # why a module is missing
    figures: report.Figures = field(default_factory=dict)  # of each pipeline that compiled
    left_out: dict[str, str] = field(default_factory=dict)  # why the others did not


def argument_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("build", type=Path, help="the build folder")
    add("corpus", type=Path, help="a folder of modules, with or without subfolders")
    add("--spvkit", type=Path, metavar="PROGRAM", help="default: that of the build folder")
    add("--sample", type=int, metavar="N", help="take N pipelines, the same ones each time")
    add("--only", default="", metavar="REGEX", help="take the pipelines whose names match")
    add("--stage", default="", help="count the stages whose names have this, such as Fragment")
    add("--time", type=int, default=0, metavar="N", help="time the driver: the least of N runs")
    add("--worst", type=int, default=5, metavar="N", help="list so many of the worst cases")
    add("--dump", type=Path, metavar="FOLDER", help="write each side's modules and GPU code there")
    add("--save", type=Path, metavar="FILE", help="keep the figures of this run")
    add("--against", type=Path, metavar="FILE", help="also compare with a run that was saved")
    add("--family", default="navi21", help="the chip, as RADV_FORCE_FAMILY names it")
    add("--limit", type=int, default=60, metavar="SECONDS", help="for a module or a pipeline")
    add(
        "--cache",
        type=Path,
        default=os.environ.get("SPVKIT_GPU_CACHE"),
        metavar="FOLDER",
        help="default: $SPVKIT_GPU_CACHE, or gpu-cache in the build folder",
    )
    return parser


def find_pipelines(corpus: Path) -> dict[str, list[str]]:
    """From the name of each pipeline to its modules. NAME.vert.spv goes with NAME.frag.spv and the
    like, and the ray tracing stages of a folder go together. Any other module stands alone."""
    pipelines = defaultdict(list)
    for path in sorted(corpus.rglob("*.spv")):
        module = path.relative_to(corpus).as_posix()
        if RAY_SUFFIX.search(module):
            name = Path(module).with_name("(rays)").as_posix()
        else:
            name = GRAPHICS_SUFFIX.sub("", module)
        pipelines[name].append(module)
    return pipelines


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.spvkit = (options.spvkit or options.build / "spvkit").resolve()
        self.cache = Cache(options.cache or options.build / "gpu-cache")
        self.saved = json.loads(options.against.read_text()) if options.against else {}
        self.kept: dict[str, report.Figures] = {}
        found = find_pipelines(options.corpus)
        names = sorted((name for name in found if re.search(options.only, name)), key=digest)
        self.pipelines = {name: found[name] for name in sorted(names[: options.sample])}
        if not self.pipelines:
            sys.exit(f"{options.corpus} holds no such .spv file")

    def read(self, name: str, folder: Path, layout_from: Optional[Side] = None) -> Side:
        """The side that a folder holds, under the corpus' file names."""
        paths = {each: folder / each for modules in self.pipelines.values() for each in modules}
        modules = {each: path.read_bytes() for each, path in paths.items() if path.exists()}
        return Side(name, modules, layout_from)

    def _compile(self, radv: Radv, side: Side, pipeline: str) -> Compiled:
        names = self.pipelines[pipeline]
        for each in side, side.layout_from or side:
            for name in set(names) - set(each.modules):
                raise Failure(each.failures.get(name, f"{each.name} lacks a module"))
        modules = [side.modules[name] for name in names]
        layout = [(side.layout_from or side).modules[name] for name in names]
        compiled = radv.compile(modules, layout)
        if self.options.time:
            compiled = radv.compile(modules, layout, timed_runs=self.options.time)
        if self.options.dump:
            folder = self.options.dump / side.name.replace("/", "_")
            (folder / pipeline).parent.mkdir(parents=True, exist_ok=True)
            (folder / f"{pipeline}.txt").write_text(radv.compile(modules, layout, dump=True).code)
            for name, module in zip(names, modules):
                (folder / name).write_bytes(module)
        return compiled

    def _figures(self, compiled: Compiled) -> dict[str, float]:
        stages = [each for name, each in compiled.stages.items() if self.options.stage in name]
        figures: dict[str, float] = {
            ours: sum(stage.get(theirs, 0) for stage in stages) for ours, theirs in MEASURES.items()
        }
        return {**figures, "compile ms": compiled.compile_ms} if self.options.time else figures

    def measure(self, *sides: Side) -> None:
        """Fills in the sides' figures. They take turns, so that a busy machine slows all alike."""
        options = self.options
        program = options.build.resolve() / "bench_gpu_compile"
        radv = Radv(program, self.spvkit, self.cache, options.family, options.limit)
        print(f"{len(self.pipelines)} pipelines on {radv.name}", flush=True)
        for pipeline in self.pipelines:
            for side in sides:
                try:
                    side.figures[pipeline] = self._figures(self._compile(radv, side, pipeline))
                except Failure as failure:
                    side.left_out[pipeline] = str(failure)
        radv.close()
        report.print_left_out(f"Left out of {sides[0].name}", sides[0].left_out)
        for side in sides[1:]:
            more = {name: why for name, why in side.left_out.items() if name in sides[0].figures}
            report.print_left_out(f"LEFT OUT of {side.name}, but not of {sides[0].name}", more)

    def compare(self, base: Side, ours: Side) -> None:
        title = f"GPU code, {ours.name} against {base.name}"
        report.compare(title, base.figures, ours.figures, self.options.worst)

    def track(self, title: str, figures: report.Figures) -> None:
        """Does what --against and --save ask, for one set of figures."""
        if title in self.saved:
            title_line = f"{title}, against the saved run"
            report.compare(title_line, self.saved[title], figures, self.options.worst)
        self.kept[title] = figures
        if self.options.save:
            self.options.save.write_text(json.dumps(self.kept))

"""Modules as text and as graphs, and the results that show themselves so in a notebook."""

from __future__ import annotations

import html
import shutil
import subprocess
from typing import TYPE_CHECKING, Any

from ._convert import Source, decode, flag_bits, printable
from ._job import Job, Settings
from ._native import lib

if TYPE_CHECKING:
    from typing_extensions import Unpack

QUIET: Settings = {"skip_validation": True, "on_diagnostic": lambda _: None}
"""For a second look at a module, about which another job says what there is to say."""


class Binary(bytes):
    """A binary SPIR-V module: `bytes` that a notebook shows as assembly text."""

    __slots__ = ()

    def _shown(self) -> str:
        return "\n".join(map(printable, disassemble(self, **QUIET).split("\n")))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._shown())

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._shown())}</pre>"


class Graph(str):
    """Control flow in Graphviz' language: a `str` that a notebook shows as a picture."""

    __slots__ = ()

    def svg(self) -> str:
        """The picture. This runs Graphviz' `dot`, which must be on the PATH."""
        drawn = subprocess.run(
            ["dot", "-Tsvg"], input=self, stdout=subprocess.PIPE, encoding="utf-8", check=True
        )
        return drawn.stdout

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        hint = "" if shutil.which("dot") else "// With Graphviz installed, this is a picture.\n"
        printer.text(hint + self)

    def _repr_svg_(self) -> str | None:
        return self.svg() if shutil.which("dot") else None


def assemble(
    source: Source,
    *,
    preserve_numeric_ids: bool = False,
    strict: bool = False,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> Binary:
    """Assembles text as it is written, valid or not; `strict` refuses what spirv-as does.

    The SPIR-V version is the newest that `target_env` takes. Without that it is the one in the
    text's "; Version:" comment, or else 1.6."""
    flags = flag_bits(
        "SPK_ASSEMBLE_",
        preserve_numeric_ids=preserve_numeric_ids,
        strict=strict,
        target_version=settings.get("target_env") is not None,
    )
    with Job(settings) as job:
        return Binary(job.call_for_bytes(lib.spk_assemble, job.input(source, name), flags))


def disassemble(
    source: Source,
    *,
    raw_ids: bool = False,
    header: bool = True,
    indent: bool = True,
    nested_indent: bool = False,
    comments: bool = False,
    offsets: bool = False,
    color: bool = False,
    reorder_blocks: bool = False,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> str:
    """Gives text that assembles to the same instructions. The module need not be valid."""
    flags = flag_bits(
        "SPK_TEXT_",
        raw_ids=raw_ids,
        no_header=not header,
        no_indent=not indent,
        nested_indent=nested_indent,
        comments=comments,
        offsets=offsets,
        color=color,
        reorder_blocks=reorder_blocks,
    )
    with Job(settings) as job:
        return decode(job.call_for_bytes(lib.spk_disassemble, job.input(source, name), flags))


def cfg(
    source: Source,
    function: str | None = None,
    *,
    instructions: bool = False,
    name: str | None = None,
    **settings: Unpack[Settings],
) -> Graph:
    """Draws the blocks and nested constructs of every function, or of one.

    `function` is a name, an entry point's name or an id such as "%4"."""
    flags = flag_bits("SPK_CFG_", instructions=instructions)
    with Job(settings) as job:
        arguments = job.input(source, name), job.string(function), flags
        return Graph(decode(job.call_for_bytes(lib.spk_draw_cfg, *arguments)))

"""Keeps the results of slow tools, under a hash of all that decides them."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Optional, Union

TOOLS = Path(os.environ.get("SPVKIT_TOOLS", Path(__file__).resolve().parents[2] / ".tools"))


class Failure(Exception):
    """Why a module or a pipeline is left out."""


def digest(*parts: Union[str, bytes]) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()


def pinned_tool(name: str) -> str:
    path = shutil.which(name, path=TOOLS / "tools/bin") or shutil.which(name)
    return path or sys.exit(f"{name} is missing: run `make tools`")


def run_tool(command: list[str], source: bytes, seconds: Optional[float] = None) -> bytes:
    """What a command makes of `source`. IN and OUT in it stand for the two files."""
    name = Path(command[0]).name
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "IN").write_bytes(source)
        try:
            done = subprocess.run(
                command, cwd=folder, capture_output=True, timeout=seconds, check=False
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{name} takes over {seconds} s") from None
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip().split("\n")[0]
            raise Failure(f"{name} fails: {said[:150] or done.returncode}")
        return Path(folder, "OUT").read_bytes()


class Cache:
    """A file for each result. Files appear whole, so several runs may share the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]

    def get(self, key: str) -> Optional[bytes]:
        path = self._path(key)
        return path.read_bytes() if path.exists() else None

    def put(self, key: str, value: bytes) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(value)
        partial.replace(path)

    def remember(self, key: str, make: Callable[[], bytes], limit: int = 0) -> bytes:
        """The result of `make`, or its Failure, which holds only for the same time limit."""
        if (value := self.get(key)) is not None:
            return value
        failure_key = digest(key, "failure", str(limit))
        if (reason := self.get(failure_key)) is not None:
            raise Failure(reason.decode())
        try:
            value = make()
        except Failure as failure:
            self.put(failure_key, str(failure).encode())
            raise
        self.put(key, value)
        return value

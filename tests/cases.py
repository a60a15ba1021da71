"""The cases of a corpus: folders that each hold a design and a `case.json` that names its top."""

import json
import lzma
import resource
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Case:
    folder: Path

    def __str__(self) -> str:
        return f"{self.folder.parent.name}/{self.folder.name}"

    @cached_property
    def top(self) -> str:
        return str(json.loads((self.folder / "case.json").read_text())["top"])

    def design(self) -> bytes:
        plain = self.folder / "design.mlir"
        return plain.read_bytes() if plain.exists() else lzma.decompress(plain.with_suffix(".mlir.xz").read_bytes())

    @cached_property
    def text(self) -> str:
        return self.design().decode()

    def arguments(self) -> list[str]:
        """Those of a command that gets the design on standard input."""
        return ["-", "-I", str(self.folder)]


def cases(corpus: Path, names: list[str]) -> list[Case]:
    """The cases that `names` stand for: suites, or single cases as SUITE/CASE."""
    found = [Case(file.parent) for name in names for file in sorted((corpus / name).rglob("case.json"))]
    assert found, f"no cases in {names}"
    return found


def cpu_seconds() -> float:
    """What the commands that have ended took, on all threads. A busy machine does not stretch it."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

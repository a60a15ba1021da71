#!/usr/bin/env python3
"""Runs `sigweave verify` on the cases of a corpus, each of which must pass within two minutes."""

import argparse
import json
import lzma
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SUITES = ["patterns", "ir", "beyond", "designs", "large"]
LIMIT_SECONDS = 120


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def limit_time() -> None:
    """Counts CPU time over all threads, which a busy machine does not stretch."""
    resource.setrlimit(resource.RLIMIT_CPU, (LIMIT_SECONDS, LIMIT_SECONDS))


def design_text(case: Path) -> bytes:
    plain = case / "design.mlir"
    return plain.read_bytes() if plain.exists() else lzma.decompress((case / "design.mlir.xz").read_bytes())


def verify(binary: Path, case: Path) -> tuple[bool, str]:
    """Whether the case passes, and what the command said."""
    top = json.loads((case / "case.json").read_text())["top"]
    command = [str(binary), "verify", "-", "--top", top, "-I", str(case)]
    with tempfile.TemporaryDirectory() as work:
        done = subprocess.run(
            command, input=design_text(case), cwd=work, capture_output=True, preexec_fn=limit_time, check=False
        )
    if done.returncode < 0:
        return False, f"ended by signal {-done.returncode}; the limit is {LIMIT_SECONDS} s of CPU"
    said = done.stdout if done.returncode == 0 else done.stdout + done.stderr
    return done.returncode == 0, said.decode(errors="replace").strip()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of suites, each a folder of cases")
    parser.add_argument("binary", type=Path)
    parser.add_argument("only", nargs="*", default=SUITES, help="suites, or cases as SUITE/CASE")
    options = parser.parse_args()
    corpus: Path = options.corpus.resolve()
    cases: list[Path] = []
    for name in options.only:
        found = sorted(path.parent for path in (corpus / name).rglob("case.json"))
        if not found:
            parser.error(f"there is no case in {corpus / name}")
        cases += found
    failures = 0
    for case in cases:
        before = cpu_seconds()
        passed, said = verify(options.binary.resolve(), case)
        failures += not passed
        verdict = "ok  " if passed else "FAIL"
        print(f"{verdict} {case.relative_to(corpus)} ({cpu_seconds() - before:.1f} s of CPU): {said}", flush=True)
    print(f"{len(cases) - failures} of {len(cases)} cases pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

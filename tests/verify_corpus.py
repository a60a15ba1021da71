#!/usr/bin/env python3
"""Runs `sigweave verify` on the cases of a corpus, each of which must pass within two minutes.

Usage: tests/verify_corpus.py CORPUS SIGWEAVE SUITE...
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Case, cases, cpu_seconds

LIMIT_SECONDS = 120


def limit_time() -> None:
    """Counts CPU time over all threads, which a busy machine does not stretch."""
    resource.setrlimit(resource.RLIMIT_CPU, (LIMIT_SECONDS, LIMIT_SECONDS))


def verify(binary: Path, case: Case) -> tuple[bool, str]:
    """Whether the case passes, and what the command said."""
    command = [str(binary), "verify", *case.arguments(), "--top", case.top]
    with tempfile.TemporaryDirectory() as work:
        done = subprocess.run(command, input=case.design(), cwd=work, capture_output=True, preexec_fn=limit_time, check=False)
    if done.returncode < 0:
        return False, f"ended by signal {-done.returncode}; the limit is {LIMIT_SECONDS} s of CPU"
    said = done.stdout if done.returncode == 0 else done.stdout + done.stderr
    return done.returncode == 0, said.decode(errors="replace").strip()


def main(corpus: str, sigweave: str, *suites: str) -> int:
    chosen, failures = cases(Path(corpus).resolve(), list(suites)), 0
    for case in chosen:
        before = cpu_seconds()
        passed, said = verify(Path(sigweave).resolve(), case)
        seconds = cpu_seconds() - before
        failures += not passed
        if not passed or seconds > 1:
            print(f"{case} ({seconds:.1f} s of CPU): {said}", flush=True)
    print(f"{len(chosen) - failures} passed, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

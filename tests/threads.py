#!/usr/bin/env python3
"""Checks that one thread and eight give the same bytes, for the cases of a corpus.

Usage: tests/threads.py CORPUS SIGWEAVE SUITE...
"""

import hashlib
import subprocess
import sys
from pathlib import Path

from cases import cases

COMMANDS = [["synth", "--format", "json"], ["synth", "--format", "verilog"], ["check", "--format", "json"]]


def digest(command: list[str], design: bytes) -> str:
    done = subprocess.run(command, input=design, capture_output=True, check=False)
    assert done.stdout, done.stderr.decode()
    return hashlib.sha256(done.stdout + done.stderr).hexdigest()


def main(corpus: str, sigweave: str, *suites: str) -> None:
    chosen = cases(Path(corpus), list(suites))
    for case in chosen:
        design = case.design()
        for command in COMMANDS:
            call = [sigweave, *command, *case.arguments(), "--top", case.top, "-j"]
            assert digest([*call, "1"], design) == digest([*call, "8"], design), f"{case}: {command} differs"
    print(f"{len(chosen)} passed, 0 failed")


if __name__ == "__main__":
    main(*sys.argv[1:])

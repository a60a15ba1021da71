#!/usr/bin/env python3
"""Has CIRCT verify the output of each pass, and the core MLIR, for the cases of a corpus.

Usage: tests/passes.py CORPUS SIGWEAVE SUITE..., with the tools of .ci/install on PATH.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Case, cases


def outputs(sigweave: str, passes: list[str], case: Case) -> dict[str, bytes]:
    """The MLIR that each command prints, by a name for the command."""
    commands = {name: ["opt", "--pass", name] for name in passes}
    commands["split-ports"] = ["opt", "--pass", "expand", "--split-ports"]
    commands["all"] = ["opt", "--pass", ",".join(passes)]
    commands["core"] = ["synth", "--top", case.top, "--format", "mlir"]
    design, printed = case.design(), {}
    for name, command in commands.items():
        done = subprocess.run([sigweave, *command, *case.arguments()], input=design, capture_output=True, check=False)
        assert done.returncode == 0, f"{case}, {name}: {done.stderr.decode()}"
        printed[name] = done.stdout
    assert b"llhd." not in printed["core"], f"{case}: LLHD is left in the core MLIR"
    return printed


def main(corpus: str, sigweave: str, *suites: str) -> None:
    listed = subprocess.check_output([sigweave, "opt", "--list"], text=True)
    passes = [line.split()[0] for line in listed.splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        # Most passes leave most designs alone, and CIRCT need see each text only once.
        files: dict[bytes, Path] = {}
        count = 0
        for case in cases(Path(corpus), list(suites)):
            for name, text in outputs(sigweave, passes, case).items():
                files.setdefault(text, Path(scratch, f"{case.folder.name}.{name}.mlir")).write_bytes(text)
                count += 1
        paths = list(files.values())
        verifier = [sys.executable, str(Path(corpus, "circt_parse.py")), *map(str, paths)]
        done = subprocess.run(verifier, capture_output=True, text=True, check=False)
        # It prints a line for each file that it accepts, and stops at the first that it does not.
        assert done.returncode == 0, f"{paths[len(done.stdout.splitlines())].name}: {done.stderr}"
    print(f"{count} passed, 0 failed")


if __name__ == "__main__":
    main(*sys.argv[1:])

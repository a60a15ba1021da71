#!/usr/bin/env python3
"""Has Yosys prove and refute the assertions, assumptions and covers that `synth --keep-assertions` passes on.

Usage: tests/assertions.py SIGWEAVE, with Yosys on PATH.

Each design asserts that a value is below `%bound`. That is true only with its assumption and its
path condition, and the value does reach the bound less one.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "assertion_inputs"
READERS = {"json": "read_json netlist", "verilog": "read_verilog -formal netlist"}
# With `clk2fflogic` a clock is an input like any other, so a wrong edge shows.
PREPARE = "prep -flatten -top top; clk2fflogic"
PROVE = "sat -tempinduct-baseonly -maxsteps 30 -prove-asserts -set-assumes"
# Induction fails on a clock that may rest for ever, so the proof is left to the PDR engine of Yosys's ABC.
TO_AIGER = "setundef -zero; techmap; opt_clean; dffunmap; aigmap; opt_clean; write_aiger -zinit model.aig"
# A cover is reached exactly where an assertion of its opposite fails.
COVERS_TO_ASSERTIONS = """module \\$cover (input A, EN);
  \\$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule
"""


def unchanged(text: str) -> str:
    return text


def tighter(text: str) -> str:
    return text.replace("%bound = hw.constant 9", "%bound = hw.constant 8")


def without_assumption(text: str) -> str:
    return re.sub(r"verif\.(clocked_)?assume .*", "", text)


def cover_of_failure(text: str) -> str:
    return re.sub(r"(verif\.(?:clocked_)?)assert", r"\1cover", text).replace(
        "%holds = comb.icmp ult", "%holds = comb.icmp uge"
    )


# Each edit, and whether Yosys must then find a trace: to a failure, or to the cover.
VARIANTS: dict[str, tuple[Callable[[str], str], bool]] = {
    "a true assertion": (unchanged, False),
    "a false assertion": (tighter, True),
    "an assertion without its assumption": (without_assumption, True),
    "a cover out of reach": (cover_of_failure, False),
    "a cover in reach": (lambda text: tighter(cover_of_failure(text)), True),
}


def output(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode != 0:
        sys.exit(f"FAIL {' '.join(command)}\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


def finds_trace(binary: Path, folder: Path, text: str, route: str) -> bool:
    """Whether there is a trace. If not, there is a proof for all time."""
    (folder / "design.mlir").write_text(text)
    (folder / "covers.v").write_text(COVERS_TO_ASSERTIONS)
    output([str(binary), "synth", "design.mlir", "--keep-assertions", "--format", route, "-o", "netlist"], folder)
    script = f"{READERS[route]}; {PREPARE}; techmap -map covers.v; {PROVE}; delete -output; {TO_AIGER}"
    if "model found for base case: FAIL" in output(["yosys", "-p", script], folder):
        return True
    said = output(["yosys-abc", "-c", "read model.aig; fold; pdr"], folder)
    if "Property proved" not in said:
        sys.exit(f"FAIL there is neither a trace nor a proof:\n{said}")
    return False


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary, results = Path(sys.argv[1]).resolve(), []
    with tempfile.TemporaryDirectory() as folder:
        for design in sorted(INPUTS.glob("*.mlir")):
            for title, (edit, expected) in VARIANTS.items():
                for route in READERS:
                    results.append(finds_trace(binary, Path(folder), edit(design.read_text()), route) == expected)
                    print(f"{'ok  ' if results[-1] else 'FAIL'} {design.stem}, {route}: {title}", flush=True)
    print(f"{sum(results)} of {len(results)} checks pass")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

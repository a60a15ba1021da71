#!/usr/bin/env python3
"""Times `sigweave sim --netlist` beside Icarus Verilog, on one netlist and one table of vectors.

The table is the interpreter's trace of a random stimulus, and both simulators read it, check every output
of every step against it, and write a trace of all ports. sigweave's time includes synthesis. That of Icarus leaves out compiling.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

Ports = list[tuple[str, int]]

BENCH = """
module bench;
  reg [{inputs}+{outputs}-1:0] rows [0:{steps}-1];
  reg [{inputs}-1:0] in;
  wire [{outputs}-1:0] out;
  integer trace, step, mismatches = 0;
  \\{top} dut ({connections});
  initial begin
    $readmemh("rows.hex", rows);
    trace = $fopen("icarus.csv");
    for (step = 0; step < {steps}; step = step + 1) begin
      in = rows[step][{inputs}-1:0];
      #1 if (out !== rows[step][{inputs} +: {outputs}]) mismatches = mismatches + 1;
      $fdisplay(trace, "{formats}", {values});
    end
    $display("%0d mismatches", mismatches);
  end
endmodule
"""


def run(command: list[str], work: Path) -> tuple[float, str]:
    """The CPU seconds that a command took, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def select(ports: Ports, bus: str) -> list[tuple[str, str]]:
    """Each port's name, with its part of `bus`."""
    parts, low = [], 0
    for name, width in ports:
        parts.append((name, f"{bus}[{low} +: {width}]"))
        low += width
    return parts


def write_bench(top: str, work: Path) -> int:
    """Writes the test bench and its rows, and gives their number."""
    ports = json.loads((work / "netlist.json").read_text())["modules"][top]["ports"]
    inputs, outputs = (
        [(name, len(port["bits"])) for name, port in ports.items() if port["direction"] == direction]
        for direction in ("input", "output")
    )
    steps = 0
    with (work / "vectors.csv").open(newline="") as table, (work / "rows.hex").open("w") as rows:
        for row in csv.DictReader(table):
            packed = 0
            for name, width in reversed(inputs + outputs):
                packed = packed << width | int(row[name], 0)
            rows.write(f"{packed:x}\n")
            steps += 1
    parts = select(inputs, "in") + select(outputs, "out")
    bench = BENCH.format(
        top=top,
        steps=steps,
        inputs=sum(width for _, width in inputs),
        outputs=sum(width for _, width in outputs),
        connections=", ".join(f".\\{name} ({part})" for name, part in parts),
        formats=",".join("%0h" for _ in parts),
        values=", ".join(part for _, part in parts),
    )
    (work / "bench.v").write_text(bench)
    return steps


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("design", type=Path)
    parser.add_argument("top")
    parser.add_argument("--cycles", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3, help="they take turns, and the best time of each counts")
    parser.add_argument("--at-least", type=float, default=0, help="fail if sigweave is not this many times as fast")
    options = parser.parse_args()
    binary, design = str(options.binary.resolve()), [str(options.design.resolve()), "--top", options.top]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run([binary, "sim", *design, "--random", str(options.cycles), "-o", "vectors.csv"], work)
        for netlist in ("netlist.json", "netlist.v"):
            run([binary, "synth", *design, "-o", netlist], work)
        steps = write_bench(options.top, work)
        run(["iverilog", "-o", "bench.vvp", "bench.v", "netlist.v"], work)
        replay = [binary, "sim", *design, "--vectors", "vectors.csv", "-o", "trace.csv", "-j", "1"]
        commands = [["vvp", "-n", "bench.vvp"], [*replay, "--netlist"], replay]
        rounds = [[run(command, work) for command in commands] for _ in range(options.runs)]
    if (said := rounds[0][0][1].strip()) != "0 mismatches":
        sys.exit(f"Icarus does not reproduce the vectors: {said}")
    icarus, netlist_time, interpreter = (min(runs)[0] for runs in zip(*rounds, strict=True))
    print(f"{options.top}: {options.cycles} cycles in {steps} steps")
    for name, seconds in [("Icarus", icarus), ("sim --netlist", netlist_time), ("sim", interpreter)]:
        print(f"  {name:14}{seconds:8.2f} s of CPU{options.cycles / seconds:10.0f} cycles/s{icarus / seconds:7.1f}x")
    return 0 if icarus / netlist_time >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())

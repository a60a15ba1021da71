#!/usr/bin/env python3
"""Gives each command inputs that are past a limit, with 2 GiB and 10 s of processor time.

Usage: tests/limits.py SIGWEAVE [WORD...]. Words pick the inputs whose names hold them.

`synth` must refuse each with the expected words. The other commands may also succeed, but must end by
themselves.
"""

import resource
import subprocess
import sys

COMMANDS = ["synth", "check", "sim --random 4", "verify", "stat", "opt --pass expand,simplify-cfg,lower-processes"]
NOW = "%now = llhd.constant_time <0ns, 0d, 1e>\n"


def module(ports: str, body: str, name: str = "m") -> str:
    return f"hw.module @{name}({ports}) {{\n{body}\n}}\n"


def looping(step: str, ty: str = "i32") -> str:
    """A process that applies `step` to `%x` for ever."""
    process = f"llhd.process {{\ncf.br ^loop(%a : {ty})\n^loop(%x: {ty}):\n{step}\ncf.br ^loop(%z : {ty})\n}}"
    return module(f"in %a: {ty}, out y: {ty}", f"{NOW}%s = llhd.sig : <{ty}>\n{process}\n%y = llhd.prb %s : {ty}\nhw.output %y : {ty}")


def doubling(depth: int, parameter: bool) -> str:
    """A hierarchy that doubles at each level. With a parameter, no two instances are alike."""
    declared = "<P: i64>" if parameter else ""
    text = module("in %a: i8, out y: i8", "%y = comb.mul %a, %a : i8\nhw.output %y : i8", f"m0{declared}")
    for level in range(1, depth + 1):
        given = [f'<P: i64 = #hw.param.expr.add<#hw.param.expr.mul<#hw.param.decl.ref<"P">, 2>, {bit}>>' for bit in (0, 1)]
        first, second = given if parameter else ("", "")
        body = (
            f'%b = hw.instance "b" @m{level - 1}{first}(a: %a: i8) -> (y: i8)\n'
            f'%y = hw.instance "c" @m{level - 1}{second}(a: %b: i8) -> (y: i8)\nhw.output %y : i8'
        )
        text += module("in %a: i8, out y: i8", body, f"m{level}" + ("<P: i64 = 1>" if parameter else ""))
    return text


def calls(recursive: bool) -> str:
    """Functions that each call another twice: themselves, or the one before."""
    text = "func.func @f0(%a: i8) -> i8 {\n%y = comb.mul %a, %a : i8\nreturn %y : i8\n}\n"
    for level in range(1, 60):
        callee = level if recursive else level - 1
        text += f"func.func @f{level}(%a: i8) -> i8 {{\n%b = call @f{callee}(%a) : (i8) -> i8\n"
        text += f"%y = call @f{callee}(%b) : (i8) -> i8\nreturn %y : i8\n}}\n"
    return text + module("in %a: i8, out y: i8", "%y = func.call @f59(%a) : (i8) -> i8\nhw.output %y : i8")


def huge_array(write: str) -> str:
    """A module that does `write` with an array of 2^27 bits."""
    body = f"{NOW}%s = llhd.sig : <!big>\n%all = llhd.prb %s : !big\n{write}\n%y = hw.array_get %new[%b] : !big, i27\nhw.output %y : i1"
    return "!big = !hw.array<134217728xi1>\n" + module("in %a: i27, in %b: i27, in %d: i1, out y: i1", body)


WIDE = "i16777215"
DEEP = 100_000
INPUTS = {
    "wide integer": (module("in %a: i2000000000", ""), "limit"),
    "long array": (module(f"in %a: !hw.array<{2**40}xi8>", ""), "limit"),
    "nested types": (module("in %a: " + "!hw.array<1x" * DEEP + "i1" + ">" * DEEP, ""), "limit"),
    "nested regions": (module("in %a: i1", "scf.if %a {\n" * DEEP + "}\n" * DEEP), "limit"),
    "self instance": (module("", 'hw.instance "again" @m() -> ()'), "itself"),
    "circular aliases": ("!a = !hw.array<1x!b>\n!b = !hw.array<1x!a>\n" + module("in %a: !a", ""), "!b"),
    "doubling aliases": (
        "!t0 = i0\n" + "".join(f"!t{n + 1} = !hw.struct<a: !t{n}, b: !t{n}>\n" for n in range(90)) + module("in %a: !t90", ""),
        "limit",
    ),
    "endless loop": (looping("%z = comb.mul %x, %x : i32\nllhd.drv %s, %z after %now : i32"), "--step-limit"),
    "endless wide loop": (
        looping("%o = hw.constant 3 : i99999\n%k = llhd.prb %s : i99999\n%z = comb.mul %k, %k : i99999\n"
                "%n = comb.add %z, %o : i99999\nllhd.drv %s, %n after %now : i99999", "i99999"),
        "--step-limit",
    ),
    "endless wiring loop": (
        looping("%b = comb.parity %x : i99999\n%z = comb.replicate %b : (i1) -> i99999\nllhd.drv %s, %z after %now : i99999", "i99999"),
        "--step-limit",
    ),
    "endless recursion": (calls(recursive=True), "--recursion-limit"),
    "doubling calls": (calls(recursive=False), "--step-limit"),
    "doubling parameters": (doubling(40, parameter=True), "--specialisation-limit"),
    "flattened doubling": (doubling(40, parameter=False), "--flatten-limit"),
    "huge latch array": (
        huge_array("%p = llhd.sig.array_get %s[%a] : <!big>\nllhd.drv %p, %d after %now : i1\n%new = hw.wire %all : !big"),
        "limit",
    ),
    "huge injection": (huge_array("%new = hw.array_inject %all[%a], %d : !big, i27"), "limit"),
    "many wide ports": (module(", ".join(f"in %a{n}: {WIDE}" for n in range(1000)), ""), "limit"),
    "many wide values": (
        module("in %a: i999", "".join(
            f"%b{n} = comb.extract %a from {n} : (i999) -> i1\n%r{n} = comb.replicate %b{n} : (i1) -> {WIDE}\n" for n in range(999))),
        "limit",
    ),
    "wide power": (module("in %a: i999999, out y: i999999", "%y = math.ipowi %a, %a : i999999\nhw.output %y : i999999"), "limit"),
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def fault(sigweave: str, command: str, name: str) -> str | None:
    text, words = INPUTS[name]
    flatten = ["--flatten"] if "flatten" in name and command == "synth" else []
    call = [sigweave, *command.split(), "-", "-j", "2", *flatten]
    done = subprocess.run(call, input=text, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=cap, check=False)
    holds = done.returncode in (1, 2) and words in done.stderr if command == "synth" else done.returncode in (0, 1, 2)
    return None if holds else f"{name}, {command}: status {done.returncode}: {done.stderr[:300]}"


def main(sigweave: str, *words: str) -> int:
    names = [name for name in INPUTS if all(word in name for word in words)]
    outcomes = [fault(sigweave, command, name) for name in names for command in COMMANDS]
    faults = [outcome for outcome in outcomes if outcome]
    print(*faults, f"{len(outcomes) - len(faults)} passed, {len(faults)} failed", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

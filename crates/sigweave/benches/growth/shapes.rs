//! Designs that are large in one way each, written as circt-verilog would print them.

use std::io::{Result, Write};

pub(crate) struct Shape {
    pub(crate) name: &'static str,
    pub(crate) size: u32,
    pub(crate) write: fn(&mut dyn Write, u32) -> Result<()>,
}

pub(crate) const SHAPES: &[Shape] = &[
    Shape { name: "single-bit drives", size: 100_000, write: single_bit_drives },
    Shape { name: "conditional signals", size: 20_000, write: conditional_signals },
    Shape { name: "case arms", size: 10_000, write: case_arms },
    Shape { name: "nested ifs", size: 5_000, write: nested_ifs },
    Shape { name: "memory fill loop", size: 65_536, write: memory_fill_loop },
    Shape { name: "byte-enabled RAM", size: 1 << 20, write: byte_enabled_ram },
    Shape { name: "16-port register file", size: 10_240, write: register_file },
    Shape { name: "modules", size: 10_000, write: modules },
    Shape { name: "doubling hierarchy", size: 30, write: doubling_hierarchy },
    Shape { name: "operation chain", size: 1_000_000, write: operation_chain },
];

const CONSTANTS: &str = "  %true = hw.constant true
  %z8 = hw.constant 0 : i8
  %now = llhd.constant_time <0ns, 0d, 1e>
  %delta = llhd.constant_time <0ns, 1d, 0e>";

/// Opens a process whose block `^b0` runs on each rising edge of `%clk`, and ends at `^wait`.
const ON_RISING_EDGE: &str = "  llhd.process {
    cf.br ^wait
  ^wait:
    llhd.wait (%clk : i1), ^check(%clk : i1)
  ^check(%past: i1):
    %low = comb.xor %past, %true : i1
    %rising = comb.and %low, %clk : i1
    cf.cond_br %rising, ^b0, ^wait";

fn index_width(length: u32) -> u32 {
    length.next_power_of_two().ilog2()
}

fn list(count: u32, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// Declares `count` signals of eight bits, `%s0` and up.
fn declare_signals(out: &mut dyn Write, count: u32) -> Result<()> {
    (0..count).try_for_each(|i| writeln!(out, "  %s{i} = llhd.sig %z8 : i8"))
}

/// Ends a module whose one output is all of those signals.
fn output_signals(out: &mut dyn Write, count: u32) -> Result<()> {
    (0..count).try_for_each(|i| writeln!(out, "  %p{i} = llhd.prb %s{i} : i8"))?;
    let probes = list(count, |i| format!("%p{i}"));
    writeln!(
        out,
        "  %y = hw.array_create {probes} : i8\n  hw.output %y : !hw.array<{count}xi8>\n}}"
    )
}

/// Declares `%mem`, which starts at zero, and gives its type.
fn declare_memory(out: &mut dyn Write, words: u32) -> Result<String> {
    let ty = format!("!hw.array<{words}xi32>");
    write!(out, "  %start = hw.aggregate_constant [0 : i32")?;
    (1..words).try_for_each(|_| write!(out, ", 0 : i32"))?;
    writeln!(out, "] : {ty}\n  %mem = llhd.sig %start : {ty}").map(|()| ty)
}

/// Ends a module whose one output is the word of `%mem` at `%read`.
fn output_word(out: &mut dyn Write, ty: &str, address_width: u32) -> Result<()> {
    writeln!(
        out,
        "  %all = llhd.prb %mem : {ty}\n  %y = hw.array_get %all[%read] : {ty}, i{address_width}"
    )?;
    writeln!(out, "  hw.output %y : i32\n}}")
}

fn single_bit_drives(out: &mut dyn Write, n: u32) -> Result<()> {
    let w = index_width(n);
    writeln!(out, "hw.module @top(in %a: i{n}, in %b: i1, out y: i{n}) {{\n{CONSTANTS}")?;
    writeln!(out, "  %zero = hw.constant 0 : i{n}\n  %v = llhd.sig %zero : i{n}")?;
    for i in 0..n {
        writeln!(
            out,
            "  %c{i} = hw.constant {i} : i{w}\n  %r{i} = llhd.sig.extract %v from %c{i} : <i{n}> -> <i1>"
        )?;
        writeln!(
            out,
            "  %e{i} = comb.extract %a from {i} : (i{n}) -> i1\n  %x{i} = comb.xor %e{i}, %b : i1"
        )?;
        writeln!(out, "  llhd.drv %r{i}, %x{i} after %now : i1")?;
    }
    writeln!(out, "  %y = llhd.prb %v : i{n}\n  hw.output %y : i{n}\n}}")
}

fn conditional_signals(out: &mut dyn Write, n: u32) -> Result<()> {
    writeln!(
        out,
        "hw.module @top(in %clk: i1, in %en: i{n}, in %d: i8, out y: !hw.array<{n}xi8>) {{\n{CONSTANTS}"
    )?;
    declare_signals(out, n)?;
    writeln!(out, "{ON_RISING_EDGE}")?;
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  ^b{i}:\n    %e{i} = comb.extract %en from {i} : (i{n}) -> i1\n    cf.cond_br %e{i}, ^w{i}, ^b{next}"
        )?;
        writeln!(out, "  ^w{i}:\n    llhd.drv %s{i}, %d after %delta : i8\n    cf.br ^b{next}")?;
    }
    writeln!(out, "  ^b{n}:\n    cf.br ^wait\n  }}")?;
    output_signals(out, n)
}

/// A decoder: after defaults for all, each arm writes a signal of its own and one that they share.
fn case_arms(out: &mut dyn Write, n: u32) -> Result<()> {
    writeln!(
        out,
        "hw.module @top(in %sel: i16, in %d: i8, out y: !hw.array<{}xi8>) {{\n{CONSTANTS}",
        n + 1
    )?;
    declare_signals(out, n + 1)?;
    writeln!(out, "  llhd.process {{\n    cf.br ^start\n  ^start:")?;
    (0..=n).try_for_each(|i| writeln!(out, "    llhd.drv %s{i}, %z8 after %now : i8"))?;
    writeln!(out, "    cf.br ^b0")?;
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  ^b{i}:\n    %c{i} = hw.constant {i} : i16\n    %e{i} = comb.icmp ceq %sel, %c{i} : i16"
        )?;
        writeln!(
            out,
            "    cf.cond_br %e{i}, ^w{i}, ^b{next}\n  ^w{i}:\n    %k{i} = hw.constant {} : i8",
            i * 7 % 128
        )?;
        writeln!(
            out,
            "    llhd.drv %s{i}, %d after %now : i8\n    llhd.drv %s{n}, %k{i} after %now : i8\n    cf.br ^b{n}"
        )?;
    }
    writeln!(out, "  ^b{n}:\n    llhd.wait (%sel, %d : i16, i8), ^start\n  }}")?;
    output_signals(out, n + 1)
}

/// Each level writes a signal of its own and one that they share, and holds the next level.
fn nested_ifs(out: &mut dyn Write, n: u32) -> Result<()> {
    writeln!(
        out,
        "hw.module @top(in %clk: i1, in %en: i{n}, in %d: i8, out y: !hw.array<{}xi8>) {{\n{CONSTANTS}",
        n + 1
    )?;
    declare_signals(out, n + 1)?;
    writeln!(out, "{ON_RISING_EDGE}")?;
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  ^b{i}:\n    %k{i} = hw.constant {} : i8\n    %v{i} = comb.add %d, %k{i} : i8",
            i % 128
        )?;
        writeln!(
            out,
            "    llhd.drv %s{i}, %d after %delta : i8\n    llhd.drv %s{n}, %v{i} after %delta : i8"
        )?;
        writeln!(
            out,
            "    %e{i} = comb.extract %en from {i} : (i{n}) -> i1\n    cf.cond_br %e{i}, ^b{next}, ^wait"
        )?;
    }
    writeln!(out, "  ^b{n}:\n    cf.br ^wait\n  }}")?;
    output_signals(out, n + 1)
}

/// Each word is computed from the one before it.
fn memory_fill_loop(out: &mut dyn Write, n: u32) -> Result<()> {
    let w = index_width(n);
    writeln!(out, "hw.module @top(in %read: i{w}, out y: i32) {{\n{CONSTANTS}")?;
    let ty = declare_memory(out, n)?;
    writeln!(
        out,
        "  %one = hw.constant 1 : i32
  %end = hw.constant {n} : i32
  llhd.process {{
    cf.br ^loop(%one : i32)
  ^loop(%i: i32):
    %more = comb.icmp slt %i, %end : i32
    cf.cond_br %more, ^body, ^done
  ^body:
    %j = comb.sub %i, %one : i32
    %here = comb.extract %i from 0 : (i32) -> i{w}
    %before = comb.extract %j from 0 : (i32) -> i{w}
    %words = llhd.prb %mem : {ty}
    %last = hw.array_get %words[%before] : {ty}, i{w}
    %sum = comb.add %last, %i : i32
    %word = llhd.sig.array_get %mem[%here] : <{ty}>
    llhd.drv %word, %sum after %now : i32
    %next = comb.add %i, %one : i32
    cf.br ^loop(%next : i32)
  ^done:
    llhd.halt
  }}"
    )?;
    output_word(out, &ty, w)
}

fn byte_enabled_ram(out: &mut dyn Write, n: u32) -> Result<()> {
    let w = index_width(n);
    writeln!(
        out,
        "hw.module @top(in %clk: i1, in %lanes: i4, in %write: i{w}, in %read: i{w}, in %d: i32, out y: i32) {{\n{CONSTANTS}"
    )?;
    let ty = declare_memory(out, n)?;
    writeln!(
        out,
        "{ON_RISING_EDGE}\n  ^b0:\n    %word = llhd.sig.array_get %mem[%write] : <{ty}>"
    )?;
    for (i, low) in (0..4).map(|i| (i, 8 * i)) {
        writeln!(
            out,
            "    %c{i} = hw.constant {low} : i5\n    %r{i} = llhd.sig.extract %word from %c{i} : <i32> -> <i8>"
        )?;
        writeln!(
            out,
            "    %e{i} = comb.extract %lanes from {i} : (i4) -> i1\n    %v{i} = comb.extract %d from {low} : (i32) -> i8"
        )?;
        writeln!(out, "    llhd.drv %r{i}, %v{i} after %delta if %e{i} : i8")?;
    }
    writeln!(out, "    cf.br ^wait\n  }}")?;
    output_word(out, &ty, w)
}

fn register_file(out: &mut dyn Write, n: u32) -> Result<()> {
    let w = index_width(n);
    let ports = list(16, |i| format!("in %e{i}: i1, in %a{i}: i{w}, in %d{i}: i32"));
    writeln!(
        out,
        "hw.module @top(in %clk: i1, {ports}, in %read: i{w}, out y: i32) {{\n{CONSTANTS}"
    )?;
    let ty = declare_memory(out, n)?;
    writeln!(out, "{ON_RISING_EDGE}\n  ^b0:")?;
    for i in 0..16 {
        writeln!(
            out,
            "    %r{i} = llhd.sig.array_get %mem[%a{i}] : <{ty}>\n    llhd.drv %r{i}, %d{i} after %delta if %e{i} : i32"
        )?;
    }
    writeln!(out, "    cf.br ^wait\n  }}")?;
    output_word(out, &ty, w)
}

/// Writes the module `name`, which adds a constant to its input and keeps that in a register.
fn stage(out: &mut dyn Write, name: &str, addend: u32) -> Result<()> {
    writeln!(
        out,
        "hw.module private @{name}(in %clk: i1, in %d: i8, out y: i8) {{\n{CONSTANTS}\n  %q = llhd.sig %z8 : i8"
    )?;
    writeln!(
        out,
        "{ON_RISING_EDGE}\n  ^b0:\n    %k = hw.constant {} : i8\n    %sum = comb.add %d, %k : i8",
        addend % 128
    )?;
    writeln!(
        out,
        "    llhd.drv %q, %sum after %delta : i8\n    cf.br ^wait\n  }}\n  %y = llhd.prb %q : i8\n  hw.output %y : i8\n}}"
    )
}

/// Writes the module `name`, which is instances of `count` modules in a row.
fn row(out: &mut dyn Write, name: &str, count: u32, module: impl Fn(u32) -> String) -> Result<()> {
    writeln!(
        out,
        "hw.module @{name}(in %clk: i1, in %d: i8, out y: i8) {{\n  %v0 = hw.wire %d : i8"
    )?;
    for (i, next) in (0..count).zip(1..) {
        writeln!(
            out,
            "  %v{next} = hw.instance \"u{i}\" @{}(clk: %clk: i1, d: %v{i}: i8) -> (y: i8)",
            module(i)
        )?;
    }
    writeln!(out, "  hw.output %v{count} : i8\n}}")
}

fn modules(out: &mut dyn Write, n: u32) -> Result<()> {
    (0..n).try_for_each(|i| stage(out, &format!("m{i}"), i))?;
    row(out, "top", n, |i| format!("m{i}"))
}

fn doubling_hierarchy(out: &mut dyn Write, depth: u32) -> Result<()> {
    stage(out, "m0", 1)?;
    (0..depth)
        .try_for_each(|level| row(out, &format!("m{}", level + 1), 2, |_| format!("m{level}")))
}

fn operation_chain(out: &mut dyn Write, n: u32) -> Result<()> {
    writeln!(
        out,
        "hw.module @top(in %a: i8, in %b: i8, out y: i8) {{\n  %0 = comb.xor %a, %b : i8"
    )?;
    for (i, next) in (0..n).zip(1..) {
        let (operator, operand) = if i % 2 == 0 { ("add", "a") } else { ("xor", "b") };
        writeln!(out, "  %{next} = comb.{operator} %{i}, %{operand} : i8")?;
    }
    writeln!(out, "  hw.output %{n} : i8\n}}")
}

//! Registers, latches, memories and checks, in the forms that synthesis tools infer.

use indexmap::IndexMap;
use sigweave_ir::{Bits, Control, Edge, WritePins};
use sigweave_netlist::{Check, Latch, Memory, Net, Register, ResetOrder};

use super::lexical::{identifier, number, range, select};
use super::settle::{AFTER_START, ALWAYS, SETTLE};
use super::{Writer, put};
use crate::form::{Lane, Level, keyword, lanes};
use crate::plan::sources;

/// A signal in a sensitivity list.
struct Trigger {
    name: String,
    high: bool,
    /// Whether it is a settled copy of the signal.
    is_copy: bool,
}

impl Trigger {
    fn edge(&self) -> String {
        format!("{} {}", if self.high { "posedge" } else { "negedge" }, self.name)
    }

    fn test(&self, active: bool) -> String {
        format!("{}{}", if self.high == active { "" } else { "!" }, self.name)
    }

    /// What stands before the statement that this clocks. A clock that starts low falls from `x`.
    fn guard(&self) -> &'static str {
        if self.is_copy || !self.high { AFTER_START } else { "" }
    }
}

impl Writer<'_> {
    fn trigger(&mut self, Level { net, high }: Level, races: bool) -> Trigger {
        let is_copy = races || self.derived.holds(self.id, net);
        let name = if is_copy {
            let wanted = self.plan.names.of(net).map_or("control", |name| name);
            let signal = self.bits(net, 0, 1);
            self.settled(wanted, signal)
        } else {
            self.name(net)
        };
        Trigger { name, high, is_copy }
    }

    /// The name of a copy of the one-bit expression `signal`, which changes once logic has settled.
    fn settled(&mut self, wanted: &str, signal: String) -> String {
        if let Some(copy) = self.settled_copies.get(&signal) {
            return copy.clone();
        }
        let copy = self.fresh(format!("{wanted}_settled"));
        put!(self.declarations, "  reg {copy};");
        put!(self.blocks, "\n  {ALWAYS}{SETTLE}{copy} = {signal};");
        self.settled_copies.insert(signal, copy.clone());
        copy
    }

    fn clock(&mut self, clock: Net, edge: Edge) -> Trigger {
        self.clock_at(Level::of_clock(self.graph, clock, edge))
    }

    fn clock_at(&mut self, level: Level) -> Trigger {
        let is_data = sources(self.graph, &level.net).any(|net| self.loaded_inputs.contains(&net));
        self.trigger(level, is_data)
    }

    fn condition(&mut self, active: Net) -> String {
        let Level { net, high } = Level::of(self.graph, active);
        if high {
            return self.value(net);
        }
        let operand = self.operand(net, 0);
        format!("!{operand}")
    }

    /// What stands before a statement that runs only while `enable` is 1.
    fn only_if(&mut self, enable: Net) -> String {
        if enable == Net::TRUE {
            String::new()
        } else {
            format!("if ({}) ", self.condition(enable))
        }
    }

    pub(super) fn latch(&mut self, net: Net, latch: &Latch) {
        let (q, enabled, data) =
            (self.name(net), self.only_if(latch.enable), self.value(latch.data));
        put!(self.blocks, "\n  {ALWAYS}{SETTLE}{enabled}{q} = {data};");
    }

    pub(super) fn register(&mut self, net: Net, register: &Register) {
        let (q, clock) = (self.name(net), self.clock(register.clock, register.edge));
        let (mut events, mut body) = (clock.edge(), String::new());
        let triggers = self.asynchronous(&register.asynchronous);
        for (trigger, control) in triggers.iter().zip(&register.asynchronous) {
            let value = self.bits(control.value, 0, self.graph.width(net));
            events += &format!(" or {}", trigger.edge());
            body += &format!("if ({}) {q} <= {value};\n    else ", trigger.test(true));
            if !self.graph.is_constant(control.value) {
                // Synthesis takes a load for a level, but a simulator would only see its edge.
                put!(self.blocks, "\n`ifndef SIGWEAVE_HARDWARE");
                let (data, active) = (self.name(control.value), trigger.test(true));
                put!(
                    self.blocks,
                    "  always @({data}) {SETTLE}{SETTLE}if ({active}) {q} <= {data};"
                );
                put!(self.blocks, "`endif");
            }
        }
        let (enabled, data) = (self.only_if(register.enable), self.value(register.data));
        let load = match &register.reset {
            None => format!("{enabled}{q} <= {data};"),
            Some(reset) => {
                let (active, value) = (self.condition(reset.active), number(&reset.value));
                match reset.order {
                    ResetOrder::OverEnable => {
                        format!("if ({active}) {q} <= {value};\n    else {enabled}{q} <= {data};")
                    }
                    ResetOrder::UnderEnable => format!(
                        "{enabled}begin\n      if ({active}) {q} <= {value};\n      else {q} <= {data};\n    end"
                    ),
                }
            }
        };
        put!(self.blocks, "\n  always @({events})\n    {body}{}{load}", clock.guard());
    }

    /// A trigger for each control that is active only while no earlier one is, so that there is an
    /// edge when one takes over from another.
    fn asynchronous(&mut self, controls: &[Control<Net>]) -> Vec<Trigger> {
        let (mut triggers, mut earlier_idle) = (Vec::new(), String::new());
        for control in controls {
            let level = Level::of(self.graph, control.active);
            let plain =
                Trigger { name: self.bits(level.net, 0, 1), high: level.high, is_copy: false };
            triggers.push(if triggers.is_empty() {
                self.trigger(level, false)
            } else {
                let wanted = self.plan.names.of(level.net).map_or("control", |name| name);
                let name = self.settled(wanted, format!("{earlier_idle}{}", plain.test(true)));
                Trigger { name, high: true, is_copy: true }
            });
            earlier_idle += &format!("{} && ", plain.test(false));
        }
        triggers
    }

    pub(super) fn memory(&mut self, net: Net, memory: &Memory) {
        let name = self.name(net);
        put!(
            self.declarations,
            "  reg {}{name} [0:{}];",
            range(memory.word_width),
            memory.words - 1
        );
        if let Some(start) = &memory.start {
            self.memory_start(&name, memory, start);
        }
        // The ports of one clock share a block, where the later one wins.
        let mut by_clock: IndexMap<Level, String> = IndexMap::new();
        for port in &memory.writes {
            let statements = by_clock.entry(Level::of_clock(self.graph, port.clock, port.edge));
            self.write_port(&name, memory, port, statements.or_default());
        }
        for (level, statements) in by_clock {
            let clock = self.clock_at(level);
            put!(
                self.blocks,
                "\n  always @({}) {}begin\n{statements}  end",
                clock.edge(),
                clock.guard()
            );
        }
    }

    fn memory_start(&mut self, name: &str, memory: &Memory, start: &Bits) {
        let (words, width) = (memory.words, memory.word_width);
        let word = |at: u32| start.slice(u64::from(at) * u64::from(width), width);
        let mostly_zero = (0..words).filter(|&at| word(at).is_zero()).count() as u32 > words / 2;
        put!(self.blocks, "\n  initial begin");
        if mostly_zero {
            let (at, zero) = (self.fresh("word".into()), number(&Bits::zero(width)));
            put!(self.declarations, "  integer {at};");
            put!(
                self.blocks,
                "    for ({at} = 0; {at} < {words}; {at} = {at} + 1) {name}[{at}] = {zero};"
            );
        }
        for at in (0..words).filter(|&at| !(mostly_zero && word(at).is_zero())) {
            put!(self.blocks, "    {name}[{at}] = {};", number(&word(at)));
        }
        put!(self.blocks, "  end");
    }

    /// Adds a statement for each lane, which is a run of bits with one enable.
    fn write_port(&mut self, name: &str, memory: &Memory, port: &WritePins<Net>, out: &mut String) {
        let word = format!("{name}[{}]", self.position(port.address, memory.words));
        let inside = self.inside(port.address, memory.words);
        for Lane { enable, bit, low, width } in lanes(self.graph, port.mask) {
            if enable != Net::FALSE {
                let enable = (enable != Net::TRUE).then(|| self.bits(enable, bit, 1));
                let tests: Vec<String> = enable.into_iter().chain(inside.clone()).collect();
                let guard = if tests.is_empty() {
                    String::new()
                } else {
                    format!("if ({}) ", tests.join(" && "))
                };
                let (lane, data) =
                    (select(memory.word_width, low, width), self.bits(port.data, low, width));
                put!(out, "    {guard}{word}{lane} <= {data};");
            }
        }
    }

    /// Verilog-2005 has no assertions, so they are only there for formal tools.
    pub(super) fn check(&mut self, check: &Check, label: Option<&str>) {
        let event =
            check.clock.map(|(clock, edge)| format!("({})", self.clock(clock, edge).edge()));
        let (enabled, condition) = (self.only_if(check.enable), self.value(check.condition));
        let label = label.map_or(String::new(), |label| format!("{}: ", identifier(label)));
        let (event, kind) = (event.as_deref().unwrap_or("*"), keyword(check.kind));
        put!(
            self.blocks,
            "\n`ifdef FORMAL\n  always @{event} {enabled}{label}{kind} ({condition});\n`endif"
        );
    }
}

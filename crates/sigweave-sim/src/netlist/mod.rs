//! The levelised simulator of netlists. It schedules as the interpreter does.

mod compile;
mod flat;
mod levelise;
mod names;
mod special;

use sigweave_ir::{Bits, Diagnostic, Limits, code};
use sigweave_netlist::{ModuleId, Netlist};

use self::compile::{Circuit, Compiler};
use self::flat::Flat;
use self::levelise::{Levelised, levelise};
use crate::simulator::{GLITCH_PASSES, dotted, pass_limit, unsettled_bits};
use crate::words::{MAX_WORDS, Patch, Slot};
use crate::{Hierarchy, Outcome, Pin, Simulator, Special};

/// One simulation of a module of a netlist, with all that it instantiates.
pub struct NetlistSimulator<'n> {
    flat: Flat<'n>,
    top: ModuleId,
    circuit: Circuit,
    program: Levelised,
    memory: Vec<u64>,
    inputs: (Vec<Pin>, Vec<Slot>),
    outputs: (Vec<Pin>, Vec<Slot>),
    /// By domain: whether the clock was past its edge when last seen, and whether it has just fired.
    clocks: Vec<(bool, bool)>,
    /// The words of latches and asynchronously controlled registers that have changed in this
    /// settling, each with the word that is to keep it.
    unkept: Vec<(u32, u32)>,
    before: Vec<u64>,
    writes: Vec<Patch>,
    pass_limit: u32,
}

impl<'n> NetlistSimulator<'n> {
    pub fn new(
        netlist: &'n Netlist,
        top: ModuleId,
        limits: &Limits,
    ) -> Outcome<NetlistSimulator<'n>> {
        let flat = Flat::new(netlist, top, limits)?;
        let mut compiler = Compiler::run(&flat);
        let (mut inputs, mut outputs) = ((Vec::new(), Vec::new()), (Vec::new(), Vec::new()));
        for scope in
            (0..flat.scopes.len()).filter(|&scope| scope == 0 || flat.module(scope).black_box)
        {
            for port in &flat.module(scope).ports {
                let (slot, black_box) = (compiler.value(scope, port.net).0, scope > 0);
                let from_outside = (port.direction == sigweave_ir::Direction::Input) != black_box;
                let pin = Pin {
                    name: dotted(&flat.scopes, scope, &port.name),
                    width: slot.width,
                    black_box,
                };
                if from_outside {
                    inputs.extend([(pin, slot)])
                } else {
                    outputs.extend([(pin, slot)])
                }
            }
        }
        let mut circuit = compiler.circuit;
        if circuit.layout.size
            + circuit.reads.iter().map(|read| u64::from(read.width / 64)).sum::<u64>()
            > MAX_WORDS
        {
            let module = &netlist.modules[top];
            let message = format!("`{}` is too big to simulate", module.name);
            return Err(Diagnostic::error(code::LIMIT, module.loc, message).into());
        }
        let (program, mut memory) = (levelise(&circuit), vec![0; circuit.layout.size as usize]);
        circuit.layout.fill(&mut memory);
        let widest = circuit.nodes.iter().map(|node| node.result.width).max().unwrap_or(0);
        (circuit.code, circuit.reads, circuit.nodes, circuit.layout) = Default::default();
        // A result that starts as it ends up has no change to be kept for.
        let keepers = program.blocks.iter().filter_map(|block| Some((block.result, block.keeper?)));
        let unkept = keepers.flat_map(|(result, kept)| {
            (0..result.words()).map(move |at| (result.word + at, kept + at))
        });
        Ok(NetlistSimulator {
            // No clock can then have an edge at start-up.
            clocks: vec![(true, false); circuit.domains.len()],
            unkept: unkept.collect(),
            flat,
            top,
            circuit,
            program,
            memory,
            inputs,
            outputs,
            before: Vec::new(),
            writes: Vec::new(),
            pass_limit: pass_limit(widest),
        })
    }

    /// The bits of [`Simulator::inputs`] that are clocks and resets.
    pub fn special_inputs(&self) -> Vec<Special> {
        special::special_inputs(&self.flat, self.top)
    }

    fn publish(&mut self, patch: Patch) {
        let changed = patch.apply(&mut self.memory);
        self.program.wakes.announce(patch.word, changed);
    }

    /// Runs the woken blocks once, in order. Tells whether more may have been woken.
    fn pass(&mut self) -> bool {
        let (Levelised { code, blocks, wakes }, memory) = (&mut self.program, &mut self.memory[..]);
        let mut from = if std::mem::take(&mut wakes.any_woken) { 0 } else { return false };
        while let Some(number) = wakes.take_woken(from, blocks.len() as u32) {
            from = number + 1;
            let block = &blocks[number as usize];
            let (first, words) = (block.result.word as usize, block.result.words() as usize);
            let low = memory[first];
            self.before.clear();
            if words > 1 {
                self.before.extend_from_slice(&memory[first + 1..first + words]);
            }
            for compute in &code[block.code.start as usize..block.code.end as usize] {
                compute.run(memory);
            }
            for (at, old) in (0..).zip(std::iter::once(&low).chain(&self.before)) {
                let (word, changed) = (block.result.word + at, old ^ memory[first + at as usize]);
                if changed != 0 {
                    wakes.announce(word, changed);
                    self.unkept.extend(block.keeper.map(|kept| (word, kept + at)));
                }
            }
        }
        wakes.any_woken
    }

    fn keep(&mut self) {
        for (word, kept) in self.unkept.drain(..) {
            self.memory[kept as usize] = self.memory[word as usize];
        }
    }

    fn settle(&mut self) -> Outcome {
        let mut passes = 0;
        while self.pass() {
            passes += 1;
            if passes >= GLITCH_PASSES {
                self.keep();
            }
            if passes > self.pass_limit {
                return Err(self.oscillation(|simulator| Ok(_ = simulator.pass())));
            }
        }
        self.keep();
        Ok(())
    }

    /// Settles, and then loads the state whose clocks have had their edges. Tells whether any had.
    fn round(&mut self) -> Outcome<bool> {
        self.settle()?;
        let (mut any, mut writes_memory) = (false, false);
        for ((&(bit, level), domain), (past, fired)) in
            self.circuit.domains.iter().zip(&mut self.clocks)
        {
            let now_past = (self.memory[(bit / 64) as usize] >> (bit % 64) & 1 == 1) == level;
            (*past, *fired) = (now_past, now_past && !*past);
            any |= *fired;
            writes_memory |= *fired && domain.writes_memory;
        }
        if writes_memory {
            self.sample_write_ports();
        }
        let fired = self.circuit.domains.values().zip(&self.clocks).filter(|(_, clock)| clock.1);
        for &(next, state) in fired.flat_map(|(domain, _)| &domain.loads) {
            let changed = Patch { word: state, mask: u64::MAX, bits: self.memory[next as usize] }
                .apply(&mut self.memory);
            self.program.wakes.announce(state, changed);
        }
        for at in 0..self.writes.len() {
            self.publish(self.writes[at]);
        }
        self.writes.clear();
        Ok(any)
    }

    fn sample_write_ports(&mut self) {
        let memory = &self.memory;
        for port in self.circuit.ports.iter().filter(|port| self.clocks[port.domain].1) {
            let (data, mask) = (port.pins.data.span(), port.pins.mask.span());
            let word = port.contents.part(
                port.pins.address.index(memory).saturating_mul(data.width.into()),
                data.width,
            );
            let patches = word.patches(memory, data).zip(word.patches(memory, mask));
            self.writes.extend(
                patches.map(|(patch, enables)| Patch { mask: patch.mask & enables.bits, ..patch }),
            );
        }
    }

    fn oscillation(&mut self, advance: fn(&mut Self) -> Outcome) -> Box<Diagnostic> {
        unsettled_bits(self, advance)
            .map_or_else(|error| error, |bits| self.hierarchy().oscillation(&bits))
    }
}

impl Simulator for NetlistSimulator<'_> {
    fn inputs(&self) -> &[Pin] {
        &self.inputs.0
    }

    fn outputs(&self) -> &[Pin] {
        &self.outputs.0
    }

    fn set(&mut self, input: usize, value: &Bits) {
        self.inputs.1[input].span().patches_to(value).for_each(|patch| self.publish(patch));
    }

    fn step(&mut self) -> Outcome {
        for _ in 0..self.pass_limit as usize + self.clocks.len() {
            if !self.round()? {
                return Ok(());
            }
        }
        Err(self.oscillation(|simulator| simulator.round().map(drop)))
    }

    fn input(&self, input: usize) -> Bits {
        self.inputs.1[input].span().read(&self.memory)
    }

    fn get(&self, output: usize) -> Bits {
        self.outputs.1[output].span().read(&self.memory)
    }

    fn hierarchy(&self) -> Hierarchy {
        self.signals(|_, _| true)
    }

    fn memory(&self) -> &[u64] {
        &self.memory
    }
}

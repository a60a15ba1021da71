//! A plain simulator of raw and optimised modules. Every step is an edge of every clock.

use cranelift_entity::EntityRef;
use sigweave_ir::BinaryOp::{And, Or};
use sigweave_ir::Bits;
use sigweave_netlist::{Cell, Memory, Module, Net, Netlist, Operator, Register, ResetOrder};

pub(crate) struct Stepper<'a> {
    module: &'a Module,
    values: Vec<Bits>,
    /// What each register, latch and memory holds, by leaf.
    held: Vec<Bits>,
    children: Vec<Stepper<'a>>,
}

impl<'a> Stepper<'a> {
    pub(crate) fn new(netlist: &'a Netlist, module: &'a Module) -> Stepper<'a> {
        let zero = |net| Bits::zero(module.graph.width(net));
        let held = module.cells.values().map(|(net, cell)| {
            let start = match cell {
                Cell::Register(register) => register.start.clone(),
                Cell::Latch(latch) => latch.start.clone(),
                Cell::Memory(memory) => memory.start.clone(),
                _ => None,
            };
            start.unwrap_or(zero(*net))
        });
        let children = module.instances.values().map(|instance| &netlist.modules[instance.module]);
        Stepper {
            module,
            values: module.graph.nets().map(zero).collect(),
            held: held.collect(),
            children: children.map(|child| Stepper::new(netlist, child)).collect(),
        }
    }

    pub(crate) fn value(&self, net: Net) -> &Bits {
        &self.values[net.index()]
    }

    pub(crate) fn outputs(&self) -> Vec<Bits> {
        self.module.outputs().map(|port| self.value(port.net).clone()).collect()
    }

    /// Evaluates everything again and again, until nothing changes.
    pub(crate) fn settle(&mut self, inputs: &[Bits]) {
        for (port, value) in self.module.inputs().zip(inputs) {
            self.values[port.net.index()] = value.clone();
        }
        loop {
            let before = self.values.clone();
            for (id, instance) in &self.module.instances {
                let inputs: Vec<Bits> =
                    instance.inputs.iter().map(|&net| self.value(net).clone()).collect();
                self.children[id.index()].settle(&inputs);
            }
            for net in self.module.graph.nets() {
                self.values[net.index()] = self.evaluate(net);
            }
            if before == self.values {
                return;
            }
        }
    }

    fn evaluate(&self, net: Net) -> Bits {
        let graph = &self.module.graph;
        let (operator, operands) = graph.view(net);
        let Operator::Leaf(leaf) = operator else {
            let values: Vec<&Bits> = operands.iter().map(|&operand| self.value(operand)).collect();
            if operator == Operator::OneHot {
                assert!(values[1..].iter().step_by(2).filter(|select| select.bit(0)).count() < 2);
            }
            let computed = operator.evaluate(graph.width(net), &values);
            return computed.or(graph.as_constant(net).cloned()).unwrap();
        };
        match &self.module.cells[leaf].1 {
            Cell::Input => self.value(net).clone(),
            Cell::Wire(driver) => self.value(*driver).clone(),
            Cell::Latch(latch) if self.is_set(latch.enable) => self.value(latch.data).clone(),
            Cell::Register(register) => {
                self.forced(register).unwrap_or(&self.held[leaf.index()]).clone()
            }
            Cell::InstanceOutput { instance, output } => {
                self.children[instance.index()].outputs().swap_remove(*output as usize)
            }
            _ => self.held[leaf.index()].clone(),
        }
    }

    fn is_set(&self, net: Net) -> bool {
        self.value(net).bit(0)
    }

    fn forced(&self, register: &Register) -> Option<&Bits> {
        let control = register.asynchronous.iter().find(|control| self.is_set(control.active));
        control.map(|control| self.value(control.value))
    }

    /// Takes what has settled into the state elements.
    pub(crate) fn tick(&mut self) {
        for (leaf, (net, cell)) in &self.module.cells {
            let now = self.value(*net);
            self.held[leaf.index()] = match cell {
                Cell::Register(register) => self.loaded(register).unwrap_or(now).clone(),
                Cell::Memory(memory) => self.written(memory, now.clone()),
                _ => now.clone(),
            };
        }
        self.children.iter_mut().for_each(Stepper::tick);
    }

    fn loaded<'b>(&'b self, register: &'b Register) -> Option<&'b Bits> {
        let enabled = self.is_set(register.enable);
        let reset = register.reset.as_ref().filter(|reset| {
            self.is_set(reset.active) && (enabled || reset.order == ResetOrder::OverEnable)
        });
        let data = enabled.then(|| self.value(register.data));
        self.forced(register).or(reset.map(|reset| &reset.value)).or(data)
    }

    fn written(&self, memory: &Memory, mut contents: Bits) -> Bits {
        for port in &memory.writes {
            let address = self.value(port.address).to_index();
            if address < memory.words.into() {
                let (low, mask) = (address as u32 * memory.word_width, self.value(port.mask));
                let kept = And.apply(&contents.slice(low.into(), memory.word_width), &mask.not());
                contents.set_slice(low, &Or.apply(&kept, &And.apply(self.value(port.data), mask)));
            }
        }
        contents
    }

    /// The value of each bit of a name, in the source's order. Dropped bits have none.
    pub(crate) fn named_bits(&self, net: Net) -> Vec<Option<bool>> {
        let mut bits = Vec::new();
        for &part in self.module.graph.parts(&net) {
            let (source, low) = self.module.graph.sliced(part);
            let value = self.value(source);
            bits.extend((low..low + self.module.graph.width(part)).map(|at| {
                match self.module.cell(source) {
                    Some(Cell::Dropped) => None,
                    Some(Cell::Memory(memory)) if memory.reversed => {
                        let word = memory.words - 1 - at / memory.word_width;
                        Some(value.bit(word * memory.word_width + at % memory.word_width))
                    }
                    _ => Some(value.bit(at)),
                }
            }));
        }
        bits
    }
}

//! Expressions. Every operand has the width of its context, so Verilog's widening never acts.

use sigweave_ir::{BinaryOp, Bits, index_width};
use sigweave_netlist::{Cell, Net, Operator};

use super::Writer;
use super::lexical::{braces, number, select};
use crate::form::{Binary, DivisorGuards, Form, Unary, can_overrun};

/// How many operators deep an expression goes before its operands get wires of their own.
const DEEPEST: u32 = 3;

impl Writer<'_> {
    /// `net` where no operator is next to it.
    pub(super) fn value(&mut self, net: Net) -> String {
        if self.is_inlined(net, 0) { self.expression(net, 0) } else { self.name(net) }
    }

    /// `net` as the operand of an operator that is `depth` operators deep.
    pub(super) fn operand(&mut self, net: Net, depth: u32) -> String {
        if !self.is_inlined(net, depth + 1) {
            return self.name(net);
        }
        let text = self.expression(net, depth + 1);
        match self.plan.form(net) {
            None | Some(Form::Unary(Unary::Not, _)) => text,
            _ => format!("({text})"),
        }
    }

    fn is_inlined(&self, net: Net, depth: u32) -> bool {
        match self.graph.operator(net) {
            Operator::Constant(_) => self.graph.width(net) <= 64 || self.uses[net] <= 1,
            Operator::Leaf(_) => matches!(self.plan.module.cell(net), Some(Cell::Dropped)),
            _ if self.plan.names.own(net).is_some() => false,
            Operator::Slice { .. } => true,
            Operator::OneHot | Operator::Read => false,
            _ => self.uses[net] <= 1 && depth < DEEPEST,
        }
    }

    /// `width` bits of `net` from `low` up, in a text that can be repeated.
    pub(super) fn bits(&mut self, net: Net, low: u32, width: u32) -> String {
        if let Some(bits) = self.graph.as_constant(net) {
            return number(&bits.slice(low.into(), width));
        }
        let is_named = self.plan.names.own(net).is_some();
        let (source, skipped) = if is_named { (net, 0) } else { self.graph.sliced(net) };
        if let Some(Cell::Dropped) = self.plan.module.cell(source) {
            return format!("{width}'bx");
        }
        self.name(source) + &select(self.graph.width(source), skipped + low, width)
    }

    fn all_bits(&mut self, net: Net) -> String {
        self.bits(net, 0, self.graph.width(net))
    }

    /// What `net` is computed from.
    pub(super) fn expression(&mut self, net: Net, depth: u32) -> String {
        let width = self.graph.width(net);
        match self.plan.form(net) {
            Some(Form::Unary(op, a)) => self.unary(op, a, depth),
            Some(Form::Binary(op, a, b)) => self.binary(op, a, b, depth),
            Some(Form::Mux { select, yes, no }) => {
                let [select, yes, no] = [select, yes, no].map(|net| self.operand(net, depth));
                format!("{select} ? {yes} : {no}")
            }
            Some(Form::Index { array, index }) => self.index(array, index, width),
            Some(Form::Read { memory, address }) => {
                let words = self.graph.width(memory) / width;
                let word = format!("{}[{}]", self.name(memory), self.position(address, words));
                self.zero_outside(address, words, word, width)
            }
            Some(Form::OneHot { .. }) => self.name(net),
            None => self.wiring(net, depth),
        }
    }

    fn wiring(&mut self, net: Net, depth: u32) -> String {
        let graph = self.graph;
        if graph.operator(net) != Operator::Concat {
            let (source, low) = graph.sliced(net);
            return self.bits(source, low, graph.width(net));
        }
        let runs = graph.operands(net).chunk_by(|a, b| a == b).rev();
        let mut items: Vec<String> = Vec::new();
        for run in runs {
            let part = self.operand(run[0], depth);
            items.push(if run.len() == 1 { part } else { format!("{{{}{{{part}}}}}", run.len()) });
        }
        if items.len() == 1 { items.remove(0) } else { braces(items) }
    }

    fn unary(&mut self, op: Unary, a: Net, depth: u32) -> String {
        let (width, mut a) = (self.graph.width(a), self.operand(a, depth));
        // Verilog has no unary operator on a unary operator.
        if a.starts_with('~') {
            a = format!("({a})");
        }
        match op {
            Unary::Not => format!("~{a}"),
            Unary::Negate => format!("-{a}"),
            Unary::IsZero => format!("{a} == {}", zero(width)),
            Unary::Any => format!("{a} != {}", zero(width)),
            Unary::All => format!("&{a}"),
            Unary::Odd => format!("^{a}"),
            Unary::Even => format!("~^{a}"),
        }
    }

    fn binary(&mut self, op: Binary, a: Net, b: Net, depth: u32) -> String {
        let guards = match op {
            Binary::Plain(op) => DivisorGuards::of(self.graph, op, b),
            _ => None,
        };
        let Some(guards) = guards else {
            return infix(op, &self.operand(a, depth), &self.operand(b, depth));
        };
        let (width, a, b) = (self.graph.width(a), self.all_bits(a), self.all_bits(b));
        let mut text = infix(op, &a, &b);
        if guards.minus_one {
            text = format!("{a} == {width}'h{:x} && &{b} ? {a} : {text}", 1u64 << (width - 1));
        }
        if guards.one {
            text = format!("{b} == {width}'d1 ? {a} : {text}");
        }
        if guards.zero {
            text = format!("{b} == {0} ? {0} : {text}", zero(width));
        }
        text
    }

    fn index(&mut self, array: Net, index: Net, width: u32) -> String {
        let count = self.graph.width(array) / width;
        let element = match (count, width) {
            (1, _) => self.all_bits(array),
            (_, 1) => format!("{}[{}]", self.name(array), self.position(index, count)),
            _ => format!(
                "{}[{} * {width} +: {width}]",
                self.name(array),
                self.position(index, count)
            ),
        };
        self.zero_outside(index, count, element, width)
    }

    /// `index`, cut or padded to the width of an index into `count` things.
    pub(super) fn position(&mut self, index: Net, count: u32) -> String {
        let (given, wanted) = (self.graph.width(index), index_width(count).max(1));
        match given {
            0 => zero(wanted),
            _ if given >= wanted => self.bits(index, 0, wanted),
            _ => format!("{{{}, {}}}", zero(wanted - given), self.all_bits(index)),
        }
    }

    /// The test that `index` is below `count`, unless it always is.
    pub(super) fn inside(&mut self, index: Net, count: u32) -> Option<String> {
        can_overrun(self.graph, index, count).then(|| {
            let count = Bits::from_u64(self.graph.width(index), count.into());
            format!("{} < {}", self.all_bits(index), number(&count))
        })
    }

    fn zero_outside(&mut self, index: Net, count: u32, element: String, width: u32) -> String {
        match self.inside(index, count) {
            Some(inside) => format!("{inside} ? {element} : {}", zero(width)),
            None => element,
        }
    }
}

fn zero(width: u32) -> String {
    number(&Bits::zero(width))
}

/// `$unsigned` closes a signed operation off: an unsigned context would make it unsigned too.
fn infix(op: Binary, a: &str, b: &str) -> String {
    let symbol = op.symbol();
    match op {
        Binary::Plain(BinaryOp::ShrS) => format!("$unsigned($signed({a}) {symbol} {b})"),
        Binary::Plain(BinaryOp::DivS | BinaryOp::ModS) => {
            format!("$unsigned($signed({a}) {symbol} $signed({b}))")
        }
        Binary::Compare { signed: true, .. } => format!("$signed({a}) {symbol} $signed({b})"),
        _ => format!("{a} {symbol} {b}"),
    }
}

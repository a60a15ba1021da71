//! Recovers a register's enable and synchronous reset from the multiplexers in front of it.
//!
//! Only multiplexers that serve the register alone are taken, since any other would have to stay.

use rustc_hash::FxHashMap;
use sigweave_ir::BinaryOp::{And, Or};
use sigweave_logic::{Graph, Net, Operator};

use super::implied::{Fact, key_and_label};
use super::uses::Uses;
use crate::{Cell, Module, Register, Reset, ResetOrder};

/// How many multiplexers deep a register's own value is looked for.
const DEEPEST_HOLD: u32 = 8;
/// An enable from deeper down takes a gate at each level, which a narrow register does not repay.
const NARROWEST_FOR_DEEP_HOLDS: u32 = 4;

/// A reading of a register's data as a constant while `active` is 1, and as `data` otherwise.
#[derive(Clone, Copy)]
struct Choice {
    active: Net,
    value: Net,
    data: Net,
}

/// A value that is `data` when `enable` is 1, and the register's own otherwise.
#[derive(Clone, Copy)]
struct Load {
    enable: Net,
    data: Net,
}

pub(super) struct Recovery<'a> {
    uses: &'a Uses,
    /// How many bits of register each condition could reset.
    reach: FxHashMap<Net, u32>,
}

impl Recovery<'_> {
    pub(super) fn new<'a>(module: &mut Module, uses: &'a Uses) -> Recovery<'a> {
        let mut recovery = Recovery { uses, reach: FxHashMap::default() };
        for (own, cell) in module.cells.values().filter(|(own, _)| uses.is_live(*own)) {
            let Cell::Register(register) = cell else { continue };
            let conditions = match &register.reset {
                Some(reset) => [Some(reset.active), None],
                None => {
                    recovery.choices(&mut module.graph, register.data).map(|it| Some(it?.active))
                }
            };
            for active in conditions.into_iter().flatten() {
                let reach = recovery.reach.entry(active).or_default();
                *reach = reach.saturating_add(module.graph.width(*own));
            }
        }
        recovery
    }

    /// Tells whether the register, whose output is `own`, has changed.
    pub(super) fn apply(&self, graph: &mut Graph, register: &mut Register, own: Net) -> bool {
        let data = register.data;
        self.take_reset(graph, register, ResetOrder::OverEnable);
        if register.reset.as_ref().is_none_or(|reset| reset.order == ResetOrder::OverEnable) {
            let depth = if graph.width(own) >= NARROWEST_FOR_DEEP_HOLDS { DEEPEST_HOLD } else { 1 };
            while let Some(load) = self.load(graph, own, register.data, depth)
                && load.enable != Net::FALSE
            {
                register.enable = graph.and(register.enable, load.enable);
                register.data = load.data;
            }
            self.take_reset(graph, register, ResetOrder::UnderEnable);
        }
        register.data != data
    }

    /// Takes a reset over the enable where that is plain, and else one in the `weakest` order.
    fn take_reset(&self, graph: &mut Graph, register: &mut Register, weakest: ResetOrder) {
        // No flip-flop cell has both kinds of reset.
        if register.reset.is_some() || !register.asynchronous.is_empty() {
            return;
        }
        // Any gate in front of one bit can be read as a reset. A real one serves more than that.
        let reach = |choice: &Choice| self.reach.get(&choice.active).copied().unwrap_or(0);
        let choices = self.choices(graph, register.data).into_iter().flatten();
        let is_reset = |choice: &Choice| graph.width(choice.data) > 1 || reach(choice) > 1;
        let Some(Choice { active, value, data }) = choices.filter(is_reset).max_by_key(reach)
        else {
            return;
        };
        let active = while_enabled(graph, register.enable, active);
        let (order, enable) = match Fact::new(graph, active, true).decides(graph, register.enable) {
            Some(true) => (
                ResetOrder::OverEnable,
                Fact::new(graph, active, false).simplifies(graph, register.enable),
            ),
            _ if weakest == ResetOrder::UnderEnable => (weakest, register.enable),
            _ => return,
        };
        (register.data, register.enable) = (data, enable);
        register.reset =
            graph.as_constant(value).cloned().map(|value| Reset { active, value, order });
    }

    fn choices(&self, graph: &mut Graph, net: Net) -> [Option<Choice>; 2] {
        let choice = |active, value, data| Some(Choice { active, value, data });
        match graph.view(net) {
            _ if self.uses.is_shared(net) => [None; 2],
            (Operator::Mux, &[select, _, no]) if continues_case(graph, select, no) => [None; 2],
            (Operator::Mux, &[select, yes, no]) if graph.is_constant(yes) => {
                [choice(select, yes, no), None]
            }
            (Operator::Mux, &[select, yes, no]) if graph.is_constant(no) => {
                [choice(graph.not(select), no, yes), None]
            }
            (Operator::Binary(Or), &[a, b]) if graph.width(net) == 1 => {
                [choice(a, Net::TRUE, b), choice(b, Net::TRUE, a)]
            }
            (Operator::Binary(And), &[a, b]) if graph.width(net) == 1 => {
                [choice(graph.not(a), Net::FALSE, b), choice(graph.not(b), Net::FALSE, a)]
            }
            _ => [None; 2],
        }
    }

    /// Gives `None` if no path through the multiplexers of `net` holds the register's value.
    fn load(&self, graph: &mut Graph, own: Net, net: Net, depth: u32) -> Option<Load> {
        if net == own {
            return Some(Load { enable: Net::FALSE, data: net });
        }
        let (Operator::Mux, &[select, yes, no]) = graph.view(net) else { return None };
        (depth > 0 && !self.uses.is_shared(net)).then_some(())?;
        let loads = [yes, no].map(|arm| self.load(graph, own, arm, depth - 1));
        loads[0].or(loads[1])?;
        let always = |data| Load { enable: Net::TRUE, data };
        let (yes, no) = (loads[0].unwrap_or(always(yes)), loads[1].unwrap_or(always(no)));
        let data = match (yes.enable, no.enable) {
            (Net::FALSE, _) => no.data,
            (_, Net::FALSE) => yes.data,
            _ => graph.mux(select, yes.data, no.data),
        };
        Some(Load { enable: graph.mux(select, yes.enable, no.enable), data })
    }
}

/// Where `enable` is `r | e` and `active` is `r` whenever that is 1, gives `r`. Otherwise `active`.
fn while_enabled(graph: &Graph, enable: Net, active: Net) -> Net {
    let (Operator::Binary(Or), &[a, b]) = graph.view(enable) else { return active };
    let Some((Operator::Binary(And), &[x, y])) = graph.inverted(active).map(|net| graph.view(net))
    else {
        return active;
    };
    let is_only_other = |reset, other| {
        [(x, y), (y, x)].into_iter().any(|(x, y)| graph.are_inverse(x, reset) && y == other)
    };
    [(a, b), (b, a)]
        .into_iter()
        .find(|&(reset, other)| is_only_other(reset, other))
        .map_or(active, |it| it.0)
}

/// Whether `select` and the multiplexer `rest` are arms of one `case`.
fn continues_case(graph: &Graph, select: Net, rest: Net) -> bool {
    let key = |select| key_and_label(graph, select).map(|(key, _)| key);
    graph.operator(rest) == Operator::Mux
        && key(select).is_some_and(|first| key(graph.operands(rest)[0]) == Some(first))
}

//! Tells which bits of a register are the first stage of a synchroniser.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sigweave_ir::BinaryOp;
use sigweave_netlist::{Cell, Module, Net, Operator, Register};
use sigweave_trace::Runs;

use super::domains::{Domain, Element, Walker};
use crate::structure::{Context, Span, User, through_inverters};

/// Bits that are a copy of the register's bits from `origin` up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Replica {
    context: Context,
    span: Span,
    origin: u32,
}

impl Replica {
    fn origins(self) -> Range<u32> {
        self.origin..self.origin + (self.span.end - self.span.low)
    }

    fn on(self, net: Net) -> Replica {
        Replica { span: Span { net, ..self.span }, ..self }
    }
}

impl Walker<'_, '_> {
    /// The bits of `register` that feed anything but the data of registers in `domain`.
    pub(super) fn exposed_bits(
        &mut self,
        element: Element,
        register: &Register,
        domain: Domain,
    ) -> Runs {
        let all = Span::whole(self.instances.module(element.context), element.net);
        let mut pending = vec![Replica { context: element.context, span: all, origin: 0 }];
        let (mut exposed, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(copy) = pending.pop() {
            if !seen.insert(copy) || !self.step() {
                continue;
            }
            for &user in self.users(copy.context).of(copy.span.net) {
                let own = (copy.context == element.context).then_some(register);
                if !self.passes_on(copy, user, domain, own, &mut pending) {
                    exposed.push(copy.origins());
                }
            }
            if exposed.last() == Some(&all.bits()) {
                break;
            }
        }
        exposed.into_iter().collect()
    }

    /// Whether `user` only copies the bits, which then go to `pending`, or is a second stage.
    fn passes_on(
        &mut self,
        copy: Replica,
        user: User,
        domain: Domain,
        first: Option<&Register>,
        pending: &mut Vec<Replica>,
    ) -> bool {
        let module = self.instances.module(copy.context);
        let next = match user {
            User::Node { net, position } => {
                return through_node(module, copy, net, position, first, pending);
            }
            User::Cell(net) => match module.cell(net) {
                Some(Cell::Wire(_)) => Some(copy.on(net)),
                Some(Cell::Register(second)) => {
                    let only_data = second.data == copy.span.net && second.enable != copy.span.net;
                    return only_data && self.domain(copy.context, second.clock) == Some(domain);
                }
                _ => None,
            },
            port => self
                .across(copy.context, port)
                .map(|(context, net)| Replica { context, ..copy.on(net) }),
        };
        pending.extend(next);
        next.is_some()
    }
}

fn through_node(
    module: &Module,
    copy: Replica,
    net: Net,
    position: usize,
    first: Option<&Register>,
    pending: &mut Vec<Replica>,
) -> bool {
    let (graph, span) = (&module.graph, copy.span);
    match graph.view(net) {
        (Operator::Slice { low }, _) => {
            let kept = span.low.max(low)..span.end.min(low + graph.width(net));
            if !kept.is_empty() {
                let origin = copy.origin + kept.start - span.low;
                pending.push(Replica {
                    span: Span::new(net, kept.start - low..kept.end - low),
                    origin,
                    ..copy
                });
            }
        }
        (Operator::Concat, _) => {
            let offset = graph.part_offsets(net)[position];
            pending.push(Replica {
                span: Span::new(net, span.low + offset..span.end + offset),
                ..copy
            });
        }
        (Operator::Not, _) => pending.push(copy.on(net)),
        (Operator::Mux, operands) if position > 0 && graph.is_constant(operands[3 - position]) => {
            pending.push(copy.on(net))
        }
        (Operator::Binary(BinaryOp::And | BinaryOp::Or), operands)
            if graph.width(net) == 1 && is_reset(module, operands[1 - position], first) =>
        {
            pending.push(copy.on(net));
        }
        _ => return false,
    }
    true
}

/// The synchronous reset of one bit is a gate. Its other input comes from outside the module, or
/// resets the first stage too.
fn is_reset(module: &Module, net: Net, first: Option<&Register>) -> bool {
    let root = |net: Net| through_inverters(module, net, 0).0;
    let gates = first.into_iter().flat_map(|first| module.graph.parts(&first.data));
    let mut gate_inputs = gates
        .flat_map(|&gate| module.graph.operands(gate))
        .filter(|&&input| module.graph.width(input) == 1);
    matches!(module.cell(root(net).net), Some(Cell::Input))
        || gate_inputs.any(|&input| root(input) == root(net))
}

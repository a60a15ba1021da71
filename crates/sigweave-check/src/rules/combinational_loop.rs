use rustc_hash::FxHashMap;
use sigweave_ir::{Diagnostic, Severity};
use sigweave_netlist::Module;
use sigweave_trace::Runs;

use crate::structure::{Loops, Names, Span};
use crate::{Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    name: "combinational-loop",
    severity: Severity::Error,
    summary: "Bits that depend on themselves with no register in between",
    explanation: "\
A loop of logic may oscillate or hold a value, and timing analysis cannot follow it. The rule works on
bits, through instances and processes, so a vector that feeds its own higher bits is no loop. A
register, a latch, a memory's contents and a black box each end a path. The finding shows one way
round, and its signal is one on that way.

```systemverilog
assign grant = request & ~busy;
assign busy  = grant & slow;
```

Put a register in the loop:

```systemverilog
assign grant = request & ~busy;
always_ff @(posedge clk) busy <= grant & slow;
```",
    find,
};

/// A longer path is cut short in the message.
const MOST_STEPS: usize = 16;

fn find(subject: &Subject) -> Vec<Diagnostic> {
    let netlist = &subject.netlist;
    let mut findings: Vec<Diagnostic> = Vec::new();
    for loops in Loops::find(netlist).chunk_by(|a, b| a.0 == b.0) {
        let module = &netlist.modules[loops[0].0];
        let (names, mut by_signal) = (Names::new(netlist, module), FxHashMap::default());
        for finding in loops.iter().map(|(_, path)| report(module, &names, path)) {
            // The loops of a vector's bits are one finding.
            let at = *by_signal.entry((finding.signal, finding.loc)).or_insert(findings.len());
            match findings.get_mut(at) {
                Some(first) => first.bits.extend(finding.bits),
                None => findings.push(finding),
            }
        }
    }
    for finding in &mut findings {
        finding.bits = Runs::from_iter(finding.bits.drain(..)).to_vec();
    }
    findings
}

fn report(module: &Module, names: &Names, path: &[Span]) -> Diagnostic {
    let located = |span: &Span| names.locate(*span);
    let first = (0..path.len()).min_by_key(|&at| {
        located(&path[at])
            .map_or((2, None), |(signal, _)| (u8::from(!signal.declared), Some(signal.loc)))
    });
    let (before, after) = path.split_at(first.unwrap_or(0));
    let round = after.iter().chain(before).chain(after.first());
    let mut steps: Vec<String> = round.filter_map(|&span| names.describe(span)).collect();
    steps.dedup();
    if steps.len() == 1 {
        steps.push(steps[0].clone());
    }
    if steps.len() > MOST_STEPS {
        steps.splice(MOST_STEPS - 1..steps.len() - 1, ["...".to_owned()]);
    }
    let message = if steps.is_empty() {
        "this value depends on itself".to_owned()
    } else {
        format!("logic forms a loop: {}", steps.join(" -> "))
    };
    let logic = path
        .iter()
        .map(|span| module.graph.loc(span.net))
        .fold(module.loc, |fallback, loc| loc.or(fallback));
    let finding = Diagnostic::error("", logic, message).in_module(module.name);
    match after.first().and_then(located) {
        Some((signal, bits)) => {
            Diagnostic { loc: signal.loc.or(logic), ..finding.on_signal(signal.name, [bits]) }
        }
        None => finding,
    }
}

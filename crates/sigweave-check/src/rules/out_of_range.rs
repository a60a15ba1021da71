use sigweave_ir::{Diagnostic, Severity};
use sigweave_lower::Observed;
use sigweave_trace::Runs;

use crate::rule::finding;
use crate::{Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    name: "out-of-range",
    severity: Severity::Warning,
    summary: "An index that is constant, after unrolling, and outside its signal",
    explanation: "\
A write outside a signal does nothing, and a read gives x in simulation and 0 in the netlist. The usual
cause is a loop that runs once too often. A write that no input can reach is not reported, nor is a read
whose value is not used. circt-verilog moves an index past the end of an array whose size is a power of
two onto its last element, where this rule cannot see it.

```systemverilog
logic [3:0] stages[5];
always_ff @(posedge clk)
  for (int i = 1; i <= 5; i++) stages[i] <= stages[i-1];
```

Stop at the last element:

```systemverilog
  for (int i = 1; i < 5; i++) stages[i] <= stages[i-1];
```",
    find,
};

fn find(subject: &Subject) -> Vec<Diagnostic> {
    let in_modules = subject.reads.0.iter().flat_map(|holder| {
        holder
            .outside
            .iter()
            .map(|&(loc, writes)| (loc, holder.module, holder.name, holder.ty, writes))
    });
    let in_code = subject.observations.iter().filter_map(|seen| match seen.kind {
        Observed::Outside { writes } => Some((seen.loc, seen.module, seen.signal, seen.ty, writes)),
        _ => None,
    });
    let mut places: Vec<_> = in_modules.chain(in_code).collect();
    places.sort_by_key(|&(loc, module, signal, ..)| (loc, module, signal));
    places.dedup();
    let findings = places.into_iter().map(|(loc, module, signal, ty, writes)| {
        let size = match ty.as_array() {
            Some((_, length)) => format!("{length} elements"),
            None => format!("{} bits", ty.width()),
        };
        let message = format!(
            "a constant index {} outside `{signal}`, which has {size}",
            if writes { "writes" } else { "reads" }
        );
        finding(module, signal, &Runs::default(), loc, message)
    });
    findings.collect()
}

//! Renders modules side by side, and writes them in a fixed order.

use std::cmp::Reverse;
use std::io::{self, Write};

use rayon::prelude::*;
use sigweave_netlist::{ModuleId, Netlist};

/// How many nodes a batch holds for each thread. The text of two batches is in memory at once.
const NODES_PER_THREAD: usize = 20_000;

/// Writes the text of each of `modules`, the largest first, with `separator` between them.
pub(crate) fn write_modules(
    netlist: &Netlist,
    mut modules: Vec<ModuleId>,
    separator: &[u8],
    out: &mut impl Write,
    render: impl Fn(ModuleId) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let size = |id: ModuleId| netlist.modules[id].graph.size();
    modules.sort_by_key(|&id| Reverse(size(id)));
    let mut rest = &modules[..];
    let mut ready: Vec<io::Result<Vec<u8>>> = Vec::new();
    let mut before: &[u8] = &[];
    while !(rest.is_empty() && ready.is_empty()) {
        let batch;
        (batch, rest) = rest.split_at(batch_length(rest.iter().map(|&id| size(id))));
        let previous = std::mem::take(&mut ready);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| ready = batch.par_iter().with_max_len(1).map(|&m| render(m)).collect());
            previous.into_iter().try_for_each(|text| {
                out.write_all(std::mem::replace(&mut before, separator))?;
                out.write_all(&text?)
            })
        })?;
    }
    Ok(())
}

/// How many of the modules with these sizes give every thread as much work as the first is.
fn batch_length(sizes: impl Iterator<Item = usize> + Clone) -> usize {
    let largest = sizes.clone().next().unwrap_or(0);
    let wanted = largest.max(NODES_PER_THREAD) * rayon::current_num_threads();
    let before_each = sizes.scan(0, |total, size| Some(std::mem::replace(total, *total + size)));
    before_each.take_while(|&total| total < wanted).count()
}

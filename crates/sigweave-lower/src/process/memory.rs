//! Decides whether an array becomes a memory, and finds its write ports.

use std::ops::Range;

use sigweave_ir::WritePins;
use sigweave_logic::{Graph, Net};
use sigweave_trace::Slice;

use super::drivers::Writer;
use super::plan::ElementKind;
use super::triggers::Clocking;
use crate::evaluate::{Evaluator, Root, Variable};
use crate::symbolic::{Piece, Segments, Slot, WordAccess, scatter, word_width};

/// An array with more writes at constant addresses than this, such as a reset loop, is registers.
pub(crate) const MOST_CONSTANT_PORTS: usize = 4;
/// Unless several processes write it, which registers cannot do.
const MOST_SHARED_CONSTANT_PORTS: usize = 256;
/// How many earlier ports a write may pass to join one that has its address.
const MERGE_DISTANCE: usize = 64;

/// The memory that `variable` is, if it is written at a run-time address, only on clock edges, and is
/// used only by the element.
pub(super) fn memory_ports(
    evaluator: &mut Evaluator,
    variable: Variable,
    writers: &[Writer],
) -> Option<ElementKind> {
    let widest_write = writers
        .iter()
        .flat_map(|(writes, _)| &writes.logged)
        .map(|write| write.slice.width)
        .max()?;
    let data = &evaluator.variables[variable];
    let Root::Signal(signal) = data.root else { return None };
    let (usage, shared) = (evaluator.usages.signal(signal), writers.len() > 1);
    let needed = widest_write.max(usage.finest_stride.unwrap_or(0));
    let by_element = word_width(data.ty, needed.max(usage.widest_access));
    let width = by_element.or_else(|| word_width(data.ty, needed).filter(|_| shared))?;
    let words = data.ty.width() / width;
    if usage.plain_drives > 0 {
        return None;
    }
    let most_constant = if shared {
        MOST_SHARED_CONSTANT_PORTS
    } else {
        MOST_CONSTANT_PORTS.min(words as usize - 1)
    };
    let mut builder = Ports {
        graph: &mut evaluator.graph,
        words,
        width,
        ports: Vec::new(),
        constant_ports: most_constant,
    };
    for (writes, clocking) in writers {
        let clocking = (*clocking)?;
        let (on_edge, controls) = clocking.substitutions.split_last()?;
        let mut enables = writes.assignments().map(|[enable, _]| enable);
        if enables.any(|enable| controls.iter().any(|case| case.of(enable) != Net::FALSE)) {
            return None;
        }
        builder.graph.locate(writes.loc);
        for &piece in &writes.pieces {
            builder.add_piece(
                clocking,
                Piece {
                    low: piece.low,
                    enable: on_edge.of(piece.enable),
                    value: on_edge.of(piece.value),
                },
            )?;
        }
        for write in &writes.logged {
            let mut slice = write.slice.clone();
            slice.levels.iter_mut().for_each(|level| level.index = on_edge.of(level.index));
            builder.add(clocking, &slice, on_edge.of(write.enable), on_edge.of(write.value))?;
        }
    }
    Some(ElementKind::Memory { word_width: width, ports: builder.finish() })
}

struct Port {
    /// With no data or mask yet.
    pins: WritePins<Net>,
    word: Segments,
}

struct Ports<'g> {
    graph: &'g mut Graph,
    words: u32,
    width: u32,
    ports: Vec<Port>,
    /// How many more ports may have a constant address.
    constant_ports: usize,
}

impl Ports<'_> {
    fn add_piece(&mut self, clocking: &Clocking, piece: Piece) -> Option<()> {
        let bits = piece.bits(self.graph);
        for word in bits.start / self.width..bits.end.div_ceil(self.width) {
            let part = piece.clipped(self.graph, &(word * self.width..(word + 1) * self.width));
            let mut slice = Slice::whole(self.words * self.width);
            slice.select(part.low.into(), self.graph.width(part.value));
            self.add(clocking, &slice, part.enable, part.value)?;
        }
        Some(())
    }

    fn add(
        &mut self,
        clocking: &Clocking,
        slice: &Slice<Net>,
        enable: Net,
        value: Net,
    ) -> Option<()> {
        if enable == Net::FALSE {
            return Some(());
        }
        let graph = &mut *self.graph;
        let access = WordAccess::new(graph, slice, self.words, self.width)?;
        let addressed =
            if access.guards_itself { enable } else { graph.and(enable, access.in_range) };
        let enable = clocking
            .controls
            .iter()
            .fold(addressed, |enable, &active| graph.and_not(enable, active));
        let pins = WritePins {
            edge: clocking.edge,
            clock: clocking.clock,
            address: access.address,
            data: Net::EMPTY,
            mask: Net::EMPTY,
        };
        let port = match self.port_to_join(&pins, &access.within.reach()) {
            Some(port) => port,
            None => {
                self.constant_ports =
                    self.constant_ports.checked_sub(self.graph.is_constant(pins.address).into())?;
                self.ports.push(Port { pins, word: Segments::default() });
                self.ports.len() - 1
            }
        };
        for piece in scatter(self.graph, &access.within, enable, value, &(0..self.width)) {
            self.ports[port].word.assign(self.graph, Slot::default(), piece);
        }
        Some(())
    }

    /// The last port with these pins, unless a later port writes some of `bits` and so must come between.
    fn port_to_join(&self, pins: &WritePins<Net>, bits: &Range<u32>) -> Option<usize> {
        let writes_bits =
            |port: &Port| !port.word.overlapping(self.graph, Slot::default(), bits).is_empty();
        let mut recent = self.ports.iter().enumerate().rev().take(MERGE_DISTANCE);
        let (at, port) = recent.find(|(_, port)| port.pins == *pins || writes_bits(port))?;
        (port.pins == *pins).then_some(at)
    }

    fn finish(self) -> Vec<WritePins<Net>> {
        let Ports { graph, width, ports, .. } = self;
        let pins = ports.into_iter().map(|Port { pins, word }| {
            let (mut data, mut mask) = (Vec::new(), Vec::new());
            for (piece, width) in word.cover(graph, Slot::default(), &(0..width)) {
                data.push(graph.resize(piece.value, width, false));
                mask.push(graph.replicate(piece.enable, width));
            }
            WritePins { data: graph.concat(data), mask: graph.concat(mask), ..pins }
        });
        pins.collect()
    }
}

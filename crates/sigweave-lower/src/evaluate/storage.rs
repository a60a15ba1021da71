//! Probes and drives of variables during a run.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use sigweave_ir::{Loc, Op, OpKind};
use sigweave_logic::{Graph, Net};
use sigweave_trace::Slice;
use smallvec::SmallVec;

use super::values::{Held, net_width};
use super::{Evaluator, Handle, Mode, Path, Refusal, Root, Variable, refusal, steps};
use crate::symbolic::{
    Holds, Piece, Segments, Slot, WordAccess, overwrite, read, scatter, word_width,
};

/// When a write shows. The two kinds are kept apart, and a non-blocking one wins in the end.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Timing {
    Blocking,
    NonBlocking,
}

impl Timing {
    pub(crate) fn slot(self, variable: Variable) -> Slot {
        Slot(2 * variable.as_u32() + self as u32)
    }
}

impl Slot {
    pub(crate) fn variable(self) -> Variable {
        Variable::new(self.0 as usize / 2)
    }
}

/// A write that is kept as it is, because its array may become a memory.
#[derive(Clone, Debug)]
pub(crate) struct LoggedWrite {
    pub(crate) slice: Slice<Net>,
    pub(crate) enable: Net,
    pub(crate) value: Net,
    pub(crate) loc: Loc,
}

impl LoggedWrite {
    /// The write of `piece` to a variable of `width` bits.
    pub(crate) fn of_piece(graph: &Graph, width: u32, piece: Piece, loc: Loc) -> LoggedWrite {
        let mut slice = Slice::whole(width);
        slice.select(piece.low.into(), graph.width(piece.value));
        LoggedWrite { slice, enable: piece.enable, value: piece.value, loc }
    }
}

/// A probe whose value is not worked out until it is known which part is wanted.
///
/// Reading one element is a probe of the whole array and then a selection, so without this a loop
/// over an array that it also writes would cost the square of its length.
pub(super) struct View {
    variable: Variable,
    pub(super) slice: Slice<Net>,
    path: Path,
    state: Segments,
    logged: usize,
    net: OnceCell<Net>,
    /// Whether bits that are not present come from a shift, and not from an index.
    shifted: bool,
    loc: Loc,
}

impl View {
    pub(super) fn narrowed(&self, slice: Slice<Net>, op: &Op) -> Held {
        Held::View(Rc::new(View {
            slice,
            shifted: self.shifted || matches!(op.kind, OpKind::Binary(_)),
            loc: op.loc,
            state: self.state.clone(),
            net: OnceCell::new(),
            ..*self
        }))
    }
}

impl Evaluator<'_> {
    /// Sets all of a local variable.
    pub(crate) fn store(&mut self, variable: Variable, net: Net) {
        let slot = Timing::Blocking.slot(variable);
        self.paths.assign(&mut self.graph, self.path, slot, Piece::always(0, net));
    }

    /// All of a local variable that is only ever set whole.
    pub(super) fn load(&mut self, variable: Variable) -> Net {
        let (slot, width) = (Timing::Blocking.slot(variable), self.variables[variable].width());
        let piece = self.paths.state(self.path).exact(&self.graph, slot, &(0..width));
        piece.map_or_else(|| self.graph.zero(width), |piece| piece.value)
    }

    /// The place that one choice of the reference operand of `op` is.
    #[inline]
    fn place(&self, choice: Net, op: &Op) -> Result<(Variable, Slice<Net>), Refusal> {
        match self.as_handle(choice) {
            Some(Handle::Place(variable, slice)) => Ok((*variable, slice.clone())),
            _ => Err(refusal(op.loc, "it cannot be told which signal this refers to")),
        }
    }

    pub(super) fn probe(&mut self, op: &Op) -> Result<Held, Refusal> {
        let (reference, mut probed) = (self.net(op.operands[0]), None);
        for &(condition, choice) in &self.choices(reference, op.loc)? {
            let (variable, slice) = self.place(choice, op)?;
            let held = self.probe_place(variable, slice, op.loc);
            probed = Some(match probed {
                None => held,
                Some(others) => {
                    let (yes, no) = (self.force(held), self.force(others));
                    Held::Net(self.graph.mux(condition, yes, no))
                }
            });
        }
        Ok(probed.unwrap_or_default())
    }

    /// A probe in the module, which no write of the run affects.
    pub(super) fn probe_before_run(&mut self, op: &Op) -> Option<Net> {
        let reference = self.net(op.operands[0]);
        let (variable, slice) = self.place(reference, op).ok()?;
        Some(self.read_unwritten(variable, &slice))
    }

    fn probe_place(&mut self, variable: Variable, slice: Slice<Net>, loc: Loc) -> Held {
        self.note_outside_read(variable, loc);
        let slot = Timing::Blocking.slot(variable);
        let logged = self.log.get(&slot).map_or(0, Vec::len);
        let state = self.paths.state(self.path);
        // An observer needs to see which bits are wanted, even where the value is at hand.
        if logged == 0 && self.observer.is_none() {
            let exact =
                slice.constant_bits().and_then(|bits| state.exact(&self.graph, slot, &bits));
            match exact {
                Some(Piece { enable: Net::TRUE, value, .. }) => {
                    return Held::Net(self.graph.resize(value, slice.width, false));
                }
                None if !state.touches(slot) => {
                    return Held::Net(self.read_unwritten(variable, &slice));
                }
                _ => {}
            }
        }
        let (path, state, net) = (self.path, state.clone(), OnceCell::new());
        Held::View(Rc::new(View { variable, slice, path, state, logged, net, shifted: false, loc }))
    }

    fn read_unwritten(&mut self, variable: Variable, slice: &Slice<Net>) -> Net {
        let (before, reach) = (self.before_run(variable), slice.reach());
        let reach = self.graph.slice(before, reach.start, reach.len() as u32);
        read(&mut self.graph, reach, slice)
    }

    fn before_run(&mut self, variable: Variable) -> Net {
        match self.mode {
            Mode::StartUp => {
                self.shown_at_start(variable, Self::declared_start).unwrap_or_else(|| {
                    let current = self.current(variable);
                    self.at_start(current)
                })
            }
            Mode::Level | Mode::Clocked | Mode::Outer => self.current(variable),
        }
    }

    pub(super) fn read_view(&mut self, view: &View) -> Net {
        *view.net.get_or_init(|| {
            self.note_read(view);
            let (value, Slice { present, width, .. }) = (self.read_slice(view), &view.slice);
            // A read of one bit at a variable index is a shift and then the lowest bit.
            let outside = present < width && (!view.shifted || *width == 1);
            if outside {
                self.mark_outside(view.variable, value, *present, view.loc)
            } else {
                value
            }
        })
    }

    pub(super) fn note_read(&mut self, view: &View) {
        self.observe_read(view.variable, view.slice.reach());
    }

    fn read_slice(&mut self, view: &View) -> Net {
        let slot = Timing::Blocking.slot(view.variable);
        let logged = self.log.get(&slot).map_or(Vec::new(), |log| log[..view.logged].to_vec());
        self.steps += logged.len() as u64;
        if let Some(forwarded) = self.read_word(view, &logged) {
            return forwarded;
        }
        let (mut state, reach) = (view.state.clone(), view.slice.reach());
        for write in &logged {
            self.expand(&mut state, slot, write, &reach);
        }
        let reach = self.read_state(view, &state, &reach);
        read(&mut self.graph, reach, &view.slice)
    }

    /// The pieces of a write, unless there are more than the limit on steps has room for.
    fn scatter(&mut self, write: &LoggedWrite, wanted: &Range<u32>) -> Vec<Piece> {
        let mut pieces = 1;
        for (depth, level) in write.slice.levels.iter().enumerate().rev() {
            let span = if depth == 0 { level.span.min(wanted.len() as u32) } else { level.span };
            let reachable = 1 << self.graph.width(level.index).min(32);
            let places = pieces * u64::from(span.div_ceil(level.stride)).min(reachable);
            let steps = self.steps.saturating_add(places.saturating_mul(steps::PLACE));
            if steps > self.options.limits.steps {
                self.overrun.get_or_insert(write.loc);
                return Vec::new();
            }
            (self.steps, pieces) = (steps, places.min(level.span.into()));
        }
        scatter(&mut self.graph, &write.slice, write.enable, write.value, wanted)
    }

    /// Applies a logged write to the `wanted` bits of `slot`, word by word.
    pub(crate) fn expand(
        &mut self,
        state: &mut Segments,
        slot: Slot,
        write: &LoggedWrite,
        wanted: &Range<u32>,
    ) {
        for piece in self.scatter(write, wanted) {
            state.assign(&mut self.graph, slot, piece);
        }
    }

    /// Reads within one word of an array, and forwards the logged writes that are at its address.
    fn read_word(&mut self, view: &View, logged: &[LoggedWrite]) -> Option<Net> {
        let ty = self.variables[view.variable].ty;
        let widest = logged.iter().map(|write| write.slice.width).max()?.max(view.slice.width);
        let finest = self.finest_stride(view.variable);
        let width = word_width(ty, widest.max(finest))?;
        let mut split = |slice| WordAccess::new(&mut self.graph, slice, ty.width() / width, width);
        let wanted = split(&view.slice)?;
        let writes: Vec<WordAccess> =
            logged.iter().map(|write| split(&write.slice)).collect::<Option<_>>()?;
        let contents = self.read_state(view, &view.state, &(0..ty.width()));
        let (stored, zeros) =
            (self.graph.index(contents, wanted.address, width), self.graph.zero(width));
        let readable = if wanted.guards_itself { Net::TRUE } else { wanted.in_range };
        let mut word = self.graph.mux(readable, stored, zeros);
        for (write, access) in logged.iter().zip(&writes) {
            let meets = access.meets(&mut self.graph, &wanted);
            let enable = self.graph.and(write.enable, meets);
            word = overwrite(&mut self.graph, word, &access.within, enable, write.value);
        }
        let reach = wanted.within.reach();
        let reach = self.graph.slice(word, reach.start, reach.len() as u32);
        Some(read(&mut self.graph, reach, &wanted.within))
    }

    pub(crate) fn finest_stride(&self, variable: Variable) -> u32 {
        match self.variables[variable].root {
            Root::Signal(signal) => self.usages.signal(signal).finest_stride.unwrap_or(0),
            _ => 0,
        }
    }

    /// The value of `bits`. The variable counts as read only if some of them may be unwritten.
    fn read_state(&mut self, view: &View, state: &Segments, bits: &Range<u32>) -> Net {
        let slot = Timing::Blocking.slot(view.variable);
        let mut parts: SmallVec<[Net; 4]> = SmallVec::new();
        for (piece, width) in state.cover(&mut self.graph, slot, bits) {
            self.steps += 1;
            if self.is_surely_written(view, piece) {
                parts.push(piece.value);
                continue;
            }
            if piece.enable == Net::FALSE {
                self.observe_input(view.variable, piece.low..piece.low + width, view.loc);
            }
            let before = self.before_run(view.variable);
            let before = Piece::always(piece.low, self.graph.slice(before, piece.low, width));
            parts.push(piece.or_else(&mut self.graph, piece.enable, before).value);
        }
        self.graph.concat(parts)
    }

    fn is_surely_written(&mut self, view: &View, piece: Piece) -> bool {
        match piece.enable {
            Net::FALSE => false,
            Net::TRUE => true,
            _ if self.variables[view.variable].root == Root::Local => true,
            // A read of the old value that cannot happen would still show as a loop, a register or a
            // conflict, so it is worth a proof.
            enable => {
                let reached = self.paths.condition(&mut self.graph, view.path);
                let unwritten = self.graph.and_not(reached, enable);
                self.prover.is_never(&self.graph, unwritten)
            }
        }
    }

    pub(super) fn drive(&mut self, op: &Op) -> Result<(), Refusal> {
        let (value, delay) = (self.net(op.operands[1]), self.net(op.operands[2]));
        let enable = op.operands.get(3).map_or(Net::TRUE, |&enable| self.net(enable));
        let reference = self.net(op.operands[0]);
        for &(delay_chosen, delay) in &self.choices(delay, op.loc)? {
            let timing = match self.as_handle(delay) {
                Some(Handle::BlockingDelay) => Timing::Blocking,
                _ => Timing::NonBlocking,
            };
            let enable = self.graph.and(enable, delay_chosen);
            for &(chosen, choice) in &self.choices(reference, op.loc)? {
                let (variable, slice) = self.place(choice, op)?;
                let enable = self.graph.and(enable, chosen);
                self.write(variable, timing, LoggedWrite { slice, enable, value, loc: op.loc });
            }
        }
        Ok(())
    }

    /// Writes to `variable`, cut up so that none is enabled where it would assign the old value. The
    /// module's own logic is left as it is: a multiplexer there that feeds itself is a loop, not a latch.
    pub(crate) fn without_holds(&mut self, variable: Variable, pieces: &[Piece]) -> Vec<Piece> {
        let Some(current) = self.variables[variable].current else { return pieces.to_vec() };
        let mut holds = Holds::new(current, |net| self.outer_values[net].is_none());
        pieces.iter().flat_map(|&piece| holds.split(&mut self.graph, piece)).collect()
    }

    /// The one constant place that a drive goes to.
    pub(crate) fn fixed_target(&mut self, drive: &Op) -> Result<(Variable, Slice<Net>), Refusal> {
        let reference = self.net(drive.operands[0]);
        self.place(reference, drive)
    }

    pub(crate) fn write(&mut self, variable: Variable, timing: Timing, mut write: LoggedWrite) {
        self.observe_write(variable, &write.slice, write.enable, write.loc);
        self.note_outside_write(variable, timing);
        let (slot, data) = (timing.slot(variable), &mut self.variables[variable]);
        if write.enable == Net::FALSE || write.slice.present == 0 {
            return;
        }
        if data.root != Root::Local {
            data.has_non_blocking_write |=
                timing == Timing::NonBlocking && self.mode != Mode::StartUp;
            self.write_locs.entry(variable).or_insert(write.loc);
        }
        let may_be_memory = self.mode == Mode::Clocked
            && !matches!(data.root, Root::Local | Root::Internal)
            && data.ty.as_array().is_some();
        // Once one write is logged, all later ones are, which keeps their order.
        if may_be_memory && (!write.slice.levels.is_empty() || self.log.contains_key(&slot)) {
            let reached = self.paths.condition(&mut self.graph, self.path);
            write.enable = self.graph.and(reached, write.enable);
            self.steps += steps::RECORD;
            self.log.entry(slot).or_default().push(write);
            return;
        }
        if let Some(bits) = write.slice.constant_bits() {
            let value = self.graph.slice(write.value, 0, bits.len() as u32);
            return self.paths.assign(
                &mut self.graph,
                self.path,
                slot,
                Piece { low: bits.start, enable: write.enable, value },
            );
        }
        let all = 0..net_width(data.ty);
        for piece in self.scatter(&write, &all) {
            self.paths.assign(&mut self.graph, self.path, slot, piece);
        }
    }
}

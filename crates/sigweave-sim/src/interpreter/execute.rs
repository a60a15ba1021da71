//! Running one task until it stops.

use std::collections::BTreeMap;

use sigweave_ir::{Bits, Datum, Diagnostic, Meaning, MemoryFiles, MemoryLoad};

use super::code::{Call, Code, Instruction, Reading, Reference, Service, Task, Timing, Wait};
use super::program::Program;
use super::store::Store;
use super::text::{MAX_TEXT_BYTES, Texts};
use super::{past_limit, work};
use crate::simulator::dotted;
use crate::words::{MAX_WORDS, Patch, Slot, Span};
use crate::{Event, Outcome, Scope};

/// A place in the code, and the frame that it runs in.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'p> {
    pub code: &'p Code,
    pub frame: u32,
    pub next: u32,
}

/// A task of one instance.
#[derive(Clone, Copy)]
pub(super) struct Runner<'p> {
    pub task: &'p Task,
    pub scope: u32,
    pub cursor: Cursor<'p>,
}

/// The calls in progress, each with the place to return to.
pub(super) type Calls<'p> = Vec<(Cursor<'p>, &'p Call)>;

pub(super) enum Stop<'p> {
    Wait(&'p Wait),
    Halt,
    Unreachable,
}

/// What is to happen at a later time.
#[derive(Default)]
pub(super) struct Due {
    pub writes: Vec<Patch>,
    pub timeouts: Vec<u32>,
}

pub(super) struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub files: &'p dyn MemoryFiles,
    pub store: Store,
    pub scopes: Vec<Scope>,
    /// By unit: where a global signal lies.
    pub globals: Vec<Span>,
    /// By unit: the frames that no call is using.
    pub spare_frames: Vec<Vec<u32>>,
    pub texts: Texts,
    /// Each with the number of its task.
    pub events: Vec<(u32, Event)>,
    /// All that has been run so far, as [`work`] counts it.
    pub work: u64,
    pub now: u64,
    pub agenda: BTreeMap<u64, Due>,
}

impl<'p> Machine<'p> {
    /// Runs task number `id` from its cursor, and leaves that where the task goes on.
    pub(super) fn run(
        &mut self,
        id: u32,
        runner: &mut Runner<'p>,
        calls: &mut Calls<'p>,
    ) -> Outcome<Stop<'p>> {
        let mut at = runner.cursor;
        let (mut done, allowed) = (0, work::allowed(&self.program.limits));
        let stop = loop {
            done += at.code.work[at.next as usize];
            if done > allowed {
                return Err(self.endless(runner));
            }
            let (frame, memory) = (at.frame, &mut self.store.memory[..]);
            let instruction = &at.code.instructions[at.next as usize];
            at.next += 1;
            match *instruction {
                Instruction::Compute(ref compute) => compute.run(&mut memory[frame as usize..]),
                Instruction::Address { to, span, private } => {
                    Reference { span: span.in_frame(frame), private }.store(memory, frame + to);
                }
                Instruction::Global { to, unit } => {
                    Reference { span: self.globals[unit as usize], private: false }
                        .store(memory, frame + to);
                }
                Instruction::Project { to, from, index, stride, width } => {
                    let whole = Reference::load(memory, frame + from);
                    let low = index.index(&memory[frame as usize..]).saturating_mul(stride.into());
                    Reference { span: whole.span.part(low, width), ..whole }
                        .store(memory, frame + to);
                }
                Instruction::Load { to, reference, reading } => {
                    let from = Reference::load(memory, frame + reference);
                    self.load(id, runner.task, to.span().in_frame(frame), from, reading);
                }
                Instruction::Publish { to, from } => {
                    let from = from.in_frame(frame);
                    for (word, mask, done) in (Span { start: to, ..from }).in_frame(frame).pieces()
                    {
                        let bits = from.chunk(&self.store.memory, done) << mask.trailing_zeros();
                        self.store.publish(Patch { word, mask, bits });
                    }
                }
                Instruction::Drive { reference, value, mask, timing } => {
                    let target = Reference::load(memory, frame + reference);
                    done += self.drive(runner.task, frame, target, (value, mask), timing);
                }
                Instruction::JumpUnless { condition, to } => {
                    if memory[(frame + condition) as usize] == 0 {
                        at.next = to;
                    }
                }
                Instruction::Jump(to) => at.next = to,
                Instruction::Call(ref call) => {
                    calls.push((at, call));
                    at = self.enter(call, frame, calls.len())?;
                }
                Instruction::Return(ref values) => {
                    let Some((caller, call)) = calls.pop() else { break Stop::Halt };
                    self.hand_over(values, frame, &call.results, caller.frame);
                    self.spare_frames[call.unit as usize].push(frame);
                    at = caller;
                }
                Instruction::Service(ref service) => {
                    done += work::of_strings(service, &self.texts, &memory[frame as usize..]);
                    self.serve(id, runner, service, frame)?;
                }
                Instruction::Wait(ref wait) => break Stop::Wait(wait),
                Instruction::Halt => break Stop::Halt,
                Instruction::Unreachable => break Stop::Unreachable,
            }
        };
        if !matches!(stop, Stop::Wait(_)) {
            while let Some((caller, call)) = calls.pop() {
                self.spare_frames[call.unit as usize].push(at.frame);
                at = caller;
            }
            at.next = runner.task.entry;
        }
        runner.cursor = at;
        self.work += done;
        Ok(stop)
    }

    fn endless(&self, runner: &Runner) -> Box<Diagnostic> {
        let mut error = work::exhausted(
            &self.program.limits,
            runner.task.loc,
            "this code has not waited or ended",
        );
        error.module = Some(self.scopes[runner.scope as usize].module);
        error
    }

    fn load(&mut self, id: u32, task: &Task, to: Span, from: Reference, reading: Reading) {
        if reading != Reading::Plain && !from.private && task.role.settles() {
            for (word, mask, _) in from.span.pieces() {
                let mask = if reading == Reading::Before {
                    mask
                } else {
                    self.store.unwritten(word, mask)
                };
                if mask != 0 {
                    self.store.wakes.also_watch(word, mask, id);
                }
            }
        }
        match reading {
            Reading::Before => self.store.as_before(|memory| to.copy_from(memory, from.span)),
            _ => to.copy_from(&mut self.store.memory, from.span),
        }
    }

    /// Gives the work that it took.
    fn drive(
        &mut self,
        task: &Task,
        frame: u32,
        target: Reference,
        (value, mask): (u32, Option<u32>),
        timing: Timing,
    ) -> u64 {
        let store = &mut self.store;
        let operand = |word: u32| Slot { word: frame + word, width: target.span.width }.span();
        let (delay, blocking) = match timing {
            Timing::After(time) => {
                let time = (frame + time) as usize;
                (if task.timed { store.memory[time] } else { 0 }, store.memory[time + 1] != 0)
            }
            _ => (0, timing == Timing::Blocking),
        };
        // The value may lie in the target, so all of it is read before any is written.
        let first = store.deferred.len();
        store.deferred.extend(target.span.patches(&store.memory, operand(value)));
        let words = (store.deferred.len() - first) as u64;
        if let Some(mask) = mask {
            let enables = target.span.patches(&store.memory, operand(mask));
            store.deferred[first..]
                .iter_mut()
                .zip(enables)
                .for_each(|(patch, on)| patch.mask &= on.bits);
        }
        if blocking {
            while store.deferred.len() > first
                && let Some(patch) = store.deferred.pop()
            {
                if target.private { _ = patch.apply(&mut store.memory) } else { store.write(patch) }
            }
        } else if !store.is_shared((target.span.start / 64) as u32) {
            // A call's variable is gone before the write could be seen.
            store.deferred.truncate(first);
        } else if delay > 0 {
            let due = self.agenda.entry(self.now.saturating_add(delay)).or_default();
            due.writes.extend(store.deferred.drain(first..));
        }
        words * if blocking { work::WRITTEN_WORD } else { work::PENDING_WORD }
    }

    /// The start of a call, which is number `depth` of those in progress.
    pub(super) fn enter(&mut self, call: &Call, caller: u32, depth: usize) -> Outcome<Cursor<'p>> {
        let (code, limit) =
            (&self.program.units[call.unit as usize], self.program.limits.recursion);
        let memory = &mut self.store.memory;
        let frame = match self.spare_frames[call.unit as usize].pop() {
            _ if depth > limit as usize => {
                let error = past_limit(call.loc, format!("calls nest more than {limit} deep"));
                return Err(error.with_help("`--recursion-limit` raises the limit").into());
            }
            Some(frame) => frame,
            None if memory.len() as u64 + code.layout.size > 2 * MAX_WORDS => {
                return Err(past_limit(
                    call.loc,
                    "the calls in progress take too much memory".into(),
                ));
            }
            None => {
                let frame = memory.len();
                memory.resize(frame + code.layout.size as usize, 0);
                code.layout.fill(&mut memory[frame..]);
                frame as u32
            }
        };
        self.hand_over(&call.arguments, caller, &code.inputs, frame);
        Ok(Cursor { code, frame, next: 0 })
    }

    fn hand_over(&mut self, values: &[Slot], source: u32, slots: &[Slot], target: u32) {
        for (from, to) in values.iter().zip(slots) {
            to.span()
                .in_frame(target)
                .copy_from(&mut self.store.memory, from.span().in_frame(source));
        }
    }

    fn serve(&mut self, id: u32, runner: &Runner, service: &Service, frame: u32) -> Outcome {
        let memory = &self.store.memory[frame as usize..];
        let string = |slot: Slot| self.texts.get(slot.index(memory));
        let mut report = |event| {
            self.events.push((id, event));
            Ok(())
        };
        let (to, value) = match service {
            Service::Print(text) => return report(Event::Print(string(*text).to_owned())),
            &Service::Finish { success } => return report(Event::Finish { success }),
            Service::Violation(error) => return report(Event::Violation(Box::new(error.clone()))),
            Service::Now { to } => (to, Bits::from_u64(64, self.now)),
            Service::Text { to, meaning, operands } => {
                match self.on_texts(meaning, operands, memory, runner.scope as usize) {
                    Some(Datum::Text(text)) => {
                        let number = self.texts.add(text.into_owned()).ok_or_else(|| {
                            let most = MAX_TEXT_BYTES >> 20;
                            past_limit(
                                runner.task.loc,
                                format!("the design has made over {most} MiB of strings"),
                            )
                        })?;
                        (to, Bits::from_u64(64, number))
                    }
                    Some(Datum::Number(number)) => (to, number),
                    None => (to, Bits::zero(to.width)),
                }
            }
            Service::ReadMem { to, how, ty, operands, loc } => {
                let values: Vec<Bits> =
                    operands[1..].iter().map(|slot| slot.span().read(memory)).collect();
                let (file, contents, bounds) = (string(operands[0]), &values[0], &values[1..]);
                (
                    to,
                    self.files.load(&MemoryLoad {
                        how,
                        file,
                        ty: *ty,
                        contents,
                        bounds,
                        loc: *loc,
                    })?,
                )
            }
        };
        to.span().in_frame(frame).write(&mut self.store.memory, &value);
        Ok(())
    }

    fn on_texts(
        &self,
        meaning: &Meaning,
        operands: &[(Slot, bool)],
        frame: &[u64],
        scope: usize,
    ) -> Option<Datum<'static>> {
        if *meaning == Meaning::InstancePath {
            let path = match self.scopes[scope] {
                Scope { parent: None, name, .. } => name.to_string(),
                Scope { parent: Some(parent), name, .. } => {
                    format!("{}.{}", self.scopes[0].name, dotted(&self.scopes, parent, &name))
                }
            };
            return Some(Datum::Text(path.into()));
        }
        let datum = |&(slot, is_text): &(Slot, bool)| match is_text {
            true => Datum::Text(self.texts.get(slot.index(frame)).into()),
            false => Datum::Number(slot.read(frame)),
        };
        meaning.apply(&operands.iter().map(datum).collect::<Vec<_>>(), MAX_TEXT_BYTES)
    }
}

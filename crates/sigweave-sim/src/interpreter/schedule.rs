//! The rest of a step: start-up, rounds of triggered processes, and the passing of time.

use sigweave_ir::UnitKind;

use super::Interpreter;
use super::code::{Call, Reference, Role, Wait};
use super::execute::{Calls, Runner, Stop};
use super::work;
use crate::simulator::oscillation;
use crate::words::Patch;
use crate::{Event, Outcome};

/// The state of a task that runs as it is written, from one wait to the next.
#[derive(Default)]
pub(super) struct Process<'p> {
    calls: Calls<'p>,
    /// The bits that it waits on, as they were when it began to.
    observed: Vec<Patch>,
    timeout: Option<u64>,
}

impl<'p> Interpreter<'p> {
    pub(super) fn start_up(&mut self) -> Outcome {
        self.start_globals()?;
        for role in [
            Role::Logic,
            Role::Start,
            Role::Continuous,
            Role::Initial,
            Role::Controls,
            Role::Triggered,
        ] {
            let before = std::mem::replace(&mut self.begun, role);
            for id in 0..self.runners.len() as u32 {
                let own = self.runners[id as usize].task.role;
                if own.settles() && (own == role || (before < own && own < role)) {
                    self.machine.store.wakes.wake(id);
                } else if own == role {
                    self.activate(id)?;
                    // Each start value may depend on those before it.
                    if role != Role::Triggered {
                        self.commit();
                        self.settle()?;
                    }
                }
            }
            self.writes.append(&mut self.late_writes);
            self.commit();
            self.settle()?;
        }
        self.run_until_still()
    }

    fn start_globals(&mut self) -> Outcome {
        let program = self.machine.program;
        for (index, unit) in program.design.units.values().enumerate() {
            if let (UnitKind::GlobalSignal, [task]) = (unit.kind, &program.units[index].tasks[..]) {
                let call =
                    Call { unit: index as u32, arguments: vec![], results: vec![], loc: unit.loc };
                let cursor = self.machine.enter(&call, 0, 0)?;
                self.machine.run(0, &mut Runner { task, scope: 0, cursor }, &mut self.calls)?;
                let start = cursor.code.outputs[0].span().in_frame(cursor.frame);
                self.machine.globals[index].copy_from(&mut self.machine.store.memory, start);
            }
        }
        Ok(())
    }

    /// Runs a process to its next wait, and holds its writes back for `commit`.
    fn activate(&mut self, id: u32) -> Outcome {
        let runner: &mut Runner<'p> = &mut self.runners[id as usize];
        let calls = &mut self.processes[(id - self.settling) as usize].calls;
        let resumes = runner.cursor.next != runner.task.entry || !calls.is_empty();
        let mut stop = self.machine.run(id, runner, calls)?;
        if matches!(stop, Stop::Unreachable) {
            self.cut_short = true;
            let ends =
                self.machine.events.iter().any(|(_, event)| matches!(event, Event::Finish { .. }));
            if resumes && !ends {
                stop = self.machine.run(id, runner, calls)?;
            }
        }
        match stop {
            Stop::Wait(wait) => self.suspend(id, wait),
            Stop::Halt | Stop::Unreachable => self.suspend(id, &Wait::default()),
        }
        if self.begun == Role::Initial {
            self.late_writes.append(&mut self.machine.store.deferred);
        }
        self.machine.store.withdraw(&mut self.writes);
        Ok(())
    }

    fn suspend(&mut self, id: u32, wait: &Wait) {
        let process = &mut self.processes[(id - self.settling) as usize];
        let (frame, store) = (self.runners[id as usize].cursor.frame, &mut self.machine.store);
        let mut count = 0;
        for &reference in &wait.observed {
            let target = Reference::load(&store.memory, frame + reference);
            for (word, mask, _) in target.span.pieces().filter(|_| !target.private) {
                let seen = Patch { word, mask, bits: store.memory[word as usize] };
                match process.observed.get_mut(count) {
                    Some(before) if (before.word, before.mask) == (word, mask) => *before = seen,
                    _ => {
                        process.observed.truncate(count);
                        process.observed.push(seen);
                        store.wakes.also_watch(word, mask, id);
                    }
                }
                count += 1;
            }
        }
        process.observed.truncate(count);
        let delay = wait.delay.map(|word| store.memory[(frame + word) as usize]);
        process.timeout = delay.map(|delay| self.machine.now.saturating_add(delay));
        if let Some(time) = process.timeout {
            self.machine.agenda.entry(time).or_default().timeouts.push(id);
        }
    }

    fn commit(&mut self) {
        self.writes.drain(..).for_each(|patch| self.machine.store.publish(patch));
        self.collect_events();
    }

    pub(super) fn collect_events(&mut self) {
        for (_, event) in self.machine.events.drain(..) {
            self.finished |= matches!(event, Event::Finish { .. });
            self.events.push(event);
        }
    }

    /// Settles, and then runs the processes that were triggered. Tells whether there were any.
    fn round(&mut self) -> Outcome<bool> {
        self.settle()?;
        let (mut from, mut any) = (self.settling, false);
        while !self.finished
            && let Some(id) = self.machine.store.wakes.take_woken(from, self.runners.len() as u32)
        {
            from = id + 1;
            let (process, memory) =
                (&self.processes[(id - self.settling) as usize], &self.machine.store.memory);
            if process
                .observed
                .iter()
                .any(|seen| (seen.bits ^ memory[seen.word as usize]) & seen.mask != 0)
            {
                self.activate(id)?;
                any = true;
            }
        }
        self.commit();
        Ok(any)
    }

    pub(super) fn run_until_still(&mut self) -> Outcome {
        for _ in 0..self.pass_limit as usize + self.processes.len() {
            if !self.round()? {
                return Ok(());
            }
        }
        Err(oscillation(self, |interpreter| interpreter.round().map(drop)))
    }

    /// The next time at which something is due.
    pub(super) fn next_time(&self) -> Option<u64> {
        self.machine.agenda.keys().next().copied().filter(|_| !self.finished)
    }

    /// Does all that is due at `time`.
    pub(super) fn run_time(&mut self, time: u64) -> Outcome {
        self.machine.now = time;
        let (limits, earlier) = (self.machine.program.limits, self.machine.work);
        while let Some(mut due) = self.machine.agenda.remove(&time).filter(|_| !self.finished) {
            if self.machine.work - earlier > work::allowed(&limits) {
                let loc = self.machine.program.design.units[&self.machine.scopes[0].module].loc;
                return Err(work::exhausted(&limits, loc, "no time has passed"));
            }
            due.timeouts.sort_unstable();
            due.timeouts.dedup();
            for id in due.timeouts {
                if self.processes[(id - self.settling) as usize].timeout == Some(time) {
                    self.activate(id)?;
                }
            }
            self.writes.append(&mut due.writes);
            self.commit();
            self.run_until_still()?;
        }
        Ok(())
    }

    pub(super) fn run_finals(&mut self) -> Outcome {
        for id in self.settling..self.runners.len() as u32 {
            if self.runners[id as usize].task.role == Role::Final {
                self.activate(id)?;
                self.commit();
            }
        }
        Ok(())
    }
}

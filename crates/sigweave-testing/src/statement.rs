//! Random statements. Every loop counts to a constant bound.

use crate::types::{Ty, Typed};
use crate::writer::{Target, Writer};

const COUNTER_WIDTH: u32 = 4;
pub(crate) const COUNTER: Ty = Ty::Int(COUNTER_WIDTH);

impl Writer<'_> {
    /// The delays that drives name, which each unit defines for itself.
    pub(crate) fn delays(&mut self) {
        self.line("%now = llhd.constant_time <0ns, 0d, 1e>");
        self.line("%later = llhd.constant_time <0ns, 1d, 0e>");
    }

    pub(crate) fn drive(&mut self, target: &Target, value: &Typed, enable: Option<Typed>) {
        let delay = if target.blocking { "%now" } else { "%later" };
        let enable = enable.map_or(String::new(), |enable| format!(" if {enable}"));
        self.line(format!(
            "llhd.drv {}, {value} after {delay}{enable} : {}",
            target.reference, value.ty
        ));
    }

    /// Declares a signal or a variable.
    pub(crate) fn declare(&mut self, start: &Typed) -> Typed {
        let name = self.fresh("%s");
        self.line(format!("{name} = llhd.sig {start} : {}", start.ty));
        Typed { name, ty: start.ty.clone() }
    }

    /// Lets the code that follows read and write `reference`.
    pub(crate) fn adopt(&mut self, reference: &Typed) {
        self.scope.signals.push(reference.clone());
        self.scope.targets.push(Target { reference: reference.clone(), blocking: true });
    }

    pub(crate) fn statements(&mut self, depth: u32) {
        self.nested(|w| (0..=w.choose(3)).for_each(|_| w.statement(depth)));
    }

    fn statement(&mut self, depth: u32) {
        let below = depth.saturating_sub(1);
        match self.choose(if depth == 0 { 7 } else { 18 }) {
            4 => {
                let ty = self.ty(1);
                let start = self.value(&ty, 1);
                let variable = self.declare(&start);
                self.adopt(&variable);
            }
            5 if self.scope.in_process => self.call_task(),
            7 => self.structured_branch(below),
            8 => self.structured_loop(below),
            _ if self.scope.structured => self.assignment(),
            6 | 9 if let Some(exit) = self.pick_from(|w| &w.scope.exits) => {
                let (leaves, next) = (self.condition(), self.fresh("^b"));
                self.line(format!("cf.cond_br {leaves}, {exit}, {next}"));
                self.label(next);
            }
            10..=12 => self.branch(below),
            13 => self.switch(below),
            14 | 15 => self.counted_loop(below),
            16 if let Some(counter) = self.scope.counter.clone() => {
                self.shared_loop(counter, below)
            }
            17 => self.loop_with_two_entries(below),
            _ => self.assignment(),
        }
    }

    fn assignment(&mut self) {
        let Some(target) = self.pick_from(|w| &w.scope.targets) else { return };
        let reference = self.projection(target.reference);
        let (value, enable) =
            (self.value(&reference.ty, 2), self.one_in(6).then(|| self.condition()));
        self.drive(&Target { reference, ..target }, &value, enable);
    }

    /// A task reads what it is given, so it is given only what may be read.
    fn call_task(&mut self) {
        let readable = |target: &&Target| {
            target.blocking
                && self.scope.signals.iter().any(|signal| signal.name == target.reference.name)
        };
        let targets: Vec<Target> = self.scope.targets.iter().filter(readable).cloned().collect();
        let Some(task) = self.pick_from(|w| &w.tasks) else { return self.assignment() };
        let ty = &task.inputs[0];
        let reference = match targets.into_iter().find(|target| target.reference.ty == *ty) {
            Some(target) => target.reference,
            None => {
                let start = self.value(ty, 0);
                let variable = self.declare(&start);
                self.adopt(&variable);
                variable
            }
        };
        let (name, value) = (task.name, self.value(ty, 1));
        self.line(format!(
            "llhd.call_coroutine {name}({reference}, {value}) : (!llhd.ref<{ty}>, {ty}) -> ()"
        ));
    }

    /// Writes `arms` as blocks that meet again, each handing over a value.
    fn arms(&mut self, arms: &[String], depth: u32) {
        let (join, ty) = (self.fresh("^b"), self.ty(0));
        for arm in arms {
            self.label(arm);
            if !self.one_in(4) {
                self.statements(depth);
            }
            let value = self.value(&ty, 0);
            self.line(format!("cf.br {join}({value} : {ty})"));
        }
        let merged = self.argument(ty);
        self.label(format!("{join}({merged}: {})", merged.ty));
        self.scope.values.push(merged);
    }

    fn branch(&mut self, depth: u32) {
        let (condition, [yes, no]) = (self.condition(), [(); 2].map(|()| self.fresh("^b")));
        self.line(format!("cf.cond_br {condition}, {yes}, {no}"));
        self.arms(&[yes, no], depth);
    }

    fn switch(&mut self, depth: u32) {
        let (selector, arms) = (self.value(&Ty::Int(3), 1), [(); 3].map(|()| self.fresh("^b")));
        let [other, first, second] = &arms;
        self.line(format!(
            "cf.switch {selector} : i3, [default: {other}, 0: {first}, 1: {second}, 3: {first}]"
        ));
        self.arms(&arms, depth);
    }

    /// Goes to `body` while `count` is below a bound, and else to `done`.
    fn test(&mut self, count: &Typed, body: &str, done: &str) {
        let bound = self.choose(5);
        let bound = self.number(COUNTER_WIDTH, bound);
        let goes_on = self.compare("ult", count, &bound);
        self.line(format!("cf.cond_br {goes_on}, {body}, {done}"));
    }

    fn successor(&mut self, count: &Typed) -> Typed {
        let one = self.number(COUNTER_WIDTH, 1);
        self.binary("add", count, &one)
    }

    /// The test and the body of a loop. It ends in the block that steps, and gives the exit's label.
    fn loop_body(&mut self, count: &Typed, depth: u32) -> String {
        let [body, step, done] = [(); 3].map(|()| self.fresh("^b"));
        self.test(count, &body, &done);
        self.label(body);
        self.nested(|w| {
            w.scope.values.push(count.clone());
            w.scope.exits.extend([step.clone(), done.clone()]);
            w.statements(depth);
        });
        self.line(format!("cf.br {step}"));
        self.label(step);
        done
    }

    fn counted_loop(&mut self, depth: u32) {
        let (head, count, zero) =
            (self.fresh("^b"), self.argument(COUNTER), self.number(COUNTER_WIDTH, 0));
        self.line(format!("cf.br {head}({zero} : {COUNTER})"));
        self.label(format!("{head}({count}: {COUNTER})"));
        let (done, next) = (self.loop_body(&count, depth), self.successor(&count));
        self.line(format!("cf.br {head}({next} : {COUNTER})"));
        self.label(done);
    }

    fn shared_loop(&mut self, counter: Typed, depth: u32) {
        let target = Target { reference: counter.clone(), blocking: true };
        let (head, zero) = (self.fresh("^b"), self.number(COUNTER_WIDTH, 0));
        self.drive(&target, &zero, None);
        self.line(format!("cf.br {head}"));
        self.label(&head);
        let count = self.probe(&counter);
        let done = self.nested(|w| {
            w.scope.counter = None;
            w.loop_body(&count, depth)
        });
        let count = self.probe(&counter);
        let next = self.successor(&count);
        self.drive(&target, &next, None);
        self.line(format!("cf.br {head}"));
        self.label(done);
    }

    fn loop_with_two_entries(&mut self, depth: u32) {
        let [first, second, done] = [(); 3].map(|()| self.fresh("^b"));
        let (condition, zero) = (self.condition(), self.number(COUNTER_WIDTH, 0));
        self.line(format!(
            "cf.cond_br {condition}, {first}({zero} : {COUNTER}), {second}({zero} : {COUNTER})"
        ));
        for (block, other) in [(&first, &second), (&second, &first)] {
            let count = self.argument(COUNTER);
            self.label(format!("{block}({count}: {COUNTER})"));
            self.statements(depth.min(1));
            let next = self.successor(&count);
            self.test(&count, &format!("{other}({next} : {COUNTER})"), &done);
        }
        self.label(done);
    }

    fn structured_body(&mut self, depth: u32, ty: &Ty, arguments: &[Typed]) {
        self.nested(|w| {
            w.scope.structured = true;
            w.scope.values.extend_from_slice(arguments);
            w.statements(depth);
            let value = w.value(ty, 1);
            w.line(format!("scf.yield {value} : {ty}"));
        });
    }

    fn structured_branch(&mut self, depth: u32) {
        let (condition, ty) = (self.condition(), self.ty(0));
        let result = self.op(&ty, format!("scf.if {condition} -> ({ty}) {{"));
        for end in ["} else {", "}"] {
            self.structured_body(depth, &ty, &[]);
            self.line(end);
        }
        self.scope.values.push(result);
    }

    fn structured_loop(&mut self, depth: u32) {
        let (ty, bound) = (self.ty(0), self.choose(5));
        let [from, to, step] = [0, bound, 1].map(|number| self.number(COUNTER_WIDTH, number));
        let (start, count, carried) =
            (self.value(&ty, 0), self.argument(COUNTER), self.argument(ty.clone()));
        let head =
            format!("scf.for {count} = {from} to {to} step {step} iter_args({carried} = {start})");
        let result = self.op(&ty, format!("{head} -> ({ty}) : {COUNTER} {{"));
        self.structured_body(depth, &ty, &[count, carried]);
        self.line("}");
        self.scope.values.push(result);
    }
}

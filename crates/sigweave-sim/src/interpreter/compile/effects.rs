//! The operations that are not logic: texts, prints, assertions and memory files.

use sigweave_ir::{
    Assertion, AssertionKind, Diagnostic, Foreign, Meaning, Op, OpKind, Severity, code,
};

use super::Compiler;
use super::view::Storage;
use crate::interpreter::code::{Instruction, Service, Text};

impl Compiler<'_> {
    pub(super) fn service(&mut self, service: Service) {
        self.push(Instruction::Service(Box::new(service)));
    }

    pub(super) fn foreign(&mut self, op: &Op, foreign: &Foreign) {
        let operands = self.operands(&op.operands);
        let text = match (&foreign.meaning, &operands[..]) {
            (Meaning::Print | Meaning::Terminate { .. } | Meaning::Assertion(_), _)
                if self.task.quiet =>
            {
                return;
            }
            (Meaning::Print, &[text, ..]) => return self.service(Service::Print(text)),
            (&Meaning::Terminate { success }, _) => {
                return self.service(Service::Finish { success });
            }
            (Meaning::Assertion(assertion), _) => return self.assertion(op, assertion),
            (Meaning::ReadMem(how), [_, _, ..]) => {
                let (to, ty) =
                    (self.define(op.results[0], Storage::Private), self.body.ty(op.results[0]));
                return self.service(Service::ReadMem {
                    to,
                    how: how.clone(),
                    ty,
                    operands,
                    loc: op.loc,
                });
            }
            (&Meaning::Text(text), _) => Text::Literal(text),
            (&Meaning::FormatInteger(format), &[value]) => Text::Integer(value, format),
            (Meaning::FormatCharacter, &[value]) => Text::Character(value),
            (Meaning::IntegerToText, &[value]) => Text::Bytes(value),
            (Meaning::JoinText, _) => Text::Join(operands),
            (Meaning::InstancePath, _) => Text::InstancePath,
            _ => return self.meaningless(op),
        };
        let to = self.define(op.results[0], Storage::Private);
        self.service(Service::Text { to, text });
    }

    /// Checks a Boolean property here and now.
    pub(super) fn assertion(&mut self, op: &Op, assertion: &Assertion) {
        let what = match assertion.kind {
            _ if !self.body.ty(op.operands[0]).is_hardware() => return,
            AssertionKind::Cover => return,
            AssertionKind::Assert => "assertion",
            AssertionKind::Assume => "assumption",
        };
        let message = match assertion.label {
            Some(label) if !label.is_empty() => format!("{what} `{label}` does not hold"),
            _ => format!("an {what} does not hold"),
        };
        let mut violation =
            Diagnostic::error("assertion", op.loc, message).in_module(self.unit.name);
        violation.severity = Severity::Warning;
        let enable = assertion.has_enable.then(|| self.operand(op.operands[1]));
        let holds = self.operand(op.operands[0]);
        let fails = self.not(holds);
        self.when(enable, |c| c.when(Some(fails), |c| c.service(Service::Violation(violation))));
    }

    /// Gives zeros for an operation that cannot be run, and warns if they could matter.
    pub(super) fn meaningless(&mut self, op: &Op) {
        for &result in &op.results {
            self.define(result, Storage::Private);
        }
        let name = match &op.kind {
            OpKind::Foreign(foreign) => format!("`{}`", foreign.name),
            OpKind::Call(name) => format!("`{name}`, which has no body,"),
            _ => "this operation".to_owned(),
        };
        let gives_bits = op.results.iter().any(|&result| self.body.ty(result).is_hardware());
        let takes_signal =
            op.operands.iter().any(|&value| self.body.ty(value).referent().is_some());
        if (gives_bits || takes_signal) && !self.task.quiet {
            let message = format!("{name} cannot be simulated: it gives zero and changes nothing");
            let mut warning = Diagnostic::error(code::UNKNOWN_OPERATION, op.loc, message);
            warning.severity = Severity::Warning;
            self.code.warnings.push(warning.in_module(self.unit.name));
        }
    }
}

//! The custom syntax of branches, calls and structured control flow.

use sigweave_ir::{Loc, Name, OpKind, Type, TypeKind};

use super::operation::{Argument, Draft};
use super::scope::ValueName;
use super::{Claim, Reader, Result};
use crate::operations::ControlForm;

impl<'a> Reader<'a> {
    pub(super) fn control_syntax(
        &mut self,
        form: ControlForm,
        draft: &mut Draft<'a>,
    ) -> Result<()> {
        match form {
            ControlForm::Branch => self.successor(draft),
            ControlForm::CondBranch => {
                self.typed_operand(draft, Type::int(1))?;
                if self.eat_keyword("weights") {
                    self.skip_group(b'(')?;
                }
                (0..2).try_for_each(|_| self.expect(b',').and_then(|()| self.successor(draft)))
            }
            ControlForm::Switch => self.switch(draft),
            ControlForm::Call { coroutine } => {
                let callee = self.symbol()?;
                draft.op.kind = self.call(callee, coroutine);
                self.list(b"()", |reader| reader.operand(draft).map(drop))?;
                self.signature(draft)
            }
            ControlForm::Region => {
                self.keyword_dictionary(&mut draft.attributes)?;
                self.arrow_types(draft)?;
                self.eat_keyword("no_inline");
                self.keyword_dictionary(&mut draft.attributes)?;
                self.add_region(draft, None).map(drop)
            }
            ControlForm::If => self.if_else(draft),
            ControlForm::For => self.for_loop(draft),
            ControlForm::While => self.while_loop(draft),
            ControlForm::Condition => {
                self.expect(b'(')?;
                self.typed_operand(draft, Type::int(1))?;
                self.expect(b')')?;
                self.dictionary(&mut draft.attributes)?;
                self.typed_values(&mut draft.op.operands, &mut draft.attributes)
            }
        }
    }

    pub(super) fn call(&mut self, callee: Name, coroutine: bool) -> OpKind {
        self.refer(callee, if coroutine { Claim::Coroutine } else { Claim::Function });
        OpKind::Call(callee)
    }

    /// `-> T, U` or `-> (T, U)`, if that is next.
    fn arrow_types(&mut self, draft: &mut Draft) -> Result<()> {
        if self.eat_text("->") {
            draft.types = if self.peek() == b'(' { self.result_types()? } else { self.types()? };
        }
        Ok(())
    }

    fn switch(&mut self, draft: &mut Draft<'a>) -> Result<()> {
        let width = self.same_type(draft, 0)?.width();
        self.expect(b',')?;
        let mut cases = Vec::new();
        self.list(b"[]", |reader| {
            if draft.op.successors.is_empty() {
                reader.expect_keyword("default")?;
            } else {
                let literal = reader.expect_literal()?;
                cases.push(reader.literal_bits(literal, width)?);
            }
            reader.expect(b':')?;
            reader.successor(draft)
        })?;
        draft.op.kind = OpKind::Switch(cases.into());
        Ok(())
    }

    /// A region of one block, whose `scf.yield` may be left out.
    fn structured_region(&mut self, draft: &mut Draft, arguments: &[Argument<'a>]) -> Result<()> {
        let region = self.add_region(draft, Some(arguments))?;
        self.imply_yield(region, draft.op.loc);
        Ok(())
    }

    fn if_else(&mut self, draft: &mut Draft<'a>) -> Result<()> {
        self.typed_operand(draft, Type::int(1))?;
        self.arrow_types(draft)?;
        self.structured_region(draft, &[])?;
        if self.eat_keyword("else") {
            return self.structured_region(draft, &[]);
        }
        draft.op.regions.push(self.body.add_region());
        Ok(())
    }

    /// `%name = %operand`
    fn binding(&mut self, draft: &mut Draft) -> Result<(ValueName<'a>, Loc)> {
        let loc = self.loc();
        let name = self.value_name()?;
        self.expect(b'=')?;
        self.operand(draft).map(|_| (name, loc))
    }

    fn for_loop(&mut self, draft: &mut Draft<'a>) -> Result<()> {
        draft.op.kind = OpKind::For { unsigned: self.eat_keyword("unsigned") };
        let mut names = vec![self.binding(draft)?];
        for keyword in ["to", "step"] {
            self.expect_keyword(keyword)?;
            self.operand(draft)?;
        }
        if self.eat_keyword("iter_args") {
            names.extend(self.collect(b"()", |reader| reader.binding(draft))?);
            self.arrow_types(draft)?;
        }
        let counter = if self.eat(b':') { self.ty()? } else { Type::new(TypeKind::Index) };
        let types = [&[counter; 3], &draft.types[..]].concat();
        self.all_typed(&draft.op.operands, &types)?;
        self.structured_region(draft, &with_types(&names, &types[2..]))
    }

    fn while_loop(&mut self, draft: &mut Draft<'a>) -> Result<()> {
        let mut names = Vec::new();
        if self.peek() == b'(' {
            names = self.collect(b"()", |reader| reader.binding(draft))?;
        }
        self.signature(draft)?;
        let types: Vec<_> = draft.op.operands.iter().map(|&value| self.body.ty(value)).collect();
        self.add_region(draft, Some(&with_types(&names, &types)))?;
        self.expect_keyword("do")?;
        self.add_region(draft, None)?;
        self.keyword_dictionary(&mut draft.attributes)
    }
}

fn with_types<'a>(names: &[(ValueName<'a>, Loc)], types: &[Type]) -> Vec<Argument<'a>> {
    names.iter().zip(types).map(|(&(name, loc), &ty)| (name, ty, loc)).collect()
}

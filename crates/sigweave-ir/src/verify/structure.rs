//! Regions, blocks and terminators; where an operation may stand; and where a value may be used.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};

use super::arity::region_count;
use super::dominance::Dominance;
use super::shapes::mutable;
use super::{Check, Checker, require};
use crate::{BlockId, Body, Definition, Op, OpKind, RegionId, Type, UnitKind, Value};

/// What a region belongs to.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Unit(UnitKind),
    /// An operation, and the region's index in it.
    Op(&'a Op, usize),
}

/// A block, and a position in it: 0 for its arguments, and from 1 up for its operations.
type Place = (PackedOption<BlockId>, u32);

/// Where everything stands.
#[derive(Default)]
struct Layout {
    definitions: SecondaryMap<Value, Place>,
    regions: SecondaryMap<BlockId, PackedOption<RegionId>>,
    dominance: Dominance,
    /// The place of the operation that is being checked, in each region around it.
    open: SecondaryMap<RegionId, Place>,
}

enum Step<'a> {
    Region(RegionId, Owner<'a>),
    /// The operations of a block, from the given index on.
    Operations(BlockId, usize, Owner<'a>),
    Leave(RegionId),
}

impl Owner<'_> {
    fn is_graph(self) -> bool {
        matches!(self, Owner::Unit(UnitKind::Module | UnitKind::Loose))
    }

    fn has_one_block(self) -> bool {
        use OpKind::{For, If, Initial, While};
        self.is_graph()
            || matches!(self, Owner::Op(op, _) if matches!(op.kind, If | For { .. } | While | Initial))
    }

    fn admits(self, kind: &OpKind) -> bool {
        use OpKind as K;
        let (unit, op) = match self {
            Owner::Unit(kind) => (Some(kind), None),
            Owner::Op(op, index) => (None, Some((&op.kind, index))),
        };
        let waits = unit == Some(UnitKind::Coroutine) || matches!(op, Some((K::Process, _)));
        match kind {
            K::Instance(_)
            | K::Process
            | K::Combinational
            | K::Final
            | K::Initial
            | K::Register(_)
            | K::Latch(_)
            | K::Memory(_)
            | K::FirMem(_)
            | K::FirMemPort(_) => unit == Some(UnitKind::Module),
            K::Wait { .. } => waits,
            K::Halt => waits || matches!(op, Some((K::Final, _))),
            K::Condition => matches!(op, Some((K::While, 0))),
            K::Yield => {
                unit != Some(UnitKind::Loose)
                    && !matches!(op, Some((K::Process | K::Final, _) | (K::While, 0)))
            }
            K::Branch | K::CondBranch | K::Switch(_) | K::Unreachable => !self.has_one_block(),
            _ => true,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_unit(&mut self) {
        self.report(self.unit.loc, self.check_ports());
        let Some(mut layout) = self.lay_out() else { return };
        let mut steps = vec![Step::Region(Body::ROOT, Owner::Unit(self.unit.kind))];
        while let Some(step) = steps.pop() {
            match step {
                Step::Region(region, owner) => {
                    self.enter_region(region, owner, &mut layout, &mut steps)
                }
                Step::Operations(block, first, owner) => {
                    self.check_operations((block, first), owner, &mut layout, &mut steps)
                }
                Step::Leave(region) => layout.open[region] = Place::default(),
            }
        }
    }

    /// Gives `None` if the body is not a tree, since walking it might then never end.
    fn lay_out(&mut self) -> Option<Layout> {
        let body = self.body;
        let mut layout = Layout::default();
        layout.definitions.resize(body.values.len());
        let mut listed = EntitySet::with_capacity(body.ops.len());
        let mut pending = vec![Body::ROOT];
        while let Some(region) = pending.pop() {
            for &block in &body[region].blocks {
                let mut sound =
                    std::mem::replace(&mut layout.regions[block], region.into()).is_none();
                let mut define = |values: &[Value], definition, position| {
                    values.iter().all(|&value| {
                        let earlier = std::mem::replace(
                            &mut layout.definitions[value],
                            (block.into(), position),
                        );
                        earlier.0.is_none() && body[value].definition == definition
                    })
                };
                sound &= define(&body[block].arguments, Definition::Argument(block), 0);
                for (position, &op) in (1..).zip(&body[block].ops) {
                    sound &= !listed.contains(op)
                        && define(&body[op].results, Definition::Result(op), position);
                    listed.insert(op);
                    pending.extend(&body[op].regions);
                }
                if !sound {
                    let problem = "a block, an operation or a value is listed twice, or not where it is defined";
                    self.report(self.unit.loc, Err(problem.into()));
                    return None;
                }
            }
        }
        Some(layout)
    }

    fn enter_region(
        &mut self,
        region: RegionId,
        owner: Owner<'a>,
        layout: &mut Layout,
        steps: &mut Vec<Step<'a>>,
    ) {
        let blocks = &self.body[region].blocks;
        let loc = if let Owner::Op(op, _) = owner { op.loc } else { self.unit.loc };
        self.report(loc, self.check_entry(blocks, owner));
        if let [entry, _, ..] = blocks[..] {
            layout
                .dominance
                .add_region(self.body, entry, |block| layout.regions[block] == region.into());
        }
        if !matches!(owner, Owner::Unit(UnitKind::Loose)) {
            for last in blocks.iter().map(|&block| self.body.terminator(block)) {
                let ends = last.is_some_and(|op| op.kind.is_terminator());
                self.report(
                    last.map_or(loc, |op| op.loc),
                    require(ends, "the block does not end in a terminator"),
                );
            }
        }
        steps.push(Step::Leave(region));
        steps.extend(blocks.iter().rev().map(|&block| Step::Operations(block, 0, owner)));
    }

    fn check_entry(&self, blocks: &[BlockId], owner: Owner) -> Check {
        let Some(&entry) = blocks.first() else {
            let optional = match owner {
                Owner::Op(op, index) => {
                    op.kind == OpKind::If && index == 1 && op.results.is_empty()
                }
                Owner::Unit(_) => true,
            };
            return require(optional, "a region of the operation has no block");
        };
        require(blocks.len() == 1 || !owner.has_one_block(), "the region must have one block")?;
        let wanted: Vec<Type> = match owner {
            Owner::Unit(_) => self.unit.inputs().map(|port| port.ty).collect(),
            Owner::Op(op, index) => match (&op.kind, index) {
                (OpKind::For { .. }, _) => self.types(&op.operands).skip(2).collect(),
                (OpKind::While, 0) => self.types(&op.operands).collect(),
                (OpKind::While, _) => self.types(&op.results).collect(),
                (OpKind::Initial, _) => self.types(&op.operands).map(mutable).collect(),
                _ => Vec::new(),
            },
        };
        self.are("the region's arguments", &self.body[entry].arguments, wanted.into_iter())
    }

    /// Stops after an operation with regions, so that those are checked while its place is open.
    fn check_operations(
        &mut self,
        (block, first): (BlockId, usize),
        owner: Owner<'a>,
        layout: &mut Layout,
        steps: &mut Vec<Step<'a>>,
    ) {
        let (body, region) = (self.body, layout.regions[block].unwrap());
        let ops = &body[block].ops;
        for (index, op) in ops.iter().map(|&op| &body[op]).enumerate().skip(first) {
            let position = if owner.is_graph() { u32::MAX } else { index as u32 + 1 };
            layout.open[region] = (block.into(), position);
            let mut check = require(
                owner.admits(&op.kind),
                "the operation cannot stand in this kind of region",
            )
            .and_then(|()| op.uses().try_for_each(|value| self.check_use(value, layout)))
            .and_then(|()| self.check_signature(op));
            if op.kind.is_terminator() {
                check = check
                    .and(require(
                        index + 1 == ops.len(),
                        "a terminator must be the last in its block",
                    ))
                    .and_then(|()| self.check_exit(op, owner))
                    .and_then(|()| self.check_successors(op, region, layout));
            }
            self.report(op.loc, check);
            if !op.regions.is_empty() && op.regions.len() == region_count(&op.kind) {
                steps.push(Step::Operations(block, index + 1, owner));
                let regions = op.regions.iter().enumerate().rev();
                return steps.extend(
                    regions.map(|(index, &inner)| Step::Region(inner, Owner::Op(op, index))),
                );
            }
        }
    }

    #[inline]
    fn check_use(&self, value: Value, layout: &Layout) -> Check {
        let (home, defined_at) = layout.definitions[value];
        let visible = home.expand().is_some_and(|home| {
            let (block, used_at) = layout.open[layout.regions[home].unwrap()];
            block.expand().is_some_and(|block| {
                if block == home {
                    defined_at < used_at
                } else {
                    layout.dominance.dominates(home, block)
                }
            })
        });
        if visible {
            return Ok(());
        }
        let operand =
            self.body[value].name.map_or("an operand".into(), |name| format!("`%{name}`"));
        Err(format!("{operand} is not defined on every path to this use"))
    }

    fn check_successors(&self, op: &Op, region: RegionId, layout: &Layout) -> Check {
        op.successors.iter().try_for_each(|successor| {
            require(
                layout.regions[successor.block] == region.into(),
                "a branch leaves its region",
            )?;
            require(
                successor.block != self.body[region].blocks[0],
                "a branch leads to the first block of its region",
            )?;
            self.are(
                "values for the block",
                &successor.arguments,
                self.types(&self.body[successor.block].arguments),
            )
        })
    }

    /// Checks the values that a terminator hands to the owner of its region.
    fn check_exit(&self, op: &Op, owner: Owner) -> Check {
        let values = match op.kind {
            OpKind::Wait { yields, .. } => &op.operands[..yields as usize],
            OpKind::Condition => &op.operands[1..],
            OpKind::Halt | OpKind::Yield => &op.operands[..],
            _ => return Ok(()),
        };
        let what = "values given here";
        match owner {
            Owner::Unit(_) if op.kind != OpKind::Yield => {
                self.are(what, values, std::iter::empty())
            }
            Owner::Unit(_) => self.are(what, values, self.unit.outputs().map(|port| port.ty)),
            Owner::Op(outer, 1) if outer.kind == OpKind::While => {
                self.are(what, values, self.types(&outer.operands))
            }
            Owner::Op(outer, _) if outer.kind == OpKind::Initial => {
                self.are(what, values, self.types(&outer.results).map(mutable))
            }
            Owner::Op(outer, _) => self.are(what, values, self.types(&outer.results)),
        }
    }
}

//! Names for values and blocks that are legal and unique in their unit.

use std::cell::Cell;
use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use sigweave_ir::{BlockId, Body, Name, OpKind, RegionId, Unit, UnitKind, Value};

use crate::read::is_named;

/// Hands out names, adding a number to one that is taken.
#[derive(Default)]
pub(super) struct Uniquer {
    /// Each name that is taken, and the last number that was tried after it.
    taken: FxHashMap<Name, u32>,
}

fn legal(name: Name) -> Name {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_$.-".contains(c);
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.chars().all(allowed) {
        return name;
    }
    let rest = name.chars().map(|c| if allowed(c) { c } else { '_' });
    Name::from(&(!starts_well).then_some('_').into_iter().chain(rest).collect::<String>())
}

impl Uniquer {
    pub(super) fn name(&mut self, wanted: Name) -> Name {
        let stem = legal(wanted);
        let mut name = stem;
        while self.taken.contains_key(&name) {
            let tried = self.taken.entry(stem).or_default();
            *tried += 1;
            name = Name::from(&format!("{stem}_{tried}"));
        }
        self.taken.insert(name, 0);
        name
    }
}

/// A value with no name gets its number when it is first written, so numbers follow the text.
pub(super) struct Names<'a> {
    values: Vec<Cell<Slot>>,
    blocks: Vec<u32>,
    next_number: &'a Cell<u32>,
}

#[derive(Clone, Copy)]
enum Slot {
    Unwritten,
    Named(Name),
    Numbered(u32),
}

/// How a value is written.
#[derive(Clone, Copy)]
pub(super) enum Label<'a> {
    Value(&'a Names<'a>, Value),
    /// A value that is only in the text.
    Helper(u32),
}

/// The values that have names, in the order in which they get to pick.
fn wanted_names(unit: &Unit) -> Vec<(Value, Name)> {
    let body = &unit.body;
    let own = |&value: &Value| Some((value, body[value].name?));
    let arguments =
        |region: RegionId| body[region].blocks.iter().flat_map(|&block| &body[block].arguments);
    let mut wanted: Vec<_> = match unit.kind {
        UnitKind::Loose => return Vec::new(),
        UnitKind::Module => {
            arguments(Body::ROOT).copied().zip(unit.inputs().map(|port| port.name)).collect()
        }
        _ => arguments(Body::ROOT).filter_map(own).collect(),
    };
    for op in body.walk(Body::ROOT).map(|op| &body[op]) {
        match &op.kind {
            OpKind::Constant(_) | OpKind::ConstantTime(_) => {}
            kind if is_named(kind) && !matches!(kind, OpKind::Instance(_)) => {
                wanted.extend(op.results.iter().copied().zip(op.name));
            }
            _ => wanted.extend(op.results.iter().filter_map(own)),
        }
        wanted.extend(op.regions.iter().flat_map(|&region| arguments(region)).filter_map(own));
    }
    wanted
}

impl<'a> Names<'a> {
    pub(super) fn new(unit: &Unit, next_number: &'a Cell<u32>) -> Names<'a> {
        let body = &unit.body;
        let values = vec![Cell::new(Slot::Unwritten); body.values.len()];
        let mut uniquer = Uniquer::default();
        for (value, name) in wanted_names(unit) {
            values[value.as_u32() as usize].set(Slot::Named(uniquer.name(name)));
        }
        let mut blocks = vec![0; body.blocks.len()];
        let inner = body.walk(Body::ROOT).flat_map(|op| body[op].regions.iter().copied());
        for region in inner.chain([Body::ROOT]) {
            (0..)
                .zip(&body[region].blocks)
                .for_each(|(number, block)| blocks[block.as_u32() as usize] = number);
        }
        Names { values, blocks, next_number }
    }

    pub(super) fn value(&self, value: Value) -> Label<'_> {
        Label::Value(self, value)
    }

    pub(super) fn name(&self, value: Value) -> Option<Name> {
        if let Slot::Named(name) = self.values[value.as_u32() as usize].get() {
            Some(name)
        } else {
            None
        }
    }

    fn number(&self) -> u32 {
        self.next_number.replace(self.next_number.get() + 1)
    }

    pub(super) fn fresh(&self) -> Label<'_> {
        Label::Helper(self.number())
    }

    pub(super) fn block(&self, block: BlockId) -> impl Display {
        let number = self.blocks[block.as_u32() as usize];
        fmt::from_fn(move |f| write!(f, "^bb{number}"))
    }
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("%")?;
        let number = match *self {
            Label::Helper(number) => number,
            Label::Value(names, value) => {
                let slot = &names.values[value.as_u32() as usize];
                let number = match slot.get() {
                    Slot::Named(name) => return f.write_str(&name),
                    Slot::Numbered(number) => number,
                    Slot::Unwritten => names.number(),
                };
                slot.set(Slot::Numbered(number));
                number
            }
        };
        f.write_str(itoa::Buffer::new().format(number))
    }
}

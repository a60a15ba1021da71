//! What the evaluator knows about SSA values, variables and the leaves of its graph.

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::entity_impl;
use sigweave_ir::{Diagnostic, Loc, Name, Type, Value};
use sigweave_logic::{Net, Operator};
use sigweave_trace::Slice;
use smallvec::SmallVec;

use super::storage::View;
use super::{Evaluator, Mode, Refusal, refusal, steps};

/// Values that are not bits travel as leaves of this width, so that they merge like any other.
const HANDLE_WIDTH: u32 = 32;
/// How many signals one reference may stand for, depending on run-time conditions.
const MOST_CHOICES: usize = 4096;

/// Something that holds bits: a signal, a local variable, or state that the lowering adds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Variable(u32);
entity_impl!(Variable);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Root {
    /// A signal of this module.
    Signal(Value),
    /// A reference to a signal elsewhere: a port, or a result of an instance.
    Foreign(Value),
    Global(Name),
    /// A result of a process, or something that it remembers across a wait.
    Internal,
    /// Lasts for one run only.
    Local,
}

pub(crate) struct VariableData {
    pub(crate) root: Root,
    pub(crate) ty: Type,
    pub(crate) name: Option<Name>,
    pub(crate) loc: Loc,
    /// Its value when a run starts, once that has been asked for.
    pub(crate) current: Option<Net>,
    /// Whether code may read that value, and not only what it has just written.
    pub(crate) is_read: bool,
    /// Its value before any start-up code runs, once that has been asked for.
    pub(crate) declared_start: Option<Net>,
    /// The bits that level-sensitive code drives from start-up on, whose start value never shows.
    pub(crate) level_bits: Vec<Range<u32>>,
    pub(crate) has_non_blocking_write: bool,
}

/// A value that is not bits.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Handle {
    Place(Variable, Slice<Net>),
    BlockingDelay,
    Text(Name),
    /// Any other delay, a format, a float, or whatever else hardware cannot look into.
    Opaque,
}

/// What a leaf of the evaluator's graph stands for.
pub(crate) enum Source {
    Variable(Variable),
    /// A value of the module that is not logic over other values, such as an input.
    Outer,
    /// The value that this net had when the process last went to wait.
    Past(Net),
    Handle(Handle),
    /// The start value of a signal in another module.
    Inherited,
    Fault(Box<Diagnostic>),
    /// The zeros that a read outside a signal gives, kept apart for an observer.
    Outside,
    /// The output of a register, a latch or a memory that the lowering adds.
    Element,
}

/// What a frame has for an SSA value.
#[derive(Clone, Default)]
pub(super) enum Held {
    #[default]
    Unset,
    /// A value of the module whose operands are being looked up.
    Open,
    Net(Net),
    View(Rc<View>),
    /// The value is in this variable of the path's state.
    Carried(Variable),
}

type Choices = SmallVec<[(Net, Net); 1]>;

/// How many bits a value of this type takes in the graph.
pub(crate) fn net_width(ty: Type) -> u32 {
    if ty.is_hardware() { ty.width() } else { HANDLE_WIDTH }
}

impl VariableData {
    pub(crate) fn width(&self) -> u32 {
        net_width(self.ty)
    }
}

impl Evaluator<'_> {
    pub(crate) fn leaf(&mut self, source: Source, width: u32) -> Net {
        self.graph.leaf(self.sources.push(source), width)
    }

    pub(crate) fn source(&self, net: Net) -> Option<&Source> {
        self.graph.as_leaf(net).map(|leaf| &self.sources[leaf])
    }

    /// A value of type `ty` that hardware must not depend on.
    pub(crate) fn fault(&mut self, ty: Type, diagnostic: impl FnOnce() -> Diagnostic) -> Net {
        if !ty.is_hardware() {
            return self.handle(Handle::Opaque);
        }
        self.leaf(Source::Fault(Box::new(diagnostic())), ty.width())
    }

    pub(crate) fn add_variable(
        &mut self,
        root: Root,
        ty: Type,
        name: Option<Name>,
        loc: Loc,
    ) -> Variable {
        self.steps += steps::VARIABLE;
        self.variables.push(VariableData {
            root,
            ty,
            name,
            loc,
            current: None,
            is_read: false,
            declared_start: None,
            level_bits: Vec::new(),
            has_non_blocking_write: false,
        })
    }

    /// The one variable of `root`.
    pub(crate) fn variable_of(
        &mut self,
        root: Root,
        ty: Type,
        name: Option<Name>,
        loc: Loc,
    ) -> Variable {
        self.roots.get(&root).copied().unwrap_or_else(|| {
            let variable = self.add_variable(root, ty, name, loc);
            self.roots.insert(root, variable);
            variable
        })
    }

    /// The value that `variable` has when a run starts.
    pub(crate) fn current(&mut self, variable: Variable) -> Net {
        self.variables[variable].is_read |= self.mode != Mode::Outer;
        self.variables[variable].current.unwrap_or_else(|| {
            let net = self.leaf(Source::Variable(variable), self.variables[variable].width());
            *self.variables[variable].current.insert(net)
        })
    }

    pub(crate) fn handle(&mut self, handle: Handle) -> Net {
        self.handles.get(&handle).copied().unwrap_or_else(|| {
            let net = self.leaf(Source::Handle(handle.clone()), HANDLE_WIDTH);
            self.handles.insert(handle, net);
            net
        })
    }

    pub(crate) fn as_handle(&self, net: Net) -> Option<&Handle> {
        match self.source(net) {
            Some(Source::Handle(handle)) => Some(handle),
            _ => None,
        }
    }

    pub(crate) fn whole_place(&mut self, variable: Variable) -> Net {
        self.handle(Handle::Place(variable, Slice::whole(self.variables[variable].width())))
    }

    /// The handles that `net` may be, each after its condition. Exactly one condition holds.
    #[inline]
    pub(super) fn choices(&mut self, net: Net, loc: Loc) -> Result<Choices, Refusal> {
        match self.graph.operator(net) {
            Operator::Mux => self.branches(net, loc),
            _ => Ok([(Net::TRUE, net)].into()),
        }
    }

    fn branches(&mut self, net: Net, loc: Loc) -> Result<Choices, Refusal> {
        let mut choices = SmallVec::new();
        let mut pending: SmallVec<[(Net, Net); 2]> = SmallVec::from_slice(&[(Net::TRUE, net)]);
        while let Some((condition, net)) = pending.pop() {
            if let (Operator::Mux, &[select, yes, no]) = self.graph.view(net) {
                pending.push((self.graph.and_not(condition, select), no));
                pending.push((self.graph.and(condition, select), yes));
            } else if choices.len() < MOST_CHOICES {
                choices.push((condition, net));
            } else {
                let reason = format!("this reference is chosen in more than {MOST_CHOICES} ways");
                return Err(refusal(loc, reason));
            }
        }
        Ok(choices)
    }

    pub(super) fn held(&self, value: Value) -> &Held {
        &self.frames[self.frames.len() - 1].values[value]
    }

    pub(super) fn hold(&mut self, value: Value, held: Held) {
        let top = self.frames.len() - 1;
        if let Held::Carried(variable) = self.frames[top].values[value] {
            let net = self.force(held);
            self.store(variable, net);
        } else {
            self.frames[top].values[value] = held;
        }
    }

    pub(crate) fn define(&mut self, value: Value, net: Net) {
        self.hold(value, Held::Net(net));
    }

    /// The net of `value` on the current path.
    pub(crate) fn net(&mut self, value: Value) -> Net {
        let net = match *self.held(value) {
            Held::Net(net) => net,
            Held::Unset | Held::Open => self.outer(value),
            ref held => return self.force(held.clone()),
        };
        let is_outer = || self.frames.len() == 1 && self.usages.is_outer(value);
        if let Some(observer) = self.observer.as_mut().filter(|_| is_outer()) {
            observer.outer.insert(value);
        }
        if self.mode == Mode::StartUp && is_outer() { self.at_start(net) } else { net }
    }

    pub(crate) fn nets(&mut self, values: &[Value]) -> SmallVec<[Net; 4]> {
        let mut nets = SmallVec::new();
        values.iter().for_each(|&value| nets.push(self.net(value)));
        nets
    }

    pub(super) fn force(&mut self, held: Held) -> Net {
        match held {
            Held::Net(net) => net,
            Held::View(view) => self.read_view(&view),
            Held::Carried(variable) => self.load(variable),
            Held::Unset | Held::Open => Net::EMPTY,
        }
    }
}

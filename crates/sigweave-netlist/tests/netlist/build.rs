//! Short ways to put modules together.

use sigweave_ir::{Bits, Direction, Edge, Loc, Type};
use sigweave_netlist::{Cell, Leaf, Module, NamedNet, Net, Port, Register};

pub(crate) fn input(module: &mut Module, width: u32) -> Net {
    let net = module.add_cell(Cell::Input, width, Loc::NONE).1;
    port(module, Direction::Input, net);
    net
}

pub(crate) fn output(module: &mut Module, net: Net) {
    port(module, Direction::Output, net);
}

fn port(module: &mut Module, direction: Direction, net: Net) {
    let name = format!("p{}", module.ports.len()).into();
    let ty = Type::int(module.graph.width(net));
    module.ports.push(Port { name, direction, net, ty, loc: Loc::NONE });
}

pub(crate) fn name(module: &mut Module, name: &str, net: Net) {
    let ty = Type::int(module.graph.width(net));
    module.names.push(NamedNet { name: name.into(), net, ty, declared: true, loc: Loc::NONE });
}

/// A leaf whose cell is filled in later.
pub(crate) fn placeholder(module: &mut Module, width: u32) -> (Leaf, Net) {
    module.add_cell(Cell::Dropped, width, Loc::NONE)
}

pub(crate) fn register(clock: Net, data: Net, start: Bits) -> Register {
    Register {
        clock,
        edge: Edge::Rising,
        data,
        enable: Net::TRUE,
        reset: None,
        asynchronous: Vec::new(),
        start: Some(start),
    }
}

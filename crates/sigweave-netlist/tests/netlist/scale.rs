//! Inputs on which recursion would overflow the stack, and quadratic work would not end.

use sigweave_ir::BinaryOp::{Add, Xor};
use sigweave_ir::{Edge, Loc, WritePins};
use sigweave_netlist::{Cell, Module, Net, Operator};

use crate::build::*;

const MANY: u32 = 50_000;

#[test]
fn a_long_chain_through_wires_that_are_defined_later() {
    let mut module = Module::default();
    let data = input(&mut module, 8);
    let links: Vec<_> = (0..MANY).map(|_| placeholder(&mut module, 8)).collect();
    let last =
        links.iter().rev().zip([Add, Xor].iter().cycle()).fold(data, |before, (link, &op)| {
            module.cells[link.0].1 = Cell::Wire(module.graph.binary(op, before, data));
            link.1
        });
    let low = module.graph.slice(last, 0, 4);
    output(&mut module, low);
    module.optimise();
    assert_eq!(logic(&module).iter().filter(|&&(_, width)| width == 4).count(), MANY as usize);
}

#[test]
fn a_wide_vector_in_which_each_bit_feeds_the_next() {
    for word_wide in [false, true] {
        let mut module = Module::default();
        let (first, data) = (input(&mut module, 1), input(&mut module, MANY));
        let (leaf, vector) = placeholder(&mut module, MANY + 1);
        let step = if word_wide { MANY } else { 1 };
        let parts = (0..MANY).step_by(step as usize).map(|low| {
            let [a, b] = [vector, data].map(|net| module.graph.slice(net, low, step));
            module.graph.xor(a, b)
        });
        let parts: Vec<Net> = [first].into_iter().chain(parts).collect();
        module.cells[leaf].1 = Cell::Wire(module.graph.concat(parts));
        output(&mut module, vector);
        module.optimise();
        assert_eq!((wires(&module), logic(&module).len()), (0, MANY as usize));
    }
}

#[test]
fn a_memory_of_a_million_words_with_many_ports() {
    let mut module = Module::default();
    let [clock, data, mask] = [1, 32, 32].map(|width| input(&mut module, width));
    let mut address = || {
        let index = input(&mut module, 20);
        module.graph.not(index)
    };
    let read = address();
    let writes =
        (0..16).map(|_| WritePins { edge: Edge::Rising, clock, address: address(), data, mask });
    let memory = memory(1 << 20, 32, writes.collect());
    let contents = module.add_cell(memory, 32 << 20, Loc::NONE).1;
    let word = module.graph.index(contents, read, 32);
    let byte = module.graph.slice(word, 8, 8);
    output(&mut module, byte);
    module.optimise();
    assert_eq!(logic(&module), [(Operator::Read, 32)]);
}

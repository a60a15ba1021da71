//! Names, black boxes and the size limit of flattening.

use sigweave_ir::{Limits, code};
use sigweave_netlist::{Module, Netlist};

use crate::build::{input, instance, output};

/// A black box under `levels` modules, each of which has two of the one below in a row.
fn doubling(levels: u32) -> Netlist {
    let mut netlist = Netlist::default();
    let mut cell = Module { black_box: true, ..Module::default() };
    let pin = input(&mut cell, 4);
    output(&mut cell, pin);
    let mut below = netlist.modules.push(cell);
    for _ in 0..levels {
        let mut module = Module::default();
        let first = input(&mut module, 4);
        let last =
            ["a", "b"].iter().fold(first, |net, name| instance(&mut module, name, below, net, 4));
        output(&mut module, last);
        below = netlist.modules.push(module);
    }
    netlist.tops.push(below);
    netlist
}

#[test]
fn black_boxes_stay_and_names_get_paths() {
    let mut flat = doubling(2).flatten(&Limits::default()).unwrap();
    flat.modules.values_mut().for_each(Module::optimise);
    let top = &flat.modules[flat.tops[0]];
    let instances: Vec<&str> = top.instances.values().map(|it| it.name.as_str()).collect();
    assert_eq!(instances, ["a.a", "a.b", "b.a", "b.b"]);
    assert!(top.instances.values().all(|instance| flat.modules[instance.module].black_box));
    let names: Vec<&str> = top.names.iter().map(|named| named.name.as_str()).collect();
    assert_eq!(names, ["a.p0", "a.p1", "b.p0", "b.p1"]);
    assert_eq!(top.names[1].net, top.names[2].net);
}

#[test]
fn a_hierarchy_that_doubles_is_refused_before_it_is_copied() {
    for levels in [30, 200] {
        assert_eq!(doubling(levels).flatten(&Limits::default()).unwrap_err().code, code::LIMIT);
    }
}

#[test]
fn a_hierarchy_whose_paths_would_fill_memory_is_refused() {
    let mut netlist = doubling(0);
    for _ in 0..1000 {
        let mut module = Module::default();
        let first = input(&mut module, 4);
        let last = instance(&mut module, "a_long_instance_name", netlist.tops[0], first, 4);
        output(&mut module, last);
        netlist.tops = vec![netlist.modules.push(module)];
    }
    let limits = Limits { flattened_cells: 2000, ..Limits::default() };
    assert!(netlist.flatten(&limits).unwrap_err().message.contains("longer names"));
}

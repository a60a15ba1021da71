use sigweave_export::Report;
use sigweave_netlist::ModuleId;

use crate::{Build, chain, module, netlist, text};

/// `levels` modules, each with two instances of the one before, over a chain of three cells.
fn doubling(levels: u32) -> Report {
    let level = |below: u32| {
        let mut parent = module(&format!("level\x1b{below}"));
        let a = parent.input("a", 8);
        (0..2).for_each(|_| _ = parent.instance(ModuleId::from_u32(below), &[a]));
        parent
    };
    Report::new(&netlist(std::iter::once(chain("leaf", 3)).chain((0..levels).map(level))))
}

#[test]
fn totals_go_through_the_hierarchy_and_saturate() {
    let report = doubling(40);
    let leaf = report.modules.last().unwrap();
    assert_eq!((leaf.copies, leaf.own.cells, leaf.logic_depth), (1 << 40, 3, 3));
    assert_eq!(report.total.cells, 3 << 40);
    assert_eq!(doubling(70).total.cells, u64::MAX);
}

#[test]
fn a_table_escapes_control_characters() {
    let table = text(|out| doubling(1).write_table(out));
    assert!(table.contains(r"level\u{1b}0") && !table.contains('\x1b'), "{table}");
}

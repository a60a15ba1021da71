//! What a design is made of, by module and by clock, as a table or as JSON.

use std::io::{self, Write};

use cranelift_entity::SecondaryMap;
use serde::Serialize;
use sigweave_netlist::{ClockDomain, Clocks, ModuleId, Netlist, RootKind, Statistics};

/// The size of a design. Counts saturate.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Each module comes before those that it instantiates.
    pub modules: Vec<ModuleReport>,
    /// Everything under the tops.
    pub total: Counts,
    pub clock_domains: Vec<DomainReport>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ModuleReport {
    pub name: &'static str,
    pub top: bool,
    pub black_box: bool,
    /// How many times the module occurs under the tops.
    pub copies: u64,
    /// The most cells on one path inside the module.
    pub logic_depth: u32,
    pub own: Counts,
    /// One copy of the module, with everything below it.
    pub total: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub cells: u64,
    pub register_bits: u64,
    pub latch_bits: u64,
    pub memories: u64,
    pub memory_bits: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct DomainReport {
    pub clock: String,
    /// The module that `clock` is a name in.
    pub module: &'static str,
    /// `input`, `register`, `black box`, `logic` or `constant`.
    pub source: &'static str,
    /// How many such domains there are. The counts are those of one.
    pub copies: u64,
    pub rising_bits: u64,
    pub falling_bits: u64,
    pub gated_bits: u64,
    pub write_ports: u64,
}

impl Counts {
    fn columns(self) -> [u64; 5] {
        [self.cells, self.register_bits, self.latch_bits, self.memories, self.memory_bits]
    }

    fn plus(self, other: Counts) -> Counts {
        let [cells, register_bits, latch_bits, memories, memory_bits] =
            std::array::from_fn(|at| self.columns()[at].saturating_add(other.columns()[at]));
        Counts { cells, register_bits, latch_bits, memories, memory_bits }
    }
}

impl Report {
    pub fn new(netlist: &Netlist) -> Report {
        let copies = netlist.occurrences(&netlist.tops);
        let mut tops: SecondaryMap<ModuleId, bool> = SecondaryMap::new();
        netlist.tops.iter().for_each(|&top| tops[top] = true);
        let mut totals: SecondaryMap<ModuleId, Counts> = SecondaryMap::new();
        let mut modules = Vec::new();
        for (id, module) in &netlist.modules {
            let Statistics { cells, register_bits, latch_bits, memories, memory_bits, .. } =
                module.statistics();
            let own = Counts { cells, register_bits, latch_bits, memories, memory_bits };
            totals[id] =
                module.instances.values().map(|cell| totals[cell.module]).fold(own, Counts::plus);
            modules.push(ModuleReport {
                name: module.name.as_str(),
                top: tops[id],
                black_box: module.black_box,
                copies: copies[id],
                logic_depth: module.logic_depth(),
                own,
                total: totals[id],
            });
        }
        modules.reverse();
        let domains = Clocks::new(netlist).domains(&netlist.tops);
        Report {
            modules,
            total: netlist
                .tops
                .iter()
                .map(|&top| totals[top])
                .fold(Counts::default(), Counts::plus),
            clock_domains: domains
                .into_iter()
                .map(|domain| domain_report(netlist, domain))
                .collect(),
        }
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let numbers = |counts: Counts| counts.columns().map(|count| count.to_string());
        let heads = [
            "module",
            "copies",
            "cells",
            "register bits",
            "latch bits",
            "memories",
            "memory bits",
            "depth",
            "cells in all",
        ];
        let mut rows = vec![heads.map(str::to_owned).to_vec()];
        for module in &self.modules {
            let name = printable(module.name) + if module.black_box { " (black box)" } else { "" };
            let after = [module.logic_depth.to_string(), module.total.cells.to_string()];
            rows.push(
                [name, module.copies.to_string()]
                    .into_iter()
                    .chain(numbers(module.own))
                    .chain(after)
                    .collect(),
            );
        }
        rows.push(
            ["total".to_owned(), String::new()].into_iter().chain(numbers(self.total)).collect(),
        );
        write_rows(&rows, 1, out)?;
        if self.clock_domains.is_empty() {
            return Ok(());
        }
        let heads = [
            "clock",
            "in module",
            "source",
            "copies",
            "rising bits",
            "falling bits",
            "gated bits",
            "write ports",
        ];
        let mut rows = vec![heads.map(str::to_owned).to_vec()];
        for domain in &self.clock_domains {
            let counts = [
                domain.copies,
                domain.rising_bits,
                domain.falling_bits,
                domain.gated_bits,
                domain.write_ports,
            ];
            let names = [&domain.clock, domain.module, domain.source].map(printable);
            rows.push(names.into_iter().chain(counts.map(|count| count.to_string())).collect());
        }
        writeln!(out)?;
        write_rows(&rows, 3, out)
    }
}

fn domain_report(netlist: &Netlist, domain: ClockDomain) -> DomainReport {
    DomainReport {
        clock: domain.name,
        module: netlist.modules[domain.module].name.as_str(),
        source: match domain.kind {
            RootKind::Input => "input",
            RootKind::State => "register",
            RootKind::BlackBox => "black box",
            RootKind::Logic => "logic",
            RootKind::Constant => "constant",
        },
        copies: domain.copies,
        rising_bits: domain.load.rising_bits,
        falling_bits: domain.load.falling_bits,
        gated_bits: domain.load.gated_bits,
        write_ports: domain.load.write_ports,
    }
}

/// A name with nothing in it that a terminal would act on.
pub fn printable(name: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    name.chars().map(escape).collect()
}

/// Writes aligned columns: the first `text_columns` to the left, and the numbers to the right.
fn write_rows(rows: &[Vec<String>], text_columns: usize, out: &mut impl Write) -> io::Result<()> {
    /// A longer name pushes its own row out, and not all the others.
    const WIDEST: usize = 60;
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count().min(WIDEST))
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in rows {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        };
        let cells: Vec<String> = row.iter().zip(&widths).enumerate().map(pad).collect();
        writeln!(out, "{}", cells.join("  "))?;
    }
    Ok(())
}

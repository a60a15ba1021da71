//! The interpreter, tables and waveforms, against values that were worked out from the semantics.

mod benches;
mod files;
mod scheduling;
mod values;

use sigweave_ir::{Design, Limits};
use sigweave_sim::{Interpreter, Mode, NoFiles, Outcome, Program, Simulator, TableReader};

/// A module `top` with the constants that most tests need.
fn module(ports: &str, body: &str) -> String {
    format!(
        "hw.module @top({ports}) {{
           %now = llhd.constant_time <0ns, 0d, 1e>
           %later = llhd.constant_time <0ns, 1d, 0e>
           %true = hw.constant true
           %false = hw.constant false
           %zero = hw.constant 0 : i4
           %one = hw.constant 1 : i4
           {body}
         }}"
    )
}

/// A process that runs `body` on the rising edge of each of `triggers`.
fn on_rising(triggers: &[&str], body: &str) -> String {
    let list = |item: &dyn Fn(&str) -> String| {
        triggers.iter().map(|t| item(t)).collect::<Vec<_>>().join(", ")
    };
    let (values, types) = (list(&|t| format!("%{t}")), list(&|_| "i1".into()));
    let edges: String = (triggers.iter())
        .map(|t| format!("%low_{t} = comb.xor %past_{t}, %true : i1\n%rose_{t} = comb.and %low_{t}, %{t} : i1\n"))
        .collect();
    format!(
        "llhd.process {{
           cf.br ^wait
         ^wait:
           llhd.wait ({values} : {types}), ^check({values} : {types})
         ^check({}):
           {edges}
           %fired = comb.or %false, {} : i1
           cf.cond_br %fired, ^run, ^wait
         ^run:
           {body}
           cf.br ^wait
         }}",
        list(&|t| format!("%past_{t}: i1")),
        list(&|t| format!("%rose_{t}")),
    )
}

/// A process that runs `body` and then waits for `observed`.
fn logic(observed: &str, body: &str) -> String {
    format!("llhd.process {{\ncf.br ^run\n^run:\n{body}\nllhd.wait ({observed}), ^run\n}}")
}

fn parse(text: &str) -> Design {
    sigweave_mlir::parse_str("design.mlir", text)
        .unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

fn with_interpreter<T>(
    text: &str,
    mode: Mode,
    run: impl FnOnce(&mut Interpreter) -> Outcome<T>,
) -> Outcome<T> {
    let (design, limits) = (parse(text), Limits { steps: 10_000, ..Limits::default() });
    let program = Program::compile(&design, &["top".into()], mode, limits)?;
    run(&mut Interpreter::new(&program, "top".into(), &NoFiles)?)
}

/// Runs `table`, whose rows are parted by spaces, and checks what it expects.
#[track_caller]
fn check(text: &str, table: &str) {
    run_table(text, table).unwrap();
}

fn run_table(text: &str, table: &str) -> Outcome {
    let table = table.split_whitespace().collect::<Vec<_>>().join("\n");
    with_interpreter(text, Mode::Stimulated, |interpreter| {
        let mut table = TableReader::new(table.as_bytes(), interpreter).unwrap();
        while let Some(row) = table.next_row().unwrap() {
            interpreter.set_row(row);
            interpreter.step()?;
            for &pin in &row.expected {
                let output = pin - interpreter.inputs().len();
                let (name, value) = (&interpreter.outputs()[output].name, row.values.get(pin));
                assert_eq!(interpreter.get(output), value, "`{name}` in row {}", row.number);
            }
        }
        Ok(())
    })
}

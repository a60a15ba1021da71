//! Random control flow graphs, irreducible ones included, as MLIR text.
//!
//! Every block mixes its number into a trace, so any block that runs out of turn shows. It also uses
//! a value of a block that dominates it. An edge that leads back burns fuel, so every run ends.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Function,
    /// Some of its blocks wait. A time-out keeps the interpreter from taking it for logic.
    Process,
}

struct Block {
    /// The first leads forward, or the block is an end if there is none.
    successors: Vec<usize>,
    waits: bool,
}

fn blocks(rng: &mut Rng, kind: Kind, count: usize) -> Vec<Block> {
    let block = |at: usize| {
        let is_end = at + 1 == count || at > 0 && rng.u32(..10) == 0;
        if kind == Kind::Process && (is_end || rng.u32(..6) == 0) {
            return Block { successors: vec![rng.usize(..count)], waits: true };
        }
        let mut successors =
            Vec::from_iter((!is_end).then(|| rng.usize(at + 1..count.min(at + 4))));
        let more = if is_end { 0 } else { [0, 1, 1, 1, 1, 3][rng.usize(..6)] };
        successors.extend((0..more).map(|_| rng.usize(at.saturating_sub(4)..count)));
        Block { successors, waits: false }
    };
    (0..count).map(block).collect()
}

/// The blocks that dominate `block`, which are none if it cannot be reached.
fn dominators(blocks: &[Block], block: usize) -> Vec<usize> {
    let is_reached_without = |removed: Option<usize>| {
        let (mut seen, mut pending) = (vec![false; blocks.len()], vec![0]);
        while let Some(at) = pending.pop() {
            if Some(at) != removed && !std::mem::replace(&mut seen[at], true) {
                pending.extend(&blocks[at].successors);
            }
        }
        seen[block]
    };
    let dominates = |&other: &usize| is_reached_without(None) && !is_reached_without(Some(other));
    (0..blocks.len()).filter(dominates).collect()
}

fn write_terminator(rng: &mut Rng, text: &mut String, at: usize, block: &Block) {
    let mut edge = |to: usize| {
        let fuel = if block.waits {
            "%tank".into()
        } else if to > at {
            format!("%fuel{at}")
        } else {
            format!("%less{at}")
        };
        let value = [format!("%v{at}"), format!("%x{at}"), "%a".into(), "%k0".into()];
        format!("^b{to}({fuel}, {} : i8, i8)", value[rng.usize(..4)])
    };
    let edges: Vec<String> = block.successors.iter().map(|&to| edge(to)).collect();
    let source = [format!("%v{at}"), format!("%v{at}"), format!("%fuel{at}"), "%k0".into()];
    let _ = writeln!(
        text,
        "%has{at} = comb.icmp ne %fuel{at}, %k0 : i8
         %less{at} = comb.sub %fuel{at}, %k1 : i8
         %pick{at} = comb.mux %has{at}, {}, %k0 : i8
         %low{at} = comb.extract %pick{at} from 0 : (i8) -> i2
         %test{at} = comb.icmp eq %low{at}, %none : i2",
        source[rng.usize(..4)]
    );
    let _ = match &edges[..] {
        [] => writeln!(text, "return %v{at} : i8"),
        [only] if block.waits => {
            writeln!(
                text,
                "llhd.drv %shown, %v{at} after %now : i8\nllhd.wait delay %long, (%a : i8), {only}"
            )
        }
        [only] => writeln!(text, "cf.br {only}"),
        [forward, other] => writeln!(text, "cf.cond_br %test{at}, {forward}, {other}"),
        [forward, others @ ..] => {
            let cases = others.iter().zip(1..).map(|(edge, case)| format!(", {case}: {edge}"));
            writeln!(
                text,
                "cf.switch %low{at} : i2, [default: {forward}{}]",
                cases.collect::<String>()
            )
        }
    };
}

pub(crate) fn design(seed: u64, kind: Kind) -> String {
    let rng = &mut Rng::with_seed(seed);
    let count = rng.usize(2..14);
    let blocks = blocks(rng, kind, count);
    let mut code = format!(
        "%now = llhd.constant_time <0ns, 0d, 1e>
         %long = llhd.constant_time <1000ns, 0d, 0e>
         %k0 = hw.constant 0 : i8
         %k1 = hw.constant 1 : i8
         %k5 = hw.constant 5 : i8
         %none = hw.constant 0 : i2
         %tank = hw.constant {} : i8
         cf.br ^b0(%tank, %a : i8, i8)\n",
        [1, 1, 2, 9][rng.usize(..4)]
    );
    for (at, block) in blocks.iter().enumerate() {
        let above = rng.choice(dominators(&blocks, at)).unwrap_or(at);
        let earlier = if above == at {
            "%a".into()
        } else {
            format!("%{}{above}", ["v", "x"][rng.usize(..2)])
        };
        let _ = writeln!(
            code,
            "^b{at}(%fuel{at}: i8, %x{at}: i8):
             %own{at} = hw.constant {at} : i8
             %old{at} = llhd.prb %trace : i8
             %spread{at} = comb.mul %old{at}, %k5 : i8
             %v{at} = comb.add %spread{at}, %own{at}, %x{at}, {earlier} : i8
             llhd.drv %trace, %v{at} after %now : i8"
        );
        write_terminator(rng, &mut code, at, block);
    }
    match kind {
        Kind::Function => format!(
            "func.func @f(%a: i8, %b: i8) -> i8 {{
             %trace = llhd.sig %b : i8
             {code}}}
             hw.module @top(in %a: i8, in %b: i8, out y: i8) {{
             %y = func.call @f(%a, %b) : (i8, i8) -> i8
             hw.output %y : i8
             }}"
        ),
        Kind::Process => format!(
            "hw.module @top(in %a: i8, out y: i8) {{
             %shown = llhd.sig : <i8>
             llhd.process {{
             %trace = llhd.sig : <i8>
             {code}}}
             %y = llhd.prb %shown : i8
             hw.output %y : i8
             }}"
        ),
    }
}

/// The function of [`design`], inside `depth` branches that are all taken.
pub(crate) fn buried(seed: u64, depth: usize) -> String {
    let mut tests = "%yes = comb.icmp eq %a, %a : i8\ncf.br ^d0\n".to_owned();
    for at in 0..depth {
        let _ = writeln!(tests, "^d{at}:\ncf.cond_br %yes, ^d{}, ^out", at + 1);
    }
    let _ = write!(tests, "^out:\nreturn %b : i8\n^d{depth}:\ncf.br ^b0(%tank, %a");
    design(seed, Kind::Function).replacen("cf.br ^b0(%tank, %a", &tests, 1)
}

/// `depth` loops, one in the other. The input picks the one that goes round, and how often.
pub(crate) fn nested_loops(depth: usize) -> String {
    let mut text = "func.func @f(%a: i8, %b: i8) -> i8 {
        %one = hw.constant 1 : i8
        %three = hw.constant 3 : i8
        %fuel = comb.and %b, %three : i8
        cf.br ^h0(%fuel, %a : i8, i8)\n"
        .to_owned();
    for at in 0..depth {
        let next = if at + 1 == depth { format!("^l{at}") } else { format!("^h{}", at + 1) };
        let _ = writeln!(
            text,
            "^h{at}(%f{at}: i8, %x{at}: i8):
             %y{at} = comb.add %x{at}, %f{at}, %one : i8
             cf.br {next}(%f{at}, %y{at} : i8, i8)"
        );
    }
    for at in (0..depth).rev() {
        let next = if at == 0 { "^exit".to_owned() } else { format!("^l{}", at - 1) };
        let _ = writeln!(
            text,
            "^l{at}(%g{at}: i8, %z{at}: i8):
             %w{at} = comb.xor %z{at}, %y{at} : i8
             %c{at} = hw.constant {} : i8
             %mine{at} = comb.icmp uge %a, %c{at} : i8
             %has{at} = comb.icmp uge %g{at}, %one : i8
             %again{at} = comb.and %mine{at}, %has{at} : i1
             %less{at} = comb.sub %g{at}, %one : i8
             cf.cond_br %again{at}, ^h{at}(%less{at}, %w{at} : i8, i8), {next}(%g{at}, %w{at} : i8, i8)",
            at * 255 / depth
        );
    }
    text + "^exit(%left: i8, %y: i8):
        return %y : i8
        }
        hw.module @top(in %a: i8, in %b: i8, out y: i8) {
        %y = func.call @f(%a, %b) : (i8, i8) -> i8
        hw.output %y : i8
        }"
}

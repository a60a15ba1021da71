//! Random values for the inputs of a design.

use fastrand::Rng;
use sigweave_ir::Bits;

use crate::Pin;

/// More clocks than this share the steps of their edges.
const CLOCK_STEPS: usize = 4;
/// How many cycles an input keeps its habit, on average.
const HABIT_CYCLES: u32 = 16;
/// One cycle in this many has a reset.
const RESET_CYCLES: u32 = 48;

/// A bit of an input that is not data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Special {
    pub input: usize,
    pub bit: u32,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Purpose {
    Clock,
    Reset { active: bool },
}

/// How an input behaves for a while. Uniform values alone would seldom be equal, zero or steady.
#[derive(Clone, Copy)]
enum Habit {
    Uniform,
    Steady,
    Sparse,
    Dense,
    Small,
    Mimic,
}

#[derive(Clone, Copy)]
enum Change {
    Data,
    /// Of the clocks in this group.
    Edge {
        group: usize,
        level: bool,
    },
}

/// The inputs for each step of some clock cycles, after a first step that is the start-up.
///
/// Data and resets change in one step, and each clock edge has its own. The resets are active in the
/// first two cycles, and now and then later. With no clock, a cycle is one step.
pub struct Stimulus {
    random: Rng,
    values: Vec<Bits>,
    habits: Vec<Habit>,
    /// Each with its group in this cycle. Group number `CLOCK_STEPS` rests.
    clocks: Vec<(Special, usize)>,
    resets: Vec<(Special, bool)>,
    cycle: u64,
    cycles: u64,
    /// What is left of this cycle, last first.
    plan: Vec<Change>,
}

impl Stimulus {
    pub fn new(inputs: &[Pin], special: &[Special], cycles: u64, seed: u64) -> Stimulus {
        let resets = special.iter().filter_map(|&bit| match bit.purpose {
            Purpose::Reset { active } => Some((bit, active)),
            Purpose::Clock => None,
        });
        Stimulus {
            random: Rng::with_seed(seed),
            values: inputs.iter().map(|pin| Bits::zero(pin.width)).collect(),
            habits: vec![Habit::Uniform; inputs.len()],
            clocks: special
                .iter()
                .filter(|bit| bit.purpose == Purpose::Clock)
                .map(|&bit| (bit, 0))
                .collect(),
            resets: resets.collect(),
            cycle: 0,
            cycles,
            plan: vec![Change::Data],
        }
    }

    /// A value for each input, or `None` after the last cycle.
    pub fn next_step(&mut self) -> Option<&[Bits]> {
        if self.plan.is_empty() && self.cycle < self.cycles {
            self.cycle += 1;
            self.plan_cycle();
        }
        match self.plan.pop()? {
            Change::Data => self.change_data(),
            Change::Edge { group, level } => {
                for (clock, _) in self.clocks.iter().filter(|clock| clock.1 == group) {
                    self.values[clock.input].set_bit(clock.bit, level);
                }
            }
        }
        Some(&self.values)
    }

    /// How many cycles have yet to begin.
    pub(crate) fn cycles_left(&self) -> u64 {
        self.cycles - self.cycle
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn plan_cycle(&mut self) {
        let groups = self.clocks.len().min(CLOCK_STEPS);
        self.random.shuffle(&mut self.clocks);
        for at in 0..self.clocks.len() {
            let rests = at > 0 && self.cycle > 2 && self.one_in(4);
            self.clocks[at].1 = if rests { CLOCK_STEPS } else { at % CLOCK_STEPS };
        }
        let edges = |level| (0..groups).map(move |group| Change::Edge { group, level });
        self.plan.extend(edges(false));
        // Only a change while the clock is high tells a latch from a register.
        if groups > 0 && self.one_in(4) {
            self.plan.push(Change::Data);
        }
        self.plan.extend(edges(true).chain([Change::Data]));
    }

    fn change_data(&mut self) {
        let levels: Vec<bool> =
            self.clocks.iter().map(|(clock, _)| self.values[clock.input].bit(clock.bit)).collect();
        for input in 0..self.values.len() {
            if self.one_in(HABIT_CYCLES) {
                use Habit::*;
                let habits = [Uniform, Uniform, Uniform, Steady, Sparse, Dense, Small, Mimic];
                self.habits[input] = habits[self.random.u8(..8) as usize];
            }
            self.values[input] = self.draw(input);
        }
        for ((clock, _), level) in self.clocks.iter().zip(levels) {
            self.values[clock.input].set_bit(clock.bit, level);
        }
        for at in 0..self.resets.len() {
            let (reset, active) = self.resets[at];
            let on = match self.cycle {
                0 => self.random.bool(),
                1 | 2 => true,
                _ => self.one_in(RESET_CYCLES),
            };
            self.values[reset.input].set_bit(reset.bit, on == active);
        }
    }

    fn draw(&mut self, input: usize) -> Bits {
        let (width, random) = (self.values[input].width(), &mut self.random);
        let mut words = |draws: u32| {
            let word = || (0..draws).fold(u64::MAX, |word, _| word & random.u64(..));
            Bits::from_words(width, std::iter::repeat_with(word))
        };
        match self.habits[input] {
            Habit::Uniform => words(1),
            Habit::Sparse => words(3),
            Habit::Dense => words(3).not(),
            Habit::Steady => self.values[input].clone(),
            Habit::Small => Bits::from_u64(4, random.u64(..)).resize(width, random.bool()),
            Habit::Mimic => {
                self.values[random.u32(..self.values.len() as u32) as usize].resize(width, false)
            }
        }
    }
}

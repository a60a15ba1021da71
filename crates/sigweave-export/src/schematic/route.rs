//! Wires the channels between columns. A net has one vertical track in a channel, and no two nets
//! ever run on one line.

use super::place::{Link, Placement, Terminal};

/// The distance between two tracks.
const TRACK: f64 = 8.0;
/// Lines that are closer than this look like one.
const APART: f64 = 4.0;

/// A straight piece of wire.
pub(super) struct Segment {
    pub(super) from: (f64, f64),
    pub(super) to: (f64, f64),
    /// In bits.
    pub(super) width: u32,
}

#[derive(Default)]
pub(super) struct Routing {
    /// The left edge of each slot.
    pub(super) lefts: Vec<f64>,
    pub(super) segments: Vec<Segment>,
    pub(super) junctions: Vec<(f64, f64)>,
    pub(super) width: f64,
}

/// A link, with the heights at which its wires come in from the left and go out to the right.
struct Trunk<'a> {
    link: &'a Link,
    left: Vec<f64>,
    right: Vec<f64>,
    track: usize,
}

impl Trunk<'_> {
    fn heights(&self) -> impl Iterator<Item = f64> {
        self.left.iter().chain(&self.right).copied()
    }

    fn span(&self) -> (f64, f64) {
        self.heights().fold((f64::MAX, f64::MIN), |(top, bottom), y| (top.min(y), bottom.max(y)))
    }

    fn crossings(&self, heights: &[f64]) -> usize {
        let (top, bottom) = self.span();
        heights.iter().filter(|y| (top..=bottom).contains(y)).count()
    }

    /// What it costs to have this trunk on the left of `other`.
    fn cost_before(&self, other: &Trunk) -> usize {
        let overlaps = other.left.iter().filter(|&&y| is_taken(&self.right, y)).count();
        100 * overlaps + other.crossings(&self.right) + self.crossings(&other.left)
    }
}

fn is_taken(heights: &[f64], y: f64) -> bool {
    heights.iter().any(|other| (other - y).abs() < APART)
}

impl Routing {
    pub(super) fn new(placement: &Placement) -> Routing {
        let mut routing = Routing { lefts: vec![0.0; placement.slots.len()], ..Routing::default() };
        let columns = placement.slots.iter().map(|slot| slot.column + 1).max().unwrap_or(0);
        let mut channels = Vec::new();
        for column in 0..columns {
            let slots =
                || placement.slots.iter().enumerate().filter(|(_, slot)| slot.column == column);
            let widest = slots().map(|(_, slot)| slot.width).fold(0.0, f64::max);
            for (at, slot) in slots() {
                let is_last = column + 1 == columns;
                routing.lefts[at] = routing.width
                    + if is_last { 0.0 } else { ((widest - slot.width) / 2.0).floor() };
            }
            let trunks = trunks(placement, column);
            let tracks = trunks.iter().map(|trunk| trunk.track + 1).max().unwrap_or(0);
            channels.push((routing.width + widest, trunks));
            routing.width += widest + tracks as f64 * TRACK;
        }
        for (start, trunks) in channels {
            trunks.iter().for_each(|trunk| routing.draw(placement, start, trunk));
        }
        routing
    }

    fn draw(&mut self, placement: &Placement, start: f64, trunk: &Trunk) {
        let (x, link) = (start + trunk.track as f64 * TRACK, trunk.link);
        let mut line = |from, to, end: &Terminal| {
            if from != to {
                self.segments.push(Segment { from, to, width: end.width });
            }
        };
        for (end, &y) in link.left.iter().zip(&trunk.left) {
            let pin = (self.lefts[end.slot] + placement.slots[end.slot].width, placement.y(*end));
            let turn = if y == pin.1 { pin.0 } else { start };
            [pin, (turn, pin.1), (turn, y), (x, y)]
                .windows(2)
                .for_each(|ends| line(ends[0], ends[1], end));
        }
        for (end, &y) in link.right.iter().zip(&trunk.right) {
            line((x, y), (self.lefts[end.slot], y), end);
        }
        let (top, bottom) = trunk.span();
        // A sink may take one bit of a bus, so the trunk is as wide as its source or its lane.
        link.left
            .first()
            .or(link.right.last())
            .into_iter()
            .for_each(|end| line((x, top), (x, bottom), end));
        let branches = |y: f64| {
            trunk.heights().filter(|&other| other == y).count()
                + usize::from(y > top)
                + usize::from(y < bottom)
        };
        let mut forks: Vec<f64> = trunk.heights().filter(|&y| branches(y) > 2).collect();
        forks.sort_by(f64::total_cmp);
        forks.dedup();
        self.junctions.extend(forks.into_iter().map(|y| (x, y)));
    }
}

/// The trunks of one channel, on their tracks. Track 0 is for wires that step aside.
fn trunks(placement: &Placement, column: usize) -> Vec<Trunk<'_>> {
    let heights = |ends: &[Terminal]| ends.iter().map(|&end| placement.y(end)).collect();
    let mut order: Vec<Trunk> = Vec::new();
    for link in placement.links.iter().filter(|link| link.column == column) {
        let trunk =
            Trunk { link, left: heights(&link.left), right: heights(&link.right), track: 1 };
        let (mut cost, mut best) = (0, (0, 0));
        for (passed, other) in (1..).zip(&order) {
            cost += other.cost_before(&trunk) as isize - trunk.cost_before(other) as isize;
            best = best.min((cost, passed));
        }
        order.insert(best.1, trunk);
    }
    for at in 0..order.len() {
        let (before, [trunk, ..]) = order.split_at_mut(at) else { break };
        // Two nets that swap heights overlap in either order, so one steps aside first.
        for y in &mut trunk.left {
            if let Some(&taken) =
                before.iter().flat_map(|other| &other.right).find(|&&other| is_taken(&[other], *y))
            {
                *y = taken + APART.copysign(*y - taken);
            }
        }
        let (top, bottom) = trunk.span();
        let is_near = |other: &&Trunk| {
            other.span().0 < bottom + TRACK
                && top < other.span().1 + TRACK
                && other.span().0 < other.span().1
        };
        if top < bottom {
            trunk.track =
                before.iter().filter(is_near).map(|other| other.track + 1).max().unwrap_or(1);
        }
    }
    order
}

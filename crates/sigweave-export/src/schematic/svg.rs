//! Lays a schematic out from left to right, and draws it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use graphlay::{
    Edge, Graph, LayoutOptions, Node, NodeId, Point, PortHint, RankConstraint, Side, Size,
};

use super::outline::{Outline, TITLE_ADVANCE, wire_class};
use super::{InputPin, Schematic, Shape, escape};

const BORDER: f64 = 16.0;
const HEADING: f64 = 24.0;

const STYLE: &str = "\
text{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;font-size:10px;fill:#0f172a}
.title{font-size:12px}.heading{font-size:12px;font-weight:bold}.middle{text-anchor:middle}.end{text-anchor:end}
.pin,.note{fill:#64748b}.value{fill:#9a3412}.signal{fill:#1d4ed8}
.wire{fill:none;stroke:#475569;stroke-linejoin:round}.bus{stroke-width:2.2}.solid{fill:#475569}
.mark{fill:none;stroke:#334155}.rule{stroke:#94a3b8;stroke-width:.6}
.gate{fill:#f8fafc;stroke:#334155;stroke-width:1.2}.operator{fill:#fef3c7;stroke:#b45309}
.port{fill:#dcfce7;stroke:#15803d}.state{fill:#dbeafe;stroke:#1d4ed8}.instance{fill:#ede9fe;stroke:#6d28d9}";

impl Schematic {
    pub fn write_svg(&self, out: &mut impl Write) -> io::Result<()> {
        let outlines: Vec<Outline> = self.symbols.iter().map(Outline::new).collect();
        let layout =
            graphlay::layout(&self.graph(&outlines), &options()).map_err(io::Error::other)?;
        let (x, y) = (layout.bounds.min.x - BORDER, layout.bounds.min.y - BORDER - HEADING);
        let width =
            layout.bounds.width().max(self.title.len() as f64 * TITLE_ADVANCE) + 2.0 * BORDER;
        let height = layout.bounds.height() + 2.0 * BORDER + HEADING;
        let size = format!(r#"width="{width:.0}" height="{height:.0}""#);
        let title = escape(&self.title);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{x:.0} {y:.0} {width:.0} {height:.0}">"#
        )?;
        writeln!(out, "<title>{title}</title>\n<style>\n{STYLE}\n</style>")?;
        writeln!(out, r#"<rect x="{x:.0}" y="{y:.0}" {size} fill="white"/>"#)?;
        writeln!(
            out,
            r#"<text class="heading" x="{:.0}" y="{:.0}">{title}</text>"#,
            x + BORDER,
            y + HEADING
        )?;
        let mut nets: BTreeMap<(usize, usize), Vec<&[Point]>> = BTreeMap::new();
        for (wire, route) in self.wires().zip(&layout.edges) {
            let points: Vec<String> =
                route.points.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y)).collect();
            writeln!(
                out,
                r#"<polyline class="{}" points="{}"/>"#,
                wire_class(wire.pin.width),
                points.join(" ")
            )?;
            nets.entry(wire.from).or_default().push(&route.points);
        }
        for (x, y) in nets.values().flat_map(|routes| junctions(routes)) {
            writeln!(out, r#"<circle class="solid" cx="{x:.1}" cy="{y:.1}" r="2.8"/>"#)?;
        }
        for (outline, placed) in outlines.iter().zip(&layout.nodes) {
            writeln!(out, "{}", outline.draw(placed.center.x, placed.center.y))?;
        }
        writeln!(out, "</svg>")
    }

    fn wires(&self) -> impl Iterator<Item = Wire<'_>> {
        self.symbols.iter().enumerate().flat_map(|(symbol, drawn)| {
            let pins = drawn.inputs.iter().enumerate();
            pins.filter_map(move |(at, pin)| {
                Some(Wire { from: pin.source?, to: (symbol, at), pin })
            })
        })
    }

    fn graph(&self, outlines: &[Outline]) -> Graph {
        let nodes = self.symbols.iter().zip(outlines).map(|(symbol, outline)| {
            let rank = match symbol.shape {
                Shape::Input => RankConstraint::First,
                Shape::Output => RankConstraint::Last,
                _ => RankConstraint::Free,
            };
            let (width, height) = outline.size();
            Node { size: Size::new(width, height), rank, ..Node::default() }
        });
        let edges = self.wires().map(|Wire { from, to, .. }| {
            let leaves = outlines[from.0].pin_share(from.1, self.symbols[from.0].outputs.len());
            let enters = outlines[to.0].pin_share(to.1, self.symbols[to.0].inputs.len());
            Edge {
                source_port: Some(PortHint::Offset { side: Side::Right, t: leaves }),
                target_port: Some(PortHint::Offset { side: Side::Left, t: enters }),
                ..Edge::new(NodeId(from.0 as u32), NodeId(to.0 as u32))
            }
        });
        Graph { nodes: nodes.collect(), edges: edges.collect() }
    }
}

/// From an output to an input, each as a symbol and a pin.
struct Wire<'a> {
    from: (usize, usize),
    to: (usize, usize),
    pin: &'a InputPin,
}

fn options() -> LayoutOptions {
    let mut options = LayoutOptions::layered_default();
    let spacing = &mut options.spacing;
    (spacing.layer_gap, spacing.node_gap, spacing.dummy_gap) = (22.0, 12.0, 10.0);
    (spacing.port_gap, spacing.port_stroke_clear, spacing.stub) = (6.0, 2.0, 7.0);
    spacing.isolated_gap = 12.0;
    options
}

/// The points where the routes of one net part in three or more directions.
fn junctions(routes: &[&[Point]]) -> Vec<(f64, f64)> {
    let on_grid = |point: &Point| ((point.x * 2.0).round() as i64, (point.y * 2.0).round() as i64);
    let segments: Vec<[(i64, i64); 2]> = routes
        .iter()
        .flat_map(|route| route.windows(2))
        .map(|ends| [on_grid(&ends[0]), on_grid(&ends[1])])
        .collect();
    let mut corners: Vec<(i64, i64)> = segments.iter().map(|ends| ends[1]).collect();
    corners.sort_unstable();
    corners.dedup();
    let goes_on = |(x, y): (i64, i64), (dx, dy): (i64, i64)| {
        let holds = |[a, b]: [(i64, i64); 2], x: i64, y: i64| {
            (a.0.min(b.0)..=a.0.max(b.0)).contains(&x) && (a.1.min(b.1)..=a.1.max(b.1)).contains(&y)
        };
        segments.iter().any(|&ends| holds(ends, x, y) && holds(ends, x + dx, y + dy))
    };
    let directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    corners.retain(|&at| directions.into_iter().filter(|&step| goes_on(at, step)).count() > 2);
    corners.into_iter().map(|(x, y)| (x as f64 / 2.0, y as f64 / 2.0)).collect()
}

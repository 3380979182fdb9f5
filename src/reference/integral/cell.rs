//! One stretch of a side, integrated by one rule.

use super::remainder::Fate;
use super::rule::{NODES, Rule};
use super::{Job, Point, Profile, Sums};

/// How a cell's own coordinate, from 0 to 1, maps to the line.
#[derive(Clone, Copy)]
pub struct Span {
    pub origin: f64,
    pub direction: f64,
    /// The distances of its ends from the origin; their logarithms, if `is_logarithmic`.
    pub near: f64,
    pub far: f64,
    pub is_logarithmic: bool,
}

impl Span {
    pub fn x(&self, share: f64) -> f64 {
        let along = self.near + share * (self.far - self.near);
        self.origin + self.direction * if self.is_logarithmic { along.exp() } else { along }
    }

    pub fn share(&self, x: f64) -> f64 {
        let distance = (x - self.origin).abs();
        let along = if self.is_logarithmic { distance.ln() } else { distance };
        ((along - self.near) / (self.far - self.near)).clamp(0.0, 1.0)
    }

    /// The length of line for each unit of the cell's coordinate.
    pub fn stretch(&self, x: f64) -> f64 {
        (self.far - self.near) * if self.is_logarithmic { (x - self.origin).abs() } else { 1.0 }
    }
}

pub struct Cell {
    pub span: Span,
    /// At its near end, its middle and its far end.
    points: [Point; 3],
    /// The mass for each unit of the cell's coordinate, at the nodes.
    pub heights: [f64; NODES],
    pub sums: Sums,
    /// Of each sum, as far as halving the cell could mend it.
    pub errors: Sums,
    /// The mass of the slices whose mass, mean and variance are infinite, and are not known.
    pub infinite: [f64; 3],
    pub unknown: [f64; 3],
}

/// What all the cells of an integral are measured against.
#[derive(Clone, Copy)]
pub struct Units {
    pub log_mass: f64,
    pub centres: [f64; 2],
}

impl<P: Profile> Job<'_, P> {
    pub(super) async fn cell(&self, span: Span, ends: [Point; 2], units: Units) -> Cell {
        let mut points = [(0.0, ends[0]); NODES];
        for (point, &node) in points.iter_mut().zip(&self.rule.nodes) {
            let x = span.x(node);
            *point = (x, self.profile.at(x).await);
        }
        self.meter.rest().await;
        Cell::new(self.rule, span, &points, ends, units)
    }

    pub(super) async fn halves(&self, cell: &Cell, units: Units) -> [Cell; 2] {
        let (span, [near, middle, far]) = (cell.span, cell.points);
        let halfway = 0.5 * (span.near + span.far);
        [
            self.cell(Span { far: halfway, ..span }, [near, middle], units).await,
            self.cell(Span { near: halfway, ..span }, [middle, far], units).await,
        ]
    }
}

impl Cell {
    fn new(
        rule: &Rule,
        span: Span,
        points: &[(f64, Point); NODES],
        ends: [Point; 2],
        units: Units,
    ) -> Self {
        let height =
            |x: f64, point: &Point| (point.log - units.log_mass + span.stretch(x).ln()).exp();
        let mut cell = Self {
            span,
            points: [ends[0], points[NODES / 2].1, ends[1]],
            heights: [0.0; NODES],
            sums: Sums::default(),
            errors: Sums::default(),
            infinite: [0.0; 3],
            unknown: [0.0; 3],
        };
        let (mut at_near, mut at_far, mut deepest) = (0.0, 0.0, 0f64);
        for (index, (x, point)) in points.iter().enumerate() {
            let height = height(*x, point);
            cell.heights[index] = height;
            if height == 0.0 {
                continue;
            }
            let (mass, terms) =
                (rule.weights[index] * height, Sums::terms(*x, point, units.centres));
            cell.sums.add(mass, &terms);
            cell.errors.add(mass - rule.coarse_weights[index] * height, &terms);
            at_near += rule.end_weights[index] * height;
            at_far += rule.end_weights[NODES - 1 - index] * height;
            deepest = deepest.max(point.log.abs());
            for (order, fate) in point.fates.iter().enumerate() {
                cell.infinite[order] += if *fate == Fate::Infinite { mass } else { 0.0 };
                cell.unknown[order] += if *fate == Fate::Unknown { mass } else { 0.0 };
            }
        }

        // No rule sees what lies between its outer nodes and its ends, such as a jump or a needle.
        cell.errors = cell.errors.map(f64::abs);
        for (share, point, expected) in [(0.0, &ends[0], at_near), (1.0, &ends[1], at_far)] {
            let x = span.x(share);
            let unseen = 0.1 * rule.nodes[0] * (height(x, point) - expected).abs();
            if unseen > 0.0 && point.log.is_finite() {
                cell.errors.add(unseen, &Sums::terms(x, point, units.centres).map(f64::abs));
            } else if unseen > 0.0 {
                cell.errors.0[0] += unseen;
            }
        }
        // Halving cannot mend the rounding of x or of log π.
        let (near, far) = (span.x(0.0), span.x(1.0));
        let spacing = if span.is_logarithmic {
            (near - span.origin).abs().min((far - near).abs())
        } else {
            (far - near).abs()
        };
        let noise = f64::EPSILON * (4.0 * deepest + near.abs() / spacing);
        for (error, sum) in cell.errors.0.iter_mut().zip(cell.sums.0) {
            *error = (*error - noise * sum.abs()).max(0.0);
        }
        cell
    }
}

//! The distribution that an integral found, at any place: from the polynomial through each cell's nodes.

use super::Integral;
use super::cell::Span;
use super::rule::{NODES, Rule};
use crate::math;

struct Piece {
    low: f64,
    high: f64,
    /// The probability below it, and in it.
    below: f64,
    mass: f64,
    /// `None` for a remainder, which is too close to a break, or too far out, to have a shape.
    shape: Option<(Span, [f64; NODES])>,
}

pub struct Curve {
    /// In order.
    pieces: Vec<Piece>,
    rule: &'static Rule,
}

impl Integral {
    /// `None` if the density's logarithm was too vast to be integrated.
    pub fn curve(&self) -> Option<Curve> {
        let cells = self.cells.iter().map(|cell| {
            let (near, far) = (cell.span.x(0.0), cell.span.x(1.0));
            let shape = Some((cell.span, cell.heights.map(|height| height / self.mass)));
            Piece {
                low: near.min(far),
                high: near.max(far),
                below: 0.0,
                mass: cell.sums.0[0] / self.mass,
                shape,
            }
        });
        let lumps = self.lumps.iter().map(|&[low, high, mass]| Piece {
            low,
            high,
            below: 0.0,
            mass: mass / self.mass,
            shape: None,
        });
        let mut pieces: Vec<Option<Piece>> =
            cells.chain(lumps).filter(|piece| piece.mass > 0.0).map(Some).collect();
        let lows: Vec<f64> = pieces.iter().flatten().map(|piece| piece.low).collect();
        let mut below = 0.0;
        let in_order = math::sorted(&lows).into_iter().filter_map(|(_, index)| {
            let piece = Piece { below, ..pieces[index as usize].take()? };
            below += piece.mass;
            Some(piece)
        });
        (!self.cells.is_empty()).then(|| Curve { pieces: in_order.collect(), rule: self.rule })
    }
}

impl Curve {
    fn piece(&self, x: f64) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.low < x)].last()
    }

    pub fn density(&self, x: f64) -> f64 {
        match self.piece(x).filter(|piece| x <= piece.high) {
            Some(Piece { shape: Some((span, heights)), .. }) => {
                self.rule.interpolate(heights, span.share(x)).max(0.0) / span.stretch(x)
            }
            Some(piece) => piece.mass / (piece.high - piece.low),
            None => 0.0,
        }
    }

    pub fn cdf(&self, x: f64) -> f64 {
        let Some(piece) = self.piece(x) else { return 0.0 };
        let within = match &piece.shape {
            _ if x >= piece.high => piece.mass,
            None => piece.mass * (x - piece.low) / (piece.high - piece.low),
            Some((span, heights)) => {
                let share = span.share(x);
                let values =
                    self.rule.nodes.map(|node| self.rule.interpolate(heights, share * node));
                let from_near_end = share * math::dot(&self.rule.weights, &values);
                if span.direction > 0.0 { from_near_end } else { piece.mass - from_near_end }
            }
        };
        piece.below + within.clamp(0.0, piece.mass)
    }

    /// To a thousandth of a cell, which is enough to place an axis.
    pub fn quantile(&self, probability: f64) -> f64 {
        let piece = &self.pieces
            [self.pieces.partition_point(|piece| piece.below <= probability).max(1) - 1];
        let Some((span, _)) = &piece.shape else {
            return if piece.low == f64::MIN { piece.high } else { piece.low };
        };
        let mut share = 0.5;
        for halving in 2..12 {
            let excess = self.cdf(span.x(share)) - probability;
            share -= 0.5f64.powi(halving).copysign(excess) * span.direction;
        }
        span.x(share)
    }
}

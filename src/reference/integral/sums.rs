//! The moments that an integral gathers: of its own coordinate, and of the other one if each of
//! its points is a whole slice of the plane.

use super::remainder::Fate;

/// The density at one place; or a slice of the plane, with the moments along it.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    /// Of the density or the slice's mass; −∞ outside the support.
    pub log: f64,
    pub mean: f64,
    /// Within a small factor, the mean distance from the mean. It decides whether the mean exists.
    pub deviation: f64,
    pub variance: f64,
    /// Of the mass, the mean and the variance.
    pub fates: [Fate; 3],
}

impl Point {
    pub const fn plain(log: f64) -> Self {
        Self { log, mean: 0.0, deviation: 0.0, variance: 0.0, fates: [Fate::Finite; 3] }
    }

    pub fn is_resolved(&self) -> bool {
        self.fates[0] == Fate::Finite
    }
}

/// The index of one of the sums that cannot be negative.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment(pub usize);

impl Moment {
    pub const MASS: Self = Self(0);

    /// Coordinate 0 is the integral's own. The first order is the absolute moment.
    pub fn of(coordinate: usize, order: usize) -> Self {
        Self(3 * coordinate + 1 + order)
    }

    /// The index of the sum that it stands for, which for the first order is the signed one.
    pub fn wanted(self) -> usize {
        if self.0 % 3 == 2 { self.0 - 1 } else { self.0 }
    }

    pub fn size(self, x: f64, point: &Point, centres: [f64; 2]) -> f64 {
        Sums::terms(x, point, centres).0[self.0]
    }
}

/// The mass; then for each coordinate, about its centre, the first, absolute and second moments.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sums(pub [f64; 7]);

impl Sums {
    /// What a unit of mass at this place adds to each.
    #[inline(always)]
    pub fn terms(x: f64, point: &Point, centres: [f64; 2]) -> Self {
        let (own, other) = (x - centres[0], point.mean - centres[1]);
        let (distance, square) = (other.abs() + point.deviation, other * other + point.variance);
        Self([1.0, own, own.abs(), own * own, other, distance, square])
    }

    #[inline(always)]
    pub fn add(&mut self, factor: f64, terms: &Self) {
        for (sum, term) in self.0.iter_mut().zip(&terms.0) {
            *sum += factor * term;
        }
    }

    pub fn map(self, f: fn(f64) -> f64) -> Self {
        Self(self.0.map(f))
    }
}

//! Names a histogram's curve on one side, and its bars on the other.

use super::histogram::highest;
use crate::plot::View;
use crate::plot::figure::{DRAWS, Figure, Form, Ink, Point, Side};

const TARGET: &str = "the target";
/// The shares of the peak at which the two are named.
const CURVE_LEVEL: f64 = 0.8;
const BARS_LEVEL: f64 = 0.4;

/// The plot as seen from the side on which the curve is named.
struct Flanks<'a> {
    view: &'a View<'a>,
    /// 1 if that is the left, or −1.
    sign: f64,
    range: (f64, f64),
    top: f64,
}

/// Both lines run from left to right.
pub fn add(
    figure: &mut Figure,
    view: &View,
    (bars, name): (&[Point], Option<String>),
    curve: &[Point],
) {
    let rise = |line: &[Point]| {
        line.iter().find(|at| at[1] >= CURVE_LEVEL * highest(line)).map(|at| at[0])
    };
    let fall = bars.iter().rfind(|at| at[1] >= CURVE_LEVEL * highest(bars)).map(|at| at[0]);
    // Bars that lie to the left of the target would take the curve's label for their own.
    let sign = if fall < rise(curve) && highest(bars) > 0.0 { -1.0 } else { 1.0 };
    let (low, high) = figure.x.range;
    let range = if sign > 0.0 { (low, high) } else { (-high, -low) };
    let flanks = Flanks { view, sign, range, top: figure.y.range.1 };
    let [bars, curve] = [bars, curve].map(|line| flanks.seen(line));
    flanks.name_curve(figure, &curve);
    if let Some(name) = name {
        flanks.name_bars(figure, &bars, &curve, &name);
    }
}

impl Flanks<'_> {
    fn seen(&self, line: &[Point]) -> Vec<Point> {
        let mut seen: Vec<Point> = line.iter().map(|&point| self.flip(point)).collect();
        if self.sign < 0.0 {
            seen.reverse();
        }
        seen
    }

    /// Its own inverse.
    fn flip(&self, [x, y]: Point) -> Point {
        [self.sign * x, y]
    }

    /// The curve's side, and the bars'.
    fn sides(&self) -> [Side; 2] {
        if self.sign > 0.0 { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] }
    }

    /// Whether these words fit in so much of the axis.
    fn has_room(&self, stretch: f64, words: &str) -> bool {
        let letters = words.lines().map(str::len).max().unwrap_or(0);
        stretch / (self.range.1 - self.range.0) * self.view.size[0] > 8.0 * letters as f64 + 14.0
    }

    /// On its first rise; or, with no room there, over the place where it gets that high.
    fn name_curve(&self, figure: &mut Figure, curve: &[Point]) {
        let peak = highest(curve).min(self.top);
        let Some(rise) = curve.iter().find(|point| point[1] >= CURVE_LEVEL * peak) else { return };
        let x = rise[0].max(self.range.0);
        let (height, side) = match self.has_room(x - self.range.0, TARGET) {
            true => (CURVE_LEVEL * peak, self.sides()[0]),
            false => (peak, Side::Above),
        };
        figure.label(TARGET, Ink::Truth, self.flip([x, height]), side).gap(11.0).strong().backed();
    }

    /// Past the last tall bar, and clear of the curve there; or else in the corner. A thin line
    /// leads to bars that are not beside it.
    fn name_bars(&self, figure: &mut Figure, bars: &[Point], curve: &[Point], name: &str) {
        let tallest = highest(bars);
        let peak = if curve.is_empty() { tallest } else { highest(curve) }.min(self.top);
        let level = BARS_LEVEL * peak.min(tallest);
        let Some(&bar) = bars.iter().rfind(|point| point[1] > level) else { return };
        let level = level.max(0.2 * peak);
        let clear = curve.iter().find(|point| point[0] >= bar[0] && point[1] < level);
        let mut at = [clear.map_or(bar[0], |point| point[0]), level + 0.06 * self.top];
        // A step's own labels need the room about a young pile.
        let is_young = tallest < 0.5 * peak;
        let is_beside =
            self.has_room(self.range.1 - at[0], name) && !(is_young && self.view.phase.is_some());
        let mut end = [bar[0], 0.7 * bar[1].min(self.top)];
        if is_beside {
            figure.label(name, DRAWS, self.flip(at), self.sides()[1]).strong().backed();
        } else if self.view.phase.is_none() || self.view.size[0] > 520.0 {
            // Under the throw of u, if there is one.
            let height = self.top * if self.view.phase.is_some() { 0.62 } else { 0.8 };
            let width = self.range.1 - self.range.0;
            end = bars
                .iter()
                .rfind(|point| point[1] > 0.8 * tallest)
                .map_or(end, |&[x, y]| [x, y.min(height)]);
            at = [(end[0] + 0.2 * width).min(self.range.1 - 0.1 * width), height];
            figure.label(name, DRAWS, self.flip(at), Side::Above).gap(2.0).strong().backed();
        } else {
            return;
        }
        if !is_beside || is_young {
            let leader = [end, at].map(|point| self.flip(point));
            figure.add(Form::Line, DRAWS, leader.into()).size(1.0).opacity(0.6);
        }
    }
}

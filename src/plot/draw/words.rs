//! Sets all of a figure's words, so that none lies on another or off the picture.

use super::clip::{self, Bounds};
use super::frame::{Frame, has_line_of_names};
use crate::plot::figure::{Edge, Figure, Ink, Label, Point, Scale, Side};

/// In ems.
const LINE: f64 = 1.25;
/// Strong letters are this much wider.
const STRONG_WIDTH: f64 = 1.06;

/// About how wide a line is in the page's font. Measuring it would force a layout.
pub fn ems(line: &str) -> f64 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '′' | '’' | '|' => 0.28,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '/' => 0.37,
        'm' | 'w' | 'M' | 'W' | '%' | '…' | '∞' | '@' => 0.9,
        'a'..='z' => 0.59,
        'A'..='Z' => 0.72,
        '\u{2e80}'.. => 1.0,
        _ => 0.64,
    };
    line.chars().map(width).sum()
}

/// The words, broken to a width of so many ems.
pub fn lines(words: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_terminator(' ') {
        match lines.last_mut().filter(|line| ems(line) + ems(word) + 1.0 < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// One line of type.
#[derive(Debug, Clone, PartialEq)]
pub struct Words {
    pub text: String,
    pub ink: Ink,
    pub bounds: Bounds,
    /// In pixels.
    pub size: f64,
    pub is_strong: bool,
    pub is_upward: bool,
    pub is_backed: bool,
}

impl Words {
    pub fn centre(&self) -> Point {
        self.bounds.map(|(low, high)| 0.5 * (low + high))
    }
}

pub struct Typesetter {
    pub set: Vec<Words>,
    room: Bounds,
    em: f64,
}

impl Typesetter {
    pub fn new(room: Bounds, em: f64) -> Self {
        Self { set: Vec::new(), room, em }
    }

    /// A box of this size, moved as little as will bring it into the picture; `None` if it is taken.
    fn free_place(&self, centre: Point, size: Point) -> Option<Bounds> {
        let bounds = [0, 1].map(|axis| {
            let (low, high) = self.room[axis];
            let start = (centre[axis] - 0.5 * size[axis]).min(high - size[axis]).max(low);
            (start, start + size[axis])
        });
        // Words side by side need a space between them, and lines have their own.
        let margins = [0.3 * self.em, -0.1 * self.em];
        let meets = |other: &Words| {
            (0..2).all(|axis| {
                bounds[axis].0 < other.bounds[axis].1 + margins[axis]
                    && other.bounds[axis].0 < bounds[axis].1 + margins[axis]
            })
        };
        let fits = (0..2).all(|axis| bounds[axis].1 <= self.room[axis].1 + 0.01);
        (fits && !self.set.iter().any(meets)).then_some(bounds)
    }

    /// `align` is the share of the words that lies to the left of `at`.
    fn line(&mut self, text: &str, at: Point, align: f64, is_upward: bool) {
        let (length, height) = (ems(text) * self.em, LINE * self.em);
        let size = if is_upward { [height, length] } else { [length, height] };
        if let Some(bounds) = self.free_place([at[0] + (0.5 - align) * size[0], at[1]], size) {
            let (text, ink, size) = (text.into(), Ink::Muted, self.em);
            let (is_strong, is_backed) = (false, false);
            self.set.push(Words { text, ink, bounds, size, is_strong, is_upward, is_backed });
        }
    }

    /// Names go first, so that a tick gives way to them.
    pub fn axes(&mut self, figure: &Figure, frame: &Frame) {
        let (em, width, [(left, right), (top, bottom)]) = (self.em, self.room[0].1, frame.bounds);
        let tick_line = bottom + frame.strips[Edge::Bottom as usize] + em;
        let has_own_line = has_line_of_names(figure, width, em);
        for (name, x) in figure.x.labels_between(left, right) {
            if has_own_line {
                self.line(name, [x, tick_line + LINE * em], 0.5, false);
            } else {
                self.line(name, [right + 0.6 * em, tick_line], 1.0, false);
            }
        }
        for (name, y) in figure.y.labels_between(bottom, top) {
            self.line(name, [0.6 * em, y], 0.5, ems(name) > 1.0);
        }
        for (value, tick) in &frame.ticks[0] {
            self.line(tick, [frame.place(0, *value), tick_line], 0.5, false);
        }
        for (value, tick) in &frame.ticks[1] {
            self.line(tick, [left - 0.45 * em, frame.place(1, *value)], 1.0, false);
        }
        if let Some(axis) = &figure.right
            && let Scale::Named(ticks) = &axis.scale
        {
            for (name, y) in axis.labels_between(bottom, top) {
                self.line(name, [width - 0.6 * em, y], 0.5, true);
            }
            for (value, tick) in ticks {
                self.line(tick, [right + 0.3 * em, frame.place(1, *value)], 0.0, false);
            }
        }
    }

    /// In the middle of the plot, on as many lines as it needs.
    pub fn note(&mut self, note: &str, [(left, right), (top, bottom)]: Bounds) {
        let lines = lines(note, (right - left) / self.em);

        let first = 0.5 * (top + bottom - LINE * self.em * (lines.len() as f64 - 1.0));
        for (index, line) in lines.iter().enumerate() {
            let y = first + LINE * self.em * index as f64;
            self.line(line, [0.5 * (left + right), y], 0.5, false);
        }
    }

    /// `zoom` is the pixels in a pixel at ordinary type size. `lines` are points on the bold lines.
    pub fn label(&mut self, label: &Label, frame: &Frame, zoom: f64, lines: &[Point]) {
        let at = frame.pixel(label.at, label.space);
        if !clip::contains(frame.room(label.space).map(|(low, high)| (low - 1.0, high + 1.0)), at) {
            return;
        }
        let (size, spread) =
            (label.scale * self.em, if label.is_strong { STRONG_WIDTH } else { 1.0 });
        let (width, height) = (|line: &str| ems(line) * size * spread, LINE * size);
        let whole = label
            .text
            .lines()
            .fold([0f64; 2], |[widest, all], line| [widest.max(width(line)), all + height]);
        let place = |direction: &Point| {
            let reach = |axis: usize| direction[axis] * (label.gap * zoom + 0.5 * whole[axis]);
            let centre = [at[0] + reach(0), at[1] + reach(1)];
            // Pushed back into the picture, it must not cover what it names.
            let is_clear =
                |bounds: &Bounds| label.side == Side::Centre || !clip::contains(*bounds, at);
            let is_off_strip =
                |bounds: &Bounds| bounds[0].1 <= frame.room(label.space)[0].1 + 0.7 * self.em;
            self.free_place(centre, whole).filter(is_clear).filter(is_off_strip)
        };
        let covered = |bounds: &Bounds| {
            let roomy = bounds.map(|(low, high)| (low - 4.0, high + 4.0));
            lines.iter().filter(|&&point| label.dodges && clip::contains(roomy, point)).count()
        };
        let best = directions(label.side).iter().filter_map(place).min_by_key(covered);
        let Some([(left, right), (top, _)]) = best else { return };
        for (index, line) in label.text.lines().enumerate() {
            let (start, top) = (0.5 * (left + right - width(line)), top + height * index as f64);
            self.set.push(Words {
                text: line.into(),
                ink: label.ink,
                bounds: [(start, start + width(line)), (top, top + height)],
                size,
                is_strong: label.is_strong,
                is_upward: false,
                is_backed: label.is_backed,
            });
        }
    }
}

/// The ways to try from a label's point, in pixels, so downward is positive.
fn directions(side: Side) -> Vec<Point> {
    let [x, y] = match side {
        Side::Centre => return vec![[0.0, 0.0]],
        Side::Above => [0.0, -1.0],
        Side::Below => [0.0, 1.0],
        Side::Left => [-1.0, 0.0],
        Side::Right => [1.0, 0.0],
    };
    // Its own side, the corners next to that, the other three sides, and the far corners.
    let [along, up] = [f64::abs(y), -f64::abs(x)];
    vec![
        [x, y],
        [x + along, y + up],
        [x - along, y - up],
        [along, up],
        [-along, -up],
        [-x, -y],
        [along - x, up - y],
        [-along - x, -up - y],
    ]
}

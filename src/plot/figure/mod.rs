//! A plot as plain data.

mod mark;
mod reading;

pub use mark::{DRAWS, Edge, Form, Ink, Label, Mark, Side, Space};
pub use reading::Reading;

pub type Point = [f64; 2];

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scale {
    #[default]
    Linear,
    /// Linear, with ticks at whole numbers only.
    Counts,
    Logarithmic,
    /// Linear, with these ticks.
    Named(Vec<(f64, String)>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Axis {
    /// For the whole axis, or one for each of its equal parts.
    pub labels: Vec<String>,
    pub range: (f64, f64),
    pub scale: Scale,
    /// Its range follows the target, so the page holds it still while a slider is dragged.
    pub is_fitted: bool,
    /// The page leaves out its ticks and name, which a file or a print has.
    pub is_quiet: bool,
}

impl Axis {
    pub fn new(label: &str, range: (f64, f64), scale: Scale) -> Self {
        let labels = if label.is_empty() { Vec::new() } else { vec![label.into()] };
        Self { labels, range, scale, is_fitted: false, is_quiet: false }
    }

    pub fn fitted(label: &str, range: (f64, f64)) -> Self {
        Self { is_fitted: true, ..Self::new(label, range, Scale::Linear) }
    }

    /// For heights that speak for themselves.
    pub fn without_ticks(self) -> Self {
        Self { labels: Vec::new(), scale: Scale::Named(Vec::new()), ..self }
    }

    /// Each label, and the middle of its part of the way from one end to the other.
    pub fn labels_between(&self, from: f64, to: f64) -> impl Iterator<Item = (&str, f64)> {
        let part = (to - from) / self.labels.len() as f64;
        self.labels
            .iter()
            .enumerate()
            .map(move |(index, label)| (&label[..], from + part * (index as f64 + 0.5)))
    }
}

/// A picture under the marks, in two inks. One picture is half the work of two to enlarge.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    /// The lower ink, then the upper.
    pub inks: [Ink; 2],
    pub width: usize,
    /// The opacity of each ink at each pixel, in rows from the top.
    pub opacity: Vec<[u8; 2]>,
    pub ranges: [(f64, f64); 2],
}

/// What the pointer does on a plot.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Gesture {
    #[default]
    None,
    SetsStart,
    DragsBurnIn,
    SetsStep,
    SetsGlobalWidth,
    /// A handle is a row of the data, with its predictor and its outcome; or with only its outcome, along this axis.
    MovesPoint,
    MovesOutcome(usize),
}

/// What stands over a plot in the page.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Heading {
    #[default]
    Title,
    /// These plain words, and then the title.
    Plain(&'static str),
    /// Its labels say it all.
    None,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figure {
    /// What a statistician calls it.
    pub title: String,
    pub heading: Heading,
    /// The plot in words, for those who cannot see it.
    pub description: String,
    /// Small words under a picture that is a file of its own.
    pub footer: String,
    pub x: Axis,
    pub y: Axis,
    /// Ticks on the right, placed in the units of `y`.
    pub right: Option<Axis>,
    pub raster: Option<Raster>,
    pub marks: Vec<Mark>,
    /// So many of the first marks seldom change. The page keeps them, with the raster, as one picture.
    pub ground: usize,
    /// The earlier of two gets the place that both want.
    pub labels: Vec<Label>,
    /// The depth of the strip outside each [`Edge`], in pixels at ordinary type size.
    pub strips: [f64; 3],
    /// Shown in the middle of a plot that has nothing else to show.
    pub note: String,
    /// Whether one axis is stretched until a unit is as long on it as on the other.
    pub keeps_shape: bool,
    /// Whether its marks are heights over the horizontal axis, as against places in a plane.
    pub has_heights: bool,
    /// A diagram has no axes.
    pub bare: bool,
    pub gesture: Gesture,
    /// The points that such a gesture can take hold of.
    pub handles: Vec<Point>,
}

impl Figure {
    pub fn new(title: &str, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, has_heights: true, ..Self::default() }
    }

    pub fn add(&mut self, form: Form, ink: Ink, points: Vec<Point>) -> &mut Mark {
        let size = if matches!(form, Form::Dots | Form::Rings | Form::Crosses) { 3.0 } else { 1.5 };
        let (space, name) = (Space::Data, String::new());
        let mark = Mark {
            form,
            ink,
            opacity: 1.0,
            size,
            points,
            space,
            name,
            is_in_legend: false,
            envelope: None,
        };
        self.marks.push_mut(mark)
    }

    pub fn label(&mut self, text: &str, ink: Ink, at: Point, side: Side) -> &mut Label {
        self.labels.push_mut(Label {
            text: text.into(),
            ink,
            at,
            space: Space::Data,
            side,
            gap: 5.0,
            is_strong: false,
            scale: 1.0,
            is_backed: false,
            dodges: false,
        })
    }

    /// A dot with a rim of paper, which shows on any ground.
    pub fn bead(&mut self, ink: Ink, at: Point, radius: f64) {
        self.add(Form::Dots, Ink::Paper, vec![at]).size(radius + 2.0);
        self.add(Form::Dots, ink, vec![at]).size(radius);
    }

    /// Whether the ground's marks would be drawn alike in both.
    pub fn has_ground_of(&self, other: &Self) -> bool {
        (&self.x, &self.y, self.strips) == (&other.x, &other.y, other.strips)
            && self.marks[..self.ground] == other.marks[..other.ground]
    }

    /// The marks alone, for a small picture.
    pub fn into_thumbnail(mut self) -> Self {
        self.marks.retain(|mark| mark.space == Space::Data);
        Self {
            bare: true,
            ground: 0,
            labels: Vec::new(),
            note: String::new(),
            strips: [0.0; 3],
            ..self
        }
    }

    /// A horizontal line across the plot.
    pub fn level(&mut self, form: Form, ink: Ink, y: f64) -> &mut Mark {
        self.add(form, ink, vec![[self.x.range.0, y], [self.x.range.1, y]])
    }

    pub fn upright(&mut self, form: Form, ink: Ink, x: f64) -> &mut Mark {
        self.add(form, ink, vec![[x, self.y.range.0], [x, self.y.range.1]])
    }

    pub fn rectangle(
        &mut self,
        ink: Ink,
        (left, right): (f64, f64),
        (bottom, top): (f64, f64),
    ) -> &mut Mark {
        self.add(Form::Area, ink, vec![[left, bottom], [right, bottom], [right, top], [left, top]])
    }

    /// The area between two curves, each point given as x, low and high.
    pub fn band(&mut self, ink: Ink, points: &[[f64; 3]]) -> &mut Mark {
        let (lower, upper) = (
            points.iter().map(|point| [point[0], point[1]]),
            points.iter().rev().map(|point| [point[0], point[2]]),
        );
        self.add(Form::Area, ink, lower.chain(upper).collect())
    }

    /// Whether a line or an area lies wholly above, below or beside the axes.
    fn is_out_of_view(&self, mark: &Mark) -> bool {
        let is_beyond = |(axis, (low, high)): (usize, (f64, f64))| {
            mark.points.iter().all(|point| point[axis] < low)
                || mark.points.iter().all(|point| point[axis] > high)
        };
        // Dots come and go, and a mark with no points holds a place, so that the legend keeps still.
        let is_large =
            matches!(mark.form, Form::Area | Form::Line | Form::Dashed) && !mark.points.is_empty();
        is_large && [self.x.range, self.y.range].into_iter().enumerate().any(is_beyond)
    }

    /// The first listed mark with each name.
    pub fn legend(&self) -> Vec<&Mark> {
        let mut entries: Vec<&Mark> = Vec::new();
        let is_listed = |mark: &&Mark| mark.is_in_legend && !self.is_out_of_view(mark);
        for mark in self.marks.iter().filter(is_listed) {
            if entries.iter().all(|entry| entry.name != mark.name) {
                entries.push(mark);
            }
        }
        entries
    }
}

/// The outline of bars of equal width that stand side by side on zero.
pub fn bars(left: f64, width: f64, heights: &[f64]) -> Vec<Point> {
    let edge = |index: usize| left + width * index as f64;
    let tops = heights
        .iter()
        .enumerate()
        .flat_map(|(index, &height)| [[edge(index), height], [edge(index + 1), height]]);
    [[left, 0.0]].into_iter().chain(tops).chain([[edge(heights.len()), 0.0]]).collect()
}

/// The least round number that is at least `value`, so that an axis grows in jumps.
pub fn round_up(value: f64) -> f64 {
    let unit = 10f64.powi(value.max(1e-300).log10().floor() as i32);
    [1.0, 1.5, 2.0, 3.0, 5.0, 7.0]
        .into_iter()
        .map(|step| step * unit)
        .find(|&round| round >= value)
        .unwrap_or(10.0 * unit)
}

pub fn between(from: Point, to: Point, share: f64) -> Point {
    [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]
}

pub fn distance(from: Point, to: Point) -> f64 {
    ((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)).sqrt()
}

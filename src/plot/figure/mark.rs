//! What a figure is made of: marks, and the labels that stand beside them.

use super::Point;

/// What a colour means. The style sheet gives each its value, in this order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ink {
    Paper,
    /// Text, and everything that is known exactly.
    Truth,
    Muted,
    Grid,
    Proposal,
    Accepted,
    Rejected,
    /// Chain 1, at index 0, has the colour of the draws.
    Chain(usize),
}

pub const DRAWS: Ink = Ink::Chain(0);

impl Ink {
    pub const COUNT: usize = 15;

    pub fn index(self) -> usize {
        match self {
            Ink::Paper => 0,
            Ink::Truth => 1,
            Ink::Muted => 2,
            Ink::Grid => 3,
            Ink::Proposal => 4,
            Ink::Accepted => 5,
            Ink::Rejected => 6,
            Ink::Chain(chain) => 7 + chain % 8,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Line,
    Dashed,
    /// A line with a head.
    Arrow,
    Area,
    Dots,
    Rings,
    Crosses,
}

/// What a point's two numbers measure.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Space {
    #[default]
    Data,
    /// Shares of the plotting area, from its lower left.
    Shares,
    /// A place on the axis beside the strip, and a share of the strip's depth, going outward.
    Strip(Edge),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edge {
    Top,
    Right,
    Bottom,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub form: Form,
    pub ink: Ink,
    pub opacity: f64,
    /// A line's width or a dot's radius, in pixels at ordinary type size.
    pub size: f64,
    /// A point that is not finite breaks a line.
    pub points: Vec<Point>,
    pub space: Space,
    /// What its values are called when they are read off.
    pub name: String,
    pub is_in_legend: bool,
    /// Of a band that sums up columns of draws: how far it is drawn beyond their extremes.
    pub envelope: Option<f64>,
}

impl Mark {
    pub fn size(&mut self, size: f64) -> &mut Self {
        self.size = size;
        self
    }

    pub fn opacity(&mut self, opacity: f64) -> &mut Self {
        self.opacity = opacity;
        self
    }

    pub fn within(&mut self, space: Space) -> &mut Self {
        self.space = space;
        self
    }

    pub fn named(&mut self, name: &str) -> &mut Self {
        self.name = name.into();
        self
    }

    /// For marks that are scattered, and so have no one place for a label.
    pub fn listed(&mut self, name: &str) -> &mut Self {
        self.is_in_legend = true;
        self.named(name)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Centre,
    Above,
    Below,
    Left,
    Right,
}

/// Words beside a point. They go to another side if theirs is taken, and are left out if all are.
#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    /// It may have several lines.
    pub text: String,
    pub ink: Ink,
    pub at: Point,
    pub space: Space,
    pub side: Side,
    /// From the point to the words, in pixels at ordinary type size.
    pub gap: f64,
    pub is_strong: bool,
    /// Of its type, against the figure's.
    pub scale: f64,
    /// On a patch of paper, since other marks may run under it.
    pub is_backed: bool,
    /// It takes the side on which it covers the least of the bold lines.
    pub dodges: bool,
}

impl Label {
    pub fn within(&mut self, space: Space) -> &mut Self {
        self.space = space;
        self
    }

    pub fn gap(&mut self, gap: f64) -> &mut Self {
        self.gap = gap;
        self
    }

    pub fn strong(&mut self) -> &mut Self {
        self.is_strong = true;
        self.enlarged(1.1)
    }

    pub fn enlarged(&mut self, factor: f64) -> &mut Self {
        self.scale *= factor;
        self
    }

    /// For a label that comes and goes anyway. One that stays would flicker from side to side.
    pub fn dodging(&mut self) -> &mut Self {
        self.dodges = true;
        self.backed()
    }

    pub fn backed(&mut self) -> &mut Self {
        self.is_backed = true;
        self
    }
}

//! The table of targets, and how each is built from its settings.

use super::{Error, Key, Remedy, Settings, change};
use crate::finite;
use crate::language::{Form, Formula};
use crate::reference::Distribution;
use crate::run::{BadStart, Subject};
use crate::target::*;
use std::rc::Rc;

pub struct TargetKind {
    pub name: &'static str,
    pub label: &'static str,
    /// A line for its card among the others.
    pub summary: &'static str,
    /// What the draws are a sample from.
    pub shape: &'static str,
    /// The settings for its card's picture.
    pub picture: &'static str,
    build: Build,
    /// Its log-density as one would type it, of at most the first two coordinates.
    written: Option<fn(&Settings) -> String>,

    /// What to try, for the verdict while all is well.
    pub hint: &'static str,
    /// The steps a second at which it can be followed, if the usual speed is too fast.
    pub speed: Option<&'static str>,
}

type Builder<T> = fn(&Settings) -> Result<Rc<T>, Error>;

enum Build {
    /// For the samplers to run on.
    Density(Builder<dyn Distribution>),
    /// The samplers run on its unconstrained form.
    Model,
    /// It has its own way of moving.
    Other(Builder<dyn Subject>),
}

const fn density(
    name: &'static str,
    label: &'static str,
    (summary, shape): (&'static str, &'static str),
    build: Builder<dyn Distribution>,
) -> TargetKind {
    let hint = "To experiment, drag a slider or pick another sampler.";
    // The slice sampler fills any target with no tuning.
    let picture = "sampler=slice&step=6&at=1500&hide=walker,proposal";
    TargetKind {
        name,
        label,
        summary,
        shape,
        build: Build::Density(build),
        written: None,
        hint,
        picture,
        speed: None,
    }
}

impl TargetKind {
    const fn written(self, written: fn(&Settings) -> String) -> Self {
        Self { written: Some(written), ..self }
    }
}

/// The first is the one that runs unless another is given.
pub static TARGETS: &[TargetKind] = &[
    TargetKind {
        hint: "To experiment, drag the peak separation.",
        ..density(
            "wells",
            "Two peaks",
            ("Can the chain cross the valley? To a physicist, two wells.", "both peaks"),
            |s| Ok(Rc::new(TwoWells::new(s.number(Key::Separation), s.number(Key::WellWidth)))),
        ).written(|s| {
            let (centre, width) = (s.number(Key::Separation) / 2.0, s.number(Key::WellWidth));
            format!("log(normal(x, -{centre}, {width}) + normal(x, {centre}, {width}))")
        })
    },
    density(
        "normal",
        "Normal",
        ("The bell curve, in 1 to 100 dimensions.", "the bell curve"),
        |s| Ok(Rc::new(Normal::new(s.count(Key::Dimension) as usize, s.number(Key::Correlation)))),
    ).written(|s| match s.number(Key::Correlation) {
        _ if s.count(Key::Dimension) == 1 => "-x^2/2".into(),
        0.0 => "-(x^2 + y^2)/2".into(),
        rho => format!("-(x^2 - 2*({rho})*x*y + y^2)/(2*(1 - ({rho})^2))"),
    }),
    TargetKind {
        name: "finite",
        label: "Finite chain",
        summary: "A few states, and a matrix of moves to edit.",
        shape: "the stationary distribution",
        build: Build::Other(finite_chain),
written: None,
        hint: "To experiment, edit the matrix.",
        picture: "panels=diagram",
        speed: Some("2"),
    },
    density(
        "banana",
        "Banana",
        ("A bent ridge, which straight steps fall off.", "the banana"),
        |_| Ok(Rc::new(Banana)),
    ).written(|_| "-x^2/2 - 2*(y - x^2 + 1)^2".into()),
    density("donut", "Donut", ("A thin ring, with nothing at its mean.", "the ring"), |_| {
        Ok(Rc::new(Donut))
    }).written(|_| "-8*(sqrt(x^2 + y^2) - 2.5)^2".into()),
    density(
        "funnel",
        "Funnel",
        ("Wide at one end and narrow at the other: no step fits.", "the funnel"),
        |_| Ok(Rc::new(Funnel)),
    ).written(|_| "normal(y, 0, 3) + normal(x, 0, exp(y/2))".into()),
    density("squiggle", "Squiggle", ("A ridge that winds.", "the winding ridge"), |_| {
        Ok(Rc::new(Squiggle))
    }).written(|_| "normal(x, 0, 1.5) + normal(y, sin(2*x), 0.3)".into()),
    density(
        "mixture",
        "Mixture of three",
        ("Three islands of probability.", "all three islands"),
        |_| Ok(Rc::new(Mixture)),
    ).written(|_| "logsumexp(-((x - 2.5)^2 + (y + 1.5)^2)/0.72, -((x + 2.5)^2 + (y + 1.5)^2)/0.72, -(x^2 + (y - 2.5)^2)/0.72)".into()),
    density(
        "coin",
        "A coin's bias",
        ("A first posterior: what do some flips say?", "the posterior"),
        |s| Ok(Rc::new(Coin { heads: s.number(Key::Heads), tails: s.number(Key::Tails) })),
    ).written(|s| format!("{}*log(x) + {}*log(1 - x), 0 < x < 1", s.number(Key::Heads), s.number(Key::Tails))),
    density(
        "mean-spread",
        "Mean and spread",
        ("A posterior with two unknowns, from real data.", "the posterior"),
        |_| Ok(Rc::new(MeanSpread)),
    ).written(|_| "-10*log(y) - (13.616 + 10*(x - 1.58)^2)/(2*y^2) - (x^2 + y^2)/50, y > 0".into()),
    TargetKind {
        picture: "density=(1.3-cos(4x))*exp(-x^2/3)&sampler=slice&step=3&at=3000&hide=walker",
        ..density(
            "formula",
            "Your formula",
            ("Type any density of x, or of x and y.", "your formula"),
            |s| Ok(Rc::new(s.typed_density()?)),
        )
    },
    TargetKind {
        name: "model",
        label: "Your model",
        summary: "Type a Bayesian model, and paste its data.",
        shape: "the posterior",
        build: Build::Model,
written: None,
        hint: "",
        picture: "at=500",
        speed: None,
    },
];

pub fn target_named(name: &str) -> &'static TargetKind {
    TARGETS.iter().find(|kind| kind.name == name).unwrap_or(&TARGETS[0])
}

fn finite_chain(settings: &Settings) -> Result<Rc<dyn Subject>, Error> {
    match finite::read(settings.text(Key::Matrix)) {
        Ok(chain) => Ok(Rc::new(chain)),
        Err(bad) => {
            let remedy = |(label, matrix): &(&str, String)| {
                Remedy::new(label, vec![change(Key::Matrix, matrix)])
            };
            Err(Error {
                remedies: bad.mended.iter().map(remedy).collect(),
                ..settings.refuse(Key::Matrix, &bad.reason)
            })
        }
    }
}

impl Settings {
    pub fn target(&self) -> &'static TargetKind {
        target_named(self.text(Key::Target))
    }

    pub fn target_is(&self, name: &str) -> bool {
        self.target().name == name
    }

    /// Whether the target is a density, on which the samplers run.
    pub fn has_density(&self) -> bool {
        !matches!(self.target().build, Build::Other(_))
    }

    /// A density keeps the axes of `similar` until its own truth is known.
    pub fn subject(&self, similar: Option<&Target>) -> Result<Rc<dyn Subject>, Error> {
        match self.target().build {
            Build::Density(build) => {
                Ok(Rc::new(Target::draft(build(self)?, self.number(Key::Beta), similar)))
            }
            Build::Model => Ok(Rc::new(self.fitting()?)),
            Build::Other(build) => build(self),
        }
    }

    /// `None` if the target is no density.
    pub fn target_as_formula(&self) -> Option<Formula> {
        match self.target().written {
            Some(written) => Formula::read(&written(self), Form::LogDensity).ok(),
            None => self.formula().cloned(),
        }
    }

    pub fn typed_density(&self) -> Result<Typed, Error> {
        let (formula, compiled) = self.compile_formula()?;
        Ok(Typed::new(&formula, compiled))
    }

    /// Where chain 1 starts.
    pub fn start(&self, subject: &dyn Subject) -> Result<Vec<f64>, Error> {
        let typed = self.is_set(Key::Start).then(|| self.text(Key::Start));
        subject.start(typed).map_err(|bad| self.refuse(Key::Start, &why_not(bad)))
    }
}

fn why_not(bad: BadStart) -> String {
    match bad {
        BadStart::NotAPoint { dimension: 1 } => "use one number, from −10¹² to 10¹².".into(),
        BadStart::NotAPoint { dimension } => {
            format!("use up to {dimension} numbers, such as 1, 2, from −10¹² to 10¹².")
        }
        BadStart::OutsideSupport => {
            "the density is zero or undefined there; start inside its support.".into()
        }
        BadStart::NoSuchName => "no state has that name.".into(),
        BadStart::NotAState => "use the name or the number of a state.".into(),
        BadStart::BeyondStates { states } => format!("use a state from 1 to {states}."),
    }
}

//! Every setting. A row drives the control, query key, attribute, validation and reference page.

use super::parameter::{Choice, Kind, Parameter, Place, Serves};
use super::{MODELS, Settings, TARGETS};
use crate::finite;
use crate::lesson::{LESSONS, OWN};
use crate::sampler::{Mistake, SAMPLERS, STEP_RANGE, Setting};

macro_rules! parameters {
    ($($name:ident = $row:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub enum Key { $($name),* }

        pub const KEYS: &[Key] = &[$(Key::$name),*];
        static PARAMETERS: [Parameter; KEYS.len()] = [$($row),*];
    };
}

parameters! {
    Truth = choice("truth", "The truth", "shown", || vec![("hidden", "Hide the truth"), ("shown", "Reveal")])
        .of_view().folded().serving(Serves::Both)
        .help("hidden leaves out all that comes from knowing the target, until it is revealed.");
    Target = choice("target", "Target", "", || TARGETS.iter().map(|t| (t.name, t.label)).collect())
        .of_target()
        .help("The distribution to sample: unless given, the two peaks. Loaded draws are held against it only if it is given.");
    Density = formula("density", "Density", "exp(-x^2/2)")
        .help("p, up to a factor. Any other letter becomes a slider.");
    LogDensity = formula("log-density", "Log-density", "-x^2/2")
        .help("log p, up to a constant, in place of the density.");
    Energy = formula("energy", "Energy", "x^2/2")
        .help("U = −log p, up to a constant, in place of the density.");
    Example = choice("example", "Model", "", || MODELS.iter().map(|m| (m.name, m.label)).collect())
        .of_target().for_all_rows().when(Settings::is_model)
        .help("A model and its data, for whichever of the two is not given. With neither an example nor a model, the line.");
    Model = text("model", "Model", "", "lines such as y ~ normal(a + b*x, sigma)")
        .longest(crate::model::MOST_CHARACTERS).of_target().for_all_rows().when(Settings::is_model)
        .help("A Bayesian model. Each constant in it gets a slider.");
    Data = text("data", "Data", "", "a table with a header")
        .longest(crate::import::data::MOST_BYTES).of_target().for_all_rows().when(Settings::is_model)
        .help("The model's data.");
    Matrix = text("matrix", "Transition matrix T", finite::PRESETS[0].1, "2 to 30 rows of probabilities, on lines or separated by semicolons")
        .longest(30_000).of_target().for_all_rows().when(|s| s.target_is("finite"))
        .help("Row a holds the probabilities of moving from state a to each state.");
    Separation = real("separation", "Peak separation", "4", 0.0, 100.0).slider(0.0, 16.0, 0.1)
        .of_target().when(|s| s.target_is("wells"))
        .help("The distance between the two peaks.");
    WellWidth = real("well-width", "Peak width", "0.75", 0.01, 100.0).slider(0.2, 2.0, 0.01)
        .of_target().folded().when(|s| s.target_is("wells"))
        .help("The standard deviation of each peak at β = 1.");
    Dimension = whole("dimension", "Dimensions", "1", 1.0, 100.0).slider(1.0, 100.0, 1.0)
        .of_target().folded().when(|s| s.target_is("normal"))
        .help("The number of coordinates.");
    Correlation = real("correlation", "Correlation", "0", -0.9999, 0.9999).slider(-0.99, 0.99, 0.01)
        .of_target().when(|s| s.target_is("normal") && s.number(Key::Dimension) > 1.0)
        .help("The correlation of the first two coordinates.");
    Heads = whole("heads", "Heads", "7", 0.0, 1e6).slider(0.0, 100.0, 1.0)
        .of_target().when(|s| s.target_is("coin"))
        .help("How many flips came up heads.");
    Tails = whole("tails", "Tails", "3", 0.0, 1e6).slider(0.0, 100.0, 1.0)
        .of_target().when(|s| s.target_is("coin"))
        .help("How many flips came up tails.");
    Beta = real("beta", "Inverse temperature β", "1", 0.01, 100.0).log_slider(0.1, 10.0)
        .of_target().when(|s| s.has_density() && !s.is_model())
        .help("The chain samples π ∝ exp(−βU). A high β sharpens the peaks.");

    Sampler = choice("sampler", "Sampler", "metropolis", || SAMPLERS.iter().map(|s| (s.name, s.label)).collect())
        .when(Settings::has_density)
        .help("The algorithm that makes each step. For a model, nuts unless given.");
    Proposal = choice("proposal", "Proposal", "gaussian", || vec![
            ("gaussian", "Local, Gaussian"),
            ("uniform", "Local, uniform"),
            ("global", "Global"),
                        ("mixed", "Mixed"),
            ("custom", "Typed"),

        ])
        .when(|s| s.sampler_uses(Setting::Proposal))
        .help("x + N(0, σ²); x + U(−δ, δ); N(0, s²) whatever x is; Gaussian steps with occasional global jumps; or the typed candidate.");
    Candidate = text("candidate", "Draw each try from", "normal(x, step)", "a distribution, such as lognormal(log(x), 0.5), or one for each coordinate")
        .when(|s| s.proposal_is("custom"))
        .help("The typed proposal, which may depend on x and on step. Its Hastings factor is worked out.");
    Step = step("step", "Step size").or_auto()
        .when(Settings::uses_step)
        .help("σ or δ of a local proposal, ε of a gradient sampler (NUTS tunes it), or the slice sampler's width. Unless given, 0.75, or a fitted size where that would break the chain. auto fits it.");
        StepY = step("step-y", "Step in y")
        .folded().when(Settings::takes_second_step)
        .help("Metropolis's step in the second coordinate. Unless given, step.");
    Step1 = row_step("step-1", "Step in row 1");
    Step2 = row_step("step-2", "Step in row 2");
    Step3 = row_step("step-3", "Step in row 3");
    Step4 = row_step("step-4", "Step in row 4");
    GlobalSd = real("global-sd", "Global width s", "2", 1e-3, 1e6).log_slider(0.2, 20.0)
        .when(|s| s.proposal_is("global") || s.proposal_is("mixed"))
        .help("The standard deviation of the global proposal.");
    JumpRate = real("jump-rate", "Share of global jumps", "0.1", 0.0, 1.0).slider(0.0, 1.0, 0.01)
        .when(|s| s.proposal_is("mixed"))
        .help("The probability that a step of the mixed proposal is global.");
        Mistake = choice("mistake", "Mistake", "none", || [("none", "None")].into_iter().chain(Mistake::ALL.map(Mistake::names)).collect())
        .folded().when(|s| s.sampler_uses(Setting::Proposal) && !s.is_model() && has_chains(s))
        .help("Makes Metropolis wrong on purpose, and says so.");
    Leapfrog = whole("leapfrog", "Leapfrog steps", "10", 1.0, 1000.0).slider(1.0, 100.0, 1.0)
        .when(|s| s.sampler_uses(Setting::Leapfrog))
        .help("The length of each HMC trajectory.");
    TargetAcceptance = real("target-acceptance", "Target acceptance", "0.8", 0.1, 0.999).slider(0.5, 0.99, 0.01)
        .when(|s| s.sampler_uses(Setting::TargetAcceptance))
        .help("The mean acceptance that NUTS tunes its step size to.");
    MaxDepth = whole("max-depth", "Most doublings", "10", 1.0, 10.0).slider(1.0, 10.0, 1.0)
        .folded().when(|s| s.sampler_uses(Setting::MaxDepth))
        .help("The depth at which NUTS stops growing its tree.");
    Replicas = whole("replicas", "Replicas", "5", 2.0, 16.0).slider(2.0, 10.0, 1.0)
        .when(|s| s.sampler_uses(Setting::Replicas))
        .help("The rungs of the temperature ladder.");
    Hottest = real("hottest", "Hottest replica", "0.03", 1e-4, 1.0).log_slider(0.001, 1.0)
        .when(|s| s.sampler_uses(Setting::Hottest))
        .help("The hottest replica's inverse temperature, as a share of β.");
    Metric = choice("metric", "Metric", "unit", || vec![
        ("unit", "Unit"), ("diagonal", "Diagonal"), ("dense", "Dense"), ("auto", "Automatic"),
    ])
        .folded().when(|s| s.sampler_uses(Setting::Metric))
        .help("The mass matrix that warm-up tunes, and with it the step size. auto is dense where that pays, and is a model's unless given.");
    WarmUp = whole("warm-up", "Warm-up", "1000", 0.0, 1e6).slider(0.0, 5000.0, 50.0)
        .when(Settings::warms_up)
        .help("The draws during which a sampler tunes itself. No statistic counts them. For a model with a tuned metric, 300 unless given.");

    XColumn = column("x-column", "Draws of x")
        .help("The loaded parameter, counted from 1, that holds the target's first coordinate. Unless given, the one of the same name, or else the first.");
    YColumn = column("y-column", "Draws of y")
        .help("The same for the second coordinate.");

    Speed = Parameter::new("speed", "Steps a second", "500", Kind::Speed).log_slider(0.5, 1e6)
        .of_view()
        .help("At 5 or fewer, each step is acted out.");
    Chains = whole("chains", "Chains", "1", 1.0, 8.0).slider(1.0, 8.0, 1.0)
        .folded().when(has_chains)
        .help("Independent chains, from spread-out starts. For a model, 4 unless given.");
    Layout = choice("layout", "Show chains", "overlay", || vec![("overlay", "Overlaid"), ("rows", "One to a row")])
        .of_view().folded().serving(Serves::Both).when(|s| s.number(Key::Chains) > 1.0)
        .help("How the trace shows several chains.");
    BurnIn = whole("burn-in", "Burn-in", "0", 0.0, 1e12).slider(0.0, 2000.0, 10.0)
        .folded().serving(Serves::Both).when(has_chains)
        .help("The first draws, left out of the histogram and all statistics.");
    Start = text("start", "Start", "", "a number, or one for each coordinate, such as 1, 2")
        .folded()
        .help("Where chain 1 starts. Unless given, the right-hand peak or the target's own start.");
    Seed = whole("seed", "Seed", "1", -2_147_483_647.0, 4_294_967_295.0)
        .folded()
        .help("The same seed gives the same draws.");
    Draws = whole("draws", "Stop at draw", "", 1.0, 1e12)
        .for_all_rows().folded()
        .help("Stop at this many draws a chain. The start is draw 1.");
    Rng = choice("rng", "Random numbers", "default", || vec![("default", "xoshiro256++"), ("r", "R's runif")])
        .for_all_rows().folded().when(|s| s.proposal_is("uniform"))
        .help("r: the stream of R's set.seed and runif. It needs the uniform proposal, and draws.");
    Walkers = whole("walkers", "Walkers", "", 1.0, 1e5)
        .for_all_rows().folded().when(|s| s.sampler_uses(Setting::Proposal) && !s.is_model())
        .help("That many independent chains from one start, shown as one distribution.");
    Compare = text("compare", "Compare", "", "a setting, a colon and up to 4 values, such as step:1/8,1/2,2")
        .for_all_rows().folded()
        .help("One row for each value, on shared axes. Rows that differ in sampler get equal budgets of evaluations.");
            Code = choice("code", "Show the code", "none", || vec![("none", "No code"), ("r", "R"), ("python", "Python")])
        .of_view().folded().when(|s| ["metropolis", "hmc"].contains(&s.sampler().name) && s.has_density() && !s.is_model() && !s.tunes_metric() && has_chains(s))
        .help("Shows Metropolis or HMC as a program in that language.");
    Predict = choice("predict", "Show the data with", "fit", || vec![("fit", "Fit"), ("posterior", "Posterior check"), ("prior", "Prior check")])
        .of_view().when(Settings::is_model)
        .help("What a model's data is shown with: the fit, or new data as the posterior or the prior predicts it.");
    Estimate = text("estimate", "Ask the draws", "", "a function of the draws, or a condition, such as x > 0")
        .of_view().folded().serving(Serves::Both)
        .help("A function of the draws, or a condition, whose mean is wanted.");
    Coordinate = whole("coordinate", "Coordinate shown", "1", 1.0, MOST_COLUMNS)
        .of_view().folded().serving(Serves::Both).when(|s| s.has_density() && has_chains(s))
        .help("The coordinate that the one-dimensional plots and the read-outs follow.");
    Details = flag("details", "Details")
        .of_view().without_control()
        .help("Beside the parameters' rows, show that coordinate's histogram, ranks and autocorrelation, as a click on its row does.");
    FirstRow = whole("first-row", "First row", "1", 1.0, MOST_COLUMNS)
        .of_view().without_control()
        .help("Where the page of the parameters' rows begins.");
    Pairs = text("pairs", "Pairs", "", "up to 5 coordinates, such as 1, 3")
        .of_view().without_control()
        .help("The coordinates of the pairs plot. Unless given, those of the first rows. Two of a model's are its plane.");
    Trace = choice("trace", "Trace of", "recent", || vec![("recent", "Recent draws"), ("all", "The whole run")])
        .of_view().folded().when(has_chains)
        .help("The last 1,000 draws (100 at slow speed), or all of them.");
    Rejected = flag("rejected", "Show rejected proposals")
        .of_view().folded().when(|s| s.has_density() && has_chains(s))
        .help("Marks rejected proposals on the trace and the plane.");
    Panels = Parameter::new("panels", "Panels", "", Kind::Names(panel_names))
        .of_view().folded().serving(Serves::Both)
        .help("The plots and tables to show. Unless given, those that suit the other settings. auto-inspector is the inspector only while a step is shown.");
    AllFigures = flag("all-figures", "All figures")
        .of_view().without_control()
        .help("Show the lesser read-outs too, as their More button does.");
    Hide = Parameter::new("hide", "Hide", "", Kind::Names(|| PARTS.map(|name| (name, name)).into()))
        .of_view().without_control()
        .help("Parts of the figure to leave out.");
    Theme = choice("theme", "Theme", "auto", || vec![("auto", "As the system"), ("light", "Light"), ("dark", "Dark")])
        .of_view().folded().serving(Serves::Both)
        .help("Light or dark colours.");

    Controls = Parameter::new("controls", "Controls", "", Kind::Names(control_names))
        .of_view().without_control()
        .help("The controls to show. Unless given, all that apply.");
    Lesson = choice("lesson", "Lesson", "", || LESSONS.iter().map(|l| (l.name, &l.title[..])).chain([(OWN, "Your lecture")]).collect())
        .of_view().without_control()
        .help("A lesson's settings and text. Other keys override it. own is the lecture.");
    Lecture = text("lecture", "Lecture", "", "a lesson in Markdown")
        .longest(crate::lesson::MOST_BYTES).of_view().without_control()
        .help("A lesson of your own, which is shown unless another is given. An element can hold it as its content.");
    Stage = whole("stage", "Stage", "1", 1.0, 99.0)
        .of_view().without_control()
        .help("The stage of the lesson.");
    Ask = flag("ask", "Ask")
        .of_view().without_control()
        .help("Open the stage on its question, if it has one, as a reader who comes to it does.");
    At = whole("at", "At", "1", 1.0, 1e12)
        .of_view().without_control()
        .help("Open with this many draws already taken.");
    Paused = flag("paused", "Paused")
        .of_view().without_control()
        .help("Open without running.");
    Inspect = flag("inspect", "Inspect")
        .of_view().without_control()
        .help("While paused, show the latest step, as the Step button does.");
}

/// The buttons that `controls` can name, beside the settings.
pub const BUTTONS: [&str; 13] = [
    "play",
    "back",
    "step-once",
    "reset",
    "new-seed",
    "undo",
    "lessons",
    "fit",
    "check",
    "share",
    "present",
    "add-stage",
    "record",
];

/// What `panels` can name. Each has its row in the table of `src/plot`.
pub const PANEL_NAMES: &[&str] = &[
    "fit",
    "groups",
    "predictive",
    "update",
    "plane",
    "pairs",
    "running-estimate",
    "parameters",
    "histogram",
    "code",
    "energy",
    "diagram",
    "inspector",
    "distribution",
    "change",
    "flows",
    "trace",
    "mean",
    "autocorrelation",
    "rank",
    "distance",
    "tuning",
    "probabilities",
    "summary",
    "ranking",
    "model",
    "estimate",
    "stats",
    "mixing",
];
/// What `hide` can name.
pub(super) const PARTS: [&str; 8] =
    ["sentence", "target", "draws", "walker", "proposal", "bands", "marginals", "verdict"];
/// In `panels`: the inspector, only while a step is acted out.
pub const AUTO_INSPECTOR: &str = "auto-inspector";

const MOST_COLUMNS: f64 = crate::import::MAX_COLUMNS as f64;

impl Key {
    pub fn parameter(self) -> &'static Parameter {
        &PARAMETERS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.parameter().key
    }

    pub fn named(name: &str) -> Option<Self> {
        KEYS.iter().copied().find(|key| key.name() == name)
    }
}

fn panel_names() -> Vec<Choice> {
    PANEL_NAMES.iter().chain(&[AUTO_INSPECTOR]).map(|&name| (name, name)).collect()
}

fn control_names() -> Vec<Choice> {
    let settings = PARAMETERS.iter().filter(|row| row.place != Place::Nowhere).map(|row| row.key);
    settings.chain(["letters"]).chain(BUTTONS).map(|name| (name, name)).collect()
}

fn has_chains(settings: &Settings) -> bool {
    !settings.is_set(Key::Walkers)
}

type Str = &'static str;

const fn real(key: Str, label: Str, default: Str, min: f64, max: f64) -> Parameter {
    Parameter::new(key, label, default, Kind::Number { min, max, whole: false })
}

const fn step(key: Str, label: Str) -> Parameter {
    real(key, label, "", STEP_RANGE.0, STEP_RANGE.1).log_slider(0.01, 30.0)
}

const fn row_step(key: Str, label: Str) -> Parameter {
    step(key, label).for_all_rows().help("In a comparison, this row's own step, in place of step.")
}

const fn whole(key: Str, label: Str, default: Str, min: f64, max: f64) -> Parameter {
    Parameter::new(key, label, default, Kind::Number { min, max, whole: true })
}

const fn column(key: Str, label: Str) -> Parameter {
    whole(key, label, "", 1.0, MOST_COLUMNS).for_all_rows().serving(Serves::Loaded)
}

const fn choice(key: Str, label: Str, default: Str, choices: fn() -> Vec<Choice>) -> Parameter {
    Parameter::new(key, label, default, Kind::Choice(choices))
}

const fn text(key: Str, label: Str, default: Str, allowed: Str) -> Parameter {
    Parameter::new(key, label, default, Kind::Text(allowed))
}

const fn formula(key: Str, label: Str, default: Str) -> Parameter {
    text(key, label, default, "a formula in x, or in x and y")
        .of_target()
        .for_all_rows()
        .when(|s| s.target_is("formula"))
}

const fn flag(key: Str, label: Str) -> Parameter {
    Parameter::new(key, label, "false", Kind::Flag)
}

/// The row that every letter of a formula shares.
pub static LETTER: Parameter = real("letters", "", "1", -1e12, 1e12)
    .slider(-10.0, 10.0, 0.1)
    .of_target()
    .help("A letter of the formula.");

use crate::support::*;
use mcmc_lab::lab::Needs;
use mcmc_lab::plot::draw::{Drawing, Style, svg};
use mcmc_lab::plot::figure::{Figure, Form};
use mcmc_lab::plot::{self, Content, PANELS, View};
use mcmc_lab::settings::PANEL_NAMES;
use mcmc_lab::{Lab, share};

pub const STYLE: Style = Style { palette: [[0; 3]; 15], type_size: 14.0 };

pub fn view(lab: &Lab) -> View<'_> {
    View { lab, index: 0, phase: None, size: [600.0, 300.0] }
}

pub fn figure(lab: &Lab, name: &str) -> Figure {
    maker(name)(&view(lab))
}

/// While the latest step is acted out.
pub fn figure_at(lab: &Lab, name: &str, phase: f64) -> Figure {
    maker(name)(&View { phase: Some(phase), size: [900.0, 400.0], ..view(lab) })
}

fn maker(name: &str) -> fn(&View) -> Figure {
    let Content::Figure(make) = PANELS.iter().find(|panel| panel.name == name).unwrap().content
    else {
        panic!()
    };
    make
}

/// Every panel can be shown, at any size, with no undefined number in its words.
pub fn check_all_panels(lab: &mut Lab, what: &str) {
    // The exact theory has its own tests, and would take most of the time here.
    let theory = if what.len().is_multiple_of(8) {
        Needs::EXACT.and(Needs::ADVICE).and(Needs::EVOLUTION).and(Needs::AUTOCORRELATION)
    } else {
        Needs::NOTHING
    };
    lab.plan(Needs::SUMMARY.and(Needs::RANKS).and(Needs::ALL_COLUMNS).and(theory), true);
    while lab.work().is_some() {}
    for (panel, (size, phase)) in plot::possible(lab).flat_map(|panel| {
        [([500.0, 300.0], Some(0.9)), ([1.0, 1.0], None)].map(|shape| (panel, shape))
    }) {
        let view = View { size, phase, ..view(lab) };
        let shown = match panel.content {
            Content::Figure(make) => {
                svg(&Drawing::new(&make(&view), &STYLE, size, true), &|_| String::new())
            }
            Content::Text(make) => make(&view),
            Content::Table(make) => make(lab),
            Content::Parameters => plot::parameters(&view).whole(),
            Content::Readouts(make) => {
                let verdict = lab.verdict_so_far(0);
                let warnings = verdict
                    .warnings
                    .into_iter()
                    .map(|warning| warning.text)
                    .chain([verdict.advice]);
                make(&view)
                    .into_iter()
                    .flat_map(|readout| [readout.value, readout.beside])
                    .chain(warnings)
                    .collect()
            }
        };
        assert!(
            !["NaN", "inf ", "inf<", "inf%"].iter().any(|bad| shown.contains(bad)),
            "{what}: {} shows {shown}",
            panel.name
        );
    }
}

#[test]
fn every_panel_has_its_name_among_the_settings() {
    assert_eq!(PANELS.iter().map(|panel| panel.name).collect::<Vec<_>>(), PANEL_NAMES);
}

#[test]
fn a_bar_that_is_cut_off_has_an_arrow_and_a_band_out_of_view_no_legend() {
    let arrows = |query: &str| {
        figure(&open(query), "histogram")
            .marks
            .iter()
            .filter(|mark| mark.form == Form::Arrow)
            .count()
    };
    assert_eq!(
        [arrows("target=normal&step=0.01&at=100"), arrows("target=normal&at=50000")],
        [1, 0]
    );
    let mut trace = figure(&open("target=normal&at=100"), "trace");
    for (label, height) in [("in view", 1.0), ("above", 50.0)] {
        trace.level(Form::Line, plot::figure::DRAWS, height).listed(label);
    }
    assert_eq!(trace.legend().iter().map(|mark| &mark.name[..]).collect::<Vec<_>>(), ["in view"]);
}

#[test]
fn the_histogram_and_the_true_density_share_one_scale() {
    for query in ["beta=0.3&step=3", "beta=4&proposal=global", "target=coin&step=0.3"] {
        let figure = figure(&open(&format!("{query}&at=100000")), "histogram");
        for label in ["density of draws", "true density"] {
            let points = &figure.marks.iter().find(|mark| mark.name == label).unwrap().points;
            let area: f64 = points
                .windows(2)
                .map(|pair| (pair[1][0] - pair[0][0]) * (pair[0][1] + pair[1][1]) / 2.0)
                .sum();
            assert_close(area, 1.0, 0.003, label);
        }
    }
}

#[test]
fn a_figure_is_no_larger_after_ten_million_draws() {
    for name in ["trace", "mean", "histogram"] {
        let points = |draws: u64| {
            figure(&open(&format!("trace=all&at={draws}")), name)
                .marks
                .iter()
                .map(|mark| mark.points.len())
                .sum::<usize>()
        };
        assert!(points(10_000_000) < 2 * points(10_000), "{name}");
    }
}

#[test]
fn the_decimated_trace_keeps_the_extremes() {
    let lab = open("trace=all&at=3000000");
    let (figure, summary) = (figure(&lab, "trace"), lab.rows()[0].draws().summary(0));
    let heights = || {
        figure
            .marks
            .iter()
            .filter(|mark| mark.form == Form::Area)
            .flat_map(|mark| &mark.points)
            .map(|point| point[1])
    };
    assert!(
        (heights().fold(0.0, f64::max) - summary.max).abs() < 0.05
            && (heights().fold(0.0, f64::min) - summary.min).abs() < 0.05
    );
}

#[test]
fn a_figure_of_the_kept_draws_says_so() {
    assert_eq!(figure(&open("at=100000"), "autocorrelation").title, "Autocorrelation");
    assert_eq!(
        figure(&open("at=200000"), "autocorrelation").title,
        "Autocorrelation, last 131,072 draws"
    );
}

#[test]
fn text_stays_text() {
    const HOSTILE: &str = "\"'><script>&amp;";
    let pairs = [("matrix".to_string(), HOSTILE.to_string())];
    let mut figure =
        Figure { title: HOSTILE.into(), description: HOSTILE.into(), ..figure(&open(""), "trace") };
    figure.level(Form::Line, plot::figure::DRAWS, 0.0).listed(HOSTILE);
    let picture = svg(&Drawing::new(&figure, &STYLE, [600.0, 300.0], true), &|_| String::new());
    for written in [
        share::element_snippet(HOSTILE, &pairs),
        share::iframe_snippet(HOSTILE),
        share::offline_page("", &pairs),
        picture,
    ] {
        assert!(
            !written.contains("'><script") && written.contains("&gt;&lt;script&gt;&amp;amp;"),
            "{written}"
        );
    }
}

//! What the pictures say: a step acted out, the pile, the words on a plot, and the ranking of a race.

use crate::plots::{STYLE, figure, figure_at};
use crate::support::*;
use mcmc_lab::plot::draw::Drawing;
use mcmc_lab::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Scale, Side};
use mcmc_lab::plot::{self, Steady};
use mcmc_lab::text;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

fn says(figure: &Figure, words: &str) -> bool {
    figure.labels.iter().any(|label| label.text.contains(words))
}

fn area_of_bars(figure: &Figure) -> f64 {
    let bars = figure.marks.iter().find(|mark| mark.form == Form::Area).unwrap();
    bars.points.windows(2).map(|pair| (pair[1][0] - pair[0][0]) * pair[0][1]).sum()
}

#[test]
fn a_step_shows_its_two_heights_their_ratio_and_a_throw_that_gives_its_verdict() {
    let height = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let mut lab = open("target=normal&step=1.2");
    let mut verdicts = [0; 2];
    for _ in 0..200 {
        lab.advance(1);
        let step = lab.rows()[0].process.inspect().unwrap();
        let (figure, [from, candidate]) =
            (figure_at(&lab, "histogram", 1.0), [step.from[0], step.candidate[0]]);
        let post = |ink: Ink| {
            let is_post = |mark: &&plot::figure::Mark| {
                (mark.form, mark.ink, mark.size) == (Form::Line, ink, 3.0)
            };
            figure.marks.iter().find(is_post).unwrap().points[1]
        };
        for (ink, x) in [(DRAWS, from), (Ink::Proposal, candidate)] {
            assert_eq!(post(ink)[0], x);
            assert!((post(ink)[1] - height(x)).abs() < 1e-6);
        }
        let percent = 100.0 * height(candidate) / height(from);
        if (1.0..99.0).contains(&percent) {
            assert!(says(&figure, &format!("{percent:.0}% as high")), "{:?}", figure.labels);
            assert!(says(&figure, &format!("{percent:.0}% chance to move")));
        }
        let chance =
            figure.marks.iter().find(|mark| (mark.form, mark.ink) == (Form::Line, Ink::Accepted));
        let moved = step.to != step.from;
        assert_eq!(post(Ink::Truth)[0] <= chance.unwrap().points[1][0], moved);
        assert!(says(&figure, if moved { "accepted" } else { "rejected" }));
        assert!(
            !says(&figure_at(&lab, "histogram", 0.5), "ed"),
            "the verdict comes after the throw"
        );
        verdicts[usize::from(moved)] += 1;
    }
    assert!(verdicts[0] > 20 && verdicts[1] > 20);
}

#[test]
fn the_pile_grows_a_block_at_a_time_until_it_is_a_histogram() {
    let area = |query: &str, phase: f64| area_of_bars(&figure_at(&open(query), "histogram", phase));
    let block = area("at=1", 1.0);
    assert_close(area("at=20", 1.0), 20.0 * block, 1e-9, "twenty draws");
    assert_close(area("at=20", 0.5), 19.0 * block, 1e-9, "one still in the air");
    for query in ["at=1000", "at=20&draws=20"] {
        assert_close(area(query, 1.0), 1.0, 1e-9, query);
    }
}

#[test]
fn rejected_proposals_are_crossed_on_the_plane_where_they_fell() {
    let lab = open("target=donut&step=1&rejected&at=40");
    let history = lab.rows()[0].draws().chains[0].history().unwrap();
    let stayed = (1..40).filter(|&draw| history.x(draw) == history.x(draw - 1));
    let tried: Vec<_> =
        stayed.map(|draw| [0, 1].map(|axis| history.candidate(draw)[axis])).collect();
    let plane = figure(&lab, "plane");
    assert!(tried.len() > 5);
    assert_eq!(plane.marks.iter().find(|mark| mark.form == Form::Crosses).unwrap().points, tried);
}

#[test]
fn the_energy_has_a_plot_of_its_own_that_ignores_beta() {
    let barrier = 2f64.powi(2) / (2.0 * 0.75f64.powi(2)) - 2f64.ln();
    for beta in ["1", "3"] {
        let energy = figure(&open(&format!("beta={beta}")), "energy");
        assert!(says(&energy, &format!("a barrier of {barrier:.1}")), "{:?}", energy.labels);
    }
    // Not the outer bumps, though they are higher.
    assert!(says(&figure(&open("energy=x^2/10%2B2cos(3x)"), "energy"), "a barrier of 3.9"));
    let has_energy =
        |query: &str| plot::shown(&open(query), false).iter().any(|panel| panel.name == "energy");
    assert_eq!([has_energy(""), has_energy("energy=x^4-x^2")], [false, true]);
}

#[test]
fn cooling_raises_and_narrows_the_peaks_on_axes_that_stay() {
    for target in ["wells", "normal"] {
        let [hot, usual, cold] = [0.5, 1.0, 3.0]
            .map(|beta| figure(&open(&format!("target={target}&beta={beta}")), "histogram"));
        let height = |figure: &Figure| {
            let curve = figure.marks.iter().find(|mark| mark.name == "true density").unwrap();
            curve.points.iter().map(|point| point[1]).fold(0.0, f64::max) / figure.y.range.1
        };
        assert!(height(&hot) < height(&usual) && height(&usual) < height(&cold), "{target}");
        assert_close(cold.x.range.1, usual.x.range.1, 0.1, target);
    }
}

#[test]
fn a_formula_that_is_undefined_at_one_point_has_no_spike_in_its_curve() {
    let figure = figure(&open("density=sin(x)^2/x^2,-9<x<9"), "histogram");
    let curve = figure.marks.iter().find(|mark| mark.name == "true density").unwrap();
    let near_zero = curve.points.iter().filter(|point| point[0].abs() < 0.5);
    assert!(near_zero.map(|point| point[1]).fold(1.0, f64::min) > 0.25);
}

#[test]
fn a_mean_from_a_far_start_is_in_view_with_its_band() {
    for burn_in in [0, 50, 400] {
        let mean = figure(&open(&format!("lesson=burn-in&at=1500&burn-in={burn_in}")), "mean");
        let line = &mean.marks.iter().find(|mark| mark.name == "mean so far").unwrap().points;
        assert!(line[line.len() / 2..].iter().all(|point| point[1] < mean.y.range.1), "{burn_in}");
        assert!(mean.y.range.1 <= 5.0, "{burn_in}");
    }
}

#[test]
fn a_dense_trace_reads_off_values_that_draws_had() {
    let lab = open("density=dgamma(x,0.5,1)&step=2&chains=3&at=5000");
    let (trace, chain) = (figure(&lab, "trace"), &lab.rows()[0].draws().chains[2]);
    for draw in (4010..4990).step_by(7) {
        let readings = trace.read([draw as f64, 0.0]);
        let near: Vec<String> =
            (draw - 5..draw + 5).map(|at| text::significant(chain.value(at, 0), 3)).collect();
        assert_eq!(readings[3].name, "chain 3");
        assert!(
            readings[3].value.split(" to ").all(|value| near.iter().any(|had| had == value)),
            "{readings:?} {near:?}"
        );
    }
    let far = figure(&open("density=dnorm(x,1e6,0.001)&step=0.002&at=100"), "trace");
    assert_ne!(far.read([20.0, 0.0])[1].value, far.read([70.0, 0.0])[1].value);
}

#[test]
fn no_words_of_a_figure_meet_or_leave_it() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(13);
    let mut placed = 0;
    for _ in 0..300 {
        let size = [random.random_range(40.0..900.0), random.random_range(40.0..500.0)];
        let axis = Axis::new("an axis", (-3.0, random.random_range(0.0..5000.0)), Scale::Linear);
        let mut figure = Figure::new("", axis.clone(), axis.clone());
        for _ in 0..12 {
            let at = [0; 2].map(|_| random.random_range(axis.range.0..axis.range.1));
            let side =
                [Side::Above, Side::Below, Side::Left, Side::Right][random.random_range(0..4)];
            figure.label(&"word ".repeat(random.random_range(1..5)), DRAWS, at, side);
        }
        let words = Drawing::new(&figure, &STYLE, size, false).words();
        placed += words.iter().filter(|words| words.ink == DRAWS).count();
        for (index, one) in words.iter().enumerate() {
            assert!(
                (0..2).all(
                    |axis| one.bounds[axis].0 >= -0.1 && one.bounds[axis].1 <= size[axis] + 0.1
                )
            );
            for other in &words[index + 1..] {
                let shared = |axis: usize| {
                    one.bounds[axis].1.min(other.bounds[axis].1)
                        - one.bounds[axis].0.max(other.bounds[axis].0)
                };
                assert!(shared(0) <= 0.0 || shared(1) <= 1.5, "{one:?} and {other:?}");
            }
        }
    }
    assert!(placed > 2000, "{placed} of 3,600");
}

#[test]
fn a_held_axis_gives_way_only_to_what_would_not_fit() {
    let mut steady = Steady::default();
    let mut shown = |range: (f64, f64), is_in_drag: bool| {
        loop {
            let mut figure =
                Figure::new("", Axis::fitted("x", range), Axis::new("n", range, Scale::Counts));
            steady.hold(&mut figure, is_in_drag);
            assert_eq!(figure.y.range, range);
            if !steady.is_easing() {
                break figure.x.range;
            }
        }
    };
    assert_eq!(shown((-5.0, 5.0), false), (-5.0, 5.0));
    assert_eq!(shown((-2.0, 2.0), true), (-5.0, 5.0));
    assert_eq!(shown((-2.0, 8.0), true), (-5.0, 8.0));
    assert_eq!(shown((-2.0, 2.0), false), (-2.0, 2.0));
}

#[test]
fn a_race_is_ranked_by_effective_draws_and_a_trapped_sampler_is_left_out() {
    let places = |query: &str| {
        let mut lab = open(query);
        lab.verdict(0);
        plot::standings(&lab)
            .iter()
            .map(|standing| (standing.row, standing.place.ok()))
            .collect::<Vec<_>>()
    };
    let race =
        "target=normal&dimension=50&step=0.33&leapfrog=5&compare=sampler:metropolis,mala,hmc";
    assert_eq!(places(&format!("{race}&at=40000")), [(2, Some(1)), (1, Some(2)), (0, Some(3))]);
    // The trapped chain has the larger ESS.
    assert_eq!(
        places("separation=8&compare=sampler:metropolis,tempering&at=30000"),
        [(1, Some(1)), (0, None)]
    );
}

#[test]
fn two_equal_samplers_seldom_get_different_places() {
    // The same sampler, on two seeds. At 1.5 standard errors, 13% would be parted by chance.
    let is_parted = |seed: &u32| {
        let ranked = |seed: u32| {
            let mut lab = open(&format!(
                "target=normal&step=0.5&compare=sampler:metropolis,mala&at=3000&seed={seed}"
            ));
            lab.verdict(0);
            lab
        };
        let [one, other] = [*seed, seed + 1000].map(|seed| {
            plot::standings(&ranked(seed)).into_iter().find(|standing| standing.row == 0).unwrap()
        });
        !one.ties_with(&other)
    };
    let parted = (1..=200).filter(is_parted).count();
    assert!(parted <= 30, "{parted} of 200");
}

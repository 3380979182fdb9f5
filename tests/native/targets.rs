use crate::samplers::CASES;
use crate::support::*;
use mcmc_lab::density::Density;
use mcmc_lab::math;

pub fn check_gradient(density: &dyn Density, x: &[f64], what: &str) {
    let mut gradient = vec![0.0; x.len()];
    assert_eq!(density.gradient(x, &mut gradient), density.log_p(x), "{what}");
    for (axis, slope) in gradient.iter().enumerate() {
        let at = |shift: f64| {
            density.log_p(
                &(0..x.len())
                    .map(|index| x[index] + shift * f64::from(index == axis))
                    .collect::<Vec<_>>(),
            )
        };
        let difference = (at(1e-6) - at(-1e-6)) / 2e-6;
        assert!(
            (slope - difference).abs() < 1e-5 * (1.0 + slope.abs()),
            "{what} at {x:?}: {slope} is not {difference}"
        );
    }
}

#[test]
fn gradients_match_finite_differences() {
    let mut dice = Dice::new(1);
    for case in &CASES {
        let lab = open(case.query);
        let target = lab.rows()[0].target().unwrap();
        (0..200).for_each(|_| {
            check_gradient(&*target.density, &(case.draw)(&mut dice, target), case.query)
        });
    }
}

/// Pearson's statistic against these probabilities, in standard deviations above its mean.
pub fn misfit(shares: &[f64], expected: &[f64], draws: f64) -> f64 {
    let (mut statistic, mut cells, mut rest) = (0.0, 0.0, (0.0, 0.0));
    for (share, expected) in shares.iter().zip(expected) {
        rest = (rest.0 + share * draws, rest.1 + expected * draws);
        if rest.1 > 30.0 {
            (statistic, cells, rest) =
                (statistic + (rest.0 - rest.1).powi(2) / rest.1, cells + 1.0, (0.0, 0.0));
        }
    }
    (statistic + (rest.0 - rest.1).powi(2) / rest.1.max(30.0) - cells) / (2.0f64 * cells).sqrt()
}

#[test]
fn the_true_marginals_are_those_of_exact_draws() {
    let mut dice = Dice::new(2);
    for case in &CASES {
        let lab = open(case.query);
        let target = lab.rows()[0].target().unwrap();
        let draws: Vec<Vec<f64>> = (0..100_000).map(|_| (case.draw)(&mut dice, target)).collect();
        for axis in 0..target.dimension() {
            let (marginal, what) =
                (target.marginal(axis).unwrap(), format!("{} coordinate {axis}", case.query));
            let (mut shares, mean) = (vec![0.0; marginal.bins.slots()], marginal.mean.unwrap());
            draws.iter().for_each(|draw| shares[marginal.bins.slot()(draw[axis])] += 1e-5);
            assert!(misfit(&shares, &marginal.mass, 1e5) < LIMIT, "{what}");
            assert!(
                z_score(&draws.iter().map(|draw| draw[axis]).collect::<Vec<_>>(), mean) < LIMIT,
                "{what}"
            );
            assert!(
                z_score(
                    &draws.iter().map(|draw| (draw[axis] - mean).powi(2)).collect::<Vec<_>>(),
                    marginal.variance.unwrap()
                ) < LIMIT,
                "{what}"
            );

            // The curve is on the histogram's scale: its area is the probability in view.
            let (low, high) = marginal.bins.range();
            let visible =
                marginal.curve.windows(2).filter(|pair| low <= pair[0][0] && pair[1][0] <= high);
            let area: f64 = visible
                .map(|pair| (pair[1][0] - pair[0][0]) * (pair[0][1] + pair[1][1]) / 2.0)
                .sum();
            assert_close(area, math::sum(&marginal.mass[1..=marginal.bins.count]), 0.005, &what);
        }
    }
}

#[test]
fn closed_forms_agree_with_the_numerical_survey_at_any_beta() {
    let twins = [
        ("banana", "-x^2/2-2(y-x^2+1)^2"),
        ("squiggle", "-x^2/4.5-(y-sin(2x))^2/0.18"),
        ("donut", "-8(sqrt(x^2+y^2)-2.5)^2"),
    ];
    for ((name, formula), beta) in
        twins.into_iter().flat_map(|twin| [0.5, 1.0, 3.0].map(|beta| (twin, beta)))
    {
        let labs = [name.into(), format!("formula&log-density={}", encoded(formula))]
            .map(|target: String| open(&format!("target={target}&beta={beta}")));
        for axis in 0..2 {
            let [built_in, typed] = [0, 1].map(|lab| labs[lab].rows()[0].marginal(axis).unwrap());
            assert_close(typed.variance.unwrap(), built_in.variance.unwrap(), 0.005, name);
            assert!((typed.mean.unwrap() - built_in.mean.unwrap()).abs() < 0.005, "{name}");
        }
    }
}

#[test]
fn beta_moves_the_funnel_as_the_truth_says() {
    let stats = open("target=funnel&beta=3&sampler=gibbs&at=200000").stats(0);
    assert!((stats.mean[1].unwrap() + 3.0).abs() < LIMIT * stats.mcse[1].unwrap());
    assert_eq!(open("target=funnel&beta=3").rows()[0].marginal(1).unwrap().mean, Ok(-3.0));
}

#[test]
fn every_built_in_target_is_known_over_the_whole_beta_slider() {
    for (case, beta) in CASES.iter().flat_map(|case| [0.1, 0.3, 3.0, 10.0].map(|beta| (case, beta)))
    {
        let lab = open(&format!("{}&beta={beta}", case.query));
        for axis in 0..lab.rows()[0].target().unwrap().dimension() {
            let marginal = lab.rows()[0].marginal(axis).unwrap();
            assert!(
                marginal.mean.is_ok() && marginal.variance.is_ok(),
                "{} at β = {beta}",
                case.query
            );
            assert!(
                math::sum(&marginal.mass[1..=marginal.bins.count]) > 0.9,
                "{} at β = {beta}",
                case.query
            );
        }
    }
}

#[test]
fn the_wells_have_their_exact_variance_and_a_steady_axis() {
    let mut dice = Dice::new(3);
    for _ in 0..200 {
        let (separation, width) = (dice.between(0.0, 100.0), dice.log_between(0.01, 100.0));
        let variance = open(&format!("separation={separation}&well-width={width}")).rows()[0]
            .marginal(0)
            .unwrap()
            .variance;
        assert_close(
            variance.unwrap(),
            width * width + separation * separation / 4.0,
            1e-6,
            "variance",
        );
    }
    for separation in 0..=10 {
        assert_eq!(
            open(&format!("separation={separation}")).rows()[0].marginal(0).unwrap().bins.range(),
            (-8.0, 8.0)
        );
    }
}

use crate::support::*;
use mcmc_lab::diagnostics::*;
use mcmc_lab::task::finish;
use serde_json::Value;

#[test]
fn every_reference_case_matches_r() {
    let expected = reference("diagnostics/expected.json");
    let cases = expected["cases"].as_object().unwrap();
    assert_eq!(cases.len(), 23);
    for (name, case) in cases {
        let lists = chains_of(&file(&format!("tests/reference/diagnostics/{name}.csv")));
        let chains = Chains::new(&lists).unwrap();
        let tolerance = if name == "huge_offset" { 1e-4 } else { 1e-6 };
        let check =
            |found: Option<f64>, expected: &Value, what: &str| match (found, expected.as_f64()) {
                (Some(found), Some(expected)) => {
                    assert_close(found, expected, tolerance, &format!("{name} {what}"))
                }
                (found, expected) => assert_eq!(found, expected, "{name} {what}"),
            };
        let found = finish(diagnose(&chains));
        let figures = [
            (found.ess, "ess_mean"),
            (found.ess_bulk, "ess_bulk"),
            (found.ess_tail, "ess_tail"),
            (found.mcse, "mcse_mean"),
            (found.rhat, "rhat"),
        ];
        figures.into_iter().for_each(|(figure, key)| check(figure, &case[key], key));
        let ranked = finish(Ranked::new(&chains));
        for (index, probability) in [0.25, 0.5, 0.75].into_iter().enumerate() {
            check(ranked.quantile(probability), &case["quartiles_pooled"][index], "quartile");
        }
        for (index, chain) in lists.iter().enumerate() {
            check(finish(spectral_ess(chain)), &case["astsa_ess_unrounded"][index], "astsa");
        }
        // 10 lags are summed directly, and 100 come from the FFT.
        for last_lag in [10, 100] {
            let correlations = finish(autocorrelation(&[&lists[0]], last_lag));
            for (lag, expected) in
                (1..).zip(case["acf_chain1_lags_1_10"].as_array().into_iter().flatten())
            {
                check(correlations.get(lag).copied(), expected, "acf");
            }
        }
    }
}

#[test]
fn the_fft_does_not_wrap_around() {
    let mut dice = Dice::new(1);
    for length in [65, 128, 129, 255, 256, 1000] {
        let trend: Vec<f64> = (0..length).map(|index| index as f64 + dice.normal()).collect();
        let mean = mcmc_lab::math::mean(&trend);
        for (lag, found) in
            finish(mean_autocovariance(&[&trend], 0..length)).into_iter().enumerate()
        {
            let direct: f64 =
                trend.iter().zip(&trend[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum();
            assert!((found - direct / length as f64).abs() < 1e-7, "lag {lag} of {length}");
        }
    }
}

#[test]
fn ess_is_positive_or_undefined_and_ignores_shift_and_scale() {
    let mut dice = Dice::new(2);
    for _ in 0..300 {
        let (length, count, memory) = (dice.below(200), 1 + dice.below(4), dice.between(-1.0, 1.0));
        let mut x = 0.0;
        let mut draw = |_| {
            x = memory * x + dice.normal();
            x
        };
        let lists: Vec<Vec<f64>> =
            (0..count).map(|_| (0..length).map(&mut draw).collect()).collect();
        let moved: Vec<Vec<f64>> =
            lists.iter().map(|list| list.iter().map(|x| 1e6 - 40.0 * x).collect()).collect();
        let [plain, moved] =
            [lists, moved].map(|lists| finish(diagnose(&Chains::new(&lists).unwrap())));
        assert_eq!(plain.ess.is_some(), length >= 6);
        if let Some(ess) = plain.ess {
            assert!(ess > 0.0);
            assert_close(moved.ess.unwrap(), ess, 1e-6, "ess");
        }
    }
}

#[test]
fn bad_chains_are_named() {
    let error = |lists: &[Vec<f64>]| Chains::new(lists).err().unwrap();
    assert!(error(&[]).contains("at least one chain"));
    assert!(error(&[vec![1.0, 2.0], vec![1.0]]).contains("Chain 2 has 1 draws"));
    assert!(error(&[vec![1.0, f64::NAN]]).contains("Draw 2 of chain 1"));
}

#[test]
fn draws_are_sorted_at_any_scale_and_with_any_ties() {
    let shapes: [fn(f64) -> f64; 7] = [
        |u| u,
        |u| 1e9 + 1e-5 * u,
        |u| (700.0 * u).exp(),
        |u| f64::MAX * u,
        |u| 1e-320 * u,
        |u| (2.0 * u).round(),
        |u| if u > 0.99 { f64::INFINITY } else { u },
    ];
    for (shape, length) in shapes.iter().flat_map(|shape| [0, 1, 7, 60_000].map(|n| (shape, n))) {
        let mut values: Vec<f64> = (0..length).map(|i| shape(f64::from(i).sin())).collect();
        let order = finish(sorted(&values));
        let mut indices: Vec<_> = order.iter().map(|entry| entry.1).collect();
        indices.sort_unstable();
        assert!(indices.into_iter().eq(0..length));
        assert!(order.iter().all(|&(value, index)| value == values[index as usize]));
        values.sort_by(f64::total_cmp);
        assert!(order.iter().map(|entry| entry.0).eq(values));
    }
}

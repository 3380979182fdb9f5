use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::target::finite::{Finite, PRESETS};

fn with_matrix(matrix: &str) -> Lab {
    open(&format!("target=finite&matrix={}", encoded(matrix)))
}

fn chain(lab: &Lab) -> &Finite {
    lab.rows()[0].target.density.finite().unwrap()
}

#[test]
fn the_presets_are_what_their_names_say() {
    let mut labs = PRESETS.map(|preset| with_matrix(preset.1));
    let [reversible, cyclic, periodic, reducible] = labs.each_ref().map(chain);
    for (found, expected) in reversible.stationary.as_ref().unwrap().iter().zip([6.0, 3.0, 2.0]) {
        assert_close(*found, expected / 11.0, 1e-12, "π");
    }
    assert!(reversible.is_balanced() && !cyclic.is_balanced());
    assert_eq!((cyclic.period, periodic.period, &reducible.stationary), (1, 2, &None));
    assert_eq!(periodic.after(0, 1_000_000_001), [0.0, 1.0, 0.0]);
    assert_eq!(
        labs.each_mut().map(|lab| lab.stats(0).warnings),
        [vec![], vec![], vec!["periodic"], vec!["reducible"]]
    );
}

#[test]
fn two_states_have_their_closed_forms() {
    for (a, b) in [(0.1, 0.3), (0.9, 0.8), (0.5, 0.5), (1e-6, 2e-6)] {
        let exact = with_matrix(&format!("{} {a}; {b} {}", 1.0 - a, 1.0 - b)).exact(0);
        assert_close(exact.spectral_gap.unwrap(), 1.0 - (1.0f64 - a - b).abs(), 1e-6, "gap");
        assert_close(exact.autocorrelation_time.unwrap(), (2.0 - a - b) / (a + b), 1e-6, "τ");
    }
}

#[test]
fn the_metropolis_rule_reaches_any_distribution_and_the_walker_follows() {
    let mut dice = Dice::new(1);
    for states in 2..=8 {
        let mut row = || (0..states).map(|_| format!("{} ", 1 + dice.below(9))).collect::<String>();
        let (rows, weights) = ((0..states).map(|_| row()).collect::<Vec<_>>().join(";"), row());
        let normalised = Lab::open(&format!("target=finite&matrix={rows}")).err().unwrap().remedies
            [0]
        .changes[0]
            .1
            .clone()
            .unwrap();
        let matrix = chain(&with_matrix(&normalised)).metropolised(&weights).unwrap();
        let weights: Vec<f64> =
            weights.split_whitespace().map(|weight| weight.parse().unwrap()).collect();
        let runs: Vec<Lab> = (1..=24)
            .map(|seed| {
                open(&format!("target=finite&matrix={matrix}&seed={seed}&burn-in=100&at=5000"))
            })
            .collect();
        assert!(chain(&runs[0]).is_balanced());
        for (state, weight) in weights.iter().enumerate() {
            let wanted = weight / weights.iter().sum::<f64>();
            assert_close(chain(&runs[0]).stationary.as_ref().unwrap()[state], wanted, 1e-9, "π");
            assert!(
                z_score(
                    &runs.iter().map(|lab| lab.rows()[0].shares(0)[state + 1]).collect::<Vec<_>>(),
                    wanted
                ) < LIMIT
            );
        }
    }
}

#[test]
fn a_matrix_reads_as_people_type_it() {
    for typed in [
        "0.5 0.5; 0.25 0.75",
        "[[0.5, 0.5], [0.25, 0.75]]",
        "0,5 0,5; 0,25 0,75",
        "1/2\t1/2\r\n1/4\t3/4\r\n",
        ".5,.5;.25,.75;",
        "0,5;0,5\r0,25;0,75",
        "\"0.5\",\"0.5\"\n\"0.25\",\"0.75\"",
        "0.5 0.5;\n0.25 0.75",
        "0.5 & 0.5 \\\\ 0.25 & 0.75",
    ] {
        assert_eq!(chain(&with_matrix(typed)).matrix, [0.5, 0.5, 0.25, 0.75], "{typed}");
    }
    for (typed, message) in [
        ("1 0; 0.5 0.4", "row 2 sums to 0.9"),
        ("1 0; 1", "row 2 has 1 entries"),
        ("1 0; 2 -1", "not a probability"),
        ("1", "2 to 8 rows"),
        ("1 0; a 1", "“a” in row 2"),
    ] {
        assert!(refusal(&format!("target=finite&matrix={typed}")).contains(message), "{typed}");
    }
    assert!(refusal("target=finite&start=4").contains("from 1 to 3"));
}

use crate::support::*;
use mcmc_lab::plot::{Content, PANELS};
use mcmc_lab::sampler::noise::{Noise, RStream};

const TEXTBOOK: &str =
    "?target=normal&proposal=uniform&rng=r&seed=97&draws=1024&compare=step:1/8,1/2,2&at=9999";

#[test]
fn the_three_chains_equal_rs() {
    let lab = open(TEXTBOOK);
    for (row, expected) in
        chains_of(&file("tests/reference/r-seed-97-chains.csv")).iter().enumerate()
    {
        let found = &chains_of(&lab.csv(row))[0];
        assert_eq!(found.len(), 1024);
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12)
        );
    }
}

#[test]
fn the_summary_table_has_every_cell_of_the_textbooks() {
    let mut lab = open(TEXTBOOK);
    let panel = PANELS.iter().find(|panel| panel.name == "summary").unwrap();
    lab.plan(panel.needs, true);
    while lab.work().is_some() {}
    let Content::Table(table) = panel.content else { panic!() };
    let html = table(&lab).replace("<td>", " ");
    for line in [
        "δ = 1/8 −2.07 −1.54 −1.00 −0.50 0.52 0.65 1,024 6 7 ",
        "δ = 1/2 −3.06 −1.12 −0.30 0.60 2.53 1.10 1,024 6 6 ",
        "δ = 2 −3.37 −0.77 −0.15 0.56 3.23 0.98 1,024 140 150 ",
        "1.196 0.96 4<",
        "1.166 0.89 16<",
        "1.008 0.64 212<",
    ] {
        assert!(html.contains(line), "{line} is not in {html}");
    }
}

#[test]
fn other_seeds_give_rs_uniforms() {
    for case in reference("r-seed-97.json")["rng"].as_array().unwrap() {
        // The first jump uses R's second uniform.
        let mut stream = RStream::runs(case["seed"].as_i64().unwrap(), 7000).next().unwrap();
        let uniforms: Vec<f64> =
            [0.0, 0.0].into_iter().chain((0..6200).map(|_| stream.uniform())).collect();
        let expected = (2..=5)
            .map(|n| (n, &case["runif_1_5"][n - 1]))
            .chain((624..=626).map(|n| (n, &case["runif_624_626"][n - 624])));
        for (n, value) in expected.chain([(6145, &case["runif_6145"])]) {
            assert_close(uniforms[n], value.as_f64().unwrap(), 1e-15, "runif");
        }
    }
}

#[test]
fn what_r_cannot_reproduce_is_refused_with_the_reason() {
    assert!(refusal("rng=r&draws=100").contains("proposal=uniform"));
    assert!(refusal("rng=r&proposal=uniform").contains("draws=1024"));
    assert!(refusal("rng=r&proposal=uniform&draws=1e9").contains("at most 2,000,000"));
}

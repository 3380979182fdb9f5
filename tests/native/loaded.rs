//! Draws from elsewhere, in a lab: their figures, their verdict and their panels.

use crate::plots::{check_all_panels, figure, view};
use crate::support::*;
use mcmc_lab::check::Slip;
use mcmc_lab::import::{self, Corrections};
use mcmc_lab::lab::{Needs, Tone};
use mcmc_lab::plot::figure::Form;
use mcmc_lab::run::Loaded;
use mcmc_lab::task::finish;
use mcmc_lab::unknown::Unknown;
use mcmc_lab::{Lab, plot, share};

fn try_load(query: &str, texts: &[&str]) -> Option<Lab> {
    let texts: Vec<(&str, &str)> = texts.iter().map(|&text| ("", text)).collect();
    let table = import::read(&texts, Corrections::default()).ok()?.table;
    let mut lab = open(query);
    lab.load(Some(finish(Loaded::new("a test".into(), table)))).unwrap();
    lab.settle();
    Some(lab)
}

fn load(query: &str, text: &str) -> Lab {
    try_load(query, &[text]).expect("readable")
}

/// `value` gives a row's cells from its chain and its draw.
fn csv(
    names: &str,
    (chains, draws): (usize, usize),
    mut value: impl FnMut(usize, usize) -> Vec<f64>,
) -> String {
    let mut text = format!("chain,{names}\n");
    for chain in 0..chains {
        for draw in 0..draws {
            let cells: Vec<String> =
                value(chain, draw).iter().map(|value| format!("{value:e}")).collect();
            text += &format!("{},{}\n", chain + 1, cells.join(","));
        }
    }
    text
}

fn tone(lab: &mut Lab) -> Tone {
    lab.verdict(0).conclusion.unwrap().tone
}

#[test]
fn every_reference_file_shows_posteriors_figures() {
    for case in reference("draws/expected.json").as_array().unwrap() {
        let files = case["files"].as_array().unwrap().iter();
        let texts: Vec<String> = files
            .map(|name| file(&format!("tests/reference/draws/{}", name.as_str().unwrap())))
            .collect();
        let stats =
            try_load("", &texts.iter().map(String::as_str).collect::<Vec<_>>()).unwrap().stats(0);
        assert_eq!(
            (stats.chains as u64, stats.draws),
            (case["chains"].as_u64().unwrap(), case["draws"].as_u64().unwrap())
        );
        assert_eq!(stats.divergences, case["divergences"].as_u64().unwrap_or(0));
        assert_eq!(stats.names.len(), case["variables"].as_object().unwrap().len());
        for (column, name) in stats.names.iter().enumerate() {
            let sd = stats.variance[column].map(f64::sqrt);
            for (figure, found) in [
                ("mean", stats.mean[column]),
                ("sd", sd),
                ("ess", stats.ess[column]),
                ("rhat", stats.rhat[column]),
            ] {
                assert_close(
                    found.unwrap(),
                    case["variables"][name][figure].as_f64().unwrap(),
                    1e-6,
                    name,
                );
            }
        }
    }
}

#[test]
fn our_own_export_reads_back_with_the_same_figures() {
    for query in [
        "chains=3&burn-in=100&at=2000",
        "target=funnel&sampler=nuts&chains=2&at=3000",
        "target=normal&dimension=5&at=900",
        "target=finite&at=500",
    ] {
        let mut own = open(query);
        let mut loaded = load("", &own.csv(0));
        let mut again = load("", &loaded.csv(0));
        let own = own.stats(0);
        for stats in [loaded.stats(0), again.stats(0)] {
            assert_eq!(
                (&stats.ess, &stats.rhat, stats.divergences),
                (&own.ess, &own.rhat, own.divergences),
                "{query}"
            );
            assert_close(stats.mean[0].unwrap(), own.mean[0].unwrap(), 1e-12, query);
        }
    }
}

#[test]
fn draws_are_judged_only_against_a_target_that_was_given() {
    let mut dice = Dice::new(1);
    let text = csv("x", (2, 2000), |_, _| vec![dice.normal()]);
    let mut lab = load("sampler=nuts&compare=step:1,2&separation=3", &text);
    assert_eq!(
        (lab.stats(0).warnings, lab.stats(0).distance),
        (vec![], vec![Err(Unknown::NoTarget)])
    );
    for (change, warnings) in [
        ("target=wells", vec!["off-target"]),
        ("target=normal", vec![]),
        ("beta=2", vec!["off-target"]),
        ("target=", vec![]),
        ("density=exp(-x^2/4)", vec![]),
    ] {
        lab.set(&changes(change)).unwrap();
        assert_eq!(lab.stats(0).warnings, warnings, "{change}");
        assert_eq!(lab.verdict(0).conclusion.unwrap().judgement.is_some(), change != "target=");
    }
    lab.load(None).unwrap();
    assert_eq!((lab.rows().len(), lab.stats(0).draws), (2, 1));
}

#[test]
fn columns_are_matched_by_name_and_then_in_order() {
    let mut dice = Dice::new(2);
    let text = csv("a,Theta,y,x", (1, 3000), |_, _| {
        [1.0, 2.0, 3.0, 4.0].map(|sd| sd * dice.normal()).into()
    });
    for (query, matched, is_right) in [
        ("target=normal&dimension=3", vec![0, 1, 2], false),
        ("density=dnorm(theta,0,2)", vec![1], true),
        ("density=dnorm(x,0,4)dnorm(y,0,3)", vec![3, 2], true),
        ("density=dnorm(x,0,4)dnorm(y,0,3)&x-column=3", vec![2, 0], false),
        ("target=normal", vec![3], false),
        ("target=normal&x-column=1", vec![0], true),
        ("target=normal&dimension=9", vec![0, 1, 2, 3], false),
    ] {
        let mut lab = load(query, &text);
        assert_eq!(
            (lab.rows()[0].matched.clone(), tone(&mut lab) == Tone::Good),
            (matched, is_right),
            "{query}"
        );
    }
    let error = load("target=normal", &text).set(&changes("x-column=5")).unwrap_err();
    assert!(error.message.contains("parameters 1 to 4"));
}

#[test]
fn a_chosen_column_stays_chosen_when_another_is_left_out() {
    let text = csv("a,b,c", (1, 50), |_, draw| vec![(draw as f64).sin(); 3]);
    let mut lab = load("target=normal", &text);
    lab.set(&changes("x-column=2&coordinate=3&pairs=1,3")).unwrap();
    let mut corrections = Corrections::default();
    corrections.set("column-2", "omit").unwrap();
    let table = import::read(&[("", &text)], corrections).unwrap().table;
    lab.load(Some(finish(Loaded::new(String::new(), table)))).unwrap();
    let name = |column: usize| lab.rows()[0].draws().name(column);
    assert_eq!([name(lab.rows()[0].matched[0]), name(lab.axis())], ["b", "c"]);
    assert_eq!(lab.settings().paired(), Ok(Some(vec![1])));
}

#[test]
fn a_skewed_row_keeps_two_digits_and_a_slow_tail_is_not_passed() {
    let (mut dice, mut slow) = (Dice::new(8), 0.0);
    let mut lab = load(
        "",
        &csv("odds,t", (4, 2000), |_, _| {
            slow = 0.99 * slow + 0.14 * dice.normal();
            vec![(4.0 * dice.normal()).exp(), dice.normal() * if slow > 1.2 { 9.0 } else { 1.0 }]
        }),
    );
    let (verdict, stats) = (lab.verdict(0), lab.stats(0));
    assert!(
        stats.ess[1].unwrap() > 4000.0 && verdict.warnings[0].text.contains("For t the tail ESS"),
        "{verdict:?}"
    );
    let interval = &plot::parameters(&view(&lab)).cells[2];
    assert!(interval.contains("<small>0.001") && !interval.contains("0.001 "), "{interval}");
    lab.set(&changes("burn-in=2000&target=normal")).unwrap();
    assert_eq!(lab.verdict(0).warnings[0].text, "The burn-in leaves no draws.");
}

#[test]
fn the_burn_in_that_is_offered_mends_the_draws() {
    let text = open("target=normal&start=200&step=1&at=20000").csv(0);
    let mut lab = load("target=normal&burn-in=100", &text);
    let verdict = lab.verdict(0);
    assert!(matches!(
        verdict.conclusion.unwrap().judgement.unwrap().slip(),
        Some(Slip::BurnIn { .. })
    ));
    lab.set(&verdict.remedy.unwrap().changes).unwrap();
    assert_eq!((tone(&mut lab), lab.stats(0).draws), (Tone::Good, 20_000));
}

#[test]
fn each_fault_that_needs_no_target_has_its_warning() {
    let mut dice = Dice::new(3);
    let mut warnings = |names: &str, shape, value: &dyn Fn(f64, f64, f64) -> Vec<f64>| {
        load("", &csv(names, shape, |chain, draw| value(dice.normal(), chain as f64, draw as f64)))
            .stats(0)
            .warnings
    };
    assert_eq!(warnings("x,c", (4, 1000), &|z, _, _| vec![z, 2.5]), [""; 0]);
    assert_eq!(warnings("x", (4, 1000), &|z, chain, _| vec![z + chain]), ["chains-disagree"]);
    assert_eq!(warnings("x", (1, 1000), &|z, _, draw| vec![z + draw / 200.0]), ["chains-disagree"]);
    assert_eq!(
        warnings("x,c", (4, 1000), &|z, chain, _| vec![z, 0.5 + chain]),
        ["chains-disagree"]
    );
    assert_eq!(warnings("x", (1, 200), &|z, _, _| vec![z]), ["too-short"]);
    assert_eq!(warnings("x", (2, 3), &|z, _, _| vec![z]), ["too-short"]);
    assert_eq!(warnings("x", (2, 100), &|_, _, _| vec![0.5]), ["stuck"]);
    assert_eq!(
        warnings("x,y", (4, 1000), &|z, _, draw| vec![z, 1.0 / (draw - 7.0)]),
        ["not-finite"]
    );
    assert_eq!(
        warnings("x,divergent__", (4, 1000), &|z, _, draw| vec![z, f64::from(draw == 7.0)]),
        ["divergences"]
    );
    assert_eq!(warnings("x,energy__", (4, 1000), &|z, _, _| vec![z, z]), [""; 0]);
    assert_eq!(
        warnings("x,energy__", (4, 1000), &|z, _, draw| vec![z, (draw / 9.0).sin()]),
        ["low-bfmi"]
    );
}

#[test]
fn the_worst_of_many_parameters_come_first_and_a_new_target_does_not_redo_them() {
    let (mut dice, mut slow) = (Dice::new(4), 0.0);
    let names: Vec<String> = (1..=30).map(|number| format!("b{number}")).collect();
    let text = csv(&names.join(","), (4, 500), |chain, _| {
        let mut row: Vec<f64> = names.iter().map(|_| dice.normal()).collect();
        slow = 0.9 * slow + dice.normal();
        (row[0], row[16], row[24]) = (1.5, slow, row[24] + chain as f64);
        row
    });
    let mut lab = load("", &text);
    lab.verdict(0);
    let (order, _) = lab.analysis(0).estimates.order(30);
    assert_eq!((&order[..2], order[29]), (&[24, 16][..], 0));
    assert_eq!(plot::parameters(&view(&lab)).cells.len(), 12 * 5);
    lab.set(&changes("target=normal&x-column=2&first-row=25")).unwrap();
    assert_eq!(
        (lab.analysis(0).estimates.ranks.found(), plot::parameters(&view(&lab)).cells.len()),
        (30, 6 * 5)
    );
    lab.set(&changes("burn-in=10")).unwrap();
    assert_eq!(lab.analysis(0).estimates.ranks.found(), 0);
}

#[test]
fn draws_far_from_the_target_are_in_the_picture_with_it() {
    let mut dice = Dice::new(9);
    let lab = load("target=normal", &csv("x", (2, 3000), |_, _| vec![50.0 + 2.0 * dice.normal()]));
    let figure = figure(&lab, "histogram");
    let bars = &figure.marks[0].points;
    let area: f64 = bars.windows(2).map(|pair| (pair[1][0] - pair[0][0]) * pair[0][1]).sum();
    assert!(figure.x.range.0 <= -4.0 && figure.x.range.1 > 55.0 && (0.99..1.001).contains(&area));
}

#[test]
fn the_pairs_plot_marks_each_divergence_at_its_draw() {
    let mut dice = Dice::new(5);
    let text = csv("x,y,divergent__", (1, 500), |_, draw| match draw {
        100 => vec![0.9, 0.2, 1.0],
        _ => vec![dice.between(0.0, 1.0), dice.between(0.0, 1.0), 0.0],
    });
    let figure = figure(&load("", &text), "pairs");
    let crosses = &figure.marks.iter().find(|mark| mark.form == Form::Crosses).unwrap().points;
    assert!(matches!(crosses[..], [[0.82..0.88, 0.2..0.25]]), "{crosses:?}");
}

#[test]
fn a_name_stays_text_in_the_rows_the_file_and_the_scripts() {
    let names = [r#"<img src=x onerror="go()">"#, "=1+1", r#"a"); system("ls"#, "b[1,2]"];
    let header = names.map(|name| format!("\"{}\"", name.replace('"', "\"\""))).join(",");
    let mut dice = Dice::new(6);
    let mut lab = load("", &csv(&header, (2, 50), |_, _| names.map(|_| dice.normal()).into()));
    assert_eq!(lab.stats(0).names, names);
    assert!(!plot::parameters(&view(&lab)).whole().contains("<img"));
    let saved = lab.csv(0);
    assert!(saved.contains(",\"'=1+1\","));
    assert_eq!(load("", &saved).stats(0).names, names);
    lab.set(&changes("coordinate=3")).unwrap();
    let scripts = share::loaders(&lab);
    assert!(
        [scripts.r, scripts.python].iter().all(|script| script.contains(r#""a\"); system(\"ls""#))
    );
}

#[test]
fn no_table_can_panic_a_panel_or_make_it_show_an_undefined_number() {
    let mut dice = Dice::new(7);
    let queries = [
        "",
        "",
        "target=normal",
        "target=banana",
        "target=finite",
        "target=coin&burn-in=30",
        "target=normal&dimension=3&details",
        "density=dcauchy(x)&layout=rows",
        "burn-in=5000",
    ];
    let mut ran = 0;
    for round in 0..300 * fuzz_factor() {
        let shape = (dice.pick(&[1, 2, 9]), dice.pick(&[1, 2, 5, 13, 100, 700]));
        let kinds: Vec<usize> = (0..dice.pick(&[1, 2, 3, 14])).map(|_| dice.below(10)).collect();
        let names: Vec<String> = (0..kinds.len()).map(|column| format!("p{column}")).collect();
        let text = csv(&names.join(","), shape, |chain, _| {
            let value = |kind: &usize| match (kind, dice.normal()) {
                (0, z) => z * 1e300,
                (1, z) => z * 1e-300,
                (2, z) => 1e15 + z,
                (3, z) => (2.0 + z).round(),
                (4, _) => 0.0,
                (5, _) => chain as f64 + 0.5,
                (6, z) if z > 2.0 => dice.pick(&[f64::NAN, f64::INFINITY]),
                (7, z) => 1.0 / z,
                (_, z) => z,
            };
            kinds.iter().map(value).collect()
        });
        let query = dice.pick(&queries);
        let Some(mut lab) = try_load(query, &[&text]) else { continue };
        lab.set(&changes(&format!(
            "coordinate={}",
            1 + dice.below(lab.rows()[0].draws().columns.len())
        )))
        .unwrap();
        lab.plan(Needs::AUTOCORRELATION, true);
        check_all_panels(&mut lab, &format!("round {round}: {query}, {shape:?}, {kinds:?}"));
        assert_ne!(tone(&mut lab), Tone::Waiting);
        ran += 1;
    }
    assert!(ran > 250, "only {ran} tables were read");
}

use super::*;
use mcmc_lab::language::{Form, Formula};
use mcmc_lab::plot::{self, Content, View};
use mcmc_lab::settings::MODELS;
use mcmc_lab::{Lab, Settings};

/// In the parameters a and b, the column x, and one parameter for each group.
fn expression(dice: &mut Dice, depth: usize) -> String {
    if depth == 0 {
        return dice.pick(&["a", "b", "x", "x", "k", "c[g]", "2", "0.5"]).into();
    }
    let forms = [
        "(P + Q)",
        "(P + Q)",
        "(P - Q)",
        "P*Q",
        "P*Q",
        "(-P)",
        "(P)^2",
        "(P)^3",
        "P/exp(Q/9)",
        "P/(1 + (Q)^2)",
        "log(exp(P/9)*3)",
        "log1p_exp(P)",
        "log(inv_logit(P))",
        "log1m(inv_logit(P/9))",
        "log_sum_exp(P, Q)",
        "sin(P)",
        "sqrt(1 + (P)^2)",
        "(x > 0 ? P : Q)",
        "(k > 1)*P",
        "exp(P/9)^0.7",
        "normal_lpdf(P | Q, 2)",
        "log_mix(0.3, P, Q)",
        "lgamma(1 + (P)^2)",
    ];
    let [first, second] = [(); 2].map(|()| {
        let depth = dice.below(depth);
        expression(dice, depth)
    });
    dice.pick(&forms).replace('P', &first).replace('Q', &second)
}

#[test]
fn no_simplification_changes_a_sum_or_its_gradient() {
    let mut dice = Dice::new(6);
    for _ in 0..400 * fuzz_factor() {
        let (term, count) = (expression(&mut dice, 5), dice.pick(&[1, 3, 24, 41]));
        let rows: Vec<(usize, f64, usize)> =
            (0..count).map(|row| (row % 3, dice.normal(), dice.below(3))).collect();
        let data: String = rows.iter().map(|(g, x, k)| format!("\n{g},{x},{k}")).collect();
        let model = format!("a, b, c[g] ~ flat(); target += {term} + 0*x");
        let posterior = posterior(&model, &format!("g,x,k{data}"));
        let point: Vec<f64> = (0..posterior.dimension()).map(|_| dice.normal()).collect();

        let formula =
            Formula::read(&format!("{} + 0*x", term.replace("c[g]", "c")), Form::LogDensity)
                .unwrap();
        let row = |&(g, x, k): &(usize, f64, usize)| {
            let letter = |name: &str| {
                [point[0], point[1], point[2 + g], k as f64]["abck".find(name).unwrap()]
            };
            formula.compile(&letter).unwrap().log_p(&[x])
        };
        let expected: f64 = rows.iter().map(row).sum();
        assert!(
            (posterior.log_p(&point) - expected).abs() < 1e-9 * (1.0 + expected.abs()),
            "{model}: {} is not {expected}",
            posterior.log_p(&point)
        );
        assert_gradient(&posterior, &point, &model);
    }
}

fn mangled(dice: &mut Dice, text: &str) -> String {
    const PIECES: [&str; 44] = [
        "~",
        "=",
        "+=",
        "<-",
        "\n",
        ";",
        ",",
        "(",
        ")",
        "[",
        "]",
        "#",
        "|",
        ">",
        "<",
        "==",
        "-",
        "*",
        "/0",
        "^",
        "0",
        "1e308",
        "inf",
        "é",
        "σ²",
        " ",
        "\"",
        "lag(y, 99)",
        "lag(",
        "mean(y)",
        "log(",
        "target",
        "flat()",
        "y",
        "a",
        "[school]",
        "[A]",
        ", a > b",
        "c(",
        "NA",
        "uniform(a, b)",
        "\t",
        "\u{a0}",
        "?:",
    ];
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..=dice.below(3) {
        let at = dice.below(letters.len() + 1);
        let end = (at + dice.pick(&[0, 0, 1, 1, 3, 12])).min(letters.len());
        letters.splice(at..end, dice.pick(&PIECES).chars().take(dice.pick(&[0, 20, 20])));
    }
    letters.into_iter().collect()
}

#[test]
fn no_model_or_table_can_panic() {
    let (mut dice, mut opened) = (Dice::new(7), 0);
    for _ in 0..3000 * fuzz_factor() {
        let example = &MODELS[dice.below(MODELS.len())];
        let (model, data) = match dice.below(4) {
            0 => (example.model.into(), mangled(&mut dice, example.data)),
            _ => (mangled(&mut dice, example.model), example.data.into()),
        };
        let link = format!(
            "{}&max-depth=4&warm-up=20&at=40&predict={}",
            query(&model, &data),
            dice.pick(&["fit", "prior", "posterior"])
        );
        let Ok(mut lab) = Lab::open(&link) else { continue };
        opened += 1;
        _ = lab.rows()[0].posterior().unwrap().to_stan();
        assert_eq!(
            Settings::from_link(&lab.link()).unwrap().model_text(),
            lab.settings().model_text()
        );
        if opened % 4 != 0 {
            continue;
        }
        let needs = plot::possible(&lab)
            .fold(Default::default(), |needs: mcmc_lab::lab::Needs, panel| needs.and(panel.needs));
        for _ in 0..60 {
            lab.plan(needs, true);
            lab.work();
        }
        let view = View {
            lab: &lab,
            index: 0,
            phase: dice.pick(&[None, Some(0.8)]),
            size: [400.0, 300.0],
        };
        for panel in plot::possible(&lab) {
            match panel.content {
                Content::Figure(make) => {
                    let figure = make(&view);
                    assert!(
                        [figure.x.range, figure.y.range]
                            .iter()
                            .all(|(low, high)| (high - low).is_finite() && low < high),
                        "{}: {model}\n{data}",
                        panel.name
                    );
                }
                Content::Table(make) => _ = make(&lab),
                Content::Parameters => _ = plot::parameters(&view),
                _ => {}
            }
        }
    }
    assert!(opened > 300, "{opened}");
}

//! With the truth hidden, nothing that is shown depends on it.

use crate::support::*;
use mcmc_lab::plot::{self, Content, View};
use mcmc_lab::{Lab, share};

/// Everything that the page could show or export, as text.
fn everything(lab: &mut Lab, phase: Option<f64>) -> String {
    let panels: Vec<_> = plot::possible(lab).collect();
    for _ in 0..3 {
        panels.iter().for_each(|panel| lab.plan(panel.needs, true));
        while lab.work().is_some() {}
    }
    let mut all =
        format!("{:?}{:?}{}", lab.verdict(0), share::caption(lab), plot::story(lab, &panels));
    for (index, row) in lab.rows().iter().enumerate() {
        let view = View { lab, index, phase, size: [800.0, 500.0] };
        all += &row.label;
        for panel in &panels {
            all += &match panel.content {
                Content::Figure(make) => format!("{:.4?}", make(&view)),
                Content::Text(make) => make(&view),
                Content::Table(make) => make(lab),
                Content::Readouts(make) => make(&view)
                    .iter()
                    .map(|tile| format!("{} {} {}", tile.label, tile.value, tile.beside))
                    .collect(),
                Content::Parameters => plot::parameters(&view).whole(),
            };
        }
    }
    all
}

#[test]
fn a_mode_that_the_chain_has_not_found_leaves_no_trace() {
    // Near the start the two are the same to the last digit, and so are their draws.
    let pairs = [
        ("exp(-x^2/2)%2B3exp(-(x-30)^2/2)", "exp(-x^2/2)%2B9exp(-(x%2B50)^2/8)", "0"),
        ("exp(-x^2-y^2)%2Bexp(-(x-30)^2-y^2)", "exp(-x^2-y^2)%2Bexp(-x^2-(y%2B40)^2)", "0,0"),
    ];
    for (first, second, start) in pairs {
        for rest in [
            "sampler=metropolis",
            "sampler=hmc",
            "mistake=drop-rejections",
            "compare=seed:1,2",
            "estimate=x>0",
        ] {
            for phase in [None, Some(0.7)] {
                let shown = |density: &str, truth: &str| {
                    let query = format!(
                        "density={density}&start={start}&step=0.5&{rest}&truth={truth}&at=40"
                    );
                    let mut lab = open(&query);
                    let early = everything(&mut lab, phase);
                    lab.advance(1500);
                    early + &everything(&mut lab, phase)
                };
                let [a, b] = [first, second].map(|density| shown(density, "hidden"));
                let place = a.bytes().zip(b.bytes()).position(|(a, b)| a != b).unwrap_or(0);
                let near = |text: &str| {
                    text[text.floor_char_boundary(place.saturating_sub(300))..]
                        .chars()
                        .take(400)
                        .collect::<String>()
                };
                assert!(a == b, "{rest}:\n{}\n{}", near(&a), near(&b));
                assert_ne!(shown(first, "shown"), shown(second, "shown"));
            }
        }
    }
}

#[test]
fn no_word_of_the_truth_is_left() {
    for query in [
        "separation=8",
        "separation=8&sampler=gibbs",
        "compare=separation:2,8",
        "walkers=100",
        "target=donut",
        "target=normal&dimension=4&sampler=nuts",
        "target=finite&matrix=0,1;1,0",
        "example=beta-binomial&estimate=p>0.5",
        "example=bioassay",
    ] {
        let query = query.replace(
            "p>0.5",
            &format!("{}>0.5", open("example=beta-binomial").rows()[0].draws().name(0)),
        );
        let text = everything(&mut open(&format!("{query}&truth=hidden&at=2500")), Some(0.7));
        // An empty mark keeps its name, which nothing shows.
        let text =
            text.replace(r#"points: [], space: Data, name: "true density""#, "").to_lowercase();
        for word in [
            "exact",
            "true mean",
            "true dens",
            "true 0",
            "stationary",
            "peak",
            "missed",
            "donut",
            "the ring",
            "periodic",
            "along this line",
        ] {
            assert!(
                !text.contains(word),
                "{query}: {}",
                text[text.find(word).unwrap()..].chars().take(80).collect::<String>()
            );
        }
    }
}

#[test]
fn the_reveal_keeps_the_draws_and_brings_the_verdict() {
    let mut lab = open("separation=10&truth=hidden&at=20000");
    let (hidden, draws) = (lab.stats(0), lab.csv(0));
    assert!(hidden.warnings.is_empty() && hidden.distance[0].is_err());
    assert_eq!(lab.verdict(0).headline, "No sign of trouble.");
    lab.set(&changes("truth=shown")).unwrap();
    assert_eq!((lab.stats(0).warnings, lab.csv(0)), (vec!["missed-mode"], draws));
    lab.set(&changes("truth=hidden&step=0.8")).unwrap();
    lab.catch_up(u64::MAX);
    assert!(lab.verdict(0).warnings.is_empty());
}

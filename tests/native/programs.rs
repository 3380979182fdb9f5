//! "Show the code". tests/integration/programs.test.js runs the programs in R and Python.

use crate::support::*;
use mcmc_lab::program::{Language, Part, Program};
use mcmc_lab::settings::TARGETS;

fn program(query: &str, language: Language) -> Option<Program> {
    let lab = open(query);
    Program::of(&lab.rows()[0], lab.settings_of(0), language)
}

#[test]
fn each_target_s_formula_is_its_density() {
    let usual = TARGETS.iter().map(|target| format!("target={}", target.name));
    let varied = [
        "separation=7&well-width=1.2",
        "target=coin&heads=30&tails=0",
        "target=normal&dimension=2",
        "target=normal&dimension=2&correlation=-0.7",
    ];
    let mut dice = Dice::new(1);
    for query in usual.chain(varied.map(String::from)) {
        let lab = open(&query);
        let Some(target) = lab.rows()[0].target() else { continue };
        let formula = lab.settings().target_as_formula().unwrap().compile(&|_| 1.0).unwrap();
        let offset = target.log_pi(start(&lab)) - formula.log_p(start(&lab));
        for _ in 0..50 {
            let x: Vec<f64> = (0..target.dimension()).map(|_| dice.between(-1.0, 2.0)).collect();
            let (own, written) = (target.log_pi(&x), formula.log_p(&x) + offset);
            assert!(
                (own - written).abs() < 1e-9 || !own.is_finite() && !written.is_finite(),
                "{query} at {x:?}"
            );
        }
    }
}

#[test]
fn a_program_is_short_and_has_a_line_for_each_part_of_a_step() {
    for query in [
        "",
        "proposal=mixed",
        "candidate=cauchy(x,1)",
        "target=banana&sampler=hmc",
        "mistake=drop-rejections",
    ] {
        for language in [Language::R, Language::Python] {
            let program = program(query, language).unwrap();
            let mut parts: Vec<Part> = program.lines.iter().filter_map(|line| line.part).collect();
            parts.dedup();
            assert_eq!(parts.contains(&Part::Drop), query.contains("drop"), "{query}");
            parts.retain(|&part| part != Part::Drop);

            assert_eq!(
                parts,
                [Part::Try, Part::Compare, Part::Throw, Part::Move, Part::Record],
                "{query}"
            );
            assert!(
                program.lines.len() <= 28 && !program.text().contains(['$', '@']),
                "{}",
                program.text()
            );
            assert_eq!(program.text().contains("WRONG"), query.contains("mistake"));
        }
    }
}

#[test]
fn there_is_no_program_for_another_sampler() {
    for query in [
        "sampler=nuts",
        "sampler=hmc&metric=dense",
        "target=finite",
        "example=line&sampler=metropolis",
    ] {
        assert!(program(query, Language::R).is_none(), "{query}");
    }
}

//! A step back costs little at any length, and gives what the link of that length gives.

use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::plot::{self, Content, View};

/// Everything that can be seen or exported of the first row.
fn appearance(lab: &mut Lab) -> String {
    let stats = lab.stats(0);
    let view = View { lab, index: 0, phase: Some(1.0), size: [600.0, 400.0] };
    let panel = |panel: &plot::Panel| match panel.content {
        Content::Figure(figure) => format!("{:?}", figure(&view)),
        Content::Text(text) => text(&view),
        _ => String::new(),
    };
    let panels: String = plot::shown(lab, true).into_iter().map(panel).collect();
    format!("{stats:?} {panels} {}", lab.csv(0))
}

#[test]
fn a_step_back_needs_no_replay_and_leaves_no_trace() {
    for (query, length) in [
        ("trace=all", 3_000_000),
        // Here the blocks of the digests have just doubled.
        ("trace=all", 1 << 21),
        ("chains=3&burn-in=999990", 1_000_000),
        ("target=banana&sampler=nuts", 200_000),
        ("target=funnel&sampler=hmc&step=0.5", 30_000),
        ("target=normal&dimension=100&chains=8&sampler=differential-evolution", 3000),
        ("target=donut&compare=sampler:hmc,gibbs,tempering", 500_000),
        ("target=finite", 1_000_000),
        ("walkers=20000", 200),
        ("target=normal&proposal=uniform&rng=r&draws=900000", 800_000),
    ] {
        let mut lab = open(&format!("{query}&at={length}"));
        for _ in 0..3 {
            lab.seek(lab.one_step_away(false));
            assert_eq!(lab.backlog(), 0, "{query}");
        }
        assert!(lab.length() < length);
        let mut twin = open(&lab.link());
        assert!(appearance(&mut lab) == appearance(&mut twin), "{query}");
    }
}

#[test]
fn any_walk_back_and_forth_ends_where_its_link_does() {
    let mut dice = Dice::new(4);
    for query in
        ["chains=8&target=normal&dimension=20&trace=all", "target=donut&sampler=nuts&burn-in=5000"]
    {
        let mut lab = open(&format!("{query}&at=9000"));
        for _ in 0..25 {
            let distance = dice.log_between(1.0, 5000.0) as u64;
            let (back, forth) = (lab.length().saturating_sub(distance), lab.length() + distance);
            lab.seek(dice.pick(&[back, back, forth]));
            lab.catch_up(u64::MAX);
            let mut twin = open(&lab.link());
            assert!(appearance(&mut lab) == appearance(&mut twin), "{}", lab.link());
        }
    }
}

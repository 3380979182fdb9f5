//! A finite chain's distributions as digits.

use crate::finite::Finite;
use crate::lab::Lab;
use crate::text::{self, escape};

pub fn html(lab: &Lab) -> String {
    let Some(chain) = lab.rows()[0].subject::<Finite>() else { return String::new() };
    let line = |name: &str, shares: Option<&[f64]>, absence: &str| {
        let digits = |&share: &f64| match share {
            0.0 | 1e-3.. => format!("<td>{}", text::fixed(share, 4)),
            _ => format!("<td>{}", text::significant(share, 2)),
        };
        let absent = || format!(r#"<td colspan="{}">{absence}"#, chain.states);
        format!(
            r#"<tr><th scope="row">{name}{}"#,
            shares.map_or_else(absent, |shares| shares.iter().map(digits).collect())
        )
    };
    let head = |state: usize| match chain.name(state) {
        name if name == chain.short_name(state) => format!(r#"<th scope="col">{}"#, escape(&name)),
        name => format!(r#"<th scope="col"><small>{}</small> {}"#, state + 1, escape(&name)),
    };
    let mut html = format!(
        r#"<table><tr><th scope="col">State{}"#,
        (0..chain.states).map(head).collect::<String>()
    );
    for row in lab.rows() {
        let label = if row.label.is_empty() { String::new() } else { escape(&row.label) + ": " };
        let (steps, shares) = (row.length() - 1, row.draws().shares(0));
        let exact = chain.after(row.start(0) as usize - 1, steps);
        html += &line(&format!("{label}πₙ at n = {}", text::count(steps)), Some(&exact), "");
        html += &line(
            &format!("{label}Share of visits"),
            shares.get(1..=chain.states),
            "no draw has been counted yet",
        );
    }
    html + &line("Stationary π", chain.stationary.as_deref(), "there is more than one") + "</table>"
}

//! The lab book.

use crate::support::*;
use mcmc_lab::book::{Book, Entry, FIGURES, chart};
use mcmc_lab::plot::figure::Scale;

fn book(queries: &[&str]) -> Book {
    let entries = queries.iter().flat_map(|query| {
        let mut lab = open(&format!("at=900&{query}"));
        (0..lab.rows().len()).map(move |row| Entry::of(&mut lab, row))
    });
    Book { entries: entries.collect() }
}

#[test]
fn each_link_replays_its_figures() {
    let book = book(&[
        "step=auto&seed=4",
        "lesson=step-size&stage=2",
        "example=bioassay&coordinate=2&estimate=b>0",
        "density=exp(-a*x^4)&a=2&chains=2",
        "target=finite",
    ]);
    for (entry, before) in
        book.entries.iter().zip([None].into_iter().chain(book.entries.iter().map(Some)))
    {
        let mut lab = open(&entry.link);
        let replayed: Vec<_> =
            (0..lab.rows().len()).map(|row| Entry::of(&mut lab, row).figures).collect();
        assert!(replayed.contains(&entry.figures), "{}", entry.link);
        assert_ne!(Some(entry.figures), before.map(|before| before.figures));
    }
    assert_eq!(Book::read(&book.to_text()), Some(book));
    assert_eq!(Book::read("2\nlink=x"), None);
}

#[test]
fn the_chart_has_each_run_at_its_setting() {
    let book = book(&["step=3", "compare=step:0.1,1"]);
    assert_eq!(book.varied(), ["step"]);
    let ess = FIGURES.iter().position(|figure| figure.0 == "ess").unwrap();
    let figure = chart(&book, "step", ess);
    let expected = [0.1, 1.0, 3.0]
        .map(|step| [step, open(&format!("at=900&step={step}")).stats(0).ess[0].unwrap()]);
    assert_eq!(
        (&figure.marks.last().unwrap().points[..], &figure.x.scale),
        (&expected[..], &Scale::Logarithmic)
    );
    let named = chart(&self::book(&["sampler=hmc", "sampler=slice"]), "sampler", ess);
    assert_eq!(named.x.scale, Scale::Named(vec![(0.0, "HMC".into()), (1.0, "Slice".into())]));
}

#[test]
fn a_note_stays_text_in_a_page_and_in_a_spreadsheet() {
    let mut book = book(&["target=formula&log-density=-x^2&start=-1"]);
    for (note, cell) in [
        ("=1+1", "\"'=1+1\""),
        ("-2", "\"'-2\""),
        (" @a", "\"' @a\""),
        ("a, \"b\"\nc", "\"a, \"\"b\"\"\nc\""),
    ] {
        book.entries[0].note = note.into();
        assert!(book.csv("page").contains(&format!(",{cell},\"page?")), "{}", book.csv("page"));
    }
    assert!(
        book.csv("").contains(",\"'-x^2\",")
            && book.csv("").contains(",-1,")
            && book.csv("").ends_with(",1\n")
    );
    let markup = "\"><script>alert(1)</script>".to_string();
    book.entries[0] = Entry {
        link: "javascript:alert(1)".into(),
        note: markup.clone(),
        picture: markup.clone(),
        verdict: markup.clone(),
        settings: vec![(markup.clone(), markup)],
        ..Entry::default()
    };
    let page = book.page("", "");
    assert!(!page.contains("<script>alert") && !page.contains("javascript:"), "{page}");
}

#[test]
fn a_hidden_target_stays_hidden_in_the_book() {
    let table = book(&["separation=8&truth=hidden", "density=exp(-a*x^4)&truth=hidden&step=2"])
        .table(&|_, _| String::new());
    assert!(
        table.contains("Step size")
            && !["eak", "exp(", "formula", "Histogram error"]
                .iter()
                .any(|word| table.contains(word)),
        "{table}"
    );
}

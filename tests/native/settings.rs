use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::settings::{KEYS, Key, Kind, Settings, change, link};

fn number(key: Key, typed: &str) -> f64 {
    Settings::from_link(&format!("{}={}", key.name(), encoded(typed)))
        .unwrap_or_else(|error| panic!("{error}"))
        .number(key)
}

#[test]
fn numbers_read_as_people_type_them() {
    for typed in [
        "0.125",
        ".125",
        "1/8",
        "0,125",
        "1.25e-1",
        "1.25E−1",
        " +0.125 ",
        "1 / 8",
        "\u{a0}0.125\t",
    ] {
        assert_eq!(number(Key::Step, typed), 0.125, "{typed}");
    }
    for typed in ["10000", "10,000", "10 000", "10_000", "1e4", "1e+4", "10000.0", "10\u{202f}000"]
    {
        assert_eq!(number(Key::Draws, typed), 1e4, "{typed}");
    }
    assert_eq!(
        [
            number(Key::Correlation, "−0,5"),
            number(Key::Beta, "1,500"),
            number(Key::Step, "1.500"),
            number(Key::At, "1.000.000")
        ],
        [-0.5, 1.5, 1.5, 1e6]
    );
    assert!(
        refusal("step=1,500").contains("1.5 or 1500")
            && refusal("draws=10.000").contains("10 or 10000")
    );
}

#[test]
fn links_read_as_people_write_them() {
    let clean =
        Settings::from_link("target=normal&step=1000&paused=true&panels=trace,mean").unwrap();
    for query in [
        "?TARGET=+Normal+&Step=1e+3&paused&panels=Trace,+Mean",
        "target=normal&amp;step=1000&amp;paused=paused&panels=trace%20mean&&",
        "step=2&utm_source=x&fbclid=1&gclid=2&target=normal&step=1000&paused=1&panels=trace;mean",
    ] {
        assert_eq!(Settings::from_link(query).unwrap(), clean, "{query}");
    }
    for (typed, formula) in [
        ("-x^2+x", "-x^2+x"),
        ("-x*x+x", "-x*x+x"),
        ("-x%5E2/2+x", "-x^2/2+x"),
        ("-x%5E2+%2B+2+x", "-x^2 + 2 x"),
        ("-2+x%5E2", "-2 x^2"),
    ] {
        assert_eq!(
            Settings::from_link(&format!("log-density={typed}")).unwrap().text(Key::LogDensity),
            formula
        );
    }
    for typed in ["step:1/8,1/2,2", "Step: 1/8, 1/2, 2", "step=0,125;0,5;2", "step:0.125 0.5 2"] {
        let steps: Vec<f64> = open(&format!("compare={typed}"))
            .settings_of_rows()
            .map(|row| row.number(Key::Step))
            .collect();
        assert_eq!(steps, [0.125, 0.5, 2.0], "{typed}");
    }
    for typed in ["1,-2", "(1, −2)", "1 -2", "1;-2"] {
        assert_eq!(start(&open(&format!("target=banana&start={typed}"))), [1.0, -2.0]);
    }
    assert_eq!(start(&open("start=0,5")), [0.5]);
}

#[test]
fn a_refusal_names_the_key_the_value_and_what_is_allowed() {
    for (query, parts) in [
        ("beta=-1", &["beta", "“-1”", "0.01 to 100"][..]),
        ("step=NaN", &["step", "“NaN”", "a number from"]),
        ("step=1/0", &["step"]),
        ("target=banan", &["target", "“banan”", "wells", "Did you mean banana?"]),
        ("chains=2.5", &["whole number from 1 to 8"]),
        ("seperation=3", &["Did you mean separation?"]),
        ("compare=step:1,2,3,4,5", &["up to 4"]),
        ("compare=step:1,-2", &["compare", "“-2”"]),
        ("compare=leapfrog:1,2", &["with these settings"]),
        ("compare=separation:0,5, 2", &["semicolons"]),
        ("start=1,2,3", &["one number"]),
        ("panels=trase", &["Did you mean trace?"]),
    ] {
        let message = refusal(query);
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn every_default_is_valid_and_a_link_needs_only_the_step() {
    assert!(KEYS.iter().all(|key| key.parameter().read(key.parameter().default).is_ok()));
    assert_eq!(open("").link(), "?step=0.75");
}

/// A value for a key: mostly allowed, often extreme, sometimes rubbish.
fn random_value(dice: &mut Dice, key: Key) -> String {
    let rubbish =
        ["", "NaN", "-0", "1e999", "∞", "%", "%ff", "<b>", "1,", ",", "0x10", "💥", "none", "max"];
    match key.parameter().kind {
        _ if dice.below(25) == 0 => dice.pick(&rubbish).into(),
        Kind::Number { .. } if key == Key::At => dice.below(400).to_string(),
        Kind::Number { .. } if key == Key::Walkers => dice.below(50).to_string(),
        Kind::Number { min, max, whole } => {
            let middle = min.max(0.0) + dice.log_between(1e-3, (max - min.max(0.0)).min(100.0));
            dice.pick(&[min, max, if whole { middle.round() } else { middle }]).to_string()
        }
        Kind::Choice(choices) | Kind::Names(choices) => dice.pick(&choices()).0.into(),
        Kind::Text(_) if key == Key::Compare => {
            let key = dice.pick(KEYS);
            format!("{}:{};{}", key.name(), random_value(dice, key), random_value(dice, key))
        }
        Kind::Text(_) if key == Key::Start => {
            dice.pick(&["1", "0.5", "1e12", "-1e12", "3,3", "-40,700"]).into()
        }
        _ => dice.pick(&["1", key.parameter().default]).into(),
    }
}

#[test]
fn no_link_can_panic_and_every_state_round_trips() {
    let (mut dice, mut ran) = (Dice::new(1), 0);
    for _ in 0..1500 * fuzz_factor() {
        let keys = [Key::Target, Key::Sampler, Key::At]
            .into_iter()
            .chain((0..dice.below(7)).map(|_| dice.pick(KEYS)))
            .collect::<Vec<_>>();
        let pairs = keys
            .into_iter()
            .skip(dice.below(3))
            .map(|key| format!("{}={}&", key.name(), random_value(&mut dice, key)));
        let query: String = pairs.collect();
        let Ok(mut lab) = Lab::open(&query) else { continue };
        // A link holds no data that is not in use.
        let unused = [change(Key::Data, "")].into_iter().filter(|_| !lab.settings().is_model());
        assert_eq!(
            Settings::from_link(&link::write(&lab.settings().pairs())),
            lab.settings().with(&unused.collect::<Vec<_>>()),
            "{query}"
        );
        assert_eq!(open(&lab.link()).stats(0), lab.stats(0), "{query}");
        crate::plots::check_all_panels(&mut lab, &query);
        ran += 1;
    }
    assert!(ran > 700, "only {ran} links ran");
}

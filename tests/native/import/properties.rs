use super::reference::draws;
use super::*;
use crate::support::{Dice, fuzz_factor};
use mcmc_lab::import::{Reader, Reading};
use mcmc_lab::task;

type Outcome = Result<(String, Reading), Error>;

/// Reads a text in pieces of up to `longest` bytes, and checks what holds for every table.
fn in_pieces(mut text: &str, corrections: &str, longest: usize, dice: &mut Dice) -> Outcome {
    let mut reader = Reader::new(corrected(corrections), text.len() as u64)?;
    reader.begin("");
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(1 + dice.below(longest)));
        reader.push(piece)?;
        text = rest;
    }
    let import = task::finish(reader.finish())?;
    let table = &import.table;
    assert!(table.length() > 0 && table.names.len() == table.columns.len());
    for column in
        table.columns.iter().chain(&table.divergent).chain(&table.energy).chain(&table.accepted)
    {
        assert_eq!(column.values.len(), table.chains() * table.length());
    }
    assert!(notes(&import).iter().all(|note| note.ends_with('.')));
    Ok((shown(&import), import.reading))
}

fn whole(text: &str, corrections: &str) -> Outcome {
    import::read(&[("", text)], corrected(corrections)).map(|it| (shown(&it), it.reading))
}

#[test]
fn lines_of_any_length_keep_every_number() {
    let mut dice = Dice::new(1);
    let values: Vec<f64> = (0..120_000).map(|_| dice.normal()).collect();
    let join = |values: &[f64], separator| {
        values.iter().map(f64::to_string).collect::<Vec<_>>().join(separator)
    };
    let (first, second) = values.split_at(60_000);
    for (text, chains) in [
        (join(&values, ","), 1),
        (join(&values, "; ").replace('.', ",").replace('-', "−"), 1),
        (format!("{}\r\n{}\r\n", join(first, " "), join(second, " ")), 2),
        (format!("[[{}], [{}]]", join(first, ", "), join(second, ", ")), 2),
        (format!("# {}\nx\n{}", join(first, ", "), join(&values, "\n")), 1),
    ] {
        let table = read(&text, "").table;
        assert!(table.columns[0].values == values && table.chains() == chains, "{}", &text[..30]);
        assert!(in_pieces(&text, "", 100_000, &mut dice) == whole(&text, ""));
    }
}

#[test]
fn damaged_texts_never_panic_and_never_depend_on_their_pieces() {
    let start = |name: &str| draws(name).chars().take(3000).collect::<String>();
    let mut samples = ["cmdstan-1.csv", "r-semicolons.csv", "r-console.txt", "python-list.txt"]
        .map(start)
        .to_vec();
    samples.extend([
        "chain,draw,x,proposal,alpha,accepted,burn_in,divergent\n1,1,0.5,,,,1,\n1,2,1,1,1,1,0,0\n",
        "     [,1]\n[1,]  0.5\n[2,] -1.5\n     [,2]\n[1,]  3.0\n[2,]  4.5\n",
        "structure(c(0.5, 2, 3, 4), dim = c(2L, 2L), dimnames = list(NULL, c(\"a\", \"b\")))",
        "{\"chain\": [1, 1, 2, 2], \"a\": [[1, 2], [3, 4], [5, 6], [7, 8]]}",
        "[[[1 2]\n  [3 4]]\n\n [[5 6]\n  [7 8]]]",
        "$a\n[1] 0.5 2\n[1] 1 2\n$b\n[1] 3 4 5 6\n",
        "chain,iter,name,value\nA,1,a,0.5\nA,1,b,1\nB,1,a,2\nB,1,b,3\n",
        "iter,chain1,chain2,warmup\n1,0.5,1,1\n2,2,3,0\n1,4,5,0\n",
        ",0,1\n0,1,5\n1,2,5\n",
        "",
    ].map(String::from));
    let bits: Vec<&str> = "\n~\r~\r\n~,~;~\t~ ~|~\"~'~[~]~(~)~{~}~:~=~#~$a\n~NA~1~0.5~-~e~−~é~\u{feff}~c(~chain~1:3~[1] ~\n# Adaptation terminated\n~\n# stan_version_major = 2\n".split('~').collect();
    let options: Vec<&str> = "decimal=comma header=true header=false layout=parameters layout=series layout=chains-in-rows layout=chains-in-columns chains=2 warm-up=keep missing=omit chain-1=omit column-1=omit column-1=chain column-2=draw column-2=omit column-2=warm-up".split(' ').collect();
    let (mut dice, mut tables) = (Dice::new(2), 0);
    let rounds = 20_000 * fuzz_factor();
    for _ in 0..rounds {
        let mut text = dice.pick(&samples);
        for _ in 0..dice.below(6) {
            let from = text.floor_char_boundary(dice.below(text.len() + 1));
            let to = text.floor_char_boundary(from + dice.pick(&[0, 0, 1, 5, 40]));
            let copy = text[text.floor_char_boundary(from.saturating_sub(30))..from].to_string();
            let bit = dice.pick(&bits);
            text.replace_range(from..to, dice.pick(&[bit, bit, "", &copy]));
        }
        let corrections: Vec<_> = (0..dice.below(3)).map(|_| dice.pick(&options)).collect();
        let corrections = corrections.join(" ");
        let outcome = in_pieces(&text, &corrections, 9, &mut dice);
        assert_eq!(outcome, whole(&text, &corrections), "{corrections}\n{text}");
        match outcome {
            Ok(_) => tables += 1,
            Err(error) => {
                assert!(error.to_string().ends_with('.'));
                for (_, key, value) in error.ways_out() {
                    corrected("").set(&key, value).unwrap();
                }
            }
        }
    }
    assert!(tables > rounds / 5, "only {tables} were read");
}

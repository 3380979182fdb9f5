use super::*;
use mcmc_lab::import::{Decimal, Layout, Role};

#[test]
fn each_correction_changes_the_reading() {
    let table = "a,b\n0.5,1\n1.5,2\n2.5,1\n3.5,2\n";
    for (text, corrections, expected) in [
        ("1,5\n2,7\n", "decimal=comma", "x: 1.5 2.7"),
        ("1,5\n2,7\n", "decimal=point", "x1: 1 2; x2: 5 7"),
        ("[1,5, 2,7]", "decimal=comma", "x: 1.5 2.7"),
        ("0\n0.5\n1.5\n", "header=true", "x: 0.5 1.5"),
        ("a,2020\n0.5,1\n", "header=true", "a: 0.5; 2020: 1"),
        ("0,1\n0.5,1.5\n", "header=false", "x1: 0 0.5; x2: 1 1.5"),
        (table, "layout=chains-in-columns", "x: 0.5 1.5 2.5 3.5 | 1 2 1 2"),
        (table, "layout=chains-in-rows", "x: 0.5 1 | 1.5 2 | 2.5 1 | 3.5 2"),
        ("1 2 3\n4 5 6\n", "layout=parameters", "x1: 1 4; x2: 2 5; x3: 3 6"),
        ("1 2\n3 4\n5\n", "layout=series", "x: 1 2 3 4 5"),
        ("chain1,chain2\n0.5,1\n", "layout=parameters", "chain1: 0.5; chain2: 1"),
        ("[1, 2, 3, 4, 5]", "chains=2", "x: 1 2 | 3 4"),
        (table, "column-2=chain", "a: 0.5 2.5 | 1.5 3.5"),
        (table, "column-2=chain chain-1=omit", "a: 1.5 3.5"),
        (table, "column-1=omit", "b: 1 2 1 2"),
        ("0.5,A\n1.5,B\n2.5,A\n3.5,B\n", "column-2=chain", "x: 0.5 2.5 | 1.5 3.5"),
        ("lp__,a\n0.5,1\n", "column-1=parameter", "lp__: 0.5; a: 1"),
        ("a,b\n0.5,1\n1.5,Inf\n2.5,2\n", "missing=omit", "a: 0.5 2.5; b: 1 2"),
    ] {
        assert_reads(&[(text, expected)], corrections);
    }
}

#[test]
fn the_reading_lists_what_was_left_out_too() {
    let reading =
        read("chain;a;b\n5;0,5;1\n5;1,5;1\n9;2,5;1\n", "chain-2=omit column-3=omit").reading;
    let roles: Vec<_> = reading.columns.iter().map(|it| (it.name.as_str(), it.role)).collect();
    assert_eq!(roles, [("chain", Role::Chain), ("a", Role::Parameter), ("b", Role::Ignored)]);
    let chains: Vec<_> =
        reading.chains.iter().map(|it| (it.label.as_str(), it.length, it.omitted)).collect();
    assert_eq!(chains, [("5", 2, false), ("9", 1, true)]);
    assert_eq!(
        (reading.decimal, reading.header, reading.layout),
        (Decimal::Comma, true, Layout::Parameters)
    );
}

#[test]
fn an_empty_value_takes_a_correction_back_and_a_wrong_one_is_named() {
    let all = "decimal=comma header=false layout=series chains=4 warm-up=keep column-3=chain chain-2=omit missing=omit";
    let mut corrections = corrected(all);
    for (key, _) in all.split(' ').filter_map(|pair| pair.split_once('=')) {
        assert_ne!(corrections, Corrections::default());
        corrections.set(key, "").unwrap();
    }
    assert_eq!(corrections, Corrections::default());
    assert_eq!(
        corrections.set("decimal", "dot").unwrap_err(),
        "decimal must be point or comma, not “dot”."
    );
    assert!(corrections.set("chains", "0").unwrap_err().contains("from 1 to 256"));
    assert!(corrections.set("column-0", "omit").unwrap_err().contains("not a correction"));
}

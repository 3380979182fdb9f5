use super::*;
use mcmc_lab::import::{Limit, MAX_BYTES, MAX_CHAINS, MAX_COLUMNS, MAX_DRAWS, Problem, Reader};

#[test]
fn a_refusal_names_its_cause() {
    for (text, expected) in [
        (
            "# run\r\na,b\r\n\r\n1.5,2\r\n3,four\r\n",
            "On line 5, “four” in column 2 (“b”) is not a number.",
        ),
        ("a,b\n1.5,2\n#DIV/0!,3\n", "On line 3, “#DIV/0!” in column 1"),
        ("a,b\n(1.5),2\n(2.5),3\n", "On line 2, “(1.5)” in column 1"),
        ("[1.5,\n oops]", "On line 2, “oops” is not a number."),
        ("[1.5, 2.5]\n3.5", "On line 2, “3.5” is outside the list's brackets."),
        ("a;b\n1,5;2\n1.234;3\n", "On line 3, “1.234” has the wrong decimal mark."),
        ("\n1,5\n2,7\n", "On line 2, a comma in “1,5” may be a decimal mark"),
        ("[1,5, 2,7]", "may be a decimal mark"),
        ("a,b\n0,5,3,5\n1,5,2,5\n", "Found 4 values on line 2, but the table has 2 columns."),
        ("a,b\n1.5,2\n3\n4,5\n", "Found 1 value on line 3, but the table has 2 columns."),
        ("\"\",a,b\n-,m,s\n1,1.5,2\n", "Both line 2 and the line above it"),
        ("array([1.5, 2.5, ..., 3.5])", "Draws are missing at line 1"),
        ("      a\n0   1.5\n..  ...\n99  2.5\n", "Draws are missing at line 3"),
        (
            "[1] 1.5 2.5\n [ reached getOption(\"max.print\") -- omitted 5 entries ]",
            "Draws are missing at line 2",
        ),
        ("[1] 1.5 2.5\n[7] 3.5 4.5\n", "Draws are missing at line 2"),
        ("    a\n1 1.5\n# ... with 390 more draws\n", "Draws are missing at line 3"),
        ("variable,mean,sd,rhat\nmu,1.5,2,1\n", "this is a summary"),
        (",a\ncount,6.0\nmean,0.2\n", "this is a summary"),
        ("# method = variational\nlp__,a\n0,1.5\n", "“variational”, which makes no Markov chain"),
        ("draw,x\n1,0.5\n1,1.5\n", "On line 3, column “draw” is out of order."),
        ("chain,x\n1,0.5\n1,1.5\n,2.5\n", "On line 4, column “chain” names no chain."),
        ("chain,x\n#REF!,0.5\n1,1.5\n", "has the word “#REF!”"),
        ("[[[1.5],[2]],[[3],[4]],[[5],[6]]]", "Cannot tell chains from draws"),
        ("matrix(c(1.5, 2, 3, 4), ncol = 2)", "Cannot tell chains from draws"),
        ("{\"a\": [1.5, 2], \"n\": 2}", "column “n” has 1 value, but another has 2"),
        ("PK\u{3}\u{4}\0", "it is not UTF-8 text"),
        ("a,b\n", "Found no draws in the text."),
        ("", "Found no draws in the text."),
    ] {
        let message = refused(text, "").to_string();
        assert!(message.contains(expected), "{text}\n{message}");
    }
}

#[test]
fn the_first_way_out_leads_to_a_table() {
    for (text, corrections, expected) in [
        ("a,note\n0.5,fine\n1.5,good\n", "", "a: 0.5 1.5"),
        ("0.5 fine\n1.5 good\n", "", "x: 0.5 1.5"),
        ("1,5\n2,7\n", "", "x: 1.5 2.7"),
        ("1 2\n3 4\n5\n", "", "x: 1 2 3 4 5"),
        ("iter,x\n2,0.5\n2,1.5\n", "", "x: 0.5 1.5"),
        ("x,warmup\n0.5,1\n", "", "x: 0.5"),
        ("chain,x\n1,0.5\n1,1.5\n2,NA\n", "", "x: 0.5 1.5"),
        ("a,b\n0.5,NA\nNA,1\n", "missing=omit", "a: 0.5 NaN; b: NaN 1"),
        ("[0.5, 1]", "chains=3", "x: 0.5 1"),
        ("[0.5, 1]", "chain-1=omit", "x: 0.5 1"),
        ("[0.5, 1]", "decimal=comma", "x: 0.5 1"),
    ] {
        let (_, key, value) = refused(text, corrections).ways_out().remove(0);
        assert_reads(&[(text, expected)], &format!("{corrections} {key}={value}"));
    }
}

#[test]
fn files_that_differ_are_named_with_the_column() {
    let (wide, narrow) = (("wide.csv", "a,b\n0.5,1\n"), ("narrow.csv", "a\n1.5\n"));
    for (files, expected) in [
        ([wide, narrow], "Column “b” is in the first file, but not in “narrow.csv”."),
        ([narrow, wide], "Column “b” is in “wide.csv”, but not in the first file."),
    ] {
        let error = import::read(&files, corrected("")).err().unwrap();
        assert_eq!(error.to_string(), expected);
        assert_eq!(error.ways_out()[0].1, "column-2");
        assert_eq!(import::read(&files, corrected("column-2=omit")).unwrap().table.chains(), 2);
    }
}

#[test]
fn each_limit_is_reached_but_not_passed() {
    let too_big = Reader::new(corrected(""), MAX_BYTES + 1).err().unwrap();
    assert!(too_big.to_string().starts_with("There are more than 400 MB of text"));

    let columns = |count: usize| format!("{}\n{}\n", "a,".repeat(count), "0.5,".repeat(count));
    assert_eq!(read(&columns(MAX_COLUMNS), "").table.names.len(), MAX_COLUMNS);
    assert_eq!(refused(&columns(MAX_COLUMNS + 1), "").problem, Problem::Beyond(Limit::Columns));

    let chains = |count: usize| {
        let rows = (0..2 * count).map(|row| format!("{},0.5\n", row % count));
        "chain,x\n".to_string() + &rows.collect::<String>()
    };
    assert_eq!(read(&chains(MAX_CHAINS), "").table.chains(), MAX_CHAINS);
    assert_eq!(
        refused(&chains(MAX_CHAINS + 1), "").problem,
        Problem::Beyond(Limit::Chains(Some(0)))
    );

    for separator in [" ", "\n"] {
        let draws = |count: usize| format!("1{separator}").repeat(count);
        assert_eq!(read(&draws(MAX_DRAWS), "").table.length(), MAX_DRAWS);
        assert_eq!(refused(&draws(MAX_DRAWS + 1), "").problem, Problem::Beyond(Limit::Draws));
    }
}

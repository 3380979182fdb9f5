//! What R, Python and spreadsheets write.

use super::*;

const X: &str = "x: 0.5 -1.5 2";
const AB: &str = "a: 0.5 -1.5 2; b: 3 4.5 5";
const NAMELESS: &str = "x1: 0.5 -1.5 2; x2: 3 4.5 5";
const TWO_CHAINS: &str = "x: 0.5 -1.5 2 | 3 4.5 5";

#[test]
fn r_output() {
    assert_reads(
        &[
            ("> x\n[1]  0.5 -1.5\n[3]  2.0\n> ", X),
            ("## [1]  0,5 -1,5  2,0", X),
            ("[41]  0.5 -1.5\n[43]  2.0", X),
            ("Time Series:\nStart = 1 \nEnd = 3 \nFrequency = 1 \n[1] 0.5 -1.5 2.0", X),
            ("[[1]]\n[1] 0.5 -1.5 2.0\n\n[[2]]\n[1] 3.0 4.5 5.0\n", TWO_CHAINS),
            ("$a\n[1] 0.5 -1.5 2.0\n\n$b\n[1] 3.0 4.5 5.0\n", AB),
            (
                "     [,1]\n[1,]  0.5\n[2,] -1.5\n[3,]  2.0\n     [,2]\n[1,]  3.0\n[2,]  4.5\n[3,]  5.0\n",
                NAMELESS,
            ),
            ("     a\n1  0.5\n2 -1.5\n3  2.0\n    b\n1 3.0\n2 4.5\n3 5.0\n", AB),
            (
                "       a     b\n   <num> <num>\n1:   0.5   3.0\n2:  -1.5   4.5\n3:   2.0   5.0\n",
                AB,
            ),
            (
                "# A tibble: 3 × 2\n      a   `b`\n  <dbl> <dbl>\n1   0.5   3  \n2  -1.5   4.5\n3   2     5  \n",
                AB,
            ),
            ("\"a\" \"b\"\n\"1\" 0.5 3\n\"2\" -1.5 4.5\n\"3\" 2 5\n", AB),
            (
                "     a\n1  0.5\n2 -1.5\n3  2.0\n  lp__\n1 1\n2 1\n3 1\n    b\n1 3.0\n2 4.5\n3 5.0\n",
                AB,
            ),
            ("c(0.5, -1.5, \n2L)", X),
            ("a <- c(0.5, -1.5, 2)\nb <- c(3, 4.5, 5)", AB),
            ("structure(c(0.5, -1.5, 2, 3, 4.5, 5), dim = 3:2)", NAMELESS),
            (
                "structure(c(0.5, -1.5, 2, 3, 4.5, 5), dim = c(3L, 2L), dimnames = list(\nNULL, c(\"a\", \"b\")))",
                AB,
            ),
            (
                "structure(list(a = c(0.5, -1.5, 2), b = c(3, 4.5, 5), i = 1:3), class = \"data.frame\", row.names = c(NA, \n-3L))",
                AB,
            ),
            ("list(c(0.5, -1.5, 2), c(3, 4.5, 5))", TWO_CHAINS),
            ("\"lp__\",\"a.1.2\",\"b.3.\",\"c.d\"\n-1,0.5,1,2\n", "a[1,2]: 0.5; b[3]: 1; c.d: 2"),
            ("a.1,b[1,2],log(s)\n0.5,1,2\n", "a.1: 0.5; b[1,2]: 1; log(s): 2"),
            ("(Intercept),c(1)\n0.5,1\n", "(Intercept): 0.5; c(1): 1"),
        ],
        "",
    );
}

#[test]
fn a_coda_list_in_blocks() {
    let chain = |number: usize| {
        format!(
            "[[{number}]]\nMarkov Chain Monte Carlo (MCMC) output:\nStart = 1 \nEnd = 2 \n\
             Thinning interval = 1 \n       a\n[1,] {number}.1\n[2,] {number}.2\n       b\n\
             [1,] {number}.3\n[2,] {number}.4\n\n"
        )
    };
    let text = chain(1) + &chain(2) + "attr(,\"class\")\n[1] \"mcmc.list\"\n";
    assert_reads(&[(&text, "a: 1.1 1.2 | 2.1 2.2; b: 1.3 1.4 | 2.3 2.4")], "");
}

#[test]
fn python_output() {
    assert_reads(
        &[
            ("In [3]: x\nOut[3]: array([ 0.5, -1.5,\n  2. ], shape=(3,), dtype=float32)", X),
            ("[ 0.5 -1.5\n  2. ]", X),
            ("(0.5, -1.5, 2)", X),
            ("[array([0.5]), array([-1.5]), array([2.])]", X),
            ("[tensor(0.5), tensor(-1.5), tensor(2.)]", X),
            ("0.5,-1.5,2", X),
            ("[[0.5, 3], [-1.5, 4.5], [2, 5]]", NAMELESS),
            ("[[np.float64(0.5), 3], [np.float64(-1.5), 4.5], [2, 5]]", NAMELESS),
            ("[0.5 3; -1.5 4.5; 2 5]", NAMELESS),
            ("[\n [\n 0.5,\n -1.5,\n 2\n ],\n [3, 4.5, 5, 6]\n]", TWO_CHAINS),
            ("0.5 -1.5 2\n3 4.5 5\n", TWO_CHAINS),
            ("[[[1 2]\n  [3 4]]\n\n [[5 6]\n  [7 8]]]", "x1: 1 3 | 5 7; x2: 2 4 | 6 8"),
            ("{'a': [0.5, -1.5, 2], 'b': array([3, 4.5, 5])}", AB),
            (r#"[{"a":0.5,"b":3},{"b":4.5,"a":-1.5},{"a":2,"b":5}]"#, AB),
            (r#"{"a":{"0":0.5,"1":-1.5,"2":2},"b":{"0":3,"1":4.5,"2":5}}"#, AB),
            (r#"[{"x":[0.5,-1.5,2]},{"x":[3,4.5,5]}]"#, TWO_CHAINS),
            ("# a b\n0.5,3\n-1.5,4.5\n2,5\n", AB),
            (",0,1\n0,0.5,3\n1,-1.5,4.5\n2,2,5\n", NAMELESS),
            (",,x\n0,0,0.5\n0,1,-1.5\n0,2,2\n1,0,3\n1,1,4.5\n1,2,5\n", TWO_CHAINS),
            ("     a    b\n0  0.5  3.0\n1 -1.5  4.5\n2  2.0  5.0\n\n[3 rows x 2 columns]", AB),
            (",x\n\"(0, 0)\",0.5\n\"(0, 1)\",1\n\"(1, 0)\",2\n\"(1, 1)\",3\n", "x: 0.5 1 | 2 3"),
        ],
        "",
    );
}

#[test]
fn a_samplers_statistics_are_not_parameters() {
    let arviz = "chain,draw,\"('posterior', 't[0]', 0)\",\"('sample_stats', 'diverging')\",\
                 \"('sample_stats', 'energy')\",\"('log_likelihood', 'y')\"\n\
                 0,0,0.5,False,7.5,1\n0,1,1.5,True,8.5,1\n";
    let plain = "t[0],diverging,energy,lp\n0.5,False,7.5,1\n1.5,True,8.5,1\n";
    for import in [read(arviz, ""), read(plain, "")] {
        assert_eq!(shown(&import), "t[0]: 0.5 1.5");
        assert_eq!(import.table.divergent.unwrap().values, [0.0, 1.0]);
        assert_eq!(import.table.energy.unwrap().values, [7.5, 8.5]);
    }
    let own = read("x,accept\n0.5,NA\n1.5,TRUE\n1.5,FALSE\n", "").table;
    assert_eq!((own.names.len(), &own.accepted.unwrap().values[1..]), (1, &[1.0, 0.0][..]));
}

#[test]
fn values_overrule_a_name_that_only_sounds_like_bookkeeping() {
    assert_reads(
        &[
            ("\"\",\"chain\"\n\"1\",0.5\n\"2\",1.5\n", "chain: 0.5 1.5"),
            ("chain\n3\n1\n1\n", "chain: 3 1 1"),
            (
                "draw,accept,energy,alpha\n0.5,0.3,2,1\n",
                "draw: 0.5; accept: 0.3; energy: 2; alpha: 1",
            ),
        ],
        "",
    );
}

#[test]
fn chains_are_found_however_they_are_marked() {
    assert_reads(
        &[
            ("chain,x\n1,0.5\n2,3\n1,-1.5\n2,4.5\n1,2\n2,5\n", TWO_CHAINS),
            ("x,Chain\n0.5,A\n-1.5,A\n2,A\n3,B\n4.5,B\n5,B\n", TWO_CHAINS),
            ("iter,x\n1,0.5\n2,-1.5\n3,2\n1,3\n2,4.5\n3,5\n", TWO_CHAINS),
            ("x\n0.5\n-1.5\n2\nx\n3\n4.5\n5\n", TWO_CHAINS),
            ("Chain 1\tChain 2\n0.5\t3\n-1.5\t4.5\n2\t5\n\t6\n", TWO_CHAINS),
            ("chain1 = [0.5, -1.5, 2, 7]\nchain2 = [3, 4.5, 5]", TWO_CHAINS),
            ("chain,draw,x\n1,40,0.5\n2,40,-1.5\n3,40,2\n", X),
            (
                "Iteration,Chain,Parameter,value\n1,1,a,0.5\n1,2,a,1\n1,1,b,2\n1,2,b,3\n2,1,a,4\n2,2,a,5\n2,1,b,6\n2,2,b,7\n",
                "a: 0.5 4 | 1 5; b: 2 6 | 3 7",
            ),
        ],
        "",
    );
    let counted: String = (0..20).map(|row| format!("{} {row}.5\n", 10 * (row % 10))).collect();
    let import = read(&counted, "");
    assert_eq!(
        (import.table.chains(), import.table.length(), &import.table.names[..]),
        (2, 10, &["x".to_string()][..])
    );
}

#[test]
fn spreadsheets_and_chats() {
    assert_reads(
        &[
            ("sep=;\na;b;\n0,5;3;\n−1,5;4,5;\n2;5;\n;;\n", AB),
            ("a,b\n\"0,5\",3\n\"-1,5\",\"4,5\"\n2,5\n", AB),
            ("| a | b |\n|---|--:|\n| 0.5 | 3 |\n| -1.5 | 4.5 |\n| 2 | 5 |\n", AB),
            ("a\u{a0}b\n0.5\u{a0}3\n-1.5\u{a0}4.5\n2\u{a0}5\n", AB),
            ("x\n0,5\n-1,5\n2\n", X),
            ("1,05\n2,5\n", "x: 1.05 2.5"),
            ("a,b\n1,5\n2,7\n", "a: 1 2; b: 5 7"),
            ("a,a,<b>\n0.5,1,2\n", "a: 0.5; a (2): 1; <b>: 2"),
            ("x,\"\"\n0.5,1\n1.5,1\n", "x: 0.5 1.5; x2: 1 1"),
        ],
        "",
    );
}

#[test]
fn the_export_of_loaded_draws_keeps_any_name() {
    let text = "chain,draw,'=1+1,\"a \"\"b\"\", c\",chain,accepted,lp__,t.1,7,burn_in,divergent\n\
                1,1,9,9,9,9,9,9,9,1,1\n1,2,1,2,3,1,5,6,7,0,0\n";
    let import = read(text, "");
    assert_eq!(
        shown(&import),
        "=1+1: 1; a \"b\", c: 2; chain: 3; accepted: 1; lp__: 5; t.1: 6; 7: 7"
    );
    assert!(import.reading.has_warm_up);
}

#[test]
fn what_is_odd_is_kept_or_cut_and_said() {
    let text = "Title\nchain,a,b,c,d\n1,0.5,1,7,\n1,NA,NA,,\n1,1.5,-Inf,7,\n1,2.5,1,7,\n2,3,2,7,\n2,4,NA,7,\n2,5";
    let import = read(text, "");
    assert_eq!(shown(&import), "a: 0.5 1.5 | 3 4; b: 1 -inf | 2 NaN; c: 7 7 | 7 7");
    assert_eq!(
        notes(&import),
        [
            "Skipped 1 line above the draws, from line 1.",
            "Left out line 9, which is cut off.",
            "Left out “d”, with no values at all.",
            "Left out 1 draw with no finite value, from line 4.",
            "The chains have 2 to 3 draws, so each is cut to its first 2.",
            "Found 2 missing or infinite values in “b”, the first on line 5.",
            "The value never changes in “c”.",
        ]
    );
    assert_eq!(import.reading.chains.iter().map(|it| it.length).collect::<Vec<_>>(), [4, 2]);
    assert_eq!(notes(&read("x\n1.5\n2.5\n1.5e-", "")), ["Left out line 4, which is cut off."]);
    assert_eq!(
        notes(&read("[1.5, 2.5,", "")),
        ["The list is still open at line 1, so its end may be missing."]
    );
    let wide = format!("{}\n", ["1"; 250].join(",")).repeat(40);
    assert_eq!(notes(&read(&wide, ""))[1], "The value never changes in “x1”, “x2” and 248 more.");
}

#[test]
fn files_are_chains_with_columns_matched_by_name() {
    let files = [("one.csv", "a,b\n0.5,1\n"), ("two.csv", "b;a\n2,5;3\n")];
    let import = import::read(&files, corrected("")).unwrap();
    assert_eq!(shown(&import), "a: 0.5 | 3; b: 1 | 2.5");
    assert_eq!(import.reading.chains[1].label, "two.csv");
    let lists = import::read(&[("a", "[0.5, -1.5, 2]"), ("b", "3\n4.5\n5\n6\n")], corrected(""));
    assert_eq!(shown(&lists.unwrap()), TWO_CHAINS);
}

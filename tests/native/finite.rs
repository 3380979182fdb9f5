use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::finite::{Finite, PRESETS};

fn with_matrix(matrix: &str) -> Lab {
    open(&format!("target=finite&matrix={}", encoded(matrix)))
}

fn chain(lab: &Lab) -> &Finite {
    lab.rows()[0].subject::<mcmc_lab::finite::Finite>().unwrap()
}

#[test]
fn the_presets_are_what_their_names_say() {
    let mut labs = PRESETS.map(|preset| with_matrix(preset.1));
    let [reversible, cyclic, periodic, reducible] = labs.each_ref().map(chain);
    for (found, expected) in reversible.stationary.as_ref().unwrap().iter().zip([6.0, 3.0, 2.0]) {
        assert_close(*found, expected / 11.0, 1e-12, "π");
    }
    assert!(reversible.is_balanced() && !cyclic.is_balanced());
    assert_eq!((cyclic.period, periodic.period, &reducible.stationary), (1, 2, &None));
    assert_eq!(periodic.after(0, 1_000_000_001), [0.0, 1.0, 0.0]);
    assert_eq!(
        labs.each_mut().map(|lab| lab.stats(0).warnings),
        [vec![], vec![], vec!["periodic"], vec!["reducible"]]
    );
}

#[test]
fn two_states_have_their_closed_forms() {
    for (a, b) in [(0.1, 0.3), (0.9, 0.8), (0.5, 0.5), (1e-6, 2e-6)] {
        let exact = with_matrix(&format!("{} {a}; {b} {}", 1.0 - a, 1.0 - b)).exact(0);
        assert_close(exact.spectral_gap.unwrap(), 1.0 - (1.0f64 - a - b).abs(), 1e-6, "gap");
        assert_close(exact.autocorrelation_time.unwrap(), (2.0 - a - b) / (a + b), 1e-6, "τ");
    }
}

#[test]
fn the_metropolis_rule_reaches_any_distribution_and_the_walker_follows() {
    let mut dice = Dice::new(1);
    for states in 2..=8 {
        let mut row = || (0..states).map(|_| format!("{} ", 1 + dice.below(9))).collect::<String>();
        let (rows, weights) = ((0..states).map(|_| row()).collect::<Vec<_>>().join(";"), row());
        let normalised = Lab::open(&format!("target=finite&matrix={rows}")).err().unwrap().remedies
            [0]
        .changes[0]
            .1
            .clone()
            .unwrap();
        let matrix = chain(&with_matrix(&normalised)).metropolised(&weights).unwrap();
        let weights: Vec<f64> =
            weights.split_whitespace().map(|weight| weight.parse().unwrap()).collect();
        let runs: Vec<Lab> = (1..=24)
            .map(|seed| {
                open(&format!("target=finite&matrix={matrix}&seed={seed}&burn-in=100&at=5000"))
            })
            .collect();
        assert!(chain(&runs[0]).is_balanced());
        for (state, weight) in weights.iter().enumerate() {
            let wanted = weight / weights.iter().sum::<f64>();
            assert_close(chain(&runs[0]).stationary.as_ref().unwrap()[state], wanted, 1e-9, "π");
            assert!(
                z_score(
                    &runs
                        .iter()
                        .map(|lab| lab.rows()[0].draws().shares(0)[state + 1])
                        .collect::<Vec<_>>(),
                    wanted
                ) < LIMIT
            );
        }
    }
}

fn names(lab: &Lab) -> String {
    (0..chain(lab).states).map(|state| chain(lab).name(state)).collect::<Vec<_>>().join("/")
}

#[test]
fn a_matrix_reads_as_programs_print_it() {
    for (typed, expected) in [
        (
            "     [,1] [,2] [,3]\n[1,] 0.50 0.50  0.0\n[2,] 0.25 0.25  0.5\n[3,] 0.00 1.00  0.0",
            "1/2/3",
        ),
        (
            "> P\n##      [,1] [,2]\n## [1,] 0.50 0.50\n## [2,] 0.25 0.25\n## [3,] 0 1\n##      [,3]\n## [1,] 0\n## [2,] .5\n## [3,] 0",
            "1/2/3",
        ),
        (
            "     [,1] [,2] [,3]\nsun 0.50 0.50  0.0\nrain 0.25 0.25  0.5\nsnow 0.00 1.00  0.0",
            "sun/rain/snow",
        ),
        (
            "      sun rain snow\nsun  0.50 0.50  0.0\nrain 0.25 0.25  0.5\nsnow 0.00 1.00  0.0",
            "sun/rain/snow",
        ),
        ("      a b\na .5 .5\nb .25 .25\nc 0 1\n   c\na 0\nb .5\nc 0", "a/b/c"),
        (
            "Weather\n A  3 - dimensional chain with the states: \n a, b, c \n by rows: \n a b c\na .5 .5 0\nb .25 .25 .5\nc 0 1 0",
            "a/b/c",
        ),
        (
            "    to\nfrom    1    2    3\n   1 0.50 0.50 0.00\n   2 0.25 0.25 0.50\n   3 0.00 1.00 0.00",
            "1/2/3",
        ),
        ("      0     1    2\n0  0.50  0.50  0.0\n1  0.25  0.25  0.5\n2  0.00  1.00  0.0", "0/1/2"),
        (
            "\"\",\"V1\",\"V2\",\"V3\"\r\n\"1\",0.5,0.5,0\r\n\"2\",0.25,0.25,0.5\r\n\"3\",0,1,0\r\n",
            "1/2/3",
        ),
        ("a,b,c\n0.5,0.5,0\n0.25,0.25,0.5\n0,1,0", "a/b/c"),
        (
            "\u{feff};In work;Sick;Dead\nIn work;0,5;0,5;0\nSick;0,25;0,25;0,5\nDead;0;1;0\n;;;",
            "In work/Sick/Dead",
        ),
        (
            "\tState 1\tState 2\tState 3\nState 1\t50%\t50%\t\nState 2\t25%\t25%\t50%\nState 3\t\t100%\t\n",
            "State 1/State 2/State 3",
        ),
        (
            "from,\"wet, cold\",dry,hot\n\"wet, cold\",.5,.5,0\ndry,.25,.25,.5\nhot,0,1,0",
            "wet, cold/dry/hot",
        ),
        ("c a b\na 0 .5 .5\nb .5 .25 .25\nc 0 0 1", "a/b/c"),
        (
            "| | A | B | C |\n|---|--:|--:|--:|\n| A | .5 | .5 | 0 |\n| B | .25 | .25 | .5 |\n| C | 0 | 1 | 0 |",
            "A/B/C",
        ),
        (
            "array([[0.5 , 0.5 ,\n  0.  ],\n       [0.25, 0.25, 0.5 ],\n       [0.  , 1.  , 0.  ]])",
            "1/2/3",
        ),
        (
            "\\begin{pmatrix} 1/2 & 1/2 & 0 \\\\ 1/4 & 1/4 & 1/2 \\\\ 0 & 1 & 0 \\end{pmatrix}",
            "1/2/3",
        ),
        (
            ",to c,to a,to b\nFrom A,0,.5,.5\nFrom B,.5,.25,.25\nFrom C,0,0,1",
            "From A/From B/From C",
        ),
        ("  X2 X0 X1\n0 0 .5 .5\n1 .5 .25 .25\n2 0 0 1", "0/1/2"),
        (",1,3,2\n1,.5,0,.5\n2,.25,.5,.25\n3,0,0,1", "1/2/3"),
        ("col_0 0 1 2\nrow_0\n0 .5 .5 0\n1 .25 .25 .5\n2 0 1 0", "0/1/2"),
        ("col_0 c a b\nrow_0\na 0 .5 .5\nb .5 .25 .25\nc 0 0 1", "a/b/c"),
        ("  0 1\n0 .5 .5\n1 .25 .25\n2 0 1\n  2\n0 0\n1 .5\n2 0", "0/1/2"),
        (
            "   Snow Nice day Rain\nNice day 0 .5 .5\nRain .5 .25 .25\nSnow 0 0 1",
            "Nice day/Rain/Snow",
        ),
        (
            "  State 1 State 2 State 3\nState 1 .5 .5 0\nState 2 .25 .25 .5\nState 3 0 1 0",
            "State 1/State 2/State 3",
        ),
        (
            "$$P = \\left(\\begin{array}{ccc}\n\\frac{1}{2} & \\tfrac12 & 0 \\\\[2pt]\n .25 & .25\n & .5 \\\\\n 0 & 1 & 0\n\\end{array}\\right)$$",
            "1/2/3",
        ),
        (
            "\\bordermatrix{~ & \\text{a} & b & c \\cr a & .5 & .5 & 0 \\cr b & .25 & .25 & .5 \\cr c & 0 & 1 & 0}",
            "a/b/c",
        ),
        ("P <- matrix(c(.5, .5, 0,\n .25, .25, .5,\n 0, 1, 0), nrow = 3, byrow = TRUE)", "1/2/3"),
        ("matrix(c(1/2, 1/4, 0, 1/2, 1/4, 1, 0, 1/2, 0), 3, 3)", "1/2/3"),
        ("rbind(c(.5, .5, 0), c(.25, .25, .5), c(0, 1, 0))", "1/2/3"),
        ("P = [.5 .5 0; .25 .25 .5; 0 1 0];", "1/2/3"),
        ("a 0,5 0,5 0; b 0,25 0,25 0,5; c 0 1 0", "a/b/c"),
    ] {
        let lab = with_matrix(typed);
        assert_eq!(chain(&lab).matrix, [0.5, 0.5, 0.0, 0.25, 0.25, 0.5, 0.0, 1.0, 0.0], "{typed}");
        assert_eq!(names(&lab), expected, "{typed}");
        // What the product writes of it reads the same.
        let again = with_matrix(&chain(&lab).metropolised("1 2 1").unwrap());
        assert_eq!(names(&again), expected, "{typed}");
    }
}

#[test]
fn a_spreadsheet_may_leave_any_zero_empty() {
    for (typed, matrix) in [
        ("\t1\t\n0.5\t\t0.5\n\t1\t\n", [0.0, 1.0, 0.0, 0.5, 0.0, 0.5, 0.0, 1.0, 0.0]),
        ("\t0.5\t0.5\n0.5\t\t0.5\n0.5\t0.5\t", [0.0, 0.5, 0.5, 0.5, 0.0, 0.5, 0.5, 0.5, 0.0]),
        ("\t1\t\n\t\t1\n\t1\t", [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0]),
        ("\t0\t1\t2\n0\t\t1\t\n1\t\t\t1\n2\t1\t\t", [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]),
    ] {
        let lab = with_matrix(typed);
        assert_eq!(chain(&lab).matrix, matrix, "{typed}");
        assert_eq!(chain(&open(&lab.link())).matrix, matrix, "{typed}");
    }
    assert!(
        refusal("target=finite&matrix=0 1; 0 0 1; 1 1 0&start=2")
            .contains("no state has that name")
    );
}

#[test]
fn rounded_rows_run_and_say_so_and_columns_are_offered_a_transpose() {
    for typed in [
        ".33 .33 .33; 0 0 1; 1 0 0",
        "33% 33% 33%; 0 0 1; 1 0 0",
        "3.334e-1 3.334e-1 3.333e-1; 0 0 1; 1 0 0",
    ] {
        let lab = with_matrix(typed);
        assert_close(mcmc_lab::math::sum(&chain(&lab).matrix), 3.0, 1e-12, typed);
        assert!(chain(&lab).remark().contains("Row 1 misses 1 only by rounding"));
    }
    assert_eq!(chain(&with_matrix("1/3 2/3; .25 .75")).remark(), "");
    assert!(refusal("target=finite&matrix=.33 .33 .3; 0 0 1; 1 0 0").contains("sums to 0.96"));

    let error =
        Lab::open(&format!("target=finite&matrix={}", encoded("dry wet\ndry .9 .5\nwet .1 .5")))
            .err()
            .unwrap();
    assert_eq!(error.remedies[0].label, "Transpose it");
    let mut lab = open("target=finite&start=2");
    lab.set(&error.remedies[0].changes).unwrap();
    assert_eq!((&chain(&lab).matrix[..], &names(&lab)[..]), (&[0.9, 0.1, 0.5, 0.5][..], "dry/wet"));
    lab.set(&changes("start=Dry")).unwrap();
    assert_eq!(start(&lab), [1.0]);
}

#[test]
fn thirty_states_have_their_exact_figures_and_thirty_one_are_refused() {
    // Ehrenfest's urn: its stationary distribution is binomial, and its period 2.
    let urn = |balls: usize| {
        let entry = |from: usize, to: usize| match to {
            _ if to + 1 == from => from as f64 / balls as f64,
            _ if to == from + 1 => 1.0 - from as f64 / balls as f64,
            _ => 0.0,
        };
        let row = |from| {
            (0..=balls).map(|to| format!("{:.18e}", entry(from, to))).collect::<Vec<_>>().join(" ")
        };
        (0..=balls).map(row).collect::<Vec<_>>().join("\n")
    };
    let lab = with_matrix(&urn(29));
    let mut binomial = 0.5f64.powi(29);
    for (k, &share) in chain(&lab).stationary.as_ref().unwrap().iter().enumerate() {
        assert_close(share, binomial, 1e-9, "the stationary distribution");
        binomial *= (29 - k) as f64 / (k + 1) as f64;
    }
    assert_eq!(chain(&lab).period, 2);
    assert!(
        refusal(&format!("target=finite&matrix={}", encoded(&urn(30)))).contains("2 to 30 rows")
    );
}

#[test]
fn no_mangled_matrix_can_panic() {
    let pieces = [
        "0.5", "1", "0", "a", "é", "[", "]", "[[", "[,", ",]", ",", ";", "\t", "\n", " ", "|", "%",
        "\"", "\\", "\\begin{", "\\frac", "&", "e-", "#", ".",
    ];
    let mut dice = Dice::new(2);
    for _ in 0..30_000 {
        let typed: String = (0..dice.pick(&[3, 8, 14, 30])).map(|_| dice.pick(&pieces)).collect();
        if let Ok(lab) = Lab::open(&format!("target=finite&matrix={}", encoded(&typed))) {
            assert_close(
                mcmc_lab::math::sum(&chain(&lab).matrix),
                chain(&lab).states as f64,
                1e-9,
                &typed,
            );
        }
    }
}

#[test]
fn a_matrix_reads_as_people_type_it() {
    for typed in [
        "0.5 0.5; 0.25 0.75",
        "[[0.5, 0.5], [0.25, 0.75]]",
        "0,5 0,5; 0,25 0,75",
        "1/2\t1/2\r\n1/4\t3/4\r\n",
        ".5,.5;.25,.75;",
        "0,5;0,5\r0,25;0,75",
        "\"0.5\",\"0.5\"\n\"0.25\",\"0.75\"",
        "0.5 0.5;\n0.25 0.75",
        "0.5 & 0.5 \\\\ 0.25 & 0.75",
    ] {
        assert_eq!(chain(&with_matrix(typed)).matrix, [0.5, 0.5, 0.25, 0.75], "{typed}");
    }
    for (typed, message) in [
        ("1 0; 0.5 0.4", "row 2 sums to 0.9"),
        ("1 0; 1", "row 2 has 1 entries"),
        ("1 0; 2 -1", "not a probability"),
        ("1", "2 to 30 rows"),
        ("1 x; 0 1", "“x” in row 1"),
        ("a b; a NA 1; b 0 1", "“NA” in row 1"),
        ("b c z; a 1 0 0; b 0 1 0; c 0 0 1", "no row is called “z”"),
        (".70 .31; .30 .69", "Its columns do"),
        ("a 1 0; a 0 1", "two states are called “a”"),
        ("1 0; a 1", "“a” in row 2"),
    ] {
        assert!(refusal(&format!("target=finite&matrix={typed}")).contains(message), "{typed}");
    }
    assert!(refusal("target=finite&start=4").contains("from 1 to 3"));
}

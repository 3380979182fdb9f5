use super::*;
use mcmc_lab::model::Place;

fn columns(data: &str) -> Vec<(String, Vec<String>)> {
    let table = table(data);
    let named = table.columns.iter().filter(|column| !column.name.starts_with("column"));
    named
        .map(|column| {
            (column.name.clone(), (0..table.rows()).map(|row| column.label(row)).collect())
        })
        .collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = columns("site,body_mass,y\nA,1.5,2\nB,NA,-3.25\nA,2.5,4");
    assert_eq!(clean[1], ("body_mass".into(), vec!["1.5".into(), "NA".into(), "2.5".into()]));
    for saved in [
        "\u{feff}site,body mass,y\r\nA,1.5,2\r\nB,,-3.25\r\nA,2.5,4\r\n\r\n,,\r\n",
        "site;body mass;y\rA;1,5;2\rB;;−3,25\rA;2,5;4",
        "site\tbody mass\ty\nA\t1,5\t2\nB\t#N/A\t-3,25\nA\t2,5\t4\n",
        "\"\",\"site\",\"body_mass\",\"y\"\n\"1\",\"A\",1.5,2\n\"2\",\"B\",NA,-3.25\n\"3\",\"A\",2.5,4",
        ",site,body_mass,y\n0,A,1.5,2.0\n1,B,,-3.25\n2,A,2.5,4.0",
        "  site body_mass     y\n1    A       1.5  2.00\n2    B        NA -3.25\n3    A       2.5  4.00",
        "# A tibble: 3 × 3\n  site  body_mass     y\n  <chr>     <dbl> <dbl>\n1 A           1.5  2   \n2 B          NA   -3.25\n3 A           2.5  4   ",
        "| site | body mass | y |\n|---|--:|--:|\n| A | 1.5 | 2 |\n| B | NaN | -3.25 |\n| A | 2.5 | 4 |",
        "# from the notebook\nsite, body mass, y\nA, 1.5, 2\n\nB, NA, -325e-2\nA, 2.5, 4",
        "sep=;\nsite;body_mass;y;\nA;1.5;2;\nB;.;-3.25;\nA;2.5;4;",
        "Table 2: masses,,\n,,\nsite,body mass,y\nA,1.5,2\nB,,-3.25\nA,2.5,4",
    ] {
        assert_eq!(columns(saved), clean, "{saved:?}");
    }
    assert_eq!(columns("site,x,y\nA;B,1,2\nC,3,4\nD,5,6")[0].1, ["A;B", "C", "D"]);
    assert_eq!(
        columns("body mass\n1,5\n2,25"),
        [("body_mass".to_string(), vec!["1.5".to_string(), "2.25".into()])]
    );
}

#[test]
fn a_table_that_cannot_be_read_says_why() {
    for (data, expected) in [
        ("1,2\n3,4", "column names"),
        ("x,y", "at least one row"),
        ("x,y\n1,2\n3", "line 3 has 1 cell,"),
        ("site,y\nA,1\nB,2\nTotal,3", "last row, “Total”"),
        ("x,y\n1,5,2,5\n3,1,4,1", "decimal commas"),
        ("x,x\n1,2", "two columns are called “x”"),
        ("x\ty\n1,500\t2\n12,250\t3", "decimals or thousands"),
        ("x;y\n1.5;2\n1,5;3", "both decimal points and commas"),
        ("Gr\u{fffd}\u{fffd}e,y\n1,2", "not in UTF-8"),
        ("PK\u{3}\u{4}", "not plain text"),
    ] {
        let message = refusal(&query("a ~ normal(0, 1)", data));
        assert!(message.contains(expected), "{data:?}: {message}");
    }
}

#[test]
fn a_dragged_point_changes_its_own_cells_and_nothing_else() {
    let line = "y ~ normal(a*x, 1); a ~ normal(0, 1)";
    let moved = |model: &str, data: &str| {
        open(&query(model, data)).with_point_at(1, Some(2.25), 10.5).unwrap()
    };
    assert_eq!(
        moved(line, "x;y\r\n1,5;2\r\n;7\r\n3;4,5\r\n5;6").1.unwrap(),
        "x;y\r\n1,5;2\r\n;7\r\n2,25;10,5\r\n5;6"
    );
    assert_eq!(moved(line, "y,x\n1,2\n3,4").1.unwrap(), "y,x\n1,2\n10.5,2.25");
    assert_eq!(
        moved(&format!("{line}; x = [1, 2, 3]; y = c(4, 5, 6)"), "").1.unwrap(),
        format!("{line}; x = [1, 2.25, 3]; y = c(4, 10.5, 6)")
    );

    let bioassay = open("example=bioassay");
    assert_eq!(
        bioassay.rows()[0].posterior().unwrap().observed().unwrap().place(1, 1),
        Some(Place::Cell { column: 2, row: 1 })
    );
    assert!(bioassay.with_point_at(1, None, 0.77).unwrap().1.unwrap().contains("\n-0.3,5,4\n"));
    assert!(bioassay.with_point_at(1, None, 3.0).unwrap().1.unwrap().contains("\n-0.3,5,5\n"));
}

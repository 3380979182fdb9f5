//! What the names of columns say about chains and roles, and what is noted of it.

use super::*;
use mcmc_lab::import::{Note, Problem};

const BY_CHAIN: &str = "\n0.5,1,2,3\n4.5,5,6,7\n";
const BY_PARAMETER: &str = "\n0.5,2,1,3\n4.5,6,5,7\n";
const GRID: &str = "mu: 0.5 4.5 | 2 6; t[1]: 1 5 | 3 7";

fn found(text: &str) -> Vec<Note> {
    read(text, "").reading.notes
}

#[test]
fn chains_side_by_side_are_chains() {
    for (names, rows) in [
        ("X1.mu,X2.mu,X1.t.1.,X2.t.1.", BY_PARAMETER),
        ("1.mu,2.mu,1.t[1],2.t[1]", BY_PARAMETER),
        ("chain.1.mu,chain.2.mu,chain.1.t.1.,chain.2.t.1.", BY_PARAMETER),
        ("chain:1.mu,chain:2.mu,chain:1.t[1],chain:2.t[1]", BY_PARAMETER),
        ("mu_chain0,mu_chain1,t[1]_chain0,t[1]_chain1", BY_PARAMETER),
        ("mu (Chain 1),mu (Chain 2),t[1] (Chain 1),t[1] (Chain 2)", BY_PARAMETER),
        ("X1.mu,X1.t.1.,X2.mu,X2.t.1.", BY_CHAIN),
        ("chain1_mu,chain1_t[1],chain2_mu,chain2_t[1]", BY_CHAIN),
        ("mu.chain.1,t.1..chain.1,mu.chain.2,t.1..chain.2", BY_CHAIN),
        ("mu,t[1],mu,t[1]", BY_CHAIN),
        ("mu,t.1.,mu.1,t.1..1", BY_CHAIN),
    ] {
        let text = format!("{names}{rows}");
        assert_reads(&[(&text, GRID)], "");
        assert_reads(&[(&text, GRID)], "layout=chains-in-columns");
        assert_eq!(found(&text), [Note::SideBySide { chains: 2 }]);
        let overruled = read(&text, "layout=parameters");
        assert_eq!((overruled.table.names.len(), overruled.reading.notes.len()), (4, 0));
    }
    for names in ["X1....1,X2....1,X1....2,X2....2", "X1.1,X2.1,X1.2,X2.2"] {
        let text = format!("{names}{BY_PARAMETER}");
        assert_reads(&[(&text, "x1: 0.5 4.5 | 2 6; x2: 1 5 | 3 7")], "");
    }
}

#[test]
fn each_chain_keeps_its_own_divergences() {
    for names in [
        "X1.lp__,X1.mu,X1.divergent__,X2.lp__,X2.mu,X2.divergent__",
        "lp__,mu,divergent__,lp__.1,mu.1,divergent__.1",
    ] {
        let import = read(&format!("\"\",{names}\n1,9,0.5,0,9,2,1\n2,9,1.5,0,9,3,0\n"), "");
        assert_eq!(shown(&import), "mu: 0.5 1.5 | 2 3");
        assert_eq!(import.reading.notes, [Note::SideBySide { chains: 2 }]);
        assert_eq!(import.table.divergent.unwrap().values, [0.0, 0.0, 1.0, 0.0]);
    }
}

#[test]
fn other_names_stay_parameters_with_a_note_if_in_doubt() {
    for (names, in_doubt) in [
        ("theta.1,theta.2,eta.1,eta.2", false),
        ("X2020.a,X2021.a,X2020.b,X2021.b", false),
        ("V1,V2,V3,V4", false),
        ("X1,X2,X3,X4", true),
        ("X1.mu,X2.mu,X3.mu,X1.tau", true),
        ("mu,tau,mu.1,sigma", true),
    ] {
        let import = read(&format!("{names}{BY_CHAIN}"), "");
        assert_eq!(import.table.names.join(","), names);
        assert_eq!(import.reading.notes, Vec::from_iter(in_doubt.then_some(Note::MayBeChains)));
    }
}

#[test]
fn a_column_set_aside_by_its_name_is_noted_unless_that_is_usual() {
    let text = "mu,__proto__,accept\n0.5,1.5,1\n1.5,2,0\n";
    assert_eq!(found(text), [Note::SetAside(vec!["__proto__".into(), "accept".into()])]);
    assert!(read(text, "column-2=parameter column-3=accepted").reading.notes.is_empty());
    for usual in [
        "chain,draw,mu,diverging,energy,lp\n0,0,0.5,False,1,2\n0,1,1.5,True,2,3\n",
        "chain,draw,x,proposal,alpha,accepted,burn_in\n1,1,0.5,,,,0\n1,2,1,1,1,1,0\n",
        &reference::draws("cmdstan-1.csv"),
        &reference::draws("posterior-draws-df.csv"),
    ] {
        assert!(!found(usual).iter().any(|note| matches!(note, Note::SetAside(_))), "{usual}");
    }
}

#[test]
fn the_ways_out_fit_the_cause() {
    let labels = |text| refused(text, "").ways_out().iter().map(|it| it.0).collect::<Vec<_>>();
    let counts = "win,draw\n10,9\n22,12\n15,12\n";
    let (label, key, value) = refused(counts, "").ways_out().remove(1);
    assert_eq!(label, "It is a parameter");
    assert_reads(&[(counts, "win: 10 22 15; draw: 9 12 12")], &format!("{key}={value}"));
    assert!(!labels("a,note\n0.5,fine\n1.5,good\n").contains(&"The first row holds names"));
    assert!(labels("0.5 fine\n1.5 good\n").contains(&"The first row holds names"));
}

#[test]
fn a_row_for_each_element_is_refused_as_such() {
    for text in [
        "chain,draw,t_dim_0,mu,t\n0,0,0,0.5,1\n0,0,1,0.5,2\n",
        "t_dim_0,chain,draw,t\n0,0,0,0.5\n0,0,1,1\n1,0,0,2\n1,0,1,3\n",
        "chain,draw,year,t\n0,0,2020,0.5\n0,0,2021,2\n",
    ] {
        let error = refused(text, "");
        // Leaving out the draw numbers would mix the elements.
        assert_eq!((error.ways_out().len(), error.problem), (0, Problem::RowPerElement));
    }
}

#[test]
fn a_layout_is_noted_only_where_it_is_in_doubt() {
    let table = |rows: usize, width: usize| -> String {
        (0..rows).map(|row| format!("{row}.5 ").repeat(width) + "\n").collect()
    };
    assert_eq!(found(&table(100, 3)), []);
    assert_eq!(found(&table(100, 5)), [Note::FiveColumns]);
    assert_eq!(
        notes(&read(&table(6, 3), "")),
        ["Assumed that each column is a parameter. “How it was read” can change that."]
    );
}

//! A function of the draws, or a condition on them, whose mean is wanted.

use super::expression::Writer;
use super::graph::{Graph, Program};
use crate::language::model::{Mention, Part};
use crate::language::{self, Mistake, letters};
use crate::text;

pub struct Estimand {
    /// Those that it reads, in the order in which it takes their values.
    pub columns: Vec<usize>,
    pub is_condition: bool,
    /// Its value, and then the quantities at whose zeros it may jump or turn.
    program: Program,
    edges: usize,
}

/// So that `theta_1`, `θ₁` and `theta.1` are all one.
fn plain(name: &str) -> String {
    let mut plain = String::new();
    for character in name.chars() {
        match character {
            '₀'..='₉' => plain.extend(char::from_digit(character as u32 - '₀' as u32, 10)),
            _ if character.is_ascii_alphanumeric() => plain.push(character.to_ascii_lowercase()),
            _ if character.is_alphabetic() => {
                let letter = character.to_string();
                plain += letters::stem(&letter).unwrap_or(&letter);
            }
            _ => {}
        }
    }
    plain
}

pub(super) fn column_for(mention: &Mention, names: &[&str]) -> Result<usize, Mistake> {
    let typed = mention.text();
    if !matches!(mention.part, Part::Whole | Part::Index(_)) {
        let reason = format!(
            "leave {} out, and write what is to be averaged, such as {}.",
            text::quote(&typed),
            mention.name
        );
        return Err(Mistake::new(mention.span.start, reason));
    }
    let wanted = plain(&typed);
    let mut alike = (0..names.len()).filter(|&column| plain(names[column]) == wanted);
    let found = names
        .iter()
        .position(|name| *name == typed)
        .or_else(|| alike.next().filter(|_| alike.next().is_none()));
    found.ok_or_else(|| {
        let listed = text::shortened(&names[..names.len().min(8)].join(", "), 80);
        let hint = match text::suggestion(&typed, names) {
            hint if hint.is_empty() || typed.len() < 3 => {
                format!(" The draws have {listed}{}", if names.len() > 8 { ", …" } else { "." })
            }
            hint => hint,
        };
        Mistake::new(
            mention.span.start,
            format!("{} is an unknown name.{hint}", text::quote(&typed)),
        )
    })
}

impl Estimand {
    /// `names` are those of the draws' columns.
    pub fn read(typed: &str, names: &[&str]) -> Result<Self, Mistake> {
        let (node, mentions) = language::expression(typed)?;
        let (mut graph, mut columns, mut inputs) =
            (Graph::new(mentions.len()), Vec::new(), Vec::new());
        for mention in &mentions {
            let column = match column_for(mention, names) {
                Err(_) if let Some(number) = language::model::number_named(&mention.text()) => {
                    inputs.push(graph.number(number));
                    continue;
                }
                column => column?,
            };
            if !columns.contains(&column) {
                columns.push(column);
            }
            inputs.push(
                graph.input(columns.iter().position(|&known| known == column).unwrap_or(0), 1),
            );
        }
        let mut writer = Writer::new(&mut graph, &inputs);
        let results = [vec![writer.node(&node)], writer.edges, writer.insides].concat();
        if columns.is_empty() || graph.is_too_large() {
            let example = names[0];
            return Err(Mistake::new(
                0,
                format!("write a short function of the draws, such as {example} > 0."),
            ));
        }
        Ok(Self {
            columns,
            is_condition: node.is_condition(),
            program: graph.program(&results),
            edges: results.len() - 1,
        })
    }

    /// From the values of its own columns.
    pub fn of(&self, values: &[f64]) -> f64 {
        self.program.first(values)
    }

    /// Adds the quantities at whose zeros it jumps or changes sign.
    pub fn add_signs(&self, values: &[f64], signs: &mut Vec<f64>) {
        self.program.run(values);
        signs.extend(
            (usize::from(self.is_condition)..=self.edges)
                .map(|result| self.program.result(result, 0)),
        );
    }

    pub fn cost(&self) -> usize {
        20 + self.program.cost
    }
}

//! Text → syntax tree.

mod calls;
mod commas;
mod names;
mod parser;
mod statements;
mod tokens;
mod variables;

pub use statements::{expression, model};

use super::Mistake;
use super::syntax::{Form, Formula, Node, Scale};
use parser::Parser;

pub fn formula(typed: &str, form: Form) -> Result<Formula, Mistake> {
    let mut tokens = commas::join_decimals(typed, &tokens::read(typed)?)?;
    let scale = if form == Form::Density { Scale::Density } else { Scale::Log };
    let (variables, letters) = variables::resolve(typed, &mut tokens)?;
    let (body, conditions) = Parser::new(typed, &tokens, scale).formula()?;
    Ok(Formula { form, body, conditions, variables, letters })
}

/// A definition from one of the tables, and its conditions. All its names are letters.
pub fn definition(text: &'static str) -> (Node, Vec<Node>) {
    let tokens = tokens::read(text);
    let read = tokens.and_then(|tokens| Parser::new(text, &tokens, Scale::Log).formula());
    read.unwrap_or_else(|_| panic!("a test reads every definition"))
}

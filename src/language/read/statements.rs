//! A model's text → its statements.

use super::calls::{self, Argument};
use super::names::refuse_bare_products;
use super::parser::Parser;
use super::tokens::{self, Kind, Kind::Mark, Token};
use crate::language::model::{Law, Mention, Model, Says, Statement};
use crate::language::syntax::{Node, Scale};
use crate::language::{Mistake, without_outcomes};
use crate::text::quote;
use std::ops::Range;

/// What may stand around the name that a line defines, and the function that undoes it.
const LINKS: [(&str, &str); 2] = [("logit", "inv_logit"), ("log", "exp")];
const SIGNS: [&str; 6] = ["~", "∼", "+=", "<-", "←", "="];

pub fn model(typed: &str) -> Result<Model, Mistake> {
    let code = without_comments(typed);
    refuse_programs(&code)?;
    let mut reader = Reader { code: &code, mentions: Vec::new() };
    let mut statements = Vec::new();
    for span in spans(&code) {
        statements.push(Statement { says: reader.statement(span.clone())?, span });
    }
    Ok(Model { statements, mentions: reader.mentions })
}

/// One expression in a model's notation, and the names in it.
pub fn expression(typed: &str) -> Result<(Node, Vec<Mention>), Mistake> {
    let mut reader = Reader { code: typed, mentions: Vec::new() };
    Ok((reader.expression(0..typed.len())?, reader.mentions))
}

/// Spaces stand in for them, so that every byte keeps its place.
fn without_comments(typed: &str) -> String {
    let mut code = String::new();
    for line in typed.split_inclusive(['\n', '\r']) {
        let content = line.trim_end_matches(['\n', '\r']);
        let end = ["#", "//"].iter().filter_map(|mark| content.find(mark)).min();
        let end = end.unwrap_or(content.len());
        code += &line[..end];
        code += &" ".repeat(content.len() - end);
        code += &line[content.len()..];
    }
    code.replace(['\u{feff}', '\u{200b}'], "   ")
}

fn refuse_programs(code: &str) -> Result<(), Mistake> {
    for block in ["data", "parameters", "model"] {
        let opens = |&(at, _): &(usize, _)| code[at + block.len()..].trim_start().starts_with('{');
        if let Some((at, _)) = code.match_indices(block).find(opens) {
            let reason = format!(
                "“{block} {{” begins a block of a Stan or BUGS program. Write only its lines with ~ and =, such as y ~ normal(a + b*x, sigma): no blocks, declarations or loops."
            );
            return Err(Mistake::new(at, reason));
        }
    }
    Ok(())
}

/// A statement ends with its line, unless that line or the next plainly belongs with the other.
fn spans(code: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for (end, mark) in code.match_indices(['\n', '\r', ';']).chain([(code.len(), ";")]) {
        let statement = code[start..end].trim();
        let goes_on = statement.ends_with(['+', '-', '*', '/', ',', '(', '[', '~', '='])
            || code[end..].trim_start().starts_with(['+', '-', '*', ')', ']']);
        let next_line =
            code[end..].trim_start().split(['\n', '\r', ';']).next().unwrap_or_default();
        let is_next_whole = next_line.contains('~');
        if mark != ";" && goes_on && !is_next_whole {
            continue;
        } else if !statement.is_empty() {
            spans.push(trimmed(code, start..end));
        }
        start = end + 1;
    }
    spans
}

fn trimmed(code: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - code[span.clone()].trim_start().len();
    start..start + code[span].trim().len()
}

struct Reader<'a> {
    code: &'a str,
    mentions: Vec<Mention>,
}

impl Reader<'_> {
    fn statement(&mut self, span: Range<usize>) -> Result<Says, Mistake> {
        let text = &self.code[span.clone()];
        let first = SIGNS.iter().filter_map(|&sign| Some((text.find(sign)?, sign))).min();
        let Some((at, sign)) = first else {
            let reason = format!("{} needs a ~ or an =, as in mu ~ normal(0, 1).", quote(text));
            return Err(Mistake::new(span.start, reason));
        };
        let at = span.start + at;
        let left = trimmed(self.code, span.start..at);
        let right = trimmed(self.code, at + sign.len()..span.end);
        if left.is_empty() || right.is_empty() {
            return Err(Mistake::new(at, format!("“{sign}” needs something on both sides.")));
        }
        match sign {
            "~" | "∼" => self.follow(left, right),
            "+=" if &self.code[left.clone()] == "target" => {
                match self.expression(right.clone())? {
                    Node::Density { scale, .. } if scale != Scale::Log => Err(Mistake::new(
                        right.start,
                        "target takes the log of a density, so add log = TRUE.",
                    )),
                    node => Ok(Says::Target(node)),
                }
            }
            "+=" => Err(Mistake::new(left.start, "only target can be added to with +=.")),
            _ => self.define(left, right),
        }
    }

    fn tokens(&mut self, span: Range<usize>) -> Result<Vec<Token>, Mistake> {
        let tokens = tokens::read_in_model(self.code, span, &mut self.mentions)?;
        refuse_bare_products(self.code, &tokens).map(|()| tokens)
    }

    /// An expression, and the conditions after it.
    fn parse(&self, tokens: &[Token]) -> Result<(Node, Vec<Node>), Mistake> {
        Parser::new(self.code, tokens, Scale::Log).in_model().formula()
    }

    fn expression(&mut self, span: Range<usize>) -> Result<Node, Mistake> {
        let tokens = self.tokens(span.clone())?;
        match self.parse(&tokens)? {
            (node, conditions) if conditions.is_empty() => Ok(node),
            _ => Err(Mistake::new(span.start, "a bound after a comma belongs on a line with ~.")),
        }
    }

    fn follow(&mut self, left: Range<usize>, right: Range<usize>) -> Result<Says, Mistake> {
        let tokens = self.tokens(left)?;
        let outcomes = Parser::new(self.code, &tokens, Scale::Log).in_model().expressions()?;
        let mut tokens = self.tokens(right.clone())?;
        let not_a_law =
            |at: usize| Mistake::new(at, "one distribution must follow ~, such as normal(0, 1).");
        let [Token { kind: Kind::Function(_), .. }, bracket, next, ..] = &tokens[..] else {
            return Err(not_a_law(right.start));
        };
        // The table's distributions take their outcome first, so one stands in for it.
        let (span, has_arguments) = (bracket.span.clone(), next.kind != Mark(')'));
        if has_arguments {
            tokens.insert(2, Token { kind: Mark(','), span: span.clone() });
        }
        tokens.insert(2, Token { kind: Kind::Number(0.0), span });
        let without_outcome =
            |mistake: Mistake| Mistake { reason: without_outcomes(&mistake.reason), ..mistake };
        match self.parse(&tokens).map_err(without_outcome)? {
            (Node::Density { distribution, mut arguments, .. }, bounds) => {
                arguments.remove(0);
                Ok(Says::Follow { outcomes, law: Law { distribution, arguments }, bounds })
            }
            (Node::Call { function, .. }, _) if function.name() == "beta" => {
                Err(Mistake::new(right.start, "write beta(a, b)."))
            }
            _ => Err(not_a_law(right.start)),
        }
    }

    fn define(&mut self, left: Range<usize>, right: Range<usize>) -> Result<Says, Mistake> {
        let (name, undone_by) = match self.expression(left.clone())? {
            Node::Variable(name) => (name, None),
            Node::Call { function, arguments }
                if let [Node::Variable(name)] = arguments[..]
                    && let Some(link) = LINKS.iter().find(|link| link.0 == function.name()) =>
            {
                (name, Some(link.1))
            }
            _ => {
                let reason = "only a name, log(name) or logit(name) can stand before =.";
                return Err(Mistake::new(left.start, reason));
            }
        };
        if let Some(entries) = self.entries(right.clone()).filter(|_| undone_by.is_none()) {
            return Ok(Says::Column { name, entries });
        }
        let mut value = self.expression(right.clone())?;
        if let Some(function) = undone_by {
            value = calls::resolve(function, vec![Argument::by_place(value)], Scale::Log)
                .map_err(|reason| Mistake::new(left.start, reason))?;
        }
        Ok(Says::Define { name, value, written: right })
    }

    /// Of `[1, 2]`, `[1 2]` or `c(1, 2)`.
    fn entries(&self, span: Range<usize>) -> Option<Vec<(String, Range<usize>)>> {
        let text = &self.code[span.clone()];
        let in_r = text.strip_prefix("c(").and_then(|rest| rest.strip_suffix(')'));
        let inside = in_r.or_else(|| text.strip_prefix('[')?.strip_suffix(']'))?;
        let has_commas = inside.contains(',');
        let parts = inside.split(|c: char| if has_commas { c == ',' } else { c.is_whitespace() });
        let entry = |part: &str| {
            let start = part.as_ptr().addr() - self.code.as_ptr().addr();
            (part.into(), start..start + part.len())
        };
        Some(parts.map(str::trim).filter(|part| !part.is_empty()).map(entry).collect())
    }
}

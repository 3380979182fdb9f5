//! A comma between two digits may be a decimal comma, or come before an argument or a condition.

use super::tokens::{Kind, Kind::Mark, Token};
use crate::language::Mistake;
use crate::language::syntax::Relation;
use crate::number::{self, Reading};

/// What has been read since the last comma, `if`, `and` or the like, outside all brackets.
#[derive(Default)]
struct Clause {
    is_condition: bool,
    has_name: bool,
    relation: Option<Relation>,
}

impl Clause {
    fn could_end(&self) -> bool {
        !self.is_condition || self.has_name && self.relation.is_some()
    }
}

fn ends_clause(kind: &Kind) -> bool {
    matches!(kind, Mark(',' | '&' | '?' | ':') | Kind::Or | Kind::Where | Kind::End) || kind.is_if()
}

/// Joins the tokens on both sides of each decimal comma into one number.
pub fn join_decimals(typed: &str, tokens: &[Token]) -> Result<Vec<Token>, Mistake> {
    let mut joined: Vec<Token> = Vec::new();
    // For each open bracket, whether commas in it separate arguments.
    let mut brackets = Vec::new();
    let mut clause = Clause::default();
    let mut rest = tokens;
    while let [token, ..] = rest {
        let groups = if brackets.last() == Some(&true) { 1 } else { groups(typed, rest) };
        let mut taken = groups;
        if groups > 1 && brackets.is_empty() {
            taken = groups_of_first_number(typed, rest, groups, &clause)?;
        }
        let span = token.span.start..rest[2 * taken - 2].span.end;
        let value = if taken > 1 { value(typed, span.clone())? } else { None };
        if let Some(value) = value {
            refuse_list(typed, &joined, &rest[..2 * taken])?;
            joined.push(Token { kind: Kind::Number(value), span });
            rest = &rest[2 * taken - 1..];
            continue;
        }
        match &token.kind {
            Mark('(') => {
                brackets.push(joined.last().is_some_and(|t| matches!(t.kind, Kind::Function(_))))
            }
            Mark(')') => drop(brackets.pop()),
            Kind::Name(_) => clause.has_name = true,
            _ if !brackets.is_empty() => {}
            Kind::Relation(relation) => clause.relation = Some(*relation),
            kind if ends_clause(kind) => {
                clause =
                    Clause { is_condition: !matches!(kind, Mark('?' | ':')), ..Clause::default() };
            }
            _ => {}
        }
        joined.push(token.clone());
        rest = &rest[1..];
    }
    Ok(joined)
}

/// How many groups of digits these tokens start with, with only a comma between each two.
fn groups(typed: &str, tokens: &[Token]) -> usize {
    const MOST: usize = 8;
    let is_digits = |token: &Token| {
        matches!(token.kind, Kind::Number(_))
            && typed[token.span.clone()].starts_with(|c: char| c.is_ascii_digit() || c == '.')
    };
    let is_tight = |three: &&[Token]| {
        is_digits(&three[0])
            && is_digits(&three[2])
            && &typed[three[0].span.end..three[2].span.start] == ","
    };
    1 + tokens.windows(3).step_by(2).take(MOST).take_while(is_tight).count()
}

/// Outside brackets, one of the commas may be the one that a condition needs, as in `x>0,1<y<3`.
fn groups_of_first_number(
    typed: &str,
    tokens: &[Token],
    groups: usize,
    clause: &Clause,
) -> Result<usize, Mistake> {
    let Some(relation) = relation_ahead(&tokens[2 * groups - 1..]).filter(|_| clause.could_end())
    else {
        return Ok(groups);
    };
    let digits: Vec<&str> =
        (0..groups).map(|group| &typed[tokens[2 * group].span.clone()]).collect();
    let ask = |meanings: [String; 2]| {
        let part = tokens[0].span.start..tokens[2 * groups - 2].span.end;
        Err(Mistake::ambiguous(tokens[1].span.start, typed, part, &meanings))
    };
    // Nobody writes 2,0 for a number, and a group with a point in it has no decimal comma.
    let could_join = |a: &str, b: &str| b != "0" && !a.contains(['.', 'e']) && !b.contains('.');
    match digits[..] {
        [a, b] => {
            let could_chain = clause.is_condition
                && clause.relation.is_some_and(|before| before.rises() == relation.rises());
            if could_chain && could_join(a, b) {
                ask([format!("{a}, {b}"), format!("{a}.{b}")])
            } else {
                Ok(1)
            }
        }
        [a, b, c] if could_join(a, b) && could_join(b, c) && a != "0" => {
            ask([format!("{a}.{b}, {c}"), format!("{a}, {b}.{c}")])
        }
        [a, b, ..] => Ok(if could_join(a, b) { 2 } else { 1 }),
        _ => Ok(1),
    }
}

/// The first comparison in the rest of this clause, if the clause could be a condition.
fn relation_ahead(tokens: &[Token]) -> Option<Relation> {
    let (mut depth, mut first) = (0, None);
    for token in tokens {
        match &token.kind {
            Mark('(') => depth += 1,
            Mark(')') => depth -= 1,
            _ if depth > 0 => {}
            Kind::Relation(relation) => first = first.or(Some(*relation)),
            Mark('?') => return None,
            kind if ends_clause(kind) => break,
            _ => {}
        }
    }
    first
}

fn value(typed: &str, part: std::ops::Range<usize>) -> Result<Option<f64>, Mistake> {
    match number::read(&typed[part.clone()]) {
        Some(Reading::Either { decimal, thousands }) => {
            let reason = format!("{} could mean {decimal} or {thousands}.", &typed[part.clone()]);
            let meanings = [decimal, thousands].map(|value| value.to_string());
            Err(Mistake { reason, ..Mistake::ambiguous(part.start, typed, part, &meanings) })
        }
        Some(Reading::One(value)) => Ok(Some(value)),
        None => Ok(None),
    }
}

/// `{1,2}`, `[0,1]` and `N(0,1)` are more likely lists than numbers. `tokens` ends with the one
/// after the number.
fn refuse_list(typed: &str, before: &[Token], tokens: &[Token]) -> Result<(), Mistake> {
    let ([earlier @ .., open], [first, .., last, close]) = (before, tokens) else { return Ok(()) };
    if open.kind != Mark('(') || close.kind != Mark(')') {
        return Ok(());
    }
    let is_list = match earlier.last().map(|token| &token.kind) {
        Some(Kind::Name(_)) => true,
        Some(Mark('^' | ')') | Kind::Fraction) => false,
        _ => &typed[open.span.clone()] != "(",
    };
    if !is_list {
        return Ok(());
    }
    let part = first.span.start..last.span.end;
    let quoted = crate::text::quote(&typed[open.span.start..close.span.end]);
    let reason = format!(
        "{quoted} looks like a list, which a formula cannot have. Write a range as 0 < x < 1, and a distribution as normal(x, 0, 1)."
    );
    let decimal = typed[part.clone()].replace(',', ".");
    Err(Mistake::new(open.span.start, reason).or_replace(typed, part, &decimal))
}

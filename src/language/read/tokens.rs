//! Splits a formula into tokens, and evens out the many ways of typing the same thing.

use crate::language::distributions::{DISTRIBUTIONS, Distribution};
use crate::language::functions::{FUNCTIONS, Function};
use crate::language::model::Mention;
use crate::language::syntax::Relation;
use crate::language::{Mistake, letters};
use crate::text;
use std::f64::consts::{E, PI};
use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Number(f64),
    /// The key of a letter, or of a variable that is not yet known for one.
    Name(String),
    Variable(usize),
    /// The name of a function or a distribution, in lower case.
    Function(String),
    /// The `sd` of `sd = 2`.
    Label(String),
    Relation(Relation),
    /// An operator or a bracket.
    Mark(char),
    Or,
    /// `for` or `where`, in front of a condition.
    Where,
    /// TeX's `\frac`.
    Fraction,
    End,
}

use Kind::Mark;

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    /// In bytes.
    pub span: Range<usize>,
}

impl Kind {
    pub fn is_if(&self) -> bool {
        matches!(self, Kind::Function(name) if name == "if")
    }
}

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Longer spellings come before their own beginnings. `None` means nothing at all.
static SPELLINGS: &[(&str, Option<Kind>)] = &[
    ("**", Some(Mark('^'))),
    ("<=", Some(Kind::Relation(Relation::AtMost))),
    (">=", Some(Kind::Relation(Relation::AtLeast))),
    ("≤", Some(Kind::Relation(Relation::AtMost))),
    ("≥", Some(Kind::Relation(Relation::AtLeast))),
    ("<", Some(Kind::Relation(Relation::Below))),
    (">", Some(Kind::Relation(Relation::Above))),
    ("&&", Some(Mark('&'))),
    ("||", Some(Kind::Or)),
    ("−", Some(Mark('-'))),
    ("–", Some(Mark('-'))),
    ("×", Some(Mark('*'))),
    ("·", Some(Mark('*'))),
    ("⋅", Some(Mark('*'))),
    ("∗", Some(Mark('*'))),
    ("÷", Some(Mark('/'))),
    ("[", Some(Mark('('))),
    ("]", Some(Mark(')'))),
    ("{", Some(Mark('('))),
    ("}", Some(Mark(')'))),
    (";", Some(Mark(','))),
    ("½", Some(Kind::Number(0.5))),
    ("π", Some(Kind::Number(PI))),
    ("∞", Some(Kind::Number(f64::INFINITY))),
    ("\\cdot", Some(Mark('*'))),
    ("\\times", Some(Mark('*'))),
    ("\\frac", Some(Kind::Fraction)),
    ("\\left", None),
    ("\\right", None),
    ("\\leq", Some(Kind::Relation(Relation::AtMost))),
    ("\\geq", Some(Kind::Relation(Relation::AtLeast))),
    ("\\le", Some(Kind::Relation(Relation::AtMost))),
    ("\\ge", Some(Kind::Relation(Relation::AtLeast))),
    ("\\,", None),
    ("\\", None),
    ("$", None),
    ("np.", None),
    ("math.", None),
];

pub(super) struct Scanner<'a> {
    pub typed: &'a str,
    /// The same text in lower case, byte for byte.
    lower: &'a str,
    pub at: usize,
    tokens: Vec<Token>,
    bars: usize,
    pub open_brackets: usize,
    /// The names so far, if the text is a model's.
    pub mentions: Option<Vec<Mention>>,
}

/// A comma is always a token of its own here; `commas` then finds the decimal ones.
pub fn read(typed: &str) -> Result<Vec<Token>, Mistake> {
    scan_from(typed, 0, &mut None)
}

/// Of one stretch of a model. The names in it are added to `mentions`.
pub fn read_in_model(
    typed: &str,
    span: Range<usize>,
    mentions: &mut Vec<Mention>,
) -> Result<Vec<Token>, Mistake> {
    let mut taken = Some(std::mem::take(mentions));
    let tokens = scan_from(&typed[..span.end], span.start, &mut taken);
    *mentions = taken.unwrap_or_default();
    tokens
}

fn scan_from(
    typed: &str,
    at: usize,
    mentions: &mut Option<Vec<Mention>>,
) -> Result<Vec<Token>, Mistake> {
    let lower = &typed.to_ascii_lowercase();
    let mut scanner = Scanner {
        typed,
        lower,
        at,
        tokens: Vec::new(),
        bars: 0,
        open_brackets: 0,
        mentions: mentions.take(),
    };
    while let Some(first) = scanner.rest().chars().next() {
        if scanner.mentions.is_none() || !scanner.scan_in_model(first)? {
            scanner.scan(first)?;
        }
    }
    scanner.push(Kind::End, 0);
    *mentions = scanner.mentions;
    Ok(scanner.tokens)
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.lower[self.at..]
    }

    pub fn push(&mut self, kind: Kind, length: usize) {
        match kind {
            Mark('|') => self.bars += 1,
            Mark('(') => self.open_brackets += 1,
            Mark(')') => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
        self.tokens.push(Token { kind, span: self.at..self.at + length });
        self.at += length;
    }

    fn scan(&mut self, first: char) -> Result<(), Mistake> {
        let (rest, length) = (self.rest(), first.len_utf8());
        let spelling = SPELLINGS
            .iter()
            .find(|known| known.0.as_bytes()[0] == rest.as_bytes()[0] && rest.starts_with(known.0))
            .filter(|known| known.1 != Some(Kind::Or) || self.or_can_follow());
        match (spelling, first) {
            (Some((spelled, Some(kind))), _) => self.push(kind.clone(), spelled.len()),
            (Some((spelled, None)), _) => self.at += spelled.len(),
            (_, '0'..='9' | '.') => self.number()?,
            (_, 'a'..='z') => self.word()?,
            (_, '√') => self.push(Kind::Function("sqrt".into()), length),
            (_, 'Γ') => self.push(Kind::Function("gamma".into()), length),
            (_, 'Φ') => self.push(Kind::Function("phi".into()), length),
            (_, '=' | '∝') => return Err(self.left_hand_side(length)),
            _ if "+-*/^(),&|?:!".contains(first) => self.push(Mark(first), length),
            _ if first.is_whitespace() => self.at += length,
            _ if first == '⁻' || SUPERSCRIPTS.contains(first) => self.superscript(),
            _ if let Some(found) = letters::leading(rest) => {
                self.push(Kind::Name(found.key), found.length);
            }
            _ => {
                let quoted = text::quote(&rest[..length]);
                return Err(Mistake::new(self.at, format!("{quoted} has no meaning here.")));
            }
        }
        Ok(())
    }

    /// Anywhere else, `||` is the bars of two absolute values.
    fn or_can_follow(&self) -> bool {
        let ends_operand = |token: &Token| {
            matches!(
                token.kind,
                Kind::Number(_) | Kind::Name(_) | Kind::Variable(_) | Mark(')' | '|')
            )
        };
        self.bars.is_multiple_of(2) && self.tokens.last().is_some_and(ends_operand)
    }

    fn left_hand_side(&self, length: usize) -> Mistake {
        let sign = &self.rest()[..length];
        let right = self.typed[self.at + length..].trim();
        let is_equality = right.starts_with('=') || self.lower[..self.at].ends_with('!');
        if is_equality || self.open_brackets > 0 {
            return Mistake::new(
                self.at,
                format!("“{sign}” has no meaning here; compare with < or >."),
            );
        }
        let reason = format!("“{sign}” has no meaning here; type only the right-hand side.");
        let mistake = Mistake::new(self.at, reason);
        if right.is_empty() { mistake } else { mistake.or(right.into(), right.into()) }
    }

    fn number(&mut self) -> Result<(), Mistake> {
        let bytes = self.rest().as_bytes();
        let digit_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
        let mut end = 0;
        loop {
            end += match bytes.get(end..) {
                Some([b'0'..=b'9' | b'.', ..]) => 1,
                Some([b'e', b'+' | b'-', ..]) if digit_at(end + 2) => 2,
                Some([b'e', ..]) if digit_at(end + 1) => 1,
                _ => break,
            };
        }
        let typed = &self.rest()[..end];
        let value = crate::number::read_small(typed).ok_or_else(|| {
            Mistake::new(self.at, format!("{} is not a number.", text::quote(typed)))
        })?;
        self.push(Kind::Number(value), end);
        Ok(())
    }

    /// A run of raised digits is one exponent.
    fn superscript(&mut self) {
        self.push(Mark('^'), 0);
        if self.rest().starts_with('⁻') {
            self.push(Mark('-'), '⁻'.len_utf8());
        }
        let (mut value, mut length) = (0.0, 0);
        for character in self.rest().chars() {
            let Some(digit) = SUPERSCRIPTS.chars().position(|digit| digit == character) else {
                break;
            };
            value = 10.0 * value + digit as f64;
            length += character.len_utf8();
        }
        if length > 0 {
            self.push(Kind::Number(value), length);
        }
    }

    fn word(&mut self) -> Result<(), Mistake> {
        let rest = self.rest();
        let end_of = |more: char| {
            rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != more)
                .unwrap_or(rest.len())
        };
        let (label, after) = rest.split_at(end_of('.'));
        if let Some(value) = after.trim_start().strip_prefix('=')
            && !value.starts_with('=')
            && self.open_brackets > 0
        {
            self.push(Kind::Label(label.into()), rest.len() - value.len());
            return Ok(());
        }

        let (word, after) = rest.split_at(end_of('_'));
        let is_called = after.trim_start().starts_with(['(', '[', '{', '\\']);
        let is_flag = |token: &Token| matches!(&token.kind, Kind::Label(label) if ["log", "log.p", "lower.tail"].contains(&label.as_str()));
        let whole = self.at..self.at + word.len();
        if ["t", "f"].contains(&word) && self.tokens.last().is_some_and(is_flag) {
            self.push(Kind::Number(f64::from(word == "t")), 1);
        } else if is_called && &self.typed[whole.clone()] == "phi" {
            let meanings = ["dnorm", "Phi", "phi*"].map(String::from);
            let reason = "phi(…) could be the normal density, its integral Φ, or a product.".into();
            return Err(Mistake {
                reason,
                ..Mistake::ambiguous(self.at, self.typed, whole, &meanings)
            });
        } else if word == "se"
            && after
                .strip_prefix('^')
                .is_some_and(|power| !power.starts_with(|c: char| c.is_ascii_digit()))
        {
            // In se^-x, as in ae^-x, the e is Euler's number.
            self.push(Kind::Name("s".into()), 1);
            self.push(Kind::Number(E), 1);
        } else if let Some(found) = letters::leading(rest)
            && found.length >= word.len()
            && found.key.contains(|c: char| !c.is_alphabetic())
        {
            self.push(Kind::Name(found.key), found.length);
        } else {
            let parts = split(word, is_called).ok_or_else(|| self.unknown(word, is_called))?;
            parts.into_iter().for_each(|(kind, length)| self.push(kind, length));
        }
        Ok(())
    }

    pub fn nearest_function(word: &str) -> Option<&'static str> {
        let in_r = DISTRIBUTIONS.iter().filter_map(|row| row.in_r.as_ref().map(|r| r.name));
        let known = FUNCTIONS.iter().map(Function::name);
        let known: Vec<&str> =
            known.chain(DISTRIBUTIONS.iter().map(Distribution::name)).chain(in_r).collect();
        text::nearest(word, &known).filter(|name| name.len() <= word.len() + 4)
    }

    fn unknown(&self, word: &str, is_called: bool) -> Mistake {
        let (quoted, whole) = (text::quote(word), self.at..self.at + word.len());
        let nearest = Self::nearest_function(word).filter(|_| is_called);
        let mut mistake = match nearest {
            Some(name) => {
                Mistake::new(self.at, format!("{quoted} is not a known name. Did you mean {name}?"))
                    .or_replace(self.typed, whole.clone(), name)
            }
            None if is_called => Mistake::new(self.at, format!("{quoted} is not a known name.")),
            None => Mistake::new(
                self.at,
                format!(
                    "{quoted} is not a known name. A slider has a name such as a, mu, sd or x0."
                ),
            ),
        };
        if word.len() <= 4
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && nearest.is_none()
        {
            let factors: Vec<String> =
                self.typed[whole.clone()].chars().map(String::from).collect();
            mistake = mistake.or_replace(self.typed, whole, &factors.join("*"));
        }
        mistake
    }
}

fn name(word: &str, is_called: bool) -> Option<Kind> {
    Some(match word {
        "e" => Kind::Number(E),
        "pi" => Kind::Number(PI),
        "inf" | "infinity" | "infty" => Kind::Number(f64::INFINITY),
        "true" => Kind::Number(1.0),
        "false" => Kind::Number(0.0),
        "and" => Mark('&'),
        "or" => Kind::Or,
        "else" => Mark(':'),
        "for" | "where" => Kind::Where,
        _ if let Some(stem) = letters::stem(word)
            && !(is_called && ["beta", "gamma", "phi"].contains(&word)) =>
        {
            Kind::Name(stem.into())
        }
        _ if Function::named(word).is_some() || Distribution::named(word).next().is_some() => {
            Kind::Function(word.into())
        }
        _ => return None,
    })
}

/// Reads a name, or a short product of names such as `xy` and `xlog`, each with its length.
fn split(word: &str, is_called: bool) -> Option<Vec<(Kind, usize)>> {
    const LONGEST_NAME: usize = 24;
    if word.len() > LONGEST_NAME {
        return None;
    }
    let (mut parts, mut left) = (Vec::new(), word);
    while !left.is_empty() {
        let mut lengths = (1..=left.len()).rev();
        let part = lengths.find_map(|length| Some((name(&left[..length], is_called)?, length)))?;
        left = &left[part.1..];
        parts.push(part);
    }
    // A misspelt function must not pass for a product of letters.
    let is_letter = |kind: &Kind| matches!(kind, Kind::Name(key) if key != "x" && key != "y");
    let letters = parts.iter().filter(|part| is_letter(&part.0)).count();
    let has_keyword = parts.iter().any(|part| matches!(part.0, Mark(_) | Kind::Or | Kind::Where));
    let is_suspect = letters > 1 || is_called && letters > 0 || has_keyword;
    (parts.len() == 1 || word.len() <= 2 || !is_suspect).then_some(parts)
}

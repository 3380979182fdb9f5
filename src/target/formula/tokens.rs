//! Splits a formula into tokens, and evens out the many ways of typing the same thing.

use super::Mistake;
use super::names::{FUNCTIONS, letter_name};
use crate::text;

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Number(f64),
    /// 0 for x, 1 for y.
    Variable(usize),
    Letter(String),
    Function(String),
    /// An operator or a bracket.
    Mark(char),
    End,
}

use Token::Mark;

/// Stands for `if`, `for` and `where` in front of a condition.
pub const WHERE: char = 'w';
/// Stands for TeX's `\frac`.
pub const FRACTION: char = 'f';
/// Stands for R's `log = TRUE`.
pub const LOG_TRUE: char = 'l';
/// Stands for `or`, since `|` brackets an absolute value.
pub const OR: char = 'o';

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// Longer spellings come before their own beginnings. A space means nothing at all.
const SPELLINGS: &[(&str, char)] = &[
    ("**", '^'),
    ("<=", '≤'),
    (">=", '≥'),
    ("&&", '&'),
    ("||", OR),
    ("−", '-'),
    ("–", '-'),
    ("×", '*'),
    ("·", '*'),
    ("⋅", '*'),
    ("∗", '*'),
    ("÷", '/'),
    ("[", '('),
    ("]", ')'),
    ("{", '('),
    ("}", ')'),
    (";", ','),
    ("\\cdot", '*'),
    ("\\times", '*'),
    ("\\frac", FRACTION),
    ("\\left", ' '),
    ("\\right", ' '),
    ("\\,", ' '),
    ("\\", ' '),
    ("$", ' '),
    ("np.", ' '),
    ("math.", ' '),
    ("log=true", LOG_TRUE),
    ("log = true", LOG_TRUE),
    ("log=t", LOG_TRUE),
    ("log = t", LOG_TRUE),
];

/// Each token with the number of the character at which it begins.
pub fn read(typed: &str) -> Result<Vec<(usize, Token)>, Mistake> {
    let typed = typed.to_ascii_lowercase();
    let mut tokens: Vec<(usize, Token)> = Vec::new();
    // For each open bracket, whether commas in it separate arguments.
    let mut brackets = Vec::new();
    let (mut rest, mut position) = (typed.as_str(), 0);
    while let Some(first) = rest.chars().next() {
        let spelling = SPELLINGS.iter().find(|spelling| rest.starts_with(spelling.0));
        let spelling = spelling.filter(|spelling| spelling.1 != OR || or_can_follow(&tokens));
        let (length, found) = match first {
            _ if let Some(&(spelled, mark)) = spelling => (spelled.len(), vec![Mark(mark)]),
            '0'..='9' | '.' => {
                let is_decimal = brackets.last() != Some(&true) && !opens_condition(rest, &tokens);
                number(rest, is_decimal).map_err(|why| (position, why))?
            }
            'a'..='z' => word(rest).map_err(|why| (position, why))?,
            _ if let Some(digit) = SUPERSCRIPTS.chars().position(|digit| digit == first) => {
                (first.len_utf8(), vec![Mark('^'), Token::Number(digit as f64)])
            }
            _ => (first.len_utf8(), vec![symbol(first).map_err(|why| (position, why))?]),
        };
        for token in found.into_iter().filter(|token| *token != Mark(' ')) {
            match token {
                Mark('(') => brackets.push(matches!(tokens.last(), Some((_, Token::Function(_))))),
                Mark(')') => drop(brackets.pop()),
                _ => {}
            }
            tokens.push((position, token));
        }
        position += rest[..length].chars().count();
        rest = &rest[length..];
    }
    tokens.push((position, Token::End));
    Ok(tokens)
}

/// True at `2,0<x` in `-x^2/2,0<x<1`, where the comma is the one that the condition needs.
fn opens_condition(rest: &str, tokens: &[(usize, Token)]) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let has_one = tokens.iter().any(|token| matches!(token.1, Mark(',' | WHERE)));
    after.trim_start().starts_with(['<', '>', '≤', '≥']) && !has_one
}

/// Anywhere else, `||` is the bars of two absolute values.
fn or_can_follow(tokens: &[(usize, Token)]) -> bool {
    let bars = tokens.iter().filter(|token| token.1 == Mark('|')).count();
    let ends_operand = |token: &Token| !matches!(token, Mark(mark) if !")|".contains(*mark));
    bars % 2 == 0 && tokens.last().is_some_and(|last| ends_operand(&last.1))
}

const BETA_IS_TAKEN: &str = "β is the inverse temperature; use another letter.";

fn symbol(character: char) -> Result<Token, String> {
    let typed = character.to_string();
    match character {
        _ if "+-*/^(),<>≤≥&|?:".contains(character) => Ok(Mark(character)),
        _ if character.is_whitespace() => Ok(Mark(' ')),
        '√' => Ok(Token::Function("sqrt".into())),
        '½' => Ok(Token::Number(0.5)),
        'β' => Err(BETA_IS_TAKEN.into()),
        '=' => Err("“=” has no meaning here; type only the right-hand side.".into()),
        _ => name(&typed, false).ok_or(format!("{} has no meaning here.", text::quote(&typed))),
    }
}

fn number(rest: &str, decimal_comma: bool) -> Result<(usize, Vec<Token>), String> {
    let bytes = rest.as_bytes();
    let digit_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let mut end = 0;
    loop {
        end += match bytes.get(end..) {
            Some([b'0'..=b'9' | b'.', ..]) => 1,
            Some([b',', ..]) if decimal_comma && digit_at(end + 1) => 1,
            Some([b'e', b'+' | b'-', ..]) if digit_at(end + 2) => 2,
            Some([b'e', ..]) if digit_at(end + 1) => 1,
            _ => break,
        };
    }
    let typed = &rest[..end];
    match crate::settings::number::read(typed) {
        Some(crate::settings::number::Reading::Either { decimal, thousands })
            if typed.contains(',') =>
        {
            Err(format!("{typed} could mean {decimal} or {thousands}."))
        }
        _ => match crate::settings::number::read_small(typed) {
            Some(value) => Ok((end, vec![Token::Number(value)])),
            None => Err(format!("{} is not a number.", text::quote(typed))),
        },
    }
}

fn name(word: &str, called: bool) -> Option<Token> {
    Some(match word {
        "x" => Token::Variable(0),
        "y" => Token::Variable(1),
        "e" => Token::Number(std::f64::consts::E),
        "pi" | "π" => Token::Number(std::f64::consts::PI),
        "inf" | "infinity" | "infty" | "∞" => Token::Number(f64::INFINITY),
        "and" => Mark('&'),
        "or" => Mark(OR),
        "else" => Mark(':'),
        "for" | "where" => Mark(WHERE),
        "gamma" if !called => Token::Letter(word.into()),
        _ if FUNCTIONS.iter().any(|function| function.is_called(word)) => {
            Token::Function(word.into())
        }
        _ => Token::Letter(letter_name(word)?),
    })
}

/// Reads a name, or a short product of names such as `xy` and `xlog`.
fn word(rest: &str) -> Result<(usize, Vec<Token>), String> {
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    let (word, called) =
        (&rest[..end], rest[end..].trim_start().starts_with(['(', '[', '{', '\\']));
    if word == "beta" && !called {
        return Err(BETA_IS_TAKEN.into());
    }
    let unknown = || {
        let known: Vec<&str> = FUNCTIONS.iter().map(|function| function.names[0]).collect();
        format!("{} is not a known name.{}", text::quote(word), text::suggestion(word, &known))
    };
    let (mut tokens, mut left) = (Vec::new(), word);
    while !left.is_empty() {
        let longest = (1..=left.len().min(20))
            .rev()
            .find_map(|length| Some((length, name(&left[..length], called)?)));
        let (length, token) = longest.ok_or_else(unknown)?;
        tokens.push(token);
        left = &left[length..];
    }
    // A misspelt function must not pass for a product of letters.
    let letters = tokens.iter().filter(|token| matches!(token, Token::Letter(_))).count();
    let suspect =
        letters > 1 || called && letters > 0 || tokens.iter().any(|token| matches!(token, Mark(_)));
    if tokens.len() > 1 && word.len() > 2 && suspect { Err(unknown()) } else { Ok((end, tokens)) }
}

//! The words of a model. Unlike a formula's, they keep their case and are never split into factors.

use super::tokens::{Kind, Kind::Mark, Scanner, Token};
use crate::language::Mistake;
use crate::language::distributions::Distribution;
use crate::language::functions::Function;
use crate::language::model::{Mention, Part, continues_name, starts_name};
use crate::language::syntax::Relation;
use crate::text::quote;

impl Scanner<'_> {
    /// False for what a model writes as a formula does.
    pub(super) fn scan_in_model(&mut self, first: char) -> Result<bool, Mistake> {
        let rest = self.rest();
        if rest.starts_with("==") {
            self.push(Kind::Relation(Relation::Equal), 2);
        } else if rest.starts_with("!=") {
            self.push(Kind::Relation(Relation::Unequal), 2);
        } else if first == '=' {
            return Err(Mistake::new(self.at, "“=” is out of place; to compare, write ==."));
        } else if starts_name(first) {
            self.name()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn name(&mut self) -> Result<(), Mistake> {
        let rest = &self.typed[self.at..];
        let (word, after) = rest.split_at(rest.find(|c| !continues_name(c)).unwrap_or(rest.len()));
        let (lower, next) = (&self.rest()[..word.len()], after.trim_start());
        let keyword = match word {
            "and" => Some(Mark('&')),
            "or" => Some(Kind::Or),
            "TRUE" | "FALSE" => Some(Kind::Number(f64::from(word == "TRUE"))),
            _ => None,
        };
        if let Some(keyword) = keyword {
            self.push(keyword, word.len());
        } else if next.starts_with('=') && !next.starts_with("==") && self.open_brackets > 0 {
            self.push(Kind::Label(lower.into()), rest.len() - next.len() + 1);
        } else if let Some(inside) = next.strip_prefix('(') {
            self.called(lower, rest.len() - inside.len())?;
        } else if let Some(inside) = after.strip_prefix('[') {
            let (index, _) =
                inside.split_once(']').ok_or_else(|| Mistake::new(self.at, "“]” is missing."))?;
            let part = Part::Index(index.trim().trim_matches(['"', '\'']).into());
            self.mention(0, word.len(), part, word.len() + index.len() + 2);
        } else {
            self.mention(0, word.len(), Part::Whole, word.len());
        }
        Ok(())
    }

    /// The name begins `offset` bytes into a token of this length.
    fn mention(&mut self, offset: usize, name_length: usize, part: Part, length: usize) {
        let span = self.at + offset..self.at + offset + name_length;
        let mentions = self.mentions.get_or_insert_default();
        mentions.push(Mention { name: self.typed[span.clone()].into(), part, span });
        let index = mentions.len() - 1;
        self.push(Kind::Variable(index), length);
    }

    /// A word with a bracket after it, whose contents begin `opened` bytes on.
    fn called(&mut self, word: &str, opened: usize) -> Result<(), Mistake> {
        if Function::named(word).is_some() || Distribution::named(word).next().is_some() {
            self.push(Kind::Function(word.into()), word.len());
            return Ok(());
        }
        let (inside, _) = self.typed[self.at + opened..].split_once(')').unwrap_or_default();
        let (column, lag) = inside.split_once(',').unwrap_or((inside, "1"));
        let part = match word {
            "lag" => lag.trim().parse().ok().map(Part::Lag),
            "mean" => Some(Part::Mean).filter(|_| column == inside),
            "sd" => Some(Part::Sd).filter(|_| column == inside),
            _ => return Err(self.not_a_function(word)),
        };
        let name = column.trim();
        let is_a_name = name.starts_with(starts_name) && name.chars().all(continues_name);
        let Some(part) = part.filter(|_| is_a_name) else {
            let example = if word == "lag" { "y, 1" } else { "y" };
            let reason = format!("{word} takes a column of the data, as in {word}({example}).");
            return Err(Mistake::new(self.at, reason));
        };
        let offset = opened + column.len() - column.trim_start().len();
        self.mention(offset, name.len(), part, opened + inside.len() + 1);
        Ok(())
    }

    fn not_a_function(&self, word: &str) -> Mistake {
        let typed = quote(&self.typed[self.at..][..word.len()]);
        let reason = match word {
            "n" => format!("{typed} may take an SD or a variance; write normal(mean, sd)."),
            "for" => "a model has no loops: a line holds for every row, as in y ~ normal(a + b*x, sigma).".into(),
            "sum" => "there is no sum: a likelihood, or target += …, is summed over the rows by itself.".into(),
            _ => match Self::nearest_function(word).filter(|_| word.len() > 2) {
                Some(name) => format!("{typed} is not a known function. Did you mean {name}?"),
                None => format!("{typed} is not a known function or distribution. A product needs *."),
            },
        };
        Mistake::new(self.at, reason)
    }
}

/// A formula would take two things side by side for a product.
pub fn refuse_bare_products(typed: &str, tokens: &[Token]) -> Result<(), Mistake> {
    for pair in tokens.windows(2) {
        let ends = matches!(pair[0].kind, Kind::Number(_) | Kind::Variable(_) | Mark(')'));
        let begins = matches!(
            pair[1].kind,
            Kind::Number(_) | Kind::Variable(_) | Kind::Function(_) | Mark('(')
        );
        if ends && begins {
            let word = quote(&typed[pair[1].span.clone()]);
            let reason = format!("an operator is missing before {word}. A product needs *.");
            return Err(Mistake::new(pair[1].span.start, reason));
        }
    }
    Ok(())
}

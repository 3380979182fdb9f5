//! The words of a model. Unlike a formula's, they keep their case and are never split into factors.

use super::tokens::{Kind, Kind::Mark, Scanner, Token};
use crate::language::Mistake;
use crate::language::distributions::Distribution;
use crate::language::functions::Function;
use crate::language::model::{Mention, Part, SUMMARIES, continues_name, starts_name};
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
        } else if let Some((label, beyond)) = compared_label(next) {
            let part = Part::Compared { label: label.into(), is_equal: next.starts_with('=') };
            self.mention(0, word.len(), part, rest.len() - beyond.len());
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
        let (inside, _) = self.typed[self.at + opened..].split_once(')').unwrap_or_default();
        let (column, lag) = inside.split_once(',').unwrap_or((inside, "1"));
        let name = column.trim();
        let is_a_name = name.starts_with(starts_name) && name.chars().all(continues_name);
        let (offset, length) =
            (opened + column.len() - column.trim_start().len(), opened + inside.len() + 1);
        let is_of_a_column = is_a_name && column == inside;
        match word {
            "lag" if is_a_name && let Ok(lag) = lag.trim().parse() => {
                self.mention(offset, name.len(), Part::Lag(lag), length)
            }
            _ if is_of_a_column
                && let Some(summary) = SUMMARIES.iter().find(|&&summary| summary == word) =>
            {
                self.mention(offset, name.len(), Part::Summary(summary), length)
            }
            "scale" | "standardize" if is_of_a_column => {
                for (marks, part) in
                    [("((", Part::Whole), ("-", Part::Summary("mean")), (")/", Part::Summary("sd"))]
                {
                    marks.chars().for_each(|mark| self.push(Mark(mark), 0));
                    self.mention(offset, name.len(), part, 0);
                }
                self.push(Mark(')'), length);
            }
            "lag" | "mean" | "sd" | "scale" | "standardize" => {
                let example = if word == "lag" { "y, 1" } else { "y" };
                let reason = format!(
                    "{word} takes a name, as in {word}({example}). An expression needs a line of its own first, such as y = log(x)."
                );
                return Err(Mistake::new(self.at, reason));
            }
            // Anywhere but after ~ it is the inverse link, as textbooks write it.
            "logistic" if !self.typed[..self.at].trim_end().ends_with(['~', '∼']) => {
                self.push(Kind::Function("inv_logit".into()), word.len())
            }
            _ if Function::named(word).is_some() || Distribution::named(word).next().is_some() => {
                self.push(Kind::Function(word.into()), word.len())
            }
            _ => return Err(self.not_a_function(word)),
        }
        Ok(())
    }

    fn not_a_function(&self, word: &str) -> Mistake {
        let typed = quote(&self.typed[self.at..][..word.len()]);
        let reason = match word {
            "n" => format!("{typed} may take an SD or a variance; write normal(mean, sd)."),
            "for" => "a model has no loops: a line holds for every row, as in y ~ normal(a + b*x, sigma).".into(),
            "sum" => "there is no sum: a likelihood, or target += …, is summed over the rows by itself.".into(),
            "probit" => "write a probit link as p = Phi(a + b*x).".into(),
"dnbinom" | "dgampois" | "neg_binomial" => format!("for {typed}, write neg_binomial_2(mean, phi)."),
"p" | "pr" | "e" if self.at == 0 => format!("leave {typed} out: what is inside it is averaged over the draws."),
_ if word.ends_with("cdf") => format!("{typed} is not known. Write a normal's tail as pnorm(y, m, s, lower.tail = FALSE, log.p = TRUE), and any other in full."),
            _ => match Self::nearest_function(word).filter(|_| word.len() > 2) {
                Some(name) => format!("{typed} is not a known function. Did you mean {name}?"),
                None => format!("{typed} is not a known function or distribution. A product needs *."),
            },
        };
        Mistake::new(self.at, reason)
    }
}

/// The label in `== "M"` or `!= "M"`, and the text beyond it.
fn compared_label(text: &str) -> Option<(&str, &str)> {
    const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
    let quoted = text.strip_prefix(['=', '!'])?.strip_prefix('=')?.trim_start();
    quoted.strip_prefix(QUOTES)?.split_once(QUOTES)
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
            let reason = match typed[pair[1].span.start..].starts_with("T[") {
                true => "write a bound after a comma, as in tau ~ cauchy(0, 5), tau > 0.".into(),
                false => format!("an operator is missing before {word}. A product needs *."),
            };
            return Err(Mistake::new(pair[1].span.start, reason));
        }
    }
    Ok(())
}

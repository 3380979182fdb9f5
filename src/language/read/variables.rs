//! Decides which names are the coordinates, and which are letters for sliders.

use super::tokens::{Kind, Token};
use crate::language::syntax::Name;
use crate::language::{Mistake, letters};

/// A name, and the place of its first use.
struct Use<'a> {
    key: String,
    spelled: &'a str,
    at: usize,
}

struct Names<'a> {
    typed: &'a str,
    tokens: &'a [Token],
    uses: Vec<Use<'a>>,
}

/// Marks the variables among the tokens. Gives them, and the letters.
pub fn resolve(typed: &str, tokens: &mut [Token]) -> Result<(Vec<Name>, Vec<Name>), Mistake> {
    let names = Names::gather(typed, tokens)?;
    let keys = names.variables()?;
    let letters = names.uses.iter().filter(|name| !keys.contains(&name.key.as_str()));
    if let Some(beta) = letters.clone().find(|name| name.key == "beta") {
        let free = names.free_letter();
        return Err(Mistake::new(beta.at, "β is the inverse temperature; use another letter.")
            .or(format!("Call it {free}"), names.renamed("beta", &|_| true, free)));
    }
    let letters = letters.map(|name| names.name(&name.key)).collect();
    let variables: Vec<Name> = keys.iter().map(|key| names.name(key)).collect();
    for token in tokens {
        if let Kind::Name(key) = &token.kind
            && let Some(index) = variables.iter().position(|variable| variable.key == *key)
        {
            token.kind = Kind::Variable(index);
        }
    }
    Ok((variables, letters))
}

fn is_capital(spelled: &str) -> bool {
    spelled.starts_with(|c: char| c.is_ascii_uppercase())
}

impl<'a> Names<'a> {
    fn gather(typed: &'a str, tokens: &'a [Token]) -> Result<Self, Mistake> {
        let (mut names, mut clash) = (Self { typed, tokens, uses: Vec::new() }, None);
        for token in tokens {
            let Kind::Name(key) = &token.kind else { continue };
            let this =
                Use { key: key.clone(), spelled: &typed[token.span.clone()], at: token.span.start };
            match names.find(key) {
                None => names.uses.push(this),
                Some(first) if is_capital(first.spelled) == is_capital(this.spelled) => {}
                Some(_) if key == "x" || key == "y" => {}
                Some(first) => clash = clash.or(Some((first.spelled, this))),
            }
        }
        // HTML gives attributes in lower case, so n and N could not be set apart.
        let Some((first, second)) = clash else { return Ok(names) };
        let (small, capital) =
            if is_capital(first) { (second.spelled, first) } else { (first, second.spelled) };
        let (free, rename) =
            (names.free_letter(), |new: &str| names.renamed(&second.key, &is_capital, new));
        let reason =
            format!("{small} and {capital} would share one slider, since names ignore case.");
        Err(Mistake::new(second.at, reason)
            .or(format!("Rename {capital} to {free}"), rename(free))
            .or(format!("Both are {small}"), rename(small)))
    }

    fn find(&self, key: &str) -> Option<&Use<'a>> {
        self.uses.iter().find(|name| name.key == key)
    }

    fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// A Latin letter is printed in the case that it was typed in.
    fn name(&self, key: &str) -> Name {
        let mut symbol = letters::symbol(key);
        let is_capital = self.find(key).is_some_and(|name| is_capital(name.spelled));
        if is_capital && key != "x" && key != "y" && letters::parts(key).0.len() == 1 {
            symbol[..1].make_ascii_uppercase();
        }
        Name { key: key.into(), symbol }
    }

    fn variables(&self) -> Result<Vec<&str>, Mistake> {
        let is_indexed =
            |name: &&Use| name.spelled.ends_with(']') && letters::parts(&name.key).0 == "x";
        let pair = |first, second| if self.has(second) { vec![first, second] } else { vec![first] };
        if self.has("x") {
            return match self.uses.iter().find(is_indexed) {
                Some(name) => Err(Mistake::new(
                    name.at,
                    "write the coordinates as x and y, or as x[1] and x[2].",
                )),
                None => Ok(pair("x", "y")),
            };
        }
        if self.has("x1") || self.uses.iter().any(|name| is_indexed(&name)) {
            let from_zero = self.find("x0").is_some_and(|name| is_indexed(&name));
            let keys = if from_zero { pair("x0", "x1") } else { pair("x1", "x2") };
            let is_extra = |name: &&Use| {
                !keys.contains(&name.key.as_str()) && (is_indexed(name) || name.key == "x3")
            };
            return match self.uses.iter().find(is_extra) {
                Some(name) => Err(Mistake::new(
                    name.at,
                    "a formula has at most two coordinates, x[1] and x[2].",
                )),
                None => Ok(keys),
            };
        }
        match &self.uses[..] {
            [] => Ok(vec!["x"]),
            [only] => Ok(vec![&only.key]),
            _ if self.has("theta") => Ok(vec!["theta"]),
            _ if self.has("theta1") => Ok(pair("theta1", "theta2")),
            _ if self.has("y") => Ok(vec!["y"]),
            several => {
                let mistake = Mistake::new(
                    several[0].at,
                    "there is no x or θ. Which letter is the variable?",
                );
                Err(several.iter().take(6).fold(mistake, |mistake, name| {
                    let label = format!("Write x for {}", self.name(&name.key).symbol);
                    mistake.or(label, self.renamed(&name.key, &|_| true, "x"))
                }))
            }
        }
    }

    fn free_letter(&self) -> &'static str {
        let mut letters = ["b", "m", "k", "c", "u", "v", "w", "z", "q", "g"].into_iter();
        letters.find(|letter| !self.has(letter)).unwrap_or("b_new")
    }

    /// The text with a new name for each use of this key whose spelling passes the test.
    fn renamed(&self, key: &str, test: &dyn Fn(&str) -> bool, new: &str) -> String {
        let mut text = self.typed.to_string();
        for token in self.tokens.iter().rev() {
            if matches!(&token.kind, Kind::Name(name) if name == key)
                && test(&self.typed[token.span.clone()])
            {
                text.replace_range(token.span.clone(), new);
            }
        }
        text
    }
}

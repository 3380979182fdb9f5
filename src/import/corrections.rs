//! What a person can overrule. A correction takes effect when the same text is read again.

use super::{Decimal, Layout, MAX_CHAINS, MAX_COLUMNS, Role, words};

/// The default leaves everything to the reader.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections {
    pub decimal: Option<Decimal>,
    /// Whether the first row holds names.
    pub header: Option<bool>,
    pub layout: Option<Layout>,
    /// Cuts a single series into so many equal chains.
    pub chains: Option<usize>,
    pub keep_warm_up: bool,
    /// By index into [`Reading::columns`](super::Reading::columns).
    pub roles: Vec<(usize, Role)>,
    /// Indices into [`Reading::chains`](super::Reading::chains).
    pub omitted_chains: Vec<usize>,
    /// Leaves out every draw in which any parameter is missing or infinite.
    pub omit_missing: bool,
}

impl Corrections {
    /// Sets one correction by its public name, which counts columns and chains from 1. An empty
    /// value takes it back.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let choose = |choices: &[&str]| match choices.iter().position(|&choice| choice == value) {
            None if !value.is_empty() => Err(words::bad_choice(key, value, choices)),
            index => Ok(index),
        };
        let numbered = |prefix: &str, most: usize| counted(key.strip_prefix(prefix)?, most);
        if let Some(number) = numbered("column-", MAX_COLUMNS) {
            let role = choose(&Role::ALL.map(Role::key))?;
            self.roles.retain(|&(column, _)| column != number - 1);
            self.roles.extend(role.map(|role| (number - 1, Role::ALL[role])));
            return Ok(());
        }
        if let Some(number) = numbered("chain-", MAX_CHAINS) {
            let omit = choose(&["keep", "omit"])? == Some(1);
            self.omitted_chains.retain(|&chain| chain != number - 1);
            self.omitted_chains.extend(omit.then_some(number - 1));
            return Ok(());
        }
        match key {
            "decimal" => {
                self.decimal = choose(&Decimal::ALL.map(Decimal::key))?.map(|at| Decimal::ALL[at]);
            }
            "layout" => {
                self.layout = choose(&Layout::ALL.map(Layout::key))?.map(|at| Layout::ALL[at]);
            }
            "header" => self.header = choose(&["true", "false"])?.map(|at| at == 0),
            "warm-up" => self.keep_warm_up = choose(&["keep", "omit"])? == Some(0),
            "missing" => self.omit_missing = choose(&["keep", "omit"])? == Some(1),
            "chains" if value.is_empty() => self.chains = None,
            "chains" => {
                let chains = counted(value, MAX_CHAINS).ok_or_else(|| words::bad_chains(value))?;
                self.chains = Some(chains);
            }
            _ => return Err(words::bad_key(key)),
        }
        Ok(())
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        self.roles.iter().find(|&&(index, _)| index == column).map(|&(_, role)| role)
    }
}

fn counted(text: &str, most: usize) -> Option<usize> {
    text.parse().ok().filter(|number| (1..=most).contains(number))
}

impl Decimal {
    pub const ALL: [Self; 2] = [Self::Point, Self::Comma];

    /// Its value in [`Corrections::set`].
    pub fn key(self) -> &'static str {
        ["point", "comma"][self as usize]
    }
}

impl Layout {
    pub const ALL: [Self; 4] =
        [Self::Parameters, Self::ChainsInColumns, Self::ChainsInRows, Self::Series];

    /// Its value in [`Corrections::set`].
    pub fn key(self) -> &'static str {
        ["parameters", "chains-in-columns", "chains-in-rows", "series"][self as usize]
    }
}

impl Role {
    pub const ALL: [Self; 8] = [
        Self::Parameter,
        Self::Chain,
        Self::Draw,
        Self::Divergent,
        Self::Energy,
        Self::Accepted,
        Self::WarmUp,
        Self::Ignored,
    ];

    /// Its value in [`Corrections::set`].
    pub fn key(self) -> &'static str {
        ["parameter", "chain", "draw", "divergent", "energy", "accepted", "warm-up", "omit"]
            [self as usize]
    }
}

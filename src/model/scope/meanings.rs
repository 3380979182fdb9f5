//! Looks each mention up.

use super::{Meaning, Scope, Shape};
use crate::language::Mistake;
use crate::language::model::{Part, Says, number_named};
use crate::text::{self, quote};
use std::collections::HashMap;

const MOST_LISTED: usize = 8;

impl Scope {
    pub(super) fn find_meanings(&mut self) -> Result<(), Mistake> {
        for mention in 0..self.model.mentions.len() {
            let meaning = self.meaning(mention)?;
            self.meanings.push(meaning);
        }
        self.refuse_misspelt_outcome()
    }

    fn meaning(&mut self, index: usize) -> Result<Meaning, Mistake> {
        let mention = self.model.mentions[index].clone();
        if let Some(&column) = self.column_named.get(&mention.name) {
            return self.data(index, column);
        } else if let Some(&own) =
            self.quantity_named.get(&if matches!(mention.part, Part::Summary(_)) {
                mention.name.clone()
            } else {
                mention.text()
            })
        {
            return Ok(Meaning::Quantity(own));
        }
        let Some(&quantity) = self.quantity_named.get(&mention.name) else {
            return number_named(&mention.text())
                .map(Meaning::Number)
                .ok_or_else(|| self.unknown(index));
        };
        let Part::Index(by) = &mention.part else {
            return Err(self.fault(
                index,
                "is not a column of the data, and only those have lags and labels.",
            ));
        };
        let Shape::Groups(own) = self.quantities[quantity].uses.shape else {
            let rest = format!(
                "has no groups. For one in each, write {} where it is introduced too.",
                mention.text()
            );
            return Err(self.fault(index, &rest));
        };
        let Some(grouping) = self.grouping_of(index) else {
            let level = self.groupings[own].labels.iter().position(|label| label == by);
            let level = level.ok_or_else(|| self.not_a_column(index, by))? as u32;
            return Ok(Meaning::Entry { quantity, level });
        };
        let labels = &self.groupings[grouping].labels;
        if grouping == own {
            return Ok(Meaning::ByGroup {
                quantity,
                grouping,
                levels: (0..labels.len() as u32).collect(),
            });
        }
        let level_of: HashMap<String, usize> =
            self.groupings[own].labels.iter().cloned().zip(0..).collect();
        let mut levels = Vec::new();
        for label in labels {
            let missing = || {
                self.fault(index, &format!("has no entry for {}, a value of {by}.", quote(label)))
            };
            levels.push(*level_of.get(label).ok_or_else(missing)? as u32);
        }
        Ok(Meaning::ByGroup { quantity, grouping, levels })
    }

    fn data(&mut self, index: usize, column: usize) -> Result<Meaning, Mistake> {
        if let Part::Compared { label, is_equal } = self.model.mentions[index].part.clone()
            && let Some(grouping) = self.grouping_of(index)
        {
            let level = self.groupings[grouping].labels.iter().position(|known| *known == label);
            let missing = || self.fault(index, &format!("has no row with {}.", quote(&label)));
            return Ok(Meaning::Indicator {
                grouping,
                level: level.ok_or_else(missing)? as u32,
                is_equal,
            });
        }

        let (mention, data) = (&self.model.mentions[index], &self.columns[column]);
        let is_introduced =
            |says: &Says| matches!(says, Says::Column { name, .. } if *name == index);
        match (&mention.part, data.first_word) {
            (Part::Index(by), _) if !self.column_named.contains_key(by) => {
                Err(self.not_a_column(index, by))
            }
            (_, Some(row))
                if !self.model.statements.iter().any(|line| is_introduced(&line.says)) =>
            {
                let (word, name) = (quote(&data.label(row)), &mention.name);
                Err(self.fault(index, &format!(
                    "has {word} in row {}, which is not a number. A column of words can only name groups, as in a[{name}], or be compared with a word in quotes.",
                    row + 1
                )))
            }
            _ => Ok(Meaning::Data(column)),
        }
    }

    /// A short name is one letter away from too many others.
    fn nearest(&self, name: &str) -> Option<&str> {
        let columns = self.columns.iter().map(|column| &column.name[..]);
        let names: Vec<&str> = columns
            .chain(self.quantities.iter().map(|quantity| &quantity.name[..]))
            .filter(|other| *other != name)
            .collect();
        let in_other_case = names.iter().copied().find(|other| other.eq_ignore_ascii_case(name));
        in_other_case
            .or_else(|| text::nearest(name, &names).filter(|other| name.len().min(other.len()) > 1))
    }

    /// A sentence on what may have been meant.
    pub(super) fn hint(&self, name: &str) -> String {
        let listed: Vec<&str> =
            self.columns.iter().take(MOST_LISTED).map(|column| &column.name[..]).collect();
        let is_known = |name: &str| {
            self.column_named.contains_key(name) || self.quantity_named.contains_key(name)
        };
        let mut halves = name.char_indices().map(|(at, _)| name.split_at(at));
        match self.nearest(name) {
            _ if let Some((a, b)) = halves.find(|(a, b)| is_known(a) && is_known(b)) => {
                format!(" Did you mean {a}*{b}?")
            }

            Some(nearest) => format!(" Did you mean {nearest}?"),
            None if listed.is_empty() => " There is no data.".into(),
            None if self.columns.len() > MOST_LISTED => {
                format!(" The data has {}, and more.", listed.join(", "))
            }
            None => format!(" The data has {}.", listed.join(", ")),
        }
    }

    fn unknown(&self, index: usize) -> Mistake {
        let mention = &self.model.mentions[index];
        let (hint, written) = (self.hint(&mention.name), mention.text());
        self.fault(index, &match mention.part {
            Part::Whole | Part::Index(_) => format!(
                "is an unknown name: it is not a column, and has no prior.{hint} Add a table that has it, or a line such as {written} ~ normal(0, 1)."
            ),
            _ => format!("is not a column of the data.{hint}"),
        })
    }

    pub(super) fn not_a_column(&self, index: usize, by: &str) -> Mistake {
        let hint = match by {
            "i" | "j" | "n" | "t" => format!(" A line holds for every row, so leave [{by}] out."),
            _ if by.contains(',') => {
                " An index is one column, so give each combination a label in a column of its own."
                    .into()
            }
            _ => self.hint(by),
        };
        let at = self.model.mentions[index].span.end + 1;
        Mistake::new(at, format!("{} is not a column of the data.{hint}", quote(by)))
    }

    /// A misspelt outcome would be one more parameter, and its data would silently go unused.
    fn refuse_misspelt_outcome(&self) -> Result<(), Mistake> {
        let times_named =
            |name: &str| self.model.mentions.iter().filter(|mention| mention.name == name).count();
        for quantity in self.quantities.iter().filter(|quantity| quantity.is_parameter()) {
            let column = self
                .nearest(&quantity.name)
                .filter(|name| self.column_named.contains_key(*name) && times_named(name) == 0);
            if let Some(column) = column.filter(|_| times_named(&quantity.name) == 1) {
                return Err(self.fault(
                    quantity.mention,
                    &format!(
                        "is not a column, so it would be one more parameter. Did you mean {column}?"
                    ),
                ));
            }
        }
        Ok(())
    }
}

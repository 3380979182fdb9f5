//! Goes through the lines for what each one introduces: a column, a definition, a parameter or a term.

use super::{Quantity, Scope, Shape, Source, Term, Uses};
use crate::language::Mistake;
use crate::language::distributions::Support;
use crate::language::model::{Law, Part, Says};
use crate::language::syntax::{Node, Relation};
use crate::model::DataColumn;
use crate::model::grouping::Grouping;
use crate::number;
use std::sync::Arc;

impl Scope {
    /// Definitions come first, since a name with one is data to a line with ~.
    pub(super) fn declare(&mut self) -> Result<(), Mistake> {
        let model = self.model.clone();
        self.name_columns()?;
        self.find_complete_rows()?;
        for statement in &model.statements {
            if let Says::Define { name, value, .. } = &statement.says {
                self.add_quantity(*name, Source::Value(value.clone()))?;
            }
        }
        for statement in &model.statements {
            let term = |node: &Node, law: Option<&Law>| Term {
                at: statement.span.start,
                node: node.clone(),
                law: law.cloned(),
                uses: Uses::default(),
            };
            match &statement.says {
                Says::Target(node) => self.terms.push(term(node, None)),
                Says::Follow { outcomes, law, bounds } => {
                    let first = self.quantities.len();
                    for outcome in outcomes {
                        match *outcome {
                            Node::Variable(mention) if self.is_new_parameter(mention) => {
                                self.add_parameter(mention, law)?
                            }
                            _ => self.terms.push(term(outcome, Some(law))),
                        }
                    }
                    bounds
                        .iter()
                        .try_for_each(|bound| self.add_bound(bound, first, statement.span.start))?;
                }
                Says::Define { .. } | Says::Column { .. } => {}
            }
        }
        for statement in &model.statements {
            if let Says::Follow { law, .. } = &statement.says {
                self.bound_scales(law);
            }
        }
        Ok(())
    }

    /// A parameter that is an SD or a rate can only be positive, whatever its prior. Chains move far
    /// better if they know that.
    fn bound_scales(&mut self, law: &Law) {
        for (parameter, argument) in law.distribution.parameters.iter().zip(&law.arguments) {
            if let (Support::Positive, &Node::Variable(mention)) = (parameter.1, argument)
                && !matches!(self.model.mentions[mention].part, Part::Index(_))
                && let Some(&scale) = self.quantity_named.get(&self.key(mention))
                && let Source::Prior { law, lower, .. } = &mut self.quantities[scale].source
                && law.distribution.support == Support::Real
                && lower.is_empty()
            {
                lower.push(Node::Number(0.0));
            }
        }
    }

    /// A column that is typed in place, or a name that is defined, hides a column of the table.
    fn name_columns(&mut self) -> Result<(), Mistake> {
        for (index, column) in self.columns.iter().enumerate() {
            self.column_named.insert(column.name.clone(), index);
        }
        let model = self.model.clone();
        for statement in &model.statements {
            match &statement.says {
                Says::Define { name, .. } => {
                    let name = &model.mentions[*name].name;
                    if self.column_named.get(name).is_some_and(|&column| column < self.of_the_table)
                    {
                        self.column_named.remove(name);
                    }
                }
                Says::Column { name: mention, entries } => {
                    let cell = |row: usize| entries[row].0.trim_matches(['"', '\'']);
                    let number = |row: usize| match cell(row) {
                        "NA" => Some(f64::NAN),
                        word @ ("TRUE" | "FALSE") => Some(f64::from(word == "TRUE")),
                        cell => number::read_small(cell),
                    };
                    let numbers: Vec<Option<f64>> = (0..entries.len()).map(number).collect();
                    let name = model.mentions[*mention].name.clone();
                    let earlier = self.column_named.insert(name.clone(), self.columns.len());
                    if earlier.is_some_and(|column| column >= self.of_the_table) {
                        return Err(self.fault(*mention, "is given twice."));
                    } else if entries.is_empty() {
                        return Err(self.fault(*mention, "has no values."));
                    }
                    self.columns.push(Arc::new(DataColumn::new(name, &numbers, &cell)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn find_complete_rows(&mut self) -> Result<(), Mistake> {
        let (model, mut is_seen) = (self.model.clone(), vec![false; self.columns.len()]);
        for (index, mention) in model.mentions.iter().enumerate() {
            let by = if let Part::Index(by) = &mention.part { Some(by) } else { None };
            for name in [&mention.name].into_iter().chain(by) {
                let Some(&column) = self.column_named.get(name) else { continue };
                if std::mem::replace(&mut is_seen[column], true) {
                    continue;
                }
                let values = &self.columns[column].values;
                let known = self.complete_rows.iter().position(|rows| rows.0 == values.len());
                let rows = match known {
                    Some(known) => &mut self.complete_rows[known].1,
                    None => {
                        &mut self
                            .complete_rows
                            .push_mut((values.len(), (0..values.len() as u32).collect()))
                            .1
                    }
                };
                rows.retain(|&row| !values[row as usize].is_nan());
                if rows.is_empty() {
                    return Err(self.fault(
                        index,
                        "leaves no row in which every column of the model has a value.",
                    ));
                }
            }
        }
        Ok(())
    }

    /// The grouping that a mention's index names, if that is a column.
    pub(super) fn grouping_of(&mut self, mention: usize) -> Option<usize> {
        let mention = &self.model.mentions[mention];
        let column = *self.column_named.get(match &mention.part {
            Part::Index(by) => by,
            Part::Compared { .. } => &mention.name,
            _ => return None,
        })?;
        if let Some(known) = self.groupings.iter().position(|grouping| grouping.column == column) {
            return Some(known);
        }
        let rows = self.complete_rows(self.columns[column].values.len());
        self.groupings.push(Grouping::new(column, &self.columns[column], rows));
        Some(self.groupings.len() - 1)
    }

    /// `b[1]` is a name of its own, where `b[site]` is that of all the groups' entries.
    pub(super) fn key(&self, mention: usize) -> String {
        let mention = &self.model.mentions[mention];
        match &mention.part {
            Part::Index(by) if !self.column_named.contains_key(by) => mention.text(),
            _ => mention.name.clone(),
        }
    }

    fn is_new_parameter(&self, mention: usize) -> bool {
        let name = &self.model.mentions[mention];
        let is_defined = self
            .quantity_named
            .get(&self.key(mention))
            .is_some_and(|&known| !self.quantities[known].is_parameter());
        matches!(name.part, Part::Whole | Part::Index(_))
            && !self.column_named.contains_key(&name.name)
            && !is_defined
    }

    fn add_quantity(&mut self, mention: usize, source: Source) -> Result<(), Mistake> {
        let (name, written) = (self.key(mention), self.model.mentions[mention].clone());
        if !matches!(written.part, Part::Whole | Part::Index(_)) {
            return Err(self.fault(mention, "cannot be defined inside a function."));
        } else if let Part::Index(by) = &written.part
            && name != written.name
            && by.parse::<u32>().is_err()
        {
            return Err(self.not_a_column(mention, by));
        } else if self.column_named.contains_key(&name)
            || self.quantity_named.insert(name.clone(), self.quantities.len()).is_some()
        {
            let what = if matches!(source, Source::Value(_)) {
                "is defined twice."
            } else {
                "has two priors."
            };
            return Err(self.fault(mention, what));
        }
        let shape = self.grouping_of(mention).map_or(Shape::Single, Shape::Groups);
        self.quantities.push(Quantity {
            name,
            mention,
            source,
            uses: Uses { shape, ..Uses::default() },
        });
        Ok(())
    }

    fn add_parameter(&mut self, mention: usize, law: &Law) -> Result<(), Mistake> {
        if law.distribution.support.is_discrete() {
            let hint = self.hint(&self.model.mentions[mention].name);
            let name = law.distribution.name();
            return Err(self.fault(mention, &format!(
                "is not a column of the data, so {name} would make it a discrete parameter, which the samplers cannot move.{hint} Give it as data, or sum it out with log_mix."
            )));
        }
        let (lower, upper) = Default::default();
        self.add_quantity(
            mention,
            Source::Prior { law: law.clone(), lower, upper, first: self.dimension },
        )?;
        self.dimension += self.quantities.last().map_or(0, |quantity| self.length(quantity));
        Ok(())
    }

    /// To the parameters from `first` on. Where both sides of a sign are, it bounds the later one.
    fn add_bound(&mut self, bound: &Node, first: usize, at: usize) -> Result<(), Mistake> {
        let refusal = || {
            Mistake::new(
                at,
                "a bound has one of its line's parameters alone on one side of < or >, as in tau > 0. Data cannot be bounded.",
            )
        };
        let (mut left, rest) = match bound {
            Node::All(bounds) => {
                return bounds.iter().try_for_each(|bound| self.add_bound(bound, first, at));
            }
            Node::Comparison { first, rest } => (&**first, rest),
            _ => return Err(refusal()),
        };
        for (relation, right) in rest {
            let [on_left, on_right] = [left, right].map(|side| {
                let &Node::Variable(mention) = side else { return None };
                self.quantity_named.get(&self.key(mention)).copied().filter(|&own| own >= first)
            });
            let is_an_order = !matches!(relation, Relation::Equal | Relation::Unequal);
            let own = on_left.max(on_right).filter(|_| is_an_order).ok_or_else(refusal)?;
            let is_left = on_left == Some(own);
            if let Source::Prior { lower, upper, .. } = &mut self.quantities[own].source {
                let side = if is_left == relation.rises() { upper } else { lower };
                side.push(if is_left { right } else { left }.clone());
            }
            left = right;
        }
        Ok(())
    }
}

//! Puts the quantities in an order in which they can be worked out, and finds which are single,
//! one for each group, or one for each row.

use super::{Meaning, Scope, Shape, Term, Uses};
use crate::language::Mistake;
use crate::language::model::{Mention, Part};
use crate::language::syntax::Node;
use crate::model::grouping::Grouping;
use crate::model::{MOST_PARAMETERS, MOST_REPORTED};
use crate::text::{self, count};

/// Of lines that wait on one another.
const DEEPEST: usize = 200;

impl Scope {
    pub(super) fn find_shapes(&mut self) -> Result<(), Mistake> {
        let mut is_done = vec![false; self.quantities.len()];
        for quantity in 0..self.quantities.len() {
            self.visit(quantity, &mut Vec::new(), &mut is_done)?;
        }
        for index in 0..self.terms.len() {
            self.terms[index].uses = self.uses_of_term(index)?;
        }
        self.check_size()
    }

    /// `path` holds the quantities that are waiting for this one.
    fn visit(
        &mut self,
        index: usize,
        path: &mut Vec<usize>,
        is_done: &mut [bool],
    ) -> Result<(), Mistake> {
        let mention = self.quantities[index].mention;
        if is_done[index] {
            return Ok(());
        } else if let Some(start) = path.iter().position(|&waiting| waiting == index) {
            let names: Vec<&str> = path[start..]
                .iter()
                .chain([&index])
                .map(|&index| &self.quantities[index].name[..])
                .collect();
            let circle = text::shortened(&names.join(" → "), 120);
            return Err(self.fault(mention, &format!("depends on itself, in a circle: {circle}. One of them needs another name or another line.")));
        }
        path.push(index);
        let mentions: Vec<usize> =
            self.quantities[index].nodes().into_iter().flat_map(Node::mentions).collect();
        for &used in mentions.iter().filter(|_| path.len() <= DEEPEST).collect::<Vec<_>>() {
            if let Some(other) = self.meanings[used].quantity() {
                self.visit(other, path, is_done)?;
            }
        }
        let mut uses = self.uses(&mentions)?;
        if path.len() > DEEPEST || uses.depth > DEEPEST {
            return Err(self.fault(mention, "rests on a chain of more than 200 lines."));
        }
        path.pop();

        let quantity = &self.quantities[index];
        if quantity.is_parameter() || quantity.uses.shape != Shape::Single {
            self.check_fits(index, &uses)?;
            let has_parameters = uses.has_parameters || quantity.is_parameter();
            uses = Uses { shape: quantity.uses.shape, has_parameters, ..Uses::default() };
        }
        (self.quantities[index].uses, is_done[index]) = (uses, true);
        self.order.push(index);
        Ok(())
    }

    /// Of an expression with these mentions.
    pub fn uses(&self, mentions: &[usize]) -> Result<Uses, Mistake> {
        let mut all = Uses::default();
        for &mention in mentions {
            let one = self.uses_of(mention)?;
            all.shape = match (self.table_length(all.shape), self.table_length(one.shape)) {
                (None, _) => one.shape,
                (Some(length), Some(other)) if length != other => {
                    let rest = format!(
                        "has {other} rows, but the columns before it in this line have {length}."
                    );
                    return Err(self.fault(mention, &rest));
                }
                (Some(length), Some(_)) if all.shape != one.shape => Shape::Rows(length),
                _ => all.shape,
            };
            for data in one.data {
                if !all.data.contains(&data) {
                    all.data.push(data);
                }
            }
            for grouping in one.groupings {
                if !all.groupings.contains(&grouping) {
                    all.groupings.push(grouping);
                }
            }
            all.has_parameters |= one.has_parameters;
            all.depth = all.depth.max(one.depth + 1);
        }
        Ok(all)
    }

    fn uses_of(&self, mention: usize) -> Result<Uses, Mistake> {
        let meaning = &self.meanings[mention];
        let quantity = meaning.quantity().map(|index| &self.quantities[index]);
        let has_parameters = quantity.is_some_and(|quantity| quantity.uses.has_parameters);
        let single = Uses { has_parameters, ..Uses::default() };
        let by = |grouping| Uses {
            shape: Shape::Groups(grouping),
            groupings: vec![grouping],
            ..single.clone()
        };
        Ok(match (meaning, &self.model.mentions[mention].part, quantity) {
            (_, Part::Summary(_), Some(quantity))
                if has_parameters || !matches!(quantity.uses.shape, Shape::Rows(_)) =>
            {
                return Err(self.fault(
                    mention,
                    "is not made of data alone, so it cannot be summarised over the rows.",
                ));
            }
            (_, Part::Summary(_), _) => single,
            (&Meaning::Data(column), part, _) => Uses {
                shape: Shape::Rows(self.columns[column].values.len()),
                data: vec![(column, if let Part::Lag(lag) = part { *lag } else { 0 })],
                ..single
            },
            (&(Meaning::ByGroup { grouping, .. } | Meaning::Indicator { grouping, .. }), ..) => {
                by(grouping)
            }
            (Meaning::Quantity(_), _, Some(quantity)) => match quantity.uses.shape {
                Shape::Groups(grouping) => by(grouping),
                Shape::Rows(_) => quantity.uses.clone(),
                Shape::Single => single,
            },
            _ => single,
        })
    }

    /// A single parameter can use no column; one for each group, only those that are the same
    /// throughout a group.
    fn check_fits(&self, index: usize, uses: &Uses) -> Result<(), Mistake> {
        let quantity = &self.quantities[index];
        let groupings = uses.groupings.iter().map(|&grouping| (self.groupings[grouping].column, 0));
        for (column, lag) in uses.data.iter().copied().chain(groupings) {
            let (column, name) = (&self.columns[column], &quantity.name);
            let Shape::Groups(own) = quantity.uses.shape else {
                return Err(self.fault(quantity.mention, &format!(
                    "is not a column, so it is one parameter, and its prior cannot vary with {}.{} For one in each group, write {name}[group].",
                    column.name, self.hint(name)
                )));
            };
            let (own, length) = (&self.groupings[own], column.values.len());
            if lag > 0
                || length != own.of_row.len()
                || own.first_to_differ(column, self.complete_rows(length)).is_some()
            {
                let (by, other) = (&self.columns[own.column].name, &column.name);
                return Err(self.fault(quantity.mention, &format!("has one value for each {by}, so it cannot use {other}, which differs within a {by}.")));
            }
        }
        Ok(())
    }

    fn uses_of_term(&self, index: usize) -> Result<Uses, Mistake> {
        let term = &self.terms[index];
        let mut mentions = term.node.mentions();
        if let Some(law) = &term.law {
            if let Some(&unknown) = mentions
                .iter()
                .find(|&&mention| self.uses_of(mention).is_ok_and(|uses| uses.has_parameters))
            {
                return Err(self.fault(unknown, "is not data, so it cannot stand in a function or be defined with = and still have a ~. Give the prior to a parameter itself."));
            }
            mentions.extend(law.arguments.iter().flat_map(Node::mentions));
        }
        let uses = self.uses(&mentions)?;
        if self.rows_of(&uses).is_empty() {
            return Err(Mistake::new(term.at, "the lag leaves no rows."));
        } else if let Node::Variable(outcome) = &term.node
            && term.law.is_some()
            && !uses.has_parameters
            && self.is_used_like_a_parameter(*outcome)
        {
            return Err(self.fault(*outcome, "is data, so this line has no parameter in it. If it is meant for one, give it another name."));
        } else if let Some(grouping) = self
            .grouping_of_term(term, &uses)
            .filter(|grouping| grouping.labels.len() < self.rows_of(&uses).len())
        {
            let by = &self.columns[grouping.column].name;
            return Err(Mistake::new(
                term.at,
                format!(
                    "this line has one value for each {by}, but would count once for every row. Write a prior with ~, and a likelihood for the rows."
                ),
            ));
        }
        Ok(uses)
    }

    fn is_used_like_a_parameter(&self, mention: usize) -> bool {
        let is_alike = |other: &&Mention| other.name == self.model.mentions[mention].name;
        matches!(self.meanings[mention], Meaning::Data(column) if column < self.of_the_table)
            && self.model.mentions.iter().filter(is_alike).count() > 1
    }

    /// The grouping, if the term is written as if it held once for each group.
    fn grouping_of_term(&self, term: &Term, uses: &Uses) -> Option<&Grouping> {
        let grouping =
            &self.groupings[*uses.groupings.first().filter(|_| uses.groupings.len() == 1)?];
        let is_by_group = |&mention: &usize| match self.meanings[mention] {
            Meaning::Data(column) => {
                let (column, part) = (&self.columns[column], &self.model.mentions[mention].part);
                matches!(part, Part::Index(_))
                    && grouping
                        .first_to_differ(column, self.complete_rows(column.values.len()))
                        .is_none()
            }
            _ => self.uses_of(mention).is_ok_and(|uses| uses.data.is_empty()),
        };
        term.node.mentions().iter().all(is_by_group).then_some(grouping)
    }

    fn check_size(&self) -> Result<(), Mistake> {
        if self.dimension == 0 {
            return Err(Mistake::new(
                0,
                "the model has no parameter. Give one a prior, as in mu ~ normal(0, 1).",
            ));
        }
        let mut total = 0;
        for quantity in self.reported().into_iter().map(|index| &self.quantities[index]) {
            total += self.length(quantity);
            let (most, what) = match quantity.is_parameter() {
                true => (MOST_PARAMETERS, "parameters"),
                false => (MOST_REPORTED, "parameters and derived quantities"),
            };
            if total > most {
                let (total, most) = (count(total as u64), count(most as u64));
                return Err(self.fault(
                    quantity.mention,
                    &format!("brings the model to {total} {what}; the limit is {most}."),
                ));
            }
        }
        Ok(())
    }
}

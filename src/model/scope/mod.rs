//! What each name of a model stands for, and over which rows or groups each line holds.

mod declare;
mod meanings;
mod shapes;

use super::grouping::Grouping;
use super::{DataColumn, DataTable};
use crate::language::Mistake;
use crate::language::distributions::Support;
use crate::language::model::{Law, Model};
use crate::language::syntax::Node;
use crate::text;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Scope {
    pub model: Arc<Model>,
    /// The table's, and then those typed in place.
    pub columns: Vec<Arc<DataColumn>>,
    pub of_the_table: usize,
    pub groupings: Vec<Grouping>,
    /// Parameters and definitions, as the text has them.
    pub quantities: Vec<Quantity>,
    /// The same, each after all that it depends on.
    pub order: Vec<usize>,
    /// One for each of the model's mentions.
    pub meanings: Vec<Meaning>,
    pub terms: Vec<Term>,
    /// The number of parameters.
    pub dimension: usize,
    /// For columns of each length, the rows in which none that is used has a missing value.
    complete_rows: Vec<(usize, Vec<u32>)>,
    column_named: HashMap<String, usize>,
    quantity_named: HashMap<String, usize>,
}

pub struct Quantity {
    pub name: String,
    /// Where it is declared.
    pub mention: usize,
    pub source: Source,
    pub uses: Uses,
}

#[derive(Clone)]
pub enum Source {
    /// `first` is the place of its first entry among the parameters.
    Prior {
        law: Law,
        lower: Vec<Node>,
        upper: Vec<Node>,
        first: usize,
    },
    Value(Node),
}

/// A likelihood, or a `target +=`.
pub struct Term {
    /// The byte at which its line begins.
    pub at: usize,
    /// The outcome, or else the term itself.
    pub node: Node,
    pub law: Option<Law>,
    pub uses: Uses,
}

#[derive(Clone)]
pub enum Meaning {
    Number(f64),
    Data(usize),
    Quantity(usize),
    /// For each row, the entry of its group. `levels` has the entry for each group of `grouping`.
    ByGroup {
        quantity: usize,
        grouping: usize,
        levels: Vec<u32>,
    },
    Entry {
        quantity: usize,
        level: u32,
    },
    /// For each row, whether its group is this one; or whether it is not.
    Indicator {
        grouping: usize,
        level: u32,
        is_equal: bool,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Single,
    /// By this grouping.
    Groups(usize),
    /// Of columns that are so long.
    Rows(usize),
}

/// What an expression depends on, through any definitions.
#[derive(Clone, Default)]
pub struct Uses {
    pub shape: Shape,
    /// Columns that are read as numbers, each with its lag.
    pub data: Vec<(usize, usize)>,
    pub groupings: Vec<usize>,
    pub has_parameters: bool,
    /// Of definitions within definitions.
    depth: usize,
}

impl Scope {
    pub fn new(model: Arc<Model>, table: &DataTable) -> Result<Self, Mistake> {
        let mut scope = Self {
            columns: table.columns.clone(),
            of_the_table: table.columns.len(),
            model,
            groupings: Vec::new(),
            quantities: Vec::new(),
            order: Vec::new(),
            meanings: Vec::new(),
            terms: Vec::new(),
            dimension: 0,
            complete_rows: Vec::new(),
            column_named: HashMap::new(),
            quantity_named: HashMap::new(),
        };
        scope.declare()?;
        scope.find_meanings()?;
        scope.find_shapes()?;
        Ok(scope)
    }

    pub fn complete_rows(&self, length: usize) -> &[u32] {
        self.complete_rows.iter().find(|rows| rows.0 == length).map_or(&[], |rows| &rows.1)
    }

    /// As against columns that are typed in place, or none.
    pub fn uses_table(&self) -> bool {
        let is_of_the_table = |column: usize| column < self.of_the_table;
        self.groupings.iter().any(|grouping| is_of_the_table(grouping.column))
            || self
                .meanings
                .iter()
                .any(|meaning| matches!(*meaning, Meaning::Data(column) if is_of_the_table(column)))
    }

    /// For a missing value.
    pub fn rows_left_out(&self) -> usize {
        self.complete_rows.iter().map(|(length, rows)| length - rows.len()).sum()
    }

    /// Those over which a term is summed: a lag needs an earlier row with a value in it. A term
    /// with no column has the one row 0.
    pub fn rows_of(&self, uses: &Uses) -> Vec<u32> {
        let Some(length) = self.table_length(uses.shape) else { return vec![0] };
        let has_lags = |row: &u32| {
            uses.data.iter().all(|&(column, lag)| {
                let earlier = (*row as usize).checked_sub(lag);
                earlier.is_some_and(|row| !self.columns[column].values[row].is_nan())
            })
        };
        self.complete_rows(length).iter().copied().filter(has_lags).collect()
    }

    fn table_length(&self, shape: Shape) -> Option<usize> {
        match shape {
            Shape::Single => None,
            Shape::Groups(grouping) => Some(self.groupings[grouping].of_row.len()),
            Shape::Rows(length) => Some(length),
        }
    }

    /// Of a quantity that is single, or one for each group.
    pub fn length(&self, quantity: &Quantity) -> usize {
        match quantity.uses.shape {
            Shape::Groups(grouping) => self.groupings[grouping].labels.len(),
            _ => 1,
        }
    }

    /// The parameters, and then what is derived from them but not for each row.
    pub fn reported(&self) -> Vec<usize> {
        let all = || self.quantities.iter().enumerate();
        let is_derived = |quantity: &Quantity| {
            !quantity.is_parameter()
                && quantity.uses.has_parameters
                && !matches!(quantity.uses.shape, Shape::Rows(_))
        };
        let parameters = all().filter(|(_, quantity)| quantity.is_parameter());
        parameters
            .chain(all().filter(|(_, quantity)| is_derived(quantity)))
            .map(|entry| entry.0)
            .collect()
    }

    /// Whether the width of a density depends on parameters.
    pub fn has_unknown_spread(&self, law: &Law) -> bool {
        let is_unknown =
            |node: &Node| self.uses(&node.mentions()).is_ok_and(|uses| uses.has_parameters);
        let mut arguments = law.distribution.parameters.iter().zip(&law.arguments);
        !law.distribution.support.is_discrete()
            && arguments.any(|(parameter, node)| parameter.1 != Support::Real && is_unknown(node))
    }

    /// A mistake at a name, which comes first in the sentence.
    pub fn fault(&self, mention: usize, rest: &str) -> Mistake {
        let mention = &self.model.mentions[mention];
        Mistake::new(mention.span.start, format!("{} {rest}", text::quote(&mention.name)))
    }
}

impl Quantity {
    pub fn is_parameter(&self) -> bool {
        matches!(self.source, Source::Prior { .. })
    }

    /// The expressions that it is made of.
    pub fn nodes(&self) -> Vec<&Node> {
        match &self.source {
            Source::Prior { law, lower, upper, .. } => {
                law.arguments.iter().chain(lower).chain(upper).collect()
            }
            Source::Value(node) => vec![node],
        }
    }
}

impl Meaning {
    pub fn quantity(&self) -> Option<usize> {
        match *self {
            Self::Quantity(quantity)
            | Self::ByGroup { quantity, .. }
            | Self::Entry { quantity, .. } => Some(quantity),
            Self::Number(_) | Self::Data(_) | Self::Indicator { .. } => None,
        }
    }
}

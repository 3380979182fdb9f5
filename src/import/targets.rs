//! Which column of the sheet each cell of a row goes to.

use super::cells::is_among;
use super::header::{self, Heading};
use super::sheet::Sheet;
use super::{Limit, MAX_COLUMNS, Problem, Role};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Column(usize),
    Nowhere,
    /// A long table has one value in each row, and names its variable beside it.
    Value,
}

#[derive(Default)]
pub struct Targets {
    /// One for each cell.
    pub list: Vec<Target>,
    /// In a long table, which cell names the variable.
    pub variable: Option<usize>,
}

impl Targets {
    /// `new_rows` is false for a further block of columns beside the same rows.
    pub fn new(
        names: &[String],
        numbered: bool,
        new_rows: bool,
        sheet: &mut Sheet,
    ) -> Result<Self, Problem> {
        if names.len() > MAX_COLUMNS {
            return Err(Problem::Beyond(Limit::Columns));
        }
        let position =
            |list: &str| names.iter().position(|name| is_among(name.trim_start_matches('.'), list));
        let variable = position("variable parameter param name key");
        let long = variable.zip(position("value")).filter(|_| !header::is_export(names));
        let (mut list, mut taken) = (Vec::new(), vec![false; MAX_COLUMNS]);
        for (at, heading) in header::headings(names, numbered)?.into_iter().enumerate() {
            list.push(match long {
                Some((variable, _)) if at == variable => Target::Nowhere,
                Some((_, value)) if at == value => Target::Value,
                // Row labels are of no use in a long table, and are repeated in each block.
                _ if names[at].is_empty() && (long.is_some() || !new_rows) => Target::Nowhere,
                _ => {
                    // A name that is there twice is told apart by its position.
                    let is_repeat = sheet.find(&heading.name).is_some_and(|index| taken[index]);
                    let suffix = if is_repeat { format!("\n{at}") } else { String::new() };
                    let index = sheet.column(&(heading.name.clone() + &suffix), heading)?;
                    taken[index] = true;
                    let is_ignored = sheet.columns[index].role == Role::Ignored;
                    if is_ignored { Target::Nowhere } else { Target::Column(index) }
                }
            });
        }
        Ok(Self { list, variable: long.map(|(variable, _)| variable) })
    }

    pub fn write(&self, row: &[f64], sheet: &mut Sheet) {
        for (target, &value) in self.list.iter().zip(row) {
            if let Target::Column(index) = *target {
                sheet.push(index, value, sheet.line);
            }
        }
    }

    /// The first variable to reach a draw writes its chain and number, and the others must agree.
    pub fn write_long(&self, row: &[f64], name: &str, sheet: &mut Sheet) -> Result<(), Problem> {
        let variable = match sheet.find(name) {
            Some(known) => known,
            None => sheet.column(name, Heading::named(name))?,
        };
        if sheet.columns[variable].role == Role::Ignored {
            return Ok(());
        }
        let draw = sheet.columns[variable].values.len();
        for (target, &value) in self.list.iter().zip(row) {
            let column = match *target {
                Target::Column(index) => index,
                Target::Value => variable,
                Target::Nowhere => continue,
            };
            match sheet.columns[column].values.get(draw) {
                None => sheet.push(column, value, sheet.line),
                Some(earlier) if earlier.to_bits() == value.to_bits() => {}
                Some(_) => {
                    let name = sheet.columns[column].name.clone();
                    return Err(Problem::OutOfOrder { column, name });
                }
            }
        }
        Ok(())
    }
}

//! A model's data: named columns of numbers or of words.

use crate::text;
use std::collections::HashMap;
use std::sync::Arc;

/// Among words, only these are missing values: `None` may well be a control group.
const NO_LABEL: [&str; 8] = ["", "NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "."];

#[derive(Debug, Default)]
pub struct DataTable {
    /// All of one length.
    pub columns: Vec<Arc<DataColumn>>,
}

#[derive(Debug)]
pub struct DataColumn {
    pub name: String,
    /// NaN where a value is missing. In a column of words, each is an index into `words`.
    pub values: Vec<f64>,
    pub words: Vec<String>,
    /// The first row that holds no number.
    pub first_word: Option<usize>,
}

impl DataTable {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }
}

impl DataColumn {
    /// `numbers` has `None` for a word. `cell` gives the text in a row.
    pub fn new<'a>(name: String, numbers: &[Option<f64>], cell: &dyn Fn(usize) -> &'a str) -> Self {
        let first_word = numbers.iter().position(Option::is_none);
        let (mut values, mut words, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (row, &number) in numbers.iter().enumerate() {
            values.push(match number {
                Some(number)
                    if first_word.is_none() || number.is_nan() && NO_LABEL.contains(&cell(row)) =>
                {
                    number
                }
                _ if let Some(&index) = known.get(cell(row)) => index as f64,
                _ => {
                    known.insert(cell(row).to_string(), words.len());
                    words.push(cell(row).to_string());
                    (words.len() - 1) as f64
                }
            });
        }
        Self { name, values, words, first_word }
    }

    pub fn label(&self, row: usize) -> String {
        match self.values[row] {
            value if value.is_nan() => "NA".into(),
            value if self.first_word.is_some() => self.words[value as usize].clone(),
            value => text::exact(value),
        }
    }
}

//! A model's first outcome as it is pictured: its data, and what any one draw says of that data.

use super::expression;
use super::graph::{Id, ONE, Program, ZERO, entry};
use super::laws;
use super::lowering::{Frame, Inputs, Lowering};
use super::scope::{Meaning, Scope, Term, Uses};
use crate::bins::Range;
use crate::language::distributions::{Distribution, Support};
use crate::language::model::{Law, Part, Says};
use crate::language::syntax::{Node, Scale};
use crate::math;
use crate::sampler::noise::Stream;

/// Of a longer table, evenly spaced rows are shown.
const MOST_SHOWN: usize = 2000;
const GRID: usize = 96;

pub struct Observed {
    pub name: String,
    /// Those shown, and how many there are in all.
    pub rows: Vec<u32>,
    pub all_rows: usize,
    pub values: Vec<f64>,
    /// 1, unless the outcome counts successes.
    pub trials: Vec<f64>,
    pub support: Support,
    /// The one column that the outcome's centre depends on: its name and its values.
    pub predictor: Option<(String, Vec<f64>)>,
    /// The one grouping that it depends on: its name, its labels, and each row's group.
    pub groups: Option<(String, Vec<String>, Vec<u32>)>,
    pub curves: Option<Curves>,
    /// Where the outcome and the predictor are typed, if they are there as they are shown.
    sources: [Option<Source>; 2],
    /// The distribution, and a program for its centre and its arguments in each row.
    law: Option<(&'static Distribution, Program)>,
}

enum Source {
    Table(usize),
    Text(Vec<std::ops::Range<usize>>),
}

/// Where one value of the data is typed.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Cell {
        column: usize,
        row: usize,
    },
    /// In the model's own text.
    Text(std::ops::Range<usize>),
}

/// The centre along the predictor; or with no predictor, the density of the outcome.
pub struct Curves {
    grid: Vec<f64>,
    program: Program,
}

impl Curves {
    pub fn of(&self, draw: &[f64]) -> Vec<[f64; 2]> {
        self.program.run(draw);
        self.grid.iter().enumerate().map(|(index, &x)| [x, self.program.result(0, index)]).collect()
    }

    pub fn range(&self) -> Range {
        (self.grid[0], self.grid[GRID])
    }
}

/// The column that a term such as `log_mix(w, normal_lpdf(y | …), …)` is the log-density of.
fn outcome_of(node: &Node) -> Option<&Node> {
    match node {
        Node::Density { distribution, arguments, scale: Scale::Log }
            if !distribution.support.is_discrete() =>
        {
            Some(&arguments[0]).filter(|outcome| matches!(outcome, Node::Variable(_)))
        }
        Node::Call { function, arguments } if function.name() == "log_mix" => {
            outcome_of(&arguments[1]).and(outcome_of(&arguments[2]))
        }
        _ => None,
    }
}

impl Observed {
    pub(super) fn of(scope: &Scope) -> Option<Self> {
        let outcome = |term: &'_ Term| {
            if term.law.is_some() {
                Some(term.node.clone())
            } else {
                outcome_of(&term.node).cloned()
            }
        };
        let (term, node) = scope
            .terms
            .iter()
            .filter(|term| term.has_data())
            .find_map(|term| Some((term, outcome(term)?)))?;
        let all = scope.rows_of(&term.uses);
        let frame =
            &mut Frame::new(all.iter().copied().step_by(all.len().div_ceil(MOST_SHOWN)).collect());
        let (mut lowering, shown) = (Lowering::new(scope, Inputs::OwnScale), frame.rows.len());
        let spread = |lowering: &Lowering, id: Id| {
            let values = lowering.graph.values(id)?;
            Some((0..shown).map(|index| entry(&values, index)).collect::<Vec<f64>>())
        };
        let values = lowering.node(&node, frame);
        let column = match node {
            Node::Variable(mention) if let Meaning::Data(column) = scope.meanings[mention] => {
                Some(column).filter(|_| scope.model.mentions[mention].part == Part::Whole)
            }
            _ => None,
        };
        let mut observed = Self {
            name: scope.model.text_of(&node),
            rows: frame.rows.clone(),
            all_rows: all.len(),
            values: spread(&lowering, values)?,
            trials: vec![1.0; shown],
            support: term.law.as_ref().map_or(Support::Real, |law| law.distribution.support),
            predictor: None,
            groups: None,
            curves: None,
            sources: [column.map(|column| source(scope, column)), None],
            law: None,
        };

        if let Some(law) = &term.law {
            let results = centre_and_arguments(&mut lowering, law, frame);
            if observed.support == Support::Successes {
                observed.trials = spread(&lowering, results[1])?;
            }
            observed.law = Some((law.distribution, lowering.graph.program(&results)));
            let uses = uses_of_centre(scope, law)?;
            if let [grouping] = uses.groupings[..] {
                let grouping = &scope.groupings[grouping];
                let of_row = frame.rows.iter().map(|&row| grouping.of_row[row as usize]).collect();
                observed.groups = Some((
                    scope.columns[grouping.column].name.clone(),
                    grouping.labels.clone(),
                    of_row,
                ));
            }
            if let (&[(column, lag)], []) = (&uses.data[..], &uses.groupings[..]) {
                let values = lowering.data(column, &Part::Lag(lag), frame);
                let (values, name) = (spread(&lowering, values)?, &scope.columns[column].name);
                let (grid, mut frame) =
                    stand_in(&mut lowering, (column, lag), padded(&values, 0.06), &frame.rows);
                let centre = centre_and_arguments(&mut lowering, law, &mut frame)[0];
                observed.curves = Some(Curves { grid, program: lowering.graph.program(&[centre]) });
                observed.predictor = Some((
                    if lag == 0 { name.clone() } else { format!("lag({name}, {lag})") },
                    values,
                ));
                observed.sources[1] = (lag == 0).then(|| source(scope, column));
            }
        }
        let is_alone = column.is_some_and(|column| term.uses.data == [(column, 0)])
            && term.uses.groupings.is_empty();
        if let Some(column) = column
            .filter(|_| is_alone && observed.predictor.is_none() && !observed.support.is_discrete())
        {
            let (grid, mut frame) =
                stand_in(&mut lowering, (column, 0), padded(&observed.values, 0.3), &frame.rows);
            let mut log = lowering.node(&term.node, &mut frame);
            if let Some(law) = &term.law {
                let arguments = [vec![log], lowering.nodes(&law.arguments, &mut frame)].concat();
                log = expression::log_density(&mut lowering.graph, law.distribution, &arguments);
            }
            let density = lowering.graph.map(crate::language::Op::Exp, log);
            observed.curves = Some(Curves { grid, program: lowering.graph.program(&[density]) });
        }
        Some(observed)
    }

    /// Of the outcome, on axis 1, or of the predictor, on axis 0, in one of the rows shown.
    pub fn place(&self, axis: usize, index: usize) -> Option<Place> {
        let row = self.rows[index] as usize;
        Some(match self.sources[1 - axis].as_ref()? {
            &Source::Table(column) => Place::Cell { column, row },
            Source::Text(entries) => Place::Text(entries[row].clone()),
        })
    }

    pub fn counts_successes(&self) -> bool {
        matches!(self.support, Support::Binary | Support::Successes)
    }

    /// Whether data can be drawn from it.
    pub fn has_law(&self) -> bool {
        self.law.is_some()
    }

    /// Roughly the nanoseconds that one draw's centres take.
    pub fn cost(&self) -> usize {
        5 * self.rows.len() + self.law.as_ref().map_or(0, |law| law.1.cost)
    }

    /// What a draw expects in each row, for one trial.
    pub fn centres(&self, draw: &[f64]) -> Vec<f64> {
        let Some((_, program)) = &self.law else { return Vec::new() };
        program.run(draw);
        (0..self.rows.len()).map(|row| program.result(0, row)).collect()
    }

    /// New data, as the model would make it if this draw were true.
    pub fn replicate(&self, draw: &[f64], noise: &mut Stream) -> Vec<f64> {
        let Some((distribution, program)) = &self.law else { return Vec::new() };
        program.run(draw);
        let row = |row: usize| {
            laws::draw(distribution, [1, 2, 3].map(|result| program.result(result, row)), noise)
        };
        (0..self.rows.len()).map(row).collect()
    }
}

fn source(scope: &Scope, column: usize) -> Source {
    let mut typed = scope.model.statements.iter().filter_map(|statement| match &statement.says {
        Says::Column { entries, .. } => Some(entries),
        _ => None,
    });
    match column.checked_sub(scope.of_the_table).and_then(|index| typed.nth(index)) {
        Some(entries) => Source::Text(entries.iter().map(|entry| entry.1.clone()).collect()),
        None => Source::Table(column),
    }
}

/// With zeros after them, so that there are three arguments.
fn centre_and_arguments(lowering: &mut Lowering, law: &Law, frame: &mut Frame) -> Vec<Id> {
    let mut results = [vec![ONE], lowering.nodes(&law.arguments, frame), vec![ZERO; 3]].concat();
    results[0] = expression::expand(&mut lowering.graph, laws::centre(law.distribution), &results);
    results
}

fn uses_of_centre(scope: &Scope, law: &Law) -> Option<Uses> {
    let (centre, _) = crate::language::definition(laws::centre(law.distribution));
    let is_used =
        |letter: &str| centre.has(&|node| matches!(node, Node::Letter(key) if key == letter));
    let used = law.arguments.iter().zip(["b", "c", "d"]).filter(|(_, letter)| is_used(letter));
    scope.uses(&used.flat_map(|(argument, _)| argument.mentions()).collect::<Vec<usize>>()).ok()
}

/// A range with room beside the values. Its ends are round, so that it holds still as one is dragged.
pub fn padded(values: &[f64], share: f64) -> Range {
    let (low, high) = (values.iter().copied().fold(f64::MAX, f64::min), math::largest(values));
    let width = if high > low { high - low } else { high.abs().max(1.0) };
    let unit = 2f64.powf((width / 12.0).log2().floor());
    (((low - share * width) / unit).floor() * unit, ((high + share * width) / unit).ceil() * unit)
}

/// A grid, and a frame in which it takes the place of a column. All else is as in the first row.
fn stand_in(
    lowering: &mut Lowering,
    data: (usize, usize),
    range: Range,
    rows: &[u32],
) -> (Vec<f64>, Frame) {
    let (grid, mut frame) =
        (math::spaced(range, GRID).collect::<Vec<f64>>(), Frame::new(vec![rows[0]; GRID + 1]));
    frame.data.push((data, lowering.graph.column(grid.clone())));
    (grid, frame)
}

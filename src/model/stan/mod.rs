//! The same model as a Stan program, with its data as JSON.

mod code;

use super::Posterior;
use super::lowering::{Inputs, Lowering};
use super::scope::{Meaning, Quantity, Scope, Shape, Source, Term};
use crate::language::Binding;
use crate::language::distributions::Support;
use crate::language::model::{Law, Mention, Part};
use crate::language::syntax::Node;
use crate::{language, text};
use code::{Code, called, code, law, number};
use std::cell::{Cell, RefCell};

pub struct StanExport {
    pub program: String,
    pub data: String,
    /// Of the posterior's names, in Stan.
    pub names: Vec<String>,
}

impl StanExport {
    /// Initial values as JSON, from a value for each parameter.
    pub fn starts(&self, values: &[f64]) -> String {
        let (mut json, mut open) = (String::new(), None);
        for (name, &value) in self.names.iter().zip(values) {
            let (stem, value) = (name.split_once('[').map(|parts| parts.0), text::exact(value));
            if stem.is_some() && stem == open {
                json.insert_str(json.len() - 1, &format!(", {value}"));
                continue;
            }
            json += if json.is_empty() { "{" } else { "," };
            json += &match stem {
                Some(stem) => format!("\n  \"{stem}\": [{value}]"),
                None => format!("\n  \"{name}\": {value}"),
            };
            open = stem;
        }
        json + "\n}\n"
    }
}

/// Words that Stan or C++ keeps for itself, and that someone might use for a name.
const RESERVED: &str = "for in while repeat until if then else true false target functions model data parameters \
    quantities transformed generated int real complex vector row_vector matrix array tuple simplex ordered \
    unit_vector void return print reject break continue lower upper offset multiplier profile var struct \
    typedef export auto extern static jacobian i j";
/// Definitions by row are written out where they are used, up to so many in all.
const MOST_WRITTEN_OUT: usize = 20_000;

/// Which row an expression is for.
#[derive(Clone, Copy)]
enum At {
    Nowhere,
    /// Row i of this term.
    Row(usize),
    /// Group j of this grouping.
    Group(usize),
}

struct Exporter<'a> {
    scope: &'a Scope,
    /// In Stan, for each quantity.
    names: Vec<String>,
    /// Each variable of the data block: what it holds, its name, its declaration and its JSON.
    data: RefCell<Vec<[String; 4]>>,
    /// The rows of each term.
    rows: Vec<Vec<u32>>,
    written_out: Cell<usize>,
    /// For the summaries of columns.
    lowering: RefCell<Lowering<'a>>,
}

/// One that Stan allows, and that is not among those taken.
fn identifier(wanted: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let mut name = String::new();
    for character in wanted.chars() {
        let letter = character.to_string();
        name += language::letters::stem(&letter)
            .filter(|stem| stem.is_ascii())
            .unwrap_or(if character.is_ascii_alphanumeric() { &letter } else { "_" });
    }
    let mut name = name.trim_matches('_').to_string();
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, 'v');
    }
    let is_reserved = |name: &str| {
        RESERVED.split(' ').any(|word| word == name)
            || ["_lpdf", "_lpmf", "_lupdf", "_lupmf"].iter().any(|end| name.ends_with(end))
    };
    let candidates =
        (1..).map(|count| if count == 1 { name.clone() } else { format!("{name}_{count}") });
    candidates.into_iter().find(|name| !is_reserved(name) && !is_taken(name)).unwrap_or_default()
}

impl Exporter<'_> {
    /// A variable of the data block, which is added unless it is there. With no `length` it is single.
    fn variable(&self, wanted: &str, length: Option<&str>, values: &[f64]) -> Code {
        let is_whole = values.iter().all(|&value| number(value).is_whole);
        let entries = values
            .iter()
            .map(
                |&value| {
                    if value.is_finite() { text::exact(value) } else { format!("\"{value}\"") }
                },
            )
            .collect::<Vec<_>>()
            .join(", ");
        let (kind, json) = match (length, is_whole) {
            (None, _) => ((if is_whole { "int" } else { "real" }).into(), entries),
            (Some(length), true) => (format!("array[{length}] int"), format!("[{entries}]")),
            (Some(length), false) => (format!("vector[{length}]"), format!("[{entries}]")),
        };
        let mut data = self.data.borrow_mut();
        let known = data.iter().position(|[of, _, declared, held]| {
            (&of[..], declared, held) == (wanted, &kind, &json)
        });
        let index = known.unwrap_or_else(|| {
            let name = identifier(wanted, &|name| {
                self.names.iter().any(|own| own == name)
                    || data.iter().any(|other| other[1] == name)
            });
            data.push([wanted.into(), name, kind, json]);
            data.len() - 1
        });
        Code { text: data[index][1].clone(), binding: Binding::Atom, is_whole }
    }

    /// The rows that a loop goes through, the variable that counts them, and the loop's index.
    fn frame(&self, at: At) -> (&[u32], String, char) {
        let (rows, wanted, index) = match at {
            At::Nowhere => return (&[], String::new(), ' '),
            At::Row(term) => (&self.rows[term], "N".into(), 'i'),
            At::Group(grouping) => {
                let grouping = &self.scope.groupings[grouping];
                (
                    &grouping.first_rows,
                    format!("N_{}", self.scope.columns[grouping.column].name),
                    'j',
                )
            }
        };
        (rows, self.variable(&wanted, None, &[rows.len() as f64]).text, index)
    }

    /// The present entry of a column of data.
    fn entry(&self, wanted: &str, at: At, value: &dyn Fn(usize) -> f64) -> Code {
        let (rows, length, index) = self.frame(at);
        let values: Vec<f64> = rows.iter().map(|&row| value(row as usize)).collect();
        let column = self.variable(wanted, Some(&length), &values);
        Code { text: format!("{}[{index}]", column.text), ..column }
    }

    /// In a bound, which comes before all definitions in Stan, they are `written_out`.
    fn expression(&self, node: &Node, at: At, is_in_bound: bool) -> Code {
        code(node, &|node| {
            if let &Node::Variable(mention) = node {
                self.mention(mention, at, is_in_bound)
            } else {
                number(0.0)
            }
        })
    }

    fn mention(&self, mention: usize, at: At, is_in_bound: bool) -> Code {
        let scope = self.scope;
        let by = |quantity: usize, grouping: usize, levels: Option<&[u32]>| {
            let of = &scope.groupings[grouping];
            let index = match at {
                At::Group(own)
                    if own == grouping
                        && scope.quantities[quantity].uses.shape == Shape::Groups(own) =>
                {
                    "j".into()
                }
                _ => {
                    let level = |row: usize| {
                        f64::from(
                            levels.map_or(of.of_row[row], |levels| levels[of.of_row[row] as usize])
                                + 1,
                        )
                    };
                    self.entry(&scope.columns[of.column].name, at, &level).text
                }
            };
            Code::real(format!("{}[{index}]", self.names[quantity]), Binding::Atom)
        };
        let Mention { name: written, part, .. } = &scope.model.mentions[mention];
        match scope.meanings[mention] {
            _ if let Part::Summary(summary) = part => self.variable(
                &format!("{summary}_{written}"),
                None,
                &[self.lowering.borrow_mut().summary(mention)],
            ),
            Meaning::Number(value) => number(value),
            Meaning::Data(column) => {
                let (name, values) = (&scope.columns[column].name, &scope.columns[column].values);
                match *part {
                    Part::Lag(lag) => {
                        self.entry(&format!("{name}_lag{lag}"), at, &|row| values[row - lag])
                    }
                    _ => self.entry(name, at, &|row| values[row]),
                }
            }
            Meaning::Indicator { grouping, level, is_equal } => {
                let of = &scope.groupings[grouping];
                let wanted = format!(
                    "{written}_{}{}",
                    if is_equal { "" } else { "not_" },
                    of.labels[level as usize]
                );
                self.entry(&wanted, at, &|row| f64::from((of.of_row[row] == level) == is_equal))
            }
            Meaning::Entry { quantity, level } => {
                Code::real(format!("{}[{}]", self.names[quantity], level + 1), Binding::Atom)
            }
            Meaning::ByGroup { quantity, grouping, ref levels } => {
                by(quantity, grouping, Some(levels))
            }
            Meaning::Quantity(index) => match &scope.quantities[index] {
                Quantity { source: Source::Value(node), name, .. }
                    if let Some(value) = node.number()
                        && self.names[index].is_empty() =>
                {
                    self.variable(name, None, &[value])
                }
                Quantity { source: Source::Value(node), uses, .. }
                    if matches!(uses.shape, Shape::Rows(_))
                        || uses.shape == Shape::Single && is_in_bound && uses.has_parameters =>
                {
                    self.written_out.set(self.written_out.get() + node.mentions().len() + 1);
                    if self.written_out.get() > MOST_WRITTEN_OUT {
                        number(0.0)
                    } else {
                        self.expression(node, at, is_in_bound)
                    }
                }
                Quantity { uses, .. } if let Shape::Groups(grouping) = uses.shape => {
                    by(index, grouping, None)
                }
                _ => Code::real(self.names[index].clone(), Binding::Atom),
            },
        }
    }

    /// A line of the program, in a loop if it needs one.
    fn line(&self, at: At, statement: &str) -> String {
        match self.frame(at) {
            (_, _, ' ') => format!("  {statement};\n"),
            (_, length, index) => format!("  for ({index} in 1:{length}) {statement};\n"),
        }
    }

    fn follows(&self, outcome: Code, Law { distribution, arguments }: &Law, at: At) -> String {
        let arguments = arguments.iter().map(|node| self.expression(node, at, false));
        match law(distribution, &[outcome].into_iter().chain(arguments).collect::<Vec<_>>()) {
            ("flat", ..) => String::new(),
            (name, outcome, arguments) => {
                self.line(at, &format!("{} ~ {}", outcome.text, called(name, &arguments).text))
            }
        }
    }

    /// `<lower=…, upper=…>`. Where one differs from group to group, it is a vector of its own.
    fn bounds(&self, index: usize, at: At, constants: &mut String) -> Option<String> {
        let Source::Prior { law, lower, upper, .. } = &self.scope.quantities[index].source else {
            return None;
        };
        let own: [Option<Node>; 2] = match law.distribution.support {
            Support::Real => [None, None],
            Support::Between => [0, 1].map(|place| Some(law.arguments[place].clone())),
            support => {
                [Some(Node::Number(0.0)), (support == Support::Unit).then_some(Node::Number(1.0))]
            }
        };
        let mut written = Vec::new();
        for ((given, own), (side, pick)) in
            [lower, upper].into_iter().zip(own).zip([("lower", "fmax"), ("upper", "fmin")])
        {
            let nodes: Vec<&Node> =
                given.iter().chain(&own).filter(|node| !self.is_infinite(node)).collect();
            let Some(bound) = nodes
                .iter()
                .map(|node| self.expression(node, at, true))
                .reduce(|a, b| if a.text == b.text { a } else { called(pick, &[a, b]) })
            else {
                continue;
            };
            let uses = self
                .scope
                .uses(&nodes.iter().flat_map(|node| node.mentions()).collect::<Vec<_>>())
                .ok()?;
            let is_derived = |node: &&Node| {
                node.mentions()
                    .into_iter()
                    .filter_map(|mention| self.scope.meanings[mention].quantity())
                    .map(|index| &self.scope.quantities[index])
                    .any(|used| {
                        !used.is_parameter()
                            && used.uses.has_parameters
                            && used.uses.shape != Shape::Single
                    })
            };
            let text = match (uses.shape, uses.has_parameters) {
                _ if nodes.iter().any(is_derived) => return None,
                (Shape::Single, _) => bound.within(Binding::Sum),
                (_, false) => {
                    let name = format!("{}_{side}_", self.names[index]);
                    *constants += &format!(
                        "  vector[{}] {name};\n{}",
                        self.frame(at).1,
                        self.line(at, &format!("{name}[j] = {}", bound.text))
                    );
                    name
                }
                _ => bound
                    .text
                    .strip_suffix("[j]")
                    .filter(|name| self.names.iter().any(|own| own == name))?
                    .into(),
            };
            written.push(format!("{side}={text}"));
        }
        Some(if written.is_empty() { String::new() } else { format!("<{}>", written.join(", ")) })
    }

    fn is_infinite(&self, node: &Node) -> bool {
        node.mentions()
            .iter()
            .any(|&mention| matches!(self.scope.meanings[mention], Meaning::Number(f64::INFINITY)))
    }

    fn term(&self, index: usize, Term { node, law, uses, .. }: &Term) -> String {
        let at = if uses.shape == Shape::Single { At::Nowhere } else { At::Row(index) };
        let outcome = self.expression(node, at, false);
        match law {
            Some(law) => self.follows(outcome, law, at),
            None => self.line(at, &format!("target += {}", outcome.text)),
        }
    }
}

impl Posterior {
    /// An error says what Stan cannot be given.
    pub fn to_stan(&self) -> Result<StanExport, String> {
        let (scope, mut names) = (&self.scope, Vec::<String>::new());
        for quantity in &scope.quantities {
            // A constant goes with the data, and is named there.
            let is_constant = matches!(&quantity.source, Source::Value(node) if node.number().is_some())
                && quantity.uses.shape == Shape::Single;
            names.push(if is_constant {
                String::new()
            } else {
                identifier(&quantity.name, &|name| names.iter().any(|other| other == name))
            });
        }
        let rows = scope.terms.iter().map(|term| scope.rows_of(&term.uses)).collect();
        let exporter = Exporter {
            scope,
            names,
            data: Default::default(),
            rows,
            written_out: Cell::new(0),
            lowering: Lowering::new(scope, Inputs::OwnScale).into(),
        };
        let [mut constants, mut parameters, mut derived, mut model] = [const { String::new() }; 4];
        for &index in &scope.order {
            let (quantity, name) = (&scope.quantities[index], &exporter.names[index]);
            let (at, size, entry) = match quantity.uses.shape {
                Shape::Single if !name.is_empty() => (At::Nowhere, String::new(), name.clone()),
                Shape::Groups(grouping) => (
                    At::Group(grouping),
                    format!("[{}]", exporter.frame(At::Group(grouping)).1),
                    format!("{name}[j]"),
                ),
                _ => continue,
            };
            let kind = if size.is_empty() { "real" } else { "vector" };
            match &quantity.source {
                Source::Prior { law, .. } => {
                    let refusal = || {
                        format!(
                            "Stan cannot declare the bounds of {}, which are worked out for each group.",
                            quantity.name
                        )
                    };
                    let bounds = exporter.bounds(index, at, &mut constants).ok_or_else(refusal)?;
                    parameters += &format!("  {kind}{bounds}{size} {name};\n");
                    model += &exporter.follows(Code::real(entry, Binding::Atom), law, at);
                }
                Source::Value(node) => {
                    let block =
                        if quantity.uses.has_parameters { &mut derived } else { &mut constants };
                    let value = exporter.expression(node, at, false).text;
                    *block += &match at {
                        At::Nowhere => format!("  real {name} = {value};\n"),
                        _ => format!(
                            "  vector{size} {name};\n{}",
                            exporter.line(at, &format!("{entry} = {value}"))
                        ),
                    };
                }
            }
        }
        model
            .extend(scope.terms.iter().enumerate().map(|(index, term)| exporter.term(index, term)));
        if exporter.written_out.get() > MOST_WRITTEN_OUT {
            return Err("Its definitions rest on one another too often to be written out.".into());
        }

        let data = exporter.data.borrow();
        let declared: String =
            data.iter().map(|[_, name, kind, _]| format!("  {kind} {name};\n")).collect();
        let blocks = [
            ("data", declared),
            ("transformed data", constants),
            ("parameters", parameters),
            ("transformed parameters", derived),
            ("model", model),
        ];
        let fields: Vec<String> =
            data.iter().map(|[_, name, _, json]| format!("\n  \"{name}\": {json}")).collect();
        let entries = |index: usize| {
            let (name, quantity) = (&exporter.names[index], &scope.quantities[index]);
            (1..=scope.length(quantity)).map(move |entry| {
                if quantity.uses.shape == Shape::Single {
                    name.clone()
                } else {
                    format!("{name}[{entry}]")
                }
            })
        };
        Ok(StanExport {
            program: blocks
                .iter()
                .filter(|block| !block.1.is_empty())
                .map(|(name, lines)| format!("{name} {{\n{lines}}}\n"))
                .collect(),
            data: format!("{{{}\n}}\n", fields.join(",")),
            names: scope.reported().into_iter().flat_map(entries).collect(),
        })
    }
}

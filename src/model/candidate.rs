//! A typed proposal: one distribution for every coordinate alike, or one for each.

use super::estimand::column_for;
use super::expression::{self, Writer};
use super::graph::{Graph, Program};
use super::laws;
use crate::language::Mistake;
use crate::language::distributions::{Distribution, Support};
use crate::language::model::{Law, Mention, Model, Says, number_named};
use crate::sampler::Offer;
use crate::sampler::noise::Stream;
use crate::text;

/// The name of the step size in it.
pub const STEP: &str = "step";
/// The most coordinates that one distribution may depend on.
const MOST_READ: usize = 7;

/// What a name in a distribution's arguments stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// Whichever coordinate is being proposed.
    Own,
    Coordinate(usize),
    Step,
    Number(f64),
}

pub struct Part {
    pub law: Law,
    /// Of each of the law's variables.
    pub meanings: Vec<Meaning>,
    /// What the first program reads.
    inputs: Vec<Meaning>,
    arguments: Program,
    /// From the outcome and the arguments.
    log_density: Program,
}

pub struct Candidate {
    pub text: String,
    pub parts: Vec<Part>,
}

/// A distribution's name, and the text from there on as a model would have it, with all in its place.
/// What it is assigned to, and R's count of draws, are left out. NumPy's other laws take other arguments.
fn plain_law(piece: &str) -> Option<(&str, String)> {
    let (head, arguments) = piece.split_once('(')?;
    let name = head.rsplit(['~', '∼', '=']).next()?.rsplit("<-").next()?.trim_start();
    let of_numpy = name.rsplit('.').next().filter(|last| ["normal", "uniform"].contains(last));
    let name = of_numpy.unwrap_or(name);
    if !name.trim_end().chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return None;
    }
    let count = &arguments[..arguments.find([',', ')']).unwrap_or(0)];
    let law = match name.strip_prefix('r') {
        Some(rest) if ["1", "n=1"].contains(&&count.replace(' ', "")[..]) => {
            let after = &arguments[count.len()..];
            let after = after.strip_prefix(',').unwrap_or(after);
            format!("d{rest}({}{after}", " ".repeat(arguments.len() - after.len()))
        }
        _ => format!("{name}({arguments}"),
    };
    Some((name, law))
}

/// Each distribution of a text, with the names in it. A mistake's place is in `typed`.
pub fn read_laws(typed: &str) -> Result<Vec<(Law, Vec<Mention>)>, Mistake> {
    let mut depth = 0;
    let pieces = typed.split(|character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && ",;\n".contains(character)
    });
    let read = |piece: &str| {
        let example = "write the try as one distribution, such as normal(x, 1) for x + rnorm(1).";
        let place = |part: &str| part.as_ptr().addr() - typed.as_ptr().addr();
        let (name, law) =
            plain_law(piece).ok_or(Mistake::new(place(piece.trim_start()), example))?;
        let at = place(name);
        let Model { mut statements, mut mentions } = Model::read(&format!("q~{law}"))
            .map_err(|mistake| Mistake::new(at + mistake.at.saturating_sub(2), mistake.reason))?;
        for mention in &mut mentions {
            mention.span.start = at + mention.span.start.saturating_sub(2);
        }
        match statements.pop().map(|statement| statement.says) {
            Some(Says::Follow { law, .. }) if statements.is_empty() => Ok((law, mentions)),
            _ => Err(Mistake::new(at, example)),
        }
    };
    pieces.filter(|piece| !piece.trim().is_empty()).map(read).collect()
}

impl Candidate {
    /// `names` are those of the coordinates, and `letters` those of a formula's sliders.
    pub fn read(typed: &str, names: &[&str], letters: &[(String, f64)]) -> Result<Self, Mistake> {
        let laws = read_laws(typed)?;
        let is_shared = laws.len() == 1;
        if !is_shared && laws.len() != names.len() {
            let coordinates = text::counted(names.len(), "coordinate");
            let reason = format!("give one distribution, or one for each of the {coordinates}.");
            return Err(Mistake::new(0, reason));
        }
        let meaning = |mention: &Mention| {
            let name = mention.text();
            let letter = letters.iter().find(|letter| letter.0.eq_ignore_ascii_case(&name));
            let plain = ["x", "y"].iter().take(names.len()).position(|plain| *plain == name);
            match column_for(mention, names).or_else(|unknown| plain.ok_or(unknown)) {
                Ok(0) if is_shared => Ok(Meaning::Own),
                Ok(_) if is_shared => Err(Mistake::new(
                    mention.span.start,
                    "a lone distribution serves every coordinate in turn, as x. To tell them apart, give one for each, as in normal(x, 1); normal(y, 0.1).",
                )),
                Ok(coordinate) => Ok(Meaning::Coordinate(coordinate)),
                Err(_) if name == STEP => Ok(Meaning::Step),
                Err(_) if letter.is_none() && ["σ", "sigma"].contains(&&name[..]) => {
                    Ok(Meaning::Step)
                }

                Err(unknown) => letter
                    .map(|letter| letter.1)
                    .or(number_named(&name))
                    .map(Meaning::Number)
                    .ok_or(Mistake { reason: unknown.reason + " The slider is step.", ..unknown }),
            }
        };
        let mut parts = Vec::new();
        for (law, mentions) in laws {
            // The first name only stood before the ~.
            let meanings = mentions[1..].iter().map(meaning);
            let meanings = [Ok(Meaning::Step)].into_iter().chain(meanings);
            parts.push(Part::new(law, meanings.collect::<Result<_, _>>()?)?);
        }
        Ok(Self { text: typed.into(), parts })
    }

    fn part(&self, axis: usize) -> &Part {
        &self.parts[axis.min(self.parts.len() - 1)]
    }

    /// Why nothing can be drawn at this point, as the end of a sentence.
    pub fn fault_at(&self, x: &[f64], step: f64) -> Option<String> {
        (0..x.len()).find_map(|axis| {
            let part = self.part(axis);
            let (distribution, arguments) = (part.law.distribution, part.arguments(x, axis, step));
            let place = bad_argument(distribution, arguments)?;
            let (name, range) = distribution.parameters[place];
            let allowed = if distribution.support == Support::Between {
                "finite, with the low below the high"
            } else {
                range.phrase()
            };
            let (law, value) = (distribution.name(), laws::shown(arguments[place]));
            Some(format!("the {name} of {law} is {value}, and must be {allowed}."))
        })
    }
}

fn bad_argument(distribution: &Distribution, arguments: [f64; 3]) -> Option<usize> {
    let is_empty = distribution.support == Support::Between && arguments[0] >= arguments[1];
    let mut ranges = distribution.parameters.iter().zip(arguments);
    ranges.position(|(&(_, range), value)| !range.allows(value) || !value.is_finite() || is_empty)
}

impl Part {
    fn new(law: Law, meanings: Vec<Meaning>) -> Result<Self, Mistake> {
        let distribution = law.distribution;
        if distribution.support.is_discrete() || distribution.parameters.is_empty() {
            let name = distribution.name();
            return Err(Mistake::new(0, format!("{name} gives no draws from a continuous range.")));
        }
        let (mut graph, mut inputs) = (Graph::new(MOST_READ + 1), Vec::new());
        let mut names = Vec::new();
        for &meaning in &meanings {
            if let Meaning::Number(number) = meaning {
                names.push(graph.number(number));
                continue;
            } else if !inputs.contains(&meaning) {
                inputs.push(meaning);
            }
            let place = inputs.iter().position(|&input| input == meaning).unwrap_or(0);
            names.push(graph.input(place.min(MOST_READ), 1));
        }
        let mut writer = Writer::new(&mut graph, &names);
        let arguments: Vec<_> = law.arguments.iter().map(|node| writer.node(node)).collect();
        if inputs.len() > MOST_READ + 1 || graph.is_too_large() {
            return Err(Mistake::new(0, "a distribution may depend on at most 7 coordinates."));
        }
        let mut of_density = Graph::new(4);
        let given: Vec<_> = (0..=arguments.len()).map(|place| of_density.input(place, 1)).collect();
        let log = expression::log_density(&mut of_density, distribution, &given);
        let (arguments, log_density) = (graph.program(&arguments), of_density.program(&[log]));
        Ok(Self { law, meanings, inputs, arguments, log_density })
    }

    fn arguments(&self, x: &[f64], axis: usize, step: f64) -> [f64; 3] {
        let (mut inputs, mut arguments) = ([step; MOST_READ + 1], [0.0; 3]);
        for place in 0..self.inputs.len() {
            match self.inputs[place] {
                Meaning::Own => inputs[place] = x[axis],
                Meaning::Coordinate(other) => inputs[place] = x[other],
                _ => {}
            }
        }
        self.arguments.run(&inputs);
        for (place, argument) in arguments.iter_mut().enumerate().take(self.law.arguments.len()) {
            *argument = self.arguments.result(place, 0);
        }
        arguments
    }
}

impl Offer for Candidate {
    fn draw(&self, x: &[f64], step: f64, noise: &mut Stream, y: &mut [f64]) {
        for (axis, y) in y.iter_mut().enumerate() {
            let part = self.part(axis);
            *y = laws::draw(part.law.distribution, part.arguments(x, axis, step), noise);
        }
    }

    fn log_density(&self, x: &[f64], step: f64, y: &[f64]) -> f64 {
        let mut sum = 0.0;
        for (axis, &y) in y.iter().enumerate() {
            let part = self.part(axis);
            let [a, b, c] = part.arguments(x, axis, step);
            sum += part.log_density.first(&[y, a, b, c]);
        }
        if sum.is_nan() { f64::NEG_INFINITY } else { sum }
    }
}

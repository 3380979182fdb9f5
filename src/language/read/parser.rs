//! Recursive descent from tokens to the syntax tree.

use super::calls::{self, Argument};
use super::tokens::{Kind, Kind::Mark, Token};
use crate::language::Mistake;
use crate::language::distributions::{Distribution, Spelling};
use crate::language::functions::{ABS, EXP, Function};
use crate::language::syntax::{Factor, Node, Scale};
use std::f64::consts::{E, PI};

const DEEPEST: usize = 64;

type Outcome = Result<Node, Mistake>;

pub struct Parser<'a> {
    typed: &'a str,
    /// Ends with `Kind::End`, which is never passed.
    tokens: &'a [Token],
    next: usize,
    depth: usize,
    /// Whether a `|` would close something, rather than open an absolute value.
    bar_closes: bool,
    /// What the whole formula gives, and what the part that is being read does.
    outer_scale: Scale,
    scale: Scale,
    /// In a model a variable may be data, and so the outcome of a discrete distribution.
    is_in_model: bool,
}

impl<'a> Parser<'a> {
    pub fn new(typed: &'a str, tokens: &'a [Token], scale: Scale) -> Self {
        Self {
            typed,
            tokens,
            next: 0,
            depth: 0,
            bar_closes: false,
            outer_scale: scale,
            scale,
            is_in_model: false,
        }
    }

    pub fn in_model(self) -> Self {
        Self { is_in_model: true, ..self }
    }

    /// With commas between them.
    pub fn expressions(&mut self) -> Result<Vec<Node>, Mistake> {
        let mut all = vec![self.choice()?];
        while self.eat(&Mark(',')) {
            all.push(self.choice()?);
        }
        if self.peek() == &Kind::End {
            Ok(all)
        } else {
            self.fail("an operator is missing or out of place.")
        }
    }

    fn peek(&self) -> &'a Kind {
        &self.tokens[self.next].kind
    }

    /// Where the next token starts.
    fn start(&self) -> usize {
        self.tokens[self.next].span.start
    }

    /// Where the last token ended.
    fn end(&self) -> usize {
        self.tokens[self.next - 1].span.end
    }

    fn eat(&mut self, kind: &Kind) -> bool {
        let is_next = self.peek() == kind;
        self.next += usize::from(is_next);
        is_next
    }

    fn fail<T>(&self, reason: &str) -> Result<T, Mistake> {
        Err(Mistake::new(self.start(), reason))
    }

    fn expect(&mut self, mark: char) -> Result<(), Mistake> {
        if self.eat(&Mark(mark)) {
            return Ok(());
        }
        let has_comma = mark == ')' && matches!(self.peek(), Mark(','));
        let hint =
            if has_comma { " Only a known function takes commas in its brackets." } else { "" };
        self.fail(&format!("“{mark}” is missing.{hint}"))
    }

    /// An expression, then any conditions that bound its support.
    pub fn formula(&mut self) -> Result<(Node, Vec<Node>), Mistake> {
        let (mut last, mut conditions) = (self.choice()?, Vec::new());
        // The cases of `a if c else b if d else …`, before the last.
        let mut cases = Vec::new();
        loop {
            let before = self.next;
            while matches!(self.peek(), Mark(',') | Kind::Where) || self.peek().is_if() {
                self.next += 1;
            }
            if self.next == before {
                break;
            }
            let start = self.start();
            let condition = self.either()?;
            if !condition.is_condition() {
                return Err(Mistake::new(start, "a condition such as x > 0 is missing."));
            }
            if !self.eat(&Mark(':')) {
                conditions.push(condition);
            } else if cases.len() == DEEPEST {
                return self.too_deep();
            } else {
                conditions.push(condition);
                let condition = one_or(Node::All, std::mem::take(&mut conditions));
                cases.push((condition, std::mem::replace(&mut last, self.choice()?)));
            }
        }
        let body = cases.into_iter().rfold(last, |no, (condition, yes)| choice(condition, yes, no));
        match self.peek() {
            Kind::End => Ok((body, conditions)),
            Mark(')') => self.fail("this bracket was never opened."),
            _ => self.fail("an operator is missing or out of place."),
        }
    }

    fn too_deep<T>(&self) -> Result<T, Mistake> {
        self.fail("the formula is nested more than 64 levels deep.")
    }

    /// Every kind of nesting comes through here, which bounds the stack.
    fn nested(&mut self, part: fn(&mut Self) -> Outcome) -> Outcome {
        if self.depth == DEEPEST {
            return self.too_deep();
        }
        self.depth += 1;
        let result = part(self);
        self.depth -= 1;
        result
    }

    fn enclosed(&mut self, by_bars: bool) -> Outcome {
        let outer = std::mem::replace(&mut self.bar_closes, by_bars);
        let result = self.nested(Self::choice);
        self.bar_closes = outer;
        result
    }

    fn choice(&mut self) -> Outcome {
        let condition = self.either()?;
        if !self.eat(&Mark('?')) {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        self.expect(':')?;
        Ok(choice(condition, yes, self.nested(Self::choice)?))
    }

    fn either(&mut self) -> Outcome {
        self.list(&Kind::Or, Node::Any, |parser| {
            parser.list(&Mark('&'), Node::All, Self::comparison)
        })
    }

    fn list(
        &mut self,
        joint: &Kind,
        make: fn(Vec<Node>) -> Node,
        part: fn(&mut Self) -> Outcome,
    ) -> Outcome {
        let mut parts = vec![part(self)?];
        while self.eat(joint) {
            parts.push(part(self)?);
        }
        Ok(one_or(make, parts))
    }

    fn comparison(&mut self) -> Outcome {
        let (first, mut rest) = (self.sum()?, Vec::new());
        while let &Kind::Relation(relation) = self.peek() {
            self.next += 1;
            rest.push((relation, self.sum()?));
        }
        Ok(if rest.is_empty() { first } else { Node::Comparison { first: first.into(), rest } })
    }

    fn sum(&mut self) -> Outcome {
        let mut terms = vec![self.product()?];
        while matches!(self.peek(), Mark('+' | '-')) {
            terms.push(self.product()?);
        }
        Ok(one_or(Node::Sum, terms))
    }

    fn factor_follows(&self) -> bool {
        match self.peek() {
            Kind::Function(name) => name != "if",
            Kind::Number(value) => [E, PI].contains(value),
            Kind::Variable(_) | Kind::Name(_) | Kind::Fraction | Mark('(') => true,
            Mark('|') => !self.bar_closes,
            _ => false,
        }
    }

    /// After `x/2`, `e^2` or `log x`, another factor may or may not belong to the operand. The
    /// operation starts at `start`, and its operand at `operand`.
    fn refuse_loose_factor(&mut self, start: usize, operand: usize) -> Result<(), Mistake> {
        if !self.factor_follows() {
            return Ok(());
        }
        let (end, loose) = (self.end(), self.start());
        while self.factor_follows() {
            self.nested(Self::signed)?;
        }
        Err(self.two_readings(start, operand..end, loose, "*"))
    }

    /// In a density, `e^-x^2/2` is more likely a normal than half of something.
    fn refuse_loose_divisor(
        &mut self,
        start: usize,
        operand: usize,
        exponent: &Node,
    ) -> Result<(), Mistake> {
        let may_matter = self.outer_scale == Scale::Density && exponent.is_negated();
        if !may_matter
            || self.peek() != &Mark('/')
            || !matches!(self.tokens[self.next + 1].kind, Kind::Number(_))
        {
            return Ok(());
        }
        let (end, loose) = (self.end(), self.start());
        self.next += 2;
        Err(self.two_readings(start, operand..end, loose, ""))
    }

    fn two_readings(
        &self,
        start: usize,
        operand: std::ops::Range<usize>,
        loose: usize,
        joint: &str,
    ) -> Mistake {
        let (typed, end) = (self.typed, self.end());
        let head = typed[start..operand.start].trim_end();
        let (inner, outer) = (&typed[operand.clone()], typed[operand.end..end].trim_start());
        let is_bare = head.ends_with('/') || head.ends_with('^') && !inner.starts_with(['-', '−']);
        let meanings = [
            format!("{head}({})", &typed[operand.start..end]),
            if is_bare {
                format!("{head}{inner}{joint}{outer}")
            } else {
                format!("{head}({inner}){joint}{outer}")
            },
        ];
        Mistake::ambiguous(loose, typed, start..end, &meanings)
    }

    fn product(&mut self) -> Outcome {
        let mut previous = self.start();
        let mut factors = vec![Factor { divides: false, node: self.signed()? }];
        // How many of the factors are known to be constant.
        let mut constants = 0;
        loop {
            let divides = self.eat(&Mark('/'));
            if !divides && !self.eat(&Mark('*')) && !self.factor_follows() {
                break;
            }
            let (start, is_number) = (self.start(), matches!(self.peek(), Kind::Number(_)));
            let node = self.signed()?;
            if divides && self.factor_follows() {
                // In -1/2 x^2 the fraction is a coefficient. In x^2/2s it is anyone's guess.
                constants += factors[constants..].iter().take_while(|f| !f.node.varies()).count();
                if !is_number || constants < factors.len() {
                    self.refuse_loose_factor(previous, start)?;
                }
            }
            factors.push(Factor { divides, node });
            previous = start;
        }
        Ok(if factors.len() == 1 { factors.remove(0).node } else { Node::Product(factors) })
    }

    /// A sign binds less tightly than a power, so -x^2 is negative.
    fn signed(&mut self) -> Outcome {
        let mut is_negative = false;
        while let &Mark(mark @ ('+' | '-')) = self.peek() {
            self.next += 1;
            is_negative ^= mark == '-';
        }
        let node = self.power()?;
        Ok(if is_negative { Node::Negative(node.into()) } else { node })
    }

    fn power(&mut self) -> Outcome {
        let (start, is_e) = (self.start(), *self.peek() == Kind::Number(E));
        let mut base = self.atom()?;
        if self.eat(&Mark('!')) {
            base = self.resolve(start, "factorial", vec![Argument::by_place(base)])?;
        }
        if !self.eat(&Mark('^')) {
            return Ok(base);
        } else if !is_e {
            return Ok(Node::Power {
                base: base.into(),
                exponent: self.nested(Self::signed)?.into(),
            });
        }
        let operand = self.start();
        // A raised exponent ends where the raising does.
        let is_closed = *self.peek() == Mark('(') || self.tokens[self.next - 1].span.is_empty();
        let outer = std::mem::replace(&mut self.scale, Scale::Log);
        let exponent = self.nested(Self::signed)?;
        self.scale = outer;
        if !is_closed {
            self.refuse_loose_factor(start, operand)?;
            self.refuse_loose_divisor(start, operand, &exponent)?;
        }
        Ok(Node::Call { function: EXP, arguments: vec![exponent] })
    }

    fn atom(&mut self) -> Outcome {
        let (start, kind) = (self.start(), self.peek());
        self.next += 1;
        match kind {
            &Kind::Number(value) => Ok(Node::Number(value)),
            &Kind::Variable(index) => {
                self.refuse_round_index(start)?;
                Ok(Node::Variable(index))
            }
            Kind::Name(key) => Ok(Node::Letter(key.clone())),
            Kind::Function(name) => self.call(start, name),
            Mark('(') => {
                let inner = self.enclosed(false)?;
                self.expect(')').map(|()| inner)
            }
            Mark('|') => {
                let arguments = vec![self.enclosed(true)?];
                self.expect('|').map(|()| Node::Call { function: ABS, arguments })
            }
            Kind::Fraction => {
                Ok(Node::quotient(self.nested(Self::atom)?, self.nested(Self::atom)?))
            }
            _ => Err(Mistake::new(start, "a number, a letter or a bracket is missing.")),
        }
    }

    /// `x(1)` is a coordinate in MATLAB, and a product here.
    fn refuse_round_index(&self, start: usize) -> Result<(), Mistake> {
        let indexed = ["x(1)", "x(2)"];
        if !indexed.iter().any(|form| self.typed[start..].starts_with(form)) {
            return Ok(());
        }
        let rewrite = |first: &str, second: &str| {
            self.typed.replace(indexed[0], first).replace(indexed[1], second)
        };
        Err(Mistake::new(start, "x(1) and x(2) could be read in two ways.")
            .or("Coordinates".into(), rewrite("x[1]", "x[2]"))
            .or("Products".into(), rewrite("x*(1)", "x*(2)")))
    }

    fn call(&mut self, start: usize, name: &str) -> Outcome {
        // sin²x is the square of the sine.
        let mut power = None;
        if self.peek() == &Mark('^')
            && let Kind::Number(exponent) = self.tokens[self.next + 1].kind
        {
            self.next += 2;
            power = Some(Node::Number(exponent));
        }
        let (place, name_end) = (self.scale, self.end());
        self.scale = Function::named(name).and_then(Function::scale_of_arguments).unwrap_or(place);
        let arguments = self.arguments(start, name)?;
        self.scale = place;
        if name == "norm" && arguments.len() == 1 && !self.is_whole_term(start) {
            let meanings = ["abs", "normal"].map(String::from);
            let reason = "norm(x) could be a length or a normal distribution.".into();
            return Err(Mistake {
                reason,
                ..Mistake::ambiguous(start, self.typed, start..name_end, &meanings)
            });
        }
        let call = self.resolve(start, name, arguments)?;
        Ok(match power {
            Some(exponent) => Node::Power { base: call.into(), exponent: exponent.into() },
            None => call,
        })
    }

    /// Whether all from `start` to here is one added term or argument, as a log-density would be.
    fn is_whole_term(&self, start: usize) -> bool {
        let before = self.typed[..start].trim_end().chars().next_back();
        before.is_none_or(|mark| "+,(".contains(mark)) && !matches!(self.peek(), Mark('^'))
    }

    fn arguments(&mut self, start: usize, name: &str) -> Result<Vec<Argument>, Mistake> {
        if !self.eat(&Mark('(')) {
            let operand = self.start();
            let node = self.nested(Self::signed)?;
            self.refuse_loose_factor(start, operand)?;
            self.refuse_loose_divisor(start, operand, &node)?;
            return Ok(vec![Argument::by_place(node)]);
        }
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.eat(&Mark(',')) || self.eat(&Mark('|')) {
            let mut label = None;
            if let Kind::Label(given) = self.peek() {
                self.next += 1;
                label = Some(given.clone());
            }
            // Stan puts a bar after the outcome.
            let bar_closes =
                arguments.is_empty() && (name.contains("_lp") || name.contains("_lup"));
            let (from, node) = (self.start(), self.enclosed(bar_closes)?);
            let is_flag = ["true", "false"]
                .iter()
                .any(|word| self.typed[from..self.end()].eq_ignore_ascii_case(word));
            arguments.push(Argument { label, node, is_flag });
        }
        self.expect(')').map(|()| arguments)
    }

    fn resolve(&self, start: usize, name: &str, arguments: Vec<Argument>) -> Outcome {
        let node = calls::resolve(name, arguments, self.scale)
            .map_err(|reason| Mistake::new(start, reason))?;
        if let Node::Density { distribution, arguments, .. } = &node
            && !self.is_in_model
            && distribution.support.is_discrete()
            && arguments[0].varies()
        {
            let spelling =
                Distribution::named(name).next().map_or(Spelling::Plain, |named| named.1);
            return Err(Mistake::new(
                start,
                format!(
                    "{name} is a distribution of whole numbers, but the chain moves over all real ones. Give it a fixed count, and put the variable in a parameter: {}.",
                    distribution.signature(spelling)
                ),
            ));
        }
        Ok(node)
    }
}

fn choice(condition: Node, yes: Node, no: Node) -> Node {
    Node::Choice { condition: condition.into(), yes: yes.into(), no: no.into() }
}

fn one_or(make: fn(Vec<Node>) -> Node, mut parts: Vec<Node>) -> Node {
    if parts.len() == 1 { parts.remove(0) } else { make(parts) }
}

//! Recursive descent over the tokens, writing straight to a tape.

use super::Mistake;
use super::names::{FUNCTIONS, Function, Meaning};
use super::tape::{Op, Tape, Term};
use super::tokens::{self, FRACTION, LOG_TRUE, OR, Token, Token::Mark, WHERE};

const DEEPEST: usize = 64;

pub struct Parsed {
    pub tape: Tape,
    pub letters: Vec<String>,
    pub dimension: usize,
}

pub fn parse(typed: &str, letter: &dyn Fn(&str) -> f64) -> Result<Parsed, Mistake> {
    let mut parsed = Parsed { tape: Tape::default(), letters: Vec::new(), dimension: 1 };
    let mut parser = Parser::new(typed, &mut parsed, Letters::Sliders(letter))?;
    let result = parser.formula()?;
    parsed.tape.finish(result);
    Ok(parsed)
}

#[derive(Clone, Copy)]
enum Letters<'a> {
    Sliders(&'a dyn Fn(&str) -> f64),
    /// In the definition of a function.
    Arguments(&'a [Term]),
}

struct Parser<'a> {
    /// In reverse, so that the next token is the last.
    tokens: Vec<(usize, Token)>,
    parsed: &'a mut Parsed,
    letters: Letters<'a>,
    depth: usize,
    /// Whether a `|` would close something, rather than open an absolute value.
    bar_closes: bool,
}

type Outcome = Result<Term, Mistake>;

impl<'a> Parser<'a> {
    fn new(typed: &str, parsed: &'a mut Parsed, letters: Letters<'a>) -> Result<Self, Mistake> {
        let mut tokens = tokens::read(typed)?;
        tokens.reverse();
        Ok(Self { tokens, parsed, letters, depth: 0, bar_closes: false })
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1].1
    }

    fn position(&self) -> usize {
        self.tokens[self.tokens.len() - 1].0
    }

    fn eat(&mut self, mark: char) -> bool {
        self.tokens.pop_if(|token| token.1 == Mark(mark)).is_some()
    }

    fn eat_if(&mut self) -> bool {
        self.tokens.pop_if(|token| token.1 == Token::Function("if".into())).is_some()
    }

    fn fail<T>(&self, reason: &str) -> Result<T, Mistake> {
        Err((self.position(), reason.into()))
    }

    fn expect(&mut self, mark: char) -> Result<(), Mistake> {
        if self.eat(mark) { Ok(()) } else { self.fail(&format!("“{mark}” is missing.")) }
    }

    fn apply(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.parsed.tape.apply(op, a, b)
    }

    /// An expression, then any conditions that bound its support.
    fn formula(&mut self) -> Outcome {
        let mut result = self.choice()?;
        while self.eat(',') | self.eat(WHERE) | self.eat_if() {
            let position = self.position();
            let condition = self.either()?;
            if !self.parsed.tape.is_condition(condition) {
                return Err((position, "a condition such as x > 0 is missing.".into()));
            }
            let otherwise =
                if self.eat(':') { self.choice()? } else { Term::Constant(f64::NEG_INFINITY) };
            result = self.select(condition, result, otherwise);
        }
        match self.peek() {
            Token::End => Ok(result),
            Mark(')') => self.fail("this bracket was never opened."),
            _ => self.fail("an operator is missing or out of place."),
        }
    }

    fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        let opposite = self.apply(Op::AtMost, condition, Term::Constant(0.0));
        let (yes, no) = (self.apply(Op::Gate, condition, yes), self.apply(Op::Gate, opposite, no));
        self.apply(Op::Add, yes, no)
    }

    /// Every kind of nesting comes through here, which bounds the stack.
    fn nested(&mut self, part: fn(&mut Self) -> Outcome) -> Outcome {
        if self.depth == DEEPEST {
            return self.fail("the formula is nested more than 64 levels deep.");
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
        if !self.eat('?') {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        self.expect(':')?;
        let no = self.nested(Self::choice)?;
        Ok(self.select(condition, yes, no))
    }

    fn either(&mut self) -> Outcome {
        self.chain(OR, Op::Max, |parser| parser.chain('&', Op::Gate, Self::comparison))
    }

    fn chain(&mut self, mark: char, op: Op, part: fn(&mut Self) -> Outcome) -> Outcome {
        let mut result = part(self)?;
        while self.eat(mark) {
            let next = part(self)?;
            result = self.apply(op, result, next);
        }
        Ok(result)
    }

    /// `0 < x < 1` means both comparisons.
    fn comparison(&mut self) -> Outcome {
        let (mut left, mut all) = (self.sum()?, None);
        while let &Mark(mark @ ('<' | '≤' | '>' | '≥')) = self.peek() {
            self.tokens.pop();
            let right = self.sum()?;
            let op = if "<>".contains(mark) { Op::Below } else { Op::AtMost };
            let holds = if "<≤".contains(mark) {
                self.apply(op, left, right)
            } else {
                self.apply(op, right, left)
            };
            all = Some(all.map_or(holds, |all| self.apply(Op::Gate, all, holds)));
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn sum(&mut self) -> Outcome {
        let mut result = self.product()?;
        while matches!(self.peek(), Mark('+' | '-')) {
            let next = self.product()?;
            result = self.apply(Op::Add, result, next);
        }
        Ok(result)
    }

    fn factor_follows(&self) -> bool {
        match self.peek() {
            Token::Function(name) => name != "if",
            Token::Number(value) => [std::f64::consts::E, std::f64::consts::PI].contains(value),
            Token::Variable(_) | Token::Letter(_) | Mark('(' | FRACTION) => true,
            Mark('|') => !self.bar_closes,
            _ => false,
        }
    }

    fn refuse_loose_factor(&self, example: &str) -> Result<(), Mistake> {
        match self.factor_follows() {
            true => self.fail(&format!("this could be read in two ways; write {example}.")),
            false => Ok(()),
        }
    }

    fn product(&mut self) -> Outcome {
        let mut result = self.signed()?;
        loop {
            let op = match () {
                _ if self.eat('/') => Op::Divide,
                _ if self.eat('*') || self.factor_follows() => Op::Multiply,
                _ => return Ok(result),
            };
            // In -1/2 x^2 the fraction is a coefficient. In x^2/2s it is anyone's guess.
            let plain_fraction =
                matches!((result, self.peek()), (Term::Constant(_), Token::Number(_)));
            let next = self.signed()?;
            if op == Op::Divide && !plain_fraction {
                self.refuse_loose_factor("a/(b c) or a/b * c")?;
            }
            result = self.apply(op, result, next);
        }
    }

    /// A sign binds less tightly than a power, so -x^2 is negative.
    fn signed(&mut self) -> Outcome {
        let mut sign = 1.0;
        while let &Mark(mark @ ('+' | '-')) = self.peek() {
            self.tokens.pop();
            sign *= if mark == '-' { -1.0 } else { 1.0 };
        }
        let is_e = *self.peek() == Token::Number(std::f64::consts::E);
        let mut result = self.atom()?;
        if self.eat('^') {
            let bracketed = *self.peek() == Mark('(');
            let exponent = self.nested(Self::signed)?;
            if is_e && !bracketed {
                self.refuse_loose_factor("e^(a b) or e^a * b")?;
            }
            result = if is_e {
                self.apply(Op::Exp, exponent, exponent)
            } else {
                self.apply(Op::Power, result, exponent)
            };
        }
        Ok(self.apply(Op::Multiply, result, Term::Constant(sign)))
    }

    fn atom(&mut self) -> Outcome {
        let missing = self.fail("a number, a letter or a bracket is missing.");
        let Some((position, token)) = self.tokens.pop_if(|token| token.1 != Token::End) else {
            return missing;
        };
        match (token, self.letters) {
            (Token::Number(value), _) => Ok(Term::Constant(value)),
            (Token::Variable(index), _) => {
                self.parsed.dimension = self.parsed.dimension.max(index + 1);
                Ok(Term::Scaled(1.0, index))
            }
            (Token::Letter(name), Letters::Arguments(arguments)) => {
                Ok(arguments[usize::from(name.as_bytes()[0] - b'a')])
            }
            (Token::Letter(name), Letters::Sliders(value)) => {
                if !self.parsed.letters.contains(&name) {
                    self.parsed.letters.push(name.clone());
                }
                Ok(Term::Constant(value(&name)))
            }
            (Token::Function(name), _) => self.call(position, &name),
            (Mark(open @ ('(' | '|')), _) => {
                let inner = self.enclosed(open == '|')?;
                self.expect(if open == '|' { '|' } else { ')' })?;
                Ok(if open == '|' { self.apply(Op::Abs, inner, inner) } else { inner })
            }
            (Mark(FRACTION), _) => {
                let (above, below) = (self.nested(Self::atom)?, self.nested(Self::atom)?);
                Ok(self.apply(Op::Divide, above, below))
            }
            _ => missing,
        }
    }

    fn call(&mut self, position: usize, name: &str) -> Outcome {
        let (mut arguments, mut log_true) = (Vec::new(), false);
        if self.eat('(') {
            arguments.push(self.enclosed(name.contains("_lp"))?);
            while self.eat(',') || self.eat('|') {
                log_true |= self.eat(LOG_TRUE);
                if !log_true {
                    arguments.push(self.enclosed(false)?);
                }
            }
            self.expect(')')?;
        } else {
            arguments.push(self.nested(Self::signed)?);
            self.refuse_loose_factor(&format!("{name}(a b) or {name}(a) * b"))?;
        }
        let named = || FUNCTIONS.iter().filter(|function| function.is_called(name));
        let Some(function) = named().find(|function| function.arguments.len() == arguments.len())
        else {
            let forms: Vec<String> = named().map(Function::signature).collect();
            return Err((position, format!("write {}.", forms.join(" or "))));
        };
        let result = match function.meaning {
            Meaning::Primitive(op) => self.apply(op, arguments[0], arguments[arguments.len() - 1]),
            Meaning::Defined(body) | Meaning::LogDensity(body) => {
                Parser::new(body, self.parsed, Letters::Arguments(&arguments))?.formula()?
            }
        };
        let is_plain_density = function.is_called_as_in_r(name) && !log_true;
        Ok(if is_plain_density { self.apply(Op::Exp, result, result) } else { result })
    }
}

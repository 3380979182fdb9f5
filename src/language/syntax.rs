//! The syntax tree: what a text was read as.

use super::distributions::Distribution;
use super::functions::Function;

/// What a formula gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    /// p, up to a factor.
    Density,
    /// log p, up to a constant.
    LogDensity,
    /// −log p, up to a constant.
    Energy,
}

/// Whether something stands for a density or for its log.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Density,
    Log,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Formula {
    pub form: Form,
    pub body: Node,
    /// The density is zero unless all of these hold.
    pub conditions: Vec<Node>,
    /// The one or two coordinates.
    pub variables: Vec<Name>,
    /// The other names, in the order in which they appear.
    pub letters: Vec<Name>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// As a link spells it: `mu1`, `n`.
    pub key: String,
    /// As it is printed: μ₁, N.
    pub symbol: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Number(f64),
    /// An index into a formula's variables, or a model's mentions.
    Variable(usize),
    /// The key of a letter.
    Letter(String),
    Negative(Box<Node>),
    /// A term that is subtracted is negative, or has a negative first factor.
    Sum(Vec<Node>),
    /// Worked out from left to right.
    Product(Vec<Factor>),
    Power {
        base: Box<Node>,
        exponent: Box<Node>,
    },
    /// `0 < x < 1` means both comparisons.
    Comparison {
        first: Box<Node>,
        rest: Vec<(Relation, Node)>,
    },
    All(Vec<Node>),
    Any(Vec<Node>),
    Choice {
        condition: Box<Node>,
        yes: Box<Node>,
        no: Box<Node>,
    },
    /// The arguments are complete and in the table's order, however they were given.
    Call {
        function: &'static Function,
        arguments: Vec<Node>,
    },
    /// The outcome comes first, then the parameters.
    Density {
        distribution: &'static Distribution,
        arguments: Vec<Node>,
        scale: Scale,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Factor {
    pub divides: bool,
    pub node: Node,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Above,
    AtLeast,
    /// Only a model can say these two.
    Equal,
    Unequal,
}

impl Relation {
    pub fn symbol(self) -> char {
        match self {
            Relation::Below => '<',
            Relation::AtMost => '≤',
            Relation::Above => '>',
            Relation::AtLeast => '≥',
            Relation::Equal => '=',
            Relation::Unequal => '≠',
        }
    }

    pub fn rises(self) -> bool {
        matches!(self, Relation::Below | Relation::AtMost)
    }
}

impl Node {
    pub fn quotient(above: Node, below: Node) -> Self {
        Node::Product(vec![
            Factor { divides: false, node: above },
            Factor { divides: true, node: below },
        ])
    }

    pub fn children(&self) -> Vec<&Node> {
        match self {
            Node::Number(_) | Node::Variable(_) | Node::Letter(_) => Vec::new(),
            Node::Negative(inner) => vec![inner],
            Node::Sum(nodes)
            | Node::All(nodes)
            | Node::Any(nodes)
            | Node::Call { arguments: nodes, .. }
            | Node::Density { arguments: nodes, .. } => nodes.iter().collect(),
            Node::Product(factors) => factors.iter().map(|factor| &factor.node).collect(),
            Node::Power { base, exponent } => vec![base, exponent],
            Node::Comparison { first, rest } => {
                [&**first].into_iter().chain(rest.iter().map(|(_, node)| node)).collect()
            }
            Node::Choice { condition, yes, no } => vec![condition, yes, no],
        }
    }

    /// Whether this node, or any below it, passes the test.
    pub fn has(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.has(test))
    }

    pub fn varies(&self) -> bool {
        self.has(&|node| matches!(node, Node::Variable(_)))
    }

    /// Whether the value is always 1 for true or 0 for false.
    pub fn is_condition(&self) -> bool {
        match self {
            Node::Comparison { .. } => true,
            Node::All(nodes) | Node::Any(nodes) => nodes.iter().all(Node::is_condition),
            Node::Product(factors) => factors.iter().all(Factor::is_indicator),
            _ => false,
        }
    }

    /// The terms of a sum; anything else is its own only term.
    pub fn terms(&self) -> &[Node] {
        if let Node::Sum(terms) = self { terms } else { std::slice::from_ref(self) }
    }

    /// Whether it is written with a minus sign in front.
    pub fn is_negated(&self) -> bool {
        match self {
            Node::Negative(_) => true,
            Node::Product(factors) => matches!(factors[0].node, Node::Negative(_)),
            _ => false,
        }
    }
}

impl Factor {
    pub fn is_indicator(&self) -> bool {
        !self.divides && self.node.is_condition()
    }
}

//! The language of formulas and models: text → syntax tree. A formula goes on to a tape, on which
//! it is evaluated and differentiated. No text is ever run as JavaScript.

mod compile;
mod compiled;
pub mod distributions;
mod features;
pub mod functions;
pub mod letters;
mod log_space;
mod looks;
mod mathml;
mod mistake;
pub mod model;
mod print;
mod read;
pub mod syntax;
mod tape;

pub use compile::BadValue;
pub use compiled::{Compiled, finite_or_outside};
pub use distributions::without_outcomes;
pub use mistake::{Mistake, Reading};
pub use print::Binding;
pub use read::{definition, expression};
pub use syntax::{Form, Formula, Scale};
pub use tape::Op;

impl Formula {
    pub fn read(typed: &str, form: Form) -> Result<Self, Mistake> {
        read::formula(typed, form)
    }

    /// `letter` gives the value of each letter, by its key.
    pub fn compile(&self, letter: &dyn Fn(&str) -> f64) -> Result<Compiled, BadValue> {
        compile::compile(self, letter)
    }
}

impl model::Model {
    pub fn read(typed: &str) -> Result<Self, Mistake> {
        read::model(typed)
    }
}

//! The language of formulas: text → syntax tree → tape. A formula is evaluated and differentiated
//! here, and never run as JavaScript.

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
mod print;
mod read;
pub mod syntax;
mod tape;

pub use compile::BadValue;
pub use compiled::Compiled;
pub use mistake::{Mistake, Reading};
pub use syntax::{Form, Formula, Scale};

impl Formula {
    pub fn read(typed: &str, form: Form) -> Result<Self, Mistake> {
        read::formula(typed, form)
    }

    /// `letter` gives the value of each letter, by its key.
    pub fn compile(&self, letter: &dyn Fn(&str) -> f64) -> Result<Compiled, BadValue> {
        compile::compile(self, letter)
    }
}

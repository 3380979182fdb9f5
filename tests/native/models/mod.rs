mod data;
mod densities;
mod estimates;
mod mistakes;
mod properties;
mod sampling;
mod settings;

use crate::support::*;
use mcmc_lab::density::Density;
use mcmc_lab::import;
use mcmc_lab::language::model::Model;
use mcmc_lab::model::{DataTable, Posterior};
use mcmc_lab::task::finish;
use std::sync::Arc;

pub fn query(model: &str, data: &str) -> String {
    format!("model={}&data={}", encoded(model), encoded(data))
}

pub fn table(data: &str) -> DataTable {
    if data.is_empty() {
        DataTable::default()
    } else {
        finish(import::data::read(data)).unwrap_or_else(|why| panic!("{data:?}: {why}"))
    }
}

pub fn posterior(model: &str, data: &str) -> Posterior {
    let read = Model::read(model).and_then(|read| Posterior::new(Arc::new(read), &table(data)));
    read.unwrap_or_else(|mistake| panic!("{model}: {}", mistake.reason))
}

/// Against central differences, refined once by Richardson's rule.
#[track_caller]
pub fn assert_gradient(posterior: &Posterior, x: &[f64], what: &str) {
    let mut gradient = vec![0.0; x.len()];
    let value = posterior.gradient(x, &mut gradient);
    assert_eq!(value, posterior.log_p(x), "{what}");
    for (axis, slope) in gradient.into_iter().enumerate() {
        let difference = |step: f64| {
            let at = |shift: f64| {
                posterior.log_p(&[&x[..axis], &[x[axis] + shift], &x[axis + 1..]].concat())
            };
            (at(step) - at(-step)) / (2.0 * step)
        };
        let expected = (4.0 * difference(5e-6) - difference(1e-5)) / 3.0;
        let allowed = 1e-6 * (1.0 + expected.abs()) + 1e-9 * value.abs();
        assert!(
            (slope - expected).abs() < allowed,
            "{what}, axis {axis} at {x:?}: {slope} is not {expected}"
        );
    }
}

//! Writes a model as Stan, with its log-density and gradient at a few points to check that by.
//!
//! `cargo run --example to_stan MODEL [TABLE]` prints JSON.

use mcmc_lab::density::Density;
use mcmc_lab::sampler::noise::{Noise, Stream};
use mcmc_lab::{Lab, Settings};
use serde_json::{Value, json};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut changes = Vec::new();
    for (key, path) in ["model", "data"].into_iter().zip(std::env::args().skip(1)) {
        changes.push((key.into(), Some(String::from_utf8_lossy(&std::fs::read(path)?).into())));
    }
    let lab =
        Settings::default().with(&changes).and_then(Lab::new).map_err(|error| error.message)?;
    let posterior = lab.rows()[0].posterior().ok_or("give the file of a model")?;
    let (export, dimension, mut noise) =
        (posterior.to_stan()?, posterior.dimension(), Stream::new(1, 0));
    let point = |_| {
        let x: Vec<f64> = (0..dimension).map(|_| 2.0 * noise.uniform() - 1.0).collect();
        let mut gradient = vec![0.0; dimension];
        json!({ "logDensity": posterior.gradient(&x, &mut gradient), "gradient": gradient, "unconstrained": x })
    };
    let (points, data): (Vec<Value>, Value) =
        ((0..6).map(point).collect(), serde_json::from_str(&export.data)?);
    println!(
        "{:#}",
        json!({ "program": export.program, "data": data, "names": export.names[..dimension], "points": points })
    );
    Ok(())
}

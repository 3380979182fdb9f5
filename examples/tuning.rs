//! Estimated against exact efficiency for a few step sizes: `cargo run --release --example tuning`.

use mcmc_lab::Lab;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut lab = Lab::open("target=normal&compare=step:0.5,2.4,10")?;
    lab.advance(99_999);
    for row in 0..lab.rows().len() {
        let (stats, exact) = (lab.stats(row), lab.exact(row));
        let exact_ess = stats.draws as f64 / exact.autocorrelation_time?;
        println!("{}: ESS {:.0}, exact {exact_ess:.0}", lab.rows()[row].label, stats.ess[0]?);
    }
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}

//! A floor for the autocorrelation time that comes from the target and the size of the moves.
//!
//! A slow chain makes rare, long trips into a heavy tail. A run that happens to have made none is
//! both too narrow and too sure of itself, and its own autocorrelations cannot show that.

/// How much longer a trip beyond the last bin may take than it would in an exponential tail.
const HEAVY_TAIL: f64 = 4.0;

/// The autocorrelation time of a standardised score under a diffusion that has the true marginal
/// and the given mean squared move s², in bin widths: 4/s² ∫ G²/π − 1, where G(x) = ∫ˣ score · π.
pub fn diffusion_time(score: &[f64], mass: &[f64], squared_move: f64) -> f64 {
    let last = mass.len() - 1;
    // Valleys are filled in, because a chain may leap over them.
    let mut highest_beyond = vec![0.0; mass.len()];
    for slot in (1..last).rev() {
        highest_beyond[slot] = mass[slot].max(highest_beyond[slot + 1]);
    }
    let (mut flux, mut highest, mut integral) = (score[0] * mass[0], 0.0, 0.0);
    for slot in 1..last {
        highest = mass[slot].max(highest);
        let middle = flux + 0.5 * score[slot] * mass[slot];
        integral += middle * middle / (highest.min(highest_beyond[slot]) + 1e-9);
        flux += score[slot] * mass[slot];
    }
    for (tail, edge) in [(0, 1), (last, last - 1)] {
        let reach = mass[tail] / (mass[edge] + 1e-9);
        integral += HEAVY_TAIL * (score[tail] * reach).powi(2) * mass[tail];
    }
    4.0 * integral / squared_move - 1.0
}

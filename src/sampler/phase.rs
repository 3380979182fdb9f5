//! A point with a momentum, and the leapfrog step that all the gradient samplers take.

use super::State;
use super::noise::Noise;
use crate::math;

/// An energy error above this is a divergence, as in Stan.
const DIVERGENCE: f64 = 1000.0;

#[derive(Clone)]
pub struct Phase {
    pub x: Vec<f64>,
    pub momentum: Vec<f64>,
    /// Of log p, so still to be multiplied by β. Like the momentum, it is in the metric's variables.
    pub gradient: Vec<f64>,
    /// Room for the gradient in the target's own, where there is a metric.
    slopes: Vec<f64>,
    pub log_pi: f64,
    pub kinetic: f64,
}

impl Phase {
    pub fn at(state: &State) -> Self {
        let mut gradient = vec![0.0; state.x.len()];
        state.target.density.gradient(&state.x, &mut gradient);
        if let Some(metric) = &state.metric {
            let slopes = std::mem::replace(&mut gradient, vec![0.0; state.x.len()]);
            metric.add_times::<true>(&mut gradient, 1.0, &slopes);
        }

        Self {
            x: state.x.clone(),
            momentum: vec![0.0; gradient.len()],
            gradient,
            slopes: Vec::new(),
            log_pi: state.log_pi,
            kinetic: 0.0,
        }
    }

    pub fn energy(&self) -> f64 {
        self.kinetic - self.log_pi
    }

    /// Past the last such point, a diverging path flies off, and says nothing of where it went wrong.
    pub fn is_on_course_from(&self, start: &Self) -> bool {
        self.energy() - start.energy() < 3.0
    }

    /// Leaving the support counts too.
    pub fn has_diverged_from(&self, start: &Self) -> bool {
        let error = self.energy() - start.energy();
        error > DIVERGENCE || error.is_nan()
    }

    pub fn has_left_support(&self) -> bool {
        !self.log_pi.is_finite()
    }

    pub fn refresh_momentum(&mut self, state: &mut State) {
        state.noise.normals(&mut self.momentum);
        self.kinetic = 0.5 * math::dot(&self.momentum, &self.momentum);
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        math::copy(&mut self.x, &other.x);
        math::copy(&mut self.momentum, &other.momentum);
        math::copy(&mut self.gradient, &other.gradient);
        (self.log_pi, self.kinetic) = (other.log_pi, other.kinetic);
    }

    /// A negative `step` goes back in time.
    #[inline(always)]
    pub fn leapfrog(&mut self, state: &mut State, step: f64) {
        if state.metric.is_some() {
            return self.leapfrog_by_metric(state, step);
        }
        let (beta, dimension) = (state.target.beta, self.x.len());
        let (x, momentum, gradient) =
            (&mut self.x[..], &mut self.momentum[..dimension], &mut self.gradient[..dimension]);
        let half = 0.5 * step * beta;
        for axis in 0..dimension {
            momentum[axis] += half * gradient[axis];
            x[axis] += step * momentum[axis];
        }
        self.log_pi = beta * state.target.density.gradient(x, gradient);
        let mut squares = 0.0;
        for axis in 0..dimension {
            momentum[axis] += half * gradient[axis];
            squares += momentum[axis] * momentum[axis];
        }
        self.kinetic = 0.5 * squares;
        state.evaluations += 1;
    }

    #[inline(never)]
    fn leapfrog_by_metric(&mut self, state: &mut State, step: f64) {
        let (Some(metric), beta) = (&state.metric, state.target.beta) else { return };
        let half = 0.5 * step * beta;
        if self.slopes.is_empty() {
            self.slopes = self.gradient.clone();
        }
        math::add_scaled(&mut self.momentum, half, &self.gradient);
        metric.add_times::<false>(&mut self.x, step, &self.momentum);
        self.log_pi = beta * state.target.density.gradient(&self.x, &mut self.slopes);
        self.gradient.fill(0.0);
        metric.add_times::<true>(&mut self.gradient, 1.0, &self.slopes);
        math::add_scaled(&mut self.momentum, half, &self.gradient);

        self.kinetic = 0.5 * math::dot(&self.momentum, &self.momentum);
        state.evaluations += 1;
    }

    /// Draws where the momentum would carry it in so long a time.
    pub fn sketch_heading(&self, state: &mut State, label: &'static str, time: f64) {
        let Some(sketch) = &mut state.sketch else { return };
        let mut velocity = self.momentum.clone();
        if let Some(metric) = &state.metric {
            velocity.fill(0.0);
            metric.add_times::<false>(&mut velocity, 1.0, &self.momentum);
        }
        sketch.arrow(label, &self.x, time, &velocity);
    }
}

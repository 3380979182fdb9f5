//! Turns the time between frames into steps.

use super::dom::now;
use crate::lab::Lab;
use crate::run::Inspection;
use crate::settings::Key;

/// At this speed or below, each step is acted out.
const ACTING_SPEED: f64 = 5.0;
/// How long a step taken by hand is acted out, in milliseconds.
const ACT: f64 = 1500.0;
/// The bare page opens with so many steps of this many milliseconds, and then doubles its speed
/// in each period until it is the usual one.
const OPENING_STEPS: f64 = 3.0;
const OPENING_STEP: f64 = 2300.0;
const DOUBLING: f64 = 380.0;
/// The sizes of log ratio at which both of a step's heights can be seen, and told apart.
const TELLING: std::ops::Range<f64> = 0.4..2.3;

/// A replay of more seconds than this shows its progress, and Pause stops it.
pub const NOTICED: f64 = 0.5;

#[derive(Default)]
pub struct Pace {
    /// The part of a step that time has already paid for.
    owed: f64,
    /// About as many steps as fit in half a millisecond.
    chunk: u64,
    /// How much of a step taken by hand is still to be acted out.
    unacted: f64,
    /// The milliseconds of the slow opening so far, while it lasts.
    opening: Option<f64>,
}

impl Pace {
    /// New settings may make a step far dearer.
    pub fn forget_cost(&mut self) {
        self.chunk = 0;
    }

    pub fn open_slowly(&mut self) {
        // The first step comes at once, since until then there is nothing to watch.
        (self.opening, self.owed) = (Some(0.0), 0.999);
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// True if it was still going on.
    pub fn end_opening(&mut self) -> bool {
        self.opening.take().is_some()
    }

    /// In steps a second.
    fn speed(&self, lab: &Lab) -> f64 {
        let slowed = |time: f64| {
            let doublings = (time - OPENING_STEPS * OPENING_STEP).max(0.0) / DOUBLING;
            1000.0 / OPENING_STEP * doublings.exp2()
        };
        lab.settings().number(Key::Speed).min(self.opening.map_or(1e12, slowed))
    }

    pub fn act_from(&mut self, phase: f64) {
        self.unacted = 1.0 - phase;
    }

    /// Whether there is anything for Pause to stop.
    pub fn is_running(lab: &Lab) -> bool {
        Self::is_playing(lab) || lab.seconds_behind() > NOTICED
    }

    pub fn is_playing(lab: &Lab) -> bool {
        !lab.settings().is_set(Key::Paused) && lab.run().room() > 0
    }

    pub fn phase(&self, lab: &Lab) -> Option<f64> {
        if lab.loaded().is_some() {
            return None;
        }
        let is_slow = self.speed(lab) <= ACTING_SPEED;
        match Self::is_playing(lab) {
            true => is_slow.then_some(self.owed),
            false => (is_slow || lab.settings().is_set(Key::Inspect)).then_some(1.0 - self.unacted),
        }
    }

    /// Moves time on. True if the picture has changed.
    pub fn tick(&mut self, lab: &mut Lab, elapsed: f64, deadline: f64) -> bool {
        if lab.backlog() > 0 {
            self.take(lab, lab.backlog(), deadline, Lab::catch_up);
            return true;
        }
        if !Self::is_playing(lab) {
            let is_acting = self.unacted > 0.0;
            self.unacted = (self.unacted - elapsed / ACT).max(0.0);
            return is_acting;
        }
        self.unacted = 0.0;
        // Steps that do not fit in the frame are dropped, not owed: a slow machine runs slower.
        self.owed += self.speed(lab) * elapsed / 1000.0;
        let is_slowed = self.speed(lab) < lab.settings().number(Key::Speed);
        self.opening = self.opening.filter(|_| is_slowed).map(|time| time + elapsed);
        let steps = (self.owed as u64).min(lab.run().room());
        self.owed = self.owed.fract();
        self.take(lab, steps, deadline, Lab::advance);
        if steps > 0 && self.opening.is_some_and(|time| time < (OPENING_STEPS - 0.5) * OPENING_STEP)
        {
            pass_dull_steps(lab);
        }
        steps > 0 || elapsed > 0.0 && self.phase(lab).is_some()
    }

    pub fn take(
        &mut self,
        lab: &mut Lab,
        mut steps: u64,
        deadline: f64,
        advance: fn(&mut Lab, u64),
    ) {
        let mut before = now();
        while steps > 0 {
            while !lab.rehearse() {
                if now() > deadline {
                    return;
                }
            }
            let chunk = if lab.run().is_dear() { 1 } else { self.chunk.clamp(1, steps) };
            advance(lab, chunk);
            steps -= chunk;
            let after = now();
            self.chunk = match after - before {
                ..0.3 => self.chunk.max(2 * chunk),
                1.5.. => chunk / 2,
                _ => chunk,
            };
            if 2.0 * after - before > deadline {
                break;
            }
            before = after;
        }
    }
}

/// A short step, or one between two like heights, teaches little, so the opening does not dwell on it.
fn pass_dull_steps(lab: &mut Lab) {
    let usual = lab.settings_of(0).options().step();
    let is_dull = |latest: Inspection| {
        (latest.candidate[0] - latest.from[0]).abs() < usual
            || !TELLING.contains(&latest.step.log_ratio.abs())
    };
    while lab.rows()[0].process.inspect().is_some_and(is_dull) {
        lab.advance(1);
    }
}

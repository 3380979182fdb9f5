//! What would help. Nothing is advised that was not first tried, on other seeds, and seen to work.

use super::findings::{Departure, Finding, missed_mode};
use crate::density::Density;
use crate::lab::{Plan, PlannedRow};
use crate::run::Run;
use crate::run::pilot::evaluation_cost;
use crate::sampler::Setting;
use crate::settings::{Change, Key, Settings, change};
use crate::task::Effort;
use crate::text;

/// A trial counts this many draws in each of so many runs, unless they are very dear.
const DRAWS: u64 = 4000;
const SEEDS: [i64; 3] = [1_000_003, 1_000_033, 1_000_037];
const MOST_WORK: u64 = 100_000_000;
/// A chain that fares no worse than this in a trial needs only time.
const SOUND: f64 = 0.13;
/// A change must leave no more than this share of the trouble; less, if the chain is still unsound.
const CLEARLY_BETTER: f64 = 0.67;
const FAR_BETTER: f64 = 0.5;

/// How some settings fared on the trial seeds.
#[derive(Clone, Copy)]
struct Outcome {
    /// Of the worst histogram, or of the worst mean where the truth is not known, and more for
    /// paths that diverge.
    error: f64,
    misses_mode: bool,
}

impl Outcome {
    fn is_sound(self) -> bool {
        !self.misses_mode && self.error < SOUND
    }

    fn improves_on(self, now: Self) -> bool {
        let is_usable = self.error < 2.0 * SOUND;
        let bar = now.error * if is_usable { CLEARLY_BETTER } else { FAR_BETTER };
        !self.misses_mode && (self.error < bar || now.misses_mode && is_usable)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Trouble {
    misses_mode: bool,
    diverges: bool,
    starts_far_out: bool,
}

impl Trouble {
    /// `None` if there is nothing that a setting could mend.
    pub fn of(findings: &[Finding]) -> Option<Self> {
        let mut trouble = None;
        for finding in findings {
            match finding {
                Finding::OutOfReach { .. }
                | Finding::Reducible
                | Finding::Periodic { .. }
                | Finding::UnknownTruth { .. } => {}
                Finding::MissedMode { .. } => {
                    trouble.get_or_insert(Self::default()).misses_mode = true
                }
                Finding::Divergences { .. } => {
                    trouble.get_or_insert(Self::default()).diverges = true
                }
                Finding::OffTarget { departure: Departure::Start { .. }, .. } => {
                    trouble.get_or_insert(Self::default()).starts_far_out = true;
                }
                _ => _ = trouble.get_or_insert(Self::default()),
            }
        }
        trouble
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Advice {
    Step(f64),
    GlobalWidth(f64),
    TargetAcceptance(f64),
    WarmUp(u64),
    DeeperTrees,
    HotterLadder {
        hottest: f64,
        replicas: u64,
    },
    BurnIn(u64),
    /// With the step fitted to it; and for tempering, perhaps a longer ladder.
    Sampler {
        name: &'static str,
        step: f64,
        ladder: Option<(f64, u64)>,
    },
    RunLonger,
    NothingHelps,
}

impl Advice {
    pub fn changes(&self) -> Vec<Change> {
        let number = |key: Key, value: f64| change(key, &text::exact(value));
        let ladder = |(hottest, replicas): (f64, u64)| {
            [number(Key::Hottest, hottest), number(Key::Replicas, replicas as f64)]
        };
        match *self {
            Self::Step(step) => vec![number(Key::Step, step)],
            Self::GlobalWidth(width) => vec![number(Key::GlobalSd, width)],
            Self::TargetAcceptance(rate) => vec![number(Key::TargetAcceptance, rate)],
            Self::WarmUp(draws) => vec![number(Key::WarmUp, draws as f64)],
            Self::DeeperTrees => vec![change(Key::MaxDepth, "10")],
            Self::HotterLadder { hottest, replicas } => ladder((hottest, replicas)).to_vec(),
            Self::BurnIn(draws) => vec![number(Key::BurnIn, draws as f64)],
            Self::Sampler { name, step, ladder: longer } => {
                let sampler = [change(Key::Sampler, name), number(Key::Step, step)];
                sampler.into_iter().chain(longer.into_iter().flat_map(ladder)).collect()
            }
            Self::RunLonger | Self::NothingHelps => Vec::new(),
        }
    }
}

/// `fixed` is the key that a comparison holds, and which therefore cannot be changed.
pub async fn advise(row: PlannedRow, trouble: Trouble, fixed: Option<Key>) -> Advice {
    let (mut settings, rows) = (row.settings.clone(), [row]);
    [Key::Compare, Key::Draws].into_iter().for_each(|key| settings.unset(key));
    let Ok(settings) = settings.with(&[change(Key::Rng, "default")]) else {
        return Advice::NothingHelps;
    };
    let bench = Bench { settings, rows };
    if trouble.starts_far_out
        && let Some(draws) = bench.way_in().await
    {
        return Advice::BurnIn(draws);
    }
    let Some(now) = bench.trial(&[]).await else { return Advice::NothingHelps };
    let own = bench.own_settings().await;
    if let Some(advice) = bench.best_of(own, now).await {
        return advice;
    } else if now.is_sound() && !trouble.diverges || !bench.settings.has_density() {
        return Advice::RunLonger;
    } else if fixed == Some(Key::Sampler) || bench.settings.is_set(Key::Walkers) {
        return Advice::NothingHelps;
    }
    let others = bench.other_samplers(trouble).await;
    bench.best_of(others, now).await.unwrap_or(Advice::NothingHelps)
}

/// One row's settings, on their own, to try changes on.
struct Bench {
    settings: Settings,
    rows: [PlannedRow; 1],
}

impl Bench {
    async fn plan(&self, changes: &[Change]) -> Option<Plan> {
        let mut settings = self.settings.with(changes).ok()?;
        settings.unset(Key::Walkers);
        Plan::draft(&settings, None, &self.rows).ok()?.completed().await.ok()
    }

    /// Runs until it has this many draws, or has done its share of the work.
    async fn extend(&self, run: &mut Run, draws: u64) {
        let of_model = self.rows[0].fitting().map(|fitting| evaluation_cost(&*fitting.posterior));
        let cost = self.rows[0]
            .target()
            .map(|target| evaluation_cost(&*target.density))
            .or(of_model)
            .unwrap_or(100);
        let mut effort = Effort::default();
        while run.length() < draws && run.rows[0].process.evaluations() * (cost as u64) < MOST_WORK
        {
            let before = run.rows[0].process.evaluations();
            let affordable = run.length() * 100_000 / (before * cost as u64);
            run.advance(affordable.clamp(1, run.length()).min(draws - run.length()));
            effort.spend((run.rows[0].process.evaluations() - before) as usize * cost).await;
        }
    }

    async fn trial(&self, changes: &[Change]) -> Option<Outcome> {
        let (mut plan, mut total) = (self.plan(changes).await?, 0.0);
        let mut misses_mode = false;
        for seed in SEEDS {
            plan.rows[0].settings.set_number(Key::Seed, seed as f64);
            plan.rows[0].settings.set_number(Key::BurnIn, 0.0);
            // Together, chains that are each trapped in a mode of their own would look sound. But a
            // model has no truth, and only its chains' disagreement can show that they are trapped.
            if !self.settings.is_model() {
                plan.rows[0].settings.set_number(Key::Chains, 1.0);
            }
            let mut run = plan.start().ok()?;
            let length = run.rows[0].draws().skip + DRAWS / run.rows[0].draws().chains.len() as u64;
            self.extend(&mut run, length).await;
            let (row, mut worst) = (&run.rows[0], 0f64);
            for axis in 0..row
                .posterior()
                .map_or(row.draws().columns.len(), |posterior| posterior.dimension())
            {
                let error = match row.distance(axis) {
                    Ok(distance) => distance,
                    Err(_) => crate::diagnostics::ess_mean(&row.draws().kept(axis))
                        .await
                        .map_or(1.0, |ess| ess.sqrt().recip()),
                };
                worst = worst.max(error);
            }
            let divergent = (row.draws().divergences() - row.draws().exits()) as f64
                / row.process.steps().max(1) as f64;
            total += worst + (10.0 * divergent).min(1.0);
            misses_mode |= missed_mode(row).is_some();
        }
        Some(Outcome { error: total / SEEDS.len() as f64, misses_mode })
    }

    /// The first that makes the chain sound; or else the best, if that is clearly better than now.
    async fn best_of(&self, candidates: Vec<Advice>, now: Outcome) -> Option<Advice> {
        let (mut best, mut least_error) = (None, f64::INFINITY);
        for advice in candidates {
            let Some(outcome) = self.trial(&advice.changes()).await else { continue };
            if outcome.improves_on(now) && outcome.is_sound() {
                return Some(advice);
            } else if outcome.improves_on(now) && outcome.error < least_error {
                (best, least_error) = (Some(advice), outcome.error);
            }
        }
        best
    }

    /// A round number of draws, well past the first that lies in the bulk of every coordinate.
    async fn way_in(&self) -> Option<u64> {
        let mut run = self.plan(&[]).await?.start().ok()?;
        self.extend(&mut run, DRAWS).await;
        let (chain, target) = (&run.rows[0].draws().chains[0], self.rows[0].target()?);
        let is_in =
            |(axis, x): (usize, &f64)| (target.bulk(axis).0..=target.bulk(axis).1).contains(x);
        let arrival = chain.kept().find(|&draw| chain.point(draw).iter().enumerate().all(is_in))?;
        Some(text::round_to_digits(2.0 * arrival as f64 + 10.0, 1) as u64)
            .filter(|&draws| draws > run.rows[0].draws().skip)
    }

    async fn own_settings(&self) -> Vec<Advice> {
        let (settings, mut all) = (&self.settings, Vec::new());
        let (Some(target), Some(pilot)) = (self.rows[0].target(), self.rows[0].pilot()) else {
            return self.tuning();
        };
        if settings.uses_step() && !pilot.tunes_itself() {
            let (best, now) = (pilot.fit().await.best, settings.number(Key::Step));
            all.extend((best / now > 1.2 || now / best > 1.2).then_some(Advice::Step(best)));
            if settings.sampler_uses(Setting::Leapfrog) {
                all.push(Advice::Step(text::round_to_digits(best.min(now) / 3.0, 2)));
            }
        }
        // A leap between modes may be too rare for the pilot to have seen.
        let bulks = (0..target.dimension().min(2)).map(|axis| target.bulk(axis));
        let (span, reach) = bulks.fold((0f64, 0f64), |(span, reach), (low, high)| {
            (span.max(high - low), reach.max(high).max(-low))
        });
        if settings.uses_step() && settings.sampler_uses(Setting::Proposal) {
            all.push(Advice::Step(text::round_to_digits(0.7 * span, 2)));
        }
        if settings.proposal_is("global") || settings.proposal_is("mixed") {
            all.push(Advice::GlobalWidth(text::round_to_digits(0.7 * reach, 2)));
        }
        all.extend(self.tuning());
        all
    }

    /// The changes that need no knowledge of the target.
    fn tuning(&self) -> Vec<Advice> {
        let (settings, mut all) = (&self.settings, Vec::new());
        if settings.sampler_uses(Setting::MaxDepth) && settings.count(Key::MaxDepth) < 10 {
            all.push(Advice::DeeperTrees);
        }
        if settings.sampler_uses(Setting::WarmUp) && settings.count(Key::WarmUp) < 1000 {
            all.push(Advice::WarmUp(1000));
        }
        if settings.sampler_uses(Setting::TargetAcceptance) {
            let higher = [0.95, 0.99]
                .into_iter()
                .filter(|&rate| rate > settings.number(Key::TargetAcceptance));
            all.extend(higher.map(Advice::TargetAcceptance));
        }
        if settings.sampler_uses(Setting::WarmUp) && settings.count(Key::WarmUp) < 10_000 {
            all.push(Advice::WarmUp(10_000));
        }
        if settings.sampler_uses(Setting::Hottest) {
            let hotter =
                LADDERS.into_iter().filter(|ladder| ladder.0 < settings.number(Key::Hottest));
            all.extend(
                hotter.map(|(hottest, replicas)| Advice::HotterLadder { hottest, replicas }),
            );
        }
        all
    }

    async fn other_samplers(&self, trouble: Trouble) -> Vec<Advice> {
        let choices: Vec<(&'static str, Option<(f64, u64)>)> = if trouble.misses_mode {
            LADDERS.map(|ladder| ("tempering", Some(ladder))).to_vec()
        } else if self.settings.is_model() {
            vec![("nuts", None)]
        } else {
            vec![
                ("nuts", None),
                ("adaptive", None),
                ("slice", None),
                ("differential-evolution", None),
            ]
        };
        let mut all = Vec::new();
        for (name, ladder) in
            choices.into_iter().filter(|choice| choice.0 != self.settings.text(Key::Sampler))
        {
            if let Some(plan) =
                self.plan(&[change(Key::Sampler, name), change(Key::Step, "auto")]).await
            {
                all.push(Advice::Sampler {
                    name,
                    step: plan.rows[0].settings.number(Key::Step),
                    ladder,
                });
            }
        }
        all
    }
}

/// The hottest rung, and how many rungs it takes to get there.
const LADDERS: [(f64, u64); 3] = [(0.03, 5), (0.002, 8), (0.0001, 12)];

//! From settings to what a sampler is told.

use crate::sampler::{Local, Options, Proposal, SamplerKind, hop};
use crate::settings::{Key, Settings};

/// What moves the chains under these settings.
pub fn sampler_kind(settings: &Settings) -> &'static SamplerKind {
    if settings.target_is("finite") { &hop::KIND } else { settings.sampler() }
}

pub fn options(settings: &Settings) -> Options {
    let (local, global_share) = match settings.text(Key::Proposal) {
        "uniform" => (Local::Uniform, 0.0),
        "global" => (Local::Gaussian, 1.0),
        "mixed" => (Local::Gaussian, settings.number(Key::JumpRate)),
        _ => (Local::Gaussian, 0.0),
    };
    let (step, global_sd) = (settings.number(Key::Step), settings.number(Key::GlobalSd));
    Options {
        proposal: Proposal { local, step, global_sd, global_share },
        leapfrog: settings.count(Key::Leapfrog),
        target_acceptance: settings.number(Key::TargetAcceptance),
        max_depth: settings.count(Key::MaxDepth) as usize,
        replicas: settings.count(Key::Replicas) as usize,
        hottest: settings.number(Key::Hottest),
        warm_up: if settings.sampler_uses(Key::WarmUp) { settings.count(Key::WarmUp) } else { 0 },
    }
}

/// The proposal, if the sampler is Metropolis-Hastings.
pub fn proposal(settings: &Settings) -> Option<Proposal> {
    settings.sampler_uses(Key::Proposal).then(|| options(settings).proposal)
}

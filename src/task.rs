//! Long calculations are `async` functions that call [`breathe`] every fraction of a millisecond.
//! The page polls them between frames; a script runs the same code to the end with [`finish`].

use std::cell::Cell;
use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Gives the caller a chance to draw a frame.
pub async fn breathe() {
    let mut rested = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut rested, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await
}

/// The operations between two breaths. Each takes about a nanosecond.
const BREATH: usize = 200_000;

/// Breathes once for every so much arithmetic, in loops whose rounds vary in cost.
#[derive(Default)]
pub struct Effort(usize);

impl Effort {
    pub async fn spend(&mut self, operations: usize) {
        self.0 += operations;
        while self.0 > BREATH {
            self.0 -= BREATH;
            breathe().await;
        }
    }
}

/// Like [`Effort`], for work that is counted in one place and rested from in others, and that has
/// an allowance. It reads no clock, so a result never depends on the machine.
pub struct Meter {
    since_breath: Cell<usize>,
    left: Cell<usize>,
}

impl Meter {
    pub fn new(allowance: usize) -> Self {
        Self { since_breath: Cell::new(0), left: Cell::new(allowance) }
    }

    pub fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    #[inline(always)]
    pub fn count(&self, operations: usize) {
        self.since_breath.set(self.since_breath.get().saturating_add(operations));
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() <= self.since_breath.get()
    }

    /// Takes a breath for every one that is due, so that counting breaths measures the work.
    pub async fn rest(&self) {
        while self.since_breath.get() > BREATH {
            self.since_breath.set(self.since_breath.get() - BREATH);
            self.left.set(self.left.get().saturating_sub(BREATH));
            breathe().await;
        }
    }
}

/// Runs a calculation to its end.
pub fn finish<T>(calculation: impl Future<Output = T>) -> T {
    let mut calculation = pin!(calculation);
    loop {
        if let Poll::Ready(result) = poll(calculation.as_mut()) {
            return result;
        }
    }
}

fn poll<T>(calculation: Pin<&mut dyn Future<Output = T>>) -> Poll<T> {
    calculation.poll(&mut Context::from_waker(Waker::noop()))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Idle,
    Renewing,
    /// Running, with no earlier result to show meanwhile.
    Awaited,
}

/// A calculation in progress, and the latest result of its kind.
pub struct Job<T> {
    running: Option<Pin<Box<dyn Future<Output = T>>>>,
    pub result: Option<T>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, result: None }
    }
}

impl<T> Job<T> {
    pub fn start(&mut self, calculation: impl Future<Output = T> + 'static) {
        self.running = Some(Box::pin(calculation));
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn was_started(&self) -> bool {
        self.is_running() || self.result.is_some()
    }
}

/// A job, whatever its result.
pub trait Task {
    fn urgency(&self) -> Urgency;

    /// Works until the next breath, and says if that brought a new result. `None` when idle.
    fn work(&mut self) -> Option<bool>;
}

impl<T> Task for Job<T> {
    fn urgency(&self) -> Urgency {
        match (&self.running, &self.result) {
            (None, _) => Urgency::Idle,
            (_, Some(_)) => Urgency::Renewing,
            (_, None) => Urgency::Awaited,
        }
    }

    fn work(&mut self) -> Option<bool> {
        let Poll::Ready(result) = poll(self.running.as_mut()?.as_mut()) else { return Some(false) };
        *self = Self { running: None, result: Some(result) };
        Some(true)
    }
}

/// Calculations of one kind that are done in order. Each result is there as soon as it is found.
pub struct Batch<T> {
    waiting: VecDeque<Pin<Box<dyn Future<Output = T>>>>,
    results: Vec<Option<T>>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), results: Vec::new() }
    }
}

impl<T> Batch<T> {
    /// Earlier results stand until theirs replace them.
    pub fn start<F: Future<Output = T> + 'static>(
        &mut self,
        calculations: impl Iterator<Item = F>,
    ) {
        self.waiting = calculations.map(|calculation| Box::pin(calculation) as _).collect();
        self.results.resize_with(self.waiting.len(), || None);
    }

    pub fn cancel(&mut self) {
        self.waiting.clear();
    }

    pub fn is_running(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.results.get(index)?.as_ref()
    }

    /// The result that comes last, and so is the oldest. `None` until every one is there.
    pub fn last(&self) -> Option<&T> {
        self.results.last()?.as_ref()
    }

    /// Empty until every one is there.
    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.results.iter().flatten().filter(|_| self.last().is_some())
    }

    pub fn found(&self) -> usize {
        self.results.iter().flatten().count()
    }
}

impl<T> Task for Batch<T> {
    fn urgency(&self) -> Urgency {
        match (self.is_running(), self.last()) {
            (false, _) => Urgency::Idle,
            (true, Some(_)) => Urgency::Renewing,
            (true, None) => Urgency::Awaited,
        }
    }

    fn work(&mut self) -> Option<bool> {
        let index = self.results.len() - self.waiting.len();
        let Poll::Ready(result) = poll(self.waiting.front_mut()?.as_mut()) else {
            return Some(false);
        };
        self.waiting.pop_front();
        self.results[index] = Some(result);
        Some(true)
    }
}

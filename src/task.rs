//! Long calculations are `async` functions that call [`breathe`] every fraction of a millisecond.
//! The page polls them between frames; a script runs the same code to the end with [`finish`].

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

/// Breathes once for every so much arithmetic, in loops whose rounds vary in cost.
#[derive(Default)]
pub struct Effort(usize);

impl Effort {
    pub async fn spend(&mut self, operations: usize) {
        self.0 += operations;
        if self.0 > 200_000 {
            self.0 = 0;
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

    pub fn urgency(&self) -> Urgency {
        match (&self.running, &self.result) {
            (None, _) => Urgency::Idle,
            (_, Some(_)) => Urgency::Renewing,
            (_, None) => Urgency::Awaited,
        }
    }

    /// Works until the next breath, and says if that brought a new result. `None` when idle.
    pub fn work(&mut self) -> Option<bool> {
        let Poll::Ready(result) = poll(self.running.as_mut()?.as_mut()) else { return Some(false) };
        *self = Self { running: None, result: Some(result) };
        Some(true)
    }
}

//! A user's changes of settings: a draft may be previewed, and is then committed or cancelled.
//! Whatever was committed can be undone.

use super::Lab;
use crate::settings::{Change, Error, Key, Settings, change};

const MOST_UNDONE: usize = 200;
/// These say how a run is being watched, so they are neither undone nor restored.
const TRANSPORT: [Key; 3] = [Key::Paused, Key::Inspect, Key::At];

struct Snapshot {
    settings: Settings,
    length: u64,
    has_own_step: bool,
}

impl Snapshot {
    fn of(lab: &Lab) -> Self {
        Self {
            settings: lab.settings.clone(),
            length: lab.length(),
            has_own_step: lab.has_own_step,
        }
    }

    fn differs_from(&self, lab: &Lab) -> bool {
        let is_transport = |change: &Change| TRANSPORT.iter().any(|key| key.name() == change.0);
        !self.settings.changes_to(&lab.settings).iter().all(is_transport)
    }

    fn restore(self, lab: &mut Lab) {
        // A lesson's stage sets these too, and so takes them back with it.
        let is_same = |key: Key| self.settings.get(key) == lab.settings.get(key);
        let watching = if is_same(Key::Lesson) && is_same(Key::Stage) {
            &lab.settings
        } else {
            &self.settings
        };
        let transport = TRANSPORT.map(|key| change(key, &watching.get(key).text()));
        // These settings have run before, so they cannot be refused.
        _ = self.settings.with(&transport).and_then(|next| lab.change_to(next, Some(self.length)));
        lab.has_own_step = self.has_own_step;
    }
}

#[derive(Default)]
pub struct Edits {
    /// While a draft is previewed: the lab as it was before the first key, run and all.
    before_draft: Option<Box<Lab>>,
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    /// The drag under way has its entry in `past` already.
    is_in_drag: bool,
    /// The latest change was the user's, and is taken back if it is refused after all.
    is_on_trial: bool,
}

impl Edits {
    /// Shows what a draft would do. A refusal leaves the earlier preview.
    pub fn preview(&mut self, lab: &mut Lab, changes: Vec<Change>) -> Result<(), Error> {
        if lab.has_already(&changes[0]) {
            return Ok(());
        }
        if self.before_draft.is_some() {
            return lab.set(&changes).map(|()| lab.skip_ahead());
        }
        let mut preview = lab.fork()?;
        preview.set(&changes)?;
        preview.skip_ahead();
        self.before_draft = Some(Box::new(std::mem::replace(lab, preview)));
        Ok(())
    }

    pub fn cancel(&mut self, lab: &mut Lab) {
        if let Some(before) = self.before_draft.take() {
            *lab = *before;
        }
    }

    /// Gives the refusals of the settings that had to give way. If the changes themselves are
    /// refused, all is as it was before the draft.
    pub fn commit(&mut self, lab: &mut Lab, changes: Vec<Change>) -> Result<Vec<Error>, Error> {
        self.release();
        if self.before_draft.as_ref().is_some_and(|before| before.has_already(&changes[0])) {
            self.cancel(lab);
            return Ok(Vec::new());
        }
        let outcome = self.drag(lab, changes);
        self.release();
        outcome
    }

    /// Like a commit, but all the changes until the release are undone as one.
    pub fn drag(&mut self, lab: &mut Lab, changes: Vec<Change>) -> Result<Vec<Error>, Error> {
        let before = Snapshot::of(self.before_draft.as_deref().unwrap_or(lab));
        let mut outcome = lab.request(changes);
        if let Some(refusal) = lab.late_refusal().filter(|_| self.before_draft.is_some()) {
            outcome = outcome.and(Err(refusal.clone()));
        }
        if outcome.is_err() {
            self.cancel(lab);
        } else if before.differs_from(lab) {
            if before.settings.get(Key::Lesson) == lab.settings.get(Key::Lesson)
                && before.settings.get(Key::Stage) == lab.settings.get(Key::Stage)
            {
                lab.skip_ahead();
            }
            if !self.is_in_drag {
                self.past.drain(..self.past.len().saturating_sub(MOST_UNDONE - 1));
                self.past.push(before);
            }
            self.future.clear();
            (self.is_in_drag, self.is_on_trial) = (true, true);
        }
        self.before_draft = None;
        outcome
    }

    pub fn is_in_drag(&self) -> bool {
        self.is_in_drag
    }

    pub fn release(&mut self) {
        self.is_in_drag = false;
    }

    /// A script's change is no edit, and outlasts a draft that is then cancelled.
    pub fn by_script(
        &mut self,
        lab: &mut Lab,
        change: impl Fn(&mut Lab) -> Result<(), Error>,
    ) -> Result<(), Error> {
        change(lab)?;
        if self.before_draft.as_mut().is_some_and(|before| change(before).is_err()) {
            self.before_draft = None;
        }
        self.is_on_trial = false;
        Ok(())
    }

    pub fn is_previewing(&self) -> bool {
        self.before_draft.is_some()
    }

    /// Takes back a committed change whose refusal took long to find. True if there was one.
    pub fn take_back_refused(&mut self, lab: &mut Lab) -> bool {
        let is_refused = self.is_on_trial && !self.is_previewing() && lab.late_refusal().is_some();
        let Some(before) = self.past.pop_if(|_| is_refused) else { return false };
        self.release();
        before.restore(lab);
        true
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, lab: &mut Lab) {
        self.release();
        travel(lab, &mut self.past, &mut self.future);
    }

    pub fn redo(&mut self, lab: &mut Lab) {
        self.release();
        travel(lab, &mut self.future, &mut self.past);
    }
}

fn travel(lab: &mut Lab, ahead: &mut Vec<Snapshot>, behind: &mut Vec<Snapshot>) {
    if let Some(snapshot) = ahead.pop() {
        behind.push(Snapshot::of(lab));
        snapshot.restore(lab);
    }
}

impl Lab {
    fn has_already(&self, change: &Change) -> bool {
        self.settings.with(std::slice::from_ref(change)).is_ok_and(|next| next == self.settings)
    }

    /// The same state, with the draws still to be replayed.
    fn fork(&self) -> Result<Self, Error> {
        let fork = Self::after(self.settings.clone(), self.plan.loaded.clone(), &self.plan.rows)?;
        Ok(Self { goal: self.length(), has_own_step: self.has_own_step, ..fork })
    }
}

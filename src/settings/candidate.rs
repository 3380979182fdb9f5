//! The typed proposal, and the other ways in which Metropolis can be changed.

use super::{Change, Error, Key, Settings, Value};
use crate::model::{Candidate, candidate};
use crate::run::Subject;
use crate::sampler::{Mistake, Setting};
use std::rc::Rc;

impl Settings {
    /// A candidate with no proposal beside it selects the typed one.
    pub(super) fn choose_candidate(&mut self, changes: &[Change]) {
        let typed = |key: Key| changes.iter().rfind(|change| change.0 == key.name());
        let is_given = typed(Key::Candidate).is_some_and(|(_, typed)| typed.as_deref() > Some(""));
        if is_given && typed(Key::Proposal).is_none() {
            self.values[Key::Proposal as usize] = Value::Text("custom".into());
        }
    }

    pub(super) fn has_step_in_proposal(&self) -> bool {
        !self.proposal_is("global")
            && (!self.proposal_is("custom") || self.text(Key::Candidate).contains(candidate::STEP))
    }

    /// Whether the second coordinate can have a step of its own.
    pub fn takes_second_step(&self) -> bool {
        self.sampler_uses(Setting::Proposal)
            && !self.proposal_is("global")
            && !self.proposal_is("custom")
            && !self.is_model()
    }

    pub fn mistake(&self) -> Option<Mistake> {
        Mistake::ALL.into_iter().find(|mistake| mistake.names().0 == self.text(Key::Mistake))
    }

    /// `None` unless the proposal is the typed one.
    pub fn candidate(&self, subject: &dyn Subject) -> Result<Option<Rc<Candidate>>, Error> {
        if !self.proposal_is("custom") {
            return Ok(None);
        }
        let (typed, columns) = (self.text(Key::Candidate), subject.columns());
        let names: Vec<&str> = columns.iter().map(|column| &column.name[..]).collect();
        let candidate =
            Candidate::read(typed, &names, self.letters()).map_err(|mistake| Error {
                position: Some(typed[..typed.floor_char_boundary(mistake.at)].chars().count()),
                ..self.refuse(Key::Candidate, &mistake.reason)
            })?;
        Ok(Some(Rc::new(candidate)))
    }

    /// The same, if it can be drawn from at the start.
    pub(super) fn candidate_from(
        &self,
        subject: &dyn Subject,
        start: &[f64],
    ) -> Result<Option<Rc<Candidate>>, Error> {
        let candidate = self.candidate(subject)?;
        let fault =
            candidate.as_ref().and_then(|typed| typed.fault_at(start, self.options().step()));
        match fault {
            Some(fault) if self.is_set(Key::Start) => Err(self
                .refuse(Key::Start, &format!("from that point, in the typed proposal, {fault}"))),
            Some(fault) => {
                let place = crate::text::significant(start[0], 2);
                Err(self.refuse(Key::Candidate, &format!("at the start, x = {place}, {fault}")))
            }
            None => Ok(candidate),
        }
    }
}

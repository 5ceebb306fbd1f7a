//! What a problem lacks for a search among new inputs.

use super::Problem;

impl Problem {
    /// Whether it has neither a format nor any generator.
    pub fn lacks_inputs(&self) -> bool {
        self.format.is_none()
            && self.generator.is_none()
            && self.groups.iter().all(|group| group.generator.is_none())
    }

    /// Whether nothing can say what the right output for a new input is.
    pub fn lacks_answers(&self) -> bool {
        self.reference.is_none() && self.interactor.is_none()
    }

    /// Whether a new input counts only if several right programs agree on it.
    pub fn needs_agreement(&self) -> bool {
        self.lacks_answers()
            || self
                .format
                .as_ref()
                .is_some_and(|format| format.is_inferred)
    }
}

//! The state that the passes share: the best input so far, what has been tried, and the budgets.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::{Rc, Weak};

use rand::SeedableRng;

use super::Trial;
use super::cost::{Shape, is_lighter};
use crate::draft::mutation::Chance;
use crate::draft::{Atom, Candidate, Change, Draft, Family, Specimen};
use crate::{Format, Input};

/// No shrink makes more runs than this.
const MOST_RUNS: usize = 5_000;
/// After this many runs, guesses give way to what is sure to be useful.
const EFFORT: usize = 700;
/// A large input is dear to run: this many of its atoms use as much effort as one more run.
const ATOMS_PER_RUN: usize = 200;
/// A pass that gets nowhere ends after this much work, counted in atoms walked over, plus enough
/// for [`LEAST_TRIES`] candidates of any size.
const PASS_WORK: usize = 100_000;
const LEAST_TRIES: usize = 80;

/// Why a pass ends early.
pub(super) enum Halt {
    /// This pass has used up its work.
    Spent,
    /// The whole shrink is over.
    Stopped,
}

pub(super) type Step<T> = Result<T, Halt>;

/// An input that fails.
struct Failure<'f> {
    input: Input,
    shape: Shape,
    specimen: Specimen<'f>,
}

impl Failure<'_> {
    fn is_beaten_by(&self, format: &Format, candidate: &Candidate) -> bool {
        let order = Shape::of(candidate).cmp(&self.shape);
        order.is_lt()
            || order.is_eq()
                && Specimen::new(format, &candidate.input)
                    .is_some_and(|specimen| is_lighter(&specimen.atoms, &self.specimen.atoms))
    }
}

pub(super) struct Shrinker<'f> {
    pub format: &'f Format,
    pub random: Chance,
    /// Values that every guess has been tried on, and how many copies moved together. Later they get
    /// only the quick check.
    pub settled: HashSet<(Family, i128, usize)>,
    test: &'f mut dyn FnMut(&[u8]) -> Trial,
    /// Whether each text that was tried fails, by its hash.
    outcomes: HashMap<u64, bool>,
    best: Rc<Failure<'f>>,
    /// What the passes edit: the best input, except during a detour.
    current: Rc<Failure<'f>>,
    /// The last input that the cuts started from. If it is still the current one, they all failed.
    uncuttable: Weak<Failure<'f>>,
    effort: usize,
    work: usize,
}

impl<'f> Shrinker<'f> {
    pub(super) fn new(
        format: &'f Format,
        input: &Input,
        seed: u64,
        test: &'f mut dyn FnMut(&[u8]) -> Trial,
    ) -> Option<Self> {
        let specimen = Specimen::new(format, input)?;
        let first = Candidate {
            text: format.write(input),
            input: input.clone(),
        };
        let best = Rc::new(Failure {
            shape: Shape::of(&first),
            input: first.input,
            specimen,
        });
        Some(Self {
            format,
            random: Chance::seed_from_u64(seed),
            settled: HashSet::new(),
            test,
            outcomes: HashMap::from([(hash(&first.text), true)]),
            current: Rc::clone(&best),
            best,
            uncuttable: Weak::new(),
            effort: EFFORT,
            work: 0,
        })
    }

    pub(super) fn into_best(self) -> Input {
        self.best.input.clone()
    }

    pub(super) fn best_shape(&self) -> Shape {
        self.best.shape
    }

    pub(super) fn specimen(&self) -> &Specimen<'f> {
        &self.current.specimen
    }

    pub(super) fn atoms(&self) -> &[Atom] {
        &self.current.specimen.atoms
    }

    pub(super) fn runs(&self) -> usize {
        self.outcomes.len() - 1
    }

    /// How many more runs may go to guesses.
    pub(super) fn effort(&self) -> usize {
        self.effort
    }

    /// The most elements that a draft may have: an edit can trade tokens for letters.
    pub(super) fn room(&self) -> usize {
        4 * self.atoms().len() + self.current.shape.tokens + 1024
    }

    /// Runs a pass with a fresh allowance of work.
    pub(super) fn pass(&mut self, pass: impl FnOnce(&mut Self) -> Step<()>) -> Step<()> {
        self.renew_work();
        match pass(self) {
            Err(Halt::Spent) => Ok(()),
            ended => ended,
        }
    }

    /// Runs a pass for each family that has an atom that `is_wanted`, in the order of the format.
    pub(super) fn for_each_family(
        &mut self,
        is_wanted: fn(&Atom) -> bool,
        pass: fn(&mut Self, Family) -> Step<()>,
    ) -> Step<()> {
        let wanted = self.atoms().iter().filter(|atom| is_wanted(atom));
        let families: BTreeSet<_> = wanted.map(|atom| atom.family).collect();
        families
            .into_iter()
            .try_for_each(|family| self.pass(|shrinker| pass(shrinker, family)))
    }

    /// Runs `passes`, goes back to the best input, and says whether that is a new one.
    pub(super) fn improves(&mut self, passes: impl FnOnce(&mut Self) -> Step<()>) -> Step<bool> {
        let before = Rc::clone(&self.best);
        self.pass(passes)?;
        self.current = Rc::clone(&self.best);
        Ok(!Rc::ptr_eq(&before, &self.best))
    }

    /// Runs the cuts, unless they have already come to nothing on this very input.
    pub(super) fn cut_once(&mut self, cuts: impl FnOnce(&mut Self) -> Step<()>) -> Step<()> {
        let before = Rc::downgrade(&self.current);
        if !before.ptr_eq(&self.uncuttable) {
            cuts(self)?;
            self.uncuttable = before;
        }
        Ok(())
    }

    pub(super) fn renew_work(&mut self) {
        self.work = PASS_WORK + LEAST_TRIES * self.atoms().len();
    }

    /// Moves to `draft` if it is smaller and fails.
    pub(super) fn attempt(&mut self, draft: Draft<'f>) -> Step<bool> {
        let is_smaller = |candidate: &_| self.current.is_beaten_by(self.format, candidate);
        self.try_candidate(draft.settle(self.room(), &is_smaller))
    }

    /// Makes `changes` if the result is smaller and fails.
    pub(super) fn change(&mut self, changes: &[Change]) -> Step<bool> {
        self.attempt(self.specimen().with(changes))
    }

    /// Moves to `draft` if it fails and its shape is no larger, whatever its values are.
    pub(super) fn detour(&mut self, draft: Draft<'f>) -> Step<bool> {
        let is_level = |candidate: &Candidate| {
            Shape::of(candidate) <= self.best.shape && candidate.input != self.current.input
        };
        self.try_candidate(draft.settle(self.room(), &is_level))
    }

    fn try_candidate(&mut self, candidate: Option<Candidate>) -> Step<bool> {
        self.work = self
            .work
            .checked_sub(self.atoms().len() + 8)
            .ok_or(Halt::Spent)?;
        let Some(candidate) = candidate else {
            return Ok(false);
        };
        if !self.fails(&candidate)? {
            return Ok(false);
        }
        let Some(specimen) = Specimen::new(self.format, &candidate.input) else {
            return Ok(false);
        };
        let shape = Shape::of(&candidate);
        // A pass that nibbles at a large input has to make way for the others.
        let saves_a_share = shape.size + shape.size / 50 < self.current.shape.size;
        let is_best = self.best.is_beaten_by(self.format, &candidate);
        self.current = Rc::new(Failure {
            input: candidate.input,
            shape,
            specimen,
        });
        if is_best {
            self.best = Rc::clone(&self.current);
        }
        if saves_a_share {
            self.renew_work();
        }
        Ok(true)
    }

    fn fails(&mut self, candidate: &Candidate) -> Step<bool> {
        let hash = hash(&candidate.text);
        if let Some(&fails) = self.outcomes.get(&hash) {
            return Ok(fails);
        }
        if self.runs() == MOST_RUNS {
            return Err(Halt::Stopped);
        }
        let fails = match (self.test)(&candidate.text) {
            Trial::Fails => true,
            Trial::Passes => false,
            Trial::Stop => return Err(Halt::Stopped),
        };
        self.outcomes.insert(hash, fails);
        let size = usize::try_from(candidate.input.extent().size).unwrap_or(usize::MAX);
        self.effort = self.effort.saturating_sub(1 + size / ATOMS_PER_RUN);
        self.work = self.work.saturating_sub(ATOMS_PER_RUN);
        Ok(fails)
    }
}

fn hash(text: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

//! The state that the passes share: the best input so far, what has been tried, and the budgets.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::{Rc, Weak};

use rand::SeedableRng;

use super::Trial;
use super::cost::{Size, is_simpler};
use crate::edit::random::EditRng;
use crate::edit::{Change, Edited, FlatInput, Scalar, ValidInput, Variable};
use crate::{Format, Input};

/// No shrink makes more runs than this.
const MOST_RUNS: usize = 5_000;
/// After this many runs, guesses give way to what is sure to be useful.
const GUESS_RUNS: usize = 700;
/// A large input is slow to run: this many of its scalars count as one more run.
const SCALARS_PER_RUN: usize = 200;
/// A pass that gets nowhere ends after this much work, counted in scalars walked over, plus enough
/// for [`LEAST_TRIES`] candidates of any size.
const PASS_WORK: usize = 100_000;
const LEAST_TRIES: usize = 80;

/// Why a pass ends early.
pub(super) enum Halt {
    /// This pass has used up its work.
    OutOfWork,
    /// The whole shrink is over.
    Stopped,
}

pub(super) type Step<T> = Result<T, Halt>;

/// An input that fails.
struct Failure<'f> {
    input: Input,
    size: Size,
    flat: FlatInput<'f>,
}

impl Failure<'_> {
    fn is_beaten_by(&self, format: &Format, candidate: &ValidInput) -> bool {
        let order = Size::of(candidate).cmp(&self.size);
        order.is_lt()
            || order.is_eq()
                && FlatInput::new(format, &candidate.input)
                    .is_some_and(|flat| is_simpler(&flat.scalars, &self.flat.scalars))
    }
}

pub(super) struct Shrinker<'f> {
    pub format: &'f Format,
    pub random: EditRng,
    /// Values that every guess has been tried on, and how many copies moved together. Later they get
    /// only the quick check.
    pub settled: HashSet<(Variable, i128, usize)>,
    pub most_runs: usize,
    test: &'f mut dyn FnMut(&[u8]) -> Trial,
    /// Whether each text that was tried fails, by its hash.
    outcomes: HashMap<u64, bool>,
    best: Rc<Failure<'f>>,
    /// What the passes edit: the best input, except after a sideways move or a restart.
    current: Rc<Failure<'f>>,
    /// The last input that the cuts started from. If it is still the current one, they all failed.
    uncuttable: Weak<Failure<'f>>,
    guesses_left: usize,
    work: usize,
}

impl<'f> Shrinker<'f> {
    pub(super) fn new(
        format: &'f Format,
        input: &Input,
        seed: u64,
        test: &'f mut dyn FnMut(&[u8]) -> Trial,
    ) -> Option<Self> {
        let flat = FlatInput::new(format, input)?;
        let first = ValidInput {
            text: format.write(input),
            input: input.clone(),
        };
        let best = Rc::new(Failure {
            size: Size::of(&first),
            input: first.input,
            flat,
        });
        Some(Self {
            format,
            random: EditRng::seed_from_u64(seed),
            settled: HashSet::new(),
            most_runs: MOST_RUNS,
            test,
            outcomes: HashMap::from([(hash(&first.text), true)]),
            current: Rc::clone(&best),
            best,
            uncuttable: Weak::new(),
            guesses_left: GUESS_RUNS,
            work: 0,
        })
    }

    pub(super) fn into_best(self) -> Input {
        self.best.input.clone()
    }

    pub(super) fn best_size(&self) -> Size {
        self.best.size
    }

    /// The size of the input that the passes edit.
    pub(super) fn size(&self) -> Size {
        self.current.size
    }

    /// A source of choices that does not borrow the shrinker.
    pub(super) fn split_random(&mut self) -> EditRng {
        let mut random = self.random.clone();
        self.random = EditRng::from_rng(&mut random);
        random
    }

    pub(super) fn flat(&self) -> &FlatInput<'f> {
        &self.current.flat
    }

    pub(super) fn scalars(&self) -> &[Scalar] {
        &self.current.flat.scalars
    }

    pub(super) fn runs(&self) -> usize {
        self.outcomes.len() - 1
    }

    /// How many more runs may go to guesses.
    pub(super) fn guesses_left(&self) -> usize {
        self.guesses_left
    }

    /// The most elements that an edited input may have: an edit can trade tokens for letters.
    pub(super) fn room(&self) -> usize {
        4 * self.scalars().len() + self.current.size.tokens + 1024
    }

    /// Runs a pass with a fresh allowance of work.
    pub(super) fn pass(&mut self, pass: impl FnOnce(&mut Self) -> Step<()>) -> Step<()> {
        self.renew_work();
        match pass(self) {
            Err(Halt::OutOfWork) => Ok(()),
            ended => ended,
        }
    }

    /// Runs a pass for each variable that has a scalar that `is_wanted`, in the order of the format.
    pub(super) fn for_each_variable(
        &mut self,
        is_wanted: fn(&Scalar) -> bool,
        pass: fn(&mut Self, Variable) -> Step<()>,
    ) -> Step<()> {
        let wanted = self.scalars().iter().filter(|scalar| is_wanted(scalar));
        let variables: BTreeSet<_> = wanted.map(|scalar| scalar.variable).collect();
        variables
            .into_iter()
            .try_for_each(|variable| self.pass(|shrinker| pass(shrinker, variable)))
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
        self.work = PASS_WORK + LEAST_TRIES * self.scalars().len();
    }

    /// Moves to `edited` if it is smaller and fails.
    pub(super) fn attempt(&mut self, edited: Edited<'f>) -> Step<bool> {
        let is_smaller = |candidate: &_| self.current.is_beaten_by(self.format, candidate);
        self.try_candidate(edited.into_valid(self.room(), &is_smaller))
    }

    /// Makes `changes` if the result is smaller and fails.
    pub(super) fn change(&mut self, changes: &[Change]) -> Step<bool> {
        self.attempt(self.flat().with(changes))
    }

    /// Moves to `edited` if it fails and it is no larger, whatever its values are.
    pub(super) fn move_sideways(&mut self, edited: Edited<'f>) -> Step<bool> {
        let is_level = |candidate: &ValidInput| {
            Size::of(candidate) <= self.current.size && candidate.input != self.current.input
        };
        self.try_candidate(edited.into_valid(self.room(), &is_level))
    }

    /// Moves to `candidate` if it fails, whatever its size.
    pub(super) fn move_to(&mut self, candidate: ValidInput) -> Step<bool> {
        self.try_candidate(Some(candidate))
    }

    fn try_candidate(&mut self, candidate: Option<ValidInput>) -> Step<bool> {
        if self.format.syntax().interrupt.is_raised() {
            return Err(Halt::Stopped);
        }
        self.work = self
            .work
            .checked_sub(self.scalars().len() + 8)
            .ok_or(Halt::OutOfWork)?;
        let Some(candidate) = candidate else {
            return Ok(false);
        };
        if !self.fails(&candidate)? {
            return Ok(false);
        }
        let Some(flat) = FlatInput::new(self.format, &candidate.input) else {
            return Ok(false);
        };
        let size = Size::of(&candidate);
        // A pass that takes only a little from a large input has to make way for the others.
        let saves_a_share = size.size + size.size / 50 < self.current.size.size;
        let is_best = self.best.is_beaten_by(self.format, &candidate);
        self.current = Rc::new(Failure {
            input: candidate.input,
            size,
            flat,
        });
        if is_best {
            self.best = Rc::clone(&self.current);
        }
        if saves_a_share {
            self.renew_work();
        }
        Ok(true)
    }

    fn fails(&mut self, candidate: &ValidInput) -> Step<bool> {
        let hash = hash(&candidate.text);
        if let Some(&fails) = self.outcomes.get(&hash) {
            return Ok(fails);
        }
        if self.runs() >= self.most_runs {
            return Err(Halt::Stopped);
        }
        let fails = match (self.test)(&candidate.text) {
            Trial::Fails => true,
            Trial::Passes => false,
            Trial::Stop => return Err(Halt::Stopped),
        };
        self.outcomes.insert(hash, fails);
        let size = usize::try_from(candidate.input.extent().size).unwrap_or(usize::MAX);
        self.guesses_left = self.guesses_left.saturating_sub(1 + size / SCALARS_PER_RUN);
        self.work = self.work.saturating_sub(SCALARS_PER_RUN);
        Ok(fails)
    }
}

fn hash(text: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

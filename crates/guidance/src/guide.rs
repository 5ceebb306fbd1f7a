//! Which strategy for making inputs has the next turn.

use std::collections::HashSet;
use std::sync::Arc;

use judge_generator::{Extent, Format, Input};
use rand::Rng;

use crate::trials::{OVERHEAD, SearchState, Trials};
use crate::{Constants, Observation, solve};

/// The most inputs of one step, and how many are made from one input at a time.
const STEP: usize = 400;
const BATCH: usize = 32;
/// A search still counts as making progress for this many short inputs after it last made some.
const RECENT_INPUTS: u64 = 3000;

#[derive(Clone, Copy)]
enum Strategy {
    Draw,
    Plant,
    Edit,
    /// Tries the operands of all the comparisons of a discovery.
    Follow,
    /// Works at one goal.
    Solve,
}

/// Each strategy, with its share of the cost.
const STRATEGIES: [(Strategy, u64); 5] = [
    (Strategy::Draw, 1),
    (Strategy::Plant, 7),
    (Strategy::Edit, 3),
    (Strategy::Follow, 2),
    (Strategy::Solve, 7),
];

/// Runs valid inputs of the format, in order. It gives `None` for one that is refused or has no
/// answer, and ends the step by giving fewer results than there are inputs.
pub type RunInputs<'a, E> = dyn FnMut(&[Input]) -> Result<Vec<Option<Observation>>, E> + 'a;

/// A search that edits the inputs on which the programs did something rare.
///
/// The same seed and the same observations give the same inputs.
pub struct Guide<'f> {
    state: SearchState<'f>,
    offered: Vec<Input>,
    spent: [u64; STRATEGIES.len()],
    /// The cost so far when a comparison last came out a new way.
    last_gain: u64,
}

impl<'f> Guide<'f> {
    /// A search that has run nothing yet.
    pub fn new(format: &'f Format, constants: Constants, seed: u64) -> Self {
        Self {
            state: SearchState::new(format, constants, seed),
            offered: Vec::new(),
            spent: [0; STRATEGIES.len()],
            last_gain: 0,
        }
    }

    /// Adds an input to start from, such as an example. It runs in one of the next steps.
    pub fn offer(&mut self, input: Input) {
        self.offered.push(input);
    }

    /// How many branches, orders of comparisons and kinds of answer have been seen.
    pub fn discoveries(&self) -> u64 {
        self.state.corpus.discoveries()
    }

    /// Whether it is still early, or still getting further into the programs: the last comparison to come
    /// out a new way did so in the last third of the search, or in its last few thousand inputs; or
    /// there is one that it has hardly worked at.
    pub fn is_gaining(&self) -> bool {
        self.state.cost - self.last_gain < (self.last_gain / 2).max(RECENT_INPUTS * OVERHEAD)
            || self.state.corpus.has_open_goal()
    }

    /// The shortest input for each discovery, each input once.
    pub fn kept(&self) -> impl Iterator<Item = &Input> {
        let mut given = HashSet::new();
        let entries = self.state.corpus.shortest();
        entries
            .filter(move |entry| given.insert(Arc::as_ptr(entry)))
            .map(|entry| &entry.input)
    }

    /// Tries up to a few hundred inputs within `cap`, in batches. An input may come more than once.
    ///
    /// # Errors
    /// The first that `run` gives.
    pub fn step<E>(&mut self, cap: Extent, run: &mut RunInputs<'_, E>) -> Result<(), E> {
        let mut outcome = Ok(());
        let mut runner = |inputs: &[Input]| {
            run(inputs).unwrap_or_else(|error| {
                outcome = Err(error);
                Vec::new()
            })
        };
        let turn = (0..STRATEGIES.len())
            .min_by_key(|&strategy| self.spent[strategy] / STRATEGIES[strategy].1)
            .unwrap_or(0);
        let (before, orders) = (self.state.cost, self.state.corpus.orders);
        let mut trials = Trials {
            state: &mut self.state,
            runner: &mut runner,
            cap,
            left: STEP,
        };
        if self.offered.is_empty() {
            take_turn(STRATEGIES[turn].0, &mut trials);
            // A strategy with nothing to do must not keep the turn.
            self.spent[turn] += (self.state.cost - before).max(BATCH as u64 * OVERHEAD);
        } else {
            trials.run(
                self.offered
                    .drain(..self.offered.len().min(BATCH))
                    .map(Some),
            );
        }
        if self.state.corpus.orders > orders {
            self.last_gain = self.state.cost;
        }
        outcome
    }
}

fn take_turn(strategy: Strategy, trials: &mut Trials<'_, '_>) -> Option<()> {
    match strategy {
        Strategy::Draw => {
            let inputs: Vec<_> = (0..BATCH).map(|_| trials.draw()).collect();
            trials.run(inputs);
        }
        Strategy::Plant | Strategy::Edit => {
            let SearchState { corpus, random, .. } = &mut *trials.state;
            let kept = random
                .random_ratio(3, 4)
                .then(|| corpus.choose_input(random));
            let editor = match kept.flatten() {
                Some(entry) => trials.editor(&entry.input)?,
                None => trials.draw().and_then(|input| trials.editor(&input))?,
            };
            match strategy {
                Strategy::Plant => trials.plant(&editor, BATCH),
                _ => trials.edit(&editor, BATCH),
            };
        }
        Strategy::Follow => {
            let point = trials.state.unfollowed.pop_front()?;
            solve::replace_operands(trials, &point, BATCH)?;
        }
        Strategy::Solve => {
            let site = trials.state.corpus.choose_goal(&mut trials.state.random)?;
            solve::attempt(trials, site)?;
        }
    }
    Some(())
}

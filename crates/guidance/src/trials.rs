//! Running proposed inputs, and learning from each.
//!
//! The *cost* of an input stands for its time, which this crate cannot measure. What must hold: no
//! input past the cap is run, and large ones have at most about a third of the cost.

use std::collections::VecDeque;

use judge_generator::{Editor, Extent, Format, Input};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::answer_kinds::first_number;
use crate::corpus::{ANSWER, Corpus, LONGEST_KEPT, Point};
use crate::plant::{Collisions, Planter};
use crate::{AnswerKinds, Comparison, Constants, Observation, Operands, Random};

/// Running any input costs about as much as this many values do.
pub(crate) const OVERHEAD: u64 = 200;
/// An input is large with this many values more than twice the least.
const LARGE: u64 = 600;
const LARGEST: u64 = 1 << 18;
/// How many of the constants the answer is compared with.
const ANSWER_TARGETS: usize = 10;
const MOST_UNFOLLOWED: usize = 32;
/// The drawn cases from here on are a mixture of all sizes.
const FIRST_DRAW: u64 = 1 << 12;

/// What lasts from one step to the next.
pub(crate) struct SearchState<'f> {
    pub(crate) format: &'f Format,
    pub(crate) constants: Constants,
    pub(crate) corpus: Corpus,
    pub(crate) random: Random,
    /// The latest discoveries whose comparisons have not been tried yet.
    pub(crate) unfollowed: VecDeque<Point>,
    pub(crate) cost: u64,
    large_cost: u64,
    least_size: Option<u64>,
    kinds: AnswerKinds,
    /// A sentinel or a modulus matters where the answer meets it, and that shows in any language.
    answer_targets: Vec<i64>,
    collisions: Collisions,
}

/// Runs inputs, and gives nothing for those after the step has ended.
pub(crate) type Runner<'a> = dyn FnMut(&[Input]) -> Vec<Option<Observation>> + 'a;

/// The runs of one step.
pub(crate) struct Trials<'a, 'f> {
    pub(crate) state: &'a mut SearchState<'f>,
    pub(crate) runner: &'a mut Runner<'a>,
    pub(crate) cap: Extent,
    /// How many more inputs the step may try.
    pub(crate) left: usize,
}

impl<'f> SearchState<'f> {
    pub(crate) fn new(format: &'f Format, constants: Constants, seed: u64) -> Self {
        let numbers = constants.numbers().iter();
        let mut answer_targets: Vec<i64> = numbers.filter_map(|&it| it.try_into().ok()).collect();
        answer_targets.retain(|it| it.unsigned_abs() > 8);
        answer_targets.sort_by_key(|it| it.unsigned_abs() < 100);
        answer_targets.truncate(ANSWER_TARGETS);
        answer_targets.insert(0, 0);
        Self {
            format,
            kinds: AnswerKinds::new(&constants),
            constants,
            corpus: Corpus::default(),
            random: Random::seed_from_u64(seed),
            unfollowed: VecDeque::new(),
            cost: 0,
            large_cost: 0,
            least_size: None,
            answer_targets,
            collisions: Collisions::default(),
        }
    }

    pub(crate) fn planter<'a>(&'a mut self, editor: &'a Editor<'f>) -> Planter<'a, 'f> {
        Planter::new(
            editor,
            &self.constants,
            &mut self.collisions,
            &mut self.random,
        )
    }

    fn usual_size(&self) -> u64 {
        self.least_size
            .map_or(LONGEST_KEPT, |least| 2 * least + LARGE)
    }

    /// The most values that an input may have now.
    fn most_size(&self) -> u64 {
        let credit = (self.cost / 3 + LARGEST / 4).saturating_sub(self.large_cost);
        credit.min(LARGEST).max(self.usual_size())
    }

    fn learn(&mut self, input: Input, observation: Observation) -> Point {
        let (mut branches, mut comparisons) = (Vec::new(), Vec::new());
        for (program, trace) in (0..ANSWER).zip(observation.traces) {
            branches.extend(trace.branches.iter().map(|&branch| (program, branch)));
            comparisons.extend(
                trace
                    .comparisons
                    .into_iter()
                    .map(|it| ((program, it.site), it)),
            );
        }
        let answer = observation.answer.as_deref();
        if let Some(number) = answer
            .and_then(first_number)
            .and_then(|it| i64::try_from(it).ok())
        {
            for (site, &target) in (0..).zip(&self.answer_targets) {
                let comparison = Comparison {
                    site,
                    orders: 1 << (number.cmp(&target) as i8 + 1),
                    equal_count: (number == target).into(),
                    last: Some([number, target]),
                    operands: Operands::Integers {
                        nearest: [number, target],
                        least: number,
                        greatest: number,
                    },
                };
                comparisons.push(((ANSWER, site), comparison));
            }
        }
        let kinds = answer.map_or(Vec::new(), |answer| self.kinds.of(answer));
        let size = input.extent().size;
        self.least_size = Some(self.least_size.map_or(size, |least| least.min(size)));
        let point = Point {
            entry: self.corpus.entry(input),
            comparisons,
        };
        if self.corpus.add(&point, &branches, &kinds, &mut self.random) && size <= self.usual_size()
        {
            self.unfollowed.truncate(MOST_UNFOLLOWED - 1);
            self.unfollowed.push_front(point.clone());
        }
        point
    }
}

impl<'f> Trials<'_, 'f> {
    pub(crate) fn editor(&self, input: &Input) -> Option<Editor<'f>> {
        let room = self.state.most_size().min(self.cap.size) as usize;
        Some(self.state.format.editor(input)?.growing_by(room))
    }

    /// A short input that owes nothing to the corpus.
    pub(crate) fn draw(&mut self) -> Option<Input> {
        let SearchState {
            format,
            random,
            least_size,
            ..
        } = &mut *self.state;
        let more = *[12, 24, 48, 200].choose(random)?;
        let size = least_size
            .map_or(LONGEST_KEPT, |least| least + more)
            .min(self.cap.size);
        (0..8).find_map(|_| {
            let index = FIRST_DRAW + u64::from(random.random::<u32>());
            format
                .case(random.random(), index, Extent { size, ..self.cap })
                .ok()?
        })
    }

    /// Runs the inputs, and gives a point for each that is valid and was run. Each input is made only
    /// if the step has room for it.
    pub(crate) fn run(
        &mut self,
        inputs: impl IntoIterator<Item = Option<Input>>,
    ) -> Vec<Option<Point>> {
        let (mut points, mut places, mut batch) = (Vec::new(), Vec::new(), Vec::new());
        for input in inputs.into_iter().take(self.left) {
            let state = &mut *self.state;
            state.cost += OVERHEAD;
            if let Some(input) = input {
                let Extent { size, magnitude } = input.extent();
                let fits =
                    size <= self.cap.size.min(state.most_size()) && magnitude <= self.cap.magnitude;
                // Making it was a good part of its cost, whether it runs or not.
                let cost = if fits { size } else { size / 4 };
                state.cost += cost;
                state.large_cost += if size > state.usual_size() { cost } else { 0 };
                if fits {
                    places.push(points.len());
                    batch.push(input);
                }
            }
            points.push(None);
        }
        self.left -= points.len();
        if batch.is_empty() {
            return points;
        }
        let observations = (self.runner)(&batch);
        if observations.len() < batch.len() {
            self.left = 0;
        }
        for ((place, input), observation) in places.into_iter().zip(batch).zip(observations) {
            points[place] = observation.map(|observation| self.state.learn(input, observation));
        }
        points
    }

    pub(crate) fn run_one(&mut self, input: Option<Input>) -> Option<Point> {
        self.run([input]).pop().flatten()
    }

    /// Runs `count` random edits of an input. Some are several edits in one.
    pub(crate) fn edit(&mut self, editor: &Editor<'f>, count: usize) -> Vec<Option<Point>> {
        let edit = |_| {
            let mut input = editor.edit(self.state.random.random())?;
            while input.extent().size <= LARGE && self.state.random.random_ratio(1, 3) {
                let editor = self.state.format.editor(&input)?.growing_by(LARGE as usize);
                input = editor.edit(self.state.random.random())?;
            }
            Some(input)
        };
        let inputs: Vec<_> = (0..count).map(edit).collect();
        self.run(inputs)
    }

    /// Runs `count` inputs with something planted. Some have a second thing planted on the first.
    pub(crate) fn plant(&mut self, editor: &Editor<'f>, count: usize) -> Vec<Option<Point>> {
        let mut planter = self.state.planter(editor);
        let mut inputs: Vec<_> = (0..count).map(|_| planter.plant()).collect();
        for input in inputs
            .iter_mut()
            .flatten()
            .step_by(4)
            .filter(|it| it.extent().size <= LARGE)
        {
            let editor = self.editor(input);
            if let Some(again) = editor.and_then(|editor| self.state.planter(&editor).plant()) {
                *input = again;
            }
        }
        self.run(inputs)
    }
}

//! Draws one valid input to a [`Plan`].
//!
//! The draw goes through the format once, in order. Before a value is kept, a [`Lookahead`] checks
//! that the rest can still be valid, and otherwise finds a value nearby for which it can; arrays
//! are repaired to fit their conditions. What that cannot settle is retried: the field, then its
//! block, then the whole input, each with less bias. *Work* counts values drawn and expressions
//! evaluated, and bounds the retries.
//!
//! **This folder and `lookahead` are part of `Sampler::V1`, and so are frozen.** A change that alters
//! any drawn input must hide behind a new field of [`Plan`] that the first sampler leaves unset.
//! Nothing here may depend on floating point, hash order, or positions in the format's text.

mod array;
mod block;
mod cells;
mod distribution;
mod field;
mod graph;
mod plan;
mod random;
mod repair;
mod repair_special;
mod size;
mod text;

pub(crate) use plan::{Biases, Plan, Priority};
pub(crate) use random::{Random, digest, mix};

use crate::error::GenerateError;
use crate::format::Format;
use crate::input::{Extent, Input, Value};
use crate::lookahead::{Conflict, Facts, Lookahead, RESOURCES};
use crate::syntax::{MAX_STEPS, Origin, Syntax};
use distribution::NameState;
use repair::Repair;

/// The most values in a drawn input.
const MAX_SIZE: u64 = 25_000_000;
/// The size that inputs are held to when their format allows more than [`MAX_SIZE`].
const HELD_SIZE: u64 = 4_000_000;
/// How often the whole input is started afresh.
const ATTEMPTS: u32 = 5000;
/// The work that all those attempts may waste, beyond a few inputs of the planned size.
const MAX_WASTE: u64 = 5_000_000;

/// Past this much, a search gives up even on its first few attempts.
const MAX_SEARCH_WORK: u64 = 2 * MAX_STEPS;

/// The largest budget that is of any use for this format.
pub(crate) fn max_budget(facts: &Facts) -> u64 {
    let [least, most] = facts
        .size
        .map(|size| u64::try_from(size).unwrap_or(u64::MAX));
    if most <= MAX_SIZE {
        most.saturating_sub(least)
    } else {
        HELD_SIZE
    }
}

/// Why an attempt stopped.
#[derive(Clone, Copy)]
enum Stop<'f> {
    /// The input is larger than the caller wants.
    OverCap(&'f Origin),
    TooLarge(&'f Origin),
    Blocked(Conflict<'f>),
    /// What was drawn would be read as something else.
    Misread(&'f Origin),
    /// The conditions after this field would take more steps than a reader allows.
    TooSlow(&'f Origin),
    Interrupted,
}

impl<'f> From<Conflict<'f>> for Stop<'f> {
    fn from(conflict: Conflict<'f>) -> Self {
        Self::Blocked(conflict)
    }
}

type Drawn<'f, T> = Result<T, Stop<'f>>;

/// One attempt at an input.
struct DrawState<'f, 'p> {
    syntax: &'f Syntax,
    facts: &'f Facts,
    plan: &'p Plan,
    random: &'p mut Random,
    lookahead: Lookahead<'f>,
    cap: Extent,
    /// The input's size so far, as [`Extent`] counts it.
    size: u64,
    /// The same, with rows and rounds that hold nothing.
    used: u64,
    /// What each resource may have come to by the end of the current block.
    allowance: [i128; RESOURCES],
    /// How many failures the current choices follow; the more, the less biased they are.
    retries: u32,
    wasted: u64,
    repair: Repair,
    /// The statements of rounds that printed nothing, of which the reader allows only so many.
    empty_statements: usize,
    /// The largest size so far. Values up to it add nothing to the input's magnitude.
    largest_size: u128,
    names: Vec<NameState>,
    /// The latest numbers, for later ones to reuse.
    recent: [i128; 4],
    /// The latest string, likewise.
    recent_text: Vec<u8>,
    /// The key of a table that the latest fields were taken from.
    key: Vec<Value>,
    /// Varies the choices that stay the same throughout the input.
    salt: u64,
}

/// None if the input passes the cap.
pub(crate) fn draw(
    format: &Format,
    plan: &Plan,
    random: &mut Random,
    cap: Extent,
) -> Result<Option<Input>, GenerateError> {
    match attempts(format, plan, random, cap) {
        Ok(input) => {
            let Extent { size, magnitude } = input.extent();
            Ok((size <= cap.size && magnitude <= cap.magnitude).then_some(input))
        }
        Err(Stop::OverCap(_)) => Ok(None),
        Err(stop) => Err(explain(format, stop)),
    }
}

pub(crate) fn draw_uncapped(
    format: &Format,
    plan: &Plan,
    random: &mut Random,
) -> Result<Input, GenerateError> {
    attempts(format, plan, random, Extent::MAX).map_err(|stop| explain(format, stop))
}

fn attempts<'f>(
    format: &'f Format,
    plan: &Plan,
    random: &mut Random,
    cap: Extent,
) -> Drawn<'f, Input> {
    let (syntax, facts) = (format.syntax(), format.facts());
    let mut waste_left = MAX_WASTE + 8 * plan.budget;
    let mut relaxed;
    let mut current = plan;
    let (mut attempt, mut work) = (0, 0);
    loop {
        let mut state = DrawState::new(syntax, facts, current, random, cap);
        let drawn = state.input(format);
        // Whatever was drawn after an interruption rests on conditions that were not worked out.
        if state.lookahead.env.is_interrupted || drawn.is_err() && syntax.interrupt.is_raised() {
            return Err(Stop::Interrupted);
        }
        let stop = match drawn {
            Ok(input) => return Ok(input),
            Err(stop @ Stop::OverCap(_)) => return Err(stop),
            Err(stop) => stop,
        };
        if attempt == 0
            && let Some(conflict) = Lookahead::new(syntax, facts).first_conflict(&syntax.root)
        {
            return Err(conflict.into());
        }
        waste_left = waste_left.saturating_sub(state.lookahead.work);
        (attempt, work) = (attempt + 1, work + state.lookahead.work);
        if attempt == ATTEMPTS
            || (waste_left == 0 && attempt > 12)
            || (plan.max_steps.is_some() && work > MAX_SEARCH_WORK)
        {
            return Err(stop);
        }
        let may_keep_size = waste_left > 0 && !matches!(stop, Stop::TooLarge(_) | Stop::TooSlow(_));
        relaxed = relax(plan, attempt, may_keep_size, facts, random);
        current = &relaxed;
    }
}

/// The plan for another attempt: first with other biases, then with other sizes too.
fn relax(
    plan: &Plan,
    attempt: u32,
    may_keep_size: bool,
    facts: &Facts,
    random: &mut Random,
) -> Plan {
    let mut relaxed = plan.clone();
    relaxed.target_branches.clear();
    relaxed.biases = Biases::any(random);
    relaxed.bias_rate = random.pick(&[0, 8, 16]);
    if attempt >= 2 {
        relaxed.pins.clear();
        relaxed.is_extreme = false;
        relaxed.priority = plan.priority.map(|_| Priority::Mixed);
        relaxed.radius = plan.radius.saturating_mul(1 << attempt.min(100));
    }
    if attempt >= 6 || !may_keep_size || (attempt >= 3 && plan.priority.is_none()) {
        let most = (plan.budget >> attempt.min(63)).max(4 << (attempt / 2).min(10));
        relaxed.priority = None;
        if attempt % 3 == 2 {
            // An equation is far more often met among small numbers.
            relaxed.radius = 2 << random.below(facts.bits.clamp(1, 120).into());
        }
        relaxed.budget = (random.scaled(most.into()) as u64).min(max_budget(facts));
    }
    relaxed
}

fn explain(format: &Format, stop: Stop) -> GenerateError {
    let (syntax, first) = (format.syntax(), format.first_origin());
    let (origin, problem) = match stop {
        Stop::Blocked(Conflict::Condition(condition)) => {
            (&condition.origin, format!("found no input for which `{}` holds; check it against the ranges above it, or move a rare promise to a validator program", condition.text))
        }
        Stop::Blocked(Conflict::Field(name)) => {
            let name = &syntax.names[name];
            (&name.origin, format!("found no value for `{}`; check that its range, length and promises can all hold together", name.text))
        }
        Stop::Blocked(Conflict::Rounds(origin)) => (origin, "found no way to fill these rounds; check their number against what a round can hold".to_owned()),
        Stop::Misread(origin) => (origin, "whatever is drawn here would be read back as something else; make the alternatives, or a round and the closing line, start differently".to_owned()),
        Stop::TooSlow(origin) => (origin, format!("the conditions on this value take more than {MAX_STEPS} steps; narrow its sizes, or move them to a validator program")),
        Stop::Interrupted => (&first, "drawing was interrupted".to_owned()),
        Stop::TooLarge(origin) | Stop::OverCap(origin) => (origin, format!("the input would have more than {MAX_SIZE} values; narrow its sizes")),
    };
    let mut error = GenerateError::new(origin, &problem);
    error.is_interrupted = matches!(stop, Stop::Interrupted);
    error
}

impl<'f, 'p> DrawState<'f, 'p> {
    fn new(
        syntax: &'f Syntax,
        facts: &'f Facts,
        plan: &'p Plan,
        random: &'p mut Random,
        cap: Extent,
    ) -> Self {
        let mut allowance = [i128::MAX; RESOURCES];
        allowance[0] = facts.size[0].saturating_add(plan.budget.into());
        let mut lookahead = Lookahead::new(syntax, facts);
        lookahead.env.stale = 0;
        lookahead.target_branches.clone_from(&plan.target_branches);
        Self {
            syntax,
            facts,
            plan,
            salt: random.next(),
            random,
            lookahead,
            cap,
            size: 0,
            used: 0,
            allowance,
            retries: 0,
            wasted: 0,
            repair: Repair::default(),
            empty_statements: 0,
            largest_size: 0,
            names: vec![NameState::default(); syntax.names.len()],
            recent: [0; 4],
            recent_text: Vec::new(),
            key: Vec::new(),
        }
    }

    fn input(&mut self, format: &Format) -> Drawn<'f, Input> {
        let input = Input::new(self.syntax, self.block(&self.syntax.root)?);
        match &self.facts.ambiguity {
            None => Ok(input),
            Some(origin) => format
                .read_back(&input)
                .map(|read| read.0)
                .ok_or(Stop::Misread(origin)),
        }
    }

    /// Counts `values` that are about to be drawn, which take at least `slots` places in memory.
    fn spend(&mut self, values: usize, slots: usize, origin: &'f Origin) -> Drawn<'f, ()> {
        self.used = self.used.saturating_add(values.max(slots) as u64);
        if self.used > MAX_SIZE {
            return Err(Stop::TooLarge(origin));
        }
        self.lookahead.work += values.max(slots) as u64;
        self.lookahead
            .env
            .poll(values as u64)
            .map_err(|_| Stop::Interrupted)?;
        self.size += values as u64;
        if self.size > self.cap.size {
            Err(Stop::OverCap(origin))
        } else {
            Ok(())
        }
    }

    /// Runs `draw` until it succeeds, at most `tries` times, undoing each failure.
    #[inline]
    fn retrying<T>(
        &mut self,
        tries: u32,
        mut draw: impl FnMut(&mut Self) -> Drawn<'f, T>,
    ) -> Drawn<'f, T> {
        let (size, used, retries) = (self.size, self.used, self.retries);
        let checkpoint = self.lookahead.env.checkpoint();
        let mut left = tries;
        loop {
            let (work, wasted) = (self.lookahead.work, self.wasted);
            let drawn = draw(self);
            left -= 1;
            if matches!(drawn, Err(Stop::Blocked(_) | Stop::Misread(_))) {
                self.wasted = wasted + 1 + self.lookahead.work - work;
                let reached = self.used;
                (self.size, self.used) = (size, used);
                self.lookahead.env.restore(&checkpoint);
                // A larger input may waste more. Values that are all at the top can defeat any
                // repair, so such a try is always followed by a plain one.
                let allowed = 30_000 + 400 * reached.min(5000) + 40 * reached;
                let may_go_on = self.lookahead.env.poll(1).is_ok()
                    && (self.plan.max_steps.is_none() || self.wasted < MAX_SEARCH_WORK);
                if left > 0 && may_go_on && (self.wasted < allowed || self.is_extreme()) {
                    self.retries += 1;
                    continue;
                }
            }
            self.retries = retries;
            return drawn;
        }
    }
}

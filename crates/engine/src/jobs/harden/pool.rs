//! Drawn inputs with their answers, shared by all targets, so that the reference runs once on each.
//!
//! They come in *tiers*, among which a target divides its time and not its runs: otherwise a few
//! large inputs would take the time of a million small ones. A *miss* is a draw that adds no case,
//! and a tier is *dry* after many in a row. The *corpus* is the short inputs that are edited into
//! new ones. What must hold: a case keeps its position in its tier, also when older ones are dropped.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use judge_generator::{Extent, Format, Input};
use parking_lot::Mutex;

use super::worker::HardenWorker;
use crate::Result;
use crate::exec::{Answer, Case, Start};
use crate::search::{Candidate, Fingerprint, InputEnding, Seen, SizeCap, is_within, mix};

/// The most values in a small input, and in a medium one.
const SMALL: u64 = 60;
const MEDIUM: u64 = 3000;
/// The longest input of the corpus, in bytes.
pub(super) const LONGEST_EDITED: usize = 4 << 10;
/// How many bytes a tier keeps. Past this its oldest cases go.
const MOST_BYTES: usize = 48 << 20;
const MOST_MISSES: u64 = 5000;
/// An input that is too large for the reference counts as this many misses.
const TOO_LARGE: u64 = MOST_MISSES / 3;
/// The margin from which a run of the reference on a small input is costly.
const COSTLY_IF_SMALL: Duration = Duration::from_millis(10);
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tier {
    Small,
    /// Edits of the suite's short tests and of the finds, near which more mistakes show.
    Nearby,
    Medium,
    Large,
    /// From the problem's generator programs.
    Generated,
    /// Inputs on which the right programs did something new. They are added, never drawn.
    Novel,
    /// A program's own guided search. Only its cap is shared, and serves all guided inputs.
    Guided,
}

impl Tier {
    pub(super) const ALL: [Self; 7] = [
        Self::Small,
        Self::Nearby,
        Self::Medium,
        Self::Large,
        Self::Generated,
        Self::Novel,
        Self::Guided,
    ];

    /// Its part of a target's time.
    pub(super) fn share(self) -> u32 {
        match self {
            Self::Guided => 6,
            Self::Small | Self::Generated | Self::Novel => 3,
            Self::Nearby => 2,
            Self::Medium | Self::Large => 1,
        }
    }

    /// What one input is taken to cost before any has run, which puts the small ones first.
    pub(super) fn assumed_cost(self) -> Duration {
        match self {
            Self::Medium | Self::Large => Duration::from_millis(10),
            _ => Duration::ZERO,
        }
    }
}

struct TierCases {
    cases: VecDeque<Case>,
    /// The position of the first case that is still kept.
    first: usize,
    bytes: usize,
    draws: u64,
    misses: u64,
    /// Each tier has its own, so that a timeout on a large input leaves the medium ones in.
    cap: SizeCap,
}

impl TierCases {
    fn push(&mut self, case: Case) {
        (self.misses, self.bytes) = (0, self.bytes + case.weight());
        self.cases.push_back(case);
        while self.bytes > MOST_BYTES && self.cases.len() > 1 {
            self.bytes -= self.cases.pop_front().map_or(0, |case| case.weight());
            self.first += 1;
        }
    }
}

pub(super) struct CasePool {
    tiers: [Mutex<TierCases>; Tier::ALL.len()],
    pub(super) format: Option<Format>,
    corpus: Mutex<Vec<Input>>,
    seen: Mutex<Seen>,
}

impl CasePool {
    pub(super) fn new(format: Option<&Format>, reference_timeout: Duration) -> Self {
        let open = |tier| {
            let margin = match tier {
                Tier::Small | Tier::Guided => COSTLY_IF_SMALL,
                _ => reference_timeout / 8,
            };
            Mutex::new(TierCases {
                cases: VecDeque::new(),
                first: 0,
                bytes: 0,
                draws: 0,
                misses: 0,
                cap: SizeCap::new(Extent::MAX, reference_timeout, margin),
            })
        };
        Self {
            tiers: Tier::ALL.map(open),
            format: format.cloned(),
            corpus: Mutex::default(),
            seen: Mutex::new(Seen::new()),
        }
    }

    pub(super) fn add_to_corpus(&self, input: &[u8]) {
        if let Some(format) = self
            .format
            .as_ref()
            .filter(|_| input.len() <= LONGEST_EDITED)
        {
            self.corpus.lock().extend(format.read(input));
        }
    }

    pub(super) fn add_novel(&self, case: &Case) {
        self.tiers[Tier::Novel as usize].lock().push(case.clone());
    }

    /// Whether there is a novel case at `position` yet.
    pub(super) fn has_novel(&self, position: usize) -> bool {
        let kept = self.tiers[Tier::Novel as usize].lock();
        position < kept.first + kept.cases.len()
    }

    pub(super) fn guided_cap(&self) -> Extent {
        self.tiers[Tier::Guided as usize].lock().cap.most
    }

    /// An input of a guided search with its answer, if it is valid and not too large.
    pub(super) fn answer_guided(
        &self,
        worker: &mut HardenWorker<'_>,
        Candidate { case, extent, .. }: Candidate,
    ) -> Result<Option<Case>> {
        if !is_within(extent, self.guided_cap()) {
            return Ok(None);
        }
        let Some(answer) = worker.answer(&case, Start::Warm)? else {
            return Ok(None);
        };
        let cap = &mut self.tiers[Tier::Guided as usize].lock().cap;
        adjust_cap(cap, Tier::Guided, worker, (&case, extent), &answer)?;
        Ok((!answer.is_too_large()).then(|| case.with_answer(answer.expected)))
    }

    /// Some cases from `position` on, which moves up if those are gone. `None` if the tier is dry;
    /// it may be empty if `deadline` comes first.
    pub(super) fn cases(
        &self,
        worker: &mut HardenWorker<'_>,
        tier: Tier,
        position: &mut usize,
        deadline: Instant,
    ) -> Result<Option<Vec<Case>>> {
        let mut kept = self.tiers[tier as usize].lock();
        let end = |kept: &TierCases| kept.first + kept.cases.len();
        if *position == end(&kept) && tier != Tier::Novel {
            let most = if tier == Tier::Large { 1 } else { BATCH };
            while end(&kept) - *position < most && kept.misses < MOST_MISSES {
                worker.search.engine.check_cancelled()?;
                self.add_case(worker, tier, &mut kept)?;
                if kept.misses >= MOST_MISSES {
                    tracing::debug!(
                        ?tier,
                        cases = end(&kept),
                        "a tier is dry: no new valid input comes"
                    );
                } else if Instant::now() >= deadline {
                    break;
                }
            }
        }
        *position = kept.first.max(*position);
        let rest = kept.cases.range(*position - kept.first..);
        let cases: Vec<Case> = rest.take(BATCH).cloned().collect();
        Ok((!cases.is_empty() || kept.misses < MOST_MISSES).then_some(cases))
    }

    /// Draws one more input, and keeps it if it is new and has an answer.
    fn add_case(
        &self,
        worker: &mut HardenWorker<'_>,
        tier: Tier,
        kept: &mut TierCases,
    ) -> Result<()> {
        let drawn = self.draw(worker, tier, kept.draws, kept.cap.most)?;
        kept.draws += 1;
        kept.misses += 1;
        let is_new = |it: &Candidate| self.seen.lock().insert(Fingerprint::of(&it.case.input));
        let Some(Candidate { case, extent, .. }) = drawn.filter(is_new) else {
            return Ok(());
        };
        let Some(answer) = worker.answer(&case, Start::Warm)? else {
            return Ok(());
        };
        adjust_cap(&mut kept.cap, tier, worker, (&case, extent), &answer)?;
        if answer.is_too_large() {
            kept.misses += TOO_LARGE;
        } else {
            kept.push(case.with_answer(answer.expected));
        }
        Ok(())
    }

    fn draw(
        &self,
        worker: &mut HardenWorker<'_>,
        tier: Tier,
        index: u64,
        cap: Extent,
    ) -> Result<Option<Candidate>> {
        let inputs = &worker.search.inputs;
        let between = |least: u64, most: u64| {
            let size = most.min(cap.size);
            let drawn = inputs.draw(index, Extent { size, ..cap }).ok()?;
            drawn.filter(|drawn| drawn.extent.size > least)
        };
        let drawn = match tier {
            Tier::Generated => inputs.generate(&mut worker.own, index, Start::Warm)?,
            Tier::Nearby => self.edit(mix(!inputs.seed, index), inputs.ending),
            Tier::Novel | Tier::Guided => None,
            Tier::Small => between(0, SMALL),
            Tier::Medium => between(SMALL, MEDIUM),
            Tier::Large if index.is_multiple_of(4) => inputs.largest(index / 4),
            Tier::Large => between(MEDIUM, u64::MAX),
        };
        Ok(drawn.filter(|drawn| is_within(drawn.extent, cap)))
    }

    /// An input of the corpus, after one to four edits.
    fn edit(&self, seed: u64, ending: InputEnding) -> Option<Candidate> {
        let (format, corpus) = (self.format.as_ref()?, self.corpus.lock());
        let start = corpus[(seed as usize).checked_rem(corpus.len())?].clone();
        drop(corpus);
        let values = (0..=seed >> 62).try_fold(start, |values, round| {
            format.edit(&values, mix(seed, round))
        })?;
        (values.extent().size <= MEDIUM).then(|| Candidate::of_values(format, values, ending))
    }
}

/// Lowers a tier's cap if the reference was too slow on this case.
fn adjust_cap(
    cap: &mut SizeCap,
    tier: Tier,
    worker: &mut HardenWorker<'_>,
    (case, extent): (&Case, Extent),
    answer: &Answer,
) -> Result<()> {
    let timed_out = answer.is_too_large();
    let cpu = answer
        .run
        .as_ref()
        .map_or(Duration::ZERO, |run| run.usage.cpu);
    // Once the reference is known to be a brute force, small inputs must stay cheap for it.
    let is_slow = !timed_out
        && cap.record(case, extent, cpu, Duration::ZERO)
        && (matches!(tier, Tier::Small | Tier::Guided) && cap.is_lowered);
    // The size of a generator's inputs cannot be steered.
    if (timed_out || is_slow) && tier != Tier::Generated && !worker.budget.is_search_over() {
        let _tier = tracing::debug_span!("pool", ?tier).entered();
        let inputs = &worker.search.inputs;
        cap.lower_below(inputs, &mut worker.own, (case, extent), timed_out)?;
    }
    Ok(())
}

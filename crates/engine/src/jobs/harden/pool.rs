//! Drawn inputs with their answers, shared by all targets, so that the reference runs once on each.
//!
//! They come in tiers, among which a target divides its time and not its runs: otherwise a few
//! large inputs would take the time of a million small ones.

use std::collections::{HashSet, VecDeque};
use std::hash::{DefaultHasher, Hasher};
use std::time::{Duration, Instant};

use judge_generator::{Extent, Format, Input};
use judge_runner::Blob;
use parking_lot::Mutex;

use super::campaign::Campaign;
use super::reach::Reach;
use super::rig::{Answered, Case, Rig};
use crate::Result;
use crate::exec::Start;
use crate::jobs::stress::mix;

/// The most values in a small input, and in a medium one.
const SMALL: u64 = 60;
const MEDIUM: u64 = 3000;
/// How many bytes a tier keeps. Past this its oldest cases go.
const ROOM: usize = 48 << 20;
/// How many inputs a tier remembers having drawn.
const REMEMBERED: usize = 1 << 20;
/// A tier is dry after this many draws in a row that give nothing new.
const MOST_MISSES: u64 = 5000;
/// An input that the reference cannot answer counts as this many misses.
const OUTGROWN: u64 = MOST_MISSES / 3;
/// Once the reference is known to be a brute force, a small input should take it less than this.
const SLOW_ANSWER: Duration = Duration::from_millis(20);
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
}

impl Tier {
    pub(super) const ALL: [Self; 5] = [
        Self::Small,
        Self::Nearby,
        Self::Medium,
        Self::Large,
        Self::Generated,
    ];

    /// Its part of a target's time.
    pub(super) fn share(self) -> u32 {
        match self {
            Self::Small | Self::Generated => 3,
            Self::Nearby => 2,
            Self::Medium | Self::Large => 1,
        }
    }

    /// What one input is taken to cost before any has run, which puts the small ones first.
    pub(super) fn head_start(self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Medium | Self::Large) {
            10
        } else {
            0
        })
    }
}

#[derive(Default)]
struct Shelf {
    cases: VecDeque<Case>,
    /// The position of the first case that is still kept.
    first: usize,
    bytes: usize,
    draws: u64,
    misses: u64,
    seen: HashSet<u64>,
    reach: Reach,
}

#[derive(Default)]
pub(super) struct CasePool {
    shelves: [Mutex<Shelf>; Tier::ALL.len()],
    landmarks: Mutex<Vec<Input>>,
}

impl CasePool {
    /// Makes an input one of those that [`Tier::Nearby`] edits, if it is short.
    pub(super) fn add_landmark(&self, format: &Format, input: &[u8]) {
        if input.len() <= 4 << 10 {
            self.landmarks.lock().extend(format.read(input));
        }
    }

    /// Some cases from `position` on, which moves up if those are gone. `None` if the tier is dry;
    /// it may be empty if `deadline` comes first.
    pub(super) fn cases(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        tier: Tier,
        position: &mut usize,
        deadline: Instant,
    ) -> Result<Option<Vec<Case>>> {
        let mut shelf = self.shelves[tier as usize].lock();
        let end = |shelf: &Shelf| shelf.first + shelf.cases.len();
        if *position == end(&shelf) {
            let most = if tier == Tier::Large { 1 } else { BATCH };
            while end(&shelf) - *position < most && shelf.misses < MOST_MISSES {
                campaign.engine.carry_on()?;
                self.restock(campaign, rig, tier, &mut shelf)?;
                if Instant::now() >= deadline {
                    break;
                }
            }
        }
        *position = shelf.first.max(*position);
        let cases: Vec<Case> = shelf
            .cases
            .range(*position - shelf.first..)
            .take(BATCH)
            .cloned()
            .collect();
        Ok((!cases.is_empty() || shelf.misses < MOST_MISSES).then_some(cases))
    }

    fn restock(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        tier: Tier,
        shelf: &mut Shelf,
    ) -> Result<()> {
        shelf.draws += 1;
        shelf.misses += 1;
        let Some((input, extent)) = self.draw(campaign, rig, tier, shelf)? else {
            return Ok(());
        };
        if shelf.seen.len() == REMEMBERED {
            shelf.seen.clear();
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(&input);
        if !shelf.seen.insert(hasher.finish()) {
            return Ok(());
        }
        let began = Instant::now();
        match rig.answer(&input, Start::Warm)? {
            Answered::Invalid => {}
            Answered::Outgrown => {
                shelf.misses += OUTGROWN;
                shelf.reach.outgrown(extent);
            }
            Answered::Case(case) => {
                shelf.reach.answered(extent);
                if tier == Tier::Small && began.elapsed() > SLOW_ANSWER {
                    shelf.reach.laboured(extent);
                }
                shelf.misses = 0;
                shelf.bytes += weight(&case);
                shelf.cases.push_back(case);
            }
        }
        while shelf.bytes > ROOM && shelf.cases.len() > 1 {
            shelf.bytes -= shelf.cases.pop_front().map_or(0, |case| weight(&case));
            shelf.first += 1;
        }
        Ok(())
    }

    /// The shelf's next input. One from a generator has no extent, since its size cannot be steered.
    fn draw(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        tier: Tier,
        shelf: &Shelf,
    ) -> Result<Option<(Blob, Extent)>> {
        let (index, cap) = (shelf.draws - 1, shelf.reach.cap);
        let (seed, format) = (campaign.options.seed, campaign.format());
        if tier == Tier::Generated {
            let Some(which) = (index as usize).checked_rem(rig.generators.len()) else {
                return Ok(None);
            };
            let input = rig.generators[which].generate(mix(seed, index), Start::Warm)?;
            let input = match format {
                Some(format) => format
                    .read(&input)
                    .ok()
                    .map(|tree| format.write(&tree).into()),
                None => Some(input),
            };
            return Ok(input.map(|input| (input, Extent::default())));
        }
        let Some(format) = format else {
            return Ok(None);
        };
        let between = |least: u64, most: u64| {
            let tree = format
                .case(
                    seed,
                    index,
                    Extent {
                        size: most.min(cap.size),
                        ..cap
                    },
                )
                .ok()
                .flatten();
            tree.filter(|tree| tree.extent().size > least)
        };
        let tree = match tier {
            Tier::Nearby => self.nearby(format, mix(!seed, index)),
            _ if campaign.problem.generator.is_some() => None,
            Tier::Small => between(0, SMALL),
            Tier::Medium => between(SMALL, MEDIUM),
            _ if index.is_multiple_of(4) => format.largest(seed, index / 4).ok(),
            _ => between(MEDIUM, u64::MAX),
        };
        Ok(tree
            .filter(|tree| shelf.reach.allows(tree.extent()))
            .map(|tree| (format.write(&tree).into(), tree.extent())))
    }

    fn nearby(&self, format: &Format, seed: u64) -> Option<Input> {
        let landmarks = self.landmarks.lock();
        let start = landmarks
            .get((seed as usize).checked_rem(landmarks.len())?)?
            .clone();
        drop(landmarks);
        let tree =
            (0..=seed >> 62).try_fold(start, |tree, round| format.edit(&tree, mix(seed, round)))?;
        (tree.extent().size <= MEDIUM).then_some(tree)
    }
}

/// A large blob holds a descriptor, so few of those are kept however much room there is.
fn weight(case: &Case) -> usize {
    match case.input.len() + case.answer.len() {
        bytes if bytes > 16 << 10 => bytes.max(1 << 20),
        bytes => bytes + 200,
    }
}

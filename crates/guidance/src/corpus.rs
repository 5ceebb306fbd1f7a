//! The inputs that are kept, and which of them to edit next.
//!
//! - A *feature* is something that a run did: a branch taken about so many times, an order of a
//!   comparison's sides, or a kind of answer. The first input to show one is a *discovery*.
//! - A *record* is the most that a branch was taken or that two sides were equal, or the least or the
//!   greatest operand at a site.
//! - A *goal* is a comparison that is to come out another way, above all with its sides equal.
//!
//! Each has an input or two. The rarer it is, and the less it has been tried, the likelier it is chosen.
//! What must hold: memory is bounded, and no choice depends on the order of a hash table.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use judge_generator::Input;
use rand::Rng;
use rustc_hash::FxBuildHasher;

use crate::observation::{extremes, gap};
use crate::{Branch, Comparison, Random};

/// The most values in an input that is kept, and in all of them together.
pub(crate) const LONGEST_KEPT: u64 = 4096;
const MOST_VALUES: u64 = 1 << 20;
/// The most features, and the most records and goals.
const MOST_ITEMS: usize = 1 << 14;
/// An input up to this size costs no more to run or to edit than a tiny one.
const SHORT: u64 = 64;

/// After so many attempts, a goal is taken to be out of reach.
const FAIR_ATTEMPTS: u32 = 8;
const ALL_ORDERS: u8 = Comparison::LESS | Comparison::EQUAL | Comparison::GREATER;

/// A program's number, and a site in it.
pub(crate) type Site = (u8, u32);
/// The program whose comparisons are those of the answer with the constants.
pub(crate) const ANSWER: u8 = u8::MAX;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// An input that counts toward [`MOST_VALUES`] for as long as anything holds it.
pub(crate) struct Entry {
    pub(crate) input: Input,
    total: Arc<AtomicU64>,
}

impl Entry {
    pub(crate) fn size(&self) -> u64 {
        self.input.extent().size
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.total.fetch_sub(self.size(), Ordering::Relaxed);
    }
}

/// A valid input, and the comparisons of the runs on it.
#[derive(Clone)]
pub(crate) struct Point {
    pub(crate) entry: Arc<Entry>,
    pub(crate) comparisons: Vec<(Site, Comparison)>,
}

impl Point {
    pub(crate) fn at(&self, site: Site) -> Option<&Comparison> {
        self.comparisons
            .iter()
            .find(|it| it.0 == site)
            .map(|it| &it.1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    /// With the bucket of its count.
    Branch(Site, u8),
    Order(Site, u8),
    Answer(u64),
}

struct Shown {
    shortest: Arc<Entry>,
    /// A recent one, since the shortest may have too few values for an edit to matter.
    recent: Arc<Entry>,
    /// How often it was shown, and a few more for each time that it was chosen.
    uses: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Record {
    Count(Site),
    Equal(Site),
    Least(Site),
    Greatest(Site),
}

/// The input that has set a record.
struct RecordHolder {
    entry: Arc<Entry>,
    height: f64,
    uses: u32,
}

pub(crate) struct Goal {
    /// The orders that any run has shown.
    pub(crate) orders: u8,
    /// The input on which the sides were nearest without being equal, and a recent one.
    pub(crate) nearest: Arc<Entry>,
    pub(crate) recent: Arc<Entry>,
    distance: u128,
    /// Whether the distance was ever another. If not, the input may have no part in it.
    varies: bool,
    runs: u32,
    equal_runs: u32,
    /// The attempts at it, of which some are forgiven whenever it gets nearer; and all of them.
    attempts: u32,
    all_attempts: u32,
}

#[derive(Default)]
pub(crate) struct Corpus {
    features: Map<Feature, Shown>,
    records: Map<Record, RecordHolder>,
    pub(crate) goals: Map<Site, Goal>,
    /// How many orders of the programs' own comparisons have been seen.
    pub(crate) orders: u64,
    total: Arc<AtomicU64>,
}

impl Corpus {
    pub(crate) fn entry(&self, input: Input) -> Arc<Entry> {
        self.total.fetch_add(input.extent().size, Ordering::Relaxed);
        let total = Arc::clone(&self.total);
        Arc::new(Entry { input, total })
    }

    pub(crate) fn discoveries(&self) -> u64 {
        self.features.len() as u64
    }

    pub(crate) fn shortest(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.features.values().map(|shown| &shown.shortest)
    }

    /// Notes what the runs on an input did, and says whether it is a discovery.
    pub(crate) fn add(
        &mut self,
        point: &Point,
        branches: &[(u8, Branch)],
        kinds: &[u64],
        random: &mut Random,
    ) -> bool {
        let (entry, before) = (&point.entry, self.features.len());
        let total = self.total.load(Ordering::Relaxed);
        if entry.size() > LONGEST_KEPT || (total > MOST_VALUES && entry.size() > SHORT) {
            return false;
        }
        let is_recent =
            entry.size() <= 2 * SHORT && total < MOST_VALUES / 2 && random.random_ratio(1, 8);
        for &kind in kinds {
            self.show(Feature::Answer(kind), entry, is_recent);
        }
        for &(program, branch) in branches {
            let site = (program, branch.site);
            self.show(Feature::Branch(site, branch.bucket()), entry, is_recent);
            self.offer(Record::Count(site), entry, branch.count.into());
        }
        for (site, comparison) in &point.comparisons {
            for order in [Comparison::LESS, Comparison::EQUAL, Comparison::GREATER] {
                if comparison.orders & order != 0 {
                    self.show(Feature::Order(*site, order), entry, is_recent);
                }
            }
            if let Some([least, greatest]) =
                extremes(comparison).filter(|_| site.0 != ANSWER || site.1 == 0)
            {
                self.offer(Record::Least(*site), entry, -least);
                self.offer(Record::Greatest(*site), entry, greatest);
            }
            if comparison.equal_count > 1 {
                self.offer(Record::Equal(*site), entry, comparison.equal_count.into());
            }
            self.approach(*site, comparison, entry, is_recent);
        }
        self.features.len() > before
    }

    fn show(&mut self, feature: Feature, entry: &Arc<Entry>, is_recent: bool) {
        if let Some(shown) = self.features.get_mut(&feature) {
            shown.uses = shown.uses.saturating_add(1);
            if entry.size() < shown.shortest.size() {
                shown.shortest = Arc::clone(entry);
            }
            if is_recent {
                shown.recent = Arc::clone(entry);
            }
        } else if self.features.len() < MOST_ITEMS {
            self.orders +=
                u64::from(matches!(feature, Feature::Order((program, _), _) if program != ANSWER));
            let (shortest, recent) = (Arc::clone(entry), Arc::clone(entry));
            self.features.insert(
                feature,
                Shown {
                    shortest,
                    recent,
                    uses: 0,
                },
            );
        }
    }

    /// Most records could be broken by size alone, so a long input breaks none.
    fn offer(&mut self, record: Record, entry: &Arc<Entry>, height: f64) {
        let holder = |uses| RecordHolder {
            entry: Arc::clone(entry),
            height,
            uses,
        };
        if let Some(old) = self.records.get_mut(&record) {
            if height > old.height && entry.size() <= old.entry.size().max(2 * SHORT) {
                *old = holder(old.uses / 2);
            } else if height == old.height {
                old.uses = old.uses.saturating_add(1);
            }
        } else if self.records.len() < MOST_ITEMS {
            self.records.insert(record, holder(0));
        }
    }

    fn approach(
        &mut self,
        site: Site,
        comparison: &Comparison,
        entry: &Arc<Entry>,
        is_recent: bool,
    ) {
        let distance = match gap(comparison).unsigned_abs() {
            0 => u128::MAX,
            distance => distance,
        };
        if self.goals.len() >= MOST_ITEMS && !self.goals.contains_key(&site) {
            return;
        }
        let goal = self.goals.entry(site).or_insert_with(|| Goal {
            orders: 0,
            nearest: Arc::clone(entry),
            recent: Arc::clone(entry),
            distance,
            varies: false,
            runs: 0,
            equal_runs: 0,
            attempts: 0,
            all_attempts: 0,
        });
        let is_equal = comparison.orders & Comparison::EQUAL != 0;
        goal.orders |= comparison.orders;
        goal.varies |= distance != goal.distance;
        goal.runs = goal.runs.saturating_add(1);
        goal.equal_runs = goal.equal_runs.saturating_add(is_equal.into());
        if distance < goal.distance {
            goal.attempts = goal.attempts * 3 / 4;
        }
        // A tie moves it too, so that it can cross a plateau.
        if distance < goal.distance
            || (distance == goal.distance && entry.size() <= goal.nearest.size().max(SHORT))
        {
            (goal.distance, goal.nearest) = (distance, Arc::clone(entry));
        }
        if is_recent && !is_equal {
            goal.recent = Arc::clone(entry);
        }
    }

    /// An input to edit: mostly one with a rare feature, and else a record's or a goal's.
    pub(crate) fn choose_input(&mut self, random: &mut Random) -> Option<Arc<Entry>> {
        let weight = |uses: u32, entry: &Entry| {
            1.0 / (f64::from(uses) + 4.0) / (entry.size() + SHORT) as f64
        };
        match random.random_range(0..8) {
            0 if !self.records.is_empty() => {
                let index = choose(
                    self.records.values().map(|it| weight(it.uses, &it.entry)),
                    random,
                )?;
                let holder = &mut self.records[index];
                holder.uses = holder.uses.saturating_add(4);
                Some(Arc::clone(&holder.entry))
            }
            1 if !self.goals.is_empty() => {
                let index = choose(
                    self.goals.iter().map(|(site, goal)| goal.weight(*site)),
                    random,
                )?;
                Some(Arc::clone(&self.goals[index].nearest))
            }
            _ => {
                let index = choose(
                    self.features
                        .values()
                        .map(|it| weight(it.uses, &it.shortest)),
                    random,
                )?;
                let shown = &mut self.features[index];
                shown.uses = shown.uses.saturating_add(4);
                Some(Arc::clone(if random.random() {
                    &shown.shortest
                } else {
                    &shown.recent
                }))
            }
        }
    }

    /// Whether the sides of some comparison depend on the input, have never been equal, and have had few
    /// attempts at that.
    pub(crate) fn has_open_goal(&self) -> bool {
        self.goals.iter().any(|((program, _), goal)| {
            *program != ANSWER
                && goal.varies
                && goal.orders & Comparison::EQUAL == 0
                && goal.all_attempts < FAIR_ATTEMPTS
        })
    }

    /// The goal to make an attempt at.
    pub(crate) fn choose_goal(&mut self, random: &mut Random) -> Option<Site> {
        let index = choose(
            self.goals.iter().map(|(site, goal)| goal.weight(*site)),
            random,
        )?;
        let (site, goal) = self.goals.get_index_mut(index)?;
        goal.attempts = (goal.attempts + 1).min(1 << 20);
        goal.all_attempts = goal.all_attempts.saturating_add(1);
        Some(*site)
    }
}

impl Goal {
    /// Sides that have been equal are still worth making equal in other ways, the more so the rarer
    /// that is: two hashes are equal for equal strings, and the mistake shows for different ones.
    fn weight(&self, (program, _): Site) -> f64 {
        let unequal = 1.0 - f64::from(self.equal_runs) / f64::from(self.runs);
        let worth = match self.orders {
            ALL_ORDERS => 0.1 + 6.0 * unequal * unequal,
            orders if orders & Comparison::EQUAL == 0 => 16.0,
            _ => 0.5 + 6.0 * unequal * unequal,
        };
        let doubt = if self.varies || self.runs < 100 {
            1.0
        } else {
            8.0
        };
        let guess = if program == ANSWER { 4.0 } else { 1.0 };
        worth / doubt / guess / f64::from(self.attempts + 1).powf(1.5)
    }
}

/// An index, with odds in proportion to its weight.
fn choose(weights: impl Iterator<Item = f64> + Clone, random: &mut Random) -> Option<usize> {
    let mut left = weights.clone().sum::<f64>() * random.random::<f64>();
    weights.into_iter().position(|weight| {
        left -= weight;
        left <= 0.0
    })
}

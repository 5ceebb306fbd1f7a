//! Hands the stream out to workers, in order.
//!
//! A worker *claims* a stretch of positions, draws its cases, and then waits for its turn to have
//! them *admitted*: counted, unless they are repeats. A draw that admits nothing is *fruitless*.
//! Drawing is parallel, but admission is in order. So what must hold is that which case counts as
//! a repeat, and where `--cases` ends, do not depend on timing.

use std::ops::Range;

use judge_generator::Extent;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::End;
use super::stream::{Draw, StreamCase};
use crate::search::{Fingerprint, Seen};
use crate::{Error, Result};

/// A format that gives up this often before it makes one case cannot make any.
const MOST_REFUSALS: u32 = 32;

/// The state of the stream.
#[derive(Default)]
pub(super) struct QueueState {
    next: u64,
    turn: u64,
    admitted: u64,
    quota: u64,
    /// The first position that was drawn in vain, or not at all, since the quota was reached.
    unused: u64,
    /// How many drawn cases were ever admitted.
    pub(super) drawn: u64,
    /// The greatest size and the greatest magnitude among them.
    drawn_extent: Extent,
    /// How many drawn cases got as far as the validator, and how many it refused.
    pub(super) validated: u64,
    pub(super) discarded: u64,
    /// The work spent since the last new case, in units of one short case.
    fruitless: u64,
    refusals: u32,
    /// Why the format last gave up on a case.
    pub(super) gave_up: Option<Error>,
    pub(super) end: Option<Result<End>>,
}

pub(super) struct CaseQueue {
    state: Mutex<QueueState>,
    turned: Condvar,
    /// An enumeration has no repeats, and a proof cannot risk a false one.
    seen: Option<Mutex<Seen>>,
    most_fruitless: u64,
}

impl CaseQueue {
    /// `most_fruitless` is how many fruitless draws in a row end a stream that may repeat itself.
    pub(super) fn new(quota: Option<u64>, most_fruitless: Option<u64>) -> Self {
        Self {
            state: Mutex::new(QueueState {
                quota: quota.unwrap_or(u64::MAX),
                ..QueueState::default()
            }),
            turned: Condvar::new(),
            seen: most_fruitless.map(|_| Mutex::new(Seen::new())),
            most_fruitless: most_fruitless.unwrap_or(u64::MAX),
        }
    }

    /// The next positions, at most `count` of them. The caller must have them admitted.
    pub(super) fn claim(&self, count: u64) -> Option<Range<u64>> {
        let mut state = self.state.lock();
        if state.end.is_some() || state.admitted >= state.quota {
            return None;
        }
        let start = state.next;
        // Some draws will be repeats, so a few more than are missing are worth making.
        state.next += count.min((state.quota - state.admitted).saturating_mul(2));
        Some(start..state.next)
    }

    /// Waits until every position before `start` is admitted.
    pub(super) fn await_turn(&self, start: u64) -> MutexGuard<'_, QueueState> {
        let mut state = self.state.lock();
        self.turned
            .wait_while(&mut state, |state| state.turn != start);
        state
    }

    /// Keeps the cases that are new and within the quota. `draws` may stop short at an error.
    pub(super) fn admit(&self, claim: Range<u64>, draws: Vec<Result<Draw>>) -> Vec<StreamCase> {
        let mut queued = Vec::with_capacity(draws.len());
        let mut state = self.await_turn(claim.start);
        let mut seen = self.seen.as_ref().map(Mutex::lock);
        for (position, draw) in claim.clone().zip(draws) {
            if state.end.is_some() || state.admitted >= state.quota {
                break;
            }
            state.unused = position + 1;
            state.fruitless += 1;
            match draw {
                Ok(Draw::Case(mut drawn)) => {
                    let is_drawn = u64::from(drawn.is_drawn());
                    state.validated += is_drawn;
                    state.fruitless += drawn.case.input.len() as u64 / 256;
                    if seen
                        .as_mut()
                        .is_none_or(|seen| seen.insert(drawn.fingerprint))
                    {
                        drawn.ordinal = state.admitted;
                        if drawn.is_drawn() {
                            let most = &mut state.drawn_extent;
                            most.size = most.size.max(drawn.extent.size);
                            most.magnitude = most.magnitude.max(drawn.extent.magnitude);
                        }
                        queued.push(drawn);
                        state.admitted += 1;
                        state.drawn += is_drawn;
                        state.fruitless = 0;
                    }
                }
                Ok(Draw::Skipped) => {}
                Ok(Draw::Discarded) => {
                    state.validated += 1;
                    state.discarded += 1;
                }
                Ok(Draw::GaveUp(error)) => {
                    state.refusals = state.refusals.saturating_add(1);
                    state.fruitless += 100;
                    state.gave_up = Some(*error);
                }
                Ok(Draw::End) if self.seen.is_none() => state.end = Some(Ok(End::Proved)),
                Ok(Draw::End) => state.end = Some(Ok(End::Dry)),
                Err(error) => state.end = Some(Err(error)),
            }
            if state.fruitless >= self.most_fruitless
                || (state.validated == 0 && state.refusals >= MOST_REFUSALS)
            {
                state.end.get_or_insert(Ok(End::Dry));
            }
        }
        state.turn = claim.end;
        self.turned.notify_all();
        queued
    }

    /// Gives back the places of admitted cases that will not be checked after all.
    pub(super) fn refund(&self, count: usize) {
        if count > 0 {
            self.state.lock().admitted -= count as u64;
        }
    }

    /// Goes on from where the quota was reached, for so many more cases. No claim may be open.
    pub(super) fn extend(&self, cases: u64) {
        let mut state = self.state.lock();
        (state.next, state.turn) = (state.unused, state.unused);
        state.quota += cases;
    }

    /// Notes an input that was checked outside the stream, and says whether it is new.
    pub(super) fn remember(&self, input: Fingerprint) -> bool {
        self.seen
            .as_ref()
            .is_none_or(|seen| seen.lock().insert(input))
    }

    pub(super) fn is_open(&self) -> bool {
        self.state.lock().end.is_none()
    }

    /// Ends the stream, unless it has ended already.
    pub(super) fn close(&self, end: End) {
        self.state.lock().end.get_or_insert(Ok(end));
    }

    /// The first position that nobody has claimed, and the number of cases admitted.
    pub(super) fn front(&self) -> (u64, u64) {
        let state = self.state.lock();
        (state.next, state.admitted)
    }

    /// The least extent that every drawn case so far is within.
    pub(super) fn drawn_extent(&self) -> Extent {
        self.state.lock().drawn_extent
    }

    pub(super) fn take_state(&self) -> QueueState {
        std::mem::take(&mut self.state.lock())
    }
}

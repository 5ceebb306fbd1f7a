//! How long the checks of the inspection may go on once the search has ended.
//!
//! What must hold: a search with a budget waits for builds no longer than that budget again, and its
//! checks add less than half of it, however the search ended. Shrinking a finding adds at most half.

use std::time::Duration;

/// The longest wait for builds past the budget, and at all.
const WAIT_PAST_BUDGET: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A run of `--cases` waits this long for each case, so that a short one stays short.
const WAIT_FOR_EACH_CASE: Duration = Duration::from_millis(5);
/// Enough to find builds in the cache, and the least that `bits/stdc++.h` takes to compile.
const CACHED_BUILD: Duration = Duration::from_millis(100);
const SLOW_BUILD: Duration = Duration::from_secs(2);
const LONGEST_OWED: Duration = Duration::from_millis(1500);
const LONGEST_EXTRA: Duration = Duration::from_secs(10);
/// A finding is shrunk for half the budget, or else for this long.
const SHRINKING: Duration = Duration::from_secs(4);

pub(super) struct Overtime {
    /// The wait for the builds.
    pub(super) wait: Duration,
    /// What each check has for the cases that it must not leave out.
    pub(super) owed: Duration,
    /// What they all have for other cases, while the budget lasts.
    pub(super) extra: Duration,
    /// The same for tracing, while some line has not run.
    pub(super) extra_for_lines: Duration,
    /// For shrinking the input of a finding.
    pub(super) shrinking: Duration,
}

impl Overtime {
    /// After a search that took `elapsed`. `cases` is given if their number was its bound.
    pub(super) fn after(
        elapsed: Duration,
        budget: Option<Duration>,
        cases: Option<u64>,
        is_slow_to_compile: bool,
    ) -> Self {
        let for_cases = |cases: u64| WAIT_FOR_EACH_CASE * cases.try_into().unwrap_or(u32::MAX);
        let for_budget = |budget: Duration| {
            let unspent = budget.saturating_sub(elapsed);
            unspent.saturating_add(budget.min(WAIT_PAST_BUDGET))
        };
        let bounds = [cases.map(for_cases), budget.map(for_budget)];
        let wait = bounds
            .into_iter()
            .flatten()
            .fold(LONGEST_WAIT, Duration::min);
        let wait = match is_slow_to_compile && wait + elapsed < SLOW_BUILD {
            true => CACHED_BUILD,
            false => wait.max(CACHED_BUILD),
        };
        Self {
            wait,
            owed: budget.map_or(LONGEST_OWED, |budget| LONGEST_OWED.min(budget / 8)),
            extra: elapsed.max(wait / 20).min(LONGEST_EXTRA),
            extra_for_lines: elapsed.max(wait).min(LONGEST_EXTRA),
            shrinking: budget.map_or(SHRINKING, |budget| budget / 2),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_of_ending_takes_a_search_far_past_its_budget() {
        for budget in [1, 2, 10, 60].map(Duration::from_secs) {
            for elapsed in [Duration::ZERO, budget / 2, budget] {
                for cases in [None, Some(1), Some(10_000), Some(u64::MAX)] {
                    let overtime = Overtime::after(elapsed, Some(budget), cases, false);
                    assert!(elapsed + overtime.wait <= budget + budget.min(WAIT_PAST_BUDGET));
                    assert!(overtime.owed * 3 < budget / 2);
                    assert!(overtime.shrinking <= budget / 2);
                }
            }
        }
    }

    #[test]
    fn a_short_search_waits_only_for_builds_that_can_be_ready() {
        let wait =
            |budget, cases, is_slow| Overtime::after(Duration::ZERO, budget, cases, is_slow).wait;
        assert_eq!(wait(None, Some(200), false), Duration::from_secs(1));
        assert_eq!(wait(None, Some(200), true), CACHED_BUILD);
        assert_eq!(wait(Some(Duration::MAX), None, true), LONGEST_WAIT);
    }
}

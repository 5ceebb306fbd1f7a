//! From a failing input to the smallest one that still fails.
//!
//! Greedy passes remove elements and lower values until none of them helps. That ends in a local
//! minimum, so a bounded random search then looks for smaller inputs nearby, and any find starts
//! the greedy passes again. Passes that save tokens come first, since the caller may stop at any
//! time. The limits count runs and scalars, never seconds, which keeps the result repeatable.
//! A caller with runs to spare can go on to other shapes, in [`restarts`].

mod cost;
mod elements;
mod halving;
mod local_search;
mod restarts;
mod shrinker;
mod together;
mod values;

use crate::edit::Scalar;
use crate::{Format, Input};
use shrinker::{Shrinker, Step};

/// Values that depend on each other can fall by turns for very long; this many turns are taken.
const VALUE_ROUNDS: usize = 6;
/// Nobody reads more values than this, so beyond it they are lowered only in bulk, and once.
const READABLE: usize = 200;

/// What happened when an input was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trial {
    /// It fails in the same way as the input being shrunk.
    Fails,
    /// It passes, fails in some other way, or is refused.
    Passes,
    /// Shrinking should end now, with the best input so far.
    Stop,
}

impl Format {
    /// The smallest input found that `test` says fails: the fewest tokens, then the fewest letters,
    /// then the values nearest to zero. `input` is taken to fail and is not tried.
    ///
    /// `test` gets only valid inputs, and none of them twice. The same seed and the same replies
    /// give the same calls within one release.
    ///
    /// ```
    /// use judge_generator::{Format, Trial};
    ///
    /// let format = Format::parse("n: 1..100; a[n]: -99..99")?;
    /// let failing = format.read(b"5\n17 80 -42 3 -7\n")?;
    /// let smallest = format.shrink(failing, 1, &mut |text| {
    ///     if text.contains(&b'-') { Trial::Fails } else { Trial::Passes }
    /// });
    /// assert_eq!(format.write(&smallest), b"1\n-1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shrink(&self, input: Input, seed: u64, test: &mut dyn FnMut(&[u8]) -> Trial) -> Input {
        let Some(mut shrinker) = Shrinker::new(self, &input, seed, test) else {
            return input;
        };
        // Whether it ran to its end or was stopped, the best input so far is the result.
        let _ = minimise(&mut shrinker);
        shrinker.into_best()
    }
}

fn minimise(shrinker: &mut Shrinker<'_>) -> Step<()> {
    loop {
        descend(shrinker)?;
        if !shrinker.improves(local_search::search)? {
            return Ok(());
        }
    }
}

fn descend(shrinker: &mut Shrinker<'_>) -> Step<()> {
    'size: loop {
        while save_tokens(shrinker)? {}
        let size = shrinker.best_size();
        shrinker.pass(together::round_decimals)?;
        shrinker.pass(together::reset)?;
        let rounds = if shrinker.scalars().len() > READABLE {
            1
        } else {
            VALUE_ROUNDS
        };
        for round in 0..=rounds {
            // Simpler values often leave an element with nothing to do.
            elements::remove(shrinker)?;
            if shrinker.best_size() < size {
                continue 'size;
            }
            if round == rounds || !shrinker.improves(lower_values)? {
                break;
            }
        }
        return Ok(());
    }
}

/// Runs the passes that aim at the size, and says whether they saved anything.
fn save_tokens(shrinker: &mut Shrinker<'_>) -> Step<bool> {
    let size = shrinker.best_size();
    for pass in [
        elements::remove,
        values::switch,
        elements::contract,
        local_search::saturate,
    ] {
        shrinker.improves(pass)?;
    }
    if shrinker.best_size() == size {
        shrinker.improves(local_search::short_search)?;
    }
    Ok(shrinker.best_size() < size)
}

fn lower_values(shrinker: &mut Shrinker<'_>) -> Step<()> {
    shrinker.pass(together::compress)?;
    shrinker.pass(together::lower_together)?;
    if shrinker.flat().select(Scalar::can_fall).len() > READABLE {
        return Ok(());
    }
    let passes = [
        values::switch,
        together::round_decimals,
        values::lower_equals,
        values::lower_each,
        together::sort,
        together::move_pairs,
    ];
    passes.into_iter().try_for_each(|pass| shrinker.pass(pass))
}

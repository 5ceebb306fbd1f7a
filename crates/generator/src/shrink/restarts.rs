//! Looking for a shorter failure of another shape, such as a 2 by 3 grid in place of a 1 by 6.
//!
//! Edits keep most of an input, so they seldom leave its shape. A *restart* takes an unrelated
//! failing input, which may be a few times longer than the best, and cuts it down. That beats
//! drawing below the best size alone: there few inputs fail, while a longer one often holds a
//! failing stretch. What must hold: the runs are bounded by the size of the first input.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::cost::Size;
use super::shrinker::{Shrinker, Step};
use super::{Trial, elements, local_search};
use crate::draw::{Biases, Plan, Random, draw, max_budget};
use crate::edit::{SlotKind, ValidInput};
use crate::{Extent, Format, Input};

/// An input with more values than this is not traced by hand, so a token less is no gain.
const MOST_VALUES: u64 = 60;
/// The runs for each value, squared: the shapes below a size grow about as fast.
const RUNS_PER_SQUARE: usize = 25;
const MOST_RUNS: usize = 6_000;
/// A restart may begin this many times as long as the best input.
const LONGEST_START: u64 = 3;
/// A restart that ends within this many values of the best is searched further.
const NEAR: u64 = 2;
/// The search ends when this many restarts in a row bring nothing new to run.
const STALE_RESTARTS: usize = 100;
/// The steps that drawing one input, or listing the next, may take.
const STEPS: u64 = 20_000;

impl Format {
    /// An input shorter than `input` that `test` says fails, sought among other shapes and values.
    /// It is for use after [`Format::shrink`], and its result is worth shrinking again.
    ///
    /// `test` gets only valid inputs, none of them twice, and at most 6,000. Some are longer than
    /// `input`. The same seed and the same replies give the same calls within one release.
    pub fn find_shorter(
        &self,
        input: &Input,
        seed: u64,
        test: &mut dyn FnMut(&[u8]) -> Trial,
    ) -> Option<Input> {
        let Extent { size, magnitude } = input.extent();
        if size > MOST_VALUES {
            return None;
        }
        let mut shrinker = Shrinker::new(self, input, seed, test)?;
        shrinker.most_runs = (RUNS_PER_SQUARE * (size * size) as usize).min(MOST_RUNS);
        let first = shrinker.best_size();
        // Whether it ran to its end or was stopped, the best input so far is the result.
        let _ = search(&mut shrinker, magnitude);
        (shrinker.best_size() < first).then(|| shrinker.into_best())
    }
}

fn search(shrinker: &mut Shrinker<'_>, magnitude: u128) -> Step<()> {
    if try_shortest(shrinker)? {
        return Ok(());
    }
    let mut stale = 0;
    while stale < STALE_RESTARTS {
        let runs = shrinker.runs();
        shrinker.improves(|shrinker| restart(shrinker, magnitude))?;
        stale = if shrinker.runs() > runs { 0 } else { stale + 1 };
    }
    Ok(())
}

/// Tries the shortest inputs in order, and says whether no shorter one than the best is left.
fn try_shortest(shrinker: &mut Shrinker<'_>) -> Step<bool> {
    let (format, best) = (shrinker.format, shrinker.best_size());
    let (mut shorter, mut is_all) = (Vec::new(), true);
    for input in format.enumerate().within_steps(STEPS) {
        match input {
            Ok(input) if input.extent().size >= best.size => break,
            Ok(input) if shorter.len() < shrinker.most_runs / 4 => shorter.push(input),
            _ => {
                // A list that cannot be finished is worth fewer runs.
                shorter.truncate(shrinker.most_runs / 16);
                is_all = false;
                break;
            }
        }
    }
    for input in shorter {
        let candidate = with_text(format, input);
        if Size::of(&candidate) < shrinker.best_size() {
            shrinker.improves(|shrinker| shrinker.move_to(candidate).map(drop))?;
        }
    }
    // Fewer strings with more letters are shorter too, and were not listed.
    let mut scalars = shrinker.scalars().iter();
    let has_letters = scalars.any(|it| it.variable.kind == SlotKind::Letter);
    Ok(is_all && (best.tokens == 1 || !has_letters))
}

fn restart(shrinker: &mut Shrinker<'_>, magnitude: u128) -> Step<()> {
    let start = match shrinker.random.random_ratio(1, 4) {
        true => grown(shrinker),
        false => drawn(shrinker, magnitude),
    };
    if !start.map_or(Ok(false), |start| shrinker.move_to(start))? {
        return Ok(());
    }
    loop {
        let size = shrinker.size();
        elements::remove_in_any_order(shrinker)?;
        if shrinker.size() == size && size.size <= shrinker.best_size().size + NEAR {
            shrinker.pass(local_search::search_from_restart)?;
        }
        if shrinker.size() == size {
            return Ok(());
        }
    }
}

/// A fresh input. Its numbers are not much larger than `magnitude`, since a brute force may be slow
/// in a value.
fn drawn(shrinker: &mut Shrinker<'_>, magnitude: u128) -> Option<ValidInput> {
    let (format, most) = (shrinker.format, shrinker.best_size().size * LONGEST_START);
    let choices = &mut shrinker.random;
    let mut random = Random::new(choices.random(), 0);
    let mut plan = Plan::plain(
        choices
            .random_range(0..=most)
            .min(max_budget(format.facts())),
    );
    let widest = magnitude.saturating_mul(2).max(20);
    plan.radius = *[3, 9, widest, widest].choose(choices)?;
    plan.max_steps = Some(STEPS);
    if choices.random_ratio(1, 3) {
        (plan.biases, plan.bias_rate) = (Biases::any(&mut random), 10);
    }
    let cap = Extent {
        size: most,
        magnitude: widest.saturating_mul(2).max(most.into()),
    };
    Some(with_text(
        format,
        draw(format, &plan, &mut random, cap).ok()??,
    ))
}

/// The best input with some counts raised and some values moved. It keeps the rare values that the
/// failure may need, which a fresh input would not have.
fn grown(shrinker: &mut Shrinker<'_>) -> Option<ValidInput> {
    let (mut random, room) = (shrinker.split_random(), shrinker.room());
    let mut flat = shrinker.flat().grow(false, &mut random)?.into_flat(room)?;
    for _ in 0..random.random_range(0..4) {
        let Some(edited) = flat.grow(false, &mut random) else {
            break;
        };
        flat = edited.into_flat(room)?;
    }
    let most = shrinker.best_size().size * LONGEST_START;
    let edited = match random.random() {
        true => flat.rearrange(&mut random)?,
        false => flat.change_one(&mut random)?,
    };
    edited.into_valid(room, &|it| it.input.extent().size <= most)
}

fn with_text(format: &Format, input: Input) -> ValidInput {
    ValidInput {
        text: format.write(&input),
        input,
    }
}

//! From a shape to a format that is known to work: it parses, accepts the examples, and is drawn.

use judge_generator::{Extent, Format};

use crate::describe::{Described, Words, describe};
use crate::example::Example;
use crate::fit::observe;
use crate::model::Shape;
use crate::print::print;

/// The cases of a search that are drawn to try a format: tiny ones, and some on the way up.
const TRIED_CASES: [std::ops::Range<u64>; 3] = [0..12, 100..112, 190..222];
/// Larger cases are given up early, so that trying stays quick.
const TRIED_EXTENT: Extent = Extent {
    size: 3000,
    ..Extent::MAX
};
/// While guesses are tried one by one, only examples up to this size are read.
const SMALL: usize = 1 << 16;

pub(crate) struct Finished {
    pub text: String,
    pub format: Format,
    /// The positions of the examples that it does not accept, each with the reason. One that is cut
    /// is never among them.
    pub rejected: Vec<(usize, String)>,
}

/// Fills what the shape leaves open, and prints it. Examples that the shape does not explain are left out.
///
/// # Errors
/// Why what was given with the shape cannot be so.
pub(crate) fn finish_for_most(shape: Shape, examples: &[&Example]) -> Result<Finished, String> {
    let attempt = |words| {
        let observed = observe(&shape, examples);
        let misfits = observed.misfits.clone();
        let described = describe(shape.clone(), observed, examples, words);
        settle(&described, examples, &misfits)
    };
    attempt(Words::Parted).or_else(|_| attempt(Words::Whole))
}

/// Keeps as many of the guesses as work.
fn settle(
    described: &Described,
    examples: &[&Example],
    misfits: &[(usize, usize)],
) -> Result<Finished, String> {
    let Described { base, guesses } = described;
    let whole = || examples.iter().enumerate().filter(|it| !it.1.is_cut);
    let misfit = |at: usize| misfits.iter().find(|it| it.0 == at).map(|it| it.1);
    let read = |shape: &Shape| -> Result<Finished, String> {
        let (text, format) = working(shape)?;
        let rejected = whole().filter_map(|(at, example)| {
            let reason = match (format.read(example.bytes), misfit(at)) {
                (Err(error), line) => {
                    // The lenient reader runs on past a short line, so the strict one may say it better.
                    let strict = format.validate(example.bytes).err();
                    let error = strict.filter(|it| Some(it.line()) == line).unwrap_or(error);
                    format!("line {}: {error}", error.line())
                }
                (Ok(_), Some(line)) => {
                    format!("its lines are broken differently from line {line} on")
                }
                (Ok(_), None) => return None,
            };
            Some((at, reason))
        });
        let rejected = rejected.collect();
        Ok(Finished {
            text,
            format,
            rejected,
        })
    };
    let is_sound = |finished: &Finished| finished.rejected.iter().all(|it| misfit(it.0).is_some());
    let mut all = base.clone();
    guesses.iter().for_each(|guess| guess(&mut all));
    if let Some(finished) = read(&all).ok().filter(is_sound) {
        return Ok(finished);
    }
    let plain = read(base)?;
    let is_accepted = |at: &usize| plain.rejected.iter().all(|it| it.0 != *at);
    let accepted: Vec<_> = whole()
        .filter(|it| is_accepted(&it.0))
        .map(|it| it.1.bytes)
        .collect();
    for size in [SMALL, usize::MAX] {
        let mut kept = base.clone();
        for guess in guesses {
            let mut tried = kept.clone();
            guess(&mut tried);
            let reads = |format: Format| {
                accepted
                    .iter()
                    .all(|it| it.len() > size || format.read(it).is_ok())
            };
            if working(&tried).is_ok_and(|it| reads(it.1)) {
                kept = tried;
            }
        }
        if let Some(finished) = read(&kept)
            .ok()
            .filter(|it| it.rejected.len() == plain.rejected.len())
        {
            return Ok(finished);
        }
    }
    Ok(plain)
}

/// The shape as a format, if that parses and can be drawn.
fn working(shape: &Shape) -> Result<(String, Format), String> {
    let text = print(shape);
    let format = Format::parse(&text).map_err(|error| error.to_string())?;
    for index in TRIED_CASES.into_iter().flatten() {
        format
            .case(0, index, TRIED_EXTENT)
            .map_err(|error| error.to_string())?;
    }
    Ok((text, format))
}

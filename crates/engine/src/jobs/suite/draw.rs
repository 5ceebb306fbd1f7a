//! Draws the inputs of one group. Locked suites depend on every choice made here: the seeds, the
//! order of the inputs, and which draws are refused.

use std::borrow::Cow;
use std::collections::HashSet;

use judge_generator::Sampler;
use judge_problem::files::FileError;
use judge_problem::{FixedInput, GeneratorProgram, Group, InputFormat, Problem, text};
use judge_runner::Blob;

use super::SuiteError;
use crate::exec::{Case, Start, Worker, seed_argument};
use crate::role::Role;
use crate::{Engine, Result};

/// How many draws in a row the validator may refuse.
pub(crate) const MOST_REDRAWS: u64 = 1000;
/// How often in a row a generator may repeat itself before its group is left short.
const MOST_REPEATS: u32 = 50;

/// A seed that depends on `seed` and `label` alone, so that editing one group changes no other.
pub(crate) fn derive_seed(seed: u64, label: &str) -> u64 {
    let hash = blake3::Hasher::new()
        .update(&seed.to_le_bytes())
        .update(label.as_bytes())
        .finalize();
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}

/// The problem's groups. One that states none, and can draw inputs, gets one of thirty.
pub(super) fn groups_of(problem: &Problem) -> Cow<'_, [Group]> {
    if !problem.groups.is_empty() || (problem.format.is_none() && problem.generator.is_none()) {
        return Cow::Borrowed(&problem.groups);
    }
    Cow::Owned(vec![Group {
        name: "random".into(),
        count: 30,
        format: problem.format.clone(),
        generator: problem.generator.clone(),
        ..Group::default()
    }])
}

pub(super) fn fixed_input(input: &FixedInput) -> Result<Blob> {
    Ok(match input {
        FixedInput::File(path) => text::read_test(path)?,
        FixedInput::Text(text) => text::read_stream(text.as_bytes())
            .map_err(FileError::reading("problem.toml".as_ref()))?,
    })
}

/// How many inputs a group got, and how many the validator refused on the way.
#[derive(Clone, Copy, Default)]
pub(super) struct Drawn {
    pub(super) inputs: usize,
    pub(super) discarded: u64,
}

/// Gives `keep` the group's inputs in order: the fixed ones, and then the drawn ones.
pub(super) fn draw_group(
    engine: &Engine,
    problem: &Problem,
    group: &Group,
    (sampler, suite_seed): (Sampler, u64),
    keep: impl FnMut(usize, &[u8]) -> Result<()>,
) -> Result<Drawn> {
    let mut narrowed = problem.clone();
    narrowed.format = group.format.clone();
    narrowed.generator = group.generator.clone().filter(|_| group.count > 0);
    let programs =
        engine.build_programs(&narrowed, &[Role::Validator, Role::Generator], Start::Cold)?;
    let mut drawing = Drawing {
        engine,
        group,
        worker: programs.worker(),
        seen: HashSet::new(),
        drawn: Drawn::default(),
        keep,
    };
    for (index, fixed) in group.inputs.iter().enumerate() {
        let input = fixed_input(fixed)?;
        if let Some(invalid) = drawing.worker.validate(&Case::new(input.clone()))? {
            let name = match fixed {
                FixedInput::File(path) => path.display().to_string(),
                FixedInput::Text(_) => format!("input {} of the group `{}`", index + 1, group.name),
            };
            return Err(SuiteError::invalid(name, &invalid));
        }
        drawing.add(&input)?;
    }
    let seed = derive_seed(suite_seed, &group.name);
    match (&group.generator, &group.format) {
        _ if group.count == 0 => {}
        (Some(generator), _) => drawing.by_program(generator, seed)?,
        (None, Some(format)) => drawing.by_format(format, sampler, seed)?,
        (None, None) => return Err(SuiteError::NoSource(group.name.clone()).into()),
    }
    Ok(drawing.drawn)
}

struct Drawing<'a, K> {
    engine: &'a Engine,
    group: &'a Group,
    worker: Worker,
    seen: HashSet<blake3::Hash>,
    drawn: Drawn,
    keep: K,
}

impl<K: FnMut(usize, &[u8]) -> Result<()>> Drawing<'_, K> {
    /// Keeps an input unless the group has it already.
    fn add(&mut self, input: &[u8]) -> Result<bool> {
        self.engine.check_cancelled()?;
        let is_new = self.seen.insert(blake3::hash(input));
        if is_new {
            (self.keep)(self.drawn.inputs, input)?;
            self.drawn.inputs += 1;
            self.engine.advance(1);
        }
        Ok(is_new)
    }

    fn by_format(&mut self, format: &InputFormat, sampler: Sampler, seed: u64) -> Result<()> {
        let mut inputs = sampler.group(&format.format, seed, self.group.count);
        loop {
            let (mut trouble, mut refusal) = (None, None);
            let next = inputs.next_input(&mut |input| {
                if self.seen.contains(&blake3::hash(input)) {
                    return false;
                }
                match self.worker.validate(&Case::new(input.to_vec())) {
                    Ok(None) => return true,
                    Ok(Some(invalid)) => refusal = Some(invalid),
                    Err(error) => trouble = Some(error),
                }
                self.drawn.discarded += 1;
                // Accepting ends the draws at once; the error is raised below.
                trouble.is_some()
            });
            match (trouble, next, refusal) {
                (Some(error), ..) => return Err(error),
                (None, Some(Ok(input)), _) => self.add(&input)?,
                (None, Some(Err(_)), Some(invalid)) => {
                    return Err(SuiteError::NoValidInput(invalid.to_string()).into());
                }
                (None, None, Some(invalid)) if self.drawn.inputs == 0 => {
                    return Err(SuiteError::NoValidInput(invalid.to_string()).into());
                }
                (None, Some(Err(error)), None) => return Err(format.gave_up(&error).into()),
                (None, None, _) => return Ok(()),
            };
        }
    }

    /// The validator filters a generator's inputs. One that breaks the format is the generator's bug.
    fn by_program(&mut self, generator: &GeneratorProgram, group_seed: u64) -> Result<()> {
        let wanted = self.drawn.inputs + self.group.count;
        let (mut repeats, mut refusals) = (0, 0);
        for attempt in 0u64.. {
            if self.drawn.inputs == wanted || repeats == MOST_REPEATS {
                break;
            }
            let seed = derive_seed(group_seed, &attempt.to_string());
            let input = self.worker.generate(0, seed, Start::Cold)?;
            match self.worker.validate(&Case::new(input.clone()))? {
                None if self.add(&input)? => (repeats, refusals) = (0, 0),
                None => repeats += 1,
                Some(invalid) if invalid.position.is_some() => {
                    let (path, seed) = (generator.program.display(), seed_argument(seed));
                    let name = format!(
                        "what {path} printed for the group `{}`, given the seed {seed},",
                        self.group.name
                    );
                    return Err(SuiteError::invalid(name, &invalid));
                }
                Some(invalid) if refusals == MOST_REDRAWS => {
                    return Err(SuiteError::NoValidInput(invalid.to_string()).into());
                }
                Some(_) => {
                    refusals += 1;
                    self.drawn.discarded += 1;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derived_seeds_are_pinned() {
        assert_eq!(
            [
                derive_seed(1, "small"),
                derive_seed(2, "small"),
                derive_seed(1, "full")
            ],
            [
                4876186377217091973,
                4588652336139863213,
                13796334993127396034
            ]
        );
    }
}

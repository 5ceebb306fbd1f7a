//! Which ends of which ranges, and which branches, a set of inputs reaches.

use std::sync::Arc;

use crate::boundary::{Boundaries, End};
use crate::env::Env;
use crate::format::Format;
use crate::input::{Input, Value};
use crate::syntax::{Block, Field, NameId, Rounds, Statement};

/// The boundaries of a format that some inputs have reached.
#[derive(Clone, Debug)]
pub struct Coverage {
    format: Format,
    boundaries: Arc<Boundaries>,
    reached: Vec<bool>,
    unreached: usize,
}

/// An end of a range or a branch. It displays as "N = 500000" or "the else of line 3".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    text: String,
    reached: bool,
}

impl Goal {
    /// Whether any input so far has reached it.
    pub fn reached(&self) -> bool {
        self.reached
    }
}

impl std::fmt::Display for Goal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&self.text)
    }
}

impl Coverage {
    /// Coverage with nothing reached yet.
    pub fn new(format: &Format) -> Self {
        Self::of(format, format.reported_boundaries())
    }

    /// The same, of the boundaries that the sampler aims at.
    pub(crate) fn frozen(format: &Format) -> Self {
        Self::of(format, format.boundaries())
    }

    fn of(format: &Format, boundaries: &Arc<Boundaries>) -> Self {
        let unreached = boundaries.all.len();
        Self {
            format: format.clone(),
            boundaries: Arc::clone(boundaries),
            reached: vec![false; unreached],
            unreached,
        }
    }

    /// Notes what an input of the format, or of a narrowing of it, reaches.
    pub fn add(&mut self, input: &Input) {
        if self.unreached == 0 {
            return;
        }
        let syntax = self.format.syntax();
        let mut recorder = Recorder {
            boundaries: &self.boundaries,
            env: Env::new(syntax),
            reached: &mut self.reached,
        };
        recorder.block(&syntax.root, input.values());
        self.recount();
    }

    /// Notes all that another coverage of the same format has reached.
    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.reached.iter_mut().zip(&other.reached) {
            *own |= other;
        }
        self.recount();
    }

    fn recount(&mut self) {
        self.unreached = self.reached.iter().filter(|reached| !**reached).count();
    }

    /// Every goal, in the order of the format. Ends and branches that the format plainly rules
    /// out are moved to what is possible, or left out.
    pub fn goals(&self) -> Vec<Goal> {
        let boundaries = self.boundaries.all.iter().zip(&self.reached);
        boundaries
            .map(|(boundary, &reached)| Goal {
                text: boundary.text.clone(),
                reached,
            })
            .collect()
    }

    /// Whether each of the format's boundaries has been reached.
    pub(crate) fn reached(&self) -> &[bool] {
        &self.reached
    }
}

struct Recorder<'w> {
    boundaries: &'w Boundaries,
    env: Env<'w>,
    reached: &'w mut [bool],
}

impl<'w> Recorder<'w> {
    /// None if the values do not belong to the format, which then reach nothing more.
    fn block(&mut self, block: &Block, values: &'w [Value]) -> Option<()> {
        self.env.enter(block);
        for (statement, value) in block.statements.iter().zip(values) {
            match (statement, value) {
                (Statement::Field(field), _) => {
                    self.field(field, value)?;
                    self.env.lend(field.name, value);
                }
                (Statement::Repeat(repeat), Value::Rounds(rounds)) => {
                    if let Rounds::Until { name, .. } = repeat.rounds {
                        self.note(name, |end| end == rounds.len() as i128);
                    }
                    for (position, round) in rounds.iter().enumerate() {
                        if let Rounds::Counted(axis) = &repeat.rounds {
                            self.env.step(axis, position).ok()?;
                        }
                        self.block(&repeat.body, round)?;
                    }
                }
                (Statement::Choice(choice), Value::Branch(taken, values)) => {
                    if let Some(boundary) =
                        self.boundaries.of_branch[choice.id].get(*taken as usize)?
                    {
                        self.reached[*boundary] = true;
                    }
                    self.block(&choice.branches[*taken as usize], values)?;
                }
                (Statement::Assign(assign), _) => self.env.assign(assign).ok()?,
                _ => {}
            }
        }
        self.env.leave(block).ok()
    }

    fn field(&mut self, field: &Field, value: &Value) -> Option<()> {
        let own = self.boundaries.of_name[field.name].clone();
        for (row, elements) in value.rows().iter().enumerate() {
            let (numbers, texts) = (elements.numbers(), elements.texts());
            if !self.reached[own.clone()].contains(&false) {
                break;
            }
            if !field.positional {
                self.note(field.name, |end| {
                    numbers.contains(&end) || texts.iter().any(|it| it.len() as i128 == end)
                });
                continue;
            }
            let sizes = numbers
                .iter()
                .copied()
                .chain(texts.iter().map(|it| it.len() as i128));
            for (position, size) in sizes.enumerate() {
                for (axis, position) in field.axes.iter().rev().zip([position, row]) {
                    self.env.step(axis, position).ok()?;
                }
                self.note(field.name, |end| end == size);
            }
        }
        Some(())
    }

    #[inline]
    fn note(&mut self, name: NameId, has: impl Fn(i128) -> bool) {
        for boundary in self.boundaries.of_name[name].clone() {
            if let (false, Some(End { expr, .. })) =
                (self.reached[boundary], &self.boundaries.all[boundary].end)
            {
                self.reached[boundary] = self.env.eval(expr).is_ok_and(&has);
            }
        }
    }
}

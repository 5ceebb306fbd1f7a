//! Fitting: bringing an edited tree back into its format, changing as little as it can.
//!
//! One walk clamps values, trims or pads sequences to their lengths, takes the branch that a
//! condition picks, and restores order, distinctness and the properties of graphs. It does not
//! guarantee validity: it reports unmet conditions, and the reader decides.

mod graph;
mod numbers;
mod texts;

use super::cut::{ActiveCut, Cut};
use super::resize::{Element, resize};
use super::violations::Violations;
use super::{Scalar, SlotKind, Variable};
use crate::env::Env;
use crate::input::Value;
use crate::syntax::{
    Axis, Block, Choice, Distinct, EvalError, Field, Item, Layout, Repeat, Rounds, Statement,
    Syntax,
};

/// No input of the format is near the edited input, or it would be too large.
#[derive(Debug)]
pub(super) struct CannotFit;

impl From<EvalError> for CannotFit {
    fn from(_: EvalError) -> Self {
        Self
    }
}

/// What a walk learned.
pub(super) struct Report {
    /// Empty unless they were asked for.
    pub scalars: Vec<Scalar>,
    pub violations: Violations,
    /// An earlier value was changed to suit a later one, so the tree needs another walk.
    pub needs_refit: bool,
}

pub(super) struct Fitter<'f> {
    syntax: &'f Syntax,
    env: Env<'static>,
    /// How many more elements the tree may have.
    room: usize,
    is_recording: bool,
    next_scalar: usize,
    row: usize,
    cut: Option<Cut>,
    /// Whether a round goes when the cut has left a `var` with a value that does not allow it.
    drops_rounds: bool,
    active_cut: Option<ActiveCut>,
    /// For each name that has been looked at under the active cut: the number by which it calls the
    /// first position, if its values are positions.
    bases: Vec<Option<Option<i128>>>,
    /// Where each edge of the last graph came from, for its weights to follow.
    edge_sources: Option<Vec<usize>>,
    report: Report,
}

impl<'f> Fitter<'f> {
    pub(super) fn new(
        syntax: &'f Syntax,
        room: usize,
        cut: Option<Cut>,
        is_recording: bool,
    ) -> Self {
        let violations = Violations::new(syntax);
        Self {
            syntax,
            env: Env::new(syntax),
            room,
            is_recording,
            next_scalar: 0,
            row: 0,
            cut,
            drops_rounds: cut.is_some() && syntax.has_vars,
            active_cut: None,
            bases: Vec::new(),
            edge_sources: None,
            report: Report {
                scalars: Vec::new(),
                violations,
                needs_refit: false,
            },
        }
    }

    pub(super) fn fit(mut self, values: &mut Vec<Value>) -> Result<Report, CannotFit> {
        self.block(&self.syntax.root, values)?;
        Ok(self.report)
    }

    fn block(&mut self, block: &Block, values: &mut Vec<Value>) -> Result<(), CannotFit> {
        values.resize(block.statements.len(), Value::Empty);
        self.env.enter(block);
        for (statement, value) in block.statements.iter().zip(values.iter_mut()) {
            let edited = std::mem::take(value);
            match statement {
                Statement::Field(field) => self.field(field, edited)?,
                Statement::Literal(_) => {}
                Statement::Assign(assign) => self.env.assign(assign)?,
                Statement::Repeat(repeat) => *value = self.repeat(repeat, edited)?,
                Statement::Choice(choice) => *value = self.choice(choice, edited)?,
                Statement::Require(condition) => {
                    self.report
                        .violations
                        .examine(&mut self.env, &condition.expr);
                }
            }
        }
        Ok(self.env.finish(block, values)?)
    }

    fn repeat(&mut self, repeat: &Repeat, edited: Value) -> Result<Value, CannotFit> {
        let mut rounds = match edited {
            Value::Rounds(rounds) => rounds,
            _ => Vec::new(),
        };
        match &repeat.rounds {
            Rounds::Counted(axis) => self.resize_along(axis, &mut rounds, Vec::new())?,
            Rounds::Until { name, count, .. } => {
                let bounds = self.env.range(count)?;
                self.cut_own_length(&mut rounds);
                let length = nearest_length(rounds.len(), bounds)?;
                self.resize(&mut rounds, length, Vec::new())?;
                self.note(
                    Variable::new(*name, SlotKind::Length),
                    length as i128,
                    bounds,
                );
                self.env.set(*name, Value::Number(length as i128));
            }
        }
        let mut kept = Vec::with_capacity(rounds.len());
        for mut round in rounds {
            if let Rounds::Counted(axis) = &repeat.rounds {
                self.env.step(axis, kept.len())?;
            }
            let before = self
                .drops_rounds
                .then(|| (self.env.checkpoint(), self.report.violations.penalty));
            let fitted = self.block(&repeat.body, &mut round);
            match before {
                Some((checkpoint, penalty))
                    if (fitted.is_err() || self.report.violations.penalty > penalty)
                        && self.lower_count(repeat) =>
                {
                    self.env.restore(&checkpoint);
                    (self.report.violations.penalty, self.report.needs_refit) = (penalty, true);
                }
                _ => kept.push(fitted.map(|()| round)?),
            }
        }
        Ok(Value::Rounds(kept))
    }

    /// Takes one from the value that counts the rounds, and says whether there is just one such.
    fn lower_count(&mut self, repeat: &Repeat) -> bool {
        let Rounds::Counted(axis) = &repeat.rounds else {
            return true;
        };
        if let [name] = axis.length.names()[..]
            && let Value::Number(count) = self.env.get_mut(name)
        {
            *count = count.saturating_sub(1);
            return true;
        }
        false
    }

    /// On a switch the new branch starts from the old one's values, place by place.
    fn choice(&mut self, choice: &Choice, edited: Value) -> Result<Value, CannotFit> {
        let (wanted, mut values) = match edited {
            Value::Branch(taken, values) => (taken as usize, values),
            _ => (0, Vec::new()),
        };
        let last = choice.branches.len() - 1;
        let taken = match &choice.condition {
            Some(condition) => usize::from(!self.env.holds(&condition.expr)?),
            None => {
                self.note(
                    Variable::BRANCH,
                    wanted.min(last) as i128,
                    (0, last as i128),
                );
                wanted.min(last)
            }
        };
        self.block(&choice.branches[taken], &mut values)?;
        Ok(Value::Branch(taken as u32, values))
    }

    fn field(&mut self, field: &Field, mut edited: Value) -> Result<(), CannotFit> {
        if self
            .active_cut
            .as_ref()
            .is_some_and(|active_cut| active_cut.name == field.name)
        {
            self.active_cut = None;
        }
        match (&self.edge_sources, field.layout) {
            (Some(sources), Layout::Beside) => graph::follow_edges(&mut edited, sources),
            _ => self.edge_sources = None,
        }
        // A key that the table has lost, perhaps to the same edit, gives way to its latest one.
        if let Some(part) = field.key
            && let table = self.env.entries(part.var)
            && !table.contains_key(std::slice::from_ref(&edited))
            && let Some(([latest], _)) = table.last().map(|(key, value)| (&key[..], value))
        {
            edited = latest.clone();
        }
        let first_scalar = self.next_scalar;
        self.row += 1;
        let value = match (&field.item, &field.axes[..]) {
            (Item::Graph(graph), _) => self.graph(field.name, graph, edited)?,
            (Item::Number(number), []) => self.single_number(field, number, &edited)?,
            (Item::Text(text), []) => self.single_text(field, text, edited)?,
            (_, [axis]) => self.row(field, axis, edited)?,
            (_, axes) => self.grid(field, &axes[0], &axes[1], edited)?,
        };
        self.report
            .violations
            .declare(field.name, first_scalar..self.next_scalar);
        self.env.set(field.name, value);
        Ok(())
    }

    fn row(&mut self, field: &Field, axis: &Axis, edited: Value) -> Result<Value, CannotFit> {
        match &field.item {
            Item::Number(number) => self.numbers(field, number, axis, edited),
            Item::Text(text) => self.texts(field, text, axis, edited),
            Item::Graph(_) => Err(CannotFit),
        }
    }

    fn grid(
        &mut self,
        field: &Field,
        down: &Axis,
        across: &Axis,
        edited: Value,
    ) -> Result<Value, CannotFit> {
        let mut rows = match edited {
            Value::Rows(rows) => rows,
            _ => Vec::new(),
        };
        self.resize_along(down, &mut rows, Value::Empty)?;
        for (position, row) in rows.iter_mut().enumerate() {
            self.env.step(down, position)?;
            self.row += 1;
            *row = self.row(field, across, std::mem::take(row))?;
        }
        if field.distinct == Distinct::All {
            self.separate_cells(field, &mut rows)?;
        }
        Ok(Value::Rows(rows))
    }

    fn resize_along<T: Element>(
        &mut self,
        axis: &Axis,
        items: &mut Vec<T>,
        blank: T,
    ) -> Result<(), CannotFit> {
        let length = self.env.length(axis)?;
        self.resize(items, length, blank)
    }

    /// A surplus goes from where the cut is, or else from the end.
    fn resize<T: Element>(
        &mut self,
        items: &mut Vec<T>,
        length: usize,
        blank: T,
    ) -> Result<(), CannotFit> {
        let room = self.room;
        self.room = room.checked_sub(length).ok_or(CannotFit)?;
        if let Some(active_cut) = &self.active_cut
            && items.len() > length
        {
            items.drain(active_cut.place(items.len(), items.len() - length));
        }
        resize(items, length, blank, room)
            .then_some(())
            .ok_or(CannotFit)
    }

    /// The cut, if it is aimed at the next scalar.
    fn take_cut(&mut self) -> Option<Cut> {
        self.cut.take_if(|cut| cut.scalar == self.next_scalar)
    }

    /// Applies a cut that is aimed at the unprinted length of `items`.
    fn cut_own_length<T>(&mut self, items: &mut Vec<T>) {
        if let Some(cut) = self.take_cut() {
            items.drain(cut.start.min(items.len())..(cut.start + cut.count).min(items.len()));
        }
    }

    #[inline]
    fn note(&mut self, variable: Variable, value: i128, (low, high): (i128, i128)) {
        self.next_scalar += 1;
        if self.is_recording {
            self.report.scalars.push(Scalar {
                variable,
                row: self.row,
                value,
                low,
                high,
                places: self
                    .syntax
                    .names
                    .get(variable.name)
                    .map_or(0, |name| name.notation.places()),
            });
        }
    }
}

fn nearest_length(length: usize, (low, high): (i128, i128)) -> Result<usize, CannotFit> {
    if low > high {
        return Err(CannotFit);
    }
    usize::try_from((length as i128).clamp(low, high)).map_err(|_| CannotFit)
}

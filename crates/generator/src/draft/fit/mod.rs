//! Bends an edited tree back into its format, changing as little as it can.
//!
//! One walk clamps values, trims or pads sequences to their lengths, takes the branch that a
//! condition picks, and restores order, distinctness and the traits of graphs. It does not
//! guarantee validity: it reports unmet conditions, and the reader has the last word.

mod graph;
mod numbers;
mod texts;

use super::atom::{Atom, Family, Kind};
use super::blame::Blame;
use super::cut::{Cut, Opening};
use super::stretch::{Element, stretch};
use crate::env::{Env, Fault};
use crate::input::Value;
use crate::syntax::{
    Axis, Block, Choice, Distinct, Field, Item, Layout, Repeat, Rounds, Statement, Syntax,
};

/// No input of the format is near the draft, or it would be too large.
#[derive(Debug)]
pub(super) struct Misfit;

impl From<Fault> for Misfit {
    fn from(_: Fault) -> Self {
        Self
    }
}

/// What a walk learned.
pub(super) struct Report {
    /// Empty unless they were asked for.
    pub atoms: Vec<Atom>,
    pub blame: Blame,
    /// An earlier value was changed to suit a later one, so the tree needs another walk.
    pub is_unsettled: bool,
}

pub(super) struct Fitter<'f> {
    syntax: &'f Syntax,
    env: Env<'static>,
    /// How many more elements the tree may have.
    room: usize,
    is_recording: bool,
    next_atom: usize,
    row: usize,
    cut: Option<Cut>,
    opening: Option<Opening>,
    /// For each name that has been looked at under the opening: the number by which it calls the
    /// first position, if its values are positions.
    bases: Vec<Option<Option<i128>>>,
    /// Where each edge of the last graph came from, for its weights to follow.
    edge_sources: Option<Vec<usize>>,
    report: Report,
}

impl<'f> Fitter<'f> {
    pub(super) fn new(syntax: &'f Syntax, room: usize) -> Self {
        let blame = Blame::new(syntax);
        Self {
            syntax,
            env: Env::new(syntax),
            room,
            is_recording: false,
            next_atom: 0,
            row: 0,
            cut: None,
            opening: None,
            bases: Vec::new(),
            edge_sources: None,
            report: Report {
                atoms: Vec::new(),
                blame,
                is_unsettled: false,
            },
        }
    }

    pub(super) fn cutting(self, cut: Option<Cut>) -> Self {
        Self { cut, ..self }
    }

    pub(super) fn recording(self) -> Self {
        Self {
            is_recording: true,
            ..self
        }
    }

    pub(super) fn fit(mut self, values: &mut Vec<Value>) -> Result<Report, Misfit> {
        self.block(&self.syntax.root, values)?;
        Ok(self.report)
    }

    fn block(&mut self, block: &Block, values: &mut Vec<Value>) -> Result<(), Misfit> {
        values.resize(block.statements.len(), Value::Empty);
        self.env.enter(block);
        for (statement, value) in block.statements.iter().zip(values.iter_mut()) {
            let draft = std::mem::take(value);
            match statement {
                Statement::Field(field) => self.field(field, draft)?,
                Statement::Literal(_) => {}
                Statement::Repeat(repeat) => *value = self.repeat(repeat, draft)?,
                Statement::Choice(choice) => *value = self.choice(choice, draft)?,
                Statement::Require(condition) => {
                    self.report.blame.examine(&mut self.env, &condition.expr);
                }
            }
        }
        Ok(self.env.finish(block, values)?)
    }

    fn repeat(&mut self, repeat: &Repeat, draft: Value) -> Result<Value, Misfit> {
        let mut rounds = match draft {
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
                    Family {
                        name: *name,
                        kind: Kind::Length,
                    },
                    length as i128,
                    bounds,
                );
                self.env.set(*name, Value::Number(length as i128));
            }
        }
        for (position, round) in rounds.iter_mut().enumerate() {
            if let Rounds::Counted(axis) = &repeat.rounds {
                self.env.step(axis, position)?;
            }
            self.block(&repeat.body, round)?;
        }
        Ok(Value::Rounds(rounds))
    }

    /// On a switch the new branch starts from the old one's values, place by place.
    fn choice(&mut self, choice: &Choice, draft: Value) -> Result<Value, Misfit> {
        let (wanted, mut values) = match draft {
            Value::Branch(taken, values) => (taken as usize, values),
            _ => (0, Vec::new()),
        };
        let last = choice.branches.len() - 1;
        let taken = match &choice.condition {
            Some(condition) => usize::from(!self.env.holds(&condition.expr)?),
            None => {
                self.note(Family::BRANCH, wanted.min(last) as i128, (0, last as i128));
                wanted.min(last)
            }
        };
        self.block(&choice.branches[taken], &mut values)?;
        Ok(Value::Branch(taken as u32, values))
    }

    fn field(&mut self, field: &Field, mut draft: Value) -> Result<(), Misfit> {
        if self
            .opening
            .as_ref()
            .is_some_and(|opening| opening.name == field.name)
        {
            self.opening = None;
        }
        match (&self.edge_sources, field.layout) {
            (Some(sources), Layout::Beside) => graph::follow_edges(&mut draft, sources),
            _ => self.edge_sources = None,
        }
        let first_atom = self.next_atom;
        self.row += 1;
        let value = match (&field.item, &field.axes[..]) {
            (Item::Graph(graph), _) => self.graph(field.name, graph, draft)?,
            (Item::Number(number), []) => self.single_number(field, number, &draft)?,
            (Item::Text(text), []) => self.single_text(field, text, draft)?,
            (_, [axis]) => self.row(field, axis, draft)?,
            (_, axes) => self.grid(field, &axes[0], &axes[1], draft)?,
        };
        self.report
            .blame
            .declare(field.name, first_atom..self.next_atom);
        self.env.set(field.name, value);
        Ok(())
    }

    fn row(&mut self, field: &Field, axis: &Axis, draft: Value) -> Result<Value, Misfit> {
        match &field.item {
            Item::Number(number) => self.numbers(field, number, axis, draft),
            Item::Text(text) => self.texts(field, text, axis, draft),
            Item::Graph(_) => Err(Misfit),
        }
    }

    fn grid(
        &mut self,
        field: &Field,
        down: &Axis,
        across: &Axis,
        draft: Value,
    ) -> Result<Value, Misfit> {
        let mut rows = match draft {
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
    ) -> Result<(), Misfit> {
        let length = self.env.length(axis)?;
        self.resize(items, length, blank)
    }

    /// A surplus goes from where the cut is, or else from the end.
    fn resize<T: Element>(
        &mut self,
        items: &mut Vec<T>,
        length: usize,
        blank: T,
    ) -> Result<(), Misfit> {
        let room = self.room;
        self.room = room.checked_sub(length).ok_or(Misfit)?;
        if let Some(opening) = &self.opening
            && items.len() > length
        {
            items.drain(opening.place(items.len(), items.len() - length));
        }
        stretch(items, length, blank, room)
            .then_some(())
            .ok_or(Misfit)
    }

    /// The cut, if it is aimed at the next atom.
    fn take_cut(&mut self) -> Option<Cut> {
        self.cut.take_if(|cut| cut.atom == self.next_atom)
    }

    /// Applies a cut that is aimed at the unprinted length of `items`.
    fn cut_own_length<T>(&mut self, items: &mut Vec<T>) {
        if let Some(cut) = self.take_cut() {
            items.drain(cut.start.min(items.len())..(cut.start + cut.count).min(items.len()));
        }
    }

    #[inline]
    fn note(&mut self, family: Family, value: i128, (low, high): (i128, i128)) {
        self.next_atom += 1;
        if self.is_recording {
            self.report.atoms.push(Atom {
                family,
                row: self.row,
                value,
                low,
                high,
            });
        }
    }
}

fn nearest_length(length: usize, (low, high): (i128, i128)) -> Result<usize, Misfit> {
    if low > high {
        return Err(Misfit);
    }
    usize::try_from((length as i128).clamp(low, high)).map_err(|_| Misfit)
}

//! Laying a shape over examples, to learn whether it explains them and what each field holds.
//!
//! Only the shape is checked: counts, literals, and whether a word can be of its field's kind.
//! Bounds and conditions are left to [`judge_generator::Format`]. Blank lines are passed over.

use std::ops::Range;

use crate::example::{Example, Line, integer, is_numeric};
use crate::expr::Expr;
use crate::model::{Entry, Field, FieldId, Kind, Node, Repeat, Rounds, Shape};

/// The most rounds in a row that may take no line, such as the rows of a grid with no columns.
const MAX_EMPTY_ROUNDS: usize = 1000;

/// What the examples hold.
#[derive(Default)]
pub(crate) struct Observed<'a> {
    /// One for each field of the shape.
    pub columns: Vec<Column<'a>>,
    /// The positions of the examples that do not fit, with the line, from 1, where each stops.
    pub misfits: Vec<(usize, usize)>,
    /// The numbers of rounds of each repeat that has no count, by the first field inside it.
    pub rounds: Vec<(Option<FieldId>, usize)>,
    /// The lines read so far, in all the examples.
    time: u32,
}

/// Every value of one field, in the order read.
#[derive(Clone, Default)]
pub(crate) struct Column<'a> {
    pub words: Vec<&'a [u8]>,
    pub occurrences: Vec<Occurrence>,
}

/// One line on which a field was read.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    /// Counts the lines of all the examples. An earlier field's value here is its latest by then.
    pub time: u32,
    pub example: u32,
    /// The innermost repeat's round, from 0.
    pub round: u32,
    /// Where its words end in the column.
    pub end: u32,
    /// False on the last line of a cut example.
    pub is_whole: bool,
    /// Whether a blank line that no empty array explains came just before.
    pub follows_blank: bool,
}

impl Column<'_> {
    /// The positions in [`Self::words`] of one occurrence.
    pub(crate) fn span(&self, at: usize) -> Range<usize> {
        let start = at.checked_sub(1).map_or(0, |it| self.occurrences[it].end);
        start as usize..self.occurrences[at].end as usize
    }
}

/// Whether the shape explains all of the example, or all that is left of a cut one.
pub(crate) fn fits(shape: &Shape, example: &Example) -> bool {
    Reader::new(example).whole(shape, None)
}

/// The values of each field, in those examples that fit.
pub(crate) fn observe<'a>(shape: &Shape, examples: &[&Example<'a>]) -> Observed<'a> {
    let mut observed = Observed {
        columns: vec![Column::default(); shape.fields.len()],
        ..Observed::default()
    };
    for (position, example) in examples.iter().enumerate() {
        let columns = observed.columns.iter();
        let before: Vec<_> = columns
            .map(|it| (it.words.len(), it.occurrences.len()))
            .collect();
        let rounds = observed.rounds.len();
        let mut reader = Reader::new(example);
        reader.position = position as u32;
        if !reader.whole(shape, Some(&mut observed)) {
            let passed = example.lines.iter().take(reader.at + 1);
            let blanks: usize = passed.map(|line| usize::from(line.blanks)).sum();
            observed.misfits.push((position, reader.at + blanks + 1));
            observed.rounds.truncate(rounds);
            for (column, (words, occurrences)) in observed.columns.iter_mut().zip(before) {
                column.words.truncate(words);
                column.occurrences.truncate(occurrences);
            }
        }
    }
    observed
}

/// Why reading ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FitStop {
    Misfit,
    /// A cut example ran out.
    Cut,
}

/// A place in one example, and the latest word of each single value before it.
#[derive(Clone)]
pub(crate) struct Reader<'e, 'a> {
    example: &'e Example<'a>,
    position: u32,
    /// The next line.
    pub at: usize,
    /// The innermost repeat's round, from 0.
    pub round: usize,
    latest: Vec<&'a [u8]>,
    /// How many of the blank lines before the next line were empty arrays.
    blanks_taken: u8,
}

type Record<'r, 'a> = Option<&'r mut Observed<'a>>;

impl<'e, 'a> Reader<'e, 'a> {
    pub(crate) fn new(example: &'e Example<'a>) -> Self {
        Self {
            example,
            position: 0,
            at: 0,
            round: 0,
            latest: Vec::new(),
            blanks_taken: 0,
        }
    }

    /// The lines that are not yet read.
    pub(crate) fn rest(&self) -> &'e [Line<'a>] {
        &self.example.lines[self.at..]
    }

    pub(crate) fn value(&self, expr: &Expr) -> Option<i128> {
        expr.value(&mut |leaf| match leaf {
            Expr::Field(id) => integer(self.latest.get(*id)?),
            Expr::Len(id) => Some(self.latest.get(*id)?.len() as i128),
            Expr::Round => Some(self.round as i128 + 1),
            _ => None,
        })
    }

    /// Takes `word` for a field's value, ahead of reading its line.
    pub(crate) fn assume(&mut self, id: FieldId, word: &'a [u8]) {
        self.latest.resize(self.latest.len().max(id + 1), &[]);
        self.latest[id] = word;
    }

    pub(crate) fn count(&self, expr: &Expr) -> Result<usize, FitStop> {
        let value = self.value(expr).and_then(|it| usize::try_from(it).ok());
        value.ok_or(FitStop::Misfit)
    }

    fn whole(&mut self, shape: &Shape, record: Record<'_, 'a>) -> bool {
        match self.block(&shape.fields, &shape.root, record) {
            Ok(()) => self.rest().is_empty(),
            Err(stop) => stop == FitStop::Cut,
        }
    }

    pub(crate) fn block(
        &mut self,
        fields: &[Field],
        nodes: &[Node],
        mut record: Record<'_, 'a>,
    ) -> Result<(), FitStop> {
        for node in nodes {
            let record = record.as_deref_mut();
            match node {
                Node::Line(entries) => self.line(fields, entries, record)?,
                Node::Repeat(repeat) => self.repeat(fields, repeat, record)?,
                Node::OneOf(branches) => {
                    let branch = self.branch(fields, branches)?;
                    self.block(fields, branch, record)?;
                }
                Node::Require(_) => {}
            }
        }
        Ok(())
    }

    fn branch<'n>(
        &mut self,
        fields: &[Field],
        branches: &'n [Vec<Node>],
    ) -> Result<&'n [Node], FitStop> {
        let start = (self.at, self.blanks_taken);
        for branch in branches {
            let read = self.block(fields, &branch[..branch.len().min(1)], None);
            (self.at, self.blanks_taken) = start;
            match read {
                Ok(()) => return Ok(branch),
                Err(FitStop::Cut) => return Err(FitStop::Cut),
                Err(FitStop::Misfit) => {}
            }
        }
        Err(FitStop::Misfit)
    }

    fn repeat(
        &mut self,
        fields: &[Field],
        repeat: &Repeat,
        mut record: Record<'_, 'a>,
    ) -> Result<(), FitStop> {
        let count = match &repeat.rounds {
            Rounds::Count(count) => self.count(count)?,
            Rounds::Until { .. } => usize::MAX,
        };
        let (outer, mut rounds, mut empty) = (self.round, 0, 0);
        while rounds < count {
            if let Rounds::Until { closing, .. } = &repeat.rounds {
                match (closing, self.rest().first()) {
                    (_, None) if self.example.is_cut => return Err(FitStop::Cut),
                    (None, None) => break,
                    (Some(closing), Some(line)) if line.is(closing) => {
                        self.at += 1;
                        break;
                    }
                    _ => {}
                }
            }
            let start = self.at;
            self.round = rounds;
            self.block(fields, &repeat.body, record.as_deref_mut())?;
            rounds += 1;
            empty = if self.at == start { empty + 1 } else { 0 };
            if empty > MAX_EMPTY_ROUNDS {
                return Err(FitStop::Misfit);
            }
        }
        self.round = outer;
        if let (Rounds::Until { .. }, Some(observed)) = (&repeat.rounds, record) {
            let first = repeat.body.iter().flat_map(Node::fields).next();
            observed.rounds.push((first, rounds));
        }
        Ok(())
    }

    fn line(
        &mut self,
        fields: &[Field],
        entries: &[Entry],
        mut record: Record<'_, 'a>,
    ) -> Result<(), FitStop> {
        let is_empty = entries.iter().all(|entry| match entry {
            Entry::Literal(text) => text.is_empty(),
            Entry::Field(id) => {
                (fields[*id].count.as_ref()).is_some_and(|it| self.value(it) == Some(0))
            }
        });
        let is_partial = self.example.is_cut && self.rest().len() <= 1 && !is_empty;
        let ran_out = if is_partial {
            FitStop::Cut
        } else {
            FitStop::Misfit
        };
        let line = match self.rest().first() {
            _ if is_empty => Line::EMPTY,
            Some(line) => *line,
            None => return Err(ran_out),
        };
        self.latest.resize(fields.len().max(self.latest.len()), &[]);
        if let Some(observed) = &mut record {
            observed.time += 1;
        }
        let (mut words, mut left) = (line.words(), line.width);
        for (at, entry) in entries.iter().enumerate() {
            let id = match entry {
                Entry::Field(id) => *id,
                Entry::Literal(text) if text.is_empty() => continue,
                Entry::Literal(text) => {
                    if words.next().ok_or(ran_out)? != text.as_bytes() {
                        return Err(FitStop::Misfit);
                    }
                    left -= 1;
                    continue;
                }
            };
            let field = &fields[id];
            let wanted = match &field.count {
                None => 1,
                Some(Expr::Rest) => left.saturating_sub(entries.len() - at - 1),
                Some(count) => self.count(count)?,
            };
            if wanted > left && !(is_partial && left > 0) {
                return Err(ran_out);
            }
            let mut column = record
                .as_deref_mut()
                .map(|it| (it.time, &mut it.columns[id]));
            let mut taken = wanted.min(left);
            let is_sure = line.is_numeric && matches!(field.kind, None | Some(Kind::Numeric));
            if matches!(field.kind, Some(Kind::Text { .. })) {
                let first = words.next().ok_or(ran_out)?;
                let start = first.as_ptr().addr() - line.text.as_ptr().addr();
                let text = line.text[if at == 0 { 0 } else { start }..].trim_ascii_end();
                (self.latest[id], taken) = (text, left);
                column.iter_mut().for_each(|it| it.1.words.push(text));
            } else if !(is_sure
                && column.is_none()
                && field.count.is_some()
                && at + 1 == entries.len())
            {
                for word in words.by_ref().take(taken) {
                    if !is_sure && !may_be(field, word) {
                        return Err(FitStop::Misfit);
                    }
                    self.latest[id] = word;
                    column.iter_mut().for_each(|it| it.1.words.push(word));
                }
            }
            left -= taken;
            if let Some((time, column)) = column {
                column.occurrences.push(Occurrence {
                    time,
                    example: self.position,
                    round: self.round as u32,
                    end: column.words.len() as u32,
                    is_whole: !is_partial,
                    follows_blank: line.blanks > self.blanks_taken,
                });
            }
            if wanted > taken {
                return Err(FitStop::Cut);
            }
        }
        if left > 0 {
            return Err(FitStop::Misfit);
        }
        if is_empty {
            self.blanks_taken = self.blanks_taken.saturating_add(1);
        } else {
            (self.at, self.blanks_taken) = (self.at + 1, 0);
        }
        Ok(())
    }
}

fn may_be(field: &Field, word: &[u8]) -> bool {
    match &field.kind {
        Some(Kind::Numeric | Kind::Real { .. }) => is_numeric(word),
        Some(Kind::Integer | Kind::Integers(_) | Kind::Permutation { .. }) => {
            integer(word).is_some()
        }
        Some(Kind::Digits) => word.iter().all(u8::is_ascii_digit),
        Some(Kind::Words(words)) => words.iter().any(|it| it.as_bytes() == word),
        _ => true,
    }
}

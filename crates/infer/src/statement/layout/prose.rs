//! A layout that the statement describes in sentences, as Codeforces, Kattis and Baekjoon do.
//!
//! A clause may announce lines and leave it to a later one to say what they hold. Until then they
//! are *waiting*. If no clause says, the examples choose among the common kinds of line.

use super::cases::Cases;
use super::cell::Line;
use super::choices::Choices;
use super::clause::Clause;
use super::cue::Cue;
use super::item::{Amount, Item};
use super::{Layout, Noun, Symbol, bare, picture, shifted};
use crate::expr::{Expr, Op};
use crate::model::{Entry, FieldId, Kind, Node, Rounds};

/// The most values on a line of which nothing is said.
const MAX_UNKNOWN: usize = 6;

pub(super) fn read(
    clauses: &[Clause],
    forms: &[Line],
    cases: &Cases,
    choices: &mut Choices,
) -> Option<Layout> {
    let mut reader = Reader {
        layout: Layout::default(),
        choices,
        forms,
        cases,
        open: Vec::new(),
        nodes: Vec::new(),
        waiting: Vec::new(),
        case_count: None,
        has_cases: false,
        visible: Vec::new(),
    };
    for clause in clauses {
        let says_something =
            !clause.items.is_empty() || !matches!(clause.cue, Cue::None | Cue::EachLine);
        // "Each case takes two lines" only sums up.
        let is_summary = clause.items.is_empty()
            && matches!(&clause.cue, Cue::Lines(Some(count)) if count.is_constant())
            && !reader.waiting.is_empty();
        if says_something && !is_summary && reader.choices.doubt(2) == 0 {
            reader.clause(clause)?;
        }
    }
    reader.flush()?;
    while reader.close() {}
    let Reader {
        mut layout,
        nodes,
        has_cases,
        ..
    } = reader;
    layout.shape.root = nodes;
    if !has_cases {
        cases.wrap(&mut layout, choices);
    }
    layout
        .symbols
        .iter()
        .any(|it| !it.names.is_empty() || it.noun != Noun::Unknown)
        .then_some(layout)
}

struct Reader<'r> {
    layout: Layout,
    choices: &'r mut Choices,
    forms: &'r [Line],
    cases: &'r Cases,
    /// The blocks that are open, each with its count and the nodes before it.
    open: Vec<(Expr, Vec<Node>)>,
    nodes: Vec<Node>,
    waiting: Vec<&'r Clause>,
    /// The field that counts the cases, until their block is opened.
    case_count: Option<FieldId>,
    has_cases: bool,
    /// The single values, outside repeats of one line, that can count what follows.
    visible: Vec<FieldId>,
}

impl<'r> Reader<'r> {
    fn clause(&mut self, clause: &'r Clause) -> Option<()> {
        let fills = matches!(clause.cue, Cue::None | Cue::EachLine)
            || self.waiting.last().is_some_and(|it| {
                it.cue == clause.cue && it.cue != Cue::Line && !clause.items.is_empty()
            });
        self.open_block(clause, fills)?;
        if fills && !self.waiting.is_empty() {
            for waiting in std::mem::take(&mut self.waiting) {
                self.lines(&waiting.cue, clause)?;
            }
            return Some(());
        }
        let is_beginning = self.nodes.is_empty();
        match &clause.cue {
            Cue::None | Cue::EachLine if is_beginning => self.lines(&Cue::Line, clause)?,
            Cue::None | Cue::EachLine => {
                // "Then n numbers follow" adds to the input. Most such sentences only explain it.
                let adds = clause.gives
                    && clause
                        .items
                        .iter()
                        .any(|it| it.name.is_some() || matches!(it.amount, Amount::Counted(_)));
                if adds != (self.choices.pick(2) == 1) {
                    self.follow(clause)?;
                }
            }
            cue => {
                if self
                    .waiting
                    .last()
                    .is_none_or(|it| it.cue != *cue || *cue == Cue::Line)
                {
                    self.flush()?;
                }
                match clause.items.is_empty() {
                    true => self.waiting.push(clause),
                    false => self.lines(cue, clause)?,
                }
            }
        }
        Some(())
    }

    /// Opens a block, if the clause starts to describe one case or one of several records.
    fn open_block(&mut self, clause: &Clause, fills: bool) -> Option<()> {
        if self.nodes.is_empty() {
            return Some(());
        }
        let waiting = self.waiting.last().and_then(|it| match &it.cue {
            Cue::Cases(count) | Cue::Lines(Some(count)) => {
                Some((self.layout.count(count)?, matches!(it.cue, Cue::Cases(_))))
            }
            _ => None,
        });
        let waiting =
            waiting.and_then(|(count, is_cases)| Some((*count.fields().first()?, is_cases)));
        let counts_lines = |id: FieldId| match &clause.cue {
            Cue::Cases(count) | Cue::Lines(Some(count)) => self
                .layout
                .count(count)
                .is_some_and(|it| it.fields() == [id]),
            _ => false,
        };
        let count = match (waiting, self.case_count) {
            _ if clause.items.is_empty() && clause.cue != Cue::Line => None,
            (_, Some(id)) if counts_lines(id) => None,
            (_, Some(id)) if !fills || clause.is_of_case || waiting.is_some() => Some(id),
            (Some((id, is_cases)), _)
                if is_cases
                    || (clause.cue == Cue::Line && (clause.is_first || clause.is_of_case)) =>
            {
                Some(id)
            }
            (None, _)
                if self.open.is_empty()
                    && (clause.is_first && clause.cue == Cue::Line
                        || clause.is_of_case
                            && self.visible.len() == 1
                            && !counts_lines(self.visible[0])) =>
            {
                let latest_first = self.visible.iter().rev().copied().collect();
                self.choices.among(latest_first)
            }
            _ => None,
        };
        match count {
            Some(id) if self.choices.doubt(2) == 0 => {
                self.waiting.clear();
                self.open
                    .push((Expr::Field(id), std::mem::take(&mut self.nodes)));
                (self.case_count, self.has_cases) = (None, self.has_cases || self.visible == [id]);
                self.visible.retain(|&it| it != id);
            }
            None if !self.open.is_empty() && !fills && self.choices.doubt(2) == 1 => {
                self.flush()?;
                self.close();
            }
            _ => {}
        }
        Some(())
    }

    fn close(&mut self) -> bool {
        let Some((count, before)) = self.open.pop() else {
            return false;
        };
        let body = std::mem::replace(&mut self.nodes, before);
        self.nodes.push(Node::repeat(Rounds::Count(count), body));
        true
    }

    /// Adds the waiting lines, of which nothing more is said.
    fn flush(&mut self) -> Option<()> {
        for clause in std::mem::take(&mut self.waiting) {
            // "The input has two lines" only sums up what follows.
            let is_summary = match &clause.cue {
                Cue::Lines(count) => !clause.is_later || count.is_none(),
                _ => !clause.is_later && !clause.is_first && self.nodes.is_empty(),
            };
            if is_summary == (self.choices.pick(2) == 1) {
                self.lines(&clause.cue, clause)?;
            }
        }
        Some(())
    }

    /// Items that go on from the last line, or start a line of their own.
    fn follow(&mut self, clause: &Clause) -> Option<()> {
        let (in_repeat, on_same_line) = match self.nodes.last() {
            Some(Node::Repeat(repeat)) => {
                let counts = |item: &Item| matches!(&item.amount, Amount::Counted(count) if self.layout.count(count).is_some_and(|count| count.fields().iter().any(|it| repeat.body.iter().any(|node| node.fields().contains(it)))));
                let is_inside = clause.items.iter().any(counts);
                (is_inside, is_inside)
            }
            _ => (false, false),
        };
        let added = self.content(clause, None)?;
        let nodes = match self.nodes.last_mut() {
            Some(Node::Repeat(repeat)) if in_repeat => &mut repeat.body,
            _ => &mut self.nodes,
        };
        match (nodes.last_mut(), &added[..]) {
            (Some(Node::Line(entries)), [Node::Line(more)])
                if on_same_line != (self.choices.pick(2) == 1) =>
            {
                entries.extend(more.clone())
            }
            _ => nodes.extend(added),
        }
        Some(())
    }

    /// Adds the lines of `cue`, which hold what `clause` says.
    fn lines(&mut self, cue: &Cue, clause: &Clause) -> Option<()> {
        let stated = match cue {
            Cue::Lines(Some(count)) | Cue::Cases(count) => self.layout.count(count),
            _ => None,
        };
        let rounds = match (stated, cue) {
            (Some(count), _) => Rounds::Count(count),
            (None, Cue::Lines(_) | Cue::Cases(_)) => {
                let counts = self.counts().into_iter().map(Rounds::Count);
                self.choices
                    .among(counts.chain([self.cases.uncounted()]).collect())?
            }
            _ => {
                let first = self.layout.symbols.len();
                let nodes = self.content(clause, None)?;
                self.nodes.extend(nodes);
                self.visible
                    .extend(self.layout.counters().into_iter().filter(|&it| it >= first));
                if clause.counts_cases && self.visible == [first] {
                    self.case_count = Some(first);
                }
                return Some(());
            }
        };
        // "The next two lines contain a and b" may give each line its own.
        if let Rounds::Count(Expr::Number(lines @ 2..)) = rounds
            && let Ok(lines) = usize::try_from(lines)
            && !clause.items.is_empty()
            && clause.items.len().is_multiple_of(lines)
            && (self.choices.pick(2) == 0)
                == clause
                    .items
                    .iter()
                    .all(|it| it.name.as_ref().is_some_and(|it| *it == bare(it)))
        {
            for items in clause.items.chunks(clause.items.len() / lines) {
                self.lines(
                    &Cue::Line,
                    &Clause {
                        items: items.to_vec(),
                        ..clause.clone()
                    },
                )?;
            }
            return Some(());
        }
        self.has_cases |=
            matches!(&rounds, Rounds::Until { .. }) || self.case_count.take().is_some();
        let body = self.content(clause, Some(&rounds))?;
        self.nodes.push(Node::repeat(rounds, body));
        Some(())
    }

    /// What might count values that the statement leaves uncounted.
    fn counts(&self) -> Vec<Expr> {
        let fields = self.visible.iter().take(5).map(|&id| Expr::Field(id));
        let near = fields.clone().take(2).flat_map(|it| {
            [
                shifted(it.clone(), -1),
                shifted(it.clone(), 1),
                Expr::binary(Op::Mul, Expr::Number(2), it),
            ]
        });
        fields.chain(near).collect()
    }

    /// The line that a clause describes, or several if its values stand one below another.
    /// `rounds` are those of the repeat whose body it is.
    fn content(&mut self, clause: &Clause, rounds: Option<&Rounds>) -> Option<Vec<Node>> {
        let mut items = &clause.items[..];
        let has_forms = rounds.is_some() && !self.forms.is_empty();
        if has_forms
            && (self.choices.pick(2) == 0)
                == (items.is_empty()
                    || (clause.has_kinds && items.iter().all(|it| self.is_in_forms(it))))
        {
            return Some(vec![picture::alternatives(
                &mut self.layout,
                self.forms,
                self.cases,
                self.choices,
            )?]);
        }
        let doubt = if items.is_empty() {
            1
        } else {
            self.choices.doubt(if items.len() > 1 { 4 } else { 2 })
        };
        match doubt {
            1 => return self.unknown(clause, rounds.is_some()),
            2 => items = &items[..items.len() - 1],
            _ => {}
        }
        let (mut nodes, mut entries) = (Vec::new(), Vec::new());
        for item in items {
            let (id, down) = self.field(item, clause, rounds)?;
            if down.is_some() || doubt == 3 {
                nodes.extend(
                    (!entries.is_empty()).then(|| Node::Line(std::mem::take(&mut entries))),
                );
            }
            match down {
                Some(count) => {
                    nodes.push(Node::repeat(Rounds::Count(count), vec![Node::line([id])]))
                }
                None => entries.push(Entry::Field(id)),
            }
        }
        nodes.extend((!entries.is_empty()).then_some(Node::Line(entries)));
        Some(nodes)
    }

    fn is_in_forms(&self, item: &Item) -> bool {
        item.name.as_ref().is_none_or(|name| {
            self.forms
                .iter()
                .flatten()
                .any(|it| it.base() == bare(name).base)
        })
    }

    /// Adds the field of an item. Its count comes with it, if its values take a line each.
    fn field(
        &mut self,
        item: &Item,
        clause: &Clause,
        rounds: Option<&Rounds>,
    ) -> Option<(FieldId, Option<Expr>)> {
        let mut symbol = Symbol {
            names: item.name.iter().map(bare).collect(),
            noun: item.noun,
            position_shift: item.shift,
            origin: Some((clause.sentence, item.at)),
            ..Symbol::default()
        };
        let is_indexed = item.name.as_ref().is_some_and(|it| *it != bare(it));
        let mut amount = item.amount.clone();
        let is_cell = item
            .name
            .as_ref()
            .is_some_and(|it| matches!(&*it.index, "ij" | "i,j"));
        match &amount {
            Amount::One
                if is_cell
                    && rounds.is_some()
                    && clause.items.len() == 1
                    && self.choices.pick(2) == 0 =>
            {
                amount = Amount::Uncounted
            }
            Amount::One
                if is_indexed
                    && rounds.is_none()
                    && !self.nodes.is_empty()
                    && clause.items.len() == 1
                    && !self.visible.is_empty()
                    && self.choices.pick(2) == 0 =>
            {
                amount = Amount::Uncounted;
            }
            Amount::Counted(_) | Amount::Uncounted
                if item.noun == Noun::Letters && self.choices.pick(2) == 0 =>
            {
                symbol.noun = Noun::String;
                if let Amount::Counted(length) = std::mem::take(&mut amount) {
                    symbol.length = Some(length);
                }
            }
            _ => {}
        }
        let stated = match &amount {
            Amount::Counted(count) => self.layout.count(count),
            _ => None,
        };
        let mut count = match &amount {
            Amount::One => None,
            _ if stated.is_some() => stated,
            _ => {
                let constants = (2..=MAX_UNKNOWN).map(|it| Expr::Number(it as i128));
                let counts = self.counts().into_iter().chain(constants).map(Some);
                self.choices.among(counts.chain([None]).collect())?
            }
        };
        let mut down = None;
        if count.is_some() && clause.is_one_per_line != (self.choices.pick(2) == 1) {
            down = count
                .take()
                .filter(|count| rounds != Some(&Rounds::Count(count.clone())));
        }
        let may_be_text = count.is_none() && symbol.noun == Noun::String;
        let id = self.layout.add(symbol, count);
        if may_be_text && self.choices.pick(2) == 1 {
            self.layout.shape[id].kind = Some(Kind::Text { alphabet: None });
        }
        Some((id, down))
    }

    /// A line of which nothing was understood: an array, some single values, or text. It keeps
    /// the names that the clause has.
    fn unknown(&mut self, clause: &Clause, in_repeat: bool) -> Option<Vec<Node>> {
        let arrays = self.counts().into_iter().map(|it| (1, Some(it)));
        let singles = (1..=MAX_UNKNOWN).map(|it| (it, None));
        let options: Vec<_> = match in_repeat {
            true => singles.chain(arrays).collect(),
            false => arrays.chain(singles).collect(),
        };
        let (values, count) = self.choices.among(options)?;
        let mut names = clause
            .items
            .iter()
            .filter_map(|it| it.name.as_ref())
            .map(bare);
        let fields = (0..values).map(|_| {
            let symbol = Symbol {
                names: names.next().into_iter().collect(),
                origin: Some((clause.sentence, 0)),
                ..Symbol::default()
            };
            self.layout.add(symbol, count.clone())
        });
        Some(vec![Node::line(fields.collect::<Vec<_>>())])
    }
}

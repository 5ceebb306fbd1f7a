//! A layout that the statement pictures, as AtCoder does:
//!
//! ```text
//! N M
//! A_1 A_2 … A_N
//! u_1 v_1
//! :
//! u_M v_M
//! ```

use super::cases::Cases;
use super::cell::{Line, Part, Run, axes};
use super::choices::Choices;
use super::{Layout, Noun, Symbol, bare, shifted, span};
use crate::expr::{Expr, Op};
use crate::model::{Entry, Kind, Node, Rounds};
use crate::statement::language::{Name, Term};

/// The most lines in one round of a pictured repeat.
const MAX_PERIOD: usize = 4;

pub(super) fn read(
    pictures: &[Vec<Line>],
    forms: &[Line],
    cases: &Cases,
    choices: &mut Choices,
) -> Option<Layout> {
    let (first, later) = pictures
        .get(choices.doubt(pictures.len().min(3))..)?
        .split_first()?;
    let mut reader = Reader {
        layout: Layout::default(),
        choices,
        later,
        forms,
        cases,
        has_cases: false,
    };
    let mut root = reader.block(first)?;
    if let Some(second) = reader.later.first().filter(|_| !reader.has_cases) {
        // The second picture is of one case, or the rest of the input, or of something else.
        let is_count = reader.layout.symbols.len() == 1;
        reader.later = &[];
        match (reader.choices.pick(3), is_count) {
            (0, true) | (2, false) => {
                let count = Expr::Field(reader.layout.counters().pop()?);
                root.push(Node::repeat(Rounds::Count(count), reader.block(second)?));
                reader.has_cases = true;
            }
            (1, _) => root.extend(reader.block(second)?),
            _ => {}
        }
    }
    let Reader {
        mut layout,
        has_cases,
        ..
    } = reader;
    layout.shape.root = root;
    if !has_cases {
        cases.wrap(&mut layout, choices);
    }
    Some(layout)
}

/// A line that takes any of the forms.
pub(super) fn alternatives(
    layout: &mut Layout,
    forms: &[Line],
    cases: &Cases,
    choices: &mut Choices,
) -> Option<Node> {
    let mut reader = Reader {
        layout: std::mem::take(layout),
        choices,
        later: &[],
        forms,
        cases,
        has_cases: false,
    };
    let branches: Option<Vec<_>> = forms
        .iter()
        .map(|form| Some(vec![reader.line(form, None)?]))
        .collect();
    *layout = reader.layout;
    branches.filter(|it| !it.is_empty()).map(Node::OneOf)
}

struct Reader<'r> {
    layout: Layout,
    choices: &'r mut Choices,
    /// The pictures after the one in hand.
    later: &'r [Vec<Line>],
    forms: &'r [Line],
    cases: &'r Cases,
    has_cases: bool,
}

/// The first round of a repeat, beside whose last one a line is read.
#[derive(Clone, Copy)]
struct FirstRow<'l> {
    line: &'l Line,
    number: i128,
}

fn is_placeholder(name: &str) -> bool {
    ["query", "case", "test", "operation"]
        .iter()
        .any(|it| name.to_lowercase().contains(it))
}

fn is_alike(left: &[Line], right: &[Line]) -> bool {
    let bases = |line: &Line| {
        let mut bases: Vec<_> = line.iter().map(|it| it.base().to_owned()).collect();
        bases.dedup();
        bases
    };
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(left, right)| !left.is_empty() && bases(left) == bases(right))
}

/// The subscripts that number the first and the last of some rows.
fn row_numbers(first: &Line, last: &Line) -> Option<(String, String)> {
    let pairs = first.iter().zip(last);
    let mut numbers = pairs.filter_map(|pair| match pair {
        (Part::Run(first), Part::Run(last)) => Some((first.row.clone(), last.row.clone())),
        (Part::Single(first), Part::Run(last)) => {
            let number = first
                .index
                .split_once(',')
                .map(|it| it.0)
                .or(first.index.get(..1))?;
            Some((number.to_owned(), last.row.clone()))
        }
        (Part::Run(first), Part::Single(last)) => {
            Some((first.row.clone(), last.index.split(',').next()?.to_owned()))
        }
        (Part::Single(first), Part::Single(last)) => Some(varying(&first.index, &last.index).1),
        _ => None,
    });
    numbers.find(|(first, last)| !first.is_empty() && first != last)
}

/// The part that two subscripts of a column share, and the parts that differ.
fn varying(first: &str, last: &str) -> (String, (String, String)) {
    let shared = first
        .get(1..)
        .filter(|it| !first.contains([',', '+', '-']) && it.len() == 1 && last.len() > 1);
    match shared.and_then(|it| Some((it, last.strip_suffix(it)?))) {
        Some((shared, last)) => (shared.to_owned(), (first[..1].to_owned(), last.to_owned())),
        None => {
            let (shared, first, last) = axes(first, last);
            (shared, (first, last))
        }
    }
}

impl Reader<'_> {
    fn block(&mut self, lines: &[Line]) -> Option<Vec<Node>> {
        // A count, a case shown twice, and dots.
        if let [count, cases @ .., dots] = lines
            && let (first, second) = cases.split_at(cases.len() / 2)
            && dots.is_empty()
            && count.len() == 1
            && first.len() > 1
            && first == second
        {
            let count = self.line(count, None)?;
            let rounds = Rounds::Count(Expr::Field(*count.fields().first()?));
            self.has_cases = true;
            return Some(vec![count, Node::repeat(rounds, self.block(first)?)]);
        }
        let (mut nodes, mut rest) = (Vec::new(), lines);
        while let Some(dots) = rest.iter().position(Vec::is_empty) {
            let (before, after) = (&rest[..dots], &rest[dots + 1..]);
            let is_period = |&it: &usize| {
                it <= before.len()
                    && it <= after.len()
                    && is_alike(&before[dots - it..], &after[..it])
            };
            let found = (1..=MAX_PERIOD).find(is_period);
            let period = found.unwrap_or(1);
            let round = before.get(dots.checked_sub(period)?..)?;
            let start = dots
                - period
                    * before
                        .rchunks(period)
                        .take_while(|it| is_alike(it, round))
                        .count();
            let mut end = period
                * after
                    .chunks(period)
                    .take_while(|it| is_alike(it, round))
                    .count();
            // Rows just before more dots start another repeat.
            if end > period && after.get(end).is_some_and(Vec::is_empty) {
                end = period;
            }
            for line in &before[..start] {
                nodes.push(self.line(line, None)?);
            }
            let first = before.get(start..start + period)?;
            nodes.push(self.repeat(first, found.map(|_| &after[end - period..end]))?);
            rest = &after[end..];
        }
        for line in rest {
            nodes.push(self.line(line, None)?);
        }
        Some(nodes)
    }

    fn repeat(&mut self, first: &[Line], last: Option<&[Line]>) -> Option<Node> {
        let numbers = last.and_then(|last| row_numbers(&first[0], &last[0]));
        let stated = numbers
            .as_ref()
            .and_then(|(first, last)| self.layout.count(&span(first, last)?));
        let number = numbers.and_then(|it| it.0.parse().ok()).unwrap_or(1);
        let rounds = match self.count(stated) {
            Some(count) => Rounds::Count(count),
            None => self.cases.uncounted(),
        };
        let last = last.unwrap_or(first);
        if let [line] = last
            && let [Part::Single(name)] = &line[..]
            && let Some(body) = self.placeholder(name)
        {
            return Some(Node::repeat(rounds, body));
        }
        let lines = first
            .iter()
            .zip(last)
            .map(|(line, last)| self.line(last, Some(FirstRow { line, number })));
        let mut body: Vec<_> = lines.collect::<Option<_>>()?;
        // Values that are pictured one below another may be on one line all the same.
        if let (Rounds::Count(count), [line]) = (&rounds, &body[..])
            && let [id] = line.fields()[..]
            && self.layout.shape[id].count.is_none()
            && self.choices.doubt(2) == 1
        {
            self.layout.shape[id].count = Some(count.clone());
            return body.pop();
        }
        Some(Node::repeat(rounds, body))
    }

    /// The stated count, or in case of a slip any other value. The last option is none at all.
    fn count(&mut self, stated: Option<Expr>) -> Option<Expr> {
        let others = self.layout.counters().into_iter().take(6).map(Expr::Field);
        let Some(stated) = stated else {
            return self
                .choices
                .among(others.map(Some).chain([None]).collect())?;
        };
        let near = [
            stated.clone(),
            shifted(stated.clone(), -1),
            shifted(stated, 1),
        ];
        let mut options: Vec<_> = near.into_iter().chain(others).collect();
        let at = self.choices.doubt(options.len());
        (at < options.len()).then(|| options.swap_remove(at))
    }

    /// What `Query_i` or `case_i` stands for.
    fn placeholder(&mut self, name: &Name) -> Option<Vec<Node>> {
        let is_word = name.base.len() > 3 || is_placeholder(&name.base);
        if (self.later.is_empty() && self.forms.is_empty())
            || (self.choices.pick(2) == 0) != is_word
        {
            return None;
        }
        let is_query = !self.forms.is_empty()
            && (self.later.is_empty()
                || name.base.to_lowercase().starts_with('q') != (self.choices.pick(2) == 1));
        let later = std::mem::take(&mut self.later);
        self.has_cases = true;
        if is_query {
            return Some(vec![alternatives(
                &mut self.layout,
                self.forms,
                self.cases,
                self.choices,
            )?]);
        }
        self.later = later.get(1..)?;
        self.block(&later[0])
    }

    fn line(&mut self, line: &Line, first: Option<FirstRow>) -> Option<Node> {
        let mut entries = Vec::new();
        for (at, part) in line.iter().enumerate() {
            let mut symbol = Symbol {
                row_shift: first.map_or(0, |it| it.number.saturating_sub(1)),
                ..Symbol::default()
            };
            let count = match part {
                Part::Literal(text) => {
                    entries.push(Entry::Literal(text.clone()));
                    continue;
                }
                Part::Single(name) => {
                    let index = match first.map(|it| it.line.get(at)) {
                        Some(Some(Part::Single(first))) if first != name => {
                            varying(&first.index, &name.index).0
                        }
                        Some(Some(Part::Single(_)))
                            if name.index.len() == 1 && !super::is_generic(&name.index) =>
                        {
                            name.index.clone()
                        }
                        Some(_) => String::new(),
                        None if super::is_generic(&name.index) => bare(name).index,
                        None => name.index.clone(),
                    };
                    symbol.names.push(Name {
                        index,
                        ..name.clone()
                    });
                    None
                }
                Part::Run(run) => self.run(
                    run,
                    first.map(|it| &it.line[at.min(it.line.len())..]),
                    &mut symbol,
                )?,
            };
            let id = self.layout.add(symbol, count);
            if line.len() == 1
                && matches!(part, Part::Single(_))
                && !is_placeholder(part.base())
                && self.choices.doubt(2) == 1
            {
                self.layout.shape[id].kind = Some(Kind::Text { alphabet: None });
            }
            entries.push(Entry::Field(id));
        }
        Some(Node::Line(entries))
    }

    /// Fills in the symbol of a run, and gives its count unless it is a string. `first` has the
    /// parts from the same place on in the first row.
    fn run(
        &mut self,
        run: &Run,
        first: Option<&[Part]>,
        symbol: &mut Symbol,
    ) -> Option<Option<Expr>> {
        let index = if first.is_some() { "" } else { &run.row };
        let names = run.bases.iter().map(|base| Name {
            base: base.clone(),
            index: index.to_owned(),
        });
        symbol.names = names.collect();
        symbol.position_shift = run.from.parse::<i8>().map_or(0, |it| i128::from(it) - 1);
        let stated = span(&run.from, &run.to);
        let last_count = stated.as_ref().and_then(|it| self.layout.count(it));
        let first_count = first.and_then(|parts| match parts.first()? {
            Part::Run(run) => self.layout.count(&span(&run.from, &run.to)?),
            _ => Some(Expr::Number(
                parts
                    .iter()
                    .take_while(|it| it.base() == run.bases[0])
                    .count() as i128,
            )),
        });
        // Rows of different lengths make a triangle.
        let triangle = first_count
            .filter(|it| last_count.as_ref().is_some_and(|last| last != it))
            .map(|count| match count {
                Expr::Number(count) => Expr::Round.plus(count.saturating_sub(1)),
                count => Expr::binary(Op::Sub, shifted(count, 1), Expr::Round),
            });
        if run.is_joined != (self.choices.pick(2) == 1) {
            symbol.noun = Noun::String;
            symbol.length = triangle.map(Term::Known).or(stated);
            return Some(None);
        }
        let count = self.count(triangle.or(last_count))?;
        Some(Some(match run.bases.len() {
            1 => count,
            turns => Expr::binary(Op::Mul, Expr::Number(turns as i128), count),
        }))
    }
}

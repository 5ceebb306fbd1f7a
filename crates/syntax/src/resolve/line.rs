//! The fields of a line, and how they are laid out.

use super::field::has;
use super::joining::{join, trailing_tokens};
use super::scope::{Type, Unit};
use super::{Resolved, Resolver, mistake};
use crate::error::FormatError;
use crate::parse::ast::{self, Entry, Line, Word};
use crate::syntax::{
    Axis, Expr, Field, Graph, Item, Layout, Literal, NameId, Op, Range, Span, Statement, TextKind,
};

impl Resolver<'_> {
    pub(super) fn line(&mut self, line: &Line) -> Resolved<Vec<Statement>> {
        let entries = &line.entries;
        self.check_before_eof(span_of(&entries[0]))?;
        let fields = || entries.iter().filter_map(as_field);
        let in_columns = fields().any(|field| has(field, "columns"));
        let mut statements: Vec<Statement> = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let (ends_line, joins_next) = (position + 1 == entries.len(), line.joins[position]);
            let leader = match statements.first() {
                Some(Statement::Field(leader)) if leader.takes_lines() => Some(leader),
                _ => None,
            };
            let written = match entry {
                Entry::Field(field) => field,
                Entry::Literal(word) if leader.is_some() || in_columns => {
                    return Err(shares_line(&word.span));
                }
                Entry::Literal(word) => {
                    let text = literal(word)?;
                    statements.push(Statement::Literal(Literal {
                        text,
                        ends_line,
                        joins_next,
                    }));
                    continue;
                }
            };
            let span = &written.name.span;
            let edges = match leader.map(|leader| &leader.item) {
                Some(Item::Graph(graph))
                    if entries
                        .get(1)
                        .and_then(as_field)
                        .is_some_and(|it| it.is_weight) =>
                {
                    Some(&graph.edges)
                }
                _ if written.is_weight => {
                    let error = FormatError::new(
                        span,
                        "`with` gives values to the edges of a tree or graph",
                    );
                    return Err(error.with_help("separate the values of a line with a comma"));
                }
                _ => None,
            };
            let length = self.unprinted_length(written)?;
            let count = length.as_ref().map(|length| Expr::Name(length.name));
            let mut field = self.field(written, edges, count)?;
            (field.is_hidden, field.joins_next) = (line.is_hidden, joins_next);
            self.names[field.name].is_hidden = line.is_hidden;
            field.layout = match (&field.item, field.axes.len()) {
                _ if edges.is_some() => Layout::Beside,
                (_, 1) if in_columns && position > 0 => {
                    let first = leader.and_then(|it| it.axes.first());
                    if first.is_none_or(|it| {
                        with_offset(&it.length) != with_offset(&field.axes[0].length)
                    }) {
                        let message =
                            "arrays in columns must have the same length, written the same way";
                        return mistake(span, message);
                    }
                    Layout::Beside
                }
                _ if leader.is_some() => return Err(shares_line(span)),
                (Item::Graph(_), _) => Layout::Lines {
                    beside: entries.len() - 1,
                },
                (_, 1) if in_columns || has(written, "lines") => Layout::Lines {
                    beside: entries.len() - 1,
                },
                _ if in_columns => {
                    return mistake(span, "only arrays can stand in columns");
                }
                (_, 2) => Layout::Grid,
                _ => Layout::Inline {
                    ends_line: ends_line || line.is_hidden,
                },
            };
            if position > 0 && field.takes_lines() {
                return Err(shares_line(span));
            }
            if field.layout == Layout::Beside {
                self.check_column(&field, &statements, span)?;
            }
            join(&mut field, written, line)?;
            limit_text(&mut field, ends_line, span)?;
            if let Item::Graph(graph) = &mut field.item {
                // A graph's modifiers may also come after its weights.
                self.modify_graph(field.name, graph, &fields().collect::<Vec<_>>())?;
            } else if let (Some([name, _]), None) = (&written.ends, edges) {
                return mistake(
                    &name.span,
                    "`as` names the ends of the edges of a tree or graph",
                );
            }
            if let Some(mut length) = length {
                length.layout = if line.is_hidden {
                    Layout::Inline { ends_line: true }
                } else {
                    Layout::Length {
                        trailing: trailing_tokens(&field, line, position, span)?,
                    }
                };
                (length.is_hidden, self.names[length.name].is_hidden) =
                    (line.is_hidden, line.is_hidden);
                statements.push(Statement::Field(length));
            }
            statements.push(Statement::Field(field));
        }
        self.check_joins(&mut statements)?;
        let fields = statements.iter().filter_map(Statement::field);
        let primes = fields.filter(|field| matches!(&field.item, Item::Number(it) if it.is_prime));
        let conditions = primes.map(|field| self.all_prime(field).map(Statement::Require));
        let conditions = conditions.collect::<Resolved<Vec<_>>>()?;
        statements.extend(conditions);
        Ok(statements)
    }

    fn modify_graph(
        &mut self,
        name: NameId,
        graph: &mut Graph,
        fields: &[&ast::Field],
    ) -> Resolved<()> {
        let says = |word| fields.iter().any(|field| has(field, word));
        let it = &mut graph.properties;
        (it.acyclic, it.bipartite, it.ordered) =
            (says("acyclic"), says("bipartite"), says("ordered"));
        (it.multi, it.loops, it.strong) = (says("multi"), says("loops"), says("strongly"));
        it.rooted = it.strong || says("rooted");
        it.directed = it.rooted || says("directed");
        it.connected |= it.rooted || says("connected");
        if it.rooted && it.bipartite || it.strong && (it.acyclic || it.ordered) {
            let message = "a `strongly connected` graph cannot be `acyclic` or `ordered`, and neither it nor a `rooted` one can be `bipartite`";
            return mistake(&fields[0].name.span, message);
        }
        graph.first = u32::from(!says("from 0"));
        self.types[name].unit = Unit::Graph(it.directed, graph.first);
        for (side, end) in fields
            .iter()
            .flat_map(|field| field.ends.iter().flatten().enumerate())
        {
            let unit = Unit::End(name, side);
            self.declare_field(end, Type { unit, axes: 1 })?;
            graph.has_named_ends = true;
        }
        Ok(())
    }

    /// Columns are read a row at a time, so a bound cannot wait for the rest of one to its left.
    fn check_column(&self, field: &Field, left: &[Statement], span: &Span) -> Resolved<()> {
        let is_left = |name| {
            left.iter()
                .filter_map(Statement::field)
                .any(|it| it.name == name)
        };
        let mut unread = None;
        for bound in field.bounds() {
            bound.walk(&mut |part| {
                for place in part.places().filter(|place| is_left(place.name)) {
                    let row = place.subscripts.first();
                    if !row.is_some_and(|row| is_read_by_now(row, &field.axes[0])) {
                        unread = Some(&self.names[place.name].text);
                    }
                }
            });
        }
        unread.map_or(Ok(()), |name| {
            let message = format!("this range may need a later row of `{name}`");
            let help = "use its own row, as in `y[i in 0..n-1]: x[i]..9`, or a name from an earlier line; or state the promise in a `require`";
            Err(FormatError::new(span, message).with_help(help))
        })
    }
}

fn as_field(entry: &Entry) -> Option<&ast::Field> {
    match entry {
        Entry::Field(field) => Some(field),
        Entry::Literal(_) => None,
    }
}

fn span_of(entry: &Entry) -> &Span {
    match entry {
        Entry::Field(field) => &field.name.span,
        Entry::Literal(word) => &word.span,
    }
}

/// A length as an expression and a constant to add, so that `n` equals that of `i in 0..n-1`.
fn with_offset(length: &Expr) -> (&Expr, i128) {
    match length {
        Expr::Binary(Op::Max, inner, zero) if zero.constant() == Some(0) => with_offset(inner),
        Expr::Binary(op @ (Op::Add | Op::Sub), inner, step) => {
            let Some(step) = step.constant() else {
                return (length, 0);
            };
            let (base, offset) = with_offset(inner);
            op.apply(offset, step)
                .map_or((length, 0), |offset| (base, offset))
        }
        _ => (length, 0),
    }
}

/// Whether a subscript plainly names the current row of the axis, or an earlier one.
fn is_read_by_now(row: &Expr, axis: &Axis) -> bool {
    let is_behind = |name, steps| matches!(&axis.index, Some((index, Expr::Const(first))) if *index == name && *first <= steps);
    match row {
        Expr::Const(row) => *row == 0,
        Expr::Name(name) => is_behind(*name, 0),
        Expr::Binary(Op::Sub, left, right) => {
            matches!((&**left, &**right), (Expr::Name(name), Expr::Const(steps)) if is_behind(*name, *steps))
        }
        Expr::Binary(Op::Max, left, right) => {
            is_read_by_now(left, axis) && is_read_by_now(right, axis)
        }
        _ => false,
    }
}

fn shares_line(span: &Span) -> FormatError {
    let error = FormatError::new(
        span,
        "a grid, a graph or an array in `lines` shares its line with nothing",
    );
    error.with_help(
        "start a new line here; for arrays side by side, write `x[n]: 1..9, y[n]: 1..9 columns`",
    )
}

/// The text of a literal or of a closing line.
pub(super) fn literal(word: &Word) -> Resolved<String> {
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte > b' ');
    if !word.text.is_empty() && !word.text.split(' ').all(is_word) {
        let message = "a literal is words with one space between them";
        return Err(FormatError::new(&word.span, message).with_help("write \"\" for an empty line"));
    }
    Ok(word.text.clone())
}

/// Holds a string to what can be read back from its place on the line.
fn limit_text(field: &mut Field, last_entry: bool, span: &Span) -> Resolved<()> {
    let alone =
        field.axes.is_empty() || matches!(field.layout, Layout::Lines { .. } | Layout::Beside);
    let ends_line = last_entry && alone;
    let (is_joined, joins_next) = (field.is_joined(), field.joins_next && alone);
    let Item::Text(text) = &mut field.item else {
        return Ok(());
    };
    if text.kind == TextKind::Line && !ends_line && !is_joined {
        let error = FormatError::new(span, "a `text` may hold spaces, so it must end its line");
        return Err(
            error.with_help("add `lines` after an array of texts, or use `string` for one word")
        );
    }
    // An empty word between others would leave no trace.
    let Range { low, high } = &mut text.length;
    let may_vanish = !ends_line && !joins_next && (low.expr != high.expr || !alone);
    if (text.kind == TextKind::Digits || may_vanish)
        && low.expr.constant().is_none_or(|low| low < 1)
    {
        low.expr = Expr::binary(Op::Max, low.expr.clone(), Expr::Const(1));
        if low.expr.constant().is_some() {
            "1".clone_into(&mut low.text);
        }
    }
    Ok(())
}

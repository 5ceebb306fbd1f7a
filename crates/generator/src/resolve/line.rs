//! The fields of a line: their modifiers, and how they are laid out.

use super::scope::{Type, Unit};
use super::{Resolved, Resolver, mistake};
use crate::error::FormatError;
use crate::parse::ast::{self, Entry, TermKind, Word};
use crate::syntax::{
    Axis, Bound, Distinct, Expr, Field, Graph, Item, Layout, Literal, Notation, Number, Op, Order,
    Range, Span, Statement, TextKind,
};

const ARRAY_MODIFIERS: [&str; 7] = [
    "distinct",
    "sorted",
    "increasing",
    "descending",
    "decreasing",
    "lines",
    "columns",
];
const GRAPH_MODIFIERS: [&str; 8] = [
    "connected",
    "directed",
    "acyclic",
    "bipartite",
    "multi",
    "loops",
    "from 0",
    "from 1",
];

impl Resolver<'_> {
    pub(super) fn line(&mut self, entries: &[Entry]) -> Resolved<Vec<Statement>> {
        self.check_before_eof(span_of(&entries[0]))?;
        let fields = || entries.iter().filter_map(as_field);
        let in_columns = fields().any(|field| has(field, "columns"));
        let mut statements: Vec<Statement> = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let ends_line = position + 1 == entries.len();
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
                    statements.push(Statement::Literal(Literal { text, ends_line }));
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
            let mut field = self.field(written, edges)?;
            field.layout = match (&field.item, field.axes.len()) {
                _ if edges.is_some() => Layout::Beside,
                (_, 1) if in_columns && position > 0 => {
                    if leader.is_none_or(|it| {
                        it.axes.first().map(|axis| &axis.length) != Some(&field.axes[0].length)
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
                _ => Layout::Inline { ends_line },
            };
            if position > 0 && field.takes_lines() {
                return Err(shares_line(span));
            }
            if field.layout == Layout::Beside {
                self.check_column(&field, &statements, span)?;
            }
            limit_text(&mut field, ends_line, span)?;
            if let Item::Graph(graph) = &mut field.item {
                // A graph's modifiers may also come after its weights.
                let modifiers = fields().flat_map(|field| &field.modifiers);
                modifiers.for_each(|modifier| modify_graph(graph, &modifier.text));
            }
            statements.push(Statement::Field(field));
        }
        Ok(statements)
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

    /// `edges` is the number of edges, when the field is a graph's weight.
    fn field(&mut self, written: &ast::Field, edges: Option<&Expr>) -> Resolved<Field> {
        let span = &written.name.span;
        if written.axes.len() > 2 {
            let error = FormatError::new(span, "an array has at most two axes");
            return Err(error.with_help("repeat a grid: `repeat h { g[n][m]: 0..9 }`"));
        }
        if edges.is_some() && !written.axes.is_empty() {
            return mistake(span, "a weight is one value for each edge; drop the `[…]`");
        }
        let is_permutation = self.find("permutation").is_none()
            && matches!(&written.options[..], [only] if matches!(&only.kind, TermKind::Name(name, _) if name == "permutation"));
        let (axes, item) = self.with_indexes(|resolver| -> Resolved<_> {
            let axes = written.axes.iter().map(|axis| resolver.axis(axis));
            let mut axes: Vec<_> = axes.collect::<Resolved<_>>()?;
            axes.extend(edges.map(|edges| Axis {
                length: edges.clone(),
                index: None,
            }));
            let mut item = match axes.last() {
                Some(axis) if is_permutation => permutation(axis, has(written, "from 0")),
                _ => resolver.item(&written.options)?,
            };
            resolver.narrow(&written.name.text, &mut item)?;
            Ok((axes, item))
        })?;
        let unit = match &item {
            Item::Number(number) => Unit::Number(number.notation.clone()),
            Item::Text(text) => Unit::Text(text.kind),
            Item::Graph(_) if axes.is_empty() => Unit::Graph,
            Item::Graph(_) => {
                let error = FormatError::new(span, "a graph knows its own number of lines");
                return Err(error.with_help("drop the `[…]`: `edges: graph(n, m)`"));
            }
        };
        let indexes: Vec<_> = axes
            .iter()
            .filter_map(|axis| Some(axis.index.as_ref()?.0))
            .collect();
        let bounds = item.ranges().iter().flat_map(Range::ends);
        let positional = bounds
            .flat_map(Expr::names)
            .any(|name| indexes.contains(&name));
        let mut field = Field {
            name: self.declare_field(
                &written.name,
                Type {
                    unit,
                    axes: axes.len(),
                },
            )?,
            positional,
            distinct: match axes.len() {
                _ if !is_permutation => Distinct::No,
                1 => Distinct::All,
                _ => Distinct::Rows,
            },
            axes,
            item,
            order: Order::Any,
            layout: Layout::Beside,
        };
        for modifier in &written.modifiers {
            let for_graph = edges.is_some() || matches!(field.item, Item::Graph(_));
            let accepted = (for_graph && GRAPH_MODIFIERS.contains(&modifier.text.as_str()))
                || (is_permutation && matches!(modifier.text.as_str(), "from 0" | "from 1"));
            if !accepted {
                modify(&mut field, modifier)?;
            }
        }
        Ok(field)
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

fn has(field: &ast::Field, modifier: &str) -> bool {
    field.modifiers.iter().any(|it| it.text == modifier)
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

fn permutation(axis: &Axis, from_zero: bool) -> Item {
    let first = i128::from(!from_zero);
    let low = Bound {
        expr: Expr::Const(first),
        text: first.to_string(),
    };
    let high = Bound {
        expr: Expr::binary(Op::Add, axis.length.clone(), Expr::Const(first - 1)),
        text: if from_zero {
            "its length - 1"
        } else {
            "its length"
        }
        .to_owned(),
    };
    Item::Number(Number {
        ranges: vec![Range { low, high }],
        notation: Notation::Integer,
    })
}

fn modify_graph(graph: &mut Graph, modifier: &str) {
    match modifier {
        "connected" => graph.properties.connected = true,
        "directed" => graph.properties.directed = true,
        "acyclic" => graph.properties.acyclic = true,
        "bipartite" => graph.properties.bipartite = true,
        "multi" => graph.properties.multi = true,
        "loops" => graph.properties.loops = true,
        "from 0" => graph.first = 0,
        _ => {}
    }
}

fn modify(field: &mut Field, modifier: &Word) -> Resolved<()> {
    let word = modifier.text.as_str();
    let refuse = |message: String| FormatError::new(&modifier.span, message);
    if matches!(field.item, Item::Graph(_)) {
        let error = refuse(format!("`{word}` does not describe a graph"));
        return Err(error.suggesting(word, &GRAPH_MODIFIERS, "a graph may be"));
    }
    if !ARRAY_MODIFIERS.contains(&word) {
        let error = refuse(format!("`{word}` cannot follow this range"));
        return Err(match word {
            "unique" => error.with_help("did you mean `distinct`?"),
            "require" | "repeat" | "if" => error.with_help(format!("put `;` before `{word}`")),
            "even" | "odd" => error.with_help("add a condition: `require n % 2 == 0`"),
            _ if field.axes.is_empty() => {
                error.with_help("`,` separates the values of a line, and `;` starts a new line")
            }
            _ => error.suggesting(word, &ARRAY_MODIFIERS, "an array may be"),
        });
    }
    if field.axes.is_empty() {
        let error = refuse(format!(
            "`{word}` describes an array, and this is one value"
        ));
        return Err(error.with_help("give it a length (`a[n]: …`); for rounds that all differ, write `repeat n distinct { … }`"));
    }
    if field.axes.len() == 2 && word == "lines" {
        return Err(refuse("a grid already has a line for each row".to_owned()));
    }
    if word == "distinct" && field.distinct == Distinct::Rows {
        let error = refuse("each row of this grid is distinct already".to_owned());
        return Err(error.with_help(
            "drop it; for the whole grid, give a range and put it first: `distinct increasing`",
        ));
    }
    let order = match word {
        "sorted" | "increasing" => Order::Ascending,
        "descending" | "decreasing" => Order::Descending,
        _ => field.order,
    };
    if field.order != Order::Any && field.order != order {
        return Err(refuse("an array cannot be sorted both ways".to_owned()));
    }
    field.order = order;
    field.distinct = match word {
        "distinct" => Distinct::All,
        "increasing" | "decreasing" if field.axes.len() == 1 => Distinct::All,
        "increasing" | "decreasing" if field.distinct == Distinct::No => Distinct::Rows,
        _ => field.distinct,
    };
    Ok(())
}

/// Holds a string to what can be read back from its place on the line.
fn limit_text(field: &mut Field, last_entry: bool, span: &Span) -> Resolved<()> {
    let alone =
        field.axes.is_empty() || matches!(field.layout, Layout::Lines { .. } | Layout::Beside);
    let ends_line = last_entry && alone;
    let Item::Text(text) = &mut field.item else {
        return Ok(());
    };
    if text.kind == TextKind::Line && !ends_line {
        let error = FormatError::new(span, "a `text` may hold spaces, so it must end its line");
        return Err(
            error.with_help("add `lines` after an array of texts, or use `string` for one word")
        );
    }
    // An empty word between others would leave no trace.
    let Range { low, high } = &mut text.length;
    let may_vanish = !ends_line && (low.expr != high.expr || !alone);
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

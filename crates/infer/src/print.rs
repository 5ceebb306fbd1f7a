//! From a shape with nothing left open to the text of a format.

use crate::expr::{Expr, spell};
use crate::model::{Entry, Field, FieldId, Form, Graph, Kind, Node, Order, Repeat, Rounds, Shape};

/// Comments line up after the longest line, of those that are no longer than this.
const COMMENT_COLUMN: usize = 48;

pub(crate) fn print(shape: &Shape) -> String {
    let free = |names: &[&str]| {
        let is_free = |name: &String| shape.fields.iter().all(|it| it.name.as_ref() != Some(name));
        let numbered = (1..).map(|number| format!("{}{number}", names[0]));
        let mut names = names.iter().map(|&name| name.to_owned()).chain(numbered);
        names.find(is_free).unwrap_or_default()
    };
    let mut printer = Printer {
        shape,
        round: free(&["i", "row"]),
        position: free(&["j", "at"]),
        edges: free(&["edges"]),
        graphs: 0,
        columns: Vec::new(),
        lines: Vec::new(),
    };
    printer.block(&shape.root, 0);
    let widths = printer.lines.iter().map(|line| line.0.chars().count());
    let width = widths.filter(|&it| it <= COMMENT_COLUMN).max().unwrap_or(0);
    let lines = printer
        .lines
        .iter()
        .map(|(text, comment)| match comment.as_str() {
            "" => format!("{text}\n"),
            _ => format!(
                "{text:width$}  # {}\n",
                comment.replace(char::is_control, " ")
            ),
        });
    lines.collect()
}

struct Printer<'s> {
    shape: &'s Shape,
    /// Names that no field has, for the two indexes and for graphs.
    round: String,
    position: String,
    edges: String,
    graphs: usize,
    /// The arrays that stand side by side on the line in hand.
    columns: Vec<FieldId>,
    /// Each with its comment.
    lines: Vec<(String, String)>,
}

impl Printer<'_> {
    fn push(&mut self, depth: usize, text: &str, notes: Vec<String>) {
        let text = format!("{}{text}", "  ".repeat(depth));
        self.lines.push((text, notes.join("; ")));
    }

    fn block(&mut self, nodes: &[Node], depth: usize) {
        for node in nodes {
            match node {
                Node::Line(entries) => {
                    self.push(depth, &self.line(entries), self.notes(&node.fields()))
                }
                Node::Require(condition) => {
                    let text = format!("require {}", self.expr(&condition.expr));
                    self.push(depth, &text, vec![condition.note.clone()]);
                }
                Node::Repeat(repeat) => self.repeat(repeat, depth),
                Node::OneOf(branches) => {
                    for (at, branch) in branches.iter().enumerate() {
                        self.push(
                            depth,
                            if at == 0 { "one of {" } else { "} or {" },
                            Vec::new(),
                        );
                        self.block(branch, depth + 1);
                    }
                    self.push(depth, "}", Vec::new());
                }
            }
        }
    }

    fn repeat(&mut self, repeat: &Repeat, depth: usize) {
        let mut notes = repeat.notes.clone();
        if let (Rounds::Count(count), Some(row)) = (&repeat.rounds, repeat.row()) {
            if let (Form::Graph(graph), [_, _, weights @ ..]) = (&repeat.form, &row[..]) {
                notes.extend(self.notes(weights));
                let text = self.graph(graph, count, weights);
                return self.push(depth, &text, notes);
            }
            if prints_as_arrays(self.shape, repeat) {
                notes.extend(self.notes(&row));
                let text = self.arrays(count, &row, repeat.distinct);
                return self.push(depth, &text, notes);
            }
        }
        let distinct = if repeat.distinct { " distinct" } else { "" };
        let head = match &repeat.rounds {
            Rounds::Count(count) if self.reads_round(&repeat.body) => {
                format!("repeat {} in 1..{}{distinct}", self.round, self.expr(count))
            }
            Rounds::Count(count) => format!("repeat {}{distinct}", self.expr(count)),
            Rounds::Until { closing, low, high } => {
                let closing = closing.as_deref().map_or("eof".to_owned(), quote);
                format!("repeat {} until {closing}{distinct}", self.range(low, high))
            }
        };
        let pair = repeat.distinct_pair.map(|it| it.map(|id| self.name(id)));
        if let Some([first, _]) = &pair {
            self.push(depth, &format!("var seen_{first}[][] = 0"), Vec::new());
        } else if let [node @ Node::Line(entries)] = &repeat.body[..] {
            notes.extend(self.notes(&node.fields()));
            return self.push(
                depth,
                &format!("{head} {{ {} }}", self.line(entries)),
                notes,
            );
        }
        self.push(depth, &format!("{head} {{"), notes);
        self.block(&repeat.body, depth + 1);
        if let Some([first, second]) = pair {
            let entry = format!("seen_{first}[{first}][{second}]");
            self.push(
                depth + 1,
                &format!("require {entry} == 0; {entry} = 1"),
                Vec::new(),
            );
        }
        self.push(depth, "}", Vec::new());
    }

    /// Whether anything in a repeat's own body needs the number of its round.
    fn reads_round(&self, nodes: &[Node]) -> bool {
        let reads = |expr: &Expr| expr.any(&mut |part| *part == Expr::Round);
        nodes.iter().any(|node| match node {
            Node::Line(_) => node
                .fields()
                .iter()
                .any(|&id| exprs(&self.shape[id]).any(reads)),
            Node::Repeat(repeat) => matches!(&repeat.rounds, Rounds::Count(count) if reads(count)),
            Node::OneOf(branches) => branches.iter().any(|it| self.reads_round(it)),
            Node::Require(condition) => reads(&condition.expr),
        })
    }

    fn graph(&mut self, graph: &Graph, count: &Expr, weights: &[FieldId]) -> String {
        self.graphs += 1;
        let name = match self.graphs {
            1 => self.edges.clone(),
            number => format!("{}_{number}", self.edges),
        };
        let mut text = match self.expr(&graph.vertices) {
            vertices if graph.is_tree => format!("{name}: tree({vertices})"),
            vertices => format!("{name}: graph({vertices}, {})", self.expr(count)),
        };
        text.extend(graph.traits.iter().map(|it| format!(" {it}")));
        for (at, &id) in weights.iter().enumerate() {
            let joint = if at == 0 { " with" } else { "," };
            let field = &self.shape[id];
            text += &format!(
                "{joint} {}: {}{}",
                self.name(id),
                self.value(field),
                promises(field)
            );
        }
        text
    }

    fn arrays(&mut self, count: &Expr, row: &[FieldId], distinct: bool) -> String {
        let is_indexed = row
            .iter()
            .flat_map(|&id| exprs(&self.shape[id]))
            .any(|expr| {
                expr.any(&mut |it| *it == Expr::Round)
                    || expr.fields().iter().any(|id| row.contains(id))
            });
        let axis = match self.expr(count) {
            count if is_indexed => format!("[{} in 1..{count}]", self.round),
            count => format!("[{count}]"),
        };
        self.columns = row.to_vec();
        let fields: Vec<_> = row.iter().map(|&id| self.field(id, &axis)).collect();
        self.columns.clear();
        let layout = match row {
            [only] if self.shape[*only].count.is_some() => "",
            [only] if distinct && !self.shape[*only].distinct => " distinct lines",
            [_] => " lines",
            _ => " columns",
        };
        format!("{}{layout}", fields.join(", "))
    }

    fn line(&self, entries: &[Entry]) -> String {
        self.entries(entries, ", ")
    }

    fn entries(&self, entries: &[Entry], joint: &str) -> String {
        let entries = entries.iter().map(|entry| match entry {
            Entry::Field(id) => self.field(*id, ""),
            Entry::Literal(text) if text.parse::<u32>().is_ok_and(|it| it.to_string() == *text) => {
                text.clone()
            }
            Entry::Literal(text) => quote(text),
        });
        entries.collect::<Vec<_>>().join(joint)
    }

    /// `rows` is the axis of the repeat, when that is printed as arrays.
    fn field(&self, id: FieldId, rows: &str) -> String {
        let field = &self.shape[id];
        if let Some(Kind::Joined(parts)) = &field.kind {
            return self.entries(parts, " ~ ");
        }
        let is_indexed = exprs(field).any(|expr| expr.any(&mut |it| *it == Expr::Position));
        let axis = field
            .count
            .as_ref()
            .map_or(String::new(), |count| match self.expr(count) {
                _ if *count == Expr::Rest => {
                    format!("[{}..{}]", spell(field.lengths.0), spell(field.lengths.1))
                }
                count if is_indexed => format!("[{} in 1..{count}]", self.position),
                count => format!("[{count}]"),
            });
        let is_array = !rows.is_empty() || !axis.is_empty();
        let promises = if is_array { promises(field) } else { "" };
        let joined = field.joined.map_or(String::new(), |it| {
            format!(" joined {}", quote(&it.to_string()))
        });
        format!(
            "{}{rows}{axis}: {}{promises}{joined}",
            self.name(id),
            self.value(field)
        )
    }

    fn value(&self, field: &Field) -> String {
        let range = self.range(&field.low, &field.high);
        let letters = |letters: &Option<Vec<u8>>| alphabet(letters.as_deref().unwrap_or_default());
        let options = |options: Vec<String>| options.join(" | ");
        match field.kind.as_ref().unwrap_or(&Kind::Integer) {
            Kind::Numeric | Kind::Integer => {
                let numbers = field.also.iter().map(|&it| spell(it)).chain([range]);
                let text = options(
                    numbers
                        .chain(field.or_words.iter().map(|it| quote(it)))
                        .collect(),
                );
                match field.padded {
                    0 => text,
                    digits => format!("{text} padded {digits}"),
                }
            }
            Kind::Integers(values) => options(values.iter().map(|&it| spell(it)).collect()),
            Kind::Real { places } => {
                let (low, high) = (self.bound(&field.low), self.bound(&field.high));
                format!("real({low}, {high}, {})", places.unwrap_or(0))
            }
            Kind::String { alphabet } => format!("string({range}, {})", letters(alphabet)),
            Kind::Text { alphabet } => format!("text({range}, {})", letters(alphabet)),
            Kind::Digits => format!("digits({range})"),
            Kind::Brackets(pairs) if pairs == "()" => format!("brackets({range})"),
            Kind::Brackets(pairs) => format!("brackets({range}, {})", quote(pairs)),
            Kind::Words(words) => options(words.iter().map(|it| quote(it)).collect()),
            Kind::Permutation { from_zero: false } => "permutation".to_owned(),
            Kind::Permutation { from_zero: true } => "permutation from 0".to_owned(),
            Kind::Joined(parts) => self.entries(parts, " ~ "),
        }
    }

    fn range(&self, low: &Option<Expr>, high: &Option<Expr>) -> String {
        match (self.bound(low), self.bound(high)) {
            (low, high) if low == high => low,
            (low, high) => format!("{low}..{high}"),
        }
    }

    fn bound(&self, bound: &Option<Expr>) -> String {
        bound.as_ref().map_or("1".to_owned(), |it| self.expr(it))
    }

    fn expr(&self, expr: &Expr) -> String {
        expr.text(&|leaf| match leaf {
            Expr::Field(id) if self.columns.contains(id) => {
                format!("{}[{}-1]", self.name(*id), self.round)
            }
            Expr::Field(id) => self.name(*id),
            Expr::Round => self.round.clone(),

            _ => self.position.clone(),
        })
    }

    fn name(&self, id: FieldId) -> String {
        (self.shape[id].name.clone()).unwrap_or_else(|| format!("v{id}"))
    }

    /// The notes of a line's fields. Those that several share are given once, after their names.
    fn notes(&self, fields: &[FieldId]) -> Vec<String> {
        let parts = |&id: &FieldId| match &self.shape[id].kind {
            Some(Kind::Joined(parts)) => parts.iter().filter_map(Entry::field).collect(),
            _ => vec![id],
        };
        let fields: Vec<_> = fields.iter().flat_map(parts).collect();
        let mut notes: Vec<(Vec<String>, String)> = Vec::new();
        for &id in fields
            .iter()
            .filter(|&&id| !self.shape[id].notes.is_empty())
        {
            let note = self.shape[id].notes.join(", ");
            match notes.iter_mut().find(|it| it.1 == note) {
                Some((names, _)) => names.push(self.name(id)),
                None => notes.push((vec![self.name(id)], note)),
            }
        }
        let notes = notes
            .into_iter()
            .map(|(names, note)| match names.len() == fields.len() {
                true => note,
                false => format!("{}: {note}", names.join(", ")),
            });
        notes.collect()
    }
}

/// Whether a repeat is printed as `lines`, `columns` or a grid, whose names outlive it.
pub(crate) fn prints_as_arrays(shape: &Shape, repeat: &Repeat) -> bool {
    let has_promise = |field: &Field| {
        field.distinct
            || field.order.is_some()
            || matches!(field.kind, Some(Kind::Permutation { .. }))
    };
    let needs_own_line = |field: &Field| {
        field.count == Some(Expr::Rest) || matches!(field.kind, Some(Kind::Joined(_)))
    };
    match repeat.row().as_deref() {
        None => false,
        Some(row) if row.iter().any(|&id| needs_own_line(&shape[id])) => false,
        Some(_) if matches!(repeat.form, Form::Graph(_)) => false,
        // In a grid `distinct` would speak of all the rows at once.
        Some([only]) if shape[*only].count.is_some() => {
            repeat.form == Form::Arrays || !(repeat.distinct || shape[*only].distinct)
        }
        Some([_]) => true,
        Some(row) => {
            row.iter().all(|&id| shape[id].count.is_none())
                && (repeat.form == Form::Arrays || row.iter().any(|&id| has_promise(&shape[id])))
        }
    }
}

fn exprs(field: &Field) -> impl Iterator<Item = &Expr> {
    [&field.count, &field.low, &field.high]
        .into_iter()
        .flatten()
}

fn promises(field: &Field) -> &'static str {
    let distinct = field.distinct && !matches!(field.kind, Some(Kind::Permutation { .. }));
    match (field.order, distinct) {
        (None, false) => "",
        (None, true) => " distinct",
        (Some(Order::Ascending), false) => " sorted",
        (Some(Order::Ascending), true) => " increasing",
        (Some(Order::Descending), false) => " descending",
        (Some(Order::Descending), true) => " decreasing",
    }
}

pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Letters in quotes, with runs as ranges: `"a-z0-9_"`.
pub(crate) fn alphabet(letters: &[u8]) -> String {
    let class = |letter: u8| match letter {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'0'..=b'9' => 2,
        b'-' => 4,
        _ => 3,
    };
    let mut letters = letters.to_vec();
    letters.sort_unstable_by_key(|&letter| (class(letter), letter));
    letters.dedup();
    let mut text = String::new();
    if (b'!'..=b'~').all(|letter| letters.contains(&letter)) {
        letters.retain(|&letter| letter <= b' ');
        text += "!-~";
    }
    for run in
        letters.chunk_by(|&left, &right| class(left) < 3 && left + 1 == right && class(right) < 3)
    {
        match *run {
            [first, _, _, .., last] => text.extend([first, b'-', last].map(char::from)),
            _ => text.extend(run.iter().map(|&letter| char::from(letter))),
        }
    }
    quote(&text)
}

//! Whole fields of an input: rows, grids, columns and graphs.

use std::cmp::Ordering;

use super::Reader;
use super::cursor::{Read, Spacing, excerpt, mismatch};
use super::token::integer;
use super::value::Label;
use crate::domain::Domain;
use crate::graph::{self, Edge, MAX_VERTICES};
use crate::input::{Value, first_repeat};
use crate::syntax::{Axis, Distinct, EvalError, Field, Graph, Item, Layout, Order, Statement};
use crate::write::HIDDEN_MARK;

/// A field that is being read, an element at a time.
struct Column<'c> {
    field: &'c Field,
    /// Of the numbers, the lengths or the vertices; worked out at the first element.
    domain: Option<Domain>,
    /// Where each element starts, if a later check may have to point at one.
    starts: Vec<usize>,
}

impl<'c> Column<'c> {
    fn new(field: &'c Field) -> Self {
        Self {
            field,
            domain: None,
            starts: Vec::new(),
        }
    }
}

impl Reader<'_> {
    /// Reads a field into the environment; `statements` start at its own.
    pub(super) fn field(&mut self, field: &Field, statements: &[Statement]) -> Read<()> {
        if field.is_hidden && !self.shows_hidden {
            self.env.set(field.name, Value::Empty);
            return Ok(());
        }
        if field.is_hidden && field.layout != Layout::Beside {
            if !self.cursor.eat_line(HIDDEN_MARK) {
                return self.cursor.expected("a hidden value");
            }
            self.cursor.end_line()?;
        }
        match field.layout {
            Layout::Length { trailing } => self.unprinted_length(field, &statements[1], trailing),
            Layout::Inline { ends_line } => {
                let start = self.cursor.at;
                let value = match field.axes.first() {
                    None => self.single(field)?,
                    Some(axis) => {
                        let mut column = Column::new(field);
                        let row = self.row(&mut column, axis, None)?;
                        self.check_distinct(&column, std::slice::from_ref(&row), None)?;
                        row
                    }
                };
                self.env.set(field.name, value);
                self.cursor.joined |= field.joins_next && self.cursor.at > start;
                if ends_line {
                    self.cursor.end_line()
                } else {
                    Ok(())
                }
            }
            Layout::Grid => self.grid(field),
            Layout::Lines { beside } => {
                let fields = statements[..=beside].iter().filter_map(Statement::field);
                self.lines(&mut fields.map(Column::new).collect::<Vec<_>>())
            }
            Layout::Beside => Ok(()),
        }
    }

    #[inline]
    fn evaluated<T>(&self, field: &Field, what: &str, result: Result<T, EvalError>) -> Read<T> {
        result.or_else(|error| {
            self.cannot_evaluate(
                &format!("the {what} of {}", self.syntax.names[field.name].text),
                error,
            )
        })
    }

    fn length(&mut self, field: &Field, axis: &Axis) -> Read<usize> {
        let length = self.env.length(axis);
        self.evaluated(field, "length", length)
    }

    #[inline]
    fn domain(&mut self, field: &Field) -> Read<Domain> {
        match self.env.domain(&field.item) {
            // It depends on a hidden value, whose search will check it.
            Err(EvalError::Unknown) if !self.syntax.root.hidden.is_empty() => {
                Ok(Domain::new(i128::MIN, i128::MAX))
            }
            domain => self.evaluated(field, "range", domain),
        }
    }

    /// Counts the values of the array that comes next.
    fn unprinted_length(&mut self, length: &Field, array: &Statement, trailing: usize) -> Read<()> {
        let Statement::Field(array) = array else {
            return Ok(());
        };
        let (start, lengths, domain) = (self.cursor, self.domain(length)?, self.domain(array)?);
        if start.spacing == Spacing::Free {
            self.cursor.spacing = Spacing::Lines;
        }
        let mut count = 0usize;
        while (lengths.low > 0 || !self.cursor.at_line_end())
            && (count == 0
                || array
                    .joiner
                    .as_ref()
                    .is_none_or(|it| self.cursor.eat_joiner(it)))
            && self.token(array, &domain).is_some()
        {
            count += 1;
        }
        let count = count.saturating_sub(trailing);
        self.cursor = start;
        if !lengths.contains(count as i128) {
            let (name, Domain { low, high, .. }) = (&self.syntax.names[array.name].text, lengths);
            return mismatch(
                start.at,
                format!("{name} has {count} values, outside {low}..{high}"),
            );
        }
        self.env.set(length.name, Value::Number(count as i128));
        Ok(())
    }

    /// Takes what joins a value to the one before it on its line.
    #[inline]
    fn joiner(&mut self, field: &Field) -> Read<()> {
        match &field.joiner {
            Some(joiner) if !self.cursor.eat_joiner(joiner) => {
                self.cursor.expected(&format!("{joiner:?}"))
            }
            _ => Ok(()),
        }
    }

    fn single(&mut self, field: &Field) -> Read<Value> {
        let domain = self.domain(field)?;
        let label = Label::new(field, None, None);
        let (value, start) = match &field.item {
            Item::Number(number) => self
                .number(number, &domain, label)
                .map(|(value, at)| (Value::Number(value), at))?,
            Item::Text(text) => self
                .text(text, &domain, label)
                .map(|(value, at)| (Value::Text(value), at))?,
            Item::Graph(_) => (Value::Empty, self.cursor.at),
        };
        self.starts[field.name] = start;
        Ok(value)
    }

    /// Room for `length` elements, or for as many as the rest of the input could hold.
    fn empty_row(&self, field: &Field, length: usize) -> Value {
        Value::row_for(&field.item, length.min(self.cursor.remaining() / 2 + 1))
    }

    fn row(&mut self, column: &mut Column, axis: &Axis, row: Option<usize>) -> Read<Value> {
        let length = self.length(column.field, axis)?;
        let mut values = self.empty_row(column.field, length);
        for position in 0..length {
            self.element(column, &mut values, row, position)?;
        }
        Ok(values)
    }

    fn grid(&mut self, field: &Field) -> Read<()> {
        let mut column = Column::new(field);
        let mut rows = Vec::new();
        for row in 0..self.length(field, &field.axes[0])? {
            let (start, stepped) = (self.cursor.at, self.env.step(&field.axes[0], row));
            self.evaluated(field, "index", stepped)?;
            rows.push(self.row(&mut column, &field.axes[1], Some(row))?);
            self.cursor.end_line()?;
            self.waste(usize::from(self.cursor.at == start))?;
            if field.distinct == Distinct::Rows {
                self.check_distinct(&column, &rows[row..], Some(row))?;
                column.starts.clear();
            }
        }
        if field.distinct == Distinct::All {
            self.check_distinct(&column, &rows, Some(0))?;
        }
        self.env.set(field.name, Value::Rows(rows));
        Ok(())
    }

    fn lines(&mut self, columns: &mut [Column]) -> Read<()> {
        let (leader, start) = (columns[0].field, self.cursor.at);
        let length = match &leader.item {
            Item::Graph(graph) => self.edge_count(leader, graph)?,
            _ => self.length(leader, &leader.axes[0])?,
        };
        for column in &*columns {
            self.env.set(
                column.field.name,
                self.empty_row(column.field, length / columns.len()),
            );
            self.starts[column.field.name] = start;
        }
        for position in 0..length {
            let start = self.cursor.at;
            // A column is kept in the environment, for the bounds of those to its right.
            for column in &mut *columns {
                let mut values = self.env.take(column.field.name);
                self.element(column, &mut values, None, position)?;
                self.env.set(column.field.name, values);
            }
            self.cursor.end_line()?;
            self.waste(usize::from(self.cursor.at == start))?;
        }
        for column in &*columns {
            match (&column.field.item, self.env.get(column.field.name)) {
                (Item::Graph(graph), Value::Edges(edges)) => {
                    self.check_graph(column, graph, edges)?
                }
                (_, values) => self.check_distinct(column, std::slice::from_ref(values), None)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn element(
        &mut self,
        column: &mut Column,
        values: &mut Value,
        row: Option<usize>,
        position: usize,
    ) -> Read<()> {
        let field = column.field;
        if let Some(axis) = field.axes.last().filter(|_| field.positional) {
            let stepped = self.env.step(axis, position);
            self.evaluated(field, "index", stepped)?;
            column.domain = None;
        }
        let domain = match &mut column.domain {
            Some(domain) => domain,
            unknown => unknown.insert(self.domain(field)?),
        };
        let label = Label::new(field, row, Some(position));
        if field.layout == Layout::Beside
            || position > 0 && !matches!(field.layout, Layout::Lines { .. })
        {
            self.joiner(field)?;
        }
        let (start, step) = match (&field.item, values) {
            (Item::Number(number), Value::Numbers(numbers)) => {
                let (value, start) = self.number(number, domain, label)?;
                let step = numbers.last().map(|last| value.cmp(last));
                numbers.push(value);
                (start, step)
            }
            (Item::Text(text), Value::Texts(texts)) => {
                let (value, start) = self.text(text, domain, label)?;
                let step = texts.last().map(|last| text.kind.compare(&value, last));
                texts.push(value);
                (start, step)
            }
            (Item::Graph(graph), Value::Edges(edges)) => {
                let (from, start) = self.vertex(graph, domain, label)?;
                self.joiner(field)?;
                edges.push([from, self.vertex(graph, domain, label)?.0]);
                column.starts.push(start);
                (start, None)
            }
            _ => return Ok(()),
        };
        if position == 0 && row.unwrap_or(0) == 0 {
            self.starts[field.name] = start;
        }
        if field.distinct != Distinct::No {
            column.starts.push(start);
        }
        let (comparison, promise) = match (field.order, step) {
            (Order::Ascending, Some(Ordering::Less)) => ("less", "sorted"),
            (Order::Descending, Some(Ordering::Greater)) => ("greater", "descending"),
            _ => return Ok(()),
        };
        mismatch(
            start,
            format!(
                "{} is {comparison} than the value before it, but the array is {promise}",
                self.label(label)
            ),
        )
    }

    #[inline]
    fn vertex(&mut self, graph: &Graph, vertices: &Domain, label: Label) -> Read<(u32, usize)> {
        let before = self.cursor;
        let Some(token) = self.token(label.field, vertices) else {
            return before.expected_token(&format!("a vertex of {}", self.label(label)));
        };
        let (start, first) = (self.cursor.at - token.len(), i128::from(graph.first));
        match integer(token).map(|vertex| vertex.saturating_sub(first)) {
            Ok(vertex) if vertices.contains(vertex) => Ok((vertex as u32, start)),
            _ => {
                let (name, last) = (self.label(label), vertices.high + first);
                mismatch(
                    start,
                    format!(
                        "{name} has the vertex {}, outside {first}..{last}",
                        excerpt(token).replace('"', "")
                    ),
                )
            }
        }
    }

    fn edge_count(&mut self, field: &Field, graph: &Graph) -> Read<usize> {
        let counts = self
            .env
            .eval(&graph.vertices)
            .and_then(|vertices| Ok((vertices, self.env.eval(&graph.edges)?)));
        let (vertices, edges) = self.evaluated(field, "size", counts)?;
        let name = &self.syntax.names[field.name].text;
        if !(0..=MAX_VERTICES).contains(&vertices) {
            let message = format!("{name} has {vertices} vertices, outside 0..{MAX_VERTICES}");
            return mismatch(self.position_of(&graph.vertices), message);
        }
        let [fewest, most] = graph.properties.edge_limits(vertices);
        if !(fewest..=most).contains(&edges) {
            let limit = if edges < fewest {
                format!("at least {fewest}")
            } else {
                format!("at most {most}")
            };
            let message =
                format!("{name} has {edges} edges, but with {vertices} vertices it has {limit}");
            return mismatch(self.position_of(&graph.edges), message);
        }
        Ok(usize::try_from(edges).unwrap_or(usize::MAX))
    }

    fn check_graph(&self, column: &Column, graph: &Graph, edges: &[Edge]) -> Read<()> {
        let Some(vertices) = &column.domain else {
            return Ok(());
        };
        graph::check(graph.properties, vertices.len() as u32, edges).or_else(|refuse| {
            let label = self.label(Label::new(column.field, None, refuse.edge));
            mismatch(
                column.starts[refuse.edge.unwrap_or(0)],
                format!("{label} {}", refuse.problem),
            )
        })
    }

    /// `first_row` is the number of the first of `rows`, in a grid.
    fn check_distinct(
        &self,
        column: &Column,
        rows: &[Value],
        first_row: Option<usize>,
    ) -> Read<()> {
        if column.field.distinct == Distinct::No {
            return Ok(());
        }
        let Some(repeat) = first_repeat(rows) else {
            return Ok(());
        };
        let (mut row, mut position) = (0, repeat);
        while position >= rows[row].len() {
            (row, position) = (row + 1, position - rows[row].len());
        }
        let label = Label::new(
            column.field,
            first_row.map(|first| first + row),
            Some(position),
        );
        let message = format!(
            "{} repeats an earlier value, but the values are distinct",
            self.label(label)
        );
        mismatch(column.starts[repeat], message)
    }
}

//! From the value of each field to a literal.
//!
//! An array is a list, a grid a list of lists, and a graph a list of its edges. A field inside a
//! `repeat` is the list of its values in each round.

use std::collections::{BTreeMap, HashMap};

use judge_syntax::FormatError;
use judge_value::Value as Literal;

use super::template::{Sequence, Template};
use crate::input::Value;
use crate::syntax::{
    Block, Expr, Field, Item, Layout, NameId, Notation, Op, Origin, Rounds, Statement, Syntax,
    TextKind,
};
use crate::write::spell;

/// The literals that the arguments give to names.
pub(super) type Literals = HashMap<NameId, Literal>;

/// For each printed field, the positions of the repeats around it, and then its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Places(pub(super) BTreeMap<NameId, Vec<usize>>);

impl Places {
    pub(super) fn of(syntax: &Syntax) -> Result<Self, FormatError> {
        let mut places = Self::default();
        places.add(&syntax.root, &mut Vec::new())?;
        Ok(places)
    }

    fn add(&mut self, block: &Block, path: &mut Vec<usize>) -> Result<(), FormatError> {
        for (at, statement) in block.statements.iter().enumerate() {
            let count = self.0.len();
            path.push(at);
            if let Some(field) = statement.field().filter(|field| field.is_printed()) {
                self.0.insert(field.name, path.clone());
            }
            for inner in statement.blocks() {
                self.add(inner, path)?;
            }
            path.pop();
            if let Statement::Choice(choice) = statement
                && self.0.len() > count
            {
                let message = "a function always has the same arguments, so none can stand in an `if` or a `one of`";
                return Err(FormatError::new(&choice.origin.span, message));
            }
        }
        Ok(())
    }

    pub(super) fn find(&self, syntax: &Syntax, text: &str) -> Option<NameId> {
        self.0
            .keys()
            .copied()
            .find(|&name| syntax.names[name].text == text)
    }

    /// The statements of a field's block, from its own on.
    fn statements<'s>(&self, syntax: &'s Syntax, name: NameId) -> &'s [Statement] {
        let mut statements = &syntax.root.statements[..];
        for (depth, &at) in self.0[&name].iter().enumerate() {
            statements = if depth == 0 {
                &statements[at..]
            } else {
                &statements[0].blocks()[0].statements[at..]
            };
        }
        statements
    }

    /// The names that follow each edge of a graph, if this is one.
    fn weights(&self, syntax: &Syntax, name: NameId) -> Option<Vec<NameId>> {
        let mut fields = self
            .statements(syntax, name)
            .iter()
            .map_while(Statement::field);
        fields
            .next()
            .filter(|field| matches!(field.item, Item::Graph(_)))?;
        Some(
            fields
                .take_while(|it| it.layout == Layout::Beside)
                .map(|it| it.name)
                .collect(),
        )
    }

    /// Every name but those of weights, which go with their edges.
    pub(super) fn in_order(&self, syntax: &Syntax) -> Vec<NameId> {
        let weights = Vec::from_iter(
            self.0
                .keys()
                .filter_map(|&it| self.weights(syntax, it))
                .flatten(),
        );
        self.0
            .keys()
            .copied()
            .filter(|it| !weights.contains(it))
            .collect()
    }

    /// The template of one of the arguments `all`. A graph takes along the weights that are none.
    pub(super) fn template(&self, syntax: &Syntax, name: NameId, all: &[NameId]) -> Template {
        let mut weights = self.weights(syntax, name).unwrap_or_default();
        weights.retain(|it| !all.contains(it));
        match weights.is_empty() {
            true => Template::Name(name),
            false => self.zip(
                syntax,
                Sequence::List,
                [name]
                    .into_iter()
                    .chain(weights)
                    .map(Template::Name)
                    .collect(),
            ),
        }
    }

    pub(super) fn zip(
        &self,
        syntax: &Syntax,
        sequence: Sequence,
        parts: Vec<Template>,
    ) -> Template {
        let with_width = |part| match part {
            Template::Name(name) if self.weights(syntax, name).is_some() => (part, 2),
            part => (part, 1),
        };
        Template::Zip(sequence, parts.into_iter().map(with_width).collect())
    }

    /// Refuses a value that could not be had back from the arguments `given`.
    pub(super) fn check_complete(
        &self,
        syntax: &Syntax,
        given: &[NameId],
        origin: &Origin,
    ) -> Result<(), FormatError> {
        let mut counted = Vec::new();
        for &name in given {
            let mut statements = &syntax.root.statements[..];
            for &at in &self.0[&name] {
                match &statements[at] {
                    Statement::Field(field) => {
                        counted.extend(lengths_of(field).filter_map(|it| solve(it, 0)))
                    }
                    Statement::Repeat(repeat) => {
                        if let Rounds::Counted(axis) = &repeat.rounds {
                            counted.extend(solve(&axis.length, 0));
                        }
                        statements = &repeat.body.statements;
                    }
                    _ => {}
                }
            }
        }
        let is_known =
            |name: &&NameId| given.contains(name) || counted.iter().any(|(it, _)| it == *name);
        let Some(&unknown) = self.0.keys().find(|name| !is_known(name)) else {
            return Ok(());
        };
        let name = &syntax.names[unknown];
        let span = if name.origin.span.is_empty() {
            &origin.span
        } else {
            &name.origin.span
        };
        Err(FormatError::new(span, format!("`{}` is no argument of the function, nor the length of one", name.text))
            .with_help("name it as the parameter is named, use it in a `call` line, or start its line with `hidden`"))
    }

    pub(super) fn literal(&self, syntax: &Syntax, values: &[Value], name: NameId) -> Literal {
        literal_at(&syntax.root, values, &self.0[&name])
    }
}

/// The expressions that say how long a field is, the outermost first.
pub(super) fn lengths_of(field: &Field) -> impl Iterator<Item = &Expr> {
    let own = match &field.item {
        Item::Graph(graph) => Some(&graph.edges),
        Item::Text(text) => {
            Some(&text.length.low.expr).filter(|low| **low == text.length.high.expr)
        }
        Item::Number(_) => None,
    };
    field.axes.iter().map(|axis| &axis.length).chain(own)
}

/// The one name in an expression such as `2 * n - 1`, and its value when that comes to `result`.
pub(super) fn solve(expr: &Expr, result: i128) -> Option<(NameId, i128)> {
    let Expr::Binary(op, left, right) = expr else {
        return if let Expr::Name(name) = expr {
            Some((*name, result))
        } else {
            None
        };
    };
    match (op, left.constant(), right.constant()) {
        (Op::Add, Some(term), _) => solve(right, result.checked_sub(term)?),
        (Op::Add, _, Some(term)) => solve(left, result.checked_sub(term)?),
        (Op::Sub, _, Some(term)) => solve(left, result.checked_add(term)?),
        (Op::Mul, Some(factor), _) => solve(right, result.checked_div(factor)?),
        (Op::Mul, _, Some(factor)) => solve(left, result.checked_div(factor)?),
        _ => None,
    }
}

fn literal_at(block: &Block, values: &[Value], path: &[usize]) -> Literal {
    match (&block.statements[path[0]], values.get(path[0])) {
        (Statement::Field(field), Some(value)) => literal(&field.item, value),
        (Statement::Repeat(repeat), Some(Value::Rounds(rounds))) => Literal::List(
            rounds
                .iter()
                .map(|round| literal_at(&repeat.body, round, &path[1..]))
                .collect(),
        ),
        _ => Literal::None,
    }
}

/// The words that stand for values other than strings.
pub(super) fn keyword(word: &str) -> Literal {
    match word {
        "true" | "True" => Literal::Boolean(true),
        "false" | "False" => Literal::Boolean(false),
        "null" | "None" => Literal::None,
        _ => Literal::Text(word.to_owned()),
    }
}

fn literal(item: &Item, value: &Value) -> Literal {
    let integer = |number: i128| {
        i64::try_from(number)
            .map_or_else(|_| Literal::integer(&number.to_string()), Literal::Integer)
    };
    let number = |&units: &i128| match item {
        Item::Number(number) => match (number.notation.word(units), &number.notation) {
            (Some(word), _) => keyword(word),
            (None, decimal @ Notation::Decimal(_)) => {
                Literal::Decimal(spell(decimal, units).parse().unwrap_or_default())
            }
            _ => integer(units),
        },
        _ => integer(units),
    };
    let text = |bytes: &Vec<u8>| match (item, String::from_utf8_lossy(bytes)) {
        (Item::Text(text), digits) if text.kind == TextKind::Digits => Literal::integer(&digits),
        (_, text) => Literal::Text(text.into_owned()),
    };
    match (item, value) {
        (_, Value::Number(units)) => number(units),
        (_, Value::Text(bytes)) => text(bytes),
        (_, Value::Numbers(numbers)) => Literal::List(numbers.iter().map(number).collect()),
        (_, Value::Texts(texts)) => Literal::List(texts.iter().map(text).collect()),
        (_, Value::Rows(rows)) => {
            Literal::List(rows.iter().map(|row| literal(item, row)).collect())
        }
        (Item::Graph(graph), Value::Edges(edges)) => {
            let end = |vertex: u32| integer(i128::from(vertex) + i128::from(graph.first));
            Literal::List(
                edges
                    .iter()
                    .map(|edge| Literal::List(edge.map(end).into()))
                    .collect(),
            )
        }
        _ => Literal::None,
    }
}

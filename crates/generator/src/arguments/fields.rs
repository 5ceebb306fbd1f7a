//! From the value of each field to a literal, and back.
//!
//! An array is a list, a grid a list of lists, and a graph a list of its edges. A field inside a
//! `repeat` is the list of its values in each round.

use std::collections::{BTreeMap, HashMap};

use judge_syntax::FormatError;
use judge_value::Value as Literal;

use super::template::{Kinds, Sequence, Template, unexpected};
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
pub(super) struct Places(BTreeMap<NameId, Vec<usize>>);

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
fn lengths_of(field: &Field) -> impl Iterator<Item = &Expr> {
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
fn solve(expr: &Expr, result: i128) -> Option<(NameId, i128)> {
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
fn keyword(word: &str) -> Literal {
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
        Item::Number(number) if let Some(word) = number.notation.word(units) => keyword(word),
        Item::Number(number) if let Notation::Decimal(_) = number.notation => {
            Literal::Decimal(spell(&number.notation, units).parse().unwrap_or_default())
        }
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

/// The values of a whole input, with the lengths that its arguments have.
pub(super) fn values(
    syntax: &Syntax,
    places: &Places,
    literals: Literals,
    kinds: Kinds,
) -> Result<Vec<Value>, String> {
    let lengths = HashMap::new();
    Builder {
        syntax,
        places,
        kinds,
        lengths,
    }
    .block(&syntax.root, literals)
}

struct Builder<'b> {
    syntax: &'b Syntax,
    places: &'b Places,
    kinds: Kinds,
    /// What has been counted so far, for the names of the blocks that are open.
    lengths: HashMap<NameId, i128>,
}

impl Builder<'_> {
    fn block(&mut self, block: &Block, mut literals: Literals) -> Result<Vec<Value>, String> {
        let mut values = Vec::new();
        for statement in &block.statements {
            values.push(match statement {
                Statement::Field(field) if let Some(literal) = literals.remove(&field.name) => {
                    let value = self.field(field, literal, 0);
                    value.map_err(|problem| {
                        format!("`{}` {problem}", self.syntax.names[field.name].text)
                    })?
                }
                Statement::Repeat(repeat) => {
                    let rounds = self.rounds(&repeat.body, &mut literals)?;
                    if let Rounds::Counted(axis) = &repeat.rounds {
                        self.count(&axis.length, rounds.len())
                            .map_err(|problem| format!("a list {problem}"))?;
                    }
                    let rounds = rounds
                        .into_iter()
                        .map(|round| self.block(&repeat.body, round));
                    Value::Rounds(rounds.collect::<Result<_, _>>()?)
                }
                _ => Value::Empty,
            });
        }
        for (statement, value) in block.statements.iter().zip(&mut values) {
            let Some(field) = statement.field() else {
                continue;
            };
            // With no rows to count, the length of a row is the least that it may be.
            let least = || field.bounds().next().and_then(Expr::constant);
            let length = self.lengths.remove(&field.name);
            match (&*value, length) {
                (Value::Empty, _) => *value = Value::Number(length.or_else(least).unwrap_or(0)),
                (Value::Number(given), Some(length)) if *given != length => {
                    let name = &self.syntax.names[field.name].text;
                    return Err(format!(
                        "{name} = {given}, but what it counts makes it {length}"
                    ));
                }
                _ => {}
            }
        }
        Ok(values)
    }

    /// Takes the lists of the names in a repeat's body, and deals their items to its rounds.
    fn rounds(&self, body: &Block, literals: &mut Literals) -> Result<Vec<Literals>, String> {
        let (mut rounds, mut blocks) = (None::<Vec<Literals>>, vec![body]);
        while let Some(block) = blocks.pop() {
            blocks.extend(block.statements.iter().flat_map(Statement::blocks));
            for field in block.statements.iter().filter_map(Statement::field) {
                let Some(list) = literals.remove(&field.name) else {
                    continue;
                };
                let name = &self.syntax.names[field.name].text;
                let items = Sequence::List
                    .items(list, self.kinds)
                    .map_err(|it| format!("`{name}` {it}"))?;
                let rounds = rounds.get_or_insert_with(|| vec![Literals::new(); items.len()]);
                if rounds.len() != items.len() {
                    return Err(format!(
                        "`{name}` has {} items, where the format gives {}",
                        items.len(),
                        rounds.len()
                    ));
                }
                rounds
                    .iter_mut()
                    .zip(items)
                    .for_each(|(round, item)| drop(round.insert(field.name, item)));
            }
        }
        Ok(rounds.unwrap_or_default())
    }

    fn count(&mut self, expr: &Expr, length: usize) -> Result<(), String> {
        let fits = match solve(expr, length as i128)
            .filter(|(name, _)| self.places.0.contains_key(name))
        {
            Some((name, value)) => *self.lengths.entry(name).or_insert(value) == value,
            None => expr.constant().is_none_or(|it| it == length as i128),
        };
        fits.then_some(())
            .ok_or_else(|| format!("has the length {length}, which the format does not give it"))
    }

    /// `depth` is the number of the field's axes that lie outside `literal`.
    fn field(&mut self, field: &Field, literal: Literal, depth: usize) -> Result<Value, String> {
        if depth == field.axes.len() && !matches!(field.item, Item::Graph(_)) {
            let value = single(&field.item, &literal)?;
            if let Some(length) = lengths_of(field).nth(depth) {
                self.count(length, value.len())?;
            }
            return Ok(value);
        }
        let items = Sequence::List.items(literal, self.kinds)?;
        if let Some(length) = lengths_of(field).nth(depth) {
            self.count(length, items.len())?;
        }
        let mut row = match field.axes.len() - depth {
            2 => Value::Rows(Vec::new()),
            _ => Value::row_for(&field.item, items.len()),
        };
        for item in items {
            if let (Item::Graph(graph), Value::Edges(edges)) = (&field.item, &mut row) {
                let end = |vertex: &Literal| match vertex {
                    Literal::Integer(vertex) => {
                        u32::try_from(vertex.checked_sub(graph.first.into())?).ok()
                    }
                    _ => None,
                };
                let ends: Option<Vec<_>> = Sequence::List
                    .items(item, self.kinds)?
                    .iter()
                    .map(end)
                    .collect();
                edges.push(
                    ends.and_then(|it| it.try_into().ok())
                        .ok_or("has an edge that is not two vertices")?,
                );
                continue;
            }
            match (&mut row, self.field(field, item, depth + 1)?) {
                (Value::Numbers(numbers), Value::Number(number)) => numbers.push(number),
                (Value::Texts(texts), Value::Text(text)) => texts.push(text),
                (Value::Rows(rows), inner) => rows.push(inner),
                _ => {}
            }
        }
        Ok(row)
    }
}

fn single(item: &Item, literal: &Literal) -> Result<Value, String> {
    let is_integer = matches!(literal, Literal::Integer(_) | Literal::BigInteger(_));
    let notation = match (item, literal) {
        (Item::Number(number), _) => &number.notation,
        (Item::Text(text), _) if text.kind == TextKind::Digits && is_integer => {
            return Ok(Value::Text(literal.to_string().into_bytes()));
        }
        (Item::Text(text), Literal::Text(letters)) if text.kind != TextKind::Digits => {
            // A space or a line end would be read as the end of the string.
            return match letters.bytes().all(|it| text.alphabet.contains(&it)) {
                true => Ok(Value::Text(letters.clone().into_bytes())),
                false => Err("has a letter that is not in its alphabet".into()),
            };
        }
        (Item::Text(text), _) if text.kind == TextKind::Digits => {
            return Err(unexpected(literal, "an integer"));
        }
        _ => return Err(unexpected(literal, "a string")),
    };
    let (first, words) = notation.words();
    if let Some(at) = words.iter().position(|word| keyword(word) == *literal) {
        return Ok(Value::Number(first + at as i128));
    }
    let places = notation.places() as usize;
    let units = match (notation, literal) {
        (Notation::Words(_), _) => return Err("is none of its words".into()),
        (Notation::Integer, Literal::Integer(number)) => Some(i128::from(*number)),
        (Notation::Decimal(_), Literal::Decimal(number)) => {
            let text = format!("{number:.places$}");
            text.replace('.', "")
                .parse()
                .ok()
                .filter(|_| text.parse() == Ok(*number))
        }
        _ if is_integer => format!("{literal}{}", "0".repeat(places)).parse().ok(),
        (Notation::Decimal(_), _) => return Err(unexpected(literal, "a decimal")),
        _ => return Err(unexpected(literal, "an integer")),
    };
    let units = units.filter(|units| notation.word(*units).is_none());
    units
        .map(Value::Number)
        .ok_or_else(|| format!("holds {literal}, which the format cannot give"))
}

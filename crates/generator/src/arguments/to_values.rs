//! From the literals of a call to the value of each field.

use std::collections::HashMap;

use judge_value::Value as Literal;

use super::fields::{Literals, Places, keyword, lengths_of, solve};
use super::template::{Kinds, Sequence, unexpected};
use crate::input::Value;
use crate::syntax::{
    Block, Expr, Field, Item, NameId, Notation, Rounds, Statement, Syntax, TextKind,
};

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
                Statement::Field(field) => match literals.remove(&field.name) {
                    Some(literal) => self.field(field, literal, 0).map_err(|problem| {
                        format!("`{}` {problem}", self.syntax.names[field.name].text)
                    })?,
                    None => Value::Empty,
                },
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

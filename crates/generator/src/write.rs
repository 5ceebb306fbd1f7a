//! From a tree of values to its strict text.

use crate::input::Value;
use crate::syntax::{Block, Field, Item, Layout, Notation, Number, Rounds, Statement};

/// The line before each hidden field, in a text that shows them. No closing line can equal it.
pub(crate) const HIDDEN_MARK: &str = "\0";

/// The text of a block. Values that do not line up with it are left out.
pub(crate) fn write(
    block: &Block,
    values: &[Value],
    capacity: usize,
    shows_hidden: bool,
) -> Vec<u8> {
    let mut writer = Writer {
        text: Vec::with_capacity(capacity),
        fresh: true,
        shows_hidden,
    };
    writer.block(block, values);
    writer.text
}

/// One number as an input would hold it.
pub(crate) fn spell(notation: &Notation, value: i128) -> String {
    let mut text = Vec::new();
    push_number(&mut text, notation, value);
    String::from_utf8_lossy(&text).into_owned()
}

#[inline]
fn push_number(text: &mut Vec<u8>, notation: &Notation, value: i128) {
    let mut buffer = itoa::Buffer::new();
    if let Notation::Mixed(..) = notation
        && let Some(word) = notation.word(value)
    {
        return text.extend_from_slice(word.as_bytes());
    }
    match notation {
        Notation::Integer | Notation::Mixed(..) | Notation::Decimal(0) => {
            match i64::try_from(value) {
                Ok(digit @ 0..=9) => text.push(b'0' + digit as u8),
                Ok(short) => text.extend_from_slice(buffer.format(short).as_bytes()),
                Err(_) => text.extend_from_slice(buffer.format(value).as_bytes()),
            }
        }
        Notation::Decimal(places) => {
            let digits = buffer.format(value.unsigned_abs()).as_bytes();
            let (whole, fraction) = digits.split_at(digits.len().saturating_sub(*places as usize));
            text.extend((value < 0).then_some(b'-'));
            text.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
            text.push(b'.');
            text.resize(text.len() + *places as usize - fraction.len(), b'0');
            text.extend_from_slice(fraction);
        }
        Notation::Words(_) => {
            let word = notation.word(value);
            text.extend_from_slice(word.map_or(b"?", |word| word.as_bytes()));
        }
    }
}

struct Writer {
    text: Vec<u8>,
    /// Whether the next value needs no space before it.
    fresh: bool,
    shows_hidden: bool,
}

impl Writer {
    fn block(&mut self, block: &Block, values: &[Value]) {
        for (at, (statement, value)) in block.statements.iter().zip(values).enumerate() {
            match (statement, value) {
                (Statement::Literal(literal), _) => {
                    self.token(literal.text.as_bytes());
                    self.fresh |= literal.joins_next && !literal.text.is_empty();
                    self.end_line_if(literal.ends_line);
                }
                (Statement::Field(field), _) => {
                    self.field(field, &block.statements[at..], &values[at..])
                }
                (Statement::Repeat(repeat), Value::Rounds(rounds)) => {
                    for round in rounds {
                        self.block(&repeat.body, round);
                    }
                    if let Rounds::Until {
                        sentinel: Some(sentinel),
                        ..
                    } = &repeat.rounds
                    {
                        self.token(sentinel.as_bytes());
                        self.end_line_if(true);
                    }
                }
                (Statement::Choice(choice), Value::Branch(taken, values)) => {
                    if let Some(branch) = choice.branches.get(*taken as usize) {
                        self.block(branch, values);
                    }
                }
                _ => {}
            }
        }
    }

    /// `statements` and `values` start at the field's own.
    fn field(&mut self, field: &Field, statements: &[Statement], values: &[Value]) {
        if field.is_hidden && field.layout != Layout::Beside {
            if !self.shows_hidden {
                return;
            }
            self.token(HIDDEN_MARK.as_bytes());
            self.end_line_if(true);
        }
        match field.layout {
            Layout::Inline { ends_line } => {
                let start = self.text.len();
                self.row(field, &values[0]);
                self.fresh |= field.joins_next && self.text.len() > start;
                self.end_line_if(ends_line);
            }
            Layout::Grid => {
                for row in values[0].rows() {
                    self.row(field, row);
                    self.end_line_if(true);
                }
            }
            Layout::Lines { beside } => {
                for position in 0..values[0].len() {
                    for (statement, column) in statements.iter().zip(values).take(beside + 1) {
                        if let Statement::Field(field) = statement {
                            self.element(field, column, position);
                        }
                    }
                    self.end_line_if(true);
                }
            }
            Layout::Beside | Layout::Length { .. } => {}
        }
    }

    fn row(&mut self, field: &Field, row: &Value) {
        if let Item::Number(number) = &field.item {
            for (position, &value) in row.numbers().iter().enumerate() {
                self.join(field, position > 0);
                self.number(number, value);
            }
        } else {
            for (position, text) in row.texts().iter().enumerate() {
                self.join(field, position > 0);
                self.token(text);
            }
        }
    }

    fn element(&mut self, field: &Field, column: &Value, position: usize) {
        self.join(field, field.layout == Layout::Beside);
        match (&field.item, column) {
            _ if position >= column.len() => {}
            (Item::Number(number), Value::Numbers(numbers)) => {
                self.number(number, numbers[position])
            }
            (Item::Graph(graph), Value::Edges(edges)) => {
                for (end, vertex) in edges[position].into_iter().enumerate() {
                    self.join(field, end > 0);
                    self.separate();
                    let printed = i128::from(vertex) + i128::from(graph.first);
                    push_number(&mut self.text, &Notation::Integer, printed);
                }
            }
            (_, Value::Texts(texts)) => self.token(&texts[position]),
            _ => {}
        }
    }

    #[inline]
    fn join(&mut self, field: &Field, follows_a_value: bool) {
        if let (Some(joiner), true) = (&field.joiner, follows_a_value) {
            self.text.extend_from_slice(joiner.as_bytes());
            self.fresh = true;
        }
    }

    #[inline]
    fn separate(&mut self) {
        if !std::mem::replace(&mut self.fresh, false) {
            self.text.push(b' ');
        }
    }

    #[inline]
    fn number(&mut self, number: &Number, value: i128) {
        self.separate();
        let start = self.text.len() + usize::from(value < 0);
        push_number(&mut self.text, &number.notation, value);
        if (number.width > 0 || number.is_signed) && number.notation.word(value).is_none() {
            let digits = self.text[start..]
                .iter()
                .take_while(|it| **it != b'.')
                .count();
            let sign = (number.is_signed && value >= 0).then_some(b'+');
            let zeros = std::iter::repeat_n(b'0', number.width.saturating_sub(digits));
            self.text
                .splice(start..start, sign.into_iter().chain(zeros));
        }
    }

    fn token(&mut self, token: &[u8]) {
        if !token.is_empty() {
            self.separate();
            self.text.extend_from_slice(token);
        }
    }

    fn end_line_if(&mut self, ends: bool) {
        if ends {
            self.text.push(b'\n');
            self.fresh = true;
        }
    }
}

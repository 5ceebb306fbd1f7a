//! From a tree of values to its strict text.

use crate::input::Value;
use crate::syntax::{Block, Field, Item, Layout, Notation, Rounds, Statement};

/// The text of a block. Values that do not line up with it are left out.
pub(crate) fn write(block: &Block, values: &[Value], capacity: usize) -> Vec<u8> {
    let mut writer = Writer {
        text: Vec::with_capacity(capacity),
        fresh: true,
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
    match notation {
        Notation::Integer | Notation::Decimal(0) => match i64::try_from(value) {
            Ok(digit @ 0..=9) => text.push(b'0' + digit as u8),
            Ok(short) => text.extend_from_slice(buffer.format(short).as_bytes()),
            Err(_) => text.extend_from_slice(buffer.format(value).as_bytes()),
        },
        Notation::Decimal(places) => {
            let digits = buffer.format(value.unsigned_abs()).as_bytes();
            let (whole, fraction) = digits.split_at(digits.len().saturating_sub(*places as usize));
            text.extend((value < 0).then_some(b'-'));
            text.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
            text.push(b'.');
            text.resize(text.len() + *places as usize - fraction.len(), b'0');
            text.extend_from_slice(fraction);
        }
        Notation::Words(words) => {
            let word = usize::try_from(value).ok().and_then(|at| words.get(at));
            text.extend_from_slice(word.map_or(b"?", |word| word.as_bytes()));
        }
    }
}

struct Writer {
    text: Vec<u8>,
    /// Whether the current line is still empty.
    fresh: bool,
}

impl Writer {
    fn block(&mut self, block: &Block, values: &[Value]) {
        for (at, (statement, value)) in block.statements.iter().zip(values).enumerate() {
            match (statement, value) {
                (Statement::Literal(literal), _) => {
                    self.token(literal.text.as_bytes());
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
        match field.layout {
            Layout::Inline { ends_line } => {
                self.row(&field.item, &values[0]);
                self.end_line_if(ends_line);
            }
            Layout::Grid => {
                for row in values[0].rows() {
                    self.row(&field.item, row);
                    self.end_line_if(true);
                }
            }
            Layout::Lines { beside } => {
                for position in 0..values[0].len() {
                    for (statement, column) in statements.iter().zip(values).take(beside + 1) {
                        if let Statement::Field(field) = statement {
                            self.element(&field.item, column, position);
                        }
                    }
                    self.end_line_if(true);
                }
            }
            Layout::Beside => {}
        }
    }

    fn row(&mut self, item: &Item, row: &Value) {
        match item {
            Item::Number(number) => {
                for &value in row.numbers() {
                    self.number(&number.notation, value);
                }
            }
            _ => row.texts().iter().for_each(|text| self.token(text)),
        }
    }

    fn element(&mut self, item: &Item, column: &Value, position: usize) {
        match (item, column) {
            _ if position >= column.len() => {}
            (Item::Number(number), Value::Numbers(numbers)) => {
                self.number(&number.notation, numbers[position])
            }
            (Item::Graph(graph), Value::Edges(edges)) => {
                for vertex in edges[position] {
                    let printed = i128::from(vertex) + i128::from(graph.first);
                    self.number(&Notation::Integer, printed);
                }
            }
            (_, Value::Texts(texts)) => self.token(&texts[position]),
            _ => {}
        }
    }

    #[inline]
    fn separate(&mut self) {
        if !std::mem::replace(&mut self.fresh, false) {
            self.text.push(b' ');
        }
    }

    #[inline]
    fn number(&mut self, notation: &Notation, value: i128) {
        self.separate();
        push_number(&mut self.text, notation, value);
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

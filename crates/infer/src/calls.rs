//! A format for the arguments of a function, from the calls of its tests.
//!
//! The literals show the structure, so no shape is searched for. Each argument is *laid out* as
//! ordinary lines, a list as its length and then its items, and the ranges and relations are then
//! found as for any input. A `call` line says how the arguments are put together again.
//!
//! A *column* is what one argument, or one part of it, is in each call.

use judge_generator::{Format, Signature};
use judge_value::{Call, Value};

use crate::example::Example;
use crate::expr::Expr;
use crate::finish::finish_for_most;
use crate::model::{Field, FieldId, Form, Kind, Node, Rounds, Shape};
use crate::{InferError, Inference, Input, LeftOut, Warning};

/// Lists of one length in every call are rows of separate values, up to this length.
const WIDEST_ROW: usize = 4;

/// Why an argument cannot be laid out.
type Laid<T> = Result<T, &'static str>;

/// Infers the format of the arguments of `signature`'s function from the inputs that call it.
///
/// # Errors
/// When there is no such input, or an argument is of a kind that a format cannot give.
pub fn infer_calls(inputs: &[Input], signature: &Signature) -> Result<Inference, InferError> {
    let parsed = inputs
        .iter()
        .filter_map(|it| Some((it, Call::parse(&String::from_utf8_lossy(it.bytes)).ok()?)));
    let mut calls = Vec::from_iter(parsed.filter(|(_, call)| {
        call.function
            .as_ref()
            .is_none_or(|it| *it == signature.function)
    }));
    let count =
        commonest(calls.iter().map(|(_, call)| call.arguments.len())).ok_or(InferError::NoInput)?;
    calls.retain(|(_, call)| call.arguments.len() == count);
    for index in 0..count {
        // A test of an odd case, such as `None` for a list, says nothing of the usual ones.
        let family = |call: &Call| family(&call.arguments[index]);
        let usual = commonest(calls.iter().map(|(_, call)| family(call)));
        calls.retain(|(_, call)| Some(family(call)) == usual);
    }
    let has_names = signature.parameters.len() == count
        && signature
            .parameters
            .iter()
            .all(|it| it.is_ascii() && !it.is_empty());
    let name = |index: usize| match has_names {
        true => signature.parameters[index].clone(),
        false => format!("{}", char::from(b'a' + (index % 26) as u8)),
    };
    let mut layout = Layout {
        texts: vec![String::new(); calls.len()],
        names: (0..count).map(name).collect(),
        ..Layout::default()
    };
    let column =
        |index: usize| Vec::from_iter(calls.iter().map(|(_, call)| &call.arguments[index]));
    layout
        .integers
        .extend((0..count).filter_map(|index| Some((name(index), integers(&column(index))?))));
    // A number is often a position in a list, so its range comes after the list's.
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|&index| column(index)[0].items().is_none());
    let mut templates = vec![String::new(); count];
    for index in order {
        let laid = layout.argument(&name(index), &column(index));
        templates[index] =
            laid.map_err(|why| InferError::NoFormat(format!("argument {} {why}", index + 1)))?;
    }
    let examples = calls
        .iter()
        .zip(&layout.texts)
        .map(|((input, _), text)| Example::new(input.name, text.as_bytes()));
    let examples = Vec::from_iter(examples);
    let finished = finish_for_most(layout.shape.clone(), &Vec::from_iter(&examples))
        .map_err(InferError::NoFormat)?;
    let text = format!(
        "{}\ncall {}({})\n",
        finished.text.trim_end(),
        signature.function,
        templates.join(", ")
    );
    let format = Format::parse(&text).map_err(|error| InferError::NoFormat(error.to_string()))?;
    let left_out = Vec::from_iter(inputs.iter().filter_map(|input| {
        let reason = format.validate(input.bytes).err()?.to_string();
        Some(LeftOut {
            name: input.name.to_owned(),
            reason,
        })
    }));
    if let Some(first) = left_out.first().filter(|_| left_out.len() == inputs.len()) {
        return Err(InferError::NoFormat(format!(
            "{}: {}",
            first.name, first.reason
        )));
    }
    let warning = |it: &LeftOut| Warning {
        kind: "left-out",
        message: format!("{} was left out: {}", it.name, it.reason),
    };
    Ok(Inference {
        format: text,
        warnings: left_out.iter().map(warning).collect(),
        left_out,
    })
}

fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
        .chunk_by(T::eq)
        .rev()
        .max_by_key(|run| run.len())
        .map(|run| run[0])
}

/// Values of one family can share a field.
fn family(value: &Value) -> &'static str {
    match value {
        Value::Decimal(_) => "an integer",
        Value::Tuple(_) => "a list",
        _ => value.kind(),
    }
}

fn integers(column: &[&Value]) -> Option<Vec<usize>> {
    let integer = |value: &&Value| match value {
        Value::Integer(number) => usize::try_from(*number).ok(),
        _ => None,
    };
    column.iter().map(integer).collect()
}

fn word(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        // Never with an exponent.
        Value::Decimal(number) if number.fract() != 0.0 => number.to_string(),
        Value::Decimal(number) => format!("{number:.1}"),
        _ => value.to_string(),
    }
}

fn words(values: &[Value]) -> String {
    Vec::from_iter(values.iter().map(word)).join(" ")
}

/// What a field with these values is. None leaves a choice between strings and a list of words.
fn kind_of(values: &[&Value]) -> Laid<Option<Kind>> {
    let all = |wanted: &dyn Fn(&Value) -> bool| values.iter().all(|it| wanted(it));
    let all_texts =
        |wanted: &dyn Fn(&str) -> bool| all(&|it| matches!(it, Value::Text(text) if wanted(text)));
    let is_keyword =
        |text: &str| ["true", "false", "null", "none"].contains(&text.to_lowercase().as_str());
    Ok(Some(if values.is_empty() {
        return Err("is empty in every test");
    } else if all(&|it| matches!(it, Value::Integer(_))) {
        Kind::Integer
    } else if all(&|it| family(it) == "an integer") {
        Kind::Numeric
    } else if all(&|it| matches!(it, Value::Boolean(_))) {
        Kind::Words(vec!["False".into(), "True".into()])
    } else if all_texts(&|it| {
        !it.is_empty() && it.bytes().all(|c| c.is_ascii_alphabetic()) && !is_keyword(it)
    }) {
        return Ok(None);
    } else if all_texts(&|it| !it.is_empty() && !it.contains(' ')) {
        Kind::String { alphabet: None }
    } else if all_texts(&|_| true) {
        Kind::Text { alphabet: None }
    } else {
        return Err("mixes kinds of value, or is nested more deeply than a format can follow");
    }))
}

#[derive(Default)]
struct Layout {
    shape: Shape,
    /// The lines so far of each call.
    texts: Vec<String>,
    /// Those in use, or kept for an argument.
    names: Vec<String>,
    /// The arguments that are integers in every call and have no field yet.
    integers: Vec<(String, Vec<usize>)>,
    /// The fields that count something, with their values.
    counts: Vec<(FieldId, Vec<usize>)>,
}

impl Layout {
    fn fresh_name(&mut self, wishes: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", wishes[0]));
        let mut names = wishes.iter().map(ToString::to_string).chain(numbered);
        let name = names
            .find(|it| !self.names.contains(it))
            .unwrap_or_default();
        self.names.push(name.clone());
        name
    }

    fn field(&mut self, name: &str, kind: Option<Kind>) -> FieldId {
        let name = Some(name.to_owned());
        self.shape.add(Field {
            name,
            kind,
            ..Field::default()
        })
    }

    /// Adds lines to each call's text.
    fn write(&mut self, lines: impl Fn(usize) -> Vec<String>) {
        for (call, text) in self.texts.iter_mut().enumerate() {
            text.extend(lines(call).into_iter().map(|line| line + "\n"));
        }
    }

    /// The field with these lengths. Lengths that vary and yet always agree are one, and so is an
    /// argument that always gives them.
    fn count(&mut self, lengths: Vec<usize>) -> Expr {
        let varies = lengths.iter().any(|it| *it != lengths[0]);
        if let Some((field, _)) = self.counts.iter().find(|(_, known)| *known == lengths) {
            return Expr::Field(*field);
        }
        let argument = self
            .integers
            .iter()
            .position(|(_, values)| *values == lengths && (varies || lengths[0] > 1));
        let name = match argument {
            Some(at) => self.integers.remove(at).0,
            None => self.fresh_name(&["n", "m", "k"]),
        };
        let field = self.field(&name, Some(Kind::Integer));
        self.shape.root.push(Node::line([field]));
        self.write(|call| vec![lengths[call].to_string()]);
        self.counts.push((field, lengths));
        Expr::Field(field)
    }

    fn repeat(&mut self, count: Expr, body: Vec<Node>) {
        let mut node = Node::repeat(Rounds::Count(count), body);
        if let Node::Repeat(repeat) = &mut node
            && repeat.row().is_some()
        {
            repeat.form = Form::Arrays;
        }
        self.shape.root.push(node);
    }

    /// Lays out one argument, and gives its part of the `call` line.
    fn argument(&mut self, name: &str, column: &[&Value]) -> Laid<String> {
        let entries = |value: &Value| match value {
            Value::Dictionary(entries) => entries
                .iter()
                .map(|(key, item)| Value::Tuple(vec![key.clone(), item.clone()]))
                .collect(),
            _ => value.items().unwrap_or_default().to_vec(),
        };
        let kind = commonest(column.iter().map(|it| it.kind())).unwrap_or_default();
        let lists: Vec<Vec<Value>> = column.iter().map(|it| entries(it)).collect();
        let is_record = lists
            .iter()
            .all(|it| it.len() == lists[0].len() && (1..=WIDEST_ROW).contains(&it.len()));
        match kind {
            "a tuple"
                if is_record
                    && (lists.len() > 1 || kind_of(&Vec::from_iter(&lists[0])).is_err()) =>
            {
                let mut parts = Vec::new();
                for index in 0..lists[0].len() {
                    let part = self.fresh_name(&[&format!("{name}{}", index + 1)]);
                    parts.push(
                        self.argument(&part, &Vec::from_iter(lists.iter().map(|it| &it[index])))?,
                    );
                }
                Ok(format!("({})", parts.join(", ")))
            }
            "a list" => self.list(name, &lists, false),
            "a tuple" => Ok(format!("tuple({})", self.list(name, &lists, false)?)),
            "a set" => Ok(format!("set({})", self.list(name, &lists, true)?)),
            "a dictionary" => Ok(format!("dict({})", self.list(name, &lists, true)?)),
            "nothing" => Ok("None".into()),
            _ if self
                .shape
                .fields
                .iter()
                .any(|it| it.name.as_deref() == Some(name)) =>
            {
                Ok(name.to_owned())
            }
            _ => {
                let field = self.field(name, kind_of(column)?);
                self.shape.root.push(Node::line([field]));
                self.write(|call| vec![word(column[call])]);
                Ok(name.to_owned())
            }
        }
    }

    /// `is_keyed` says that no two items, or first parts of items, are equal.
    fn list(&mut self, name: &str, lists: &[Vec<Value>], is_keyed: bool) -> Laid<String> {
        let count = self.count(lists.iter().map(Vec::len).collect());
        let items = Vec::from_iter(lists.iter().flatten());
        let rows: Option<Vec<&[Value]>> = items.iter().map(|it| it.items()).collect();
        let Some(rows) = rows.filter(|rows| !rows.is_empty()) else {
            let kind = kind_of(&items)?;
            let has_lines = matches!(kind, Some(Kind::Text { .. }));
            let field = self.field(name, kind);
            self.shape[field].distinct = is_keyed;
            if has_lines {
                self.repeat(count, vec![Node::line([field])]);
                self.write(|call| lists[call].iter().map(word).collect());
            } else {
                self.shape[field].count = Some(count);
                self.shape.root.push(Node::line([field]));
                self.write(|call| vec![words(&lists[call])]);
            }
            return Ok(name.to_owned());
        };
        let are_tuples = commonest(items.iter().map(|it| it.kind())) == Some("a tuple");
        let row_words = |row: &Value| words(row.items().unwrap_or_default());
        let is_square = lists.iter().all(|list| list.len() == rows[0].len());
        let is_fixed = rows.iter().all(|row| row.len() == rows[0].len())
            && (2..=WIDEST_ROW).contains(&rows[0].len());
        if is_fixed && (are_tuples || !is_square) {
            let (mut fields, mut parts) = (Vec::new(), Vec::new());
            for index in 0..rows[0].len() {
                parts.push(self.fresh_name(&[&format!("{name}{}", index + 1)]));
                let kind = kind_of(&Vec::from_iter(rows.iter().map(|row| &row[index])))?;
                // Text would take the rest of the line, so strings with spaces are left out.
                let kind = kind.map(|it| {
                    if matches!(it, Kind::Text { .. }) {
                        Kind::String { alphabet: None }
                    } else {
                        it
                    }
                });
                fields.push(self.field(&parts[index], kind));
            }
            self.shape[fields[0]].distinct = is_keyed;
            self.repeat(count, vec![Node::line(fields)]);
            self.write(|call| lists[call].iter().map(row_words).collect());
            return Ok(format!(
                "{}({})",
                if are_tuples { "zip" } else { "rows" },
                parts.join(", ")
            ));
        }
        let field = self.field(
            name,
            kind_of(&Vec::from_iter(rows.iter().copied().flatten()))?,
        );
        let width = |row: &Value| row.items().map_or(0, <[_]>::len);
        if lists
            .iter()
            .all(|list| list.iter().all(|row| width(row) == width(&list[0])))
        {
            let least = rows.iter().map(|row| row.len()).min().unwrap_or(0);
            let is_square = lists
                .iter()
                .all(|list| list.first().is_none_or(|row| width(row) == list.len()));
            let widths = lists
                .iter()
                .map(|list| list.first().map_or(least, width))
                .collect();
            self.shape[field].count = Some(if is_square {
                count.clone()
            } else {
                self.count(widths)
            });
            self.repeat(count, vec![Node::line([field])]);
            self.write(|call| lists[call].iter().map(row_words).collect());
        } else {
            let length = self.fresh_name(&["k", "m"]);
            let length = self.field(&length, Some(Kind::Integer));
            self.shape[field].count = Some(Expr::Field(length));
            self.repeat(count, vec![Node::line([length]), Node::line([field])]);
            self.write(|call| {
                lists[call]
                    .iter()
                    .flat_map(|row| [width(row).to_string(), row_words(row)])
                    .collect()
            });
        }
        Ok(if are_tuples {
            format!("tuples({name})")
        } else {
            name.to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_format_of_some_calls_accepts_them_all() {
        let table: [(&[&str], &str); 7] = [
            (
                &["f(4, [1, 5, 10])", "f(0, [])", "f(7, (2, 3))"],
                "call f(x, items)",
            ),
            (
                &["[('F', 19)]\nTrue", "[('M', 35), ('F', 18)]\nFalse"],
                "call f(zip(x1, x2), items)",
            ),
            (
                &["f([[1, 2], [3, 4]], 2)", "f([[7]], 1)"],
                "call f(x, items)",
            ),
            (
                &["f([[1], [], [3, 4]], 'a b')", "f([[7]], 'c')"],
                "call f(x, items)",
            ),
            (
                &["f({'a': 1.5}, {1, 2})", "f({'b': 2.0, 'c': 0.25}, set())"],
                "call f(dict(zip(x1, x2)), set(items))",
            ),
            (
                &["f((1, 2), ['12', '7'])", "f((0, 9), ['3'])"],
                "call f((x1, x2), items)",
            ),
            (
                &["f('12:05', ['ab', 'c'])", "f('23:59', ['ab'])"],
                "call f(x, items)",
            ),
        ];
        for (calls, line) in table {
            let inputs = Vec::from_iter(calls.iter().map(|text| Input {
                name: text,
                bytes: text.as_bytes(),
            }));
            let signature = Signature {
                function: "f".into(),
                parameters: vec!["x".into(), "items".into()],
                ..Signature::default()
            };
            let inference = infer_calls(&inputs, &signature)
                .unwrap_or_else(|error| panic!("{calls:?}: {error}"));
            assert!(inference.format.contains(line), "{}", inference.format);
            assert_eq!(inference.left_out, [], "{}", inference.format);
        }
    }

    #[test]
    fn a_call_with_an_empty_string_is_left_out_and_named() {
        let inputs = ["f('a b')", "f('ab c')", "f('')"].map(|text| Input {
            name: text,
            bytes: text.as_bytes(),
        });
        let signature = Signature {
            function: "f".into(),
            parameters: vec!["x".into()],
            ..Signature::default()
        };
        let inference = infer_calls(&inputs, &signature).unwrap();
        assert_eq!(inference.left_out.len(), 1, "{}", inference.format);
        assert!(
            inference.warnings[0]
                .message
                .starts_with("f('') was left out")
        );
    }
}

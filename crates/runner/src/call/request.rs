//! What a caller reads, and what it writes back.
//!
//! A request is words with a space after each. A value starts with a word whose first letter is its
//! tag:
//!
//! | Word | Value |
//! |---|---|
//! | `n`, `b0`, `b1` | Nothing, false, true |
//! | `i-12`, `d0.5` | An integer, a decimal |
//! | `s6162` | A string, as the hex digits of its UTF-8 |
//! | `l2`, `t2`, `e2` | A list, a tuple or a set of the two values that follow |
//! | `m2` | A dictionary of the two keys that follow, each with its value after it |
//!
//! For Python, Java and JavaScript it is one list: the mark, the function's name, its owners, whether
//! it is static, whether it returns nothing, its arguments, and the trials. For C and C++ see
//! [`native`](super::native).
//!
//! A reply shares standard output with whatever the source prints. Each of its lines starts with
//! `[MARK] `, which is different for each input, so a print is never taken for one. `call` comes
//! just before the call, and then one of:
//!
//! | Line | Meaning |
//! |---|---|
//! | `result VALUE` | The literal of what it returned |
//! | `arguments LIST` | It returned nothing, and these are its arguments now |
//! | `slots LIST` | What a C or C++ request asked for |
//! | `missing`, `object` | There is no such function; no object of its class can be made |
//! | `count`, `misfit FORM INDEX` | It takes another number of arguments; this one has another type |

use std::fmt::Write;

use judge_sandbox::Blob;
use judge_value::{Call, Value};

use super::native::{self, CallPlan};
use super::{Callable, Called, Wanted};
use crate::error::RunnerError;

/// One call, ready for the caller.
#[derive(Debug)]
pub(crate) struct Request<'a> {
    pub(super) callable: &'a Callable,
    pub(super) wanted: &'a Wanted,
    pub(super) called: Called,
    pub(super) mark: String,
    /// In C and C++, the forms to try, in order.
    pub(super) plans: Vec<CallPlan>,
    /// The caller's standard input.
    pub(crate) input: Blob,
}

impl Callable {
    /// The request for a run whose input is `input`.
    pub(crate) fn request(&self, input: &[u8]) -> Result<Request<'_>, RunnerError> {
        let call = Call::parse(&String::from_utf8_lossy(input))
            .map_err(|error| RunnerError::NotACall(error.to_string()))?;
        let is_named =
            |wanted: &&Wanted| call.function.as_ref().is_none_or(|it| *it == wanted.name);
        let wanted = self.wanted.iter().find(is_named).ok_or_else(|| {
            let name = call.function.as_deref().unwrap_or_default();
            RunnerError::NotACall(format!("`{name}` is not among the problem's functions"))
        })?;
        let mark = blake3::hash(input).to_hex()[..24].to_owned();
        let mut words = String::new();
        let plans = native::plans(&self.forms, &wanted.name, &call.arguments);
        if self.dialect.is_native() {
            native::write_request(&mark, &plans, &call.arguments, &mut words);
        } else {
            self.write_request(&mark, wanted, &call.arguments, &mut words);
        }
        Ok(Request {
            callable: self,
            wanted,
            called: Called {
                function: wanted.name.clone(),
                call,
                types: self.types(),
                in_place: false,
            },
            mark,
            plans,
            input: words.into_bytes().into(),
        })
    }

    fn write_request(&self, mark: &str, wanted: &Wanted, arguments: &[Value], out: &mut String) {
        let function = wanted.overloads.last();
        let text = |text: &str| Value::Text(text.to_owned());
        let owners = function.iter().flat_map(|it| &it.owners);
        let number = |number: usize| Value::Integer(number as i64);
        let trials = self.trials.iter();
        let trials = trials.map(|&(line, column)| Value::Tuple(vec![number(line), number(column)]));
        out.push_str("l7 ");
        for field in [
            text(mark),
            text(&wanted.name),
            Value::List(owners.map(|owner| text(owner)).collect()),
            Value::Boolean(function.is_some_and(|it| it.is_static)),
            Value::Boolean(function.is_some_and(|it| it.returns_nothing)),
        ] {
            write_value(&field, out);
        }
        write_items('l', arguments, out);
        write_value(&Value::Set(trials.collect()), out);
    }
}

pub(super) fn write_word(tag: char, rest: impl std::fmt::Display, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = write!(out, "{tag}{rest} ");
}

fn write_items(tag: char, items: &[Value], out: &mut String) {
    write_word(tag, items.len(), out);
    items.iter().for_each(|item| write_value(item, out));
}

pub(super) fn write_value(value: &Value, out: &mut String) {
    match value {
        Value::None | Value::Other(_) => out.push_str("n "),
        Value::Boolean(truth) => write_word('b', u8::from(*truth), out),
        Value::Integer(_) | Value::BigInteger(_) => write_word('i', value, out),
        // This spelling is the one that all five languages read.
        Value::Decimal(number) => {
            write_word('d', format!("{number:?}").replace("inf", "Infinity"), out);
        }
        Value::Text(text) => {
            let digits = text.bytes().flat_map(|byte| [byte >> 4, byte & 15]);
            out.push('s');
            out.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
            out.push(' ');
        }
        Value::List(items) => write_items('l', items, out),
        Value::Tuple(items) => write_items('t', items, out),
        Value::Set(items) => write_items('e', items, out),
        Value::Dictionary(entries) => {
            write_word('m', entries.len(), out);
            for (key, item) in entries {
                write_value(key, out);
                write_value(item, out);
            }
        }
    }
}

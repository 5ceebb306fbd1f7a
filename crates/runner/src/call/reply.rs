//! From what a caller wrote to the result of its call.

use judge_analysis::Dialect;
use judge_analysis::function::{Function, Parameter};
use judge_value::Value;
use memchr::memmem;

use super::native::CallOutcome;
use super::{Called, Request, messages};

/// What came of a request.
#[derive(Debug)]
pub(crate) struct CallReply {
    pub(crate) called: Called,
    /// The result, or why the function could not be called. It is absent if the run ended first.
    pub(crate) result: Option<Result<Value, String>>,
    /// All that the source itself printed on standard output.
    pub(crate) printed: Vec<u8>,
    /// The likely cause, if the result turns out to be wrong.
    pub(crate) hint: Option<String>,
}

/// An argument after a call that returned nothing.
pub(super) struct Argument<'a> {
    pub(super) parameter: Option<&'a Parameter>,
    pub(super) before: &'a Value,
    pub(super) after: Value,
}

impl Request<'_> {
    /// Reads the caller's standard output.
    pub(crate) fn reply(mut self, stdout: &[u8]) -> CallReply {
        let opening = format!("\n[{}] ", self.mark);
        let (mut printed, mut before_call, mut last) = (Vec::new(), None, None);
        let mut rest = stdout;
        while let Some(start) = memmem::find(rest, opening.as_bytes()) {
            let line = &rest[start + opening.len()..];
            let Some(end) = memchr::memchr(b'\n', line) else {
                rest = &rest[..start];
                break;
            };
            printed.extend_from_slice(&rest[..start]);
            match &line[..end] {
                b"call" => before_call = Some(printed.len()),
                line => last = last.or(Some(line)),
            }
            rest = &line[end + 1..];
        }
        printed.extend_from_slice(rest);
        let has_printed = before_call.is_some_and(|at| !printed[at..].trim_ascii().is_empty());
        let result = last.map(|line| self.result(&String::from_utf8_lossy(line)));
        let is_nothing = matches!(result, Some(Ok(Value::None)));
        CallReply {
            hint: messages::hint(&self, is_nothing, has_printed),
            called: self.called,
            result,
            printed,
        }
    }

    /// The definition that the arguments were most likely given to.
    pub(super) fn function(&self) -> Option<&Function> {
        let mut overloads = self.wanted.overloads.iter();
        let count = self.called.call.arguments.len();
        let fitting = overloads.clone().find(|it| it.parameters.len() == count);
        fitting.or(overloads.next_back())
    }

    fn result(&mut self, line: &str) -> Result<Value, String> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let value = || {
            let unreadable = |error| format!("what it returned cannot be read: {error}");
            Value::parse_result(rest).map_err(unreadable)
        };
        let items = || match value()? {
            Value::List(items) => Ok(items),
            _ => Err(format!("what it returned cannot be read: {line:.60}")),
        };
        let (given, dialect) = (&self.called.call.arguments, self.callable.dialect);
        let outcome = match word {
            "result" => CallOutcome::Returned(value()?),
            "arguments" => {
                let parameters = self.function().map_or(&[][..], |it| &it.parameters);
                let argument = |(index, (before, after))| Argument {
                    parameter: parameters.get(index),
                    before,
                    after,
                };
                CallOutcome::Arguments(
                    given
                        .iter()
                        .zip(items()?)
                        .enumerate()
                        .map(argument)
                        .collect(),
                )
            }
            "slots" => {
                let (form, slots) = super::native::form_and_slots(items()?);
                let plan = self.plans.iter().find(|plan| Some(plan.form) == form);
                let plan = plan.ok_or_else(|| messages::refusal(self, "count", ""))?;
                plan.outcome(&self.callable.forms, given, slots)
            }
            _ => return Err(messages::refusal(self, word, rest)),
        };
        let (result, in_place) = match outcome {
            CallOutcome::Returned(value) => (value, false),
            CallOutcome::Arguments(arguments) => match changed(arguments, dialect) {
                Some(value) => (value, true),
                None => (Value::None, false),
            },
        };
        self.called.in_place = in_place;
        Ok(result)
    }
}

/// What a function that returns nothing is judged on: the first argument that it changed, or else
/// the first that it has the code to change.
fn changed(mut arguments: Vec<Argument<'_>>, dialect: Dialect) -> Option<Value> {
    for argument in &mut arguments {
        // Java takes a string as a `char[]`.
        if let (Value::Text(_), Value::List(letters)) = (argument.before, &argument.after) {
            let letters = letters.iter().filter_map(|letter| match letter {
                Value::Text(letter) => Some(letter.as_str()),
                _ => None,
            });
            argument.after = Value::Text(letters.collect());
        }
    }
    let is_open = |argument: &Argument<'_>| {
        let parameter = argument.parameter.filter(|it| it.may_change);
        parameter.is_some_and(|parameter| match argument.before {
            Value::List(_) | Value::Set(_) | Value::Dictionary(_) => true,
            Value::Tuple(_) => dialect != Dialect::Python,
            Value::Text(_) if dialect == Dialect::Java => !parameter.text.contains("String "),
            _ => dialect.is_native(),
        })
    };
    let is_changed = |argument: &Argument<'_>| {
        let equality = judge_value::Equality {
            types: judge_value::Types::Json,
            ..Default::default()
        };
        equality
            .difference(argument.before, &argument.after)
            .is_some()
    };
    let is_single = |it: &Argument<'_>| {
        it.before.items().is_none() && !matches!(it.before, Value::Text(_) | Value::Dictionary(_))
    };
    if arguments.iter().filter(|it| is_open(it)).count() > 1
        && arguments.iter().filter(|it| is_open(it)).all(is_single)
    {
        // As `swap(int *a, int *b)` has.
        return Some(Value::Tuple(
            arguments
                .into_iter()
                .filter(is_open)
                .map(|it| it.after)
                .collect(),
        ));
    }
    let find = |wanted: &dyn Fn(&Argument<'_>) -> bool| arguments.iter().position(wanted);
    let index = find(&|it| is_open(it) && is_changed(it))
        .or_else(|| find(&is_open))
        .or_else(|| find(&|it| !is_single(it) && is_changed(it)))?;
    Some(arguments.swap_remove(index).after)
}

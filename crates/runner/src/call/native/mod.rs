//! Requests for C and C++, whose functions have parameters that a test does not give: the length of
//! an array, or a place for the result.
//!
//! A request is the mark, `fN` for the number of plans, and then each *plan*:
//!
//! - `fFORM`, and `fBYTES` for the length of the rest;
//! - a value for each parameter. `zN` stands for N items that are zero, and `uN` for N that are
//!   marked as unwritten;
//! - `fN`, and N slots to write back. Each is `fSLOT` and a word of its *shape* for each pointer.
//!
//! | Shape | How many items there are |
//! |---|---|
//! | `c` | Up to the NUL of a string |
//! | `kN` | N |
//! | `o` | As many as it was given |
//! | `pSLOT`, `qSLOT` | The integer in that slot; the one for this row in that slot's array |
//! | `w` | Up to the last that was written |

mod outputs;
mod roles;

use judge_analysis::function::Function;
use judge_value::Value;

use super::reply::Argument;
use super::request::{write_value, write_word};
use outputs::Outputs;
use roles::ParameterRole;

/// The least and the most room, in items, that a function gets for its result.
const RESULT_ITEMS: (usize, usize) = (4096, 1 << 22);

/// One way to call a function: an overload, without some of the parameters that have defaults.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub(crate) function: Function,
}

/// How one form is given the arguments of one call.
#[derive(Debug)]
pub(super) struct CallPlan {
    /// Its index among the program's forms.
    pub(super) form: usize,
    roles: Vec<ParameterRole>,
    outputs: Outputs,
}

pub(super) enum CallOutcome<'a> {
    Returned(Value),
    Arguments(Vec<Argument<'a>>),
}

/// The forms of the function `name` that can take these arguments, the likeliest first.
pub(super) fn plans(forms: &[Form], name: &str, arguments: &[Value]) -> Vec<CallPlan> {
    let named = forms
        .iter()
        .enumerate()
        .filter(|(_, it)| it.function.name == name);
    let mut plans = Vec::from_iter(named.filter_map(|(form, Form { function })| {
        let (doubt, roles) = roles::assign(function, arguments)?;
        let outputs = Outputs::of(function, &roles, arguments)?;
        Some((
            doubt,
            CallPlan {
                form,
                roles,
                outputs,
            },
        ))
    }));
    plans.sort_by_key(|(doubt, _)| *doubt);
    plans.into_iter().map(|(_, plan)| plan).collect()
}

pub(super) fn write_request(mark: &str, plans: &[CallPlan], arguments: &[Value], out: &mut String) {
    out.extend([mark, " "]);
    write_word('f', plans.len(), out);
    for plan in plans {
        let words = plan.words(arguments);
        write_word('f', plan.form, out);
        write_word('f', words.len(), out);
        out.push_str(&words);
    }
}

/// A reply's list starts with the form that was called.
pub(super) fn form_and_slots(mut items: Vec<Value>) -> (Option<usize>, Vec<Value>) {
    match items.first() {
        Some(&Value::Integer(form)) => (usize::try_from(form).ok(), items.split_off(1)),
        _ => (None, items),
    }
}

/// How many items a list has, or how many bytes a string.
fn length(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        _ => value.items().map_or(0, <[_]>::len),
    }
}

/// The length of the first row of a list of lists.
fn width(value: &Value) -> usize {
    value.items().and_then(<[_]>::first).map_or(0, length)
}

/// Room for a result that may be as long as the arguments are, or as one of them says.
fn room(arguments: &[Value]) -> usize {
    let size = |value: &Value| match value {
        Value::Integer(number) => (number.unsigned_abs() as usize).min(RESULT_ITEMS.1 / 16),
        _ => {
            length(value)
                + value
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .map(length)
                    .sum::<usize>()
        }
    };
    let total: usize = arguments.iter().map(size).sum();
    (4 * total)
        .clamp(RESULT_ITEMS.0, RESULT_ITEMS.1)
        .max(2 * total)
}

impl CallPlan {
    /// The index of the argument that a parameter is given, if it is given one.
    pub(super) fn argument_of(&self, parameter: usize) -> Option<usize> {
        self.roles.get(parameter)?.argument()
    }

    fn words(&self, arguments: &[Value]) -> String {
        let mut out = String::new();
        let given = |parameter| self.argument_of(parameter).map(|at| &arguments[at]);
        for (index, role) in self.roles.iter().enumerate() {
            match *role {
                ParameterRole::Given(at) => write_value(&arguments[at], &mut out),
                ParameterRole::Pointee(at) => {
                    out.push_str("l1 ");
                    write_value(&arguments[at], &mut out);
                }
                ParameterRole::Length(of) => write_word(
                    'i',
                    given(of).map_or_else(|| room(arguments), length),
                    &mut out,
                ),
                ParameterRole::Width(of) => write_word('i', given(of).map_or(0, width), &mut out),
                ParameterRole::Widths(of) => {
                    let rows = given(of).and_then(Value::items).unwrap_or_default();
                    write_word('l', rows.len(), &mut out);
                    rows.iter()
                        .for_each(|row| write_word('i', length(row), &mut out));
                }
                ParameterRole::Count { of, is_pointer } => {
                    out.push_str(if is_pointer { "l1 " } else { "" });
                    write_word('i', of.and_then(given).map_or(0, length), &mut out);
                }
                ParameterRole::ResultWidths => out.push_str("l1 n "),
                ParameterRole::Output => out.push_str("z1 "),
                ParameterRole::Buffer => {
                    let tag = if self.outputs.measures_by_writes(index) {
                        'u'
                    } else {
                        'z'
                    };
                    write_word(tag, room(arguments), &mut out);
                }
            }
        }
        self.outputs.write(&mut out);
        out
    }

    /// Reads the slots that the caller wrote back.
    pub(super) fn outcome<'a>(
        &self,
        forms: &'a [Form],
        given: &'a [Value],
        slots: Vec<Value>,
    ) -> CallOutcome<'a> {
        let mut values = self.outputs.values(slots);
        if self.outputs.are_arguments {
            let arguments = values.into_iter().filter_map(|(slot, after)| {
                Some(Argument {
                    parameter: forms[self.form].function.parameters.get(slot),
                    before: &given[self.argument_of(slot)?],
                    after,
                })
            });
            return CallOutcome::Arguments(arguments.collect());
        }
        CallOutcome::Returned(match values.len() {
            1 => values.remove(0).1,
            _ => Value::Tuple(values.into_iter().map(|(_, value)| value).collect()),
        })
    }
}

//! Decides what each parameter of a C or C++ function is for.
//!
//! The arguments go to parameters in their order. A parameter that gets none is *implied*, and must
//! have a *role* that C's conventions explain. Each way to choose the implied ones has a *doubt*,
//! which is lowest where the types fit and a length stands right after its array and is named like
//! one. The way with the least doubt is taken. With as many arguments as parameters none is implied,
//! so a test can always give a length itself.

use judge_analysis::function::{Function, NativeType, Parameter};
use judge_value::Value;

/// With more parameters than this, the ways to choose would be too many to try.
const MAX_IMPLYING: usize = 14;
/// The doubt of an argument whose type cannot be the parameter's. The caller then says so.
const MISFIT: u32 = 100;

/// Arrays are named by the index of their parameter, and arguments by their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterRole {
    Given(usize),
    /// A pointer to a single value that the test gives.
    Pointee(usize),
    /// The length of an array or a string, or the room in a buffer.
    Length(usize),
    /// The length of the rows of an array.
    Width(usize),
    /// The length of each row of an array.
    Widths(usize),
    /// A length that the function sets. It starts as that of an array that has no other.
    Count {
        of: Option<usize>,
        is_pointer: bool,
    },
    /// Where the function puts an array of the lengths of its result's rows.
    ResultWidths,
    /// Where it puts one value.
    Output,
    /// Where it puts an array or a string.
    Buffer,
}

impl ParameterRole {
    pub(super) fn argument(self) -> Option<usize> {
        match self {
            Self::Given(argument) | Self::Pointee(argument) => Some(argument),
            _ => None,
        }
    }
}

pub(super) fn is_letter(native: &NativeType) -> bool {
    native.base == "char"
}

pub(super) fn is_integer(native: &NativeType) -> bool {
    const WORDS: &[&str] = &[
        "int", "long", "short", "unsigned", "signed", "ll", "uint", "ulong",
    ];
    native
        .base
        .split(' ')
        .all(|word| WORDS.contains(&word) || word.ends_with("_t"))
}

fn is_number(native: &NativeType) -> bool {
    is_integer(native) || ["float", "double", "long double", "bool"].contains(&native.base.as_str())
}

/// 0 for a name such as `numsSize`, 1 for one such as `n`, and more for any other.
fn name_doubt(name: &str) -> u32 {
    let name = name.to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    if has(&["size", "len", "sz"]) {
        0
    } else if has(&[
        "count", "cnt", "num", "row", "col", "cap", "dim", "tam", "width", "height",
    ]) || ["n", "m", "na", "nb", "l", "r", "c", "w", "h", ""].contains(&stem)
    {
        1
    } else {
        6
    }
}

/// The roles with the least doubt, and that doubt.
pub(super) fn assign(
    function: &Function,
    arguments: &[Value],
) -> Option<(u32, Vec<ParameterRole>)> {
    let count = function.parameters.len();
    let implied = count.checked_sub(arguments.len())?;
    let ways = if implied == 0 || count > MAX_IMPLYING {
        1
    } else {
        1 << count
    };
    // Of two ways with the same doubt, the one that implies the later parameters comes first.
    let ways = (0..ways)
        .rev()
        .filter(|way: &u64| way.count_ones() as usize == implied);
    let is_implied = |way: u64| move |index: usize| way >> index & 1 == 1;
    let found = ways.filter_map(|way| with_implied(function, arguments, &is_implied(way)));
    found.min_by_key(|(doubt, _)| *doubt)
}

fn with_implied(
    function: &Function,
    arguments: &[Value],
    is_implied: &dyn Fn(usize) -> bool,
) -> Option<(u32, Vec<ParameterRole>)> {
    let (mut doubt, mut roles, mut next) = (0, Vec::new(), 0);
    for (index, parameter) in function.parameters.iter().enumerate() {
        let (more, role) = if is_implied(index) {
            let (more, role) = implied_role(function, index, &roles)?;
            (1 + more, role)
        } else {
            next += 1;
            given_role(parameter, next - 1, &arguments[next - 1])
        };
        doubt += more;
        roles.push(role);
    }
    doubt += match_lengths(function, arguments, &mut roles)?;
    Some((doubt, roles))
}

fn given_role(parameter: &Parameter, index: usize, value: &Value) -> (u32, ParameterRole) {
    let native = &parameter.native;
    let depth = native.levels.len();
    let is_plain = is_number(native) || is_letter(native);
    let fits = match value {
        Value::Text(text) if depth == 0 => !is_plain || is_letter(native) && text.len() == 1,
        Value::Text(_) => depth == 1 && !is_number(native),
        Value::None => depth > 0,
        Value::Dictionary(_) => !is_plain,
        _ if value.items().is_some() => depth > 0 || !is_plain,
        _ if depth == 1 => {
            return (
                if parameter.points_at_one { 0 } else { 8 },
                ParameterRole::Pointee(index),
            );
        }
        // Of two overloads, the one for integers takes an integer.
        Value::Integer(_) if depth == 0 && is_plain && !is_integer(native) => {
            return (1, ParameterRole::Given(index));
        }
        _ => depth == 0,
    };
    (if fits { 0 } else { MISFIT }, ParameterRole::Given(index))
}

/// A length is matched with its array later.
fn implied_role(
    function: &Function,
    index: usize,
    earlier: &[ParameterRole],
) -> Option<(u32, ParameterRole)> {
    let parameter = &function.parameters[index];
    let (native, name) = (&parameter.native, parameter.name.to_lowercase());
    let (depth, doubt) = (native.levels.len(), name_doubt(&name));
    let is_table = |&at: &usize| {
        function.parameters[at].native.levels.len() == 2 && earlier[at].argument().is_some()
    };
    let table = (0..index)
        .rfind(is_table)
        .filter(|&at| !earlier.contains(&ParameterRole::Widths(at)));
    let is_for_result = ["return", "result", "out"]
        .iter()
        .any(|it| name.contains(it));
    let is_single = match depth {
        0 => native.is_reference,
        _ => parameter.points_at_one || doubt == 0,
    };
    Some(match (depth, table) {
        (0, _) if is_integer(native) && (!native.is_reference || native.is_const) => {
            (doubt, ParameterRole::Length(0))
        }
        (1, Some(table))
            if is_integer(native)
                && !is_for_result
                && (name.contains("col") || doubt == 0 && !parameter.may_change) =>
        {
            (0, ParameterRole::Widths(table))
        }
        _ if native.is_const => return None,
        (0 | 1, _)
            if is_single
                && is_integer(native)
                && (doubt <= 1 || !function.result.levels.is_empty()) =>
        {
            (
                0,
                ParameterRole::Count {
                    of: None,
                    is_pointer: depth == 1,
                },
            )
        }
        (2, _) if is_integer(native) && function.result.levels.len() >= 2 => {
            (0, ParameterRole::ResultWidths)
        }
        _ if !parameter.may_change => return None,
        (0 | 1, _) if is_single => (1, ParameterRole::Output),
        (1, _) => (2, ParameterRole::Buffer),
        _ => return None,
    })
}

/// Gives each run of lengths to the arrays before it that have none yet, or else to those after it.
fn match_lengths(
    function: &Function,
    arguments: &[Value],
    roles: &mut [ParameterRole],
) -> Option<u32> {
    let value = |role: ParameterRole| match role {
        ParameterRole::Given(argument) => Some(&arguments[argument]),
        _ => None,
    };
    let is_length = |role: &ParameterRole| matches!(role, ParameterRole::Length(_));
    let first = roles.to_vec();
    let is_list = |at: usize| value(first[at]).is_some_and(|it| it.items().is_some());
    let is_string = |at: usize| {
        let native = &function.parameters[at].native;
        matches!(value(first[at]), Some(Value::Text(_)))
            && !(is_letter(native) && native.levels.is_empty())
    };
    let is_array = |&at: &usize| is_list(at) || is_string(at) || first[at] == ParameterRole::Buffer;
    let (mut doubt, mut unmatched, mut start) = (0, 0, 0);
    while let Some(found) = (start..first.len()).find(|&at| is_length(&first[at])) {
        let end = (found..first.len())
            .find(|&at| !is_length(&first[at]))
            .unwrap_or(first.len());
        let mut arrays = Vec::from_iter((unmatched..found).filter(is_array));
        doubt += if arrays.last().is_some_and(|at| at + 1 == found) {
            0
        } else {
            2
        };
        unmatched = end;
        if arrays.is_empty() {
            let after = (end..first.len()).take_while(|&at| !is_length(&first[at]));
            arrays = after.filter(is_array).collect();
            unmatched = arrays.last()? + 1;
        }
        // Each list needs a length. Rows, buffers and strings get those that are left over.
        let mut wishes = Vec::new();
        for &at in &arrays {
            let has_rows = function.parameters[at].native.levels.len() >= 2
                || value(first[at]).is_some_and(|it| super::width(it) > 0);
            let urgency = if is_list(at) {
                0
            } else if is_string(at) {
                3
            } else {
                2
            };
            wishes.push((urgency, at, ParameterRole::Length(at)));
            wishes.extend(has_rows.then_some((1, at, ParameterRole::Width(at))));
        }
        wishes.sort_by_key(|(urgency, ..)| *urgency);
        let granted = wishes.get_mut(..end - found)?;
        granted.sort_by_key(|(_, at, _)| *at);
        for (role, (.., wish)) in roles[found..end].iter_mut().zip(granted) {
            *role = *wish;
        }
        start = end;
    }
    for index in 0..roles.len() {
        let lacks_length = |&at: &usize| is_list(at) && !roles.contains(&ParameterRole::Length(at));
        let is_pointer_to_it = |at: &usize| !function.parameters[*at].native.levels.is_empty();
        let array = (0..index).filter(is_pointer_to_it).rfind(lacks_length);
        if let ParameterRole::Count { of, .. } = &mut roles[index] {
            *of = array;
        }
    }
    Some(doubt)
}

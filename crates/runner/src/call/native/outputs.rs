//! Where the result of a C or C++ function is, and how long it is.

use judge_analysis::function::Function;
use judge_value::Value;

use super::roles::{ParameterRole, is_integer, is_letter};
use super::{length, width};
use crate::call::request::write_word;

/// The slots that a caller writes back. The one after the parameters holds what was returned.
#[derive(Debug)]
pub(super) struct Outputs {
    slots: Vec<Slot>,
    /// Whether they are the arguments of a function that gives no result in any other way.
    pub(super) are_arguments: bool,
}

#[derive(Debug)]
struct Slot {
    index: usize,
    shape: Vec<String>,
    /// Whether it is a pointer that stands for its one item.
    is_single: bool,
}

/// One call of one form.
struct Context<'a> {
    function: &'a Function,
    roles: &'a [ParameterRole],
    arguments: &'a [Value],
}

impl Outputs {
    /// There are none if the length of a returned array cannot be known.
    pub(super) fn of(
        function: &Function,
        roles: &[ParameterRole],
        arguments: &[Value],
    ) -> Option<Self> {
        let context = Context {
            function,
            roles,
            arguments,
        };
        let given = || context.find(|role| role.argument().is_some());
        let mut counts = context
            .find(|role| matches!(role, ParameterRole::Count { .. }))
            .peekable();
        let mut slots = Vec::new();
        for buffer in context.find(|role| role == ParameterRole::Buffer) {
            slots.push(context.buffer(buffer, counts.next()));
        }
        if slots.is_empty() && !function.returns_nothing {
            slots.push(context.result(&mut counts)?);
        }
        let is_changed = |&at: &usize| function.parameters[at].may_change;
        let has_outputs = roles.contains(&ParameterRole::Output)
            || counts.peek().is_some() && !given().any(|at| is_changed(&at));
        let are_arguments = slots.is_empty() && !has_outputs;
        if are_arguments {
            let mut count = |at: usize| counts.next_if(|_| is_changed(&at));
            slots.extend(given().map(|at| context.argument(at, count(at))));
        } else {
            let is_output =
                |&at: &usize| matches!(roles[at], ParameterRole::Count { of: None, .. });
            let mut others = Vec::from_iter(
                counts
                    .filter(is_output)
                    .chain(context.find(|role| role == ParameterRole::Output)),
            );
            others.sort_unstable();
            slots.extend(others.into_iter().map(|at| context.single(at)));
        }
        Some(Self {
            slots,
            are_arguments,
        })
    }

    /// Whether nothing but its own contents says how much of this buffer is the result.
    pub(super) fn measures_by_writes(&self, buffer: usize) -> bool {
        self.slots
            .iter()
            .any(|slot| slot.index == buffer && slot.shape == ["w"])
    }

    pub(super) fn write(&self, out: &mut String) {
        write_word('f', self.slots.len(), out);
        for slot in &self.slots {
            write_word('f', slot.index, out);
            out.extend(slot.shape.iter().flat_map(|word| [word, " "]));
        }
    }

    /// Each value that was written back, with the index of its slot.
    pub(super) fn values(&self, written: Vec<Value>) -> Vec<(usize, Value)> {
        let value = |(slot, value): (&Slot, Value)| match value {
            Value::List(mut items) if slot.is_single && items.len() == 1 => {
                (slot.index, items.remove(0))
            }
            value => (slot.index, value),
        };
        self.slots.iter().zip(written).map(value).collect()
    }
}

fn array(index: usize, shape: Vec<String>) -> Slot {
    Slot {
        index,
        shape,
        is_single: false,
    }
}

impl Context<'_> {
    fn find(&self, wanted: impl Fn(ParameterRole) -> bool) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&at| wanted(self.roles[at]))
    }

    fn single(&self, index: usize) -> Slot {
        let depth = self.function.parameters[index].native.levels.len();
        Slot {
            index,
            shape: vec!["k1".into(); depth],
            is_single: depth > 0,
        }
    }

    fn buffer(&self, index: usize, count: Option<usize>) -> Slot {
        let function = self.function;
        let returns_count = !function.returns_nothing
            && function.result.levels.is_empty()
            && is_integer(&function.result);
        let shape = match count.or(returns_count.then_some(self.roles.len())) {
            _ if is_letter(&function.parameters[index].native) => "c".into(),
            Some(count) => format!("p{count}"),
            None => "w".into(),
        };
        array(index, vec![shape])
    }

    /// A returned array with no length of its own is as long as the first list, or else as the
    /// first integer says.
    fn result(&self, counts: &mut impl Iterator<Item = usize>) -> Option<Slot> {
        let result = &self.function.result;
        let widths = self.find(|role| role == ParameterRole::ResultWidths).next();
        let list = self.arguments.iter().find(|it| it.items().is_some());
        let number = self.arguments.iter().find_map(|it| match it {
            Value::Integer(number) => usize::try_from(*number).ok(),
            _ => None,
        });
        let mut shape = Vec::new();
        for level in 0..result.levels.len() {
            let is_string = is_letter(result) && level + 1 == result.levels.len();
            let guess = if level == 0 {
                list.map(length)
            } else {
                list.map(width).filter(|it| *it > 0)
            };
            shape.push(match (widths.filter(|_| level == 1), counts.next()) {
                (Some(widths), _) => format!("q{widths}"),
                _ if is_string => "c".into(),
                (_, Some(count)) => format!("p{count}"),
                _ => format!("k{}", guess.or(number).or(list.map(width))?),
            });
        }
        Some(array(self.roles.len(), shape))
    }

    fn argument(&self, index: usize, count: Option<usize>) -> Slot {
        let ParameterRole::Given(argument) = self.roles[index] else {
            return self.single(index);
        };
        let mut value = Some(&self.arguments[argument]);
        let mut shape = Vec::new();
        for level in 0..self.function.parameters[index].native.levels.len() {
            shape.push(match (value, count.filter(|_| level == 0)) {
                (Some(Value::Text(_)), _) => "c".into(),
                (_, Some(count)) => format!("p{count}"),
                (Some(Value::None), _) => "k0".into(),
                _ if level < 2 => "o".into(),
                _ => format!("k{}", value.map_or(0, length)),
            });
            value = value.and_then(Value::items).and_then(<[_]>::first);
        }
        array(index, shape)
    }
}

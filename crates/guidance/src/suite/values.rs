//! The facts that an input's values show by themselves, whatever any program does with them.
//!
//! A *variable* is all the slots of one name and kind: `n`, the elements of `a`, or the letters of `s`.
//! A *part* is one of its values, or some or all of them. A *mark* is what is special about a value.

use std::collections::{BTreeMap, BTreeSet};

use judge_generator::{Editor, Slot, SlotKind};

use super::fact::Fact;
use crate::Constants;

/// How many of the programs' numbers count. A table of primes would otherwise crowd out all else.
const MOST_CONSTANTS: usize = 24;
/// In a range of up to this many values, each one is special.
const FEW_VALUES: u128 = 11;
/// In a variable of up to this many slots, each is compared with the others if the input has no size.
/// Otherwise every test would go to short arrays, which have the most such facts.
const FEW_SLOTS: usize = 5;
/// How many values of one input are compared with each other.
const MOST_RELATED: usize = 8;

pub(super) type Variable = (usize, SlotKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Part(Variable, Selection);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Selection {
    Only,
    At(usize),
    Last,
    Any,
    Every,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Lowest,
    Highest,
    NextToLowest,
    NextToHighest,
    /// A constant of a program, or a neighbour of one.
    Constant(i128),
    /// One of a few possible values.
    Is(i128),
    /// A number of this many digits. Past six, they go by threes.
    Digits(u32),
    /// The words for a wider class of values.
    Class(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ValueFact {
    Marked(Part, Mark),
    /// The first part stands to the second as the words say.
    Related([Part; 2], &'static str),
    /// The words say how the values of a variable are arranged.
    Arranged(Variable, &'static str),
}

/// The constants of the programs, with their neighbours.
pub(super) struct SpecialValues {
    pub(super) numbers: BTreeSet<i128>,
    pub(super) letters: BTreeSet<u8>,
}

impl SpecialValues {
    pub(super) fn new(constants: &Constants) -> Self {
        let written = constants.numbers().iter().take(MOST_CONSTANTS);
        let around = |&it: &i128| [it.saturating_sub(1), it, it.saturating_add(1)];
        let numbers: BTreeSet<i128> = written.chain(&[0]).flat_map(around).collect();
        let mut letters = BTreeSet::from(*b"azAZ09 ");
        letters.extend(numbers.iter().filter_map(|&it| u8::try_from(it).ok()));
        let alone = constants.texts().iter().filter(|text| text.len() == 1);
        letters.extend(alone.map(|text| text[0]));
        Self { numbers, letters }
    }

    pub(super) fn add_facts(&self, editor: &Editor<'_>, facts: &mut Vec<Fact>) {
        let (slots, mut related) = (editor.slots(), Vec::new());
        let mut add = |fact| facts.push(Fact::Values(fact));
        let variables = variables(slots);
        let is_size = |(_, kind): &Variable| matches!(kind, SlotKind::Size | SlotKind::Length);
        let has_size = variables.keys().any(is_size);
        for (variable, members) in variables {
            let (alphabet, is_word) = (editor.alphabet(members[0]), is_word(editor, members[0]));
            let mark = |&index: &usize| self.mark(&slots[index], alphabet, is_word);
            let marks: Vec<Option<Mark>> = members.iter().map(mark).collect();
            let mut add_mark = |which, mark: Option<Mark>| {
                if let Some(mark) = mark {
                    add(ValueFact::Marked(Part(variable, which), mark));
                }
            };
            let values: Vec<i128> = members.iter().map(|&index| slots[index].value).collect();
            let is_amount = !is_word && !matches!(variable.1, SlotKind::Letter | SlotKind::Branch);
            if let [only] = members[..] {
                add_mark(Selection::Only, marks[0]);
                for class in classes(&slots[only]).into_iter().filter(|_| is_amount) {
                    add_mark(Selection::Only, Some(class));
                }
                related.extend(is_amount.then_some((Part(variable, Selection::Only), values[0])));
                continue;
            }
            for alike in marks.chunk_by(|one, next| one == next) {
                add_mark(Selection::Any, alike[0]);
                let is_constant = matches!(alike[0], Some(Mark::Constant(_)));
                if alike.len() == marks.len() && !is_constant {
                    add_mark(Selection::Every, alike[0]);
                }
            }
            let is_end = |mark: &Mark| matches!(mark, Mark::Lowest | Mark::Highest);
            add_mark(Selection::At(0), marks[0].filter(is_end));
            add_mark(Selection::Last, marks[marks.len() - 1].filter(is_end));
            for words in arrangements(&values) {
                add(ValueFact::Arranged(variable, words));
            }
            if is_amount && !has_size && values.len() <= FEW_SLOTS {
                let parts = (0..).map(|at| Part(variable, Selection::At(at)));
                related.extend(parts.zip(values));
            }
        }
        related.truncate(MOST_RELATED);
        for (at, &(first, left)) in related.iter().enumerate() {
            for &(second, right) in &related[at + 1..] {
                add(ValueFact::Related([first, second], relation(left, right)));
            }
        }
    }

    fn mark(&self, slot: &Slot, alphabet: &[u8], is_word: bool) -> Option<Mark> {
        let (value, unit) = (slot.value, 10i128.pow(slot.places));
        let is_constant = match slot.kind {
            SlotKind::Letter => {
                (alphabet.get(value as usize)).is_some_and(|it| self.letters.contains(it))
            }
            SlotKind::Vertex => false,
            _ => value % unit == 0 && self.numbers.contains(&(value / unit)),
        };
        Some(match value {
            _ if is_word || slot.kind == SlotKind::Branch => Mark::Is(value),
            _ if value == slot.low => Mark::Lowest,
            _ if value == slot.high => Mark::Highest,
            _ if slot.high.abs_diff(slot.low) < FEW_VALUES => Mark::Is(value),
            _ if is_constant => Mark::Constant(value),
            _ if slot.kind == SlotKind::Letter => return None,
            _ if value - 1 == slot.low => Mark::NextToLowest,
            _ if value + 1 == slot.high => Mark::NextToHighest,
            _ => return None,
        })
    }
}

/// The slots of each variable that has a choice somewhere.
pub(super) fn variables(slots: &[Slot]) -> BTreeMap<Variable, Vec<usize>> {
    let mut variables: BTreeMap<Variable, Vec<usize>> = BTreeMap::new();
    for (index, slot) in slots.iter().enumerate() {
        let members = variables.entry((slot.name, slot.kind));
        members.or_default().push(index);
    }
    variables.retain(|_, members| members.iter().any(|&it| slots[it].low < slots[it].high));
    variables
}

/// Whether the slot holds one of a list of words, and never a number.
fn is_word(editor: &Editor<'_>, index: usize) -> bool {
    let (slot, (_, words)) = (&editor.slots()[index], editor.words(index));
    slot.high.abs_diff(slot.low) < words.len() as u128
}

fn classes(slot: &Slot) -> [Mark; 2] {
    let parity = if slot.value % 2 == 0 { "even" } else { "odd" };
    let size = match slot.value.checked_ilog10().unwrap_or(0) + 1 {
        _ if slot.value < 0 => Mark::Class("negative"),
        _ if slot.value > slot.high / 2 => Mark::Class("in the upper half of its range"),
        digits @ ..=6 => Mark::Digits(digits),
        digits => Mark::Digits(digits.next_multiple_of(3)),
    };
    [Mark::Class(parity), size]
}

fn relation(left: i128, right: i128) -> &'static str {
    let divides = |part: i128, whole: i128| part.unsigned_abs() > 1 && whole % part == 0;
    match (left.abs_diff(right), left < right) {
        (0, _) => "equal to",
        (1, true) => "one below",
        (1, false) => "one above",
        _ if divides(left, right) => "a divisor of",
        _ if divides(right, left) => "a multiple of",
        (_, true) => "below",
        (_, false) => "above",
    }
}

/// `values` has at least two.
fn arrangements(values: &[i128]) -> Vec<&'static str> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let (count, first, last) = (values.len(), values[0], values[values.len() - 1]);
    let (least, greatest) = (sorted[0], sorted[count - 1]);
    if least == greatest {
        return vec!["all equal"];
    }
    let repeats = sorted.windows(2).any(|pair| pair[0] == pair[1]);
    let arrangements = [
        (!repeats, "all different"),
        (repeats, "with a repeat"),
        (sorted[1] == least, "with its least twice"),
        (sorted[count - 2] == greatest, "with its greatest twice"),
        (values == sorted, "ascending"),
        (values.iter().rev().eq(&sorted), "descending"),
        (values.iter().rev().eq(values), "mirrored"),
        (first == least, "with its least first"),
        (first == greatest, "with its greatest first"),
        (last == least, "with its least last"),
        (last == greatest, "with its greatest last"),
        (greatest < 0, "all negative"),
    ];
    let holding = arrangements.into_iter().filter(|it| it.0);
    holding.map(|it| it.1).collect()
}

impl ValueFact {
    /// The value that it says is a constant.
    pub(super) fn constant(self) -> Option<i128> {
        match self {
            Self::Marked(Part(_, Selection::Only | Selection::Any), Mark::Constant(value)) => {
                Some(value)
            }
            _ => None,
        }
    }

    /// Whether it says that a whole variable is at an end of its range.
    pub(super) fn is_end(self) -> bool {
        let Self::Marked(Part(_, which), Mark::Lowest | Mark::Highest) = self else {
            return false;
        };
        matches!(which, Selection::Only | Selection::Every)
    }

    /// The words for it, given an input that it holds of.
    pub(super) fn words(self, editor: &Editor<'_>) -> String {
        let part = |Part(variable, which)| {
            let name = name_of(editor, variable);
            match which {
                Selection::Only => name,
                Selection::At(at) => format!("{name}[{at}]"),
                Selection::Last => format!("the last of {name}"),
                Selection::Any => format!("one of {name}"),
                Selection::Every => format!("all of {name}"),
            }
        };
        match self {
            Self::Marked(of, mark) => {
                let state = match mark {
                    Mark::Lowest => "at its lowest".into(),
                    Mark::Highest => "at its highest".into(),
                    Mark::NextToLowest => "next to its lowest".into(),
                    Mark::NextToHighest => "next to its highest".into(),
                    Mark::Constant(value) | Mark::Is(value) => {
                        format!("= {}", written(editor, of.0, value))
                    }
                    Mark::Digits(1) => "of one digit".into(),
                    Mark::Digits(digits @ 2..=6) => format!("of {digits} digits"),
                    Mark::Digits(digits) => format!("of {} to {digits} digits", digits - 2),
                    Mark::Class(words) => words.into(),
                };
                format!("{} {state}", part(of))
            }
            Self::Related([one, other], words) => format!("{} {words} {}", part(one), part(other)),
            Self::Arranged(variable, words) => format!("{} {words}", name_of(editor, variable)),
        }
    }
}

fn first_slot(editor: &Editor<'_>, variable: Variable) -> usize {
    let mut slots = editor.slots().iter();
    let first = slots.position(|slot| (slot.name, slot.kind) == variable);
    first.expect("the fact holds of this input")
}

fn name_of(editor: &Editor<'_>, variable: Variable) -> String {
    let slot = first_slot(editor, variable);
    match variable.1 {
        SlotKind::Branch => "the alternative".into(),
        SlotKind::Length if editor.alphabet(slot).is_empty() => "the number of rounds".into(),
        SlotKind::Length => format!("len({})", editor.name(slot)),
        _ => editor.name(slot).into(),
    }
}

/// A value as the input has it. Vertices and alternatives are counted from 1.
fn written(editor: &Editor<'_>, variable: Variable, value: i128) -> String {
    let slot = first_slot(editor, variable);
    let (first, words) = editor.words(slot);
    let place = value.checked_sub(first).map(usize::try_from);
    let word = place.and_then(|place| words.get(place.ok()?));
    match (variable.1, word, editor.slots()[slot].places) {
        (SlotKind::Letter, ..) => format!("'{}'", editor.alphabet(slot)[value as usize] as char),
        (SlotKind::Vertex | SlotKind::Branch, ..) => format!("number {}", value + 1),
        (_, Some(word), _) => word.clone(),
        (.., 0) => value.to_string(),
        (.., places) => (value as f64 / 10f64.powi(places as i32)).to_string(),
    }
}

//! Where one side of a comparison stands in the input, puts the other side there.
//!
//! Fuzzers know this as input-to-state replacement, as in AFL++'s CmpLog. Here it works on a format's
//! slots and not on bytes, so it need not guess widths and encodings.

use judge_generator::{Editor, Input, SlotKind};
use memchr::memmem;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::corpus::Point;
use crate::observation::gap;
use crate::trials::{SearchState, Trials};
use crate::{Comparison, Operands, Random};

/// The most places that are tried for one side.
const PLACES: usize = 4;

/// Tries about `count` replacements for the comparisons of a run, first for those that were never equal.
pub(crate) fn replace_operands(
    trials: &mut Trials<'_, '_>,
    point: &Point,
    count: usize,
) -> Option<()> {
    let editor = trials.editor(&point.entry.input)?;
    let mut comparisons: Vec<_> = point.comparisons.iter().collect();
    comparisons.shuffle(&mut trials.state.random);
    let goals = &trials.state.corpus.goals;
    comparisons
        .sort_by_key(|(site, _)| goals.get(site).map(|goal| goal.orders & Comparison::EQUAL));
    let mut inputs = Vec::new();
    for (_, comparison) in comparisons.into_iter().take(4 * count) {
        if inputs.len() < count {
            inputs.extend(replacements(trials.state, &editor, comparison, false));
        }
    }
    trials.run(inputs);
    super::extend::extend(trials, &editor);
    Some(())
}

/// The inputs with one side in place of the other. If `is_thorough`, a side is also tried as the sum or
/// the product of some values, and a string also where the other side is not to be seen.
pub(super) fn replacements<'f>(
    state: &mut SearchState<'f>,
    editor: &Editor<'f>,
    comparison: &Comparison,
    is_thorough: bool,
) -> Vec<Option<Input>> {
    let mut inputs = Vec::new();
    if gap(comparison) == 0 {
        return inputs;
    }
    for (from, to) in [(0, 1), (1, 0)] {
        let random = &mut state.random;
        match &comparison.operands {
            Operands::Integers { nearest: sides, .. } => {
                let (from, to) = (i128::from(sides[from]), i128::from(sides[to]));
                inputs.extend(replace_number(editor, random, &|places| {
                    let unit = 10i128.checked_pow(places)?;
                    from.checked_mul(unit).zip(to.checked_mul(unit))
                }));
                if is_thorough && to.abs() > 100 {
                    let mut planter = state.planter(editor);
                    inputs.extend((0..3).map(|_| planter.reach(to)));
                }
            }
            Operands::Floats { nearest: sides, .. } => {
                inputs.extend(replace_number(editor, random, &|places| {
                    let units = |side: usize| {
                        (sides[side] * 10f64.powi(places as i32))
                            .round()
                            .clamp(-1e36, 1e36) as i128
                    };
                    Some((units(from), units(to)))
                }))
            }
            Operands::Texts { nearest: sides, .. } => {
                inputs.extend(replace_text(editor, random, &sides[from], &sides[to]));
                if is_thorough {
                    let mut planter = state.planter(editor);
                    inputs.extend((0..3).map(|_| planter.place_text(&sides[to])));
                }
            }
        }
    }
    inputs.retain(Option::is_some);
    inputs
}

/// `sides` gives the number to find and the one to put, in units of so many decimal places.
fn replace_number(
    editor: &Editor<'_>,
    random: &mut Random,
    sides: &dyn Fn(u32) -> Option<(i128, i128)>,
) -> Vec<Option<Input>> {
    let mut changes = Vec::new();
    for (index, slot) in editor.slots().iter().enumerate() {
        let Some((from, to)) = sides(slot.places).filter(|_| slot.low < slot.high) else {
            continue;
        };
        let wanted = match slot.kind {
            SlotKind::Letter if (0..128).contains(&from) && (0..128).contains(&to) => {
                let alphabet = editor.alphabet(index);
                let rank = |code| {
                    alphabet
                        .iter()
                        .position(|&it| i128::from(it) == code)
                        .map(|it| it as i128)
                };
                // The letter itself, or its distance from `a` or `0`.
                rank(to)
                    .filter(|_| rank(from) == Some(slot.value))
                    .or((slot.value == from).then_some(to))
            }
            SlotKind::Letter | SlotKind::Branch => None,
            _ if slot.value == from => Some(to),
            _ if slot.value.checked_neg() == Some(from) => to.checked_neg(),
            // Counted from 0 in one place and from 1 in the other.
            _ if slot.value.abs_diff(from) == 1 => to.checked_add(slot.value - from),
            _ => None,
        };
        changes.extend(
            wanted
                .filter(|it| (slot.low..=slot.high).contains(it))
                .map(|it| (index, it)),
        );
    }
    let mut inputs: Vec<_> = changes
        .choose_multiple(random, PLACES)
        .map(|&change| editor.with(&[change]))
        .collect();
    if changes.len() > 1 {
        inputs.push(editor.with(&changes));
    }
    inputs
}

fn replace_text(
    editor: &Editor<'_>,
    random: &mut Random,
    from: &[u8],
    to: &[u8],
) -> Vec<Option<Input>> {
    let number = |text| str::from_utf8(text).ok()?.trim().parse::<i128>().ok();
    let mut inputs = match number(from).zip(number(to)) {
        Some(sides) => replace_number(editor, random, &|_| Some(sides)),
        None => Vec::new(),
    };
    let (from, to) = (
        from.trim_ascii_end().to_ascii_lowercase(),
        to.trim_ascii_end(),
    );
    let mut places: Vec<_> = (0..editor.slots().len())
        .filter(|&it| editor.slots()[it].kind != SlotKind::Letter)
        .collect();
    places.shuffle(random);
    let replaced = places.into_iter().filter_map(|index| {
        let (first, words) = editor.words(index);
        if let Some(word) = words.iter().position(|word| word.as_bytes() == to) {
            return Some(editor.with(&[(index, first + word as i128)]));
        }
        let mut text = editor.text(index);
        // The program may have changed the case, or may compare the text backward.
        let lower = text.to_ascii_lowercase();
        let forward = memmem::find_iter(&lower, &from)
            .filter(|_| !text.is_empty())
            .map(|at| (at, false));
        let reversed: Vec<u8> = from.iter().rev().copied().collect();
        let backward = memmem::find(&lower, &reversed)
            .filter(|_| from.len() > 2)
            .map(|at| (at, true));
        let found: Vec<_> = forward.chain(backward).take(16).collect();
        let &(at, is_backward) = found.choose(random)?;
        let mut put = to.to_vec();
        if is_backward {
            put.reverse();
        }
        // A trace has only the start of a long string, so what follows may belong to it.
        let end = if random.random_ratio(1, 4) {
            text.len()
        } else {
            at + from.len()
        };
        text.splice(at..end, put);
        Some(editor.with_texts(&[(index, text)]))
    });
    inputs.extend(replaced.take(PLACES));
    inputs
}

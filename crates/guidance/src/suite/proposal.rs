//! Inputs that are likely to show a new pair of facts, or to break a record.

use judge_generator::{Editor, Input, SlotKind};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::values::variables;
use super::{Behaviours, SHORT};

/// How many inputs are made from one.
const BATCH: usize = 8;
/// How many values an edit may usually add.
const GROWTH: usize = 120;

impl Behaviours<'_> {
    /// A few edits of one known input, or none. Now and then they have up to about `most_values` values.
    pub fn propose(&mut self, most_values: usize) -> Vec<Input> {
        self.edits(most_values).unwrap_or_default()
    }

    fn edits(&mut self, most_values: usize) -> Option<Vec<Input>> {
        let (format, random) = (self.format?, &mut self.random);
        let climbs = !self.records.is_empty() && random.random_ratio(1, 6);
        let start = match climbs {
            true => &self.records.values().choose(random)?.best.as_ref()?.1,
            false => self.holders.values().choose(random)?,
        };
        // A long input is edited as much less often as it costs more.
        if random.random_range(0..=start.text.len()) > SHORT / 4 {
            return None;
        }
        let grows = random.random_ratio(1, if climbs { 40 } else { 200 });
        let editor = format.editor(&format.read(&start.text).ok()?)?;
        let editor = editor.growing_by(if grows { most_values } else { GROWTH });
        let variables: Vec<_> = variables(editor.slots()).into_values().collect();
        let edit = |_| match climbs && self.random.random() {
            true => editor.edit(self.random.random()),
            false => self.with_special_values(&editor, &variables),
        };
        Some((0..BATCH).filter_map(edit).collect())
    }

    /// Sets one to three values, or whole variables.
    fn with_special_values(
        &mut self,
        editor: &Editor<'_>,
        variables: &[Vec<usize>],
    ) -> Option<Input> {
        let mut changes = Vec::new();
        for _ in 0..self.random.random_range(1..=3) {
            let members = variables.choose(&mut self.random)?;
            let chosen = match self.random.random_range(0..6) {
                0 => members,
                1 => &members[..1],
                2 => &members[members.len() - 1..],
                _ => std::slice::from_ref(members.choose(&mut self.random)?),
            };
            let value = self.special_value(editor, chosen[0], variables)?;
            changes.extend(chosen.iter().map(|&slot| (slot, value)));
        }
        editor.with(&changes)
    }

    fn special_value(
        &mut self,
        editor: &Editor<'_>,
        index: usize,
        variables: &[Vec<usize>],
    ) -> Option<i128> {
        let (slot, random) = (&editor.slots()[index], &mut self.random);
        let other = editor.slots()[*variables.choose(random)?.choose(random)?].value;
        let (range, unit) = (slot.low..=slot.high, 10i128.pow(slot.places));
        let constant = if slot.kind == SlotKind::Letter {
            let letters = (0..).zip(editor.alphabet(index));
            let special = letters.filter(|(_, it)| self.special.letters.contains(it));
            special.map(|(place, _)| place).choose(random)
        } else {
            let numbers = self.special.numbers.iter();
            let scaled = numbers.filter_map(|number| number.checked_mul(unit));
            scaled.filter(|it| range.contains(it)).choose(random)
        };
        // The ends are asked for as values past any range, since another change may move them.
        Some(match (random.random_range(0..16), constant) {
            (0..=4, Some(constant)) => constant,
            (5 | 6, _) => -i128::MAX,
            (7 | 8, _) => i128::MAX,
            (9, _) => *[slot.low.saturating_add(1), slot.high.saturating_sub(1)].choose(random)?,
            (10 | 11, _) => other,
            (12, _) => other.saturating_add(*[-1, 1].choose(random)?),
            (13, _) => slot.value.saturating_add(*[-1, 1].choose(random)?),
            _ => random.random_range(range),
        })
    }
}

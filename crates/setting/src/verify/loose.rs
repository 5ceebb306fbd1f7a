//! Does a comparison that forgives the wording also forgive outputs that are plainly wrong?

use judge_problem::check::{Comparison, Unit};
use judge_problem::{Test, text};

use super::{Checked, Health};
use judge_engine::Result;

/// How many tests lend their answers as wrong outputs.
const MOST_OTHERS: usize = 50;

/// Adds a warning for each kind of garbage that some of `tests` accept.
pub(super) fn probe(tests: &[(&Test, Comparison)], checked: &mut Checked) -> Result<()> {
    let numbers: String = (-100..=100).map(|number| format!("{number}\n")).collect();
    let garbage = [
        ("empty output", ""),
        ("garbage output (text)", "qz #x nan %s {[(\n"),
        ("every number from -100 to 100", &numbers),
        (
            "both yes and no",
            "yes no\nYes No\nYES NO\ntrue false\nTrue False\n",
        ),
    ];
    let mut others = Vec::new();
    // A pattern is no output.
    for (test, _) in tests
        .iter()
        .filter(|(_, it)| it.unit != Unit::Regex)
        .take(MOST_OTHERS)
    {
        others.push((&test.name, text::read_test(&test.answer)?));
    }
    let mut found: [Vec<String>; 5] = Default::default();
    for (test, comparison) in tests {
        let (name, answer) = (&test.name, text::read_test(&test.answer)?);
        let passes = |output: &[u8]| {
            comparison.rule(&answer, output).is_right()
                && !Comparison::default().rule(&answer, output).is_right()
        };
        for ((words, output), found) in garbage.iter().zip(&mut found) {
            found.extend(passes(output.as_bytes()).then(|| format!("`{name}` accepts {words}")));
        }
        let other = others.iter().find(|(_, output)| passes(output));
        found[garbage.len()]
            .extend(other.map(|(other, _)| format!("`{name}` accepts the answer of `{other}`")));
    }
    for found in found.iter().filter(|found| !found.is_empty()) {
        let message = match found.len() - 1 {
            0 => found[0].clone(),
            more => format!("{}, and the like holds for {more} more", found[0]),
        };
        let remedy = "expect more of the output, such as the words beside a number, or compare more strictly";
        checked.add(Health::Warning, message, remedy);
    }
    Ok(())
}

//! Who may have copied: on the terminal, as JSON, and as [`pages`] for the teacher.

pub(super) mod pages;

use std::path::Path;

use judge_grading::{LeftOut, Pair, Similarity, SuspectGroup};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::unwritable;
use crate::report::{Align, Console, Table, inline, inline_path, words};
use crate::status::Result;

/// How many suspect pairs the terminal lists.
const LISTED: usize = 20;

/// The keys that a comparison adds to `results.json`.
#[derive(Serialize)]
pub(super) struct Keys<'a> {
    pairs: Pairs<'a>,
    suspect_groups: &'a [SuspectGroup],
    not_compared: &'a [LeftOut],
}

impl<'a> Keys<'a> {
    pub(super) fn of(found: &'a Similarity) -> Self {
        Self {
            pairs: Pairs(found),
            suspect_groups: &found.groups,
            not_compared: &found.left_out,
        }
    }
}

/// A class of 1,000 has half a million pairs, so each is written as it is made.
struct Pairs<'a>(&'a Similarity);

impl Serialize for Pairs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Entry<'a> {
            students: [&'a str; 2],
            similarity: f64,
            problem: Option<&'a str>,
            suspect: bool,
            same_outputs: Vec<&'a str>,
        }
        let works = &self.0.works;
        serializer.collect_seq(self.0.pairs.iter().map(|pair| {
            Entry {
                students: pair.works.map(|it| works[it].student.as_str()),
                similarity: pair.similarity,
                problem: works[pair.works[0]].problem.as_deref(),
                suspect: pair.is_suspect(),
                same_outputs: pair
                    .same_outputs
                    .iter()
                    .map(|it| it.test.as_str())
                    .collect(),
            }
        }))
    }
}

pub(crate) fn record(console: &Console, found: &Similarity) -> Result<()> {
    console.record(|| json!({ "suspect_groups": found.groups, "not_compared": found.left_out }));
    console
        .record_long("pairs", &Pairs(found))
        .map_err(unwritable("the JSON"))
}

/// Tells the user. `out` is the folder of the pages, if they were written.
pub(crate) fn tell(console: &Console, found: &Similarity, out: Option<&Path>) -> Result<()> {
    record(console, found)?;
    if console.is_json() {
        return Ok(());
    }
    let suspects = found.pairs.iter().filter(|it| it.is_suspect()).count();
    let listed = if suspects == found.pairs.len() {
        LISTED
    } else {
        usize::MAX
    };
    if !found.pairs.is_empty() {
        console.say(table(found, listed));
    }
    if found.pairs.len() > listed {
        let more = words::count(found.pairs.len() - listed, "more pair");
        console.say(format_args!("and {more}, which --json lists"));
    }
    let compared = words::count(found.compared, "program");
    console.say(match suspects {
        0 if found.notes.is_empty() => format!("Compared {compared}: no pair is suspect."),
        0 => format!("Compared {compared}: no pair stands out, but many have the same code."),
        _ => format!(
            "Compared {compared}: {} in {}. That is a reason to look, and no proof.",
            words::count(suspects, "suspect pair"),
            words::count(found.groups.len(), "group"),
        ),
    });
    if found.groups.iter().any(is_large) {
        console.say("A large group may have its code from you. If so, name that with --starter.");
    }
    match out {
        Some(out) => console.say(format_args!(
            "Similar programs: {}.",
            inline_path(&out.join(pages::INDEX))
        )),
        None if suspects > 0 => console.say("To see them side by side, add --out DIR."),
        None => {}
    }
    Ok(())
}

/// Whether a group is more than a few friends.
fn is_large(group: &SuspectGroup) -> bool {
    group.works.len() > 6
}

fn table(found: &Similarity, most: usize) -> Table {
    let has_problems = found
        .works
        .iter()
        .any(|it| it.problem != found.works[0].problem);
    let mut columns = vec![
        ("Similarity", Align::Right),
        ("Students", Align::Left),
        ("", Align::Left),
    ];
    columns.extend(has_problems.then_some(("Problem", Align::Left)));
    columns.push(("Suspect for", Align::Left));
    let mut table = Table::new(&columns);
    for pair in found.pairs.iter().take(most) {
        let works = pair.works.map(|it| &found.works[it]);
        let mut cells = vec![percent(pair.similarity)];
        cells.extend(works.map(|it| inline(&it.student)));
        cells.extend(
            works[0]
                .problem
                .as_ref()
                .filter(|_| has_problems)
                .map(inline),
        );
        cells.push(grounds(pair));
        table.row(cells);
    }
    table
}

/// Rounded down, so that only equal programs have 100%.
fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0 + 1e-9).floor())
}

/// Why a pair is suspect, in a few words.
fn grounds(pair: &Pair) -> String {
    let code = pair.shares_code.then(|| "shared code".to_owned());
    let outputs = Some(pair.same_outputs.len()).filter(|&it| it > 0);
    let outputs =
        outputs.map(|it| format!("the same wrong output on {}", words::count(it, "test")));
    Vec::from_iter(code.into_iter().chain(outputs)).join(", and ")
}

//! `similarity.html`, which lists the groups of suspects, and a page for each pair that it shows.

use std::collections::HashSet;

use judge_analysis::similarity::{Mark, Marks};
use judge_grading::{SideBySide, Similarity, SuspectGroup, Work};
use minijinja::{Value, context};

use super::{grounds, is_large, percent};
use crate::report::class::templates::Templates;
use crate::status::Result;

pub(crate) const INDEX: &str = "similarity.html";
/// How many wrong outputs a pair's page quotes.
const QUOTED: usize = 10;

/// Gives `write` the name and the text of each page. `is_graded` says that a class page lies beside.
pub(in crate::report::class) fn render(
    templates: &Templates,
    title: &str,
    found: &Similarity,
    is_graded: bool,
    mut write: impl FnMut(&str, String) -> Result<()>,
) -> Result<()> {
    let count: usize = found.groups.iter().map(|it| it.shown.len()).sum();
    let (mut groups, mut number) = (Vec::new(), 0);
    for group in &found.groups {
        let mut rows = Vec::new();
        for shown in &group.shown {
            number += 1;
            let row = summary(found, shown, number);
            let values = context! {
                title,
                count,
                group => groups.len() + 1,
                pair => row,
                ..details(found, shown)
            };
            write(
                &format!("similarity/{number}.html"),
                templates.render("similarity-pair.html", values)?,
            )?;
            rows.push(row);
        }
        groups.push(group_values(found, group, rows));
    }
    let values = context! {
        title,
        is_graded,
        groups,
        compared => found.compared,
        suspects => found.groups.iter().flat_map(|it| &it.students).collect::<HashSet<_>>().len(),
        notes => found.notes,
        left_out => found.left_out,
    };
    write(INDEX, templates.render("similarity.html", values)?)
}

/// A name alone may be two people's.
fn label(work: &Work) -> String {
    let members = Vec::from_iter(
        [&work.student]
            .into_iter()
            .chain(&work.teammates)
            .map(String::as_str),
    );
    match members.join(", ") {
        members if members.starts_with(&work.name) => members,
        members => format!("{} ({members})", work.name),
    }
}

fn group_values(found: &Similarity, group: &SuspectGroup, rows: Vec<Value>) -> Value {
    context! {
        problem => group.problem,
        names => Vec::from_iter(group.works.iter().map(|&it| label(&found.works[it]))),
        suspect_pairs => group.suspect_pairs,
        is_large => is_large(group),
        rows,
    }
}

fn summary(found: &Similarity, shown: &SideBySide, number: usize) -> Value {
    let pair = &found.pairs[shown.pair];
    context! {
        number,
        names => pair.works.map(|it| label(&found.works[it])),
        similarity => percent(pair.similarity),
        grounds => grounds(pair),
    }
}

fn details(found: &Similarity, shown: &SideBySide) -> Value {
    let pair = &found.pairs[shown.pair];
    let side = |side: usize| {
        listing(
            &found.works[pair.works[side]],
            &shown.marks[side],
            &shown.marks[1 - side],
        )
    };
    context! {
        problem => found.works[pair.works[0]].problem,
        outputs => Vec::from_iter(pair.same_outputs.iter().take(QUOTED)),
        more_outputs => pair.same_outputs.len().saturating_sub(QUOTED),
        sides => [side(0), side(1)],
    }
}

/// A work's files, each as runs of lines that have one mark. `theirs` are the other work's marks.
fn listing(work: &Work, marks: &Marks, theirs: &Marks) -> Vec<Value> {
    let number = |mark: &Mark| match mark {
        Mark::Match(number) => Some(*number),
        Mark::Discounted => None,
    };
    let on_both_sides: HashSet<usize> = theirs.values().filter_map(number).collect();
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    for (at, file) in work.files.iter().enumerate() {
        let lines = marked_lines(&file.text, at, marks);
        let run = |run: &[(Option<Mark>, &str)]| {
            let number = run[0].0.as_ref().and_then(number);
            context! {
                number,
                is_first => number.is_some_and(|it| seen.insert(it)),
                is_linked => number.is_some_and(|it| on_both_sides.contains(&it)),
                is_discounted => run[0].0 == Some(Mark::Discounted),
                lines => Vec::from_iter(run.iter().map(|it| it.1)),
            }
        };
        let runs = Vec::from_iter(lines.chunk_by(|one, next| one.0 == next.0).map(run));
        files.push(context! { name => file.name, truncated => file.truncated, runs });
    }
    files
}

/// The lines of the file at this place. A lone brace holds no token, and belongs with the line above,
/// as a blank line does within a match.
fn marked_lines<'a>(text: &'a str, file: usize, marks: &Marks) -> Vec<(Option<Mark>, &'a str)> {
    let mut lines: Vec<(Option<Mark>, &str)> = Vec::new();
    for (line, text) in text.lines().enumerate() {
        let above = lines.last().and_then(|it| it.0);
        let below = marks
            .range((file, line)..(file + 1, 0))
            .next()
            .map(|it| *it.1);
        let continues = match text.trim() {
            "" => above == below,
            text => text.chars().all(|it| " {}();".contains(it)),
        };
        lines.push((
            marks
                .get(&(file, line))
                .copied()
                .or(above.filter(|_| continues)),
            text,
        ));
    }
    lines
}

//! Which line of an output stands beside which line of the answer, on a terminal and on a page.
//!
//! A *row* holds a line of each text, or a line that the other text lacks. Two lines are *alike* if
//! they have the same words. Lines are paired by their positions, since line 5 of an output usually
//! answers question 5, unless a missing or an extra line explains the differences better. Either
//! way, each text's lines stay in order and none stands in two rows.

use judge_problem::text::words;
use similar::{Algorithm, capture_diff_slices};

/// How many lines of each text are paired, on each side of the first difference.
const REACH: usize = 200;

/// The known lines of the answer or of the output.
pub(crate) struct Lines<'a> {
    pub(crate) lines: Vec<&'a [u8]>,
    /// The number of the first of them.
    pub(crate) first: usize,
    /// The number of the line that holds the first difference. It may be one past the last.
    pub(crate) wrong: usize,
    /// Whether the text may go on after them.
    pub(crate) is_cut: bool,
}

/// A line and its number.
pub(crate) type Line<'a> = (usize, &'a [u8]);

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) expected: Option<Line<'a>>,
    pub(crate) actual: Option<Line<'a>>,
}

impl Row<'_> {
    pub(crate) fn differs(&self) -> bool {
        match (self.expected, self.actual) {
            (Some((_, expected)), Some((_, actual))) => words(expected).ne(words(actual)),
            (Some((_, line)), None) | (None, Some((_, line))) => !is_blank(line),
            (None, None) => false,
        }
    }
}

/// The rows around the first difference.
pub(crate) struct Pairing<'a> {
    pub(crate) before: Vec<Row<'a>>,
    /// The first of these holds the difference.
    pub(crate) rest: Vec<Row<'a>>,
}

impl<'a> Pairing<'a> {
    pub(crate) fn of(expected: &Lines<'a>, actual: &Lines<'a>) -> Self {
        let (expected_before, expected_rest) = expected.split(actual);
        let (actual_before, actual_rest) = actual.split(expected);
        let is_cut = [(expected, &expected_rest), (actual, &actual_rest)]
            .map(|(text, rest)| text.is_cut || rest.len() == REACH);
        let mut by_position = side_by_side(&expected_rest, &actual_rest);
        let mut by_content = matched(&expected_rest, &actual_rest);
        for rows in [&mut by_position, &mut by_content] {
            drop_unknown_end(rows, is_cut);
        }
        let differing = |rows: &[Row<'_>]| rows.iter().filter(|row| row.differs()).count();
        let is_shifted = if expected_rest.len() == actual_rest.len() || is_cut.contains(&true) {
            // Lines such as YES and NO always match a little better when some are moved.
            2 * differing(&by_content) <= differing(&by_position)
        } else {
            differing(&by_content) <= differing(&by_position)
        };
        Self {
            before: matched(&expected_before, &actual_before),
            rest: if is_shifted { by_content } else { by_position },
        }
    }
}

impl<'a> Lines<'a> {
    fn numbered(&self) -> impl Iterator<Item = Line<'a>> {
        (self.first..).zip(self.lines.iter().copied())
    }

    /// The lines before the first difference, and those from it on.
    fn split(&self, other: &Self) -> (Vec<Line<'a>>, Vec<Line<'a>>) {
        let wrong = self.wrong + usize::from(self.ends_early(other));
        let before = |&(number, _): &Line<'_>| number < wrong && wrong - number <= REACH;
        let rest = self.numbered().filter(|&(number, _)| number >= wrong);
        (
            self.numbered().filter(before).collect(),
            rest.take(REACH).collect(),
        )
    }

    /// Whether this text only stops before a line of the other. Its difference is then reported at
    /// the end of its last line, although that line is right.
    fn ends_early(&self, other: &Self) -> bool {
        let filled = |text: &Self, end: usize| -> Vec<Line<'a>> {
            let lines = text.numbered().take_while(|&(number, _)| number < end);
            lines.filter(|(_, line)| !is_blank(line)).collect()
        };
        let (own, others) = (filled(self, usize::MAX), filled(other, other.wrong));
        let mut pairs = own.iter().rev().zip(others.iter().rev()).take(REACH);
        own.last().is_some_and(|&(last, _)| last == self.wrong)
            && (own.len() == others.len()
                || self.first + other.first > 2 && self.wrong < other.wrong)
            && pairs.all(|(own, other)| words(own.1).eq(words(other.1)))
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

fn side_by_side<'a>(expected: &[Line<'a>], actual: &[Line<'a>]) -> Vec<Row<'a>> {
    let row = |index| Row {
        expected: expected.get(index).copied(),
        actual: actual.get(index).copied(),
    };
    (0..expected.len().max(actual.len())).map(row).collect()
}

/// Pairs as many lines that are alike as it can, and those between them by position.
fn matched<'a>(expected: &[Line<'a>], actual: &[Line<'a>]) -> Vec<Row<'a>> {
    let [old, new] = [expected, actual]
        .map(|lines| Vec::from_iter(lines.iter().map(|line| Vec::from_iter(words(line.1)))));
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
    // A step's own index is not to be relied on for the text of which it takes no line.
    let (mut expected, mut actual) = (expected, actual);
    let rows = steps.iter().flat_map(|step| {
        side_by_side(
            expected.split_off(..step.old_range().len()).unwrap_or(&[]),
            actual.split_off(..step.new_range().len()).unwrap_or(&[]),
        )
    });
    rows.collect()
}

/// Where a text is cut, nothing says that it lacks the lines with which the other goes on.
fn drop_unknown_end(rows: &mut Vec<Row<'_>>, is_cut: [bool; 2]) {
    let is_unknown =
        |row: &Row<'_>| is_cut[0] && row.expected.is_none() || is_cut[1] && row.actual.is_none();
    while rows.len() > 1 && rows.last().is_some_and(is_unknown) {
        rows.pop();
    }
}

#[cfg(test)]
mod tests {
    use judge_problem::check::Comparison;
    use judge_problem::check::Ruling::Wrong;

    use super::*;

    /// Each row as `expected|actual`, with `!` before the first wrong one. Commas end the lines.
    fn rows(expected: &str, actual: &str) -> String {
        let [expected, actual] = [expected, actual].map(|text| text.replace(',', "\n"));
        let Wrong { place, .. } =
            Comparison::default().rule(expected.as_bytes(), actual.as_bytes())
        else {
            return String::new();
        };
        fn lines(text: &str, mark: usize) -> Lines<'_> {
            Lines {
                lines: text.lines().map(str::as_bytes).collect(),
                first: 1,
                wrong: 1 + text[..mark].matches('\n').count(),
                is_cut: false,
            }
        }
        let place = place.unwrap();
        let pairing = Pairing::of(
            &lines(&expected, place.expected),
            &lines(&actual, place.actual),
        );
        let show = |rows: &[Row<'_>]| {
            let text = |line: Option<Line<'_>>| {
                line.map_or("-".into(), |it| it.1.escape_ascii().to_string())
            };
            let rows = rows
                .iter()
                .map(|row| format!("{}|{} ", text(row.expected), text(row.actual)));
            rows.collect::<String>()
        };
        format!(
            "{}!{}",
            show(&pairing.before),
            show(&pairing.rest).trim_end()
        )
    }

    #[test]
    fn a_missing_or_an_extra_line_moves_no_other() {
        for (expected, actual, wanted) in [
            ("1,2,3,", "1,2,3,4,", "1|1 2|2 3|3 !-|4"),
            ("1,2,3,", "1,2,", "1|1 2|2 !3|-"),
            ("1,2,3,", "1,2", "1|1 2|2 !3|-"),
            ("1,1,1,", "1,1,", "1|1 1|1 !1|-"),
            ("1,2,3,4,", "1,3,4,", "1|1 !2|- 3|3 4|4"),
            ("1,2,3,", "debug,1,2,3,", "!-|debug 1|1 2|2 3|3"),
            ("1,2,3,4,", "2,3,4,5,", "!1|- 2|2 3|3 4|4 -|5"),
            ("1,,2,3,", "1,2,4,", "1|1 |- 2|2 !3|4"),
            ("1,2 3,", "1,2,", "1|1 !2 3|2"),
            ("1,2,", "", "!1|- 2|-"),
        ] {
            assert_eq!(rows(expected, actual), wanted);
        }
    }

    #[test]
    fn wrong_answers_stay_beside_their_questions() {
        assert_eq!(rows("Y,N,Y,N,", "N,N,Y,Y,"), "!Y|N N|N Y|Y N|Y");
        assert_eq!(rows("1,1,", "1,2,"), "1|1 !1|2");
    }

    #[test]
    fn every_line_is_shown_once_and_in_order() {
        let text = |number: usize| -> String {
            let letters = (0..number % 5)
                .map(|at| ["a,", "b,", ","][number / 5 / 3_usize.pow(at as u32) % 3]);
            letters.collect()
        };
        for (one, other) in
            (0..405).flat_map(|one| (0..405).step_by(7).map(move |other| (one, other)))
        {
            let (texts, mut shown) = ([text(one), text(other)], [String::new(), String::new()]);
            let rows = rows(&texts[0], &texts[1]).replace('!', "");
            for row in rows.split_whitespace() {
                for (side, line) in row.split('|').enumerate().filter(|(_, line)| *line != "-") {
                    shown[side] += &format!("{line},");
                }
            }
            assert!(rows.is_empty() || shown == texts, "{texts:?}: {rows}");
        }
    }
}

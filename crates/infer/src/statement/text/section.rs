//! Sorting a statement into its story, its description of the input, its constraints and its
//! examples.

use super::heading::{Title, leading_title, title};
use super::passage::{Passage, passages};
use super::{Piece, pieces};

/// How many bytes are read of the story, and how many of the other sections together. Real ones
/// have a few thousand. Examples are not counted.
const MAX_PROSE: usize = 24_000;

/// An example that a statement shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// Its lines, each ended by a line feed.
    pub input: String,
    /// Likewise, if the statement shows it.
    pub output: Option<String>,
}

/// What a section is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionKind {
    Story,
    Input,
    Constraints,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sections {
    pub passages: Vec<(SectionKind, Passage)>,
    pub samples: Vec<Sample>,
    /// Examples copied from a table, whose output follows the input with nothing between them.
    pub joined_samples: Vec<String>,
    /// What the Output section says, which may hold a promise about the input.
    pub on_output: Vec<Passage>,
    /// A description of the input or of its constraints was too long to read whole.
    pub is_cut: bool,
}

struct Section {
    title: Title,
    is_english: bool,
    pieces: Vec<Piece>,
}

impl Sections {
    pub(crate) fn read(text: &str) -> Self {
        let mut sections = split(pieces(text));
        settle_bare_titles(&mut sections);
        let describes = |it: &Section| matches!(it.title, Title::InputFormat | Title::Constraints);
        let has_english = sections
            .iter()
            .any(|it| describes(it) && it.is_english && it.title == Title::InputFormat);
        let has_input = sections.iter().any(|it| it.title == Title::InputFormat);
        let mut read = Self::default();
        let in_statement = sections.iter().any(describes);
        read.samples = samples(&sections, in_statement, &mut read.joined_samples);
        let mut room = [MAX_PROSE; 2];
        for section in &sections {
            let role = match section.title {
                // With no titles, the text may be an Input section that was pasted alone.
                Title::Story if !has_input => SectionKind::Input,
                Title::Story => SectionKind::Story,
                Title::InputFormat if section.is_english || !has_english => SectionKind::Input,
                Title::Constraints => SectionKind::Constraints,
                Title::OutputFormat if section.is_english || !has_english => SectionKind::Story,
                _ => continue,
            };
            let room = &mut room[usize::from(role == SectionKind::Story)];
            let kept = section.pieces.iter().take_while(|piece| {
                let (Piece::Heading(text) | Piece::Line(text) | Piece::Verbatim(text)) = piece;
                *room = room.saturating_sub(text.len() + 1);
                *room > 0
            });
            let kept = kept.count();
            read.is_cut |= kept < section.pieces.len() && role != SectionKind::Story;
            let found = passages(&section.pieces[..kept], role);
            match section.title {
                Title::OutputFormat => read.on_output.extend(found),
                _ => read.passages.extend(found.into_iter().map(|it| (role, it))),
            }
        }
        read
    }
}

fn split(pieces: Vec<Piece>) -> Vec<Section> {
    let mut sections = vec![Section {
        title: Title::Story,
        is_english: true,
        pieces: Vec::new(),
    }];
    for piece in pieces {
        let current = sections.last().map_or(Title::Story, |it| it.title);
        match piece {
            // Some judges put both halves of an example, with their titles, in one block.
            Piece::Verbatim(text) if current == Title::Examples && opens_with_input(&text) => {
                text.lines()
                    .for_each(|line| add(&mut sections, Piece::Line(line.replace('$', ""))));
            }
            piece => add(&mut sections, piece),
        }
    }
    sections
}

fn opens_with_input(text: &str) -> bool {
    let first = text.trim_start().lines().next().and_then(leading_title);
    matches!(first, Some((Title::Input | Title::SampleInput, _)))
}

fn add(sections: &mut Vec<Section>, piece: Piece) {
    let current = sections.last().map_or(Title::Story, |it| it.title);
    let in_sample = matches!(
        current,
        Title::Input | Title::Output | Title::SampleInput | Title::SampleOutput
    );
    let (found, text) = match &piece {
        Piece::Heading(text) => {
            let unknown = if current == Title::Story {
                Title::Story
            } else {
                Title::Other
            };
            (Some((title(text).unwrap_or(unknown), "")), text.as_str())
        }
        Piece::Line(text) => {
            let found = leading_title(text).filter(|(title, rest)| match title {
                // "Note: ..." is a remark within its section, and "test" may be a line of an example.
                Title::Story | Title::Examples | Title::Other => {
                    rest.is_empty()
                        && !(in_sample && text.starts_with(|it: char| it.is_ascii_lowercase()))
                }
                // "Output: 12" may be a line of an output.
                _ => rest.is_empty() || *title != current,
            });
            (found, text.as_str())
        }
        Piece::Verbatim(_) => (None, ""),
    };
    match (found, sections.last_mut()) {
        (Some((title, rest)), _) => sections.push(Section {
            title,
            is_english: text
                .chars()
                .find(|it| it.is_alphabetic())
                .is_some_and(|it| it.is_ascii()),
            pieces: (!rest.is_empty())
                .then(|| Piece::Line(rest.to_owned()))
                .into_iter()
                .collect(),
        }),
        (None, Some(section)) => section.pieces.push(piece),
        (None, None) => {}
    }
}

/// Decides which of the sections called just "Input" or "Output" are examples.
fn settle_bare_titles(sections: &mut [Section]) {
    let is_sample = |it: &Section| {
        matches!(
            it.title,
            Title::Examples | Title::SampleInput | Title::SamplePair
        )
    };
    let first_sample = sections.iter().position(is_sample);
    let has_constraints = sections.iter().any(|it| it.title == Title::Constraints);
    let (mut is_described, mut in_sample) = (false, false);
    // A test's input may read like a sentence, but then its output will hardly be about printing.
    let outputs = sections
        .iter()
        .filter(|it| it.title == Title::Output && it.lines().any(|it| !it.trim().is_empty()));
    let has_only_tests = first_sample.is_none()
        && !has_constraints
        && outputs.clone().count() > 0
        && !outputs.take(2).any(asks_for_output);
    for (at, section) in sections.iter_mut().enumerate() {
        let words = section
            .lines()
            .flat_map(str::split_whitespace)
            .take(9)
            .collect::<Vec<_>>();
        match section.title {
            // Codeforces says above the story where the input comes from.
            Title::Input | Title::Output
                if words.first().is_some_and(|it| it.ends_with(".txt")) =>
            {
                section.title = Title::Story;
            }
            Title::Input | Title::Output
                if words.is_empty() && !is_described && !in_sample && at > 0 =>
            {
                section.title = Title::Story;
            }
            Title::Input => {
                let is_expected = has_constraints || first_sample.is_some_and(|first| at < first);
                let describes = (is_prose(section) && !in_sample) || (is_expected && !is_described);
                in_sample = has_only_tests
                    || !describes
                    || (is_described
                        && first_sample.is_some_and(|first| first < at)
                        && !is_prose(section));
                section.title = if in_sample {
                    Title::SampleInput
                } else {
                    Title::InputFormat
                };
            }
            Title::Output => {
                section.title = if in_sample {
                    Title::SampleOutput
                } else {
                    Title::OutputFormat
                }
            }
            Title::SampleInput => in_sample = true,
            Title::InputFormat | Title::Constraints | Title::Story => in_sample = false,
            _ => {}
        }
        is_described |= section.title == Title::InputFormat;
    }
}

/// Whether a section speaks of an input, rather than being one.
fn is_prose(section: &Section) -> bool {
    const CUES: [&str; 18] = [
        "line",
        "contain",
        "consist",
        "integer",
        "given",
        "input",
        "format",
        "number",
        "follow",
        "string",
        "≤",
        "\\le",
        "<=",
        "与え",
        "入力",
        "주어",
        "줄",
        "строк",
    ];
    let text = section
        .lines()
        .take(40)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    let has_any = |marks: &[&str]| marks.iter().any(|it| text.contains(it));
    // A layout may be pasted with no sentence before it: `A_1 ... A_N`.
    let is_layout = has_any(&["_1 ", "_{1"]) && has_any(&["...", "…", "dots", "⋮", " : "]);
    is_layout || CUES.iter().filter(|cue| text.contains(**cue)).count() >= 2
}

fn asks_for_output(section: &Section) -> bool {
    let text = section
        .lines()
        .take(8)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    let cues = [
        "print",
        "output ",
        "write",
        "display",
        "should",
        "must",
        "for each",
        "line",
        "integer",
        "出力",
        "출력",
        "выведите",
    ];
    cues.iter().any(|cue| text.contains(cue))
}

impl Section {
    fn lines(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Line(text) | Piece::Verbatim(text) => Some(text.as_str()),
            Piece::Heading(_) => None,
        })
    }

    /// The blocks of an example's section: those set apart as verbatim, or else its lines.
    /// In a statement, unlike a file of tests, an explanation may follow them.
    fn blocks(&self, in_statement: bool) -> Vec<String> {
        let verbatim = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Verbatim(text) => Some(tidy(text.lines())),
            _ => None,
        });
        let verbatim: Vec<_> = verbatim.collect();
        if !verbatim.is_empty() {
            return verbatim;
        }
        let is_rule =
            |line: &str| line.len() > 2 && line.trim().chars().all(|it| "-=".contains(it));
        let lines = self
            .lines()
            .skip_while(|line| matches!(line.trim(), "" | "Copy" | "복사") || is_rule(line));
        let mut lines: Vec<_> = lines.collect();
        let explains = in_statement && self.title != Title::SampleInput;
        if explains && lines.first().is_some_and(|it| !is_sentence(it)) {
            let end = lines.iter().position(|it| is_sentence(it));
            lines.truncate(end.unwrap_or(lines.len()));
        }
        vec![tidy(lines.into_iter())]
    }
}

fn is_sentence(line: &str) -> bool {
    let words = line
        .split_whitespace()
        .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    let words = words.count();
    words >= 7
        || (words >= 4 && line.trim_end().ends_with(['.', ':', ',']))
        || line.contains(['。', '、'])
}

/// Lines without the blank ones around them, and without the indent of a Markdown block.
fn tidy<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut lines: Vec<_> = lines.skip_while(|line| line.trim().is_empty()).collect();
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    let is_indented = lines
        .iter()
        .all(|line| line.is_empty() || line.starts_with("    "));
    let lines = lines.iter().map(|line| {
        line.get(if is_indented { 4 } else { 0 }..)
            .unwrap_or_default()
    });
    lines
        .map(|line| line.replace('\u{a0}', " ").trim_end().to_owned() + "\n")
        .collect()
}

fn samples(sections: &[Section], in_statement: bool, joined: &mut Vec<String>) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    let sample = |input: &String, output: Option<&String>| Sample {
        input: input.clone(),
        output: output.cloned(),
    };
    for section in sections {
        let is_verbatim = section
            .pieces
            .iter()
            .any(|it| matches!(it, Piece::Verbatim(_)));
        match section.title {
            Title::SampleInput => samples.extend(
                section
                    .blocks(in_statement)
                    .first()
                    .map(|it| sample(it, None)),
            ),
            Title::SampleOutput => {
                let blocks = section.blocks(in_statement);
                match (
                    samples.last_mut().filter(|it| it.output.is_none()),
                    &blocks[..],
                ) {
                    // A table has both titles first, and then both blocks.
                    (Some(last), [input, output, ..]) if last.input.is_empty() => {
                        *last = sample(input, Some(output))
                    }
                    (Some(last), [output, ..]) => last.output = Some(output.clone()),
                    _ => {}
                }
            }
            Title::Examples | Title::SamplePair if is_verbatim => {
                samples.extend(
                    section
                        .blocks(in_statement)
                        .chunks_exact(2)
                        .map(|it| sample(&it[0], it.get(1))),
                );
            }
            Title::SamplePair => {
                let text = section.blocks(in_statement).concat();
                if let [input, output] = text.split("\n\n").collect::<Vec<_>>()[..] {
                    samples.push(sample(&format!("{input}\n"), Some(&output.to_owned())));
                } else {
                    joined.push(text);
                }
            }
            _ => {}
        }
    }
    // A statement in two languages shows each example twice.
    let mut seen = std::collections::HashSet::new();
    samples.retain(|it| {
        let is_empty = it.input.is_empty() && it.output.as_ref().is_none_or(String::is_empty);
        !is_empty && (!in_statement || seen.insert(it.input.clone()))
    });
    samples
}

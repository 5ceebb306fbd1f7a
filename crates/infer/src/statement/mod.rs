//! A format from a problem's statement.
//!
//! ```text
//! text ─> sentences ─> layout ─> claims ─> facts ─> a shape, which the examples complete
//! ```
//!
//! `text` takes the markup off and finds the sections. `language` has the tokens and formulas of a
//! sentence. `layout` reads which values stand on which lines, `claims` what is said of them, and
//! `facts` keeps what the examples bear out.

mod claims;
mod facts;
mod language;
mod layout;
mod scope;
mod text;

use crate::example::Example;
use crate::finish::finish_for_most;
use crate::fit::fits;
use crate::{InferError, Inference, Input, Warning, inputs, search};
use language::{Sentence, Words};
use scope::Scope;
pub use text::Sample;
use text::{Passage, SectionKind, Sections};

/// The examples that a statement shows, or the tests of a file of pasted Input and Output sections.
/// The text may be plain, Markdown, TeX or HTML.
///
/// ```
/// let samples = judge_infer::samples("Input\n1 2\nOutput\n3\n");
/// assert_eq!(samples[0].input, "1 2\n");
/// assert_eq!(samples[0].output.as_deref(), Some("3\n"));
/// ```
pub fn samples(text: &str) -> Vec<Sample> {
    sections(text).samples
}

/// The most examples with nothing between input and output that are parted, and their most lines.
const MAX_JOINED: usize = 20;
const MAX_JOINED_LINES: usize = 200;

/// An example whose output runs on from its input is parted where the stated layout ends, if
/// that can be in one place only.
fn sections(text: &str) -> Sections {
    let mut sections = Sections::read(text);
    let layout = match sections.joined_samples.is_empty() {
        true => None,
        false => layout::read(&Text::new(sections.passages.clone()), &[]),
    };
    let part = |text: &String| {
        let shape = &layout.as_ref()?.shape;
        let ends = text.match_indices('\n').take(MAX_JOINED_LINES);
        let parts = ends.map(|(at, _)| text.split_at(at + 1));
        let mut fitting = parts.filter(|(input, output)| {
            !input.ends_with("\n\n")
                && !output.is_empty()
                && fits(shape, &Example::new("", input.as_bytes()))
        });
        let (input, output) = fitting.next()?;
        fitting.next().is_none().then(|| Sample {
            input: input.to_owned(),
            output: Some(output.to_owned()),
        })
    };
    let joined = sections.joined_samples.iter().take(MAX_JOINED);
    sections.samples.extend(joined.filter_map(part));
    sections
}

/// No claim is read from the Output section, so each of its promises is quoted.
fn output_promises(passages: &[Passage]) -> impl Iterator<Item = Warning> {
    let sentences = passages.iter().flat_map(|passage| match passage {
        Passage::Paragraph(text) => language::sentences(text, SectionKind::Story),
        Passage::Picture(_) => Vec::new(),
    });
    sentences
        .filter(|it| it.tokens.has("guarantee*|may/can safely? assume"))
        .map(|it| facts::not_understood(&it.text))
}

/// Like [`has_same_shape`](crate::has_same_shape), with the layout that the statement gives, if it can
/// be read. The statement's own examples are not used, so `other` may be one of them.
pub fn has_stated_shape(statement: &str, inputs: &[Input], other: &[u8]) -> bool {
    let examples = inputs::examples(inputs);
    let text = Text::new(Sections::read(statement).passages);
    match layout::read(&text, &examples.iter().collect::<Vec<_>>()) {
        Some(layout) => fits(&layout.shape, &Example::new("", other)),
        None => inputs::has_same_shape(inputs, other),
    }
}

/// A statement's prose and pictures.
#[derive(Default)]
struct Text {
    sentences: Vec<Sentence>,
    /// Those of the Input section, and the others.
    pictures: Vec<Vec<String>>,
    other_pictures: Vec<Vec<String>>,
}

impl Text {
    fn new(passages: Vec<(SectionKind, Passage)>) -> Self {
        let mut text = Self::default();
        // A picture may name a value `|V|`, for the size of a set.
        let pictured = passages.iter().filter_map(|it| match it {
            (SectionKind::Input, Passage::Picture(lines)) => lines.first(),
            _ => None,
        });
        let words: Vec<_> = pictured
            .take(1)
            .flat_map(|it| it.split(' '))
            .map(|it| it.replace('$', ""))
            .collect();
        let sizes: Vec<_> = words
            .iter()
            .filter_map(|it| it.strip_prefix('|')?.strip_suffix('|'))
            .filter(|it| it.len() == 1)
            .collect();
        let unbarred = |line: &String| {
            sizes.iter().fold(line.clone(), |line, it| {
                line.replace(&format!("|{it}|"), it)
                    .replace(&format!("|${it}$|"), it)
            })
        };
        for (role, passage) in passages {
            match passage {
                Passage::Paragraph(paragraph) => text
                    .sentences
                    .extend(language::sentences(&unbarred(&paragraph), role)),
                Passage::Picture(lines) if role == SectionKind::Input => {
                    text.pictures.push(lines.iter().map(unbarred).collect())
                }
                Passage::Picture(lines) => text.other_pictures.push(lines),
            }
        }
        text
    }
}

pub(crate) fn infer(statement: &str, given: &[Input]) -> Result<Inference, InferError> {
    let Sections {
        passages,
        mut samples,
        on_output,
        is_cut,
        ..
    } = sections(statement);
    // A problem's tests often open with the statement's examples, which must not count twice.
    let is_given = |sample: &Sample| {
        given
            .iter()
            .any(|it| it.bytes.trim_ascii() == sample.input.as_bytes().trim_ascii())
    };
    samples.retain(|it| !it.input.is_empty() && !is_given(it));
    let names: Vec<_> = (1..=samples.len())
        .map(|it| format!("example {it} of the statement"))
        .collect();
    let own = samples.iter().zip(&names).map(|(sample, name)| Input {
        name,
        bytes: sample.input.as_bytes(),
    });
    let all: Vec<_> = own.chain(given.iter().copied()).collect();
    let examples = inputs::examples(&all);
    let examples: Vec<_> = examples.iter().collect();
    let text = Text::new(passages);
    if text.sentences.is_empty() && text.pictures.is_empty() && !all.is_empty() {
        return inputs::infer(&all);
    }

    let stated =
        layout::read(&text, &examples).and_then(|it| describe(&text, it, &examples, samples.len()));
    let attached = || {
        let layout = layout::attach(&text, search::shape(&examples)?, &examples);
        let mut inference = describe(&text, layout, &examples, samples.len())?;
        inference.warnings.insert(0, unread("the statement's layout of the input was not understood, so it comes from the examples"));
        Some(inference)
    };
    let mut inference = match stated.or_else(attached) {
        Some(inference) => inference,
        None if all.is_empty() => return Err(InferError::Statement),
        None => {
            let mut inference = inputs::infer(&all)?;
            inference.warnings.insert(
                0,
                unread(
                    "the statement was not understood, so the format comes from the examples alone",
                ),
            );
            inference
        }
    };
    inference.warnings.extend(output_promises(&on_output));
    inference
        .warnings
        .extend(is_cut.then(|| unread("the statement is too long, and only its start was read")));
    inference.warnings.extend(all.is_empty().then(|| Warning {
        kind: "no-example",
        message: "there is no example to check the reading of the statement against".to_owned(),
    }));
    Ok(inference)
}

fn unread(message: &str) -> Warning {
    Warning {
        kind: "statement-not-understood",
        message: message.to_owned(),
    }
}

/// The format of a layout, with all that the statement says of it.
fn describe(
    text: &Text,
    layout: layout::Layout,
    examples: &[&Example],
    samples: usize,
) -> Option<Inference> {
    let scope = Scope::new(layout, examples);
    let claims = claims::claims(&text.sentences, &scope);
    let (shapes, mut warnings) = facts::apply(&scope, claims, &text.sentences, examples, samples);
    let mut reasons = Vec::new();
    let finished = shapes.into_iter().find_map(|it| {
        finish_for_most(it, examples)
            .map_err(|it| reasons.push(it))
            .ok()
    })?;
    warnings.extend(reasons.first().map(|reason| Warning {
        kind: "promise-not-understood",
        message: format!("the statement's conditions are left out, since no input could be drawn with them ({reason})"),
    }));
    let mut inference = inputs::report(finished, examples);
    inference.warnings.splice(0..0, warnings);
    Some(inference)
}

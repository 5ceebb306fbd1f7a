//! A format from inputs alone, and the warnings about inputs that are cut, malformed or oddly spaced.

use crate::example::Example;
use crate::finish::{Finished, finish_for_most};
use crate::fit::fits;
use crate::model::{Kind, Shape};
use crate::{InferError, Inference, Input, LeftOut, Warning, search};

/// The inputs that a warning names before it only counts the rest.
const NAMED: usize = 20;
/// How much of a long test judges show before they cut it.
const CUT_SIZES: std::ops::Range<usize> = 200..2100;

pub(crate) fn infer(inputs: &[Input]) -> Result<Inference, InferError> {
    let examples = examples(inputs);
    let examples: Vec<_> = examples.iter().collect();
    let shape = search::shape(&examples).ok_or(InferError::NoInput)?;
    let is_free = is_free_text(&shape);
    let finished = finish_for_most(shape, &examples).map_err(InferError::NoFormat)?;
    let is_read = |(at, example): (usize, &&Example)| {
        !example.is_cut
            && !example.lines.is_empty()
            && finished.rejected.iter().all(|it| it.0 != at)
    };
    if let Some((at, reason)) = finished.rejected.first()
        && !examples.iter().enumerate().any(is_read)
    {
        return Err(InferError::NoFormat(format!(
            "{}, {reason}",
            examples[*at].name
        )));
    }
    let mut inference = report(finished, &examples);
    inference.warnings.extend(is_free.then(|| Warning {
        kind: "free-text",
        message: "some lines are described only as free text, so inputs drawn for them may be invalid".to_owned(),
    }));
    Ok(inference)
}

/// Whether `other` has the shape of `inputs`: their lines and counts, with numbers where they have
/// numbers, whatever its values. A shape with free text in it tells nothing, and never matches.
pub fn has_same_shape(inputs: &[Input], other: &[u8]) -> bool {
    let examples = examples(inputs);
    let shape = search::shape(&examples.iter().collect::<Vec<_>>());
    shape.is_some_and(|it| !is_free_text(&it) && fits(&it, &Example::new("", other)))
}

fn is_free_text(shape: &Shape) -> bool {
    shape
        .fields
        .iter()
        .any(|field| matches!(field.kind, Some(Kind::Text { .. })))
}

/// The inputs as examples. One that ends in `...` is taken as cut, unless that may be its own text.
pub(crate) fn examples<'a>(inputs: &[Input<'a>]) -> Vec<Example<'a>> {
    let examples: Vec<_> = inputs
        .iter()
        .map(|it| Example::new(it.name, it.bytes))
        .collect();
    let ends_in_dots = |bytes: &[u8]| {
        bytes.trim_ascii_end().ends_with(b"...") || bytes.trim_ascii_end().ends_with("…".as_bytes())
    };
    let has_dots = |example: &Example| {
        let text = example.bytes.trim_ascii_end();
        let text = &text[..text.len() - if ends_in_dots(text) { 3 } else { 0 }];
        text.windows(2).any(|pair| pair == b"..") || text.ends_with(b".")
    };
    // Grids and prose have dots of their own. There a cut shows in the size of the test, and in a
    // last line that is not as long as the one before it.
    let are_dots_usual =
        examples.iter().any(|it| ends_in_dots(it.bytes)) && examples.iter().any(has_dots);
    let is_cut = |example: &Example| match &example.lines[..] {
        _ if !ends_in_dots(example.bytes) => false,
        _ if !are_dots_usual => true,
        [.., before, last]
            if before.text.len() == last.text.len()
                && last.width == 1
                && before.width == 1
                && last.text.len() > 3 =>
        {
            false
        }
        _ => CUT_SIZES.contains(&example.bytes.len()),
    };
    let cut = |example: Example<'a>| {
        example
            .before_cut()
            .filter(|_| is_cut(&example))
            .unwrap_or(example)
    };
    examples.into_iter().map(cut).collect()
}

/// The format, with the inputs that were left out or oddly spaced.
pub(crate) fn report(finished: Finished, examples: &[&Example]) -> Inference {
    let (mut left_out, mut warnings) = (Vec::new(), Vec::new());
    let (mut cut, mut spaced, mut first_oddity) = (Vec::new(), Vec::new(), None);
    let mut rejected = finished.rejected.into_iter().peekable();
    for (at, example) in examples.iter().enumerate() {
        let name = example.name.to_owned();
        if example.is_cut {
            cut.push(example.name);
            let reason = "it is cut short".to_owned();
            left_out.push(LeftOut { name, reason });
        } else if let Some((_, reason)) = rejected.next_if(|it| it.0 == at) {
            let reason = if example.lines.is_empty() {
                "it is empty".to_owned()
            } else {
                reason
            };
            let message = format!("{name} was left out: {reason}");
            warnings.push(Warning {
                kind: "left-out",
                message,
            });
            left_out.push(LeftOut { name, reason });
        } else if let Err(error) = finished.format.validate(example.bytes) {
            spaced.push(example.name);
            first_oddity.get_or_insert_with(|| format!("line {} of {name}: {error}", error.line()));
        }
    }
    warnings.extend((!cut.is_empty()).then(|| Warning {
        kind: "left-out",
        message: format!(
            "left out as cut short, though the values before the cut count toward the ranges: {}",
            list(&cut)
        ),
    }));
    warnings.extend(first_oddity.map(|oddity| Warning {
        kind: "spacing",
        message: format!("read in spite of odd spacing ({oddity}): {}", list(&spaced)),
    }));
    Inference {
        format: finished.text,
        left_out,
        warnings,
    }
}

fn list(names: &[&str]) -> String {
    match names.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

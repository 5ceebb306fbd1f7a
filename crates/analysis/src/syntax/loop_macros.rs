//! Loops that C and C++ sources write as macros, such as `rep(i, n)`.
//!
//! A grammar takes `rep(i, n) x++;` for a broken call. So the parser is given
//! `while(rep(i, n)) x++;`, and its offsets are then turned back into those of the source.

use std::collections::HashSet;
use std::ops::Range;

use super::words;

const OPENING: &str = "while(";

/// A source as the parser is to see it.
#[derive(Default)]
pub(super) struct Rewritten {
    pub(super) text: String,
    /// Each part of `text` that was put in, with the offset in the source that it stands at.
    insertions: Vec<(Range<usize>, usize)>,
}

impl Rewritten {
    pub(super) fn verbatim(source: &str) -> Self {
        Self {
            text: source.to_owned(),
            insertions: Vec::new(),
        }
    }

    pub(super) fn with_loops(source: &str) -> Self {
        let (directives, code): (Vec<_>, Vec<_>) =
            logical_lines(source).partition(|(_, line)| line.trim_start().starts_with('#'));
        let loops = counting_loops(&directives);
        let mut places = Vec::new();
        for (start, line) in code {
            for (at, _) in words(line).filter(|(_, word)| loops.contains(word)) {
                if let Some(length) = head_length(&line[at..]) {
                    places.extend([(start + at, OPENING), (start + at + length, ")")]);
                }
            }
        }
        places.sort_unstable();
        let (mut rewritten, mut copied) = (Self::default(), 0);
        for (place, addition) in places {
            rewritten.text.push_str(&source[copied..place]);
            let start = rewritten.text.len();
            rewritten.text.push_str(addition);
            rewritten
                .insertions
                .push((start..rewritten.text.len(), place));
            copied = place;
        }
        rewritten.text.push_str(&source[copied..]);
        rewritten
    }

    pub(super) fn in_source(&self, offset: usize) -> usize {
        self.last_insertion(offset).map_or(offset, |(part, place)| {
            place + offset.saturating_sub(part.end)
        })
    }

    /// Whether the name of a loop's macro starts here.
    pub(super) fn is_head(&self, offset: usize) -> bool {
        self.last_insertion(offset)
            .is_some_and(|(part, _)| part.end == offset && part.len() == OPENING.len())
    }

    fn last_insertion(&self, offset: usize) -> Option<&(Range<usize>, usize)> {
        let after = self
            .insertions
            .partition_point(|(part, _)| part.start <= offset);
        self.insertions[..after].last()
    }
}

/// Each with its offset. A backslash joins a line to the next.
fn logical_lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = source
        .match_indices('\n')
        .map(|(at, _)| at)
        .filter(|&at| !source[..at].ends_with('\\'));
    let mut next = 0;
    ends.chain([source.len()]).map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, &source[start..end])
    })
}

/// The macros that stand for the head of a three-part `for`, or for an earlier such macro.
fn counting_loops<'a>(directives: &[(usize, &'a str)]) -> HashSet<&'a str> {
    let mut loops = HashSet::new();
    for (_, line) in directives {
        let line = line.split("//").next().unwrap_or_default().trim_end();
        let mut words = words(line).map(|(_, word)| word);
        if let (Some("define"), Some(name)) = (words.next(), words.next())
            && line.ends_with(')')
            && words.any(|word| (word == "for" && line.contains(';')) || loops.contains(word))
        {
            loops.insert(name);
        }
    }
    loops
}

/// The length of the `name(...)` that `text` starts with, unless it is a whole statement.
fn head_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 400;
    let (_, name) = words(text).next()?;
    if !text[name.len()..].trim_start().starts_with('(') {
        return None;
    }
    let mut depth = 0;
    let close = text.bytes().take(LONGEST).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    })?;
    (!text[close + 1..].trim_start().starts_with(';')).then_some(close + 1)
}

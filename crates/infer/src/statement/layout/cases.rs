//! Several cases in one input, where the statement describes just one.

use super::choices::Choices;
use super::{Layout, Noun, Symbol};
use crate::example::Example;
use crate::expr::Expr;
use crate::model::{Node, Rounds};
use crate::statement::language::{Sentence, Words};
use crate::statement::text::SectionKind;

/// What statements call the parts of an input that are solved apart.
pub(crate) const CASE: &str = "test/input case/cases|data set/sets|testcase*|dataset*|case/cases|scenario*|instance/instances";
/// How they speak of a closing line.
pub(super) const END: &str = "end of the? input/file|terminat*|eof|ends with/when|input ends|last dataset/test/case/data|ends";

pub(super) struct Cases {
    /// The statement says that there are several, or how the input ends.
    pub are_several: bool,
    closing: Option<String>,
}

impl Cases {
    pub(super) fn new(sentences: &[Sentence], examples: &[&Example]) -> Self {
        let mut about_input = sentences
            .iter()
            .filter(|it| it.role != SectionKind::Story)
            .map(|it| &it.tokens[..]);
        let has_end = about_input.clone().any(|it| it.has(END));
        let are_several =
            about_input.any(|it| it.has(CASE) && !it.has("single/one test/dataset/data/case"));
        let mut last_lines = examples.iter().filter(|it| !it.is_cut).map(|it| {
            let words = it.lines.last()?.words().map(String::from_utf8_lossy);
            Some(words.collect::<Vec<_>>().join(" "))
        });
        let closing = last_lines
            .next()
            .flatten()
            .filter(|first| last_lines.all(|it| it.as_ref() == Some(first)));
        let is_marker = |line: &String| {
            let is_zeros = line.split(' ').all(|it| matches!(it, "0" | "-1" | "0.0"));
            is_zeros
                || (has_end
                    && !line.contains(|it: char| it.is_ascii_digit() || it == ' ')
                    && sentences.iter().any(|it| it.text.contains(line.as_str())))
        };
        Self {
            are_several: are_several || has_end,
            closing: closing.filter(is_marker),
        }
    }

    /// Repeats the whole layout, if the statement has several cases.
    pub(super) fn wrap(&self, layout: &mut Layout, choices: &mut Choices) {
        if !self.are_several {
            return;
        }
        let option = choices.pick(3 + usize::from(self.closing.is_some()))
            + usize::from(self.closing.is_none());
        let body = std::mem::take(&mut layout.shape.root);
        layout.shape.root = match option {
            0 => vec![Node::repeat(Rounds::until(self.closing.clone()), body)],
            1 => body,
            2 => {
                let symbol = Symbol {
                    noun: Noun::Integer,
                    ..Symbol::default()
                };
                let count = layout.add(symbol, None);
                vec![
                    Node::line([count]),
                    Node::repeat(Rounds::Count(Expr::Field(count)), body),
                ]
            }
            _ => vec![Node::repeat(Rounds::until(None), body)],
        };
    }

    /// Lines that nothing counts go up to the closing line, or to the end.
    pub(super) fn uncounted(&self) -> Rounds {
        Rounds::until(self.closing.clone())
    }
}

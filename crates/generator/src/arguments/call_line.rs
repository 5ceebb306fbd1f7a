//! The line `call name(argument, ...)`, which is taken out of a format before the rest is parsed.

use judge_syntax::FormatError;
use judge_value::Value as Literal;

use super::fields::Places;
use super::template::{CONVERSIONS, Sequence, Template};
use crate::syntax::{Origin, Syntax};

const MAX_DEPTH: usize = 16;

pub(crate) struct CallLine<'t> {
    pub(super) function: &'t str,
    pub(super) origin: Origin,
    /// The whole format, and the offset of the line's opening parenthesis.
    text: &'t str,
    opening: usize,
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of the statement that `text` starts with.
fn statement_length(text: &str) -> usize {
    let (mut quote, mut is_escaped) = (None, false);
    let is_end = |letter: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        match quote {
            Some(_) if letter == '\\' && !was_escaped => is_escaped = true,
            Some(open) if letter == open && !was_escaped => quote = None,
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            _ => {}
        }
        letter == '\n' || letter == '\r' || quote.is_none() && (letter == ';' || letter == '#')
    };
    text.find(is_end).unwrap_or(text.len())
}

impl<'t> CallLine<'t> {
    /// The first such line. No other line of a format is two names and a parenthesis.
    pub(crate) fn find(text: &'t str) -> Option<Self> {
        let mut start = 0;
        while let Some(rest) = text.get(start..).filter(|rest| rest.contains("call")) {
            let end = start + statement_length(rest);
            let statement = text[start..end].trim_start_matches([' ', '\t', '\u{feff}']);
            let named = statement.strip_prefix("call ").map(str::trim_start);
            if let Some((function, after)) = named.and_then(|it| it.split_once('('))
                && judge_value::is_function_name(function.trim_end())
            {
                let span = end - statement.len()..end;
                let line = text[..start].matches('\n').count() + 1;
                return Some(Self {
                    function: function.trim_end(),
                    origin: Origin { span, line },
                    text,
                    opening: end - after.len() - 1,
                });
            }
            let comment = text[end..]
                .strip_prefix('#')
                .map(|it| it.find(['\n', '\r']).unwrap_or(it.len()));
            start = end + 1 + comment.unwrap_or(0);
        }
        None
    }

    /// The format with spaces in place of this line, so that nothing else moves.
    pub(crate) fn rest_of_format(&self) -> String {
        let (mut text, span) = (self.text.to_owned(), self.origin.span.clone());
        text.replace_range(span.clone(), &" ".repeat(span.len()));
        text
    }

    pub(super) fn templates(
        &self,
        syntax: &Syntax,
        places: &Places,
    ) -> Result<Vec<Template>, FormatError> {
        let mut parser = Parser {
            text: &self.text[..self.origin.span.end],
            at: self.opening + 1,
            syntax,
            places,
        };
        let templates = parser.list(")", 0)?;
        match parser.rest().is_empty() {
            true => Ok(templates),
            false => Err(parser.mistake(
                parser.text.len() - parser.at,
                "expected the end of the line",
            )),
        }
    }
}

struct Parser<'p> {
    text: &'p str,
    at: usize,
    syntax: &'p Syntax,
    places: &'p Places,
}

impl<'p> Parser<'p> {
    fn rest(&mut self) -> &'p str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }

    fn mistake(&self, length: usize, message: impl Into<String>) -> FormatError {
        FormatError::new(&(self.at..self.at + length), message)
    }

    fn list(&mut self, closing: &str, depth: usize) -> Result<Vec<Template>, FormatError> {
        let mut parts = Vec::new();
        while !self.take(closing) {
            if depth > MAX_DEPTH {
                return Err(self.mistake(
                    0,
                    format!("an argument may be nested {MAX_DEPTH} deep at most"),
                ));
            }
            parts.push(self.template(depth + 1)?);
            if !self.take(",") && !self.rest().starts_with(closing) {
                return Err(self.mistake(0, format!("expected `,` or `{closing}`")));
            }
        }
        Ok(parts)
    }

    fn template(&mut self, depth: usize) -> Result<Template, FormatError> {
        for (opening, closing, sequence) in
            [("(", ")", Sequence::Tuple), ("[", "]", Sequence::List)]
        {
            if self.take(opening) {
                return Ok(Template::Group(sequence, self.list(closing, depth)?));
            }
        }
        let rest = self.rest();
        let length = match rest.strip_prefix('"') {
            Some(inner) => inner.find('"').map_or(rest.len(), |end| end + 2),
            None => rest
                .find(|it| !is_in_name(it) && !"-.".contains(it))
                .unwrap_or(rest.len()),
        };
        let word = &rest[..length];
        let unknown = self.mistake(
            length,
            match word {
                "" => "expected an argument".into(),
                _ => format!("`{word}` is no value of this format"),
            },
        );
        self.at += length;
        if !self.take("(") {
            let name = self.places.find(self.syntax, word).map(Template::Name);
            return name
                .or(Literal::parse(word).ok().map(Template::Constant))
                .ok_or(unknown);
        }
        let mut parts = self.list(")", depth)?;
        let conversion = CONVERSIONS.iter().find(|(name, _)| *name == word);
        match (word, conversion, parts.len()) {
            ("zip" | "rows", _, 1..) => {
                let sequence = if word == "zip" { Sequence::Tuple } else { Sequence::List };
                Ok(self.places.zip(self.syntax, sequence, parts))
            }
            (_, Some((_, conversion)), 1) => Ok(Template::Convert(*conversion, Box::new(parts.remove(0)))),
            _ => Err(FormatError::new(&unknown.span(), format!("`{word}` cannot make an argument of these"))
                .with_help("`zip` and `rows` join arrays; `tuple`, `tuples`, `set`, `dict`, `list`, `bool` and `str` take one value")),
        }
    }
}

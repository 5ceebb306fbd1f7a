//! The input of a function: its arguments, with or without its name.

use crate::parse::{LiteralError, Parser};
use crate::value::{Types, Value};

/// What a function is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// The function, if the text names it.
    pub function: Option<String>,
    /// In order.
    pub arguments: Vec<Value>,
}

/// Whether a function could have this name. Such a name is safe to put into generated code.
pub fn is_function_name(name: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphabetic() || letter == '_';
    name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit())
}

impl Call {
    /// Reads `name(argument, ...)`, or else an argument on each line. Such arguments may also be
    /// written as a statement's example has them: `nums = [2, 7], target = 9`.
    pub fn parse(text: &str) -> Result<Self, LiteralError> {
        let mut parser = Parser::new(text);
        let mut ahead = parser.clone();
        let name = ahead.name();
        let is_value = matches!(name, "set" | "frozenset" | "float");
        if is_function_name(name)
            && !is_value
            && ahead.rest().trim_start_matches(' ').starts_with('(')
        {
            ahead.take("(");
            return Ok(Self {
                function: Some(name.to_owned()),
                arguments: in_parentheses(&mut ahead)?,
            });
        }
        let mut arguments = Vec::new();
        while !parser.is_done() {
            skip_label(&mut parser);
            arguments.push(parser.value(0)?);
            if !parser.skip_spacing() && !parser.take(",") && !parser.is_done() {
                return Err(parser.mistake("expected one argument on each line"));
            }
        }
        Ok(Self {
            function: None,
            arguments,
        })
    }

    /// The text that [`Call::parse`] reads back.
    pub fn text(&self) -> String {
        match &self.function {
            Some(name) => self.abridged(name, Types::Python, usize::MAX) + "\n",
            None => self.arguments.iter().map(|it| format!("{it}\n")).collect(),
        }
    }

    /// The call of `function` as source code has it, with each argument cut after `most` bytes.
    pub fn abridged(&self, function: &str, types: Types, most: usize) -> String {
        let arguments = self.arguments.iter().map(|it| it.abridged(types, most));
        format!("{function}({})", Vec::from_iter(arguments).join(", "))
    }
}

fn in_parentheses(parser: &mut Parser<'_>) -> Result<Vec<Value>, LiteralError> {
    let mut arguments = Vec::new();
    while !parser.take(")") {
        // Students name their parameters as they like, and most languages have only positions.
        if skip_label(&mut parser.clone()) {
            return Err(parser.mistake("give the arguments in order, without their names"));
        }
        arguments.push(parser.value(0)?);
        if !parser.take(",") && !parser.rest().starts_with(')') {
            return Err(parser.mistake("expected `,` or `)`"));
        }
    }
    parser.take(";");
    match parser.is_done() {
        true => Ok(arguments),
        false => Err(parser.mistake("expected one call, but more follows")),
    }
}

/// Skips `name =`, and says whether it was there.
fn skip_label(parser: &mut Parser<'_>) -> bool {
    let start = parser.at;
    let found = is_function_name(parser.name()) && parser.take("=");
    parser.at = if found { parser.at } else { start };
    found
}

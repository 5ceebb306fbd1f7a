//! The templates of the pages and of the XML. Every value that they print is escaped.

use judge_grading::show_mark;
use judge_problem::Verdict;
use minijinja::value::ViaDeserialize;
use minijinja::{AutoEscape, Environment, Value, escape_formatter};

use super::unwritable;
use crate::report::{markup, words};
use crate::status::Result;

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("templates/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "class.css",
    "class.html",
    "class.js",
    "class-keys.js",
    "class-print.js",
    "junit.xml",
    "keep-view.js",
    "navigation.js.jinja",
    "print.css",
    "print.js",
    "review.css",
    "review.js",
    "review-bar.html",
    "review-tests.html",
    "student.css",
    "similarity.css",
    "similarity.html",
    "similarity-pair.html",
    "student.html",
    "student.js",
    "style.css",
    "view.js",
];

pub(super) struct Templates(Environment<'static>);

impl Templates {
    pub(super) fn new() -> Result<Self> {
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_keep_trailing_newline(true);
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        // XML cannot hold control codes at all, and in a page they would hide or reorder text.
        environment.set_formatter(|out, state, value| match value.as_str() {
            Some(text) if !value.is_safe() => out.write_str(&markup(text)).map_err(Into::into),
            _ => escape_formatter(out, state, value),
        });
        environment.add_filter("mark", |mark: Option<f64>| {
            mark.map_or("–".into(), show_mark)
        });
        environment.add_filter("count", |count: u64, noun: &str| words::count(count, noun));
        environment.add_filter("words", |verdict: ViaDeserialize<Verdict>| verdict.words());
        environment.add_filter("first_lines", first_lines);
        for &(name, text) in FILES {
            environment
                .add_template(name, text)
                .map_err(unwritable(name))?;
        }
        Ok(Self(environment))
    }

    pub(super) fn render(&self, name: &str, values: Value) -> Result<String> {
        self.0
            .get_template(name)
            .and_then(|template| template.render(values))
            .map_err(unwritable(name))
    }
}

/// The first lines of a text, each cut to fit a list.
fn first_lines(text: &str) -> String {
    const LINES: usize = 4;
    const LETTERS: usize = 40;
    let cut = |line: &str| match line.char_indices().nth(LETTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines = Vec::from_iter(text.trim_end().lines().take(LINES + 1).map(cut));
    if lines.len() > LINES {
        lines.splice(LINES - 1.., ["…".to_owned()]);
    }
    lines.join("\n")
}

//! The templates of the pages and of the XML. Every value that they print is escaped.

use judge_grading::show_mark;
use judge_problem::Verdict;
use minijinja::value::ViaDeserialize;
use minijinja::{AutoEscape, Environment, Value, escape_formatter};

use super::phrases::one_line;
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
    "junit.xml",
    "print.css",
    "print.js",
    "review-bar.html",
    "review-tests.html",
    "student.html",
    "style.css",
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
        environment.add_filter("one_line", one_line);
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

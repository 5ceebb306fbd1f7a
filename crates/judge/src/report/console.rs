//! The two output streams. Results go to standard output, and everything else to standard error.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anstream::ColorChoice;
use judge_engine::runner::Isolation;
use judge_engine::{Event, Sink, Warning};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::progress::Progress;
use super::style::{WARY, paint};
use super::{Location, block, json, mistake};
use crate::cli::{Color, OutputFlags};
use crate::status::{Result, Status, Stop};

/// Text is printed as it is given, so users' text must be escaped first.
pub(crate) struct Console {
    /// The keys of the JSON document so far, if that is what was asked for.
    document: Option<RefCell<Map<String, Value>>>,
    /// More of its keys, with their values as text.
    long_values: RefCell<Vec<(&'static str, String)>>,
    quiet: bool,
    shows_locations: bool,
    progress: Arc<Progress>,
    /// Those shown so far, if a JSON document is to hold them.
    warnings: Option<Arc<Mutex<Vec<Warning>>>>,
    /// The first failure to write a result.
    trouble: RefCell<Option<io::Error>>,
}

impl Console {
    pub(crate) fn new(flags: &OutputFlags) -> Self {
        match flags.color {
            Color::Auto => ColorChoice::Auto,
            Color::Always => ColorChoice::Always,
            Color::Never => ColorChoice::Never,
        }
        .write_global();
        Self {
            document: flags.json.then(RefCell::default),
            long_values: RefCell::default(),
            quiet: flags.quiet,
            shows_locations: flags.locations,
            progress: Arc::default(),
            warnings: flags.json.then(Arc::default),
            trouble: RefCell::default(),
        }
    }

    /// Where the engine's events go.
    pub(crate) fn sink(&self) -> Sink {
        let progress = Arc::clone(&self.progress);
        let warnings = self.warnings.clone();
        let shows_bar = !self.quiet && io::stderr().is_terminal();
        Arc::new(move |event| match event {
            Event::Began { phase, steps } if shows_bar => progress.begin(phase, steps),
            Event::Advanced(steps) if shows_bar => progress.advance(steps),
            Event::Warning(warning) => {
                progress.aside(|| show(&warning));
                if let Some(warnings) = &warnings {
                    warnings.lock().push(warning);
                }
            }
            Event::Began { .. } | Event::Advanced(_) => {}
        })
    }

    pub(crate) fn is_json(&self) -> bool {
        self.document.is_some()
    }

    /// Adds the keys of an object to the JSON document. It is built only if it will be printed.
    pub(crate) fn record(&self, keys: impl FnOnce() -> Value) {
        if let Some(document) = &self.document
            && let Value::Object(keys) = keys()
        {
            document.borrow_mut().extend(keys);
        }
    }

    /// Adds a key whose value would take too much memory as a tree.
    pub(crate) fn record_long(
        &self,
        key: &'static str,
        value: &impl Serialize,
    ) -> serde_json::Result<()> {
        if let Some(document) = &self.document {
            let text = json::without_control_codes(&serde_json::to_string(value)?);
            document.borrow_mut().shift_remove(key);
            self.long_values.borrow_mut().push((key, text));
        }
        Ok(())
    }

    /// Prints a result that `--quiet` leaves out.
    pub(crate) fn say(&self, text: impl Display) {
        if !self.quiet {
            self.insist(text);
        }
    }

    /// Prints a failure, which `--quiet` keeps.
    pub(crate) fn insist(&self, text: impl Display) {
        if !self.is_json() {
            self.pause();
            self.note_trouble(anstream::stdout().write_all(format!("{text}\n").as_bytes()));
        }
    }

    /// Prints data byte for byte, unless it goes to a terminal, which gets it escaped.
    pub(crate) fn data(&self, bytes: &[u8]) {
        if !self.is_json() {
            self.pause();
            self.note_trouble(write_data(io::stdout(), bytes));
        }
    }

    /// Passes on what a program printed on its standard error.
    pub(crate) fn side_data(&self, bytes: &[u8]) {
        if !self.is_json() {
            let _ = write_data(io::stderr(), bytes);
        }
    }

    /// Prints to standard error, beside data that must stay clean.
    pub(crate) fn remark(&self, text: impl Display) {
        if !self.is_json() {
            self.progress.aside(|| to_stderr(text));
        }
    }

    /// Shows a warning, and adds it to the JSON document.
    pub(crate) fn report(&self, warning: Warning) {
        self.sink()(Event::Warning(warning));
    }

    /// Takes the progress bar away until the next phase.
    pub(crate) fn pause(&self) {
        self.progress.end();
    }

    /// Shows an error that does not end the command.
    pub(crate) fn complain(&self, stop: &Stop) {
        self.remark(mistake::render(stop));
        self.locate(Location::of_stop(stop).as_ref());
    }

    /// Tells an editor where an error is. The JSON document gets the first such place.
    pub(crate) fn locate(&self, location: Option<&Location>) {
        let Some(location) = location else { return };
        if let Some(document) = &self.document {
            let mut keys = document.borrow_mut();
            keys.entry("location").or_insert_with(|| json!(location));
        } else if self.shows_locations {
            self.remark(location);
        }
    }

    /// Prints the error, if there is one, or the JSON document, and gives the final status.
    pub(crate) fn finish(
        &self,
        mut outcome: Result<Status>,
        isolation: impl FnOnce() -> Isolation,
    ) -> Status {
        self.pause();
        if let (Some(error), Ok(_)) = (self.trouble.take(), &outcome) {
            outcome = Err(Stop::undecided(format!(
                "cannot write to standard output: {error}"
            )));
        }
        let status = outcome.as_ref().map_or_else(Stop::status, |status| *status);
        let Some(keys) = &self.document else {
            if let Err(stop) = &outcome {
                self.complain(stop);
            }
            return status;
        };
        // The place of the error that ended the command goes before any other.
        if let Some(location) = outcome.as_ref().err().and_then(Location::of_stop) {
            self.record(|| json!({ "location": location }));
        }
        let error = outcome
            .err()
            .filter(|_| status != Status::Interrupted)
            .map(|stop| stop.to_string());
        let mut document = json!({
            "schema": json::SCHEMA,
            "status": status.name(),
            "error": error,
            "location": null,
            "sandbox": isolation(),
            "warnings": self.warnings.as_ref().map(|it| it.lock().clone()),
        });
        if let Value::Object(document) = &mut document {
            document.extend(keys.take());
        }
        let mut text = json::to_text(&document);
        for (key, value) in self.long_values.take() {
            text.truncate(text.len() - "\n}\n".len());
            text.extend([",\n  \"", key, "\": ", &value, "\n}\n"]);
        }
        self.note_trouble(io::stdout().write_all(text.as_bytes()));
        if self.trouble.take().is_some() {
            status.max(Status::Undecided)
        } else {
            status
        }
    }

    /// A reader that has gone, as `head` does, is no trouble. A full disk is.
    fn note_trouble(&self, written: io::Result<()>) {
        if let Some(error) = written
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            self.trouble.borrow_mut().get_or_insert(error);
        }
    }
}

fn write_data(mut stream: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    if stream.is_terminal() {
        let ending = if bytes.last().is_none_or(|&last| last == b'\n') {
            ""
        } else {
            "\n"
        };
        write!(stream, "{}{ending}", block(bytes))?;
    } else {
        stream.write_all(bytes)?;
    }
    stream.flush()
}

fn show(warning: &Warning) {
    to_stderr(format_args!(
        "{}: {}",
        paint(WARY.bold(), "warning"),
        block(&warning.message)
    ));
}

/// There is nowhere left to report a failure to write here.
fn to_stderr(text: impl Display) {
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

//! The command as it was typed, from which the command that repeats a failure is made.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// Flags that change only how a result is shown or kept, and not the result.
const INCIDENTAL: [&str; 7] = [
    "--json",
    "--locations",
    "--quiet",
    "--color",
    "--jobs",
    "--save",
    "--watch",
];

#[derive(Clone, Default)]
pub(crate) struct Invocation {
    command: String,
    file: Option<String>,
    flags: Vec<(String, Option<String>)>,
}

impl Invocation {
    pub(crate) fn new(root: &Command, matches: &ArgMatches) -> Self {
        let Some((name, matches)) = matches.subcommand() else {
            return Self::default();
        };
        let mut invocation = Self {
            command: name.to_owned(),
            ..Self::default()
        };
        for arg in root
            .find_subcommand(name)
            .into_iter()
            .flat_map(Command::get_arguments)
        {
            let id = arg.get_id().as_str();
            let typed = matches.try_contains_id(id).is_ok()
                && matches.value_source(id) == Some(ValueSource::CommandLine);
            let Some(long) = arg.get_long().filter(|_| typed) else {
                continue;
            };
            let flag = if long == "problem" {
                "-p".to_owned()
            } else {
                format!("--{long}")
            };
            for value in matches.get_raw(id).into_iter().flatten() {
                let value = arg.get_action().takes_values().then(|| quote(value));
                invocation.flags.push((flag.clone(), value));
            }
        }
        invocation.without(&INCIDENTAL)
    }

    /// The same command, on this one program.
    pub(crate) fn on(&self, file: &Path) -> Self {
        let dashed = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        let file = if dashed {
            Path::new(".").join(file)
        } else {
            file.to_owned()
        };
        Self {
            file: Some(quote(file.as_os_str())),
            ..self.clone()
        }
    }

    pub(crate) fn without(mut self, flags: &[&str]) -> Self {
        self.flags
            .retain(|(flag, _)| !flags.contains(&flag.as_str()));
        self
    }

    /// Adds a flag that has no value.
    pub(crate) fn with_switch(self, flag: &str) -> Self {
        let mut changed = self.without(&[flag]);
        changed.flags.push((flag.to_owned(), None));
        changed
    }

    /// Sets a flag, in place of any value that it had.
    pub(crate) fn with(self, flag: &str, value: impl AsRef<OsStr>) -> Self {
        let mut changed = self.without(&[flag]);
        changed
            .flags
            .push((flag.to_owned(), Some(quote(value.as_ref()))));
        changed
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "judge {}", self.command)?;
        if let Some(file) = &self.file {
            write!(out, " {file}")?;
        }
        self.flags.iter().try_for_each(|(flag, value)| match value {
            Some(value) if value.trim_start_matches(['\'', '$']).starts_with('-') => {
                write!(out, " {flag}={value}")
            }
            Some(value) => write!(out, " {flag} {value}"),
            None => write!(out, " {flag}"),
        })
    }
}

/// One word of a shell command, safe to paste and safe to show.
fn quote(word: &OsStr) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+./:,@%".contains(letter);
    match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if super::inline(text) == text => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_shell_reads_each_quoted_word_back() {
        let words: [&[u8]; 7] = [
            b"a.cpp",
            b"",
            b"it's $(x) `y` !z",
            "풀이 #1.py".as_bytes(),
            b"a\nb",
            b"\x1b[31m'",
            b"\xff\\",
        ];
        for word in words {
            let quoted = quote(OsStr::from_bytes(word));
            assert!(!quoted.contains(char::is_control), "{quoted}");
            let echo = std::process::Command::new("bash")
                .arg("-c")
                .arg(format!("printf %s {quoted}"))
                .output();
            assert_eq!(echo.unwrap().stdout, word);
        }
    }
}

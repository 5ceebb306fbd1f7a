//! One `[languages.NAME]` table, and how it changes a language.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use judge_sandbox::Bytes;
use serde::Deserialize;

use super::allowance::{AllowanceSettings, MOST_EXTRA};
use super::template::{OneOrMany, Template, TemplateWord};
use super::{Family, Language, Retry, WarmHost};

/// One `[languages.NAME]` table of `judge.toml`. A key that is left out keeps its built-in value.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    pub(super) like: Option<String>,
    family: Option<Family>,
    aliases: Option<Vec<String>>,
    pub(super) extensions: Option<OneOrMany>,
    headers: Option<OneOrMany>,
    tool: Option<OneOrMany>,
    install: Option<String>,
    paths: Option<Vec<PathBuf>>,
    flags: Option<OneOrMany>,
    fallback_flags: Option<OneOrMany>,
    fallback_signs: Option<Vec<String>>,
    retries: Option<Vec<Retry>>,
    static_flags: Option<OneOrMany>,
    run_flags: Option<OneOrMany>,
    compile: Option<OneOrMany>,
    link: Option<OneOrMany>,
    run: Option<OneOrMany>,
    env: Option<BTreeMap<String, String>>,
    time: Option<AllowanceSettings>,
    memory: Option<AllowanceSettings>,
    overhead: Option<u32>,
    compile_time: Option<f64>,
    compile_memory: Option<u32>,
    processes: Option<bool>,
    warm: Option<WarmHost>,
    sample: Option<String>,
}

impl LanguageSettings {
    /// With `flags`, leaves no retries but those that the table itself gives.
    pub(super) fn drop_retries(&mut self) {
        if self.flags.is_some() {
            self.retries.get_or_insert_default();
        }
    }

    /// Changes `language`, or says which key is wrong.
    pub(super) fn apply(mut self, language: &mut Language) -> Result<(), String> {
        let starts = [&self.run, &self.flags, &self.run_flags];
        language.own_start |= starts.iter().any(|key| key.is_some()) || self.env.is_some();
        self.apply_flags(language)?;
        self.apply_commands(language)?;
        self.apply_limits(language)?;
        let extensions = |list: OneOrMany| {
            let list = list.into_list().into_iter();
            list.map(|item| item.trim_start_matches('.').to_lowercase())
                .collect()
        };
        replace(&mut language.extensions, self.extensions.map(extensions));
        replace(&mut language.headers, self.headers.map(extensions));
        replace(&mut language.aliases, self.aliases);
        replace(&mut language.fallback_signs, self.fallback_signs);
        replace(&mut language.family, self.family);
        replace(&mut language.paths, self.paths);
        replace(&mut language.processes, self.processes);
        replace(&mut language.warm, self.warm);
        replace(&mut language.install, self.install.map(Some));
        replace(&mut language.sample, self.sample.map(Some));
        for (name, value) in self.env.unwrap_or_default() {
            if name.is_empty() || name.contains(['=', '\0']) {
                return Err(format!("`env`: {name:?} cannot name a variable"));
            }
            let value = TemplateWord::parse(&value).map_err(in_key("env"))?;
            language.env.insert(name, value);
        }
        check(language)
    }

    fn apply_flags(&mut self, language: &mut Language) -> Result<(), String> {
        if self.flags.is_some() {
            language.own_flags = true;
            // Whoever sets a standard means that one.
            language.fallback_flags.clear();
            let sets_standard = |flag: &String| flag.starts_with("-std=");
            language
                .retries
                .retain(|retry| !retry.flags.iter().any(sets_standard));
        }
        replace(&mut language.retries, self.retries.take());
        for (key, given, held) in [
            ("flags", &mut self.flags, &mut language.flags),
            (
                "fallback_flags",
                &mut self.fallback_flags,
                &mut language.fallback_flags,
            ),
            (
                "static_flags",
                &mut self.static_flags,
                &mut language.static_flags,
            ),
            ("run_flags", &mut self.run_flags, &mut language.run_flags),
        ] {
            if let Some(given) = given.take() {
                *held = given.into_words().map_err(in_key(key))?;
            }
        }
        Ok(())
    }

    fn apply_commands(&mut self, language: &mut Language) -> Result<(), String> {
        let parse = |key, command: OneOrMany| {
            let words = command.into_words().map_err(in_key(key))?;
            Template::parse(&words).map_err(in_key(key))
        };
        if let Some(compile) = self.compile.take() {
            language.compile = parse("compile", compile)?;
            language.own_compile = true;
            if !language.compile.as_ref().is_some_and(|c| c.has("object")) {
                language.link = None;
            }
        }
        if let Some(link) = self.link.take() {
            language.link = parse("link", link)?;
        }
        if let Some(run) = self.run.take() {
            language.run = parse("run", run)?;
            // A warm host stands in for the built-in command, and knows nothing of another.
            language.warm = WarmHost::None;
            let interpreter = language.run.as_ref().and_then(Template::named_tool);
            if let (Some(interpreter), true) = (interpreter, language.family.is_interpreted()) {
                // The syntax check must be made by the version that runs the program.
                language.tools = vec![interpreter.to_owned()];
                language.install = None;
            }
        }
        if let Some(tool) = self.tool.take() {
            language.tools = tool.into_list();
            language.install = None;
        }
        if language.tools.is_empty() {
            let first = language.commands().find_map(Template::named_tool);
            language.tools = first.map(str::to_owned).into_iter().collect();
        }
        Ok(())
    }

    fn apply_limits(&self, language: &mut Language) -> Result<(), String> {
        if let Some(time) = self.time {
            language.time = language.time.with(time).map_err(in_key("time"))?;
        }
        if let Some(memory) = self.memory {
            language.memory = language.memory.with(memory).map_err(in_key("memory"))?;
        }
        if let Some(seconds) = self.compile_time {
            if !(0.001..=MOST_EXTRA).contains(&seconds) {
                return Err(format!(
                    "`compile_time` must be from 0.001 to {MOST_EXTRA} seconds"
                ));
            }
            language.compile_time = Duration::from_secs_f64(seconds);
        }
        if self.compile_memory == Some(0) {
            return Err("`compile_memory` must be above 0 MiB".into());
        }
        let mib = |amount: u32| Bytes::mib(amount.into());
        replace(&mut language.compile_memory, self.compile_memory.map(mib));
        replace(&mut language.overhead, self.overhead.map(mib));
        Ok(())
    }
}

fn check(language: &Language) -> Result<(), String> {
    let has = |command: &Option<Template>, name| command.as_ref().is_some_and(|c| c.has(name));
    let problem = if language.run.is_none() {
        "it needs `run`, the command that starts a program, such as \"perl {main}\"; to change a built-in \
         language, name the table after it"
    } else if language.extensions.is_empty() {
        "it needs `extensions`, such as [\"pl\"]"
    } else if language.tools.is_empty() {
        "it needs `tool`, the compiler or interpreter to look for"
    } else if has(&language.compile, "object") && language.link.is_none() {
        "`compile` writes an {object}, so it needs a `link` command"
    } else if has(&language.run, "program")
        && !has(&language.compile, "program")
        && !has(&language.link, "program")
    {
        "`run` starts {program}, but neither `compile` nor `link` writes it"
    } else if language.paths.iter().any(|path| path.is_relative()) {
        "`paths` must be absolute"
    } else {
        return Ok(());
    };
    Err(problem.into())
}

fn replace<T>(held: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *held = given;
    }
}

fn in_key(key: &'static str) -> impl Fn(String) -> String {
    move |problem| format!("`{key}`: {problem}")
}

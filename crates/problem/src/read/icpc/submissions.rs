//! What a package expects of its submissions: by their folders, by `submissions.yaml`, and by the
//! tags that DOMjudge reads from their sources.

use std::path::Path;

use serde_json::{Map, Value};

use super::manifest::SpecVersion;
use super::names::is_allowed;
use super::yaml::Yaml;
use crate::error::Result;
use crate::package::language_named;
use crate::read::package_folder::{PackageFolder, SCRIPTS, has_scripts};
use crate::submission::{
    Expectation, Glob, Requirement, Submission, find_submissions, program_files,
};
use crate::text;
use crate::verdict::Verdict::{self, *};

const FILE: &str = "submissions.yaml";
const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];

/// Our verdicts that may stand for one of the format's. It has none for memory, and one that is
/// stopped here for printing without end is a timeout or a wrong answer elsewhere.
fn class(verdict: Verdict) -> Vec<Verdict> {
    match verdict {
        RuntimeError => vec![RuntimeError, MemoryLimit, OutputLimit],
        WrongAnswer | TimeLimit => vec![verdict, OutputLimit],
        _ => vec![verdict],
    }
}

fn classes(verdicts: &[Verdict]) -> Vec<Verdict> {
    let mut all = Vec::new();
    for verdict in verdicts.iter().copied().flat_map(class) {
        all.extend((!all.contains(&verdict)).then_some(verdict));
    }
    all
}

/// One top-level key of `submissions.yaml`.
struct SubmissionKeys {
    pattern: Glob,
    language: Option<String>,
    entry_point: Option<String>,
    /// The first is for all the tests.
    rules: Vec<Requirement>,
}

pub(super) fn read(
    origin: &PackageFolder<'_>,
    programs: &Path,
    version: SpecVersion,
    warnings: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let root = programs.join("submissions");
    let yaml = Yaml::read(&root.join(FILE))?;
    let mut entries = Vec::new();
    for (pattern, keys) in yaml.parse::<Map<String, Value>>()? {
        entries
            .push(entry(&pattern, &keys, warnings).map_err(|fault| yaml.mistake(&pattern, fault))?);
    }
    let mut submissions = Vec::new();
    for (folder, name, mut path) in find_submissions(&root)? {
        if !is_allowed(&path, &root) {
            continue;
        }
        let matching: Vec<&SubmissionKeys> = entries
            .iter()
            .filter(|entry| entry.pattern.covers(&name))
            .collect();
        let expectation = match version == SpecVersion::Modern || !entries.is_empty() {
            true => by_rules(&folder, &matching),
            false => tagged(&path)?.unwrap_or_else(|| Expectation::of_folder(&folder, class)),
        };
        let is_scripted = has_scripts(&path);
        let entry_point = matching
            .iter()
            .rev()
            .find_map(|entry| Some(path.join(entry.entry_point.as_ref()?)));
        path = entry_point.filter(|file| file.is_file()).unwrap_or(path);
        let language = matching
            .iter()
            .rev()
            .find_map(|entry| entry.language.as_deref())
            .map(language_named);
        let mut submission = Submission::new(
            name,
            &path,
            language,
            expectation,
            &origin.workspace.languages,
        );
        if is_scripted {
            submission.unrunnable = Some(format!("judge lacks {SCRIPTS}"));
        }
        submissions.push(submission);
    }
    Ok(submissions)
}

fn by_rules(folder: &str, matching: &[&SubmissionKeys]) -> Expectation {
    let (permitted, required): (&[Verdict], &[Verdict]) = match folder {
        "accepted" => (&[Accepted], &[]),
        "rejected" => (&[], &[RuntimeError, TimeLimit, WrongAnswer]),
        "wrong_answer" => (&[Accepted, WrongAnswer], &[WrongAnswer]),
        "time_limit_exceeded" => (&[Accepted, TimeLimit], &[TimeLimit]),
        "run_time_error" => (&[Accepted, RuntimeError], &[RuntimeError]),
        "brute_force" => (
            &[Accepted, RuntimeError, TimeLimit],
            &[RuntimeError, TimeLimit],
        ),
        _ => (&[], &[]),
    };
    let stated = |verdicts: &[Verdict]| (!verdicts.is_empty()).then(|| classes(verdicts));
    let mut usual = Requirement {
        permitted: stated(permitted),
        required: stated(required),
        ..Requirement::default()
    };
    let mut rules = Vec::new();
    for entry in matching {
        let mut own = entry.rules.iter().cloned();
        // The folder's own name replaces its usual demands, where any other pattern adds to them.
        if let Some(rule) = (entry.pattern.text == folder).then(|| own.next()).flatten() {
            usual = Requirement {
                permitted: rule.permitted.or(usual.permitted),
                required: rule.required.or(usual.required),
                ..rule
            };
        }
        rules.extend(own);
    }
    rules.insert(0, usual);
    rules
        .retain(|rule| rule.permitted.is_some() || rule.required.is_some() || rule.score.is_some());
    if rules.is_empty() {
        Expectation::of_folder(folder, class)
    } else {
        Expectation::by_rules(rules)
    }
}

fn entry(
    pattern: &str,
    keys: &Value,
    warnings: &mut Vec<String>,
) -> Result<SubmissionKeys, String> {
    let text = |key| keys.get(key).and_then(Value::as_str).map(String::from);
    let mut rules = vec![rule(None, keys, warnings)?];
    let known = "language entrypoint authors model_solution permitted required score message use_for_time_limit";
    for (key, below) in keys.as_object().into_iter().flatten() {
        match below {
            _ if known.split(' ').any(|word| word == key) => {}
            Value::Object(_) => rules.push(rule(Some(Glob::new(key)?), below, warnings)?),
            _ => warnings.push(format!("the key `{key}` of {FILE} is unknown, and ignored")),
        }
    }
    Ok(SubmissionKeys {
        pattern: Glob::new(pattern)?,
        language: text("language"),
        entry_point: text("entrypoint"),
        rules,
    })
}

fn rule(
    scope: Option<Glob>,
    keys: &Value,
    warnings: &mut Vec<String>,
) -> Result<Requirement, String> {
    let verdicts = |key: &str| {
        let read = |list: &Value| {
            let codes = list
                .as_array()?
                .iter()
                .map(|code| verdict_named(code.as_str()?));
            Some(classes(&codes.collect::<Option<Vec<_>>>()?))
        };
        keys.get(key)
            .map(|list| read(list).ok_or(format!("`{key}` is a list of AC, WA, TLE and RTE")))
            .transpose()
    };
    let range = |score: &Value| match score.as_array().map(Vec::as_slice) {
        Some([least, most]) => least.as_f64().zip(most.as_f64()),
        _ => score.as_f64().zip(score.as_f64()),
    };
    let score = keys
        .get("score")
        .map(|score| range(score).ok_or("`score` is a number, or a list of two"));
    let mut rule = Requirement {
        scope,
        permitted: verdicts("permitted")?,
        required: verdicts("required")?,
        score: score.transpose()?,
        untimed: false,
    };
    match keys.get("use_for_time_limit") {
        None | Some(Value::Bool(true)) => {}
        Some(Value::Bool(false)) => rule.untimed = true,
        Some(side) if side == "lower" => {
            rule.permitted =
                rule.permitted
                    .or(Some(classes(&[Accepted, WrongAnswer, RuntimeError])))
        }
        Some(side) if side == "upper" => rule.required = rule.required.or(Some(class(TimeLimit))),
        Some(_) => return Err("`use_for_time_limit` is false, `lower` or `upper`".into()),
    }
    let warning = format!("the `message` demands of {FILE} are not checked");
    if keys.get("message").is_some() && !warnings.contains(&warning) {
        warnings.push(warning);
    }
    Ok(rule)
}

fn verdict_named(name: &str) -> Option<Verdict> {
    Some(
        match name.trim().to_ascii_uppercase().replace('_', "-").as_str() {
            "AC" | "ACCEPTED" | "CORRECT" => Accepted,
            "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => WrongAnswer,
            "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => TimeLimit,
            "RTE" | "RUN-TIME-ERROR" | "RUN-ERROR" => RuntimeError,
            "OUTPUT-LIMIT" => OutputLimit,
            "COMPILER-ERROR" => CompileError,
            _ => return None,
        },
    )
}

/// The verdicts after the first tag in the program that names any.
fn tagged(program: &Path) -> Result<Option<Expectation>> {
    for file in program_files(program).iter().filter(|file| file.is_file()) {
        let source = text::read_raw(file)?;
        let ends =
            |tag: &'static str| memchr::memmem::find_iter(&source, tag).map(|at| at + tag.len());
        for end in TAGS.into_iter().flat_map(ends) {
            let rest = &source[end..];
            let line = String::from_utf8_lossy(
                rest.split(|byte| b"\r\n".contains(byte))
                    .next()
                    .unwrap_or(rest),
            );
            if let Some(verdicts) = line
                .split(',')
                .map(verdict_named)
                .collect::<Option<Vec<_>>>()
            {
                return Ok(Some(Expectation::one_of(classes(&verdicts))));
            }
        }
    }
    Ok(None)
}

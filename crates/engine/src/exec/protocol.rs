//! Calls a checker or an interactor by its protocol, and reads what it answers.

use judge_problem::TestSettings;
use judge_problem::check::{Award, Calling, Protocol, Ruling};
use judge_runner::{Blob, Ending, Run, RunRequest};

use crate::role::{Role, describe_ending, first_lines};

/// Where an ICPC validator leaves its files.
pub(crate) const FEEDBACK: &str = "feedback";
const FEEDBACK_FILES: [&str; 4] = [
    "judgemessage.txt",
    "teammessage.txt",
    "score.txt",
    "score_multiplier.txt",
];
const SIGPIPE: i32 = 13;

/// A checker's job; with no `output`, an interactor's, which writes that file itself.
pub(crate) fn job(
    calling: &Calling,
    settings: &TestSettings,
    input: &Blob,
    output: Option<&Blob>,
    answer: &Blob,
) -> RunRequest {
    let file = |name: &str, blob: &Blob| (name.to_owned(), blob.clone());
    let mut job = RunRequest {
        files: vec![file("input", input), file("answer", answer)],
        ..RunRequest::default()
    };
    let own_args = settings.checker_args.as_ref().unwrap_or(&calling.args);
    match calling.protocol {
        Protocol::Testlib => {
            job.args = ["input", "output", "answer"].map(String::from).into();
            match output {
                Some(output) => {
                    job.files.push(file("output", output));
                    // A `--checker` in a package's place knows nothing of its tests' arguments.
                    job.args.extend(
                        own_args
                            .iter()
                            .filter(|_| !calling.args.is_empty())
                            .cloned(),
                    );
                }
                // testlib's interactors refuse any further option.
                None => job.collect.push("output".into()),
            }
        }
        Protocol::Icpc => {
            job.input = output.cloned().unwrap_or_default();
            job.args = vec!["input".into(), "answer".into(), format!("{FEEDBACK}/")];
            job.args.extend_from_slice(own_args);
            job.collect = FEEDBACK_FILES
                .map(|name| format!("{FEEDBACK}/{name}"))
                .into();
        }
    }
    job
}

/// Whether the checker may be unable to read `answer`. Only a package's own tests bring arguments
/// for it, and the answer to any other input is what some solution printed.
pub(super) fn may_misread(calling: &Calling, settings: &TestSettings, answer: &[u8]) -> bool {
    calling.has_own_answers && settings.checker_args.is_none() && !answer.trim_ascii().is_empty()
}

/// What an interactor wrote for the checker to read.
pub(crate) fn output_of(calling: &Calling, run: &Run) -> Blob {
    let written = run
        .collected
        .first()
        .filter(|_| calling.protocol == Protocol::Testlib);
    written.cloned().flatten().unwrap_or_default()
}

/// Whether an interactor ended in any way but by letting the solution pass.
pub(crate) fn objects(calling: &Calling, run: &Run) -> bool {
    run.ending != Ending::Exited(calling.protocol.success())
}

/// What the run of a checker or an interactor says.
pub(crate) fn ruling(calling: &Calling, role: Role, settings: &TestSettings, run: &Run) -> Ruling {
    let broken = |how: String| {
        Ruling::Broken(format!(
            "the {role} ({} protocol) failed: {how}",
            calling.protocol.name()
        ))
    };
    let feedback = |index: usize| {
        run.collected
            .get(index)
            .filter(|_| calling.protocol == Protocol::Icpc)?
            .as_ref()
    };
    let said = || {
        let messages = [
            feedback(0),
            feedback(1),
            Some(&run.stderr),
            Some(&run.stdout),
        ]
        .into_iter()
        .flatten();
        messages
            .map(|text| gist(role, text))
            .find(|text| !text.is_empty())
    };
    let wrong = || Ruling::Wrong {
        reason: said().unwrap_or_else(|| format!("the {role} rejects the output")),
        place: None,
    };
    let award = match (calling.protocol, run.ending) {
        // Its exit code is the grade, so it may well be 0 or 1.
        (Protocol::Testlib, _) if run.stderr.starts_with(b"partially correct (") => {
            return broken("judge lacks testlib's `_pc`; give points with `quitp`".into());
        }
        (Protocol::Testlib, Ending::Exited(0)) => Ok(None),
        // Wrong answer, presentation, trailing output, early end of output. Python and the JVM
        // also exit with 1 when they crash, and that must not become a student's zero.
        (Protocol::Testlib, Ending::Exited(1 | 2 | 4 | 8)) if !run.uncaught => return wrong(),
        (Protocol::Testlib, Ending::Exited(7)) => points(&run.stderr).map(Award::Points).map(Some),
        (Protocol::Icpc, Ending::Exited(42)) => match (feedback(2), feedback(3)) {
            (None, None) => Ok(None),
            (Some(score), None) => number(score).map(Award::Score).map(Some),
            (None, Some(multiplier)) => number(multiplier).map(Award::Multiplier).map(Some),
            (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
        },
        (Protocol::Icpc, Ending::Exited(43)) => return wrong(),
        (_, Ending::Signalled(SIGPIPE)) if role == Role::Interactor => return wrong(),
        _ => Err(describe_ending(run) + &misunderstanding(calling.protocol, role, run)),
    };
    match award {
        Ok(award) => settings
            .worth
            .unwrap_or(calling.worth)
            .rule(award, || said().unwrap_or_default()),
        Err(how) => broken(how),
    }
}

/// A further line, if the program ended as one does whose author meant to give a ruling.
fn misunderstanding(protocol: Protocol, role: Role, run: &Run) -> String {
    let is_assertion = run.uncaught
        && run
            .reason
            .as_ref()
            .is_some_and(|it| it.to_lowercase().contains("assertion"));
    let rejects = match protocol {
        Protocol::Testlib => 1,
        Protocol::Icpc => 43,
    };
    match (protocol, run.ending) {
        _ if is_assertion => format!(
            "\nA failed assertion is the {role}'s own failure. To reject an output, exit with code {rejects}."
        ),
        (Protocol::Testlib, Ending::Exited(42 | 43)) => {
            format!("\nThat exit code belongs to the icpc protocol: give --{role}-protocol icpc.")
        }
        (Protocol::Icpc, Ending::Exited(0 | 1)) if !run.uncaught => {
            "\nUnder this protocol, exit code 42 accepts and 43 rejects.".to_owned()
        }
        _ => String::new(),
    }
}

/// A checker says at once what is wrong. An interactor often keeps a log, and says it last.
fn gist(role: Role, message: &[u8]) -> String {
    let message = message.trim_ascii();
    let last_lines = memchr::memrchr_iter(b'\n', message)
        .nth(2)
        .filter(|_| role == Role::Interactor);
    first_lines(&message[last_lines.unwrap_or(0)..])
}

/// The number after the word `points`, on the last line that starts with it.
fn points(stderr: &[u8]) -> Result<f64, String> {
    let mut lines = stderr
        .rsplit(|&byte| byte == b'\n')
        .filter_map(|line| line.strip_prefix(b"points "));
    let value = lines
        .next()
        .and_then(|rest| rest.trim_ascii().split(u8::is_ascii_whitespace).next());
    number(value.ok_or("it exited with code 7, and did not say `points VALUE` on standard error")?)
}

fn number(text: &[u8]) -> Result<f64, String> {
    judge_problem::check::decimal(text.trim_ascii())
        .ok_or_else(|| format!("its points, `{}`, are not a number", first_lines(text)))
}

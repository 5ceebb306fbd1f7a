//! Generators and checkers: arguments, given and collected files, and exit codes.

use judge_runner::{Ending, Mode, RunRequest};

use crate::pair::{LIMITS, Pair, isolations_for, job, program};

fn tool_job(code: i32, input: &str) -> RunRequest {
    let mut args = vec![code.to_string(), "two words, é".into()];
    args.extend((code == 44).then(|| "a third".into()));
    RunRequest {
        args,
        files: vec![(
            "given".into(),
            "x".repeat(50 - code as usize).into_bytes().into(),
        )],
        collect: vec!["notes/left".into()],
        ..job(input)
    }
}

#[test]
fn each_case_has_its_own_arguments_and_files() {
    let codes = [0, 1, 42, 43, 44, 4];
    for (name, slower) in [
        ("tool.c", Mode::Fork),
        ("tool.py", Mode::Fork),
        ("Tool.java", Mode::Reset),
        ("tool.js", Mode::Reset),
    ] {
        for isolation in isolations_for(&program(name)) {
            let Some(mut pair) = Pair::open(&program(name), isolation, LIMITS) else {
                continue;
            };
            for (input, mode) in [("", Mode::Reset), ("f", slower)] {
                let runs = pair.compare(&codes.map(|code| tool_job(code, input)), name);
                let seen: Vec<_> = runs
                    .iter()
                    .map(|run| (run.ending, run.collected[0].is_some()))
                    .collect();
                assert_eq!(
                    seen,
                    codes.map(|code| (Ending::Exited(code), code % 3 != 0)),
                    "{name}"
                );
                assert_eq!(pair.warmed.mode(), mode, "{name} {isolation}");
            }
        }
    }
}

//! The ways in which a Node.js program reads, writes and ends.

use judge_runner::{Mode, RunRequest};

use crate::pair::{LIMITS, Pair, isolations_for, job, no_deadline, program};

const IDIOMS: &str = "patches descriptor device bytes opened to_device events file_stream early_close \
    exit_at_a_line question for_await chunks data readable pipe callback promise order exit_code \
    exit_hook caught_exit exit_later throws rejects weak_timer corked ended settings file";

fn in_idiom(name: &str) -> RunRequest {
    RunRequest {
        args: vec![name.into()],
        ..job(format!("3\r\n1 20 {}\n", name.len()))
    }
}

#[test]
fn each_idiom_does_the_same_warm_and_cold_after_all_the_others() {
    let source = program("idioms.js");
    let jobs = Vec::from_iter(IDIOMS.split(' ').map(in_idiom));
    for isolation in isolations_for(&source) {
        let Some(mut pair) = Pair::open(&source, isolation, LIMITS) else {
            continue;
        };
        pair.host.run(&jobs, no_deadline()).unwrap();
        let runs = pair.compare(&jobs, "idioms");
        let modes = Vec::from_iter(runs.iter().map(|run| run.mode));
        assert_eq!(modes, vec![Mode::Reset; jobs.len()]);
    }
}

#[test]
fn what_the_host_cannot_imitate_runs_cold() {
    let source = program("idioms.js");
    for name in [
        "racing_timer",
        "other_module",
        "unnamed",
        "counted",
        "frozen",
    ] {
        let Some(mut pair) = Pair::open(&source, isolations_for(&source)[0], LIMITS) else {
            return;
        };
        let runs = pair.compare(&[name; 2].map(in_idiom), name);
        assert_eq!(
            [runs[0].mode, pair.warmed.mode()],
            [Mode::Cold; 2],
            "{name}"
        );
    }
}

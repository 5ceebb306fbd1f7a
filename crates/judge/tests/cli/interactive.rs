//! Solutions against interactors: the verdict whichever side stops first, and the transcript.

use serde_json::Value;

use crate::support::{Desk, fixture, has};

/// A problem with one test, whose interactor speaks `protocol`.
fn desk(protocol: &str) -> Desk {
    let manifest = format!(
        "limits = {{ time = 0.3, output = 1 }}\ninteractor = {{ program = 'interactor.c', protocol = '{protocol}' }}"
    );
    let desk = Desk::with(&[
        ("problem.toml", &manifest),
        ("data/secret/1.in", "100 75\n"),
    ]);
    desk.copy(fixture("interactive/interactor.c"), "interactor.c");
    desk.copy(fixture("interactive/player.c"), "player.c");
    desk
}

fn play(desk: &Desk, fault: &str, code: i32) -> Value {
    desk.json(
        &["test", "player.c", "--flags", &format!("-D{fault}")],
        code,
    )["submissions"][0]
        .take()
}

#[test]
fn the_verdict_is_right_whichever_side_stops_first() {
    if !has(&["c"]) {
        return;
    }
    let table = [
        ("SOUND", "AC"),
        // The interactor writes to a solution that is gone: no broken pipe may reach it.
        ("LEAVES", "WA"),
        // What a solution does after it is rejected follows from the rejection.
        ("INVALID_THEN_CRASH", "WA"),
        ("INVALID_THEN_SPIN", "WA"),
        // What the interactor says after a crash follows from the crash.
        ("CRASHES", "RE"),
        ("CRASHES_MIDWAY", "RE"),
        ("CRASHES_AFTER", "RE"),
        ("FLOODS_SPACES", "OLE"),
    ];
    for protocol in ["testlib", "icpc"] {
        let desk = desk(protocol);
        for (fault, verdict) in table {
            assert_eq!(
                play(&desk, fault, i32::from(verdict != "AC"))["verdict"],
                verdict,
                "{fault}, {protocol}"
            );
        }
    }
    let desk = desk("icpc");
    assert_eq!(play(&desk, "SPINS_AFTER", 1)["verdict"], "TLE");
    assert_eq!(play(&desk, "INVALID_THEN_FLOOD", 1)["verdict"], "WA");
}

#[test]
fn a_failure_shows_the_transcript_and_the_interactors_words() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("icpc");
    let failure = &play(&desk, "INVALID_THEN_CRASH", 1)["failure"];
    assert_eq!(failure["transcript"], "< 100\n> 0\n< invalid\n");
    assert_eq!(failure["reason"], "a guess out of range");
    desk.run(&["test", "player.c", "--flags", "-DCRASHES_AFTER"], 1)
        .says("< 100\n> 50\n< higher\n> 75\n< right");
}

#[test]
fn a_deadlock_ends_and_is_blamed_on_the_side_that_caused_it() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("testlib");
    let stuck = play(&desk, "NO_FLUSH", 1);
    assert_eq!(stuck["verdict"], "TLE");
    assert!(
        stuck["reason"].as_str().unwrap().contains("flushed"),
        "{stuck:#}"
    );
    desk.write(
        "interactor.c",
        "#include <unistd.h>\nint main(void) { pause(); }",
    );
    assert_eq!(play(&desk, "SOUND", 3)["verdict"], "JE");
}

#[test]
fn an_interactor_that_fails_is_the_judges_failure_and_one_that_is_slow_costs_nothing() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("testlib");
    let slow = "#include <time.h>\n__attribute__((constructor)) void think(void) { while (clock() < 2 * CLOCKS_PER_SEC) {} }\n";
    desk.write("interactor.c", desk.read("interactor.c") + slow);
    assert_eq!(play(&desk, "SOUND", 0)["verdict"], "AC");
    // It is held up between its last word and its exit, as when it has to wait for a core.
    let late =
        "#include <unistd.h>\n__attribute__((destructor)) void rest(void) { usleep(300000); }\n";
    desk.write(
        "interactor.c",
        desk.read("interactor.c").replace(slow, late),
    );
    assert_eq!(play(&desk, "INVALID_THEN_CRASH", 1)["verdict"], "WA");
    desk.write("interactor.c", "int main(void) { __builtin_trap(); }");
    assert_eq!(play(&desk, "SOUND", 3)["verdict"], "JE");
}

#[test]
fn a_checker_has_the_last_word_on_what_a_testlib_interactor_wrote() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("testlib");
    let checker = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int guesses;
            fscanf(fopen(argv[2], "r"), "%d", &guesses);
            fprintf(stderr, "points %f\n", 1.0 / guesses);
            return 7;
        }"#;
    desk.write("check.c", checker);
    let judged = &desk.json(&["test", "player.c", "--checker", "check.c"], 1)["submissions"][0];
    assert_eq!(
        (&judged["verdict"], &judged["score"]),
        (&"WA".into(), &50.0.into())
    );
}

#[test]
fn stress_finds_and_shrinks_a_failure_with_no_reference() {
    if !has(&["c"]) {
        return;
    }
    let (player, interactor) = (
        fixture("interactive/player.c"),
        fixture("interactive/interactor.c"),
    );
    let search = [
        "stress",
        &player,
        "--interactor",
        &interactor,
        "--format",
        "n: 1..1000, secret: 1..n",
        "--seed",
        "1",
    ];
    let desk = Desk::new();
    assert_eq!(
        desk.json(&[&search[..], &["--cases", "30"]].concat(), 0)["cases"],
        30
    );
    let faulty = ["--cases", "500", "--flags", "-DNEVER_THE_TOP"];
    let failure = &desk.json(&[&search[..], &faulty[..]].concat(), 1)["failure"];
    assert_eq!(
        (&failure["verdict"], &failure["input"]),
        (&"WA".into(), &"3 3\n".into())
    );
    assert!(
        failure["transcript"]
            .as_str()
            .unwrap()
            .starts_with("< 3\n> 1\n< higher\n")
    );
}

#[test]
fn a_problem_that_says_it_is_interactive_is_never_judged_plainly() {
    let desk = Desk::with(&[
        ("problem.toml", "interactive = true"),
        ("1.in", "1\n"),
        ("1.ans", "1\n"),
        ("a.py", "print(1)"),
    ]);
    desk.run(&["test", "a.py"], 2).says("--interactor");
}

#[test]
fn the_other_jobs_talk_with_the_interactor_too() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("testlib");
    for (name, fault) in [
        ("submissions/accepted/sound.c", "SOUND"),
        ("submissions/run_time_error/crashes.c", "CRASHES_MIDWAY"),
        ("submissions/wrong_answer/leaves.c", "LEAVES"),
        ("class/crashes.c", "CRASHES_MIDWAY"),
        ("class/rare.c", "NEVER_THE_TOP"),
    ] {
        desk.write(name, format!("#define {fault}\n{}", desk.read("player.c")));
    }
    desk.shell("judge verify", 0).says("3 submissions judged");
    let graded = desk.json(&["grade", "class", "--out", "marks"], 0);
    let verdict = |student: usize| &graded["submissions"][student]["verdict"];
    assert_eq!([verdict(0), verdict(1)], ["RE", "AC"]);
    desk.shell("judge compare player.c class/rare.c --runs 3", 0);
    desk.write("input.format", "n: 1..1000, secret: 1..n");
    desk.shell("judge compare player.c class/rare.c --runs 3", 1)
        .says("too many guesses");
    let flags = "--reference player.c --no-mutants --no-climb --cases 60 --seed 1";
    let hardened = desk.shell(&format!("judge harden class/rare.c {flags}"), 0);
    assert!(!hardened.stderr.contains("tests with no answer"));
    desk.shell("judge test class/rare.c", 1).says("regression/");
}

#[test]
fn run_shows_the_dialogue_with_an_interactor() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("icpc");
    let run = ["run", "player.c", "--input", "data/secret/1.in", "--flags"];
    let rejected = desk.json(
        &[&run[..], &["-DINVALID_THEN_CRASH", "--interact"]].concat(),
        1,
    );
    assert_eq!(rejected["verdict"], "WA");
    assert_eq!(rejected["transcript"], "< 100\n> 0\n< invalid\n");
    // Without the flag the program reads the input itself, as it always has.
    let alone = desk
        .command(&[&run[..], &["-DLEAVES", "--json"]].concat())
        .output();
    let alone: Value = serde_json::from_slice(&alone.unwrap().stdout).unwrap();
    assert_eq!(alone.get("transcript"), Some(&Value::Null));

    std::fs::remove_file(desk.path("problem.toml")).unwrap();
    desk.run(&[&run[..], &["-DSOUND", "--interact"]].concat(), 2)
        .says("--interact needs a problem with an interactor");
    let given = [&run[..], &["-DSOUND", "--interactor", "interactor.c"]].concat();
    let ran = desk.run(&given, 0).says("AC: the interactor accepts it");
    assert!(ran.stdout.starts_with("< 100\n> "), "{}", ran.stdout);
    desk.write(
        "interactor.c",
        "#include <stdlib.h>\nint main() { abort(); }\n",
    );
    assert_eq!(desk.json(&given, 3)["verdict"], "JE");
}

//! Hints that rest on the output or on the problem's own programs, and who is shown them.

use crate::support::Desk;

fn problem(answer: &str, files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    for part in ["sample", "secret"] {
        desk.write(&format!("p/data/{part}/1.in"), "1\n");
        desk.write(&format!("p/data/{part}/1.ans"), answer);
    }
    desk
}

#[test]
fn the_flag_that_a_hint_names_makes_the_output_pass() {
    for (source, flags) in [
        ("print('Yes', 0.333333333)", ["--ignore-case"].as_slice()),
        ("print('YES', 1 / 3)", &["--tolerance", "1e-9"]),
    ] {
        let desk = problem("YES 0.333333333\n", &[("a.py", source)]);
        let command = ["test", "a.py", "-p", "p"];
        desk.run(&command, 1).says(&flags.join(" "));
        desk.run(&[&command, flags].concat(), 0);
    }
}

#[test]
fn a_student_gets_the_cause_and_only_the_teacher_the_flag() {
    let desk = problem(
        "YES\n",
        &[
            ("class/case.py", "print('yes')"),
            ("class/prompt.py", "input('Enter n: '); print('YES')"),
            ("class/code.py", "print('YES'); exit(1)"),
            ("class/module.py", "import course_library; print()"),
            ("class/plus.c", "#include <iostream>\nint main() {}"),
        ],
    );
    desk.run(&["grade", "class", "-p", "p", "--out", "out"], 0);
    for (student, cause, flag) in [
        ("case", "upper and lower case", Some("--ignore-case")),
        ("prompt", "a prompt or a label", None),
        ("code", "exit code 1 says", None),
        ("module", "imports a module", Some("--include")),
        ("plus", "this is C++", Some("--language")),
    ] {
        let page = |folder| desk.read(&format!("out/{folder}/{student}.html"));
        assert!(page("students").contains(cause), "{student}");
        assert!(!page("students").contains("Advice"), "{student}");
        assert!(
            flag.is_none_or(|flag| page("review").contains(flag)),
            "{student}"
        );
    }
}

#[test]
fn a_secret_test_gives_a_student_no_hint() {
    let desk = problem("YES\n", &[("class/a.py", "print('YES')")]);
    desk.write("p/data/secret/1.ans", "Yes\n");
    desk.run(&["grade", "class", "-p", "p", "--out", "out"], 0);
    assert!(desk.read("out/review/a.html").contains("lower case"));
    assert!(!desk.read("out/students/a.html").contains("lower case"));
}

#[test]
fn a_checker_that_misreads_the_protocol_is_told_how_to_rule() {
    for (checker, words) in [
        ("assert False, 'bad pair'", "exit with code 1"),
        ("exit(42)", "--checker-protocol icpc"),
    ] {
        let desk = problem("1\n", &[("a.py", "print(2)"), ("check.py", checker)]);
        let command = ["test", "a.py", "-p", "p", "--checker", "check.py"];
        desk.run(&command, 3).says(words);
    }
}

#[test]
fn a_transcript_shows_the_last_reply_before_a_flood() {
    let desk = problem(
        "",
        &[
            ("a.py", "input()\nprint('? 1\\n' * 100000, flush=True)"),
            ("talk.py", "print('ready', flush=True); input(); exit(1)"),
        ],
    );
    desk.run(&["test", "a.py", "-p", "p", "--interactor", "talk.py"], 1)
        .says("< ready\n> ? 1\n")
        .says("no further reply");
}

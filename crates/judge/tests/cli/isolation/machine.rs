//! The machine's trouble is never a student's mark, and is never kept.

use std::fs;

use crate::support::{Desk, Ran, has, signal, wait_until};

const PRINTS_2: &str = "int puts(const char *); int main(void) { puts(\"2\"); }";
const GRADE: &str = "judge grade class -p p --out out --feedback-budget 0 -j 1";

fn desk(name: &str, text: &str) -> Desk {
    Desk::with(&[
        ("p/problem.toml", "[limits]\ntime = 20\n"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "2\n"),
        (&format!("class/{name}"), text),
    ])
}

/// Grades the one student after the shell has run `setting`. Gives the verdict, and what was said.
fn grade(desk: &Desk, setting: &str) -> (String, Ran) {
    let ran = desk.shell(&format!("({setting} {GRADE}) || true"), 0);
    let grades = desk.read("out/grades.csv");
    (
        grades
            .lines()
            .last()
            .unwrap()
            .split(',')
            .nth(4)
            .unwrap()
            .to_owned(),
        ran,
    )
}

/// A privileged judge lifts even a hard limit, and then the program is simply right.
fn can_lift_hard_limits(desk: &Desk) -> bool {
    desk.shell("ulimit -t 1000; ulimit -t 2000 2>/dev/null || echo no", 0)
        .stdout
        .is_empty()
}

#[test]
fn a_soft_limit_is_lifted_and_a_hard_one_gives_no_mark_and_leaves_none() {
    if !has(&["c"]) {
        return;
    }
    for (limit, work) in [
        ("-s 8192", "volatile char deep[50 << 20]; deep[0] = 1;"),
        (
            "-v 1000000",
            "volatile char *wide = malloc(2000u << 20); *wide = 1;",
        ),
        (
            "-d 500000",
            "volatile char *wide = malloc(2000u << 20); *wide = 1;",
        ),
        (
            "-f 4096",
            "for (int i = 0; i < 5; i++) printf(\"%*s\", 1 << 20, \"\");",
        ),
        (
            "-n 100",
            "for (int i = 0; i < 200; i++) if (!fopen(\"/dev/null\", \"r\")) { perror(0); return 1; }",
        ),
        // Clock -8 is the count of ticks that this limit goes by. Under load `clock()` differs from it.
        (
            "-t 1",
            "struct timespec t; do clock_gettime(-8, &t); while (t.tv_sec + t.tv_nsec / 1e9 < 1.1);",
        ),
    ] {
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
        let desk = desk(
            "ann.c",
            &format!("{headers}\nint main(void) {{ puts(\"2\"); {work} }}"),
        );
        let (verdict, ran) = grade(&desk, &format!("ulimit {limit};"));
        if can_lift_hard_limits(&desk) {
            assert_eq!(verdict, "AC", "{limit}: {ran:?}");
        } else {
            assert_eq!(verdict, "JE", "{limit}: {ran:?}");
            let setting = format!("`ulimit {}`", &limit[..2]);
            ran.says("the machine may be at fault").says(&setting);
        }
        assert_eq!(
            grade(&desk, &format!("ulimit -S {limit};")).0,
            "AC",
            "{limit}"
        );
    }
}

#[test]
fn under_a_hard_limit_a_mistake_is_still_a_mistake_and_doctor_names_the_limit() {
    if has(&["python"]) {
        let desk = desk("ann.py", "print(1 // 0)");
        assert_eq!(grade(&desk, "ulimit -s 8192;").0, "RE");
        let named =
            desk.shell("ulimit -s 8192; judge doctor --json", 0).json()["machine"].to_string();
        assert_eq!(
            named.contains("8 MiB of stack"),
            !can_lift_hard_limits(&desk),
            "{named}"
        );
    }
}

#[test]
fn a_runtime_that_cannot_start_a_minimal_program_fails_no_student() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk("ann.py", "print(2)");
    desk.write("judge.toml", "languages.python.env.PYTHONHOME = '/absent'");
    let (verdict, ran) = grade(&desk, "");
    assert_eq!(verdict, "JE");
    ran.says("cannot run even a minimal program");
    // A plain exit code has the sample run, which shows that the failure is the program's.
    desk.write("judge.toml", "");
    desk.write("class/ann.py", "raise SystemExit(1)");
    let (verdict, ran) = grade(&desk, "JUDGE_LOG=debug");
    assert_eq!(verdict, "RE");
    ran.says("running the sample program");
    for ordinary in ["print(3)", "print(1 // 0)"] {
        desk.write("class/ann.py", ordinary);
        assert!(
            !grade(&desk, "JUDGE_LOG=debug")
                .1
                .stderr
                .contains("sample program")
        );
    }
}

#[test]
fn signals_the_umask_and_closed_streams_change_nothing() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk("ann.c", PRINTS_2);
    let start = "import os, signal as s, sys; s.signal(s.SIGCHLD, s.SIG_IGN); \
        s.pthread_sigmask(s.SIG_BLOCK, s.valid_signals()); os.umask(0o777); \
        [os.close(stream) for stream in range(3)]; os.execvp('judge', sys.argv[1:])";
    let setting = format!("XDG_CACHE_HOME=$PWD/cache python3 -c \"{start}\"");
    assert_eq!(grade(&desk, &setting).0, "AC");
}

#[test]
fn odd_characters_in_the_folders_of_the_judge_change_nothing() {
    if !has(&["java"]) {
        return;
    }
    let desk = desk(
        "ann.java",
        "class A { public static void main(String[] a) { System.out.println(2); } }",
    );
    assert_eq!(grade(&desk, "XDG_CACHE_HOME=$PWD/'a b#%$\"é,=*'").0, "AC");
    let (verdict, ran) = grade(&desk, "XDG_CACHE_HOME=$PWD/a:b");
    assert_eq!(verdict, "AC");
    ran.says("holds a colon");
}

#[test]
fn a_full_temporary_folder_gives_no_mark_to_a_program_that_writes_a_file() {
    let desk = desk(
        "ann.c",
        "#include <stdio.h>\nint main(void) { fputs(\"2\", fopen(\"out.txt\", \"w\")); }",
    );
    let may_mount = desk
        .shell("unshare -rm true 2>/dev/null || echo no", 0)
        .stdout
        .is_empty();
    if !has(&["c"]) || !(may_mount || crate::support::lacks("allow user namespaces")) {
        return;
    }
    desk.write("p/problem.toml", "output_file = 'out.txt'");
    desk.shell(
        "mkdir full && judge test class/ann.c -p p --sandbox basic",
        0,
    );
    let fill = "mount -t tmpfs -o size=16k none full; head -c 20000 /dev/zero > full/fill";
    let line = format!("unshare -rm sh -c '{fill}; TMPDIR=$PWD/full {GRADE} --sandbox basic'");
    desk.shell(&line, 3)
        .says("the machine may be at fault")
        .says("set TMPDIR");
    desk.shell(
        &format!("{GRADE} --sandbox basic && grep ,AC, out/grades.csv"),
        0,
    );
}

#[test]
fn a_hang_up_stops_the_work_and_leaves_nothing_unless_it_is_ignored() {
    if !has(&["c"]) {
        return;
    }
    let waits = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { fopen(\"started\", \"w\"); while (access(\"go\", F_OK)) usleep(1000); }";
    let desk = desk("ann.c", waits);
    fs::create_dir(desk.path("tmp")).unwrap();
    // The tests themselves may run under `nohup`.
    for (launcher, code) in [("--default-signal=HUP", 130), ("nohup", 0)] {
        let judge = desk.command(&[
            "run",
            "class/ann.c",
            "--sandbox",
            "none",
            "--time-limit",
            "100",
        ]);
        let mut command = std::process::Command::new("env");
        command
            .arg(launcher)
            .arg(judge.get_program())
            .args(judge.get_args())
            .current_dir(desk.path(""));
        command.envs(
            judge
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let piped = std::process::Stdio::piped;
        command
            .env("TMPDIR", desk.path("tmp"))
            .stdin(std::process::Stdio::null());
        let child = command.stdout(piped()).stderr(piped()).spawn().unwrap();
        let folders = || {
            desk.path("tmp")
                .read_dir()
                .unwrap()
                .map(|folder| folder.unwrap().path())
        };
        let scratch = || folders().find(|folder| folder.join("started").exists());
        wait_until("the program starts", || scratch().is_some());
        let scratch = scratch().unwrap();
        signal(&child, "HUP");
        if code == 0 {
            fs::write(scratch.join("go"), "").unwrap();
        }
        Ran::of(child).exits(code);
        assert_eq!(folders().count(), 0);
    }
}

#[test]
fn pypy_out_of_memory_is_past_the_memory_limit() {
    if has(&["pypy"]) {
        let desk = desk("ann.py", "a = b'x' * (700 << 20)\nprint(2)");
        crate::languages::run(&desk, &["class/ann.py", "--language", "pypy"], "").gets("MLE");
    }
}

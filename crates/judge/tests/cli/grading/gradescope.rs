//! The autograder's deadline and its `setup.sh`.

use serde_json::Value;

use super::people::warning_kinds;
use super::{NO_ALLOWANCE, RIGHT, desk};
use crate::support::{Desk, has};

#[test]
fn an_endless_loop_ends_at_the_deadline_with_the_results_so_far() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        NO_ALLOWANCE,
        ("work/add.py", RIGHT),
        (
            "work/loop.py",
            "while input() != '0':\n    while True: pass\nprint(0)\n",
        ),
    ]);
    for test in 0..100 {
        desk.write(&format!("loop/{test}.in"), format!("{test}\n"));
        desk.write(&format!("loop/{test}.ans"), "0\n");
    }
    // How much runs in a second depends on the machine, so the right program's results are in already.
    let line = "judge grade work -p add --out out --gradescope results.json --time-limit 1 --json";
    desk.shell(&line.replace("work", "work/add.py"), 0);
    let report = desk
        .shell(&format!("{line} -p loop --deadline 1"), 0)
        .json();
    assert_eq!(warning_kinds(&report), ["deadline"]);
    assert!(report["submissions"][1]["unrun"].as_u64() > Some(50));
    let results: Value = serde_json::from_str(&desk.read("results.json")).unwrap();
    assert!(
        [100.0, 101.0].contains(&results["score"].as_f64().unwrap()),
        "{results:#}"
    );
    assert!(results["output"].as_str().unwrap().contains("ran out"));
}

fn export(desk: &Desk, language: &str) {
    let line = format!(
        "judge export -p add --to gradescope --out out.zip --language {language} --binary {}",
        desk.stand_in()
    );
    desk.shell(&line, 0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("out.zip")).unwrap()).unwrap();
    zip.extract(desk.path("unzipped")).unwrap();
    // A file that this process wrote cannot be executed while another test's new child still has it open.
    desk.shell("cp -r unzipped source", 0);
}

#[test]
fn setup_fails_if_a_checker_does_not_build() {
    if !has(&["c", "python"]) {
        return;
    }
    let desk = desk(&[("add/check.c", "int main(void) { return }")]);
    desk.write("add/problem.toml", "check = { program = 'check.c' }");
    export(&desk, "c");
    desk.shell("source/setup.sh", 1).says("does not build");
}

#[test]
fn setup_installs_the_teacher_s_java_beside_an_older_one() {
    if !has(&["java", "python"]) {
        return;
    }
    let desk = desk(&[
        ("bin/javac", "#!/bin/sh\necho javac 1.8.0_402\n"),
        (
            "bin/apt-get",
            "#!/bin/sh\necho \"$@\" >> \"$LOG\"\n[ \"$1\" = update ]\n",
        ),
    ]);
    export(&desk, "java");
    let version = desk.shell("javac -version 2>&1", 0).stdout;
    let release = version.split([' ', '.', '\n']).nth(1).unwrap();
    desk.shell(
        "chmod +x bin/*; LOG=$PWD/log PATH=$PWD/bin:$PATH source/setup.sh",
        1,
    )
    .says("Cannot install");
    assert!(
        desk.read("log")
            .contains(&format!("openjdk-{release}-jdk-headless"))
    );
}

#[test]
fn an_export_says_that_a_virtual_environment_stays_behind() {
    let desk = desk(&[]);
    let line = format!(
        "VIRTUAL_ENV=$PWD/venv judge export -p add --to gradescope --out out.zip --language python --json --binary {}",
        desk.stand_in()
    );
    let report = desk.shell(&line, 0).json();
    // The stand-in is a script.
    let kinds = ["binary-not-static", "not-installed"];
    assert_eq!(warning_kinds(&report), kinds);
}

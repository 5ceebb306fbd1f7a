//! Text that is too short to tell its encoding: the locale's hint, `--encoding`, and the messages.

use crate::languages::{run, run_with};
use crate::support::{Desk, has};

/// 李明 in GBK. The same bytes are words in EUC-JP and EUC-KR.
const LI_MING: &[u8] = b"\xc0\xee\xc3\xf7";
const NO_REGION: [(&str, &str); 1] = [("LC_ALL", "C")];

#[test]
fn the_flag_the_settings_and_the_locale_each_decide_and_a_guess_is_named() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", [b"print('", LI_MING, b"')\n"].concat());
    run_with(&desk, &["a.py"], "", &NO_REGION)
        .has("hint", "a.py was read as EUC-JP")
        .has("hint", "--encoding");
    run_with(&desk, &["a.py"], "", &[("LC_ALL", "zh_CN.UTF-8")]).prints("李明");
    desk.write("judge.toml", "encoding = \"cp949\"\n");
    run(&desk, &["a.py"], "").prints("쟀츠");
    run(&desk, &["a.py", "--encoding", "gbk"], "").prints("李明");
    desk.run(&["run", "a.py", "--encoding", "klingon"], 2)
        .says("no encoding `klingon`");
}

#[test]
fn a_wrong_guess_changes_no_code() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::new();
    // 表 in Shift JIS ends in the byte of a backslash.
    let source =
        b"#include <stdio.h>\nint main(void) { // \x95\\\nputs(\"ok\");\nreturn !\"\x95\\\";\n}\n";
    desk.write("a.c", source);
    run_with(&desk, &["a.c"], "", &NO_REGION).prints("ok");
    let unmarked = "#include <stdio.h>\r\nint main(void) { puts(\"ok\"); } // 한\r\n";
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        desk.write(
            "a.c",
            Vec::from_iter(unmarked.encode_utf16().flat_map(order)),
        );
        run_with(&desk, &["a.c"], "", &NO_REGION).prints("ok");
    }
}

#[test]
fn a_roster_and_a_class_name_their_guess_and_follow_the_flag() {
    let desk = Desk::with(&[("p/1.in", "1\n"), ("p/1.ans", "1\n")]);
    desk.write("roster.csv", [b"name\n", LI_MING].concat());
    let grade = "LC_ALL=C judge grade class -p p --roster roster.csv --out out";
    desk.shell(
        &format!("mkdir class; touch class/$'\\xc0\\xee\\xc3\\xf7'.pdf; {grade}"),
        0,
    )
    .says("roster.csv was read as EUC-JP")
    .says("a name in class was read as EUC-JP");
    let ran = desk.shell(&format!("{grade} --encoding gbk"), 0);
    assert!(ran.stderr.is_empty(), "{}", ran.stderr);
    assert!(desk.read("out/grades.csv").contains("\n李明,李明,"));
}

#[test]
fn a_mutant_keeps_the_words_of_a_source_in_cp949() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        ("p/input.format", "n: 1..9\n"),
        ("p/data/sample/1.in", "1\n"),
        ("p/data/sample/1.ans", "정답입니다\n"),
    ]);
    let word = b"\xc1\xa4\xb4\xe4\xc0\xd4\xb4\xcf\xb4\xd9";
    desk.write(
        "p/reference.py",
        [b"print('", &word[..], b"' if int(input()) < 5 else 0)\n"].concat(),
    );
    let args = [
        "harden",
        "-p",
        "p",
        "--seed",
        "1",
        "--cases",
        "20",
        "--no-climb",
        "--dry-run",
    ];
    let report = desk.json(&args, 1);
    let mutants = report["mutants"].as_array().unwrap();
    let is_whole =
        |mutant: &serde_json::Value| mutant["diff"].as_str().unwrap().contains("정답입니다");
    assert!(
        mutants
            .iter()
            .any(|mutant| mutant["state"] == "caught" && is_whole(mutant)),
        "{report:#}"
    );
}

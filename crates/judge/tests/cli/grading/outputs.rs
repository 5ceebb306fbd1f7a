//! The files of a report, and the folder that they go to.

use std::fs;

use serde_json::{Value, json};

use super::{RIGHT, SMALL_ONLY, args, desk, grade, rows};
use crate::support::has;

#[test]
fn students_text_stays_text() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        (
            "class/=1+2.py",
            "print('<script>alert(1)</script>]]>\\x1b[2J\\x00\\uffff')\n",
        ),
        (
            "class/<b>\x1b[31m\"&.py",
            "raise SystemExit('</pre><img src=x>\\x07')\n",
        ),
    ]);
    let ran = desk
        .run(&args("class", &["--color", "always"]), 0)
        .says(r"<b>\x1b[31m");
    assert!(!ran.stdout.contains("<b>\x1b"));
    assert!(desk.read("out/grades.csv").contains("\n'=1+2,"));
    let files = [
        desk.snapshot("out/students"),
        desk.snapshot("out/review"),
        desk.snapshot("out/index.html"),
        desk.snapshot("out/junit.xml"),
    ];
    for (name, bytes) in files.concat() {
        let text = String::from_utf8(bytes).unwrap();
        for raw in ["<script>alert", "<img", "<b>\\x1b", "\x1b", "\0", "\x07"] {
            assert!(!text.contains(raw), "{raw:?} in {name}");
        }
    }
    assert!(
        desk.read("out/students/1_2.html")
            .contains("&lt;script&gt;alert(1)")
    );
    let count = "import xml.etree.ElementTree as x; r = x.parse('out/junit.xml').getroot(); print(r.get('failures'), len(r.findall('*/*/failure')), r[0].get('name'))";
    desk.shell(&format!("python3 -c \"{count}\""), 0)
        .says("8 8 <b>\\x1b[31m\"&");
}

#[test]
fn a_student_s_page_shows_nothing_of_the_others() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/quentin.py", "# quentin's\nprint(\n"),
        ("class/xenia.py", "# xenia's\nprint(0)\n"),
        ("class/Xenia.py", RIGHT),
    ]);
    let report = grade(&desk, "class", &[]);
    let pages = report["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(|student| student["page"].as_str().unwrap());
    let pages: Vec<&str> = pages.collect();
    assert_ne!(pages[1].to_lowercase(), pages[2].to_lowercase());
    let page = desk.read("out/students/quentin.html");
    assert!(page.contains("quentin&#39;s") && page.contains("What the compiler said"));
    assert!(
        !page.to_lowercase().contains("xenia")
            && !page.contains("href")
            && !page.contains("class/")
    );
}

#[test]
fn the_output_folder_may_lie_in_the_class_and_keeps_the_teacher_s_files() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/term/marks/notes.txt", "mine"),
        ("class/term/marks/students/mine.html", "mine"),
        ("taken/index.html", "mine"),
    ]);
    for _ in 0..2 {
        assert_eq!(
            rows(&grade(&desk, "class", &["--out", "class/term/marks"])),
            ["ann: graded 100"]
        );
    }
    desk.write("class/term/marks/grades.csv", "edited");
    desk.run(&args("class", &["--out", "class/term/marks"]), 0)
        .says("grades.csv had been edited");
    let kept = ["notes.txt", "students/mine.html", "grades.edited-1.csv"]
        .map(|name| desk.read(&format!("class/term/marks/{name}")));
    assert_eq!(kept, ["mine", "mine", "edited"]);
    // Another run's report is no submission, though the folder around it is not known to be ours.
    assert_eq!(
        rows(&grade(&desk, "class", &[])),
        ["ann: graded 100", "term: unreadable"]
    );
    fs::rename(desk.path("class/term/marks"), desk.path("class/marks")).unwrap();
    fs::remove_dir(desk.path("class/term")).unwrap();
    for _ in 0..2 {
        assert_eq!(
            rows(&grade(&desk, "class", &["--out", "class"])),
            ["ann: graded 100"]
        );
    }
    desk.run(&args("class", &["--out", "taken"]), 2)
        .says("index.html was not written by judge");
    assert_eq!(
        desk.snapshot("taken"),
        [("taken/index.html".to_owned(), b"mine".to_vec())]
    );
    let lock = fs::File::open(desk.path("class/.judge/lock")).unwrap();
    lock.lock().unwrap();
    desk.run(&args("class", &["--out", "class"]), 2)
        .says("another judge is writing");
}

#[test]
fn a_moodle_worksheet_is_the_roster_and_is_filled_in() {
    if !has(&["python"]) {
        return;
    }
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n\
        Participant 7,Ann Lee,Submitted for grading - 2 hours late,,10.00,-\n\
        Participant 8,Bob Ray,Submitted for grading,,10.00,-\n\
        Participant 9,Cy Wu,No submission,,10.00,-\n";
    let desk = desk(&[
        ("class/Ann Lee_7_assignsubmission_file/a.py", RIGHT),
        ("class/Bob Ray_8_assignsubmission_file_b.py", SMALL_ONLY),
        ("sheet.csv", sheet),
    ]);
    let report = grade(
        &desk,
        "class",
        &["--gradebook", "sheet.csv", "--late-penalty", "20"],
    );
    assert_eq!(
        rows(&report),
        [
            "Ann Lee: graded 100",
            "Bob Ray: graded 40",
            "Cy Wu: missing"
        ]
    );
    assert_eq!(
        desk.read("out/gradebook.csv"),
        sheet
            .replace("late,,", "late,8,")
            .replace("grading,,", "grading,4,")
    );
    assert_eq!(desk.read("sheet.csv"), sheet);
    desk.write("roster.csv", "name\nAnn Lee\nBob Ray\n");
    let flags = [
        "--gradebook",
        "sheet.csv",
        "--late-penalty",
        "20",
        "--roster",
        "roster.csv",
    ];
    assert_eq!(grade(&desk, "class", &flags)["students"][0]["score"], 80.0);
    desk.run(&args("class", &flags[2..]), 0)
        .says("finds nobody late");
}

#[test]
fn namesakes_are_told_apart_and_no_shard_fills_the_gradebook() {
    let export = "Student,ID,Add (8)\n\"Lee, Ann\",101,\n\"Lee, Ann\",102,\n\"Abe, Zo\",103,\n";
    let desk = desk(&[
        ("class/leeann_101_1_a.pdf", "%PDF"),
        ("class/leeann_102_2_a.pdf", "%PDF"),
        ("class/zoabe_103_3_a.pdf", "%PDF"),
        ("export.csv", export),
    ]);
    desk.run(&args("class", &["--gradebook", "export.csv"]), 0)
        .says("Abe, Zo");
    let index = desk.read("out/index.html");
    let places = [">Abe, Zo<", ">Lee, Ann (101)<", ">Lee, Ann (102)<"];
    assert!(places.map(|name| index.find(name).unwrap()).is_sorted());
    assert!(
        desk.read("out/students/leeann__102.html")
            .contains(">102 ·")
    );
    grade(
        &desk,
        "class",
        &["--gradebook", "export.csv", "--shard", "1/2"],
    );
    assert!(!desk.path("out/gradebook.csv").exists());
}

#[test]
fn gradescope_gets_a_score_unless_the_judge_failed() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("wrong/main.py", SMALL_ONLY),
        ("empty/.keep", ""),
        ("check.py", "raise SystemExit(3)\n"),
    ]);
    let results = |folder: &str, more: &[&str], code| -> Value {
        desk.run(
            &args(
                folder,
                &[
                    &["--gradescope", "results.json", "--weight", "add=10"],
                    more,
                ]
                .concat(),
            ),
            code,
        );
        serde_json::from_str(&desk.read("results.json")).unwrap()
    };
    let wrong = results("wrong", &[], 0);
    let groups: Vec<_> = wrong["tests"].as_array().unwrap()[1..]
        .iter()
        .map(|test| json!([test["score"], test["max_score"], test["status"]]))
        .collect();
    assert_eq!(
        json!([wrong["score"], groups]),
        json!([4.0, [[4.0, 4.0, "passed"], [0.0, 6.0, "failed"]]])
    );
    let empty = results("empty", &[], 0);
    assert!(
        empty["score"] == 0.0
            && empty["tests"][0]["output"]
                .as_str()
                .unwrap()
                .contains("empty")
    );
    let undecided = results("wrong", &["--checker", "check.py"], 3);
    assert!(
        undecided["output"].is_string()
            && undecided.get("score").or(undecided.get("tests")).is_none()
    );
}

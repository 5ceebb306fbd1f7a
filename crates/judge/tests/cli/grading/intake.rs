//! Whatever is handed in gets a row.

use std::fs;
use std::os::unix::fs::symlink;

use super::{RIGHT, SMALL_ONLY, args, assert_reason, desk, entry, grade, rows, zip};
use crate::support::has;

const OK: &[u8] = RIGHT.as_bytes();
const WRONG: &[u8] = SMALL_ONLY.as_bytes();

#[test]
fn a_folder_of_files_folders_archives_and_checkouts_drops_nobody() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/ann.pdf", "%PDF"),
        (
            "class/bob/src/main.py",
            "import helper\nprint(helper.add(input()))\n",
        ),
        (
            "class/bob/src/helper.py",
            "def add(line):\n    return sum(map(int, line.split()))\n",
        ),
        ("class/bob/src/main.py~", "old"),
        ("class/bob/tempCodeRunnerFile.py", "print(0)"),
        ("class/bob/.git/hooks/check.py", "print(0)"),
        ("class/bob/build/generated.py", "print(0)"),
        ("class/bob/src/test_main.py", "import main\nassert False\n"),
        ("class/bob/.judge/written", ""),
        ("class/cy.pdf", "%PDF"),
        ("class/di/.DS_Store", ""),
        ("class/ed/one.py", RIGHT),
        ("class/ed/two.py", SMALL_ONLY),
        ("class/flo.zip", "PK\x03\x04 cut short"),
        ("class/hal/main.py", SMALL_ONLY),
        ("class/ivy.rar", "Rar!"),
        ("class/jo.py", "print(\n"),
        ("class/__MACOSX/._ann.py", "\0"),
        ("class/Jose\u{301}.py", RIGHT),
    ]);
    desk.write(
        "class/gus.zip",
        zip(&[
            ("hw/inner.zip", &zip(&[("a.py", OK)])),
            ("__MACOSX/._a.py", b"\0"),
        ]),
    );
    desk.write("class/hal/copy.zip", zip(&[("main.py", WRONG)]));
    let report = grade(&desk, "class", &[]);
    let wanted = [
        "ann: graded 100",
        "bob: graded 100",
        "cy: unreadable",
        "di: unreadable",
        "ed: ambiguous",
        "flo: unreadable",
        "gus: graded 100",
        "hal: graded 40",
        "ivy: unreadable",
        "jo: graded 0",
        "José: graded 100",
    ];
    assert_eq!(rows(&report), wanted);
    for (student, words) in [
        ("cy", "cy.pdf"),
        ("di", "empty"),
        ("ed", "one.py, two.py"),
        ("flo", "broken archive"),
        ("ivy", "neither a zip"),
    ] {
        assert_reason(&report, student, words);
    }
    assert_eq!(entry(&report, "submissions", "jo")["verdict"], "CE");
    assert_eq!(
        entry(&report, "submissions", "gus")["path"],
        "class/gus.zip/hw/inner.zip/a.py"
    );
    assert_eq!(
        desk.read("out/grades.csv").lines().count(),
        1 + wanted.len()
    );
}

#[test]
fn a_class_reads_the_same_however_it_is_packed() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("hw/ann.py", RIGHT), ("hw/bob/main.py", SMALL_ONLY)]);
    desk.write(
        "wrapped.zip",
        zip(&[("hw/ann.py", OK), ("hw\\bob\\main.py", WRONG)]),
    );
    let pack = "import shutil\nfor kind in ['tar', 'gztar', 'bztar', 'xztar']: shutil.make_archive('flat', kind, 'hw')";
    desk.write("pack.py", pack);
    desk.shell("python3 pack.py", 0);
    for class in [
        "hw",
        "wrapped.zip",
        "flat.tar",
        "flat.tar.gz",
        "flat.tar.bz2",
        "flat.tar.xz",
    ] {
        assert_eq!(
            rows(&grade(&desk, class, &[])),
            ["ann: graded 100", "bob: graded 40"],
            "{class}"
        );
    }
    let whole = fs::read(desk.path("flat.tar.gz")).unwrap();
    desk.write("cut.tar.gz", &whole[..whole.len() - 12]);
    desk.run(&args("cut.tar.gz", &[]), 2).says("broken archive");
    desk.run(&args("hw/ann.py", &[]), 2).says("`judge test`");
    desk.run(&args("add/problem.toml", &[]), 2)
        .says("neither a zip nor a tar");
    desk.run(&args("nowhere", &[]), 2)
        .says("cannot read nowhere");
    desk.write("empty/.DS_Store", "");
    desk.run(&args("empty", &[]), 2)
        .says("holds no submissions");
}

#[test]
fn names_in_cp949_are_read() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("roster.csv", "이름\n김민수\n이서연\n")]);
    let mut bytes = zip(&[("XXXXXX_7_assignsubmission_file/a.py", OK)]);
    while let Some(at) = bytes.windows(6).position(|run| run == b"XXXXXX") {
        bytes[at..at + 6].copy_from_slice(b"\xb1\xe8\xb9\xce\xbc\xf6");
    }
    desk.write("class.zip", bytes);
    assert_eq!(
        rows(&grade(&desk, "class.zip", &["--roster", "roster.csv"])),
        ["김민수: graded 100", "이서연: missing"]
    );
    assert!(desk.read("out/students/김민수.html").contains("김민수"));
}

#[test]
fn a_zip_s_names_are_read_as_each_region_s_windows_writes_them() {
    let western: [&[u8]; 4] = [b"Jo\xc6o", b"Jos\x82", b"M\x81ller", b"S\x9bren"];
    let all = "José João Müller Søren";
    type Names<'a> = &'a [&'a [u8]];
    let cases: [(Names<'_>, &[&str], &str); 7] = [
        (&western, &[], all),
        (&western, &["--encoding", "windows-1252"], all),
        (&[b"M\x81ller"], &[], "Müller"),
        (&[b"M\xfcller", b"Ren\xe9e"], &[], "Müller Renée"),
        (&[b"\x88\xa2\xa0\xad\xae\xa2"], &[], "Иванов"),
        (&[b"\x93c\x92\x86", b"\x8d\xb2\x93\xa1"], &[], "佐藤 田中"),
        (&[b"\x8eR\x93chw"], &["--encoding", "shift_jis"], "山田hw"),
    ];
    let desk = desk(&[]);
    for (names, flags, expected) in cases {
        let marks = names.iter().zip(["W", "X", "Y", "Z"]);
        let marks = Vec::from_iter(marks.map(|(name, mark)| mark.repeat(name.len()) + ".pdf"));
        let mut bytes = zip(&Vec::from_iter(
            marks.iter().map(|it| (&**it, &b"%PDF"[..])),
        ));
        for (name, mark) in names.iter().zip(&marks) {
            while let Some(at) = bytes
                .windows(mark.len())
                .position(|it| it == mark.as_bytes())
            {
                bytes[at..at + name.len()].copy_from_slice(name);
            }
        }
        desk.write("class.zip", bytes);
        let mut found = rows(&grade(&desk, "class.zip", flags));
        found.sort();
        assert_eq!(found.join(" ").replace(": unreadable", ""), expected);
    }
}

#[test]
fn canvas_names_give_lateness_resubmissions_and_namesakes() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[]);
    let files = [
        ("leeann_101_5001_main.py", WRONG),
        ("leeann_LATE_101_5009_main-1.py", OK),
        ("leeann_102_5002_main.py", WRONG),
        (
            "raybob_103_5003_main-2.py",
            b"import my_sum\nprint(my_sum.of(input()))\n",
        ),
        (
            "raybob_103_5004_my_sum-1.py",
            b"def of(line):\n    return sum(map(int, line.split()))\n",
        ),
        ("wucy_104_text.html", b"<p>see above"),
    ];
    desk.write("submissions.zip", zip(&files));
    let report = grade(&desk, "submissions.zip", &["--late-penalty", "25"]);
    assert_eq!(
        rows(&report),
        [
            "leeann (101): graded 100",
            "leeann (102): graded 40",
            "raybob: graded 100",
            "wucy: unreadable"
        ]
    );
    assert_eq!(entry(&report, "students", "leeann (101)")["score"], 75.0);
    assert_eq!(entry(&report, "students", "raybob")["score"], 100.0);
}

#[test]
fn names_that_only_look_like_canvas_s_stay_apart() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/hw_1_2_ann.py", RIGHT),
        ("class/hw_1_2_bob.py", SMALL_ONLY),
    ]);
    assert_eq!(
        rows(&grade(&desk, "class", &[])),
        ["hw_1_2_ann: graded 100", "hw_1_2_bob: graded 40"]
    );
}

#[test]
fn blackboard_s_last_attempt_is_graded_and_timed() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        (
            "class/HW_1_a_lee_attempt_2026-03-14-09-00-00_old.py",
            SMALL_ONLY,
        ),
        ("class/HW_1_a_lee_attempt_2026-03-15-00-00-01_new.py", RIGHT),
        (
            "class/HW_1_a_lee_attempt_2026-03-15-00-00-01.txt",
            "Name: Ann Lee (a_lee)\r\nAssignment: HW_1\r\n",
        ),
        ("class/HW_1_a_ray_attempt_2026-03-14-23-59-30_sum.py", RIGHT),
        (
            "class/HW_1_wu_attempt_2026-03-14-10-00-00.txt",
            "Name: Cy Wu (wu)\n",
        ),
    ]);
    let report = grade(
        &desk,
        "class",
        &["--due", "2026-03-14 23:59", "--late-penalty", "10%"],
    );
    assert_eq!(
        rows(&report),
        ["a_lee: graded 100", "a_ray: graded 100", "wu: unreadable"]
    );
    let [ann, ray] = ["a_lee", "a_ray"].map(|student| entry(&report, "students", student));
    assert_eq!(
        (&ann["name"], &ann["score"], &ray["score"]),
        (&"Ann Lee".into(), &90.0.into(), &100.0.into())
    );
    desk.run(&args("class", &["--late-penalty", "10"]), 2)
        .says("needs --due");
}

#[test]
fn links_and_paths_that_lead_out_reach_nothing() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", RIGHT), ("class/bob/notes.txt", "")]);
    let (reference, outside) = (desk.path("add/add.py"), desk.path("escaped.py"));
    symlink(&reference, desk.path("class/bob/main.py")).unwrap();
    symlink(desk.path("add"), desk.path("class/cy")).unwrap();
    desk.write(
        "class/di.zip",
        zip(&[
            ("../../../../../escaped.py", OK),
            (outside.to_str().unwrap(), OK),
        ]),
    );
    let mut tar = tar::Builder::new(Vec::new());
    for (kind, name, target) in [
        (tar::EntryType::Symlink, "up", desk.path("")),
        (tar::EntryType::Link, "main.py", reference),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(0);
        tar.append_link(&mut header, name, target).unwrap();
    }
    let mut header = tar::Header::new_gnu();
    header.set_size(0);
    tar.append_data(&mut header, "up/escaped.txt", &b""[..])
        .unwrap();
    desk.write("class/ed.tar", tar.into_inner().unwrap());
    let report = grade(&desk, "class", &[]);
    assert_eq!(
        rows(&report),
        [
            "ann: graded 100",
            "bob: unreadable",
            "cy: unreadable",
            "di: unreadable",
            "ed: unreadable"
        ]
    );
    for (student, words) in [
        ("bob", "links are not followed"),
        ("cy", "links are not followed"),
        ("di", "leads out"),
        ("ed", "link"),
    ] {
        assert_reason(&report, student, words);
    }
    assert!(
        !desk
            .snapshot("out")
            .iter()
            .any(|(name, _)| name.contains("escaped"))
    );
    assert!(!outside.exists() && !desk.path("escaped.txt").exists());
}

#[test]
fn archives_past_a_limit_get_a_row_that_names_it() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[("class/ann.py", RIGHT)]);
    desk.write(
        "class/deep.zip",
        (0..3).fold(zip(&[("a.py", OK)]), |inner, _| {
            zip(&[("inner.zip", &inner)])
        }),
    );
    // The sizes that an archive claims are enough to refuse it, so these hold no bytes.
    let claim = |name: &str, size: u64| {
        let mut header = tar::Header::new_gnu();
        header.set_path(name).unwrap();
        header.set_size(size);
        header.set_cksum();
        header.as_bytes().to_vec()
    };
    desk.write("class/bomb.tar", claim("a.py", 1 << 32));
    desk.write("class/crowd.tar", claim(".litter", 0).repeat(20_001));
    let mut long = zip(&[("a.py", OK)]);
    let directory = long
        .windows(4)
        .position(|run| run == b"PK\x01\x02")
        .unwrap();
    let mut liar = long.clone();
    long[directory + 24..][..4].copy_from_slice(&(17_u32 << 20).to_le_bytes());
    liar[directory + 24..][..4].copy_from_slice(&5_u32.to_le_bytes());
    desk.write("class/long.zip", long);
    desk.write("class/liar.zip", liar);
    let report = grade(&desk, "class", &[]);
    let limits = [
        ("deep", "3 archives deep"),
        ("bomb", "more than 256 MiB"),
        ("crowd", "more than 20000 files"),
        ("long", "larger than 16 MiB"),
        ("liar", "damaged"),
    ];
    for (student, words) in limits {
        assert_reason(&report, student, words);
    }
    assert_eq!(entry(&report, "submissions", "ann")["score"], 100.0);
}

#[test]
fn a_roster_shows_who_is_missing_and_who_is_not_on_it() {
    if !has(&["python"]) {
        return;
    }
    let roster = "Algorithms;;\n\nSTUDENT ID;Name;Email\n20261;Ann Lee;alee@school.test\n20262;Bob Ray;bray@school.test\n";
    let desk = desk(&[
        ("class/hw1-alee/main.py", RIGHT),
        ("class/zed.py", RIGHT),
        ("class/roster.csv", roster),
    ]);
    let report = grade(&desk, "class", &["--roster", "class/roster.csv"]);
    assert_eq!(
        rows(&report),
        [
            "Bob Ray: missing",
            "hw1-alee: graded 100",
            "zed: graded 100"
        ]
    );
    assert_eq!(entry(&report, "students", "hw1-alee")["name"], "Ann Lee");
    assert_eq!(
        entry(&report, "students", "zed")["notes"][0],
        "not on the roster"
    );
}

#[test]
fn a_student_whose_name_looks_like_litter_still_gets_a_row() {
    if !has(&["python"]) {
        return;
    }
    let files = [
        (". Sukarno_7_assignsubmission_file/a.py", RIGHT),
        ("._. Sukarno_7_assignsubmission_file", "\0"),
        (".NET_alee_attempt_2026-03-14-09-00-00_a.py", RIGHT),
        ("j.bak/a.py", RIGHT),
        ("j.bak/old.bak/a.py", SMALL_ONLY),
        ("notes.txt~", ""),
        ("wucy_104_5001_main.py~", RIGHT),
    ];
    let desk = desk(&[]);
    for (name, text) in files {
        desk.write(&format!("class/{name}"), text);
    }
    let packed = files.map(|(name, text)| (name, text.as_bytes()));
    desk.write("class.zip", zip(&packed));
    let wanted = [
        ". Sukarno: graded 100",
        "alee: graded 100",
        "j.bak: graded 100",
        "wucy: unreadable",
    ];
    for class in ["class", "class.zip"] {
        let report = grade(&desk, class, &[]);
        assert_eq!(rows(&report), wanted, "{class}");
        assert_reason(&report, "wucy", "backups");
    }
}

#[test]
fn a_wrapped_class_may_have_a_student_called_bin() {
    let desk = desk(&[]);
    for student in "ann bin bob cy di ed flo gus hal".split(' ') {
        desk.write(&format!("class/week3/{student}/report.pdf"), "%PDF");
    }
    assert_eq!(rows(&grade(&desk, "class", &[])).len(), 9);
}

#[test]
fn a_program_that_loses_to_another_by_its_name_is_noted() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann/add_old.py", SMALL_ONLY),
        ("class/ann/final.py", RIGHT),
    ]);
    desk.run(&args("class", &[]), 0)
        .says("40/100")
        .says("named for the problem: final.py");
    desk.write("out/corrections.csv", "student,file\nann,final.py\n");
    let ran = desk.run(&args("class", &[]), 0).says("100/100");
    assert!(!ran.stdout.contains("left out"), "{}", ran.stdout);
}

#[test]
fn a_copy_is_no_second_program_and_one_in_an_unknown_language_is_noted() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann/main.py", RIGHT),
        ("class/ann/main (1).py", RIGHT),
        ("class/ann/main - Copy.py", RIGHT),
        ("class/bob/Program.cs", "class Program {}"),
        ("class/bob/random_input.py", "print(1, 2)\n"),
    ]);
    let report = grade(&desk, "class", &[]);
    assert_eq!(rows(&report), ["ann: graded 100", "bob: graded 0"]);
    assert_eq!(
        entry(&report, "submissions", "ann")["path"],
        "class/ann/main.py"
    );
    assert_eq!(
        entry(&report, "students", "bob")["notes"][0],
        "left out: Program.cs is in no known language"
    );
}

#[test]
fn a_java_class_named_as_a_test_is_the_program_if_it_has_the_only_main() {
    if !has(&["java"]) {
        return;
    }
    let desk = desk(&[
        (
            "class/ann/Sum.java",
            "class Sum { static long of(long a, long b) { return a + b; } }",
        ),
        (
            "class/ann/SumTest.java",
            "public class SumTest { public static void main(String[] args) { var in = new java.util.Scanner(System.in); System.out.println(Sum.of(in.nextLong(), in.nextLong())); } }",
        ),
    ]);
    assert_eq!(rows(&grade(&desk, "class", &[])), ["ann: graded 100"]);
}

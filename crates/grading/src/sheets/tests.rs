use std::path::Path;

use proptest::prelude::*;

use super::table::{Spreadsheet, parse_number};
use super::{Corrections, Gradebook, Identity, Owner, Roster};
use crate::report::{Basis, ClassReport, ProblemSummary, Student};

fn roster(bytes: &[u8]) -> Result<Roster, String> {
    let table = Spreadsheet::parse(Path::new("list.csv"), bytes, Roster::header_score);
    table
        .and_then(|table| Roster::of(&table))
        .map_err(|error| error.to_string())
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let plain = "id,name\n20261,김민수\n20262,\"Lee, Ann\"\n";
    let saved: [Vec<u8>; 12] = [
        format!("```csv\n{plain}```\n").into(),
        "id;name\r\n20261;김민수\r\n20262;Lee, Ann".into(),
        "\u{feff}ID\tNAME\n20261\t김민수\n20262\tLee, Ann\n".into(),
        "sep=;\nStudent ID;Full name\n20261;김민수\n20262;Lee, Ann\n".into(),
        "Algorithms, spring;;\n\nName;;\nid;name;\n;;\n20261;김민수;\n\n20262;Lee, Ann;\nTotal;2;\n".into(),
        " id , name \r 20261.0 , 김민수 \r '20262 , \"Lee, Ann\" \r".into(),
        "name|grade|id\n김민수|A|20261\nname|grade|id\nLee, Ann||20262\n".into(),
        ",id,name\n,20261,김민수\n,=\"20262\",\"Lee, Ann\"\n,20261,김민수\n".into(),
        "id,name\n20261,\u{1100}\u{1175}\u{11b7}민수\n20262,\"Lee,\u{a0}Ann\"\n".into(),
        encoding_rs::EUC_KR.encode(&plain.replace("id,name", "학번,이름")).0.into(),
        utf16(&format!("\u{feff}{plain}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{plain}"), u16::to_be_bytes),
    ];
    let people = roster(plain.as_bytes()).unwrap().people;
    assert_eq!(
        (people.len(), people[1].name.as_deref(), &people[1].ids[..]),
        (2, Some("Lee, Ann"), &["20262".to_owned()][..])
    );
    for bytes in saved {
        assert_eq!(
            roster(&bytes).unwrap().people,
            people,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    assert_eq!(
        roster(b"name\nRen\xe9e M\xfcller\n").unwrap().people[0].label(),
        "Renée Müller"
    );
    let unmarked = roster(&utf16("id,name\n1,Ann\n", u16::to_le_bytes)).unwrap();
    assert_eq!(unmarked.people[0].label(), "Ann");
    assert!(unmarked.warnings[0].message.contains("--encoding"));
    assert_eq!(roster(b"ann\nbob\n").unwrap().people.len(), 2);
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_the_cause() {
    let cases: [(&[u8], &str); 6] = [
        (b"PK\x03\x04...", "list.csv: it is not a whole .xlsx"),
        (b"a,b\n1,2\n", "no row is a header"),
        (b"id,name\n", "it lists nobody"),
        (
            b"id,name\n\n1,Lee, Ann\n",
            "list.csv:3: this row has more cells",
        ),
        (
            b"id,name\n2.02E+09,Ann\n",
            "list.csv:2: a spreadsheet has rounded an ID",
        ),
        (b"id,name\n1,\"Ann\n2,Bob\n", "list.csv:2: a quote"),
    ];
    for (bytes, cause) in cases {
        let message = roster(bytes).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn submissions_find_their_owners() {
    let text = "id,first name,last name,email\n1,Ann,Lee,al@x.test\n2,Ann,Lee,ann2@x.test\n0020263,José,García,jg@x.test\n4,Bob,Ray,bray@x.test\n";
    let roster = roster(text.as_bytes()).unwrap();
    let owners = |name, id| {
        roster
            .find_owners(&[Identity {
                names: vec![name],
                id,
            }])
            .remove(0)
    };
    assert_eq!(owners("garciajose", Some("4")), Owner::Person(2));
    assert_eq!(owners("Ann Lee", Some("2")), Owner::Person(1));
    assert_eq!(owners("Ann Lee", None), Owner::Several(vec![0, 1]));
    assert_eq!(owners("20263", None), Owner::Person(2));
    assert_eq!(owners("hw1-bray", None), Owner::Person(3));
    assert_eq!(owners("brayden", None), Owner::Nobody);
    assert_eq!(owners("hw-4", None), Owner::Nobody);
    assert_eq!(owners("Team Red", Some("4")), Owner::OtherName(3));
    assert_eq!(owners("20263_Bob Ray", None), Owner::Several(vec![2, 3]));
}

fn report(students: &[(&str, Option<&str>, Option<f64>)]) -> ClassReport {
    let student = |&(name, id, score): &(&str, Option<&str>, Option<f64>)| Student {
        student: name.into(),
        id: id.map(Into::into),
        score,
        ..Student::default()
    };
    ClassReport {
        version: 1,
        judge: String::new(),
        sandbox: String::new(),
        shard: None,
        basis: Basis::default(),
        problems: vec![ProblemSummary {
            name: "remote".into(),
            title: String::new(),
            max_score: 100.0,
            weight: 100.0,
            groups: vec![],
            tests: vec![],
        }],
        students: students.iter().map(student).collect(),
        submissions: Vec::new(),
        guesses: Vec::new(),
        starter: None,
        similarity: None,
    }
}

fn gradebook(text: &[u8], wanted: Option<&str>) -> Result<Gradebook, String> {
    let table = Spreadsheet::parse(Path::new("book.csv"), text, Gradebook::header_score);
    table
        .and_then(|table| Gradebook::of(table, wanted, &["remote"]))
        .map_err(|error| error.to_string())
}

fn filled(text: &[u8], wanted: Option<&str>, report: &ClassReport) -> String {
    String::from_utf8(gradebook(text, wanted).unwrap().fill(report).bytes).unwrap()
}

#[test]
fn canvas_is_filled_by_id_and_scaled() {
    let export = "Student,ID,Section,Quiz (7),Remote control (8),Final Score\n    Points Possible,,,5.00,10.00,(read only)\n\
        \"Lee, Ann\",101,A,4.00,,80\n\"Lee, Ann\",102,A,,3.00,\n=Ray,103,A,,,\n";
    let class = report(&[
        ("leeann (101)", Some("101"), Some(55.0)),
        ("leeann (102)", Some("102"), None),
        ("ray", Some("999"), Some(1.0)),
    ]);
    let wanted = export
        .replace("101,A,4.00,,", "101,A,4.00,5.5,")
        .replace("=Ray", "'=Ray");
    assert_eq!(filled(export.as_bytes(), None, &class), wanted);
    assert_eq!(
        gradebook(export.as_bytes(), None)
            .unwrap()
            .fill(&class)
            .left_out,
        ["`ray` has no row in it"]
    );
    assert!(filled(export.as_bytes(), Some("7"), &class).contains("101,A,2.75,,"));
    let unclear = gradebook(export.replace("Remote", "Other").as_bytes(), None).unwrap_err();
    assert!(
        unclear.contains("--gradebook-column") && unclear.contains("Quiz (7)"),
        "{unclear}"
    );
}

#[test]
fn a_person_called_sum_is_no_total() {
    let text = b"last name,first name,id\nSum,Alice,1\nCount,,20262\nSum,,2\n";
    let people = roster(text).unwrap().people;
    let labels: Vec<&str> = people.iter().map(|person| person.label()).collect();
    assert_eq!(labels, ["Alice Sum", "Count"]);
}

#[test]
fn no_mark_goes_into_an_excused_or_a_doubtful_row() {
    let export = "Student,ID,A (8)\nAnn Lee,101,EX\nBob Ray,7,\nCy Wu,103,\n";
    let mut class = report(&[("ann", Some("101"), Some(5.0)), ("7", None, Some(9.0))]);
    class.students[1].name = Some("Cy Wu".into());
    class.students[1].roster_id = Some("7".into());
    let padded = export.replace("Wu", "Wu\0");
    let book = gradebook(padded.as_bytes(), None).unwrap().fill(&class);
    assert_eq!(
        book.left_out,
        ["`ann` is excused in it", "`7` fits several of its rows"]
    );
    assert!(book.bytes.ends_with(export.as_bytes()));
}

#[test]
fn a_translated_moodle_worksheet_is_filled() {
    let export = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Bewertung)\n\
        Teilnehmer/in77,Ann Lee,Abgegeben,,\"20,00\",Ja,-\nTeilnehmer/in78,Bob Ray,Keine Abgabe,,\"20,00\",Ja,-\n";
    let class = report(&[("Ann Lee", Some("77"), Some(62.5))]);
    let damaged = b"Identifier,Grade,Maximum Grade\nParticipant 77,,n/a\n";
    assert!(
        gradebook(damaged, None)
            .unwrap_err()
            .contains("book.csv:2: the assignment's maximum")
    );
    assert_eq!(
        filled(export.as_bytes(), None, &class),
        export.replace("Abgegeben,,", "Abgegeben,\"12,5\",")
    );
}

#[test]
fn blackboard_s_utf_16_export_becomes_quoted_csv() {
    let export = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 50 Score] |1\"\t\"HW 1 [Total Pts: 50 Score] |2\"\n\
        \"Lee\"\t\"Ann\"\t\"a_lee\"\t\"\"\t\"Needs Grading\"\n";
    let class = report(&[("a_lee", Some("a_lee"), Some(50.0))]);
    let wanted = export.replace('\t', ",").replace("Needs Grading", "25");
    assert_eq!(
        filled(&utf16(export, u16::to_le_bytes), None, &class),
        wanted
    );
}

fn corrected(text: &[u8]) -> Result<ClassReport, String> {
    let mut class = report(&[("Ann Lee (1)", Some("1"), None), ("bob", Some("2"), None)]);
    let table = Spreadsheet::parse(Path::new("fix.csv"), text, Corrections::header_score);
    let handed = table
        .and_then(Corrections::of)
        .and_then(|file| file.assign(&mut class.students, &class.problems));
    handed.map(|_| class).map_err(|error| error.to_string())
}

#[test]
fn corrections_take_decimal_commas_and_percentages() {
    let class = corrected(
        "Student;Score;Adjust;Late;Room\n1;12,5;;;4\nBOB;;\u{2212}10%;no;\nnobody;;;;\n".as_bytes(),
    )
    .unwrap();
    let [ann, bob] = [0, 1].map(|place| &class.students[place].corrections[0]);
    assert_eq!(
        (ann.score, bob.adjust, bob.late),
        (Some(12.5), Some(-10.0), Some(false))
    );
}

#[test]
fn a_doubtful_correction_is_refused_with_its_line() {
    let cases = [
        (
            "student,score\nbobb,5\n",
            "fix.csv:2: no student is called `bobb`: did you mean `bob`?",
        ),
        (
            "student,score\nbob,5\nbob,6\n",
            "fix.csv:3: a row above already sets this",
        ),
        ("student,score\nbob,+5\n", "`adjust`"),
        ("student,score\nbob,850\n", "more than twice"),
        ("student,score\nbob,NaN\n", "`NaN` is not a number"),
        ("student;adjust\nbob;1,250\n", "could be 1250 or 1.250"),
        ("student,scroe,comment\nbob,5,\n", "did you mean `score`?"),
        ("student,problem,score\nbob,dice,5\n", "no problem `dice`"),
        ("bob,5\n", "the header needs"),
    ];
    for (text, cause) in cases {
        let message = corrected(text.as_bytes()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(parse_number("0,125"), Ok(0.125));
}

/// A seeded run, whose length `JUDGE_FUZZ_TABLES` raises.
pub(crate) fn fuzzing() -> ProptestConfig {
    let cases = std::env::var("JUDGE_FUZZ_TABLES").map_or(256, |it| it.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(fuzzing())]

    #[test]
    fn no_table_causes_a_panic(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24)) {
        let bytes = pieces.concat();
        let class = report(&[("bob", Some("2"), Some(1.0))]);
        let messages = [roster(&bytes).err(), corrected(&bytes).err(), gradebook(&bytes, None).map(|book| book.fill(&class)).err()];
        prop_assert!(messages.iter().flatten().all(|message| message.contains(".csv")));
    }
}

const PIECES: [&[u8]; 20] = [
    b"<tr><td rowspan=2>",
    b"<td colspan=3>name</td>",
    b"Identifier,Status,Grade,Last modified (submission)\n",
    b"2 days late - x: 1 May 2026 1:00",
    b"ID,A (1)\n",
    b"a,b,c,A |1\n",
    b"student,score\n",
    b"Participant 2",
    b"bob",
    b"2",
    b",",
    b",",
    b";",
    b"\n",
    b"\n",
    b"\"",
    b" ",
    b"\xff\xfe",
    b"\0",
    b"\xea\xb9\x80",
];

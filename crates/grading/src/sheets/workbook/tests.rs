use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;
use crate::sheets::tests::fuzzing;

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../judge/tests/fixtures/workbooks");
    std::fs::read(folder.join(name)).unwrap()
}

fn lines(sheet: &Sheet) -> Vec<String> {
    sheet.rows.iter().map(|row| row.cells.join("|")).collect()
}

#[test]
fn every_kind_of_workbook_gives_the_same_texts() {
    for name in ["course.xlsx", "course.xls", "course.ods"] {
        let sheets = read(&fixture(name)).unwrap().unwrap();
        let (roster, corrections) = (&sheets[2], &sheets[3]);
        assert!(sheets[1].is_hidden && !roster.is_hidden, "{name}");
        let people = [
            "|000123|Ann Lee|Red|#DIV/0!",
            "|202612345678901|김민수||",
            "|S04567|Cy Wu||",
        ];
        assert_eq!(lines(roster)[2..], people, "{name}");
        assert_eq!(Vec::from_iter(roster.faults.keys()), [&(3, 4)], "{name}");
        let changes = [
            "bob||-2.5||2026-03-16 23:59||two",
            "||||||three",
            "cy|37.5|10%||2026-03-20|2|",
            "di||||2026-03-21 00:00||",
        ];
        assert_eq!(lines(corrections)[2..], changes, "{name}");
        assert_eq!(corrections.rows[1].get(1), "80%", "{name}");
        assert_eq!(corrections.merged.len(), 2, "{name}");
    }
}

#[test]
fn a_result_that_a_script_stored_for_a_formula_is_no_value() {
    // XlsxWriter and xlwt wrote these. B2 holds `=40+2`, and B3 the number 0.
    for name in ["scripted.xlsx", "scripted.xls"] {
        let sheets = read(&fixture(name)).unwrap().unwrap();
        assert_eq!(Vec::from_iter(sheets[0].faults.keys()), [&(1, 1)], "{name}");
    }
}

#[test]
fn a_page_s_cells_stand_where_a_browser_shows_them() {
    let page = "<html><style>td {}</style><table><tr><th colspan=2>List<tr><th>team<th>name\
        <tr><td rowspan=2>R&amp;D</td><td> Ann<br><b>Lee</b></td><tr><td>Bob</table>";
    let mut sheet = html::read(page).unwrap().unwrap();
    fill_merged(&mut sheet.rows, &sheet.merged).unwrap();
    assert_eq!(
        lines(&sheet),
        ["List|", "team|name", "R&D|Ann Lee", "R&D|Bob"]
    );
    assert!(html::read("<b>ann</b>,1").is_none());
}

#[test]
fn columns_have_their_letters() {
    assert_eq!(
        [0, 25, 26, 701, 702].map(column_letters),
        ["A", "Z", "AA", "ZZ", "AAA"]
    );
}

/// The workbook with some bytes changed. In a zip they are a member's, so that its checksum holds.
fn damaged(name: &str, member: &str, changes: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    let change = |bytes: &mut Vec<u8>| changes.iter().for_each(|(at, to)| *at.get_mut(bytes) = *to);
    let mut bytes = fixture(name);
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes.clone())) else {
        change(&mut bytes);
        return bytes;
    };
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..zip.len() {
        let (mut part, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut content).unwrap();
        let path = part.enclosed_name().unwrap().display().to_string();
        if path.ends_with(member) {
            change(&mut content);
        }
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        copy.start_file(path, stored).unwrap();
        copy.write_all(&content).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: fuzzing().cases / 4, ..fuzzing() })]

    #[test]
    fn no_damage_causes_a_panic(
        (name, member) in prop::sample::select(&[
            ("course.xls", ""),
            ("course.ods", "content.xml"),
            ("course.xlsx", "sheet4.xml"),
            ("course.xlsx", "styles.xml"),
        ][..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![b'0'..=b'9', any::<u8>()]), 1..4),
    ) {
        for mut sheet in read(&damaged(name, member, &changes)).into_iter().flatten().flatten() {
            prop_assert!(sheet.rows.windows(2).all(|it| it[0].cells.len() == it[1].cells.len()));
            prop_assert!(fill_merged(&mut sheet.rows, &sheet.merged).is_ok());
        }
    }
}

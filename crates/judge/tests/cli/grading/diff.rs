//! The table of expected and printed lines on a student's page.

use crate::support::Desk;

#[test]
fn a_missing_or_an_extra_line_stands_alone_in_its_row() {
    let desk = Desk::with(&[
        ("p/data/sample/1.in", "\n"),
        ("p/data/sample/1.ans", "1\n2\n3\n"),
        ("p/data/secret/1.in", "\n"),
        ("p/data/secret/1.ans", "1\n2\n3\n"),
        ("class/extra.py", "print('1\\n2\\n3\\n4')"),
        ("class/short.py", "print('1\\n2')"),
        ("class/gap.py", "print('1\\n3')"),
    ]);
    desk.run(&["grade", "class", "-p", "p", "--out", "out"], 0);
    for (student, wanted) in [
        ("extra", "1|1 2|2 3|3 -|4"),
        ("short", "1|1 2|2 3|-"),
        ("gap", "1|1 2|- 3|3"),
    ] {
        let page = desk.read(&format!("out/students/{student}.html"));
        let page = page.replace("<i class=\"soft\">no line</i>", "-");
        let cells = |class: &str| -> Vec<String> {
            let cells = page.split(class).skip(1);
            cells.map(|cell| cell[..1].to_owned()).collect()
        };
        let rows = std::iter::zip(cells("<td class=\"good\">"), cells("<td class=\"bad\">"));
        let rows: Vec<_> = rows.map(|(one, other)| format!("{one}|{other}")).collect();
        assert_eq!(rows.join(" "), wanted);
        assert_eq!(page.matches("<tr class=\"wrong\">").count(), 1);
        assert!(!page.contains("Long texts are cut"));
    }
}

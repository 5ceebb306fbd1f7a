//! A package in a zip.

use serde_json::json;

use super::{desk, zip_up};
use crate::support::has;

#[test]
fn a_zip_is_judged_with_its_inner_links_and_without_its_outer_ones() {
    if !has(&["c"]) {
        return;
    }
    let desk = desk("legacy");
    let test = ["test", "p/submissions/accepted/near.c", "-p", "p.zip"];
    for top in ["", "doubling/"] {
        zip_up(
            &desk,
            top,
            &[
                ("data/sample/2.in", "1.in"),
                ("data/sample/2.ans", "../sample/1.ans"),
                ("problem.pdf", "../../x.pdf"),
            ],
        );
        let judged = &desk.json(&test, 0)["submissions"][0];
        assert_eq!(
            (&judged["problem"], &judged["tests"][1]["name"]),
            (&json!("p"), &json!("sample/2"))
        );
    }
    let wrong = [
        "stress",
        "p/submissions/wrong_answer/thrice.c",
        "-p",
        "p.zip",
        "--format",
        "n: 1..1000",
        "--save",
    ];
    desk.run(&wrong, 2).says("unpack");
    let outside = desk.path("p/data/sample/1.ans");
    zip_up(
        &desk,
        "",
        &[
            ("data/sample/2.in", "1.in"),
            ("data/sample/2.ans", outside.to_str().unwrap()),
        ],
    );
    desk.run(&test, 2).says("has no answer");
    desk.write("p.zip", "PK, but no more");
    desk.run(&test, 2).says("broken archive");
}

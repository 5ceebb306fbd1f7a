//! What judge lacks, and packages that are malformed.

use super::desk;

#[test]
fn what_we_lack_and_what_is_malformed_is_named_and_not_judged() {
    let table = [
        (
            "modern",
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "submit-answer",
        ),
        (
            "modern",
            "problem.yaml",
            "problem_format_version: 2031-01",
            "2031-01",
        ),
        (
            "modern",
            "problem.yaml",
            "limits: {memory: lots}",
            "problem.yaml:1",
        ),
        (
            "modern",
            "static_validator/check.py",
            "",
            "static validators",
        ),
        (
            "modern",
            "output_validator/build",
            "",
            "`build` and `run` scripts",
        ),
        (
            "modern",
            "data/secret/1-easy/test_group.yaml",
            "max_score: 21",
            "more than `secret`",
        ),
        ("modern", "include/c/run", "", "scripts (include/c)"),
        (
            "legacy",
            "domjudge-problem.ini",
            "special_compare = 'float'",
            "`special_compare` is `float`",
        ),
        (
            "legacy",
            "domjudge-problem.ini",
            "name = 'x'\ntimelimit = 'soon'",
            "domjudge-problem.ini:2:14",
        ),
        ("modern", "data/secret/stray.in", "1", "in no group"),
        (
            "legacy",
            "data/secret/testdata.yaml",
            "grading: custom",
            "custom graders",
        ),
        (
            "legacy",
            "data/secret/testdata.yaml",
            "grader_flags: median",
            "`median`",
        ),
        (
            "legacy",
            "problem.yaml",
            "validator_flags: any_order",
            "`any_order`",
        ),
        ("legacy", "problem.yaml", "validation: custom", "has none"),
        (
            "polygon",
            "problem.xml",
            "<problem><judging run-count='2'/></problem>",
            "run twice",
        ),
        (
            "polygon",
            "problem.xml",
            "<problem><judging></problem>",
            "not XML",
        ),
    ];
    for (package, file, text, named) in table {
        let desk = desk(package);
        desk.write(&format!("p/{file}"), text);
        desk.write("a.c", "int main(void) {}");
        desk.run(&["test", "a.c", "-p", "p"], 2).says(named);
    }
    desk("legacy").run(&["gen", "-p", "p"], 2).says("package");
}

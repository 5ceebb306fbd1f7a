//! The binary that `export --to gradescope` packs must start on the site.

use std::fs;

use crate::support::{Desk, has};

#[test]
fn only_a_static_binary_for_the_sites_processor_goes_without_a_word() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::with(&[
        ("sum/1.in", "1 2\n"),
        ("sum/1.ans", "3\n"),
        ("main.c", "int main(void) { return 0; }\n"),
    ]);
    desk.shell("cc main.c -o dynamic && cc -static main.c -o static", 0);
    let export = |binary: &str, machine: u8, code| {
        let mut bytes = fs::read(desk.path(binary)).unwrap();
        bytes[18] = machine;
        desk.write("packed", bytes);
        let line = "export -p sum --to gradescope --out out.zip --language c --binary packed";
        desk.json(&Vec::from_iter(line.split(' ')), code)
    };
    let (x86_64, aarch64) = (62, 183);

    let refusal = export("static", aarch64, 2)["error"].to_string();
    assert!(refusal.contains("another processor"), "{refusal}");
    assert!(!desk.path("out.zip").exists());
    for (binary, warns) in [("static", false), ("dynamic", true), ("main.c", true)] {
        let warnings = export(binary, x86_64, 0)["warnings"].to_string();
        assert_eq!(warnings.contains("binary-not-static"), warns, "{warnings}");
    }
}

//! ICPC and Polygon packages, judged in place.

mod archives;
mod icpc;
mod jobs;
mod polygon;
mod refusals;
mod specifications;
mod time_limits;
mod verifying;

use std::fs::File;
use std::io::Write;

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, fixture};

/// A desk with a fixture package in the folder `p`.
fn desk(package: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(fixture(&format!("packages/{package}")), "p");
    desk
}

/// The entry of `submissions` for one of the package's own programs.
fn judge(desk: &Desk, program: &str, code: i32) -> Value {
    desk.json(&["test", &format!("p/{program}"), "-p", "p"], code)["submissions"][0].take()
}

fn column(entries: &Value, key: &str) -> Value {
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[key].clone())
        .collect()
}

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    assert!(desk.read(file).contains(old), "{file} has no `{old}`");
    desk.write(file, desk.read(file).replace(old, new));
}

/// Zips the folder `p` into `p.zip` under `top`, with these links added.
fn zip_up(desk: &Desk, top: &str, links: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(File::create(desk.path("p.zip")).unwrap());
    for (name, bytes) in desk.snapshot("p") {
        zip.start_file(format!("{top}{}", &name[2..]), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&bytes).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(format!("{top}{name}"), target, SimpleFileOptions::default())
            .unwrap();
    }
    zip.finish().unwrap();
}

//! Time and memory on made-up classes of C programs of about 200 lines.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Outcome;

const FUNCTIONS: usize = 12;
const STATEMENTS: usize = 12;

#[derive(Deserialize)]
struct Document {
    error: Option<String>,
    pairs: Vec<IgnoredAny>,
}

pub(crate) fn measure(judge: &Path, students: usize) -> Outcome<()> {
    println!(
        "{students} submissions\n{:24}{:8}{:>9}{:>9}{:>9}{:>10}{:>10}",
        "class", "flag", "seconds", "peak MB", "pairs", "index kB", "pages MB"
    );
    for (name, ring) in [
        ("independent", 1),
        ("rings of 5", 5),
        ("three rings", students.div_ceil(3)),
        ("all near copies", students),
    ] {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("class"))?;
        for student in 0..students {
            let text = program((student / ring) as u64, student as u64);
            fs::write(folder.path().join(format!("class/s{student}.c")), text)?;
        }
        for flag in [None, Some("--all")] {
            let printed = folder.path().join("printed.json");
            let began = Instant::now();
            let mut child = Command::new(judge.canonicalize()?)
                .args(["similar", "class", "-j", "2", "--json", "--out", "out"])
                .args(flag)
                .current_dir(folder.path())
                .stdout(fs::File::create(&printed)?)
                .stderr(std::process::Stdio::null())
                .spawn()?;
            let mut peak = 0.0_f64;
            while child.try_wait()?.is_none() {
                peak = peak.max(peak_megabytes(child.id()).unwrap_or(0.0));
                sleep(Duration::from_millis(5));
            }
            let seconds = began.elapsed().as_secs_f64();
            let document: Document = serde_json::from_slice(&fs::read(printed)?)?;
            if let Some(error) = document.error {
                return Err(error.into());
            }
            let out = folder.path().join("out");
            let pages = fs::read_dir(out.join("similarity"))
                .into_iter()
                .flatten()
                .flatten();
            let bytes: u64 = pages.flat_map(|it| it.metadata()).map(|it| it.len()).sum();
            println!(
                "{name:24}{:8}{seconds:>9.1}{peak:>9.0}{:>9}{:>10}{:>10.1}",
                flag.unwrap_or_default(),
                document.pairs.len(),
                out.join("similarity.html").metadata()?.len() / 1000,
                bytes as f64 / 1e6
            );
        }
    }
    Ok(())
}

/// The program of `source`, with one statement in twenty written anew by `student`.
fn program(source: u64, student: u64) -> String {
    let (mut shared, mut own) = (
        StdRng::seed_from_u64(source),
        StdRng::seed_from_u64(!student),
    );
    let mut text = String::from("#include <stdio.h>\nint t[100];\n");
    for function in 0..FUNCTIONS {
        text += &format!("\nint f{function}(int a, int b, int c) {{\n");
        for _ in 0..STATEMENTS {
            let (copied, changed) = (statement(&mut shared), statement(&mut own));
            text += if own.random_ratio(1, 20) {
                &changed
            } else {
                &copied
            };
        }
        text += "    return a + b + c;\n}\n";
    }
    text += "\nint main(void) {\n    int n;\n    scanf(\"%d\", &n);\n";
    text.extend((0..FUNCTIONS).map(|it| format!("    n = f{it}(n, {it}, n);\n")));
    text + "    return n;\n}\n"
}

fn statement(random: &mut StdRng) -> String {
    let mut pick = |choices: &[&'static str]| *choices.choose(random).unwrap_or(&"");
    let [x, y, z] = [(); 3].map(|()| pick(&["a", "b", "c", "t[a]", "t[b % 9]", "t[c + 1]"]));
    let [first, second] = [(); 2].map(|()| pick(&["+", "-", "*", "/", "%", "^", "&", "|"]));
    let (head, relation) = (pick(&["", "if", "while"]), pick(&["<", "<=", "==", "!="]));
    let number = random.random_range(1..50);
    match head {
        "" => format!("    {x} = {y} {first} {z} {second} {number};\n"),
        _ => format!("    {head} ({x} {relation} {y} {first} {number}) {z} {second}= {x};\n"),
    }
}

/// The kernel's high-water mark of a process's resident memory.
fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    Some(rest.split_whitespace().next()?.parse::<f64>().ok()? * 1.024e-3)
}

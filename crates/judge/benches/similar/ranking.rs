//! The area under the ROC curve: how often a copied pair scores above an independent one.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::Outcome;

type Scores = HashMap<[String; 2], f64>;

#[derive(Deserialize)]
struct Document {
    pairs: Vec<Pair>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Pair {
    students: [String; 2],
    similarity: f64,
    suspect: bool,
}

/// The scores of the independent pairs, and of the copied ones.
type Labelled = [Vec<f64>; 2];

pub(crate) fn measure(judge: &Path, set: &Path) -> Outcome<()> {
    let mut tools: BTreeMap<String, Vec<Labelled>> = BTreeMap::new();
    let mut suspects = [0; 2];
    for case in entries(set)?
        .iter()
        .filter(|it| it.join("labels.csv").is_file())
    {
        let labels = read_table(&case.join("labels.csv"))?;
        let mut ours = Scores::new();
        for mut pair in compare(judge, case)? {
            pair.students.sort();
            if let Some(&label) = labels.get(&pair.students).filter(|_| pair.suspect) {
                suspects[usize::from(label > 0.0)] += 1;
            }
            ours.insert(pair.students, pair.similarity);
        }
        let mut all = vec![("judge".to_owned(), ours)];
        for file in entries(&case.join("rivals")).unwrap_or_default() {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            all.push((name.into_owned(), read_table(&file)?));
        }
        for (name, scores) in all {
            let mut labelled = Labelled::default();
            for (pair, &label) in &labels {
                // A tool that leaves a pair out has found nothing in it.
                labelled[usize::from(label > 0.0)].push(scores.get(pair).copied().unwrap_or(0.0));
            }
            tools.entry(name).or_default().push(labelled);
        }
    }
    let pooled = |cases: &[Labelled]| {
        [0, 1].map(|label| {
            cases
                .iter()
                .flat_map(|it| it[label].clone())
                .collect::<Vec<_>>()
        })
    };
    let ours = tools.get("judge").ok_or("no case has a labels.csv")?;
    let [independent, copied] = pooled(ours).map(|it| it.len());
    println!(
        "{}: suspect are {} of {copied} copied pairs, and {} of {independent} independent ones",
        set.display(),
        suspects[1],
        suspects[0]
    );
    println!(
        "{:24}{:>6}{:>12}{:>16}",
        "AUC", "cases", "pooled", "mean of cases"
    );
    for (name, cases) in &tools {
        let each = Vec::from_iter(cases.iter().map(auc).filter(|it| it.is_finite()));
        let mean = each.iter().sum::<f64>() / each.len() as f64;
        println!(
            "{name:24}{:>6}{:>12.5}{mean:>16.5}",
            cases.len(),
            auc(&pooled(cases))
        );
    }
    Ok(())
}

fn compare(judge: &Path, case: &Path) -> Outcome<Vec<Pair>> {
    let mut command = Command::new(judge);
    command
        .args(["similar", "--all", "--json"])
        .arg(case.join("class"));
    if case.join("starter").exists() {
        command.arg("--starter").arg(case.join("starter"));
    }
    let document: Document = serde_json::from_slice(&command.output()?.stdout)?;
    document
        .error
        .map_or(Ok(document.pairs), |error| Err(error.into()))
}

fn entries(folder: &Path) -> Outcome<Vec<PathBuf>> {
    Ok(fs::read_dir(folder)?
        .map(|it| Ok(it?.path()))
        .collect::<std::io::Result<_>>()?)
}

fn read_table(file: &Path) -> Outcome<Scores> {
    let mut scores = Scores::new();
    for row in csv::Reader::from_path(file)?.deserialize() {
        let (first, second, value): (String, String, f64) = row?;
        let mut pair = [first, second];
        pair.sort();
        scores.insert(pair, value);
    }
    Ok(scores)
}

/// A tie counts as half.
fn auc([independent, copied]: &Labelled) -> f64 {
    let mut sorted = independent.clone();
    sorted.sort_by(f64::total_cmp);
    let halves = |score: &f64| {
        sorted.partition_point(|it| it < score) + sorted.partition_point(|it| it <= score)
    };
    copied.iter().map(halves).sum::<usize>() as f64 / (2 * copied.len() * sorted.len()) as f64
}

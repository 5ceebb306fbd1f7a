//! Who may have copied: compares the works of a class by their code and, once they are graded, by
//! their wrong [`outputs`].
//!
//! A *work* is a student's or a team's files for one problem. Only works for one problem, of
//! different owners, make a *pair*. Code is compared within a [`language`], by the `analysis` crate.
//! Whatever is not compared is in the result's `left_out`, so that no suspects never means that
//! nobody looked.

mod download;
mod groups;
mod language;
mod outputs;
mod works;

use std::collections::{BTreeMap, BTreeSet};

use judge_analysis::similarity::{Comparison, Program, Score};
use judge_engine::{Engine, Phase, Result, Warning};
use rayon::prelude::*;

pub use download::{Download, read_given};
use language::{FAMILIES, family_of, texts};
use works::Works;

use crate::report::{ClassReport, LeftOut, Pair, Similarity, SourceFile, Work};

/// How to compare a class.
#[derive(Default)]
pub struct SimilarityOptions {
    /// Code that everyone was given.
    pub starter: Vec<SourceFile>,
    /// Whether to list every pair, and not only the suspect ones.
    pub all: bool,
}

impl SimilarityOptions {
    /// Compares the code of a download.
    pub fn compare_download(&self, engine: &Engine, download: &Download) -> Result<Similarity> {
        self.compare(engine, download.works(engine)?)
    }

    /// Compares the code and the wrong outputs of a graded class.
    pub fn compare_report(&self, engine: &Engine, report: &ClassReport) -> Result<Similarity> {
        self.compare(engine, Works::of_report(report))
    }

    fn compare(&self, engine: &Engine, works: Works) -> Result<Similarity> {
        let mut found = Similarity {
            works: works.list,
            left_out: works.left_out,
            ..Similarity::default()
        };
        engine.begin(Phase::Comparing, Some(found.works.len() as u64));
        let programs = read_programs(engine, &found.works)?;
        let starters = FAMILIES.map(|it| [Program::read_starter(&texts(&self.starter, it, None))]);
        let sets = sort_into_sets(&mut found, &programs);
        let lacks_starter =
            |set: &Set<'_>| texts(&self.starter, FAMILIES[set.family], None).is_empty();
        if !self.starter.is_empty() && !sets.is_empty() && sets.iter().all(lacks_starter) {
            let message = "the starter code is in a language that no student used, so none of it is discounted";
            engine.report(Warning::new("not-compared", message));
        }
        let comparisons = sets
            .iter()
            .map(|set| Comparison::new(&set.programs, &starters[set.family]));
        let comparisons = Vec::from_iter(comparisons);
        // For each work whose code is compared: its set, and its place in that.
        let mut places = vec![None; found.works.len()];
        for (at, set) in sets.iter().enumerate() {
            for (place, &work) in set.works.iter().enumerate() {
                places[work] = Some((at, place));
            }
            found.compared += if set.has_pairs { set.works.len() } else { 0 };
        }
        let scores = |work: usize| {
            let mut scores = vec![Score::default(); work];
            if let Some((at, place)) = places[work] {
                for (&other, score) in sets[at].works.iter().zip(comparisons[at].scores(place)) {
                    scores[other] = score;
                }
            }
            scores
        };
        let is_starter =
            |work: usize| places[work].is_some_and(|(at, place)| comparisons[at].is_starter(place));
        found.pairs = self.pairs(engine, &found.works, scores, is_starter)?;
        found.groups = groups::of(&found.works, &found.pairs);
        for (set, comparison) in sets.iter().zip(&comparisons) {
            found.note_common_code(set, comparison);
        }
        for shown in found.groups.iter_mut().flat_map(|it| &mut it.shown) {
            engine.check_cancelled()?;
            if let [Some((at, one)), Some((other_at, other))] =
                found.pairs[shown.pair].works.map(|it| places[it])
                && at == other_at
            {
                shown.marks = comparisons[at].marks([one, other]);
            }
        }
        found.warn(engine);
        Ok(found)
    }

    /// `scores` gives those of a work with each one before it.
    fn pairs(
        &self,
        engine: &Engine,
        works: &[Work],
        scores: impl Fn(usize) -> Vec<Score> + Sync,
        is_starter: impl Fn(usize) -> bool,
    ) -> Result<Vec<Pair>> {
        let mut by_problem: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (place, work) in works.iter().enumerate() {
            by_problem.entry(&work.problem).or_default().push(place);
        }
        let outputs = by_problem
            .values()
            .flat_map(|it| outputs::same_outputs(works, it, &is_starter));
        let outputs = BTreeMap::from_iter(outputs);
        let pairs_of = |later: usize| {
            engine.check_cancelled()?;
            let scores = scores(later);
            let earlier = by_problem[&works[later].problem]
                .iter()
                .take_while(|&&it| it < later);
            let others = earlier.filter(|&&it| works[it].owner != works[later].owner);
            let pairs = others.map(|&earlier| Pair {
                works: [earlier, later],
                similarity: (scores[earlier].similarity * 1e4).round() / 1e4,
                shares_code: scores[earlier].is_suspect,
                same_outputs: outputs.get(&[earlier, later]).cloned().unwrap_or_default(),
            });
            Ok(Vec::from_iter(
                pairs.filter(|it| self.all || it.is_suspect()),
            ))
        };
        let rows: Result<Vec<_>> = engine
            .pool
            .install(|| (0..works.len()).into_par_iter().map(pairs_of).collect());
        let mut pairs = Vec::from_iter(rows?.into_iter().flatten());
        pairs.sort_unstable_by(|one, other| {
            other
                .similarity
                .total_cmp(&one.similarity)
                .then(one.works.cmp(&other.works))
        });
        Ok(pairs)
    }
}

/// The works for one problem in one language.
struct Set<'a> {
    /// Its place in [`FAMILIES`].
    family: usize,
    works: Vec<usize>,
    programs: Vec<&'a Program>,
    /// Whether it has works of two owners.
    has_pairs: bool,
}

/// Each work's place in [`FAMILIES`] and its code, if it is in one of them.
fn read_programs(engine: &Engine, works: &[Work]) -> Result<Vec<Option<(usize, Program)>>> {
    let read = |work: &Work| {
        engine.check_cancelled()?;
        engine.advance(1);
        let language = work.language.as_deref();
        let family = work
            .files
            .first()
            .and_then(|it| family_of(&it.name, language));
        let place = FAMILIES.iter().position(|&it| Some(it) == family);
        Ok(place.map(|at| {
            (
                at,
                Program::read(&texts(&work.files, FAMILIES[at], language)),
            )
        }))
    };
    engine.pool.install(|| works.par_iter().map(read).collect())
}

fn sort_into_sets<'a>(
    found: &mut Similarity,
    programs: &'a [Option<(usize, Program)>],
) -> Vec<Set<'a>> {
    let mut sets = BTreeMap::new();
    for (place, program) in programs.iter().enumerate() {
        let Some(&(family, ref program)) = program.as_ref() else {
            continue;
        };
        if program.is_cut {
            found.leave_out(place, "some of its code is nested too deeply to be read");
        }
        if program.is_empty() {
            found.leave_out(place, "it has no code that does anything");
            continue;
        }
        let new = || Set {
            family,
            works: Vec::new(),
            programs: Vec::new(),
            has_pairs: false,
        };
        let set = sets
            .entry((found.works[place].problem.clone(), family))
            .or_insert_with(new);
        set.works.push(place);
        set.programs.push(program);
    }
    for set in sets.values_mut() {
        let owners = BTreeSet::from_iter(set.works.iter().map(|&it| &found.works[it].owner));
        set.has_pairs = owners.len() > 1;
        if !set.has_pairs {
            found.leave_out(set.works[0], "nobody else's code is in its language");
        }
    }
    sets.into_values().collect()
}

impl Similarity {
    fn leave_out(&mut self, work: usize, reason: &str) {
        let work = &self.works[work];
        self.left_out.push(LeftOut {
            student: work.student.clone(),
            problem: work.problem.clone(),
            reason: reason.to_owned(),
        });
    }

    /// Names those who are no suspects only because many have their code.
    fn note_common_code(&mut self, set: &Set<'_>, comparison: &Comparison<'_>) {
        const NAMED: usize = 40;
        let suspects = BTreeSet::from_iter(self.groups.iter().flat_map(|it| &it.works));
        let alike = set.works.iter().enumerate();
        let alike =
            alike.filter(|(at, work)| !suspects.contains(work) && comparison.is_mostly_common(*at));
        let names = Vec::from_iter(alike.map(|(_, &it)| self.works[it].student.as_str()));
        if names.len() < 2 {
            return;
        }
        let mut listed = names[..names.len().min(NAMED)].join(", ");
        if names.len() > NAMED {
            listed += &format!(" and {} more", names.len() - NAMED);
        }
        let problem = self.works[set.works[0]].problem.as_ref();
        self.notes.push(format!(
            "{} of {} programs{} are mostly code that many have. It is taken as given to them, and \
            makes nobody a suspect. If you gave it, name it with --starter; if not, these have one \
            source: {listed}",
            names.len(),
            set.works.len(),
            problem.map(|it| format!(" for {it}")).unwrap_or_default(),
        ));
    }

    fn warn(&self, engine: &Engine) {
        const SHOWN: usize = 5;
        for note in &self.notes {
            engine.report(Warning::new("common-code", note.clone()));
        }
        let line = |it: &LeftOut| match &it.problem {
            Some(problem) => format!("\n  {}, {problem}: {}", it.student, it.reason),
            None => format!("\n  {}: {}", it.student, it.reason),
        };
        let mut lines: String = self.left_out.iter().take(SHOWN).map(line).collect();
        if self.left_out.len() > SHOWN {
            lines += &format!(
                "\n  and {} more, which the page and the JSON list",
                self.left_out.len() - SHOWN
            );
        }
        if !lines.is_empty() {
            engine.report(Warning::new(
                "not-compared",
                format!("not compared, or not all of it:{lines}"),
            ));
        }
    }
}

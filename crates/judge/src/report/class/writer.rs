//! Writes a report into its folder, and tells the user of it.

use std::path::Path;

use judge_engine::Warning;
use judge_grading::{
    ClassReport, Gradebook, NAVIGATION, OutputFolder, RESULTS, Similarity, show_mark,
};
use minijinja::Value;
use serde_json::json;

use super::class_list::ClassList;
use super::student_page::{self, Audience};
use super::templates::Templates;
use super::{class_page, grades, junit, phrases, results, review, similarity, summary, unwritable};
use crate::report::Console;
use crate::report::{inline, inline_path, words};
use crate::status::Result;

const GRADES: &str = "grades.csv";
const INDEX: &str = "index.html";
const JUNIT: &str = "junit.xml";
const GRADEBOOK: &str = "gradebook.csv";

pub(crate) struct ReportWriter<'a> {
    console: &'a Console,
    folder: OutputFolder,
    gradebook: Option<Gradebook>,
}

impl<'a> ReportWriter<'a> {
    pub(crate) fn open(
        console: &'a Console,
        out: &Path,
        gradebook: Option<Gradebook>,
    ) -> Result<Self> {
        let names: Vec<&str> = [GRADES, RESULTS, INDEX, JUNIT]
            .into_iter()
            .chain(gradebook.as_ref().map(|_| GRADEBOOK))
            .collect();
        Ok(Self {
            console,
            folder: OutputFolder::open(out, &names)?,
            gradebook,
        })
    }

    pub(crate) fn folder(&self) -> &OutputFolder {
        &self.folder
    }

    /// The files get `report`, and the user sees `shown`, which may be a part of it. `runs` says
    /// in words how much work was done.
    pub(crate) fn write_all(
        mut self,
        report: &ClassReport,
        shown: &ClassReport,
        runs: Option<&str>,
    ) -> Result<()> {
        let console = self.console;
        let templates = Templates::new()?;
        let list = ClassList::of(report);
        for (row, review) in list.rows.iter().zip(review::extras(&list)) {
            for (folder, reader, extras) in [
                ("students", Audience::Student, &Value::UNDEFINED),
                ("review", Audience::Teacher, &review),
            ] {
                let (student, work) = (row.student, row.submissions);
                let page = student_page::render(&templates, report, student, work, reader, extras)?;
                self.write(&format!("{folder}/{}", row.page), page.as_bytes())?;
            }
        }
        self.write(NAVIGATION, review::script(&templates, &list)?.as_bytes())?;
        self.write(INDEX, class_page::render(&templates, &list)?.as_bytes())?;
        if let Some(found) = &report.similarity {
            self.write_similarity(&templates, &phrases::title(report), found, true)?;
        }
        self.write(JUNIT, junit::render(&templates, report)?.as_bytes())?;
        self.write(GRADES, &grades::render(report).map_err(unwritable(GRADES))?)?;
        let filled = self
            .gradebook
            .as_ref()
            .map(|gradebook| gradebook.fill(report));
        if let Some(filled) = &filled {
            self.write(GRADEBOOK, &filled.bytes)?;
            filled
                .warnings
                .iter()
                .for_each(|it| console.report(it.clone()));
            if !filled.left_out.is_empty() {
                let marks = inline(words::some_of(&filled.left_out, 10));
                console.report(Warning::new(
                    "not-in-gradebook",
                    format!("these marks are not in the gradebook: {marks}"),
                ));
            }
        }
        let most = report.max_score();
        let above = report
            .students
            .iter()
            .filter(|it| most > 0.0 && it.score > Some(most));
        let above: Vec<String> = above.map(|it| format!("`{}`", it.student)).collect();
        if !above.is_empty() {
            let (most, who) = (show_mark(most), inline(words::some_of(&above, 10)));
            let message = format!("these marks are above the maximum of {most}: {who}");
            console.report(Warning::new("mark-above-maximum", message));
        }
        // This goes last, because `merge` takes it to mean that a shard has finished.
        self.write(
            RESULTS,
            &results::render(report).map_err(unwritable(RESULTS))?,
        )?;
        let out = self.folder.path().to_owned();
        self.folder.finish()?;
        console.record(|| json!(shown));
        console.record(|| json!({ "failure_groups": shown.failure_groups() }));
        summary::print(console, shown, runs);
        if let Some(found) = &report.similarity {
            similarity::tell(console, found, Some(&out))?;
        }
        let place = |name: &str| inline_path(&out.join(name));
        console.say(format_args!(
            "Marks: {}. Report: {}. Students' pages: {}.",
            place(GRADES),
            place(INDEX),
            place("students")
        ));
        if let Some(filled) = filled {
            let most = show_mark(filled.maximum);
            let (marks, column) = (words::count(filled.filled, "mark"), inline(&filled.column));
            console.say(format_args!(
                "To upload: {}, with {marks} out of {most} in the column \"{column}\".",
                place(GRADEBOOK)
            ));
        }
        Ok(())
    }

    /// Writes only the pages on who may have copied, for a class that is not graded.
    pub(crate) fn write_similarity_alone(
        console: &'a Console,
        out: &Path,
        title: &str,
        found: &Similarity,
    ) -> Result<()> {
        let mut writer = Self {
            console,
            folder: OutputFolder::open(out, &[similarity::pages::INDEX])?,
            gradebook: None,
        };
        writer.write_similarity(&Templates::new()?, title, found, false)?;
        Ok(writer.folder.finish()?)
    }

    fn write_similarity(
        &mut self,
        templates: &Templates,
        title: &str,
        found: &Similarity,
        is_graded: bool,
    ) -> Result<()> {
        let write = |name: &str, page: String| self.write(name, page.as_bytes());
        similarity::pages::render(templates, title, found, is_graded, write)
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if let Some(kept) = self.folder.write(name, bytes)? {
            let advice = if name == GRADES {
                "; to change marks for good, use corrections.csv"
            } else {
                ""
            };
            let message = format!(
                "{name} had been edited, and is kept as {}{advice}",
                kept.display()
            );
            self.console
                .report(Warning::new("edited-file-kept", message));
        }
        Ok(())
    }
}

//! The pack of a Polygon package is one itself, with the examples as its only tests.

use std::path::Path;

use super::{Packer, file_name, whole};
use crate::check::{Check, Worth};
use crate::error::Result;
use crate::package::Package;
use crate::submission::PYTHON_2;
use crate::test::Test;

pub(super) const MANIFEST: &str = "problem.xml";

/// An attribute with a space before it, or nothing if it has no value.
fn attribute(name: &str, value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| {
        let text = value.to_string().replace('&', "&amp;");
        format!(
            " {name}=\"{}\"",
            text.replace('<', "&lt;").replace('"', "&quot;")
        )
    })
}

/// The value of `--testset` or `--group`, which a checker may ask for.
fn option<'a>(test: &'a Test, name: &str) -> Option<&'a str> {
    let mut pairs = test
        .settings
        .validator_args
        .as_ref()?
        .of(Path::new(""))
        .chunks_exact(2);
    pairs
        .find(|pair| pair[0] == name)
        .map(|pair| pair[1].as_str())
}

impl Packer<'_> {
    pub(super) fn add_polygon(&mut self, package: &Package, tests: &[Test]) -> Result<()> {
        let problem = self.problem;
        let mut listed = String::new();
        for (number, test) in (1..).zip(tests) {
            self.add_test_file(format!("tests/{number:02}"), &test.input);
            self.add_test_file(format!("tests/{number:02}.a"), &test.answer);
            let points = match test.settings.worth {
                Some(Worth::UpTo(points) | Worth::Percent(points)) => Some(points),
                _ => None,
            };
            let (group, points) = (
                attribute("group", option(test, "--group")),
                attribute("points", points),
            );
            listed += &format!("<test sample=\"true\"{group}{points}/>");
        }
        let mut assets = String::new();
        if let Check::Program(checker, _) = &problem.check {
            assets += &format!(
                "<checker>{}</checker>",
                self.source(package, "checker", checker)?
            );
        }
        if let Some(interactor) = &problem.interactor {
            let source = self.source(package, "interactor", &interactor.program)?;
            assets += &format!("<interactor>{source}</interactor>");
        }
        let mut resources = String::new();
        for file in &problem.supplied {
            let name = format!("supplied/{}", file_name(file));
            self.add_supplied(&name, file)?;
            let path = attribute("path", Some(name));
            resources += &format!("<file{path}><assets><asset name=\"solution\"/></assets></file>");
        }
        let worths = || tests.iter().filter_map(|it| it.settings.worth);
        let is_percent = worths().any(|it| matches!(it, Worth::Percent(_)));
        let is_ignored = worths().all(|it| it == Worth::Ignored);
        let text = format!(
            include_str!("problem.xml"),
            title = attribute("value", Some(&problem.title)),
            judging = [
                attribute("input-file", problem.input_file.as_ref()),
                attribute("output-file", problem.output_file.as_ref()),
                attribute(
                    "treat-points-from-checker-as-percent",
                    is_percent.then_some(true)
                ),
            ]
            .concat(),
            testset = [
                attribute("name", tests.first().and_then(|it| option(it, "--testset"))),
                attribute("checker-points", is_ignored.then_some("ignored")),
                attribute("output-limit", Some(problem.limits().output.get())),
            ]
            .concat(),
            time = problem.limits().cpu.as_nanos() as f64 / 1e6,
            memory = problem.limits().memory.get(),
            tests = listed,
            resources = resources,
            assets = assets,
        );
        self.add_text(MANIFEST, text);
        Ok(())
    }

    /// Adds a program, and gives its element.
    fn source(&mut self, package: &Package, folder: &str, program: &Path) -> Result<String> {
        let stated = package.source_types.get(&whole(program)?);
        let kind = stated.and_then(|it| match (it.language, &it.standard) {
            (_, Some(standard)) => Some(standard.replace("gnu", "cpp.g")),
            (Some(PYTHON_2), _) => Some("python.2".into()),
            (language, _) => language.map(String::from),
        });
        let path = attribute("path", Some(self.add_program(folder, program)?));
        Ok(format!("<source{path}{}/>", attribute("type", kind)))
    }
}

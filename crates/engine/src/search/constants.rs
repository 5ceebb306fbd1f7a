//! What the sources of a search tell: values to try, and answers to expect.

use judge_guidance::{Constants, Token, printable_answers, used_code};
use judge_problem::{Problem, Reference};
use judge_runner::Source;

use crate::Engine;

impl Engine {
    /// The constants of these solutions and of the problem's reference.
    pub(crate) fn constants_of<'a>(
        &self,
        problem: &Problem,
        solutions: impl IntoIterator<Item = &'a Source>,
    ) -> Constants {
        Constants::of(&self.tokens_of(problem, solutions))
    }

    /// The answers that the solution or the reference seems able to print.
    pub(crate) fn printable_answers(&self, problem: &Problem, solution: &Source) -> Vec<Vec<u8>> {
        let is_function = !problem.functions.is_empty();
        let sources = self.tokens_of(problem, [solution]);
        sources
            .iter()
            .flat_map(|tokens| printable_answers(tokens, is_function))
            .collect()
    }

    fn tokens_of<'a>(
        &self,
        problem: &Problem,
        solutions: impl IntoIterator<Item = &'a Source>,
    ) -> Vec<Vec<Token>> {
        let languages = self.runner.languages();
        let solutions = solutions
            .into_iter()
            .filter_map(|it| self.solution_source(problem, it).ok());
        let reference = match &problem.reference {
            Some(Reference::Program(path)) => {
                let mut source =
                    self.own_source(path, &problem.supplied_to(&Source::new(path), languages));
                problem.describe_reference(&mut source);
                source.is_reference = true;
                Some(source)
            }
            _ => None,
        };
        let tokens = |source: Source| {
            let tokens = source.tokens(languages).into_iter();
            let tokens = tokens.map(|it| Token {
                text: it.text,
                is_quoted: it.is_quoted,
                starts_line: it.starts_line,
                is_indented: it.is_indented,
            });
            let has_caller = !problem.functions.is_empty() || !source.supplied.is_empty();
            used_code(tokens.collect(), has_caller)
        };
        solutions.chain(reference).map(tokens).collect()
    }
}

//! A problem whose programs are functions.

use judge_generator::Signature;
use judge_runner::{Languages, Source};
use judge_value::Call;

use super::Problem;
use crate::error::Result;
use crate::programs::Reference;
use crate::text;

/// How many tests are read in search of one that calls the function.
const TESTS_READ: usize = 20;

impl Problem {
    /// What the reference and the tests say of the function that an input calls unless it names
    /// another. There is none in a problem of whole programs.
    pub fn signature(&self, languages: &Languages) -> Option<Signature> {
        Some(self.signature_of(self.functions.first()?, languages))
    }

    /// Makes this the function that an input calls unless it names another.
    pub fn put_function_first(&mut self, function: &str) {
        self.has_other_first = self.functions.iter().skip(1).any(|it| it == function);
        self.functions.retain(|name| name != function);
        self.functions.insert(0, function.to_owned());
    }

    /// The function that this input calls. There is none in a problem of whole programs.
    pub fn function_called(&self, input: &[u8]) -> Option<String> {
        let usual = self.functions.first()?;
        let call = Call::parse(&String::from_utf8_lossy(input)).ok();
        Some(
            call.and_then(|it| it.function)
                .unwrap_or_else(|| usual.clone()),
        )
    }

    /// The function that the format's inputs call, or else the first.
    pub fn function_of_format(&self) -> Option<&str> {
        let named = self.format.as_ref().and_then(|it| it.format.function());
        named.or(self.functions.first().map(String::as_str))
    }

    /// What the reference and the tests say of one of its functions.
    pub fn signature_of(&self, function: &str, languages: &Languages) -> Signature {
        let parameters = match &self.reference {
            Some(Reference::Program(path)) => {
                let mut source = Source::new(path);
                source.own = true;
                source.languages.clone_from(&self.languages);
                source.functions = vec![function.to_owned()];
                source.supplied.clone_from(&self.supplied);
                source.parameters(languages)
            }
            _ => None,
        };
        let tests = self.folder.as_ref().and_then(|_| self.tests_on_disk().ok());
        let mut calls = tests.iter().flatten().take(TESTS_READ).filter_map(|test| {
            Call::parse(&String::from_utf8_lossy(
                &text::read_test(&test.input).ok()?,
            ))
            .ok()
        });
        let tested = calls.find(|call| {
            call.function
                .as_ref()
                .or(self.functions.first())
                .is_some_and(|name| name == function)
        });
        let has_pointers = parameters.as_ref().is_some_and(|it| it.has_pointers);
        let declared = parameters
            .as_ref()
            .filter(|_| !has_pointers)
            .map(|it| it.names.len());
        Signature {
            function: function.to_owned(),
            count: tested.map(|call| call.arguments.len()).or(declared),
            parameters: parameters.map(|it| it.names).unwrap_or_default(),
            has_pointers,
        }
    }

    /// Makes its formats give the arguments of its function, once the flags are laid over it. If
    /// that took a guess, the result says so.
    pub fn fit_formats_to_function(&mut self, languages: &Languages) -> Result<Option<String>> {
        let Some(format) = &self.format else {
            return Ok(None);
        };
        if let Some(called) = format
            .format
            .function()
            .filter(|name| !self.functions.iter().any(|it| it == name))
        {
            self.functions.push(called.to_owned());
        }
        let Some(signature) = self.signature(languages) else {
            return Ok(None);
        };
        let mut guess = None;
        let groups = self.groups.iter_mut().flat_map(|group| &mut group.format);
        for format in self.format.iter_mut().chain(groups) {
            guess = format
                .fit_to(&signature)?
                .filter(|_| signature.count != Some(1));
            // An input may be saved as a test, and be run with the usual order.
            if self.has_other_first {
                format.name_function();
            }
        }
        Ok(guess.map(|call| {
            format!("the format's names are not those of the reference's parameters, so its values are passed in their order; add the line `call {call}` to it, or another")
        }))
    }
}

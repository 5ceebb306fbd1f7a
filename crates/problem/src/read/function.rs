//! The keys `function` and `forbid` of `problem.toml`.

use serde::Deserialize;
use toml::Spanned;

use super::folder::ProblemFolder;
use super::manifest::Text;
use crate::diagnostic::Diagnostic;

/// One function, or several for inputs that name the one they call.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a function's name in quotes, or a list of names"
)]
pub(super) enum FunctionNames {
    One(String),
    Several(Vec<String>),
}

/// The name, if a function can have it.
pub fn function_name(name: &str) -> Result<&str, &'static str> {
    let mistake =
        "expected the name of a function alone, such as `search`, with no class and no parentheses";
    judge_value::is_function_name(name)
        .then_some(name)
        .ok_or(mistake)
}

impl ProblemFolder<'_> {
    pub(super) fn functions(
        &self,
        key: Option<Spanned<FunctionNames>>,
    ) -> Result<Vec<String>, Diagnostic> {
        let Some(span) = key.as_ref().map(Spanned::span) else {
            return Ok(Vec::new());
        };
        let names = match key.map(Spanned::into_inner) {
            Some(FunctionNames::One(name)) => vec![name],
            Some(FunctionNames::Several(names)) => names,
            None => Vec::new(),
        };
        match names.iter().find_map(|name| function_name(name).err()) {
            Some(mistake) => Err(self.document.mistake(span, mistake)),
            None => Ok(names),
        }
    }

    pub(super) fn forbidden(&self, names: Vec<Text>) -> Result<Vec<String>, Diagnostic> {
        let check = |name: Text| match name.get_ref().split_whitespace().count() {
            1 => Ok(name.into_inner()),
            _ => Err(self.document.mistake(
                name.span(),
                "expected one name, such as `sorted`, `math.sqrt`, `string.h` or `while`",
            )),
        };
        names.into_iter().map(check).collect()
    }
}

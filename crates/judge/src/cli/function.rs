//! Flags that make a problem's programs functions, or limit what they may use.

use clap::Args;
use judge_problem::{Problem, function_name};

use super::Overlay;
use crate::status::Result;

#[derive(Args)]
#[command(next_help_heading = "Functions and rules")]
pub(crate) struct FunctionFlags {
    /// Call this function of each program: an input has an argument on each line, and the answer is its result
    #[arg(long, value_name = "NAME", value_parser = |name: &str| function_name(name).map(str::to_owned))]
    function: Option<String>,
    /// A call, an import or a keyword that makes a submission a compile error; it may repeat
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    forbid: Vec<String>,
    /// In C and C++, make memory that is lost at exit a runtime error
    #[arg(long)]
    forbid_leaks: bool,
}

impl Overlay for FunctionFlags {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(function) = &self.function {
            problem.put_function_first(function);
        }
        problem.forbid.extend_from_slice(&self.forbid);
        problem.forbid_leaks |= self.forbid_leaks;
        Ok(())
    }
}

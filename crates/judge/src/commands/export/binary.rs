//! Chooses the binary that an autograder carries, and says if it would not start on the site.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use elf::ElfStream;
use elf::abi::{EM_X86_64, PT_INTERP};
use elf::endian::AnyEndian;
use judge_engine::Warning;
use judge_problem::files::FileError;

use crate::context::Context;
use crate::report::inline_path;
use crate::status::{Result, Stop};

const REMEDY: &str = "unpack the download judge-VERSION-x86_64-linux.tar.gz, which `dist/build` \
    makes, and give its bin/judge with --binary";

/// The binary that was given, or else this one.
pub(super) fn choose(context: &Context, given: Option<&Path>) -> Result<PathBuf> {
    let path = given
        .map_or_else(env::current_exe, |path| Ok(path.to_owned()))
        .map_err(FileError::reading(Path::new("judge")))?;
    let file = File::open(&path).map_err(FileError::reading(&path))?;
    let shown = inline_path(&path);
    let doubt = match ElfStream::<AnyEndian, _>::open_stream(file) {
        Ok(elf) if elf.ehdr.e_machine != EM_X86_64 => {
            return Err(Stop::mistake(format!(
                "Gradescope runs x86-64, and {shown} is for another processor: {REMEDY}"
            )));
        }
        Ok(elf) if elf.segments().iter().any(|it| it.p_type == PT_INTERP) => {
            "needs the C library that it was built with, and will not start on Gradescope if the \
             site's is older"
        }
        Ok(_) => return Ok(path),
        Err(_) => "is not a Linux binary",
    };
    let message = format!("{shown} {doubt}. The static binary starts anywhere: {REMEDY}");
    context
        .console
        .report(Warning::new("binary-not-static", message));
    Ok(path)
}

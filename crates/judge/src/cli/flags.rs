//! Flags that mean the same in every command that takes them.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};
use judge_engine::runner::{Encoding, Isolation, Source};

/// Flags that every command takes.
#[derive(Args)]
pub(crate) struct GlobalFlags {
    #[command(flatten)]
    pub(crate) running: RunningFlags,
    #[command(flatten)]
    pub(crate) output: OutputFlags,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputFlags {
    /// Print one JSON document, errors included
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Print only failures, errors and data
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
    /// Also print where each error is, in one line that an editor can read
    #[arg(long, global = true)]
    pub(crate) locations: bool,
    /// When to use colour; NO_COLOR turns `auto` off
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t)]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    pub(crate) color: Color,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunningFlags {
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = parse_jobs)]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// The isolation to use; `auto` takes the best that works here
    #[arg(long, global = true, value_enum, value_name = "LEVEL", default_value_t)]
    pub(crate) sandbox: Sandbox,
    /// A folder of your own headers or modules, made visible to builds
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) include: Vec<PathBuf>,
    /// The encoding of sources, tables and names that are not UTF-8, such as cp949 [default: a guess]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) encoding: Option<Encoding>,
}

fn parse_jobs(text: &str) -> Result<NonZeroUsize, &'static str> {
    let jobs = text
        .parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= 1024);
    jobs.ok_or("expected a whole number from 1 to 1024")
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Sandbox {
    #[default]
    Auto,
    Full,
    Basic,
    None,
}

impl Sandbox {
    /// The level that was asked for by name.
    pub(crate) fn isolation(self) -> Option<Isolation> {
        match self {
            Self::Auto => None,
            Self::Full => Some(Isolation::Full),
            Self::Basic => Some(Isolation::Basic),
            Self::None => Some(Isolation::None),
        }
    }
}

#[derive(Args)]
pub(crate) struct ProblemFlag {
    /// A problem's name, alias, folder or package; it may be left out inside its folder
    #[arg(short, long, value_name = "PROBLEM")]
    problem: Option<PathBuf>,
}

impl ProblemFlag {
    pub(crate) fn name(&self) -> Option<&Path> {
        self.problem.as_deref()
    }
}

#[derive(Args)]
pub(crate) struct ProblemsFlag {
    /// A problem's name, alias, folder or package; it may repeat, or be left out inside its folder
    #[arg(short, long, value_name = "PROBLEM")]
    problem: Vec<PathBuf>,
}

impl ProblemsFlag {
    /// `None` stands for the problem that we are inside.
    pub(crate) fn names(&self) -> impl Iterator<Item = Option<&Path>> {
        let given = self.problem.iter().map(|name| Some(name.as_path()));
        given.chain(self.problem.is_empty().then_some(None))
    }
}

/// How to build the programs on trial. The problem's own programs are not affected.
#[derive(Args)]
#[command(next_help_heading = "Building", about = None, long_about = None)]
pub(crate) struct BuildFlags {
    /// The language, where the file's ending does not tell: cpp, python, pypy, ...
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// More flags for the compiler, such as '-std=c++20 -DLOCAL'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    flags: Vec<Words>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
}

impl BuildFlags {
    /// The source of one of the user's own programs.
    pub(crate) fn source(&self, path: &Path) -> Source {
        Source {
            language: self.language.clone(),
            flags: self
                .flags
                .iter()
                .flat_map(|words| words.0.clone())
                .collect(),
            sanitize: self.sanitize,
            own: true,
            ..Source::new(path)
        }
    }
}

/// Words, split as a shell would and never given to one.
#[derive(Clone)]
struct Words(Vec<String>);

impl FromStr for Words {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        shlex::split(text).map(Self).ok_or("a quote is not closed")
    }
}

/// A seed that JSON's readers can hold exactly.
#[derive(Clone, Copy)]
pub(crate) struct Seed(pub(crate) u64);

impl Seed {
    /// A new seed, short enough to type.
    pub(crate) fn fresh() -> Self {
        Self(rand::random_range(0..1_000_000_000))
    }
}

impl FromStr for Seed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seed = text.parse().ok().filter(|&seed| seed < 1 << 53);
        seed.map(Self)
            .ok_or("expected a whole number from 0 to 2^53 - 1")
    }
}

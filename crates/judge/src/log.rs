//! The log on standard error that `JUDGE_LOG` switches on.

use std::{env, io};

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, time::Uptime};
use tracing_subscriber::prelude::*;

/// Starts the log if it is asked for. The error says why the variable was ignored.
pub(crate) fn start() -> Result<(), String> {
    let Some(wanted) = env::var_os("JUDGE_LOG").filter(|wanted| !wanted.is_empty()) else {
        return Ok(());
    };
    let wanted = wanted.to_string_lossy();
    // A bare word that is no level would be taken for the name of a module, and log nothing.
    let targets = wanted.parse::<Targets>().ok().filter(|targets| {
        let mut modules = targets.iter();
        modules.all(|(module, _)| module.starts_with("judge"))
    });
    let targets = targets.ok_or_else(|| {
        format!("JUDGE_LOG={wanted} is ignored: write `debug`, `trace` or `judge_runner=debug`")
    })?;
    let lines = fmt::layer()
        .with_writer(io::stderr)
        .with_timer(Uptime::default());
    tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .init();
    Ok(())
}

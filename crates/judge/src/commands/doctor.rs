//! `judge doctor`.

use clap::Args;
use judge_engine::runner::{Isolation, probe};
use serde_json::json;

use crate::context::Context;
use crate::report::style::{STRONG, WARY, paint};
use crate::report::{Align, Table, block, inline, inline_path, json};
use crate::status::{Result, Status};

/// List the toolchains and the isolation in force, and what about this machine could fail a right
/// program
#[derive(Args)]
#[command(after_help = "Example:\n  judge doctor")]
pub(crate) struct Doctor {}

impl Doctor {
    pub(super) fn run(&self, context: &Context) -> Result {
        toolchains(context)?;
        isolation(context);
        machine(context)?;
        Ok(Status::Passed)
    }
}

fn toolchains(context: &Context) -> Result<()> {
    let mut table = Table::new(&[("language", Align::Left), ("toolchain", Align::Left)]);
    let mut entries = Vec::new();
    for report in context.engine()?.runner().toolchains() {
        let found = report.found.as_ref();
        let described = match found {
            Ok(toolchain) => format!(
                "{} ({})",
                inline(&toolchain.version),
                inline_path(&toolchain.path)
            ),
            Err(remedy) => format!("{} {}", paint(WARY, "missing:"), inline(remedy)),
        };
        table.row([inline(&report.language), described]);
        entries.push(json!({
            "language": report.language,
            "path": found.ok().map(|toolchain| json::path(&toolchain.path)),
            "version": found.ok().map(|toolchain| &toolchain.version),
            "remedy": found.err(),
        }));
    }
    context.console.say(table);
    context.console.record(|| json!({ "toolchains": entries }));
    Ok(())
}

fn machine(context: &Context) -> Result<()> {
    let (console, conditions) = (
        &context.console,
        context.engine()?.runner().machine_warnings(),
    );
    let summary = match conditions.is_empty() {
        true => "no inherited limit or full disk stands in a program's way.",
        false => "a right program could fail here.",
    };
    console.say(format_args!("\n{} {summary}", paint(STRONG, "Machine:")));
    for condition in &conditions {
        console.say(format_args!("  - {}", block(condition)));
    }
    console.record(|| json!({ "machine": conditions }));
    Ok(())
}

fn isolation(context: &Context) {
    let (console, current) = (&context.console, context.isolation());
    let gaps = current.gaps();
    console.say(format_args!("\n{} {current}", paint(STRONG, "Sandbox:")));
    if !gaps.is_empty() {
        console.say("What it does not stop here:");
    }
    for gap in &gaps {
        console.say(format_args!("  - {}", block(gap)));
    }
    let mut better = Vec::new();
    for level in [Isolation::Full, Isolation::Basic]
        .into_iter()
        .take_while(|&level| level != current)
    {
        let (cause, remedy) = match probe(level) {
            Ok(()) => (
                "--sandbox asks for less".to_owned(),
                "leave out --sandbox".to_owned(),
            ),
            Err(unavailable) => (unavailable.to_string(), unavailable.remedy().to_owned()),
        };
        console.say(format_args!(
            "Not `{level}`, because {}\n  To get it: {}",
            block(&cause),
            block(&remedy)
        ));
        better.push(json!({ "sandbox": level, "cause": cause, "remedy": remedy }));
    }
    if better.is_empty() {
        console.say("That is the tightest level; there is nothing to improve.");
    }
    console.record(|| json!({ "gaps": gaps, "better": better }));
}

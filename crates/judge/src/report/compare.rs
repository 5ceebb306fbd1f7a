//! Solutions side by side, as text and as JSON.

use std::path::PathBuf;
use std::time::Duration;

use judge_engine::runner::{Bytes, Isolation};
use judge_setting::compare::{Growth, Measured, Measurements, Ratio, Spread};
use serde_json::{Map, Value, json};

use super::plot::{Plot, marker};
use super::style::{self, BAD, FAINT, GOOD, paint};
use super::words::{count, memory, number, time};
use super::{Align, Table, inline, json};

/// A steeper fit is more likely exponential than a power.
const STEEPEST: f64 = 6.0;

/// `names` must be escaped already.
pub(crate) fn screen(
    names: &[String],
    all: &Measurements,
    plot: Option<&Plot>,
    isolation: Isolation,
) -> String {
    let inputs = count(all.agreed_on, "input");
    let agreement = match (all.agreed_on, names.len()) {
        (0, _) => paint(BAD, "No input was finished by all, so nothing was compared"),
        (_, 1) => format!("{} on {inputs}", paint(GOOD, "It ran")),
        _ => format!("{} on {inputs}", paint(GOOD, "The solutions agree")),
    };
    let mut parts = vec![format!("{agreement}. Sandbox: {isolation}.")];
    if let Some(cpu) = all.solutions[all.fastest].cpu {
        let (inputs, runs) = (inline(all.workload.join("; ")), count(cpu.runs, "run"));
        let each = if all.workload.len() > 1 {
            "each one's slowest input, averaged: "
        } else {
            ""
        };
        parts.push(format!(
            "{}\n{}",
            times(names, all),
            paint(
                FAINT,
                format_args!("Mean ± standard deviation of {runs} on {each}{inputs}.")
            )
        ));
    }
    let remarks: Vec<String> = (0..names.len())
        .flat_map(|index| remarks(names, all, index))
        .collect();
    parts.extend((!remarks.is_empty()).then(|| remarks.join("\n")));
    if let (Some(size), Some(plot)) = (all.size.as_ref().map(inline), plot) {
        let growth = names.iter().zip(&all.solutions).map(|(name, solution)| {
            format!(
                "{name} {}; {}{}.",
                growth(&size, solution),
                largest(&size, all, solution),
                slower_input(solution)
            )
        });
        let held = all.held.iter().map(|(name, most)| {
            let (name, most) = (inline(name), number(*most));
            let note =
                format!("{name} shares a bound with {size}, and is limited to at most {most}.");
            format!("\n{}", paint(FAINT, note))
        });
        let slower = all.slower_with.iter().map(|setting| {
            let note = format!("Inputs with {} can be slower, so they were timed too. Each time is the slowest kind's.", inline(setting));
            format!("\n{}", paint(FAINT, note))
        });
        parts.extend([
            sizes(&size, all) + &held.chain(slower).collect::<String>(),
            plot.to_text(),
            growth.collect::<Vec<_>>().join("\n"),
        ]);
    }
    parts.join("\n\n")
}

fn seconds(value: f64) -> String {
    time(Duration::try_from_secs_f64(value).unwrap_or(Duration::MAX))
}

fn factor(ratio: Ratio) -> String {
    let places = if ratio.times < 9.995 {
        2
    } else {
        usize::from(ratio.times < 99.95)
    };
    format!("{:.places$} ± {:.places$}", ratio.times, ratio.error)
}

fn times(names: &[String], all: &Measurements) -> Table {
    let titles = [
        "CPU time",
        "Range",
        "Memory",
        "Start-up",
        "Ratio",
        "Less start-up",
    ]
    .map(|title| (title, Align::Right));
    let mut table = Table::new(
        &[
            [("", Align::Left), ("Solution", Align::Left)].as_slice(),
            &titles,
        ]
        .concat(),
    );
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
    let bytes = |value: f64| memory(Bytes::new(value as u64));
    for (index, (name, solution)) in names.iter().zip(&all.solutions).enumerate() {
        let ratio = |ratio: Option<Ratio>| {
            or_dash(ratio.map(|ratio| {
                if index == all.fastest {
                    "1".into()
                } else {
                    factor(ratio)
                }
            }))
        };
        table.row([
            marker(index).to_string(),
            name.clone(),
            or_dash(
                solution
                    .cpu
                    .map(|cpu| format!("{} ± {}", seconds(cpu.mean), seconds(cpu.deviation))),
            ),
            or_dash(
                solution
                    .cpu
                    .map(|cpu| format!("{} to {}", seconds(cpu.least), seconds(cpu.most))),
            ),
            or_dash(solution.memory.map(|peak| {
                format!(
                    "{} ± {}",
                    bytes(peak.mean).trim_end_matches(" MiB"),
                    bytes(peak.deviation)
                )
            })),
            or_dash(solution.start_up.map(|start_up| seconds(start_up.mean))),
            ratio(solution.ratio),
            ratio(solution.net_ratio),
        ]);
    }
    table
}

/// How `solution` stands to the `fastest` with start-up taken out, as the end of a sentence.
fn without_start_up(solution: &Measured, fastest: &Measured) -> String {
    let work = |it: &Measured| Some(seconds((it.cpu?.mean - it.start_up?.mean).max(0.0)));
    match (solution.net_ratio, work(solution).zip(work(fastest))) {
        (Some(net), _) if net.is_noise => {
            "; with start-up taken out, the difference is within the noise".into()
        }
        (Some(net), _) => format!(", and {} times with start-up taken out", factor(net)),
        (None, Some((own, least))) => format!(
            "; with start-up taken out, about {own} against {least}, too little for a ratio"
        ),
        (None, None) => String::new(),
    }
}

fn remarks(names: &[String], all: &Measurements, index: usize) -> Vec<String> {
    let (solution, name, fastest) = (&all.solutions[index], &names[index], &names[all.fastest]);
    let ratio = solution.ratio.filter(|_| index != all.fastest);
    let ratio = ratio.map(|ratio| {
        if ratio.is_noise {
            return format!("The difference between {name} and {fastest} is within the noise.");
        }
        let apart = without_start_up(solution, &all.solutions[all.fastest]);
        format!(
            "{name} takes {} times as long as {fastest}{apart}.",
            factor(ratio)
        )
    });
    let excess = solution.exceeded.as_ref().map(|(input, verdict)| {
        format!(
            "{name} gets {} on {}; only inputs that every solution finishes are timed.",
            style::verdict(*verdict),
            inline(input)
        )
    });
    ratio.into_iter().chain(excess).collect()
}

fn sizes(size: &str, all: &Measurements) -> String {
    let titles: Vec<String> = (0..all.solutions.len())
        .flat_map(|index| ["time", "memory"].map(|what| format!("{} {what}", marker(index))))
        .collect();
    let mut table = Table::new(
        &[size]
            .into_iter()
            .chain(titles.iter().map(String::as_str))
            .map(|title| (title, Align::Right))
            .collect::<Vec<_>>(),
    );
    let mut values: Vec<u128> = all
        .solutions
        .iter()
        .flat_map(|it| it.points.iter().map(|point| point.size).chain(it.ceiling))
        .collect();
    values.sort_unstable();
    values.dedup();
    for value in values {
        let cells = all.solutions.iter().flat_map(|solution| {
            match solution.points.iter().find(|point| point.size == value) {
                Some(point) => [seconds(point.cpu.mean), memory(point.memory)],
                None if solution.ceiling == Some(value) => [paint(BAD, "over a limit"), "-".into()],
                None => ["-".into(), "-".into()],
            }
        });
        table.row([number(value)].into_iter().chain(cells).collect::<Vec<_>>());
    }
    table.to_string()
}

pub(super) fn growth(size: &str, solution: &Measured) -> String {
    match solution.growth {
        Growth::Unknown => "was measured at too few sizes for a fit".into(),
        Growth::Flat => format!("shows no growth with {size} above the noise"),
        Growth::Power(power) if power.exponent > STEEPEST => {
            format!("grows faster than {size}^{STEEPEST}, perhaps exponentially")
        }
        Growth::Power(power) => format!(
            "grows as {size}^{:.2} (± {:.2})",
            power.exponent, power.margin
        ),
    }
}

/// The end of a sentence, if some input took much longer than any on which growth was measured.
fn slower_input(solution: &Measured) -> String {
    let measured = solution
        .points
        .iter()
        .map(|it| it.cpu.most)
        .fold(0.0, f64::max);
    match &solution.slowest {
        Some((input, cpu)) if cpu.as_secs_f64() > measured * 1.5 + 0.005 => format!(
            "; but {} takes {}, so these are not its slowest inputs",
            inline(input),
            time(*cpu)
        ),
        _ => String::new(),
    }
}

fn largest(size: &str, all: &Measurements, solution: &Measured) -> String {
    let (top, limit) = (all.largest.unwrap_or_default(), time(solution.limits.cpu));
    let at = format!("the largest input, {size} = {},", number(top));
    match (all.fits(solution), solution.points.last(), solution.growth) {
        (Some(true), Some(point), _) => format!(
            "{at} {} the limit: {} of {limit}",
            paint(GOOD, "fits"),
            seconds(point.cpu.most)
        ),
        (Some(false), Some(point), _) if point.size == top => format!(
            "it takes {} of {limit} at {size} = {}, but another input {} the limits",
            seconds(point.cpu.most),
            number(top),
            paint(BAD, "does not fit")
        ),
        (Some(false), _, Growth::Power(power))
            if power.exponent <= STEEPEST
                && power.at(top as f64) > solution.limits.cpu.as_secs_f64() =>
        {
            format!(
                "{at} {} the limit: by the fit it needs {:.1} s of {limit}",
                paint(BAD, "does not fit"),
                power.at(top as f64)
            )
        }
        (Some(false), ..) => format!("{at} {} the limits", paint(BAD, "does not fit")),
        _ => format!("{at} could not be drawn"),
    }
}

pub(crate) fn to_json(files: &[PathBuf], all: &Measurements) -> Value {
    let spread = |spread: Spread, unit: f64| {
        json!({
            "mean": spread.mean * unit,
            "deviation": spread.deviation * unit,
            "min": spread.least * unit,
            "max": spread.most * unit,
            "runs": spread.runs,
        })
    };
    let millis = |seconds: Spread| spread(seconds, 1e3);
    let ratio = |ratio: Ratio| json!({ "times": ratio.times, "error": ratio.error, "within_noise": ratio.is_noise });
    let solutions = files.iter().zip(&all.solutions).map(|(file, solution)| {
        let points = solution.points.iter().map(|it| json!({ "size": it.size as f64, "cpu_ms": millis(it.cpu), "memory_kib": it.memory.get() / 1024 }));
        let (growth, power) = match solution.growth {
            Growth::Unknown => ("unknown", None),
            Growth::Flat => ("flat", None),
            Growth::Power(power) => ("power", Some(power)),
        };
        json!({
            "path": json::path(file),
            "language": solution.language,
            "cpu_ms": solution.cpu.map(millis),
            "memory_kib": solution.memory.map(|memory| spread(memory, 1.0 / 1024.0)),
            "start_up_ms": solution.start_up.map(millis),
            "ratio": solution.ratio.map(ratio),
            "net_ratio": solution.net_ratio.map(ratio),
            "exceeded": solution.exceeded.as_ref().map(|(input, verdict)| json!({ "test": input, "verdict": verdict })),
            "growth": growth,
            "exponent": power.map(|power| power.exponent),
            "exponent_margin": power.map(|power| power.margin),
            "largest_fits": all.fits(solution),
            "points": points.collect::<Vec<_>>(),
        })
    });
    json!({
        "agreed_on": all.agreed_on,
        "timed_on": all.workload,
        "fastest": json::path(&files[all.fastest]),
        "size": all.size,
        "largest": all.largest.map(|size| size as f64),
        "held": all.held.iter().map(|(name, most)| (name.clone(), json!(*most as f64))).collect::<Map<_, _>>(),
        "slower_with": all.slower_with,
        "solutions": solutions.collect::<Vec<_>>(),
    })
}

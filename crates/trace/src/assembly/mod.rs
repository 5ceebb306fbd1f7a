//! Instruments the assembly that GCC or Clang makes of C and C++, under `-O0 -g1` and
//! `-fsanitize-coverage=trace-pc,trace-cmp`.
//!
//! The compiler puts a call before each block and each comparison, also in the templates of the
//! standard library. Its `.loc` directives say which line each instruction is from. So the calls
//! in the user's *own* files become macros that carry a site's number, and all others are dropped.
//! The macros are defined in `hosts/trace` of the crate `runner`.
//!
//! What must hold: if any instruction of a line runs, that line's probe is set. Control comes to an
//! instruction from the one before it or by a label, so there is a probe after each `.loc` and
//! after each label.

mod syntax;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use crate::sites::{Place, ProbedLine, Sites};
use syntax::{Line, normalized};
use usage::Usage;

const CALLBACK: &str = "__sanitizer_cov_trace_";
/// Under `-fsanitize=kernel-address`, which only the search for a read of unset memory uses.
const MEMORY_CALLBACK: &str = "__asan_";
/// Under `-fsanitize=signed-integer-overflow,bounds`. The program goes on after such a call.
const FAULT_CALLBACK: &str = "__ubsan_handle_";
/// The probe that such a call sets. Those of lines follow it.
const FAULT_PROBE: u32 = 0;
/// The sites that a `switch` gets. `trace.c` repeats the number.
const MAX_CASES: usize = 64;
const STRING: &str = "St7__cxx1112basic_string";

/// Rewrites the units of one program, and numbers their sites in one series.
#[derive(Debug)]
pub struct Instrumenter<'a> {
    /// The path of each own file, and its lines.
    files: Vec<(String, Vec<&'a str>)>,
    sites: Sites,
    probes: HashMap<Place, u32>,
    /// Each line that has a statement, with the function that it is in.
    statements: Vec<(Place, String)>,
    usage: Usage,
}

impl<'a> Instrumenter<'a> {
    /// `files` are the own files: each one's path from where the compiler starts, and its text.
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let file = |(path, text): (&str, &'a str)| (normalized(path), text.lines().collect());
        Self {
            files: files.into_iter().map(file).collect(),
            sites: Sites::default(),
            probes: HashMap::new(),
            statements: Vec::new(),
            usage: Usage::default(),
        }
    }

    /// The new assembly of one unit.
    pub fn rewrite(&mut self, assembly: &str) -> String {
        let mut result = String::with_capacity(assembly.len());
        let mut own_files = HashMap::new();
        let (mut place, mut function, mut locations) = (None, "", 0);
        let (mut is_entry, mut needs_probe, mut is_inline_assembly) = (false, false, false);
        self.usage.start_unit();
        for text in assembly.lines() {
            let line = Line::parse(text);
            self.usage.read(&line);
            match line {
                Line::InlineAssembly(begins) => is_inline_assembly = begins,
                _ if is_inline_assembly => {}
                Line::File(number, path) => {
                    let index = self.files.iter().position(|(own, _)| *own == path);
                    own_files.extend(index.map(|index| (number, index)));
                }
                Line::Function(name) => {
                    (place, function, locations, is_entry) = (None, name, 0, true);
                }
                // Line 0 marks code that belongs to no line in particular.
                Line::Location(_, 0) => {}
                Line::Location(number, line) => {
                    place = own_files.get(&number).map(|&file| Place { file, line });
                    needs_probe = true;
                    locations += 1;
                    // A function's first location is its heading.
                    let statement = place.filter(|_| locations > 1);
                    self.statements
                        .extend(statement.map(|place| (place, function.to_owned())));
                }
                Line::Label(_) => needs_probe = true,
                Line::Instruction(..) => {
                    if let Some(place) = place {
                        if is_entry {
                            result += "\tjudge_enter\n";
                        }
                        if needs_probe {
                            let next = FAULT_PROBE + 1 + self.probes.len() as u32;
                            let probe = self.probes.entry(place).or_insert(next);
                            let _ = writeln!(result, "\tjudge_line {probe}");
                        }
                    }
                    (is_entry, needs_probe) = (false, false);
                    if let Some(callee) = line.callee() {
                        let added = place.and_then(|place| self.at_call(callee, place));
                        result.extend(added.map(|added| format!("\t{added}\n")));
                        let compilers = [CALLBACK, MEMORY_CALLBACK, FAULT_CALLBACK];
                        if compilers.iter().any(|it| callee.starts_with(it)) {
                            continue;
                        }
                    }
                }
                Line::Directive(..) | Line::Other => {}
            }
            result.extend([text, "\n"]);
        }
        result
    }

    /// The macro that stands for a call of the compiler's, or before a call of the program's.
    fn at_call(&mut self, callee: &str, place: Place) -> Option<String> {
        let (name, function, sites) = match callee.strip_prefix(CALLBACK) {
            Some("pc") => {
                self.sites.branches.push(place);
                return Some(format!("judge_branch {}", self.sites.branches.len() - 1));
            }
            Some("switch") => ("integers", "switch_cases", MAX_CASES),
            Some(kind @ ("cmpf" | "cmpd")) => ("floats", kind, 1),
            Some(kind) => ("integers", kind, 1),
            None if ["_exit", "_Exit", "quick_exit"].contains(&callee) => {
                ("before_call", "write_trace", 0)
            }
            None if callee.starts_with(FAULT_CALLBACK) => {
                return Some(format!("judge_line {FAULT_PROBE}"));
            }
            None if callee.starts_with(MEMORY_CALLBACK) => {
                let read = callee
                    .strip_prefix(MEMORY_CALLBACK)?
                    .strip_suffix("_noabort");
                let is_known = |it: &&str| ["load1", "load2", "load4", "load8"].contains(it);
                ("integers", read.filter(is_known)?, 1)
            }
            None => ("before_call", compared_texts(callee)?, 1),
        };
        let site = self.sites.comparisons.len();
        self.sites.comparisons.resize(site + sites, place);
        Some(format!("judge_{name} judge_{function}, {site}"))
    }

    /// The assembly of the tables that a run fills in, and what their entries stand for.
    pub fn finish(mut self) -> (String, Sites) {
        let used = self.usage.used();
        let statements = self.statements.iter();
        let listed = statements.filter(|(place, function)| {
            let text = self.files[place.file].1.get(place.line - 1);
            used.contains(function.as_str()) && text.is_some_and(|text| is_statement(text))
        });
        let listed: HashSet<Place> = listed.map(|(place, _)| *place).collect();
        self.sites.lines = Vec::from_iter(self.probes.iter().map(|(&place, &probe)| ProbedLine {
            place,
            probe,
            is_listed: listed.contains(&place),
        }));
        self.sites.lines.sort_by_key(|it| it.probe);
        self.sites.fault_probe = Some(FAULT_PROBE);

        let (branches, lines) = (self.sites.branches.len(), self.probes.len() + 1);
        let mut tables = String::from("\t.section .rodata\n\t.balign 4\n");
        for (name, count) in [("branch", branches), ("line", lines)] {
            let name = format!("judge_{name}_count");
            let _ = writeln!(tables, "\t.globl {name}\n{name}:\n\t.long {count}");
        }
        for (name, size) in [
            ("branches", 4 * branches),
            ("lines", lines),
            ("places", 2 * self.sites.comparisons.len()),
            ("words", 8 * branches + 4 * lines),
        ] {
            let _ = writeln!(tables, "\t.comm judge_{name}, {}, 16", size.max(1));
        }
        (tables, self.sites)
    }
}

/// The function of `trace.c` that reads the arguments of `callee`, if that compares texts.
fn compared_texts(callee: &str) -> Option<&'static str> {
    let operator = ["_ZSteqIc", "_ZStneIc"].map(|name| callee.strip_prefix(name));
    if let Some(types) = operator.into_iter().flatten().next() {
        let of_strings = types.starts_with('E') || types.starts_with("St11char_traitsIcESaIcEEb");
        let (before, after) = types.split_once(STRING).filter(|_| of_strings)?;
        return Some(match () {
            () if before.contains("EbPK") => "chars_string",
            () if after.contains("EPK") => "string_chars",
            () => "string_string",
        });
    }
    let method = callee
        .strip_prefix("_ZNK")
        .and_then(|it| it.strip_prefix(STRING))
        .and_then(|it| it.strip_prefix("IcSt11char_traitsIcESaIcEE"));
    match method.unwrap_or(callee) {
        "strcmp" | "strcasecmp" | "strstr" | "_ZSt6strstrPcPKc" => Some("chars_chars"),
        "strncmp" | "strncasecmp" => Some("prefixes"),
        "memcmp" => Some("memory"),
        "7compareEPKc" | "4findEPKcm" => Some("string_chars"),
        "7compareERKS4_" | "4findERKS4_m" => Some("string_string"),
        _ => None,
    }
}

/// A compiler also gives code to braces, and to the heading of a class for its implied methods.
fn is_statement(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    let code = code.split("/*").next().unwrap_or_default();
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut words = code.split(|it| !is_word(it)).filter(|it| !it.is_empty());
    match words.find(|word| !["else", "do", "try"].contains(word)) {
        Some("struct" | "class" | "union" | "template") => code.contains('='),
        Some("catch") | None => false,
        Some(_) => true,
    }
}

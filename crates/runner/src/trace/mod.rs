//! What the variants of a program show: its traces, the lines that it never ran, and the place of
//! its undefined behaviour.

mod fault;

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use judge_trace::{Operands, Place, Record, Sites, TRACE_FILE, Trace};

use crate::program::{SITES, UNSET};
use crate::{Program, Run, RunRequest};

pub use fault::{Fault, SourceLine};

/// Reads the runs of one traced program, on any thread, and keeps which lines they have reached.
#[derive(Debug)]
pub struct TraceReader {
    program: Program,
    sites: Sites,
    probes: Vec<AtomicBool>,
}

/// The lines of one file that no run has reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnreachedLines {
    /// The name that its author gave it.
    pub file: String,
    /// In rising order.
    pub lines: Vec<usize>,
}

impl TraceReader {
    /// `None` unless the program is a variant that writes traces.
    pub fn new(program: &Program) -> Option<Self> {
        let sites = fs::read(program.entry().path().join(SITES)).ok()?;
        let sites: Sites = serde_json::from_slice(&sites).ok()?;
        Some(Self {
            program: program.clone(),
            probes: (0..sites.probe_count()).map(|_| false.into()).collect(),
            sites,
        })
    }

    /// The same job, with its trace collected.
    pub fn asking(mut job: RunRequest) -> RunRequest {
        job.collect.push(TRACE_FILE.into());
        job.line_by_line = false;
        job
    }

    /// The trace of a run of such a job, if it left one, and whether the run showed signs of
    /// undefined behaviour.
    pub fn read(&self, run: &Run) -> Option<(Trace, bool)> {
        let Record { trace, probes } = Record::parse(run.collected.last()?.as_ref()?)?;
        for probe in probes.iter().filter_map(|&it| self.probes.get(it as usize)) {
            // Most are set already, and a store would take the memory from the other workers.
            if !probe.load(Ordering::Relaxed) {
                probe.store(true, Ordering::Relaxed);
            }
        }
        let is_suspect = (self.sites.fault_probe).is_some_and(|it| probes.contains(&it));
        Some((trace, is_suspect))
    }

    /// Where a branch is, if that is in the solution.
    pub fn branch_line(&self, site: u32) -> Option<SourceLine> {
        self.line_of(*self.sites.branches.get(site as usize)?)
    }

    /// Where a comparison is, if that is in the solution.
    pub fn comparison_line(&self, site: u32) -> Option<SourceLine> {
        self.line_of(*self.sites.comparisons.get(site as usize)?)
    }

    /// In a trace of [`Variant::UnsetReads`](crate::Variant::UnsetReads), the first line of the
    /// solution that read or compared what was never set.
    pub fn unset_read(&self, trace: &Trace) -> Option<SourceLine> {
        let unset = [
            i32::from_ne_bytes([UNSET; 4]).into(),
            i64::from_ne_bytes([UNSET; 8]),
        ];
        let mut reads = trace.comparisons.iter().filter(|it| match it.operands {
            Operands::Integers { least, .. } => unset.contains(&least),
            _ => false,
        });
        reads.find_map(|it| self.comparison_line(it.site))
    }

    fn line_of(&self, place: Place) -> Option<SourceLine> {
        let file = self.program.recipe().files.get(place.file)?;
        (file.is_submitted && file.has_true_lines).then(|| SourceLine {
            file: file.name.clone(),
            line: place.line,
        })
    }

    /// The solution's lines that no run that was read has reached: those of its main file first,
    /// even if there are none. `None` if its lines have no numbers to go by.
    pub fn unreached(&self) -> Option<Vec<UnreachedLines>> {
        let is_set = |probe: u32| self.probes[probe as usize].load(Ordering::Relaxed);
        let places = self.sites.unreached(is_set);
        let mut unreached = Vec::new();
        let files = self.program.recipe().files.iter().enumerate();
        for (index, file) in files.filter(|(_, file)| file.is_submitted) {
            let lines = places.iter().filter(|it| it.file == index);
            let lines = Vec::from_iter(lines.map(|it| it.line));
            if index == 0 || !lines.is_empty() {
                let file = file.has_true_lines.then(|| file.name.clone())?;
                unreached.push(UnreachedLines { file, lines });
            }
        }
        Some(unreached).filter(|it| !it.is_empty())
    }
}

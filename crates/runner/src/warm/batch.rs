//! The batch protocol: one region of shared memory, and a socket that only says "go" and "done".
//!
//! The host gets the *batch buffer* as descriptor 3 and the socket as descriptor 4, and sends a
//! byte when it is ready. For each batch the judge fills in the requests and sends a byte; the host
//! appends a record after each case and counts it, then sends back one byte of [`BatchReply`]
//! flags. If it dies instead, the count says which case it was running.
//!
//! ```text
//! header    u64 each: cases, budget in ns, cases done, end of the records, mode, length of the filter
//! filter    what a forked child installs so that it cannot fork in its turn
//! request   u32 each: arguments, files, collected; then as fields the input, the arguments, each
//!           file's name and content, and the names to collect. A field is a u32 length, bytes and a NUL
//! record    i32 exit code or minus the signal; u32 each: CPU in µs, peak in KiB, length of stderr;
//!           then stdout and each collected file as a u32 length (all ones if absent) and bytes
//! ```
//!
//! Numbers are in the machine's byte order. Each of `hosts/*/batch.*` repeats the constants.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::Ordering;
use std::time::Duration;

use judge_sandbox::SharedMemory;

use crate::Mode;
use crate::{Blob, Bytes, RunRequest};

const CASES: usize = 0;
const BUDGET: usize = 8;
const DONE: usize = 16;
const RESULTS_END: usize = 24;
const MODE: usize = 32;
const FILTER_LENGTH: usize = 40;
const FILTER: usize = 256;
const REQUESTS: usize = 4096;
const RESULTS: usize = 8 << 20;
const SIZE: usize = 16 << 20;
const ABSENT: u32 = u32::MAX;

/// The pages that a host touches count as the program's memory, so a batch stops growing here.
const BATCH_INPUT: usize = 1 << 20;
/// Beside a larger case, a cold start costs little.
const MAX_REQUEST: usize = RESULTS - REQUESTS - BATCH_INPUT;

/// How a batch ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct BatchReply(pub(super) u8);

impl BatchReply {
    /// The working folder must be emptied before the next case.
    pub(super) fn scratch_used(self) -> bool {
        self.0 & 1 != 0
    }

    /// This process cannot go on, though another may.
    pub(super) fn restarts(self) -> bool {
        self.0 & 2 != 0
    }

    /// This mode is not sound for the program. The case after the last record was abandoned.
    pub(super) fn demotes(self) -> bool {
        self.0 & 4 != 0
    }

    /// The case after the last record must run cold.
    pub(super) fn runs_cold(self) -> bool {
        self.0 & 8 != 0
    }
}

/// What a host says of one case.
#[derive(Debug)]
pub(super) struct CaseRecord {
    /// The exit code, or minus the signal.
    pub(super) status: i32,
    pub(super) cpu: Duration,
    pub(super) peak: Bytes,
    pub(super) stderr_length: Bytes,
    pub(super) stdout: Blob,
    pub(super) collected: Vec<Option<Blob>>,
}

/// The judge's side of the shared memory.
#[derive(Debug)]
pub(super) struct BatchBuffer {
    memory: SharedMemory,
    requests: Vec<u8>,
}

impl BatchBuffer {
    pub(super) fn new(mode: Mode, filter: &[u8]) -> io::Result<Self> {
        let buffer = Self {
            memory: SharedMemory::new(SIZE)?,
            requests: Vec::new(),
        };
        buffer.set(MODE, mode as u64);
        buffer.set(FILTER_LENGTH, filter.len() as u64);
        buffer.write(FILTER, filter)?;
        Ok(buffer)
    }

    pub(super) fn descriptor(&self) -> io::Result<OwnedFd> {
        self.memory.descriptor()
    }

    /// Whether a job is small enough to be posted.
    pub(super) fn fits(job: &RunRequest) -> bool {
        fields(job).map(|field| field.len() + 8).sum::<usize>() + 16 <= MAX_REQUEST
    }

    /// Posts a prefix of `jobs`, which must all fit, and gives its length.
    pub(super) fn post<'a>(
        &mut self,
        jobs: impl Iterator<Item = &'a RunRequest>,
        budget: Duration,
    ) -> io::Result<usize> {
        self.requests.clear();
        let mut count = 0;
        for job in jobs {
            for number in [job.args.len(), job.files.len(), job.collect.len()] {
                self.requests.extend((number as u32).to_ne_bytes());
            }
            for field in fields(job) {
                self.requests.extend((field.len() as u32).to_ne_bytes());
                self.requests.extend_from_slice(field);
                self.requests.push(0);
            }
            count += 1;
            if self.requests.len() >= BATCH_INPUT {
                break;
            }
        }
        self.write(REQUESTS, &self.requests)?;
        self.set(CASES, count as u64);
        self.set(
            BUDGET,
            budget.as_nanos().min(u128::from(u64::MAX >> 2)) as u64,
        );
        self.set(DONE, 0);
        self.set(RESULTS_END, RESULTS as u64);
        Ok(count)
    }

    /// How many cases the host says that it has finished.
    pub(super) fn done(&self) -> usize {
        self.get(DONE)
    }

    /// The finished cases among those posted. `None` if what the host wrote makes no sense.
    pub(super) fn records(&self, posted: &[RunRequest]) -> Option<Vec<CaseRecord>> {
        let finished = posted.get(..self.done())?;
        let bytes = self
            .memory
            .read(RESULTS, self.get(RESULTS_END).checked_sub(RESULTS)?)?;
        let mut cursor = RecordReader(&bytes);
        finished
            .iter()
            .map(|job| cursor.record(job.collect.len()))
            .collect()
    }

    fn write(&self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        self.memory
            .write(offset, bytes)
            .ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }

    fn set(&self, offset: usize, value: u64) {
        if let Some(word) = self.memory.word(offset) {
            word.store(value, Ordering::Release);
        }
    }

    fn get(&self, offset: usize) -> usize {
        let word = self
            .memory
            .word(offset)
            .map(|word| word.load(Ordering::Acquire));
        word.and_then(|word| word.try_into().ok())
            .unwrap_or(usize::MAX)
    }
}

fn fields(job: &RunRequest) -> impl Iterator<Item = &[u8]> {
    let files = job
        .files
        .iter()
        .flat_map(|(name, content)| [name.as_bytes(), content]);
    std::iter::once(&*job.input)
        .chain(job.args.iter().map(String::as_bytes))
        .chain(files)
        .chain(job.collect.iter().map(String::as_bytes))
}

struct RecordReader<'a>(&'a [u8]);

impl RecordReader<'_> {
    fn number(&mut self) -> Option<u32> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u32::from_ne_bytes(*bytes))
    }

    fn file(&mut self) -> Option<Option<Blob>> {
        match self.number()? {
            ABSENT => Some(None),
            length => Some(Some(self.0.split_off(..length as usize)?.into())),
        }
    }

    fn record(&mut self, collected: usize) -> Option<CaseRecord> {
        Some(CaseRecord {
            status: self.number()?.cast_signed(),
            cpu: Duration::from_micros(self.number()?.into()),
            peak: Bytes::kib(self.number()?.into()),
            stderr_length: Bytes::new(self.number()?.into()),
            stdout: self.file()??,
            collected: (0..collected).map(|_| self.file()).collect::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn answered(results: &[u8], done: u64, end: u64) -> BatchBuffer {
        let buffer = BatchBuffer::new(Mode::Reset, &[]).unwrap();
        buffer.write(RESULTS, results).unwrap();
        buffer.set(DONE, done);
        buffer.set(RESULTS_END, end);
        buffer
    }

    #[test]
    fn a_record_is_read_only_when_it_is_whole() {
        let job = RunRequest {
            collect: vec!["message".into()],
            ..RunRequest::default()
        };
        let mut bytes: Vec<u8> = [7, 1000, 2, 0, 2]
            .into_iter()
            .flat_map(u32::to_ne_bytes)
            .collect();
        bytes.extend(b"ok");
        bytes.extend(ABSENT.to_ne_bytes());
        let end = (RESULTS + bytes.len()) as u64;
        let posted = [job];

        let records = answered(&bytes, 1, end).records(&posted).unwrap();
        assert_eq!((records[0].status, &*records[0].stdout), (7, &b"ok"[..]));
        assert_eq!(records[0].collected, [None]);
        for (done, end) in [(1, end - 1), (2, end), (1, 0), (1, u64::MAX)] {
            assert!(answered(&bytes, done, end).records(&posted).is_none());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn garbage_yields_no_more_than_was_written(words in prop::collection::vec(0..24u32, 0..40), done in 0..5u64) {
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_ne_bytes).collect();
            let buffer = answered(&bytes, done, (RESULTS + bytes.len()) as u64);
            if let Some(records) = buffer.records(&vec![RunRequest::default(); 3]) {
                prop_assert_eq!(records.len() as u64, done);
                prop_assert!(records.iter().map(|record| record.stdout.len() + 20).sum::<usize>() <= bytes.len());
            }
        }
    }
}

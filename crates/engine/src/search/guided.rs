//! What a [`Guide`](judge_guidance::Guide) is told of the inputs that it proposed.

use std::time::{Duration, Instant};

use judge_guidance::Observation;

use crate::Result;
use crate::exec::{Case, Traced, Tracer, Worker};

/// The most of an answer that is looked at.
const LONGEST_ANSWER: usize = 1024;

/// One worker's traced builds of some programs.
pub(crate) struct Observer(Vec<Tracer>);

impl Observer {
    /// The most time that the plain runs on a case may have taken for it to be worth tracing, which is
    /// many times slower.
    pub(crate) const LONGEST_TRACED: Duration = Duration::from_millis(100);

    pub(crate) fn new<'a>(programs: impl IntoIterator<Item = &'a Traced>) -> Self {
        Self(programs.into_iter().map(Tracer::new).collect())
    }

    /// An observation of each case, with its answer. A program has no trace while its build is not
    /// ready, nor on the cases that `deadline` leaves no time for.
    pub(crate) fn observe(
        &mut self,
        worker: &mut Worker,
        cases: &[Case],
        deadline: Instant,
    ) -> Result<Vec<Observation>> {
        let mut observations: Vec<_> = cases.iter().map(Self::untraced).collect();
        for tracer in &mut self.0 {
            let mut traces = worker.trace(tracer, cases, deadline)?;
            while (1..cases.len()).contains(&traces.len()) && Instant::now() < deadline {
                match worker.trace(tracer, &cases[traces.len()..], deadline)? {
                    more if more.is_empty() => break,
                    more => traces.extend(more),
                }
            }
            let mut traces = traces.into_iter();
            for observation in &mut observations {
                observation
                    .traces
                    .push(traces.next().flatten().unwrap_or_default());
            }
        }
        Ok(observations)
    }

    pub(crate) fn untraced(case: &Case) -> Observation {
        let answer = case.answer.as_deref();
        Observation {
            answer: answer.map(|answer| answer[..answer.len().min(LONGEST_ANSWER)].to_vec()),
            traces: Vec::new(),
        }
    }
}

//! How a class's marks are spread.

use judge_grading::ClassReport;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct MarkStatistics {
    pub(super) mean: Option<f64>,
    pub(super) median: Option<f64>,
    /// How many students have full marks.
    pub(super) full: usize,
    /// How many have no mark. They count in none of the other figures.
    pub(super) blank: usize,
}

impl MarkStatistics {
    pub(super) fn of(report: &ClassReport) -> Self {
        let mut scores: Vec<f64> = report
            .students
            .iter()
            .filter_map(|student| student.score)
            .collect();
        scores.sort_by(f64::total_cmp);
        let count = scores.len();
        Self {
            mean: (count > 0).then(|| scores.iter().sum::<f64>() / count as f64),
            median: (count > 0).then(|| f64::midpoint(scores[(count - 1) / 2], scores[count / 2])),
            full: scores
                .iter()
                .filter(|&&score| score >= report.max_score())
                .count(),
            blank: report.students.len() - count,
        }
    }
}

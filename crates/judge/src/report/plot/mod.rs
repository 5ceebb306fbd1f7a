//! CPU time against a size, with both scales logarithmic, so that a power is a straight line whose
//! slope is the exponent.

mod svg;
mod text;

use judge_setting::compare::Measurements;

use super::compare::growth;
use super::inline;

/// No time is drawn lower than this many seconds.
const FLOOR: f64 = 1e-4;

pub(crate) struct Plot {
    /// The name of the size.
    size: String,
    x: Scale,
    y: Scale,
    series: Vec<Series>,
}

struct Series {
    name: String,
    /// The fit, in words.
    growth: String,
    /// Sizes, with seconds.
    points: Vec<(f64, f64)>,
}

/// A logarithmic scale.
#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    high: f64,
}

/// The letter that stands for a solution.
pub(super) fn marker(index: usize) -> char {
    ('A'..='Z').chain('a'..='z').nth(index).unwrap_or('?')
}

impl Plot {
    /// `None` if no growth was measured. `names` must be escaped already.
    pub(crate) fn of(names: &[String], all: &Measurements) -> Option<Self> {
        let size = inline(all.size.as_ref()?);
        let series: Vec<Series> = names
            .iter()
            .zip(&all.solutions)
            .map(|(name, solution)| Series {
                name: name.clone(),
                growth: growth(&size, solution),
                points: solution
                    .points
                    .iter()
                    .map(|point| (point.size as f64, point.cpu.mean.max(FLOOR)))
                    .collect(),
            })
            .collect();
        Self::new(size, series)
    }

    fn new(size: String, series: Vec<Series>) -> Option<Self> {
        let points = || series.iter().flat_map(|series| &series.points);
        let (x, y) = (
            Scale::around(points().map(|point| point.0))?,
            Scale::around(points().map(|point| point.1))?,
        );
        // Whole decades keep noise from filling the plot like growth, and give a narrow range labels.
        let x = if x.ticks(2).len() < 2 { x.widened() } else { x };
        Some(Self {
            size,
            x,
            y: y.widened(),
            series,
        })
    }
}

impl Scale {
    fn around(values: impl Iterator<Item = f64>) -> Option<Self> {
        let (low, high) = values
            .map(|value| (value.log10(), value.log10()))
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
        Some(Self {
            low,
            high: high.max(low + 0.1),
        })
    }

    /// The least scale around this one that ends at powers of ten.
    fn widened(self) -> Self {
        Self {
            low: self.low.floor(),
            high: self.high.ceil(),
        }
    }

    /// How far along a value is, from 0 to 1.
    fn place(self, value: f64) -> f64 {
        (value.log10() - self.low) / (self.high - self.low)
    }

    /// At most `most` powers of ten, as exponents, each with its place.
    fn ticks(self, most: usize) -> Vec<(i32, f64)> {
        let decades: Vec<i32> =
            ((self.low - 1e-9).ceil() as i32..=(self.high + 1e-9).floor() as i32).collect();
        let step = decades.len().div_ceil(most).max(1);
        decades
            .into_iter()
            .step_by(step)
            .map(|decade| (decade, self.place(10f64.powi(decade)).clamp(0.0, 1.0)))
            .collect()
    }
}

fn size_label(decade: i32) -> String {
    if decade < 4 {
        10f64.powi(decade).to_string()
    } else {
        format!("1e{decade}")
    }
}

fn time_label(decade: i32) -> String {
    if decade < 0 {
        format!("{} ms", 10f64.powi(decade + 3))
    } else {
        format!("{} s", 10f64.powi(decade))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plot() -> Plot {
        let series = |name: &str, exponent| Series {
            name: name.into(),
            growth: String::new(),
            points: [1.0, 10.0, 100.0]
                .map(|size: f64| (size, 1e-3 * size.powf(exponent)))
                .to_vec(),
        };
        Plot::new(
            "n".into(),
            vec![series("<b>&\".py", 0.0), series("slow.py", 1.5)],
        )
        .unwrap()
    }

    #[test]
    fn points_land_at_their_ticks() {
        let text = anstream::adapter::strip_str(&plot().to_text()).to_string();
        let row = |label: &str| {
            text.lines()
                .find(|line| line.trim_start().starts_with(label))
                .unwrap()
        };
        assert!(row("1 s").ends_with('B'), "{text}");
        assert!(
            row("1 ms").contains("┤*") && row("1 ms").ends_with('A'),
            "{text}"
        );
    }

    #[test]
    fn a_name_stays_text_in_the_svg() {
        let svg = plot().to_svg();
        assert!(
            svg.contains("&lt;b&gt;&amp;&quot;.py") && !svg.contains("<b>"),
            "{svg}"
        );
        assert_eq!(svg.matches("<polyline").count(), 2);
    }
}

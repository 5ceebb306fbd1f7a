//! The plot as an SVG image. Each line differs in its dashes and its letter as well as its colour.

use super::{Plot, marker, size_label, time_label};
use crate::report::markup;

const LEFT: f64 = 70.0;
const TOP: f64 = 40.0;
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 340.0;
const LEGEND_ROW: f64 = 22.0;
/// Colours that stay apart under the common kinds of colour blindness.
const COLOURS: [&str; 6] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333",
];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    let content = markup(content);
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{content}</text>"#)
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), stroke: &str) -> String {
    format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {stroke}/>"#)
}

impl Plot {
    pub(crate) fn to_svg(&self) -> String {
        let (right, bottom) = (LEFT + WIDTH, TOP + HEIGHT);
        let legend = bottom + 64.0;
        let longest = self
            .series
            .iter()
            .map(|series| series.name.len() + series.growth.len())
            .max()
            .unwrap_or(0);
        let (width, height) = (
            (right + 40.0).max(LEFT + 80.0 + longest as f64 * 7.0),
            legend + LEGEND_ROW * self.series.len() as f64,
        );
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img" font-family="sans-serif" font-size="13">"#
            ),
            "<title>CPU time against size, on logarithmic scales</title>".to_owned(),
            r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
            text(
                LEFT,
                TOP - 16.0,
                "start",
                &format!("CPU time against {}, on logarithmic scales", self.size),
            ),
            text(LEFT + WIDTH / 2.0, bottom + 38.0, "middle", &self.size),
        ];
        let grid = r##"stroke="#dddddd""##;
        for (decade, place) in self.x.ticks(10) {
            let x = LEFT + place * WIDTH;
            parts.extend([
                line((x, TOP), (x, bottom), grid),
                text(x, bottom + 18.0, "middle", &size_label(decade)),
            ]);
        }
        for (decade, place) in self.y.ticks(10) {
            let y = bottom - place * HEIGHT;
            parts.extend([
                line((LEFT, y), (right, y), grid),
                text(LEFT - 8.0, y + 4.0, "end", &time_label(decade)),
            ]);
        }
        parts.push(format!(r##"<rect x="{LEFT}" y="{TOP}" width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#777777"/>"##));
        for (index, series) in self.series.iter().enumerate() {
            let (colour, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
            let stroke =
                format!(r#"stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}""#);
            let spots: Vec<_> = series
                .points
                .iter()
                .map(|&(size, time)| {
                    (
                        LEFT + self.x.place(size) * WIDTH,
                        bottom - self.y.place(time) * HEIGHT,
                    )
                })
                .collect();
            let path: Vec<String> = spots
                .iter()
                .map(|(x, y)| format!("{x:.1},{y:.1}"))
                .collect();
            parts.push(format!(
                r#"<polyline points="{}" fill="none" {stroke}/>"#,
                path.join(" ")
            ));
            parts.extend(spots.iter().map(|(x, y)| {
                format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#)
            }));
            parts.extend(
                spots
                    .last()
                    .map(|(x, y)| text(x + 8.0, y + 4.0, "start", &marker(index).to_string())),
            );
            let y = legend + LEGEND_ROW * index as f64;
            parts.push(line((LEFT, y - 4.0), (LEFT + 36.0, y - 4.0), &stroke));
            parts.push(text(
                LEFT + 44.0,
                y,
                "start",
                &format!("{}: {} {}", marker(index), series.name, series.growth),
            ));
        }
        parts.join("\n") + "\n</svg>\n"
    }
}

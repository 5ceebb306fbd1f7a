//! The plot in a terminal.

use super::{Plot, marker, size_label, time_label};
use crate::report::style::{FAINT, paint};

const WIDTH: usize = 61;
const HEIGHT: usize = 13;
/// The room for the labels of the times.
const MARGIN: usize = 8;

fn cell(place: f64, cells: usize) -> usize {
    ((place * (cells - 1) as f64).round() as usize).min(cells - 1)
}

impl Plot {
    pub(crate) fn to_text(&self) -> String {
        let mut grid = [[' '; WIDTH]; HEIGHT];
        for (index, series) in self.series.iter().enumerate() {
            for &(size, time) in &series.points {
                let spot =
                    &mut grid[cell(self.y.place(time), HEIGHT)][cell(self.x.place(size), WIDTH)];
                *spot = if *spot == ' ' || *spot == marker(index) {
                    marker(index)
                } else {
                    '*'
                };
            }
        }
        let times = self.y.ticks(HEIGHT / 2);
        let mut lines = vec![paint(FAINT, "CPU time (* marks several solutions)")];
        for (row, cells) in grid.iter().enumerate().rev() {
            let tick = times.iter().find(|(_, place)| cell(*place, HEIGHT) == row);
            let (label, edge) = tick.map_or((String::new(), '│'), |(decade, _)| {
                (time_label(*decade), '┤')
            });
            lines.push(format!(
                "{label:>MARGIN$} {edge}{}",
                String::from_iter(cells).trim_end()
            ));
        }
        let (mut axis, mut labels) = (['─'; WIDTH], String::new());
        for (decade, place) in self.x.ticks(8) {
            let column = cell(place, WIDTH);
            axis[column] = '┬';
            labels = format!("{labels:column$}{} ", size_label(decade));
        }
        lines.push(format!(
            "{:MARGIN$} └{} {}",
            "",
            String::from_iter(axis),
            self.size
        ));
        lines.push(format!("{:MARGIN$}  {}", "", labels.trim_end()));
        lines.join("\n")
    }
}

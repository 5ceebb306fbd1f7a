//! The text of a cell. Its format may add zeros, a percent sign or an ID's own letters, but it never
//! rounds: 7.5 points stay 7.5 in a column that shows whole numbers.

use calamine::Data;
use jiff::civil::{DateTime, Time};
use jiff::{SignedDuration, Unit};

/// A spreadsheet keeps 15 digits of a number.
const FIRST_INEXACT: f64 = 1e15;
/// With fewer zeros than this, letters in a format are a unit, and no part of an ID.
const LEAST_ID_DIGITS: usize = 3;

pub(super) fn show(value: &Data, format: &str) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) | Data::DurationIso(text) => text.clone(),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::Error(error) => error.to_string(),
        Data::Int(number) => show_number(*number as f64, format),
        Data::Float(number) => show_number(*number, format),
        Data::DateTimeIso(text) => text
            .parse()
            .map_or_else(|_| text.clone(), |time| show_time(time, format)),
        Data::DateTime(time) => {
            // Below 1 it is a time of day alone, and the upper end is the year 9999.
            let is_date = time.is_datetime() && (1.0..2_958_466.0).contains(&time.as_f64());
            let date = is_date
                .then(|| date_time(time.to_ymd_hms_milli()))
                .flatten();
            date.map_or_else(|| time.to_string(), |date| show_time(date, format))
        }
    }
}

fn date_time(parts: (u16, u8, u8, u8, u8, u8, u16)) -> Option<DateTime> {
    let (year, month, day, hour, minute, second, millis) = parts;
    let start = DateTime::new(year as i16, month as i8, day as i8, 0, 0, 0, 0).ok()?;
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    let passed = SignedDuration::from_millis(seconds * 1000 + i64::from(millis));
    start.checked_add(passed).ok()
}

/// A deadline lasts to the end of its day or minute, so the parts that nobody typed are left out.
fn show_time(time: DateTime, format: &str) -> String {
    // A day is stored as a fraction, which leaves 23:59 a little short.
    let time = time.round(Unit::Second).unwrap_or(time);
    let has_clock = parts(format)
        .iter()
        .any(|it| matches!(it, Part::Sign('h' | 'H')));
    let pattern = match time.second() {
        0 if time.time() == Time::midnight() && !has_clock => "%Y-%m-%d",
        0 => "%Y-%m-%d %H:%M",
        _ => "%Y-%m-%d %H:%M:%S",
    };
    time.strftime(pattern).to_string()
}

/// A character of a format.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// One that stands for something.
    Sign(char),
    /// One that is shown as it is.
    Literal(char),
}

/// The format for positive numbers, without colours and padding.
fn parts(format: &str) -> Vec<Part> {
    // Excel allows no longer one.
    let (mut parts, mut letters) = (Vec::new(), format.chars().take(255));
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '"' => parts.extend(
                letters
                    .by_ref()
                    .take_while(|&it| it != '"')
                    .map(Part::Literal),
            ),
            '\\' => parts.extend(letters.next().map(Part::Literal)),
            '[' => _ = letters.find(|&it| it == ']'),
            '_' | '*' => _ = letters.next(),
            '-' | ' ' => parts.push(Part::Literal(letter)),
            _ => parts.push(Part::Sign(letter)),
        }
    }
    parts
}

/// A format under which a number is shown as `shown`, where that is plain to see.
pub(super) fn format_showing(shown: &str) -> String {
    let part = |letter: char| match letter {
        '0'..='9' => "0".into(),
        '.' | ',' => letter.to_string(),
        _ if letter.is_whitespace() => ",".into(),
        _ => format!("\\{letter}"),
    };
    let is_scientific = shown.contains("E+") || shown.contains("E-");
    let letters = shown.trim_start_matches('-').chars();
    letters.filter(|_| !is_scientific).map(part).collect()
}

fn show_number(number: f64, format: &str) -> String {
    let parts = parts(format);
    if parts.contains(&Part::Sign('%')) {
        return format!("{}%", digits(number * 100.0));
    }
    if number.abs() >= FIRST_INEXACT {
        // This is how a CSV shows that digits are lost, and an ID in this form is refused.
        return format!("{number:E}").replace('E', "E+");
    }
    let plain = digits(number);
    let is_zero = |part: &Part| *part == Part::Sign('0');
    let (size, sign) = match plain.strip_prefix('-') {
        Some(size) => (size, "-"),
        None => (&plain[..], ""),
    };
    let (whole, decimals) = size.split_once('.').unwrap_or((size, ""));
    match Vec::from_iter(parts.split(|it| *it == Part::Sign('.')))[..] {
        [before, after] if before.iter().chain(after).all(is_zero) && !after.is_empty() => {
            let (width, places) = (before.len(), after.len());
            format!("{sign}{whole:0>width$}.{decimals:0<places$}")
        }
        [pattern] if whole == plain => show_id(whole, pattern).unwrap_or(plain.clone()),
        _ => plain.clone(),
    }
}

/// A whole number under a format such as `00000` or `"S"00-0000`.
fn show_id(digits: &str, pattern: &[Part]) -> Option<String> {
    let width = pattern.iter().filter(|it| **it == Part::Sign('0')).count();
    let padded = format!("{digits:0>width$}");
    if width == pattern.len() {
        return Some(padded);
    }
    let mut digits = padded.chars();
    let shown = pattern.iter().map(|part| match *part {
        Part::Sign('0') => digits.next(),
        Part::Sign(_) => None,
        Part::Literal(letter) => Some(letter),
    });
    let shown: Option<String> = shown.collect();
    shown.filter(|_| width >= LEAST_ID_DIGITS && padded.len() == width)
}

/// The number to 15 digits, which hides what binary fractions leave over.
fn digits(number: f64) -> String {
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use calamine::{ExcelDateTime, ExcelDateTimeType};

    use super::*;

    #[test]
    fn a_format_adds_to_a_number_and_never_rounds_it() {
        for (number, format, shown) in [
            (202612345678901.0, "General", "202612345678901"),
            (2026123456789012.0, "0", "2.026123456789012E+15"),
            (123.0, "000000", "000123"),
            (26123.0, "\"S\"00\\-0000", "S02-6123"),
            (0.07, "0%", "7%"),
            (-0.125, "0.00%;[Red]-0.00%", "-12.5%"),
            (80.0, "0\"%\"", "80"),
            (7.5, "0", "7.5"),
            (10.0, "0.00", "10.00"),
            (-7.125, "[Blue]0.0_)", "-7.125"),
            (1250.0, "#,##0", "1250"),
            (0.1 + 0.2, "", "0.3"),
        ] {
            assert_eq!(show(&Data::Float(number), format), shown, "{format}");
        }
    }

    #[test]
    fn a_date_has_a_time_only_if_one_was_typed() {
        for (days, format, shown) in [
            (46095.0, "mm-dd-yy", "2026-03-14"),
            (46095.0, "m/d/yy h:mm", "2026-03-14 00:00"),
            (46095.9993055555, "mm-dd-yy", "2026-03-14 23:59"),
            (46095.99999, "", "2026-03-14 23:59:59"),
        ] {
            let value = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false);
            assert_eq!(show(&Data::DateTime(value), format), shown);
        }
    }
}

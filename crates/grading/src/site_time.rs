//! Dates and times as course sites and teachers write them.
//!
//! A site writes its times with no zone, so every time here is a reading of that one clock, and a
//! *day* runs from a time to the same time on the next date. A change to or from daylight saving
//! thus moves no deadline. A text that could be two dates, or that names a zone, is refused.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::names::fold;

const EXPECTED_FORM: &str = "expected a date and a time such as \"2026-03-14 23:59\"";
const HAS_ZONE: &str =
    "the site's times have no zone: write this as the site's own clock shows it, with none";

/// The months in English, German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Polish,
/// Turkish and Russian, as [`fold`] leaves them.
const MONTHS: [&str; 12] = [
    "january januari janner janvier enero janeiro gennaio stycznia ocak января",
    "february februari fevrier febrero fevereiro febbraio lutego subat февраля",
    "march marz mars marzo marco maart marca mart марта",
    "april avril abril aprile kwietnia nisan апреля",
    "may mai mayo maio maggio mei maj maja mayıs мая",
    "june juni juin junio junho giugno czerwca haziran июня",
    "july juli juillet julio julho luglio lipca temmuz июля",
    "augusti aout agosto augustus sierpnia agustos августа",
    "september septembre septiembre setembro settembre wrzesnia eylul сентября",
    "october oktober octobre octubre outubro ottobre pazdziernika ekim октября",
    "november novembre noviembre novembro listopada kasım ноября",
    "december dezember decembre diciembre dezembro dicembre grudnia aralık декабря",
];
/// Turkish for Sunday, which is how Polish for October starts.
const NOT_A_MONTH: &str = "paz";
/// Other ways to write the halves of a day. Some stand with no space beside the date.
const SPELLINGS: [(&str, &str); 11] = [
    ("a.m", "am"),
    ("a. m.", "am"),
    ("오전", " am "),
    ("午前", " am "),
    ("上午", " am "),
    ("凌晨", " am "),
    ("p.m", "pm"),
    ("p. m.", "pm"),
    ("오후", " pm "),
    ("午後", " pm "),
    ("下午", " pm "),
];
/// Words for a time of day that are not read. To pass over one would give another time.
const UNREAD_TIMES: [&str; 13] = [
    "noon",
    "night",
    "자정",
    "새벽",
    "深夜",
    "midday",
    "morning",
    "afternoon",
    "evening",
    "정오",
    "저녁",
    "밤",
    "晚上",
];
/// The words that may stand in or after a clock. Any other there could change its meaning.
const CLOCK_WORDS: &str = "am pm h hs hrs horas uhr uur min 時 时 点 點 分 秒 시 분 초 까지 분까지 초까지 \
    on monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun";

/// A date and a time on the course site's own clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SiteTime(DateTime);

impl SiteTime {
    /// The time at which work came. What the text leaves out is taken in the student's favour.
    pub(crate) fn of_submission(text: &str) -> Result<Self, String> {
        Self::read(text, [0, 0, 0])
    }

    /// How many days had begun after `deadline` at this time.
    pub(crate) fn days_after(self, deadline: Self) -> u32 {
        let seconds = u64::try_from(self.0.duration_since(deadline.0).as_secs()).unwrap_or(0);
        seconds.div_ceil(24 * 60 * 60) as u32
    }

    /// `clock` gives the hour, the minute and the second where the text does not.
    fn read(text: &str, mut clock: [i16; 3]) -> Result<Self, String> {
        let mut plain = text.to_lowercase().replace(char::is_whitespace, " ");
        for (written, word) in SPELLINGS {
            plain = plain.replace(written, word);
        }
        let runs = |is_part: fn(char) -> bool| {
            let runs = plain.split(move |letter| !is_part(letter));
            runs.filter(|run| !run.is_empty())
        };
        let words = Vec::from_iter(runs(char::is_alphabetic));
        let digits = Vec::from_iter(runs(|letter| letter.is_ascii_digit()));
        let month = month_among(&words)?;
        if names_a_zone(text, &plain) {
            return Err(HAS_ZONE.into());
        }
        let in_date = if month.is_some() { 2 } else { 3 };
        let (date, time) = digits.split_at_checked(in_date).ok_or(EXPECTED_FORM)?;
        let [year, month, day] = read_date(date, month, plain.contains(&date.join(".")))?;
        let half = ["am", "pm"].iter().position(|it| words.contains(it));
        let hour = time.first().and_then(|hour| hour.parse::<u8>().ok());
        // `12:00 PM at night` is doubtful even with its half of the day.
        let needs_word = hour.is_none_or(|it| it == 12 || (it < 12 && half.is_none()));
        if needs_word && UNREAD_TIMES.iter().any(|it| plain.contains(it)) {
            return Err(EXPECTED_FORM.into());
        }
        if let Some(word) = unread_last_word(&plain, in_date, !time.is_empty()) {
            return Err(format!(
                "`{word}` is not understood: {EXPECTED_FORM}, with no zone"
            ));
        }
        match (time.len(), half) {
            (0, None) | (2 | 3, _) => {}
            (1, Some(_)) => clock[1] = 0,
            _ => return Err(EXPECTED_FORM.into()),
        }
        for (part, digits) in clock.iter_mut().zip(time) {
            *part = digits.parse().map_err(|_| EXPECTED_FORM)?;
        }
        // Some language packs put PM after a time of 24 hours.
        if let Some(half) = half.filter(|_| clock[0] <= 12) {
            clock[0] = clock[0] % 12 + 12 * half as i16;
        }
        // A leap second.
        clock[2] -= i16::from(clock[2] == 60);
        let small = |part: i16| i8::try_from(part).unwrap_or(-1);
        let [hour, minute, second] = clock.map(small);
        DateTime::new(year, small(month), small(day), hour, minute, second, 0)
            .ok()
            .filter(|_| year >= 1970)
            .map(Self)
            .ok_or_else(|| format!("there is no such time: {EXPECTED_FORM}"))
    }
}

/// The month that a word names, in full or by its first letters.
fn month_among(words: &[&str]) -> Result<Option<i16>, &'static str> {
    let mut months = BTreeSet::new();
    for word in words.iter().map(|word| fold(word)) {
        let is_long = word.chars().count() >= 3 && word != NOT_A_MONTH;
        for (month, names) in (1..).zip(MONTHS) {
            if is_long && names.split(' ').any(|name| name.starts_with(&word)) {
                months.insert(month);
            }
        }
    }
    match months.len() {
        0 | 1 => Ok(months.pop_first()),
        _ => Err(EXPECTED_FORM),
    }
}

/// A word that is neither the date's nor the clock's, and follows the hour or, with no clock, the date.
fn unread_last_word(plain: &str, in_date: usize, has_clock: bool) -> Option<&str> {
    let mut rest = plain;
    for _ in 0..in_date + usize::from(has_clock) {
        rest = rest.trim_start_matches(|it: char| !it.is_ascii_digit());
        rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
    }
    // Such as `14일` or `14th`.
    let ends_date = |word: &str| {
        let is_month = month_among(&[word]) != Ok(None);
        !word.is_ascii() || is_month || ["st", "nd", "rd", "th"].contains(&word)
    };
    let is_read =
        |word: &str| CLOCK_WORDS.split(' ').any(|it| it == word) || (!has_clock && ends_date(word));
    let mut words = rest.split(|it: char| !it.is_alphabetic());
    words.find(|word| !word.is_empty() && !is_read(word))
}

/// Whether the time is followed by `Z`, an offset, or a name such as `EST` or `[Asia/Seoul]`.
fn names_a_zone(text: &str, plain: &str) -> bool {
    let after_clock = plain.split_once(':').map_or("", |(_, rest)| rest);
    let last = text.trim().rsplit(|letter: char| !letter.is_alphabetic());
    let is_zone = |word: &str| {
        let is_short_name =
            (3..=5).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_uppercase());
        word == "Z"
            || ["utc", "gmt"].contains(&word.to_lowercase().as_str())
            || word != "PM" && word != "AM" && word.len() == 2 && word.ends_with('T')
            || is_short_name && !after_clock.is_empty()
    };
    after_clock.contains(['+', '-', '[', '/']) || last.take(1).any(is_zone)
}

/// The year, the month and the day. Those who write dots between them put the day first.
fn read_date(digits: &[&str], month: Option<i16>, is_dotted: bool) -> Result<[i16; 3], String> {
    let numbers: Result<Vec<i16>, _> = digits.iter().map(|it| it.parse()).collect();
    let year_at = digits.iter().position(|it| it.len() == 4);
    match (&numbers.map_err(|_| EXPECTED_FORM)?[..], year_at, month) {
        (&[year, day], Some(0), Some(month)) | (&[day, year], Some(1), Some(month)) => {
            Ok([year, month, day])
        }
        (&[year, month, day], Some(0), None) => Ok([year, month, day]),
        (&[day, month, year], Some(2), None) if is_dotted || day > 12 || day == month => {
            Ok([year, month, day])
        }
        (&[month, day, year], Some(2), None) if day > 12 => Ok([year, month, day]),
        (&[one, other, year], Some(2), None) => Err(format!(
            "it could be {year}-{one:02}-{other:02} or {year}-{other:02}-{one:02}: write one of those"
        )),
        _ => Err(EXPECTED_FORM.into()),
    }
}

impl FromStr for SiteTime {
    type Err = String;

    /// Reads a deadline. A day with no time lasts to its end, and a minute to its last second.
    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text, [23, 59, 59])
    }
}

impl TryFrom<String> for SiteTime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<SiteTime> for String {
    fn from(time: SiteTime) -> Self {
        time.0.to_string()
    }
}

/// To the minute, since a deadline includes all of its own.
impl fmt::Display for SiteTime {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0.strftime("%Y-%m-%d %H:%M"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn time(text: &str) -> SiteTime {
        text.parse().unwrap_or_else(|why| panic!("{text}: {why}"))
    }

    #[test]
    fn a_time_reads_the_same_however_it_is_written() {
        for text in [
            "2026-03-14",
            "2026-03-14-23-59-59",
            "2026-3-14T23:59:60",
            "2026/03/14 23:59",
            "14.03.2026 23:59",
            "14/3/2026",
            "3/14/2026 11:59:59 PM",
            "Mar 14, 2026 at 11:59 p.m.",
            "14-MAR-2026",
            "Saturday, 14 March 2026, 11:59 PM",
            "Samstag, 14. März 2026, 23:59",
            "samedi 14 mars 2026, 23:59",
            "sábado, 14 de marzo de 2026, 23:59",
            "суббота, 14 марта 2026, 23:59",
            "2026년 3월 14일, 토요일, 오후 11:59",
            "2026年 03月 14日(土曜日) 23:59",
            "2026年3月14日下午11:59",
            "14/03/2026 11:59\u{a0}p.\u{a0}m.",
            "Mar 14, 2026 11:59 p.m",
            "14.03.2026, 23:59 Uhr",
            "14 mars 2026 23h59",
            "2026년 3월 14일 23시 59분까지",
            "2026년 3월 14일 토요일",
            "2026-03-14 (Saturday)",
        ] {
            assert_eq!(String::from(time(text)), "2026-03-14T23:59:59", "{text}");
        }
        assert_eq!(time("5 May 2026, 12:05 AM"), time("2026-05-05 00:05"));
        assert_eq!(time("martes, 5 de mayo de 2026"), time("5/5/2026"));
        assert_eq!(time("2026-05-05 12pm"), time("2026-05-05 12:00"));
    }

    #[test]
    fn a_doubtful_time_is_refused_with_the_cause() {
        for (text, cause) in [
            ("03/04/2026 10:00", "2026-03-04 or 2026-04-03"),
            ("2026-02-30", "no such time"),
            ("2026-03-14 24:00", "no such time"),
            ("2026-03-14T23:59Z", "no zone"),
            ("2026-03-14 23:59-05:00", "no zone"),
            ("2026-03-14 23:59 EST", "no zone"),
            ("2026-03-14 23:59 Asia/Seoul", "no zone"),
            ("2026-03-14 12", "expected"),
            ("14 March 2026, noon", "expected"),
            ("2026-03-14 8:00 in the evening", "expected"),
            ("2026-03-14 12:00 midnight", "expected"),
            ("2026-03-14 midnight", "expected"),
            ("2026년 3월 14일 자정", "expected"),
            ("2026-03-14 11:59 at night", "expected"),
            ("2026-03-14 11:59p", "`p` is not understood"),
            ("2026-03-14 23:59 (KST)", "no zone"),
            ("2026-03-14 23:59 Eastern", "no zone"),
            ("2026-03-14 AoE", "no zone"),
            ("3/14/26", "expected"),
            ("14 March", "expected"),
            ("46095", "expected"),
        ] {
            let message = text.parse::<SiteTime>().unwrap_err();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    #[test]
    fn each_day_that_has_begun_counts() {
        // Europe's clocks go back in the night after this deadline.
        let deadline = time("2026-10-24 23:59");
        for (text, days) in [
            ("2026-10-01 09:00:00", 0),
            ("2026-10-24 23:59:59", 0),
            ("2026-10-25 00:00:00", 1),
            ("2026-10-25 23:59:59", 1),
            ("2026-10-26 00:00:00", 2),
            ("2028-03-01 12:00:00", 494),
        ] {
            assert_eq!(time(text).days_after(deadline), days, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::sheets::tests::fuzzing())]

        #[test]
        fn any_time_that_is_read_is_stored_whole(
            text in "(2026|[0-9]{1,2}|99999|May|PM|오후|é)([-/.:, T]{1,2}(2026|[0-9]{1,2}|May|PM|Z)){0,7}"
        ) {
            if let Ok(read) = text.parse::<SiteTime>() {
                prop_assert_eq!(String::from(read).parse(), Ok(read));
            }
        }
    }
}

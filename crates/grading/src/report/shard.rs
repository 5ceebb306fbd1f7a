//! Stable shares of a class.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Student;

const MOST_SHARDS: u32 = 100_000;

/// Share `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// A student's share follows from their name alone, or their team's, so a latecomer moves nobody.
    pub(crate) fn holds(self, student: &Student) -> bool {
        let name = student.team.as_ref().unwrap_or(&student.student);
        let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
        u32::from_le_bytes([a, b, c, d]) % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count @ 1..=MOST_SHARDS)) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_student_is_in_one_shard_and_the_shards_are_about_even() {
        let shards: Vec<Shard> = (1..=4).map(|index| Shard { index, count: 4 }).collect();
        let student = |number| Student {
            student: format!("student{number}"),
            ..Student::default()
        };
        let students: Vec<Student> = (0..1000).map(student).collect();
        for student in &students {
            assert_eq!(
                shards.iter().filter(|shard| shard.holds(student)).count(),
                1
            );
        }
        for shard in shards {
            assert!(
                (200..300).contains(
                    &students
                        .iter()
                        .filter(|student| shard.holds(student))
                        .count()
                )
            );
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { index: 2, count: 8 }));
        for wrong in ["0/8", "9/8", "1/0", "2", "a/b", "-1/2"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }
}

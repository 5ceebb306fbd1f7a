//! Limits as users write them: seconds of CPU and mebibytes.

use std::str::FromStr;
use std::time::Duration;

use judge_runner::{Bytes, Limits};
use serde::Deserialize;

/// A positive length of time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if (0.001..=1e6).contains(&seconds) {
            Ok(Self(Duration::from_secs_f64(seconds)))
        } else {
            Err("expected a number of seconds from 0.001 to 1000000")
        }
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::try_from(text.parse().unwrap_or(f64::NAN))
    }
}

/// A positive amount of memory or of output.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Mebibytes(pub Bytes);

impl TryFrom<f64> for Mebibytes {
    type Error = &'static str;

    fn try_from(mebibytes: f64) -> Result<Self, Self::Error> {
        if (0.001..=1_048_576.0).contains(&mebibytes) {
            Ok(Self(Bytes::new((mebibytes * 1_048_576.0) as u64)))
        } else {
            Err("expected a number of MiB from 0.001 to 1048576")
        }
    }
}

impl FromStr for Mebibytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::try_from(text.parse().unwrap_or(f64::NAN))
    }
}

/// One layer of limits. The flags lie over the problem, and the problem over the workspace.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { time = 2.0, memory = 256 }"
)]
pub struct LimitSettings {
    /// CPU time.
    pub time: Option<Seconds>,
    /// Peak memory.
    pub memory: Option<Mebibytes>,
    /// The size of the output.
    pub output: Option<Mebibytes>,
}

impl LimitSettings {
    /// These settings, with the gaps filled from `below`.
    pub fn over(self, below: Self) -> Self {
        Self {
            time: self.time.or(below.time),
            memory: self.memory.or(below.memory),
            output: self.output.or(below.output),
        }
    }

    /// The base limits, before a language's allowance.
    pub fn resolve(self) -> Limits {
        let cpu = self.time.map_or(Duration::from_secs(2), |time| time.0);
        Limits {
            cpu,
            wall: Self::wall_for(cpu),
            memory: self.memory.map_or(Bytes::mib(256), |memory| memory.0),
            output: self.output.map_or(Bytes::mib(64), |output| output.0),
        }
    }

    /// The wall-clock limit that goes with a CPU limit.
    pub fn wall_for(cpu: Duration) -> Duration {
        cpu * 2 + Duration::from_secs(1)
    }
}

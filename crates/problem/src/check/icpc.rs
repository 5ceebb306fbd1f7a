//! The ICPC default output validator, as a [`Comparison`].

use super::tolerance::decimal;
use super::{Comparison, Unit};

/// Where the ICPC comparison departs from ours: no BOM is forgiven, and with a tolerance every
/// number is compared as a decimal, whole or not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IcpcRules {
    pub(super) absolute: Option<f64>,
    pub(super) relative: Option<f64>,
}

impl IcpcRules {
    pub(super) fn admit(self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(wanted), Some(got)) = (decimal(expected), decimal(actual)) else {
            return false;
        };
        let error = (got - wanted).abs();
        self.absolute.is_some_and(|most| error <= most)
            || self
                .relative
                .is_some_and(|most| error <= most * wanted.abs())
    }
}

impl Comparison {
    /// The default validator with these arguments. Of two tolerances of one kind, the last holds.
    pub fn icpc(args: &[String]) -> Result<Self, String> {
        let (mut unit, mut ignore_case, mut rules) = (Unit::Tokens, true, IcpcRules::default());
        let mut args = args.iter();
        while let Some(flag) = args.next() {
            let mut tolerance = || {
                let value = args
                    .next()
                    .and_then(|value| decimal(value.as_bytes()))
                    .filter(|&value| value >= 0.0);
                value.ok_or_else(|| format!("`{flag}` must be followed by a number, 0 or more"))
            };
            match flag.as_str() {
                "case_sensitive" => ignore_case = false,
                "space_change_sensitive" => unit = Unit::Exact,
                "float_absolute_tolerance" => rules.absolute = Some(tolerance()?),
                "float_relative_tolerance" => rules.relative = Some(tolerance()?),
                "float_tolerance" => {
                    rules.absolute = Some(tolerance()?);
                    rules.relative = rules.absolute;
                }
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            }
        }
        Ok(Self {
            unit,
            ignore_case,
            tolerance: None,
            icpc: Some(rules),
        })
    }

    /// The flags from which [`Comparison::icpc`] makes this.
    pub(crate) fn icpc_flags(self) -> Vec<String> {
        let (rules, mut flags) = (self.icpc.unwrap_or_default(), Vec::new());
        flags.extend((!self.ignore_case).then(|| "case_sensitive".into()));
        flags.extend((self.unit == Unit::Exact).then(|| "space_change_sensitive".into()));
        for (kind, error) in [("absolute", rules.absolute), ("relative", rules.relative)] {
            if let Some(error) = error {
                flags.extend([format!("float_{kind}_tolerance"), error.to_string()]);
            }
        }
        flags
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comparison(flags: &str) -> Result<Comparison, String> {
        Comparison::icpc(
            &flags
                .split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>(),
        )
    }

    #[test]
    fn each_flag_means_what_the_specification_says() {
        let table = [
            ("", "Yes 1\n", "\x0b yES\r\n1", true),
            ("", "1\n", "1.0\n", false),
            ("", "1\n", "\u{feff}1\n", false),
            ("", "É\n", "é\n", false),
            ("case_sensitive", "Yes\n", "yes\n", false),
            ("space_change_sensitive", "a b\n", "A B\n", true),
            ("space_change_sensitive", "a b\n", "a\tb\n", false),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("float_absolute_tolerance 0.5", "100 x\n", "100.5 X\n", true),
            ("float_absolute_tolerance 0.5", "100\n", "101\n", false),
            ("float_relative_tolerance 0.01", "1000\n", "1001\n", true),
            ("float_relative_tolerance 0.01", "0\n", "0.0001\n", false),
            (
                "float_tolerance 1E-2",
                "0 1000 .5\n",
                "-0.001 1.001e3 +5.e-1\n",
                true,
            ),
            ("float_tolerance 1e9", "1\n", "nan\n", false),
            ("float_tolerance 1e9", "1\n", "0x1\n", false),
            ("float_tolerance 1e9", "inf\n", "1e400\n", false),
            ("float_tolerance 1e9", "inf\n", "INF\n", true),
        ];
        for (flags, answer, output, right) in table {
            let ruling = comparison(flags)
                .unwrap()
                .rule(answer.as_bytes(), output.as_bytes());
            assert_eq!(
                ruling.is_right(),
                right,
                "{flags}: {answer:?} against {output:?}"
            );
        }
    }

    #[test]
    fn a_flag_that_is_not_understood_is_refused() {
        assert!(
            comparison("ignore_order")
                .unwrap_err()
                .contains("`ignore_order`")
        );
        assert!(comparison("float_tolerance").is_err());
        assert!(comparison("float_tolerance small").is_err());
    }
}

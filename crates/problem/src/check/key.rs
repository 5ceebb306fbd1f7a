//! Ways of checking, as parts of a key. Each names all its fields, so that a new one cannot be left out.

use judge_runner::{KeyBuilder, KeyPart};

use super::{Calling, Check, Comparison, Unit, Worth};

/// A checker's own text is not part of it: the caller adds its build or its sources.
impl KeyPart for Check {
    fn add_to(&self, key: &mut KeyBuilder) {
        match self {
            Self::Compare(comparison) => key.add("compare").add(comparison),
            Self::Builtin(checker) => key.add("builtin").add(checker.name()),
            Self::Program(_, calling) => key.add("program").add(calling),
        };
    }
}

impl KeyPart for Comparison {
    fn add_to(&self, key: &mut KeyBuilder) {
        let Self {
            unit,
            ignore_case,
            tolerance,
            icpc,
        } = *self;
        key.add(match unit {
            Unit::Tokens => "tokens",
            Unit::Lines => "lines",
            Unit::Exact => "exact",
            Unit::Numbers => "numbers",
            Unit::Contains => "contains",
            Unit::Regex => "regex",
        });
        key.add(ignore_case).add(tolerance.map(|it| it.0));
        key.add(icpc.map(|it| (it.absolute, it.relative)));
    }
}

impl KeyPart for Calling {
    fn add_to(&self, key: &mut KeyBuilder) {
        let Self {
            protocol,
            args,
            worth,
            has_own_answers,
        } = self;
        key.add(protocol.name())
            .add(args)
            .add(worth)
            .add(has_own_answers);
    }
}

impl KeyPart for Worth {
    fn add_to(&self, key: &mut KeyBuilder) {
        match self {
            Self::Share => key.add("share"),
            Self::Ignored => key.add("ignored"),
            Self::Whole => key.add("whole"),
            Self::UpTo(most) => key.add("up to").add(most),
            Self::Percent(most) => key.add("percent").add(most),
            Self::Open { required } => key.add("open").add(required),
        };
    }
}

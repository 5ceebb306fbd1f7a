//! A language for input formats: generate, validate, shrink and enumerate test inputs.

//! A parsed format, and reading and writing its inputs.

use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use judge_syntax::{FormatError, Source};

use crate::arguments::{Arguments, CallLine, Kinds, Signature};
use crate::boundary::Boundaries;
use crate::error::InputError;
use crate::input::Input;
use crate::lookahead::Facts;
use crate::read::{Hidden, Spacing, read};
use crate::syntax::{Origin, Syntax};
use crate::write::write;

/// The description of a problem's input. Cloning it is cheap.
#[derive(Clone)]
pub struct Format {
    source: Source,
    derived: Arc<Derived>,
    /// Set if its inputs are the arguments of a function.
    arguments: Option<Arc<Arguments>>,
}

/// What follows from the text. Only generating and covering need more than the syntax.
struct Derived {
    syntax: Syntax,
    facts: OnceLock<Facts>,
    boundaries: OnceLock<Arc<Boundaries>>,
    reported_boundaries: OnceLock<Arc<Boundaries>>,
}

impl Format {
    /// Parses a format. Its text may have CRLF line ends, a byte order mark or no final line break.
    ///
    /// # Errors
    /// The first mistake in the text.
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let Some(line) = CallLine::find(text) else {
            return Source::parse(text).map(Self::new);
        };
        let format = Source::parse(&line.rest_of_format()).map(Self::new)?;
        Ok(format.giving(Arguments::of_line(format.syntax(), &line)?))
    }

    /// This format, with inputs that are the arguments of a function, a literal on each line. Unless
    /// a `call` line says otherwise, they are the values that are named like its parameters.
    ///
    /// Where no such values fit, all are taken in their order, and the second result is that call.
    ///
    /// # Errors
    /// When its values cannot be those arguments.
    pub fn for_function(
        &self,
        signature: &Signature,
    ) -> Result<(Self, Option<String>), FormatError> {
        if let Some(written) = self.arguments.as_deref().filter(|it| it.is_written) {
            let mut arguments = written.clone();
            arguments.is_named = arguments.function != signature.function;
            return Ok((self.giving(arguments), None));
        }
        let (arguments, by_name) =
            Arguments::of_signature(self.syntax(), signature, &self.first_origin())?;
        let guess = (!by_name).then(|| arguments.describe(self.syntax()));
        Ok((self.giving(arguments), guess))
    }

    /// The function that its inputs are the arguments of, if there is one.
    pub fn function(&self) -> Option<&str> {
        self.arguments.as_ref().map(|it| it.function.as_str())
    }

    /// This format, with inputs that are whole calls and so name the function.
    #[must_use]
    pub fn naming_function(&self) -> Self {
        let Some(mut arguments) = self.arguments.as_deref().cloned() else {
            return self.clone();
        };
        arguments.is_named = true;
        self.giving(arguments)
    }

    fn giving(&self, arguments: Arguments) -> Self {
        Self {
            arguments: Some(Arc::new(arguments)),
            ..self.clone()
        }
    }

    /// Another tree for the same names.
    fn renewed(&self, resolved: (Source, Syntax)) -> Self {
        Self {
            arguments: self.arguments.clone(),
            ..Self::new(resolved)
        }
    }

    /// This format, with every range of each name in `text` (such as `n: 1..8, a: 0..3`)
    /// intersected with the one given there.
    ///
    /// # Errors
    /// The first mistake in `text`, into which its span points.
    pub fn narrow(&self, text: &str) -> Result<Self, FormatError> {
        let interrupt = self.syntax().interrupt.clone();
        self.source
            .narrow(text, interrupt)
            .map(|it| self.renewed(it))
    }

    /// This format, whose work ends soon after `check` starts to give true, however costly its
    /// conditions are. From then on `check` must keep giving true. Earlier checks still count.
    ///
    /// Interrupted drawing, reading and enumerating give an error that says so; shrinking gives the
    /// best input so far. Short work may finish without asking, and gives what it always does.
    #[must_use]
    pub fn interrupted_by(
        &self,
        check: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let mut interrupt = self.syntax().interrupt.clone();
        interrupt.0.push(Arc::new(check));
        // The same texts were resolved to make `self`, so this does not fail.
        let resolved = self.source.clone().resolve(interrupt);
        resolved.map_or_else(|_| self.clone(), |it| self.renewed(it))
    }

    fn new((source, syntax): (Source, Syntax)) -> Self {
        let derived = Arc::new(Derived {
            syntax,
            facts: OnceLock::new(),
            boundaries: OnceLock::new(),
            reported_boundaries: OnceLock::new(),
        });
        Self {
            source,
            derived,
            arguments: None,
        }
    }

    /// A text that stands for the format and its narrowings, whatever their comments, spacing and
    /// line ends. It is the same in every release, so it can be hashed and stored.
    pub fn fingerprint(&self) -> String {
        let call = self
            .arguments
            .iter()
            .map(|it| format!("\ncall {}", it.describe(self.syntax())));
        self.source.fingerprint() + &String::from_iter(call)
    }

    /// Checks an input byte for byte: single spaces, and a line feed after every line. A function's
    /// arguments may be spaced in any way, and a call of another function passes.
    ///
    /// # Errors
    /// The first place where the input breaks the format.
    pub fn validate(&self, bytes: &[u8]) -> Result<(), InputError> {
        match &self.arguments {
            Some(arguments) => self
                .read_arguments(arguments, bytes, Kinds::Alike)
                .map(drop),
            None => self.read_as(bytes, Spacing::Strict).map(drop),
        }
    }

    /// Reads an input however it is spaced. Its values must still keep every promise.
    ///
    /// # Errors
    /// The first place where the input breaks the format.
    pub fn read(&self, bytes: &[u8]) -> Result<Input, InputError> {
        if self.arguments.is_some() {
            return self.read_as(bytes, Spacing::Strict);
        }
        // Line ends can tell alternatives apart, so they are given up only when they have to be.
        self.read_as(bytes, Spacing::Strict)
            .or_else(|_| self.read_as(bytes, Spacing::Lines))
            .or_else(|_| self.read_as(bytes, Spacing::Free))
    }

    /// The strict text of an input of this format, or of a narrowing of it.
    pub fn write(&self, input: &Input) -> Vec<u8> {
        match &self.arguments {
            Some(arguments) => arguments.write(self.syntax(), input),
            None => self.write_text(input),
        }
    }

    fn write_text(&self, input: &Input) -> Vec<u8> {
        let extent = input.extent();
        let width = extent.magnitude.checked_ilog10().unwrap_or(0) as usize + 2;
        let capacity = extent.size as usize * width.min(12) + 16;
        write(&self.syntax().root, input.values(), capacity, false)
    }

    pub(crate) fn facts(&self) -> &Facts {
        self.derived.facts.get_or_init(|| Facts::new(self.syntax()))
    }

    /// The boundaries that the sampler aims at.
    pub(crate) fn boundaries(&self) -> &Arc<Boundaries> {
        let collect = || Arc::new(Boundaries::frozen(self.syntax(), self.facts()));
        self.derived.boundaries.get_or_init(collect)
    }

    pub(crate) fn reported_boundaries(&self) -> &Arc<Boundaries> {
        let collect = || Arc::new(Boundaries::reported(self.syntax(), self.facts()));
        self.derived.reported_boundaries.get_or_init(collect)
    }

    /// Where to point when the format as a whole is at fault.
    pub(crate) fn first_origin(&self) -> Origin {
        let first = self.syntax().names.first().map(|name| name.origin.clone());
        first.unwrap_or(Origin {
            span: 0..0,
            line: 1,
        })
    }

    pub(crate) fn read_as(&self, bytes: &[u8], spacing: Spacing) -> Result<Input, InputError> {
        let Some(arguments) = &self.arguments else {
            return self.read_text(bytes, spacing);
        };
        let other = || InputError::at(1, 1, format!("it is no call of `{}`", arguments.function));
        self.read_arguments(arguments, bytes, Kinds::Exact)?
            .ok_or_else(other)
    }

    fn read_arguments(
        &self,
        arguments: &Arguments,
        bytes: &[u8],
        kinds: Kinds,
    ) -> Result<Option<Input>, InputError> {
        let read = |values: Vec<_>| {
            let text = write(&self.syntax().root, &values, bytes.len(), false);
            self.read_text(&text, Spacing::Strict)
                .map_err(InputError::unplaced)
        };
        arguments
            .values(self.syntax(), bytes, kinds)?
            .map(read)
            .transpose()
    }

    fn read_text(&self, bytes: &[u8], spacing: Spacing) -> Result<Input, InputError> {
        let has_hidden = !self.syntax().root.hidden.is_empty();
        let hidden = if has_hidden {
            Hidden::Sought(self.facts())
        } else {
            Hidden::Skipped
        };
        read(self.syntax(), bytes, spacing, hidden)
    }

    /// What the validator makes of the text of `tree`, if it accepts it, and that text. It is another
    /// tree when an earlier alternative of a `one of` fits too. Hidden values are checked and kept.
    pub(crate) fn read_back(&self, tree: &Input) -> Option<(Input, Vec<u8>)> {
        let (syntax, text) = (self.syntax(), self.write_text(tree));
        let mut input = read(syntax, &text, Spacing::Strict, Hidden::Skipped).ok()?;
        if !syntax.root.hidden.is_empty() {
            let shown = write(&syntax.root, tree.values(), text.len(), true);
            input = read(syntax, &shown, Spacing::Strict, Hidden::Shown).ok()?;
        }
        let text = self
            .arguments
            .as_ref()
            .map_or(text, |it| it.write(syntax, &input));
        Some((input, text))
    }

    pub(crate) fn syntax(&self) -> &Syntax {
        &self.derived.syntax
    }
}

impl std::fmt::Debug for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_tuple("Format")
            .field(&self.fingerprint())
            .finish()
    }
}

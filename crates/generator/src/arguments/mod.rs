//! A format whose inputs are the arguments of a function.
//!
//! Each argument is made from the format's values by a *template*: usually just a name, or else
//! what a `call` line gives, such as `zip(x, y)`. The text of such an input is a literal on each
//! line. To read one, the templates are undone, the lengths that no argument gives are counted, and
//! the ordinary text of those values goes through the ordinary reader, which checks every promise.

mod call_line;
mod fields;
mod template;
mod to_values;

use judge_syntax::FormatError;
use judge_value::Call;

use crate::error::InputError;
use crate::input::{Input, Value};
use crate::syntax::{Origin, Syntax};
pub(crate) use call_line::CallLine;
use fields::{Literals, Places};
pub(crate) use template::Kinds;
use template::Template;

/// How the values of a format become arguments. Names keep their numbers under a narrowing, so
/// this holds for each of those too.
#[derive(Clone, Debug)]
pub(crate) struct Arguments {
    pub(crate) function: String,
    /// Whether an input must name the function, since the problem has another as its first.
    pub(crate) is_named: bool,
    /// Whether a `call` line said all this.
    pub(crate) is_written: bool,
    templates: Vec<Template>,
    places: Places,
}

/// What is known of the function that a format is to give arguments to.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// Its name.
    pub function: String,
    /// The names of its parameters, if they are known.
    pub parameters: Vec<String>,
    /// Whether some of them may be lengths or outputs that C needs, and no arguments.
    pub has_pointers: bool,
    /// How many arguments it is called with, if that is known.
    pub count: Option<usize>,
}

impl Arguments {
    fn new(
        syntax: &Syntax,
        function: &str,
        templates: Vec<Template>,
        origin: &Origin,
    ) -> Result<Self, FormatError> {
        let places = Places::of(syntax)?;
        let mut given = Vec::new();
        templates
            .iter()
            .for_each(|template| template.names(&mut given));
        places.check_complete(syntax, &given, origin)?;
        Ok(Self {
            function: function.to_owned(),
            is_named: false,
            is_written: false,
            templates,
            places,
        })
    }

    pub(crate) fn of_line(syntax: &Syntax, line: &CallLine<'_>) -> Result<Self, FormatError> {
        let templates = line.templates(syntax, &Places::of(syntax)?)?;
        let arguments = Self::new(syntax, line.function, templates, &line.origin)?;
        Ok(Self {
            is_written: true,
            ..arguments
        })
    }

    /// The values that are named like the parameters, or else all of them in order. It also says
    /// whether it went by names.
    pub(crate) fn of_signature(
        syntax: &Syntax,
        signature: &Signature,
        origin: &Origin,
    ) -> Result<(Self, bool), FormatError> {
        let places = Places::of(syntax)?;
        let named = Vec::from_iter(
            signature
                .parameters
                .iter()
                .filter_map(|it| places.find(syntax, it)),
        );
        let in_order = places.in_order(syntax);
        let without_sizes = |names: &[usize]| {
            Vec::from_iter(
                names
                    .iter()
                    .copied()
                    .filter(|&it| !syntax.names[it].is_size),
            )
        };
        let mut choices = vec![
            (named.clone(), true),
            (without_sizes(&named), true),
            (without_sizes(&in_order), false),
            (in_order, false),
        ];
        if signature.has_pointers {
            choices.swap(0, 1);
        }
        choices.retain(|(names, _)| signature.count.is_none_or(|count| names.len() == count));
        let mut first_mistake = None;
        for (names, by_name) in choices {
            let template = |&name: &usize| places.template(syntax, name, &names);
            match Self::new(
                syntax,
                &signature.function,
                names.iter().map(template).collect(),
                origin,
            ) {
                Ok(arguments) => return Ok((arguments, by_name)),
                Err(mistake) => first_mistake = first_mistake.or(Some(mistake)),
            }
        }
        Err(first_mistake.unwrap_or_else(|| {
            let (function, parameters) = (&signature.function, signature.parameters.join(", "));
            let count = signature.count.unwrap_or_default();
            let message = format!("these values do not match the {count} arguments of `{function}({parameters})`");
            FormatError::new(&origin.span, message)
                .with_help(format!("name the values as the parameters are named, or add a line such as `call {function}(a, zip(x, y))`"))
        }))
    }

    /// The call as a `call` line has it.
    pub(crate) fn describe(&self, syntax: &Syntax) -> String {
        let texts = Vec::from_iter(self.templates.iter().map(|it| it.describe(syntax)));
        format!("{}({})", self.function, texts.join(", "))
    }

    pub(crate) fn write(&self, syntax: &Syntax, input: &Input) -> Vec<u8> {
        let value_of = |name| self.places.literal(syntax, input.values(), name);
        let call = Call {
            function: self.is_named.then(|| self.function.clone()),
            arguments: self
                .templates
                .iter()
                .map(|it| it.apply(&value_of))
                .collect(),
        };
        call.text().into_bytes()
    }

    /// The values of an input, with none of the format's promises checked yet. There are none for a
    /// call of another function.
    pub(crate) fn values(
        &self,
        syntax: &Syntax,
        bytes: &[u8],
        kinds: Kinds,
    ) -> Result<Option<Vec<Value>>, InputError> {
        let call = Call::parse(&String::from_utf8_lossy(bytes))
            .map_err(|error| InputError::at(error.line, error.column, error.problem))?;
        if call
            .function
            .as_ref()
            .map_or(self.is_named, |name| *name != self.function)
        {
            return Ok(None);
        }
        let mistake = |message| InputError::at(1, 1, message);
        if call.arguments.len() != self.templates.len() {
            let (count, expected) = (call.arguments.len(), self.describe(syntax));
            return Err(mistake(format!(
                "there are {count} arguments, but the format gives `{expected}`"
            )));
        }
        let mut literals = Literals::new();
        for (template, argument) in self.templates.iter().zip(call.arguments) {
            let undone = template.undo(argument, kinds, &mut literals);
            undone
                .map_err(|problem| mistake(format!("`{}` {problem}", template.describe(syntax))))?;
        }
        to_values::values(syntax, &self.places, literals, kinds)
            .map(Some)
            .map_err(mistake)
    }
}

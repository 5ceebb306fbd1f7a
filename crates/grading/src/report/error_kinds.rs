//! The fixed list of the kinds of error that a student can be told of, in a first-year's words.
//!
//! A failure's reason may be of the program's own making. So it only ever chooses an entry of this
//! list, and none of its text is passed on.

use judge_problem::Verdict;
use serde::Serialize;

/// One entry of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ErrorKind {
    /// What the language calls it, or else a few plain words. Empty if only the verdict is known.
    pub name: &'static str,
    /// What it means, and what to check.
    pub advice: &'static str,
}

const INDEX: &str = "It uses a position that the list, array or string does not have. Positions run from 0 to the length minus 1: check the first and the last turn of each loop, and what happens when there are no items.";
const KEY: &str =
    "It looks up a key that is not there. Check that the key exists before you use it.";
const ZERO: &str = "It divides by zero. Check whether the right side of a / or a % can be 0.";
const NULL: &str = "It uses a variable that holds no object. Check that the variable is set on every path that leads here.";
const NUMBER: &str = "It turns text into a number, and the text is not one. Check how the input is laid out: several numbers may share a line, and a number may have a decimal point.";
const END_OF_INPUT: &str = "It reads after the input has ended. Compare what it reads with the lines that the task describes.";
const DEEP_RECURSION: &str = "Its calls nest too deeply. Check that the recursion reaches its end for every input, the smallest too.";
const NAME: &str = "It uses a name that has no value there. Check the spelling, and that the name is set on every path before it is used.";
const TYPE: &str = "It uses a value of the wrong type, such as text where a number is needed, or calls a function with the wrong arguments. Check what each value on the line holds: input is text until you convert it.";
const MODULE: &str = "It imports something that is not there. Check the spelling, and hand in your own modules with the program.";
const FILE: &str = "It opens a file that does not exist. Unless the task names a file, the input comes on standard input.";
const ASSERTION: &str =
    "A condition that the code states is false. Find an input for which it does not hold.";
const OVERFLOW: &str = "A number grows too large for its type. Work out the largest value that the task allows, and use a wider type.";
const MEMORY: &str = "It uses memory that is not its own. The usual causes are an index outside an array, an array that is too small for the largest input, a missing & in scanf, a pointer that was never set, and recursion that never ends.";
const HEAP: &str = "It writes past the end of an array, frees memory twice, or uses memory after freeing it. Check the size of each array and allocation.";
const EMPTY: &str = "It takes an item when there is none left, from the input or from an empty collection. Check the case with no items.";
const UNDEFINED: &str = "It does something for which C and C++ give no rule, so the result can differ from one machine to the next. Compile it with -fsanitize=address,undefined and run it to see where.";

/// Exceptions, by the names that their languages give them.
#[rustfmt::skip]
const EXCEPTIONS: &[(&str, &str)] = &[
    ("ArithmeticException", ZERO),
    ("ArrayIndexOutOfBoundsException", INDEX),
    ("AssertionError", ASSERTION),
    ("AttributeError", "It asks a value for a method or a field that the value does not have. Check the spelling, and whether the value can be None."),
    ("ClassCastException", TYPE),
    ("ConcurrentModificationException", "It changes a collection while a loop runs over it. Loop over a copy, or use the iterator's own remove."),
    ("EOFError", END_OF_INPUT),
    ("EmptyStackException", EMPTY),
    ("FileNotFoundError", FILE),
    ("FileNotFoundException", FILE),
    ("IllegalArgumentException", "It gives a method an argument that the method cannot take. Check the arguments on the line, for the smallest input too."),
    ("ImportError", MODULE),
    ("IndexError", INDEX),
    ("IndexOutOfBoundsException", INDEX),
    ("InputMismatchException", NUMBER),
    ("KeyError", KEY),
    ("ModuleNotFoundError", MODULE),
    ("NameError", NAME),
    ("NegativeArraySizeException", "It makes an array whose size is below 0. Check how the size is worked out, for the smallest input too."),
    ("NoSuchElementException", EMPTY),
    ("NoSuchFileException", FILE),
    ("NullPointerException", NULL),
    ("NumberFormatException", NUMBER),
    ("OverflowError", OVERFLOW),
    ("RangeError", "A value is outside what an operation allows, or its calls nest too deeply. Check the sizes of arrays, and that any recursion ends."),
    ("ReadAfterEOFException", END_OF_INPUT),
    ("RecursionError", DEEP_RECURSION),
    ("ReferenceError", NAME),
    ("StackOverflowError", DEEP_RECURSION),
    ("StopIteration", EMPTY),
    ("StringIndexOutOfBoundsException", INDEX),
    ("TypeError", TYPE),
    ("UnboundLocalError", NAME),
    ("ValueError", "It gives a function a value that the function cannot take, such as text that is no number to int(), or an empty list to max(). Check how the input is laid out, and the case with no items."),
    ("ZeroDivisionError", ZERO),
    ("std::invalid_argument", NUMBER),
    ("std::length_error", "It asks for a string or a vector of an impossible size. Check whether the size can be below 0."),
    ("std::out_of_range", INDEX),
];

/// What the reason of a crash holds, the name of that kind, and the advice. The first that fits counts.
#[rustfmt::skip]
const CRASHES: &[(&[&str], &str, &str)] = &[
    (&["memory leak:"], "a memory leak", "It ends without freeing memory that it allocated. Free every block, on every path to the end."),
    (&["there is no function named", "so it cannot be called", "does not exist once"], "a missing function", "The tests call a function that they cannot find. Check that its name is spelt as in the task, and that it is not inside another function."),
    (&["wrong signature:"], "wrong parameters", "The function cannot take the tests' arguments. Compare the number and the types of its parameters with the task."),
    (&["the program exited before"], "an exit in place of a return", "The program ends before the function returns. Use return, not exit."),
    (&["killed by SIGSEGV", "killed by SIGBUS", "AddressSanitizer: SEGV"], "a bad memory access", MEMORY),
    (&["index out of", "slice bounds out of range", "out of bounds for type"], "an index out of range", INDEX),
    (&["by zero", "divisor of zero", "killed by SIGFPE"], "a division by zero", ZERO),
    (&["overflowed its stack", "stack overflow", "stack-overflow"], "a stack overflow", DEEP_RECURSION),
    (&["with overflow", "integer overflow"], "an overflow", OVERFLOW),
    (&["nil pointer", "null pointer of type", "on a `None` value"], "a missing value", NULL),
    (&["ParseIntError", "ParseFloatError"], "text that is no number", NUMBER),
    (&["Assertion ", "assertion "], "a failed assertion", ASSERTION),
    (&["***", "free()", "malloc()", "munmap_chunk()", "double free", "corrupted", "AddressSanitizer"], "damaged memory", HEAP),
    (&["killed by SIGILL", "killed by SIGTRAP"], "an illegal instruction", "This often comes from a function that reaches its end without returning a value. Check that every path has a return."),
    (&["undefined behaviour"], "undefined behaviour", UNDEFINED),
    (&["forbidden system call", "started more than"], "a forbidden action", "It does something that programs may not do here, such as starting other programs. Only read the input and print the answer."),
    (&["exited with code"], "an exit code other than 0", "Any exit code but 0 says that a program failed. End main with return 0, and check when the program calls exit."),
];

/// The same, for a wrong answer. None says how the output stands to the secret answer's words.
#[rustfmt::skip]
const WRONG_ANSWERS: &[(&[&str], &str, &str)] = &[
    (&["the output is empty"], "no output", "It prints nothing. Check that every path through the program prints an answer."),
    (&["the output ends early"], "too little output", "It stops before it has printed the whole answer. Check the last turn of each loop."),
    (&["expected the end of the output"], "too much output", "It prints more than the answer. Remove any extra messages, and check the last turn of each loop."),
    (&["got exit code"], "another exit code", "It ends with another exit code than the task asks for."),
    (&["standard error does not contain"], "a missing error message", "The task asks for a message on standard error, and it is not there."),
    (&["it does not write the file"], "a missing file", "It does not write a file that the task asks for. Check the file's name."),
];

/// The runner's hint for a function that prints its result.
const PRINTS_RESULT: &str = "prints its answer, but must return it";

impl ErrorKind {
    /// The entry for a failure.
    pub(super) fn of(verdict: Verdict, reason: &str, hint: Option<&str>) -> Self {
        let (is_call, reason) = (reason.starts_with('`'), own_words(reason));
        let among = |list: &[(&[&str], &'static str, &'static str)]| {
            let fits = |signs: &[&str]| signs.iter().any(|sign| reason.contains(sign));
            let entry = list.iter().find(|(signs, ..)| fits(signs));
            entry.map(|&(_, name, advice)| (name, advice))
        };
        let known = match verdict {
            Verdict::RuntimeError => exception(reason).or_else(|| among(CRASHES)),
            Verdict::WrongAnswer if hint.is_some_and(|it| it.contains(PRINTS_RESULT)) => Some((
                "a printed result",
                "The function prints its answer. The tests look at what it returns, so use return.",
            )),
            Verdict::WrongAnswer if is_call && reason.contains("` returned `None`") => Some((
                "no result",
                "The function ends without returning a value. Check that every path has a return, also when a loop does not run at all.",
            )),
            Verdict::WrongAnswer if is_call => Some((
                "",
                "Call the function with the smallest and the largest arguments that the task allows, and with special cases such as an empty list, zero, negative or equal values.",
            )),
            Verdict::WrongAnswer => among(WRONG_ANSWERS),
            Verdict::TimeLimit if reason.starts_with("idle") => Some((
                "waiting",
                "It sleeps, or waits for input that never comes. Remove any pauses, and read no more than the task describes.",
            )),
            _ => None,
        };
        let (name, advice) = known.unwrap_or(("", general_advice(verdict)));
        Self { name, advice }
    }
}

/// The first line of a reason, without the call that a function's crash starts with.
pub(super) fn own_words(reason: &str) -> &str {
    let line = reason.lines().next().unwrap_or_default();
    let after_call = line.split_once(")`: ").filter(|_| line.starts_with('`'));
    after_call.map_or(line, |(_, words)| words)
}

/// `java.lang.NullPointerException: …` and `uncaught std::out_of_range: …` start with their names.
fn exception(reason: &str) -> Option<(&'static str, &'static str)> {
    let first = reason.trim_start_matches("uncaught ").split(' ').next()?;
    let name = first.trim_end_matches(':').rsplit('.').next()?;
    EXCEPTIONS.iter().copied().find(|(known, _)| *known == name)
}

fn general_advice(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::TimeLimit => {
            "Either a loop never ends, or the method is too slow for large inputs. Check that each loop gets nearer to its end on every turn. Then time the program on the largest input that the task allows: if that is slow, look for a loop inside a loop, or for work that is done again and again."
        }
        Verdict::MemoryLimit => {
            "Look for an array that is far larger than it needs to be, a collection that grows without end, or recursion that never stops."
        }
        Verdict::OutputLimit => {
            "Look for a loop that prints and never ends, and remove any messages that you added for debugging."
        }
        Verdict::WrongAnswer => {
            "Try the smallest and the largest inputs that the task allows, and special cases such as zero, negative or equal values. Print exactly what the task asks for, with no other words."
        }
        _ => {
            "Run it on the smallest and the largest inputs that the task allows, and read the message that it stops with."
        }
    }
}

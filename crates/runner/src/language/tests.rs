use judge_sandbox::Limits;

use super::*;

fn with(tables: &str) -> Result<Languages, LanguageError> {
    Languages::with(toml::from_str(tables).unwrap())
}

fn detected<'a>(languages: &'a Languages, file: &str) -> Option<&'a str> {
    languages.detect(Path::new(file)).map(Language::name)
}

/// The seconds and MiB that a language gets for a base of 2 s and 256 MiB.
fn allowed(languages: &Languages, name: &str) -> (f64, u64) {
    let base = Limits {
        cpu: Duration::from_secs(2),
        wall: Duration::from_secs(5),
        memory: Bytes::mib(256),
        output: Bytes::mib(64),
    };
    let language = languages.find(name).unwrap();
    let limits = widen(base, language.time, language.memory);
    assert!(limits.wall > limits.cpu);
    (limits.cpu.as_secs_f64(), limits.memory.get() >> 20)
}

#[test]
fn built_in_allowances() {
    for (name, expected) in [
        ("c", (2.0, 256)),
        ("C++", (2.0, 256)),
        ("java", (5.0, 528)),
        ("kotlin", (5.0, 528)),
        ("python", (8.0, 544)),
        ("pypy", (8.0, 640)),
        ("node", (8.0, 512)),
        ("rust", (2.0, 272)),
        ("go", (4.0, 768)),
    ] {
        assert_eq!(allowed(&Languages::builtin(), name), expected, "{name}");
    }
}

#[test]
fn a_table_changes_only_the_keys_that_it_has() {
    let languages = with("java.time.factor = 3").unwrap();
    assert_eq!(allowed(&languages, "java"), (7.0, 528));
    assert_eq!(languages.find("java").unwrap().warm, WarmHost::Jvm);
}

#[test]
fn a_table_that_lists_an_extension_takes_it() {
    assert_eq!(detected(&Languages::builtin(), "A.PY"), Some("python"));
    let languages = with("pypy.extensions = ['.py']\ncpp20.like = 'cpp'").unwrap();
    assert_eq!(detected(&languages, "a.py"), Some("pypy"));
    assert_eq!(detected(&languages, "a.cpp"), Some("cpp"));
    assert_eq!(detected(&languages, "a.pdf"), None);
}

#[test]
fn a_copy_may_be_of_a_copy() {
    let languages = with("a.like = 'b'\nb = { like = 'cpp', time.factor = 3 }").unwrap();
    assert_eq!(allowed(&languages, "a"), (6.0, 256));
    assert!(with("a.like = 'b'\nb.like = 'a'").is_err());
}

#[test]
fn a_wrong_table_is_named_with_its_key() {
    for (tables, language, expected) in [
        ("jav.time.factor = 2", "jav", "needs `run`"),
        ("perl.run = 'perl {main}'", "perl", "needs `extensions`"),
        ("c.time.factor = 0", "c", "`time`: `factor`"),
        ("c.time.factor = 1e300", "c", "at most 1000"),
        ("c.memory.extra = nan", "c", "`memory`: `extra`"),
        ("c.compile_time = -1", "c", "`compile_time`"),
        ("c.flags = '\"-O2'", "c", "`flags`: a quote"),
        ("c.compile = 'cc {sources}'", "c", "writes it"),
        ("x.like = 'cobol'", "x", "no language \"cobol\""),
    ] {
        let error = with(tables).unwrap_err();
        assert_eq!(error.language(), language);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn the_key_of_a_language_is_pinned_and_follows_what_can_change_a_verdict() {
    let key = |more: &str| {
        let table = format!("[perl]\nextensions = ['pl']\nrun = 'perl -w {{main}}'\n{more}");
        let languages = with(&table).unwrap();
        Key::stable("test").add(languages.find("perl")).finish()
    };
    assert_eq!(key("").as_str(), "5b8e1e080b0b28b984b6b1f4760b9ef8");
    assert_eq!(key("aliases = ['p']\ninstall = 'get it'"), key(""));
    for change in [
        "flags = '-T'",
        "env.A = 'b'",
        "time.extra = 1",
        "compile_time = 1",
        "processes = true",
    ] {
        assert_ne!(key(change), key(""), "{change}");
    }
}

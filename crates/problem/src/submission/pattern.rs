//! The patterns of `submissions.yaml`: `*` within a name, and `{one,other}`.

/// The most alternatives that braces may spell.
const MOST_ALTERNATIVES: usize = 4096;

/// A pattern over paths, with its braces spelled out.
#[derive(Clone, Debug)]
pub(crate) struct Glob {
    pub(crate) text: String,
    alternatives: Vec<String>,
}

impl Glob {
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        if text.contains("**") || text.contains('[') {
            return Err(format!(
                "`{text}`: a pattern knows only `*` and `{{one,other}}`"
            ));
        }
        let (mut open, mut alternatives) =
            (vec![text.trim_end_matches('/').to_owned()], Vec::new());
        while let Some(next) = open.pop() {
            let innermost = next
                .find('}')
                .and_then(|end| Some((next[..end].rfind('{')?, end)));
            match innermost {
                Some((start, end)) => {
                    let choices = next[start + 1..end].split(',');
                    open.extend(
                        choices.map(|choice| [&next[..start], choice, &next[end + 1..]].concat()),
                    );
                }
                None => alternatives.push(next),
            }
            if open.len() + alternatives.len() > MOST_ALTERNATIVES {
                return Err(format!(
                    "`{text}` has more than {MOST_ALTERNATIVES} alternatives"
                ));
            }
        }
        Ok(Self {
            text: text.to_owned(),
            alternatives,
        })
    }

    /// Whether it matches `path` itself.
    pub(crate) fn names(&self, path: &str) -> bool {
        self.alternatives.iter().any(|pattern| {
            pattern.split('/').count() == path.split('/').count()
                && pattern
                    .split('/')
                    .zip(path.split('/'))
                    .all(|(pattern, name)| fits(pattern, name))
        })
    }

    /// Whether it matches `path`, or a folder above it.
    pub(crate) fn covers(&self, path: &str) -> bool {
        self.names(path)
            || path
                .match_indices('/')
                .any(|(slash, _)| self.names(&path[..slash]))
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name
        .strip_prefix(first)
        .and_then(|name| name.strip_suffix(last));
    let found = between.and_then(|text| {
        middle
            .split('*')
            .try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
    });
    found.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_stay_within_a_name_and_folders_cover_their_contents() {
        let table = [
            ("accepted", "accepted/a.py", true),
            ("accepted/*", "accepted/a.py", true),
            ("*.py", "accepted/a.py", false),
            ("*/a.{py,c{,pp}}", "accepted/a.cpp", true),
            ("secret/*-easy", "secret/1-easy/03", true),
            ("secret/*-easy", "secret/1-easy2", false),
            ("a*b*b", "ab", false),
            ("a*b*b", "abxb", true),
            ("sample/1", "sample/10", false),
        ];
        for (pattern, path, covered) in table {
            assert_eq!(
                Glob::new(pattern).unwrap().covers(path),
                covered,
                "{pattern} on {path}"
            );
        }
    }

    #[test]
    fn what_the_format_forbids_or_that_explodes_is_refused() {
        assert!(Glob::new("**/a.py").is_err());
        assert!(Glob::new(&"{a,b}".repeat(40)).is_err());
    }
}

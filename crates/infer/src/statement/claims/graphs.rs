//! What a sentence says of a graph. Which lines are its edges is settled later.

use super::{PROMISE, Reader, Says, Trait};
use crate::statement::language::{Token, Words};
use crate::statement::text::SectionKind;

const EDGE: &str = "edge*|road*|arc/arcs|link/links|street*|bridge*|path*|route*|flight*|connection*|corridor*|bond*|cable*|tunnel*|passage*|channel*|track*|highway*|friendship*";
const LOOPS: &str = "selfloop*|self -? loop*|loop/loops|to/with itself|selfedge*";
const REPEATS: &str = "multiedge*|multigraph|multiple/parallel/duplicate/repeated/double/several edges/roads/arcs|more than one edge/road";

impl Reader<'_> {
    pub(super) fn graph(&mut self) {
        let tokens = self.tokens;
        let is_question = tokens
            .has("whether|determine|find|print|output|check|count|how|?|if|called|call|want*");
        if self.role == SectionKind::Story && is_question {
            return;
        }
        let find = |pattern: &str| tokens.find(0..tokens.len(), pattern);
        let is_allowing = tokens.has("may|might|can be/contain/have/also|could|possibly|necessarily|allowed|maybe|not guaranteed") && !tokens.has("may/can assume");
        let is_denying = tokens.has("no|not|neither|without|never|nor|none|cannot");
        let mut traits = Vec::new();
        for (pattern, allowance) in [(LOOPS, Trait::MayLoop), (REPEATS, Trait::MayRepeat)] {
            match find(pattern) {
                Some(at) if is_allowing && (!is_denying || tokens.has("necessarily")) => {
                    traits.push((at, allowance))
                }
                Some(at) if is_denying => traits.push((at, Trait::Simple)),
                _ => {}
            }
        }
        let mut one_edge = (0..tokens.len()).filter(|&at| {
            tokens.is(
                at,
                "at most one|no/not more than one|no two|no|distinct|different|unique",
            )
        });
        let is_repeat = |&at: &usize| {
            tokens.find(at..(at + 5).min(tokens.len()), EDGE).is_some()
                && (tokens.key(at) != "no" || tokens.has("same|twice|once"))
                || (tokens.is(at, "distinct|unique")
                    || tokens.follows(at, "two") && tokens.key(at) == "different")
                    && tokens.find(0..at, EDGE).is_some()
        };
        traits.extend(one_edge.find(is_repeat).map(|at| (at, Trait::Simple)));
        let stated = [
            ("tree/trees", Trait::Tree),
            ("simple", Trait::Simple),
            ("strongly connected", Trait::StronglyConnected),
            ("acyclic|dag|forest", Trait::Acyclic),
            ("bipartite", Trait::Bipartite),
            (
                "undirected|bidirectional*|twoway|both directions",
                Trait::Undirected,
            ),
            ("directed|oneway|unidirectional|dag", Trait::Directed),
            ("rooted|root", Trait::Rooted),
        ];
        for (pattern, found) in stated {
            let is_meant = |&at: &usize| {
                !is_allowing
                    && !tokens.follows(at, "not")
                    && (found != Trait::Simple
                        || tokens.has("graph") && !tokens.is(at + 1, "path*|cycle*"))
            };
            traits.extend(find(pattern).filter(is_meant).map(|at| (at, found.clone())));
        }
        traits.extend(
            find("cycle/cycles")
                .filter(|&at| {
                    is_denying
                        && !tokens.has("negative|odd|length")
                        && !is_allowing
                        && tokens
                            .find(at.saturating_sub(6)..at + 2, "no|not|without|never")
                            .is_some()
                })
                .map(|at| (at, Trait::Acyclic)),
        );
        traits.extend(
            connection(tokens)
                .filter(|_| !tokens.has("not|necessarily|maybe"))
                .map(|at| (at, Trait::Connected)),
        );
        if self.role == SectionKind::Constraints || tokens.has(PROMISE) {
            let end = |word: &str| {
                let at = find(word)?;
                (at + 1..at + 3)
                    .find_map(|at| self.operand(at))
                    .map(|it| it.0)
            };
            if let (Some(at), Some(from), Some(to)) = (
                find("reach*|path|route|travel|get"),
                end("from"),
                end("to|reach").or_else(|| end("reach")),
            ) && !is_denying
            {
                traits.push((at, Trait::Reaches(from, to)));
            }
        }
        self.found.extend(
            traits
                .into_iter()
                .map(|(at, found)| (at, Says::Graph(found))),
        );
    }
}

/// Where a sentence says that every vertex can be reached.
fn connection(tokens: &[Token]) -> Option<usize> {
    let is_stated = |&at: &usize| {
        tokens.is(at, "connected")
            && !tokens.is(at + 1, "by|to|with|component*|directly|via|through|if")
            && !tokens.follows(at, "directly|,")
    };
    let moves = tokens.find(
        0..tokens.len(),
        "reach*|travel*|get|go|path|route|move|walk|visit",
    );
    let is_everywhere = tokens
        .has("from/between/to any/every/each/all|reach any/every/each/all|any/every other")
        && tokens.has("can|possible|there is/exists|exists|able|reachable");
    let is_pairwise =
        |_: &usize| tokens.has("any/every two/pair") && !tokens.has("most|directly|no");
    let pairwise = tokens
        .find(0..tokens.len(), "connected")
        .filter(is_pairwise);
    (0..tokens.len())
        .find(is_stated)
        .or(pairwise)
        .or(moves.filter(|_| is_everywhere))
}

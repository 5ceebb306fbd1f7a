//! A seeded source of formats that use every form of the language. Each parses, and nearly all
//! have inputs, of a few hundred values at most.

use rand::RngCore;
use rand_pcg::Pcg64Mcg;

pub(crate) struct Dice(Pcg64Mcg);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::new(
            (u128::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835),
        ))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

pub(crate) fn random_format(seed: u64) -> String {
    let mut author = Author {
        dice: Dice::new(seed),
        names: 0,
        sizes: Vec::new(),
    };
    let mut text = author.block(0);
    if author.dice.below(8) == 0 {
        text += &format!("\nrepeat 0..4 until eof {{ {} }}", author.block(2));
    }
    text
}

struct Author {
    dice: Dice,
    names: usize,
    /// The small natural numbers that are in scope.
    sizes: Vec<String>,
}

impl Author {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.sizes.len();
        let mut lines = vec![self.size_line()];
        for _ in 0..self.dice.below(4 - depth) + usize::from(depth == 0) {
            lines.push(self.statement(depth));
        }
        self.sizes.truncate(outer);
        lines.join(self.dice.pick(&["\n", "; "]))
    }

    fn size_line(&mut self) -> String {
        let name = self.name("n");
        let range = match self.dice.below(6) {
            0 if !self.sizes.is_empty() => format!("1..{}", self.size()),
            1 if !self.sizes.is_empty() => format!("{}..7", self.size()),
            _ => self
                .dice
                .pick(&["0..3", "1..4", "1..6", "2..5", "0..7"])
                .to_owned(),
        };
        self.sizes.push(name.clone());
        format!("{name}: {range}")
    }

    fn size(&mut self) -> String {
        self.dice.pick(&self.sizes)
    }

    fn length(&mut self) -> String {
        self.dice
            .pick(&[
                "@",
                "@",
                "@",
                "@",
                "@-1",
                "2*@",
                "@+1",
                "@/2",
                "3",
                "min(@, 3)",
            ])
            .replace('@', &self.size())
    }

    fn number(&mut self) -> String {
        let ranges = [
            "0..9",
            "1..@",
            "-@..@",
            "-1e9..1e9",
            "0..1",
            "@..20",
            "1..10^18",
            "-5..-1",
            "-1 | 1 | 4..9",
            "0..2^@",
            "real(-1, 2.5, 2)",
            "real(0, @, 6)",
        ];
        self.dice.pick(&ranges).replace('@', &self.size())
    }

    fn item(&mut self) -> String {
        let others = [
            "string(1..@, \"ab\")",
            "string(@, \"a-z\")",
            "string(0..3, \".#\")",
            "digits(1..25)",
            "brackets(2..8, \"()[]\")",
            "\"L\" | \"R\" | \"stay\"",
        ];
        match self.dice.below(3) {
            0 => self.dice.pick(&others).replace('@', &self.size()),
            _ => self.number(),
        }
    }

    /// In a template, `@` is a size, `$` a new name, `?` any item and `~` a number's range.
    fn fill(&mut self, templates: &[&str]) -> String {
        let (name, size, length) = (self.name("x"), self.size(), self.length());
        let template = self
            .dice
            .pick(templates)
            .replace('?', &self.item())
            .replace('~', &self.number());
        template
            .replace('$', &name)
            .replace('@', &size)
            .replace('&', &length)
    }

    /// Joined, hidden and computed values, and `var`. Here `§`, `¿` and `∧` stand for `~`, `?` and `&` themselves.
    fn later_form(&mut self) -> String {
        let statement = self.fill(&[
            "$: 0..23 padded 2 § \":\" § $b: 0..59 padded 2 § $c: \"am\" | \"pm\"",
            "$: \"+\" | \"-\" § $b: string(1..@, \"ab\"), $c: ~ signed",
            "\"(\" § $: ? § \", \" § $b: ~ padded 3 § \";\"",
            "$: string(0..2, \"ab\") § \",\" § $b: text(0..3, \"a b\") § \",\"",
            "$[&]: ? joined \",\"",
            "\"<\" § $[&]: ~ sorted joined \", \" § \">\"",
            "$[@][&]: 0..9 joined \"\"",
            "$[@]: ~, $b[@]: ? columns joined \"/\"",
            "$[0..4]: ~",
            "$b: 0..1, $[1..3]: 1..9 distinct, 0",
            "\"[\" § $[0..3]: ~ joined \",\" § \"]\"",
            "$[&]: 1..@ | \"x\" | \"¿\"",
            "$[@]: -1e9..1e9 | \"null\"; require count($, \"null\") == @ / 2",
            "$: tree(@+1) rooted joined \"->\" with $w: ~",
            "$: tree(@+1) rooted ordered from 0",
            "$m: 0..12; $: graph(@+1, $m) ordered connected",
            "$m: 0..12; $: graph(@+1, $m) rooted acyclic",
            "$m: 0..12; $: graph(@+1, $m) strongly connected",
            "$m: 1..12; $: graph(@+2, $m) directed; require reachable($, 1, @+2)",
            "$: tree(@+1) as ($u, $v); require all(i in 0..@-1, $u[i] > $v[i]) and count($u, 1) == 0",
            "$[@+1]: string(3, \".#\") lines; require reachable($, 0, 0, @, 2, \".\")",
            "$[@+1]: string(3, \".#ST\") lines; require reachable($, \"S\", \"T\", \".\")",
            "$: 1..1e9 prime, $b[@]: 1..99 prime distinct",
            "$: 1..min(@!, 99), $b: 0..1 << @; require ($ ∧ $b) == 0",
            "$[@+1]: 0..63; require xor($) == 0 and popcount($[0]) < 4",
            "$[@+1]: 1..99; require gcd($) == 3",
            "$: string(@+1, \"a-z\"); require count_distinct($) == min(@+1, 3)",
            "$: digits(1..45); require $ % 7 == 3 and $ <= 10^42",
            "hidden $: 1..9, $b: 1..9; $c: $ * $b",
            "hidden $[@]: 0..1; $b[@]: 1..99; $c: sum(i in 0..@-1, $[i] * $b[i])",
            "hidden $: 2..8; repeat @ { one of { \"<\", $b: $+1..9 } or { \">\", $b: 1..$-1 } }",
            "var $ = 0; repeat 2*@ { one of { \"push\", $b: ?; $ += 1 } or { \"pop\"; require $ > 0; $ -= 1 } }",
            "var $[] = 0; repeat 2*@ { one of { \"+\" § $b: ?; $[$b] += 1 } or { \"-\" § $b: ?; require $[$b] > 0; $[$b] -= 1 } }",
            "var $ = 0; repeat @ { $b: $+1..$+5; $ = $b }",
        ]);
        statement
            .replace('§', "~")
            .replace('¿', "?")
            .replace('∧', "&")
    }

    fn statement(&mut self, depth: usize) -> String {
        if self.dice.below(4) == 0 {
            return self.later_form();
        }
        match self.dice.below(if depth < 2 { 13 } else { 9 }) {
            0 => self.size_line(),
            1 => self.fill(&["$: ?", "$: ?, $b: ~", "\"go\", $: ?, -1", "$: text(0..6, \"a b\")", "$: ~, $b[&]: ?"]),
            2 | 3 => {
                let modifier = self.dice.pick(&["", "", " distinct", " sorted", " increasing", " descending", " lines", " distinct lines"]);
                self.fill(&["$[&]: ?"]) + modifier
            }
            4 => self.fill(&[
                "$[@][&]: ?",
                "$[@][2]: ~ distinct",
                "$[2][&]: ~ sorted",
                "$[&]: permutation",
                "$[2][@]: permutation from 0",
                "$[i in 2..@]: 1..i-1",
                "$[i in 1..@]: i..3*i increasing",
                "$[i in 1..@]: 1..i+1 distinct",
                "$[i in 1..@][j in 1..i]: j..i",
                "$[i in 1..@]: string(i, \"xy\") lines",
                "$[&]: ~ sorted, $b[&]: ? columns",
                "$[@]: 1..9, $b[i in 0..0]: 1..9",
            ]),
            5 => {
                let traits = ["connected", "directed", "acyclic", "bipartite", "multi", "loops", "from 0"];
                let traits: Vec<_> = traits.into_iter().filter(|_| self.dice.below(3) == 0).collect();
                let graph = self.fill(&["$m: 0..12; $: graph(@, $m)", "$m: 1..30; $: graph(2*@, $m)"]);
                format!("{graph} {}{}", traits.join(" "), self.fill(&["", " with $: ~"]))
            }
            6 => self.fill(&["$: tree(@)", "$: tree(@+1) from 0 with $w: ?", "$: tree(@) with $w: 1..9 distinct, $c: ~"]),
            7 | 8 => self.fill(&[
                "$: 0..9, $b: 0..9; require $ != $b",
                "$: 1..1e9, $b: 1..1e9; require $ <= $b and $ + $b < 500",
                "$: 0..99; require $ % 7 == @ or not $ > 3",
                "$[@]: 0..9; require sum($) == 2 * @",
                "$[@]: 1..50 increasing; require sum($) <= 40",
                "$[@]: -9..9; require max($) == 5 and min($) < 6",
                "$[@]: string(3, \".#S\") lines; require count($, \"S\") == 1",
                "$[@][@]: 0..9; require all(i in 0..@-1, j in 0..@-1, $[i][j] == $[j][i] and $[i][i] == 0)",
                "$[@]: 1..3; require all(i in 1..@-1, $[i] != $[i-1])",
                "$[@]: permutation; require any(i in 0..@-1, $[i] == i + 1)",
                "$[@]: -5..5; require count(i in 0..@-1, $[i] > 0) == @ / 2",
                "$: string(1..5, \"ab\"), $b: string(1..5, \"ab\"); require $ != $b and len($b) <= len($)",
                "repeat @ distinct { $: 1..3, $b: 1..3 }",
                "repeat @ { $: 1..6; $a[$]: ~ }; require total($) <= 9",
            ]),
            9 => format!("repeat {} {{ {} }}", self.fill(&["&", "$ in 1..@"]), self.block(depth + 1)),
            10 => format!("repeat 0..3 until \"{}\" {{ {} }}", self.dice.pick(&["0", "2", "the end"]), self.block(depth + 1)),
            11 => {
                let (condition, then) = (self.fill(&["@ > 1", "@ % 2 == 0", "@ == 3"]), self.block(depth + 1));
                match self.dice.below(2) {
                    0 => format!("if {condition} {{ {then} }}"),
                    _ => format!("if {condition} {{\n{then}\n}} else {{ {} }}", self.block(depth + 1)),
                }
            }
            _ => {
                let [first, second] = self.dice.pick(&[["1, ", "2, "], ["\"add\", ", "\"del\"; "], ["", "\"x\", "], ["1, ", "1, 1, "]]);
                format!("one of {{ {first}{} }} or {{ {second}{} }}", self.block(depth + 1), self.block(depth + 1))
            }
        }
    }
}

//! HTML: a page's source, or a page saved after MathJax or KaTeX has drawn its formulas.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Piece, push_paragraph};

pub(super) fn is_html(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let has = |tag: &&str| text.contains(*tag);
    [
        "</p>", "</div>", "</pre>", "</li>", "</h1>", "</h2>", "</h3>", "</body>",
    ]
    .iter()
    .any(has)
}

pub(super) fn pieces(html: &str) -> Vec<Piece> {
    let mut page = Page {
        has_english: html.contains("\"lang-en\""),
        ..Page::default()
    };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let html = escape_comparisons(html);
    for Ok(token) in Tokenizer::new_with_emitter(html.as_str(), emitter) {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.close("pre");
    push_paragraph(&mut page.pieces, &mut page.text);
    page.pieces
}

/// Authors write `i<j` unescaped, which would open a tag that swallows the text after it.
fn escape_comparisons(html: &str) -> String {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || "-:".contains(letter);
    let mut parts = html.split('<');
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let after_name = part.trim_start_matches(is_name);
        let after_attribute = after_name
            .trim_start()
            .trim_start_matches(is_name)
            .trim_start();
        let is_tag = part.starts_with(['/', '!', '?'])
            || (part.starts_with(|first: char| first.is_ascii_alphabetic())
                && part.contains('>')
                && (after_attribute.starts_with(['>', '=']) || after_attribute.starts_with("/>")));
        escaped += if is_tag { "<" } else { "&lt;" };
        escaped += part;
    }
    escaped
}

#[derive(Default)]
struct Page {
    pieces: Vec<Piece>,
    text: String,
    /// The page has an English version, so the one in another language is passed over.
    has_english: bool,
    in_pre: bool,
    /// The element whose text is passed over, and how many of its name are open.
    hidden: Option<(String, usize)>,
    /// Inside the TeX source that a drawn formula keeps.
    in_source: bool,
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name);
        let attribute = |key: &str| {
            let value = tag.attributes.get(key.as_bytes());
            value
                .map(|it| String::from_utf8_lossy(it).into_owned())
                .unwrap_or_default()
        };
        let is_source =
            attribute("type").starts_with("math/tex") || attribute("encoding").ends_with("x-tex");
        let is_drawn = |hidden: &(String, usize)| hidden.0 == "math";
        if is_source && self.hidden.as_ref().is_none_or(is_drawn) {
            self.in_source = true;
            return self.text.push('$');
        }
        if let Some((hidden, depth)) = &mut self.hidden {
            *depth += usize::from(*hidden == name);
            return;
        }
        let class = attribute("class");
        let is_hidden = matches!(
            &*name,
            "script" | "style" | "title" | "button" | "math" | "svg"
        ) || class.split(' ').any(|class| {
            class.starts_with("MathJax")
                || matches!(class, "katex-html" | "input-output-copier" | "btn-copy")
                || (class == "lang-ja" && self.has_english)
        });
        if is_hidden && !tag.self_closing {
            self.hidden = Some((name.into_owned(), 1));
            return;
        }
        match &*name {
            "pre" if !self.in_pre => {
                push_paragraph(&mut self.pieces, &mut self.text);
                self.in_pre = true;
            }
            "br" if self.in_pre => self.text.push('\n'),
            "sub" => self.text += "_{",
            "sup" => self.text += "^{",
            _ => self.boundary(&name),
        }
    }

    fn close(&mut self, name: &str) {
        if std::mem::take(&mut self.in_source) {
            return self.text.push('$');
        }
        if let Some((hidden, depth)) = &mut self.hidden {
            *depth -= usize::from(hidden == name);
            self.hidden.take_if(|it| it.1 == 0);
            return;
        }
        match name {
            "pre" if self.in_pre => {
                self.in_pre = false;
                self.pieces
                    .push(Piece::Verbatim(std::mem::take(&mut self.text)));
            }
            "sub" | "sup" => self.text.push('}'),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" if !self.in_pre => {
                let title = std::mem::take(&mut self.text);
                self.pieces.push(Piece::Heading(title.trim().to_owned()));
            }
            _ => self.boundary(name),
        }
    }

    /// What the start and the end of an element have in common.
    fn boundary(&mut self, name: &str) {
        let is_block = matches!(
            name,
            "p" | "div"
                | "br"
                | "li"
                | "ul"
                | "ol"
                | "dt"
                | "dd"
                | "td"
                | "th"
                | "tr"
                | "hr"
                | "section"
                | "blockquote"
                | "center"
                | "h1"
                | "h2"
                | "h3"
                | "h4"
                | "h5"
                | "h6"
        );
        match name {
            "var" => self.text.push('$'),
            "code" | "tt" | "samp" | "kbd" if !self.in_pre => self.text.push('`'),
            _ if is_block && !self.in_pre => push_paragraph(&mut self.pieces, &mut self.text),
            _ if is_block && !self.text.is_empty() && !self.text.ends_with('\n') => {
                self.text.push('\n')
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.in_source {
            self.text += &text.replace("&lt;", "<");
        } else if self.hidden.is_none() {
            self.text += text;
        }
    }
}

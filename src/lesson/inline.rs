//! Markdown within a paragraph: emphasis, code, links and TeX. All else stays text.

use super::tex;
use crate::text::escape;

/// The only HTML that is let through, and only with no attributes.
const TAGS: [&str; 11] =
    ["b", "i", "u", "em", "strong", "sub", "sup", "br", "kbd", "code", "small"];
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

#[derive(Default)]
pub struct Inline {
    pub problem: Option<String>,
}

/// Stars or underscores that may yet open an emphasis.
struct Opener {
    piece: usize,
    mark: char,
    unused: usize,
}

fn is_punctuation(character: char) -> bool {
    character.is_ascii_punctuation() || "“”‘’–—…«»".contains(character)
}

/// Of text that begins with `open`: where its partner is.
fn partner(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    text.find(|character: char| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    })
}

/// An address that could run as a script makes no link.
fn link(address: &str, label: String) -> String {
    let is_relative = address.starts_with('?') || !address.contains(':');
    match is_relative || SCHEMES.iter().any(|scheme| address.starts_with(scheme)) {
        true => {
            format!(r#"<a href="{}" target="_blank" rel="noopener">{label}</a>"#, escape(address))
        }
        false => label,
    }
}

impl Inline {
    /// `depth` counts the links that it is inside.
    pub fn html(&mut self, mut text: &str, depth: usize) -> String {
        let (mut pieces, mut openers, mut before) = (Vec::<String>::new(), Vec::new(), ' ');
        while let Some(first) = text.chars().next() {
            let run = text.len() - text.trim_start_matches(first).len();
            let (html, used) = match first {
                '*' | '_' => {
                    let after = text[run..].chars().next().unwrap_or(' ');
                    (emphasis(&mut pieces, &mut openers, [before, first, after], run), run)
                }
                '`' => code(text, run).unwrap_or((text[..run].into(), run)),
                _ => self
                    .other(text, before, depth)
                    .unwrap_or((escape(&text[..first.len_utf8()]), first.len_utf8())),
            };
            pieces.push(html);
            before = text[..used].chars().next_back().unwrap_or(' ');
            text = &text[used..];
        }
        pieces.concat()
    }

    /// The HTML for what the text begins with, and how many bytes that takes, if it is not plain.
    fn other(&mut self, text: &str, before: char, depth: usize) -> Option<(String, usize)> {
        let opens = before.is_whitespace() || "([{*_–—-".contains(before);
        let plain = [
            ("\\\n", "<br>"),
            ("  \n", "<br>"),
            ("---", "—"),
            ("--", "–"),
            ("...", "…"),
            ("\"", if opens { "“" } else { "”" }),
            ("'", if opens { "‘" } else { "’" }),
        ];
        if let Some((typed, html)) = plain.into_iter().find(|entry| text.starts_with(entry.0)) {
            return Some((html.into(), typed.len()));
        }
        match text.as_bytes() {
            [b'\\', ..] if let Some(formula) = self.latex(text) => Some(formula),
            [b'\\', next, ..] if next.is_ascii_punctuation() => Some((escape(&text[1..2]), 2)),
            [b'$', ..] => self.formula(text),
            [b'&', ..] => {
                let end = 1 + text[1..].find(|c: char| !c.is_ascii_alphanumeric() && c != '#')?;
                (end > 2 && text[end..].starts_with(';')).then(|| (text[..=end].into(), end + 1))
            }
            [b'<', b'!', b'-', b'-', ..] => Some((String::new(), text.find("-->")? + 3)),
            [b'<', ..] => {
                let inside = &text[1..text.find('>')?];
                let is_address = SCHEMES.iter().any(|scheme| inside.starts_with(scheme))
                    && !inside.contains(' ');
                let html = match TAGS.contains(&inside.trim_matches(['/', ' ']))
                    && !inside.starts_with(' ')
                {
                    true => format!("<{inside}>"),
                    false => is_address.then(|| link(inside, escape(inside)))?,
                };
                Some((html, inside.len() + 2))
            }
            // A picture would have to be fetched, so it becomes a link.
            [b'!', b'[', ..] => {
                self.other(&text[1..], before, depth).map(|(html, used)| (html, used + 1))
            }
            [b'[', ..] if depth == 0 => {
                let (label, rest) = text.split_at(partner(text, '[', ']')? + 1);
                let end = partner(rest, '(', ')').filter(|&end| end > 0)?;
                let address = rest[1..end].split_whitespace().next().unwrap_or_default();
                let html = self.html(&label[1..label.len() - 1], depth + 1);
                Some((link(address.trim_matches(['<', '>']), html), label.len() + end + 1))
            }
            _ => None,
        }
    }

    /// No space may stand inside a single dollar, so that prices stay prices.
    fn formula(&mut self, text: &str) -> Option<(String, usize)> {
        let fence = if text.starts_with("$$") { "$$" } else { "$" };
        let rest = &text[fence.len()..];
        let mut ends = rest.match_indices(fence).map(|(end, _)| &rest[..end]);
        let typed = ends.find(|typed| !typed.ends_with('\\'))?;
        if fence == "$" && typed.trim() != typed {
            return None;
        }
        Some(self.tex(&text[..typed.len() + 2 * fence.len()], fence.len(), fence == "$$"))
    }

    /// A formula as LaTeX marks one: `\(…\)`, `\[…\]` or a bare environment.
    fn latex(&mut self, text: &str) -> Option<(String, usize)> {
        let (close, fence) = match text.strip_prefix("\\begin") {
            Some(rest) => (format!("\\end{}", &rest[..=rest.find('}')?]), 0),
            None if text.starts_with("\\(") => ("\\)".into(), 2),
            None => (text.starts_with("\\[").then(|| "\\]".into())?, 2),
        };
        Some(self.tex(&text[..text.find(&close)? + close.len()], fence, close != "\\)"))
    }

    /// `typed` has a fence of so many bytes at each end.
    fn tex(&mut self, typed: &str, fence: usize, is_displayed: bool) -> (String, usize) {
        let inside = &typed[fence..typed.len() - fence];
        let html = tex::mathml(inside, is_displayed).unwrap_or_else(|problem| {
            self.problem.get_or_insert(problem);
            format!(r#"<code class="k6">{}</code>"#, escape(typed))
        });
        (html, typed.len())
    }
}

fn code(text: &str, run: usize) -> Option<(String, usize)> {
    let mut end = run;
    loop {
        end += text[end..].find('`')?;
        let length = text[end..].len() - text[end..].trim_start_matches('`').len();
        if length == run {
            let inside = text[run..end].replace('\n', " ");
            let padded = inside.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' '));
            return Some((
                format!("<code>{}</code>", escape(padded.unwrap_or(&inside))),
                end + run,
            ));
        }
        end += length;
    }
}

/// The piece for a run of marks. Those that close an emphasis turn their partners into its tag.
fn emphasis(
    pieces: &mut [String],
    openers: &mut Vec<Opener>,
    [before, mark, after]: [char; 3],
    mut unused: usize,
) -> String {
    let faces = |inner: char, outer: char| {
        let is_clear = outer.is_whitespace() || is_punctuation(outer);
        !inner.is_whitespace() && (is_clear || mark == '*' && !is_punctuation(inner))
    };
    let mut html = String::new();
    while let Some(place) =
        openers.iter().rposition(|opener| opener.mark == mark && opener.unused > 0)
        && unused > 0
        && faces(before, after)
    {
        openers.truncate(place + 1);
        let opener = &mut openers[place];
        let (marks, tag) = if opener.unused.min(unused) > 1 { (2, "strong") } else { (1, "em") };
        pieces[opener.piece]
            .replace_range(opener.unused - marks..opener.unused, &format!("<{tag}>"));
        (opener.unused, unused) = (opener.unused - marks, unused - marks);
        html += &format!("</{tag}>");
    }
    if html.is_empty() && faces(after, before) {
        openers.push(Opener { piece: pieces.len(), mark, unused });
    }
    html.extend(std::iter::repeat_n(mark, unused));
    html
}

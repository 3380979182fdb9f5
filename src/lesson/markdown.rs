//! Markdown's blocks, as HTML that can neither run nor fetch anything. A test holds it against
//! pulldown-cmark, which would not fit in the script.

use super::inline::Inline;
use crate::text::escape;

const DEEPEST: usize = 12;

pub struct Rendered {
    pub html: String,
    /// Why a piece of TeX is shown as it was typed.
    pub problem: Option<String>,
}

pub fn render(markdown: &str) -> Rendered {
    let (markdown, mut inline) = (markdown.replace('\t', "    "), Inline::default());
    let html = blocks(&markdown.lines().collect::<Vec<_>>(), &mut inline, false, 0);
    Rendered { html, problem: inline.problem }
}

/// One line, with no paragraph around it.
pub fn render_line(markdown: &str) -> String {
    Inline::default().html(markdown, 0)
}

/// What stands between bars. One that is in a formula or in code parts nothing.
pub fn cells(line: &str) -> Vec<&str> {
    let fences = |fence: char| line.matches(fence).count().is_multiple_of(2);
    let (mut is_inside, mut before) = (false, ' ');
    let parts = line.split(|character: char| {
        is_inside ^= "$`".contains(character) && fences(character);
        let is_escaped = std::mem::replace(&mut before, character) == '\\';
        character == '|' && !is_inside && !is_escaped
    });
    parts.map(str::trim).collect()
}

/// The second line of a table.
fn is_ruling(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

fn table(lines: &[&str], inline: &mut Inline) -> String {
    let mut html = String::from("<table>");
    for (index, line) in lines.iter().enumerate().filter(|line| line.0 != 1) {
        let (line, tag) = (line.trim(), if index == 0 { "th" } else { "td" });
        let line = line.strip_prefix('|').unwrap_or(line);
        html += "<tr>";
        for cell in cells(line.strip_suffix('|').unwrap_or(line)) {
            html += &format!("<{tag}>{}</{tag}>", inline.html(cell, 0));
        }
        html += "</tr>";
    }
    html + "</table>"
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

#[derive(Clone, Copy, PartialEq)]
enum Start<'a> {
    Words,
    Code,
    Fence(&'a str),
    Heading(usize),
    Rule,
    Quote,
    /// Its sign, its number if it has one, and the column at which its contents begin.
    Item(char, &'a str, usize),
}

fn start(line: &str) -> Start<'_> {
    let text = line.trim_start_matches(' ');
    let Some(first) = text.chars().next() else { return Start::Words };
    let rest = text.trim_start_matches(first);
    let run = &text[..text.len() - rest.len()];
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &text[..text.len() - after_digits.len()];
    let sign = after_digits.chars().next().unwrap_or(' ');
    let is_sign = if number.is_empty() { "-+*" } else { ".)" }.contains(sign);
    match first {
        _ if indent(line) >= 4 => Start::Code,
        '`' | '~' if run.len() >= 3 && !rest.contains('`') => Start::Fence(run),
        '#' if run.len() <= 6 && rest.starts_with(' ') => Start::Heading(run.len()),
        '-' | '*' | '_'
            if text.matches(first).count() >= 3 && text.chars().all(|c| c == first || c == ' ') =>
        {
            Start::Rule
        }
        '>' => Start::Quote,
        _ if is_sign && after_digits[1..].starts_with(' ') && number.len() < 10 => {
            let gap = indent(&after_digits[1..]);
            Start::Item(
                sign,
                number,
                indent(line) + number.len() + 1 + if gap > 4 { 1 } else { gap },
            )
        }
        _ => Start::Words,
    }
}

/// Whether it is more of the paragraph above it.
fn goes_on(line: &str) -> bool {
    match start(line) {
        Start::Words | Start::Code => !is_blank(line),
        Start::Item(_, number, _) => !["", "1"].contains(&number),
        _ => false,
    }
}

/// How many of the lines after the first pass the test, and the first.
fn extent(lines: &[&str], test: &dyn Fn(&str) -> bool) -> usize {
    1 + lines[1..].iter().take_while(|line| test(line)).count()
}

fn code(lines: &[&str], margin: usize) -> String {
    let text: String =
        lines.iter().flat_map(|line| [&line[indent(line).min(margin)..], "\n"]).collect();
    format!("<pre><code>{}</code></pre>", escape(&text))
}

/// The paragraphs of a tight list's item have no tags.
fn blocks(mut lines: &[&str], inline: &mut Inline, is_tight: bool, depth: usize) -> String {
    let mut html = String::new();
    while let Some(&line) = lines.first() {
        let mut used = 1;
        let begins_table = |second: usize| lines.get(second).is_some_and(|line| is_ruling(line));

        match if depth < DEEPEST { start(line) } else { Start::Words } {
            _ if is_blank(line) => {}
            Start::Code => {
                used = extent(lines, &|line| indent(line) >= 4);
                html += &code(&lines[..used], 4);
            }
            Start::Fence(fence) => {
                let end = extent(lines, &|line| !line.trim_start().starts_with(fence));
                html += &code(&lines[1..end], indent(line));
                used = lines.len().min(end + 1);
            }
            // The stage's own title is of the second level.
            Start::Heading(level) => {
                html += &format!("<h3>{}</h3>", inline.html(line.trim()[level..].trim(), 0))
            }
            Start::Rule => html += "<hr>",
            Start::Quote => {
                used = extent(lines, &|line| start(line) == Start::Quote || goes_on(line));
                let inner = lines[..used].iter().map(|&line| {
                    let quoted = line.trim_start().strip_prefix('>');
                    quoted.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
                });
                html += &format!(
                    "<blockquote>{}</blockquote>",
                    blocks(&inner.collect::<Vec<_>>(), inline, false, depth + 1)
                );
            }
            Start::Item(sign, number, _) => {
                let items;
                (items, used) = list(lines, sign, inline, depth);
                html += &match number {
                    "" => format!("<ul>{items}</ul>"),
                    "1" => format!("<ol>{items}</ol>"),
                    _ => format!(r#"<ol start="{number}">{items}</ol>"#),
                };
            }
            Start::Words if begins_table(1) => {
                used = extent(lines, &|line| line.contains('|'));
                html += &table(&lines[..used], inline);
            }
            Start::Words => {
                // A line of a displayed formula may well begin with a sign.
                let is_open = |end: usize| {
                    let words = lines[..end].concat();
                    let fences = ["$$", "\\[", "\\]", "\\begin{", "\\end{"];
                    fences.iter().map(|fence| words.matches(fence).count()).sum::<usize>() % 2 == 1
                };
                while !begins_table(used + 1)
                    && lines
                        .get(used)
                        .is_some_and(|line| goes_on(line) || !is_blank(line) && is_open(used))
                {
                    used += 1;
                }
                let words: Vec<&str> = lines[..used].iter().map(|line| line.trim_start()).collect();
                let words = inline.html(words.join("\n").trim_end(), 0);
                html += &if is_tight { words } else { format!("<p>{words}</p>") };
            }
        }
        lines = &lines[used..];
    }
    html
}

/// Its items, and how many lines they take.
fn list(lines: &[&str], sign: char, inline: &mut Inline, depth: usize) -> (String, usize) {
    let (mut items, mut margin, mut is_tight) = (Vec::<Vec<&str>>::new(), usize::MAX, true);
    let mut used = 0;
    for (index, &line) in lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
        let follows_gap = index > used;
        match (start(line), items.last_mut()) {
            (_, Some(item)) if indent(line) >= margin => {
                item.extend(follows_gap.then_some(""));
                item.push(&line[margin..]);
            }
            (Start::Item(own, _, column), _) if own == sign => {
                margin = column;
                items.push(vec![&line[column..]]);
            }
            (Start::Words | Start::Code, Some(item)) if !follows_gap => item.push(line),
            _ => break,
        }
        (used, is_tight) = (index + 1, is_tight && !follows_gap);
    }
    let item =
        |lines: &Vec<&str>| format!("<li>{}</li>", blocks(lines, inline, is_tight, depth + 1));
    (items.iter().map(item).collect(), used)
}

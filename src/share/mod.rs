//! A state as text to pass on: snippets, a QR code, and a page that works offline.

mod caption;
mod files;

pub use caption::{caption, footer};
pub use files::{Loaders, file_name, loaders, stem};

use crate::settings::Key;
use crate::text::escape;
use qrcodegen::{QrCode, QrCodeEcc};

type Pairs<'a> = &'a [(String, String)];

const BEFORE_LECTURE: &str = "<pre hidden>";
const PAGE: &str = include_str!("../../index.html");

fn attributes(pairs: Pairs) -> String {
    let attribute = |(key, value): &(String, String)| match value.as_str() {
        "true" => format!(" {key}"),
        _ => format!(" {key}=\"{}\"", escape(value)),
    };
    pairs.iter().map(attribute).collect()
}

pub fn element_snippet(script_address: &str, pairs: Pairs) -> String {
    format!(
        "<script src=\"{}\"></script>\n<mcmc-lab{}></mcmc-lab>",
        escape(script_address),
        attributes(pairs)
    )
}

pub fn iframe_snippet(link: &str) -> String {
    let options = r#"title="An MCMC simulation" width="100%" height="640" style="border: 0" allow="fullscreen; clipboard-write""#;
    format!("<iframe src=\"{}\" {options}></iframe>", escape(link))
}

/// The whole page in one file, opening in this state. A lecture stands in it as text that can be read and edited.
pub fn offline_page(script: &str, pairs: Pairs) -> String {
    let (lecture, others): (Vec<_>, Vec<_>) =
        pairs.iter().cloned().partition(|pair| pair.0 == Key::Lecture.name());
    let content: String = lecture
        .iter()
        .flat_map(|pair| [BEFORE_LECTURE.into(), escape(&pair.1), "</pre>".into()])
        .collect();

    let line = |line: &str| match line {
        _ if line.contains("data-trunk") => String::new(),
        _ if line.starts_with("<title>")
            && let Some(Ok(lesson)) =
                lecture.first().map(|pair| crate::lesson::Lesson::read(&pair.1)) =>
        {
            format!("<title>{}</title>\n", escape(&lesson.title))
        }
        _ if line.starts_with("<script") => format!("<script>{script}</script>\n"),
        _ => {
            line.replace(
                "<mcmc-lab page>",
                &format!("<mcmc-lab page{}>{content}", attributes(&others)),
            ) + "\n"
        }
    };
    PAGE.lines().map(line).collect()
}

/// The lecture in such a page, after as many empty lines as put it where it stood there.
pub fn lecture_in(page: &str) -> Option<String> {
    let (before, rest) = page.split("<script>").next()?.split_once(BEFORE_LECTURE)?;
    let signs = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    let text = signs.iter().fold(rest.split_once("</pre>")?.0.to_string(), |text, (code, sign)| {
        text.replace(code, sign)
    });
    Some("\n".repeat(before.matches('\n').count()) + &text)
}

/// An SVG image, black on white in either theme. `None` if the link is too long for a QR code.
pub fn qr_code(link: &str) -> Option<String> {
    let code = QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Low).ok()?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String = modules
        .filter(|&(x, y)| code.get_module(x, y))
        .map(|(x, y)| format!("M{x} {y}h1v1h-1z"))
        .collect();
    let size = code.size() + 8;
    Some(format!(
        r##"<svg role="img" aria-label="QR code of the link" viewBox="-4 -4 {size} {size}" shape-rendering="crispEdges"><path fill="#fff" d="M-4-4h{size}v{size}H-4z"/><path fill="#000" d="{path}"/></svg>"##
    ))
}

//! What Stan's comments and names say.

use super::cells::{is_among, is_digits};
use super::sheet::Sheet;
use super::{Format, Problem};

/// The settings that decide how many rows are warm-up.
#[derive(Default)]
pub struct Settings {
    warm_up: usize,
    saved: bool,
    thin: usize,
}

const ADAPTED: &str = "Adaptation terminated";
const KEYS: &str = "stan_version_major method algorithm num_warmup warmup save_warmup thin";

/// Whether [`Settings::take`] has a use for a comment.
pub fn matters(comment: &str) -> bool {
    comment.starts_with(ADAPTED) || setting(comment).is_some()
}

fn setting(comment: &str) -> Option<(&str, &str)> {
    let (key, value) = comment.split_once('=')?;
    let value = value.trim_ascii();
    let length = value.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count();
    is_among(key.trim_ascii(), KEYS).then_some((key.trim_ascii(), &value[..length]))
}

impl Settings {
    pub fn take(&mut self, comment: &str, sheet: &mut Sheet) -> Result<(), Problem> {
        let rows = sheet.rows();
        let Some((key, value)) = setting(comment) else {
            // This marks the end of warm-up exactly, but is absent if nothing was adapted.
            sheet.segment().warm_up = rows - sheet.segment().start;
            return Ok(());
        };
        match key {
            "stan_version_major" => {
                *self = Self::default();
                sheet.reading.format = Format::CmdStan;
                sheet.even_out()?;
                sheet.cut_at(rows);
            }
            "method" if is_among(value, "optimize variational pathfinder laplace diagnose") => {
                return Err(Problem::NotSampled { method: value.into() });
            }
            "algorithm" if is_among(value, "fixed_param") => self.saved = false,
            "num_warmup" | "warmup" => self.warm_up = value.parse().unwrap_or(0),
            "save_warmup" => self.saved = is_among(value, "1 true"),
            "thin" => self.thin = value.parse().unwrap_or(1),
            _ => {}
        }
        if rows == sheet.segment().start {
            let saved = if self.saved { self.warm_up } else { 0 };
            sheet.segment().warm_up = saved.div_ceil(self.thin.max(1));
        }
        Ok(())
    }
}

/// `a[1,2]` for Stan's `a.1.2`, and for the `a.1.2.` that R's `read.csv` makes of `a[1,2]`.
pub fn with_brackets(name: &str) -> Option<String> {
    let (variable, indices) = name.strip_suffix('.').unwrap_or(name).split_once('.')?;
    let indices: Vec<&str> = indices.split('.').collect();
    let is_element = !variable.is_empty() && indices.iter().all(|index| is_digits(index));
    is_element.then(|| format!("{variable}[{}]", indices.join(",")))
}

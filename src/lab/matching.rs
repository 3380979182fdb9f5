//! Which of the loaded columns stand for the target's coordinates.

use crate::draws::Column;
use crate::language::letters;
use crate::run::Subject;
use crate::settings::{Error, Key, Settings};

pub const COLUMN_KEYS: [Key; 2] = [Key::XColumn, Key::YColumn];

pub fn has_name(column: &Column, coordinate: &Column) -> bool {
    let name = column.name.to_ascii_lowercase();
    column.name == coordinate.name || letters::symbol(&name) == coordinate.name
}

/// For each coordinate, as long as there are columns left: the one that the settings give, or the
/// one of its name, or else the next in order.
pub fn columns(
    settings: &Settings,
    subject: Option<&dyn Subject>,
    loaded: &[Column],
) -> Result<Vec<usize>, Error> {
    let coordinates = subject.map(Subject::columns).unwrap_or_default();
    let mut matched: Vec<Option<usize>> = vec![None; coordinates.len().min(loaded.len())];
    for (axis, key) in COLUMN_KEYS.into_iter().enumerate().take(matched.len()) {
        let given = settings.given(key).map(|number| number as usize - 1);
        if given.is_some_and(|column| column >= loaded.len()) {
            return Err(settings
                .refuse(key, &format!("these draws have parameters 1 to {}.", loaded.len())));
        }
        matched[axis] = given.filter(|_| !matched.contains(&given));
    }
    for by_name in [true, false] {
        for axis in 0..matched.len() {
            let suits = |&column: &usize| {
                (!by_name || has_name(&loaded[column], &coordinates[axis]))
                    && !matched.contains(&Some(column))
            };
            matched[axis] = matched[axis].or_else(|| (0..loaded.len()).find(suits));
        }
    }
    Ok(matched.into_iter().flatten().collect())
}

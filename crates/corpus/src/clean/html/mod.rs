//! The text that a browser would show.

mod evidence;
mod tokens;
mod visible;

use super::{Cleaned, Step};

/// The longest entity is `&CounterClockwiseContourIntegral;`.
const MOST_ENTITY_BYTES: usize = 33;

/// Keeps the visible text of markup, and decodes entities once.
pub(super) fn strip_html(text: &str) -> Cleaned<'_> {
    let mut cleaned = Cleaned::unchanged(text);
    if text.contains('<') && evidence::is_markup(text) {
        cleaned.text = visible::text_of(text, &mut cleaned).into();
    } else if let Some(entity) = first_entity(text) {
        let decoded = tokens::decode_entities(text);
        if decoded != text {
            cleaned.note(Step::Html, entity);
            cleaned.text = decoded.into();
        }
    }
    cleaned
}

/// Only one that ends in a semicolon counts, or `login&register` would hold `®`.
fn first_entity(text: &str) -> Option<&str> {
    text.match_indices('&').find_map(|(start, _)| {
        let after = text[start + 1..].bytes().take(MOST_ENTITY_BYTES);
        let name = after.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
        let entity = text.get(start..start + name + "&;".len())?;
        (name > 1 && entity.ends_with(';')).then_some(entity)
    })
}

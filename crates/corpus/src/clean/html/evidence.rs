//! Telling markup from a text about markup.

use super::tokens::{Role, Tag, Token, tokens};

/// No sentence mentions this many tags.
const MANY_TAGS: usize = 5;
/// Nor does it spell out a tag of this many bytes.
const LONG_TAG_BYTES: usize = 60;

/// Whether the tags of `text` are there to lay it out. One that is mentioned stands as a word does.
pub(super) fn is_markup(text: &str) -> bool {
    let mut tags = 0;
    let mut breaks = 0;
    for token in tokens(text, false) {
        let Token::Tag(tag) = token else { continue };
        let Some(role) = tag.role() else { continue };
        tags += 1;
        breaks += usize::from(role == Role::Break && tag.span.start > 0);
        if tags >= MANY_TAGS || breaks > 1 || is_used(&tag, role, text) {
            return true;
        }
    }
    false
}

/// Whether a sentence leads into an element, or goes on after it, that has no place in one.
fn is_inside_sentence(tag: &Tag, role: Role, text: &str) -> bool {
    let before = text.get(..tag.span.start).and_then(|before| before.strip_suffix(' '));
    let after = text.get(tag.span.end..).and_then(|after| after.strip_prefix(' '));
    let is_beside_word = if tag.is_end {
        after.is_some_and(|after| after.starts_with(char::is_lowercase))
    } else {
        before.is_some_and(|before| before.ends_with(char::is_lowercase))
    };
    is_beside_word && matches!(role, Role::Block | Role::Invisible)
}

fn is_used(tag: &Tag, role: Role, text: &str) -> bool {
    let before = text.get(..tag.span.start).unwrap_or_default();
    let after = text.get(tag.span.end..).unwrap_or_default();
    let ends_text = tag.is_end || role == Role::Break;

    if is_inside_sentence(tag, role, text) {
        return false;
    }
    let is_plural =
        after.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    let touches_next = after.starts_with(|c: char| c.is_alphanumeric() || c == '&') && !is_plural;
    // A start tag after a word is more often a type, as in `List<Table>`.
    let touches_last = before.ends_with(|c: char| c.is_alphanumeric() || ".,;!?)".contains(c))
        && (ends_text || tag.has_values);
    let is_at_line_end = ends_text && (before.ends_with('\n') || after.starts_with(['\r', '\n']));
    let closes_all =
        tag.is_end && after.trim_start().is_empty() && text.trim_start().starts_with('<');
    let is_long = tag.has_values && tag.span.len() >= LONG_TAG_BYTES;
    touches_next || touches_last || is_at_line_end || closes_all || is_long
}

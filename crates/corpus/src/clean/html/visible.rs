//! Writing out what markup shows.

use super::tokens::{Role, Tag, Token, tokens};
use crate::clean::{Cleaned, Step};

/// The visible text of `markup`. The tags that it drops are noted in `cleaned`.
pub(super) fn text_of(markup: &str, cleaned: &mut Cleaned<'_>) -> String {
    let mut page = Page::default();
    for token in tokens(markup, true) {
        match token {
            Token::Text(text) => page.write(&text),
            Token::Tag(tag) => match tag.role().or(tag.has_values.then_some(Role::Inline)) {
                Some(role) => {
                    cleaned.note(Step::Html, &format!("<{}>", tag.name));
                    page.apply(&tag, role);
                }
                None if tag.is_end => {}
                None => page.write(markup.get(tag.span).unwrap_or_default()),
            },
            Token::Remark => {}
        }
    }
    page.text
}

#[derive(Default)]
struct Page {
    text: String,
    /// What is owed before the next word.
    gap: Option<char>,
    /// How many quotes are open.
    quotes: usize,
    /// The name of the element that hides the text, and how many of that name are open.
    hiding: Option<(String, usize)>,
}

impl Page {
    fn apply(&mut self, tag: &Tag, role: Role) {
        if let Some((name, open)) = &mut self.hiding {
            if *name == tag.name {
                *open = if tag.is_end { *open - 1 } else { *open + 1 };
            }
            if *open == 0 {
                self.hiding = None;
            }
            return;
        }
        match role {
            Role::Image => self.part(' '),
            Role::Break => self.part('\n'),
            _ if !tag.is_end && (tag.is_hidden || role == Role::Invisible) => {
                self.hiding = Some((tag.name.clone(), 1));
            }
            Role::Quote => {
                self.part('\n');
                self.quotes =
                    if tag.is_end { self.quotes.saturating_sub(1) } else { self.quotes + 1 };
            }
            Role::Block => self.part('\n'),
            Role::Inline | Role::Invisible => {}
        }
    }

    /// Line breaks of the source stay, as much mail is plain text with a few tags.
    fn write(&mut self, text: &str) {
        if self.hiding.is_some() {
            return;
        }
        for c in text.chars() {
            match c {
                '\n' => self.part('\n'),
                _ if c.is_whitespace() => self.part(' '),
                _ => self.push(c),
            }
        }
    }

    fn part(&mut self, gap: char) {
        if self.gap != Some('\n') {
            self.gap = Some(gap);
        }
    }

    fn push(&mut self, c: char) {
        let gap = self.gap.take().filter(|_| !self.text.is_empty());
        let starts_line = self.text.is_empty() || gap == Some('\n');
        self.text.extend(gap);
        if starts_line && self.quotes > 0 {
            self.text.push_str("> ");
        }
        self.text.push(c);
    }
}

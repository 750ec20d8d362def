//! The library's events, gathered into whole tags.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

pub(super) enum Token {
    Text(String),
    Tag(Tag),
    /// A comment or a declaration.
    Remark,
}

#[derive(Default)]
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) span: Range<usize>,
    pub(super) is_end: bool,
    pub(super) has_values: bool,
    /// Whether an attribute hides its content.
    pub(super) is_hidden: bool,
}

/// What an element does to the text around it and in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Inline,
    /// It has no content and no end tag, and parts two words.
    Image,
    /// It has no content and no end tag, and parts two lines.
    Break,
    Block,
    Quote,
    Invisible,
}

impl Tag {
    /// `None` if it is no tag of HTML or of an office program, like `<T>` or `<jo@example.com>`.
    pub(super) fn role(&self) -> Option<Role> {
        Some(match self.name.as_str() {
            "a" | "abbr" | "b" | "bdi" | "big" | "cite" | "code" | "del" | "em" | "font" | "i"
            | "ins" | "kbd" | "label" | "mark" | "nobr" | "q" | "s" | "small" | "span"
            | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "wbr" => Role::Inline,
            "area" | "base" | "col" | "img" | "input" | "link" | "meta" | "source" => Role::Image,
            "br" | "hr" => Role::Break,
            "address" | "article" | "aside" | "body" | "button" | "caption" | "center"
            | "colgroup" | "dd" | "details" | "div" | "dl" | "dt" | "fieldset" | "figcaption"
            | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "head"
            | "header" | "html" | "li" | "main" | "nav" | "ol" | "p" | "picture" | "pre"
            | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th" | "thead"
            | "tr" | "ul" => Role::Block,
            "blockquote" => Role::Quote,
            "iframe" | "noscript" | "script" | "style" | "svg" | "template" | "title" | "xml" => {
                Role::Invisible
            }
            name if ["o:", "v:", "w:", "st1:"].iter().any(|office| name.starts_with(office)) => {
                Role::Inline
            }
            _ => return None,
        })
    }
}

/// The tokens of `text`. With `has_raw_text`, scripts and styles are read as a browser would.
pub(super) fn tokens(text: &str, has_raw_text: bool) -> impl Iterator<Item = Token> {
    let mut open = Tag::default();
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        gather(&mut open, &event, span.start..span.end)
    });
    emitter.naively_switch_states(has_raw_text);
    Tokenizer::new_with_emitter(text, emitter).flatten()
}

/// A start tag comes as several events, which `open` collects.
fn gather(open: &mut Tag, event: &CallbackEvent<'_>, span: Range<usize>) -> Option<Token> {
    match *event {
        CallbackEvent::OpenStartTag { name } => {
            *open = Tag { name: string(name), span, ..Tag::default() };
        }
        CallbackEvent::AttributeName { name } => open.is_hidden |= name == b"hidden",
        CallbackEvent::AttributeValue { value } => {
            open.has_values = true;
            open.is_hidden |= hides(&String::from_utf8_lossy(value));
        }
        CallbackEvent::CloseStartTag { .. } => {
            open.span.end = span.end;
            return Some(Token::Tag(std::mem::take(open)));
        }
        CallbackEvent::EndTag { name } => {
            return Some(Token::Tag(Tag {
                name: string(name),
                span,
                is_end: true,
                ..Tag::default()
            }));
        }
        CallbackEvent::String { value } => return Some(Token::Text(string(value))),
        CallbackEvent::Error(_) => {}
        _ => return Some(Token::Remark),
    }
    None
}

fn hides(style: &str) -> bool {
    style.split("display:").skip(1).any(|value| value.trim_start().starts_with("none"))
}

/// `text` with its entities decoded, and anything that looks like a tag left in.
pub(super) fn decode_entities(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        if let CallbackEvent::String { value } = event {
            decoded.push_str(&String::from_utf8_lossy(value));
        }
        None::<Infallible>
    });
    let mut tokenizer = Tokenizer::new_with_emitter(text, emitter);
    tokenizer.set_state(State::RcData);
    let Ok(()) = tokenizer.finish();
    decoded
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

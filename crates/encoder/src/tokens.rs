//! From a text to the ids of its tokens.

use tokenizers::{Tokenizer, TruncationParams};

use crate::error::Cause;
use crate::folder::{Description, Kind};

/// No token is this long, so the rest of a text would be cut anyway.
const BYTES_PER_TOKEN: usize = 100;

pub(crate) struct Tokens {
    tokenizer: Tokenizer,
    most_bytes: usize,
    lower_case: bool,
    /// Whether a text gets the marks of its start and end.
    adds_marks: bool,
}

impl Tokens {
    pub(crate) fn load(bytes: &[u8], description: &Description) -> Result<Self, Cause> {
        let mut tokenizer = Tokenizer::from_bytes(bytes)?;
        let truncation =
            TruncationParams { max_length: description.max_tokens, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation))?;
        Ok(Self {
            tokenizer,
            most_bytes: BYTES_PER_TOKEN * description.max_tokens,
            lower_case: description.lower_case,
            adds_marks: matches!(description.kind, Kind::Transformer(..)),
        })
    }

    pub(crate) fn of(&self, prompt: &str, text: &str) -> Result<Vec<u32>, Cause> {
        let text = format!("{prompt}{}", text[..text.floor_char_boundary(self.most_bytes)].trim());
        let text = if self.lower_case { text.to_lowercase() } else { text };
        let mut ids =
            self.tokenizer.encode_fast(text.trim_end(), self.adds_marks)?.get_ids().to_vec();
        // A transformer needs a token, and not every tokeniser has marks to add.
        if self.adds_marks && ids.is_empty() {
            ids.push(0);
        }
        Ok(ids)
    }

    /// The tokens that begin a word, as text, in the order of their ids.
    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        let tokens = (0..).map_while(|id| self.tokenizer.id_to_token(id));
        // A tokeniser marks either the start of a word or, with `##`, its continuation.
        let marks_starts = self.tokenizer.token_to_id("▁").is_some();
        tokens.filter_map(move |token| {
            let word = if marks_starts {
                token.strip_prefix('▁')?
            } else {
                token.trim_start_matches('Ġ')
            };
            let is_word = !word.is_empty() && word.chars().all(char::is_alphabetic);
            is_word.then(|| word.to_owned())
        })
    }
}

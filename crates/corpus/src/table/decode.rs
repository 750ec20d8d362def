//! Text in any usual encoding, as UTF-8.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Remark;
use crate::input::Input;

/// The bytes decoded at a time, and so the sample that an encoding is guessed from.
const BLOCK: usize = 1 << 18;
/// Stands in for malformed input. It is not UTF-8, so whoever reads the line finds it there.
const MALFORMED: u8 = 0xff;

/// The encoding stays open for as long as the text is ASCII, which may be most of a file.
pub(super) struct Decoded<'a> {
    input: Input<'a>,
    encoding: Option<&'static Encoding>,
    is_guess: bool,
    /// Text that is UTF-8 already needs none.
    decoder: Option<Decoder>,
    text: Vec<u8>,
    at: usize,
    ended: bool,
}

impl<'a> Decoded<'a> {
    pub(super) fn new(input: Input<'a>, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let mut decoded = Self {
            input,
            encoding: None,
            is_guess: false,
            decoder: None,
            text: Vec::new(),
            at: 0,
            ended: false,
        };
        let mut raw = Vec::new();
        decoded.read_block(&mut raw)?;
        let marked = Encoding::for_bom(&raw);
        raw.drain(..marked.map_or(0, |(_, length)| length));
        if let Some(encoding) =
            marked.map(|(encoding, _)| encoding).or(encoding).or(unmarked_utf16(&raw))
        {
            decoded.settle(encoding);
        }
        decoded.decode(raw)?;
        Ok(decoded)
    }

    /// The text that is at hand, which at first is the start of the file.
    pub(super) fn head(&self) -> &[u8] {
        &self.text[self.at..]
    }

    pub(super) fn name(&self) -> &'static str {
        self.encoding.unwrap_or(UTF_8).name()
    }

    pub(super) fn remark(&self) -> Option<Remark> {
        self.is_guess.then(|| Remark::Encoding { name: self.name() })
    }

    fn read_block(&mut self, raw: &mut Vec<u8>) -> io::Result<()> {
        raw.reserve(BLOCK);
        self.ended = self.input.by_ref().take(BLOCK as u64).read_to_end(raw)? < BLOCK;
        Ok(())
    }

    fn settle(&mut self, encoding: &'static Encoding) {
        self.encoding = Some(encoding);
        self.decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
    }

    fn decode(&mut self, mut raw: Vec<u8>) -> io::Result<()> {
        if self.encoding.is_none() && !raw.is_ascii() {
            // The first such byte may be the last of its block.
            self.read_block(&mut raw)?;
            let encoding = guess(&raw, self.ended);
            self.is_guess = encoding != UTF_8;
            self.settle(encoding);
        }
        self.at = 0;
        let Some(decoder) = &mut self.decoder else {
            self.text = raw;
            return Ok(());
        };
        self.text.resize(
            decoder.max_utf8_buffer_length_without_replacement(raw.len()).unwrap_or(0) + 1,
            0,
        );
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(&raw, &mut self.text, self.ended);
        self.text.truncate(written);
        if result != DecoderResult::InputEmpty {
            self.text.push(MALFORMED);
            self.ended = true;
        }
        Ok(())
    }
}

/// Latin text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(raw: &[u8]) -> Option<&'static Encoding> {
    let pairs = raw[..raw.len().min(256)].as_chunks::<2>().0;
    let is_zero = |side: usize| {
        2 * pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count() > pairs.len()
    };
    is_zero(1).then_some(UTF_16LE).or(is_zero(0).then_some(UTF_16BE))
}

fn guess(raw: &[u8], is_whole: bool) -> &'static Encoding {
    // UTF-8 with a few broken bytes must be an error, not a whole file of wrong letters.
    let letters = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    let (valid, broken) = raw.utf8_chunks().fold((0, 0), |(valid, broken), chunk| {
        (valid + letters(chunk.valid()), broken + chunk.invalid().len())
    });
    if valid >= broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(raw, is_whole);
    detector.guess(None, Utf8Detection::Deny)
}

impl Read for Decoded<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Decoded<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.at == self.text.len() && !self.ended {
            let mut raw = Vec::new();
            self.read_block(&mut raw)?;
            self.decode(raw)?;
        }
        Ok(self.head())
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        self.at += length;
    }
}

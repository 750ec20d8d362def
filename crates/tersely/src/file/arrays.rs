//! The binary part of the model file. All numbers are little-endian.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use dmm_cvb::{Centroids, TopicPrior};
use ndarray::ArrayView2;

use super::header::Layout;
use super::{FormatError, invalid};
use crate::corpus::WordId;
use crate::engine::Engine;

/// A smaller model is not worth asking the system about.
const SURELY_FITS: u64 = 64 << 20;

pub(super) fn write(engine: &Engine, out: &mut Vec<u8>) {
    match engine {
        Engine::Mixture { model, .. } => {
            write_entries(
                model.vocabulary_size(),
                model.entries().map(|(word, topic, count)| (word, topic, count.to_le_bytes())),
                out,
            );
            out.extend(model.document_counts().iter().flat_map(|count| count.to_le_bytes()));
            if let Some(centroids) = model.centroids() {
                out.extend(
                    centroids
                        .mean()
                        .iter()
                        .chain(centroids.sums())
                        .flat_map(|value| value.to_le_bytes()),
                );
            }
        }
        Engine::Sparse { model, .. } => {
            write_entries(
                model.vocabulary_size(),
                model.entries().map(|(word, topic, weight)| (word, topic, weight.to_le_bytes())),
                out,
            );
            out.extend(model.idf().iter().flat_map(|idf| idf.to_le_bytes()));
        }
    }
}

/// How many entries each word has, then the topic of each entry, then its value.
fn write_entries<const N: usize>(
    words: usize,
    entries: impl Iterator<Item = (WordId, usize, [u8; N])>,
    out: &mut Vec<u8>,
) {
    let (mut lengths, mut topics, mut values) = (vec![0u16; words], Vec::new(), Vec::new());
    for (word, topic, value) in entries {
        lengths[word as usize] += 1;
        topics.push(topic as u16);
        values.push(value);
    }
    out.extend(lengths.into_iter().chain(topics).flat_map(u16::to_le_bytes));
    out.extend(values.as_flattened());
}

/// `width` is that of the embeddings, if there are any.
pub(super) fn read(
    layout: Layout,
    words: usize,
    width: Option<usize>,
    bytes: &[u8],
) -> Result<Engine, FormatError> {
    let mut rest = Cursor(bytes);
    let engine = match layout {
        Layout::Mixture { owners, alpha, beta, kappa } if kappa.is_some() == width.is_some() => {
            let used: BTreeSet<usize> = owners.iter().copied().collect();
            require(used.iter().copied().eq(0..used.len()), "a topic has no counts")?;
            let entries = rest
                .entries(words)?
                .map(|(word, topic, count)| (word, topic, f32::from_le_bytes(count)));
            let sizes = rest.numbers(owners.len(), f32::from_le_bytes)?;
            require_memory(4 * words as u64 * owners.len() as u64)?;
            let prior = alpha.map_or(TopicPrior::Uniform, TopicPrior::Learned);
            let mut model = dmm_cvb::Model::from_counts(prior, beta, &sizes, words, entries)
                .map_err(invalid)?;
            if let Some((kappa, width)) = kappa.zip(width) {
                let mean = rest.numbers(width, f32::from_le_bytes)?;
                let sums = rest.numbers(width * owners.len(), f32::from_le_bytes)?;
                let sums = ArrayView2::from_shape((owners.len(), width), &sums).map_err(invalid)?;
                model = Centroids::new(&mean, sums, kappa)
                    .and_then(|centroids| model.with_centroids(centroids))
                    .map_err(invalid)?;
            }
            Engine::Mixture { model, owners }
        }
        Layout::Sparse { order, settings, scales } if width.is_none() => {
            let entries = rest
                .entries(words)?
                .map(|(word, topic, weight)| (word, topic, f64::from_le_bytes(weight)));
            let (idf, topics) = (rest.numbers(words, f64::from_le_bytes)?, settings.topic_count());
            let listed: BTreeSet<usize> = order.iter().copied().collect();
            require(
                listed.len() == order.len() && listed.last().is_some_and(|&last| last < topics),
                "the topics' order is broken",
            )?;
            require_memory(8 * (topics as u64).pow(2))?;
            let model = bstc::Model::from_parts(settings, idf, scales, entries).map_err(invalid)?;
            require(
                model.entries().all(|(_, topic, _)| listed.contains(&topic)),
                "a live topic is not listed",
            )?;
            Engine::Sparse { model: Box::new(model), order }
        }
        _ => return Err(invalid("the embeddings do not match the centroids")),
    };
    require(rest.0.is_empty(), "bytes are left over")?;
    Ok(engine)
}

fn require(holds: bool, problem: &str) -> Result<(), FormatError> {
    if holds { Ok(()) } else { Err(invalid(problem)) }
}

/// The file leaves out zeros, so a small one can stand for a large matrix.
fn require_memory(needed: u64) -> Result<(), FormatError> {
    if needed <= SURELY_FITS || needed <= crate::memory::available() {
        Ok(())
    } else {
        Err(FormatError::Memory { needed })
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], FormatError> {
        let taken = count.checked_mul(N).and_then(|length| self.0.split_off(..length));
        Ok(taken.ok_or_else(|| invalid("an array is longer than the file"))?.as_chunks().0)
    }

    fn numbers<T, const N: usize>(
        &mut self,
        count: usize,
        decode: fn([u8; N]) -> T,
    ) -> Result<Vec<T>, FormatError> {
        Ok(self.take(count)?.iter().copied().map(decode).collect())
    }

    fn entries<const N: usize>(
        &mut self,
        words: usize,
    ) -> Result<impl Iterator<Item = (WordId, usize, [u8; N])> + use<'a, N>, FormatError> {
        let index = |bytes: &[u8; 2]| usize::from(u16::from_le_bytes(*bytes));
        let lengths = self.take(words)?.iter().map(index);
        let count = lengths.clone().sum();
        let (topics, values) = (self.take(count)?.iter().map(index), self.take(count)?);
        let words = (0..).zip(lengths).flat_map(|(word, length)| repeat_n(word, length));
        Ok(words.zip(topics).zip(values).map(|((word, topic), &value)| (word, topic, value)))
    }
}

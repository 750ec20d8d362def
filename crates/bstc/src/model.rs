//! The fitted dictionary.

use std::ops::RangeInclusive;

use ndarray::{Array2, aview1};
use tersely_corpus::validate;

use crate::keywords::{ENCODING_ROUNDS, Weighting};
use crate::matrix::{Matrix, Row};
use crate::solvers::{normal, poisson, stc};
use crate::{Bag, Bstc, Codes, DocId, Documents, Error, Variant, WordId};

/// The values that the parts of a model may have.
const SCALES: RangeInclusive<f64> = 0.0..=1e15;
const IDFS: RangeInclusive<f64> = 1.0..=50.0;
const WEIGHTS: RangeInclusive<f64> = 0.0..=2.0;
/// BSTC-P divides a topic's weights by its scale, which must then be above this.
const LEAST_DIVISOR: f64 = 1e-9;

/// A fitted dictionary, which codes any document.
///
/// Wherever it reads documents, word ids beyond its vocabulary are skipped.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    settings: Bstc,
    idf: Vec<f64>,
    /// β, words × topics.
    by_word: Matrix,
    scales: Vec<f64>,
    coder: Coder,
}

#[derive(Debug, Clone, PartialEq)]
enum Coder {
    Poisson(Matrix),
    Normal(normal::Coder),
    Stc,
}

impl Model {
    pub(crate) fn new(settings: Bstc, idf: Vec<f64>, by_word: Matrix, scales: Vec<f64>) -> Self {
        let coder = match settings.variant {
            Variant::Poisson => Coder::Poisson(poisson::frozen(&by_word, &scales)),
            Variant::Normal => Coder::Normal(normal::Coder::new(&settings, &by_word, scales[0])),
            Variant::Stc => Coder::Stc,
        };
        Self { settings, idf, by_word, scales, coder }
    }

    /// Rebuilds a model from what [`settings`](Self::settings), [`idf`](Self::idf),
    /// [`scales`](Self::scales) and [`entries`](Self::entries) gave.
    ///
    /// # Errors
    /// If they do not belong together, or a value is out of range.
    pub fn from_parts(
        settings: Bstc,
        idf: Vec<f64>,
        scales: Vec<f64>,
        entries: impl IntoIterator<Item = (WordId, usize, f64)>,
    ) -> Result<Self, Error> {
        let require = |valid: bool, part| valid.then_some(()).ok_or(Error::BadPart { part });
        let scale_count = match settings.variant {
            Variant::Poisson => settings.topics,
            Variant::Normal => 1,
            Variant::Stc => 0,
        };
        require(scales.len() == scale_count, "scales")?;
        require(scales.iter().all(|scale| SCALES.contains(scale)), "scales")?;
        require(!idf.is_empty() && idf.iter().all(|idf| IDFS.contains(idf)), "idf")?;

        let entries: Vec<_> = entries.into_iter().collect();
        for &(word, topic, weight) in &entries {
            require((word as usize) < idf.len() && topic < settings.topics, "entries")?;
            require(WEIGHTS.contains(&weight), "entries")?;
            if settings.variant == Variant::Poisson {
                require(scales[topic] > LEAST_DIVISOR, "entries")?;
            }
        }
        let cells = entries.iter().map(|&(word, topic, _)| (word, topic));
        require(cells.is_sorted_by(|earlier, later| earlier < later), "entries")?;

        let start_of =
            |word: usize| entries.partition_point(|&(other, ..)| (other as usize) < word);
        let by_word = Matrix::from_entries(idf.len(), settings.topics, |word| {
            let row = &entries[start_of(word)..start_of(word + 1)];
            row.iter().map(|&(_, topic, weight)| (topic, weight))
        });
        Ok(Self::new(settings, idf, by_word, scales))
    }

    /// The settings that it was fitted with.
    pub fn settings(&self) -> Bstc {
        self.settings
    }

    /// The inverse document frequency of each word in training.
    pub fn idf(&self) -> &[f64] {
        &self.idf
    }

    /// What coding needs besides the dictionary: BSTC-P's expected words in each topic, or BSTC-N's variance.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }

    /// Each word and topic with its weight in β, unless that is zero, in order.
    pub fn entries(&self) -> impl Iterator<Item = (WordId, usize, f64)> {
        (0..)
            .zip(self.by_word.rows())
            .flat_map(|(word, row)| row.iter().map(move |(topic, weight)| (word, topic, weight)))
    }

    /// K.
    pub fn topic_count(&self) -> usize {
        self.by_word.width()
    }

    /// V.
    pub fn vocabulary_size(&self) -> usize {
        self.by_word.height()
    }

    /// β, topics × words.
    pub fn dictionary(&self) -> Array2<f64> {
        self.by_word.transpose().to_dense()
    }

    /// The topics that lost all their words. No code uses them.
    pub fn dead_topics(&self) -> Vec<usize> {
        let sums = self.by_word.column_sums();
        (0..sums.len()).filter(|&topic| sums[topic] == 0.0).collect()
    }

    /// Up to `count` of the heaviest words of `topic` with their weights, heaviest first.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn top_words(&self, topic: usize, count: usize) -> Result<Vec<(WordId, f64)>, Error> {
        if topic >= self.topic_count() {
            return Err(Error::TopicOutOfRange { topic, count: self.topic_count() });
        }
        let weight = |row: Row<'_>| Some(row.iter().find(|entry| entry.0 == topic)?.1);
        let rows = (0..).zip(self.by_word.rows());
        let mut words: Vec<_> = rows.filter_map(|(word, row)| Some((word, weight(row)?))).collect();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        words.truncate(count);
        Ok(words)
    }

    /// Codes each document, in parallel and independently of the others. One with no word that a
    /// topic holds gets a code of zeros.
    ///
    /// # Errors
    /// If `documents` breaks its contract.
    pub fn encode(&self, documents: &dyn Documents) -> Result<Codes, Error> {
        validate(documents)?;
        let count = documents.document_count();
        let bag = |id: usize| documents.document(id as DocId).below(self.vocabulary_size());
        let (codes, keywords) = Matrix::build(
            count,
            self.topic_count(),
            || (),
            |(), keywords: &mut Vec<_>, id, code| {
                keywords.push(self.encode_bag(bag(id), code));
            },
        );
        Ok(Codes::new(codes, (0..count).map(bag).zip(keywords.into_iter().flatten())))
    }

    /// Words of `bag` × topics: how each word divides among the topics, in a document with `code`,
    /// as [`Codes::code`] gives it. In BSTC that is `s_k β_kn / μ_n`; in STC, the word's own code.
    ///
    /// # Errors
    /// If `bag` breaks its contract, or `code` names a topic that does not exist.
    pub fn word_codes(
        &self,
        bag: Bag<'_>,
        code: impl IntoIterator<Item = (usize, f64)>,
    ) -> Result<Array2<f64>, Error> {
        bag.validate(0, usize::MAX)?;
        let topics = self.topic_count();
        let mut document_code = vec![0.0; topics];
        for (topic, weight) in code {
            if topic >= topics {
                return Err(Error::TopicOutOfRange { topic, count: topics });
            }
            document_code[topic] = weight;
        }

        let known = bag.below(self.vocabulary_size());
        let mut codes = Array2::zeros((bag.words.len(), topics));
        let mut word_code = vec![0.0; topics];
        for ((word, count), mut out) in known.iter().zip(codes.rows_mut()) {
            let row = self.by_word.row(word as usize);
            if self.coder == Coder::Stc {
                let mut coder = stc::Coder::new(&self.settings);
                coder.word_code(row, count.into(), &document_code, &mut word_code);
                out.assign(&aview1(&word_code));
                continue;
            }
            let rebuilt = row.dot(&document_code);
            if rebuilt > 0.0 {
                for (topic, beta) in row.iter() {
                    out[topic] = document_code[topic] * beta / rebuilt;
                }
            }
        }
        Ok(codes)
    }

    /// Fills `code`, which must be zero, and gives the keyword flags.
    fn encode_bag(&self, bag: Bag<'_>, code: &mut [f64]) -> Vec<bool> {
        let weighting = Weighting { settings: &self.settings, idf: &self.idf };
        let mut keywords = weighting.first_keywords(bag);
        for _ in 0..ENCODING_ROUNDS {
            let x = weighting.data(bag, &keywords);
            match &self.coder {
                Coder::Poisson(frozen) => poisson::encode(&x, frozen, code),
                Coder::Normal(coder) => coder.encode(&x, &self.by_word, code),
                Coder::Stc => {
                    let mut coder = stc::Coder::new(&self.settings);
                    coder.encode(x.into_iter(), &self.by_word, code, stc::ENCODING_STEPS);
                    // STC has no keywords to grow.
                    break;
                }
            }
            weighting.grow(bag, &mut keywords, code, &self.by_word);
        }
        keywords
    }
}

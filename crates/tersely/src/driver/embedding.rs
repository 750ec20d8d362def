//! The stage that gives each row of a fit or an update its embedding.

use std::sync::Arc;

use ndarray::{Array2, s};
use tersely_corpus::text::Languages;
use tersely_corpus::{CorpusBuilder, DocId, Documents};

use super::start::Start;
use crate::base::{Error, Monitor, Stage, available_memory};
use crate::dataset::{Intake, Spool};
use crate::embed::{AUTO, Embedded, Embedder, EmbeddingKind, EncoderId, Maker, Meaning};
use crate::embed::{SAMPLE_TEXTS, embed_texts, learn_token_vectors, open_for_fit, width_of};
use crate::learn::require_memory_for_embeddings;
use crate::settings::{Config, Encode};
use crate::text::{Drawn, TextRules};

/// What `auto` takes for English, and for anything else.
const ENGLISH_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL_ENCODER: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
/// Texts count as English if they show no other language, and this share of their words is ASCII.
const ENGLISH_ASCII_SHARE: f64 = 0.98;
/// With more tokens than this, `auto` encodes a sample. It is about a minute's work for two cores.
const MOST_TOKENS_FOR_ALL: u64 = 500_000;
/// The marks of a text's start and end.
const TOKENS_PER_ROW: u64 = 2;

/// What the model is to know about embeddings, and a row for each row.
type Embeddings = (Meaning, Array2<f32>);

/// The embeddings that came with the rows, or those that an encoder or the caller's `embedder` makes.
pub(super) fn embed(
    start: Start<'_>,
    intake: &mut Intake,
    rules: &TextRules,
    embedder: Option<&dyn Embedder>,
    monitor: &mut Monitor<'_>,
) -> Result<Option<Embeddings>, Error> {
    let (brought, texts) = (intake.take_embeddings(), intake.cleaned.take());
    let counted = &intake.counted;
    match (start, texts) {
        (Start::Settings(_), None) => Ok(intake.embedding_kind().map(Meaning::new).zip(brought)),
        (Start::Settings(config), Some(texts)) => {
            // Topics are described by words, so without any the download would be in vain.
            if !counted.vocabulary().iter().any(|word| rules.counts(word)) {
                return Err(Error::NoWords);
            }
            let opened;
            let embedder = match embedder {
                Some(own) => own,
                None => {
                    opened =
                        open_for_fit(encoder_name(config, counted)?, &mut monitor.on_download)?;
                    &*opened
                }
            };
            first_embeddings(config, embedder, texts, counted, rules, monitor).map(Some)
        }
        (Start::Model(model, _), texts) => {
            let Some(meaning) = &model.meaning else { return Ok(None) };
            let vectors = match (brought, texts) {
                (Some(brought), _) => brought,
                (None, texts) => {
                    more_embeddings(meaning.maker(embedder)?, texts, counted, monitor)?
                }
            };
            Ok(Some((meaning.clone(), vectors)))
        }
    }
}

fn first_embeddings(
    config: &Config,
    embedder: &dyn Embedder,
    texts: Spool,
    counted: &CorpusBuilder,
    rules: &TextRules,
    monitor: &mut Monitor<'_>,
) -> Result<Embeddings, Error> {
    monitor.enter(Stage::Encode);
    let meaning =
        |width| Meaning::new(EmbeddingKind { width, encoder: Some(EncoderId::of(embedder)) });
    let is_auto = config.encoder.as_deref() == Some(AUTO);
    let by_size = if is_auto && has_much_text(counted) { Encode::Sample } else { Encode::All };
    if config.encode.unwrap_or(by_size) == Encode::All {
        let vectors = encode_all(embedder, texts, counted, config.memory_limit(), monitor)?;
        return Ok((meaning(vectors.ncols()), vectors));
    }

    let mut drawn = Drawn::new(config.seed, SAMPLE_TEXTS);
    let mut rows = 0..;
    texts.replay(|texts| {
        texts.iter().zip(&mut rows).for_each(|(text, row)| drawn.offer(row, text));
        Ok(())
    })?;
    let stored = learn_token_vectors(embedder, &drawn, counted, rules, monitor)?;
    let (rows, width) = (counted.corpus().document_count(), stored.values().ncols());
    require_memory_for_embeddings(rows, width, config.memory_limit(), "fewer rows")?;
    let vectors = stored.embed_documents(counted.corpus(), counted.vocabulary())?;
    let mut meaning = meaning(width);
    meaning.stored = Some(Arc::new(stored));
    Ok((meaning, vectors))
}

/// Those of an update.
fn more_embeddings(
    maker: Maker<'_>,
    texts: Option<Spool>,
    counted: &CorpusBuilder,
    monitor: &mut Monitor<'_>,
) -> Result<Array2<f32>, Error> {
    monitor.enter(Stage::Encode);
    match (maker, texts) {
        (Maker::Stored(stored), _) => {
            Ok(stored.embed_documents(counted.corpus(), counted.vocabulary())?)
        }
        (Maker::Embedder(embedder), Some(texts)) => {
            encode_all(embedder, texts, counted, available_memory(), monitor)
        }
        (Maker::Embedder(_), None) => unreachable!("the trainer keeps the texts for an embedder"),
    }
}

fn encode_all(
    embedder: &dyn Embedder,
    texts: Spool,
    counted: &CorpusBuilder,
    memory_limit: u64,
    monitor: &mut Monitor<'_>,
) -> Result<Array2<f32>, Error> {
    let (rows, width) = (counted.corpus().document_count(), width_of(embedder)?);
    require_memory_for_embeddings(
        rows,
        width,
        memory_limit,
        "fewer rows, or encode only a sample",
    )?;
    let mut vectors = Array2::zeros((rows, width));
    let mut before = 0;
    texts.replay(|texts| {
        let report = |done| monitor.proceed(Stage::Encode, before + done, rows);
        let made = Embedded::new(embed_texts(embedder, texts, report)?.into(), None);
        made.check(texts.len(), before)?;
        vectors.slice_mut(s![before..before + texts.len(), ..]).assign(&made.vectors);
        before += texts.len();
        Ok(())
    })?;
    Ok(vectors)
}

/// The name that was given, or the one that `auto` stands for.
fn encoder_name<'a>(config: &'a Config, counted: &CorpusBuilder) -> Result<&'a str, Error> {
    if let Some(name) = config.encoder.as_deref().filter(|&name| name != AUTO) {
        return Ok(name);
    }
    let languages = Languages::detect(counted.corpus(), counted.vocabulary())?;
    let ascii_share =
        count_words(counted, str::is_ascii) as f64 / count_words(counted, |_| true) as f64;
    let is_english = matches!(languages.codes(), [] | ["en"]) && ascii_share >= ENGLISH_ASCII_SHARE;
    Ok(if is_english { ENGLISH_ENCODER } else { MULTILINGUAL_ENCODER })
}

fn has_much_text(counted: &CorpusBuilder) -> bool {
    let marks = TOKENS_PER_ROW * counted.corpus().document_count() as u64;
    marks + count_words(counted, |_| true) > MOST_TOKENS_FOR_ALL
}

/// How often the words that are `wanted` stand in the texts.
fn count_words(counted: &CorpusBuilder, wanted: impl Fn(&str) -> bool) -> u64 {
    let is_wanted: Vec<bool> = counted.vocabulary().iter().map(wanted).collect();
    let rows = 0..counted.corpus().document_count() as DocId;
    let words = rows.flat_map(|row| counted.corpus().document(row).iter());
    words.filter(|&(word, _)| is_wanted[word as usize]).map(|(_, count)| u64::from(count)).sum()
}

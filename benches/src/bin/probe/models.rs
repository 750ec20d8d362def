//! Fits one of our models or a baseline, or reads another tool's, and scores it like the papers.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ndarray::{Array2, Axis};
use serde_json::{Value, json};
use tersely::bstc::{Bstc, Variant};
use tersely::corpus::{Corpus, CorpusBuilder, Documents, Subset, Vocabulary, WordId};
use tersely::dmm_cvb::{Dmm, Online, Schedule, Smoothing};
use tersely::docgraph::{Gnns, GnnsGraph, Knn, Starts, WordCosine};
use tersely::metrics::{
    CV_WINDOW, Coherence, Contingency, Cooccurrence, LinearSvm, Mean, WordLists, diversity,
    sparse_ratio,
};
use tersely_benches::baselines::Fitted;
use tersely_benches::best_time;
use tersely_numerics::{largest, permutation};

use crate::baselines::Task;

/// The words of a topic that are scored.
const TOP_WORDS: usize = 15;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// JSON with `texts` (lists of tokens), `labels` and `train` (the rows to fit on)
    data: PathBuf,
    /// dmm, lapdmm, odmm, olapdmm, bstc-p, bstc-n, stc, a baseline, or a JSON file with `words`, `features`, `topics`
    method: String,
    topics: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 9)]
    neighbors: usize,
    #[arg(long, default_value_t = 0.1)]
    rho: f64,
    #[arg(long, default_value_t = 5)]
    restarts: usize,
    #[arg(long, default_value_t = 5)]
    steps: usize,
    /// Start the walks of OLapDMM at texts that share words, as the command does
    #[arg(long)]
    proposed_starts: bool,
    /// Word vectors, for the baselines that promote synonyms
    #[arg(long)]
    vectors: Option<PathBuf>,
    /// Where the rounds of a sparse method end
    #[arg(long)]
    tolerance: Option<f64>,
    /// Also classify by five-fold cross-validation
    #[arg(long)]
    cross_validate: bool,
    /// Also classify the other rows, knowing these shares of the training labels
    #[arg(long, value_delimiter = ',')]
    shares: Vec<f64>,
    /// Only fit, for timing
    #[arg(long)]
    fit_only: bool,
}

/// What any model makes of the data.
#[derive(Default)]
struct Outcome {
    words: Vec<Vec<WordId>>,
    features: Array2<f64>,
    topics: Vec<Option<usize>>,
    extra: Value,
}

pub(crate) fn run(args: &Args) -> Result<Value> {
    let mut data: Value = serde_json::from_slice(&std::fs::read(&args.data)?)?;
    let texts: Vec<Vec<String>> = serde_json::from_value(data["texts"].take())?;
    let labels: Vec<String> = serde_json::from_value(data["labels"].take())?;
    let train: Vec<u32> = serde_json::from_value(data["train"].take())?;
    let mut builder = CorpusBuilder::new();
    texts.iter().try_for_each(|text| builder.add_tokens(text))?;
    let (corpus, vocabulary) = builder.finish();
    let training = Subset::new(&corpus, train.clone())?;

    let task = Task {
        training: &training,
        corpus: &corpus,
        vocabulary: &vocabulary,
        vectors: args.vectors.as_deref(),
        topics: args.topics,
        seed: args.seed,
    };
    let Outcome { words, features, topics, extra: mut result } = match args.method.as_str() {
        "dmm" | "lapdmm" | "odmm" | "olapdmm" => mixture(args, &training, &corpus)?,
        "bstc-p" => sparse(args, Variant::Poisson, &training, &corpus)?,
        "bstc-n" => sparse(args, Variant::Normal, &training, &corpus)?,
        "stc" => sparse(args, Variant::Stc, &training, &corpus)?,
        other => match task.fit(other)? {
            Some(fitted) => baseline(fitted),
            None => external(other, &vocabulary)?,
        },
    };
    if args.fit_only {
        return Ok(result);
    }
    let table = Contingency::new(&labels, topics)?;
    let together = Cooccurrence::of_documents(&corpus, &words)?;
    let sequences: Vec<Vec<WordId>> = texts
        .iter()
        .map(|text| text.iter().filter_map(|word| vocabulary.id(word)).collect())
        .collect();
    let first_ten: Vec<&[WordId]> =
        words.iter().map(|words| &words[..words.len().min(10)]).collect();
    let windows = Cooccurrence::of_windows(&sequences, CV_WINDOW, &first_ten)?;
    result["acc"] = table.accuracy()?.into();
    result["nmi"] = table.nmi(Mean::Geometric).into();
    result["pmi"] = mean(together.score(Coherence::Pmi).into_iter().flatten()).into();
    result["npmi"] = mean(together.score(Coherence::Npmi).into_iter().flatten()).into();
    result["c_v"] = mean(windows.score(Coherence::Cv).into_iter().flatten()).into();
    result["diversity"] = diversity(&words)?.into();
    if result.get("code_zeros").is_none() {
        result["code_zeros"] = sparse_ratio(features.iter().copied())?.into();
    }
    if args.cross_validate {
        result["accuracy"] =
            LinearSvm::default().cross_validate(features.view(), &labels, 5)?.accuracy.into();
    }
    result["by_share"] = args
        .shares
        .iter()
        .map(|&share| classify(&features, &labels, &train, share))
        .collect::<Result<Value>>()?;
    Ok(result)
}

/// The paper's settings, less the check of λ, which only costs time.
fn mixture(args: &Args, training: &dyn Documents, corpus: &Corpus) -> Result<Outcome> {
    let smoothing = Smoothing::paper().to_builder().rho(args.rho).lambda(None).build()?;
    let (dmm, cosine) =
        (Dmm::builder(args.topics).seed(args.seed).build()?, WordCosine::new(training)?);
    let schedule = Schedule::Average { offset: 1.0, exponent: 0.5 };
    let online =
        Online::builder(args.topics).schedule(schedule).passes(5).seed(args.seed).build()?;
    let model = match args.method.as_str() {
        "dmm" => dmm.fit(training)?.into_model(),
        "odmm" => online.trainer(training).fit()?.into_model(),
        "lapdmm" => dmm
            .trainer(training)
            .graph(&Knn::new(args.neighbors).word_cosine(&cosine)?, smoothing)
            .fit()?
            .into_model(),
        _ => {
            let gnns = Gnns::builder()
                .restarts(args.restarts)
                .steps(args.steps)
                .starts(if args.proposed_starts { Starts::Proposed } else { Starts::Random })
                .seed(args.seed)
                .build()?;
            let mut graph = GnnsGraph::new(&cosine, args.neighbors, gnns)?;
            online.trainer(training).graph(&mut graph, smoothing).fit()?.into_model()
        }
    };
    let words = (0..args.topics)
        .map(|topic| Ok(ids(model.top_words(topic, TOP_WORDS)?)))
        .collect::<Result<_>>()?;
    let topics = model.predict(corpus)?.into_iter().map(|label| Some(label.topic)).collect();
    Ok(Outcome {
        words,
        topics,
        features: model.sw_features(corpus)?.mapv(f64::from),
        extra: json!({}),
    })
}

fn sparse(
    args: &Args,
    variant: Variant,
    training: &dyn Documents,
    corpus: &Corpus,
) -> Result<Outcome> {
    let builder = Bstc::builder(variant, args.topics).seed(args.seed);
    let bstc = args.tolerance.map_or(builder, |tolerance| builder.tolerance(tolerance)).build()?;
    let (seconds, fit) = best_time(1, || Ok(bstc.fit(training)?))?;
    let (model, mut extra) =
        (fit.model(), json!({ "seconds": seconds, "iterations": fit.report().iterations }));
    if args.fit_only {
        return Ok(Outcome { extra, ..Outcome::default() });
    }
    let codes = model.encode(corpus)?;
    let word_codes = (0..codes.len() as u32)
        .filter_map(|id| model.word_codes(corpus.document(id), codes.code(id)).ok());
    extra["word_zeros"] = sparse_ratio(word_codes.flatten())?.into();
    extra["topic_zeros"] = sparse_ratio(model.dictionary())?.into();
    let strongest = |id| codes.code(id).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(topic, _)| topic);
    let words = (0..args.topics)
        .map(|topic| Ok(ids(model.top_words(topic, TOP_WORDS)?)))
        .collect::<Result<_>>()?;
    Ok(Outcome {
        words,
        topics: (0..codes.len() as u32).map(strongest).collect(),
        features: codes.to_dense(),
        extra,
    })
}

fn baseline(fitted: Fitted) -> Outcome {
    let top_words = |weights: ndarray::ArrayView1<'_, f64>| {
        let mut words = largest(weights.iter().map(|&weight| weight as f32), TOP_WORDS);
        words.retain(|&(_, weight)| weight > 0.0);
        ids(words)
    };
    let zeros = [
        ("word_zeros", fitted.word_zeros),
        ("code_zeros", fitted.code_zeros),
        ("topic_zeros", fitted.topic_zeros),
    ];
    Outcome {
        words: fitted.words.rows().into_iter().map(top_words).collect(),
        topics: fitted.labels().into_iter().map(Some).collect(),
        extra: zeros.into_iter().filter_map(|(key, share)| Some((key, share?))).collect(),
        features: fitted.shares,
    }
}

fn external(file: &str, vocabulary: &Vocabulary) -> Result<Outcome> {
    let mut given: Value = serde_json::from_slice(
        &std::fs::read(file).with_context(|| format!("{file} is neither a method nor a file"))?,
    )?;
    let words: Vec<Vec<String>> = serde_json::from_value(given["words"].take())?;
    let features: Vec<Vec<f64>> = serde_json::from_value(given["features"].take())?;
    Ok(Outcome {
        words: WordLists::new(&words, vocabulary).ids().to_vec(),
        features: Array2::from_shape_vec((features.len(), words.len()), features.concat())?,
        topics: serde_json::from_value(given["topics"].take())?,
        extra: json!({}),
    })
}

/// Accuracy on the rows outside `train`, from codes of unit length. Small shares are drawn ten times.
fn classify(features: &Array2<f64>, labels: &[String], train: &[u32], share: f64) -> Result<f64> {
    let lengths = features.pow2().sum_axis(Axis(1)).sqrt().mapv(|length| length.max(1e-300));
    let unit = features / &lengths.insert_axis(Axis(1));
    let part = |rows: &[usize]| {
        (unit.select(Axis(0), rows), rows.iter().map(|&row| &labels[row]).collect::<Vec<_>>())
    };
    let test: Vec<usize> =
        (0..labels.len()).filter(|&row| train.binary_search(&(row as u32)).is_err()).collect();
    if test.is_empty() {
        bail!("--shares needs rows outside `train`");
    }
    let (test_features, test_labels) = part(&test);
    let draw = |seed| {
        let known = permutation(train.len(), seed)
            .into_iter()
            .take((share * train.len() as f64).ceil() as usize);
        let (features, labels) =
            part(&known.map(|at| train[at as usize] as usize).collect::<Vec<_>>());
        Ok(LinearSvm::default()
            .train_and_test(features.view(), &labels, test_features.view(), &test_labels)?
            .accuracy)
    };
    Ok(mean(
        (0..if share < 1.0 { 10 } else { 1 }).map(draw).collect::<Result<Vec<f64>>>()?.into_iter(),
    ))
}

fn ids<W>(words: Vec<(WordId, W)>) -> Vec<WordId> {
    words.into_iter().map(|(word, _)| word).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

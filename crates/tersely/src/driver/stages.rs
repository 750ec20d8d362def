//! A fit that has stopped between its stages.

use docgraph::{Graph, GraphSource, Knn};
use tersely_corpus::clean::Removal;
use tersely_corpus::{Corpus, DocId, Documents, Trimmed, Vocabulary};

use super::embedding::embed;
use super::fit::Fit;
use super::knowledge::Knowledge;
use super::notices::about_words;
use super::pipeline::Pipeline;
use super::start::{Start, Task};
use crate::base::{Error, Monitor, Notice, Stage};
use crate::dataset::{Bags, Intake, Lexicon, Quotes};
use crate::embed::{Embedder, Meaning};
use crate::graph::{BuiltInGraph, Movers, Nearness};
use crate::settings::GraphConfig;
use crate::text::{SavedRules, TextRules};

/// The rows of a fit or an update as bags of words, from [`Trainer::dataset`](crate::Trainer::dataset).
///
/// Stop here for the [bags](Self::corpus) or their [neighbours](Self::neighbors), or go on to the
/// [fit](Self::fit), over a [graph of your own](Self::graph) if you like.
///
/// ```
/// use tersely::corpus::{DocId, Documents};
/// use tersely::docgraph::{FnDistance, Knn};
/// use tersely::{Batch, Tersely};
///
/// // Rows are near if they came in at about the same hour.
/// let hours = [9.0_f32, 9.5, 17.0, 17.5];
/// let by_time = |_: &dyn Documents, rows: &[DocId], knn: Knn<'_>| {
///     let hour = |id: DocId| hours[rows[id as usize] as usize];
///     knn.brute_force(&FnDistance::new(rows.len(), |a, b| Some((hour(a) - hour(b)).abs())))
/// };
///
/// let tersely = Tersely::builder().topics(2).neighbors(1).build()?;
/// let mut trainer = tersely.trainer();
/// trainer.add(&Batch::texts(&["paper jam", "toner low", "login failed", "password expired"]))?;
/// let dataset = trainer.dataset()?;
/// assert_eq!(dataset.vocabulary().len(), 8);
///
/// let fit = dataset.graph(&by_time).fit()?;
/// assert_eq!(fit.assignments()[0].topic(), fit.assignments()[1].topic());
/// # Ok::<(), tersely::Error>(())
/// ```
#[must_use]
pub struct Dataset<'a> {
    start: Start<'a>,
    lexicon: Lexicon,
    bags: Bags<'static>,
    quotes: Quotes,
    meaning: Option<Meaning>,
    knowledge: Knowledge,
    source: Option<&'a dyn GraphSource>,
    notices: Vec<Notice>,
    cleaning: Vec<Removal>,
    monitor: Monitor<'a>,
}

impl<'a> Dataset<'a> {
    pub(super) fn new(
        start: Start<'a>,
        mut intake: Intake,
        embedder: Option<&dyn Embedder>,
        mut monitor: Monitor<'a>,
    ) -> Result<Self, Error> {
        if intake.row_count() == 0 {
            return Err(Error::NoRows);
        }
        monitor.enter(Stage::Words);
        intake.settle(|done, total| monitor.proceed(Stage::Words, done, total))?;
        let (mut lexicon, mut notices) = match start {
            Start::Model(model, _) => (model.lexicon.clone(), Vec::new()),
            Start::Settings(config) => {
                let words = &config.words;
                let counted = &intake.counted;
                let saved = SavedRules::choose(words, counted, intake.word_origin())?;
                let rules = TextRules::new(saved, intake.splitter.cleaner.clone());
                let notices = about_words(words, &rules, counted.vocabulary());
                (Lexicon::new(rules), notices)
            }
        };
        let cleaning = intake.removals.by_step();
        let embedded = embed(start, &mut intake, &lexicon.rules, embedder, &mut monitor)?;

        monitor.enter(Stage::Words);
        let quotes = std::mem::replace(&mut intake.quotes, Quotes::new());
        let mut told = intake.known.take();
        if start.task() == Some(Task::Teach) {
            // A lesson must be checked for known rows, even if no batch had a column of them.
            told.get_or_insert_default();
        }
        let learns_words = start.task() != Some(Task::Recount);
        let limits = learns_words.then_some(&start.shared().words);
        let mut bags = lexicon.learn(intake, limits)?;
        let knowledge = Knowledge::new(start, &bags, told.as_deref(), &mut notices)?;
        let mut meaning = None;
        if let Some((found, vectors)) = embedded {
            bags.set_embeddings(vectors, found.places_any_text);
            meaning = Some(found);
        }
        monitor.pause();
        Ok(Self {
            start,
            lexicon,
            bags,
            quotes,
            meaning,
            knowledge,
            source: None,
            notices,
            cleaning,
            monitor,
        })
    }

    pub(super) fn into_rows(self) -> (Bags<'static>, Quotes) {
        (self.bags, self.quotes)
    }

    /// A bag for each row, without the stop words and those outside the frequency bounds.
    pub fn corpus(&self) -> &Corpus {
        &self.bags.corpus
    }

    /// The words that the bags' ids stand for.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.lexicon.vocabulary
    }

    /// Smooths over graphs from `source`, in place of the built-in graph.
    ///
    /// The model does not need it to label texts, and does not keep it: give it to each update again,
    /// or that update uses the built-in graph.
    pub fn graph(self, source: &'a dyn GraphSource) -> Self {
        Self { source: Some(source), ..self }
    }

    /// The nearest rows of each row, by the fit's measure. The fit builds its own graphs, which leave
    /// out the copies.
    ///
    /// # Errors
    /// If the method uses no graph, the word vectors cannot be read, or the search fails or is cancelled.
    pub fn neighbors(&mut self) -> Result<Graph, Error> {
        let config = self.require_graph()?;
        let (corpus, vectors) = (&self.bags.corpus, self.bags.vectors());
        let movers = self.word_vectors()?;
        let nearness = match self.start {
            Start::Settings(_) => Nearness::of_fit(movers.as_ref(), vectors),
            Start::Model(..) => Nearness::of_update(vectors),
        };
        let built_in = BuiltInGraph { config, nearness };
        let source = self.source.unwrap_or(&built_in);

        let documents = Trimmed::new(corpus, movers.as_ref().map(|_| Movers::MOST_WORDS))?;
        let rows: Vec<DocId> = (0..corpus.document_count() as DocId).collect();
        let monitor = &mut self.monitor;
        let report = |at: docgraph::Progress| monitor.report(Stage::Graph, at.done, at.total);
        Ok(source.graph(&documents, &rows, Knn::new(config.neighbors).on_progress(report))?)
    }

    /// Finds the topics of the rows, and labels them.
    ///
    /// # Errors
    /// As [`Trainer::fit`](crate::Trainer::fit). With a graph of your own, also if the method uses
    /// none, or a setting of the built-in graph was chosen.
    pub fn fit(self) -> Result<Fit, Error> {
        if self.source.is_some() {
            self.require_graph()?;
        }
        let Self {
            start,
            lexicon,
            bags,
            quotes,
            meaning,
            knowledge,
            source,
            notices,
            cleaning,
            monitor,
        } = self;
        let mut fit = Pipeline { start, lexicon, meaning, knowledge, source, notices, monitor }
            .run(bags, &quotes)?;
        fit.summary.cleaning = cleaning;
        Ok(fit)
    }

    /// The settings of the graph, if the method has one and they suit its source.
    fn require_graph(&self) -> Result<&'a GraphConfig, Error> {
        if let Start::Settings(config) = self.start
            && self.source.is_some()
        {
            config.chosen.validate_own_graph()?;
        }
        let context = "a fit without neighbours".into();
        self.start.shared().graph.as_ref().ok_or(Error::Inapplicable { name: "graph", context })
    }

    fn word_vectors(&self) -> Result<Option<Movers>, Error> {
        let Start::Settings(config) = self.start else { return Ok(None) };
        let Some(wmd) = &config.wmd else { return Ok(None) };
        // The fit gives the notices.
        Movers::load(wmd, self.vocabulary(), self.corpus(), &mut Vec::new()).map(Some)
    }
}

impl std::fmt::Debug for Dataset<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Dataset")
            .field("rows", &self.corpus().document_count())
            .field("words", &self.vocabulary().len())
            .finish_non_exhaustive()
    }
}

//! A recipe's fit where the topics of some rows are known.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ndarray::Axis;
use tersely_corpus::Subset;

use super::fit::RecipeFit;
use super::memory::Size;
use super::params::Mode;
use super::plan::batch_sample;
use super::run::Run;
use super::step::Step;
use super::texts::Sample;
use crate::counts::column_sums;
use crate::params::require_topic_count;
use crate::teaching::{Coverage, Lesson, Pin, Taught, free_topics};
use crate::trainer::counting;
use crate::{Corpus, CorpusError, DocId, Documents, Error, Guidance, Model, Neighbors, Report};

/// A few known rows are better served by more smoothing, and more weight on the embeddings, than a free fit is.
const BETA_FACTOR: f64 = 2.0;
const KAPPA: f64 = 35.0;
/// The texts beyond the sample are added in runs of this many.
const RUN: usize = 32_768;

/// The pins of a fit.
pub(super) struct Pins {
    /// For each text, by its id, the row that was pinned and its topic.
    of_texts: BTreeMap<DocId, Pin>,
    topic_count: usize,
}

impl Pins {
    /// Those of `guidance`, which are rows of `all`, if it has any. A pinned row that is not `learned` from hands its pin to
    /// the first row that is, and has the same words.
    pub(super) fn of_learned(
        guidance: &Guidance,
        all: &dyn Documents,
        learned: &Subset<'_>,
    ) -> Result<Option<Self>, Error> {
        let Some(&last_row) = guidance.pins.keys().last() else { return Ok(None) };
        let count = all.document_count();
        if last_row as usize >= count {
            return Err(CorpusError::DocumentOutOfRange { document: last_row, count }.into());
        }
        require_topic_count(guidance.topic_count())?;

        let pinned_bags: HashSet<_> = guidance.pins.keys().map(|&row| all.document(row)).collect();
        let (mut of_rows, mut of_bags) = (HashMap::default(), HashMap::default());
        for (id, &row) in (0..).zip(learned.ids()) {
            if pinned_bags.contains(&learned.document(id)) {
                of_rows.insert(row, id);
                of_bags.entry(learned.document(id)).or_insert(id);
            }
        }
        let text_of = |row: DocId| of_rows.get(&row).or(of_bags.get(&all.document(row))).copied();
        let of_texts =
            guidance.pins.iter().filter_map(|(&row, &topic)| Some((text_of(row)?, (row, topic))));
        Ok(Some(Self { of_texts: of_texts.collect(), topic_count: guidance.topic_count() }))
    }
}

impl Run<'_> {
    /// A free fit shows what the pinned rows leave uncovered. Then a sample is fitted around them, and the other texts join it.
    pub(super) fn fit_pinned(
        &self,
        pins: &Pins,
        size: Size,
        max_memory: u64,
    ) -> Result<RecipeFit, Error> {
        let wanted = self.recipe.chosen.topics.map(|topics| topics - pins.topic_count);
        let seeded = self.texts.seeds.topic_count();
        let free_fit =
            (wanted != Some(0) || seeded > 0).then(|| self.fit(size, max_memory)).transpose()?;
        let most_topics =
            pins.topic_count.max(free_fit.as_ref().map_or(0, |fit| fit.model.topic_count()));
        let count = batch_sample(self.texts.count(), most_topics);
        let needed = size.sample_bytes(most_topics, count);
        if needed > max_memory {
            return Err(Error::Memory {
                needed,
                limit: max_memory,
                step: Step::Fit,
                online_fits: false,
            });
        }

        let pinned: Vec<DocId> = pins.of_texts.keys().copied().collect();
        let mut sample = self.texts.for_batch_with(count, &pinned)?;
        let kappa = self.recipe.chosen.kappa.unwrap_or(KAPPA);
        sample.embeddings.iter_mut().for_each(|embeddings| embeddings.set_kappa(kappa));
        let by_row: HashMap<DocId, Pin> =
            pins.of_texts.iter().map(|(&id, &pin)| (self.texts.rows[id as usize], pin)).collect();
        let held: Vec<Pin> = (0..)
            .zip(&sample.rows)
            .filter_map(|(id, row)| Some((id, by_row.get(row)?.1)))
            .collect();

        let (start, free) = match &free_fit {
            Some(fit) => self.start_from(&fit.model, &sample, &held, pins.topic_count, wanted)?,
            None => (vec![None; sample.rows.len()], 0),
        };
        let Taught { model, correction, disputed } =
            self.teach(&sample, &held, start, pins.topic_count + free)?;
        let as_pinned_row = |(id, topic): Pin| (by_row[&sample.rows[id as usize]].0, topic);
        Ok(RecipeFit {
            model: self.add_other_texts(model, &sample)?,
            report: Report { iterations: Lesson::ITERATIONS, change: 0.0, converged: true },
            mode: free_fit.as_ref().map_or(Mode::Batch, |fit| fit.mode),
            levels: free_fit.map(|fit| fit.levels).unwrap_or_default(),
            correction,
            disputed: disputed.into_iter().map(as_pinned_row).collect(),
        })
    }

    /// Where each text of `sample` starts, and the number of free topics. Those come after the `guided` ones.
    fn start_from(
        &self,
        free_fit: &Model,
        sample: &Sample<'_>,
        pins: &[Pin],
        guided: usize,
        wanted: Option<usize>,
    ) -> Result<(Vec<Option<usize>>, usize), Error> {
        let labels = self.labels_under(free_fit, sample.documents(), &sample.rows)?;
        let seeded = self.texts.seeds.topic_count();
        let free =
            free_topics(&Coverage::new(&labels, free_fit.topic_count(), pins), seeded, wanted);
        let mut heirs: Vec<Option<usize>> = vec![None; free_fit.topic_count()];
        self.texts.seeds.words.iter().for_each(|&(_, topic)| heirs[topic] = Some(topic));
        for (heir, &topic) in (guided..).zip(&free) {
            heirs[topic] = Some(heir);
        }
        Ok((labels.into_iter().map(|label| heirs[label]).collect(), wanted.unwrap_or(free.len())))
    }

    fn teach(
        &self,
        sample: &Sample<'_>,
        pins: &[Pin],
        start: Vec<Option<usize>>,
        topics: usize,
    ) -> Result<Taught, Error> {
        let documents = sample.documents();
        let graph = self.graph_of(sample)?.map(|graph| graph as &dyn Neighbors);
        if let Some(graph) = graph {
            crate::solver::require_graph(graph, documents)?;
        }
        self.begin(Step::Fit)?;
        let mut priors = self.dmm_for(topics, sample)?.priors;
        if self.recipe.chosen.beta.is_none() {
            priors.beta *= BETA_FACTOR;
        }
        let lesson = Lesson {
            documents,
            postings: Corpus::transpose(documents)?,
            graph,
            embeddings: sample.embeddings.as_ref(),
            priors,
            topics,
            start,
            rest: None,
            anchor: None,
        };
        let report = Box::new(|progress| self.report(Step::Fit, progress));
        lesson.learn(pins, pins, None, &mut counting(report, Lesson::STEPS))
    }

    /// Counts each text beyond `sample` in the topic that `taught` gives it, so that the model knows all words.
    fn add_other_texts(&self, taught: Model, sample: &Sample<'_>) -> Result<Model, Error> {
        let others = self.texts.beyond(sample);
        let mut model = taught.clone();
        for ids in others.chunks(RUN) {
            let documents = Subset::new(&self.texts.documents, ids.to_vec())?;
            let rows: Vec<DocId> = ids.iter().map(|&id| self.texts.rows[id as usize]).collect();
            let embeddings = self.placed(&taught, &documents, &rows)?;
            for (id, label) in (0..).zip(taught.labels(&documents, embeddings.as_ref())) {
                model.add(&documents, embeddings.as_ref(), id, label.topic, 1.0);
            }
        }
        model.counts.tokens = column_sums(&model.counts.words);
        Ok(model)
    }

    fn labels_under(
        &self,
        model: &Model,
        documents: &dyn Documents,
        rows: &[DocId],
    ) -> Result<Vec<usize>, Error> {
        let embeddings = self.placed(model, documents, rows)?;
        Ok(model.topics_of(documents, embeddings.as_ref()))
    }

    /// The embeddings of `documents`, which are these input `rows`, as `model` centres them.
    fn placed(
        &self,
        model: &Model,
        documents: &dyn Documents,
        rows: &[DocId],
    ) -> Result<Option<crate::Embeddings>, Error> {
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        let vectors = self.texts.vectors.map(|vectors| vectors.select(Axis(0), &rows));
        model.place_if_needed(documents, vectors.as_ref().map(|vectors| vectors.view()))
    }
}

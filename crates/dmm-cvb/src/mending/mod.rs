//! Mending a fitted model, so that small themes have topics and no topic is empty.

mod parting;
mod small_themes;
mod splits;
mod strangers;
mod witnesses;

use rayon::prelude::*;

use crate::counts::{Counts, column_sums};
use crate::{DocId, Documents, Embeddings, Error, Model};
use small_themes::small_themes;
use splits::{Split, best_split};
pub(crate) use witnesses::is_surely_filled;

/// A new topic can empty an old one, or fail to hold its texts, so filling is repeated.
const MOST_ROUNDS: usize = 12;
/// From this round on, the model is sharpened each time, and β shrinks by this factor.
const FIRST_SHARPER_ROUND: usize = 3;
const SHARPENING: f64 = 0.4;

/// Where there are this many texts for each topic, a topic of fewer than so many is what is left of a dying one.
const PLENTY_PER_TOPIC: usize = 20;
const LEAST_TEXTS: usize = 3;

/// A small topic draws texts that suit no other, so only those that are this sure of it add to its words.
const SURE: f32 = 0.999;

/// A model, and the texts that it was fitted to.
pub(crate) struct Mending<'a> {
    model: Model,
    documents: &'a dyn Documents,
    embeddings: Option<&'a Embeddings>,
    /// So many of the first topics are seeded. They are not refilled.
    seeded: usize,
    /// The topic that counts each text.
    labels: Vec<usize>,
}

impl<'a> Mending<'a> {
    pub(crate) fn new(
        model: Model,
        documents: &'a dyn Documents,
        embeddings: Option<&'a Embeddings>,
        seeded: usize,
    ) -> Self {
        let mut mending = Self { model, documents, embeddings, seeded, labels: Vec::new() };
        mending.labels = mending.predicted();
        mending
    }

    pub(crate) fn into_model(self) -> Model {
        self.model
    }

    /// Opens a topic for each small theme that a large one has swallowed. The graph's `islands` are candidates.
    pub(crate) fn open_small_themes(&mut self, islands: &[Vec<DocId>]) -> Result<(), Error> {
        let members = self.members();
        let swallowed = small_themes(self.documents, islands, &members[self.seeded..])?;
        if swallowed.is_empty() {
            return Ok(());
        }

        let first_new = self.model.topic_count();
        let mut groups: Vec<Vec<usize>> = (0..first_new).map(|topic| vec![topic]).collect();
        groups.resize(first_new + swallowed.len(), Vec::new());
        self.model = self.model.regroup(&groups)?;
        for (topic, theme) in (first_new..).zip(swallowed) {
            theme.iter().for_each(|&text| self.move_text(text, topic));
        }
        self.sum_tokens();

        // What was found may be a part of its theme, whose other texts now follow it.
        for (text, label) in (0..).zip(self.model.labels(self.documents, self.embeddings)) {
            if label.topic >= first_new && label.probability >= SURE {
                self.move_text(text, label.topic);
            }
        }
        self.sum_tokens();
        self.labels = self.predicted();
        Ok(())
    }

    /// Gives each topic that labels no text the part of another that suits that one least.
    pub(crate) fn fill(&mut self, may_lower_beta: bool) -> Result<(), Error> {
        for round in 0..MOST_ROUNDS {
            let members = self.members();
            let free = self.seeded..members.len();
            let has_plenty = self.labels.len() >= PLENTY_PER_TOPIC * members.len();
            let least = if round == 0 && has_plenty { LEAST_TEXTS } else { 1 };
            let empty: Vec<usize> = free.filter(|&topic| members[topic].len() < least).collect();
            if empty.is_empty() {
                break;
            }
            self.split_into(&empty, members)?;
            if round >= FIRST_SHARPER_ROUND {
                self.sharpen(may_lower_beta);
            }
            self.labels = self.predicted();
        }
        Ok(())
    }

    /// Drops the topics that hold next to nothing, where the number of topics is free.
    pub(crate) fn drop_tiny(&mut self) -> Result<(), Error> {
        let members = self.members();
        if self.labels.len() < PLENTY_PER_TOPIC * members.len() {
            return Ok(());
        }
        let stays = |&topic: &usize| topic < self.seeded || members[topic].len() >= LEAST_TEXTS;
        let kept: Vec<[usize; 1]> = (0..members.len()).filter(stays).map(|topic| [topic]).collect();
        if kept.len() < members.len() {
            self.model = self.model.regroup(&kept)?;
            self.labels = self.predicted();
        }
        Ok(())
    }

    fn split_into(&mut self, empty: &[usize], mut members: Vec<Vec<DocId>>) -> Result<(), Error> {
        empty.iter().for_each(|&topic| members[topic].clear());
        let splits = members.par_iter().map(|texts| best_split(self.documents, texts));
        let mut splits: Vec<Option<Split>> = splits.collect::<Result<_, _>>()?;
        for &topic in empty {
            let Some((host, split)) = take_best(&mut splits, self.seeded) else {
                break;
            };
            self.model.clear(topic);
            split.texts.iter().for_each(|&text| self.move_text(text, topic));
            members[host].retain(|&text| self.labels[text as usize] == host);
            members[topic] = split.texts;
            for changed in [host, topic] {
                splits[changed] = best_split(self.documents, &members[changed])?;
            }
        }
        self.sum_tokens();
        Ok(())
    }

    /// Counts each text in its own topic alone. A topic of few words cannot hold out against β and others' traces.
    fn sharpen(&mut self, may_lower_beta: bool) {
        let labels: Vec<Option<usize>> = self.labels.iter().copied().map(Some).collect();
        let topics = self.model.topic_count();
        self.model.counts = Counts::of_labels(self.documents, &labels, topics);
        self.model.centroids = self.embeddings.map(|all| all.centroids_of(&labels, topics));
        self.sum_tokens();
        if may_lower_beta {
            self.model.priors.beta *= SHARPENING;
        }
    }

    fn move_text(&mut self, text: DocId, to: usize) {
        let from = self.labels[text as usize];
        if from == to {
            return;
        }
        self.model.add(self.documents, self.embeddings, text, from, -1.0);
        self.model.add(self.documents, self.embeddings, text, to, 1.0);
        self.labels[text as usize] = to;
    }

    /// A model rebuilt from its entries must have the same bits.
    fn sum_tokens(&mut self) {
        self.model.counts.tokens = column_sums(&self.model.counts.words);
    }

    fn predicted(&self) -> Vec<usize> {
        self.model.topics_of(self.documents, self.embeddings)
    }

    fn members(&self) -> Vec<Vec<DocId>> {
        let mut members = vec![Vec::new(); self.model.topic_count()];
        for (text, &topic) in (0..).zip(&self.labels) {
            members[topic].push(text);
        }
        members
    }
}

/// The split that gains most, with its topic. The first `guided` topics are split only if no other can be.
fn take_best(splits: &mut [Option<Split>], guided: usize) -> Option<(usize, Split)> {
    let gains =
        splits.iter().enumerate().filter_map(|(topic, split)| Some((topic, split.as_ref()?.gain)));
    let (best, _) = gains.max_by(|(first, first_gain), (second, second_gain)| {
        let by_freedom = (*first >= guided).cmp(&(*second >= guided));
        by_freedom.then(first_gain.total_cmp(second_gain))
    })?;
    Some((best, splits[best].take()?))
}

//! LapDMM from single crates, with a tokeniser, a `Documents` and a `Distance` of our own.

use std::collections::{BTreeMap, HashSet};

use dmm_cvb::{Dmm, Smoothing, TopicPrior};
use docgraph::{Distance, Knn, Query};
use tersely_corpus::text::StopList;
use tersely_corpus::{Bag, DocId, Documents, Vocabulary, WordId};
use tersely_metrics::{Contingency, Mean};

/// Cutting words to five letters is a crude stemmer.
fn tokenize(text: &str, stop_list: &StopList) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphabetic() && c != '\'');
    let words = words.filter(|word| word.len() > 1 && !stop_list.contains(word));
    words.map(|word| word.chars().take(5).collect()).collect()
}

#[derive(Default)]
struct Tickets {
    vocabulary: Vocabulary,
    bags: Vec<(Vec<WordId>, Vec<u32>)>,
}

impl Tickets {
    fn push(&mut self, words: &[String]) -> Result<(), tersely_corpus::Error> {
        let mut counts = BTreeMap::new();
        for word in words {
            *counts.entry(self.vocabulary.insert(word)?).or_insert(0) += 1;
        }
        self.bags.push(counts.into_iter().unzip());
        Ok(())
    }
}

impl Documents for Tickets {
    fn document_count(&self) -> usize {
        self.bags.len()
    }

    fn vocabulary_size(&self) -> usize {
        self.vocabulary.len()
    }

    fn document(&self, id: DocId) -> Bag<'_> {
        let (words, counts) = &self.bags[id as usize];
        Bag { words, counts }
    }
}

/// One minus the share of their words that two tickets have in common.
struct Jaccard<'a>(&'a Tickets);

struct JaccardQuery<'a> {
    tickets: &'a Tickets,
    words: HashSet<WordId>,
}

impl Distance for Jaccard<'_> {
    type Query<'q>
        = JaccardQuery<'q>
    where
        Self: 'q;

    fn point_count(&self) -> usize {
        self.0.document_count()
    }

    fn query(&self, id: DocId) -> JaccardQuery<'_> {
        JaccardQuery { tickets: self.0, words: self.0.document(id).words.iter().copied().collect() }
    }
}

impl Query for JaccardQuery<'_> {
    fn distance_to(&mut self, other: DocId, _cutoff: f32) -> Option<f32> {
        let words = self.tickets.document(other).words;
        let shared = words.iter().filter(|word| self.words.contains(word)).count();
        (shared > 0).then(|| 1.0 - shared as f32 / (self.words.len() + words.len() - shared) as f32)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, themes) = tersely_examples::support_messages()?;
    let (mut tickets, stop_list) = (Tickets::default(), StopList::english());
    texts.iter().try_for_each(|text| tickets.push(&tokenize(text, &stop_list)))?;

    let graph = Knn::new(9).brute_force(&Jaccard(&tickets))?;
    let dmm = Dmm::builder(8).prior(TopicPrior::Uniform).beta(0.1).build()?;
    let model = dmm.trainer(&tickets).graph(&graph, Smoothing::default()).fit()?.into_model();

    for topic in 0..model.topic_count() {
        let words = model.top_words(topic, 6)?;
        let words: Vec<_> =
            words.iter().filter_map(|&(id, _)| tickets.vocabulary.word(id)).collect();
        println!("{topic}: {}", words.join(" "));
    }
    let topics = model.predict(&tickets)?.into_iter().map(|label| Some(label.topic));
    println!(
        "NMI against the themes: {:.2}",
        Contingency::new(&themes, topics)?.nmi(Mean::Geometric)
    );
    Ok(())
}

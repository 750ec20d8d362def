//! A closer look at a model's topics: their tree, and the weights of their words.

use std::borrow::Cow;

use ndarray::ArrayView1;
use tersely_numerics::largest;

use super::fitted::Model;
use crate::base::{Error, TopicId};
use crate::topics::Tree;

impl Model {
    /// The order in which its topics join into ever broader groups. Each step puts the group of its second topic into that of its
    /// first, which then stands for both.
    ///
    /// # Errors
    /// If the model was saved without its tree, and its counts are too large to grow one.
    pub fn topic_tree(&self) -> Result<Vec<(TopicId, TopicId)>, Error> {
        Ok(self.grown_tree()?.steps().to_vec())
    }

    /// The topics of each of `groups` groups, the largest group first, whatever [groups](crate::Taxonomy::groups) the fit made. There
    /// is at least one, and at most one for each topic. Each lies within one group of any coarser cut.
    ///
    /// # Errors
    /// As [`topic_tree`](Self::topic_tree).
    pub fn cut(&self, groups: usize) -> Result<Vec<Vec<TopicId>>, Error> {
        Ok(self.grown_tree()?.cut(self.topics(), groups))
    }

    /// For each of its [topics](Self::topics), up to `count` of the words that it uses most, each with its share of all that it uses.
    ///
    /// ```
    /// let model = tersely::Tersely::builder().topics(1).build()?.fit(&["paper jam", "paper tray"])?.into_model();
    /// assert_eq!(model.topic_words(1), [[("paper", 0.5)]]);
    /// # Ok::<(), tersely::Error>(())
    /// ```
    pub fn topic_words(&self, count: usize) -> Vec<Vec<(&str, f32)>> {
        let of_topic = |weights: ArrayView1<'_, f32>| {
            let total = weights.sum();
            let mut words = largest(weights.iter().copied(), count.min(weights.len()));
            words.retain(|&(_, weight)| weight > 0.0);
            let spelt =
                |(word, weight): (u32, f32)| Some((self.vocabulary().word(word)?, weight / total));
            words.into_iter().filter_map(spelt).collect()
        };
        self.engine.word_weights().outer_iter().map(of_topic).collect()
    }

    fn grown_tree(&self) -> Result<Cow<'_, Tree>, Error> {
        if self.taxonomy.tree.is_empty() {
            return Ok(Cow::Owned(Tree::grow(self.topics(), &self.engine.likeness()?)?));
        }
        Ok(Cow::Borrowed(&self.taxonomy.tree))
    }
}

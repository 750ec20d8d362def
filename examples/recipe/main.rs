//! The command's fit from three crates alone: `recipe [TOPICS] < FILE`.
//!
//! Each line of the file is a text, already split into words by spaces. Each line of the output is
//! its topic, or blank if it has no words. Without `TOPICS`, their number is chosen.

use std::io::{Write, stdin, stdout};

use dmm_cvb::{Guidance, Recipe};
use docgraph::{Knn, WordCosine};
use tersely_corpus::{CorpusBuilder, DocId, Documents};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let topics: Option<usize> = std::env::args().nth(1).map(|text| text.parse()).transpose()?;

    let mut builder = CorpusBuilder::new();
    for line in stdin().lines() {
        builder.add_tokens(line?.split_whitespace())?;
    }
    // With this, the order of the lines does not change the result.
    builder.sort_words()?;
    let (corpus, _vocabulary) = builder.finish();

    let by_words = |documents: &dyn Documents, _: &[DocId], knn: Knn<'_>| {
        knn.word_cosine(&WordCosine::new(documents)?)
    };
    let recipe = Recipe::builder().topics(topics).build()?;
    let fit = recipe.fit(&corpus, &by_words, &Guidance::new())?;

    let mut out = stdout().lock();
    for (id, label) in (0..).zip(fit.model().predict(&corpus)?) {
        if corpus.document(id).is_empty() {
            writeln!(out)?;
        } else {
            writeln!(out, "{}", label.topic)?;
        }
    }
    Ok(())
}

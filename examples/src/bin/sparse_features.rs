//! Sparse codes as features for a classifier.

use bstc::{Bstc, Variant};
use tersely_corpus::CorpusBuilder;
use tersely_corpus::text::{StopList, WordTokenizer};
use tersely_metrics::{LinearSvm, sparse_ratio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, themes) = tersely_examples::support_messages()?;
    let (mut builder, stop_list) = (CorpusBuilder::new(), StopList::english());
    builder.add_texts(&texts, &WordTokenizer::new())?;
    builder.retain_words(|word| !stop_list.contains(word));
    let (corpus, _) = builder.finish();

    let model = Bstc::builder(Variant::Normal, 16).build()?.fit(&corpus)?.into_model();
    let features = model.encode(&corpus)?.to_dense();
    let score = LinearSvm::default().cross_validate(features.view(), &themes, 5)?;
    println!("{:.0}% of the features are zero", 100.0 * sparse_ratio(features.iter().copied())?);
    println!("They tell the theme of {:.0}% of the messages", 100.0 * score.accuracy);
    Ok(())
}

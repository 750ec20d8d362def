//! Learning from a stream, batch by batch, with a vocabulary that grows.

use dmm_cvb::{Dmm, Smoothing, Stream, TopicPrior};
use docgraph::{Knn, WordCosine};
use tersely_corpus::text::{StopList, WordTokenizer};
use tersely_corpus::{CorpusBuilder, Tokenizer, Vocabulary};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, _) = tersely_examples::support_messages()?;
    let stop_list = StopList::english();
    let tokenizer = |text: &str, emit: &mut dyn FnMut(&str)| {
        WordTokenizer::new().tokenize(text, &mut |word| {
            if !stop_list.contains(word) {
                emit(word);
            }
        });
    };

    let dmm = Dmm::builder(8).prior(TopicPrior::Uniform).beta(0.1).build()?;
    let mut stream = Stream::new(dmm).with_half_life(1000.0)?;
    let mut vocabulary = Vocabulary::new();
    let (first, later) = texts.split_at(250);
    for texts in [first].into_iter().chain(later.chunks(50)) {
        let mut builder = CorpusBuilder::with_vocabulary(vocabulary);
        builder.add_texts(texts, &tokenizer)?;
        let batch;
        (batch, vocabulary) = builder.finish();
        let graph = Knn::new(5).word_cosine(&WordCosine::new(&batch)?)?;
        stream.learn(&batch, Some((&graph, Smoothing::default())))?;
        println!("{} more texts, {} words known", texts.len(), vocabulary.len());
    }

    let model = stream.model()?;
    for topic in 0..model.topic_count() {
        let words = model.top_words(topic, 6)?;
        let words: Vec<_> = words.iter().filter_map(|&(id, _)| vocabulary.word(id)).collect();
        println!("{topic}: {}", words.join(" "));
    }
    Ok(())
}

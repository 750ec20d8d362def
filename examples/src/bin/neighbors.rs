//! Nearest neighbours alone: the messages most like one in the sample, and most like a new one.

use docgraph::{Bag, Gnns, GnnsGraph, GrowingGraph, Knn, Neighbors, WordCosine};
use tersely_corpus::CorpusBuilder;
use tersely_corpus::text::{StopList, WordTokenizer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, _) = tersely_examples::support_messages()?;
    let (mut builder, stop_list) = (CorpusBuilder::new(), StopList::english());
    builder.add_texts(&texts, &WordTokenizer::new())?;
    builder.retain_words(|word| !stop_list.contains(word));
    let (corpus, vocabulary) = builder.finish();
    let cosine = WordCosine::new(&corpus)?;

    let exact = Knn::new(3).word_cosine(&cosine)?;
    println!("Like {:?}:", texts[0]);
    for (&id, distance) in exact.neighbors(0).iter().zip(exact.distances(0)) {
        println!("  {distance:.2}  {}", texts[id as usize]);
    }

    // The approximate graph takes linear time, and can be searched with a text from outside.
    let mut graph = GnnsGraph::new(&cosine, 3, Gnns::default())?;
    graph.visit(&(0..texts.len() as u32).collect::<Vec<_>>())?;
    let asked = ["parcel", "damaged"];
    let mut words: Vec<u32> = asked.iter().filter_map(|word| vocabulary.id(word)).collect();
    words.sort_unstable();
    let bag = Bag { words: &words, counts: &vec![1; words.len()] };
    println!("Like {asked:?}:");
    for (id, distance) in graph.search(cosine.query_bag(bag)?)? {
        println!("  {distance:.2}  {}", texts[id as usize]);
    }
    Ok(())
}

//! Named topics in named groups, from single crates and embeddings of our own.

use std::hash::{DefaultHasher, Hash, Hasher};

use dmm_cvb::{Likeness, Recipe, TopicTree};
use docgraph::{DenseCosine, Knn};
use ndarray::{Array2, Axis};
use tersely_corpus::text::{Namer, StopList, WordTokenizer};
use tersely_corpus::{CorpusBuilder, DocId, Documents, Tokenizer};

const DIMENSIONS: usize = 512;
const GROUPS: usize = 8;

/// Stands in for your model: a row for each text, which counts the runs of three letters in its words.
fn embed(texts: &[String], stop_list: &StopList) -> Array2<f32> {
    let mut vectors = Array2::zeros((texts.len(), DIMENSIONS));
    for (text, mut vector) in texts.iter().zip(vectors.rows_mut()) {
        WordTokenizer::new().tokenize(text, &mut |word| {
            if stop_list.contains(word) {
                return;
            }
            for letters in word.as_bytes().windows(3) {
                let mut hasher = DefaultHasher::new();
                letters.hash(&mut hasher);
                vector[hasher.finish() as usize % DIMENSIONS] += 1.0;
            }
        });
    }
    vectors
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, _) = tersely_examples::support_messages()?;
    let stop_list = StopList::english();
    let vectors = embed(&texts, &stop_list);

    let mut builder = CorpusBuilder::new();
    builder.add_texts(&texts, &WordTokenizer::new())?;
    builder.retain_words(|word| !stop_list.contains(word));
    let (corpus, _vocabulary) = builder.finish();

    // A fit drops copies and may draw a sample, so it says which rows it wants a graph of.
    let by_meaning = |_: &dyn Documents, rows: &[DocId], knn: Knn<'_>| {
        let rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        knn.dense_cosine(&DenseCosine::new(vectors.select(Axis(0), &rows).view())?)
    };
    let recipe = Recipe::builder().build()?;
    let trainer = recipe.trainer(&corpus).graph(&by_meaning).raw_embeddings(vectors.view());
    let model = trainer.fit()?.into_model();

    let mut topics = vec![Vec::new(); model.topic_count()];
    for (row, label) in model.predict_embedded(&corpus, vectors.view())?.iter().enumerate() {
        topics[label.topic].push(row);
    }

    let centroids = model.centroids().ok_or("a fit with embeddings has centroids")?;
    let sizes: Vec<u64> = topics.iter().map(|rows| rows.len() as u64).collect();
    let tree = TopicTree::of_likeness(&Likeness::of_vectors(centroids.sums())?, &sizes)?;
    let groups = tree.cut(GROUPS);
    let rows_of =
        |group: &Vec<usize>| group.iter().flat_map(|&topic| topics[topic].clone()).collect();
    let rows_of_groups: Vec<Vec<usize>> = groups.iter().map(rows_of).collect();

    let mut namer = Namer::new(&texts, "en");
    let topic_names = namer.names(&topics);
    for (group, name) in groups.iter().zip(namer.names(&rows_of_groups)) {
        println!("{}", name.as_deref().unwrap_or("(no name)"));
        for &topic in group {
            let name = topic_names[topic].as_deref().unwrap_or("(no name)");
            println!("{:>7}  {name}", sizes[topic]);
        }
    }
    Ok(())
}

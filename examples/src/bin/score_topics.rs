//! Scores another tool's word lists, with the sample as the reference corpus.

use tersely_corpus::CorpusBuilder;
use tersely_metrics::{Coherence, Cooccurrence, WordLists, diversity};

const TOPICS: [[&str; 4]; 3] = [
    ["wifi", "router", "network", "walrus"],
    ["password", "reset", "account", "login"],
    ["battery", "invoice", "courier", "account"],
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (texts, _) = tersely_examples::support_messages()?;
    let mut builder = CorpusBuilder::new();
    for text in texts {
        let text = text.to_lowercase();
        builder
            .add_tokens(text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1))?;
    }

    let lists = WordLists::new(TOPICS, builder.vocabulary());
    let counts = Cooccurrence::of_documents(builder.corpus(), lists.ids())?;
    for (words, score) in TOPICS.iter().zip(counts.score(Coherence::Npmi)) {
        let score = score.map_or("undefined".to_owned(), |score| format!("{score:+.2}"));
        println!("NPMI {score}: {}", words.join(" "));
    }
    println!("Not in the sample: {}", lists.missing().join(" "));
    println!("Diversity: {:.2}", diversity(&TOPICS)?);
    Ok(())
}

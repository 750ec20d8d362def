//! Finds sparse codes with only `bstc`.

use bstc::{Bstc, Corpus, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut corpus = Corpus::new();
    for mut words in [[0, 1], [0, 1], [2, 3], [2, 3]] {
        corpus.push(&mut words)?;
    }
    let fit = Bstc::builder(Variant::Poisson, 2).build()?.fit(&corpus)?;
    let topics_of = |text| fit.codes().code(text).map(|(topic, _)| topic).collect::<Vec<_>>();
    assert!(topics_of(0).len() == 1 && topics_of(0) != topics_of(2));
    Ok(())
}

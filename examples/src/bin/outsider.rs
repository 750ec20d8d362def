//! The whole pipeline on file paths, with a tokeniser and a distance of our own.

use tersely::corpus::{Bag, DocId, Documents};
use tersely::docgraph::{FnDistance, Knn};
use tersely::report::{Report, Row};
use tersely::{Analyzer, Batch, Model, Tersely};

/// One minus the share of their words that two bags have in common. `None` if they share none.
fn jaccard(a: Bag<'_>, b: Bag<'_>) -> Option<f32> {
    let shared = a.words.iter().filter(|word| b.words.contains(word)).count();
    let either = a.words.len() + b.words.len() - shared;
    (shared > 0).then(|| 1.0 - shared as f32 / either as f32)
}

/// The files of a made-up project in three parts.
fn paths() -> Vec<String> {
    let parts = [
        ("web", ["pages", "styles", "widgets"], ["index.html", "main.css", "menu.js", "logo.svg"]),
        ("server", ["auth", "billing", "mail"], ["mod.rs", "routes.rs", "store.rs", "tests.rs"]),
        ("manual", ["en", "de", "ja"], ["intro.md", "setup.md", "faq.md", "terms.md"]),
    ];
    let mut paths = Vec::new();
    for (part, folders, files) in parts {
        for folder in folders {
            paths.extend(files.map(|file| format!("{part}/{folder}/{file}")));
        }
    }
    paths
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let split = |text: &str, emit: &mut dyn FnMut(&str)| text.split('/').for_each(emit);
    let analyzer = Analyzer::custom("paths-1", &split);
    let source = |documents: &dyn Documents, _: &[DocId], knn: Knn<'_>| {
        let distance = |a, b| jaccard(documents.document(a), documents.document(b));
        knn.brute_force(&FnDistance::new(documents.document_count(), distance))
    };

    let paths = paths();
    let batch = Batch::texts(&paths).analyzer(&analyzer);
    let tersely = Tersely::builder().topics(3).build()?;
    let mut trainer = tersely.trainer();
    trainer.add(&batch)?;
    let fit = trainer.dataset()?.graph(&source).fit()?;
    for topic in fit.model().topics() {
        println!("{:>3} paths: {}", topic.size(), topic.name());
    }

    // The file holds the analyzer's name but not its code, so the batch brings it again.
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("model.tersely");
    fit.model().save(&file)?;
    let predicted = Model::load(&file)?.predict_batch(&batch)?;
    assert_eq!(predicted, fit.assignments());
    println!("The saved model predicts what it fitted.");

    let mut report = Report::new(fit.model(), "Paths");
    for (path, assignment) in paths.iter().zip(fit.assignments()) {
        report.add(Row::new(path, assignment))?;
    }
    let page = report.analyze_with(&analyzer)?.to_html();
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, page)?;
    }
    Ok(())
}

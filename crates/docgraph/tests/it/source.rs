//! Graphs on demand.

use docgraph::{DocId, Documents, GraphSource, GrowingGraph, Knn, Neighbors, WordCosine};
use proptest::prelude::*;

use crate::common::{corpus, documents};

proptest! {
    #[test]
    fn a_closure_lends_an_online_fit_its_whole_graph_once(texts in documents(30, 6), count in 1..6usize) {
        let corpus = corpus(&texts);
        let rows: Vec<DocId> = (0..texts.len() as DocId).collect();
        let source = |documents: &dyn Documents, _: &[DocId], knn: Knn<'_>| {
            knn.word_cosine(&WordCosine::new(documents)?)
        };
        let whole = Knn::new(count).word_cosine(&WordCosine::new(&corpus).unwrap()).unwrap();

        let mut calls = 0;
        let mut fit = |graph: &mut dyn GrowingGraph| {
            calls += 1;
            graph.visit(&rows).unwrap();
            assert!(graph.visit(&[rows.len() as DocId]).is_err());
            for &id in &rows {
                assert_eq!(graph.neighbors(id), whole.neighbors(id));
            }
        };
        source.grow(&corpus, &rows, Knn::new(count), &mut fit).unwrap();
        prop_assert_eq!(calls, 1);
    }
}

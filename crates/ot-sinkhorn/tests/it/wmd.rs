//! Word Mover's Distance and its bounds.

use ndarray::{Array2, array};
use ot_sinkhorn::wmd::{Cost, Scratch, Text, WordMovers};
use ot_sinkhorn::{Error, Sinkhorn, Workspace};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

fn text<'a>(words: &'a [u32], counts: &'a [u32]) -> Text<'a> {
    Text { words, counts }
}

fn bags() -> impl Strategy<Value = (Vec<u32>, Vec<u32>)> {
    let bag = |most| btree_map(0..60u32, 1..4u32, 1..most).prop_map(|bag| bag.into_iter().unzip());
    prop_oneof![4 => bag(7), 1 => bag(50)]
}

proptest! {
    #[test]
    fn the_distance_is_the_plans_cost_and_the_bounds_are_bounds(
        cells in vec(-1.0..1.0f32, 300), a in bags(), b in bags(), euclidean: bool,
    ) {
        // Every fifth word has no vector.
        let vectors = Array2::from_shape_fn((60, 5), |(word, axis)| cells[word * 5 + axis] * f32::from(word % 5 > 0));
        let sinkhorn = Sinkhorn::builder(0.1).max_iterations(200_000).build()?;
        let wmd = WordMovers::new(vectors.view(), if euclidean { Cost::Euclidean } else { Cost::Cosine })?.with_sinkhorn(sinkhorn);
        let cost = Array2::from_shape_fn((a.0.len(), b.0.len()), |(i, j)| {
            let (x, y) = (vectors.row(a.0[i] as usize), vectors.row(b.0[j] as usize));
            match (a.0[i], b.0[j]) {
                (i, j) if i == j => 0.0,
                (i, j) if i % 5 == 0 || j % 5 == 0 => wmd.unrelated(),
                _ if euclidean => (&x - &y).pow2().sum().sqrt(),
                _ => 1.0 - x.dot(&y) / (x.dot(&x) * y.dot(&y)).sqrt(),
            }
        });
        let weights = |counts: &[u32]| counts.iter().map(|&count| count as f32).collect::<ndarray::Array1<_>>();
        let expected = sinkhorn.solve(weights(&a.1).view(), weights(&b.1).view(), cost.view(), &mut Workspace::new())?.cost();

        let (a, b, scratch) = (text(&a.0, &a.1), text(&b.0, &b.1), &mut Scratch::new());
        prop_assert!((wmd.distance(a, b, scratch)?.value - expected).abs() < 1e-4);
        prop_assert!((wmd.distance(b, a, scratch)?.value - expected).abs() < 2e-4);
        let (relaxed, prepared) = (wmd.relaxed_bound(a, b, scratch)?, wmd.relaxed_bound_from(a)?.to(b, f32::MAX)?);
        prop_assert!(relaxed <= expected + 1e-4 && wmd.centroid_bound(a, b)? <= expected + 1e-4);
        prop_assert!(prepared == relaxed || (a.words.len() > 32 && prepared < relaxed));
        prop_assert!(wmd.distance_within(a, b, relaxed - 1e-3, scratch)?.is_none());
    }
}

#[test]
fn between_single_words_every_bound_is_the_distance() {
    let (a, b) = (text(&[0], &[1]), text(&[1], &[2]));
    for (cost, expected) in [(Cost::Cosine, 0.4), (Cost::Euclidean, 4.0)] {
        let wmd = WordMovers::new(array![[3.0, 0.0], [3.0, 4.0]].view(), cost).unwrap();
        let distance = wmd.distance(a, b, &mut Scratch::new()).unwrap().value;
        let relaxed = wmd.relaxed_bound(a, b, &mut Scratch::new()).unwrap();
        assert!(
            [distance, relaxed, wmd.centroid_bound(a, b).unwrap()]
                .iter()
                .all(|value| (value - expected).abs() < 1e-5)
        );
    }
}

#[test]
fn a_word_is_at_zero_from_itself_and_undefined_from_nothing() {
    let wmd = WordMovers::new(array![[0.3, 0.7]].view(), Cost::Cosine).unwrap();
    let to_jam =
        |other| wmd.distance(text(&[0], &[1]), other, &mut Scratch::new()).map(|d| d.value);
    assert_eq!((to_jam(text(&[0], &[1])), to_jam(text(&[0], &[3]))), (Ok(0.0), Ok(0.0)));
    assert_eq!(to_jam(text(&[], &[])), Err(Error::NoMass { side: "b" }));
    assert_eq!(to_jam(text(&[1], &[1])), Err(Error::WordOutOfRange { word: 1, count: 1 }));
    let broken = WordMovers::new(array![[1.0], [f32::NAN]].view(), Cost::Cosine);
    assert_eq!(broken.unwrap_err(), Error::BadVector { word: 1 });
}

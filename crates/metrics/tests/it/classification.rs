//! The linear SVM.

use approx::assert_abs_diff_eq;
use ndarray::{Array2, Axis, array};
use tersely_metrics::{Error, LinearSvm};

/// Classes of unequal size, each of which raises one noisy feature.
fn sample() -> (Array2<f64>, Vec<usize>) {
    let classes: Vec<_> = (0..900).map(|row| row % 7 % 4).collect();
    let features = Array2::from_shape_fn((900, 6), |(row, column)| {
        let item = (row * 6 + column) as u64;
        let noise = ((item * item * 7919 + item * 104_729) % 10_007) as f64 / 10_007.0;
        (noise + 0.4 * f64::from(column == classes[row]) - 0.3).max(0.0)
    });
    (features, classes)
}

#[test]
fn scores_are_close_to_scikit_learns() {
    let (features, classes) = sample();
    // From reference.py.
    for [c, scale, accuracy, macro_f1] in [
        [1.0, 1.0, 0.645, 0.6264255763777344],
        [0.01, 1.0, 0.61, 0.5356125170765687],
        [1.0, 1000.0, 0.6516666666666666, 0.6366223289764881],
    ] {
        let features = &features * scale;
        let (train, test) = features.view().split_at(Axis(0), 300);
        let svm = LinearSvm::new(c).unwrap();
        let scores = svm.train_and_test(train, &classes[..300], test, &classes[300..]).unwrap();
        assert_abs_diff_eq!(scores.accuracy, accuracy, epsilon = 0.01);
        assert_abs_diff_eq!(scores.macro_f1, macro_f1, epsilon = 0.01);
    }
}

#[test]
fn columns_of_zeros_change_nothing() {
    let (dense, classes) = sample();
    let sparse = ndarray::concatenate![Axis(1), Array2::zeros((900, 30)), dense];
    let score =
        |features: Array2<f64>| LinearSvm::default().cross_validate(features.view(), &classes, 3);
    assert_eq!(score(sparse).unwrap(), score(dense).unwrap());
}

#[test]
fn the_thread_count_changes_nothing() {
    let (features, classes) = sample();
    let scores = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| LinearSvm::default().cross_validate(features.view(), &classes, 5).unwrap())
    });
    assert_eq!(scores, [scores[0]; 3]);
}

#[test]
fn folds_are_stratified_and_held_out() {
    // Each pair is right only if it is split; the lone row only if it leaks into training.
    let classes = [0, 0, 1, 1, 2, 2, 3];
    let features = Array2::from_shape_fn((7, 4), |(row, column)| f64::from(classes[row] == column));
    for seed in 0..20 {
        let scores = LinearSvm::default().seed(seed).cross_validate(features.view(), &classes, 2);
        assert_eq!(scores.unwrap().accuracy, 6.0 / 7.0);
    }
}

#[test]
fn the_seed_deals_the_folds_and_leaves_c_alone() {
    let (features, classes) = sample();
    let score = |svm: LinearSvm| svm.cross_validate(features.view(), &classes, 3).unwrap();
    let loose = LinearSvm::new(0.01).unwrap();
    assert_eq!(score(loose.seed(0)), score(loose));
    assert_ne!(score(loose.seed(1)), score(loose));
}

#[test]
fn unusable_input_is_an_error() {
    for c in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(LinearSvm::new(c), Err(Error::Parameter { name: "c", .. })));
    }
    let (svm, good) = (LinearSvm::default(), array![[0.0], [1.0]]);
    let error = |features: &Array2<f64>, classes: &[u8], folds| {
        svm.cross_validate(features.view(), classes, folds).unwrap_err()
    };
    for folds in [0, 1, 3] {
        assert!(matches!(error(&good, &[0, 1], folds), Error::Parameter { name: "folds", .. }));
    }
    assert_eq!(error(&good, &[0, 0], 2), Error::OneClass);
    assert_eq!(error(&good, &[0], 2), Error::LengthMismatch { classes: 1, rows: 2 });
    assert_eq!(error(&Array2::zeros((0, 1)), &[], 2), Error::NoRows);
    assert_eq!(
        error(&array![[0.0], [f64::NAN]], &[0, 1], 2),
        Error::NonFiniteFeature { row: 1, column: 0 }
    );
    assert_eq!(error(&(&good * 1e300), &[0, 1], 2), Error::NotConverged);
    let uneven = svm.train_and_test(good.view(), &[0, 1], good.t(), &[0]);
    assert_eq!(uneven, Err(Error::FeatureMismatch { train: 1, test: 2 }));
}

/// Why a score is undefined.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("there are no rows to score")]
    NoRows,
    #[error("there are {classes} class labels for {rows} rows")]
    LengthMismatch { classes: usize, rows: usize },
    #[error("{topics} topics and {classes} classes are too many to match; is one of them an id?")]
    TooManyGroups { topics: usize, classes: usize },
    #[error("there are no words or values to score")]
    NoValues,
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter { name: &'static str, value: f64, allowed: &'static str },
    #[error("the feature in row {row}, column {column} is not a finite number")]
    NonFiniteFeature { row: usize, column: usize },
    #[error("the training rows have {train} features, but the test rows have {test}")]
    FeatureMismatch { train: usize, test: usize },
    #[error("a classifier needs training rows of at least two classes")]
    OneClass,
    #[error("the classifier did not converge; scale the features down or lower c")]
    NotConverged,
    #[error("there is no class {class} with a topic {topic} in the table")]
    OutsideTable { class: usize, topic: usize },
    #[error("the counts of rows have the shape {rows:?}, but those of texts {texts:?}")]
    ShapeMismatch { rows: (usize, usize), texts: (usize, usize) },
    #[error(transparent)]
    Corpus(#[from] tersely_corpus::Error),
}

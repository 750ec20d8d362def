//! Word Mover's Distance: the cost of moving one text's words onto another's.
//!
//! ```
//! use ndarray::array;
//! use ot_sinkhorn::wmd::{Cost, Scratch, Text, WordMovers};
//!
//! let vectors = array![[1.0, 0.0], [0.9, 0.1], [0.0, 1.0]]; // jam, blockage, password
//! let wmd = WordMovers::new(vectors.view(), Cost::Cosine)?;
//! let word = |id: &'static [u32]| Text { words: id, counts: &[1] };
//!
//! let mut scratch = Scratch::new();
//! let near = wmd.distance(word(&[0]), word(&[1]), &mut scratch)?;
//! let far = wmd.distance(word(&[0]), word(&[2]), &mut scratch)?;
//! assert!(near.value < 0.01 && far.value > 0.99);
//! # Ok::<(), ot_sinkhorn::Error>(())
//! ```

mod bounds;
mod distance;
mod space;

pub use bounds::RelaxedBound;
pub use distance::{Scratch, WordMovers};
pub use space::Cost;

/// The most distinct words in a text. A pair of texts costs the product of theirs.
pub const MAX_WORDS: usize = 4096;

/// A bag of words. Each weighs its share of the counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Text<'a> {
    /// Rows of the matrix of vectors.
    pub words: &'a [u32],
    /// How often each occurs.
    pub counts: &'a [u32],
}

impl Text<'_> {
    /// `Σ weight · value` over the words.
    #[inline]
    fn mean(&self, values: impl Iterator<Item = f32>) -> f32 {
        let add = |(sum, total): (f32, f32), (value, &count): (f32, &u32)| {
            (sum + value * count as f32, total + count as f32)
        };
        let (sum, total) =
            values.chain(std::iter::repeat(0.0)).zip(self.counts).fold((0.0, 0.0), add);
        sum / total
    }
}

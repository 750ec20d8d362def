//! The one place that names the SIMD library.

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{Level, dispatch, f32x8, i32x8};
pub(crate) use fearless_simd_macros::simd;

/// Values in one block. Fixed, so that sums keep their order on every CPU.
pub(crate) const LANES: usize = 8;

/// Probabilities below this become zero, long before they could become slow denormals.
pub(crate) const NEGLIGIBLE: f32 = 1e-9;

/// Runs `work` compiled for the best instructions of this processor. Only code that is inlined into it
/// gains, so mark the closure and its callees `#[inline(always)]`.
#[inline]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _simd => work())
}

#[inline(always)]
pub(crate) fn load<S: Simd, const N: usize>(simd: S, values: &[f32]) -> [f32x8<S>; N] {
    let values = &values[..N * LANES];
    let mut blocks = [f32x8::splat(simd, 0.0); N];
    for (index, block) in blocks.iter_mut().enumerate() {
        *block = f32x8::from_slice(simd, &values[index * LANES..][..LANES]);
    }
    blocks
}

#[inline(always)]
pub(crate) fn store<S: Simd, const N: usize>(blocks: [f32x8<S>; N], values: &mut [f32]) {
    for (block, values) in blocks.iter().zip(values[..N * LANES].chunks_exact_mut(LANES)) {
        block.store_slice(values);
    }
}

#[inline(always)]
pub(crate) fn flush<S: Simd>(simd: S, values: f32x8<S>) -> f32x8<S> {
    values.simd_lt(NEGLIGIBLE).select(f32x8::splat(simd, 0.0), values)
}

/// Runs `$body` over a padded row in tiles of as many blocks as stay in registers: one of the `$sizes`,
/// or else `$most`. In the body, the constant `$blocks` is the tile's size and `$start` its first column.
macro_rules! for_each_tile {
    ($stride:expr, [$($sizes:literal),+] or $most:literal, |$start:ident, $blocks:ident| $body:expr) => {{
        let mut $start = 0;
        while $start < $stride {
            match ($stride - $start) / $crate::simd::LANES {
                $($sizes => for_each_tile!(@tile $sizes, $blocks, $body),)+
                _ => for_each_tile!(@tile $most, $blocks, $body),
            }
            $start += $most * $crate::simd::LANES;
        }
    }};
    (@tile $size:literal, $blocks:ident, $body:expr) => {{
        const $blocks: usize = $size;
        $body
    }};
}
pub(crate) use for_each_tile;

/// Every instruction set that this machine can run.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    levels.push(best);
    levels
}

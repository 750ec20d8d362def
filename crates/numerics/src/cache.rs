//! Asking for memory before it is needed.

use crate::Rows;

const LINE_BYTES: usize = 64;
/// The processor follows a longer slice by itself.
const LINES: usize = 4;

/// Starts loading the head of `values` into the cache, without waiting. It changes no result.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    request_span(values.as_ptr(), size_of_val(values));
}

#[inline(always)]
fn request_span<T>(start: *const T, bytes: usize) {
    let (start, last) = (start.cast::<i8>(), bytes.clamp(1, LINES * LINE_BYTES) - 1);
    for line in 0..LINES {
        if line * LINE_BYTES <= last {
            request(start.wrapping_add(line * LINE_BYTES));
        }
    }
    if align_of::<T>() < LINE_BYTES {
        request(start.wrapping_add(last));
    }
}

impl Rows {
    /// [`prefetch`] for the first few of the rows `ids`.
    #[inline]
    pub fn prefetch(&self, ids: &[u32]) {
        let (first, stride) = (self.values().as_ptr(), self.stride());
        for &id in &ids[..ids.len().min(16)] {
            request_span(first.wrapping_add(id as usize * stride), stride * size_of::<f32>());
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn request(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = crate::simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

/// Stable Rust has no such instruction for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn request(_address: *const i8) {}

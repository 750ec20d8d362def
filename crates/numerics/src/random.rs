//! Seeded randomness.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// A well-mixed number for `item` under `seed`.
///
/// Drawing per item, instead of from one generator, keeps parallel work repeatable.
#[inline]
pub fn hash(seed: u64, item: u64) -> u64 {
    mix(mix(seed).wrapping_add(item))
}

/// A number in `[0, 1)` for `item` under `seed`, from the highest bits of its [`hash`].
#[inline]
pub fn uniform(seed: u64, item: u64) -> f64 {
    share(hash(seed, item), f64::MANTISSA_DIGITS)
}

/// The same in single precision, where rounding could give 1.
#[inline]
pub fn uniform_f32(seed: u64, item: u64) -> f32 {
    share(hash(seed, item), f32::MANTISSA_DIGITS) as f32
}

/// The highest `count` of the `bits`, as the digits after a binary point.
#[inline]
fn share(bits: u64, count: u32) -> f64 {
    let kept = bits >> (u64::BITS - count);
    kept as f64 / (1_u64 << count) as f64
}

/// The numbers below `count`, shuffled.
pub fn permutation(count: usize, seed: u64) -> Vec<u32> {
    let mut order: Vec<u32> = (0..=u32::MAX).take(count).collect();
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    order
}

/// One step of the `SplitMix64` generator (Steele, Lea and Flood, 2014).
#[inline]
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn consecutive_items_spread_evenly(seed: u64) {
            let mut buckets = [0; 4];
            (0..4000).for_each(|item| buckets[(super::hash(seed, item) % 4) as usize] += 1);
            prop_assert!(buckets.iter().all(|count| (850..1150).contains(count)), "{buckets:?}");
        }

        #[test]
        fn uniform_numbers_are_below_one_and_have_a_mean_of_a_half(seed: u64) {
            let mean = (0..4000).map(|item| super::uniform(seed, item)).sum::<f64>() / 4000.0;
            prop_assert!((mean - 0.5).abs() < 0.03);
            let cut_off = super::uniform(seed, 0) - f64::from(super::uniform_f32(seed, 0));
            prop_assert!((0.0..1e-7).contains(&cut_off));
            prop_assert!((super::share(u64::MAX, f32::MANTISSA_DIGITS) as f32) < 1.0);
        }
    }
}

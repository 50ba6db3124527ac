//! Stands in for the everyday part of the `rand` crate, under the names of its versions 0.8 to 0.10.
//! It is compiled for a submission that needs `rand` on a machine that does not have it.

use std::hash::{BuildHasher, Hasher};
use std::ops::{Range, RangeInclusive};

pub use self::{distr as distributions, Rng as RngCore, Rng as RngExt};

pub mod prelude {
    pub use crate::{distr::Distribution, random, rng, rngs::*, seq::*, thread_rng, Rng, RngCore, RngExt, SeedableRng};
}

pub mod rngs {
    #[derive(Clone, Debug, Default)]
    pub struct ThreadRng;

    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct StdRng(pub(crate) u64);

    pub type SmallRng = StdRng;
}

pub fn rng() -> rngs::ThreadRng {
    rngs::ThreadRng
}

pub fn thread_rng() -> rngs::ThreadRng {
    rng()
}

pub fn make_rng<R: SeedableRng>() -> R {
    R::from_entropy()
}

pub fn random<T: Random>() -> T {
    rng().random()
}

pub fn random_range<T>(range: impl Span<T>) -> T {
    rng().random_range(range)
}

pub fn random_bool(chance: f64) -> bool {
    rng().random_bool(chance)
}

pub trait Rng {
    fn next_u64(&mut self) -> u64;

    fn next_u32(&mut self) -> u32 {
        self.random()
    }
    fn random<T: Random>(&mut self) -> T {
        T::from_bits(self.next_u64())
    }
    fn gen<T: Random>(&mut self) -> T {
        self.random()
    }
    fn random_range<T, S: Span<T>>(&mut self, range: S) -> T {
        range.pick(self.next_u64())
    }
    fn gen_range<T, S: Span<T>>(&mut self, range: S) -> T {
        self.random_range(range)
    }
    fn random_bool(&mut self, chance: f64) -> bool {
        self.random::<f64>() < chance
    }
    fn gen_bool(&mut self, chance: f64) -> bool {
        self.random_bool(chance)
    }
    fn random_ratio(&mut self, part: u32, whole: u32) -> bool {
        self.random_range(0..whole) < part
    }
    fn gen_ratio(&mut self, part: u32, whole: u32) -> bool {
        self.random_ratio(part, whole)
    }
    fn sample<T, D: distr::Distribution<T>>(&mut self, distribution: D) -> T {
        distribution.sample(self)
    }
}

impl<R: Rng + ?Sized> Rng for &mut R {
    fn next_u64(&mut self) -> u64 {
        (**self).next_u64()
    }
}

impl Rng for rngs::ThreadRng {
    /// Each `RandomState` has new keys, which stem from the system's entropy.
    fn next_u64(&mut self) -> u64 {
        std::collections::hash_map::RandomState::new().build_hasher().finish()
    }
}

impl Rng for rngs::StdRng {
    fn next_u64(&mut self) -> u64 {
        let mut hasher = std::collections::hash_map::DefaultHasher::new();
        hasher.write_u64(self.0);
        self.0 = hasher.finish();
        self.0
    }
}

pub trait SeedableRng: Sized {
    fn seed_from_u64(seed: u64) -> Self;

    fn from_entropy() -> Self {
        Self::seed_from_u64(random())
    }
    fn from_os_rng() -> Self {
        Self::from_entropy()
    }
}

impl SeedableRng for rngs::StdRng {
    fn seed_from_u64(seed: u64) -> Self {
        Self(seed)
    }
}

pub trait Random {
    fn from_bits(bits: u64) -> Self;
}

/// What a range can hold.
pub trait Between: Copy + PartialOrd {
    fn between(low: Self, high: Self, is_inclusive: bool, bits: u64) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Random for $integer {
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
        impl Between for $integer {
            fn between(low: Self, high: Self, is_inclusive: bool, bits: u64) -> Self {
                let count = high as i128 - low as i128 + is_inclusive as i128;
                (low as i128 + bits as i128 % count) as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Random for $float {
            fn from_bits(bits: u64) -> Self {
                (bits >> (64 - Self::MANTISSA_DIGITS)) as Self / (1u64 << Self::MANTISSA_DIGITS) as Self
            }
        }
        impl Between for $float {
            fn between(low: Self, high: Self, _: bool, bits: u64) -> Self {
                low + (high - low) * <Self as Random>::from_bits(bits)
            }
        }
    )*};
}
floats!(f32 f64);

impl Random for bool {
    fn from_bits(bits: u64) -> Self {
        bits >> 63 == 1
    }
}

impl Between for char {
    fn between(low: Self, high: Self, is_inclusive: bool, bits: u64) -> Self {
        char::from_u32(u32::between(low.into(), high.into(), is_inclusive, bits)).unwrap_or(low)
    }
}

pub trait Span<T> {
    fn pick(self, bits: u64) -> T;
}

impl<T: Between> Span<T> for Range<T> {
    fn pick(self, bits: u64) -> T {
        assert!(!self.is_empty(), "cannot sample empty range");
        T::between(self.start, self.end, false, bits)
    }
}

impl<T: Between> Span<T> for RangeInclusive<T> {
    fn pick(self, bits: u64) -> T {
        assert!(!self.is_empty(), "cannot sample empty range");
        T::between(*self.start(), *self.end(), true, bits)
    }
}

pub mod distr {
    use crate::{Between, Rng};
    use std::ops::{Range, RangeInclusive};

    pub trait Distribution<T> {
        fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T;
    }

    impl<T, D: Distribution<T>> Distribution<T> for &D {
        fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T {
            (**self).sample(rng)
        }
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Uniform<T> {
        low: T,
        high: T,
        is_inclusive: bool,
    }

    impl<T: Between> Uniform<T> {
        pub fn new(low: T, high: T) -> Self {
            assert!(low < high, "cannot sample empty range");
            Self { low, high, is_inclusive: false }
        }
        pub fn new_inclusive(low: T, high: T) -> Self {
            assert!(low <= high, "cannot sample empty range");
            Self { low, high, is_inclusive: true }
        }
        /// From version 0.9, the constructors return a `Result`.
        pub fn unwrap(self) -> Self {
            self
        }
        pub fn expect(self, _: &str) -> Self {
            self
        }
    }

    impl<T: Between> From<Range<T>> for Uniform<T> {
        fn from(range: Range<T>) -> Self {
            Self::new(range.start, range.end)
        }
    }

    impl<T: Between> From<RangeInclusive<T>> for Uniform<T> {
        fn from(range: RangeInclusive<T>) -> Self {
            Self::new_inclusive(*range.start(), *range.end())
        }
    }

    impl<T: Between> Distribution<T> for Uniform<T> {
        fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> T {
            T::between(self.low, self.high, self.is_inclusive, rng.next_u64())
        }
    }
}

pub mod seq {
    use crate::Rng;

    pub use self::SliceRandom as IndexedRandom;

    pub trait SliceRandom<T> {
        fn choose<R: Rng + ?Sized>(&self, rng: &mut R) -> Option<&T>;
        fn shuffle<R: Rng + ?Sized>(&mut self, rng: &mut R);
        fn choose_multiple<R: Rng + ?Sized>(&self, rng: &mut R, count: usize) -> std::vec::IntoIter<&T>;
    }

    impl<T> SliceRandom<T> for [T] {
        fn choose<R: Rng + ?Sized>(&self, rng: &mut R) -> Option<&T> {
            self.get(rng.random_range(0..self.len().max(1)))
        }
        fn shuffle<R: Rng + ?Sized>(&mut self, rng: &mut R) {
            for last in (1..self.len()).rev() {
                self.swap(last, rng.random_range(0..=last));
            }
        }
        fn choose_multiple<R: Rng + ?Sized>(&self, rng: &mut R, count: usize) -> std::vec::IntoIter<&T> {
            let mut all: Vec<&T> = self.iter().collect();
            all.shuffle(rng);
            all.truncate(count);
            all.into_iter()
        }
    }

    pub trait IteratorRandom: Iterator + Sized {
        fn choose<R: Rng + ?Sized>(self, rng: &mut R) -> Option<Self::Item> {
            let mut all: Vec<Self::Item> = self.collect();
            all.shuffle(rng);
            all.pop()
        }
    }

    impl<I: Iterator> IteratorRandom for I {}
}

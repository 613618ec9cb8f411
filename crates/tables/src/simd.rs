//! Runs a loop with the processor's wider vector instructions, where it has them.
//!
//! The compiler's own vectorisation of these few operations mixes scalar and vector registers, at
//! about twice the cost, so they are written out for AVX2.

/// The words of a block.
pub(crate) const WORDS: usize = 8;

/// 512 bits, held in registers.
pub(crate) trait Block: Copy {
    fn load(words: &[u64; WORDS]) -> Self;

    fn words(self) -> [u64; WORDS];

    fn or(self, other: Self) -> Self;

    /// The bits of `words` from bit `shift` on, where `shift` is below 64.
    fn window(words: &[u64], shift: u32) -> Self;

    /// The set of the words that have a clear bit.
    fn gaps(self) -> u32;
}

/// A hot loop. Its code is compiled once for each instruction set, as far as it is inlined.
pub(crate) trait Kernel {
    type Output;

    fn run<B: Block>(self) -> Self::Output;
}

pub(crate) fn run<K: Kernel>(wide: bool, kernel: K) -> K::Output {
    match if wide { avx2::try_run(kernel) } else { Err(kernel) } {
        Ok(output) => output,
        Err(kernel) => kernel.run::<[u64; WORDS]>(),
    }
}

impl Block for [u64; WORDS] {
    #[inline(always)]
    fn load(words: &[u64; WORDS]) -> Self {
        *words
    }

    #[inline(always)]
    fn words(self) -> [u64; WORDS] {
        self
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] | other[i])
    }

    #[inline(always)]
    fn window(words: &[u64], shift: u32) -> Self {
        let words = &words[..=WORDS];
        std::array::from_fn(|i| words[i] >> shift | words[i + 1] << 1 << (63 - shift))
    }

    #[inline(always)]
    fn gaps(self) -> u32 {
        (0..WORDS).fold(0, |set, i| set | u32::from(self[i] != u64::MAX) << i)
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod avx2 {
    pub(super) fn try_run<K: super::Kernel>(kernel: K) -> Result<K::Output, K> {
        Err(kernel)
    }
}

// SAFETY, for the whole module: `Wide` is private, and is given to a kernel only by `try_run`,
// once the processor is known to have the features. Each load is of a slice that was checked to
// hold four words, and the transmutes are between plain integers of the same size.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Block, Kernel, WORDS};

    pub(super) fn try_run<K: Kernel>(kernel: K) -> Result<K::Output, K> {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Wide>()
        }

        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        if present { Ok(unsafe { run(kernel) }) } else { Err(kernel) }
    }

    #[derive(Clone, Copy)]
    struct Wide([__m256i; 2]);

    #[inline(always)]
    fn half(words: &[u64], from: usize) -> __m256i {
        unsafe { _mm256_loadu_si256(words[from..from + 4].as_ptr().cast()) }
    }

    #[inline(always)]
    fn half_window(words: &[u64], from: usize, shift: u32) -> __m256i {
        unsafe {
            let low = _mm256_srlv_epi64(half(words, from), _mm256_set1_epi64x(shift.into()));
            let rest = _mm256_set1_epi64x((64 - shift).into());
            _mm256_or_si256(low, _mm256_sllv_epi64(half(words, from + 1), rest))
        }
    }

    #[inline(always)]
    fn full_words(half: __m256i) -> u32 {
        unsafe {
            let full = _mm256_cmpeq_epi64(half, _mm256_set1_epi64x(-1));
            _mm256_movemask_pd(_mm256_castsi256_pd(full)) as u32
        }
    }

    impl Block for Wide {
        #[inline(always)]
        fn load(words: &[u64; WORDS]) -> Self {
            Wide([half(words, 0), half(words, 4)])
        }

        #[inline(always)]
        fn words(self) -> [u64; WORDS] {
            unsafe { transmute::<[__m256i; 2], [u64; WORDS]>(self.0) }
        }

        #[inline(always)]
        fn or(self, other: Self) -> Self {
            let (Wide([a, b]), Wide([c, d])) = (self, other);
            unsafe { Wide([_mm256_or_si256(a, c), _mm256_or_si256(b, d)]) }
        }

        #[inline(always)]
        fn window(words: &[u64], shift: u32) -> Self {
            let words = &words[..=WORDS];
            Wide([half_window(words, 0, shift), half_window(words, 4, shift)])
        }

        #[inline(always)]
        fn gaps(self) -> u32 {
            (full_words(self.0[0]) | full_words(self.0[1]) << 4) ^ 0xff
        }
    }
}

//! The two inner loops of the splitting moves, each compiled for AVX2 and for any processor.

/// The heaps that one call of [`cover`] deals with.
pub(super) const LANES: usize = 512;

/// One bit for each of [`LANES`] heaps.
pub(super) type Lanes = [u64; LANES / 64];

/// Which compilation of the loops to run.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    /// True only if the processor has AVX2.
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

// SAFETY, of both blocks: `avx2` is set only after the feature was detected, and the functions
// that they call are safe code but for needing it.
#[allow(unsafe_code)]
impl Kernels {
    /// The widest loops that the processor runs if `vector` is set, and else the portable ones.
    pub(super) fn choose(vector: bool) -> Self {
        let _ = vector;
        Kernels {
            #[cfg(target_arch = "x86_64")]
            avx2: vector && std::arch::is_x86_feature_detected!("avx2"),
        }
    }

    /// About where `a[i] ^ b[i]` first equals `wanted`, if anywhere. The lengths must be equal.
    pub(super) fn scan(self, a: &[u16], b: &[u16], wanted: u16) -> Option<usize> {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2")]
            fn wide(a: &[u16], b: &[u16], wanted: u16) -> Option<usize> {
                scan(a, b, wanted)
            }
            return unsafe { wide(a, b, wanted) };
        }
        scan(a, b, wanted)
    }

    /// For each anchor, clears in `open` the bits that are set in `bits` from `end - anchor` on.
    pub(super) fn cover(self, open: &mut Lanes, bits: &[u64], end: usize, anchors: &[u32]) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2")]
            fn wide(open: &mut Lanes, bits: &[u64], end: usize, anchors: &[u32]) {
                cover(open, bits, end, anchors);
            }
            return unsafe { wide(open, bits, end, anchors) };
        }
        cover(open, bits, end, anchors);
    }
}

#[inline(always)]
fn scan(a: &[u16], b: &[u16], wanted: u16) -> Option<usize> {
    const STEP: usize = 128;
    #[inline(always)]
    fn hit(a: &[u16], b: &[u16], wanted: u16) -> bool {
        a.iter().zip(b).fold(0, |any, (a, b)| any | u16::from(a ^ b == wanted).wrapping_neg()) != 0
    }
    let ((whole_a, rest_a), (whole_b, rest_b)) = (a.as_chunks::<STEP>(), b.as_chunks::<STEP>());
    for (i, (a, b)) in whole_a.iter().zip(whole_b).enumerate() {
        if hit(a, b, wanted) {
            return Some(i * STEP);
        }
    }
    hit(rest_a, rest_b, wanted).then_some(a.len())
}

#[inline(always)]
fn cover(open: &mut Lanes, bits: &[u64], end: usize, anchors: &[u32]) {
    let mut found: Lanes = [0; _];
    for &anchor in anchors {
        let first = end - anchor as usize;
        let (words, shift) = (&bits[first / 64..][..=LANES / 64], first % 64);
        for (i, found) in found.iter_mut().enumerate() {
            *found |= words[i] >> shift | words[i + 1] << 1 << (63 - shift);
        }
    }
    open.iter_mut().zip(found).for_each(|(open, found)| *open &= !found);
}

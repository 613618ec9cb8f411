//! The two inner loops of the splitting moves, each compiled for AVX2 and for any processor.

/// The heaps that one call of [`cover`] deals with.
pub(super) const LANES: usize = 512;

/// One bit for each of [`LANES`] heaps.
pub(super) type Lanes = [u64; LANES / 64];

/// Which compilation of the loops to run.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    /// True only if the processor has AVX2 and POPCNT.
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

// SAFETY, of both blocks: `avx2` is set only after the features were detected, and the functions
// that they call are safe code but for needing them.
#[allow(unsafe_code)]
impl Kernels {
    /// The widest loops that the processor runs if `vector` is set, and else the portable ones.
    pub(super) fn choose(vector: bool) -> Self {
        let _ = vector;
        Kernels {
            #[cfg(target_arch = "x86_64")]
            avx2: vector && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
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

    /// For each anchor, clears in `open` the bits that are set in `bits` from `end - anchor` on,
    /// and counts those that remain. The anchors must agree modulo 8.
    pub(super) fn cover(self, open: &mut Lanes, bits: &[u8], end: usize, anchors: &[u32]) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,popcnt")]
            fn wide(open: &mut Lanes, bits: &[u8], end: usize, anchors: &[u32]) -> u32 {
                cover(open, bits, end, anchors)
            }
            return unsafe { wide(open, bits, end, anchors) };
        }
        cover(open, bits, end, anchors)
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
fn cover(open: &mut Lanes, bits: &[u8], end: usize, anchors: &[u32]) -> u32 {
    // The anchors agree modulo 8, so whole bytes are gathered, and shifted once.
    let (mut bytes, mut last) = ([0u8; LANES / 8], 0);
    for &anchor in anchors {
        let window = &bits[(end - anchor as usize) / 8..][..=LANES / 8];
        bytes.iter_mut().zip(window).for_each(|(byte, other)| *byte |= other);
        last |= window[LANES / 8];
    }
    let shift = anchors.first().map_or(0, |&anchor| (end - anchor as usize) % 8);
    let mut words = [u64::from(last); LANES / 64 + 1];
    for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    for (i, open) in open.iter_mut().enumerate() {
        *open &= !(words[i] >> shift | words[i + 1] << 1 << (63 - shift));
    }
    open.iter().map(|word| word.count_ones()).sum()
}

//! Operations on strings of bits, held in words with the lowest bit first.

/// The bits `from..=to` of a word.
#[inline(always)]
pub(super) fn between(from: i64, to: i64) -> u64 {
    (u64::MAX << from) & (u64::MAX >> (63 - to))
}

/// The bits of word `index` that lie in `from..=to`.
#[inline(always)]
pub(super) fn clipped(index: usize, from: i64, to: i64) -> u64 {
    let first = 64 * index as i64;
    let (from, to) = ((from - first).max(0), (to - first).min(63));
    if from > to { 0 } else { between(from, to) }
}

/// The two words that `bits` covers when it starts at bit `at`, each with its index. Bits before
/// the start of the string get an index past any end.
#[inline(always)]
pub(super) fn straddle(at: i64, bits: u64) -> [(usize, u64); 2] {
    let (index, shift) = (at >> 6, at & 63);
    [(index as usize, bits << shift), ((index + 1) as usize, bits >> 1 >> (63 - shift))]
}

/// Sets `bits` from bit `at` on, dropping those that fall outside the string.
#[inline(always)]
pub(crate) fn or_word(words: &mut [u64], at: i64, bits: u64) {
    for (index, part) in straddle(at, bits) {
        if let Some(word) = words.get_mut(index) {
            *word |= part;
        }
    }
}

/// Sets the bits `from`, `from + stride` and so on, up to `to`.
pub(super) fn fill(words: &mut [u64], from: i64, to: i64, stride: i64) {
    if stride >= 64 || to - from < 4 * stride {
        let mut bit = from;
        while bit <= to {
            words[(bit >> 6) as usize] |= 1 << (bit & 63);
            bit += stride;
        }
        return;
    }
    let (mut comb, mut period) = (1u64, stride);
    while period < 64 {
        comb |= comb << period;
        period *= 2;
    }
    let words = &mut words[(from >> 6) as usize..=(to >> 6) as usize];
    let last = words.len() - 1;
    let before = words[last];
    words[0] |= comb << (from & 63);
    if stride == 1 {
        words[1..].fill(u64::MAX);
    } else {
        let (mut offset, drift) = (((from & 63) - 64).rem_euclid(stride), 64 % stride);
        for word in &mut words[1..] {
            *word |= comb << offset;
            offset += if offset < drift { stride - drift } else { -drift };
        }
    }
    words[last] = before | words[last] & between(0, to & 63);
}

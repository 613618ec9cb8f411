//! The functions that compiled code calls.

use lastmove_rules::{Predicate, word};

/// A function that compiled code may call. It must not panic.
pub type Helper = unsafe extern "C" fn(i64, i64, i64, i64) -> i64;

/// What a helper gives where only the interpreter knows.
pub(crate) const NOTHING: i64 = i64::MIN;

/// No number below 2^32 has more divisors.
pub(crate) const MOST_DIVISORS: usize = 1920;

pub(crate) extern "C" fn root(x: i64, _: i64, _: i64, _: i64) -> i64 {
    x.checked_isqrt().unwrap_or(0)
}

pub(crate) extern "C" fn power(base: i64, exponent: i64, _: i64, _: i64) -> i64 {
    exponent.try_into().ok().and_then(|exponent| base.checked_pow(exponent)).unwrap_or(NOTHING)
}

pub(crate) extern "C" fn digit(x: i64, place: i64, base: i64, _: i64) -> i64 {
    word::digit(x, place, base).unwrap_or(NOTHING)
}

pub(crate) extern "C" fn is_composite(x: i64, _: i64, _: i64, _: i64) -> i64 {
    word::predicate(Predicate::Prime, x, 0, &mut 0).map_or(NOTHING, |is_prime| (!is_prime).into())
}

pub(crate) extern "C" fn is_power(x: i64, base: i64, _: i64, _: i64) -> i64 {
    word::predicate(Predicate::Power, x, base, &mut 0).map_or(NOTHING, i64::from)
}

pub(crate) extern "C" fn is_fibonacci(x: i64, _: i64, _: i64, _: i64) -> i64 {
    word::predicate(Predicate::Fibonacci, x, 0, &mut 0).map_or(NOTHING, i64::from)
}

/// Entry `i` is a prime factor of `2i + 1`, or 0 if that is not composite.
pub(crate) fn sieve(size: usize) -> Vec<u16> {
    let mut table = vec![0; size];
    for odd in (3..=(2 * size).isqrt()).step_by(2) {
        if table[odd / 2] == 0 {
            table.iter_mut().skip(odd * odd / 2).step_by(odd).for_each(|own| *own = odd as u16);
        }
    }
    table
}

/// Writes the divisors of `x`, which is below 2^32, and gives their number.
///
/// # Safety
///
/// `to` is the address of [`MOST_DIVISORS`] words. `table` is 0, or a [`sieve`] that covers `x`.
#[allow(unsafe_code)]
pub(crate) unsafe extern "C" fn divisors(x: i64, to: i64, table: i64, _: i64) -> i64 {
    let to: *mut i64 = std::ptr::with_exposed_provenance_mut(to as usize);
    let table: *const u16 = std::ptr::with_exposed_provenance(table as usize);
    let (mut rest, mut count, mut prime) = (x as u32, usize::from(x > 0), 2);
    // SAFETY: each word is written before it is read, and `rest` never grows.
    unsafe {
        to.write(1);
        while rest > 1 {
            prime = match rest % 2 {
                0 => 2,
                _ if table.is_null() => word::least_factor(rest, prime, &mut 0),
                _ => Some(table.add(rest as usize / 2).read().into())
                    .filter(|&p| p > 0)
                    .unwrap_or(rest),
            };
            let known = count;
            while rest % prime == 0 {
                rest /= prime;
                for place in count..count + known {
                    to.add(place).write(to.add(place - known).read() * i64::from(prime));
                }
                count += known;
            }
        }
    }
    count as i64
}

/// Sorts elements of one, two or three words.
///
/// # Safety
///
/// `address` is that of `length` such elements.
#[allow(unsafe_code)]
pub(crate) unsafe extern "C" fn sort(address: i64, length: i64, width: i64, _: i64) -> i64 {
    let first = std::ptr::with_exposed_provenance_mut(address as usize);
    // SAFETY: as the caller promises.
    let words: &mut [i64] =
        unsafe { std::slice::from_raw_parts_mut(first, (length * width) as usize) };
    match width {
        1 => words.sort_unstable(),
        2 => words.as_chunks_mut::<2>().0.sort_unstable(),
        _ => words.as_chunks_mut::<3>().0.sort_unstable(),
    }
    0
}

//! Advice on memory that is read at random.

/// Starts to fetch a value from memory.
#[allow(unsafe_code)]
#[inline]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it changes no state.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }
    let _ = value;
}

/// Asks the system to back a large table with large pages, which take fewer entries of the
/// address cache. It changes no contents. In a virtual machine such pages can be slow to come by, so
/// it does not pay for a table that is swept once.
#[allow(unsafe_code)]
pub fn prefer_large_pages<T>(table: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 2 << 20;
        let skipped = table.as_ptr().cast::<u8>().align_offset(PAGE);
        let length = size_of_val(table).saturating_sub(skipped) / PAGE * PAGE;
        if length > 0 {
            let first = table.as_ptr().cast::<u8>().wrapping_add(skipped).cast_mut();
            // SAFETY: the range lies within the table, and the advice leaves its bytes alone.
            unsafe { libc::madvise(first.cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    let _ = table;
}

//! Runs a loop with the processor's wider vector instructions, where it has them.

/// A hot loop. Its code is compiled once for each instruction set, as far as it is inlined.
pub(crate) trait Kernel {
    type Output;

    fn run(self) -> Self::Output;
}

#[cfg(target_arch = "x86_64")]
pub(crate) fn run<K: Kernel>(wide: bool, kernel: K) -> K::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with_avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run()
    }

    let present = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    if wide && present {
        // SAFETY: the processor has just been found to have every feature that the copy uses.
        #[allow(unsafe_code)]
        return unsafe { with_avx2(kernel) };
    }
    kernel.run()
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn run<K: Kernel>(_wide: bool, kernel: K) -> K::Output {
    kernel.run()
}

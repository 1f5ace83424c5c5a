//! Which vector instructions to use.

use fearless_simd::Level;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::Simd;

use crate::error::{Error, Result, suggest};

const VARIABLE: &str = "ODDSMITH_SIMD";

/// One that this machine can run. All give the same results.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    pub name: &'static str,
    pub(in crate::engine) level: Level,
}

impl InstructionSet {
    /// All that this machine can run, the fastest last.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            ("portable", Some(Level::fallback())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Simd::level)),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            ("neon", cfg!(target_arch = "aarch64").then_some(best)),
            #[cfg(target_family = "wasm")]
            ("simd128", cfg!(target_feature = "simd128").then_some(best)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// The one that `ODDSMITH_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Self> {
        let available = Self::available();
        let wanted = crate::host::variable(VARIABLE).unwrap_or_default();
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', '.'], "");
        let found = available.iter().rfind(|set| wanted.is_empty() || plain(set.name) == plain(&wanted));
        found.copied().ok_or_else(|| {
            Error::new(format!("{VARIABLE} is `{wanted}`, which this machine cannot run"))
                .remedy(suggest("", available.iter().map(|set| set.name)))
        })
    }
}

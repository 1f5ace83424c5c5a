//! A host with an operating system. Work is spread over the current [rayon] thread pool.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
pub use rayon::{current_num_threads as threads, join};
use resvg::usvg;

pub const HAS_CLOCK: bool = true;

#[derive(Clone, Copy)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

/// For items that are each much work. The results are in the items' order.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    items.par_iter().with_max_len(1).map(work).collect()
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The way to a file from the working folder, if it lies within that: `rules/a.rules` for
/// `sweeps/../rules/a.rules`, where that is the same file.
pub fn within_working_folder(path: &Path) -> Option<PathBuf> {
    let (path, here) = match path.components().any(|part| part == Component::ParentDir) {
        true => (path.canonicalize().ok()?, Path::new(".").canonicalize().ok()?),
        false => (path.to_owned(), std::env::current_dir().ok()?),
    };
    Some(path.strip_prefix(here).ok()?.to_owned())
}

/// Draws an SVG across a picture, with its text shaped, and says whether it could. Letters that `fonts` lack
/// come from the system's fonts. Every call must give the same `fonts`.
pub fn render_svg(svg: &str, fonts: [&'static [u8]; 2], picture: &mut tiny_skia::Pixmap) -> bool {
    static FONTS: OnceLock<usvg::FontdbResolver> = OnceLock::new();
    let load = move || {
        let mut all = usvg::fontdb::Database::new();
        fonts.iter().for_each(|font| all.load_font_data(font.to_vec()));
        all.load_system_fonts();
        all
    };
    let resolvers =
        usvg::Resolvers { font: FONTS.get_or_init(|| usvg::FontdbResolver::new(load)), ..Default::default() };
    let Ok(tree) = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers) else { return false };
    let zoom = picture.width() as f32 / tree.size().width();
    resvg::render(&tree, tiny_skia::Transform::from_scale(zoom, zoom), &mut picture.as_mut());
    true
}

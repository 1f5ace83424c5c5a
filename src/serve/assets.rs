//! The page, its scripts and its style sheets, which are all in the program.

use maud::html;

use crate::report::document;

/// Each file's path and text. The paths are those within `src`, so that imports hold as they are written.
macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$((concat!("/", $path), include_str!(concat!("../", $path)))),*] };
}

pub const SCRIPTS: &[(&str, &str)] = embedded![
    "serve/host.js",
    "workbench/script/export.js",
    "workbench/script/gestures.js",
    "workbench/script/panes.js",
    "workbench/script/shell.js",
    "workbench/script/state.js",
    "workbench/script/task.js",
    "workbench/script/tuning.js",
    "workbench/script/updates.js",
    "workbench/script/view.js",
    "workbench/script/workbench.js",
];

pub const STYLE_SHEETS: &[(&str, &str)] = embedded![
    "report/style/blocks.css",
    "report/style/controls.css",
    "report/style/tables.css",
    "report/style/type.css",
    "serve/host.css",
    "workbench/style/all.css",
    "workbench/style/narrow.css",
    "workbench/style/odds.css",
    "workbench/style/results.css",
    "workbench/style/settings.css",
    "workbench/style/shell.css",
    "workbench/style/theme.css",
];

pub fn page() -> String {
    let head = html! {
        link rel="stylesheet" href="workbench/style/all.css";
        link rel="stylesheet" href="serve/host.css";
        script type="module" src="serve/host.js" {}
    };
    document(
        "Oddsmith workbench",
        &head,
        &html! { body { noscript { "The workbench needs JavaScript." } #workbench {} } },
    )
}

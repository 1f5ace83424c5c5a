//! What the page knows before any game is open: the bundled games, and the language's words.

use serde_json::{Value as Json, json};

use crate::lang::vocabulary::{BUILTINS, keywords};
use crate::starters::{STARTERS, Starter};
use crate::sweep::{SECTIONS, SETTINGS};

pub fn catalogue() -> Json {
    let functions = BUILTINS
        .iter()
        .map(|builtin| json!({ "name": builtin.name, "example": builtin.example, "words": builtin.words }));
    json!({
        "games": STARTERS.iter().map(game).collect::<Vec<_>>(),
        "vocabulary": {
            "keywords": keywords().collect::<Vec<_>>(),
            "functions": functions.collect::<Vec<_>>(),
            "settings": SETTINGS.as_slice(),
            "sections": SECTIONS.as_slice(),
        },
    })
}

fn game(starter: &Starter) -> Json {
    let files = starter.copies(true).expect("the bundled rules load");
    let with_ending = |ending: &'static str| files.iter().filter(move |(path, _)| path.ends_with(ending));
    let sweep = |(path, text): &(String, String)| json!({ "path": path, "title": title(text).unwrap_or(path.clone()) });
    json!({
        "name": starter.name,
        "about": with_ending(".rules").next().map(|(_, text)| opening_comment(text)).unwrap_or_default(),
        "sweeps": with_ending(".toml").map(sweep).collect::<Vec<_>>(),
        "files": files.iter().map(|(path, text)| json!({ "path": path, "text": text })).collect::<Vec<_>>(),
    })
}

fn title(sweep: &str) -> Option<String> {
    Some(toml::de::DeTable::parse(sweep).ok()?.get_ref().get("title")?.get_ref().as_str()?.to_owned())
}

/// Its first paragraph.
fn opening_comment(rules: &str) -> String {
    rules.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ")
}

//! What the page's workers call, in WebAssembly. Answers are JSON, whose types are in `web/script/types.d.ts`.

mod catalogue;
mod inspection;
mod parts;
mod rolls;
mod sheet;

use std::path::Path;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::lang::Memory;
use crate::run::{DELEGATE, Watch};
use crate::workbench::{Request, Subject, Workbench};

#[wasm_bindgen]
extern "C" {
    /// Hands the page an update of the workbench.
    #[wasm_bindgen(js_namespace = oddsmithHost, js_name = sendUpdate)]
    fn send_update(line: &str);
    /// A panic is followed by a trap, which by itself cannot be told from a lack of memory.
    #[wasm_bindgen(js_namespace = oddsmithHost, js_name = notePanic)]
    fn note_panic(message: &str);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
    DELEGATE.get_or_init(|| parts::play);
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Memory);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path, bytes);
    }
}

#[wasm_bindgen]
pub fn catalogue() -> String {
    catalogue::catalogue().to_string()
}

#[wasm_bindgen]
pub fn rolls(text: &str, is_at_least: bool, width: u32) -> String {
    rolls::side_by_side(text, is_at_least, width).to_string()
}

#[wasm_bindgen]
pub fn inspect(files: &Files, path: &str) -> String {
    inspection::inspect(&files.0, Path::new(path)).to_string()
}

/// HTML.
#[wasm_bindgen]
pub fn sheet(path: &str, bytes: &[u8], name: Option<String>) -> String {
    sheet::preview(path, bytes, name.as_deref()).into_string()
}

#[wasm_bindgen(js_name = Workbench)]
#[derive(Default)]
pub struct PageWorkbench(Workbench);

#[wasm_bindgen(js_class = Workbench)]
impl PageWorkbench {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Hands in an earlier version of the files. One with a mistake is left out, and the workbench says so.
    pub fn keep(&self, files: &Files, path: &str, contest: Option<String>) {
        let _ = self.0.keep(&files.0, &subject(path, contest));
    }

    pub fn holds(&self, version: &str) -> bool {
        self.0.holds(version)
    }

    /// Sends the updates of a request, and gives how it ended. `query` is a list of pairs.
    pub fn answer(
        &self,
        files: &Files,
        path: &str,
        contest: Option<String>,
        kind: &str,
        query: &str,
        plan: &str,
    ) -> String {
        let query: Vec<(String, String)> = serde_json::from_str(query).expect("the page sends pairs");
        let plan = serde_json::from_str(plan).expect("the page sends a plan");
        // A mistake in the files comes as an update.
        let _ = self.0.read(&files.0, &subject(path, contest));
        let ending = parts::attempt(plan, || {
            // It fails only when `parts` stops it, and then the ending says why.
            let _ =
                self.0.answer(&Request { kind, query: &query, send: &parts::send, watch: Watch::default() });
        });
        serde_json::to_string(&ending).expect("an ending has only text keys")
    }
}

fn subject(path: &str, contest: Option<String>) -> Subject {
    Subject { path: path.into(), contest, ..Subject::default() }
}

//! The ways to keep a state: texts to copy, and files to download.

use std::rc::Rc;

use super::address::Address;
use super::files::Files;
use super::scene::{Form, Scene};
use super::slice::Slice;
use super::update::{File, Stage, Update};
use super::{Request, full_grid, panes, sweep_text};
use crate::error::Result;
use crate::format::shell_word;
use crate::report::{Report, write_csv};
use crate::results::Results;
use crate::sweep::set_option;

pub struct Texts {
    /// `--set a=1 --set "b=2 mi"`, the command line's own included.
    pub flags: String,
    /// The command whose numbers are the page's.
    pub command: String,
    /// The whole sweep file with the changes, or why none could be written that loads.
    pub sweep: Result<String>,
}

pub fn texts(files: &Files, request: &Request<'_>) -> Result<()> {
    let (form, slice) = as_plotted(files, request)?;
    let edited = form.edited();
    let changes = edited.version.subject.overrides.set.iter().chain(&edited.changes);
    let texts = Texts {
        flags: changes.map(|(name, text)| set_option(name, text)).collect::<Vec<_>>().join(" "),
        command: command(&form, &slice)?,
        sweep: sweep_text::with_changes(if edited.version.subject.is_rules() {
            &slice
        } else {
            &form.chosen
        }),
    };
    (request.send)(Update::new(Stage::Done, [panes::export(&form, &texts)]));
    Ok(())
}

pub fn report(files: &Files, request: &Request<'_>) -> Result<()> {
    download(files, request, ("html", "text/html"), |results| Ok(Report::of(results)?.html))
}

pub fn csv(files: &Files, request: &Request<'_>) -> Result<()> {
    download(files, request, ("csv", "text/csv"), |results| {
        let mut bytes = Vec::new();
        write_csv(results, &mut bytes).map(|()| String::from_utf8(bytes).expect("CSV is written as UTF-8"))
    })
}

/// The whole sweep as the page plots it, as `write` gives it.
fn download(
    files: &Files,
    request: &Request<'_>,
    (ending, media_type): (&str, &'static str),
    write: fn(&Results) -> Result<String>,
) -> Result<()> {
    let (_, slice) = as_plotted(files, request)?;
    let text = write(&full_grid::results(&slice.edited.version, &slice.exported()?, request)?)?;
    let file = File { name: format!("{}.{ending}", slice.sweep.name()), media_type, text };
    (request.send)(Update { file: Some(file), ..Update::new(Stage::Done, []) });
    Ok(())
}

/// What is kept is passed on, so it must not quietly be of something else than was asked for: this fails on
/// a mistake in the files, and on a change that is left out.
pub fn whole_form(files: &Files, request: &Request<'_>) -> Result<Form> {
    let mut address = Address::read(request.query);
    address.set("pin", None);
    let form = Form::new(&files.present()?, address, request.watch)?;
    match form.edited().refused.first() {
        Some(refused) => Err(refused.error.clone()),
        None => Ok(form),
    }
}

fn as_plotted(files: &Files, request: &Request<'_>) -> Result<(Form, Rc<Slice>)> {
    let form = whole_form(files, request)?;
    Scene::open(files, &form, request.watch).map(|scene| (form, scene.slice))
}

/// `run` for a sweep, and `odds` of the chosen cell for rules that have none.
fn command(form: &Form, slice: &Slice) -> Result<String> {
    let (edited, subject) = (form.edited(), &form.edited().version.subject);
    let path = shell_word(&subject.path.display().to_string());
    let (start, sweep) = if subject.is_rules() {
        let mut changes: indexmap::IndexMap<_, _> = edited.changes.iter().cloned().collect();
        changes.extend(form.chosen.place());
        let contest = shell_word(edited.sweep.contest().name());
        (format!("oddsmith odds {path} {contest}"), edited.version.with(&Vec::from_iter(changes))?)
    } else {
        (format!("oddsmith run {path}"), slice.exported()?)
    };
    Ok([start].into_iter().chain(sweep.options()).collect::<Vec<_>>().join(" "))
}

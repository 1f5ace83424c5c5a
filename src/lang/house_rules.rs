//! `replace`: a declaration that stands in for the one of that name in a used file.

use super::syntax::ast::{File, Name};
use crate::error::{Error, Result, suggest};

/// Takes each replaced declaration out of its file.
pub fn remove_replaced(files: &mut [File]) -> Result<()> {
    // A file comes after all that it uses, so that a house rule may itself be replaced.
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(|&file| files[file].reaches.len());
    for file in order {
        for name in std::mem::take(&mut files[file].replacements) {
            let reaches = files[file].reaches.clone();
            let new = shape(&files[file], &name).expect("`replace` stands before a declaration");
            let Some((used, old)) =
                reaches.iter().find_map(|&used| Some((used, shape(&files[used], &name)?)))
            else {
                return Err(nothing_to_replace(&name, files, file));
            };
            if old != new {
                return Err(Error::at(
                    &name,
                    format!("this is {new}, but the `{}` that it replaces is {old}", name.text()),
                )
                .remedy("declare it in the same way, since the used rules will treat it so"));
            }
            let differs = |other: &Name| other.text() != name.text();
            let File { parameters, functions, tables, decks, players, .. } = &mut files[used];
            parameters.retain(|parameter| differs(&parameter.name));
            functions.retain(|function| differs(&function.name));
            tables.retain(|table| differs(&table.name));
            players.retain(|player| differs(&player.name));
            decks.retain(|deck| differs(&deck.name));
        }
    }
    Ok(())
}

/// Each name that a file declares, with what it is.
fn shapes(file: &File) -> impl Iterator<Item = (&Name, String)> {
    let functions = file.functions.iter().map(|function| {
        let values = function.parameters.len();
        (&function.name, format!("a function of {values} value{}", if values == 1 { "" } else { "s" }))
    });
    functions
        .chain(file.players.iter().map(|player| (&player.name, "a player".to_owned())))
        .chain(file.parameters.iter().map(|parameter| (&parameter.name, "a const or an input".to_owned())))
        .chain(file.tables.iter().map(|table| (&table.name, "a table".to_owned())))
        .chain(file.decks.iter().map(|deck| (&deck.name, "a deck".to_owned())))
}

fn shape(file: &File, name: &Name) -> Option<String> {
    shapes(file).find(|(own, _)| own.text() == name.text()).map(|(_, shape)| shape)
}

fn nothing_to_replace(name: &Name, files: &[File], file: usize) -> Error {
    let others = files.iter().enumerate().filter(|&(other, _)| other != file);
    let mut declared = others.flat_map(|(_, other)| shapes(other).map(|(own, _)| own));
    if let Some(other) = declared.find(|other| other.text() == name.text()) {
        return Error::at(
            name,
            format!("`{}` is declared in {}, which this file does not use", name.text(), other.source().name),
        )
        .remedy("of two house rules for one name, have the one that counts `use` the other's file");
    }
    let known: Vec<_> = files[file]
        .reaches
        .iter()
        .flat_map(|&used| shapes(&files[used]).map(|(own, _)| own.text()))
        .collect();
    let remedy = if known.is_empty() {
        "leave out `replace`, or `use` the file that declares it".to_owned()
    } else {
        suggest(name.text(), known)
    };
    Error::at(name, format!("no used file declares a `{}` to replace", name.text())).remedy(remedy)
}

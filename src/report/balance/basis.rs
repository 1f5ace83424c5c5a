//! What a report rests on: the method, the assumptions, and the rules' values.

use maud::{Html, html};

use crate::analysis::{Answers, Pivot};
use crate::format::{self, counted};
use crate::lang::{Assumption, Role};
use crate::report::page::{pivot, prose};
use crate::report::words;
use crate::results::{ColumnInfo, Description, Origin, ParameterInfo, TableInfo, Totals};

/// Longer lists are cut short, so that no rules file can swell the page.
const MOST_ROWS: usize = 300;

/// It gives names as they are typed, each under the words that `read` has for it.
pub fn basis(answers: &Answers, read: &Description) -> Html {
    let (description, totals) = (answers.results.description(), answers.results.totals());
    let rules = description
        .rules
        .iter()
        .map(|file| format!("{}{}", file.name, if file.bundled { " (bundled)" } else { "" }));
    let of_role = |role| {
        description.parameters.iter().filter(move |parameter| parameter.role == role).collect::<Vec<_>>()
    };
    html! {
        p {
            "The contest " b { (description.contest) } " of " (rules.collect::<Vec<_>>().join(", "))
            @for (at, table) in description.tables.iter().enumerate() { @if at == 0 { ", with" } @else { " and" } " the table " (table.to_string()) }
            ". "
            (prose(&description.contest_doc))
        }
        p {
            (words::method(description, totals))
            @if totals.simulated_cells > 0 {
                " Intervals in charts and in the table are 95%. Answers and findings are held to more: "
                "the chance that any finding rests on noise is under 1%, and so is that for any answer."
            }
        }
        @for caveat in caveats(description, totals, answers.auto_helps_means) { p { (caveat) } }
        p { "To repeat it, with Oddsmith " (description.program_version) ":" }
        pre { (description.command) }
        @if !description.assumptions.is_empty() {
            h3 { "Assumptions" }
            p.note { "Where the game's text is silent, the rules file settles the point. The results depend on it." }
            .scroll { table.full.glossary { tbody {
                @for assumption in description.assumptions.iter().take(MOST_ROWS) {
                    tr {
                        th { (assumption.subject) }
                        td { (assumed(assumption, description)) " " span.faint { "(" (assumption.file) ", line " (assumption.line) ")" } }
                    }
                }
            } } }
            (left_out(description.assumptions.len()))
        }
        (measures(description, read))
        (cases(description))
        (parameters("The situation", &of_role(Role::Input), description, read))
        (parameters("The rules' values", &of_role(Role::Const), description, read))
        @for one in &description.tables { (table(one, read)) }
        details.on-screen { summary { "The sweep file, " (description.sweep.name) } pre { (beginning(&description.sweep.text)) } }
    }
}

/// Where the figures are less than they seem.
fn caveats(description: &Description, totals: &Totals, auto_helps_means: bool) -> Vec<String> {
    let mut caveats = Vec::new();
    for (measure, &cells) in
        description.measures.iter().zip(&totals.rough_means).filter(|&(_, &cells)| cells > 0)
    {
        caveats.push(format!("{} in {}", measure.name, counted(cells, "situation")));
    }
    if !caveats.is_empty() {
        caveats = vec![format!(
            "Some means rest on too few rare events to have an interval: {}.{}",
            caveats.join(", "),
            if auto_helps_means { " --engine auto gives exact odds for some or all of these." } else { "" },
        )];
    }
    for (measure, cells) in
        description.measures.iter().zip(&totals.binned).filter(|(_, cells)| !cells.is_empty())
    {
        let cells = counted(cells.len(), "situation");
        caveats.push(format!(
            "{} takes so many values in {cells} that its percentiles are approximate.",
            measure.name
        ));
    }
    if !totals.imprecise.is_empty() {
        caveats.push(format!(
            "{} stopped short of that precision.",
            counted(totals.imprecise.len(), "situation")
        ));
    }
    if totals.most_unresolved > 0.0 {
        let left = format::number(totals.most_unresolved);
        caveats.push(format!("Endless rolls were followed until a chance of at most {left} was left. A mean, sd or extreme which that could move is not given."));
    }
    caveats
}

/// An assumption about a parameter goes on from what the parameter is.
fn assumed(assumption: &Assumption, description: &Description) -> Html {
    let is_subject = |one: &&ParameterInfo| {
        one.name == assumption.subject && one.assumed.as_ref() == Some(&assumption.text)
    };
    html! {
        @if let Some(parameter) = description.parameters.iter().find(is_subject) { span.faint { (prose(&parameter.doc)) } " " }
        "Assumed: " (prose(&assumption.text))
    }
}

fn measures(description: &Description, read: &Description) -> Html {
    let documented: Vec<_> = description.measures.iter().filter(|measure| !measure.doc.is_empty()).collect();
    html! {
        @if !documented.is_empty() {
            h3 { "Measures" }
            .scroll { table.full.glossary { tbody {
                @for measure in documented.iter().take(MOST_ROWS) { tr { (heading(&measure.name, read)) td { (prose(&measure.doc)) } } }
            } } }
            (left_out(documented.len()))
        }
    }
}

fn cases(description: &Description) -> Html {
    html! {
        @if !description.cases.is_empty() {
            h3 { "Cases" }
            .scroll { table.full.glossary { tbody {
                @for case in description.cases.iter().take(MOST_ROWS) {
                    @let settings: Vec<String> = case.settings.iter().map(|(name, text)| format!("{name} = {text}")).collect();
                    tr { th { (case.name) } td { (settings.join(", ")) } }
                }
            } } }
            (left_out(description.cases.len()))
        }
    }
}

fn parameters(
    title: &str,
    parameters: &[&ParameterInfo],
    description: &Description,
    read: &Description,
) -> Html {
    html! {
        @if !parameters.is_empty() {
            h3 { (title) }
            .scroll { table.full.glossary { tbody {
                @for parameter in parameters.iter().take(MOST_ROWS) {
                    tr {
                        (heading(&parameter.name, read))
                        td.value { (value(parameter, description)) }
                        td.faint { (prose(&parameter.doc)) @if parameter.assumed.is_some() { " " span.tag.bad { "assumed" } } }
                    }
                }
            } } }
            (left_out(parameters.len()))
        }
    }
}

/// The columns that the odds depend on, as the rules have them.
fn table(table: &TableInfo, read: &Description) -> Html {
    /// A longer table is folded away on a screen.
    const UNFOLDED: usize = 30;
    let columns: Vec<&ColumnInfo> = table.columns[1..].iter().filter(|column| column.is_read).collect();
    let row = |(at, name): (usize, &String)| {
        let cells = columns.iter().map(|column| TableInfo::plain(&column.cells[at]).to_owned());
        (vec![read.words_for(name)], cells.collect())
    };
    let shown = Pivot {
        row_axes: vec![read.words_for(&table.columns[0].field)],
        column_axis: None,
        columns: columns.iter().map(|column| read.words_for(&column.field)).collect(),
        rows: table.rows().iter().take(MOST_ROWS).enumerate().map(row).collect(),
        left_out: None,
    };
    let rows = html! { (pivot("", &shown, "")) (left_out(table.rows().len())) };
    html! {
        @if !columns.is_empty() {
            h3 { "The table " code { (table.name) } }
            p.note { "The columns that are read, before any entry is set." }
            @if table.rows().len() > UNFOLDED {
                details.long { summary { (counted(table.rows().len(), "row")) } (rows) }
            } @else { (rows) }
        }
    }
}

fn heading(name: &str, read: &Description) -> Html {
    html! { th { (read.words_for(name)) " " code.typed { (name) } } }
}

/// Goes under a list of so many rows.
fn left_out(rows: usize) -> Html {
    html! { @if rows > MOST_ROWS { p.note { "It shows the first " (MOST_ROWS) " of " (format::count(rows)) "." } } }
}

fn value(parameter: &ParameterInfo, description: &Description) -> Html {
    const LONGEST: usize = 60;
    let axis = description.grid.axis_named(&parameter.name).map(|axis| &description.grid.axes[axis]);
    let text = match axis {
        Some(axis) if axis.count() > 5 => {
            format!("{} … {} ({})", axis.text(0), axis.text(axis.count() - 1), counted(axis.count(), "value"))
        }
        Some(axis) => (0..axis.count()).map(|position| axis.text(position)).collect::<Vec<_>>().join(", "),
        None if parameter.text.len() > LONGEST => {
            format!("{}…", &parameter.text[..parameter.text.floor_char_boundary(LONGEST)])
        }
        None => parameter.text.clone(),
    };
    html! {
        (text) " "
        @match parameter.origin {
            Origin::Default => {}
            Origin::Set => span.tag { "set" },
            Origin::Case => span.tag { "by case" },
            Origin::Axis => span.tag { "axis" },
        }
    }
}

fn beginning(text: &str) -> String {
    const LONGEST: usize = 20_000;
    if text.len() > LONGEST {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST)])
    } else {
        text.to_owned()
    }
}

//! A whole strategy as CSV: a row for each situation that any play can come to.

use std::io::Write;

use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::report::table::spreadsheet::{self, figure};
use crate::strategy::Guide;
use crate::value::Value;

/// With more different options, each row names its own, beside their worths.
const MOST_COLUMNS: usize = 100;

pub fn write_csv(guide: &Guide, mut out: impl Write) -> Result<()> {
    let failed = |error: &dyn std::error::Error| Error::new(format!("cannot write the strategy: {error}"));
    let (decisions, best_play) = (&guide.decisions, &guide.best_play);
    let names: IndexSet<&str> =
        decisions.iter().flat_map(|one| &one.variables).map(|variable| &*variable.name).collect();
    let options: IndexSet<String> =
        decisions.iter().flat_map(|one| &one.options).map(Value::to_string).collect();
    let by_option = options.len() <= MOST_COLUMNS;
    let worths: Vec<String> = if by_option {
        options.iter().map(|option| format!("worth of {option}")).collect()
    } else {
        let longest =
            decisions.iter().flat_map(|one| (0..one.visits.len()).map(|at| one.menu(at).len())).max();
        (1..=longest.unwrap_or(0)).flat_map(|at| [format!("option {at}"), format!("worth {at}")]).collect()
    };
    // The fixed headings have spaces, so no variable has the same.
    let fixed = |names: [&str; 2]| names.map(str::to_owned);
    let head: Vec<String> = (fixed(["who chooses", "chooses at"]).into_iter())
        .chain(names.iter().map(|name| spreadsheet::text(name)))
        .chain(fixed(["times a contest", "best option"]))
        .chain(worths)
        .collect();
    let values =
        decisions.iter().flat_map(|one| &one.variables).flat_map(|variable| variable.values.iter().flatten());
    let is_ascii = head.iter().chain(&options).all(|text| text.is_ascii())
        && guide.contest.players().iter().all(|player| player.name.is_ascii())
        && (0..decisions.len()).all(|at| guide.decision_name(at, &str::to_owned).is_ascii())
        && values.map(Value::to_string).all(|value| value.is_ascii());
    out.write_all(spreadsheet::byte_order_mark(is_ascii)).map_err(|error| failed(&error))?;
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(&head).map_err(|error| failed(&error))?;
    let first_worth = names.len() + 4;
    for decision in decisions {
        let mut row = vec![String::new(); head.len()];
        row[0] = spreadsheet::text(&guide.contest.players()[decision.player].name);
        row[1] = spreadsheet::text(&format!("{}:{}", decision.place.file_name(), decision.place.line()));
        let columns: Vec<usize> =
            decision.variables.iter().filter_map(|one| names.get_index_of(&*one.name)).collect();
        let places: Vec<usize> =
            decision.options.iter().filter_map(|one| options.get_index_of(&one.to_string())).collect();
        // Near the edge of a game that is cut, the worths are those of the cut game.
        let is_known =
            |&at: &usize| !decision.menu(at).is_empty() && (decision.visits[at] > 0.0 || !best_play.is_cut());
        let mut situations: Vec<usize> = (0..decision.visits.len()).filter(is_known).collect();
        for variable in decision.variables.iter().rev() {
            situations.sort_by_key(|&at| variable.codes[at]);
        }
        for situation in situations {
            for (variable, column) in decision.variables.iter().zip(&columns) {
                row[2 + column] = variable.at(situation).map_or(String::new(), field);
            }
            row[first_worth - 2] = figure(Some(decision.visits[situation]));
            row[first_worth - 1] = field(&decision.options[decision.option_taken(situation)]);
            row[first_worth..].fill(String::new());
            for (position, (&option, worth)) in
                decision.menu(situation).iter().zip(decision.worths(best_play, situation)).enumerate()
            {
                let worth = match worth {
                    Some(worth) if worth.is_finite() => figure(Some(worth)),
                    Some(_) => "no bound".to_owned(),
                    None => "may never end".to_owned(),
                };
                if by_option {
                    row[first_worth + places[option as usize]] = worth;
                } else {
                    row[first_worth + 2 * position] = field(&decision.options[option as usize]);
                    row[first_worth + 2 * position + 1] = worth;
                }
            }
            writer.write_record(&row).map_err(|error| failed(&error))?;
        }
    }
    writer.flush().map_err(|error| failed(&error))
}

/// Distances are in miles, as in every table.
fn field(value: &Value) -> String {
    match value {
        Value::Label(label) => spreadsheet::text(label),
        Value::Truth(_) | Value::List(_) => value.to_string(),
        number => figure(number.number()),
    }
}

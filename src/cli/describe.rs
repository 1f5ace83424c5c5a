//! `oddsmith describe`

use std::fmt::Write;

use serde_json::json;

use super::explain::plain;
use super::options::Verbosity;
use super::subject::{load, origin};
use super::{Exit, output};
use crate::error::Result;
use crate::format::{Align, TextTable, count, printable, shell_word};
use crate::lang::{Allowed, BUNDLED, Contest, Parameter, Role, Rules};
use crate::stats::{Metric, metrics_of};
use crate::value::Value;

/// List rule sets, contests, parameters, metrics and assumptions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  oddsmith describe\n  oddsmith describe vasic disrupt")]
pub struct Args {
    /// A bundled rule set or a .rules file
    rules: Option<String>,
    /// One of its contests
    contest: Option<String>,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let (text, json) = match (&args.rules, &args.contest) {
        (Some(rules), Some(contest)) => of_contest(&load(rules)?.contest(contest)?),
        (Some(name), None) => of_rules(name, &load(name)?)?,
        (None, _) => of_bundled()?,
    };
    if args.verbosity.json { output::print_json(&json) } else { output::print(text) }.map(|()| Exit::Fine)
}

/// The same facts for a reader and for a script.
type Described = (String, serde_json::Value);

fn of_bundled() -> Result<Described> {
    let mut table = TextTable::new([Align::Left, Align::Left]);
    let mut sets = Vec::new();
    for (name, _) in BUNDLED {
        let rules = load(name)?;
        let contests = rules.contest_names();
        table.row([
            name,
            &if contests.is_empty() {
                "(a base for other rules to `use`)".to_owned()
            } else {
                contests.join(", ")
            },
        ]);
        sets.push(json!({ "name": name, "contests": contests }));
    }
    let next = "For more: `oddsmith describe vasic`, `oddsmith describe vasic disrupt`, or name your own .rules file.";
    Ok((format!("Bundled rule sets and their contests\n{table}\n{next}\n"), json!({ "bundled": sets })))
}

fn of_rules(name: &str, rules: &Rules) -> Result<Described> {
    let contests =
        rules.contest_names().into_iter().map(|name| rules.contest(name)).collect::<Result<Vec<_>>>()?;
    let mut text = printable(&format!("Rules from {}", origin(rules))) + "\n";
    if let Some(first) = contests.first() {
        let mut table = TextTable::new([Align::Left, Align::Left]);
        for contest in &contests {
            table.row([contest.name(), contest.doc()]);
        }
        let example = printable(&format!("oddsmith describe {} {}", shell_word(name), first.name()));
        let _ = write!(text, "\nContests (`{example}` shows one in full)\n{table}");
    }
    let parameters: Vec<_> = rules.parameters().iter().collect();
    text += &parameter_tables(&parameters);
    let contests: Vec<_> =
        contests.iter().map(|contest| json!({ "name": contest.name(), "doc": contest.doc() })).collect();
    Ok((
        text,
        json!({ "rules": origin(rules), "contests": contests, "parameters": parameters_json(&parameters) }),
    ))
}

fn of_contest(contest: &Contest) -> Described {
    let rules = contest.rules();
    let parameters: Vec<_> = contest.parameters().iter().map(|&id| rules.parameter(id)).collect();
    let metrics = metrics_of(contest.measures());
    let mut text = printable(&format!("{}, from {}", contest.name(), origin(rules))) + "\n";
    if !contest.doc().is_empty() {
        text += &(printable(contest.doc()) + "\n");
    }
    text += &parameter_tables(&parameters);
    for (player, goal) in contest.players().iter().zip(contest.goal().into_iter().cycle()) {
        let (end, goal) =
            (if player.wants_highest { "highest" } else { "lowest" }, &contest.measures()[goal].name);
        let _ = writeln!(text, "  The player {} wants the {end} {goal}.", player.name);
    }

    text += "\nMeasures, each with its metrics\n";
    for (position, measure) in contest.measures().iter().enumerate() {
        let own: Vec<_> = metrics
            .iter()
            .filter(|metric| metric.measure == position)
            .map(|metric| metric.name.as_str())
            .collect();
        let sometimes = if measure.always { "" } else { ", not reached in every contest" };
        let about = format!("{} ({}{sometimes})  {}", measure.name, measure.kind, measure.doc);
        let _ = writeln!(text, "  {}\n      {}", printable(about.trim_end()), printable(&own.join(", ")));
    }
    if !contest.assumptions().is_empty() {
        text += "\nAssumptions, where the source leaves a point open\n";
    }
    for assumed in contest.assumptions() {
        let line =
            format!("† {}: {} ({}, line {})", assumed.subject, assumed.text, assumed.file, assumed.line);
        let _ = writeln!(text, "  {}", printable(&line));
    }
    let json = json!({
        "rules": origin(rules),
        "contest": contest.name(),
        "doc": contest.doc(),
        "parameters": parameters_json(&parameters),
        "measures": contest.measures(),
        "metrics": metrics.iter().flat_map(Metric::columns).collect::<Vec<_>>(),
        "assumptions": contest.assumptions(),
    });
    (text, json)
}

fn parameter_tables(parameters: &[&Parameter]) -> String {
    let mut text = String::new();
    for (role, heading) in
        [(Role::Input, "Inputs: the situation"), (Role::Const, "Consts: the rules' own numbers")]
    {
        let mut own = parameters
            .iter()
            .filter(|parameter| parameter.role == role && parameter.column.is_none())
            .peekable();
        if own.peek().is_none() {
            continue;
        }
        let is_marked = own.clone().any(|parameter| parameter.assumed.is_some());
        let _ = writeln!(text, "\n{heading}{}", if is_marked { " († marks an assumption)" } else { "" });
        let mut table = TextTable::new([Align::Left; 3]);
        for parameter in own {
            let name = format!(
                "{}{} = {}",
                parameter.name,
                if parameter.assumed.is_some() { "†" } else { "" },
                shortened(&parameter.default)
            );
            let (range, choices) = match &parameter.allowed {
                _ if let Some(table) = &parameter.table => (String::new(), format!(" A row of {table}.")),
                Allowed::Any if parameter.is_dice => ("any dice".to_owned(), String::new()),
                Allowed::OneOf(_) => (String::new(), format!(" One of: {}.", parameter.allowed)),
                other => (other.to_string(), String::new()),
            };
            table.row([&name, &range, (parameter.doc.clone() + &choices).trim()]);
        }
        text += &table.to_string();
    }
    text + &tables(parameters)
}

/// Each table that some of the parameters are columns of, with those fields and its rows.
fn tables(parameters: &[&Parameter]) -> String {
    const MOST_ROWS: usize = 30;
    let columns: Vec<_> =
        parameters.iter().filter_map(|&parameter| Some((parameter, parameter.column.as_ref()?))).collect();
    let mut text = String::new();
    for own in columns.chunk_by(|a, b| a.1.table == b.1.table) {
        if text.is_empty() {
            let example = columns.iter().find(|(_, column)| !column.holds_names);
            let example = example
                .map(|(parameter, _)| format!(" (one entry is named as in `{}`)", parameter.entry_name(0)));
            let _ = writeln!(text, "\n{}", printable(&format!("Tables{}", example.unwrap_or_default())));
        }
        let rows = own
            .iter()
            .map(|(_, column)| &column.rows)
            .max_by_key(|rows| rows.len())
            .expect("it has a column");
        let more = if rows.len() > MOST_ROWS {
            format!(" and {} more", count(rows.len() - MOST_ROWS))
        } else {
            String::new()
        };
        let fields: Vec<_> = own.iter().map(|(_, column)| column.field.as_str()).collect();
        let lines = [
            format!("  {}  {}", own[0].1.table, own[0].0.doc),
            format!("      fields: {}", fields.join(", ")),
            format!("      rows: {}{more}", rows[..rows.len().min(MOST_ROWS)].join(", ")),
        ];
        text.extend(lines.map(|line| printable(line.trim_end()) + "\n"));
    }
    text
}

fn shortened(value: &Value) -> String {
    match value {
        Value::List(entries) if value.to_string().len() > 24 => format!("[{} entries]", entries.len()),
        other => other.to_string(),
    }
}

fn parameters_json(parameters: &[&Parameter]) -> serde_json::Value {
    let described = parameters.iter().map(|parameter| {
        let (range, choices) = match &parameter.allowed {
            Allowed::Any => (None, None),
            Allowed::Range(low, high) => (Some([plain(low), plain(high)]), None),
            Allowed::OneOf(choices) => (None, Some(choices.iter().map(plain).collect::<Vec<_>>())),
        };
        json!({
            "name": parameter.name,
            "role": parameter.role,
            "kind": parameter.default.kind(),
            "default": plain(&parameter.default),
            "range": range,
            "choices": choices,
            "is_dice": parameter.is_dice,
            "row_of": parameter.table,
            "column_of": parameter.column.as_ref().map(|column| json!({ "table": column.table, "rows": column.rows })),
            "doc": parameter.doc,
            "assumed": parameter.assumed,
        })
    });
    described.collect()
}

//! A decision's map as a chart.

use crate::chart::{Chart, ChoiceMap, Heatmap, Panel, Plot, Shading, Steps};
use crate::format::{self, Scale};
use crate::strategy::{Guide, MapAxis, Words, shown};
use crate::value::Kind;

/// There is none of a decision without a map, or with more options than colours unless they are numbers.
pub fn chart(guide: &Guide, at: usize, words: Words<'_>) -> Option<Chart> {
    let (decision, map) = (&guide.decisions[at], guide.advice[at].map.as_ref()?);
    let steps = |axis: &MapAxis| {
        let variable = &decision.variables[axis.variable];
        let values = || axis.firsts.iter().map(|&code| variable.values[code as usize].as_ref());
        Steps {
            title: words(&variable.name),
            labels: values().map(|value| value.map_or("–".to_owned(), |value| shown(value, words))).collect(),
            ordered: values().flatten().all(|value| value.number().is_some()),
        }
    };
    let one_row = Steps { title: String::new(), labels: vec![String::new()], ordered: false };
    let (columns, mut rows) = (steps(&map.columns), map.rows.as_ref().map_or(one_row, steps));
    let mut taken: Vec<u32> = map.squares.iter().flatten().copied().collect();
    let number = |option: u32| decision.options[option as usize].number();
    taken.sort_by(|&a, &b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)).then(a.cmp(&b)));
    taken.dedup();
    let plot = if taken.len() <= ChoiceMap::MOST_OPTIONS {
        let options = taken.iter().map(|&option| shown(&decision.options[option as usize], words)).collect();
        let squares =
            map.squares.iter().map(|&square| taken.iter().position(|&option| Some(option) == square));
        Plot::ChoiceMap(ChoiceMap { options, squares: squares.collect(), columns, rows })
    } else {
        number(taken[0])?;
        let data =
            map.squares.chunks(columns.labels.len()).rev().flatten().map(|square| square.and_then(number));
        let panels = vec![Panel { title: String::new(), data: data.collect() }];
        let unit = if decision.options[0].kind() == Kind::Distance { Scale::Miles } else { Scale::Number };
        rows.labels.reverse();
        Plot::Heatmap(Heatmap {
            metric: "Choose".to_owned(),
            unit,
            shading: Shading::Level,
            columns,
            rows,
            panels,
        })
    };
    let is_coarse = [&map.columns].into_iter().chain(&map.rows).any(|axis| axis.is_coarse);
    let coarse = is_coarse.then(|| "A square covers several values, from the one that names it.".to_owned());
    let mixed = (map.agreement < 1.0 - 1e-12).then(|| {
        format!("Where best play varies within a square, it shows the option taken most often, which is right {} of the time.", format::percent(map.agreement))
    });
    let setting = |&(variable, code): &(usize, u32)| {
        let variable = &decision.variables[variable];
        let value =
            variable.values[code as usize].as_ref().map_or("–".to_owned(), |value| shown(value, words));
        format!("{} = {value}", words(&variable.name))
    };
    let held = match &map.held {
        None => Some("Of the situations that best play comes to.".to_owned()),
        Some(held) if held.is_empty() => None,
        Some(held) => Some(format!(
            "With {}, which is most usual.",
            held.iter().map(setting).collect::<Vec<_>>().join(", ")
        )),
    };
    let subtitle = held.into_iter().chain(coarse).chain(mixed).collect::<Vec<_>>().join(" ");
    Some(Chart { title: format!("Best play in {}", guide.decision_name(at, words)), subtitle, plot })
}

//! What matters most: each axis's effect, and exchange rates.

use maud::{Html, html};

use crate::analysis::{Effect, Exchange, Price, PriceList, Study};
use crate::format;
use crate::results::Description;

pub fn matters(description: &Description, study: &Study) -> Html {
    if study.effects.is_empty() || study.headline.extent.is_none() {
        return html! {};
    }
    let largest = study.effects.iter().map(Effect::size).fold(f64::MIN_POSITIVE, f64::max);
    let headline = description.metric_in_a_sentence(description.headline());
    let has_others = study.effects.len() > 1;
    html! {
        p.note {
            "How far each axis moves " (headline) " over the values that were tried"
            @if has_others { ", averaged over the other axes. “At most” is the largest sure gap with them held still" } "."
        }
        .scroll { table.full.effects {
            thead { tr {
                th { "Axis" } th.number { "Effect" } th.bar.spare {} th { "Lowest" } th { "Highest" }
                @if has_others { th.number.spare { "At most" } }
            } }
            tbody { @for effect in &study.effects { (effect_row(study, effect, largest, has_others)) } }
        } }
        @if let Some(exchange) = &study.exchange { (exchange_rates(study, exchange, &headline)) }
    }
}

fn effect_row(study: &Study, effect: &Effect, largest: f64, has_others: bool) -> Html {
    let (dimension, headline) = (&study.space.dimensions[effect.dimension], &study.headline);
    html! {
        tr {
            th {
                (dimension.name())
                @if (1..dimension.lines().len()).contains(&effect.lines) {
                    span.faint { " (over " (format::count(effect.lines)) " of " (format::count(dimension.lines().len())) " combinations)" }
                }
            }
            @if let Some(ends) = effect.swing {
                td.number { (headline.show_gap(effect.size())) }
                td.bar.spare { span style={ "width:" (format!("{:.1}", effect.size() / largest * 100.0)) "%" } {} }
                @for (step, class) in [(ends.0, "lowest"), (ends.1, "highest")] {
                    td class=(class) { (effect.averages[step].show(headline.scale)) span.faint { " at " (dimension.text(step)) } }
                }
            } @else {
                td.number.faint { @if effect.limit() == 0.0 { "none" } @else if effect.limit().is_finite() { "none seen" } @else { "unknown" } }
                td.bar.spare {}
                td.faint colspan="2" { (no_swing(study, effect)) }
            }
            @if has_others { td.number.spare { (effect.most.map_or("–".to_owned(), |most| headline.show_gap(most))) } }
        }
    }
}

fn no_swing(study: &Study, effect: &Effect) -> String {
    let limit = effect.limit();
    let is_everywhere = effect.lines == study.space.dimensions[effect.dimension].lines().len();
    let on_average = match limit {
        _ if limit.is_infinite() => {
            return "Too few situations have an interval to take averages.".to_owned();
        }
        0.0 if effect.most.is_none() && is_everywhere => return "It changes nothing.".to_owned(),
        0.0 => "On average it changes nothing.".to_owned(),
        _ => format!("On average any effect is under {}.", study.headline.show_gap(limit)),
    };
    if effect.most.is_some() { format!("It matters in some situations. {on_average}") } else { on_average }
}

fn exchange_rates(study: &Study, exchange: &Exchange, headline: &str) -> Html {
    let currency = study.space.dimensions[exchange.currency].name();
    html! {
        h3 { "Exchange rates, in points of " (currency) }
        p.note {
            "Values against the usual one, where " (headline) " is "
            (study.headline.scale.show(exchange.level).replace(".0%", "%")) "."
            @if exchange.lists.iter().flat_map(|list| &list.prices).any(|price| price.range.is_some()) {
                " A range in brackets shows how it depends on the other axes."
            }
        }
        @for list in &exchange.lists {
            @let dimension = &study.space.dimensions[list.dimension];
            @let (before, after) = list.prices.split_at(list.prices.partition_point(|price| price.step < list.usual));
            .prices {
                p {
                    (example(study, currency, list))
                    @if list.prices.len() + 1 < dimension.steps() {
                        span.faint { " This prices " (format::count(list.prices.len())) " of the " (format::count(dimension.steps() - 1)) " other values." }
                    }
                }
                dl {
                    @for price in before.iter().map(Some).chain([None]).chain(after.iter().map(Some)) {
                        div.usual[price.is_none()] {
                            dt { (dimension.text(price.map_or(list.usual, |price| price.step))) }
                            dd {
                                (signed(price.map_or(0.0, |price| price.points)))
                                @if let Some(&Price { range: Some((low, high)), .. }) = price {
                                    small { " (" (signed(low)) " to " (signed(high)) ")" }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The nearest change that is worth something, upwards if there is one.
fn example(study: &Study, currency: &str, list: &PriceList) -> Html {
    let dimension = &study.space.dimensions[list.dimension];
    let worth = list.prices.iter().filter(|price| price.points != 0.0);
    let price = worth.min_by_key(|price| (price.step < list.usual, price.step.abs_diff(list.usual)));
    html! {
        @if let Some(price) = price {
            b { (dimension.name()) " = " (dimension.text(price.step)) } " instead of " (dimension.text(list.usual))
            @let points = size(price.points);
            " does about the same as " (points) @if points == "1" { " point " } @else { " points " }
            @if price.points > 0.0 { "more " } @else { "less " } (currency)
            @if price.range.is_some() { ", on average" } "."
        }
    }
}

/// To a tenth, or to one digit if it is less.
fn size(points: f64) -> String {
    let precision = 10_f64.powf(points.abs().max(1e-6).log10().floor().min(-1.0));
    format::number((points.abs() / precision).round() * precision)
}

fn signed(points: f64) -> String {
    match size(points) {
        size if size == "0" => size,
        size => format!("{}{size}", if points < 0.0 { "−" } else { "+" }),
    }
}

//! The chosen cell: its main metrics and the distribution of one measure.

use maud::{Html, html};

use super::form::option;
use super::plots::is_noise;
use super::shown::Shown;
use super::{Pane, change_of};
use crate::format::Scale;
use crate::report::{ChartMaker, Shows, View, figure_in, interval, main_metrics};
use crate::value::Kind;

const MOST_METRICS: usize = 30;

pub fn cell(shown: &Shown, charts: &ChartMaker) -> [Pane; 2] {
    let place = shown.space.with(shown.slice.cell, &[]);
    let roll = shown.address.roll().is_none().then_some("1");
    let cell = html! {
        .top {
            h3 { @if place.is_empty() { "This situation" } @else { "The chosen cell" } (shown.rough_tag()) }
            button.link #show-story type="button" data-change=(change_of("roll", roll)) {
                @if roll.is_some() { "Play one contest" } @else { "Hide the contest" }
            }
        }
        p.note #place { (place.trim_start_matches(" with ")) }
        (distribution(shown, charts))
    };
    [("cell", cell), ("metrics", metrics(shown))]
}

fn metrics(shown: &Shown) -> Html {
    let (description, cell) = (&shown.slice.description, shown.slice.cell);
    let mut metrics = main_metrics(description);
    metrics.truncate(MOST_METRICS);
    metrics.sort_unstable();
    let is_simulated =
        metrics.iter().filter_map(|&index| shown.now.estimate(cell, index)).any(|one| !one.is_exact());
    html! {
        .scroll { table.figures.full {
            thead { tr {
                th.words { "Metric" } th { "Value" }
                @if shown.compares() { th { "Since the pin" } } @else if is_simulated { th { "95% interval" } }
            } }
            tbody {
                @for index in metrics {
                    @let (metric, estimate) = (&description.metrics[index], shown.now.estimate(cell, index));
                    tr aria-current=[(index == description.questions.headline).then_some("true")] {
                        th { button type="button" title="Plot it" data-change=(change_of("metric", Some(&metric.name))) { (metric.name) } }
                        td { (figure_in(&shown.now.odds()[&cell].row, &description.metrics, index)) }
                        @if shown.compares() {
                            (since_pin(shown, index, metric.scale))
                        } @else if is_simulated {
                            td.faint { (estimate.map(|one| interval(one, metric.scale)).unwrap_or_default()) }
                        }
                    }
                }
            }
        } }
    }
}

fn since_pin(shown: &Shown, metric: usize, scale: Scale) -> Html {
    html! {
        @match shown.difference(shown.slice.cell, metric) {
            None => td.faint { "–" },
            Some(difference) if is_noise(difference) => td.faint { "within noise" },
            Some(difference) if difference.value == 0.0 => td.faint { "same" },
            Some(difference) => td.rose[difference.value > 0.0].fell[difference.value < 0.0] {
                (scale.show_change(difference.value)) @if difference.interval.is_none() { " ?" }
            },
        }
    }
}

/// Of the measure that was picked; or else the plotted one if it is an amount, or a distance, or any amount.
fn distribution(shown: &Shown, charts: &ChartMaker) -> Html {
    let (description, cell) = (&shown.slice.description, shown.slice.cell);
    let (measures, plotted) = (&description.measures, description.headline().measure);
    let is_amount = |index: usize| Scale::of(measures[index].kind) != Scale::Rate;
    let rank = |&index: &usize| {
        let is_picked = Some(&*measures[index].name) == shown.address.get("measure");
        (!is_picked, !is_amount(index), index != plotted, measures[index].kind != Kind::Distance)
    };
    let index = (0..measures.len()).min_by_key(rank).unwrap_or(plotted);
    let (measure, bars) = (&measures[index], &charts.histograms[&cell][index]);
    let shows = if is_amount(index) { Shows::Distribution(index) } else { Shows::Outcomes(index) };
    html! {
        label.measure {
            "The distribution of "
            select #measure data-key="measure" { @for other in measures { (option(&other.name, &measure.name)) } }
        }
        #distribution {
            @match (charts.figure(&View::of(shows, cell)), bars.first()) {
                (Some(figure), _) => .chart role="img" aria-label=(figure.chart.title) title=(figure.chart.plot.how_to_read()) {
                    (Html::from_already_escaped(figure.chart.plot.draw(shown.room.cell).svg()))
                },
                (None, Some(only)) => p.empty { "It is always " (Scale::of(measure.kind).show(only.value)) " here." },
                (None, None) => p.empty { "No contest here reached it." },
            }
        }
    }
}

//! The heatmap, whose squares choose a cell, and the curves. Both are the report's own, until a pin
//! turns them into differences.

use maud::{Html, html};

use super::shown::Shown;
use super::{Pane, change, change_of};
use crate::chart::{Area, Chart, Curves, Drawing, Heatmap, Panel, Plot, Series, Shading, Steps};
use crate::lang::Role;
use crate::report::{ChartMaker, View, metric_title, point, prose};
use crate::results::Origin;
use crate::stats::{Difference, Estimate};

const MOST_OFFERS: usize = 8;

pub fn plots(shown: &Shown, charts: &ChartMaker) -> [Pane; 2] {
    let [over_both, along_one] = shown.views;
    let width = shown.room.charts;
    let curves = charts.figure(along_one).map(|figure| figure.chart);
    let heatmap = match over_both.across {
        Some(_) => charts.figure(over_both).map(|figure| figure.chart),
        None => curves.as_ref().and_then(|chart| one_row_heatmap(chart, charts.shading(along_one))),
    };
    let Some(mut heatmap) = heatmap else {
        let instead = match over_both.along {
            Some(_) => {
                html! { p.empty { b { (charts.description.headline().name) } " has no value in these cells." } }
            }
            None => lone_value(shown),
        };
        return [("heatmap", html! { (instead) (left_out(shown)) }), ("curves", html! {})];
    };
    let shows_change = shown.compares_plotted() && !shown.address.shows_values();
    if shows_change {
        subtract_pin(shown, &mut heatmap);
    } else if shown.compares() && !shown.compares_plotted() {
        heatmap.subtitle += " The pinned rules have no such metric, so these are values and not changes.";
    }
    let drawing = heatmap.plot.draw(width);
    let curves = curves.map(|mut chart| {
        if shown.compares_plotted() {
            set_against_pin(shown, &mut chart);
        }
        shown.figure(&chart, &chart.plot.draw(width), &html! {})
    });
    let squares = squares(shown, &drawing, shows_change);
    let heatmap = html! { (shown.figure(&heatmap, &drawing, &squares)) (left_out(shown)) };
    [("heatmap", heatmap), ("curves", curves.unwrap_or_default())]
}

/// The values of plotted settings that could not be played.
fn left_out(shown: &Shown) -> Html {
    html! {
        @for axis in shown.added {
            @if let Some((first, error)) = axis.left_out.first() {
                @let values: Vec<String> = axis.left_out.iter().map(|(value, _)| value.to_string()).collect();
                p.note {
                    "Left out, as the rules cannot be played there: " (axis.parameter.name) " = " (values.join(", "))
                    ". At " (first) ": " (prose(error.cause())) "."
                }
            }
        }
    }
}

/// With no axis, the one figure that there is.
fn lone_value(shown: &Shown) -> Html {
    let Shown { slice, .. } = shown;
    let (description, index) = (&slice.description, slice.description.questions.headline);
    let (metric, value) =
        (description.headline(), shown.now.estimate(slice.cell, index).map(|one| one.value()));
    let show = |value: Option<f64>| value.map_or("no value".to_owned(), |value| metric.scale.show(value));
    let mut offers: Vec<_> =
        description.parameters.iter().filter(|one| slice.edited.plottable(&one.name).is_ok()).collect();
    offers.sort_by_key(|parameter| (parameter.origin == Origin::Default, parameter.role == Role::Const));
    html! {
        h3 { (metric_title(description, metric)) (shown.rough_tag()) }
        p.lone data-value=[value] {
            (show(value))
            @if shown.compares_plotted() { small { " was " (show(shown.then(slice.cell, index).map(|one| one.value()))) } }
        }
        @if !offers.is_empty() {
            p.chips {
                span.faint { "Plot it along" }
                @for offer in offers.iter().take(MOST_OFFERS) {
                    button.button type="button" data-then="x"
                        data-change=(change_of("x", Some(&offer.name))) { (offer.name) }
                }
            }
        }
    }
}

/// A lone curve as a heatmap of one row, so that its cells too can be read and chosen.
fn one_row_heatmap(chart: &Chart, shading: Shading) -> Option<Chart> {
    let Plot::Curves(Curves { metric, unit, steps, panels, .. }) = &chart.plot else { return None };
    let data = panels.first()?.data.first()?.points.iter().map(|point| Some(point.as_ref()?.value)).collect();
    let heatmap = Heatmap {
        metric: metric.clone(),
        unit: *unit,
        shading,
        columns: steps.clone(),
        rows: Steps { title: String::new(), labels: vec![String::new()], ordered: false },
        panels: vec![Panel { title: String::new(), data }],
    };
    Some(Chart { plot: Plot::Heatmap(heatmap), title: chart.title.clone(), subtitle: chart.subtitle.clone() })
}

/// The heatmap's cells, row by row.
fn rows(shown: &Shown) -> Vec<Vec<usize>> {
    let View { along, across, through, .. } = &shown.views[0];
    let firsts = across.as_ref().map_or(vec![*through], |cut| cut.cells(shown.space, *through));
    let row = |first| along.as_ref().map_or(vec![first], |cut| cut.cells(shown.space, first));
    firsts.into_iter().map(row).collect()
}

/// Whether sampling error could be all that there is to it.
pub fn is_noise(difference: Difference) -> bool {
    difference.interval.is_some() && difference.sign().is_none()
}

fn subtract_pin(shown: &Shown, chart: &mut Chart) {
    let Plot::Heatmap(heatmap) = &mut chart.plot else { return };
    let metric = shown.slice.description.questions.headline;
    let differences: Vec<_> =
        rows(shown).concat().into_iter().map(|cell| shown.difference(cell, metric)).collect();
    let drawn = |difference: Difference| if is_noise(difference) { 0.0 } else { difference.value };
    heatmap.panels[0].data = differences.iter().map(|difference| difference.map(drawn)).collect();
    heatmap.shading = Shading::Diverging;
    chart.title = format!("The change in {} since the pin", heatmap.metric);
    "change".clone_into(&mut heatmap.metric);
    if differences.iter().flatten().copied().any(is_noise) {
        chart.subtitle += " A change within sampling error shows as 0.";
    }
    if differences.iter().flatten().any(|difference| difference.interval.is_none()) {
        chart.subtitle += " Some of these values have no interval, so their changes may be noise.";
    }
}

/// Twice as many curves could not be read, so only the one through the chosen cell stays.
fn set_against_pin(shown: &Shown, chart: &mut Chart) {
    let (Plot::Curves(curves), Some(along)) = (&mut chart.plot, &shown.views[1].along) else { return };
    let Shown { slice, space, .. } = shown;
    let (cells, metric) = (along.cells(space, slice.cell), slice.description.questions.headline);
    let series = |name: &str, estimate: &dyn Fn(usize) -> Option<Estimate>| Series {
        name: name.to_owned(),
        points: cells.iter().map(|&cell| estimate(cell).map(point)).collect(),
    };
    curves.panels[0].data = vec![
        series("now", &|cell| shown.now.estimate(cell, metric)),
        series("pinned", &|cell| shown.then(cell, metric)),
    ];
    curves.legend.clear();
    chart.title = format!("Now and as pinned, by {}", curves.steps.title);
    chart.subtitle =
        format!("The line through the chosen cell{}.", space.with(slice.cell, &slice.plotted[..1]));
}

/// A button over each square. Only the chosen one is a tab stop, and the arrow keys reach the rest.
fn squares(shown: &Shown, drawing: &Drawing, shows_change: bool) -> Html {
    let (slice, rows) = (shown.slice, rows(shown));
    let (metric, scale) = (slice.description.questions.headline, slice.description.headline().scale);
    let (seed, (width, height)) = (shown.address.roll().unwrap_or(1).to_string(), drawing.size());
    let place = |Area { x, y, width: across, height: down }| {
        let [x, across] = [x, across].map(|length| length * 100.0 / f64::from(width));
        let [y, down] = [y, down].map(|length| length * 100.0 / f64::from(height));
        format!("left:{x:.2}%;top:{y:.2}%;width:{across:.2}%;height:{down:.2}%")
    };
    // A wide heatmap is drawn in pieces, and the arrow keys count row by row.
    let mut spots = Vec::from_iter(&drawing.spots);
    spots.sort_by_key(|spot| (spot.row, spot.column));
    html! {
        .squares role="radiogroup" aria-label="The chosen cell" data-columns=(rows[0].len()) {
            @for spot in spots {
                @let cell = rows[spot.row][spot.column];
                @let texts: Vec<_> = slice.plotted.iter().map(|&axis| (&slice.axis(axis).name, slice.text(cell, axis))).collect();
                @let name = texts.iter().map(|(name, text)| format!("{name} = {text}")).collect::<Vec<_>>().join(", ");
                @let parts = texts.iter().map(|(name, text)| (format!("value.{name}"), Some(&**text)));
                @let value = shown.now.estimate(cell, metric).map(|estimate| estimate.value());
                @let difference = shown.difference(cell, metric).filter(|&one| shows_change && !is_noise(one));
                button type="button" role="radio" style=(place(spot.area)) aria-checked=(cell == slice.cell)
                    tabindex=(if cell == slice.cell { 0 } else { -1 }) data-value=[value]
                    data-change=(change(parts.chain([("roll".to_owned(), Some(&*seed))])))
                    title={
                        (name) ": " (value.map_or("no value".to_owned(), |value| scale.show(value)))
                        @if let Some(difference) = difference { " (" (scale.show_change(difference.value)) ")" }
                    } {}
            }
        }
    }
}

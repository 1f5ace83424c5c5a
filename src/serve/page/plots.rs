//! The heatmap, whose squares choose a cell, and the curves. Both are the report's own, until a pin
//! turns them into differences.

use maud::{Markup, html};

use super::picture::Picture;
use super::{Pane, change};
use crate::chart::{Area, Chart, Curves, Drawing, Heatmap, Panel, Plot, Series, Shading, Steps, WIDE};
use crate::lang::Role;
use crate::report::{Easel, View, metric_title, point};
use crate::results::Origin;
use crate::stats::{Difference, Estimate};

const MOST_OFFERS: usize = 8;

pub fn plots(picture: &Picture, easel: &Easel) -> [Pane; 2] {
    let [over_both, along_one] = picture.views;
    let width = picture.wish.width.unwrap_or(WIDE);
    let curves = easel.figure(along_one).map(|figure| figure.chart);
    let heatmap = match over_both.across {
        Some(_) => easel.figure(over_both).map(|figure| figure.chart),
        None => curves.as_ref().and_then(|chart| strip(chart, easel.shading(along_one))),
    };
    let Some(mut heatmap) = heatmap else {
        let instead = match over_both.along {
            Some(_) => {
                html! { p.empty { "No contest in these cells reached " b { (easel.description.headline().name) } "." } }
            }
            None => lone_value(picture),
        };
        return [("heatmap", instead), ("curves", html! {})];
    };
    let shows_change = picture.compares() && !picture.wish.shows_values;
    if shows_change {
        subtract_pin(picture, &mut heatmap);
    }
    let drawing = heatmap.plot.draw(width);
    let curves = curves.map(|mut chart| {
        if picture.compares() {
            set_against_pin(picture, &mut chart);
        }
        picture.figure(&chart, &chart.plot.draw(width), &html! {})
    });
    let squares = squares(picture, &drawing, shows_change);
    [("heatmap", picture.figure(&heatmap, &drawing, &squares)), ("curves", curves.unwrap_or_default())]
}

/// With no axis, the one figure that there is.
fn lone_value(picture: &Picture) -> Markup {
    let Picture { scene, .. } = picture;
    let (description, index) = (&scene.description, scene.description.questions.headline);
    let (metric, value) =
        (description.headline(), picture.now.estimate(scene.cell, index).map(|one| one.value()));
    let show = |value: Option<f64>| value.map_or("not reached".to_owned(), |value| metric.scale.show(value));
    let mut offers: Vec<_> =
        description.parameters.iter().filter(|one| scene.edited.spreadable(&one.name).is_some()).collect();
    offers.sort_by_key(|parameter| (parameter.origin == Origin::Default, parameter.role == Role::Const));
    html! {
        h3 { (metric_title(description, metric)) (picture.rough_tag()) }
        p.lone data-value=[value] {
            (show(value))
            @if picture.compares() { small { " was " (show(picture.then(scene.cell, index).map(|one| one.value()))) } }
        }
        @if !offers.is_empty() {
            p.chips {
                span.faint { "Plot it along" }
                @for offer in offers.iter().take(MOST_OFFERS) {
                    button.button type="button" data-then="x"
                        data-change=(change([("x".to_owned(), Some(&*offer.name)), ("y".to_owned(), Some(""))])) { (offer.name) }
                }
            }
        }
    }
}

/// A lone curve as a heatmap of one row, so that its cells too can be read and chosen.
fn strip(chart: &Chart, shading: Shading) -> Option<Chart> {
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
fn rows(picture: &Picture) -> Vec<Vec<usize>> {
    let View { along, across, through, .. } = &picture.views[0];
    let firsts = across.as_ref().map_or(vec![*through], |cut| cut.cells(picture.space, *through));
    let row = |first| along.as_ref().map_or(vec![first], |cut| cut.cells(picture.space, first));
    firsts.into_iter().map(row).collect()
}

/// Whether sampling error could be all that there is to it.
pub fn is_noise(difference: Difference) -> bool {
    difference.interval.is_some() && difference.sign().is_none()
}

fn subtract_pin(picture: &Picture, chart: &mut Chart) {
    let Plot::Heatmap(heatmap) = &mut chart.plot else { return };
    let metric = picture.scene.description.questions.headline;
    let differences: Vec<_> =
        rows(picture).concat().into_iter().map(|cell| picture.difference(cell, metric)).collect();
    let shown = |difference: Difference| if is_noise(difference) { 0.0 } else { difference.value };
    heatmap.panels[0].data = differences.iter().map(|difference| difference.map(shown)).collect();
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
fn set_against_pin(picture: &Picture, chart: &mut Chart) {
    let (Plot::Curves(curves), Some(along)) = (&mut chart.plot, &picture.views[1].along) else { return };
    let Picture { scene, space, .. } = picture;
    let (cells, metric) = (along.cells(space, scene.cell), scene.description.questions.headline);
    let series = |name: &str, estimate: &dyn Fn(usize) -> Option<Estimate>| Series {
        name: name.to_owned(),
        points: cells.iter().map(|&cell| estimate(cell).map(point)).collect(),
    };
    curves.panels[0].data = vec![
        series("now", &|cell| picture.now.estimate(cell, metric)),
        series("pinned", &|cell| picture.then(cell, metric)),
    ];
    curves.legend.clear();
    chart.title = format!("Now and as pinned, by {}", curves.steps.title);
    chart.subtitle =
        format!("The line through the chosen cell{}.", space.with(scene.cell, &scene.plotted[..1]));
}

/// A button over each square. Only the chosen one is a tab stop, and the arrow keys reach the rest.
fn squares(picture: &Picture, drawing: &Drawing, shows_change: bool) -> Markup {
    let (scene, rows) = (picture.scene, rows(picture));
    let (metric, scale) = (scene.description.questions.headline, scene.description.headline().scale);
    let (width, height) = drawing.size();
    let place = |Area { x, y, width: across, height: down }| {
        let [x, across] = [x, across].map(|length| length * 100.0 / f64::from(width));
        let [y, down] = [y, down].map(|length| length * 100.0 / f64::from(height));
        format!("left:{x:.2}%;top:{y:.2}%;width:{across:.2}%;height:{down:.2}%")
    };
    html! {
        .squares role="radiogroup" aria-label="The chosen cell" data-columns=(rows[0].len()) {
            @for spot in &drawing.spots {
                @let cell = rows[spot.row][spot.column];
                @let texts: Vec<_> = scene.plotted.iter().map(|&axis| (&scene.axis(axis).name, scene.text(cell, axis))).collect();
                @let name = texts.iter().map(|(name, text)| format!("{name} = {text}")).collect::<Vec<_>>().join(", ");
                @let parts = texts.iter().map(|(name, text)| (format!("at.{name}"), Some(&**text)));
                @let value = picture.now.estimate(cell, metric).map(|estimate| estimate.value());
                @let difference = picture.difference(cell, metric).filter(|&one| shows_change && !is_noise(one));
                button type="button" role="radio" style=(place(spot.area)) aria-checked=(cell == scene.cell)
                    tabindex=(if cell == scene.cell { 0 } else { -1 }) data-value=[value]
                    data-change=(change(parts.chain([("roll".to_owned(), Some("1"))])))
                    title={
                        (name) ": " (value.map_or("not reached".to_owned(), |value| scale.show(value)))
                        @if let Some(difference) = difference { " (" (scale.show_change(difference.value)) ")" }
                    } {}
            }
        }
    }
}

//! The charts of a ranking.

use std::cmp::Ordering;

use super::charts::Figure;
use super::views::file_name;
use super::words::metric_title;
use crate::analysis::{MOST_NAMES, Matchup, Pricing, Ranking, Space};
use crate::chart::{Chart, Dot, Heatmap, Panel, Plot, Point, Scatter, Shading, Steps, TierList, TierRow};
use crate::format::count;
use crate::results::Description;

/// The tier list, and then any matrix and any chart of costs. `name` is the ranking's as it is typed.
pub fn ranking_figures(ranking: &Ranking, description: &Description, name: &str) -> Vec<Figure> {
    let charts = [
        ("ranking", tier_list(ranking, description)),
        ("matchup", ranking.matchup.as_ref().and_then(|matchup| matrix(ranking, description, matchup))),
        ("costs", ranking.pricing.as_ref().and_then(|pricing| costs(ranking, description, pricing))),
    ];
    charts
        .into_iter()
        .filter_map(|(kind, chart)| Some(Figure { name: file_name(&[kind, name]), chart: chart? }))
        .collect()
}

/// The one of a ranking's figures that shows the headline in every cell, if any does.
pub fn of_every_cell<'a>(
    ranking: &Ranking,
    description: &Description,
    figures: &'a [Figure],
) -> Option<&'a Figure> {
    let shows_all = |figure: &&Figure| match &figure.chart.plot {
        Plot::TierList(list) => list.rows.len() == description.grid.cells(),
        Plot::Heatmap(matrix) => matrix.panels[0].data.len() == description.grid.cells(),
        _ => false,
    };
    // Along numbers, a curve shows what a sorted chart does not.
    let has_names = !Space::of(description).dimensions.iter().any(|dimension| dimension.ordered);
    figures
        .iter()
        .find(shows_all)
        .filter(|_| has_names && ranking.metric(description) == description.headline())
}

fn tier_list(ranking: &Ranking, description: &Description) -> Option<Chart> {
    let (metric, axis) =
        (ranking.metric(description), &description.grid.axes[ranking.question(description).of]);
    let row = |at: usize| {
        let option = &ranking.options[at];
        Some(TierRow {
            label: ranking.text(description, at),
            tier: option.tier?.number,
            point: Point {
                value: option.score.value,
                interval: option.interval.map(|ends| (ends.low, ends.high)),
            },
            figure: option.show(metric.scale),
            is_dominated: ranking.is_outclassed(at),
        })
    };
    let rows: Vec<TierRow> = ranking.ends(TierList::MOST_ROWS).filter_map(row).collect();
    let mut subtitle = description.plain(&ranking.introduction(description));
    if rows.len() < ranking.options.len() {
        subtitle += &format!(
            " It shows {} of the {}: the best and the worst that have a score.",
            rows.len(),
            count(ranking.options.len())
        );
    }
    (!rows.is_empty()).then(|| Chart {
        title: format!("{}, by {}", metric_title(description, metric), axis.name),
        subtitle,
        plot: Plot::TierList(TierList {
            ties: ranking.tiers_note(),
            metric: metric.name.clone(),
            unit: metric.scale,
            rows,
        }),
    })
}

fn matrix(ranking: &Ranking, description: &Description, matchup: &Matchup) -> Option<Chart> {
    let (rank, metric, all) =
        (ranking.question(description), ranking.metric(description), ranking.options.len());
    let shown = all.min(MOST_NAMES);
    let [rows, columns] = [rank.of, rank.against?].map(|axis| Steps {
        title: description.grid.axes[axis].name.clone(),
        labels: (0..shown).map(|at| ranking.text(description, at)).collect(),
        ordered: false,
    });
    let data =
        matchup.matrix[..shown].iter().flat_map(|row| &row[..shown]).map(|one| one.charted(metric.scale));
    let mut subtitle = "Both are sorted from the best down.".to_owned();
    if ranking.situations > all {
        subtitle += " Each square is an average over the other axes.";
    }
    if shown < all {
        subtitle += &format!(" It shows the best {shown} of {}.", count(all));
    }
    Some(Chart {
        title: format!(
            "{}, for each {} against each {}",
            metric_title(description, metric),
            rows.title,
            columns.title
        ),
        subtitle,
        plot: Plot::Heatmap(Heatmap {
            metric: metric.name.clone(),
            unit: metric.scale,
            shading: Shading::Matchup,
            columns,
            rows,
            panels: vec![Panel { title: String::new(), data: data.collect() }],
        }),
    })
}

fn costs(ranking: &Ranking, description: &Description, pricing: &Pricing) -> Option<Chart> {
    const TREND_STEPS: u16 = 120;
    let (metric, cost) =
        (ranking.metric(description), &ranking.question(description).costs.as_ref()?.formula);
    let off: Vec<usize> = [Ordering::Greater, Ordering::Less]
        .into_iter()
        .flat_map(|side| pricing.off_trend(side))
        .map(|(at, _)| at)
        .collect();
    let dot = |at: usize| {
        let place = (pricing.costs[at], ranking.options[at].score.known()?);
        Some(Dot { label: ranking.text(description, at), place, stands_out: off.contains(&at) })
    };
    let others = (0..ranking.options.len()).filter(|at| !off.contains(at));
    let dots: Vec<Dot> = off.iter().copied().chain(others).filter_map(dot).collect();
    let least = dots.iter().map(|dot| dot.place.0).reduce(f64::min)?;
    let most = dots.iter().map(|dot| dot.place.0).reduce(f64::max)?;
    // The steps are closest at the cheap end, where a curve bends most.
    let along = (0..=TREND_STEPS)
        .map(|step| least + (most - least) * (f64::from(step) / f64::from(TREND_STEPS)).powi(3));
    let trend = along.filter_map(|cost| Some((cost, pricing.trend?.score_at(cost)))).collect();
    Some(Chart {
        title: format!("{}, against {cost}", metric_title(description, metric)),
        subtitle: String::new(),
        plot: Plot::Scatter(Scatter {
            cost: cost.clone(),
            metric: metric.name.clone(),
            unit: metric.scale,
            dots,
            trend,
        }),
    })
}

//! How the answers to a sweep's questions differ between two runs.

use super::pivot::Pivot;
use super::short_table::MOST_ROWS;
use super::wording::so_many;
use super::{Answers, Found, Ranking};
use crate::format::count;
use crate::results::Description;
use crate::sweep::combinations;

/// One question that both runs ask.
pub struct MovedAnswers {
    pub name: String,
    pub summary: String,
    /// The answers that surely moved.
    pub table: Pivot,
}

type TableRow = (Vec<String>, Vec<String>);

impl MovedAnswers {
    /// Each run's answers come with the description in whose words they are to be given.
    pub fn all_between(before: (&Answers, &Description), after: (&Answers, &Description)) -> Vec<Self> {
        let ((earlier, then), (later, now)) = (before, after);
        let rankings = later.rankings.iter().filter_map(|ranking| {
            let is_same = |other: &&Ranking| {
                other.question(then).name == ranking.question(now).name
                    && other.metric(then).name == ranking.metric(now).name
            };
            Some(Self::of_ranking((earlier.rankings.iter().find(is_same)?, then), (ranking, now)))
        });
        let finds = later.finds.iter().filter_map(|found| {
            let is_same = |other: &&Found| {
                other.name(then) == found.name(now) && other.question(then) == found.question(now)
            };
            Self::of_find((earlier.finds.iter().find(is_same)?, then), (found, now))
        });
        rankings.chain(finds).collect()
    }

    fn of_ranking((earlier, then): (&Ranking, &Description), (later, now): (&Ranking, &Description)) -> Self {
        let texts: Vec<String> = (0..earlier.options.len()).map(|at| earlier.text(then, at)).collect();
        let (scale, mut shared, mut rows) = (later.metric(now).scale, 0, Vec::new());
        for (at, after) in later.options.iter().enumerate() {
            let text = later.text(now, at);
            let Some(before) = texts.iter().position(|own| *own == text).map(|at| &earlier.options[at])
            else {
                continue;
            };
            let Some((from, to)) = before.tier.zip(after.tier) else { continue };
            shared += 1;
            if after.score.exceeds(before.score) || before.score.exceeds(after.score) {
                let entries = [count(from.place), count(to.place), before.show(scale), after.show(scale)];
                rows.push((vec![text], entries.into()));
            }
        }
        let summary = match rows.len() {
            0 => "No option's score is shown to have moved.".to_owned(),
            some => format!("The score moved for {} options.", so_many(some, shared)),
        };
        let axis = now.grid.axes[later.question(now).of].name.clone();
        let table = table(vec![axis], &["place before", "place after", "score before", "score after"], rows);
        Self { name: later.question(now).name.clone(), summary, table }
    }

    /// `None` if the runs answer it for other axes.
    fn of_find(
        (earlier, then): (&Found, &Description),
        (later, now): (&Found, &Description),
    ) -> Option<Self> {
        let varying = |found: &Found, description: &Description| -> Vec<usize> {
            found.others().iter().copied().filter(|&axis| description.grid.axes[axis].count() > 1).collect()
        };
        let (axes, grid) = (varying(later, now), &now.grid);
        let counterpart = |&axis: &usize| {
            let old = then.grid.axis_named(&grid.axes[axis].name)?;
            let positions: Vec<_> =
                grid.axes[axis].values().map(|value| then.grid.axes[old].position_of(&value)).collect();
            Some((axis, old, positions))
        };
        let pairs: Vec<_> = later.others().iter().map(counterpart).collect::<Option<_>>()?;
        if !varying(earlier, then).iter().all(|old| pairs.iter().any(|pair| pair.1 == *old)) {
            return None;
        }
        let (before, after) = (earlier.entries(then), later.entries(now));
        let (mut shared, mut open, mut moved, mut rows) = (0, 0, 0, Vec::new());
        for cell in combinations(grid, &axes, 0) {
            let old_cell = pairs.iter().try_fold(0, |old_cell, (axis, old, positions)| {
                Some(then.grid.moved(old_cell, *old, positions[grid.position(cell, *axis)]?))
            });
            let Some(old_cell) = old_cell else { continue };
            shared += 1;
            if !earlier.is_decided(then, old_cell) || !later.is_decided(now, cell) {
                open += 1;
            } else if before(old_cell) != after(cell) {
                moved += 1;
                let headings = axes.iter().map(|&axis| grid.axes[axis].text(grid.position(cell, axis)));
                rows.extend(
                    (moved <= MOST_ROWS).then(|| (headings.collect(), vec![before(old_cell), after(cell)])),
                );
            }
        }
        let mut summary = match (moved, shared) {
            (0, _) => "No answer is shown to have moved.".to_owned(),
            (_, 1) => "The answer moved.".to_owned(),
            _ => format!("The answer moved in {} combinations.", so_many(moved, shared)),
        };
        if open > 0 {
            summary += &format!(" In {} it is undecided in one run or both.", count(open));
        }
        let names = axes.iter().map(|&axis| grid.axes[axis].name.clone()).collect();
        let left_out = (moved > MOST_ROWS).then(|| format!("It shows the first {MOST_ROWS}."));
        let table = Pivot { left_out, ..table(names, &["before", "after"], rows) };
        Some(Self { name: later.name(now).to_owned(), summary, table })
    }
}

fn table(row_axes: Vec<String>, columns: &[&str], rows: Vec<TableRow>) -> Pivot {
    let columns = columns.iter().map(|&heading| heading.to_owned()).collect();
    Pivot { row_axes, column_axis: None, columns, rows, left_out: None }
}

//! A find's answers in words.

use super::{Found, Unmet, Verdict};
use crate::analysis::loop_limits::limit_name;
use crate::analysis::pivot::Pivot;
use crate::analysis::short_table::ShortTable;
use crate::analysis::space::Space;
use crate::analysis::wording::{as_opening, averaged, listed, so_many};
use crate::format::count;
use crate::results::Description;
use crate::sweep::{Axis, Goal};

impl Found {
    pub fn name<'a>(&self, description: &'a Description) -> &'a str {
        &description.questions.finds[self.find].name
    }

    /// The question in a sentence.
    pub fn question(&self, description: &Description) -> String {
        let find = &description.questions.finds[self.find];
        let (metric, axis) = (&description.metrics[find.metric], &description.grid.axes[find.along].name);
        let show = |bound| metric.scale.show(bound).replace(".0%", "%");
        let (which, is) = match find.goal {
            Goal::Reaches(bound) => ("first ", format!("at least {}", show(bound))),
            Goal::FallsTo(bound) => ("first ", format!("at most {}", show(bound))),
            Goal::Highest => ("", "highest".to_owned()),
            Goal::Lowest => ("", "lowest".to_owned()),
        };
        let averaged = averaged(&description.grid, &find.average_over);
        format!("The {which}`{axis}` at which `{}`{averaged} is {is}.", metric.name)
    }

    /// The axes that no answer depends on.
    pub fn used_up(&self, description: &Description) -> Vec<usize> {
        (0..description.grid.axes.len()).filter(|axis| !self.others.contains(axis)).collect()
    }

    /// Words the answer for the line through any cell.
    pub fn entries<'a>(&'a self, description: &'a Description) -> impl Fn(usize) -> String + 'a {
        let show = self.wording(description);
        move |cell| show(self.verdicts[self.line_of(description, cell)])
    }

    fn wording<'a>(&self, description: &'a Description) -> impl Fn(Verdict) -> String + use<'a> {
        let find = &description.questions.finds[self.find];
        let (axis, ordered) = (&description.grid.axes[find.along], self.is_in_order(description));
        let beyond = if description.questions.enumerated.contains(&find.along) {
            ""
        } else {
            beyond_first(axis, find.goal)
        };
        move |verdict| {
            let text = |at: u32| axis.text(at as usize);
            match verdict {
                Verdict::At(0) => text(0) + beyond,
                Verdict::At(at) => text(at),
                Verdict::Never(Unmet::InRange) if ordered => {
                    format!("not by {}", axis.text(axis.count() - 1))
                }
                Verdict::Never(Unmet::InRange) => "none of these".to_owned(),
                Verdict::Never(Unmet::Stalls) => "stalls".to_owned(),
                Verdict::Never(Unmet::NoValue) => "no value".to_owned(),
                Verdict::Undecided { first, last: Some(last), .. } if ordered => {
                    let word = if last == first + 1 { "or" } else { "to" };
                    format!("undecided ({} {word} {})", text(first), text(last))
                }
                Verdict::Undecided { .. } => "undecided".to_owned(),
            }
        }
    }

    /// Whether its axis has numbers, which only rise or only fall.
    fn is_in_order(&self, description: &Description) -> bool {
        let along = description.questions.finds[self.find].along;
        let numbers = || description.grid.axes[along].values().map(|value| value.number());
        !description.questions.enumerated.contains(&along)
            && numbers().all(|n| n.is_some())
            && (numbers().is_sorted() || numbers().is_sorted_by(|a, b| a >= b))
    }

    /// The letters that a column of its answers needs.
    pub fn entry_width(&self, description: &Description) -> usize {
        let plain = self.unmet().map(Verdict::Never).chain([Verdict::At(0)]).map(self.wording(description));
        plain
            .map(|entry| entry.len())
            .fold(if self.is_ever_undecided() { "undecided".len() } else { 0 }, usize::max)
    }

    /// The answers as a short table.
    pub fn table(&self, description: &Description) -> Pivot {
        let (space, except) = (&Space::of(description), &self.used_up(description));
        let heading = &description.grid.axes[description.questions.finds[self.find].along].name;
        ShortTable { space, except, through: space.home, entry_width: self.entry_width(description) }
            .fill(heading, self.entries(description))
    }

    /// The answer in the most ordinary situation, and how the others lie.
    pub(in crate::analysis) fn lead(&self, description: &Description) -> String {
        let (space, show) = (Space::of(description), self.wording(description));
        let (name, all) = (self.name(description), self.verdicts.len());
        let usual = self.verdicts[self.line_of(description, space.home)];
        let name = as_opening(name);
        if all == 1 {
            return format!("{name} {}.", show(usual));
        }
        if self.verdicts.iter().all(|&verdict| verdict == usual) {
            return format!("{name} {}, in {} combinations.", show(usual), so_many(all, all));
        }
        let found = || {
            self.verdicts
                .iter()
                .filter_map(|verdict| if let Verdict::At(at) = *verdict { Some(at) } else { None })
        };
        let never = self.verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Never(_))).count();
        let answers = match (found().min(), found().max()) {
            (Some(first), Some(last)) if first == last => format!("it is {}", show(Verdict::At(first))),
            (Some(first), Some(last)) if self.is_in_order(description) => {
                format!("it runs from {} to {}", show(Verdict::At(first)), show(Verdict::At(last)))
            }
            _ => "it varies".to_owned(),
        };
        let parts = [
            (found().count(), answers),
            (never, "no value that was tried will do".to_owned()),
            (all - never - found().count(), "it is undecided".to_owned()),
        ];
        let parts = parts.into_iter().filter(|&(lines, _)| lines > 0);
        let parts: Vec<String> = parts
            .map(|(lines, part)| if lines == all { part } else { format!("in {} {part}", count(lines)) })
            .collect();
        let (with, over) = (
            space.with(space.home, &self.used_up(description)),
            if parts.len() == 1 { "Over" } else { "Of" },
        );
        format!(
            "{name} {}{with}. {over} the {} combinations, {}.",
            show(usual),
            count(all),
            listed(&parts, "and")
        )
    }

    fn is_ever_undecided(&self) -> bool {
        self.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Undecided { .. }))
    }

    /// The reasons for which lines have no answer.
    fn unmet(&self) -> impl Iterator<Item = Unmet> {
        [Unmet::InRange, Unmet::Stalls, Unmet::NoValue]
            .into_iter()
            .filter(|&why| self.verdicts.contains(&Verdict::Never(why)))
    }

    /// What each entry that is no answer means here.
    pub fn notes(&self, description: &Description) -> Vec<String> {
        let find = &description.questions.finds[self.find];
        let axis = &description.grid.axes[find.along];
        let range = match self.is_in_order(description) {
            true => format!(", from {} to {}", axis.text(0), axis.text(axis.count() - 1)),
            false => String::new(),
        };
        let at_none = format!("at no `{}` that was tried{range}", axis.name);
        let note = |why: Unmet| match why {
            Unmet::InRange => format!("{at_none}. Other values may do it"),
            Unmet::Stalls => {
                format!(
                    "{at_none}; at some of them, most contests run to {}",
                    limit_name(description, &self.limit)
                )
            }
            Unmet::NoValue => {
                let somewhere =
                    if find.average_over.is_empty() { "" } else { "in some cell of each average, " };
                format!(
                    "{somewhere}no contest reached {}",
                    description.mention(&description.measures[description.metrics[find.metric].measure].name)
                )
            }
        };
        let mut notes: Vec<String> = self
            .unmet()
            .map(|why| format!("{}: {}.", self.wording(description)(Verdict::Never(why)), note(why)))
            .collect();
        if self.is_ever_undecided() {
            let cause = match self.lacks_intervals {
                _ if self.is_exact => "it turns on contests that were too unlikely to follow.",
                true => "some of these figures have no interval.",
                false => "too close to call from these trials. More `--trials` may settle it.",
            };
            let advice = if self.auto_helps {
                " `--engine auto` gives exact odds for some or all of these."
            } else {
                ""
            };
            notes.push(format!("undecided: {cause}{advice}"));
        }
        notes
    }
}

/// A threshold that is met at the first value may be met before it too.
fn beyond_first(axis: &Axis, goal: Goal) -> &'static str {
    let mut numbers = axis.values().map(|value| value.number());
    match (goal, numbers.next().flatten()) {
        (Goal::Highest | Goal::Lowest, _) | (_, None) => "",
        (_, first) => {
            match numbers.fold((true, true), |(least, most), n| (least && n > first, most && n < first)) {
                (true, _) => " or less",
                (_, true) => " or more",
                _ => "",
            }
        }
    }
}

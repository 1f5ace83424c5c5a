//! Claims in words. A sentence takes its names, places and counts from its claim, and its figures
//! from the table.

use super::{Change, Claim, Count, Extreme, Stretches, Subject};
use crate::analysis::loop_limits::limit_name;
use crate::analysis::space::{Dimension, Stretch};
use crate::analysis::wording::{listed, so_many};
use crate::format;
use crate::value::Kind;

impl Subject<'_> {
    /// A claim's statement, and the figures behind it.
    pub(super) fn sentences(&self, claim: &Claim) -> [String; 2] {
        let (readings, metric) = (self.readings, &self.readings.name);
        match *claim {
            Claim::Live { cells } => [
                format!(
                    "The contest is live{}: between 5% and 95%.",
                    self.in_situations(Count { sure: cells, open: 0, of: cells })
                ),
                readings.range().unwrap_or_default(),
            ],
            Claim::Foregone { under, over, either, ref always_under, ref always_over, ref live } => [
                format!("The result is a foregone conclusion{}.", self.in_situations(either)),
                match under.sure.max(over.sure) == either.of {
                    true => readings.range().unwrap_or_default(),
                    false => {
                        let sides =
                            [("under 5%", under, &**always_under), ("over 95%", over, &**always_over)];
                        self.foregone(sides, either.open, live.as_ref())
                    }
                },
            ],
            Claim::BreakEven { axis, ref crossings, lines, within } => {
                self.break_even(self.along(axis), crossings, lines, within)
            }
            Claim::DeadZone { ref zones, missed } => self.dead_zone(zones, missed),
            Claim::Cliff { step, least, lines } => {
                let (name, verb) = (self.along(step.axis).name(), verb(step.rises));
                let does = if lines.of == 1 { format!("{verb}s") } else { format!("can {verb}") };
                let size = readings.show_gap(readings[step.to].value - readings[step.from].value);
                let widely = format!("That step {verb}s it by {} or more", readings.show_gap(least));
                [
                    format!("One step of `{name}`, {}, {does} `{metric}` by {size}.", self.between(step)),
                    format!("It goes {}.{}", self.figures_of(step), how_widely(&widely, lines)),
                ]
            }
            Claim::Inversion { against, lines } => {
                let (name, between) = (self.along(against.axis).name(), self.between(against));
                let (usually, here) = (verb(!against.rises), verb(against.rises));
                [
                    format!(
                        "On average more `{name}` {usually}s `{metric}`, but going {between} can {here} it."
                    ),
                    format!(
                        "It goes {}.{}",
                        self.figures_of(against),
                        how_widely(&format!("That change {here}s it"), lines)
                    ),
                ]
            }
            Claim::BothWays { rise, fall } => {
                let example = |change: Change| {
                    let (between, figures) = (self.between(change), self.figures_of(change));
                    format!("Going {between} {}s it {figures}.", verb(change.rises))
                };
                [
                    format!("More `{}` can both raise and lower `{metric}`.", self.along(rise.axis).name()),
                    format!("{} {}", example(fall), example(rise)),
                ]
            }
            Claim::BestInside { extreme, ref among, best, is_tie, ends: [first, last], lines } => {
                let dimension = self.along(among.axis);
                let extreme = if extreme == Extreme::Highest { "highest" } else { "lowest" };
                let place = match among.parts[..] {
                    [only] if only.first == only.last => format!("at {}", setting(dimension, best)),
                    _ if is_tie => format!("where {}", self.is_among(among)),
                    _ => format!("at some point where {}", self.is_among(among)),
                };
                let [best_figure, first, last] =
                    [best, first, last].map(|cell| self.figure_at(dimension, cell));
                let widely = how_widely(&format!("The {extreme} value is at neither end"), lines);
                [
                    self.on_line(
                        dimension,
                        best,
                        &format!("`{metric}` is {extreme} {place}, not at either end."),
                    ),
                    format!("It is {best_figure}, against {first} and {last}.{widely}"),
                ]
            }
            Claim::NeverBetter { widest, lines, ref others, open, unseen } => {
                self.never_better(widest, lines, others, open, unseen)
            }
            Claim::TurnCap { ref parameters, measure, value, cell, share, often } => [
                format!("Some contests run to {}.", limit_name(self.description, parameters)),
                self.turn_cap(measure, value, cell, share, often),
            ],
        }
    }

    /// Each side of the scale comes with its count, and the values that keep the rate there.
    fn foregone(
        &self,
        sides: [(&str, Count, &[Stretches]); 2],
        open: usize,
        live: Option<&Stretches>,
    ) -> String {
        let reached = sides.iter().filter(|(_, count, _)| count.sure > 0);
        let counts: Vec<String> = (reached.clone())
            .map(|&(side, count, _)| format!("{side} in {}{}", at_least(count), format::count(count.sure)))
            .collect();
        let mut text = format!("`{}` is {}", self.readings.name, listed(&counts, "and"));
        if open > 0 {
            text += &format!("; {} too close to 5% or 95% to call", more_are(open));
        }
        text.push('.');
        for (side, _, always) in reached.filter(|(.., always)| !always.is_empty()) {
            let places: Vec<String> = always.iter().map(|values| self.is_among(values)).collect();
            text += &format!(" It is always {side} where {}.", places.join(", and where "));
        }
        if let Some(live) = live {
            let claim = format!("the contest is live where {}.", self.is_among(live));
            text += &format!(" {}", self.on_line(self.along(live.axis), live.parts[0].first, &claim));
        }
        text
    }

    fn break_even(
        &self,
        dimension: &Dimension,
        crossings: &[Stretch],
        lines: Count,
        within: Stretch,
    ) -> [String; 2] {
        let span =
            |Stretch { first, last }| format!("{} and {}", dimension.said_at(first), dimension.said_at(last));
        // The one step between a crossing's ends, if there is one and it has a value.
        let middle = |Stretch { first, last }| {
            let next = dimension.cell(first, dimension.step_of(first) + 1);
            let is_middle = dimension.step_of(last) == dimension.step_of(first) + 2;
            (is_middle && !self.readings[next].is_missing()).then_some(next)
        };
        let first = crossings[0];
        let mut places = match middle(first) {
            Some(cell) if self.readings[cell].is_at_least(0.5) => format!("at {}", setting(dimension, cell)),
            Some(cell) => format!("near {}", setting(dimension, cell)),
            None => format!("between `{}` {}", dimension.name(), span(first)),
        };
        if crossings.len() > 1 {
            let again: Vec<String> =
                crossings[1..].iter().map(|&one| format!("between {}", span(one))).collect();
            places += &format!(", and again {}", listed(&again, "and"));
        }
        let cells = [first.first].into_iter().chain(middle(first)).chain([first.last]);
        let figures: Vec<String> = cells.map(|cell| self.figure_at(dimension, cell)).collect();
        let mut figures = format!("It is {}.{}", listed(&figures, "and"), how_widely("It crosses", lines));
        let is_whole_axis = within == dimension.stretch(within.first, 0, dimension.steps() - 1);
        if lines.of > 1 && !is_whole_axis {
            figures += &format!(" Every crossing lies between {}.", span(within));
        }
        let claim = format!("`{}` crosses 50% {places}.", self.readings.name);
        [self.on_line(dimension, first.first, &claim), figures]
    }

    fn dead_zone(&self, zones: &Stretches, missed: f64) -> [String; 2] {
        let (dimension, zone) = (self.along(zones.axis), zones.parts[0]);
        let range = |zone: &Stretch| format!("from {}", values(dimension, zone));
        let whole = dimension.stretch(zone.first, 0, dimension.steps() - 1);
        let (from, to) = (dimension.said_at(zone.first), dimension.said_at(zone.last));
        let (name, metric) = (dimension.name(), &self.readings.name);
        let subject = match zone {
            _ if zone == whole => format!("`{name}`"),
            _ => format!("From {from} to {to}, `{name}`"),
        };
        let mut figures = match dimension.ordered {
            true => format!("`{metric}` is the same {}", range(&zone)),
            false => format!("`{metric}` is the same for each of its values"),
        };
        if dimension.lines().len() > 1 {
            figures += ", whatever the other axes are";
        }
        if missed > 0.0 {
            figures +=
                &format!(", to within the {} that these trials could miss", self.readings.show_gap(missed));
        }
        let others: Vec<String> = zones.parts[1..].iter().map(range).collect();
        if !others.is_empty() {
            figures += &format!(". It also stands still {}", listed(&others, "and"));
        }
        let shown = if missed > 0.0 { " that these trials can show" } else { "" };
        [format!("{subject} makes no difference to `{metric}`{shown}."), figures + "."]
    }

    fn never_better(
        &self,
        widest: Change,
        lines: Count,
        others: &[usize],
        open: usize,
        unseen: f64,
    ) -> [String; 2] {
        let (dimension, readings) = (self.along(widest.axis), self.readings);
        let against = format!("{} against {}", readings.show(widest.from), readings.show(widest.to));
        let mut figures = match lines.of {
            1 => format!("It gives {against}."),
            _ => format!(
                "It is lower in {} combinations of the other axes, and most of all{}: {against}.",
                counted(lines),
                self.space.with(widest.from, &[widest.axis]),
            ),
        };
        if !others.is_empty() {
            let others: Vec<String> = others.iter().map(|&cell| dimension.said_at(cell)).collect();
            figures += &format!(
                " Also never ahead of {}: {}.",
                dimension.said_at(widest.to),
                listed(&others, "and")
            );
        }
        if open > 0 {
            figures += &format!(" {} too close to call.", more_are(open));
        }
        if unseen > 0.0 {
            figures += &format!(" These trials could miss a lead of {}.", readings.show_gap(unseen));
        }
        let statement = format!(
            "{} never makes `{}` {}higher than {} does.",
            setting(dimension, widest.from),
            readings.name,
            if unseen > 0.0 { "clearly " } else { "" },
            dimension.said_at(widest.to),
        );
        [statement, figures]
    }

    fn turn_cap(&self, measure: usize, value: f64, cell: usize, share: f64, often: usize) -> String {
        let measure = &self.description.measures[measure];
        let value = match measure.kind {
            Kind::Label => format!("is {}, as it can be only at that limit,", measure.labels[value as usize]),
            Kind::Truth => "is true, as it can be only at that limit,".to_owned(),
            _ => format!("reaches {}", format::number(value)),
        };
        let which = if measure.always { "contests" } else { "the contests that measure it" };
        let (name, share, with) =
            (self.description.mention(&measure.name), format::percent(share), self.space.with(cell, &[]));
        let mut text = format!("{name} {value} in {share} of {which}{with}.");
        if let all @ 2.. = self.space.grid.cells()
            && often > 0
        {
            text += &format!(" This run puts that share over a tenth in {} situations.", so_many(often, all));
        }
        text
    }

    fn along(&self, axis: usize) -> &Dimension<'_> {
        &self.space.dimensions[self.space.dimension_of(axis)]
    }

    /// ` in 3 of 20 situations`, or nothing if the sweep has only one.
    fn in_situations(&self, cells: Count) -> String {
        match (self.space.grid.cells(), cells.of) {
            (1, _) => String::new(),
            (_, 1) => " in the one situation that has a value".to_owned(),
            (all, some) if some < all => format!(" in {} situations that have a value", counted(cells)),
            _ => format!(" in {} situations", counted(cells)),
        }
    }

    /// A sentence about one line, led by where that line is.
    fn on_line(&self, dimension: &Dimension, cell: usize, claim: &str) -> String {
        match self.space.with(cell, &[dimension.index]).strip_prefix(" with") {
            Some(settings) => format!("With{settings}, {claim}"),
            None => claim[..1].to_uppercase() + &claim[1..],
        }
    }

    /// `` `skill` is 3 to 5 or 9 ``
    fn is_among(&self, stretches: &Stretches) -> String {
        let dimension = self.along(stretches.axis);
        let parts: Vec<String> = stretches.parts.iter().map(|part| values(dimension, part)).collect();
        format!("`{}` is {}", dimension.name(), listed(&parts, "or"))
    }

    /// `from 4 to 5`, in the axis's values.
    fn between(&self, change: Change) -> String {
        format!("from {}", values(self.along(change.axis), &Stretch { first: change.from, last: change.to }))
    }

    /// `from 20% to 45% with range = 1 mi`
    fn figures_of(&self, Change { axis, from, to, .. }: Change) -> String {
        format!(
            "from {} to {}{}",
            self.readings.show(from),
            self.readings.show(to),
            self.space.with(to, &[axis])
        )
    }

    /// `45% at 5`
    fn figure_at(&self, dimension: &Dimension, cell: usize) -> String {
        format!("{} at {}", self.readings.show(cell), dimension.said_at(cell))
    }
}

/// `3`, or `3 to 5`.
fn values(dimension: &Dimension, stretch: &Stretch) -> String {
    let [first, last] = [stretch.first, stretch.last].map(|cell| dimension.said_at(cell));
    if stretch.first == stretch.last { first } else { format!("{first} to {last}") }
}

fn setting(dimension: &Dimension, cell: usize) -> String {
    format!("{} = {}", dimension.name(), dimension.said_at(cell))
}

fn verb(rises: bool) -> &'static str {
    if rises { "raise" } else { "lower" }
}

fn at_least(count: Count) -> &'static str {
    if count.open > 0 { "at least " } else { "" }
}

/// `3 of 20`, `at least 3 of 20`, or `all 20`.
fn counted(count: Count) -> String {
    format!("{}{}", at_least(count), so_many(count.sure, count.of))
}

fn more_are(count: usize) -> String {
    format!("{} more {}", format::count(count), if count == 1 { "is" } else { "are" })
}

/// ` It crosses in 3 of 20 combinations of the other axes.`, or nothing if there are no others.
fn how_widely(what: &str, lines: Count) -> String {
    match lines.of {
        1 => String::new(),
        _ => format!(" {what} in {} combinations of the other axes.", counted(lines)),
    }
}

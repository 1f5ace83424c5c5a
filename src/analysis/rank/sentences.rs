//! A ranking in words. Names stand between backticks.

use std::cmp::Ordering;

use super::{FairCost, Matchup, Pricing, Ranking};
use crate::analysis::wording::{as_name, as_opening, listed, named, so_many, within_a_sentence};
use crate::format::{self, Scale, count, counted};
use crate::results::Description;
use crate::sweep::Best;

const CIRCLES_SAID: usize = 5;
const DOMINATORS_SAID: usize = 6;
/// Of a larger tier, only half as many are named.
const SHORT_TIER: usize = 6;
/// As a share of the average.
const FAR_FROM_AVERAGE: f64 = 0.1;
const TUNE: &str = "The contest reads the cost, so another cost would give another score: \
    `oddsmith tune` plays other costs, to find those that make the options even.";

#[derive(Clone, Debug)]
pub struct Remark {
    pub topic: Topic,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Dominated,
    Mix,
    Circles,
    GoingFirst,
    Costs,
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dominated => "Dominated",
            Self::Mix => "The mix",
            Self::Circles => "Circles",
            Self::GoingFirst => "Going first",
            Self::Costs => "Costs",
        }
    }
}

impl Ranking {
    /// What is ranked, and by what.
    pub fn introduction(&self, description: &Description) -> String {
        let (grid, rank) = (&description.grid, self.question(description));
        let others = grid.axes.iter().enumerate().filter(|(axis, own)| *axis != rank.of && own.count() > 1);
        let averaged = match named(others.map(|(_, axis)| axis.name.as_str())) {
            none if none.is_empty() => none,
            axes => format!(", averaged over {axes}"),
        };
        let best = if rank.best == Best::Highest { "highest" } else { "lowest" };
        format!(
            "Each `{}` by `{}`{averaged}, the {best} first.",
            grid.axes[rank.of].name,
            self.metric(description).name
        )
    }

    /// The first tier and the last.
    pub fn standing(&self, description: &Description) -> String {
        let metric = self.metric(description);
        let scored: Vec<usize> =
            (0..self.options.len()).filter(|&at| self.options[at].tier.is_some()).collect();
        let tiers: Vec<&[usize]> =
            scored.chunk_by(|&a, &b| self.options[a].tier == self.options[b].tier).collect();
        let scores = |tier: &[usize]| {
            let mut ends = [tier[0], tier[tier.len() - 1]].map(|at| &self.options[at]);
            ends.sort_by(|a, b| a.score.value.total_cmp(&b.score.value));
            match ends.map(|end| end.show(metric.scale)) {
                [low, high] if low == high => low,
                [low, high] => format!("{low} to {high}"),
            }
        };
        let (all, name) = (count(scored.len()), &metric.name);
        let is_exact = |&at: &usize| self.options[at].score.low() == self.options[at].score.high();
        let standing = match tiers[..] {
            [] => String::new(),
            [[only]] => format!(
                "Only {} has a score, with `{name}` at {}.",
                self.said(description, *only),
                scores(&scored)
            ),
            [only] if only.iter().all(is_exact) => {
                format!("All {all} are equal, with `{name}` at {}.", scores(only))
            }
            [only] if only.iter().all(|&at| self.options[at].score.has_interval()) => {
                format!("These trials do not split the {all} into tiers: `{name}` is {}.", scores(only))
            }
            [only] => format!(
                "Some scores have no interval, so the {all} are not split into tiers: `{name}` is {}.",
                scores(only)
            ),
            [first, .., last] => format!(
                "Of the {all}, {} {} first, with `{name}` at {}, and {} last, at {}.",
                self.tier(description, first),
                if first.len() == 1 { "comes" } else { "come" },
                scores(first),
                self.tier(description, last),
                scores(last),
            ),
        };
        let unscored: Vec<usize> = (scored.len()..self.options.len()).collect();
        if unscored.is_empty() {
            return standing;
        }
        let unscored = self.list(description, &unscored);
        format!("{standing} Not ranked, since `{name}` has no value in some situation: {unscored}.")
            .trim()
            .to_owned()
    }

    /// Its name and standing, and how many options need attention.
    pub(in crate::analysis) fn lead(&self, description: &Description) -> String {
        let dominated = (0..self.options.len()).filter(|&option| self.is_outclassed(option));
        let off_trend = (0..self.options.len()).filter_map(|option| self.fair_cost(option)?.off_trend);
        let counts =
            [(dominated.count(), "dominated"), (off_trend.count(), "off the trend of score against cost")];
        let said = |(some, what): (usize, &str)| {
            (some > 0).then(|| format!("{} {} {what}", count(some), if some == 1 { "is" } else { "are" }))
        };
        let counts: Vec<String> = counts.into_iter().filter_map(said).collect();
        let (name, mut standing) = (as_opening(&self.question(description).name), self.standing(description));
        if name.ends_with(':') {
            // A standing starts with a word of ours, never with an option's name.
            standing[..1].make_ascii_lowercase();
        }
        match counts.is_empty() {
            true => format!("{name} {standing}"),
            false => format!("{name} {standing} In all, {}.", listed(&counts, "and")),
        }
    }

    /// All that there is to say beyond the order.
    pub fn remarks(&self, description: &Description) -> Vec<Remark> {
        let (matchup, pricing) = (self.matchup.as_ref(), self.pricing.as_ref());
        let remarks = [
            (Topic::Dominated, self.dominated(description)),
            (Topic::Mix, matchup.and_then(|matchup| self.picks(description, matchup))),
            (Topic::Circles, matchup.map(|matchup| self.circles(description, matchup))),
            (Topic::GoingFirst, matchup.and_then(|matchup| self.going_first(description, matchup))),
            (Topic::Costs, pricing.map(|pricing| self.costs(description, pricing))),
        ];
        remarks.into_iter().filter_map(|(topic, text)| Some(Remark { topic, text: text? })).collect()
    }

    fn said(&self, description: &Description, option: usize) -> String {
        as_name(self.text(description, option))
    }

    fn list(&self, description: &Description, options: &[usize]) -> String {
        listed(&options.iter().map(|&option| self.said(description, option)).collect::<Vec<_>>(), "and")
    }

    fn tier(&self, description: &Description, options: &[usize]) -> String {
        if options.len() <= SHORT_TIER {
            return self.list(description, options);
        }
        let named: Vec<String> =
            options[..SHORT_TIER / 2].iter().map(|&option| self.said(description, option)).collect();
        format!("{} and {} more", named.join(", "), count(options.len() - named.len()))
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.options.iter().any(|option| option.score.high() - option.score.low() > 1e-6)
    }

    /// In one situation, to be dominated is only not to be first.
    fn dominated(&self, description: &Description) -> Option<String> {
        let all = (0..self.options.len()).rev().filter_map(|at| Some((at, self.options[at].domination?)));
        let victims = |by: usize| {
            let worse: Vec<usize> = all.clone().filter(|(_, one)| one.by == by).map(|(at, _)| at).collect();
            (!worse.is_empty()).then(|| {
                format!("{} dominates {}", self.said(description, by), self.list(description, &worse))
            })
        };
        let mut each: Vec<String> = (0..self.options.len()).filter_map(victims).collect();
        if each.len() > DOMINATORS_SAID {
            each.truncate(DOMINATORS_SAID);
            each.push("the table has the rest".to_owned());
        }
        let unseen = all.clone().map(|(_, domination)| domination.unseen).fold(0.0, f64::max);
        let text = match all.count() {
            _ if self.situations == 1 => return None,
            0 if self.is_sampled() => {
                "These trials show no option that another matches or beats in every situation.".to_owned()
            }
            0 => "No option is dominated: none is matched in every situation, and beaten in one, by another."
                .to_owned(),
            some => format!(
                "For {} options, another is no worse in any situation and better in some: {}.",
                so_many(some, self.options.len()),
                each.join("; ")
            ),
        };
        Some(match self.metric(description).scale.show_change(unseen).trim_start_matches('+') {
            lead if unseen > 0.0 && self.is_sampled() => {
                format!("{text} Where two options are close, these trials could miss a lead of up to {lead}.")
            }
            _ => text,
        })
    }

    fn picks(&self, description: &Description, matchup: &Matchup) -> Option<String> {
        let mix = matchup.mix.as_ref()?;
        let mut picked: Vec<usize> = (0..mix.len()).filter(|&option| mix[option] > 0.0).collect();
        picked.sort_by(|&a, &b| mix[b].total_cmp(&mix[a]));
        let share = |&option: &usize| {
            format!("{} ({})", self.said(description, option), format::percent(mix[option]))
        };
        let shares = listed(&picked.iter().map(share).collect::<Vec<_>>(), "and");
        let picks = match (&picked[..], mix.len() - picked.len()) {
            ([only], _) => format!("always take {}", self.said(description, *only)),
            ([most, .., least], 0) if mix[*most] - mix[*least] < 1e-6 => {
                format!("take all {} equally often", count(mix.len()))
            }
            (_, 0) => format!("take {shares}"),
            (_, 1) => format!("take {shares}, and never the other one"),
            (_, rest) => format!("take {shares}, and never the other {}", count(rest)),
        };
        let caution = if self.is_sampled() { " Sampling error can move a mix." } else { "" };
        Some(format!("Good players who pick blind would {picks}.{caution}"))
    }

    fn circles(&self, description: &Description, matchup: &Matchup) -> String {
        let circle = |circle: &[usize; 3]| {
            let [a, b, c] = circle.map(|option| self.said(description, option));
            format!("{a} beats {b} beats {c} beats {a}")
        };
        let said: Vec<String> = matchup.circles.iter().take(CIRCLES_SAID).map(circle).collect();
        let some = within_a_sentence(&said);
        let said = said[..some].join("; ");
        let found = if self.is_sampled() { "These trials show" } else { "The options form" };
        match matchup.all_circles {
            0 => format!("{found} no circle of three, in which each beats the next."),
            all if all == some => format!("{found} {} of three: {said}.", counted(all, "circle")),
            all if some == 1 => format!("{found} {} circles of three. The plainest: {said}.", count(all)),
            all => format!("{found} {} circles of three. The {some} plainest: {said}.", count(all)),
        }
    }

    /// Only a rate has a known even point, and then only if no contest is drawn.
    fn going_first(&self, description: &Description, matchup: &Matchup) -> Option<String> {
        let (rank, metric, mirror) = (self.question(description), self.metric(description), matchup.mirror);
        let [own, other] = [rank.of, rank.against?].map(|axis| &description.grid.axes[axis].name);
        let (favoured, unfavoured) = if rank.best == Best::Highest { (own, other) } else { (other, own) };
        let edge = Scale::Rate.show_change((mirror.value - 0.5).abs());
        let edge = edge.trim_start_matches('+');
        let meaning = match mirror.interval().and_then(|interval| interval.side_of(0.5)) {
            _ if mirror.is_missing() => return None,
            _ if metric.scale != Scale::Rate => format!("on the side of `{own}`"),
            Some(Ordering::Greater) => format!("which is an edge of {edge} for the side of `{favoured}`"),
            Some(Ordering::Less) => {
                format!(
                    "which is {edge} under even: the side of `{unfavoured}` has an edge, or some contests are drawn"
                )
            }
            Some(Ordering::Equal) => "which is even".to_owned(),
            None => "which these trials cannot tell from even".to_owned(),
        };
        Some(format!(
            "When both sides take the same, `{}` averages {}, {meaning}.",
            metric.name,
            metric.scale.show(mirror.value)
        ))
    }

    fn costs(&self, description: &Description, pricing: &Pricing) -> String {
        let are_played = self.question(description).costs.as_ref().is_some_and(|costs| costs.are_played);
        let Some(trend) = pricing.trend else {
            return match are_played {
                true => {
                    format!("The scores show no clear trend with cost.{} {TUNE}", self.uneven(description))
                }
                false => {
                    "The scores show no clear trend with cost, so no fair cost follows from one.".to_owned()
                }
            };
        };
        let priced = |&(option, fair): &(usize, FairCost)| {
            let cost = format::number(pricing.costs[option]);
            format!("{} (costs {cost}; {} would fit)", self.said(description, option), pricing.show(fair))
        };
        let side = |(side, word)| {
            let off: Vec<String> = pricing.off_trend(side).iter().map(priced).collect();
            (!off.is_empty()).then(|| format!("{word} the trend: {}.", listed(&off, "and")))
        };
        let mut sentences: Vec<String> =
            [(Ordering::Greater, "Over"), (Ordering::Less, "Under")].into_iter().filter_map(side).collect();
        if sentences.is_empty() {
            sentences.push("No option stands out from the trend of score against cost.".to_owned());
        }
        if trend.rises() != (self.question(description).best == Best::Highest) {
            sentences.push("On this trend, dearer options rank lower.".to_owned());
        }
        sentences.extend(are_played.then(|| TUNE.to_owned()));
        sentences.join(" ")
    }

    /// The options that are surely far from the average score, the furthest first.
    fn uneven(&self, description: &Description) -> String {
        let scored = (0..self.options.len()).filter(|&at| self.options[at].tier.is_some());
        let average = scored.clone().map(|at| self.options[at].score.value).sum::<f64>()
            / scored.clone().count() as f64;
        let gap = FAR_FROM_AVERAGE * average.abs();
        let is_far = |&at: &usize| {
            self.options[at].score.is_over(average + gap) || self.options[at].score.is_under(average - gap)
        };
        let is_highest_best = self.question(description).best == Best::Highest;
        let (cheap, mut dear): (Vec<usize>, Vec<usize>) = scored
            .filter(is_far)
            .partition(|&at| (self.options[at].score.value > average) == is_highest_best);
        dear.reverse();
        let side = |(options, what): (Vec<usize>, &str)| {
            let verb = if options.len() == 1 { "is" } else { "are" };
            (!options.is_empty()).then(|| format!("{} {verb} too {what}", self.list(description, &options)))
        };
        let sides: Vec<String> = [(cheap, "cheap"), (dear, "dear")].into_iter().filter_map(side).collect();
        if sides.is_empty() {
            return String::new();
        }
        let average = self.metric(description).scale.show(average);
        format!(" If each should score about the average of {average} for its cost, {}.", sides.join("; "))
    }
}

//! What is said of a strategy, in order, for any medium.

use crate::analysis::listed;
use crate::format::{self, Scale, counted};
use crate::lang::Way;
use crate::strategy::{Guide, Outcome, Words, shown};

/// In a table of situations.
const MOST_VARIABLES: usize = 8;

pub enum Block {
    Heading(String),
    Sentence(String),
    Note(String),
    /// The first `words` columns are not figures. The head may be empty.
    Table {
        words: usize,
        head: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// Each with its kind.
    Findings(Vec<(&'static str, String)>),
    /// Of this decision.
    Map(usize),
}

struct Writer<'a> {
    guide: &'a Guide,
    words: Words<'a>,
    goal: String,
    blocks: Vec<Block>,
}

pub fn blocks(guide: &Guide, words: Words<'_>) -> Vec<Block> {
    let mut writer = Writer { guide, words, goal: words(&guide.goal().name), blocks: Vec::new() };
    writer.value();
    let findings: Vec<_> =
        guide.findings().iter().map(|one| (one.kind(), one.sentence(guide, words))).collect();
    if !findings.is_empty() {
        writer.blocks.extend([Block::Heading("Findings".to_owned()), Block::Findings(findings)]);
    }
    for decision in (0..guide.decisions.len()).filter(|&at| guide.decisions[at].reached().next().is_some()) {
        writer.how_to_play(decision);
        writer.departures(decision);
        writer.options(decision);
    }
    writer.skills();
    writer.blocks
}

fn strings<const N: usize>(all: [&str; N]) -> Vec<String> {
    all.map(str::to_owned).into()
}

impl Writer<'_> {
    /// With more digits than a chart has, since ways of playing often differ only in those.
    fn show(&self, value: f64) -> String {
        let decimals =
            |size: f64, digits: f64| (digits - 1.0 - size.abs().max(1e-3).log10().floor()).max(0.0) as usize;
        match self.guide.scale() {
            Scale::Rate if (0.001..=0.999).contains(&value) => format!("{:.2}%", value * 100.0),
            Scale::Number if (1e-3..1e4).contains(&value.abs()) => {
                let digits = format!("{value:.*}", decimals(value, 5.0));
                digits.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            scale => scale.show(value),
        }
    }

    /// A value and what it loses, as two entries.
    fn against(&self, player: usize, best: Option<f64>, outcome: &Outcome) -> [String; 2] {
        match outcome {
            Outcome::Unknown(why) => [why.clone(), String::new()],
            &Outcome::Value(value) => {
                let loss = best.map(|best| self.guide.loss(player, best, value));
                [
                    self.show(value),
                    loss.map_or(String::new(), |loss| {
                        if loss == 0.0 { "nothing".to_owned() } else { self.guide.gap(loss) }
                    }),
                ]
            }
        }
    }

    fn value(&mut self) {
        let (guide, words) = (self.guide, self.words);
        let players = || guide.contest.players().iter().zip(&guide.ways);
        let ways = players().map(|(player, way)| {
            let how = match way {
                Way::Best => "playing best",
                Way::Habit => "keeping to habit",
                Way::Random => "playing at random",
            };
            format!("{} {how}", words(&player.name))
        });
        let (ways, value) = (listed(&ways.collect::<Vec<_>>(), "and"), self.show(guide.best_play.value()));
        let goal = match guide.scale() {
            Scale::Rate => format!("the chance of “{}” is {value}", self.goal),
            _ => format!("“{}” averages {value}", self.goal),
        };
        self.blocks.push(Block::Sentence(format!("With {ways}, {goal}.")));
        let wants = [(true, "highest"), (false, "lowest")].into_iter().filter_map(|(wants_highest, end)| {
            let names: Vec<String> = players()
                .filter(|(own, _)| own.wants_highest == wants_highest)
                .map(|(own, _)| words(&own.name))
                .collect();
            (!names.is_empty()).then(|| format!("the {end} for {}", listed(&names, "and")))
        });
        let mut note = format!(
            "Best is {}. It is exact, from {}",
            wants.collect::<Vec<_>>().join(" and "),
            counted(guide.best_play.states(), "state")
        );
        note += if guide.best_play.is_cut() {
            "; those that play all but never comes to are left out."
        } else {
            "."
        };
        self.blocks.push(Block::Note(note));
        if guide.has_opponents() {
            self.blocks.push(Block::Note("Each side sees all that has been rolled, drawn and chosen: no hand is hidden, and no two choices are made at once.".to_owned()));
        }
        if guide.decisions.is_empty() {
            self.blocks
                .push(Block::Note("No player who is set to \"best\" comes to a choice here.".to_owned()));
        }
    }

    fn how_to_play(&mut self, at: usize) {
        let (guide, decision, advice) = (self.guide, &self.guide.decisions[at], &self.guide.advice[at]);
        self.blocks.push(Block::Heading(format!("How to make {}", guide.decision_name(at, self.words))));
        let lines = advice.lines(decision, self.words);
        let random = guide.skills.get(decision.player).and_then(|skill| skill.random.value());
        let of_random = random.map(|random| guide.loss(decision.player, guide.best_play.value(), random));
        if advice
            .loss(decision, &guide.best_play)
            .zip(of_random)
            .is_some_and(|(loss, random)| loss > 0.0 && loss >= 0.75 * random)
        {
            let sentence = "No short rules were found that do much better than random play. The strategy command lists every situation with --out.";
            self.blocks.push(Block::Sentence(sentence.to_owned()));
            self.blocks.extend(advice.map.as_ref().filter(|map| map.rows.is_some()).map(|_| Block::Map(at)));
            return;
        }
        let order =
            if lines.len() > 2 { "The first line that applies, and is on offer, decides. " } else { "" };
        let subject = if lines.len() > 1 { "These rules" } else { "This rule" };
        let (lose, are) = if lines.len() > 1 { ("lose", "are") } else { ("loses", "is") };
        let reply = if decision.is_opposed { ", if the other side makes the most of it" } else { "" };
        let loss = match (&advice.outcome, advice.loss(decision, &guide.best_play)) {
            (&Outcome::Value(value), Some(loss)) if loss > 0.0 => {
                format!(
                    "{subject} {lose} {} against the full strategy{reply}: {} in place of {}.",
                    guide.gap(loss),
                    self.show(value),
                    self.show(guide.best_play.value())
                )
            }
            (Outcome::Unknown(why), _) => {
                format!("{subject} {are} only a rough guide, whose worth is not known: {why}.")
            }
            _ => format!(
                "Followed from the start, {} {lose} nothing against the full strategy.",
                subject.to_lowercase()
            ),
        };
        let rows = lines.into_iter().map(|(pick, when)| vec![pick, when]).collect();
        self.blocks.extend([
            Block::Table { words: 2, head: Vec::new(), rows },
            Block::Sentence(format!("{order}{loss}")),
        ]);
        self.blocks.extend(advice.map.as_ref().filter(|map| map.rows.is_some()).map(|_| Block::Map(at)));
    }

    fn departures(&mut self, at: usize) {
        let (decision, advice, words) = (&self.guide.decisions[at], &self.guide.advice[at], self.words);
        let varying: Vec<_> =
            decision.variables.iter().filter(|variable| variable.values.len() > 1).collect();
        if advice.departures.is_empty() || varying.len() > MOST_VARIABLES {
            return;
        }
        let (listed, all) = (advice.departures.len(), advice.departure_count);
        self.blocks.push(Block::Note(if listed < all {
            format!(
                "Best play does better in {} that it comes to. These {listed} cost most in a contest:",
                counted(all, "situation")
            )
        } else {
            format!("Best play does better in {} that it comes to:", counted(all, "situation"))
        }));
        let head = varying.iter().map(|variable| words(&variable.name)).chain(strings([
            "best",
            "by the rules",
            "which loses",
        ]));
        let rows = advice.departures.iter().map(|one| {
            let values = varying.iter().map(|variable| {
                variable.at(one.situation).map_or("–".to_owned(), |value| shown(value, words))
            });
            let options = [decision.option_taken(one.situation), one.option]
                .map(|at| shown(&decision.options[at], words));
            let loss = if one.regret.is_finite() {
                self.guide.gap(one.regret)
            } else {
                "it may never end".to_owned()
            };
            values.chain(options).chain([loss]).collect()
        });
        self.blocks.push(Block::Table {
            words: varying.len() + 2,
            head: head.collect(),
            rows: rows.collect(),
        });
    }

    fn options(&mut self, at: usize) {
        let (guide, player) = (self.guide, self.guide.decisions[at].player);
        let Some(options) = guide.options.get(at) else { return };
        let rows = options.all.iter().filter_map(|option| {
            let worth = self.against(player, Some(guide.best_play.value()), option.forbidden.as_ref()?);
            let uses = [
                option.name(self.words),
                format::number(option.taken),
                format::percent(option.taken / option.offered),
            ];
            Some(uses.into_iter().chain(worth).collect())
        });
        let rows: Vec<Vec<String>> = rows.collect();
        let mut note =
            "Only the times with more than one option count, and an option is forbidden only then."
                .to_owned();
        if rows.len() < options.all.len() {
            note += &format!(
                " These are the {} most taken of {}.",
                rows.len(),
                counted(options.all.len(), "option")
            );
        }
        let head =
            strings(["option", "times a contest", "of the times offered", "if forbidden", "which loses"]);
        let heading = format!("The options of {}", guide.decision_name(at, self.words));
        self.blocks.extend([
            Block::Heading(heading),
            Block::Table { words: 1, head, rows },
            Block::Note(note),
        ]);
    }

    fn skills(&mut self) {
        let guide = self.guide;
        let rows = guide.skills.iter().enumerate().map(|(player, skill)| {
            let against = |outcome| self.against(player, skill.best.value(), outcome);
            let habit = skill.habit.as_ref().map_or(["has none".to_owned(), String::new()], against);
            let [best, _] = against(&skill.best);
            [(self.words)(&guide.contest.players()[player].name), best]
                .into_iter()
                .chain(habit)
                .chain(against(&skill.random))
                .collect()
        });
        let rows: Vec<Vec<String>> = rows.collect();
        if rows.is_empty() {
            return;
        }
        let others = (rows.len() > 1).then(|| {
            Block::Note("Each row changes one player, and leaves the others as they are set.".to_owned())
        });
        let head = strings(["player", "best", "by habit", "which loses", "at random", "which loses"]);
        self.blocks.extend([
            Block::Heading(format!("Room for skill, in “{}”", self.goal)),
            Block::Table { words: 1, head, rows },
        ]);
        self.blocks.extend(others);
    }
}

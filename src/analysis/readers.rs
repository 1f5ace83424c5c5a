//! A run in its readers' words: `Attacker skill` for `attacker_skill`, or what `[names]` gives.
//!
//! Whatever words a run takes a description, and all else names things by their positions. So a page is
//! put into its readers' words by handing it the description that [`Description::for_readers`] makes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::format::Scale;
use crate::lang::Measure;
use crate::results::Description;
use crate::stats::{Metric, Statistic};
use crate::sweep::{Axis, Point};
use crate::value::Kind;

/// Labels that mean nothing without their measure's name.
const BARE_LABELS: [&str; 9] = ["yes", "no", "true", "false", "none", "other", "low", "medium", "high"];

struct Glossary<'a>(&'a BTreeMap<String, String>);

impl Description {
    /// The same run, with every name as a reader sees it. Its commands and rules stay as they are typed.
    pub fn for_readers(&self) -> Self {
        let glossary = Glossary(&self.questions.names.given);
        let mut read = self.clone();
        read.questions.names.are_applied = true;
        read.contest = glossary.words(&self.contest);
        read.grid.axes = self.grid.axes.iter().map(|axis| glossary.axis(axis)).collect();
        for parameter in &mut read.parameters {
            parameter.name = glossary.words(&parameter.name);
            parameter.text = glossary.formula(self, &parameter.text);
        }
        for measure in &mut read.measures {
            measure.name = glossary.words(&measure.name);
            measure.labels = glossary.each(&measure.labels);
        }
        let names = |is_full: &dyn Fn(usize) -> bool| -> Vec<String> {
            let metrics = self.metrics.iter().enumerate();
            metrics.map(|(at, one)| glossary.metric(one, &self.measures[one.measure], is_full(at))).collect()
        };
        let axes = read.grid.axes.iter().map(|axis| axis.name.clone());
        let repeats = repeated(&names(&|_| false).into_iter().chain(axes).collect::<Vec<_>>());
        let names = told_apart(names(&|at| repeats[at]), self.metrics.iter().map(|metric| &metric.name));
        read.metrics.iter_mut().zip(names).for_each(|(metric, name)| metric.name = name);

        // A question with no name of its own goes by its metric's, followed by its keys.
        let asked = |name: &mut String, metric: usize| {
            if let Some(keys) =
                name.strip_prefix(&self.metrics[metric].name).filter(|keys| keys.starts_with(' '))
            {
                *name = format!("{}{}", read.metrics[metric].name, glossary.formula(self, keys));
            }
        };
        read.questions.finds.iter_mut().for_each(|find| asked(&mut find.name, find.metric));
        for expectation in &mut read.questions.expectations {
            asked(&mut expectation.name, expectation.metric);
            expectation.scope = glossary.formula(self, &expectation.scope);
        }
        for rank in &mut read.questions.ranks {
            if rank.name == self.grid.axes[rank.of].name {
                rank.name = glossary.words(&rank.name);
            }
            if let Some(costs) = &mut rank.costs {
                costs.formula = glossary.words(&costs.formula);
            }
        }
        read
    }

    pub fn is_for_readers(&self) -> bool {
        self.questions.names.are_applied
    }

    /// Any name of the rules or the sweep, in this description's words.
    pub fn words_for(&self, name: &str) -> String {
        if self.is_for_readers() {
            Glossary(&self.questions.names.given).words(name)
        } else {
            name.to_owned()
        }
    }

    pub fn metric_in_a_sentence(&self, metric: &Metric) -> String {
        match metric.scale {
            Scale::Rate if self.is_for_readers() => format!("the chance of “{}”", metric.name),
            _ => metric.name.clone(),
        }
    }

    /// A name that is no axis's or metric's, marked as a name within a sentence.
    pub fn mention(&self, name: &str) -> String {
        if self.is_for_readers() { format!("“{name}”") } else { format!("`{name}`") }
    }

    /// For readers, a sentence of Oddsmith's without the backticks around its axes, metrics and commands.
    /// Any other backtick is the designer's, and stays.
    pub fn plain(&self, sentence: &str) -> String {
        let (mut plain, mut rest) = (String::new(), sentence);
        while let Some((before, after)) = rest.split_once('`') {
            plain += before;
            let starts_sentence = plain.is_empty() || plain.ends_with(". ");
            let is_next = |name: &str| after.strip_prefix(name).is_some_and(|after| after.starts_with('`'));
            let command = after.split_once('`').map(|(command, _)| command);
            let command =
                command.filter(|command| command.starts_with("--") || command.starts_with("oddsmith "));
            let metric = self.metrics.iter().find(|metric| is_next(&metric.name));
            let names = metric
                .map(|metric| &metric.name)
                .into_iter()
                .chain(self.grid.axes.iter().map(|axis| &axis.name));
            let Some(name) = names.map(String::as_str).find(|name| is_next(name)).or(command) else {
                plain.push('`');
                rest = after;
                continue;
            };
            match metric {
                Some(metric) if starts_sentence && metric.scale == Scale::Rate => {
                    plain += &format!("The chance of “{name}”")
                }
                Some(metric) => plain += &self.metric_in_a_sentence(metric),
                None => plain += name,
            }
            rest = &after[name.len() + 1..];
        }
        plain + rest
    }
}

impl Glossary<'_> {
    /// Only what is spelt like a name is reworded, which a roll such as `d8` is not.
    fn words(&self, name: &str) -> String {
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let is_roll = name
            .strip_prefix('d')
            .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit() || next == 'F'));
        let mut letters = name.chars();
        match (self.0.get(name), letters.next()) {
            (Some(words), _) => words.clone(),
            (None, Some(first)) if first.is_alphabetic() && name.chars().all(is_in_a_name) && !is_roll => {
                let rest = letters.as_str().replace('_', " ");
                let rest = if name.ends_with('.') { rest } else { rest.replace('.', " ") };
                first.to_uppercase().chain(rest.trim_end().chars()).collect()
            }
            _ => name.to_owned(),
        }
    }

    fn each(&self, names: &[String]) -> Vec<String> {
        told_apart(names.iter().map(|name| self.words(name)).collect(), names)
    }

    fn axis(&self, axis: &Axis) -> Axis {
        /// A longer axis is a range of numbers, which have no other words.
        const MOST_NAMED: usize = 100_000;
        let mut read = axis.clone();
        if axis.count() <= MOST_NAMED {
            let texts: Vec<String> = (0..axis.count()).map(|at| axis.text(at)).collect();
            read = Axis::listed(
                "",
                axis.values().zip(self.each(&texts)).map(|(value, text)| Point { value, text }),
            );
        }
        read.name = self.words(&axis.name);
        read
    }

    /// A label's rate goes by the label alone, unless it is to be named `in_full`.
    fn metric(&self, metric: &Metric, measure: &Measure, in_full: bool) -> String {
        let name = self.words(&measure.name);
        let within = match self.0.get(&measure.name) {
            Some(given) => given.clone(),
            None => measure.name.replace('_', " "),
        };
        match metric.statistic {
            _ if self.0.contains_key(&metric.name) => self.words(&metric.name),
            Statistic::Rate(_) if measure.kind == Kind::Truth => name,
            Statistic::Rate(label) => match &*measure.labels[label] {
                label
                    if in_full || BARE_LABELS.contains(&label) || !label.starts_with(char::is_alphabetic) =>
                {
                    format!("{name}: {}", self.words(label))
                }
                label => self.words(label),
            },
            Statistic::Share => format!("{name} is measured"),
            statistic => statistic.title(&within),
        }
    }

    /// A formula with the run's own names in it reworded.
    fn formula(&self, description: &Description, formula: &str) -> String {
        let is_known = |word: &str| {
            self.0.contains_key(word) && word.starts_with(char::is_alphabetic)
                || word.contains('_')
                || description.parameters.iter().any(|parameter| parameter.name == word)
        };
        let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let parts = formula.split_inclusive(|letter| !is_in_a_name(letter)).map(|part| {
            let word = part.trim_end_matches(|letter| !is_in_a_name(letter));
            if is_known(word) { self.words(word) + &part[word.len()..] } else { part.to_owned() }
        });
        parts.collect()
    }
}

fn repeated(words: &[String]) -> Vec<bool> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    words.iter().for_each(|words| *counts.entry(words).or_default() += 1);
    words.iter().map(|words| counts[&**words] > 1).collect()
}

/// Words that would read alike are each followed by their name.
fn told_apart<'a>(words: Vec<String>, names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let each = repeated(&words).into_iter().zip(words).zip(names);
    each.map(
        |((is_repeated, words), name)| {
            if is_repeated && words != *name { format!("{words} ({name})") } else { words }
        },
    )
    .collect()
}

//! What was edited between two runs: consts, settings and the text of the rules.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::outline::{Outline, Rule};

/// In the order in which causes are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Which contest is played.
    Sweep,
    Const,
    Input,
    Case,
    /// One of the sweep's own.
    Measure,
    /// A function or the contest.
    Rule,
    /// The engine, trials and seed, which do not move the true odds.
    Method,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    pub kind: Subject,
    pub name: String,
    /// `None` if it is new. Of a rule, only the lines that differ.
    pub before: Option<String>,
    /// `None` if it is gone.
    pub after: Option<String>,
    /// Of a rule: `vasic.rules:141`.
    pub place: Option<String>,
}

impl Subject {
    pub(super) fn is_parameter(self) -> bool {
        matches!(self, Self::Const | Self::Input)
    }
}

impl Cause {
    pub(super) fn all_between(before: &Outline, after: &Outline) -> Vec<Self> {
        let mut causes = settings(before, after);
        let rules = pair(&before.rules, &after.rules, |rule| &rule.name);
        causes.extend(rules.into_iter().filter_map(|(name, (before, after))| rule(name, before, after)));
        causes.sort_by_key(|cause| (cause.kind, cause.before.is_none() || cause.after.is_none()));
        causes
    }

    /// The lines of a rule that went, marked `-`, and those that came, marked `+`.
    pub fn lines(&self) -> impl Iterator<Item = (char, &str)> {
        let sides =
            [('-', &self.before), ('+', &self.after)].into_iter().filter(|_| self.kind == Subject::Rule);
        sides.flat_map(|(mark, text)| text.iter().flat_map(|text| text.lines()).map(move |line| (mark, line)))
    }
}

/// `action_penalty -2 → -1`
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        if self.kind == Subject::Measure {
            f.write_str("the measure ")?;
        }
        match (self.kind, &self.before, &self.after) {
            (Subject::Rule, _, None) => write!(f, "{name} is no longer used"),
            (Subject::Rule, None, _) => write!(f, "{name} is new"),
            (Subject::Rule, ..) if self.lines().next().is_none() => write!(f, "{name} is in another order"),
            (Subject::Rule, ..) => write!(f, "{name} was edited"),
            (_, Some(before), Some(after)) => write!(f, "{name} {before} → {after}"),
            (_, None, after) => write!(f, "{name} is new, at {}", after.as_deref().unwrap_or_default()),
            (_, Some(before), None) => write!(f, "{name} is no longer used; it was {before}"),
        }?;
        self.place.iter().try_for_each(|place| write!(f, " ({place})"))
    }
}

type Pair<'a, T> = (Option<&'a T>, Option<&'a T>);

fn pair<'a, T, K: std::hash::Hash + Eq>(
    before: &'a [T],
    after: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> IndexMap<K, Pair<'a, T>> {
    let mut pairs: IndexMap<K, Pair<T>> = after.iter().map(|one| (key(one), (None, Some(one)))).collect();
    for one in before {
        pairs.entry(key(one)).or_default().0 = Some(one);
    }
    pairs
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn settings(before: &Outline, after: &Outline) -> Vec<Cause> {
    // A const that became an input is still the same parameter.
    let group = |subject: Subject| if subject.is_parameter() { Subject::Const } else { subject };
    let mut causes = Vec::new();
    for (old, new) in
        pair(&before.settings, &after.settings, |one| (group(one.subject), &one.name)).into_values()
    {
        let Some(setting) = new.or(old) else { continue };
        let (kind, name) = (setting.subject, &setting.name);
        let is_axis = kind.is_parameter() && before.axis(name).or(after.axis(name)).is_some();
        let [old, new] = [old, new].map(|one| one.map(|one| one.text.as_str()));
        if is_axis || old.map(squeezed) == new.map(squeezed) {
            continue;
        }
        let cause = |name, before: Option<&str>, after: Option<&str>| Cause {
            kind,
            name,
            before: before.map(str::to_owned),
            after: after.map(str::to_owned),
            place: None,
        };
        match old.zip(new).and_then(|(old, new)| few_entries(old, new)) {
            Some(entries) => causes.extend(
                entries
                    .into_iter()
                    .map(|(at, old, new)| cause(format!("{name}[{at}]"), Some(old), Some(new))),
            ),
            None => causes.push(cause(name.clone(), old, new)),
        }
    }
    causes
}

/// The entries in which two long lists of one length differ, if they are few.
fn few_entries<'a>(before: &'a str, after: &'a str) -> Option<Vec<(usize, &'a str, &'a str)>> {
    const FEW: usize = 4;
    let entries =
        |text: &'a str| Some(text.strip_prefix('[')?.strip_suffix(']')?.split(", ").collect::<Vec<_>>());
    let (before, after) = (entries(before)?, entries(after)?);
    let pairs = before.iter().zip(&after).enumerate().map(|(at, (&old, &new))| (at, old, new));
    let differing: Vec<_> = pairs.filter(|(_, old, new)| old != new).collect();
    (before.len() == after.len() && before.len() > FEW && differing.len() <= FEW).then_some(differing)
}

fn rule(name: &str, before: Option<&Rule>, after: Option<&Rule>) -> Option<Cause> {
    let mut cause =
        Cause { kind: Subject::Rule, name: name.to_owned(), before: None, after: None, place: None };
    let mut first = 0;
    match (before, after) {
        (Some(old), Some(new)) if squeezed(&old.lines.concat()) == squeezed(&new.lines.concat()) => {
            return None;
        }
        (Some(old), Some(new)) => {
            let text = |rule: &Rule, lines: &[usize]| {
                Some(lines.iter().map(|&line| rule.lines[line].as_str()).collect::<Vec<_>>().join("\n"))
            };
            let (went, came) = (lines_only_in(old, new), lines_only_in(new, old));
            first = came.first().copied().unwrap_or_default();
            (cause.before, cause.after) = (text(old, &went), text(new, &came));
        }
        _ => [cause.before, cause.after] = [before, after].map(|rule| rule.map(|rule| rule.lines.join("\n"))),
    }
    let origin = after.and_then(|rule| rule.origin.as_ref());
    Some(Cause { place: origin.map(|(file, numbers)| format!("{file}:{}", numbers[first])), ..cause })
}

fn lines_only_in(rule: &Rule, other: &Rule) -> Vec<usize> {
    let mut unmatched: FxHashMap<String, isize> = FxHashMap::default();
    for line in &other.lines {
        *unmatched.entry(squeezed(line)).or_default() += 1;
    }
    let is_unmatched = |&line: &usize| {
        let left = unmatched.entry(squeezed(&rule.lines[line])).or_default();
        *left -= 1;
        *left < 0
    };
    (0..rule.lines.len()).filter(is_unmatched).collect()
}

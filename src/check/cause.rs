//! What was edited between two runs: consts, settings and the text of the rules.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::outline::{Outline, Rule};
use crate::format::counted;
use crate::results::{TableChange, TableEdit, TableInfo};

/// In the order in which causes are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Which contest is played.
    Sweep,
    Const,
    /// Of a table. Its entries are consts.
    Row,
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
    /// Of a rule, in their order: the lines that went, marked `-`, those that came, marked `+`, and
    /// with a space those that a line moved past.
    #[serde(skip)]
    pub lines: Vec<(char, String)>,
}

impl Subject {
    pub(super) fn is_parameter(self) -> bool {
        matches!(self, Self::Const | Self::Input)
    }
}

impl Cause {
    pub(super) fn all_between(before: &Outline, after: &Outline) -> Vec<Self> {
        let mut causes = settings(before, after);
        causes.extend(TableInfo::edits(&before.tables, &after.tables).into_iter().map(Self::of_edit));
        let rules = pair(&before.rules, &after.rules, |rule| &rule.name);
        causes.extend(rules.into_iter().filter_map(|(name, (before, after))| rule(name, before, after)));
        causes.sort_by_key(|cause| (cause.kind, cause.before.is_none() || cause.after.is_none()));
        causes
    }

    /// A row has no value, so where it is there it is empty, and so is the order of rows.
    fn of_edit(TableEdit { name, change }: TableEdit) -> Self {
        let there = || Some(String::new());
        let (kind, before, after) = match change {
            TableChange::Entry(before, after) => (Subject::Const, Some(before), Some(after)),
            TableChange::NewRow => (Subject::Row, None, there()),
            TableChange::LostRow => (Subject::Row, there(), None),
            TableChange::Order => (Subject::Row, there(), there()),
        };
        Self { kind, name, before, after, place: None, lines: Vec::new() }
    }

    /// What showing only the first `shown` lines leaves out, if anything.
    pub fn lines_past(&self, shown: usize) -> Option<String> {
        (self.lines.len() > shown)
            .then(|| format!("… and {}", counted(self.lines.len() - shown, "more line")))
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
            (Subject::Row, before, after) => {
                let change = match (before, after) {
                    (None, _) => TableChange::NewRow,
                    (_, None) => TableChange::LostRow,
                    _ => TableChange::Order,
                };
                TableEdit { name: name.clone(), change }.fmt(f)
            }
            (Subject::Rule, _, None) => write!(f, "{name} is no longer used"),
            (Subject::Rule, None, _) => write!(f, "{name} is new"),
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
            lines: Vec::new(),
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
    let [old, new] = [before, after].map(|rule| rule.map_or(&[][..], |rule| &rule.lines));
    let [old_keys, new_keys] =
        [old, new].map(|lines| lines.iter().map(|line| squeezed(line)).collect::<Vec<_>>());
    if old_keys.concat() == new_keys.concat() {
        return None;
    }
    let steps = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    let is_moved_past = |at: usize| {
        let (Some(above), Some(below)) = (steps[..at].last(), steps.get(at + 1)) else { return false };
        let moved = |from: &DiffOp, to: &DiffOp| {
            old_keys[from.old_range()].iter().any(|line| new_keys[to.new_range()].contains(line))
        };
        moved(above, below) || moved(below, above)
    };
    let mut lines = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let mut add = |mark, some: &[String]| lines.extend(some.iter().map(|line| (mark, line.clone())));
        match step.as_tag_tuple() {
            (DiffTag::Equal, _, kept) if is_moved_past(at) => add(' ', &new[kept]),
            (DiffTag::Equal, ..) => {}
            (_, went, came) => {
                add('-', &old[went]);
                add('+', &new[came]);
            }
        }
    }
    let [before_text, after_text] = [(before, '-'), (after, '+')].map(|(rule, side)| {
        let own = lines.iter().filter(|(mark, _)| *mark == side).map(|(_, line)| line.as_str());
        rule.map(|_| own.collect::<Vec<_>>().join("\n"))
    });
    let first = steps.iter().find(|step| step.tag() != DiffTag::Equal)?.new_range().start;
    let place = after.and_then(|rule| {
        let (file, numbers) = rule.origin.as_ref()?;
        Some(format!("{file}:{}", numbers.get(first).or(numbers.last())?))
    });
    let name = name.to_owned();
    Some(Cause { kind: Subject::Rule, name, before: before_text, after: after_text, place, lines })
}

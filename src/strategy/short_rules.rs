//! A way to make one decision, in a few lines: the first that applies, and is on offer, decides.

use super::Words;
use super::decision::Decision;
use super::features::Feature;
use super::picks::Pick;

pub struct ShortRules {
    pub features: Vec<Feature>,
    pub picks: Vec<Pick>,
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq)]
pub struct Line {
    /// All must hold.
    pub conditions: Vec<Condition>,
    pub pick: usize,
}

/// A feature lies between these, or on one.
#[derive(Clone, Copy, PartialEq)]
pub struct Condition {
    pub feature: usize,
    pub low: f64,
    pub high: f64,
}

impl Condition {
    pub fn admits(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }
}

impl ShortRules {
    /// For each situation: a position in its menu, if any line decides.
    pub fn positions(&self, decision: &Decision) -> Vec<Option<u32>> {
        let mut positions = vec![None; decision.visits.len()];
        for line in &self.lines {
            let mut applies: Vec<bool> = positions.iter().map(Option::is_none).collect();
            for condition in &line.conditions {
                self.features[condition.feature].keep(
                    decision,
                    |number| condition.admits(number),
                    &mut applies,
                );
            }
            let pick = &self.picks[line.pick];
            for (situation, position) in positions.iter_mut().enumerate().filter(|own| applies[own.0]) {
                *position = pick.position(decision, situation).map(|position| position as u32);
            }
        }
        positions
    }

    /// For each line: what to choose, and when. The second is empty for a line with no condition.
    pub fn in_words(&self, decision: &Decision, words: Words<'_>) -> Vec<(String, String)> {
        let condition =
            |Condition { feature, low, high }| self.features[feature].between(low, high, decision, words);
        let line = |line: &Line| {
            let conditions: Vec<String> = line.conditions.iter().copied().map(condition).collect();
            (self.picks[line.pick].name(decision, words), conditions.join(" and "))
        };
        self.lines.iter().map(line).collect()
    }

    /// Those that the conditions read, from the last line up.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        let conditions = self.lines.iter().rev().flat_map(|line| &line.conditions);
        conditions.flat_map(|condition| self.features[condition.feature].variables())
    }
}

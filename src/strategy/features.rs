//! What a short rule can look at: a number for each situation, which is NaN where there is none.

use super::Words;
use super::decision::Decision;
use crate::engine::Variable;
use crate::value::Value;

/// Of a label's values, or a list's different entries.
const MOST_KINDS: usize = 13;
/// With more numbers than this, their sums and differences are not tried.
const MOST_PAIRED: usize = 6;
/// A longer one is shown by how many it has of each kind.
const LONGEST_LIST: usize = 8;
const MOST_FEATURES: usize = 120;

#[derive(Clone)]
pub enum Feature {
    /// With a number for each of the variable's values.
    Of { variable: usize, aspect: Aspect, numbers: Vec<f64> },
    /// The first plus or minus the second, which are both whole.
    Pair(Box<[Feature; 2]>, f64),
}

#[derive(Clone, PartialEq)]
pub enum Aspect {
    Itself,
    /// 1 if so, and else 0.
    Is(Value),
    /// 1 for a piece that is in its group, and else 0.
    IsThere,
    Size,
    Sum,
    Count(Value),
}

impl Feature {
    /// The plainest first.
    pub fn all(decision: &Decision) -> Vec<Self> {
        let varying = decision.variables.iter().enumerate().filter(|(_, variable)| variable.values.len() > 1);
        // The innermost variables are those that a designer thinks of at the choice.
        let mut all: Vec<Self> = (varying.rev())
            .flat_map(|(at, variable)| {
                aspects(variable).into_iter().map(move |aspect| Self::of(at, variable, aspect))
            })
            .take(MOST_FEATURES)
            .collect();
        let whole: Vec<Self> = all.iter().filter(|one| one.is_whole_variable(decision)).cloned().collect();
        for (at, inner) in whole.iter().enumerate().filter(|_| whole.len() <= MOST_PAIRED) {
            for outer in &whole[at + 1..] {
                all.extend(
                    [1.0, -1.0].map(|sign| Self::Pair(Box::new([outer.clone(), inner.clone()]), sign)),
                );
            }
        }
        all
    }

    pub fn of(at: usize, variable: &Variable, aspect: Aspect) -> Self {
        let number = |value: &Option<Value>| match (&aspect, value) {
            (Aspect::IsThere, _) => Some(f64::from(value.is_some())),
            (Aspect::Is(own), Some(value)) => Some(f64::from(own == value)),
            (Aspect::Itself, Some(value)) => value.number(),
            (Aspect::Size, Some(Value::List(entries))) => Some(entries.len() as f64),
            (Aspect::Sum, Some(Value::List(entries))) => entries.iter().map(Value::number).sum(),
            (Aspect::Count(own), Some(Value::List(entries))) => {
                Some(entries.iter().filter(|&entry| entry == own).count() as f64)
            }
            _ => None,
        };
        let numbers = variable.values.iter().map(|value| number(value).unwrap_or(f64::NAN)).collect();
        Self::Of { variable: at, aspect, numbers }
    }

    #[inline]
    pub fn at(&self, decision: &Decision, situation: usize) -> f64 {
        match self {
            Self::Of { variable, numbers, .. } => {
                numbers[decision.variables[*variable].codes[situation] as usize]
            }
            Self::Pair(both, sign) => {
                both[0].at(decision, situation) + sign * both[1].at(decision, situation)
            }
        }
    }

    /// Strikes out each situation whose number fails the test.
    pub fn keep(&self, decision: &Decision, test: impl Fn(f64) -> bool, kept: &mut [bool]) {
        if let Self::Of { variable, numbers, .. } = self {
            let (passes, codes): (Vec<bool>, _) =
                (numbers.iter().copied().map(test).collect(), &decision.variables[*variable].codes);
            kept.iter_mut().zip(codes).for_each(|(kept, &code)| *kept &= passes[code as usize]);
        } else {
            kept.iter_mut().enumerate().for_each(|(at, kept)| *kept = *kept && test(self.at(decision, at)));
        }
    }

    pub fn is_whole_variable(&self, decision: &Decision) -> bool {
        matches!(self, Self::Of { variable, aspect: Aspect::Itself, .. }
            if matches!(decision.variables[*variable].values.last(), Some(Some(Value::Whole(_)))))
    }

    pub fn variables(&self) -> Vec<usize> {
        match self {
            Self::Of { variable, .. } => vec![*variable],
            Self::Pair(both, _) => both.iter().flat_map(Self::variables).collect(),
        }
    }

    pub fn name(&self, decision: &Decision, words: Words<'_>) -> String {
        match self {
            Self::Pair(both, sign) => {
                let [first, second] = both.each_ref().map(|one| one.name(decision, words));
                format!("{first} {} {second}", if *sign > 0.0 { "+" } else { "−" })
            }
            Self::Of { variable, aspect, .. } => {
                let name = words(&decision.variables[*variable].name);
                match aspect {
                    Aspect::Size => format!("the size of {name}"),
                    Aspect::Sum => format!("the sum of {name}"),
                    Aspect::Count(Value::Whole(face)) => format!("the number of {face}s in {name}"),
                    Aspect::Count(entry) => format!("the number of “{}” in {name}", shown(entry, words)),
                    Aspect::Itself | Aspect::Is(_) | Aspect::IsThere => name,
                }
            }
        }
    }

    /// That it lies between two of its numbers, of which one may be infinite.
    pub fn between(&self, low: f64, high: f64, decision: &Decision, words: Words<'_>) -> String {
        if let Self::Pair(both, -1.0) = self
            && (high < 0.0 || low < 0.0 && high == f64::INFINITY)
        {
            let other_way = Self::Pair(Box::new([both[1].clone(), both[0].clone()]), -1.0);
            return other_way.between(0.0 - high, 0.0 - low, decision, words);
        }
        let (name, not) = (self.name(decision, words), if low == 1.0 { "" } else { "not " });
        let show = |number: f64| match self {
            Self::Of { variable, aspect: Aspect::Itself, numbers } => {
                let at =
                    numbers.iter().position(|&own| own == number).expect("a bound is one of its numbers");
                decision.variables[*variable].values[at].as_ref().map_or(String::new(), Value::to_string)
            }
            _ => number.to_string(),
        };
        let is_least =
            matches!(self, Self::Of { numbers, .. } if !numbers.iter().any(|&number| number < high));
        let is_most = matches!(self, Self::Of { numbers, .. } if !numbers.iter().any(|&number| number > low));
        match self {
            Self::Of { aspect: Aspect::Is(Value::Truth(_)), .. } => format!("{name} is {}", low == 1.0),
            Self::Of { aspect: Aspect::Is(value), .. } => format!("{name} is {not}{}", shown(value, words)),
            Self::Of { aspect: Aspect::IsThere, .. } => format!("{name} is {not}there"),
            Self::Pair(both, -1.0) if low == 0.0 && high == 0.0 => {
                format!("{} equals {}", both[0].name(decision, words), both[1].name(decision, words))
            }
            _ if low == high || is_least => format!("{name} is {}", show(high)),
            _ if is_most => format!("{name} is {}", show(low)),
            _ if high == f64::INFINITY => format!("{name} is {} or more", show(low)),
            _ if low == f64::NEG_INFINITY => format!("{name} is {} or less", show(high)),
            _ => format!("{name} is from {} to {}", show(low), show(high)),
        }
    }
}

fn aspects(variable: &Variable) -> Vec<Aspect> {
    let values = || variable.values.iter().flatten();
    match values().next_back() {
        None => Vec::new(),
        Some(Value::Truth(_)) if variable.values == [None, Some(Value::Truth(true))] => vec![Aspect::IsThere],
        Some(Value::Truth(_)) => vec![Aspect::Is(Value::Truth(true))],
        Some(Value::Label(_)) => values().take(MOST_KINDS).cloned().map(Aspect::Is).collect(),
        Some(Value::List(_)) => {
            let mut kinds: Vec<&Value> = Vec::new();
            for entry in
                values().flat_map(|list| if let Value::List(entries) = list { &entries[..] } else { &[] })
            {
                if kinds.len() < MOST_KINDS && !kinds.contains(&entry) {
                    kinds.push(entry);
                }
            }
            [Aspect::Size, Aspect::Sum]
                .into_iter()
                .chain(kinds.into_iter().cloned().map(Aspect::Count))
                .collect()
        }
        Some(_) => vec![Aspect::Itself],
    }
}

/// An option, or a variable's value.
pub fn shown(value: &Value, words: Words<'_>) -> String {
    match value {
        Value::Label(label) => words(label),
        Value::List(entries) if entries.is_empty() => "none".to_owned(),
        Value::List(entries) if entries.len() > LONGEST_LIST => {
            let kinds = entries
                .chunk_by(|a, b| a == b)
                .map(|same| format!("{} × {}", same.len(), shown(&same[0], words)));
            kinds.collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

//! The metrics that a measure gives, which are the columns of a result.

use serde::{Deserialize, Serialize};

use super::Estimate;
use super::summary::Sample;
use crate::engine::Tally;
use crate::format::Scale;
use crate::lang::Measure;
use crate::value::Kind;

const PERCENTILES: [u8; 4] = [10, 50, 90, 99];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    /// Its column's name: `outcome_disrupted`, `error_mean`.
    pub name: String,
    /// A position among the contest's measures.
    pub measure: usize,
    pub statistic: Statistic,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// How often the measure has the label at this position; for a truth, 1 is true.
    Rate(usize),
    /// How often the measure is reached at all.
    Share,
    Mean,
    Sd,
    Min,
    Percentile(u8),
    Max,
    /// What the rules prove that the measure cannot pass. A sweep has it if it expects something of the extreme.
    LowerBound,
    UpperBound,
}

impl Statistic {
    /// This statistic of a measure, as a heading: `Mean error`. A rate is taken for that of a truth.
    pub fn title(self, name: &str) -> String {
        match self {
            Self::Rate(_) => format!("How often {name} is true"),
            Self::Share => format!("How often {name} is measured"),
            Self::Mean => format!("Mean {name}"),
            Self::Sd => format!("Standard deviation of {name}"),
            Self::Min => format!("Least {name}"),
            Self::Percentile(50) => format!("Median {name}"),
            Self::Percentile(percent) => format!("{percent}th percentile of {name}"),
            Self::LowerBound => format!("Proved lower bound of {name}"),
            Self::UpperBound => format!("Proved upper bound of {name}"),
            Self::Max => format!("Greatest {name}"),
        }
    }
}

/// Every metric of a contest, in the order of their columns.
pub fn metrics_of(measures: &[Measure]) -> Vec<Metric> {
    let mut metrics = Vec::new();
    for (position, measure) in measures.iter().enumerate() {
        let mut add = |suffix: &str, statistic| {
            let scale = if statistic == Statistic::Share { Scale::Rate } else { Scale::of(measure.kind) };
            metrics.push(Metric {
                name: format!("{}{suffix}", measure.name),
                measure: position,
                statistic,
                scale,
            });
        };
        match measure.kind {
            Kind::Truth => add("", Statistic::Rate(1)),
            Kind::Label => {
                for (position, label) in measure.labels.iter().enumerate() {
                    add(&format!("_{label}"), Statistic::Rate(position));
                }
            }
            _ => {
                add("_mean", Statistic::Mean);
                add("_sd", Statistic::Sd);
                add("_min", Statistic::Min);
                for percent in PERCENTILES {
                    add(&format!("_p{percent}"), Statistic::Percentile(percent));
                }
                add("_max", Statistic::Max);
            }
        }
        if !measure.always {
            add("_share", Statistic::Share);
        }
    }
    metrics
}

impl Metric {
    /// The bound that the rules prove of an extreme: `damage_max_bound`.
    pub fn bound(&self) -> Option<Self> {
        let statistic = match self.statistic {
            Statistic::Min => Statistic::LowerBound,
            Statistic::Max => Statistic::UpperBound,
            _ => return None,
        };
        Some(Self { name: format!("{}_bound", self.name), statistic, ..self.clone() })
    }

    pub fn is_bound(&self) -> bool {
        matches!(self.statistic, Statistic::LowerBound | Statistic::UpperBound)
    }

    /// `None` if no contest of the cell reached the measure, or unfollowed ones leave the figure open.
    pub fn estimate(&self, tally: &Tally) -> Option<Estimate> {
        Sample::new(tally, self.measure).estimate(self.statistic)
    }

    /// Whether sampling error can be put on it: a rate, a share or a mean.
    pub fn is_testable(&self) -> bool {
        matches!(self.statistic, Statistic::Rate(_) | Statistic::Share | Statistic::Mean)
    }

    /// The names of the columns that hold its interval's ends, if it has any.
    pub fn interval_columns(&self) -> Option<[String; 2]> {
        self.has_interval_columns().then(|| ["low", "high"].map(|end| format!("{}_{end}", self.name)))
    }

    pub fn has_interval_columns(&self) -> bool {
        matches!(self.statistic, Statistic::Rate(_) | Statistic::Mean)
    }

    /// The names of all its columns.
    pub fn columns(&self) -> impl Iterator<Item = String> + use<> {
        [self.name.clone()].into_iter().chain(self.interval_columns().into_iter().flatten())
    }
}

//! A diff for scripts. Rates run from 0 to 1, and distances are in miles.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Change, Diff, MetricDiff};
use crate::analysis::axes_json;

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let change = |change: &Change| {
            let difference = change.difference();
            json!({
                "cell": change.cell,
                "axes": axes_json(&self.description.grid, change.cell),
                "before": change.before.value(),
                "after": change.after.value(),
                "change": difference.value,
                "low": difference.interval.map(|ends| ends.low),
                "high": difference.interval.map(|ends| ends.high),
            })
        };
        let metric = |metric: &MetricDiff| {
            json!({
                "metric": self.about(metric).name,
                "tested": metric.tested,
                "untested": metric.untested,
                "rose": metric.rose,
                "fell": metric.fell,
                "ignored": metric.ignored,
                "smallest_seen": metric.smallest_seen,
                "largest": metric.largest.iter().map(change).collect::<Vec<_>>(),
            })
        };
        let sum = |part: fn(&MetricDiff) -> usize| self.metrics.iter().map(part).sum::<usize>();
        let diff = json!({
            "changed": self.is_changed(),
            "causes": self.causes,
            "shape": self.reshapings,
            "cells": {
                "shared": self.shared_cells,
                "changed": self.changed_cells,
                "new": self.new_cells,
                "gone": self.lost_cells,
            },
            "changes": self.changes(),
            "tested": sum(|one| one.tested),
            "untested": self.untestable + sum(|one| one.untested),
            "metrics": self.metrics.iter().map(metric).collect::<Vec<_>>(),
        });
        diff.serialize(serializer)
    }
}

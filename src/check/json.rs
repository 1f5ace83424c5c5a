//! A diff for scripts. Rates run from 0 to 1, and distances are in miles.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{CellShift, Change, Diff, DistributionDiff, MetricDiff};
use crate::analysis::axes_json;
use crate::stats::MovedRange;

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
                "tested": metric.counts.tested,
                "untested": metric.counts.untested,
                "rose": metric.rose,
                "fell": metric.counts.changed - metric.rose,
                "ignored": metric.counts.ignored,
                "smallest_seen": metric.smallest_seen,
                "largest": metric.largest.iter().map(change).collect::<Vec<_>>(),
            })
        };
        // The open end of a tail is infinite, which JSON gives as null.
        let range = |range: MovedRange| json!({"from": range.low, "to": range.high, "before": range.before.value(), "after": range.after.value()});
        let shift = |CellShift { cell, shift }: &CellShift| {
            json!({
                "cell": cell,
                "axes": axes_json(&self.description.grid, *cell),
                "gain": shift.gain.map(range),
                "loss": shift.loss.map(range),
                "sd_before": shift.sds[0],
                "sd_after": shift.sds[1],
            })
        };
        let distribution = |distribution: &DistributionDiff| {
            json!({
                "measure": self.measure(distribution).name,
                "tested": distribution.counts.tested,
                "untested": distribution.counts.untested,
                "moved": distribution.counts.changed,
                "ignored": distribution.counts.ignored,
                "smallest_seen": distribution.smallest_seen,
                "largest": distribution.largest.iter().map(shift).collect::<Vec<_>>(),
            })
        };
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
            "changes": self.sum(|counts| counts.changed),
            "tested": self.sum(|counts| counts.tested),
            "untested": self.sum(|counts| counts.untested),
            "metrics": self.metrics.iter().map(metric).collect::<Vec<_>>(),
            "distributions": self.distributions.iter().map(distribution).collect::<Vec<_>>(),
        });
        diff.serialize(serializer)
    }
}

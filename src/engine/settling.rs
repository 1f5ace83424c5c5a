//! How deep the exact engine must go for a cell's figures to be settled. An unlikely contest moves
//! a chance by next to nothing, but it can carry a mean.

use super::dice::Depth;
use super::exact::unfollowed::ranges;
use super::kernel::{Action, Kernel};
use super::moments::{Moments, SETTLED};
use super::tally::{Basis, Tally};
use crate::lang::program::Type;

/// A measure that no followed contest reached is looked for down to this chance.
const SOUGHT_DOWN_TO: f64 = 1e-60;

fn is_number(ty: &Type) -> bool {
    !matches!(ty, Type::Truth | Type::Label(_))
}

/// The depth that will do if each measure is often reached and has some spread.
pub fn likely_depth(kernel: &Kernel, types: &[Type], max_passes: u32) -> Depth {
    let explodes = |action| match action {
        Action::Roll(shape) => shape.explodes,
        Action::Rolls(pair) => pair.shapes.iter().any(|shape| shape.explodes),
        _ => false,
    };
    let mut actions = kernel.blocks.iter().flat_map(|block| &block.instructions).map(|step| step.action);
    if !kernel.blocks.iter().any(|block| block.is_open_ended) && !actions.any(explodes) {
        return Depth::LEAST;
    }
    let bounds: Vec<_> = kernel.readouts.iter().map(|readout| Some(readout.as_ref()?.bounds)).collect();
    let ranges = ranges(&bounds, kernel, types, max_passes);
    let widths = ranges.into_iter().zip(types).filter(|(_, ty)| is_number(ty)).filter_map(|(range, _)| range);
    let depths = widths.map(|(low, high)| Depth::leaving(SETTLED / (high - low) / (high - low)));
    depths.filter(|&depth| depth < Depth::MOST).max().unwrap_or(Depth::LEAST)
}

/// The depths that would settle every figure, and every figure but the sds.
pub fn wanted_depths(tally: &Tally, types: &[Type]) -> [Depth; 2] {
    let Basis::Exact { unresolved } = tally.basis else { return [Depth::LEAST; 2] };
    let (mut for_sds, mut for_others) = (1.0_f64, 1.0_f64);
    for (histogram, ty) in tally.measures.iter().zip(types) {
        let Some(range @ (low, high)) = histogram.unfollowed else { continue };
        let weight = histogram.weight();
        if weight == 0.0 {
            for_others = for_others.min(SOUGHT_DOWN_TO);
            continue;
        }
        let (share, mut bearable) = (unresolved / weight, SETTLED);
        if is_number(ty) {
            let moments @ Moments { mean, sd, .. } = Moments::of(histogram, weight);
            bearable =
                bearable.min(SETTLED * mean.abs().max(1.0) / 2.0 / (high / 2.0 - low / 2.0 + mean.abs()));
            if moments.sd_doubt(share.min(1.0), range) > SETTLED * sd.max(1.0) {
                let far = high - low + mean.abs();
                for_sds = for_sds.min(weight * SETTLED * sd.max(1.0) * sd.max(SETTLED) / far / far);
            }
        }
        if share > bearable {
            for_others = for_others.min(weight * bearable);
        }
    }
    [for_sds.min(for_others), for_others].map(|chance| Depth::leaving(chance / 10.0))
}

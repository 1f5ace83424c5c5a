//! Rolls and pools.

use std::sync::Arc;

use super::{EffectHandler, Flow, Interpreter, RollRequest, RollResult, Stop, check};
use crate::lang::program::pool::best;
use crate::lang::program::{Bits, Datum, Die, End, Expr, Face, Fault, PoolOp, Roll, Site};

/// A pool that is only summed may join many full rolls, and here each die of it is held.
const MAX_JOINED: usize = 1_000_000;

impl<P: EffectHandler> Interpreter<'_, P> {
    pub(super) fn join(&mut self, parts: &[Expr]) -> Flow {
        let mut faces = Vec::new();
        for part in parts {
            faces.extend(faces_of(self.evaluate(part)?));
            if faces.len() > MAX_JOINED {
                return Err(Stop::Error(Fault::PoolSize.error(faces.len() as Bits)));
            }
        }
        Ok(Datum::Pool(faces))
    }

    pub(super) fn roll(&mut self, roll: &Roll, summed: bool) -> Flow {
        let (count, faces) = (self.bits(&roll.count)?, self.evaluate(&roll.faces)?);
        let keep = match &roll.keep {
            Some((end, kept)) => Some((*end, self.bits(kept)?)),
            None => None,
        };
        self.check(Fault::DiceCount, count, roll.site)?;
        let die = match faces {
            Datum::List(faces) => {
                self.check(Fault::Sides, faces.len() as Bits, roll.site)?;
                Die::custom(faces.iter().map(Datum::bits).collect::<Arc<_>>(), roll.explodes)
            }
            sides => Die::plain(self.check(Fault::Sides, sides.bits(), roll.site)?, roll.explodes),
        };
        if roll.explodes {
            let (low, top) = die.extremes();
            self.check(Fault::EndlessDie, top - low, roll.site)?;
        }
        self.check(Fault::KeptCount, keep.map_or(0, |(_, kept)| kept), roll.site)?;
        self.roll_dice(vec![die; count as usize], keep, summed, roll.site)
    }

    fn roll_dice(&mut self, dice: Vec<Die>, keep: Option<(End, Bits)>, summed: bool, site: Site) -> Flow {
        if dice.is_empty() {
            return Ok(Datum::Pool(Vec::new()));
        }
        let place = &self.program.sites[site.0 as usize];
        let shown = match self
            .handler
            .roll(&RollRequest { dice: &dice, keep, summed, place })
            .map_err(Stop::Error)?
        {
            RollResult::Total(total) => return Ok(Datum::One(total)),
            RollResult::Faces(shown) => shown,
        };
        let faces = shown.into_iter().zip(dice).map(|(shown, die)| Face { shown, die: Some(die) }).collect();
        Ok(Datum::Pool(match keep {
            Some((end, kept)) => best(faces, end, kept),
            None => faces,
        }))
    }

    pub(super) fn pool(&mut self, pool: &Expr, op: PoolOp, argument: &Expr, site: Site) -> Flow {
        let faces = faces_of(match (pool, op) {
            (Expr::Roll(roll), PoolOp::Sum) => self.roll(roll, true)?,
            _ => self.evaluate(pool)?,
        });
        let argument = self.evaluate(argument)?;
        let program = self.program;
        let roll = |dice| self.roll_dice(dice, None, false, site).map(faces_of);
        op.apply(faces, &argument, |fault, value| check(program, fault, value, site), roll)
    }
}

fn faces_of(value: Datum) -> Vec<Face> {
    match value {
        Datum::Pool(faces) => faces,
        Datum::One(shown) => vec![Face { shown, die: None }],
        Datum::List(entries) => entries.iter().cloned().flat_map(faces_of).collect(),
    }
}

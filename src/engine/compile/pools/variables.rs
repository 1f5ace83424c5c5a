//! Pools that outlive their expression: in a variable, or where paths merge.

use std::rc::Rc;

use crate::engine::compile::scalar::Scalar;
use crate::engine::compile::symbol::Symbol;
use crate::engine::compile::{Compiler, Target};
use crate::engine::kernel::PoolLayout;
use crate::lang::program::{End, Expr, Fault, MAX_KEPT, Site};

impl Compiler<'_> {
    /// The value with any dice in it rolled, so that it can be merged with another or read twice.
    pub fn force(&mut self, value: Symbol) -> Option<Symbol> {
        match &value {
            Symbol::Pool(pool) if !pool.is_all_rolled() => Some(Symbol::Pool(Rc::new(self.roll_all(pool)?))),
            _ => Some(value),
        }
    }

    pub fn forced(&mut self, expr: &Expr) -> Option<Symbol> {
        let value = self.evaluate(expr)?;
        self.force(value)
    }

    /// A value for a variable, which may hold no more than [`MAX_KEPT`] dice.
    pub fn kept(&mut self, expr: &Expr, site: Site) -> Option<Symbol> {
        let value = self.forced(expr)?;
        self.keeps_a_pool |= matches!(value, Symbol::Pool(_));
        match value {
            Symbol::Pool(pool) if pool.parts.len() > MAX_KEPT as usize => {
                let size = self.len(&pool);
                self.check(Fault::PoolSize, size, site)?;
                let kept = self.best_of_rolled(&pool, End::Highest, Scalar::constant(MAX_KEPT))?;
                Some(Symbol::Pool(Rc::new(kept)))
            }
            Symbol::Pool(pool)
                if matches!(self.target, Target::Exact { pools: PoolLayout::SortedDice, .. }) =>
            {
                Some(Symbol::Pool(Rc::new(self.sorted(&pool)?)))
            }
            other => Some(other),
        }
    }

    /// Sorts the pools in variables, so that the exact engine sees the same dice as the same state.
    pub fn sort_pools(&mut self) -> Option<()> {
        for variable in 0..self.state.len() {
            if let Symbol::Pool(pool) = &self.state[variable]
                && pool.is_all_rolled()
                && pool.order != Some(End::Highest)
            {
                self.state[variable] = Symbol::Pool(Rc::new(self.sorted(&Rc::clone(pool))?));
            }
        }
        Some(())
    }
}

//! Whether the dice in an expression are wanted as a sum, as a pool or unrolled.

/// What is to become of the dice in an expression.
#[derive(Clone, Copy, Default)]
pub(super) struct Want {
    /// Which of its results are wanted as pools, a bit for each. Any other pool is summed at once,
    /// which is what lets `3d6` cost one draw.
    pub pools: u64,
    /// Whether dice that are written directly in it stay unrolled.
    pub unrolled: bool,
}

impl Want {
    pub const NUMBER: Self = Self { pools: 0, unrolled: false };
    pub const POOL: Self = Self { pools: 1, unrolled: false };
    pub const UNROLLED: Self = Self { pools: 0, unrolled: true };

    pub fn of_each(wants: impl Iterator<Item = Self>) -> Self {
        Self {
            pools: (0..).zip(wants).map(|(index, want)| want.pools.unbounded_shl(index)).sum(),
            unrolled: false,
        }
    }

    pub fn of_result(self, index: usize) -> Self {
        Self { pools: self.pools.unbounded_shr(index as u32) & 1, ..self }
    }

    pub fn has_pools(self) -> bool {
        self.pools != 0
    }

    /// For a part that cannot be a pool.
    pub fn summed(self) -> Self {
        Self { pools: 0, ..self }
    }
}

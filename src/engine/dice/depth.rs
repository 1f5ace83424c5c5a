//! How far into the unlikely the exact engine goes.

/// Loops and exploding dice are followed until less than ten to the minus this is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(u16);

impl Depth {
    /// Enough for any chance. An error in the rules that is likelier than this is reported.
    pub const LEAST: Self = Self(12);
    /// What is left then cannot move a mean, even with the largest of decimals.
    pub const MOST: Self = Self(322);

    /// The least depth that leaves no more than `chance`. Depths are even, so that cells share their rolls.
    pub fn leaving(chance: f64) -> Self {
        let (mut depth, mut left) = (Self::LEAST, Self::LEAST.share_of(1.0));
        while depth < Self::MOST && left > chance {
            (depth, left) = (Self(depth.0 + 2), left / 100.0);
        }
        depth
    }

    /// What loops may leave of a whole. Exploding dice leave far less, so the sum is within the depth.
    pub fn share_of(self, whole: f64) -> f64 {
        (0..self.0).fold(0.9 * whole, |left, _| left / 10.0)
    }

    /// What one exploding die may leave. It stays well above the chances that a distribution drops.
    pub(super) fn of_one_die(self) -> f64 {
        Self((self.0 + 2).clamp(17, 130)).share_of(1.0)
    }
}

//! What a finding asserts, in a form that can be checked against the table.
//!
//! Claims are about the headline metric unless they name a measure. They name axes by their positions
//! in the grid, and cells by their numbers. A *line* is the cells that differ only along one axis.

use crate::analysis::space::Stretch;

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// The rate is from 5% to 95% in every cell that has one, and there are so many.
    Live { cells: usize },
    /// Of the cells that have a rate, so many are under 5%, over 95%, and either.
    Foregone {
        under: Count,
        over: Count,
        either: Count,
        /// Values of axes that keep the rate under 5%, whatever the other axes are.
        always_under: Vec<Stretches>,
        always_over: Vec<Stretches>,
        /// Where one line is from 5% to 95%.
        live: Option<Stretches>,
    },
    BreakEven {
        axis: usize,
        /// Every stretch of one line whose ends surely lie on either side of 50%; never empty.
        crossings: Vec<Stretch>,
        /// The lines that cross.
        lines: Count,
        /// No line crosses outside these values of the axis.
        within: Stretch,
    },
    /// No two cells of a line differ by more than `missed` within any of these stretches, in any line.
    /// The longest is the first.
    DeadZone { zones: Stretches, missed: f64 },
    /// `lines` are those that the same step moves the same way by `least` or more.
    Cliff { step: Change, least: f64, lines: Count },
    /// From the axis's first value to its last, the average goes the other way than `against` does.
    /// `lines` are those that the same change moves the same way.
    Inversion { against: Change, lines: Count },
    /// The axis has no usual direction.
    BothWays { rise: Change, fall: Change },
    BestInside {
        extreme: Extreme,
        /// The line's extreme lies among these, and at neither of its ends.
        among: Stretches,
        /// The likeliest of them.
        best: usize,
        /// Whether they all surely share it.
        is_tie: bool,
        /// The line's first and last cells that have a value.
        ends: [usize; 2],
        /// The lines whose extreme is at neither end.
        lines: Count,
    },
    NeverBetter {
        /// From the loser to the winner, in the line where the loser trails most.
        widest: Change,
        /// The lines in which the loser trails.
        lines: Count,
        /// The other values that never lead the winner, each as a cell that has it.
        others: Vec<usize>,
        /// How many more may never lead it.
        open: usize,
        /// The most that any of them leads by in any line.
        unseen: f64,
    },
    /// In `cell`, a `share` of the contests that reach a measure have the value that shows that a loop
    /// ran to its limit.
    TurnCap {
        /// Those that the limit is worked out from.
        parameters: Vec<String>,
        measure: usize,
        /// As in a histogram.
        value: f64,
        cell: usize,
        share: f64,
        /// The cells whose figures put that share over a tenth.
        often: usize,
    },
}

/// For how many of some cells or lines something holds: at least `sure`, and at most `open` more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub sure: usize,
    pub open: usize,
    pub of: usize,
}

/// Some parts of one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretches {
    pub axis: usize,
    /// Never empty.
    pub parts: Vec<Stretch>,
}

/// A sure rise or fall between two cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub axis: usize,
    pub from: usize,
    pub to: usize,
    pub rises: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FindingKind {
    Foregone,
    Live,
    BreakEven,
    DeadZone,
    Cliff,
    Inversion,
    BestInside,
    NeverBetter,
    Cap,
}

/// What a chart must show to bear a claim out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The headline metric over the grid.
    Overview,
    /// The headline metric along an axis, in the cells that are spoken of; never none.
    Line { axis: usize, cells: Vec<usize> },
    /// All the values of a measure in a cell.
    Measure { measure: usize, cell: usize },
}

impl Count {
    /// From whether it holds for each; `None` where sampling error leaves that open.
    pub(super) fn of(each: impl Iterator<Item = Option<bool>>) -> Self {
        each.fold(Self::default(), |Self { sure, open, of }, holds| Self {
            sure: sure + usize::from(holds == Some(true)),
            open: open + usize::from(holds.is_none()),
            of: of + 1,
        })
    }
}

/// Whether something holds, from whether it surely does and whether it surely does not.
pub(super) fn decided(surely: bool, surely_not: bool) -> Option<bool> {
    (surely || surely_not).then_some(surely)
}

impl Claim {
    pub fn kind(&self) -> FindingKind {
        match self {
            Self::Live { .. } => FindingKind::Live,
            Self::Foregone { .. } => FindingKind::Foregone,
            Self::BreakEven { .. } => FindingKind::BreakEven,
            Self::DeadZone { .. } => FindingKind::DeadZone,
            Self::Cliff { .. } => FindingKind::Cliff,
            Self::Inversion { .. } | Self::BothWays { .. } => FindingKind::Inversion,
            Self::BestInside { .. } => FindingKind::BestInside,
            Self::NeverBetter { .. } => FindingKind::NeverBetter,
            Self::TurnCap { .. } => FindingKind::Cap,
        }
    }

    pub fn evidence(&self) -> Evidence {
        let ends = |axis: usize, parts: &[Stretch]| Evidence::Line {
            axis,
            cells: parts.iter().flat_map(|part| [part.last, part.first]).collect(),
        };
        match *self {
            Self::Live { .. } | Self::Foregone { live: None, .. } => Evidence::Overview,
            Self::Foregone { live: Some(ref along), .. } | Self::DeadZone { zones: ref along, .. } => {
                ends(along.axis, &along.parts)
            }
            Self::BreakEven { axis, ref crossings, .. } => ends(axis, crossings),
            Self::Cliff { step: change, .. }
            | Self::Inversion { against: change, .. }
            | Self::BothWays { fall: change, .. }
            | Self::NeverBetter { widest: change, .. } => {
                Evidence::Line { axis: change.axis, cells: vec![change.to, change.from] }
            }
            Self::BestInside { ref among, best, ends: [first, last], .. } => {
                Evidence::Line { axis: among.axis, cells: vec![best, first, last] }
            }
            Self::TurnCap { measure, cell, .. } => Evidence::Measure { measure, cell },
        }
    }
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Foregone => "Foregone conclusion",
            Self::Live => "Live contest",
            Self::BreakEven => "Break-even",
            Self::DeadZone => "Dead zone",
            Self::Cliff => "Cliff",
            Self::Inversion => "Inversion",
            Self::BestInside => "Best value",
            Self::NeverBetter => "Never better",
            Self::Cap => "Turn cap",
        }
    }
}

//! Why a cell has no best play, in the designer's words.

use super::graph::{Graph, MOST_SITUATIONS};
use super::situation::Layout;
use super::variables;
use crate::engine::columns::Halt;
use crate::engine::dice::OverBudget;
use crate::engine::exact::components::Node;
use crate::error::{Error, ErrorKind};
use crate::format;
use crate::lang::Contest;
use crate::lang::program::{Fault, Site};

const MOST_NAMED: usize = 6;

pub enum Unsolved {
    Refused(Error),
    Halted(Halt),
    /// A loop with no roll and no choice took more passes than this.
    Overran(u32),
    TooLarge(Limit, Option<Causes>),
    GoalMissed,
    GoalNeverTaken,
    Endless,
    /// Two opponents each do best to wait for the other.
    Standoff(Node, Option<Site>),
    Unbounded,
    InDoubt,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Situations,
    Room,
    Work,
    Depth,
}

/// The choice with the most situations, and its variables with the most values.
pub struct Causes {
    site: Site,
    variables: Vec<(String, usize)>,
    is_mostly_rolls: bool,
}

impl From<OverBudget> for Unsolved {
    fn from(_: OverBudget) -> Self {
        Self::TooLarge(Limit::Work, None)
    }
}

impl Unsolved {
    pub(super) fn with_causes(self, graph: &Graph, layouts: &[Layout], contest: &Contest) -> Self {
        let largest =
            graph.choices.situations.iter().zip(layouts).max_by_key(|(situations, _)| situations.rows.len());
        let (Self::TooLarge(limit, _), Some((situations, layout))) = (&self, largest) else { return self };
        let mut variables = variables::counts(situations, layout, contest);
        variables.sort_by_key(|&(_, values)| std::cmp::Reverse(values));
        let is_mostly_rolls = 100 * graph.situation_count() < graph.nodes.len();
        Self::TooLarge(*limit, Some(Causes { site: layout.site, variables, is_mostly_rolls }))
    }

    pub(super) fn placed(self, nodes: &[Vec<(Node, u32)>], layouts: &[Layout]) -> Self {
        let Self::Standoff(node, _) = self else { return self };
        let choice = nodes.iter().position(|nodes| nodes.iter().any(|own| own.0 == node));
        Self::Standoff(node, choice.map(|choice| layouts[choice].site))
    }

    pub fn error(self, contest: &Contest, of_halt: impl FnOnce(Halt) -> Error) -> Error {
        let name = contest.name();
        let goal = contest.goal().map_or("", |goal| &contest.measures()[goal].name);
        let place = |site: Site| &contest.program().sites[site.0 as usize];
        let is_endless = matches!(self, Self::Endless | Self::Standoff(..) | Self::Unbounded);
        let error = match self {
            Self::Refused(error) => return error,
            Self::Halted(halt @ Halt::Fault(Fault::Overflow | Fault::NotFinite | Fault::TooFar, ..)) => of_halt(halt)
                .note(format!("best play tries every option, and some way of playing comes to this, so `{goal}` may have no bound")),
            Self::Halted(halt) => {
                of_halt(halt).note("best play tries every option, so offer with `if` only those that can be played")
            }
            Self::Overran(limit) => Fault::Passes(limit).error(0).note("best play tries every option"),
            Self::TooLarge(limit, causes) => return too_large(name, limit, causes, contest),
            Self::GoalMissed => Error::new(format!("a contest of `{name}` can end after a choice without measuring `{goal}`"))
                .remedy(format!("measure `{goal}` on every way to the end, also before each `return`, so that each option has a worth")),
            Self::GoalNeverTaken => Error::new(format!("no contest of `{name}` measures `{goal}` here")),
            Self::Endless => Error::new(format!("best play never ends in `{name}`: no way of playing is sure to finish the contest"))
                .remedy("offer an option that ends it, or give its loop a last turn"),
            Self::Standoff(_, site) => {
                let error = Error::new(format!("best play never ends in `{name}`: each side does best to wait for the other"))
                    .remedy("give the loop a last turn, and say what a draw is worth");
                site.into_iter().fold(error, |error, site| error.or_at(place(site)))
            }
            Self::Unbounded => Error::new(format!(
                "`{goal}` has no bound in `{name}`: best play never ends, since going on always gains more"
            ))
            .remedy("give the loop a last turn or a risk, or check which of `highest` and `lowest` the player wants"),
            Self::InDoubt => Error::new(format!("best play in `{name}` goes on so long that its value cannot be proved to nine digits"))
                .remedy("give its loop a last turn"),
        };
        error.or_kind(if is_endless { ErrorKind::Endless } else { ErrorKind::Play }).or_at(contest.place())
    }
}

fn too_large(name: &str, limit: Limit, causes: Option<Causes>, contest: &Contest) -> Error {
    let limit = match limit {
        Limit::Situations => format!("it has more than {} situations", format::count(MOST_SITUATIONS)),
        Limit::Depth => {
            "some way of playing comes to new situations for longer than a contest may last".to_owned()
        }
        Limit::Room => "its states take more than 2 GB".to_owned(),
        Limit::Work => "it takes more work than the solver's budget".to_owned(),
    };
    let player = contest.players().first().map_or("", |player| &player.name);
    let mut error = Error::new(format!("`{name}` is too large for best play: {limit}")).or_kind(ErrorKind::TooBig).remedy(format!(
        "make the game smaller, or set each player to \"habit\" (`--set {player}=habit`), which simulates at any size; `tune` can search a habit's numbers"
    ));
    let Some(Causes { site, variables, is_mostly_rolls }) = causes else { return error };
    if is_mostly_rolls {
        error = error.note("most of its states lie between rolls, where nobody chooses");
    }
    let named: Vec<_> = (variables.iter().take(MOST_NAMED))
        .map(|(name, values)| format!("`{name}` ({} values or more)", format::count(*values)))
        .collect();
    if !named.is_empty() {
        let more = Some(variables.len() - named.len()).filter(|&more| more > 0);
        let more = more.map_or(String::new(), |more| format!(", and {more} more"));
        error = error.note(format!("the situations here are multiplied by {}{more}", named.join(", ")));
    }
    error.or_at(&contest.program().sites[site.0 as usize])
}

//! Every way in which chance can fall in a game, and what the brute forces share.

use std::collections::BTreeMap;

pub struct Play {
    pub chance: f64,
    /// The faces of each roll, where the brute force notes them.
    pub rolls: Vec<Vec<i64>>,
    /// `None` if it ended in an error.
    pub measures: Option<BTreeMap<String, i64>>,
}

pub enum Stop {
    Jump(&'static str),
    Error,
}

/// One way: each pick so far, and among how many it was made.
#[derive(Default)]
pub struct Way {
    picks: Vec<(usize, usize)>,
    made: usize,
}

impl Way {
    /// One of so many, each as likely as the next.
    pub fn pick(&mut self, among: usize) -> usize {
        if self.made == self.picks.len() {
            self.picks.push((0, among));
        }
        self.made += 1;
        self.picks[self.made - 1].0
    }

    pub fn chance(&self) -> f64 {
        self.picks.iter().map(|&(_, among)| 1.0 / among as f64).product()
    }
}

/// `None` if there are more than `most` ways. `play` hands back the way that it was given.
pub fn every_way(most: usize, mut play: impl FnMut(Way) -> (Way, Play)) -> Option<Vec<Play>> {
    let (mut plays, mut picks) = (Vec::new(), Vec::new());
    while plays.len() < most {
        let (way, played) = play(Way { picks, made: 0 });
        plays.push(played);
        // The next way is found as on an odometer.
        picks = way.picks;
        while picks.pop_if(|(picked, among)| *picked + 1 == *among).is_some() {}
        let Some((picked, _)) = picks.last_mut() else { return Some(plays) };
        *picked += 1;
    }
    None
}

pub fn whole(number: i64) -> Result<i64, Stop> {
    i32::try_from(number).map(i64::from).map_err(|_| Stop::Error)
}

pub fn holds(a: i64, test: &str, b: i64) -> bool {
    [("==", a == b), ("!=", a != b), ("<", a < b), ("<=", a <= b), (">", a > b), (">=", a >= b)]
        .contains(&(test, true))
}

/// Whether a loop goes on after a pass that ended so.
pub fn goes_on(pass: Result<(), Stop>) -> Result<bool, Stop> {
    match pass {
        Ok(()) | Err(Stop::Jump("continue")) => Ok(true),
        Err(Stop::Jump("break")) => Ok(false),
        Err(other) => Err(other),
    }
}

/// What the function of that name makes of some numbers. With no name, it is their sum.
pub fn summary(function: &str, numbers: &[i64]) -> Result<i64, Stop> {
    let most = |length: &dyn Fn(i64) -> usize| numbers.iter().map(|&a| length(a)).max().unwrap_or(0) as i64;
    whole(match function {
        "len" => numbers.len() as i64,
        "min" => *numbers.iter().min().ok_or(Stop::Error)?,
        "max" => *numbers.iter().max().ok_or(Stop::Error)?,
        "largest_set" => most(&|a| numbers.iter().filter(|&&b| a == b).count()),
        "longest_run" => most(&|a| (a..).take_while(|b| numbers.contains(b)).count()),
        _ => numbers.iter().sum(),
    })
}

//! A contest as a short log: a line for each call that rolls or changes something, and none for the working.
//!
//! `strike(fighter, Wolf 2): d20 14; d8 4; Wolf 2: hp 11 → 3`

use std::collections::VecDeque;

use super::choices::Made;
use super::dice_source::DiceSource;
use super::wording::{Wording, notation, outcome};
use super::{MOST_STEPS, Step, Story};
use crate::error::{Place, Result};
use crate::lang::Contest;
use crate::lang::program::{
    Bits, ChoiceRequest, Datum, DrawRequest, EffectHandler, Remark, RollRequest, RollResult, Topic, Type,
};
use crate::value::Value;

pub struct Log<'a> {
    wording: Wording<'a>,
    source: DiceSource<'a>,
    /// The choices of best play that are still to come.
    made: VecDeque<Made>,
    steps: Vec<Step>,
    untold_steps: usize,
    /// The calls and passes that have begun and not ended, outermost first.
    open: Vec<Open>,
    /// Whether the next event may go on the last line.
    goes_on: bool,
    /// The loop whose pass has just ended, with that pass's number.
    last_pass: Option<(Place, usize)>,
    /// What stands left of the `+=` or `-=` that was last met.
    assigned: String,
}

struct Open {
    place: Place,
    part: Part,
    /// Whether it has had a line, or for a call some event.
    is_told: bool,
}

enum Part {
    /// `waits` is true while an argument is being worked out, which is the caller's doing.
    Call { name: String, arguments: Vec<String>, waits: bool },
    /// A pass that has a heading of its own, once something happens in it.
    Round(usize),
    /// A piece's turn in a loop through a group.
    Turn(String),
    /// A pass of a counting loop within a call, a round or a turn, which has no heading.
    Repeat,
}

impl<'a> Log<'a> {
    pub fn new(contest: &'a Contest, source: DiceSource<'a>, made: VecDeque<Made>) -> Self {
        let (steps, open, assigned) = Default::default();
        Self {
            wording: Wording::new(contest),
            source,
            made,
            steps,
            untold_steps: 0,
            open,
            goes_on: false,
            last_pass: None,
            assigned,
        }
    }

    pub fn into_story(self, measures: Vec<(String, Value)>) -> Story {
        Story {
            steps: self.steps,
            untold_steps: self.untold_steps,
            measures,
            unused_dice: self.source.unused(),
        }
    }

    /// The call that a line is about: the outermost since the last round or turn began.
    fn speaker(&self) -> Option<usize> {
        let start = self
            .open
            .iter()
            .rposition(|open| matches!(open.part, Part::Round(_) | Part::Turn(_)))
            .map_or(0, |pass| pass + 1);
        (start..self.open.len()).find(|&at| matches!(self.open[at].part, Part::Call { waits: false, .. }))
    }

    fn line(&mut self, depth: usize, place: &Place, text: String) {
        if self.steps.len() < MOST_STEPS {
            self.steps.push(Step { depth, text, file: place.file_name().to_owned(), line: place.line() });
        } else {
            self.untold_steps += 1;
        }
    }

    fn event(&mut self, place: &Place, text: &str) {
        let mut depth = 0;
        for at in 0..self.open.len() {
            let Part::Round(number) = self.open[at].part else { continue };
            if !std::mem::replace(&mut self.open[at].is_told, true) {
                self.line(depth, &self.open[at].place.clone(), format!("round {number}"));
            }
            depth += 1;
        }
        let speaker = self.speaker();
        let is_new_call = speaker.is_some_and(|at| !std::mem::replace(&mut self.open[at].is_told, true));
        if std::mem::replace(&mut self.goes_on, true) && !is_new_call {
            self.steps
                .last_mut()
                .filter(|_| self.untold_steps == 0)
                .into_iter()
                .for_each(|step| step.text += &format!("; {text}"));
            return;
        }
        let turn = self
            .open
            .iter()
            .rev()
            .find_map(|open| if let Part::Turn(piece) = &open.part { Some(piece) } else { None });
        let (place, text) = match (speaker.map(|at| &self.open[at]), turn) {
            (Some(Open { place, part: Part::Call { name, arguments, .. }, .. }), _) => {
                (place.clone(), format!("{name}({}): {text}", arguments.join(", ")))
            }
            (_, Some(piece)) if !text.starts_with(&format!("{piece}:")) => {
                (place.clone(), format!("{piece}: {text}"))
            }
            _ => (place.clone(), text.to_owned()),
        };
        self.line(depth, &place, text);
    }

    fn end_call(&mut self, remark: &Remark, value: Option<&Datum>) {
        if self.speaker() == Some(self.open.len() - 1) && self.open.last().is_some_and(|call| call.is_told) {
            if let Some(value) = value.filter(|_| remark.ty != Type::Nothing) {
                self.event(&remark.place, &format!("gives {}", self.wording.shown(value, &remark.ty)));
            }
            self.goes_on = false;
        }
        self.open.pop();
    }

    fn set_waiting(&mut self, argument: Option<String>) {
        if let Some(Open { part: Part::Call { arguments, waits, .. }, .. }) = self.open.last_mut() {
            *waits = argument.is_none();
            arguments.extend(argument);
        }
    }
}

impl EffectHandler for Log<'_> {
    fn roll(&mut self, request: &RollRequest) -> Result<RollResult> {
        let rolled = self.source.roll(request)?;
        // The die that picks a piece shows in whom the next line is about.
        if !request.place.text().starts_with("random") {
            self.event(request.place, &format!("{} {}", notation(request), outcome(request, &rolled)));
        }
        Ok(rolled)
    }

    fn draw(&mut self, request: &DrawRequest) -> Result<usize> {
        self.source.draw(request)
    }

    fn choose(&mut self, request: &ChoiceRequest) -> Result<Bits> {
        let made = self.made.pop_front().expect("the same dice have led to the same choices");
        if let Some(told) = made.told(request, &self.wording) {
            let place = &self.wording.contest.program().sites[request.choice.site.0 as usize];
            self.event(place, &told);
        }
        Ok(made.code)
    }

    fn identified(&mut self, identity: Bits, name: Bits) {
        self.wording.identified(identity, name);
    }

    fn begin(&mut self, remark: &Remark) {
        self.wording.begin(remark);
        let part = match &remark.topic {
            Topic::Call(name) => Part::Call { name: name.clone(), arguments: Vec::new(), waits: false },
            Topic::Pass
                if (self.speaker().is_some()
                    || self.open.iter().any(|open| matches!(open.part, Part::Round(_) | Part::Turn(_))))
                    && remark.place.text().to_lowercase().starts_with("for") =>
            {
                Part::Repeat
            }
            Topic::Pass => {
                let before = self.last_pass.take().filter(|(place, _)| place.span() == remark.place.span());
                self.goes_on = false;
                Part::Round(before.map_or(1, |(_, number)| number + 1))
            }
            Topic::Argument(_) => return self.set_waiting(None),
            _ => return,
        };
        self.open.push(Open { place: remark.place.clone(), part, is_told: false });
    }

    fn end(&mut self, remark: &Remark, value: Option<&Datum>) {
        self.wording.end(remark, value);
        let shown = |log: &Self| value.map(|value| log.wording.shown(value, &remark.ty)).unwrap_or_default();
        match &remark.topic {
            Topic::Call(_) => self.end_call(remark, value),
            Topic::Argument(_) => self.set_waiting(Some(shown(self))),
            Topic::Pass => match self.open.pop() {
                Some(Open { part: Part::Repeat, .. }) => {}
                ended => {
                    self.goes_on = false;
                    self.last_pass = ended.and_then(|pass| {
                        if let Part::Round(number) = pass.part { Some((pass.place, number)) } else { None }
                    });
                }
            },
            Topic::Counter if matches!(remark.ty, Type::Piece(_)) => {
                let turn = Part::Turn(shown(self));
                let is_in_line = self.open.last().is_some_and(|pass| matches!(pass.part, Part::Repeat));
                let has_many_turns = self.open.iter().any(|open| matches!(open.part, Part::Turn(_)));
                if let Some(pass) = self.open.last_mut().filter(|_| !(is_in_line && has_many_turns)) {
                    (pass.part, self.goes_on) = (turn, false);
                }
            }
            Topic::Given(left) => left.trim_end_matches(['+', '-', '=', ' ']).clone_into(&mut self.assigned),
            // A field's change is told with its piece, and a function's own variables are its working.
            Topic::Now if self.speaker().is_none() && value.is_some() && !self.assigned.contains('.') => {
                self.event(&remark.place, &format!("{} now {}", self.assigned, shown(self)));
            }
            _ => {
                if let Some(text) = value.and_then(|value| self.wording.event(remark, value)) {
                    self.event(&remark.place, &text);
                }
            }
        }
    }
}

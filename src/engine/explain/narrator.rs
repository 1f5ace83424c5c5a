//! Turning what the interpreter does into lines that a designer can follow.
//!
//! A line is the rules' own text with each name's value after it: `lead [1] > 0: yes`.

use std::collections::VecDeque;
use std::ops::Range;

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

/// Lists and pools with more entries are not written out within a line.
const MOST_LISTED: usize = 12;

pub struct Narrator<'a> {
    wording: Wording<'a>,
    source: DiceSource<'a>,
    /// The choices of best play that are still to come.
    made: VecDeque<Made>,
    steps: Vec<Step>,
    untold_steps: usize,
    /// The remarks that have begun and not ended, outermost first.
    open: Vec<Open>,
    depth: usize,
    /// How many of the remarks that are open are [`Topic::Quiet`].
    quiet: usize,
    /// Rolls and measures so far. A call with none is not worth going through.
    events: usize,
    /// Where the last roll is written, if its line shows its value.
    last_roll: Option<Range<usize>>,
    /// Where the last choice is written.
    last_choice: Option<Range<usize>>,
}

struct Open {
    first_step: usize,
    events: usize,
    /// Stretches of its text, each with the value that it had.
    values: Vec<(Range<usize>, String)>,
    /// For a call: `level = 11`.
    arguments: Vec<String>,
    /// For a call: its result, with the working.
    result: Option<(Place, String)>,
    is_call: bool,
    /// Whether none of its parts is a piece, a group or unrolled dice, which say little of the result.
    are_numbers: bool,
}

impl<'a> Narrator<'a> {
    pub fn new(contest: &'a Contest, source: DiceSource<'a>, made: VecDeque<Made>) -> Self {
        Self {
            wording: Wording::new(contest),
            source,
            made,
            steps: Vec::new(),
            untold_steps: 0,
            open: Vec::new(),
            depth: 0,
            quiet: 0,
            events: 0,
            last_roll: None,
            last_choice: None,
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

    fn step(&self, place: &Place, text: String) -> Step {
        Step { depth: self.depth, text, file: place.file_name().to_owned(), line: place.line() }
    }

    fn say_at(&mut self, position: usize, place: &Place, text: String) {
        if position < MOST_STEPS {
            let step = self.step(place, text);
            self.steps.insert(position, step);
        } else {
            self.untold_steps += 1;
        }
    }

    fn say(&mut self, place: &Place, text: String) {
        self.say_at(self.steps.len(), place, text);
    }

    fn shown(&self, value: &Datum, ty: &Type) -> String {
        self.wording.shown(value, ty)
    }

    /// Notes a part's value for the line that it is in.
    fn note(&mut self, remark: &Remark, value: &Datum) {
        let entries = match (value, &remark.ty) {
            (Datum::Pool(faces), _) => faces.len(),
            (_, Type::Varying(entry)) => value.entries().len() * entry.size(),
            (_, ty) => ty.size(),
        };
        if let Some(line) = self.open.last_mut() {
            line.are_numbers &= !matches!(remark.ty.leaf(), Type::Piece(_) | Type::Dice | Type::Deck(_));
        }
        if entries <= MOST_LISTED && !matches!(remark.ty, Type::Nothing | Type::Deck(_)) {
            let shown = self.shown(value, &remark.ty);
            self.open
                .last_mut()
                .into_iter()
                .for_each(|line| line.values.push((remark.place.span(), shown.clone())));
        }
    }

    /// Whether a condition only picks a variant of the rules, and is the same in every contest.
    fn is_setting(&self, remark: &Remark, open: &Open) -> bool {
        let (rules, source) = (self.wording.contest.rules(), &remark.place.source().text);
        let is_switch =
            |name| rules.parameter_named(name).is_some_and(|parameter| parameter.default.number().is_none());
        open.values.iter().all(|(part, _)| is_switch(&source[part.clone()])) && open.events == self.events
    }

    fn has_just_rolled(&self, dice: &Place) -> bool {
        self.last_roll.as_ref().is_some_and(|last| *last == dice.span())
    }

    fn end_call(&mut self, remark: &Remark, name: &str, call: Open, value: &Datum) {
        let heading = format!("{name}({})", call.arguments.join(", "));
        if self.events > call.events {
            if let Some((place, result)) = call.result {
                self.say(&place, format!("gives {result}"));
            }
            self.depth -= 1;
            self.say_at(call.first_step, &remark.place, format!("{heading}:"));
        } else {
            // It only did sums. One with no arguments names a figure such as a level, whose working matters.
            self.depth -= 1;
            self.steps.truncate(call.first_step);
            if let Some((place, result)) = call.result.filter(|_| call.arguments.is_empty()) {
                let line = format!("{heading} = {result}");
                if !self.steps.iter().any(|step| step.text == line) {
                    self.say(&place, line);
                }
            }
        }
        self.note(remark, value);
    }
}

#[derive(Clone, Copy)]
enum Shown {
    /// In brackets after what had it.
    After,
    /// So that `(n)d6` reads `4d6`.
    Instead,
}

/// The text of `place`, on one line, with the values of its parts.
fn with_values(place: &Place, values: &[(Range<usize>, String)], shown: Shown) -> String {
    let (source, span) = (&place.source().text, place.span());
    let mut text = String::new();
    let mut done = span.start;
    for (part, value) in values.iter().filter(|(part, _)| part.end <= span.end) {
        if part.start >= done {
            match shown {
                Shown::After => {
                    text.extend([&source[done..part.end], " [", value.trim_matches(['[', ']']), "]"])
                }
                Shown::Instead => text.extend([&source[done..part.start], value]),
            }
            done = part.end;
        }
    }
    text.push_str(&source[done..span.end]);
    let code = text
        .lines()
        .map(|line| if line.contains('"') { line } else { line.split('#').next().unwrap_or(line) });
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// `level [11] - roll [8] = 3`, or only the value where there is no working to show.
fn working(remark: &Remark, open: &Open, value: String) -> String {
    let text = with_values(&remark.place, &open.values, Shown::After);
    let is_one_part = matches!(&open.values[..], [(part, _)] if *part == remark.place.span());
    let has_branches = text.contains('{');
    let is_several = matches!(remark.ty, Type::Several(_));
    if is_one_part || has_branches || is_several || text == value {
        value
    } else {
        format!("{text} = {value}")
    }
}

impl EffectHandler for Narrator<'_> {
    fn roll(&mut self, request: &RollRequest) -> Result<RollResult> {
        let rolled = self.source.roll(request)?;
        self.events += 1;
        // Dice from a table, and those of `random`, are not written where they are rolled.
        let is_written = self.quiet == 0;
        self.last_roll = (request.keep.is_none() && is_written).then(|| request.place.span());
        let values = self.open.last().map_or(&[][..], |dice| &dice.values);
        let dice =
            if is_written { with_values(request.place, values, Shown::Instead) } else { notation(request) };
        self.say(request.place, format!("rolls {dice}: {}", outcome(request, &rolled)));
        Ok(rolled)
    }

    fn draw(&mut self, request: &DrawRequest) -> Result<usize> {
        self.events += 1;
        self.source.draw(request)
    }

    fn choose(&mut self, request: &ChoiceRequest) -> Result<Bits> {
        let made = self.made.pop_front().expect("the same dice have led to the same choices");
        let place = &self.wording.contest.program().sites[request.choice.site.0 as usize];
        self.last_choice = Some(place.span());
        if let Some(told) = made.told(request, &self.wording) {
            self.say(place, told);
        }
        Ok(made.code)
    }

    fn identified(&mut self, identity: Bits, name: Bits) {
        self.wording.identified(identity, name);
    }

    fn begin(&mut self, remark: &Remark) {
        self.wording.begin(remark);
        self.quiet += usize::from(matches!(remark.topic, Topic::Quiet));
        if self.quiet > 0 {
            return;
        }
        let (first_step, events) = (self.steps.len(), self.events);
        self.open.push(Open {
            first_step,
            events,
            values: Vec::new(),
            arguments: Vec::new(),
            result: None,
            are_numbers: true,
            is_call: matches!(remark.topic, Topic::Call(_)),
        });
        if matches!(remark.topic, Topic::Call(_) | Topic::Pass) {
            self.depth += 1;
        }
    }

    fn end(&mut self, remark: &Remark, value: Option<&Datum>) {
        self.wording.end(remark, value);
        if let Some(text) = value.and_then(|value| self.wording.event(remark, value)) {
            self.events += 1;
            self.say(&remark.place, text);
        }
        if self.quiet > 0 {
            self.quiet -= usize::from(matches!(remark.topic, Topic::Quiet));
            return;
        }
        let Some(open) = self.open.pop() else { return };
        let place = &remark.place;
        let Some(value) = value.filter(|_| !matches!(remark.topic, Topic::Pass)) else {
            self.depth -= usize::from(matches!(remark.topic, Topic::Call(_) | Topic::Pass));
            return;
        };
        match &remark.topic {
            Topic::Call(name) => self.end_call(remark, name, open, value),
            // `count(p >= target)` says more with its own parts' values than with its result alone.
            Topic::Part if place.text().ends_with(')') && open.are_numbers && !open.values.is_empty() => {
                self.open.last_mut().into_iter().for_each(|line| line.values.extend_from_slice(&open.values));
            }
            Topic::Part => self.note(remark, value),
            Topic::Argument(name) => {
                let argument = format!("{name} = {}", self.shown(value, &remark.ty));
                self.open.last_mut().into_iter().for_each(|call| call.arguments.push(argument.clone()));
                // The arguments are worked out before the call starts.
                self.steps[open.first_step..].iter_mut().for_each(|step| step.depth -= 1);
                self.open
                    .last_mut()
                    .into_iter()
                    .for_each(|call| (call.first_step, call.events) = (self.steps.len(), self.events));
            }
            Topic::Result => {
                let result = working(remark, &open, self.shown(value, &remark.ty));
                if let Some(call) = self.open.iter_mut().rfind(|open| open.is_call) {
                    call.result = Some((place.clone(), result));
                }
            }
            Topic::Given(left) => {
                self.events += usize::from(left.starts_with("measure"));
                let left = left.strip_prefix("let").map_or(left.as_str(), str::trim_start);
                let is_only_roll = self.steps.len() == open.first_step + 1
                    && left.ends_with(" =")
                    && !left.starts_with("measure");
                if is_only_roll && self.has_just_rolled(place) {
                    self.steps[open.first_step].text +=
                        &format!(", called {}", left.trim_end_matches(['=', ' ']));
                    return;
                }
                let value = self.shown(value, &remark.ty);
                let is_only_choice = self.last_choice.take() == Some(place.span());
                let working = if is_only_choice { value } else { working(remark, &open, value) };
                self.say(place, format!("{left} {working}"));
            }
            Topic::Now => {
                let now = self.shown(value, &remark.ty);
                self.steps
                    .last_mut()
                    .filter(|_| self.untold_steps == 0)
                    .into_iter()
                    .for_each(|step| step.text += &format!(", now {now}"));
            }
            Topic::Condition(_) if self.is_setting(remark, &open) => {}
            Topic::Condition(keyword) => {
                let answer = if value.bits() == 0 { "no" } else { "yes" };
                self.say(
                    place,
                    format!("{keyword} {}: {answer}", with_values(place, &open.values, Shown::After)),
                );
            }
            Topic::Counter => {
                self.depth -= 1;
                self.say(place, format!("for {} = {}:", place.text(), self.shown(value, &remark.ty)));
                self.depth += 1;
            }
            Topic::Pass
            | Topic::Chosen(_)
            | Topic::Drawn(_)
            | Topic::Dealt(_)
            | Topic::Changed(_)
            | Topic::Quiet => {}
        }
    }
}

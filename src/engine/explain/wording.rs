//! Values and rolls as a story shows them.

use std::collections::BTreeMap;

use super::dice_source::written;
use crate::lang::Contest;
use crate::lang::program::{
    Bits, Datum, End, IDENTITY, NAME, NAMELESS, Remark, RollRequest, RollResult, Topic, Type,
};
use crate::value::Value;

pub struct Wording<'a> {
    pub contest: &'a Contest,
    /// Each piece that a variable holds, by its identity.
    pieces: BTreeMap<Bits, Called>,
    /// The variable that is about to get the value which was last worked out.
    holder: Option<String>,
    /// The calls that have begun and not ended.
    calls: usize,
}

#[derive(PartialEq)]
enum Called {
    Label(Bits),
    /// A piece with no name goes by that of the first variable to hold it, until so many calls have ended.
    Variable {
        name: String,
        calls: usize,
    },
    Nothing,
}

impl<'a> Wording<'a> {
    pub fn new(contest: &'a Contest) -> Self {
        Self { contest, pieces: BTreeMap::new(), holder: None, calls: 0 }
    }

    pub fn identified(&mut self, identity: Bits, name: Bits) {
        self.pieces.split_off(&identity);
        self.pieces
            .insert(identity, if name == NAMELESS { self.after_holder() } else { Called::Label(name) });
    }

    pub fn begin(&mut self, remark: &Remark) {
        self.holder = None;
        self.calls += usize::from(matches!(remark.topic, Topic::Call(_)));
    }

    pub fn end(&mut self, remark: &Remark, value: Option<&Datum>) {
        self.holder = match &remark.topic {
            Topic::Given(left) => left.trim_end_matches(['=', ' ']).rsplit(' ').next().map(str::to_owned),
            Topic::Argument(name) => Some(name.clone()),
            Topic::Counter => Some(remark.place.text().to_owned()),
            _ => None,
        };
        if let Topic::Call(_) = remark.topic {
            self.calls -= 1;
            for called in self.pieces.values_mut() {
                if matches!(*called, Called::Variable { calls, .. } if calls > self.calls) {
                    *called = Called::Nothing;
                }
            }
        }
        value.into_iter().for_each(|value| self.name_after_holder(value, &remark.ty));
    }

    fn after_holder(&self) -> Called {
        self.holder.clone().map_or(Called::Nothing, |name| Called::Variable { name, calls: self.calls })
    }

    fn name_after_holder(&mut self, value: &Datum, ty: &Type) {
        match ty {
            Type::Piece(_) => {
                let (identity, called) = (value.entries()[IDENTITY].bits(), self.after_holder());
                if let Some(own @ Called::Nothing) = self.pieces.get_mut(&identity) {
                    *own = called;
                }
            }
            _ if let Some(entry) = ty.entry().filter(|_| ty.is_group()) => {
                value.entries().iter().for_each(|piece| self.name_after_holder(piece, entry));
            }
            _ => {}
        }
    }

    pub fn shown(&self, value: &Datum, ty: &Type) -> String {
        let listed = |entries: Vec<String>| entries.join(", ");
        match (value, ty) {
            (Datum::Pool(faces), _) => {
                format!("[{}]", listed(faces.iter().map(|face| face.shown.to_string()).collect()))
            }
            (_, Type::Several(types)) => {
                listed(value.entries().iter().zip(types).map(|(entry, ty)| self.shown(entry, ty)).collect())
            }
            (_, Type::Piece(_)) => self.piece(value),
            (_, Type::Deck(deck)) => self.contest.rules().deck_name(*deck).to_owned(),
            _ if let Some(entry) = ty.entry() => {
                format!("[{}]", listed(value.entries().iter().map(|own| self.shown(own, entry)).collect()))
            }
            _ => match self.contest.value(value, ty) {
                Value::Label(label) if *ty != Type::Dice => format!("\"{label}\""),
                other => other.to_string(),
            },
        }
    }

    /// What has just been done to a deck or a piece, if that is what the remark is about.
    pub fn event(&self, remark: &Remark, value: &Datum) -> Option<String> {
        Some(match (&remark.topic, &remark.ty) {
            (Topic::Drawn(deck), card) => format!("draws {} from {deck}", self.shown(value, card)),
            (Topic::Chosen(player), option) => format!("{player} chooses {}", self.shown(value, option)),
            (Topic::Dealt(deed), Type::Nothing) => deed.clone(),
            (Topic::Dealt(deed), card) => format!("{deed}: {}", self.shown(value, card)),
            (Topic::Changed(field), Type::Several(types)) => {
                let [piece, old, new] =
                    [0, 1, 2].map(|part| self.shown(&value.entries()[part], &types[part]));
                format!("{piece}: {field} {old} → {new}")
            }
            _ => return None,
        })
    }

    /// `Ogre`, or `Wolf 2` where several share a name.
    fn piece(&self, piece: &Datum) -> String {
        let [identity, name] = [IDENTITY, NAME].map(|part| piece.entries()[part].bits());
        let label = Called::Label(name);
        let called = if name == NAMELESS { self.pieces.get(&identity) } else { Some(&label) };
        let text = match called {
            Some(&Called::Label(name)) => self.contest.value(&Datum::One(name), &Type::label([])).to_string(),
            Some(Called::Variable { name, .. }) => name.clone(),
            Some(Called::Nothing) | None => return "a new piece".to_owned(),
        };
        let alike: Vec<_> =
            self.pieces.iter().filter(|&(_, own)| Some(own) == called).map(|(&own, _)| own).collect();
        match alike.iter().position(|&own| own == identity) {
            Some(position) if alike.len() > 1 => format!("{text} {}", position + 1),
            _ => text,
        }
    }
}

/// The dice that were asked for: `2d8`, `4d6kh3`.
pub fn notation(RollRequest { dice, keep, .. }: &RollRequest) -> String {
    let kinds = dice.chunk_by(|a, b| a == b).map(|alike| {
        let (count, die) = (if alike.len() > 1 { alike.len().to_string() } else { String::new() }, &alike[0]);
        let sides = die.custom.as_ref().map_or(die.sides.to_string(), |faces| format!("{faces:?}"));
        format!("{count}d{sides}{}", if die.explodes { "!" } else { "" })
    });
    let keep = keep.map(|(end, kept)| format!("k{}{kept}", if end == End::Highest { 'h' } else { 'l' }));
    kinds.collect::<Vec<_>>().join("+") + &keep.unwrap_or_default()
}

/// `2+5+1 = 8`, or `2, 5, 1` if the rules look at each die.
pub fn outcome(request: &RollRequest, rolled: &RollResult) -> String {
    match rolled {
        RollResult::Total(total) => total.to_string(),
        RollResult::Faces(faces) if faces.len() > 1 && request.summed && request.keep.is_none() => {
            format!("{} = {}", written(faces), faces.iter().sum::<i64>())
        }
        RollResult::Faces(faces) => faces.iter().map(i64::to_string).collect::<Vec<_>>().join(", "),
    }
}

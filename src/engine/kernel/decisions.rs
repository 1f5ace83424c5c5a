//! What a kernel's choices read, and how values are put together from that.

use std::sync::Arc;

use crate::engine::policy::Policy;
use crate::lang::program::{Bits, Datum, Die, Face, Reward, Site};

#[derive(Default)]
pub struct Decisions {
    pub list: Vec<Decision>,
    pub rewards: Vec<Reward>,
    /// The kinds of die with listed faces that are in pools.
    pub custom_dice: Vec<Die>,
    /// Best play, once it is known.
    pub policy: Option<Arc<Policy>>,
}

/// One of the places that a choice is compiled to.
pub struct Decision {
    /// By its number.
    pub choice: usize,
    pub situation: Vec<Shape>,
    /// Whether that holds only single values.
    pub is_plain: bool,
    /// A hash of `choice` and `situation`.
    pub id: Bits,
    /// Only the solver of best play reads these.
    pub options: Shape,
    /// The first of the instruction's inputs that is for `options`.
    pub first_of_options: usize,
    pub site: Site,
}

/// Where the single values of one value are.
#[derive(Hash)]
pub enum Shape {
    Constant(Bits),
    /// Among the instruction's.
    Input(usize),
    /// Whether each place has an entry, and that entry.
    List(Vec<[Shape; 2]>),
    /// For each place: its face, how many dice it holds, their rank, and their kind among the custom ones from 1.
    Pool(Vec<[Shape; 4]>),
}

impl Shape {
    #[inline(always)]
    pub fn bits(&self, input: &impl Fn(usize) -> Bits) -> Bits {
        match *self {
            Self::Constant(bits) => bits,
            Self::Input(index) => input(index),
            Self::List(_) | Self::Pool(_) => unreachable!("it is a single value"),
        }
    }
}

impl Decisions {
    /// The value as the interpreter would hold it.
    pub fn value(&self, shape: &Shape, input: &impl Fn(usize) -> Bits) -> Datum {
        match shape {
            Shape::List(places) => {
                let held = places.iter().filter(|[present, _]| present.bits(input) != 0);
                Datum::List(held.map(|[_, entry]| self.value(entry, input)).collect())
            }
            Shape::Pool(places) => {
                let faces = places.iter().flat_map(|place| {
                    let [shown, copies, rank, custom] = place.each_ref().map(|part| part.bits(input));
                    let listed = usize::try_from(custom - 1).ok().and_then(|kind| self.custom_dice.get(kind));
                    let die = listed.cloned().or((rank > 0).then(|| Die::plain(rank / 2, rank % 2 == 1)));
                    std::iter::repeat_n(Face { shown, die }, copies as usize)
                });
                Datum::Pool(faces.collect())
            }
            single => Datum::One(single.bits(input)),
        }
    }

    pub fn situation(&self, decision: &Decision, input: &impl Fn(usize) -> Bits) -> Vec<Datum> {
        decision.situation.iter().map(|shape| self.value(shape, input)).collect()
    }
}

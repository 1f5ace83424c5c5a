//! What a choice reads, and what the rules call it.

use std::sync::Arc;

use super::needs::{Holder, Need};
use super::slicing::Slicer;
use crate::engine::policy::Form;
use crate::lang::ParameterId;
use crate::lang::program::{Choice, DeckOp, Expr, ListOp, Site, Slot, Type};

/// One choice of a cell.
#[derive(Clone)]
pub struct Layout {
    pub player: ParameterId,
    pub site: Site,
    pub options_type: Type,
    /// For each value of a situation.
    pub values: Vec<Held>,
    /// Those that only add into the goal.
    pub counted: Vec<Held>,
}

/// That of a choice from which no contest can end.
impl Default for Layout {
    fn default() -> Self {
        Self {
            player: ParameterId(0),
            site: Site(0),
            options_type: Type::Never,
            values: Vec::new(),
            counted: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Held {
    pub holder: Holder,
    pub name: Option<Arc<str>>,
    pub ty: Option<Type>,
    pub form: Form,
}

impl Slicer<'_> {
    /// Tells a choice what to read, by the needs at hand.
    pub fn lay_out(&mut self, choice: &mut Choice) {
        let (site, options_type) = (choice.site, choice.options_type.clone());
        let mut layout = Layout { player: choice.player, site, options_type, ..Layout::default() };
        (choice.situation, choice.earned) = Default::default();
        for (holder, need) in self.needs.iter() {
            let mut held = self.described(holder, choice);
            if matches!(choice.options, Expr::Local(slot) if self.slot_of(holder) == Some(slot)) {
                if choice.sources.is_some() {
                    continue;
                }
                (held.name, held.ty) = (Some("options".into()), Some(choice.options_type.clone()));
            }
            let read = match holder {
                Holder::Slot(slot) if matches!(held.form, Form::Deck) => {
                    Expr::Deck(slot, DeckOp::Kinds, Box::default(), site)
                }
                Holder::Slot(slot) => Expr::Local(slot),
                Holder::Remembered(number) => Expr::Recall(number),
                Holder::Turn(number) => Expr::OfList(Box::new(Expr::Recall(number)), ListOp::Length, site),
                Holder::Measure(measure) => Expr::Measured(measure),
                Holder::Reached(measure) => Expr::Reached(measure),
            };
            if let Need::Added(scale) = need {
                choice.earned.push((read, *scale));
                layout.counted.push(held);
            } else {
                // Before it is taken, a measure holds whatever another path has given it.
                choice.situation.push(match holder {
                    Holder::Measure(measure) => {
                        Expr::If(vec![(Expr::Reached(measure), read)], Box::new(Expr::Literal(0)))
                    }
                    _ => read,
                });
                layout.values.push(held);
            }
        }
        self.layouts[choice.number] = layout;
    }

    /// The variable that it is, or is a copy of.
    fn slot_of(&self, holder: Holder) -> Option<Slot> {
        match holder {
            Holder::Slot(slot) => Some(slot),
            Holder::Remembered(number) => self.operands[number].slot,
            Holder::Turn(_) | Holder::Measure(_) | Holder::Reached(_) => None,
        }
    }

    fn described(&self, holder: Holder, choice: &Choice) -> Held {
        let slot = self.slot_of(holder);
        let depth = if let Holder::Remembered(number) = holder { self.operands[number].depth } else { None };
        let variable = choice.variables.iter().find(|variable| Some(variable.slot) == slot);
        let form = match variable {
            Some(variable) if variable.is_deck => Form::Deck,
            Some(variable) if variable.ty.record().is_some() => Form::Pieces(variable.ty.depth()),
            _ => depth.map_or(Form::Plain, Form::Pieces),
        };
        let (name, ty) = variable.map(|variable| (variable.name.clone(), variable.ty.clone())).unzip();
        Held { holder, name: name.flatten(), ty, form }
    }
}

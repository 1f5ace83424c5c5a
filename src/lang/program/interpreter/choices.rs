//! Asking best play for a choice.

use super::{EffectHandler, Flow, Interpreter, Stop};
use crate::lang::program::{Bits, Choice, ChoiceRequest, Datum};

impl<P: EffectHandler> Interpreter<'_, P> {
    pub(super) fn remember(&mut self, number: usize, value: Datum) {
        self.remembered.resize(self.remembered.len().max(number + 1), Datum::NOTHING);
        self.remembered[number] = value;
    }

    pub(super) fn choose(&mut self, choice: &Choice) -> Flow<Bits> {
        let options = self.evaluate(&choice.options)?;
        let situation: Vec<_> =
            choice.situation.iter().map(|read| self.evaluate(read)).collect::<Flow<_>>()?;
        let earned =
            choice.earned.iter().map(|(read, scale)| Ok(scale.of(self.bits(read)?))).sum::<Flow<_>>()?;
        let request = ChoiceRequest { choice, options: &options, situation: &situation, earned };
        self.handler.choose(&request).map_err(Stop::Error)
    }
}

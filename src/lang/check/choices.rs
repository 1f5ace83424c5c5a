//! `choose` and `choose_dice`. A habit and a random player become ordinary lines, so that only best play
//! is left to the engine.

use std::sync::Arc;

use super::building::{either, field};
use super::builtins::Call;
use super::operators::comparing;
use super::pieces::ITS_NAME;
use super::{Checker, Typed, Want, address};
use crate::error::{Error, Place, Result, suggest};
use crate::lang::program::{
    Bits, Choice, Comparison, End, Expr, Fault, IDENTITY, ListOp, MAX_CHOSEN_DICE, Op, PoolOp, Slot, Topic,
    Type, Variable,
};
use crate::lang::syntax::ast::{self, ExprKind};
use crate::lang::{Measure, ParameterId, Player, Way};
use crate::value::{Kind, Value};

/// Whoever is to choose.
struct Chooser {
    label: Expr,
    /// Each player that he may be, with that one's label.
    players: Vec<(ParameterId, Bits)>,
}

/// What is on offer, and how an option comes of it.
struct Offer<'f, 'a> {
    options: Typed,
    sources: Option<Vec<Expr>>,
    /// How many codes there are.
    codes: Expr,
    option_of: &'f dyn Fn(&mut Checker<'a>, Expr) -> Expr,
    option_type: Type,
    habit: Option<Expr>,
}

impl<'a> Checker<'a> {
    pub(super) fn choose(&mut self, call: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let (chooser, written) = (checker.chooser(call, items)?, &call.arguments[1]);
            let mut list = checker.options(written)?;
            let entry = list.ty.entry().cloned().expect("the options are a list");
            if list.ty.is_group() {
                checker.note_read(ITS_NAME);
            }
            let sources = sources_of(&mut list.expr, checker.pass.next_slot);
            let options = checker.hold(list, &written.place, items);
            let length = checker.of_list(options.expr.clone(), ListOp::Length, call.place);
            items.push(checker.checked(Fault::NoOption, length.clone(), &written.place));
            let habit = checker.habit(call, |checker, habit| checker.offered(habit, &options, written))?;
            let option_of = &|checker: &mut Self, code| {
                Expr::Entry(Box::new(options.expr.clone()), Box::new(code), checker.site(call.place))
            };
            let offer = Offer {
                options: options.clone(),
                sources,
                codes: length,
                option_of,
                option_type: entry,
                habit,
            };
            Ok(checker.by_way_of_play(chooser, offer, call.place))
        })
    }

    pub(super) fn choose_dice(&mut self, call: Call<'a>) -> Result<Typed> {
        self.sequence(|checker, items| {
            let (chooser, place) = (checker.chooser(call, items)?, call.place);
            let mut pool = checker.pool(&call.arguments[1])?;
            let sources = sources_of(&mut pool.expr, checker.pass.next_slot);
            let ty = if pool.ty == Type::Pool { Type::Pool } else { Type::Results };
            let all = Typed::new(checker.once(Expr::Join(vec![pool.expr]), place, items), ty.clone());
            let size = checker.pool_op(all.clone(), PoolOp::Len, Expr::Nothing, place).expr;
            let size = checker.checked(Fault::DiceToChoose, size, place);
            let size = checker.once(size, place, items);
            let most = Expr::Literal(MAX_CHOSEN_DICE);
            let size = checker.link(size, Op::Min, most, place);
            let codes = checker.link(Expr::Literal(2), Op::Power, size, place);
            let habit = checker.habit(call, |checker, habit| checker.offered_dice(habit, &all))?;
            let option_of =
                &|checker: &mut Self, code| checker.pool_op(all.clone(), PoolOp::Chosen, code, place).expr;
            let offer = Offer { options: all.clone(), sources, codes, option_of, option_type: ty, habit };
            Ok(checker.by_way_of_play(chooser, offer, place))
        })
    }

    /// As a list. Those of a pool, such as a hand of numbers, are what its dice show.
    fn options(&mut self, written: &'a ast::Expr) -> Result<Typed> {
        let options = self.value(written, Want::POOL)?;
        match &options.ty {
            ty if ty.entry().is_some() => return Ok(options),
            _ if matches!(&written.kind, ExprKind::Dice(dice) if dice.count.is_none()) => {
                return Err(Error::at(&written.place, "this is one die, which leaves nothing to choose")
                    .remedy("list the numbers to choose among, as in `[1..6]`"));
            }
            ty if ty.is_pool() => {}
            // It may yet turn out to be a pool.
            Type::Whole => self.doubt(not_options(&options.ty, written)),
            other => return Err(not_options(other, written)),
        }
        self.dice_of(options, &written.place)
    }

    fn chooser(&mut self, call: Call<'a>, items: &mut Vec<Expr>) -> Result<Chooser> {
        if !self.allows_dice {
            return Err(Error::at(call.place, "a default or a setting cannot make a choice")
                .remedy("choose in a contest or a function"));
        }
        self.pass.events += 1;
        let written = &call.arguments[0];
        let Typed { expr, ty } = self.value(written, Want::NUMBER)?;
        let player = |&label: &Bits| {
            let name = self.declared.labels.text(label);
            Some((self.declared.player(&name).and(self.declared.parameter_id(&name))?, label))
        };
        let players = if let Type::Label(set) = &ty { set.labels.iter().map(player).collect() } else { None };
        let Some(players) = players else {
            let names = self.declared.players.iter().map(|player| player.name.text());
            let remedy = match names.clone().next() {
                Some(first) => format!("start with who chooses, as in `{}({first}, …)`", call.name),
                None => "declare one outside all braces, as in `player hero wants highest gold`".to_owned(),
            };
            let stranger = match &ty {
                Type::Label(set) => set.labels.iter().find(|label| player(label).is_none()),
                _ => None,
            };
            let what = stranger.map_or_else(
                || format!("is {ty}"),
                |&label| format!("can be the label \"{}\"", self.declared.labels.text(label)),
            );
            let cause = format!("`{}` takes a player first, but this {what}", call.name);
            return Err(Error::at(&written.place, cause).remedy(remedy));
        };
        Ok(Chooser { label: self.once(expr, &written.place, items), players })
    }

    /// Only some contests work a habit out, so what it measures is not surely reached.
    fn habit(
        &mut self,
        call: Call<'a>,
        lower: impl FnOnce(&mut Self, &'a ast::Expr) -> Result<Typed>,
    ) -> Result<Option<Expr>> {
        let reached = self.pass.reached.clone();
        let habit = call.arguments.get(2).map(|habit| lower(self, habit)).transpose()?;
        self.pass.reached = reached;
        Ok(habit.map(|habit| habit.expr))
    }

    /// The first of the options that is the habit.
    fn offered(&mut self, written: &'a ast::Expr, options: &Typed, listed: &ast::Expr) -> Result<Typed> {
        let place = &written.place;
        let entry = options.ty.entry().expect("the options are a list");
        self.sequence(|checker, items| {
            let habit = checker.value(written, Want::NUMBER)?;
            let is_very_piece = options.ty.is_group()
                && matches!(&habit.ty, Type::Piece(record) if !record.is_unheld)
                && entry.record().is_some_and(|record| !record.is_unheld);
            if is_very_piece {
                checker.need_identities();
            }
            let key = |checker: &mut Self, value: Typed| match is_very_piece {
                true => Typed::new(field(&value.expr, IDENTITY), Type::Whole),
                false => checker.as_name(value),
            };
            let habit = checker.hold(habit, place, items);
            let habit = key(checker, habit);
            let mut found = checker.map(options.clone(), place, |checker, option| {
                let option = key(checker, option);
                checker.note_habit_labels(written, &habit.ty, listed, &option.ty);
                let (op, ty) = comparing(&option.ty, Comparison::Equal, &habit.ty, place).map_err(|_| {
                    if matches!(entry, Type::Dice) || entry.entry().is_some() {
                        let cause =
                            format!("a habit cannot pick one of these options, since each is {entry}");
                        return Error::at(place, cause)
                            .remedy("make them the rows of a table, and choose a row");
                    }
                    Error::at(place, format!("this habit is {}, but each option is {entry}", habit.ty))
                        .remedy("have it give one of the options")
                })?;
                let (option, habit) =
                    (checker.convert(option, &ty, place)?, checker.convert(habit, &ty, place)?);
                Ok(Typed::new(checker.link(option, op, habit, place), Type::Truth))
            })?;
            if let Expr::Each(each) = &mut found.expr {
                each.keeps = true;
            }
            Ok(Typed::new(
                checker.of_list(found.expr, ListOp::First(Fault::NotOffered), place),
                entry.clone(),
            ))
        })
    }

    /// A label that a habit gives and no option is, is mistyped.
    fn note_habit_labels(&mut self, habit: &ast::Expr, ty: &Type, listed: &ast::Expr, option: &Type) {
        match &habit.kind {
            ExprKind::Literal(Value::Label(_)) => {
                self.pass.label_uses.habits.insert(address(habit));
                self.note_labels(habit, ty, listed, option);
            }
            ExprKind::If(arms, otherwise) => {
                for block in arms.iter().map(|(_, block)| block).chain(otherwise) {
                    if let Some(ast::StatementKind::Expr(last)) = block.last().map(|last| &last.kind) {
                        self.note_habit_labels(last, ty, listed, option);
                    }
                }
            }
            _ => {}
        }
    }

    /// A habit's dice, once the pool is seen to have as many of each face.
    fn offered_dice(&mut self, written: &'a ast::Expr, all: &Typed) -> Result<Typed> {
        let place = &written.place;
        self.sequence(|checker, items| {
            let habit = checker.pool(written)?;
            // One die too many is still refused, and in a loop the pool no longer seems to grow without end.
            let (habit, most) =
                (Typed::new(Expr::Join(vec![habit.expr]), all.ty.clone()), MAX_CHOSEN_DICE + 1);
            let habit = checker.pool_op(habit, PoolOp::Best(End::Highest), Expr::Literal(most), place);
            let habit = Typed::new(checker.once(habit.expr, place, items), all.ty.clone());
            let faces = checker.dice_of(habit.clone(), place)?;
            let checks = checker.map(faces, place, |checker, face| {
                let [held, wanted] = [all, &habit].map(|pool| {
                    checker
                        .pool_op(pool.clone(), PoolOp::Count(Comparison::Equal), face.expr.clone(), place)
                        .expr
                });
                let is_offered = checker.link(wanted, Op::Compare(Comparison::AtMost), held, place);
                Ok(Typed::nothing(checker.checked(Fault::NotOffered, is_offered, place)))
            })?;
            items.push(checks.expr);
            Ok(habit)
        })
    }

    fn by_way_of_play(&mut self, chooser: Chooser, offer: Offer<'_, 'a>, place: &Place) -> Typed {
        let (variables, mut arms) = (self.held_variables(), Vec::new());
        for (player, label) in chooser.players {
            *self.pass.choosers.entry(player).or_insert(true) &= offer.habit.is_some();
            let choice = Choice {
                player,
                options: offer.options.expr.clone(),
                options_type: offer.options.ty.clone(),
                sources: offer.sources.clone(),
                variables: Arc::clone(&variables),
                site: self.site(place),
                number: 0,
                situation: Vec::new(),
                earned: Vec::new(),
            };
            let best = (offer.option_of)(self, Expr::Choose(Box::new(choice)));
            let habit = offer.habit.clone().unwrap_or_else(|| Expr::Fail(Fault::NoHabit, self.site(place)));
            let code = self.at_random_below(offer.codes.clone(), place);
            let random = (offer.option_of)(self, code);
            let [is_best, is_habit] = [Way::Best, Way::Habit].map(|way| {
                let (setting, way) =
                    (self.parameter(player).expr, self.declared.labels.number(&way.name().into()));
                self.compared_with(setting, Comparison::Equal, way, place)
            });
            let option = Expr::If(vec![(is_best, best), (is_habit, habit)], Box::new(random));
            let name = self.declared.labels.text(label);
            let option = self.told(
                || Topic::Chosen(name.to_string()),
                place,
                Typed::new(option, offer.option_type.clone()),
            );
            arms.push((
                self.compared_with(chooser.label.clone(), Comparison::Equal, label, place),
                option.expr,
            ));
        }
        let (_, last) = arms.pop().expect("a label can be something");
        let option = arms.into_iter().rfold(last, |others, (is_his, option)| either(is_his, option, others));
        Typed::new(option, offer.option_type)
    }

    fn held_variables(&self) -> Arc<[Variable]> {
        let decks = self.declared.decks.iter().enumerate().map(|(deck, declared)| Variable {
            slot: super::decks::slot_of(deck),
            name: Some(declared.name.text().into()),
            ty: self.learnt.cards.get(&deck).cloned().unwrap_or(Type::Whole),
            is_deck: true,
        });
        let holders = self.pass.holders.iter();
        let holders =
            holders.map(|(slot, ty)| Variable { slot: *slot, name: None, ty: ty.clone(), is_deck: false });
        decks.chain(self.pass.named.iter().cloned()).chain(holders).collect()
    }

    /// `contest` is where the contest's name is.
    pub(super) fn players_and_goal(
        &self,
        measures: &[Measure],
        contest: &Place,
    ) -> Result<(Vec<Player>, Option<usize>)> {
        let (mut players, mut first) = (Vec::new(), None::<&ast::Player>);
        for (&parameter, &has_habit) in &self.pass.choosers {
            let name = self.declared.parameters[parameter.0].name.text();
            let player = self.declared.player(name).expect("only a player chooses");
            let (other, wanted) = (*first.get_or_insert(player), player.measure.text());
            if other.measure.text() != wanted {
                let (other_name, other) = (other.name.text(), other.measure.text());
                let cause = format!(
                    "`{name}` wants `{wanted}`, but `{other_name}` wants `{other}`, and both choose in `{}`",
                    contest.text()
                );
                return Err(Error::at(&player.measure, cause).remedy(format!(
                    "name one measure for both: allies want the same end of it, and opponents `highest {other}` and `lowest {other}`"
                )));
            }
            players.push(Player {
                name: name.to_owned(),
                parameter,
                wants_highest: player.wants == End::Highest,
                has_habit,
            });
        }
        let Some(ast::Player { name, measure: wanted, .. }) = first else { return Ok((players, None)) };
        let Some(goal) = measures.iter().position(|measure| measure.name == wanted.text()) else {
            let cause = format!(
                "`{}` chooses in `{}`, which has no measure called `{}`",
                name.text(),
                contest.text(),
                wanted.text()
            );
            return Err(Error::at(wanted, cause)
                .remedy(suggest(wanted.text(), measures.iter().map(|measure| &*measure.name))));
        };
        if measures[goal].kind == Kind::Label {
            return Err(Error::at(
                wanted,
                format!("`{}` is a label, which has no highest or lowest", wanted.text()),
            )
            .remedy(format!(
                "have the player want a truth, such as `measure won = {} == \"…\"`",
                wanted.text()
            )));
        }
        Ok((players, Some(goal)))
    }
}

fn not_options(ty: &Type, written: &ast::Expr) -> Error {
    let cause = format!("the options are a list, a group or a pool, but this is {ty}");
    Error::at(&written.place, cause).remedy(match ty {
        Type::Deck(_) => "draw a hand first, and choose from that",
        _ => "put them in square brackets, as in `[\"stay\", \"go\"]` or `[1..n]`",
    })
}

/// The variables below `first` that an expression reads, if its value follows from those alone.
fn sources_of(expr: &mut Expr, first: Slot) -> Option<Vec<Expr>> {
    fn gather(expr: &mut Expr, first: Slot, slots: &mut Vec<Slot>) -> bool {
        let mut follows = match expr {
            Expr::Local(slot) => {
                slots.extend(Some(*slot).filter(|&slot| slot < first));
                true
            }
            // The others are read only for an identity that is free.
            Expr::Identify(values) => return gather(&mut values[0].0, first, slots),
            Expr::Assign { slot, .. } => *slot >= first,
            Expr::Pool(_, op, ..) => !op.is_random(),
            Expr::Roll(_)
            | Expr::Choose(_)
            | Expr::Deck(..)
            | Expr::Change(_)
            | Expr::Measured(_)
            | Expr::Reached(_) => false,
            _ => true,
        };
        expr.each_part(&mut |part| follows &= gather(part, first, slots));
        follows
    }
    let mut slots = Vec::new();
    gather(expr, first, &mut slots).then(|| slots.into_iter().map(Expr::Local).collect())
}

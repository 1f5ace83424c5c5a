//! Notation that dice rollers read in one way, and arithmetic in another. It is refused, with the
//! spelling of each meaning.

use super::ast::{Dice, Expr, ExprKind};
use super::token::{Token, TokenKind};
use crate::error::{Error, Place, Result};

/// `place` is the whole roll's. `after` is the two tokens that follow it, if the first touches it.
pub fn refuse_two_readings(dice: &Dice, place: &Place, after: Option<[&Token; 2]>) -> Result<()> {
    refuse_digit_dice(dice, place)?;
    refuse_rolled_sides(dice, place)?;
    after.map_or(Ok(()), |[mark, target]| refuse_tight_comparison(dice, place, mark, target))
}

fn is_several(count: Option<&Expr>) -> bool {
    count.is_some_and(|count| count.written_whole().is_none_or(|count| count > 1))
}

fn refuse_digit_dice(dice: &Dice, place: &Place) -> Result<()> {
    let (sides, digits) =
        match dice.faces.written_whole().filter(|_| !dice.faces.place.text().starts_with('(')) {
            Some(66) => (66, "10 * d6 + d6"),
            Some(666) => (666, "100 * d6 + 10 * d6 + d6"),
            _ => return Ok(()),
        };
    Err(Error::at(place, format!("`d{sides}` could be a d6 for each digit, or one die with {sides} sides"))
        .remedy(format!("for the digits, write `{digits}`; for the one die, `d({sides})`")))
}

fn refuse_rolled_sides(dice: &Dice, place: &Place) -> Result<()> {
    fn has_dice(expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Dice(_) => true,
            ExprKind::Arithmetic(..) | ExprKind::Negative(_) => expr.parts().into_iter().any(has_dice),
            _ => false,
        }
    }
    let Some(count) = dice.count.as_ref().filter(|count| is_several(Some(count)) && has_dice(&dice.faces))
    else {
        return Ok(());
    };
    let (count, sides) = (count.place.text(), dice.faces.place.text());
    Err(Error::at(place, format!("this could be {count} results of {sides}, or dice with a rolled number of sides"))
        .remedy(format!(
            "for the results, write `{count} of {sides}`; for the sides, `let sides = {sides}` and then `{count}d(sides)`"
        )))
}

fn refuse_tight_comparison(dice: &Dice, place: &Place, mark: &Token, target: &Token) -> Result<()> {
    let TokenKind::Fixed(sign @ ("==" | "!=" | "<" | "<=" | ">" | ">=")) = mark.kind else { return Ok(()) };
    let face = if let TokenKind::Whole(face) = target.kind { Some(face) } else { None };
    let (roll, number) = (place.text(), face.map_or("n".to_owned(), |face| face.to_string()));
    let marked = place.through(if face.is_some() { &target.place } else { &mark.place });
    let plain = roll.trim_end_matches('!');
    if sign == "!=" && plain == roll {
        return Err(Error::at(&marked, "this `!=` could mean \"is not\", or name the face on which dice explode")
            .remedy(format!(
                "for the sum, write `{roll} != {number}`; for a new die on that face, `explode({roll} == {number})`"
            )));
    }
    let meanings = format!(
        "for the sum, write `{roll} {sign} {number}`; to count the dice that pass, `count({roll} {sign} {number})`"
    );
    if plain != roll {
        return Err(Error::at(
            &marked,
            "a comparison straight after `!` could test the sum, count dice, or say which faces explode",
        )
        .remedy(format!("{meanings}; for a new die on those faces, `explode({plain} {sign} {number})`")));
    }
    let is_face = |face: i64| match &dice.faces.kind {
        ExprKind::List(faces) => faces.iter().any(|own| own.written_whole() == Some(face)),
        _ => dice.faces.written_whole().is_some_and(|sides| (1..=sides).contains(&face)),
    };
    let keeps_several = dice.kept().is_none_or(|kept| is_several(Some(kept)));
    if is_several(dice.count.as_ref()) && keeps_several && face.is_some_and(is_face) {
        return Err(Error::at(&marked, "this could test the sum of the dice, or count those that pass")
            .remedy(meanings));
    }
    Ok(())
}

//! A roll in words, so that a designer can see how it was read.

use super::check::builtin;
use super::program::{Comparison, End};
use super::syntax::ast::{Dice, Expr, ExprKind, Modifier, Operator, Test};
use super::syntax::parse_expression;
use crate::error::{Place, Result};

/// `3d6 >= 11` as "whether the sum of 3 dice of 6 sides is at least 11".
pub fn in_words(roll: &Place) -> Result<String> {
    let expr = parse_expression(roll)?;
    let is_question =
        matches!(expr.kind, ExprKind::Test(..) | ExprKind::All(_) | ExprKind::Any(_) | ExprKind::Not(_));
    Ok(format!("{}{}", if is_question { "whether " } else { "" }, words(&expr, Wanted::Number)))
}

/// What the place of an expression makes of it.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Number,
    /// A number that is about to be rounded, so that `/` does not round it.
    Unrounded,
    Dice,
}

fn words(expr: &Expr, wanted: Wanted) -> String {
    let number = if wanted == Wanted::Unrounded { wanted } else { Wanted::Number };
    let joined =
        |terms: &[Expr], word| terms.iter().map(|term| part(term, number)).collect::<Vec<_>>().join(word);
    let summed = |dice: String| if wanted == Wanted::Dice { dice } else { format!("the sum of {dice}") };
    match &expr.kind {
        ExprKind::Dice(dice) if dice.count.as_ref().is_none_or(|count| count.written_whole() == Some(1)) => {
            of_dice(dice)
        }
        ExprKind::Dice(dice) if dice.kept().is_some_and(|kept| kept.written_whole() == Some(1)) => {
            of_dice(dice)
        }
        ExprKind::Dice(dice) => summed(of_dice(dice)),
        ExprKind::Results(count, each) => {
            summed(format!("{} results, each ({})", part(count, Wanted::Number), words(each, Wanted::Number)))
        }
        ExprKind::Call(name, arguments) => {
            let call = of_call(name.text(), arguments);
            if matches!(name.text(), "pool" | "keep" | "reroll" | "explode" | "highest" | "lowest") {
                summed(call)
            } else {
                call
            }
        }
        ExprKind::Negative(inner) if expr.written_whole().is_none() => {
            format!("minus {}", part(inner, number))
        }
        ExprKind::Not(inner) => format!("it is not so that {}", part(inner, number)),
        ExprKind::Arithmetic(first, rest) => {
            rest.iter().fold(part(first, number), |left, (operator, term)| {
                let term = part(term, number);
                match operator {
                    Operator::Plus => format!("{left}, plus {term}"),
                    Operator::Minus => format!("{left}, minus {term}"),
                    Operator::Times => format!("{left}, times {term}"),
                    _ if number == Wanted::Unrounded => format!("{left}, divided by {term}"),
                    _ => format!("{left}, divided by {term} (rounded down, if both are whole)"),
                }
            })
        }
        ExprKind::Test(left, test, right) => {
            format!("{} is {} {}", part(left, Wanted::Number), of_test(*test), part(right, Wanted::Number))
        }
        ExprKind::All(terms) => joined(terms, " and "),
        ExprKind::Any(terms) => joined(terms, " or "),
        _ => expr.place.text().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// In brackets, if it has parts of its own that could be taken for those around it.
fn part(expr: &Expr, wanted: Wanted) -> String {
    let words = words(expr, wanted);
    if words.contains(", ") && !words.starts_with('[')
        || matches!(expr.kind, ExprKind::All(_) | ExprKind::Any(_))
    {
        format!("({words})")
    } else {
        words
    }
}

fn of_test(test: Test) -> &'static str {
    match test {
        Test::Compare(Comparison::Equal) => "exactly",
        Test::Compare(Comparison::NotEqual) => "not",
        Test::Compare(Comparison::Less) => "under",
        Test::Compare(Comparison::AtMost) => "at most",
        Test::Compare(Comparison::Greater) => "over",
        Test::Compare(Comparison::AtLeast) => "at least",
        Test::In => "among",
    }
}

fn of_call(name: &str, arguments: &[Expr]) -> String {
    let said = |(position, argument): (usize, &Expr)| match (name, &argument.kind) {
        ("count" | "keep" | "reroll" | "explode", ExprKind::Test(dice, test, target)) => {
            let that = if name == "count" { "" } else { "that " };
            format!(
                "{} {that}are {} {}",
                part(dice, Wanted::Dice),
                of_test(*test),
                part(target, Wanted::Number)
            )
        }
        ("floor" | "ceil" | "round", _) => words(argument, Wanted::Unrounded),
        ("min" | "max", _) if arguments.len() == 1 => part(argument, Wanted::Dice),
        ("pool" | "sum" | "longest_run", _) => part(argument, Wanted::Dice),
        ("len" | "highest" | "lowest" | "nth" | "largest_set", _) if position == 0 => {
            part(argument, Wanted::Dice)
        }
        _ => part(argument, Wanted::Number),
    };
    let said: Vec<_> = arguments.iter().enumerate().map(said).collect();
    if let ("roll", [dice, times]) = (name, &said[..]) {
        return format!("{dice}, with the dice rolled {times} times");
    }
    let template = builtin(name).map_or("{all}", |builtin| builtin.words);
    let filled = said.iter().enumerate().fold(template.to_owned(), |text, (position, argument)| {
        text.replace(&format!("{{{position}}}"), argument)
    });
    filled.replace("{all}", &said.join(" and "))
}

fn of_dice(dice: &Dice) -> String {
    let several = dice.count.as_ref().filter(|count| count.written_whole() != Some(1));
    let mut text = match several {
        None => "a die".to_owned(),
        Some(count) if count.written_whole().is_some() => format!("{} dice", part(count, Wanted::Number)),
        Some(count) => format!("as many dice as ({}), each", words(count, Wanted::Number)),
    };
    text += &match (&dice.faces.kind, dice.faces.written_whole()) {
        (ExprKind::List(faces), _) => {
            let face = |face: &Expr| {
                face.written_whole().map_or_else(|| part(face, Wanted::Number), |face| face.to_string())
            };
            format!(" with the faces [{}]", faces.iter().map(face).collect::<Vec<_>>().join(", "))
        }
        (_, Some(sides)) => format!(" of {sides} sides"),
        _ => format!(" of as many sides as ({})", words(&dice.faces, Wanted::Number)),
    };
    if dice.explodes {
        text += if several.is_some() { " (each" } else { " (which" };
        text += " rolls again on its top face and adds)";
    }
    dice.modifiers.iter().fold(text, |text, (modifier, number)| {
        let number =
            number.written_whole().map_or_else(|| part(number, Wanted::Number), |number| number.to_string());
        let at = |end| {
            let end = if end == End::Highest { "highest" } else { "lowest" };
            if number == "1" { format!("the {end}") } else { format!("the {number} {end}") }
        };
        match *modifier {
            Modifier::RerollOnce => format!("{text} (any {number} is rerolled once)"),
            Modifier::Floor => format!("{text} (each counts as at least {number})"),
            Modifier::Keep(end) => format!("{} of {text}", at(end)),
            Modifier::Drop(end) => format!("{text} without {}", at(end)),
        }
    })
}

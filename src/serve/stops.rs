//! The values that a slider stops at. Rules give generous ranges or none, so the stops are close
//! together near the usual value and far apart away from it.

use crate::analysis::spread;
use crate::lang::{Allowed, Parameter};
use crate::value::{Distance, Unit, Value, on_paper, round_steps};

/// The most that a control offers.
pub const MOST_STOPS: usize = 201;
/// A range with no more whole numbers than this stops at each.
const MOST_EVEN: f64 = 120.0;
/// The round figures between 1 and 10.
const ROUND_FIGURES: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 7.0];
const MOST_ON_AN_AXIS: usize = 13;

/// Whether the rules allow it only one value, or list no other dice for it.
pub fn is_fixed(parameter: &Parameter) -> bool {
    match &parameter.allowed {
        Allowed::Any => parameter.is_dice,
        Allowed::Range(low, high) => low == high,
        Allowed::OneOf(values) => values.len() < 2,
    }
}

/// Rising, if they lie on a scale, with `usual` and `present` among them. A list has none, nor
/// have dice that may be any.
pub fn stops(parameter: &Parameter, usual: &Value, present: &Value) -> Vec<Value> {
    let mut values = match (&parameter.allowed, usual) {
        (_, Value::List(_)) => return Vec::new(),
        (Allowed::OneOf(values), _) => values.clone(),
        (_, Value::Label(_)) => Vec::new(),
        (_, Value::Truth(_)) => vec![Value::Truth(false), Value::Truth(true)],
        _ => [numbers(parameter, usual, present), vec![usual.clone(), present.clone()]].concat(),
    };
    if usual.number().is_some() {
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
        values.dedup();
    }
    values
}

/// A few values around `present`, to plot a parameter along.
pub fn axis(parameter: &Parameter, present: &Value) -> Vec<Value> {
    let mut values = stops(parameter, present, present);
    if matches!(parameter.allowed, Allowed::OneOf(_)) || values.len() <= MOST_ON_AN_AXIS {
        return values;
    }
    let here = values.iter().position(|value| value == present).unwrap_or_default();
    if matches!(present, Value::Whole(_)) {
        let first = here.saturating_sub(MOST_ON_AN_AXIS / 2).min(values.len() - MOST_ON_AN_AXIS);
        return values.drain(first..first + MOST_ON_AN_AXIS).collect();
    }
    let mut picks = spread(values.len(), MOST_ON_AN_AXIS - 1);
    picks.insert(picks.partition_point(|&pick| pick < here), here);
    picks.dedup();
    picks.into_iter().map(|pick| values[pick].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.number().unwrap_or_default()
}

/// The round values that the parameter admits, in the unit that the designer uses for it.
fn numbers(parameter: &Parameter, usual: &Value, present: &Value) -> Vec<Value> {
    let range = match &parameter.allowed {
        Allowed::Range(low, high) => Some((low, high)),
        _ => None,
    };
    let sample = range.map(|(_, high)| high).filter(|_| number(usual) == 0.0).unwrap_or(usual).to_string();
    let unit = sample.rsplit(' ').next().and_then(Unit::named).unwrap_or(Unit::Mile);
    let amount = |value: &Value| match value {
        Value::Distance(distance) => distance.amount(unit),
        _ => number(value),
    };
    let value = |amount: f64| match usual {
        Value::Whole(_) => (amount.fract() == 0.0).then_some(Value::Whole(amount as i32)),
        Value::Distance(_) => Distance::new(amount, unit).map(Value::Distance),
        _ => Some(Value::Decimal(on_paper(amount) + 0.0)),
    };
    let range = range.map(|(low, high)| (amount(low), amount(high)));
    let amounts = match usual {
        Value::Whole(_) => whole(range, amount(usual), amount(present)),
        _ => fractional(range, amount(usual), amount(present)),
    };
    let finite = amounts.into_iter().filter(|amount| amount.is_finite());
    finite.filter_map(|amount| parameter.admit(value(amount)?).ok()).collect()
}

fn whole(range: Option<(f64, f64)>, usual: f64, present: f64) -> Vec<f64> {
    // Without a range, a slider that is let go at its end gets room to go further.
    let reach = usual.abs().max(10.0);
    let (low, high) =
        range.unwrap_or(((usual - reach).min(present - 1.0), (usual + reach).max(present + 1.0)));
    if high - low <= MOST_EVEN {
        return even(low, high, 1.0);
    }
    [even(usual - 12.0, usual + 12.0, 1.0), round_figures(1.0, low.abs().max(high.abs())), vec![low, high]]
        .concat()
        .into_iter()
        .filter(|amount| (low..=high).contains(amount))
        .collect()
}

fn fractional(range: Option<(f64, f64)>, usual: f64, present: f64) -> Vec<f64> {
    let size = if usual == 0.0 { 1.0 } else { usual.abs() };
    let (low, high) = range.unwrap_or(((usual - size).min(present), (usual + size).max(present)));
    if high - low > size * 100.0 {
        return round_figures(size / 100.0, size * 1_000.0);
    }
    let step = round_steps((high - low) / 100.0).next().filter(|&step| step <= high - low);
    [step.map_or_else(Vec::new, |step| even(low, high, step)), vec![low, high]].concat()
}

/// The multiples of `step` from `low` to `high`.
fn even(low: f64, high: f64, step: f64) -> Vec<f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|steps| steps as f64 * step).collect()
}

/// Zero, and the round figures of either sign whose sizes lie from `least` to `most`.
fn round_figures(least: f64, most: f64) -> Vec<f64> {
    let power = |size: f64| size.log10().floor().clamp(-300.0, 300.0) as i32;
    let sizes = (power(least)..=power(most))
        .flat_map(|power| ROUND_FIGURES.map(|rung| on_paper(rung * 10_f64.powi(power))));
    sizes
        .filter(|size| (on_paper(least)..=most).contains(size))
        .flat_map(|size| [size, -size])
        .chain([0.0])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Rules;

    /// The stops and the plotted values of a parameter `p`, as text.
    fn texts(declaration: &str) -> [Vec<String>; 2] {
        let rules = Rules::from_text("test.rules", &format!("input p = {declaration}")).unwrap();
        let parameter = rules.parameter_named("p").unwrap();
        let usual = &parameter.default;
        [stops(parameter, usual, usual), axis(parameter, usual)]
            .map(|values| values.iter().map(Value::to_string).collect())
    }

    #[test]
    fn a_short_range_stops_at_every_whole_number() {
        assert_eq!(texts("-2 in -4..0")[0], ["-4", "-3", "-2", "-1", "0"]);
    }

    #[test]
    fn a_long_range_is_fine_near_the_usual_value_and_reaches_both_ends() {
        let [stops, axis] = texts("100 in 1..100_000");
        assert!(["1", "99", "101", "5000", "100000"].iter().all(|text| stops.contains(&(*text).to_owned())));
        assert_eq!((axis[0].as_str(), axis[12].as_str()), ("94", "106"));
    }

    #[test]
    fn a_chance_goes_in_hundredths() {
        let [stops, _] = texts("0.35 in 0.0..1.0");
        assert_eq!((stops.len(), stops[7].as_str()), (101, "0.07"));
    }

    #[test]
    fn distances_keep_the_designers_unit() {
        assert!(texts("3 m in 0 m..10 m")[0].contains(&"2.5 m".to_owned()));
    }

    #[test]
    fn any_declaration_gives_a_usable_slider_and_axis() {
        let declarations = [
            "0",
            "2147483647",
            "0 in -2000000000..2000000000",
            "0.0",
            "1.0 in 1e-9..1e9",
            "1e300",
            "1e-300",
            "0 mi in 0 mi..1e9 mi",
            "5 km",
            "1.5 in 1.49..1.51",
            "true",
            "4 in [8, 4, 6]",
        ];
        for declaration in declarations {
            let [stops, axis] = texts(declaration);
            assert!((2..=200).contains(&stops.len()), "{declaration}: {stops:?}");
            assert!((2..=MOST_ON_AN_AXIS).contains(&axis.len()), "{declaration}: {axis:?}");
        }
    }
}

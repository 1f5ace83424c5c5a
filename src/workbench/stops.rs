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
/// The significant digits of a distance that counts as round.
const MOST_DIGITS: usize = 3;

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

/// A few values to plot a parameter along, with `present` among them. They stay around `usual` while they
/// can, so that choosing a cell does not move the chart.
pub fn axis(parameter: &Parameter, usual: &Value, present: &Value) -> Vec<Value> {
    let mut values = around(parameter, usual);
    let place = values.partition_point(|value| number(value) < number(present));
    match place {
        _ if values.contains(present) => {}
        _ if place == 0 || place == values.len() => values = around(parameter, present),
        _ => values.insert(place, present.clone()),
    }
    values
}

fn around(parameter: &Parameter, present: &Value) -> Vec<Value> {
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

/// The round values that the parameter admits.
fn numbers(parameter: &Parameter, usual: &Value, present: &Value) -> Vec<Value> {
    let ends = match &parameter.allowed {
        Allowed::Range(low, high) => Some((low, high)),
        _ => None,
    };
    let range = ends.map(|(low, high)| (number(low), number(high)));
    let (middle, here) = (number(usual), number(present));
    let values: Vec<Value> = match usual {
        Value::Whole(_) => {
            // Tables mostly hold counts and costs.
            let least = if parameter.entry.is_some() && middle >= 0.0 { 0.0 } else { f64::MIN };
            let wholes = whole(range, middle, here, least).into_iter().filter(|amount| amount.fract() == 0.0);
            wholes.map(|amount| Value::Whole(amount as i32)).collect()
        }
        Value::Distance(_) => {
            let sample = ends.map(|(_, high)| high).filter(|_| middle == 0.0).unwrap_or(usual);
            distances(range, middle, here, written(sample).1)
        }
        _ => {
            let finite = fractional(range, middle, here).into_iter().filter(|amount| amount.is_finite());
            finite.map(|amount| Value::Decimal(on_paper(amount) + 0.0)).collect()
        }
    };
    let ends = ends.into_iter().flat_map(|(low, high)| [low.clone(), high.clone()]);
    values.into_iter().chain(ends).filter_map(|value| parameter.admit(value).ok()).collect()
}

/// Those that read as round figures in the designer's own system of units: long ones in miles or kilometres,
/// and short ones in a smaller unit. The arguments are in miles.
fn distances(range: Option<(f64, f64)>, usual: f64, present: f64, own: Unit) -> Vec<Value> {
    let is_metric = |unit| matches!(unit, Unit::Metre | Unit::Kilometre);
    let (short, long) = match own {
        Unit::Metre | Unit::Kilometre => (Unit::Metre, Unit::Kilometre),
        Unit::Foot => (Unit::Foot, Unit::Mile),
        Unit::Yard | Unit::Mile => (Unit::Yard, Unit::Mile),
    };
    let in_unit = |unit: Unit| {
        let amount = |miles: f64| on_paper(miles / unit.length().miles());
        let amounts =
            fractional(range.map(|(low, high)| (amount(low), amount(high))), amount(usual), amount(present));
        amounts.into_iter().filter_map(move |amount| Distance::new(on_paper(amount), unit))
    };
    let is_long = |distance: &Distance| distance.amount(long).abs() >= 0.5;
    let is_round = |value: &Value| {
        let (figure, unit) = written(value);
        let digits = figure.replace(['-', '.'], "").trim_matches('0').len();
        digits == 0 || digits <= MOST_DIGITS && is_metric(unit) == is_metric(own)
    };
    let all = in_unit(short).filter(|distance| !is_long(distance)).chain(in_unit(long).filter(is_long));
    all.map(Value::Distance).filter(is_round).collect()
}

/// A distance's figure and unit, as it is shown.
fn written(distance: &Value) -> (String, Unit) {
    let text = distance.to_string();
    let (figure, unit) = text.split_once(' ').unwrap_or_default();
    (figure.to_owned(), Unit::named(unit).unwrap_or(Unit::Mile))
}

/// With no range, it goes below `least` only a step at a time.
fn whole(range: Option<(f64, f64)>, usual: f64, present: f64, least: f64) -> Vec<f64> {
    // Without a range, a slider that is let go at its end gets room to go further.
    let reach = usual.abs().max(10.0);
    let (low, high) =
        range.unwrap_or(((usual - reach).max(least).min(present - 1.0), (usual + reach).max(present + 1.0)));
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
        [stops(parameter, usual, usual), axis(parameter, usual, usual)]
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
    fn distances_stop_only_at_round_figures_of_their_own_system() {
        let miles = texts("1 mi in 0 mi..1e9 mi")[0].join(", ");
        assert!(miles.starts_with("0 mi, 20 yd, 30 yd, 50 yd, 70 yd, 100 yd, 150 yd"), "{miles}");
        assert!(miles.contains("700 yd, 0.5 mi, 0.7 mi, 1 mi, 1.5 mi"), "{miles}");
        for declaration in
            ["1 mi", "0.1 mi in 0 mi..0.2 mi", "200 yd in 0 yd..5 mi", "30 ft", "0 mi in 0 mi..1 mi"]
        {
            let [stops, _] = texts(declaration);
            assert!(stops.len() >= 10, "{declaration}: {stops:?}");
            assert!(
                stops.iter().all(|stop| !stop.ends_with('m') && stop.len() <= 8),
                "{declaration}: {stops:?}"
            );
        }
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

//! Numbers as people write them, with a decimal point or comma and marks between thousands.

use std::sync::Arc;

use super::cell::Fault;

/// The sign that starts a number's decimals.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

/// The decimal marks of those numbers in some cells that read only one way.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    point: bool,
    comma: bool,
}

/// A number under each decimal mark, if it is one, with its sign and any unit.
struct Readings {
    point: Option<String>,
    comma: Option<String>,
}

impl Marks {
    pub fn seen<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let of = |Readings { point, comma }| Self { point: comma.is_none(), comma: point.is_none() };
        texts.filter_map(Readings::of).map(of).fold(Self::default(), Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self { point: self.point || other.point, comma: self.comma || other.comma }
    }
}

/// How each column reads `1,000` and `1.000`, where that is known.
#[derive(Clone, Copy)]
pub enum DecimalMark {
    Known(Mark),
    /// Nothing shows it, but cells are parted by commas: `1.125` is a decimal, as in any plain CSV.
    LikelyPoint,
    Unknown,
}

/// A column's own numbers settle it. Other columns may hold a list such as `1,2` or a section number
/// such as `3.1`, so they count only if they agree with the mark that goes with the file's separator.
pub fn decimal_marks(columns: &[Marks], separator: Option<u8>) -> Vec<DecimalMark> {
    let all = columns.iter().copied().fold(Marks::default(), Marks::and);
    let of_file = match (separator, all.point, all.comma) {
        (Some(b','), true, false) => DecimalMark::Known(Mark::Point),
        (Some(b','), false, false) | (Some(b','), true, true) => DecimalMark::LikelyPoint,
        (Some(b';'), false, true) => DecimalMark::Known(Mark::Comma),
        _ => DecimalMark::Unknown,
    };
    let of_column = |own: &Marks| match (own.point, own.comma) {
        (true, false) => DecimalMark::Known(Mark::Point),
        (false, true) => DecimalMark::Known(Mark::Comma),
        (true, true) => DecimalMark::Unknown,
        (false, false) => of_file,
    };
    columns.iter().map(of_column).collect()
}

/// A number in our spelling, and any other text as it is.
pub fn plain(text: &str, mark: DecimalMark) -> Result<String, Fault> {
    let fractions = [("½", "1/2"), ("⅓", "1/3"), ("⅔", "2/3"), ("¼", "1/4"), ("¾", "3/4"), ("⅛", "1/8")];
    if let Some((_, fraction)) = fractions.into_iter().find(|(sign, _)| *sign == text) {
        return Ok(fraction.to_owned());
    }
    // A Japanese or Chinese keyboard types digits and signs in full width.
    let narrow = |sign: char| {
        if ('！'..='～').contains(&sign) { char::from((sign as u32 - 0xfee0) as u8) } else { sign }
    };
    let (point, comma) = match Readings::of(&text.chars().map(narrow).collect::<String>()) {
        Some(Readings { point: Some(point), comma: Some(comma) }) => (point, comma),
        Some(Readings { point, comma }) => return Ok(point.or(comma).unwrap_or_default()),
        None => return Ok(text.replace('−', "-")),
    };
    match mark {
        _ if point == comma => Ok(point),
        DecimalMark::Known(Mark::Point) => Ok(point),
        DecimalMark::Known(Mark::Comma) => Ok(comma),
        DecimalMark::LikelyPoint if point.contains('.') => Ok(point),
        _ if point.contains('.') => Err(Fault::TwoReadings(Arc::new([comma, point]))),
        _ => Err(Fault::TwoReadings(Arc::new([point, comma]))),
    }
}

/// A workbook's number, to the 15 digits that a spreadsheet shows: the rest is error from its sums.
pub fn of_float(number: f64) -> String {
    (format!("{number:.14e}").parse().unwrap_or(number) + 0.0).to_string()
}

impl Readings {
    /// `None` if it is no number under either mark.
    fn of(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-', '−', '–']).unwrap_or(text);
        let sign = match &text[..text.len() - unsigned.len()] {
            sign @ ("" | "+") => sign,
            _ => "-",
        };
        let is_figure = |sign: char| sign.is_ascii_digit() || matches!(sign, '.' | ',' | ' ' | '\'' | '’');
        let figures = unsigned.split(|sign| !is_figure(sign)).next()?.trim_end();
        let ending = match &unsigned[figures.len()..] {
            "%" | " %" => "%",
            unit if unit.trim_start().chars().all(char::is_alphabetic) => unit,
            power if power.strip_prefix(['e', 'E']).is_some_and(|power| power.parse::<i32>().is_ok()) => {
                power
            }
            _ => return None,
        };
        let under =
            |decimal, thousands| Some(format!("{sign}{}{ending}", digits(figures, decimal, thousands)?));
        let (point, comma) = (under('.', ','), under(',', '.'));
        (point.is_some() || comma.is_some()).then_some(Self { point, comma })
    }
}

/// The digits and the point, if the marks stand where such marks do.
fn digits(figures: &str, decimal: char, thousands: char) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, decimals) = match figures.split_once(decimal) {
        Some(("", decimals)) => ("0", Some(decimals)),
        Some((whole, decimals)) => (whole, Some(decimals)),
        None => (figures, None),
    };
    let groups: Vec<&str> = whole.split([thousands, ' ', '\'', '’']).collect();
    let is_grouped = match &groups[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            first.len() <= 3 && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    (is_grouped && groups.iter().copied().chain(decimals).all(is_digits))
        .then(|| groups.concat() + &decimals.map(|decimals| format!(".{decimals}")).unwrap_or_default())
}

//! Dice that are not yet rolled, as a table's cell or a parameter holds them.

use std::fmt;
use std::str::FromStr;

/// `2d6+d4+3`. `Display` gives the one tidy spelling, which stands for it as a label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unrolled {
    pub terms: Vec<DiceTerm>,
    pub bonus: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiceTerm {
    /// Negative for dice that are subtracted.
    pub count: i32,
    /// 0 if the faces are listed.
    pub sides: i32,
    pub faces: Vec<i32>,
    pub explodes: bool,
    /// How many of the highest are kept, or minus how many of the lowest; 0 keeps them all.
    pub kept: i32,
}

impl Unrolled {
    /// Reads dice and whole numbers with `+` and `-` between them, whatever their spaces and letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(['−', '–'], "-");
        let (mut all, mut rest) = (Self::default(), text.trim());
        let mut is_first = true;
        while is_first || !rest.is_empty() {
            let sign =
                if eat(&mut rest, "-") { -1 } else { (eat(&mut rest, "+") || is_first).then_some(1)? };
            rest = rest.trim_start();
            let count: Option<i64> = digits(&mut rest);
            if eat(&mut rest, "d") {
                all.terms.push(DiceTerm::parse(sign, count.unwrap_or(1).try_into().ok()?, &mut rest)?);
            } else {
                all.bonus = i64::from(all.bonus).checked_add(i64::from(sign) * count?)?.try_into().ok()?;
            }
            (rest, is_first) = (rest.trim_start(), false);
        }
        Some(all)
    }
}

fn eat(text: &mut &str, start: &str) -> bool {
    text.strip_prefix(start).map(|rest| *text = rest).is_some()
}

fn digits<T: FromStr>(text: &mut &str) -> Option<T> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let number = digits.parse().ok()?;
    *text = rest;
    Some(number)
}

impl DiceTerm {
    /// From just after the `d`.
    fn parse(sign: i32, count: i32, text: &mut &str) -> Option<Self> {
        let (sides, faces) = if eat(text, "%") {
            (100, Vec::new())
        } else if eat(text, "f") {
            (0, vec![-1, 0, 1])
        } else if eat(text, "[") {
            let faces;
            (faces, *text) = text.split_once(']')?;
            (0, faces.split(',').map(|face| face.trim().parse().ok()).collect::<Option<_>>()?)
        } else if eat(text, "(") {
            (digits(text).filter(|&sides| sides > 0 && eat(text, ")"))?, Vec::new())
        } else {
            (digits(text).filter(|&sides| sides > 0 && !reads_as_digits(sides))?, Vec::new())
        };
        let explodes = eat(text, "!!") || eat(text, "!");
        let end = ["kh", "kl", "k", "dl", "dh"].into_iter().find(|letters| eat(text, letters));
        let kept = end.map_or(Some(0), |letters| {
            let number = digits(text).unwrap_or(1);
            let kept = if letters.starts_with('d') { count - number } else { number };
            (kept > 0).then_some(if matches!(letters, "kl" | "dh") { -kept } else { kept })
        })?;
        Some(Self { count: sign * count, sides, faces, explodes, kept })
    }
}

/// `d66` may mean a d6 for each digit, so the one die is written `d(66)`.
fn reads_as_digits(sides: i32) -> bool {
    matches!(sides, 66 | 666)
}

impl fmt::Display for Unrolled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, DiceTerm { count, sides, faces, explodes, kept }) in self.terms.iter().enumerate() {
            let sign = if *count < 0 {
                "-"
            } else if position > 0 {
                "+"
            } else {
                ""
            };
            let count =
                if count.unsigned_abs() == 1 { String::new() } else { count.unsigned_abs().to_string() };
            let sides = match faces[..] {
                [] if reads_as_digits(*sides) => format!("({sides})"),
                [] => sides.to_string(),
                [-1, 0, 1] => "F".to_owned(),
                _ => format!("{faces:?}"),
            };
            write!(f, "{sign}{count}d{sides}{}", if *explodes { "!" } else { "" })?;
            if *kept != 0 {
                write!(f, "k{}{}", if *kept > 0 { 'h' } else { 'l' }, kept.unsigned_abs())?;
            }
        }
        match self.bonus {
            bonus if self.terms.is_empty() => write!(f, "{bonus}"),
            0 => Ok(()),
            bonus => write!(f, "{bonus:+}"),
        }
    }
}

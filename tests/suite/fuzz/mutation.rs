//! Mangling a text, mostly word by word, so that much of what comes out is still read.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Words that a slip of the pen may put in one another's place.
const KINDS: [&str; 13] = [
    "0 1 2 3 6 -1 100 255 256 257 4096 10000 32767 32768 65536 1000000 2147483647 -2147483648 0.1 0.5 1e308 \
     1e-320 1mi 0mi 3yd 1e11mi d6 2d4 dF d6! 3d6kh2 (d3)d4 d(d4) d[0,1,1] nan inf 4d6dl1 2d6ro1 3d6min2 1/4 25% 1,5",
    "+ - * /",
    "< <= > >= == != in",
    "and or",
    "= += -=",
    "min max mod highest lowest nth step pool join power draw put choose choose_dice",
    "abs floor ceil round int len count keep reroll largest_set sum sqrt explode longest_run roll",
    "first random least most order keep sum len",
    "const input table deck player",
    "me you red blue",
    "of with in ..",
    "yes no true false",
    "break continue return",
];

/// Pieces that are likely to mean something to a reader, or to trip it. `|` stands between them.
const PIECES: &str = "..| by |−|\"|'|“|[|]|{|}|(|)|,|;|\n|\r|\t|#|## Assumed:|!|%|\\|é|e\u{301}|剣|\u{a0}|\u{feff}|\0|\
    1,000|d|kh|true|\"a\"| mi| if d2 == 1 | else |while |let |measure |fn |use |input |[[case]]\nname = \"a\"\n|case| of |\
    .hp|.name| with { hp: d4 }|:|replace |[2 of |\"\"|,,|4-Jan|#DIV/0!|½|Total,| wants |\
    player me wants lowest x\n|choose(me, [0, 1]) + ";

pub struct Mutator {
    random: Xoshiro256PlusPlus,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self { random: SeedableRng::seed_from_u64(seed) }
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.random.next_u64() % count as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// `text` with a few changes, some of which bring in parts of `other`.
    pub fn mangled(&mut self, text: &str, other: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..*self.pick(&[1, 1, 1, 2, 2, 3, 6]) {
            text = self.changed(&text, other);
        }
        text
    }

    fn changed(&mut self, text: &str, other: &str) -> String {
        let by_line = self.below(5) == 0;
        let split = if by_line { lines } else { words };
        let (mut parts, others) = (split(text), split(other));
        let at = self.below(parts.len());
        let end = (at + 1 + self.below(4)).min(parts.len());
        let made;
        match self.below(if by_line { 3 } else { 12 }) {
            0 => drop(parts.drain(at..end)),
            1 => parts.insert(at, *self.pick(&others)),
            2 => {
                made = parts[at..end].concat().repeat(*self.pick(&[1, 1, 2, 3, 70]));
                parts.insert(at, &made);
            }
            3 => parts.insert(at, *self.pick(&PIECES.split('|').collect::<Vec<_>>())),
            4 => parts[at] = *self.pick(&parts.clone()),
            5 => {
                // Another case's expression takes a number's place.
                let start = other.rfind("= ").map_or(0, |at| at + 2);
                made = format!("({})", other[start..].lines().next().unwrap_or_default());
                self.replace_of_kind(&mut parts, 0, Some(&made));
            }
            6..9 => self.replace_of_kind(&mut parts, 0, None),
            _ => {
                let kind = self.below(KINDS.len());
                self.replace_of_kind(&mut parts, kind, None);
            }
        }
        parts.concat()
    }

    fn replace_of_kind<'a>(&mut self, parts: &mut [&'a str], kind: usize, new: Option<&'a str>) {
        let choices: Vec<&str> = KINDS[kind].split_whitespace().collect();
        let is_number = |part: &str| part == "one" || part.contains(|letter: char| letter.is_ascii_digit());
        let fits = |&at: &usize| choices.contains(&parts[at]) || (kind == 0 && is_number(parts[at]));
        let places: Vec<usize> = (0..parts.len()).filter(fits).collect();
        if !places.is_empty() {
            parts[*self.pick(&places)] = new.unwrap_or(*self.pick(&choices));
        }
    }
}

/// Both give at least one part, and parts that join up to the text.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').chain([""]).collect()
}

fn words(text: &str) -> Vec<&str> {
    let class = |letter: char| match letter {
        '<' | '>' | '=' | '!' | '+' | '-' => Some(0),
        _ => (letter.is_alphanumeric() || letter == '_').then_some(1),
    };
    let letters: Vec<(usize, char)> = text.char_indices().collect();
    let runs = letters.chunk_by(|a, b| class(a.1).is_some() && class(a.1) == class(b.1));
    let starts: Vec<usize> = runs.map(|run| run[0].0).chain([text.len(); 2]).collect();
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

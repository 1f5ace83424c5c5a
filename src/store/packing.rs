//! Tallies as compact bytes, for the journal. Only the program version that packed them reads them.
//!
//! Everything is a number, and nearly every number is small and whole: those take a byte or two.

use crate::engine::{Basis, Bin, Bounds, Histogram, Tally};
use crate::results::Played;

pub fn pack(cells: &[Played]) -> Vec<u8> {
    let mut out = Packer(Vec::with_capacity(256 * cells.len()));
    for Played { cell, tally } in cells {
        out.count(*cell as u64);
        match tally.basis {
            Basis::Simulated { trials } => out.count(trials + 1),
            Basis::Exact { unresolved } => {
                out.count(0);
                out.number(unresolved);
            }
        }
        out.count(tally.measures.len() as u64);
        tally.measures.iter().for_each(|histogram| out.histogram(histogram));
    }
    out.0
}

pub fn unpack(bytes: &[u8]) -> Option<Vec<Played>> {
    let mut input = Unpacker(bytes);
    let mut cells = Vec::new();
    while !input.0.is_empty() {
        let cell = input.count()? as usize;
        let basis = match input.count()? {
            0 => Basis::Exact { unresolved: input.number()? },
            trials => Basis::Simulated { trials: trials - 1 },
        };
        let measures = (0..input.count()?).map(|_| input.histogram()).collect::<Option<_>>()?;
        cells.push(Played { cell, tally: Tally { basis, measures } });
    }
    Some(cells)
}

struct Packer(Vec<u8>);

impl Packer {
    /// Seven bits to a byte, whose top bit says that more follow.
    fn count(&mut self, mut count: u64) {
        while count >= 0x80 {
            self.0.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.0.push(count as u8);
    }

    /// A whole number from 0 up is a count, one higher; anything else is 0 and its eight bytes.
    fn number(&mut self, number: f64) {
        let whole = u64::from(number as u32);
        if (whole as f64).to_bits() == number.to_bits() {
            self.count(whole + 1);
        } else {
            self.0.push(0);
            self.0.extend_from_slice(&number.to_le_bytes());
        }
    }

    fn histogram(&mut self, histogram: &Histogram) {
        self.count(histogram.blurred_bits.into());
        let (least, most) = histogram.unfollowed.unzip();
        for bound in [histogram.bounds.low, histogram.bounds.high, least, most] {
            self.number(bound.unwrap_or(f64::NAN));
        }
        self.count(histogram.bins.len() as u64);
        for bin in &histogram.bins {
            self.number(bin.low);
            if histogram.is_binned() {
                self.number(bin.high);
            }
            self.number(bin.weight);
        }
    }
}

struct Unpacker<'a>(&'a [u8]);

impl Unpacker<'_> {
    fn count(&mut self) -> Option<u64> {
        let length = self.0.iter().take(10).position(|&byte| byte < 0x80)? + 1;
        Some(
            self.0
                .split_off(..length)?
                .iter()
                .rev()
                .fold(0, |count, &byte| count << 7 | u64::from(byte & 0x7f)),
        )
    }

    fn number(&mut self) -> Option<f64> {
        match self.count()? {
            0 => Some(f64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?)),
            whole => Some((whole - 1) as f64),
        }
    }

    fn histogram(&mut self) -> Option<Histogram> {
        let blurred_bits = self.count()? as u32;
        let bound = |number: f64| (!number.is_nan()).then_some(number);
        let bounds = Bounds { low: bound(self.number()?), high: bound(self.number()?) };
        let unfollowed = bound(self.number()?).zip(bound(self.number()?));
        let bins = (0..self.count()?).map(|_| {
            let low = self.number()?;
            let high = if blurred_bits > 0 { self.number()? } else { low };
            Some(Bin { low, high, weight: self.number()? })
        });
        Some(Histogram { bins: bins.collect::<Option<_>>()?, blurred_bits, bounds, unfollowed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tallies_come_back_to_the_last_bit() {
        let bins = |width: f64| {
            [-3.0, 0.0, 0.1, 200.0, 1e300]
                .map(|low| Bin { low, high: low + width, weight: 1e12 - 1.0 })
                .to_vec()
        };
        let measures = vec![
            Histogram {
                bins: bins(0.0),
                blurred_bits: 0,
                bounds: Bounds { low: Some(-3.0), high: None },
                unfollowed: Some((7.0, 1e9)),
            },
            Histogram { bins: bins(0.01), blurred_bits: 40, ..Histogram::default() },
            Histogram::default(),
        ];
        let bases = [Basis::Simulated { trials: 1 << 39 }, Basis::Exact { unresolved: 3e-13 }];
        let cells =
            bases.map(|basis| Played { cell: 9_999_999, tally: Tally { basis, measures: measures.clone() } });
        assert_eq!(unpack(&pack(&cells)).unwrap(), cells);
    }
}

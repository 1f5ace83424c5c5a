//! Encoding the few instructions that are needed, all of AVX2.
//!
//! A function takes the first column in `rdi`, the scratch space in `rsi`, and the bytes of a column's
//! lanes in `rdx`. It changes only registers that the System V convention lets it.

use super::steps::Pattern;
use crate::engine::lanes::LaneSize;

/// Named as in Intel's manual, less `V` or `VP`. A comparison gives a lane of all ones or of none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opcode {
    AddB,
    AddW,
    AddD,
    AddQ,
    AddSB,
    AddSW,
    AddUSB,
    AddUSW,
    SubB,
    SubW,
    SubD,
    SubQ,
    SubSB,
    SubSW,
    SubUSW,
    MulLW,
    MulLD,
    MulHW,
    MulHUW,
    MulDQ,
    MulUDQ,
    MinSB,
    MaxSB,
    MinSW,
    MaxSW,
    MinSD,
    MaxSD,
    CmpEqB,
    CmpEqW,
    CmpEqD,
    CmpEqQ,
    CmpGtB,
    CmpGtW,
    CmpGtD,
    CmpGtQ,
    And,
    /// The first input is the one that is inverted.
    AndN,
    Or,
    Xor,
    ShufB,
    /// The first input picks among the second's 32-bit lanes.
    PermD,
    MulPS,
    MulPD,
    DivPD,
    AddPD,
    MinPD,
    MaxPD,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Left(LaneSize, u8),
    /// It brings in zeros.
    Right(LaneSize, u8),
    // These two are not for wide lanes.
    RightSigned(LaneSize, u8),
    Abs(LaneSize),
    /// Of a decimal, to the nearest whole number, or the even one.
    Round,
    ToSingle,
    /// It gives the least 32-bit number for one that does not fit.
    FromSingle,
}

#[derive(Clone, Copy)]
struct Encoding {
    /// 0 for no prefix, 1 for 66, 2 for F3.
    prefix: u8,
    /// 1 for 0F, 2 for 0F38, 3 for 0F3A.
    map: u8,
    byte: u8,
}

const fn plain(map: u8, byte: u8) -> Encoding {
    Encoding { prefix: 1, map, byte }
}

const LOAD: Encoding = plain(1, 0x6F);
const STORE: Encoding = plain(1, 0x7F);
const BLENDVB: Encoding = plain(3, 0x4C);

impl Opcode {
    pub fn commutes(self) -> bool {
        use Opcode::*;
        let is_ordered = matches!(self, SubB | SubW | SubD | SubQ | SubSB | SubSW | SubUSW | DivPD | AndN);
        !is_ordered && !matches!(self, CmpGtB | CmpGtW | CmpGtD | CmpGtQ | ShufB | PermD)
    }

    fn encoding(self) -> Encoding {
        match self {
            Self::AddB => plain(1, 0xFC),
            Self::AddW => plain(1, 0xFD),
            Self::AddD => plain(1, 0xFE),
            Self::AddQ => plain(1, 0xD4),
            Self::AddSB => plain(1, 0xEC),
            Self::AddSW => plain(1, 0xED),
            Self::AddUSB => plain(1, 0xDC),
            Self::AddUSW => plain(1, 0xDD),
            Self::SubB => plain(1, 0xF8),
            Self::SubW => plain(1, 0xF9),
            Self::SubD => plain(1, 0xFA),
            Self::SubQ => plain(1, 0xFB),
            Self::SubSB => plain(1, 0xE8),
            Self::SubSW => plain(1, 0xE9),
            Self::SubUSW => plain(1, 0xD9),
            Self::MulLW => plain(1, 0xD5),
            Self::MulLD => plain(2, 0x40),
            Self::MulHW => plain(1, 0xE5),
            Self::MulHUW => plain(1, 0xE4),
            Self::MulDQ => plain(2, 0x28),
            Self::MulUDQ => plain(1, 0xF4),
            Self::MinSB => plain(2, 0x38),
            Self::MaxSB => plain(2, 0x3C),
            Self::MinSW => plain(1, 0xEA),
            Self::MaxSW => plain(1, 0xEE),
            Self::MinSD => plain(2, 0x39),
            Self::MaxSD => plain(2, 0x3D),
            Self::CmpEqB => plain(1, 0x74),
            Self::CmpEqW => plain(1, 0x75),
            Self::CmpEqD => plain(1, 0x76),
            Self::CmpEqQ => plain(2, 0x29),
            Self::CmpGtB => plain(1, 0x64),
            Self::CmpGtW => plain(1, 0x65),
            Self::CmpGtD => plain(1, 0x66),
            Self::CmpGtQ => plain(2, 0x37),
            Self::And => plain(1, 0xDB),
            Self::AndN => plain(1, 0xDF),
            Self::Or => plain(1, 0xEB),
            Self::Xor => plain(1, 0xEF),
            Self::ShufB => plain(2, 0x00),
            Self::PermD => plain(2, 0x36),
            Self::MulPS => Encoding { prefix: 0, ..plain(1, 0x59) },
            Self::MulPD => plain(1, 0x59),
            Self::DivPD => plain(1, 0x5E),
            Self::AddPD => plain(1, 0x58),
            Self::MinPD => plain(1, 0x5D),
            Self::MaxPD => plain(1, 0x5F),
        }
    }
}

/// Where a vector is. Offsets are in bytes.
#[derive(Clone, Copy)]
pub enum Place {
    Register(u8),
    Column(usize),
    Constant(usize),
    Spilled(usize),
}

/// A turn of a loop works on several vectors side by side, so that one's steps fill the other's waits.
/// A register or a spilled place stands for one of each.
const SIDE_BY_SIDE: u8 = 2;

pub const REGISTERS: usize = 16 / SIDE_BY_SIDE as usize;
pub const TURN_BYTES: usize = size_of::<Pattern>() * SIDE_BY_SIDE as usize;

fn on_side(register: u8, side: u8) -> u8 {
    register * SIDE_BY_SIDE + side
}

#[derive(Default)]
pub struct Assembler {
    pub bytes: Vec<u8>,
}

impl Assembler {
    /// Goes back to `start` while lanes are left, and then returns.
    pub fn end_loop(&mut self, start: usize) {
        let turn = (TURN_BYTES as u32).to_le_bytes();
        let (add_rdi, sub_rdx, jg) = ([0x48, 0x81, 0xC7], [0x48, 0x81, 0xEA], [0x0F, 0x8F]);
        self.bytes.extend([&add_rdi[..], &turn, &sub_rdx, &turn, &jg].concat());
        let back = start as i32 - (self.bytes.len() + 4) as i32;
        let (vzeroupper, ret) = ([0xC5, 0xF8, 0x77], [0xC3]);
        self.bytes.extend([&back.to_le_bytes()[..], &vzeroupper, &ret].concat());
    }

    pub fn load(&mut self, out: u8, from: Place) {
        self.each_side(|this, side| this.encode(LOAD, on_side(out, side), 0, from, side));
    }

    pub fn store(&mut self, to: Place, from: u8) {
        self.each_side(|this, side| this.encode(STORE, on_side(from, side), 0, to, side));
    }

    pub fn binary(&mut self, opcode: Opcode, out: u8, a: u8, b: Place) {
        self.each_side(|this, side| {
            this.encode(opcode.encoding(), on_side(out, side), on_side(a, side), b, side);
        });
    }

    pub fn unary(&mut self, unary: Unary, out: u8, from: u8) {
        const TO_NEAREST: u8 = 8;
        let shift = |size| match size {
            LaneSize::Byte => unreachable!("bytes are shifted as words"),
            LaneSize::Narrow => plain(1, 0x71),
            LaneSize::Medium => plain(1, 0x72),
            LaneSize::Wide => plain(1, 0x73),
        };
        self.each_side(|this, side| {
            let out = on_side(out, side);
            let (encoding, reg, vvvv, by) = match unary {
                Unary::Left(size, by) => (shift(size), 6, out, Some(by)),
                Unary::Right(size, by) => (shift(size), 2, out, Some(by)),
                Unary::RightSigned(size, by) => (shift(size), 4, out, Some(by)),
                Unary::Abs(size) => {
                    (plain(2, if size == LaneSize::Narrow { 0x1D } else { 0x1E }), out, 0, None)
                }
                Unary::Round => (plain(3, 0x09), out, 0, Some(TO_NEAREST)),
                Unary::ToSingle => (Encoding { prefix: 0, ..plain(1, 0x5B) }, out, 0, None),
                Unary::FromSingle => (Encoding { prefix: 2, ..plain(1, 0x5B) }, out, 0, None),
            };
            this.encode(encoding, reg, vvvv, Place::Register(from), side);
            this.bytes.extend(by);
        });
    }

    pub fn blend(&mut self, out: u8, mask: u8, yes: Place, no: u8) {
        self.each_side(|this, side| {
            this.encode(BLENDVB, on_side(out, side), on_side(no, side), yes, side);
            this.bytes.push(on_side(mask, side) << 4);
        });
    }

    fn each_side(&mut self, mut emit: impl FnMut(&mut Self, u8)) {
        (0..SIDE_BY_SIDE).for_each(|side| emit(self, side));
    }

    /// The operands are those of ModRM.reg, of vvvv and of ModRM.r/m.
    fn encode(&mut self, Encoding { prefix, map, byte }: Encoding, reg: u8, vvvv: u8, rm: Place, side: u8) {
        const RSI: u8 = 6;
        const RDI: u8 = 7;
        let beside = usize::from(side) * size_of::<Pattern>();
        let (rm, offset) = match rm {
            Place::Register(register) => (on_side(register, side), None),
            Place::Column(offset) => (RDI, Some(offset + beside)),
            Place::Spilled(offset) => (RSI, Some(offset + beside)),
            Place::Constant(offset) => (RSI, Some(offset)),
        };
        let inverted_top = |register: u8| !register >> 3 & 1;
        let first = inverted_top(reg) << 7 | 1 << 6 | inverted_top(rm) << 5 | map;
        self.bytes.extend([0xC4, first, (!vvvv & 15) << 3 | 4 | prefix]);
        let mode = if offset.is_some() { 0x80 } else { 0xC0 };
        self.bytes.extend([byte, mode | (reg & 7) << 3 | rm & 7]);
        if let Some(offset) = offset {
            self.bytes.extend(i32::try_from(offset).expect("no kernel has so many columns").to_le_bytes());
        }
    }
}

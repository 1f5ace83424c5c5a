//! Encoding the few instructions that are needed, with VEX prefixes for AVX2 and EVEX ones for AVX-512.
//!
//! A function takes the first column in `rdi`, the scratch space in `rsi`, and the bytes of a column's
//! lanes in `rdx`. It changes only registers that the System V convention lets it.

use fearless_simd::Level;

use crate::engine::lanes::LaneSize;

/// Named as in Intel's manual, less `V` or `VP`. A comparison gives a lane of all ones or of none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opcode {
    AddW,
    AddD,
    AddQ,
    AddSW,
    AddUSB,
    AddUSW,
    SubW,
    SubD,
    SubQ,
    SubSW,
    MulLW,
    MulLD,
    MulHW,
    MulHUW,
    MulDQ,
    MulUDQ,
    MinSW,
    MaxSW,
    MinSD,
    MaxSD,
    CmpEqW,
    CmpEqD,
    CmpEqQ,
    CmpGtW,
    CmpGtD,
    CmpGtQ,
    And,
    /// The first input is the one that is inverted.
    AndN,
    Or,
    Xor,
    ShufB,
    MulPS,
    MulPD,
    AddPD,
}

/// Shifts bring in zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Left(LaneSize, u8),
    Right(LaneSize, u8),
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
    /// Under EVEX. Under VEX it is always clear.
    w: bool,
}

const fn plain(map: u8, byte: u8) -> Encoding {
    Encoding { prefix: 1, map, byte, w: false }
}

const fn quad(map: u8, byte: u8) -> Encoding {
    Encoding { w: true, ..plain(map, byte) }
}

const LOAD: Encoding = plain(1, 0x6F);
const STORE: Encoding = plain(1, 0x7F);
const BLENDVB: Encoding = plain(3, 0x4C);
const TERNLOG: Encoding = plain(3, 0x25);
const MOVM2W: Encoding = Encoding { prefix: 2, ..quad(2, 0x28) };
const MOVM2D: Encoding = Encoding { prefix: 2, ..plain(2, 0x38) };
const MOVM2Q: Encoding = Encoding { prefix: 2, ..quad(2, 0x38) };

impl Opcode {
    pub fn commutes(self) -> bool {
        use Opcode::{AndN, CmpGtD, CmpGtQ, CmpGtW, ShufB, SubD, SubQ, SubSW, SubW};
        !matches!(self, SubW | SubD | SubQ | SubSW | CmpGtW | CmpGtD | CmpGtQ | AndN | ShufB)
    }

    fn encoding(self) -> Encoding {
        match self {
            Self::AddW => plain(1, 0xFD),
            Self::AddD => plain(1, 0xFE),
            Self::AddQ => quad(1, 0xD4),
            Self::AddSW => plain(1, 0xED),
            Self::AddUSB => plain(1, 0xDC),
            Self::AddUSW => plain(1, 0xDD),
            Self::SubW => plain(1, 0xF9),
            Self::SubD => plain(1, 0xFA),
            Self::SubQ => quad(1, 0xFB),
            Self::SubSW => plain(1, 0xE9),
            Self::MulLW => plain(1, 0xD5),
            Self::MulLD => plain(2, 0x40),
            Self::MulHW => plain(1, 0xE5),
            Self::MulHUW => plain(1, 0xE4),
            Self::MulDQ => quad(2, 0x28),
            Self::MulUDQ => quad(1, 0xF4),
            Self::MinSW => plain(1, 0xEA),
            Self::MaxSW => plain(1, 0xEE),
            Self::MinSD => plain(2, 0x39),
            Self::MaxSD => plain(2, 0x3D),
            Self::CmpEqW => plain(1, 0x75),
            Self::CmpEqD => plain(1, 0x76),
            Self::CmpEqQ => quad(2, 0x29),
            Self::CmpGtW => plain(1, 0x65),
            Self::CmpGtD => plain(1, 0x66),
            Self::CmpGtQ => quad(2, 0x37),
            Self::And => plain(1, 0xDB),
            Self::AndN => plain(1, 0xDF),
            Self::Or => plain(1, 0xEB),
            Self::Xor => plain(1, 0xEF),
            Self::ShufB => plain(2, 0x00),
            Self::MulPS => Encoding { prefix: 0, ..plain(1, 0x59) },
            Self::MulPD => quad(1, 0x59),
            Self::AddPD => quad(1, 0x58),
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

pub struct Assembler {
    pub bytes: Vec<u8>,
    is_avx512: bool,
}

impl Assembler {
    pub fn new(level: Level) -> Option<Self> {
        let is_avx512 = match level {
            Level::Avx512(_) => true,
            Level::Avx2(_) => false,
            _ => return None,
        };
        Some(Self { bytes: Vec::new(), is_avx512 })
    }

    pub fn registers(&self) -> usize {
        (if self.is_avx512 { 32 } else { 16 }) / usize::from(SIDE_BY_SIDE)
    }

    pub fn vector_bytes(&self) -> usize {
        if self.is_avx512 { 64 } else { 32 }
    }

    pub fn turn_bytes(&self) -> usize {
        self.vector_bytes() * usize::from(SIDE_BY_SIDE)
    }

    /// Goes back to `start` while lanes are left, and then returns.
    pub fn end_loop(&mut self, start: usize) {
        let turn = (self.turn_bytes() as u32).to_le_bytes();
        let (add_rdi, sub_rdx, jg) = ([0x48, 0x81, 0xC7], [0x48, 0x81, 0xEA], [0x0F, 0x8F]);
        self.bytes.extend([&add_rdi[..], &turn, &sub_rdx, &turn, &jg].concat());
        let back = start as i32 - (self.bytes.len() + 4) as i32;
        let (vzeroupper, ret) = ([0xC5, 0xF8, 0x77], [0xC3]);
        self.bytes.extend([&back.to_le_bytes()[..], &vzeroupper, &ret].concat());
    }

    pub fn load(&mut self, out: u8, from: Place) {
        self.each_side(|this, side| this.encode(LOAD, this.register(out, side), 0, from, side));
    }

    pub fn store(&mut self, to: Place, from: u8) {
        self.each_side(|this, side| this.encode(STORE, this.register(from, side), 0, to, side));
    }

    pub fn binary(&mut self, opcode: Opcode, out: u8, a: u8, b: Place) {
        // AVX-512 compares into a mask register, from which the lanes are then filled.
        let to_lanes = match opcode {
            Opcode::CmpEqW | Opcode::CmpGtW if self.is_avx512 => Some(MOVM2W),
            Opcode::CmpEqD | Opcode::CmpGtD if self.is_avx512 => Some(MOVM2D),
            Opcode::CmpEqQ | Opcode::CmpGtQ if self.is_avx512 => Some(MOVM2Q),
            _ => None,
        };
        self.each_side(|this, side| {
            let (out, a) = (this.register(out, side), this.register(a, side));
            this.encode(opcode.encoding(), if to_lanes.is_some() { 0 } else { out }, a, b, side);
            to_lanes.into_iter().for_each(|to_lanes| this.encode(to_lanes, out, 0, Place::Register(0), 0));
        });
    }

    pub fn unary(&mut self, unary: Unary, out: u8, from: u8) {
        let shift = |size| match size {
            LaneSize::Narrow => plain(1, 0x71),
            LaneSize::Medium => plain(1, 0x72),
            LaneSize::Wide => quad(1, 0x73),
        };
        self.each_side(|this, side| {
            let out = this.register(out, side);
            let (encoding, reg, vvvv, by) = match unary {
                Unary::Left(size, by) => (shift(size), 6, out, Some(by)),
                Unary::Right(size, by) => (shift(size), 2, out, Some(by)),
                Unary::ToSingle => (Encoding { prefix: 0, ..plain(1, 0x5B) }, out, 0, None),
                Unary::FromSingle => (Encoding { prefix: 2, ..plain(1, 0x5B) }, out, 0, None),
            };
            this.encode(encoding, reg, vvvv, Place::Register(from), side);
            this.bytes.extend(by);
        });
    }

    /// `out` is not the register of `yes`, unless that is also `no`'s or the mask's.
    pub fn blend(&mut self, out: u8, mask: u8, yes: Place, no: u8) {
        // The truth tables of `a ? c : b` and `b ? c : a`, where `a` is what `out` held.
        const OVER_THE_MASK: u8 = 0xAC;
        const OVER_NO: u8 = 0xB8;
        let (encoding, second, table) = match self.is_avx512 {
            false => (BLENDVB, no, None),
            true if out == no => (TERNLOG, mask, Some(OVER_NO)),
            true => (TERNLOG, no, Some(OVER_THE_MASK)),
        };
        if table == Some(OVER_THE_MASK) && out != mask {
            self.load(out, Place::Register(mask));
        }
        self.each_side(|this, side| {
            this.encode(encoding, this.register(out, side), this.register(second, side), yes, side);
            this.bytes.push(table.unwrap_or_else(|| this.register(mask, side) << 4));
        });
    }

    fn each_side(&mut self, mut emit: impl FnMut(&mut Self, u8)) {
        (0..SIDE_BY_SIDE).for_each(|side| emit(self, side));
    }

    fn register(&self, register: u8, side: u8) -> u8 {
        register * SIDE_BY_SIDE + side
    }

    /// The operands are those of ModRM.reg, of vvvv and of ModRM.r/m.
    fn encode(
        &mut self,
        Encoding { prefix, map, byte, w }: Encoding,
        reg: u8,
        vvvv: u8,
        rm: Place,
        side: u8,
    ) {
        const RSI: u8 = 6;
        const RDI: u8 = 7;
        let beside = usize::from(side) * self.vector_bytes();
        let (rm, offset) = match rm {
            Place::Register(register) => (self.register(register, side), None),
            Place::Column(offset) => (RDI, Some(offset + beside)),
            Place::Spilled(offset) => (RSI, Some(offset + beside)),
            Place::Constant(offset) => (RSI, Some(offset)),
        };
        let inverted = |number: u8, bit: u8| !number >> bit & 1;
        let first = inverted(reg, 3) << 7 | inverted(rm, 4) << 6 | inverted(rm, 3) << 5 | map;
        let second = (!vvvv & 15) << 3 | 4 | prefix;
        if self.is_avx512 {
            let third = 0x40 | inverted(vvvv, 4) << 3;
            self.bytes.extend([0x62, first | inverted(reg, 4) << 4, second | u8::from(w) << 7, third]);
        } else {
            self.bytes.extend([0xC4, first, second]);
        }
        let mode = if offset.is_some() { 0x80 } else { 0xC0 };
        self.bytes.extend([byte, mode | (reg & 7) << 3 | rm & 7]);
        if let Some(offset) = offset {
            self.bytes.extend(i32::try_from(offset).expect("no kernel has so many columns").to_le_bytes());
        }
    }
}

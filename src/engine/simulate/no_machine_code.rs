//! Stands in for `machine_code` on other processors, and where there is no operating system.

use std::ops::Range;

use fearless_simd::Level;

use crate::engine::columns::Columns;
use crate::engine::kernel::Kernel;
use crate::engine::lanes::Lane;

pub enum MachineCode {}

impl MachineCode {
    pub fn new<L: Lane>(_: &Kernel, _: Level) -> Option<Self> {
        None
    }

    pub fn instructions(&self, _: usize, _: usize) -> Option<Range<usize>> {
        match *self {}
    }

    pub fn run<L: Lane>(&mut self, _: usize, _: usize, _: &mut Columns<L>) -> bool {
        match *self {}
    }
}

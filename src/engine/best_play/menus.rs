//! The options that are on offer together.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::situation::Layout;
use super::variables::{piece_name, shown};
use crate::lang::Contest;
use crate::lang::program::{Bits, Datum, End, Face, NAME, best, chosen_dice};
use crate::value::Value;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct Menu {
    /// By its number.
    pub choice: Option<usize>,
    pub codes: Vec<u32>,
    /// How many of a random player's equal picks come to each.
    pub odds: Vec<u32>,
    /// Each is a position among its choice's.
    options: Vec<u32>,
}

pub struct Menus {
    menus: IndexSet<Menu, FxBuildHasher>,
    /// For each menu: the branches of a node that has it.
    pub lengths: Vec<u32>,
    /// For each choice. A piece is its name and how many of that name are offered before it.
    options: Vec<IndexSet<Datum, FxBuildHasher>>,
    are_pieces: Vec<bool>,
    tells_dice_apart: bool,
    pub bytes: usize,
}

impl Menus {
    pub const UNPLAYED: u32 = 0;
    pub const NO_CHOICE: u32 = 1;

    pub fn new(layouts: &[Layout], tells_dice_apart: bool) -> Self {
        Self {
            menus: [Menu::default(), Menu { codes: vec![0], ..Menu::default() }].into_iter().collect(),
            lengths: vec![0, 1],
            options: vec![IndexSet::default(); layouts.len()],
            are_pieces: layouts.iter().map(|layout| layout.options_type.is_group()).collect(),
            tells_dice_apart,
            bytes: 0,
        }
    }

    #[inline(always)]
    pub fn get(&self, menu: u32) -> &Menu {
        &self.menus[menu as usize]
    }

    /// That of a list or a pool.
    pub fn add(&mut self, choice: usize, offered: Datum) -> u32 {
        let mut odds = Vec::new();
        let options: Vec<(u32, Datum)> = match offered {
            Datum::Pool(faces) => self.subsets(faces, &mut odds),
            group if self.are_pieces[choice] => {
                let names: Vec<_> = group.entries().iter().map(|piece| &piece.entries()[NAME]).collect();
                let before =
                    |at: usize| names[..at].iter().filter(|&&name| name == names[at]).count() as Bits;
                (0..names.len())
                    .map(|at| (at as u32, Datum::List([names[at].clone(), Datum::One(before(at))].into())))
                    .collect()
            }
            list => (0..).zip(list.entries().iter().cloned()).collect(),
        };
        odds.resize(options.len(), 1);
        let (codes, options) = options
            .into_iter()
            .map(|(code, option)| (code, self.options[choice].insert_full(option).0 as u32))
            .unzip();
        let (menu, is_new) = self.menus.insert_full(Menu { choice: Some(choice), codes, odds, options });
        if is_new {
            self.lengths.push(self.menus[menu].codes.len() as u32);
            self.bytes += 120 + 12 * self.menus[menu].codes.len();
        }
        menu as u32
    }

    /// Of dice that are alike, only the first so many are ever taken.
    fn subsets(&self, faces: Vec<Face>, odds: &mut Vec<u32>) -> Vec<(u32, Datum)> {
        let sorted = best(faces, End::Highest, Bits::MAX);
        let (mut codes, mut first) = (vec![0_u32], 0);
        odds.push(1);
        for alike in sorted.chunk_by(|a, b| a.shown == b.shown && (a.die == b.die || !self.tells_dice_apart))
        {
            let takings = (0..=alike.len()).map(|taken| ((1 << taken) - 1) << first);
            codes = takings.flat_map(|bits| codes.iter().map(move |code| code | bits)).collect();
            let ways =
                |taken: u32| (0..taken).fold(1, |ways, at| ways * (alike.len() as u32 - at) / (at + 1));
            *odds = (0..=alike.len() as u32)
                .flat_map(|taken| odds.iter().map(move |odds| odds * ways(taken)))
                .collect();
            first += alike.len();
        }
        let faces =
            |code: u32| chosen_dice(&sorted, code.into()).into_iter().map(|face| Face { die: None, ..face });
        codes.into_iter().map(|code| (code, Datum::Pool(faces(code).collect()))).collect()
    }

    /// A choice's options and menus, and for each of all menus its position among those.
    pub fn of_choice(
        &self,
        choice: usize,
        layout: &Layout,
        contest: &Contest,
    ) -> (Vec<Value>, Vec<Vec<u32>>, Vec<u32>) {
        let (all, ty) = (&self.options[choice], layout.options_type.entry().unwrap_or(&layout.options_type));
        let option = |option: &Datum| match option.entries() {
            [name, before] if self.are_pieces[choice] => {
                let is_shared = all.contains(&Datum::List([name.clone(), Datum::One(1)].into()));
                Value::Label(
                    piece_name(name.bits(), is_shared.then_some(before.bits() as usize), contest).into(),
                )
            }
            _ => shown(option, Some(ty), contest),
        };
        // A situation that was left out has an empty menu.
        let (mut own, mut positions) = (Vec::new(), Vec::new());
        for (at, menu) in self.menus.iter().enumerate() {
            positions.push(own.len() as u32);
            if menu.choice == Some(choice) || at == Self::UNPLAYED as usize {
                own.push(menu.options.clone());
            }
        }
        (all.iter().map(option).collect(), own, positions)
    }
}

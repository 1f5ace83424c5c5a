//! Fights. A side keeps those who stand at its front, so that a random target takes no search.

use std::hint::select_unpredictable;

use super::{Measures, Random};

#[derive(Clone, Copy)]
struct Unit {
    hp: i32,
    armour: i32,
    attack: i32,
    /// The dice, their sides and a bonus.
    damage: (u8, u8, i16),
}

const fn unit(hp: i32, armour: i32, attack: i32, damage: (u8, u8, i16)) -> Unit {
    Unit { hp, armour, attack, damage }
}

struct Side<const N: usize> {
    units: [Unit; N],
    standing: usize,
}

impl<const N: usize> Side<N> {
    fn of(units: [Unit; N]) -> Self {
        Self { units, standing: N }
    }

    /// The last takes the place of one who falls. That changes the order of striking,
    /// by too little to show in the answers.
    fn hurt(&mut self, target: usize, damage: i32) {
        self.units[target].hp -= damage;
        if self.units[target].hp <= 0 {
            self.standing -= 1;
            self.units[target] = self.units[self.standing];
        }
    }
}

/// With one die of damage, rolling it on a miss too is quicker than a branch.
fn blow(random: &mut Random, striker: &Unit, armour: i32) -> i32 {
    let damage = random.die(striker.damage.1.into()) + i32::from(striker.damage.2);
    select_unpredictable(random.die(20) + striker.attack >= armour, damage, 0)
}

fn volley<const N: usize, const M: usize>(random: &mut Random, side: &Side<N>, enemies: &mut Side<M>) {
    for striker in &side.units[..side.standing] {
        if enemies.standing == 0 {
            return;
        }
        let target = random.below(enemies.standing);
        let damage = blow(random, striker, enemies.units[target].armour);
        enemies.hurt(target, damage);
    }
}

pub fn skirmish(random: &mut Random) -> Measures {
    let mut heroes = Side::of(
        [(40, 18, 7), (30, 15, 7), (34, 16, 5), (24, 12, 6)]
            .map(|(hp, armour, attack)| unit(hp, armour, attack, (1, 8, 4))),
    );
    let (mut foes, mut rounds) = (Side::of([unit(11, 13, 4, (1, 6, 2)); 8]), 0);
    while heroes.standing > 0 && foes.standing > 0 {
        rounds += 1;
        volley(random, &heroes, &mut foes);
        volley(random, &foes, &mut heroes);
    }
    (heroes.standing > 0, rounds)
}

pub fn battle(random: &mut Random) -> Measures {
    let army = || {
        Side::<20>::of(std::array::from_fn(|at| {
            if at < 10 { unit(12, 14, 4, (1, 6, 2)) } else { unit(8, 12, 5, (1, 8, 2)) }
        }))
    };
    let (mut red, mut blue) = (army(), army());
    while red.standing > 0 && blue.standing > 0 {
        volley(random, &red, &mut blue);
        volley(random, &blue, &mut red);
    }
    (red.standing > 0, (red.standing + blue.standing) as i32)
}

pub fn party(random: &mut Random) -> Measures {
    fn strike(random: &mut Random, striker: &Unit, armour: i32) -> i32 {
        let (die, (count, sides, bonus)) = (random.die(20), striker.damage);
        if die < 20 && die + striker.attack < armour {
            return 0;
        }
        random.dice(usize::from(count) << usize::from(die == 20), sides.into()) + i32::from(bonus)
    }
    const OGRE: Unit = unit(35, 11, 6, (2, 8, 2));
    let mut party = Side::of([
        unit(44, 18, 7, (1, 8, 4)),
        unit(33, 15, 7, (4, 6, 4)),
        unit(38, 18, 6, (1, 8, 3)),
        unit(27, 12, 7, (2, 10, 0)),
    ]);
    // The weakest ogre is always the one that is already hurt.
    let (mut ogres, mut weakest) = (5, OGRE.hp);
    while party.standing > 0 && ogres > 0 {
        for hero in &party.units[..party.standing] {
            weakest -= strike(random, hero, OGRE.armour);
            if weakest <= 0 {
                (ogres, weakest) = (ogres - 1, OGRE.hp);
            }
        }
        for _ in 0..ogres {
            if party.standing > 0 {
                let target = random.below(party.standing);
                let damage = strike(random, &OGRE, party.units[target].armour);
                party.units[target].hp -= damage;
                // The order in which heroes strike decides how much of their damage is wasted.
                if party.units[target].hp <= 0 {
                    party.units.copy_within(target + 1.., target);
                    party.standing -= 1;
                }
            }
        }
    }
    (party.standing == 0, party.units[..party.standing].iter().map(|hero| hero.hp).sum())
}

pub fn dungeon(random: &mut Random) -> Measures {
    const ROOMS: [(i32, i32, i32, i32); 5] =
        [(9, 11, 3, 0), (14, 12, 3, 1), (18, 13, 4, 2), (24, 14, 5, 2), (40, 15, 6, 4)];
    let (mut hp, mut potions) = (36, 2);
    for (cleared, (monster_hp, armour, attack, bonus)) in (0..).zip(ROOMS) {
        let mut monster = monster_hp + random.die(6);
        loop {
            if hp <= 10 && potions > 0 {
                potions -= 1;
                hp += random.dice(2, 4) + 4;
            } else {
                let (die, damage) = (random.die(20), random.die(8) + 4);
                monster -= select_unpredictable(die + 6 >= armour, damage, 0);
                if die == 20 {
                    monster -= random.die(8);
                }
                if monster <= 0 {
                    break;
                }
            }
            let damage = random.die(6) + bonus;
            hp -= select_unpredictable(random.die(20) + attack >= 15, damage, 0);
            if hp <= 0 {
                return (false, cleared);
            }
        }
        hp = (hp + random.die(6)).min(36);
    }
    (true, 5)
}

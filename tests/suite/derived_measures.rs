//! Measures that a simulation may read from the count of another.

use crate::odds_of::{contest_in, engine_at, solved, stray};

#[test]
fn a_measure_that_follows_another_only_at_times_is_counted_for_itself() {
    for body in [
        "let r = d6; measure a = r; measure b = r * 2; if d2 == 1 { measure a = d6 }",
        "let r = d6; measure a = r; if d2 == 1 { measure b = r * 2 } else { measure b = r * 3 }",
        "while d3 > 1 { let r = d6; measure a = r; if d2 == 1 { measure b = r * 2 } }",
        "let r = d6; if d2 == 1 { measure a = r }; measure b = r * 2",
        "let r = d6; measure a = r; if r > 2 { measure b = r * 1.5 mi }",
    ] {
        let contest = contest_in(&format!("contest c {{ {body} }}")).unwrap();
        let mut engine = engine_at(&contest, &[]);
        let exact = solved(&mut engine).unwrap();
        assert_eq!(stray(&engine.simulate(1, 0..100_000).unwrap(), &exact), None, "{body}");
    }
}

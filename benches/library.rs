//! The library's entry points: reading rules, moving to a cell, both engines, and a whole sweep.

use std::hint::black_box;
use std::path::Path;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use oddsmith::internals::engine::{BATCH, Budget, DEFAULT_MAX_PASSES, Engine};
use oddsmith::{Contest, Rules, Runner, Sweep};

fn bundled(name: &str) -> Rules {
    Rules::load(name, Path::new(".")).unwrap()
}

fn contests() -> Vec<Contest> {
    let all_of = |rules: Rules| -> Vec<_> {
        rules.contest_names().iter().map(|name| rules.contest(name).unwrap()).collect()
    };
    [all_of(bundled("vasic")), all_of(bundled("barrier"))].concat()
}

fn engine(contest: &Contest) -> Engine {
    Engine::new(contest, DEFAULT_MAX_PASSES).unwrap()
}

fn read(criterion: &mut Criterion) {
    for (rules, contest) in [("vasic", "intercept"), ("barrier", "fight")] {
        criterion.bench_function(&format!("read/{contest}"), |timer| {
            timer.iter(|| bundled(black_box(rules)).contest(contest).unwrap())
        });
    }
}

/// A new engine has nothing cached, so these include compiling the cell and making its tables.
fn from_cold(criterion: &mut Criterion) {
    for contest in contests() {
        criterion.bench_function(&format!("compile/{}", contest.name()), |timer| {
            timer.iter(|| engine(&contest).simulate(1, 0..1).unwrap())
        });
        criterion.bench_function(&format!("exact/{}", contest.name()), |timer| {
            timer.iter(|| engine(&contest).exact(Budget::Full).unwrap())
        });
    }
}

fn simulate(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("simulate");
    group.throughput(Throughput::Elements(8 * BATCH));
    for contest in contests() {
        let mut engine = engine(&contest);
        group
            .bench_function(contest.name(), |timer| timer.iter(|| engine.simulate(1, 0..8 * BATCH).unwrap()));
    }
}

fn sweep(criterion: &mut Criterion) {
    let text = "rules = 'vasic'\ncontest = 'disrupt'\ntrials = 10_000\n\
        [grid]\nattacker_skill = '1..40'\ndefender_skill = '1..25'";
    criterion.bench_function("sweep/1,000 cells of 10,000", |timer| {
        timer.iter(|| {
            let sweep = Sweep::from_text("skills", text, Path::new(".")).unwrap();
            Runner::new(sweep.clone()).unwrap().run().unwrap()
        })
    });
}

criterion_group!(benches, read, from_cold, simulate, sweep);
criterion_main!(benches);

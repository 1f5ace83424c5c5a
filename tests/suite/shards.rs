//! `run --shard` and `merge`.

use crate::support::{Project, assert_says};

const SWEEP: &str = r#"
trials = 300
[grid]
skill = "1..40"
foe = "1..40"
[[case]]
name = "near"
range = "3 m"
steps = [1, 1, 1]
[[case]]
name = "far"
range = "1234.567 km"
[[find]]
metric = "outcome_won"
along = "skill"
reaches = 0.5
"#;

fn shard(project: &Project, shard: &str, options: &[&str]) -> String {
    let json =
        project.run(&[&["run", "s.toml", "--json", "--shard", shard], options].concat()).exits(0).json();
    json["folder"].as_str().unwrap().to_owned()
}

#[test]
fn three_shards_merged_in_any_order_are_the_unsharded_tables() {
    let project = Project::duel(SWEEP);
    let whole = project.tables("whole", &[]);
    let shards = ["1/3", "2/3", "3/3"].map(|part| shard(&project, part, &[]));
    assert_eq!(project.path(&shards[1]), project.path("reports/s.shard-2-of-3"));
    for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
        project
            .ok(&[&["merge", "--no-report", "--out", "merged"][..], &order.map(|i| shards[i].as_str())]
                .concat());
        assert!(project.stored("merged") == whole);
        assert!(project.bytes("merged/answers.parquet") == project.bytes("whole/answers.parquet"));
    }
}

#[test]
fn more_shards_than_cells_still_merge_into_a_report() {
    let project = Project::duel("engine = \"exact\"\n[grid]\nskill = [9, 10]");
    let shards = ["1/3", "2/3", "3/3"].map(|part| shard(&project, part, &[]));
    project.ok(&["merge", &shards[0], &shards[1], &shards[2], "--out", "merged"]);
    assert!(project.stored("merged") == project.tables("whole", &[]));
    assert!(project.path("merged/report.html").exists());
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let project = Project::duel("trials = 100\n[grid]\nskill = \"8..12\"");
    let first = shard(&project, "1/2", &[]);
    let merge = |other: &str| project.refused(&["merge", &first, other, "--out", "merged"]);
    assert_says(&project.refused(&["merge", &first, "--out", "merged"]), &["shard 2/2 is missing"]);
    assert_says(&merge(&first), &["shard 1/2 is repeated"]);
    assert_says(&merge(&shard(&project, "2/3", &[])), &["another number of shards"]);
    assert_says(&merge(&shard(&project, "2/2", &["--seed", "2"])), &["another seed"]);
    assert_says(&merge(&shard(&project, "2/2", &["--set", "foe=3"])), &["other settings"]);
    project.write("duel.rules", project.read("duel.rules").replace("lead > 0", "lead > 1"));
    assert_says(&merge(&shard(&project, "2/2", &[])), &["other rules"]);
    assert!(!project.path("merged").exists());
    assert_says(&project.refused(&["report", &first]), &["only shard 1/2", "merge"]);
    assert_says(&project.refused(&["run", "s.toml", "--shard", "0/2"]), &["from 1 to N"]);
}

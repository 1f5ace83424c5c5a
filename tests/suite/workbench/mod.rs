//! `oddsmith serve`, over HTTP. The page itself is tested in tests/browser.

mod pins;
mod tables;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::support::{Project, assert_says};

const RULES: &str = r#"
const target = 15 in 5..25
const steps = [1, 2, 3]
input skill = 2 in 0..10
input armour = 0 in 0..5
input luck = 0
input reach = 1 mi
input style = "plain" in ["plain", "wild one"]
contest strike {
  let roll = d20 + skill - armour + luck + steps[0] - int(reach > 2 mi) + int(style != "plain")
  measure hit = roll >= target
  measure wound = max(roll - target, 0)
}"#;

const HEAD: &str = "rules = \"game.rules\"\ncontest = \"strike\"\n";
const GRID: &str = "[grid]\narmour = \"0..2\"\nskill = \"0..4\"\n";

/// A workbench on a free port of its own.
struct Served {
    project: Project,
    child: Child,
    port: u16,
}

impl Served {
    fn start(sweep: &str, options: &[&str]) -> Self {
        let project = Project::with(&[("game.rules", RULES), ("game.toml", &format!("{HEAD}{sweep}"))]);
        let mut command =
            project.command(&["serve", "game.toml", "--port", "0", "--quiet", "--threads", "2"]);
        let mut child = command.args(options).stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end().trim_end_matches('/');
        Self { project, child, port: port.parse().unwrap() }
    }

    fn send(&self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        // The server may refuse a request, and hang up, before it has had all of it.
        let _ = stream.write_all(request);
        stream
    }

    /// HTTP/1.0 has its body unchunked, up to the connection's end.
    fn request(&self, method: &str, path: &str, headers: &str) -> (u16, String) {
        let mut response = Vec::new();
        let _ = self
            .send(format!("{method} {path} HTTP/1.0\r\n{headers}\r\n").as_bytes())
            .read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\n", self.port)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.request("GET", path, &self.host())
    }

    #[track_caller]
    fn updates(&self, query: &str) -> Updates {
        let (status, body) = self.get(&format!("/updates?{query}"));
        assert_eq!(status, 200, "{body}");
        Updates(body.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    /// The part of an address that pins the files as they stand.
    fn pin(&self) -> String {
        let pin = format!("pin={}", self.get("/stamp").1);
        self.updates(&pin);
        pin
    }

    /// `run` with these options: a metric in every cell.
    fn run(&self, options: &[&str], metric: &str) -> Vec<f64> {
        self.project.ok(&[&["run", "game.toml", "--no-report", "--out", "out"], options].concat());
        let results = self.project.results("out");
        let estimates = results.estimates(results.description().metric_named(metric).unwrap()).unwrap();
        estimates.iter().map(|estimate| estimate.unwrap().value()).collect()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Updates(Vec<Json>);

impl Updates {
    fn stages(&self) -> Vec<&str> {
        self.0
            .iter()
            .map(|update| update["stage"].as_str().unwrap())
            .filter(|&stage| stage != "begun")
            .collect()
    }

    /// What a pane holds in the end.
    fn pane(&self, id: &str) -> &str {
        self.0
            .iter()
            .rev()
            .find_map(|update| update["panes"][id].as_str())
            .unwrap_or_else(|| panic!("{id}: {:?}", self.0))
    }

    /// The heatmap's values, row by row.
    fn values(&self) -> Vec<f64> {
        let values = self.pane("heatmap").split("data-value=\"").skip(1);
        values.map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect()
    }

    /// The change since the pin that each square shows, row by row.
    fn changes(&self) -> Vec<&str> {
        let heatmap = self.pane("heatmap");
        heatmap
            .match_indices(" points)\"")
            .map(|(end, _)| heatmap[..end].rsplit_once('(').unwrap().1)
            .collect()
    }

    fn to_copy(&self, id: &str) -> String {
        let text = self.pane("export").split_once(&format!("id=\"{id}\">")).unwrap().1;
        text.split_once("</pre>").unwrap().0.replace("&quot;", "\"")
    }
}

#[test]
fn final_numbers_equal_those_of_run() {
    let methods = [
        ("trials = 70_000\n", "simulate", &["rough", "rough", "done"][..]),
        ("trials = 500\n", "simulate", &["done"]),
        ("precision = 0.004\n", "simulate", &["rough", "rough", "done"]),
        ("", "auto", &["rough", "done"]),
        ("", "exact", &["rough", "done"]),
    ];
    for (effort, engine, stages) in methods {
        let served = Served::start(&format!("{effort}{GRID}"), &["--engine", engine, "--seed", "7"]);
        let updates = served.updates("set.target=12&metric=wound_mean");
        assert_eq!(updates.stages(), stages, "{effort} {engine}");
        let of_run = served.run(&["--set", "target=12", "--engine", engine, "--seed", "7"], "wound_mean");
        assert_eq!(updates.values(), of_run, "{effort} {engine}");
    }
}

#[test]
fn auto_simulates_what_is_too_big_just_as_run_does() {
    let served = Served::start("trials = 20_000\n[grid]\nskill = \"0..1\"\n", &[]);
    served.project.write(
        "game.rules",
        RULES.replace("d20 +", "(if skill == 0 { d20 } else { mod(d1000 * d1000 * d1000, 20) }) +"),
    );
    let updates = served.updates("");
    assert_says(updates.pane("quality"), &["20,000 contests in 1 of 2 cells"]);
    assert_eq!(updates.values(), served.run(&["--engine", "auto"], "hit"));
}

#[test]
fn a_setting_that_is_only_plotted_has_the_numbers_of_an_axis() {
    let served = Served::start("trials = 2_000\nengine = \"simulate\"\n", &[]);
    assert_eq!(served.updates("").values(), served.run(&[], "hit"));
    assert_eq!(served.updates("x=luck&set.luck=3").values(), served.run(&["--set", "luck=-3..9"], "hit"));
}

#[test]
fn six_axes_plot_two_and_hold_the_rest_where_the_address_says() {
    let more = "luck = [0, 5]\nreach = [\"1 mi\", \"3 mi\"]\nstyle = [\"plain\", \"wild one\"]\n";
    let cases = "[[case]]\nname = \"hard\"\ntarget = 20\n[[case]]\nname = \"easy\"\ntarget = 18\n";
    let served = Served::start(&format!("{GRID}{more}{cases}"), &[]);
    let held = ["case=easy", "luck=5", "reach=3 mi", "style=wild one"].map(|setting| ["--set", setting]);
    let of_run = served.run(&[held.as_flattened(), &["--engine", "auto"]].concat(), "hit");
    assert_eq!(served.updates("at.case=easy&at.luck=5&at.reach=3+mi&at.style=wild+one").values(), of_run);
}

#[test]
fn the_copied_lines_make_the_same_sweep_as_the_changes() {
    let served = Served::start("", &["--set", "target=11"]);
    let changes = "set.style=wild+one&set.reach=3+mi&set.steps=[4,+5,+6]&set.luck=skill+-+1&set.armour=[0,+2]&set.skill=1..3";
    let updates = served.updates(changes);
    assert_says(&updates.to_copy("flags"), &["--set target=11 --set \"style=wild one\""]);
    served.project.write("game.toml", format!("{HEAD}{}", updates.to_copy("lines")));
    assert_eq!(updates.values(), served.run(&["--engine", "auto"], "hit"));
}

#[test]
fn the_copied_command_and_the_downloads_have_the_plotted_settings_and_metric() {
    let served = Served::start("trials = 2_000\nengine = \"simulate\"\n", &[]);
    for plot in ["x=luck&set.luck=3", "x=reach", "x=style"] {
        let query = format!("{plot}&metric=wound_mean");
        let updates = served.updates(&query);
        let command = updates.to_copy("command");
        let stretches = command.split(['\'', '"']).enumerate();
        let words: Vec<&str> = stretches
            .flat_map(|(at, text)| if at % 2 == 1 { vec![text] } else { text.split_whitespace().collect() })
            .collect();
        assert_eq!(updates.values(), served.run(&words[3..], "wound_mean"), "{command}");
        assert_eq!(served.project.results("out").description().headline().name, "wound_mean");
        assert_says(&served.get(&format!("/report.html?{query}")).1, &["--headline wound_mean"]);
        let table = served.project.ok(&["table", "out"]);
        assert_eq!(served.get(&format!("/cells.csv?{query}")), (200, table), "{command}");
    }
}

#[test]
fn a_file_saved_beside_the_rules_takes_the_place_of_the_bundled_set_until_it_is_removed() {
    let served = Served::start("", &[]);
    served.project.write("game.rules", "use gurps\ncontest strike { measure hit = margin(10) >= 0 }");
    let (stamp, odds) = (served.get("/stamp"), served.updates("").values());
    assert!((odds[0] - 0.5).abs() < 1e-12);
    for (die, chance) in [("d10", 1.0), ("d40", 0.25)] {
        served.project.write("gurps.rules", format!("fn margin(level) {{ return level - {die} }}"));
        assert_ne!(served.get("/stamp"), stamp);
        assert!((served.updates("").values()[0] - chance).abs() < 1e-12);
    }
    std::fs::remove_file(served.project.path("gurps.rules")).unwrap();
    assert_eq!(served.updates("").values(), odds);
}

#[test]
fn a_save_that_spoils_part_of_the_address_leaves_the_rest_working() {
    let served = Served::start(GRID, &[]);
    served.project.write("game.rules", RULES.replace("luck", "fortune"));
    let updates =
        served.updates("set.luck=3&set.target=14&x=luck&metric=gone&at.skill=99&measure=gone&pin=gone");
    assert_says(
        updates.pane("notices"),
        &["The change to luck is left out", "The files that were pinned are gone"],
    );
    assert_eq!(updates.values(), served.run(&["--set", "target=14", "--engine", "auto"], "hit"));
    assert_eq!(served.get("/cells.csv?set.luck=3").0, 422);
}

#[test]
fn a_used_file_that_is_missing_is_found_when_it_is_made() {
    let served = Served::start(GRID, &[]);
    let good = served.updates("").values();
    served
        .project
        .write("game.rules", format!("use \"more.rules\"\n{}", RULES.replace("d20 +", "d20 + edge +")));
    let updates = served.updates("");
    assert_says(updates.pane("notices"), &["more.rules"]);
    assert_eq!((updates.values(), served.get("/report.html").0), (good, 422));
    served.project.write("more.rules", "const edge = 30");
    assert_eq!(served.updates("").values(), [1.0; 15]);
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let served = Served::start(GRID, &[]);
    let (host, port) = (served.host(), served.port);
    let foreign = [
        String::new(),
        format!("Host: example.com:{port}\r\n"),
        format!("Host: localhost.example.com:{port}\r\n"),
        format!("{host}Host: example.com\r\n"),
        format!("{host}Origin: http://example.com\r\n"),
        format!("{host}Origin: null\r\n"),
        format!("{host}Origin: http://127.0.0.1:1\r\n"),
    ];
    for headers in &foreign {
        for path in ["/", "/updates", "/stamp", "/cells.csv", "/workbench.js"] {
            assert_eq!(served.request("GET", path, headers).0, 403, "{path} {headers}");
        }
    }
    assert_eq!(served.request("GET", "/updates", &format!("{host}Sec-Fetch-Site: cross-site\r\n")).0, 403);
    let own = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n");
    assert_eq!(served.request("GET", "/updates", &own).0, 200);
}

#[test]
fn no_file_is_served_by_its_path() {
    let served = Served::start(GRID, &[]);
    let absolute = served.project.path("game.rules").display().to_string();
    for path in ["/game.rules", "/game.toml", "/../game.rules", "/%2e%2e/game.rules", &absolute] {
        assert_eq!(served.get(path), (404, "The workbench has no such page.".to_owned()), "{path}");
    }
}

#[test]
fn bad_and_oversized_requests_are_refused_and_the_server_lives_on() {
    let served = Served::start(GRID, &[]);
    let host = served.host();
    let many: String = (0..201).map(|number| format!("set.p{number}=1&")).collect();
    let refusals = [
        (served.get("/updates?colour=red"), 400, "`colour`"),
        (served.get("/updates?width=-1"), 400, "`width`"),
        (served.get(&format!("/updates?{many}")), 400, "limit of 200"),
        (served.get(&format!("/updates?set.luck={}", "1".repeat(20_000))), 414, "16 KB"),
        (served.request("GET", "/updates", &format!("{host}Content-Length: 999999999999\r\n")), 413, "body"),
        (served.request("POST", "/updates", &host), 405, ""),
        (served.request("GET", "/", &format!("{host}Cookie: {}\r\n", "a".repeat(600_000))), 431, ""),
        (served.request("\0\u{1}", "", ""), 400, ""),
        (served.get("/cells.csv?set.luck=1..10000"), 422, "150,000 cells"),
    ];
    for ((status, body), wanted, words) in refusals {
        assert_eq!(status, wanted, "{body}");
        assert_says(&body, &[words]);
    }
    let nested = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    for value in [&*nested, "1..999999999", "1/0", "%00", "%ff", "d6", "luck", ""] {
        assert_says(served.updates(&format!("set.luck={value}")).pane("notices"), &["is left out"]);
    }
    assert_eq!(served.updates("width=0&cell_width=4000000000&roll=18446744073709551615").values().len(), 15);
}

#[test]
fn of_long_axes_only_what_can_be_drawn_is_played() {
    let updates =
        Served::start("[grid]\nluck = \"1..2000\"\nreach = \"1 mi..2000 mi by 1 mi\"\n", &[]).updates("");
    assert_eq!(updates.values().len(), 51 * 31);
}

#[test]
fn a_busy_port_gets_a_clear_message() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let project = Project::with(&[("game.rules", RULES), ("game.toml", HEAD)]);
    let message = project.refused(&["serve", "game.toml", "--port", &port]);
    assert_says(&message, &[&format!("port {port} is in use"), "--port"]);
}

#[cfg(target_os = "linux")]
mod resources {
    use super::*;

    impl Served {
        fn proc(&self, file: &str) -> String {
            std::fs::read_to_string(format!("/proc/{}/{file}", self.child.id())).unwrap()
        }

        fn status(&self, key: &str) -> u64 {
            let status = self.proc("status");
            let line = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
            line.split_whitespace().next().unwrap().parse().unwrap()
        }

        /// Starts on a state and reads until its first odds. Dropping the connection is what the page
        /// does at the next change.
        fn begin(&self, query: &str, waits: bool) -> TcpStream {
            let stream =
                self.send(format!("GET /updates?{query} HTTP/1.1\r\n{}\r\n", self.host()).as_bytes());
            if waits {
                assert!(
                    BufReader::new(&stream).lines().any(|line| line.unwrap().contains("\"stage\":\"rough\""))
                );
            }
            stream
        }

        /// The main thread and the two that play. A worker's thread ends only if its work does.
        fn wait_until_idle(&self) {
            for _ in 0..600 {
                if self.status("Threads:") == 3 {
                    return;
                }
                std::thread::sleep(Duration::from_millis(100));
            }
            panic!("{} threads are left", self.status("Threads:"));
        }
    }

    #[test]
    fn it_listens_on_loopback_only() {
        let served = Served::start(GRID, &[]);
        let (table, port) = (served.proc("net/tcp"), format!(":{:04X}", served.port));
        let sockets = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let listening = sockets.filter(|fields| fields[1].ends_with(&port) && fields[3] == "0A");
        let loopback = format!("{:08X}{port}", u32::from_ne_bytes(Ipv4Addr::LOCALHOST.octets()));
        assert_eq!(listening.map(|fields| fields[1]).collect::<Vec<_>>(), [loopback]);
    }

    #[test]
    fn after_200_rapid_changes_memory_and_threads_are_back_to_normal() {
        // Any one of these answers would take hours if it were not cancelled.
        let served = Served::start(GRID, &["--engine", "simulate", "--trials", "1e12"]);
        drop(served.begin("", true));
        served.wait_until_idle();
        let kilobytes = served.status("VmRSS:");
        for change in 0..200 {
            drop(
                served.begin(
                    &format!("set.luck={}&set.target={}", change / 20, 5 + change % 20),
                    change % 2 == 0,
                ),
            );
        }
        served.wait_until_idle();
        let grown = served.status("VmRSS:").saturating_sub(kilobytes);
        assert!(grown < 24_000, "it holds {grown} kB more than the {kilobytes} kB of before");
        drop(served.begin("", true));
    }
}

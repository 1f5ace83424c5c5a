//! `oddsmith serve`, over HTTP. The page itself is tested in tests/browser.

mod export;
mod numbers;
mod pins;
mod plots;
mod proposals;
#[cfg(target_os = "linux")]
mod resources;
mod saved_files;
mod server;
mod tables;
mod whole_grid;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value as Json;

use crate::support::Project;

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
        let files = [("game.rules", RULES), ("game.toml", &format!("{HEAD}{sweep}"))];
        Self::on(&files, &[&["game.toml"], options].concat())
    }

    fn on(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let project = Project::with(files);
        let mut command = project.command(&["serve", "--port", "0", "--quiet", "--threads", "2"]);
        let mut child = command.args(arguments).stdout(Stdio::piped()).spawn().unwrap();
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
    fn ask(&self, kind: &str, query: &str) -> Updates {
        let (status, body) = self.get(&format!("/ask/{kind}?{query}"));
        assert_eq!(status, 200, "{body}");
        Updates::read(&body)
    }

    #[track_caller]
    fn updates(&self, query: &str) -> Updates {
        self.ask("updates", query)
    }

    /// `proposal` is JSON, as a button's `data-change`.
    fn propose(&self, state: &str, proposal: &str) -> Updates {
        let encoded: String = proposal.bytes().map(|byte| format!("%{byte:02x}")).collect();
        self.updates(&format!("{state}&try={encoded}"))
    }

    fn to_copy(&self, query: &str, id: &str) -> String {
        let export = self.ask("export", query);
        unescaped(between(export.pane("export"), &format!("id=\"{id}\" tabindex=\"0\">"), "</pre>"))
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
    fn read(lines: &str) -> Self {
        Self(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    /// From the last update that has this field.
    #[track_caller]
    fn last(&self, field: &str) -> &Json {
        self.0
            .iter()
            .rev()
            .find_map(|update| update.get(field))
            .unwrap_or_else(|| panic!("{field}: {:?}", self.0))
    }

    /// The state after a proposal, as a query with nothing encoded.
    fn state(&self) -> String {
        let parts: Vec<[String; 2]> = serde_json::from_value(self.last("state").clone()).unwrap();
        parts.iter().map(|part| part.join("=")).collect::<Vec<_>>().join("&")
    }

    fn failure(&self) -> &str {
        self.last("message").as_str().unwrap()
    }

    fn file(&self) -> String {
        self.last("file")["text"].as_str().unwrap().to_owned()
    }

    /// What a control's text field holds.
    fn field(&self, name: &str) -> &str {
        between(between(self.pane("controls"), &format!("id=\"value-{name}\""), ">"), "value=\"", "\"")
    }

    fn stages(&self) -> Vec<&str> {
        self.0
            .iter()
            .map(|update| update["stage"].as_str().unwrap())
            .filter(|stage| !["begun", "working"].contains(stage))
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
}

#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}")).1;
    rest.split_once(end).unwrap().0
}

fn unescaped(markup: &str) -> String {
    markup.replace("&quot;", "\"")
}

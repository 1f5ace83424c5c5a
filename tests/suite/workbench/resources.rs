//! What the server holds of the machine, as Linux tells it.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use super::{GRID, Served};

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
            self.send(format!("GET /ask/updates?{query} HTTP/1.1\r\n{}\r\n", self.host()).as_bytes());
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
            served
                .begin(&format!("set.luck={}&set.target={}", change / 20, 5 + change % 20), change % 2 == 0),
        );
    }
    served.wait_until_idle();
    let grown = served.status("VmRSS:").saturating_sub(kilobytes);
    assert!(grown < 24_000, "it holds {grown} kB more than the {kilobytes} kB of before");
    drop(served.begin("", true));
}

#[test]
fn tuning_ends_when_nobody_waits_for_it() {
    let tune = "[[expect]]\nmetric = \"hit\"\nat_least = 0.99\n[tune]\ntarget = \"5..25\"\n";
    for sweep in [GRID.to_owned(), format!("{GRID}{tune}")] {
        let served = Served::start(&sweep, &["--engine", "simulate", "--trials", "1e12"]);
        let stream = served.send(format!("GET /ask/tune HTTP/1.1\r\n{}\r\n", served.host()).as_bytes());
        while served.status("Threads:") < 4 {
            std::thread::sleep(Duration::from_millis(20));
        }
        drop(stream);
        served.wait_until_idle();
    }
}

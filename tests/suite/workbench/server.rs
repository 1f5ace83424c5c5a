//! What the server refuses.

use std::net::{Ipv4Addr, TcpListener};

use super::{GRID, HEAD, RULES, Served};
use crate::support::{Project, assert_says};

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
        for path in ["/", "/ask/updates", "/stamp", "/ask/csv", "/serve/host.js"] {
            assert_eq!(served.request("GET", path, headers).0, 403, "{path} {headers}");
        }
    }
    assert_eq!(
        served.request("GET", "/ask/updates", &format!("{host}Sec-Fetch-Site: cross-site\r\n")).0,
        403
    );
    let own = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n");
    assert_eq!(served.request("GET", "/ask/updates", &own).0, 200);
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
        (served.get(&format!("/ask/updates?set.luck={}", "1".repeat(20_000))), 414, "16 KB"),
        (
            served.request("GET", "/ask/updates", &format!("{host}Content-Length: 999999999999\r\n")),
            413,
            "body",
        ),
        (served.request("POST", "/ask/updates", &host), 405, ""),
        (served.request("GET", "/", &format!("{host}Cookie: {}\r\n", "a".repeat(600_000))), 431, ""),
        (served.request("\0\u{1}", "", ""), 400, ""),
    ];
    for ((status, body), wanted, words) in refusals {
        assert_eq!(status, wanted, "{body}");
        assert_says(&body, &[words]);
    }
    for (kind, query, words) in [
        ("updates", &*many, "limit of 200"),
        ("updates", "try=[", "cannot be read"),
        ("csv", "set.luck=1..10000", "150,000 cells"),
        ("colour", "", "`colour`"),
    ] {
        assert_says(served.ask(kind, query).failure(), &[words]);
    }
    let nested = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    for value in [&*nested, "1..999999999", "1/0", "%00", "%ff", "d6", "luck", ""] {
        assert_says(served.updates(&format!("set.luck={value}")).pane("notices"), &["is left out"]);
    }
    assert_eq!(served.updates("width=0&cell_width=4000000000&roll=18446744073709551615").values().len(), 15);
}

#[test]
fn a_busy_port_gets_a_clear_message() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let project = Project::with(&[("game.rules", RULES), ("game.toml", HEAD)]);
    let message = project.refused(&["serve", "game.toml", "--port", &port]);
    assert_says(&message, &[&format!("port {port} is in use"), "--port"]);
}

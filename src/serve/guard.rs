//! What every request must pass, and what every response carries.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LONGEST_ADDRESS: usize = 16 << 10;
const OWN_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// The page may run only its own script, talk only to this server, and be framed by nobody.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(request: Request, next: Next) -> Response {
    let mut response = match refusal(&request) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn refusal(request: &Request) -> Option<(StatusCode, &'static str)> {
    let headers = request.headers();
    let has_body = headers.contains_key(header::TRANSFER_ENCODING)
        || headers.get(header::CONTENT_LENGTH).is_some_and(|length| length != "0");
    // A link on another site may lead to the page, which holds nothing until its own script asks.
    let is_from_elsewhere = request.uri().path() != "/"
        && headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    if !is_own(headers) || is_from_elsewhere {
        Some((StatusCode::FORBIDDEN, "The workbench answers only its own page, at 127.0.0.1 or localhost."))
    } else if request.uri().path_and_query().is_some_and(|address| address.as_str().len() > LONGEST_ADDRESS) {
        Some((StatusCode::URI_TOO_LONG, "The address is over the limit of 16 KB."))
    } else if has_body {
        Some((StatusCode::PAYLOAD_TOO_LARGE, "The workbench takes no request with a body."))
    } else {
        None
    }
}

/// Another site can point a name of its own at 127.0.0.1, but cannot make a browser send ours. The
/// port is free, since a tunnel may change it.
fn is_own(headers: &HeaderMap) -> bool {
    let mut hosts = headers.get_all(header::HOST).iter();
    let (Some(Ok(host)), None) = (hosts.next().map(HeaderValue::to_str), hosts.next()) else { return false };
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    OWN_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

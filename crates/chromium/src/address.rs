//! `web:URL`, `web2:URL` and so on. Only HTTP pages can be opened, never this computer's files.

use sim_device::{DeviceInfo, DeviceState, Platform};
use sim_model::{Error, Result};
use url::Url;

/// The device at `address` and its app's URL; `None` if the address is of another kind. Every
/// spelling of one URL gives the same id.
pub(crate) fn parse(address: &str) -> Option<Result<(DeviceInfo, Url)>> {
    let (prefix, location) = address.trim().split_once(':')?;
    let number = prefix.strip_prefix("web")?;
    if !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let number = if number.is_empty() { "1" } else { number.trim_start_matches('0') };
    let number = match number {
        "1" => "",
        "" => "0",
        other => other,
    };
    Some(web_url(&with_scheme(location.trim())).map(|mut url| {
        if url.fragment() == Some("") {
            url.set_fragment(None);
        }
        if url.query() == Some("") {
            url.set_query(None);
        }
        let is_bare = &url[url::Position::BeforePath..] == "/";
        let location = if is_bare { &url[..url::Position::BeforePath] } else { url.as_str() };
        let title = format!("Web {number}");
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let info = DeviceInfo {
            id: format!("web{number}:{location}"),
            name: format!("{} ({host})", title.trim_end()),
            platform: Platform::Web,
            os: None,
            state: DeviceState::Booted,
            problem: None,
        };
        (info, url)
    }))
}

pub(crate) fn with_scheme(location: &str) -> String {
    // A query may hold another URL.
    let has_scheme =
        location.split_once("://").is_some_and(|(start, _)| !start.contains(['/', '?', '#']));
    if has_scheme { location.to_owned() } else { format!("http://{location}") }
}

pub(crate) fn web_url(text: &str) -> Result<Url> {
    const EXAMPLE: &str = "Give an http or https URL, such as http://localhost:8081.";
    let url = Url::parse(text)
        .map_err(|cause| Error::invalid(format!("{text:?} is not a URL: {cause}"), EXAMPLE))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        other => {
            Err(Error::unsupported(format!("the web device cannot open {other}: links"), EXAMPLE))
        }
    }
}

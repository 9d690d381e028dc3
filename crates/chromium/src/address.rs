//! `web:URL`, `web2:URL` and so on. Only HTTP pages can be opened, never this computer's files.

use sim_device::{DeviceInfo, DeviceState, Platform};
use sim_model::{Error, Result};
use url::Url;

/// The device at `address` and its app's URL; `None` if the address is of another kind.
pub(crate) fn parse(address: &str) -> Option<Result<(DeviceInfo, Url)>> {
    let (prefix, location) = address.trim().split_once(':')?;
    let number = prefix.strip_prefix("web")?;
    if !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let location = with_scheme(location);
    Some(web_url(&location).map(|url| {
        let title = format!("Web {number}");
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        let info = DeviceInfo {
            id: format!("{prefix}:{location}"),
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
    if location.contains("://") { location.to_owned() } else { format!("http://{location}") }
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

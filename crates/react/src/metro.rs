//! Talks to a Metro on this computer, always over loopback, and only once it has said what it is.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use reqwest::header::HOST;
use reqwest::{Client, RequestBuilder, Response, redirect};
use serde::Deserialize;
use serde_json::json;
use sim_model::component::BundleFrame;
use url::{Host, Position, Url};

/// How the Android emulator and Genymotion name the computer that runs them.
const EMULATOR_HOSTS: [Ipv4Addr; 2] = [Ipv4Addr::new(10, 0, 2, 2), Ipv4Addr::new(10, 0, 3, 2)];
const GREETING_LIMIT: Duration = Duration::from_secs(5);
/// Metro may have to build before it answers.
const WORK_LIMIT: Duration = Duration::from_secs(30);

/// Why Metro could not help, as a sentence for the user.
pub type Outcome<T> = Result<T, String>;

#[derive(Clone)]
pub struct Metro {
    http: Client,
    /// Such as `127.0.0.1:8081`.
    pub authority: String,
    pub project: Option<PathBuf>,
}

/// Metro's answer for one frame. One that it cannot place keeps its URL, or has no line.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Symbol {
    pub file: Option<String>,
    pub line_number: Option<u32>,
    pub column: Option<u32>,
    pub collapse: Option<bool>,
}

/// A JavaScript runtime that is connected to Metro's inspector proxy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub authority: String,
    /// The path and query of its debugger socket.
    pub path: String,
    /// What the proxy calls itself. Expo drops a debugger with any other `Origin`.
    pub origin: String,
    pub device_name: String,
    /// A second debugger can attach without disconnecting the first.
    pub shareable: bool,
}

/// The port of the server at `url`, if that is on this computer.
pub fn local_port(url: &str) -> Outcome<u16> {
    let url = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"));
    let url = url.ok_or("The app's code was not served by Metro, so it has no source lines.")?;
    let is_local = match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => EMULATOR_HOSTS.contains(&address) || is_ours(address.into()),
        Some(Host::Ipv6(address)) => is_ours(address.into()),
        None => false,
    };
    url.port_or_known_default().filter(|_| is_local).ok_or_else(|| {
        format!(
            "The bundle came from {}, which is not this computer. Source lines need a local Metro, \
             without a tunnel.",
            url.host_str().unwrap_or_default()
        )
    })
}

fn is_ours(address: IpAddr) -> bool {
    address.is_loopback()
        || if_addrs::get_if_addrs().is_ok_and(|all| all.iter().any(|it| it.ip() == address))
}

impl Metro {
    pub async fn on_port(port: u16) -> Outcome<Self> {
        let http = Client::builder().no_proxy().redirect(redirect::Policy::none());
        let http = http.timeout(WORK_LIMIT).build().map_err(|cause| cause.to_string())?;
        // `expo start --localhost` may listen on IPv6 alone.
        for authority in [format!("127.0.0.1:{port}"), format!("[::1]:{port}")] {
            let status = http.get(format!("http://{authority}/status")).timeout(GREETING_LIMIT);
            let Ok(response) = status.send().await else { continue };
            let project = response.headers().get("x-react-native-project-root").map(|root| {
                let root = String::from_utf8_lossy(root.as_bytes());
                PathBuf::from(&*percent_decode_str(&root).decode_utf8_lossy())
            });
            if response.text().await.is_ok_and(|text| text == "packager-status:running") {
                return Ok(Self { http, authority, project });
            }
        }
        Err(format!("No Metro answers on port {port}. Start it, and reload the app."))
    }

    /// One symbol for each frame, in order.
    pub async fn symbolicate(&self, frames: &[BundleFrame]) -> Outcome<Vec<Symbol>> {
        #[derive(Deserialize)]
        struct Symbolicated {
            stack: Vec<Symbol>,
        }
        let request = self.http.post(self.url("/symbolicate")).json(&json!({ "stack": frames }));
        let answer = self.send(request, "/symbolicate").await?.json::<Symbolicated>().await.ok();
        let symbols = answer.map(|it| it.stack).filter(|stack| stack.len() == frames.len());
        symbols.ok_or_else(|| self.complaint("gave an unreadable answer to /symbolicate"))
    }

    /// The bundle at `url`, built from the files as they are now.
    pub async fn bundle(&self, url: &str) -> Outcome<String> {
        let url = Url::parse(url).ok().filter(|url| url.path().contains(".bundle"));
        let url = url.ok_or_else(|| self.complaint("did not bundle this script"))?;
        let request = self.http.get(self.url(&url[Position::BeforePath..]));
        let text = self.send(request, "the bundle").await?.text().await;
        text.map_err(|_| self.complaint("cut the bundle short"))
    }

    pub async fn targets(&self) -> Outcome<Vec<Target>> {
        let list = |host: &str| {
            let request = self.http.get(self.url("/json/list")).header(HOST, host);
            self.send(request.timeout(GREETING_LIMIT), "/json/list")
        };
        // The list repeats the request's host. Given none, it has the proxy's own name, which
        // `REACT_NATIVE_PACKAGER_HOSTNAME` and `EXPO_PACKAGER_PROXY_URL` change.
        let response = match list("").await {
            Ok(response) => response,
            Err(_) => list(&self.authority.replace("[::1]", "127.0.0.1")).await?,
        };
        let pages = response.json::<Vec<serde_json::Value>>().await;
        let pages = pages.map_err(|_| self.complaint("gave an unreadable list of apps"))?;
        Ok(pages.iter().filter_map(|page| self.target(page)).collect())
    }

    fn target(&self, page: &serde_json::Value) -> Option<Target> {
        let can = |what: &str| page["reactNative"]["capabilities"][what] == true;
        let socket = Url::parse(page["webSocketDebuggerUrl"].as_str()?).ok()?;
        // Worklet runtimes are listed too; only React Native's own survives a reload.
        can("nativePageReloads").then(|| Target {
            authority: self.authority.clone(),
            path: socket[Position::BeforePath..].to_owned(),
            origin: socket.origin().ascii_serialization().replacen("ws", "http", 1),
            device_name: page["deviceName"].as_str().unwrap_or_default().to_owned(),
            shareable: can("supportsMultipleDebuggers"),
        })
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.authority)
    }

    async fn send(&self, request: RequestBuilder, what: &str) -> Outcome<Response> {
        match request.send().await {
            Ok(response) if response.status().is_success() => Ok(response),
            Ok(response) => {
                Err(self.complaint(&format!("answered {} for {what}", response.status().as_u16())))
            }
            Err(_) => Err(self.complaint(&format!("did not answer for {what}"))),
        }
    }

    fn complaint(&self, what: &str) -> String {
        format!("Metro at {} {what}. Check its terminal for a build error.", self.authority)
    }
}

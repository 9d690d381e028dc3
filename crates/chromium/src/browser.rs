//! Finds Chrome, and runs it headless on a throwaway profile with its own networking off.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use serde::Deserialize;
use serde_json::json;
use sim_model::{Error, Result};
use sim_process::{Child, Program, StderrTail, TemporaryFolder, Toolbox};
use sim_runtime::Connection;
use tokio::net::unix::pipe;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

const NAMES: [&str; 5] =
    ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"];
const MAC_APPS: [&str; 4] =
    ["Google Chrome", "Chromium", "Google Chrome for Testing", "Google Chrome Canary"];
pub(crate) const INSTALL: &str = "Install Chrome (`brew install --cask google-chrome`, or `apt install chromium`), or set CHROME_PATH to its executable.";

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--mute-audio",
    "--hide-scrollbars",
    "--force-color-profile=srgb",
    // Software compositing answers a touch sooner at this size, and draws alike everywhere.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    // A swipe across the screen belongs to the app, and so does a pinch.
    "--overscroll-history-navigation=0",
    "--disable-pinch",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--no-pings",
    // Resampling predicts where a finger goes next, so a drag would scroll more or less than its
    // length. The last two would start a renderer for an address bar that nobody sees. On a Mac, a
    // Chrome that is killed would leave its code-signing clone behind, of a gigabyte or more.
    "--disable-features=AimEnabled,AutofillServerCommunication,BackForwardCache,MacAppCodeSignClone,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,OverscrollHistoryNavigation,PreconnectToSearch,ResamplingScrollEvents,Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    // The real key stores would ask the user for their password.
    "--password-store=basic",
    "--use-mock-keychain",
];

const START_DEADLINE: Duration = Duration::from_secs(60);
const EXIT_GRACE: Duration = Duration::from_secs(2);

pub(crate) fn find(toolbox: &Toolbox) -> Result<Program> {
    if let Some(path) = toolbox.variable("CHROME_PATH").map(Path::new) {
        return toolbox.at(path).or_else(|| in_mac_app(toolbox, path)).ok_or_else(|| {
            let message = format!("CHROME_PATH is {path:?}, which is not a program");
            Error::unsupported(message, "Point CHROME_PATH at Chrome's executable, or unset it.")
        });
    }
    let in_applications = |root: &Path| {
        let bundle = |name| root.join(format!("Applications/{name}.app"));
        MAC_APPS.iter().find_map(|name| in_mac_app(toolbox, &bundle(name)))
    };
    let found = NAMES.iter().find_map(|name| toolbox.find(name));
    found
        .or_else(|| {
            [Some(Path::new("/")), toolbox.home()].into_iter().flatten().find_map(in_applications)
        })
        .ok_or_else(|| Error::unsupported("the web device needs Chrome or Chromium", INSTALL))
}

fn in_mac_app(toolbox: &Toolbox, bundle: &Path) -> Option<Program> {
    toolbox.at(&bundle.join("Contents/MacOS").join(bundle.file_stem()?))
}

/// Dropping it kills Chrome, and then removes the profile.
pub(crate) struct Browser {
    child: Child,
    _profile: TemporaryFolder,
    _socket_folder: Option<TemporaryFolder>,
    _place: OwnedSemaphorePermit,
    pub connection: Arc<Connection>,
    /// Such as `156.0.8078.159`.
    pub version: String,
}

#[derive(Deserialize)]
struct Version {
    product: String,
}

impl Browser {
    pub async fn launch(program: &Program, place: OwnedSemaphorePermit) -> Result<Self> {
        let could_not = |cause: io::Error| {
            let next_step = "Check that the temporary folder (TMPDIR) is writable.";
            Error::failed(format!("could not prepare to start Chrome: {cause}"), next_step)
        };
        let profile = TemporaryFolder::with_prefix("agent-simulator-chrome-").map_err(could_not)?;
        let (commands, their_commands) = pipe::pipe().map_err(could_not)?;
        let (their_messages, messages) = pipe::pipe().map_err(could_not)?;
        let descriptors = vec![
            their_commands.into_blocking_fd().map_err(could_not)?,
            their_messages.into_blocking_fd().map_err(could_not)?,
        ];
        let mut child = program
            .command(FLAGS)
            // Chrome refuses to run as root with its sandbox on.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .args([format!("--user-data-dir={}", profile.path().display()), "about:blank".into()])
            .descriptors(descriptors)?
            .spawn()?;
        if let Some(mut stdout) = child.stdout() {
            tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });
        }
        let stderr_tail = StderrTail::of(&mut child);

        let connection = crate::pipe::open(commands, messages);
        match connection.call(None, "Browser.getVersion", json!({}), START_DEADLINE).await {
            Ok(Version { product }) => {
                let version = product.rsplit('/').next().unwrap_or_default().to_owned();
                let _socket_folder = socket_folder(profile.path());
                Ok(Self {
                    child,
                    _profile: profile,
                    _socket_folder,
                    _place: place,
                    connection,
                    version,
                })
            }
            Err(_) => {
                drop(child);
                let message = format!("{} did not start", program.path().display());
                Err(Error::failed(message, INSTALL).with_evidence(stderr_tail.read().await))
            }
        }
    }

    /// Lets Chrome remove whatever else it has put outside the profile.
    pub async fn close(mut self) {
        self.connection.send(None, "Browser.close", json!({}));
        if timeout(EXIT_GRACE, self.child.wait()).await.is_err() {
            let _ = self.child.stop(Duration::ZERO).await;
        }
    }
}

/// Chrome keeps a socket in a temporary folder of its own, and links to it from the profile. Moving
/// that folder into the profile would pass the limit on a socket's path, which is about 100 bytes.
fn socket_folder(profile: &Path) -> Option<TemporaryFolder> {
    let socket = fs::read_link(profile.join("SingletonSocket")).ok()?;
    let folder = socket.parent().filter(|folder| folder.is_absolute())?;
    let is_chromes = |file: io::Result<fs::DirEntry>| {
        file.is_ok_and(|file| file.file_name().as_encoded_bytes().starts_with(b"Singleton"))
    };
    let holds_nothing_else = socket.exists() && fs::read_dir(folder).ok()?.all(is_chromes);
    holds_nothing_else.then(|| TemporaryFolder::adopt(folder.into()).ok())?
}

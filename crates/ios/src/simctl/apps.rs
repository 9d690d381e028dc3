//! Apps and links. Every value is checked first, so that none can pass for an option.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sim_device::{App, LaunchArgument};
use sim_model::{Error, ErrorCode, Result};

use super::{Simctl, says};
use crate::TRY_DOCTOR;

const INSTALL_DEADLINE: Duration = Duration::from_secs(300);
/// Only a folder directly inside this one is ever emptied.
const DATA_CONTAINERS: &str = "Containers/Data/Application";
/// What a new container holds, and apps take for granted.
const EMPTY_CONTAINER: [&str; 4] = ["Documents", "Library/Caches", "Library/Preferences", "tmp"];

impl Simctl {
    pub async fn apps(&self) -> Result<Vec<App>> {
        let listing = self.run("listapps", &[]).await?.stdout;
        let apps: plist::Dictionary = plist::from_bytes(&listing).map_err(|cause| {
            Error::failed(format!("`simctl listapps` gave no property list: {cause}"), TRY_DOCTOR)
        })?;
        let app = |(id, details): (String, plist::Value)| {
            let text = |key| match details.as_dictionary()?.get(key)? {
                // A name such as 2048 is written without quotes.
                plist::Value::Integer(number) => Some(number.to_string()),
                other => other.as_string().map(str::to_owned),
            };
            let name = text("CFBundleDisplayName").or_else(|| text("CFBundleName"));
            App { id, name, system: text("ApplicationType").as_deref() != Some("User") }
        };
        Ok(apps.into_iter().map(app).collect())
    }

    pub async fn install(&self, package: &Path) -> Result<()> {
        const WANTED: &str = "Give the path of an .app folder that was built for the simulator.";
        let package = std::fs::canonicalize(package).map_err(|cause| {
            Error::not_found(format!("cannot open {}: {cause}", package.display()), WANTED)
        })?;
        let installed = self.finish(self.command("install", [package]), INSTALL_DEADLINE).await;
        installed.map(drop).map_err(|error| advise(error, WANTED))
    }

    pub async fn launch(&self, id: &str, arguments: &[LaunchArgument]) -> Result<()> {
        // In this form, the app finds them in its user defaults.
        let pairs = arguments.iter().flat_map(|LaunchArgument { name, value, .. }| {
            [format!("-{}", name.trim_start_matches('-')), value.clone()]
        });
        let command = self.command("launch", [bundle_id(id)?]).args(pairs);
        let launched = self.finish(command, super::DEADLINE).await;
        self.unless_missing(id, launched).await.map(drop)
    }

    pub async fn terminate(&self, id: &str) -> Result<()> {
        let stopped = self.run("terminate", &[bundle_id(id)?]).await;
        match self.unless_missing(id, stopped).await {
            Err(error) if !says(&error, "found nothing to terminate") => Err(error),
            _ => Ok(()),
        }
    }

    pub async fn clear_data(&self, id: &str) -> Result<()> {
        let found = self.run("get_app_container", &[bundle_id(id)?, "data"]).await;
        let container = PathBuf::from(self.unless_missing(id, found).await?.stdout_text().trim());
        if !container.parent().is_some_and(|parent| parent.ends_with(DATA_CONTAINERS)) {
            return Err(Error::unsupported(
                format!("{id} has no data container of its own"),
                "To reset a system app, erase the simulator.",
            ));
        }
        self.terminate(id).await?;
        // The preferences daemon would otherwise serve its cached copy. It fails if there is none.
        let preferences = container.join("Library/Preferences").join(id);
        let _ = self.run("spawn", &["defaults", "delete", &preferences.to_string_lossy()]).await;
        empty(&container).await.map_err(|cause| {
            Error::failed(format!("could not empty {}: {cause}", container.display()), TRY_DOCTOR)
        })
    }

    pub async fn clear_keychain(&self) -> Result<()> {
        self.run("keychain", &["reset"]).await.map(drop)
    }

    pub async fn open_url(&self, url: &str) -> Result<()> {
        // The parsed form is only a check; the app gets the text as it was given.
        url::Url::parse(url).map_err(|cause| {
            let next_step = "Give a whole URL, such as https://example.com or myapp://home.";
            Error::invalid(format!("{url:?} is not a URL: {cause}"), next_step)
        })?;
        let opened = self.run("openurl", &[url]).await.map(drop);
        opened.map_err(|error| advise(error, "Check that an installed app handles this link."))
    }

    /// `simctl` has no plain words for an app that is not installed.
    async fn unless_missing<T>(&self, id: &str, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().is_err_and(|error| error.code == ErrorCode::Failed)
            && let Ok(apps) = self.apps().await
            && apps.iter().all(|app| app.id != id)
        {
            let theirs = apps.into_iter().filter(|app| !app.system).map(|app| app.id);
            let message = format!("{id} is not installed on {}", self.device.name);
            let next_step = "Install it, or use the id of an installed app.";
            return Err(Error::not_found(message, next_step).with_evidence(theirs));
        }
        outcome
    }
}

pub(crate) fn bundle_id(id: &str) -> Result<&str> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || ".-_".contains(it);
    if id.starts_with(char::is_alphanumeric) && id.chars().all(is_allowed) {
        return Ok(id);
    }
    Err(Error::invalid(
        format!("{id:?} is not a bundle id"),
        "Give an id such as com.example.app; listing the apps shows them.",
    ))
}

/// Replaces the general advice on a tool's refusal.
pub(super) fn advise(error: Error, next_step: &str) -> Error {
    match error.code {
        ErrorCode::Failed => Error { next_step: next_step.to_owned(), ..error },
        _ => error,
    }
}

/// The hidden file at the top is the system's record of who owns the container, and stays.
async fn empty(container: &Path) -> io::Result<()> {
    let mut entries = tokio::fs::read_dir(container).await?;
    while let Some(entry) = entries.next_entry().await? {
        if entry.file_type().await?.is_dir() {
            tokio::fs::remove_dir_all(entry.path()).await?;
        } else if !entry.file_name().to_string_lossy().starts_with(".com.apple.") {
            tokio::fs::remove_file(entry.path()).await?;
        }
    }
    for folder in EMPTY_CONTAINER {
        tokio::fs::create_dir_all(container.join(folder)).await?;
    }
    Ok(())
}

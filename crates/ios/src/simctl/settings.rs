//! Settings, the pasteboard and notifications.

use std::path::Path;

use serde_json::Value;
use sim_device::{Appearance, PermissionChange, TextSize};
use sim_model::{Error, ErrorCode, Result};

use super::apps::{advise, bundle_id};
use super::{DEADLINE, Simctl};
use crate::host::UTF8;

const PUSH_BYTES: usize = 4096;
const SERVICES: &str = "all, calendar, contacts, contacts-limited, location, location-always, \
    media-library, microphone, motion, photos, photos-add, reminders, siri";

impl Simctl {
    pub async fn appearance(&self) -> Result<Appearance> {
        match self.run("ui", &["appearance"]).await?.stdout_text().trim() {
            "dark" => Ok(Appearance::Dark),
            "light" => Ok(Appearance::Light),
            other => Err(Error::failed(
                "the simulator does not say whether it is in dark or light mode",
                "Set the mode first.",
            )
            .with_evidence([other])),
        }
    }

    pub async fn set_appearance(&self, appearance: Appearance) -> Result<()> {
        let name = match appearance {
            Appearance::Light => "light",
            Appearance::Dark => "dark",
        };
        self.run("ui", &["appearance", name]).await.map(drop)
    }

    pub async fn set_text_size(&self, size: TextSize) -> Result<()> {
        // The default size is the one that iOS calls large.
        let name = match size {
            TextSize::Small => "small",
            TextSize::Default => "large",
            TextSize::Large => "extra-extra-large",
            TextSize::ExtraLarge => "extra-extra-extra-large",
            TextSize::Accessibility => "accessibility-extra-large",
        };
        self.run("ui", &["content_size", name]).await.map(drop)
    }

    pub async fn set_location(&self, latitude: f64, longitude: f64) -> Result<()> {
        if !(latitude.abs() <= 90.0 && longitude.abs() <= 180.0) {
            return Err(Error::invalid(
                format!("{latitude}, {longitude} is not a place on Earth"),
                "Give a latitude from -90 to 90, and a longitude from -180 to 180.",
            ));
        }
        self.run("location", &["set", &format!("{latitude},{longitude}")]).await.map(drop)
    }

    pub async fn set_permission(
        &self,
        app: &str,
        name: &str,
        change: PermissionChange,
    ) -> Result<()> {
        let action = match change {
            PermissionChange::Grant => "grant",
            PermissionChange::Revoke => "revoke",
            PermissionChange::Reset => "reset",
        };
        let unknown = || {
            Error::unsupported(
                format!("simctl cannot set the permission {name:?}"),
                format!(
                    "Answer the app's own prompt instead. These can be set: {SERVICES}, notifications."
                ),
            )
        };
        if !name.starts_with(char::is_alphabetic) {
            return Err(unknown());
        }
        // Some Xcodes accept services that their help does not list, such as the camera.
        let is_listed = SERVICES.split(", ").any(|service| service == name);
        match self.run("privacy", &[action, name, bundle_id(app)?]).await {
            Err(error) if error.code == ErrorCode::Failed && !is_listed => Err(unknown()),
            outcome => outcome.map(drop),
        }
    }

    pub async fn push(&self, app: &str, payload: &Value) -> Result<()> {
        let json = payload.to_string();
        if !payload["aps"].is_object() || json.len() > PUSH_BYTES {
            return Err(Error::invalid(
                format!("a push payload needs an `aps` object, and at most {PUSH_BYTES} bytes"),
                r#"Send one such as {"aps": {"alert": "Hello"}}."#,
            ));
        }
        let command = self.command("push", [bundle_id(app)?, "-"]).input(json);
        let pushed = self.finish(command, DEADLINE).await.map(drop);
        pushed
            .map_err(|error| advise(error, "Check that the app is allowed to show notifications."))
    }

    pub async fn shake(&self) -> Result<()> {
        self.run("spawn", &["notifyutil", "-p", "com.apple.UIKit.SimulatorShake"]).await.map(drop)
    }

    pub async fn add_media(&self, file: &Path) -> Result<()> {
        const WANTED: &str = "Give the path of a photo or a video.";
        let file = std::fs::canonicalize(file).map_err(|cause| {
            Error::not_found(format!("cannot open {}: {cause}", file.display()), WANTED)
        })?;
        let added = self.finish(self.command("addmedia", [file]), DEADLINE).await;
        added.map(drop).map_err(|error| advise(error, WANTED))
    }

    pub async fn copy(&self, text: &str) -> Result<()> {
        let command = self.command("pbcopy", None::<&str>).env(UTF8.0, UTF8.1).input(text);
        self.finish(command, DEADLINE).await.map(drop)
    }

    pub async fn copy_by_devicectl(&self, text: &str) -> Result<()> {
        let words = ["devicectl", "device", "pasteboard", "copy", "--device", self.udid()];
        let command = self.xcrun.program.command(words).env(UTF8.0, UTF8.1).input(text);
        self.finish(command, DEADLINE).await.map(drop)
    }

    pub async fn pasteboard(&self) -> Result<String> {
        let command = self.command("pbpaste", None::<&str>).env(UTF8.0, UTF8.1);
        Ok(self.finish(command, DEADLINE).await?.stdout_text())
    }
}

//! Runtime permissions. Android lets an app hold only those that its manifest requests.

use sim_device::PermissionChange;
use sim_model::{Error, ErrorCode, Result};

use super::AndroidDevice;
use crate::adb::Script;

const PREFIX: &str = "android.permission.";
const BACKGROUND_LOCATION: &str = "ACCESS_BACKGROUND_LOCATION";
/// The user gives this one in Settings, so it is an app operation to `pm`.
const ALL_FILES: &str = "MANAGE_EXTERNAL_STORAGE";
const GROUPS: [(&str, &[&str]); 14] = [
    ("bluetooth", &["BLUETOOTH_CONNECT", "BLUETOOTH_SCAN", "BLUETOOTH_ADVERTISE"]),
    ("calendar", &["READ_CALENDAR", "WRITE_CALENDAR"]),
    ("camera", &["CAMERA"]),
    ("contacts", &["READ_CONTACTS", "WRITE_CONTACTS", "GET_ACCOUNTS"]),
    ("location", &["ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION", BACKGROUND_LOCATION]),
    ("location-always", &["ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION", BACKGROUND_LOCATION]),
    (
        "media-library",
        &[
            "READ_EXTERNAL_STORAGE",
            "WRITE_EXTERNAL_STORAGE",
            "READ_MEDIA_AUDIO",
            "READ_MEDIA_IMAGES",
            "READ_MEDIA_VIDEO",
        ],
    ),
    ("microphone", &["RECORD_AUDIO"]),
    ("motion", &["ACTIVITY_RECOGNITION"]),
    ("notifications", &["POST_NOTIFICATIONS"]),
    ("phone", &["CALL_PHONE", "ANSWER_PHONE_CALLS", "READ_PHONE_STATE"]),
    ("photos", &["READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO", "READ_EXTERNAL_STORAGE"]),
    ("sms", &["READ_SMS", "RECEIVE_SMS", "SEND_SMS"]),
    ("storage", &["READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE", "READ_MEDIA_AUDIO"]),
];
/// How `pm` says that a permission is not the user's to give on this Android.
const NOT_FOR_USERS: [&str; 3] =
    ["not a changeable permission type", "Unknown permission", "managed by role"];

impl AndroidDevice {
    pub(super) async fn change_permission(
        &self,
        app: &str,
        name: &str,
        change: PermissionChange,
    ) -> Result<()> {
        let members = (name != "all").then(|| permissions_named(name)).transpose()?;
        let permissions = self.permissions_of(app).await?;
        let wanted = permissions.requested.iter().filter(|permission| match &members {
            Some(members) => members.contains(permission),
            None => !permissions.installed.contains(permission),
        });
        let mut outcomes = Vec::new();
        for permission in wanted {
            // `location` is for while the app is in use. Taking more away would end the app.
            let is_granting_location = name == "location" && change == PermissionChange::Grant;
            if is_granting_location && permission.ends_with(BACKGROUND_LOCATION) {
                continue;
            }
            outcomes.push(self.change_one(app, permission, change).await);
        }
        // Before Android 13, notifications are no permission but an app operation.
        if matches!(name, "all" | "notifications") {
            let mode = if change == PermissionChange::Revoke { "ignore" } else { "allow" };
            outcomes.push(
                self.manage(Script::new(["appops", "set", app, "POST_NOTIFICATION", mode])).await,
            );
        }
        if outcomes.is_empty() && change == PermissionChange::Grant {
            return Err(Error::unsupported(
                format!("{app} does not request the {name} permission"),
                "Add it to the app's manifest (android.permissions in app.json), and rebuild.",
            ));
        }
        // A group spans Android's versions, so each device lacks some of its members.
        let is_partly_done = outcomes.iter().any(Result::is_ok);
        let mut failures = outcomes.into_iter().filter_map(Result::err);
        failures
            .find(|error| error.code != ErrorCode::Unsupported || !is_partly_done)
            .map_or(Ok(()), Err)
    }

    async fn change_one(
        &self,
        app: &str,
        permission: &str,
        change: PermissionChange,
    ) -> Result<()> {
        /// Android 11, which can forget that the user refused, and has access to all files.
        const ANDROID_11: u32 = 30;
        let (verb, mode) = match change {
            PermissionChange::Grant => ("grant", "allow"),
            PermissionChange::Revoke => ("revoke", "deny"),
            PermissionChange::Reset => ("revoke", "default"),
        };
        let is_recent = self.features.api_level >= ANDROID_11;
        if is_recent && permission.strip_prefix(PREFIX) == Some(ALL_FILES) {
            return self
                .manage(Script::new(["appops", "set", "--uid", app, ALL_FILES, mode]))
                .await;
        }
        let mut script = Script::new(["pm", verb, app, permission]);
        if is_recent && change == PermissionChange::Reset {
            let forget =
                ["pm", "clear-permission-flags", app, permission, "user-set", "user-fixed"];
            script = script.then(Script::new(forget));
        }
        self.manage(script).await.map_err(|error| {
            let says = |words: &&str| error.evidence.iter().any(|line| line.contains(words));
            if !NOT_FOR_USERS.iter().any(says) {
                return error;
            }
            let message = format!("{permission} cannot be changed on {}", self.info.name);
            Error::unsupported(message, "Name a permission that Android asks the user for.")
                .with_evidence(error.evidence)
        })
    }
}

fn permissions_named(name: &str) -> Result<Vec<String>> {
    if name.contains('.') {
        return Ok(vec![name.to_owned()]);
    }
    let Some((_, members)) = GROUPS.iter().find(|(group, _)| name == *group) else {
        let known = GROUPS.map(|(group, _)| group).join(", ");
        return Err(Error::unsupported(
            format!("Android has no permission called {name:?}"),
            format!("Use all, {known}, or a full name such as {PREFIX}CAMERA."),
        ));
    };
    Ok(members.iter().map(|member| format!("{PREFIX}{member}")).collect())
}

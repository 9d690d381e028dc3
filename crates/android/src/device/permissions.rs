//! Runtime permissions. Android lets an app hold only those that its manifest requests.

use sim_device::PermissionChange;
use sim_model::{Error, ErrorCode, Result};

use super::AndroidDevice;
use crate::adb::Script;

const PREFIX: &str = "android.permission.";
const GROUPS: [(&str, &[&str]); 12] = [
    ("bluetooth", &["BLUETOOTH_CONNECT", "BLUETOOTH_SCAN", "BLUETOOTH_ADVERTISE"]),
    ("calendar", &["READ_CALENDAR", "WRITE_CALENDAR"]),
    ("camera", &["CAMERA"]),
    ("contacts", &["READ_CONTACTS", "WRITE_CONTACTS", "GET_ACCOUNTS"]),
    ("location", &["ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION", "ACCESS_BACKGROUND_LOCATION"]),
    ("microphone", &["RECORD_AUDIO"]),
    ("motion", &["ACTIVITY_RECOGNITION"]),
    ("notifications", &["POST_NOTIFICATIONS"]),
    ("phone", &["CALL_PHONE", "ANSWER_PHONE_CALLS", "READ_PHONE_STATE"]),
    ("photos", &["READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO", "READ_EXTERNAL_STORAGE"]),
    ("sms", &["READ_SMS", "RECEIVE_SMS", "SEND_SMS"]),
    ("storage", &["READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE", "READ_MEDIA_AUDIO"]),
];

impl AndroidDevice {
    pub(super) async fn change_permission(
        &self,
        app: &str,
        name: &str,
        change: PermissionChange,
    ) -> Result<()> {
        let wanted = permissions_named(name)?;
        let requested = self.requested_permissions(app).await?;
        let mut outcomes = Vec::new();
        for permission in requested.iter().filter(|permission| wanted.contains(permission)) {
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
            return Err(Error::invalid(
                format!("{app} does not request the {name} permission"),
                "Add it to the app's manifest (android.permissions in app.json), and rebuild.",
            ));
        }
        // A group spans Android's versions, so each device refuses the members that it lacks.
        let is_partly_done = name == "all" || outcomes.iter().any(Result::is_ok);
        let mut failures = outcomes.into_iter().filter_map(Result::err);
        failures
            .find(|error| error.code != ErrorCode::Failed || !is_partly_done)
            .map_or(Ok(()), Err)
    }

    async fn change_one(
        &self,
        app: &str,
        permission: &str,
        change: PermissionChange,
    ) -> Result<()> {
        /// Android 11, which can forget that the user refused.
        const FLAGS_API_LEVEL: u32 = 30;
        let verb = if change == PermissionChange::Grant { "grant" } else { "revoke" };
        let mut script = Script::new(["pm", verb, app, permission]);
        if change == PermissionChange::Reset && self.features.api_level >= FLAGS_API_LEVEL {
            let forget =
                ["pm", "clear-permission-flags", app, permission, "user-set", "user-fixed"];
            script = script.then(Script::new(forget));
        }
        self.manage(script).await
    }
}

fn permissions_named(name: &str) -> Result<Vec<String>> {
    if name.contains('.') {
        return Ok(vec![name.to_owned()]);
    }
    let groups = GROUPS.iter().filter(|(group, _)| name == "all" || name == *group);
    let members = groups.flat_map(|(_, members)| *members);
    let permissions: Vec<_> = members.map(|member| format!("{PREFIX}{member}")).collect();
    if permissions.is_empty() {
        let known = GROUPS.map(|(group, _)| group).join(", ");
        return Err(Error::unsupported(
            format!("Android has no permission called {name:?}"),
            format!("Use all, {known}, or a full name such as {PREFIX}CAMERA."),
        ));
    }
    Ok(permissions)
}

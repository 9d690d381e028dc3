//! Changes to the app and the device, as commands.

use sim_engine::Event;

use super::{Draft, Line};
use crate::yaml_writer::{map, text};

impl Draft {
    pub(super) fn follow_change(&mut self, event: &Event) {
        let argument = |name: &str| event.arguments[name].as_str().unwrap_or_default();
        let (app, value) = (text(argument("app")), argument("value").trim());
        match argument("action") {
            "launch" => {
                self.write("launchApp", &map(&[("appId", app), ("stopApp", "false".into())]))
            }
            "reload" => self.steps.push(Line::Command("launchApp".into())),
            "stop" => self.write("stopApp", &app),
            "clear" => self.write("clearState", &app),
            "open" => self.write("openLink", &text(argument("url"))),
            "rotate" => self.write("setOrientation", &value.to_uppercase().replace('-', "_")),
            "appearance" => {
                self.write("setDarkMode", if value == "dark" { "enabled" } else { "disabled" })
            }
            "location" => {
                let (latitude, longitude) = value.split_once(',').unwrap_or_default();
                let place =
                    [("latitude", latitude.trim().into()), ("longitude", longitude.trim().into())];
                self.write("setLocation", &map(&place));
            }
            "permission" => {
                let (change, name) = value.split_once(' ').unwrap_or_default();
                let change = match change {
                    "grant" => "allow",
                    "revoke" => "deny",
                    _ => "unset",
                };
                let permissions = format!("\n  {}: {change}", text(name.trim()));
                self.write("setPermissions", &map(&[("appId", app), ("permissions", permissions)]));
            }
            "list" | "select" | "boot" => {}
            "clipboard" if value.is_empty() => {}
            _ => self.miss(&event.summary),
        }
    }
}

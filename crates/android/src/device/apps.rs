//! Apps and links, through `am` and `pm`. Their words decide the outcome, not only their status.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use sim_device::{App, Apps, ArgumentKind, LaunchArgument};
use sim_model::{Error, Result};

use super::AndroidDevice;
use crate::adb::Script;
use crate::parse::packages;

/// A debug build's first start, after its code is compiled, can take this long.
const MANAGER_DEADLINE: Duration = Duration::from_secs(60);
const INSTALL_DEADLINE: Duration = Duration::from_secs(300);
const LAUNCHER: [&str; 4] =
    ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"];

#[async_trait]
impl Apps for AndroidDevice {
    async fn list(&self) -> Result<Vec<App>> {
        let (all, users) =
            (Script::fixed("pm list packages"), Script::fixed("pm list packages -3"));
        let (all, users) = tokio::try_join!(self.adb.shell(&all), self.adb.shell(&users))?;
        let users: HashSet<_> = packages::names(&users).collect();
        let app = |id: &str| App { id: id.to_owned(), name: None, system: !users.contains(id) };
        let mut apps: Vec<_> = packages::names(&all).map(app).collect();
        apps.sort_by(|a, b| (a.system, &a.id).cmp(&(b.system, &b.id)));
        Ok(apps)
    }

    async fn install(&self, package: &Path) -> Result<()> {
        let is_apk = package.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("apk"));
        let path = std::path::absolute(package).ok().filter(|path| is_apk && path.is_file());
        let path = path.ok_or_else(|| {
            Error::invalid(
                format!("{} is not an .apk file", package.display()),
                "Give the path of an APK. Convert an .aab with `bundletool build-apks --mode=universal`.",
            )
        })?;
        // Replace an installed version, and accept the test-only builds that Android Studio makes.
        let answer = self.adb.call("install", &[&"-r", &"-t", &path], INSTALL_DEADLINE).await?;
        refusal(&answer).map_or(Ok(()), Err)
    }

    async fn launch(&self, id: &str, arguments: &[LaunchArgument]) -> Result<()> {
        let component = self.launcher_of(package_name(id)?).await?;
        let mut extras = Vec::new();
        for argument in arguments {
            extras.extend([self.extra_option(argument).await?, &argument.name, &argument.value]);
        }
        let start = ["am", "start", "-W"].into_iter().chain(LAUNCHER).chain(["-n", &component]);
        self.manage(Script::new(start.chain(extras))).await
    }

    async fn stop(&self, id: &str) -> Result<()> {
        // `am` is content to stop an app that does not exist.
        self.permissions_of(id).await?;
        self.manage(Script::new(["am", "force-stop", id])).await
    }

    async fn clear_data(&self, id: &str) -> Result<()> {
        self.permissions_of(id).await?;
        self.manage(Script::new(["pm", "clear", id])).await
    }

    async fn open_url(&self, url: &str) -> Result<()> {
        self.manage(Script::new([
            "am",
            "start",
            "-W",
            "-a",
            "android.intent.action.VIEW",
            "-d",
            url,
        ]))
        .await
    }

    /// A development build listens for this. Its other shortcut, R twice, would type into a field.
    async fn reload(&self) -> Result<()> {
        let package = self.package_in_front().await?;
        let action = format!("{package}.RELOAD_APP_ACTION");
        self.manage(Script::new(["am", "broadcast", "-a", &action, "-p", &package])).await
    }
}

impl AndroidDevice {
    pub(super) async fn package_in_front(&self) -> Result<String> {
        let ask = Script::fixed("dumpsys activity activities | grep ResumedActivity; true");
        let activities = self.adb.shell(&ask).await?;
        packages::resumed(&activities).map(str::to_owned).ok_or_else(|| {
            Error::not_found("no app is in front", "Unlock the device, and launch the app.")
        })
    }

    /// `not_found` unless the app is installed.
    pub(super) async fn permissions_of(&self, id: &str) -> Result<packages::Permissions> {
        let dump = self.adb.shell(&Script::new(["dumpsys", "package", package_name(id)?])).await?;
        packages::permissions(&dump, id).ok_or_else(|| self.no_such_app(id))
    }

    pub(super) async fn manage(&self, script: Script) -> Result<()> {
        let output = self.adb.attempt(&script, MANAGER_DEADLINE).await?;
        self.geometry.forget();
        match refusal(&format!("{}\n{}", output.stdout_text(), output.stderr_text())) {
            Some(error) => Err(error),
            None => output.success().map(drop),
        }
    }

    /// An app that reads an extra as another type than it was given gets its default instead.
    async fn extra_option(&self, argument: &LaunchArgument) -> Result<&'static str> {
        Ok(match argument.kind {
            ArgumentKind::Text => "--es",
            ArgumentKind::Boolean => "--ez",
            ArgumentKind::Integer if argument.value.parse::<i32>().is_ok() => "--ei",
            ArgumentKind::Integer => "--el",
            // An older `am` has floats, but no doubles.
            ArgumentKind::Decimal => {
                let help = self.adb.shell(&Script::fixed("am help 2>&1; true")).await?;
                if help.contains("[--ed ") { "--ed" } else { "--ef" }
            }
        })
    }

    async fn launcher_of(&self, package: &str) -> Result<String> {
        // With several launchers (LeakCanary adds one), the first verb names the system's chooser.
        for verb in ["resolve-activity", "query-activities"] {
            let ask =
                ["cmd", "package", verb, "--brief"].into_iter().chain(LAUNCHER).chain([package]);
            let answer = self.adb.attempt(&Script::new(ask), MANAGER_DEADLINE).await?.stdout_text();
            if let Some(component) = packages::component(&answer, package) {
                return Ok(component.to_owned());
            }
        }
        self.permissions_of(package).await?;
        Err(Error::not_found(format!("{package} has no launcher activity"), "Open it with a link."))
    }

    fn no_such_app(&self, id: &str) -> Error {
        Error::not_found(
            format!("{id} is not installed on {}", self.info.name),
            "List the apps to see their ids, or install it.",
        )
    }
}

fn refusal(output: &str) -> Option<Error> {
    let lines = packages::failure(output);
    let error = if lines.first()?.contains("unable to resolve Intent") {
        Error::not_found(
            "no installed app opens this link",
            "Install the app that owns its scheme; exp:// links need Expo Go.",
        )
    } else {
        Error::failed("Android refused the request", "Mend what it names, and try again.")
    };
    Some(error.with_evidence(lines))
}

/// Anything else could be taken for an option.
fn package_name(id: &str) -> Result<&str> {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    // An iOS id in a shared flow may hold a hyphen, and is then merely absent.
    if id.starts_with(char::is_alphabetic) && id.chars().all(is_allowed) {
        return Ok(id);
    }
    Err(Error::invalid(
        format!("{id:?} is not an Android package name"),
        "Give the app's applicationId, such as com.example.shop.",
    ))
}

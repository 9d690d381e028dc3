//! The Mac itself: its versions, its processor and its clipboard. What cannot be read is `None`.

use std::fmt;
use std::time::Duration;

use sim_process::Toolbox;

const DEADLINE: Duration = Duration::from_secs(15);
/// Shared by every Xcode on the Mac, and as new as the newest that was ever installed.
const CORE_SIMULATOR: &str =
    "/Library/Developer/PrivateFrameworks/CoreSimulator.framework/Resources/Info.plist";
/// Without it a pasteboard is read and written as MacRoman, and MCP hosts pass no locale.
pub(crate) const UTF8: (&str, &str) = ("LC_ALL", "en_US.UTF-8");

/// Compared number by number, so that 1155.10 is after 1155.4.
#[derive(Debug, Clone)]
pub(crate) struct Version(Vec<u32>);

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        text.trim().split('.').map(|part| part.parse().ok()).collect::<Option<_>>().map(Self)
    }

    pub fn is_at_least(&self, other: &[u32]) -> bool {
        self.0[..] >= *other
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
    }
}

#[derive(Clone)]
pub(crate) struct Host {
    toolbox: Toolbox,
}

impl Host {
    pub fn new(toolbox: &Toolbox) -> Self {
        Self { toolbox: toolbox.clone() }
    }

    pub async fn macos(&self) -> Option<Version> {
        Version::parse(&self.output("sw_vers", &["-productVersion"]).await?)
    }

    pub async fn core_simulator(&self) -> Option<Version> {
        let query = ["-extract", "CFBundleVersion", "raw", "-o", "-", CORE_SIMULATOR];
        Version::parse(&self.output("plutil", &query).await?)
    }

    /// Asks the hardware, since this program may itself run under Rosetta.
    pub async fn is_apple_silicon(&self) -> Option<bool> {
        let sysctl = self.toolbox.find_also_in("sysctl", &["/usr/sbin".into()])?;
        // An Intel Mac does not know the name.
        let answer = sysctl.command(["-n", "hw.optional.arm64"]).run(DEADLINE).await.ok()?;
        Some(answer.stdout_text().trim() == "1")
    }

    pub async fn clipboard(&self) -> Option<String> {
        self.output("pbpaste", &[]).await
    }

    pub async fn set_clipboard(&self, text: &str) -> Option<()> {
        let command = self.toolbox.find("pbcopy")?.command(None::<&str>).env(UTF8.0, UTF8.1);
        command.input(text).run(DEADLINE).await.ok()?.success().ok().map(drop)
    }

    async fn output(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let command = self.toolbox.find(program)?.command(arguments).env(UTF8.0, UTF8.1);
        Some(command.run(DEADLINE).await.ok()?.success().ok()?.stdout_text())
    }
}

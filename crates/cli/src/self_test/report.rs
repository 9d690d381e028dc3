//! What the self-test found, as Markdown that can be pasted into a bug.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use sim_device::{Check, CheckStatus, Device};
use sim_model::{ErrorCode, Result};

use crate::assembly;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Skip,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    name: String,
    verdict: Verdict,
    detail: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub ok: bool,
    version: &'static str,
    host: String,
    device: String,
    /// As they were at the end, after any fail-over.
    routes: String,
    advice: Option<String>,
    /// What the test leaves changed on the device.
    seconds: f64,
    checks: Vec<Finding>,
    /// As `doctor` lists them.
    tools: Vec<Check>,
}

impl Report {
    pub async fn new(device: &dyn Device, tools: Vec<Check>) -> Self {
        let info = device.info();
        let os = info.os.as_deref().unwrap_or(info.platform.as_str());
        Self {
            ok: true,
            version: env!("CARGO_PKG_VERSION"),
            host: host().await,
            device: format!("{}, {os}", info.name),
            routes: String::new(),
            advice: None,
            seconds: 0.0,
            checks: Vec::new(),
            tools,
        }
    }

    /// A capability that the device does not claim is skipped, and is no failure.
    pub fn add(&mut self, name: &str, outcome: Result<String>) -> Verdict {
        let (verdict, detail) = match outcome {
            Ok(detail) => (Verdict::Pass, detail),
            Err(error) => {
                let is_lacking = error.code == ErrorCode::Unsupported;
                let evidence = error.evidence.iter().map(|line| format!(" [{line}]"));
                let evidence: String = evidence.collect();
                let detail = format!("{}{evidence}. {}", error.message, error.next_step);
                (if is_lacking { Verdict::Skip } else { Verdict::Fail }, detail)
            }
        };
        self.ok &= verdict != Verdict::Fail;
        self.checks.push(Finding { name: name.to_owned(), verdict, detail });
        verdict
    }

    /// For a failure that leaves the other checks with nothing to go by.
    pub fn give_up(&mut self, reason: &str) {
        self.ok = false;
        let (name, detail) = ("the rest".to_owned(), format!("not tried, since {reason}"));
        self.checks.push(Finding { name, verdict: Verdict::Skip, detail });
    }

    pub fn finish(&mut self, device: &dyn Device, seconds: f64) {
        let profile = device.profile();
        let [screen, input, tree] =
            [profile.screen_route, profile.input_route, profile.tree_route].map(|it| it.as_str());
        self.routes = format!("screen by {screen}, input by {input}, tree by {tree}");
        (self.advice, self.seconds) = (profile.advice, seconds);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = if self.ok { "passed" } else { "FAILED" };
        let Self { version, seconds, .. } = self;
        writeln!(out, "### agent-simulator {version} self-test: {outcome} in {seconds:.0} s\n")?;
        writeln!(out, "- Host: {}", self.host)?;
        writeln!(out, "- Device: {}", inline(&self.device))?;
        writeln!(out, "- Routes: {}", self.routes)?;
        if let Some(advice) = &self.advice {
            writeln!(out, "- Advice: {}", inline(advice))?;
        }
        write!(out, "\n| {:<16} | Result | Detail |\n|{:-<18}|--------|--------|", "Check", "")?;
        for Finding { name, verdict, detail } in &self.checks {
            let verdict = match verdict {
                Verdict::Pass => "pass",
                Verdict::Fail => "FAIL",
                Verdict::Skip => "skip",
            };
            write!(out, "\n| {name:<16} | {verdict:<6} | {} |", inline(detail))?;
        }
        write!(out, "\n\n| {:<16} | Status  | Detail |\n|{:-<18}|---------|--------|", "Tool", "")?;
        for Check { name, status, detail, .. } in &self.tools {
            let status = match status {
                CheckStatus::Ok => "ok",
                CheckStatus::Missing => "missing",
                CheckStatus::Broken => "BROKEN",
            };
            write!(out, "\n| {name:<16} | {status:<7} | {} |", inline(detail))?;
        }
        Ok(())
    }
}

/// Such as `macos 26.5 aarch64`. On Linux, the version is the kernel's.
async fn host() -> String {
    use std::env::consts::{ARCH, OS};
    const DEADLINE: Duration = Duration::from_secs(5);
    let (program, flag) =
        if OS == "macos" { ("/usr/bin/sw_vers", "-productVersion") } else { ("/bin/uname", "-r") };
    let version = async {
        let command = assembly::toolbox().at(program.as_ref())?.command([flag]);
        Some(command.run(DEADLINE).await.ok()?.stdout_text())
    };
    format!("{OS} {} {ARCH}", version.await.as_deref().map_or("(unknown version)", str::trim))
}

/// A device's or a tool's words, kept from breaking the table or becoming markup.
fn inline(text: &str) -> String {
    text.replace(char::is_control, " ").replace('|', "\\|").replace('<', "&lt;")
}

//! `logcat -v time`, reduced to what apps wrote. The system's own chatter is left out.

use std::collections::VecDeque;

use sim_model::{Fault, LogEntry, LogLevel, LogOrigin};

const REMEMBERED_PROCESSES: usize = 16;

/// Learns from the log itself which processes are apps, so that nothing has to be polled.
#[derive(Debug, Default)]
pub struct AppLog {
    processes: VecDeque<u32>,
    /// The app that has announced a fatal exception, and has yet to name it.
    dying: Option<u32>,
}

impl AppLog {
    pub fn include(&mut self, process: u32) {
        if !self.processes.contains(&process) {
            self.processes.push_front(process);
            self.processes.truncate(REMEMBERED_PROCESSES);
        }
    }

    /// Entries bear this computer's time, since a device's clock and zone may differ from it.
    pub fn read(&mut self, line: &str) -> Option<LogEntry> {
        let Line { level, tag, process, message } = Line::parse(line)?;
        if tag.starts_with("ReactNative") {
            self.include(process);
        } else if tag == "ActivityManager"
            && let Some(started) = started_for_activity(message)
        {
            self.include(started);
        }
        // A native crash is written by the system's debugger, not by the process that died.
        let is_crash = level == LogLevel::Error && matches!(tag, "AndroidRuntime" | "DEBUG");
        let is_app = self.processes.contains(&process);
        let fault =
            (is_app && self.is_cause_of_death(tag, process, message)).then_some(Fault::Crash);
        (is_crash || is_app).then(|| LogEntry {
            fault,
            ..LogEntry::now(level, LogOrigin::Device, format!("{tag}: {message}"))
        })
    }

    /// An exception comes after the lines `FATAL EXCEPTION: main` and `Process: …`.
    fn is_cause_of_death(&mut self, tag: &str, process: u32, message: &str) -> bool {
        match tag {
            "libc" => message.starts_with("Fatal signal "),
            "AndroidRuntime" if message.starts_with("FATAL EXCEPTION") => {
                self.dying = Some(process);
                false
            }
            "AndroidRuntime" if !message.starts_with("Process: ") => {
                self.dying.take_if(|dying| *dying == process).is_some()
            }
            _ => false,
        }
    }
}

struct Line<'a> {
    level: LogLevel,
    tag: &'a str,
    process: u32,
    message: &'a str,
}

impl<'a> Line<'a> {
    /// `12-25 18:04:05.678 W/Tag( 1234): message`
    fn parse(line: &'a str) -> Option<Self> {
        let (priority, rest) =
            line.trim_end_matches('\r').splitn(3, ' ').nth(2)?.split_once('/')?;
        let level = match priority {
            "V" | "D" => LogLevel::Debug,
            "I" => LogLevel::Info,
            "W" => LogLevel::Warn,
            "E" | "F" | "A" => LogLevel::Error,
            _ => return None,
        };
        let (heading, message) = rest.split_once("):")?;
        let (tag, process) = heading.rsplit_once('(')?;
        let message = message.strip_prefix(' ').unwrap_or(message);
        Some(Self { level, tag: tag.trim(), process: process.trim().parse().ok()?, message })
    }
}

/// `Start proc 4321:com.shop/u0a190 for top-activity {com.shop/com.shop.Main}`
fn started_for_activity(message: &str) -> Option<u32> {
    let (process, rest) = message.strip_prefix("Start proc ")?.split_once(':')?;
    let reason = rest.split_once(" for ")?.1.split(' ').next()?;
    process.parse().ok().filter(|_| reason.ends_with("activity"))
}

//! The file in which a running emulator announces its gRPC port and token.

use std::collections::HashMap;

/// Not `Debug`, so that the token cannot reach a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Announcement {
    pub serial: String,
    pub avd: Option<String>,
    pub grpc_port: Option<u16>,
    pub token: Option<String>,
}

pub fn announcement(file: &str) -> Option<Announcement> {
    let pairs = file.lines().filter_map(|line| line.split_once('='));
    let values: HashMap<_, _> = pairs.map(|(key, value)| (key.trim(), value.trim())).collect();
    let text = |key: &str| values.get(key).filter(|v| !v.is_empty()).map(|v| (*v).to_owned());
    Some(Announcement {
        serial: format!("emulator-{}", text("port.serial")?),
        avd: text("avd.id").or_else(|| text("avd.name")),
        grpc_port: text("grpc.port").and_then(|port| port.parse().ok()),
        token: text("grpc.token"),
    })
}

/// The process that wrote `pid_123.ini`, or `pid_123_info.ini`.
pub fn process_id(file_name: &str) -> Option<i32> {
    let middle = file_name.strip_prefix("pid_")?.strip_suffix(".ini")?;
    middle.trim_end_matches("_info").parse().ok().filter(|id| *id > 0)
}

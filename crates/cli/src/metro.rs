//! Whether Metro answers at an address.

use std::time::Duration;

use crate::link::direct_http;

pub const DEFAULT_PORT: u16 = 8081;

/// By name, since some versions of `expo start --localhost` listen on ::1 alone.
pub fn url(port: u16) -> String {
    format!("http://localhost:{port}")
}

pub async fn is_running(url: &str) -> bool {
    let status = async {
        let request = direct_http()?.get(format!("{url}/status")).timeout(Duration::from_secs(5));
        request.send().await?.text().await
    };
    status.await.is_ok_and(|text| text.starts_with("packager-status:running"))
}

//! Binds the one port. A default port that is busy moves; a port that the user chose does not.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use sim_model::{Error, Result};
use tokio::net::{TcpListener, TcpStream};

const NEIGHBOURS: u16 = 20;

pub struct Listener {
    pub address: SocketAddr,
    pub(crate) socket: TcpListener,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Port {
    Chosen(u16),
    Preferred(u16),
}

impl Port {
    pub fn chosen_or(chosen: Option<u16>, default: u16) -> Self {
        chosen.map_or(Self::Preferred(default), Self::Chosen)
    }

    /// `flag` is how the user would choose another port.
    pub async fn bind(self, host: IpAddr, flag: &str) -> Result<Listener> {
        let port = match self {
            Self::Chosen(port) => port,
            Self::Preferred(first) => {
                for port in first..first.saturating_add(NEIGHBOURS) {
                    if let Ok(listener) = bind_unshared(SocketAddr::new(host, port)).await {
                        return Ok(listener);
                    }
                }
                0
            }
        };
        let address = SocketAddr::new(host, port);
        bind_unshared(address).await.map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => Error::failed(
                format!("port {port} is already in use"),
                format!(
                    "Stop what holds it (`lsof -i :{port}` shows it), or choose another with {flag}."
                ),
            ),
            _ => Error::failed(
                format!("could not listen on {address}: {cause}"),
                format!("Check --host and {flag}."),
            ),
        })
    }
}

/// macOS lets a loopback listener share a port with a wildcard one, and `localhost` may mean
/// either family, so a bind that succeeds does not show that the port is free.
async fn bind_unshared(address: SocketAddr) -> std::io::Result<Listener> {
    const PATIENCE: Duration = Duration::from_millis(200);
    if address.port() != 0 {
        for loopback in [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()] {
            let probe = TcpStream::connect((loopback, address.port()));
            if let Ok(Ok(_)) = tokio::time::timeout(PATIENCE, probe).await {
                return Err(ErrorKind::AddrInUse.into());
            }
        }
    }
    let socket = TcpListener::bind(address).await?;
    Ok(Listener { address: socket.local_addr()?, socket })
}

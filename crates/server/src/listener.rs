//! Binds the one port. A default port that is busy moves; a port that the user chose does not.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use sim_model::{Error, Result};
use tokio::net::{TcpListener, TcpSocket};

const NEIGHBOURS: u16 = 20;

pub struct Listener {
    pub address: SocketAddr,
    pub(crate) sockets: Vec<TcpListener>,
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
/// either family, so one bind that succeeds does not show that the port is free.
async fn bind_unshared(address: SocketAddr) -> io::Result<Listener> {
    let (v4, v6) = (
        [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED],
        [Ipv6Addr::LOCALHOST, Ipv6Addr::UNSPECIFIED],
    );
    for host in v4.map(IpAddr::from).into_iter().chain(v6.map(IpAddr::from)) {
        // Any other failure, such as a computer without IPv6, says nothing about the port.
        if let Err(cause) = try_without_listening(SocketAddr::new(host, address.port()))
            && cause.kind() == ErrorKind::AddrInUse
        {
            return Err(cause);
        }
    }
    let socket = TcpListener::bind(address).await?;
    let address = socket.local_addr()?;
    let mut sockets = vec![socket];
    // Node 18, for one, takes `localhost` to mean ::1 and tries nothing else.
    if address.ip() == Ipv4Addr::LOCALHOST {
        sockets.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())).await);
    }
    Ok(Listener { address, sockets })
}

fn try_without_listening(address: SocketAddr) -> io::Result<()> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)
}

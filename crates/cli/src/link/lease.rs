//! Tells a server that this client is still there. It is an open connection, so it ends with this
//! process however that ends.

use sim_server::LEASE_PATH;
use tokio_util::task::AbortOnDropHandle;

use super::{Address, Unanswered, direct_http};

pub struct Lease {
    pub server: Address,
    holding: AbortOnDropHandle<()>,
}

impl Lease {
    /// A server that refuses will refuse the call too, and say why then.
    pub async fn take(server: Address) -> Result<Self, Unanswered> {
        let url = format!("{}{LEASE_PATH}", server.url);
        let response = async { server.authorise(direct_http()?.get(url)).send().await }.await;
        let mut response = response.map_err(|_| Unanswered::at(&server))?;
        let holding = async move { while let Ok(Some(_)) = response.chunk().await {} };
        Ok(Self { server, holding: AbortOnDropHandle::new(tokio::spawn(holding)) })
    }

    /// Not once the server has gone.
    pub fn is_held(&self) -> bool {
        !self.holding.is_finished()
    }
}

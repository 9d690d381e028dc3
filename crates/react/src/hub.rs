//! What all devices share: the workspace, the Metro ports to look at, and the connected bridges.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::{Sink, Stream};
use parking_lot::Mutex;
use sim_device::Platform;
use sim_model::component::Via;
use tokio::sync::broadcast;

use crate::Workspace;
use crate::app::{App, DeviceHint};
use crate::link::bridge::{BridgeLink, hello};
use crate::link::{Link, LinkEvent, Notify};
use crate::protocol::VERSION;

/// Metro's own default, and the next two, to which Expo moves when it is taken.
pub const DEFAULT_METRO_PORTS: [u16; 3] = [8081, 8082, 8083];
/// An app that logs faster than this is read loses its oldest lines.
const NOTICES: usize = 1024;
const MOST_BRIDGES: usize = 32;

pub struct Hub {
    workspace: Arc<Workspace>,
    pub(crate) metro_ports: Vec<u16>,
    pub(crate) server_port: Option<u16>,
    bridges: Mutex<Vec<Arc<App>>>,
    /// The protocol version of the last bridge that was turned away.
    pub(crate) refused_version: Mutex<Option<u32>>,
    /// Each with the id of its app.
    pub(crate) notices: broadcast::Sender<(u64, LinkEvent)>,
    last_id: AtomicU64,
}

impl Hub {
    /// Native apps are looked for on `metro_ports` only. Bridges connect to `server_port`.
    pub fn new(
        project: Option<PathBuf>,
        metro_ports: Vec<u16>,
        server_port: Option<u16>,
    ) -> Arc<Self> {
        let (bridges, refused_version, last_id) = Default::default();
        let (workspace, notices) =
            (Arc::new(Workspace::new(project)), broadcast::Sender::new(NOTICES));
        Arc::new(Self {
            workspace,
            metro_ports,
            server_port,
            bridges,
            refused_version,
            notices,
            last_id,
        })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Serves the text messages of one in-app bridge, until it leaves.
    pub async fn serve_bridge(
        &self,
        mut incoming: impl Stream<Item = String> + Unpin,
        outgoing: impl Sink<String> + Unpin,
    ) {
        let Some(hello) = hello(&mut incoming).await else { return };
        *self.refused_version.lock() = Some(hello.version).filter(|it| *it != VERSION);
        if hello.version != VERSION || self.bridges.lock().len() >= MOST_BRIDGES {
            return;
        }
        let (id, notify) = self.enrol();
        let (link, carrying) = BridgeLink::over(incoming, outgoing, notify.clone());
        let device_hint = DeviceHint { platform: hello.platform, named: false };
        self.bridges.lock().push(self.app(id, Via::Bridge, device_hint, link));
        notify(LinkEvent::Opened);
        carrying.await;
        self.bridges.lock().retain(|app| app.id != id);
        notify(LinkEvent::Closed);
    }

    pub(crate) fn bridges(&self, platform: Platform) -> Vec<Arc<App>> {
        let fits = |app: &&Arc<App>| app.device_hint.platform.is_none_or(|it| it == platform);
        self.bridges.lock().iter().filter(fits).cloned().collect()
    }

    /// The id of a new app, and where its link delivers notices.
    pub(crate) fn enrol(&self) -> (u64, Notify) {
        let (id, notices) = (self.last_id.fetch_add(1, Ordering::Relaxed), self.notices.clone());
        (id, Arc::new(move |notice| _ = notices.send((id, notice))))
    }

    pub(crate) fn app(
        &self,
        id: u64,
        via: Via,
        device_hint: DeviceHint,
        link: Arc<dyn Link>,
    ) -> Arc<App> {
        App::new(id, via, device_hint, link, self.workspace.clone())
    }
}

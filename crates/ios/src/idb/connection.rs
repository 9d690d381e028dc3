//! Requests to one running companion. Each has a deadline, and none is ever sent twice.

use std::collections::HashMap;
use std::error::Error as _;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use sim_model::{Error, Point, Result, limits};
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Response, Status};

use super::pace::Pace;
use super::wire::companion_service_client::CompanionServiceClient;
use super::wire::{self, tree_request::Format};
use super::{Ability, Reader};
use crate::host::Host;
use crate::layout::Space;
use crate::simctl::Simctl;
use crate::{TRY_DOCTOR, UPGRADE_IDB};

pub(super) const DEADLINE: Duration = Duration::from_secs(15);
const PING_DEADLINE: Duration = Duration::from_secs(5);
/// Room for several key frames, so that flow control never holds one up.
const WINDOW_BYTES: u32 = 8 * 1024 * 1024;
/// The first that tells a companion of a simulator's displays.
const XCODE_WITH_DISPLAYS: &[u32] = &[27];
/// The first whose simulators ignore the input of 1.1.8. It came with Xcode 27, and stays in use
/// when an older Xcode is selected.
const CORE_SIMULATOR_WITH_NEW_INPUT: &[u32] = &[1155, 4];
const FIRST_SUSPENSION: Duration = Duration::from_secs(30);

pub(crate) struct Connection {
    client: CompanionServiceClient<Channel>,
    lacking: Mutex<HashMap<Ability, MissingAbility>>,
    /// From 1.7, rotation has a method of its own.
    pub(super) sets_orientation: bool,
    pub(super) input_setup: OnceCell<()>,
    pub(super) pace: Pace,
    /// Of input, in a row.
    pub(super) refusals: AtomicU32,
    pub(super) space: OnceLock<Space>,
    /// For while the screen offers nothing to find the space by.
    pub(super) likely_space: Space,
    is_restart: bool,
    broken: CancellationToken,
}

struct MissingAbility {
    /// Completes "idb_companion …".
    why: String,
    since: Instant,
    lasts: Duration,
}

impl Connection {
    pub(super) async fn open(
        socket: &Path,
        simctl: &Simctl,
        host: &Host,
        is_restart: bool,
    ) -> Result<Self> {
        let unreachable =
            |cause| Error::failed(format!("its socket is unusable: {cause}"), TRY_DOCTOR);
        let endpoint = Endpoint::from_shared(format!("unix://{}", socket.display()));
        let endpoint = endpoint.map_err(unreachable)?.connect_timeout(DEADLINE);
        let endpoint = endpoint.initial_stream_window_size(WINDOW_BYTES);
        let channel = endpoint.initial_connection_window_size(4 * WINDOW_BYTES).connect().await;
        let client = CompanionServiceClient::new(channel.map_err(unreachable)?);
        let mut this = Self {
            client: client.max_decoding_message_size(2 * limits::TREE_BYTES),
            lacking: Mutex::default(),
            sets_orientation: false,
            input_setup: OnceCell::new(),
            pace: Pace::default(),
            refusals: AtomicU32::default(),
            space: OnceLock::new(),
            likely_space: Space::Panel,
            is_restart,
            broken: CancellationToken::new(),
        };
        this.probe(simctl, host).await?;
        Ok(this)
    }

    /// Its version is only a build date, so it is asked things that change nothing.
    async fn probe(&mut self, simctl: &Simctl, host: &Host) -> Result<()> {
        let mut client = self.client();
        let refusal =
            self.answer("a probe", DEADLINE, client.get_orientation(wire::Empty {})).await?;
        self.sets_orientation = !refusal.is_err_and(|status| status.code() == Code::Unimplemented);
        let is_new_xcode =
            simctl.sdk_version().await.is_some_and(|it| it.is_at_least(XCODE_WITH_DISPLAYS));
        if self.sets_orientation {
            self.likely_space = if is_new_xcode { Space::Upright } else { Space::Panel };
            return Ok(());
        }
        self.space = OnceLock::from(Space::Panel);
        self.lack(Ability::Volume, "is older than 1.7");
        // One that knows rotation objects to the value; 1.1.8 objects to the kind of event.
        let kind = Some(wire::event::Kind::Turn(wire::Turn { orientation: i32::MAX }));
        let nonsense = futures::stream::iter([wire::Event { kind }]);
        let refusal = self.answer("a probe", DEADLINE, client.hid(nonsense)).await?;
        if refusal.is_err_and(|status| status.message().contains("request.event")) {
            self.lack(Ability::Rotation, "is too old to rotate or pinch");
            self.lack(Ability::Pinch, "is too old to rotate or pinch");
            self.lack(Ability::Bridge, "is too old to work inside the simulator");
            let framework = host.core_simulator().await;
            if framework.map_or(is_new_xcode, |it| it.is_at_least(CORE_SIMULATOR_WITH_NEW_INPUT)) {
                self.lack(Ability::Input, "is too old to send input once Xcode 27 is installed");
            }
        }
        Ok(())
    }

    pub fn require(&self, ability: Ability) -> Result<()> {
        let lacking = self.lacking.lock();
        let lack = lacking.get(&ability).filter(|lack| lack.since.elapsed() < lack.lasts);
        lack.map_or(Ok(()), |MissingAbility { why, .. }| {
            Err(Error::unsupported(
                format!("this idb_companion {why}"),
                format!("Run `{UPGRADE_IDB}`."),
            ))
        })
    }

    /// The tree as JSON, or the element at a point of [its space](Self::space).
    pub async fn describe(&self, reader: Reader, at: Option<Point>) -> Result<Vec<u8>> {
        let point = at.map(wire::Point::from);
        let request =
            wire::TreeRequest { point, format: Format::Nested.into(), reader: reader.into() };
        let mut client = self.client();
        let Ok(answer) = timeout(DEADLINE, client.accessibility_info(request)).await else {
            // An app that is paused in a debugger is no fault of the companion's.
            self.answer("a ping", PING_DEADLINE, self.client().connect(wire::Empty {})).await?.ok();
            return Err(Error::timeout(
                format!("the app did not give its accessibility tree within {DEADLINE:?}"),
                "Check that the app is not frozen or paused in a debugger, and try again.",
            ));
        };
        let reply = answer.map_err(|status| self.failure("a tree read", &status))?;
        Ok(reply.into_inner().json.into_bytes())
    }

    pub async fn screenshot(&self, scale: f64) -> Result<Bytes> {
        // Zero stands for the native size.
        let request =
            wire::ScreenshotRequest { scale: if scale < 1.0 { scale.max(0.1) } else { 0.0 } };
        Ok(self.call("a screenshot", DEADLINE, self.client().screenshot(request)).await?.image)
    }

    /// A refusal has no effect on an app that has never asked.
    pub async fn set_notifications(&self, app: &str, is_allowed: bool) -> Result<()> {
        self.set_permission(app, wire::permissions::Name::Notification, is_allowed).await
    }

    /// Taking it away makes the app ask again.
    pub async fn set_camera(&self, app: &str, is_allowed: bool) -> Result<()> {
        self.set_permission(app, wire::permissions::Name::Camera, is_allowed).await
    }

    async fn set_permission(
        &self,
        app: &str,
        name: wire::permissions::Name,
        is_allowed: bool,
    ) -> Result<()> {
        const WHAT: &str = "a permission";
        let permissions = vec![name.into()];
        let request = wire::Permissions { bundle_id: app.to_owned(), permissions };
        let mut client = self.client();
        match is_allowed {
            true => self.call(WHAT, DEADLINE, client.approve(request)).await.map(drop),
            false => self.call(WHAT, DEADLINE, client.revoke(request)).await.map(drop),
        }
    }

    pub(super) fn client(&self) -> CompanionServiceClient<Channel> {
        self.client.clone()
    }

    pub(super) async fn call<T>(
        &self,
        what: &str,
        deadline: Duration,
        request: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<T> {
        self.answer(what, deadline, request).await?.map_err(|status| self.failure(what, &status))
    }

    /// The companion's own answer, be it a refusal. Without one, the connection is broken.
    async fn answer<T>(
        &self,
        what: &str,
        deadline: Duration,
        request: impl Future<Output = Result<Response<T>, Status>>,
    ) -> Result<Result<T, Status>> {
        match timeout(deadline, request).await {
            Ok(Err(status)) if is_from_transport(&status) => Err(self.failure(what, &status)),
            Ok(answer) => Ok(answer.map(Response::into_inner)),
            Err(_) => {
                self.mark_broken();
                let message = format!("idb_companion did not answer {what} within {deadline:?}");
                Err(Error::timeout(message, "Look at the screen, then try again."))
            }
        }
    }

    pub(super) fn failure(&self, what: &str, status: &Status) -> Error {
        if is_from_transport(status) {
            self.mark_broken();
            let message = format!("idb_companion went away during {what}");
            return Error::failed(message, "Look at the screen, then try again.");
        }
        Error::failed(format!("idb_companion refused {what}: {}", status.message()), TRY_DOCTOR)
    }

    pub(super) fn lack(&self, ability: Ability, why: &str) {
        let lack =
            MissingAbility { why: why.to_owned(), since: Instant::now(), lasts: Duration::MAX };
        self.lacking.lock().insert(ability, lack);
    }

    /// For a failure that may pass. Each lasts twice as long, so a lasting one is seldom met.
    pub(super) fn suspend(&self, ability: Ability, why: &str) {
        let mut lacking = self.lacking.lock();
        let lasts = lacking.get(&ability).map_or(FIRST_SUSPENSION, |it| it.lasts.saturating_mul(2));
        lacking
            .insert(ability, MissingAbility { why: why.to_owned(), since: Instant::now(), lasts });
    }

    /// A fresh process may mend it. If this is already one, the rest of it is still worth keeping.
    pub(super) fn restart_or_lack(&self, ability: Ability, why: &str) {
        if self.is_restart { self.lack(ability, why) } else { self.mark_broken() }
    }

    pub(super) fn is_restart(&self) -> bool {
        self.is_restart
    }

    pub(super) fn mark_broken(&self) {
        self.broken.cancel();
    }

    pub fn is_broken(&self) -> bool {
        self.broken.is_cancelled()
    }

    pub(super) async fn broken(&self) {
        self.broken.cancelled().await;
    }
}

/// A status that the server sent has no underlying error.
fn is_from_transport(status: &Status) -> bool {
    status.source().is_some() || status.code() == Code::Unavailable
}

impl From<Point> for wire::Point {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

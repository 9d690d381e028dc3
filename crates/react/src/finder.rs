//! Finds the apps that may be running on one device. It never takes React Native DevTools' place
//! unasked, and never takes it back.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;
use sim_device::{Device, DeviceInfo, Platform};
use sim_model::component::Via;
use sim_model::{Error, ErrorCode, Result};
use tokio::sync::watch;

use crate::Hub;
use crate::app::{App, DeviceHint};
use crate::link::Notify;
use crate::link::page::PageLink;
use crate::link::proxy::ProxyLink;
use crate::metro::{Metro, Target};

const ADD_THE_PLUGIN: &str = "install the agent-simulator package (see docs/install.md) and wrap \
                              metro.config.js in withAgentSimulator from \
                              \"agent-simulator/runtime/metro-plugin\"";

pub struct Finder {
    hub: Arc<Hub>,
    device: DeviceInfo,
    names_in_metro: Vec<String>,
    page: Option<Arc<App>>,
    /// Held during a search, so that no target is attached twice.
    searching: tokio::sync::Mutex<()>,
    attached: Mutex<Vec<(Target, Arc<App>)>>,
    /// Targets that allow one debugger only.
    withheld: Mutex<Vec<Target>>,
    refusal: Mutex<Option<Error>>,
    /// Every port on which a Metro has answered.
    pub metros: watch::Sender<BTreeSet<u16>>,
}

impl Finder {
    /// With it comes the place for the page's notices, if the device shows a page.
    pub fn new(hub: Arc<Hub>, device: &Arc<dyn Device>) -> (Self, Option<Notify>) {
        let page = device.page().is_ok().then(|| {
            let (id, notify) = hub.enrol();
            let device_hint = DeviceHint { platform: None, named: true };
            (hub.app(id, Via::Page, device_hint, Arc::new(PageLink(device.clone()))), notify)
        });
        let names_in_metro = device.names_in_metro();
        let ((page, notify), device) = (page.unzip(), device.info().clone());
        let (searching, attached, withheld, refusal, metros) = Default::default();
        (
            Self {
                hub,
                device,
                names_in_metro,
                page,
                searching,
                attached,
                withheld,
                refusal,
                metros,
            },
            notify,
        )
    }

    /// In order of preference. An app that is reached in two ways is listed once.
    pub fn apps(&self) -> Vec<Arc<App>> {
        if let Some(page) = &self.page {
            return vec![page.clone()];
        }
        let attached = self.attached.lock().iter().map(|(_, app)| app.clone()).collect();
        let mut apps = Vec::<Arc<App>>::new();
        for app in [attached, self.hub.bridges(self.device.platform)].concat() {
            let run = app.run_id();
            if app.is_open() && (run.is_empty() || apps.iter().all(|it| it.run_id() != run)) {
                apps.push(app);
            }
        }
        apps
    }

    pub fn can_attach(&self) -> bool {
        !self.withheld.lock().is_empty()
    }

    /// Attaches to each new app that can have a second debugger.
    pub async fn search(&self) {
        if self.page.is_some() {
            return;
        }
        let _searching = self.searching.lock().await;
        self.attached.lock().retain(|(_, app)| app.is_open());
        let mut targets = self.targets().await;
        targets.retain(|target| self.attached.lock().iter().all(|(known, _)| known != target));
        let (shareable, withheld): (Vec<_>, _) = targets.into_iter().partition(|it| it.shareable);
        *self.withheld.lock() = withheld;
        let outcomes = join_all(shareable.into_iter().map(|target| self.connect(target))).await;
        *self.refusal.lock() = outcomes.into_iter().find_map(Result::err);
    }

    /// Attaches although that disconnects React Native DevTools.
    pub async fn attach(&self) -> Result<()> {
        self.search().await;
        let _searching = self.searching.lock().await;
        let withheld = self.withheld.lock().clone();
        let Some(target) = withheld.last() else { return Ok(()) };
        if withheld.iter().any(|other| other.device_name != target.device_name) {
            let names = withheld.iter().map(|it| format!("{} at {}", it.device_name, it.authority));
            return Err(Error::new(
                ErrorCode::Ambiguous,
                format!("several apps might be the one on {}", self.device.name),
                format!("Close the others, or {ADD_THE_PLUGIN}."),
            )
            .with_evidence(names));
        }
        for target in withheld {
            self.connect(target).await?;
        }
        self.withheld.lock().clear();
        Ok(())
    }

    /// Why there is no app, and the fix.
    pub fn absence(&self) -> Error {
        if self.can_attach() {
            return Error::unsupported(
                "this app allows one debugger, so attaching would disconnect React Native DevTools",
                format!(
                    "Call sim_inspect with attach: true to go ahead; to keep both, {ADD_THE_PLUGIN}."
                ),
            );
        }
        if let Some(version) = *self.hub.refused_version.lock() {
            return Error::unsupported(
                format!("the app's bridge speaks version {version} of the protocol"),
                format!(
                    "Install version {} of the agent-simulator package in the app; see docs/install.md.",
                    env!("CARGO_PKG_VERSION")
                ),
            );
        }
        self.refusal.lock().clone().unwrap_or_else(|| {
            let ports: Vec<_> = self.hub.metro_ports.iter().map(u16::to_string).collect();
            let looked = format!("looked for Metro on port {}", ports.join(", "));
            Error::unsupported(
                format!("no React Native app in development was found on {}", self.device.name),
                format!("Open the app from Metro and name its port with --metro-port, or {ADD_THE_PLUGIN}."),
            )
            .with_evidence((!ports.is_empty()).then_some(looked))
        })
    }

    /// Those with this device's name; failing any, all that could be on it.
    async fn targets(&self) -> Vec<Target> {
        let listed = async |port: &u16| {
            let metro = Metro::on_port(*port).await?;
            self.metros.send_if_modified(|ports| ports.insert(*port));
            metro.targets().await
        };
        let lists = join_all(self.hub.metro_ports.iter().map(listed)).await;
        let mut targets: Vec<Target> = lists.into_iter().flatten().flatten().collect();
        targets.retain(|target| platform_of(target).is_none_or(|it| it == self.device.platform));
        if targets.iter().any(|target| self.is_named_by(target)) {
            targets.retain(|target| self.is_named_by(target));
        }
        targets
    }

    fn is_named_by(&self, target: &Target) -> bool {
        let letters =
            |name: &str| name.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
        self.names_in_metro.iter().any(|name| letters(name) == letters(&target.device_name))
    }

    async fn connect(&self, target: Target) -> Result<()> {
        let (id, notify) = self.hub.enrol();
        let link = Arc::new(ProxyLink::connect(&target, notify).await?);
        let device_hint =
            DeviceHint { platform: platform_of(&target), named: self.is_named_by(&target) };
        self.attached.lock().push((target, self.hub.app(id, Via::Proxy, device_hint, link)));
        Ok(())
    }
}

/// The proxy does not list a platform, but the usual device names give it away.
fn platform_of(target: &Target) -> Option<Platform> {
    let name = &target.device_name;
    let is_apple = name.starts_with("iPhone") || name.starts_with("iPad");
    name.contains(" - API ").then_some(Platform::Android).or(is_apple.then_some(Platform::Ios))
}

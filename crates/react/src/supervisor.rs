//! Keeps a device's inspector connected, and passes on what its app says unasked.
//!
//! A connected app that nobody reads costs nothing but a look at Metro's list of apps.

use std::collections::VecDeque;
use std::time::Duration;

use sim_model::AppEvent;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use crate::React;
use crate::link::{LinkEvent, page};
use crate::protocol::Query;

const SEARCH_INTERVAL: Duration = Duration::from_secs(2);
/// Telling whether an app is on the screen costs a tree read, so failures back off to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// A page that is loading commits again and again.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// What is heard before it is known whether their app is this device's.
const HELD_EVENTS: usize = 200;

impl React {
    /// Never returns. `on_event` gets the events of an app whose device does not report them.
    pub async fn follow(&self, on_event: impl Fn(AppEvent)) {
        let stirred = Notify::new();
        tokio::join!(
            self.hear(&stirred, on_event),
            self.stay_connected(&stirred),
            self.reach(),
            self.keep_intercepting()
        );
    }

    async fn reach(&self) {
        let notify = self.page_notify.lock().take();
        let Some(notify) = notify else { return self.share_ports().await };
        if let Err(error) = page::follow(self.device.as_ref(), notify).await {
            tracing::debug!(%error, "could not open a way into the app");
        }
    }

    /// Lets a native app reach this server, and each Metro as it is found, as `localhost`.
    async fn share_ports(&self) {
        let mut metros = self.finder.metros.subscribe();
        loop {
            let ports = metros.borrow_and_update().clone();
            for port in self.hub.server_port.into_iter().chain(ports) {
                if let Err(error) = self.device.share_port(port).await {
                    tracing::warn!(%error, port, "could not share a port with the device");
                }
            }
            if metros.changed().await.is_err() {
                return;
            }
        }
    }

    async fn hear(&self, stirred: &Notify, on_event: impl Fn(AppEvent)) {
        let (mut notices, mut status) = (self.hub.notices.subscribe(), self.status());
        let mut held = VecDeque::<(u64, AppEvent)>::new();
        let (mut link, mut latest, mut heard_until) = (None, 0, 0);
        loop {
            let notice = tokio::select! {
                notice = notices.recv() => notice.ok(),
                _ = status.changed() => None,
            };
            let shown = self.shown();
            let is_ours = |id: u64| self.finder.apps().iter().any(|app| app.id == id);
            match notice {
                Some((id, LinkEvent::App(event))) => {
                    held.drain(..held.len().saturating_sub(HELD_EVENTS));
                    held.push_back((id, event));
                }
                Some((id, LinkEvent::Commit { run })) if is_ours(id) => {
                    self.commits.send_modify(|count| *count += 1);
                    let is_new = shown.as_ref().is_none_or(|it| it.id == id && it.run_id() != run);
                    if is_new || !status.borrow().connected {
                        stirred.notify_one();
                    }
                }
                Some((_, LinkEvent::Opened | LinkEvent::Closed)) => stirred.notify_one(),
                _ => {}
            }
            let Some(shown) = shown else { continue };
            // A new debugger session replays the console, which another link may have delivered.
            if link != Some(shown.id) {
                (link, heard_until) = (Some(shown.id), latest);
            }
            for (_, event) in held.drain(..).filter(|(id, _)| *id == shown.id) {
                match &event {
                    AppEvent::Log(entry) if entry.time_ms <= heard_until => continue,
                    AppEvent::Log(entry) => latest = entry.time_ms,
                    _ => {}
                }
                on_event(event);
            }
        }
    }

    /// Reading the tree of each new run also records its bundle, before any edit can change it.
    async fn stay_connected(&self, stirred: &Notify) {
        let is_page = self.device.page().is_ok();
        let (mut known, mut pause, mut next_try) = (Vec::new(), SHORTEST_PAUSE, Instant::now());
        let mut is_due = true;
        loop {
            self.finder.search().await;
            let apps: Vec<u64> = self.finder.apps().iter().map(|app| app.id).collect();
            if apps != known {
                (known, pause, next_try, is_due) = (apps, SHORTEST_PAUSE, Instant::now(), true);
            }
            if known.is_empty() {
                self.publish(Err(&self.finder.absence()));
                is_due = false;
            } else if is_due && Instant::now() >= next_try {
                let is_connected = self.ask(Query::Tree).await.is_ok();
                self.commits.send_modify(|count| *count += 1);
                // Only a page is sure to tell of its first commit, and cheap to ask.
                is_due = !is_connected && !is_page;
                pause = if is_due { (pause * 2).min(LONGEST_PAUSE) } else { SHORTEST_PAUSE };
                next_try = Instant::now() + pause;
            }
            if is_due {
                sleep(next_try.saturating_duration_since(Instant::now()).min(SEARCH_INTERVAL))
                    .await;
            } else if is_page {
                stirred.notified().await;
                is_due = true;
            } else {
                let was_stirred = timeout(SEARCH_INTERVAL, stirred.notified()).await.is_ok();
                is_due = was_stirred || !self.status().borrow().connected;
            }
        }
    }
}

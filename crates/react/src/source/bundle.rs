//! Translates a line of the bundle that the app loaded into a line of the one that Metro has now.
//!
//! Metro symbolicates against the files as they are, and one edit moves every later module. The
//! layout is therefore recorded early, and lines are carried over module by module.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::files::{edited, is_library};
use super::layout::Layout;
use crate::metro::{Metro, Outcome};

/// Until Metro has sent an edit to the app, a request of ours could consume that update.
const REFRESH_TIME: Duration = Duration::from_secs(1);

pub enum Carried<'a> {
    /// The same code is at this line, in the module of this name.
    Exact(u32, &'a str),
    /// The module was edited, so the line is only near.
    Near(u32, &'a str),
    /// An edit made before the layout was recorded may have moved it anywhere.
    Lost,
}

pub struct Bundle {
    url: String,
    project: PathBuf,
    pub loaded: Layout,
    /// The first module that was edited between the app's load and the recording of `loaded`.
    first_unseen_edit: usize,
    /// `None` while it is `loaded`.
    current: Option<Layout>,
    /// When the newer layout was asked for; `None` if it is known to be outdated.
    fetched: Option<SystemTime>,
}

impl Bundle {
    pub async fn record(
        metro: &Metro,
        url: &str,
        project: PathBuf,
        loaded_at: SystemTime,
    ) -> Outcome<Self> {
        let fetched = Some(SystemTime::now());
        let loaded = fetch(metro, url).await?;
        let url = url.to_owned();
        let mut bundle =
            Self { url, project, loaded, first_unseen_edit: 0, current: None, fetched };
        let first = bundle.edits(&bundle.loaded).position(|time| time > Some(loaded_at));
        bundle.first_unseen_edit = first.unwrap_or(usize::MAX);
        Ok(bundle)
    }

    /// Follows Metro through any edits. `refreshed` is when the app last took an update.
    pub async fn catch_up(&mut self, metro: &Metro, refreshed: SystemTime) -> Outcome<()> {
        let Some(edit) = self.last_edit().filter(|_| self.is_behind()) else { return Ok(()) };
        if refreshed < edit && edit.elapsed().unwrap_or_default() < REFRESH_TIME {
            return Err("A file has just changed, and Fast Refresh has not applied it yet.".into());
        }
        let fetched = SystemTime::now();
        self.current = Some(fetch(metro, &self.url).await?);
        self.fetched = Some(fetched);
        Ok(())
    }

    pub fn is_behind(&self) -> bool {
        self.fetched.is_none() || self.last_edit() > self.fetched
    }

    pub fn distrust(&mut self) {
        self.fetched = None;
    }

    pub fn carry(&self, line: u32) -> Carried<'_> {
        let Some(index) = self.loaded.module_at(line) else {
            // Polyfills precede every module, so nothing moves them.
            let is_prelude = self.loaded.modules.first().is_none_or(|it| line < it.first_line);
            return if is_prelude { Carried::Exact(line, "") } else { Carried::Lost };
        };
        let then = &self.loaded.modules[index];
        let now = self.current.as_ref().unwrap_or(&self.loaded).named(&then.name);
        let Some(now) = now.filter(|_| index <= self.first_unseen_edit) else {
            return Carried::Lost;
        };
        let line = (now.first_line + (line - then.first_line)).min(now.last_line);
        if index < self.first_unseen_edit && now.has_code_of(then) {
            Carried::Exact(line, &now.name)
        } else {
            Carried::Near(line, &now.name)
        }
    }

    fn last_edit(&self) -> Option<SystemTime> {
        self.edits(self.current.as_ref().unwrap_or(&self.loaded)).flatten().max()
    }

    fn edits(&self, layout: &Layout) -> impl Iterator<Item = Option<SystemTime>> {
        let own = layout.modules.iter().map(|it| Some(&it.name).filter(|name| !is_library(name)));
        own.map(|name| edited(self.project.join(name?)))
    }
}

async fn fetch(metro: &Metro, url: &str) -> Outcome<Layout> {
    let (text, is_lazy) = (metro.bundle(url).await?, url.contains("modulesOnly=true"));
    let layout = tokio::task::spawn_blocking(move || Layout::of(&text, is_lazy)).await;
    layout.map_err(|cause| cause.to_string())
}

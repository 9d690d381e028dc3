//! Finds the source of bundle positions for one run of an app, asking Metro once for each.
//!
//! A place is remembered with its file's modification time, and is judged again when that changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use sim_model::component::{BundleFrame, Source};
use sim_runtime::UNNAMED;

use super::bundle::{Bundle, Carried};
use super::files::{edited, is_library};
use super::workspace::Workspace;
use crate::metro::{Metro, Outcome, Symbol, local_port};

const RETRY: Duration = Duration::from_secs(1);
const EDITED_UNSEEN: &str =
    "Files were edited before the inspector attached. Reload the app to get their lines.";
const CHANGED: &str = "Metro's bundle changed during the look-up.";
const UNPLACED: &str = "Metro has no source for some positions in the bundle.";

/// A position in the code as the app received it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub frame: BundleFrame,
    /// When a hot module arrived; its URL stays the same from one edit to the next.
    pub arrived: SystemTime,
}

#[derive(Default)]
pub struct Place {
    pub source: Option<Source>,
    pub problem: Option<String>,
    file_edited: Option<SystemTime>,
    pub retry_at: Option<Instant>,
}

/// What is asked of Metro for one site.
struct LookUp {
    site: Site,
    frame: BundleFrame,
    trust: Trust,
}

enum Trust {
    /// Carried over to the module of this name, in the bundle at the frame's URL.
    Carried {
        module: String,
        exact: bool,
    },
    /// Right unless the file changed after this time.
    Until(SystemTime),
    Doubtful,
}

pub struct Symbolicator {
    workspace: Arc<Workspace>,
    pub started: SystemTime,
    /// The last Fast Refresh, or `started`.
    pub refreshed: SystemTime,
    /// Lazy bundles, and when each was loaded.
    pub chunks: Vec<(String, SystemTime)>,
    metros: HashMap<u16, Metro>,
    bundles: HashMap<String, Bundle>,
    places: HashMap<Site, Place>,
}

impl Symbolicator {
    pub fn new(workspace: Arc<Workspace>, started: SystemTime) -> Self {
        let (metros, bundles, places) = Default::default();
        Self { workspace, started, refreshed: started, chunks: Vec::new(), metros, bundles, places }
    }

    pub fn site(&self, frame: BundleFrame, refreshed: SystemTime) -> Site {
        Site { arrived: if is_hot(&frame.file) { refreshed } else { self.started }, frame }
    }

    pub fn place(&self, site: &Site) -> Option<&Place> {
        self.places.get(site)
    }

    pub async fn locate(&mut self, sites: &[&Site]) {
        let mut by_url = BTreeMap::<String, Vec<Site>>::new();
        for site in self.unsettled(sites) {
            let url = match site.frame.file.as_str() {
                UNNAMED => self.chunk_of(&site.frame).await,
                url => Some(url.to_owned()),
            };
            match url {
                Some(url) => by_url.entry(url).or_default().push(site),
                None => self.fail(site, UNPLACED, true),
            }
        }
        let mut by_port = BTreeMap::<u16, Vec<LookUp>>::new();
        for (url, sites) in by_url {
            match self.metro(&url).await {
                Ok((port, metro)) => {
                    let look_ups = self.look_ups(&metro, &url, sites).await;
                    by_port.entry(port).or_default().extend(look_ups);
                }
                Err(problem) => sites.into_iter().for_each(|site| self.fail(site, &problem, true)),
            }
        }
        for (port, look_ups) in by_port.into_iter().filter(|(_, it)| !it.is_empty()) {
            self.ask(port, look_ups).await;
        }
    }

    fn unsettled(&self, sites: &[&Site]) -> Vec<Site> {
        let mut edits = HashMap::new();
        let mut is_settled = |site: &Site| {
            let Some(place) = self.places.get(site) else { return false };
            if let Some(retry_at) = place.retry_at {
                return Instant::now() < retry_at;
            }
            place.source.as_ref().filter(|source| !source.library).is_none_or(|source| {
                let file = source.file_name.as_str();
                *edits.entry(file).or_insert_with(|| edited(file)) == place.file_edited
            })
        };
        let distinct: HashSet<&Site> = sites.iter().copied().collect();
        distinct.into_iter().filter(|site| !is_settled(site)).cloned().collect()
    }

    async fn metro(&mut self, url: &str) -> Outcome<(u16, Metro)> {
        let port = local_port(url)?;
        if let Some(metro) = self.metros.get(&port) {
            return Ok((port, metro.clone()));
        }
        let metro = Metro::on_port(port).await?;
        if let Some(project) = &metro.project {
            self.workspace.add_project(project);
        }
        self.metros.insert(port, metro.clone());
        Ok((port, metro))
    }

    async fn bundle(&mut self, metro: &Metro, url: &str) -> Outcome<&mut Bundle> {
        let bundle = match self.bundles.remove(url) {
            Some(bundle) => bundle,
            None => {
                let project = metro.project.as_deref().or(self.workspace.project());
                let project = project.unwrap_or(Path::new("/")).to_owned();
                let chunk = self.chunks.iter().find(|(chunk, _)| chunk == url);
                Bundle::record(metro, url, project, chunk.map_or(self.started, |it| it.1)).await?
            }
        };
        Ok(self.bundles.entry(url.to_owned()).or_insert(bundle))
    }

    /// The lazy bundle that makes an element at exactly this position, if they all agree on what.
    async fn chunk_of(&mut self, frame: &BundleFrame) -> Option<String> {
        let mut found: Option<(String, String)> = None;
        for (url, _) in self.chunks.clone() {
            let Ok((_, metro)) = self.metro(&url).await else { continue };
            let Ok(Bundle { loaded, .. }) = self.bundle(&metro, &url).await else { continue };
            if loaded.makes_element_at(frame.line_number, frame.column) {
                let module = &loaded.modules[loaded.module_at(frame.line_number)?].name;
                if found.get_or_insert((url, module.clone())).1 != *module {
                    return None;
                }
            }
        }
        found.map(|(url, _)| url)
    }

    async fn look_ups(&mut self, metro: &Metro, url: &str, sites: Vec<Site>) -> Vec<LookUp> {
        let look_up = |site: Site, line_number, trust| {
            let frame = BundleFrame { file: url.to_owned(), line_number, ..site.frame.clone() };
            LookUp { site, frame, trust }
        };
        let (started, refreshed) = (self.started, self.refreshed);
        let bundle = if is_hot(url) { None } else { self.bundle(metro, url).await.ok() };
        let Some(bundle) = bundle.filter(|bundle| !bundle.loaded.modules.is_empty()) else {
            // With no layout, any update may have moved a line of a bundle that has many modules.
            let is_unmoved = is_hot(url) || refreshed == started;
            let as_it_is = |site: Site| {
                let trust = if is_unmoved { Trust::Until(site.arrived) } else { Trust::Doubtful };
                let line = site.frame.line_number;
                look_up(site, line, trust)
            };
            return sites.into_iter().map(as_it_is).collect();
        };
        if let Err(problem) = bundle.catch_up(metro, refreshed).await {
            sites.into_iter().for_each(|site| self.fail(site, &problem, true));
            return Vec::new();
        }
        let (mut look_ups, mut lost) = (Vec::new(), Vec::new());
        for site in sites {
            let (line, module, exact) = match bundle.carry(site.frame.line_number) {
                Carried::Exact(line, module) => (line, module.to_owned(), true),
                Carried::Near(line, module) => (line, module.to_owned(), false),
                Carried::Lost => {
                    lost.push(site);
                    continue;
                }
            };
            look_ups.push(look_up(site, line, Trust::Carried { module, exact }));
        }
        lost.into_iter().for_each(|site| self.fail(site, EDITED_UNSEEN, false));
        look_ups
    }

    async fn ask(&mut self, port: u16, look_ups: Vec<LookUp>) {
        let frames: Vec<_> = look_ups.iter().map(|look_up| look_up.frame.clone()).collect();
        let symbols = match self.metros[&port].symbolicate(&frames).await {
            Ok(symbols) => symbols,
            Err(problem) => {
                return look_ups.into_iter().for_each(|it| self.fail(it.site, &problem, true));
            }
        };
        let outdated = self.bundles.iter().filter(|(_, bundle)| bundle.is_behind());
        let outdated: HashSet<String> = outdated.map(|(url, _)| url.clone()).collect();
        for (LookUp { site, frame, trust }, symbol) in look_ups.into_iter().zip(symbols) {
            let Some(source) = source_of(symbol) else {
                self.fail(site, UNPLACED, false);
                continue;
            };
            let exact = match trust {
                Trust::Carried { module, exact } => {
                    let is_astray = !is_in_module(&source, &module);
                    let problem = self.places.get(&site).and_then(|it| it.problem.as_deref());
                    // An edit during the request, or a restart, has changed Metro's bundle. If it
                    // says the same of a fresh layout, the fault is in its map.
                    if outdated.contains(&frame.file) || (is_astray && problem != Some(CHANGED)) {
                        self.bundles.get_mut(&frame.file).map(Bundle::distrust);
                        self.fail(site, CHANGED, true);
                        continue;
                    }
                    if is_astray && !source.library {
                        self.fail(site, UNPLACED, false);
                        continue;
                    }
                    exact
                }
                Trust::Until(time) => source.library || edited(&source.file_name) <= Some(time),
                Trust::Doubtful => false,
            };
            self.settle(site, source, exact);
        }
    }

    fn settle(&mut self, site: Site, found: Source, exact: bool) {
        let earlier = self.places.remove(&site).and_then(|place| place.source);
        // The line that it once had is a better guess than a look-up in changed code.
        let source = Source { stale: !exact, ..earlier.filter(|_| !exact).unwrap_or(found) };
        if !source.library {
            self.workspace.add_bundled_file(Path::new(&source.file_name));
        }
        let file_edited = edited(&source.file_name);
        self.places.insert(site, Place { source: Some(source), file_edited, ..Place::default() });
    }

    fn fail(&mut self, site: Site, problem: &str, retry: bool) {
        let place = self.places.entry(site).or_default();
        if let Some(source) = &mut place.source {
            source.stale = true;
            place.file_edited = edited(&source.file_name);
        }
        place.problem = Some(problem.to_owned());
        place.retry_at = retry.then(|| Instant::now() + RETRY);
    }
}

/// A module that Fast Refresh delivered, which Metro maps on its own.
fn is_hot(url: &str) -> bool {
    url.contains("shallow=true")
}

fn source_of(symbol: Symbol) -> Option<Source> {
    let file = symbol.file.filter(|file| !file.contains("://") && !file.is_empty())?;
    Some(Source {
        library: is_library(&file) || !file.starts_with('/') || symbol.collapse == Some(true),
        file_name: file.replace('\0', ""),
        line0_based: symbol.line_number?.checked_sub(1)?,
        column0_based: symbol.column.unwrap_or(0),
        stale: false,
    })
}

fn is_in_module(source: &Source, module: &str) -> bool {
    let both_library = source.library && (module.is_empty() || is_library(module));
    both_library || source.file_name.ends_with(module.trim_start_matches("../"))
}

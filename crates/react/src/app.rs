//! One app, by whichever link: asks the inspector, and finds the source of the stacks in its reply.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use sim_device::Platform;
use sim_model::component::{Source, Via};
use sim_model::{Error, LogEntry, Result};
use tokio::task::JoinHandle;

use crate::link::Link;
use crate::protocol::{Owner, Query, Reply, Request, Row, Work};
use crate::source::locator::{Locator, Site};
use crate::source::syntax::tag_at;
use crate::{Workspace, parse_stack};

const ANSWER_LIMIT: Duration = Duration::from_secs(6);
const CANDIDATE_FRAMES: usize = 12;
/// What the inspector calls a component that has no name.
const ANONYMOUS: &str = "Anonymous";
const UNRECORDED: &str = "React recorded no call site for some elements, as happens past 10,000 \
                          in one render. Their owners' lines still hold.";

/// What is known of the device that an app runs on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Whereabouts {
    pub platform: Option<Platform>,
    /// It bears the name of the device that found it.
    pub named: bool,
}

pub struct App {
    pub id: u64,
    pub via: Via,
    pub whereabouts: Whereabouts,
    /// Set by one who tired of waiting, and cleared by the app's next answer.
    pub silent: AtomicBool,
    link: Arc<dyn Link>,
    workspace: Arc<Workspace>,
    run_id: Mutex<String>,
    run: tokio::sync::Mutex<Run>,
}

/// Everything that a reload makes void.
struct Run {
    stacks: Vec<Vec<Site>>,
    locator: Locator,
}

/// Where one stack leads.
#[derive(Debug, Default)]
pub struct Trace {
    /// The JSX: the first frame in the user's code, else the first.
    pub call_site: Option<Source>,
    /// The last frame, which is in the function of the component that was rendering.
    pub function: Option<Source>,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub rows: Vec<Row>,
    pub owners: Vec<Owner>,
    pub traces: HashMap<usize, Trace>,
    /// Why lines are missing.
    notes: BTreeSet<String>,
    /// Asking again later may find more lines.
    pub may_improve: bool,
}

impl Answer {
    pub fn call_site(&self, stack: Option<usize>) -> Option<&Source> {
        self.traces.get(&stack?)?.call_site.as_ref()
    }

    /// Why any of these stacks has no line.
    pub fn notes_on(&self, mut stacks: impl Iterator<Item = Option<usize>>) -> Vec<String> {
        if self.notes.is_empty() && stacks.any(|stack| stack.is_none()) {
            return vec![UNRECORDED.into()];
        }
        self.notes.iter().cloned().collect()
    }

    pub fn own_call_site(&self, stack: Option<usize>) -> Option<&Source> {
        self.call_site(stack).filter(|source| !source.library)
    }

    /// Of the stacks from an element out to its supplier, the user's outermost call site, unless
    /// that is also the nearest.
    pub fn used_at(&self, stacks: impl Iterator<Item = Option<usize>>) -> Option<Source> {
        let mut own = stacks.filter_map(|stack| self.own_call_site(stack));
        let nearest = own.next()?;
        own.last().filter(|outermost| outermost.brief() != nearest.brief()).cloned()
    }

    /// A component such as `memo(() => …)` has no name while it runs, so it takes that of its tag.
    fn with_names_from_tags(mut self, workspace: &Workspace) -> Self {
        let rows = self.rows.iter_mut().map(|row| (&mut row.name, row.stack));
        let owners = self.owners.iter_mut().map(|owner| (&mut owner.name, owner.stack));
        let mut files = HashMap::new();
        for (name, stack) in rows.chain(owners).filter(|(name, _)| name.as_str() == ANONYMOUS) {
            let site = stack.and_then(|stack| self.traces.get(&stack)?.call_site.as_ref());
            let Some(site) = site.filter(|site| !site.library && !site.stale) else { continue };
            let read = || workspace.lines(&site.file_name).unwrap_or_default();
            let lines = files.entry(&site.file_name).or_insert_with(read);
            if let Some(tag) = tag_at(lines, site.line0_based, site.column0_based) {
                *name = tag;
            }
        }
        self
    }
}

impl App {
    pub fn new(
        id: u64,
        via: Via,
        whereabouts: Whereabouts,
        link: Arc<dyn Link>,
        workspace: Arc<Workspace>,
    ) -> Arc<Self> {
        let locator = Locator::new(workspace.clone(), SystemTime::now());
        let run = Run { stacks: Vec::new(), locator }.into();
        let (silent, run_id) = Default::default();
        Arc::new(Self { id, via, whereabouts, silent, link, workspace, run_id, run })
    }

    pub fn is_open(&self) -> bool {
        self.link.is_open()
    }

    pub fn is_busy(&self) -> bool {
        self.run.try_lock().is_err()
    }

    /// Empty until it has answered once.
    pub fn run_id(&self) -> String {
        self.run_id.lock().clone()
    }

    /// The work goes on if the caller leaves, so that a slow first look-up is made only once.
    pub fn start_asking(self: &Arc<Self>, query: Query) -> JoinHandle<Result<Answer>> {
        let app = self.clone();
        tokio::spawn(async move {
            let mut run = app.run.lock().await;
            let answer = match app.exchange(&mut run, query).await {
                Ok(reply) => run.answer(reply, app.via).await,
                Err(error) => return Err(error),
            };
            app.silent.store(false, Ordering::Relaxed);
            answer.map(|answer| answer.with_names_from_tags(&app.workspace))
        })
    }

    pub async fn ask(self: &Arc<Self>, query: Query) -> Result<Answer> {
        self.start_asking(query).await.map_err(|cause| {
            Error::failed(format!("the inspector stopped: {cause}"), "Try again.")
        })?
    }

    /// Does not queue behind a look-up of lines.
    pub async fn work_within(&self, within: Duration) -> Option<Work> {
        let request = serde_json::json!({ "type": "work", "within": within.as_millis() as u64 });
        serde_json::from_str(&self.link.ask(&request.to_string()).await.ok()?).ok()
    }

    /// Gives each entry the nearest line of the user's code in its stack.
    pub async fn locate(&self, entries: &mut [LogEntry]) {
        let mut run = self.run.lock().await;
        if self.exchange(&mut run, Query::Status).await.is_err() {
            return;
        }
        let locator = &mut run.locator;
        let sites_of = |entry: &LogEntry| {
            let logged = UNIX_EPOCH + Duration::from_millis(entry.time_ms + 1);
            // Hot code that ran before the last update is of an unknown version.
            let refreshed =
                if logged < locator.refreshed { locator.started } else { locator.refreshed };
            let frames = entry.stack.iter().filter(|_| logged >= locator.started);
            frames.take(CANDIDATE_FRAMES).map(|it| locator.site(it.clone(), refreshed)).collect()
        };
        let stacks: Vec<Vec<Site>> = entries.iter().map(sites_of).collect();
        locator.locate(&stacks.iter().flatten().collect::<Vec<_>>()).await;
        for (entry, sites) in entries.iter_mut().zip(&stacks) {
            entry.source = trace(locator, sites).call_site.filter(|source| !source.library);
        }
    }

    async fn exchange(&self, run: &mut Run, query: Query) -> Result<Reply> {
        let run_id = self.run_id();
        let request = Request { query, run: &run_id, known: run.stacks.len() };
        let request = serde_json::json!(request).to_string();
        let json =
            tokio::time::timeout(ANSWER_LIMIT, self.link.ask(&request)).await.map_err(|_| {
                Error::timeout(
                    format!("the app did not answer within {} s", ANSWER_LIMIT.as_secs()),
                    "Bring it to the front, and resume it if it is paused in a debugger.",
                )
            })??;
        let mut reply = Reply::parse(&json)?;
        if reply.run != run_id {
            let started = SystemTime::now().checked_sub(age(reply.age)).unwrap_or(UNIX_EPOCH);
            *run =
                Run { stacks: Vec::new(), locator: Locator::new(self.workspace.clone(), started) };
            self.run_id.lock().clone_from(&reply.run);
        }
        run.absorb(&mut reply);
        Ok(reply)
    }
}

impl Run {
    fn absorb(&mut self, reply: &mut Reply) {
        let started = self.locator.started;
        self.locator.refreshed = started + age(reply.refreshed);
        self.locator.chunks =
            reply.chunks.drain(..).map(|(url, at)| (url, started + age(at))).collect();
        self.stacks.truncate(reply.first_stack);
        for (text, at) in reply.stacks.drain(..) {
            let frames = parse_stack(&text).into_iter().take(CANDIDATE_FRAMES);
            self.stacks.push(frames.map(|it| self.locator.site(it, started + age(at))).collect());
        }
    }

    async fn answer(&mut self, reply: Reply, via: Via) -> Result<Answer> {
        if !reply.react.mounted {
            return Err(nothing_mounted(via));
        }
        let of_owners = reply.owners.iter().flat_map(|owner| [owner.stack, owner.rendered]);
        let used = reply.rows.iter().map(|row| row.stack).chain(of_owners).flatten();
        let used: BTreeSet<usize> = used.filter(|stack| *stack < self.stacks.len()).collect();
        let sites: Vec<&Site> = used.iter().flat_map(|stack| &self.stacks[*stack]).collect();
        self.locator.locate(&sites).await;

        let problems = sites.iter().filter_map(|site| self.locator.place(site)?.problem.clone());
        let mut notes: BTreeSet<String> = problems.collect();
        if !reply.react.records_stacks {
            let react = reply.react.version.map_or("React".into(), |it| format!("React {it}"));
            notes.insert(format!(
                "This build of {react} does not record where elements are made. Source lines need \
                 a development build of React 19.1 or newer (React Native 0.80, Expo SDK 54)."
            ));
        }
        let may_improve =
            sites.iter().filter_map(|it| self.locator.place(it)).any(|it| it.retry_at.is_some());
        let traces = used.iter().map(|it| (*it, trace(&self.locator, &self.stacks[*it]))).collect();
        Ok(Answer { rows: reply.rows, owners: reply.owners, traces, notes, may_improve })
    }
}

fn trace(locator: &Locator, sites: &[Site]) -> Trace {
    let source = |site: &Site| locator.place(site)?.source.as_ref();
    // A frame that could not be placed may be the user's own, so none below it can stand in.
    let own = sites.iter().map_while(source).find(|source| !source.library);
    Trace {
        call_site: own.or_else(|| source(sites.first()?)).cloned(),
        function: sites.last().and_then(source).cloned(),
    }
}

/// An app's clock is outside input, so nonsense becomes zero rather than an overflow.
fn age(milliseconds: f64) -> Duration {
    const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default().min(LONGEST)
}

fn nothing_mounted(via: Via) -> Error {
    match via {
        Via::Page => Error::unsupported(
            "this page shows no React app",
            "Open an Expo app from its Metro, as in `--device web:http://localhost:8081`.",
        ),
        Via::Proxy | Via::Bridge => Error::unsupported(
            "the app has not rendered anything with React",
            "Wait for it to load, or fix the error that it shows.",
        ),
    }
}

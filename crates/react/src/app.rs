//! One app, by whichever link: asks the inspector, and finds the source of the stacks in its reply.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use sim_device::Platform;
use sim_model::component::{BundleFrame, Source, Via};
use sim_model::{Error, Result};
use sim_runtime::parse_stack;
use tokio::task::JoinHandle;

use crate::Workspace;
use crate::explain::protocol::Account;
use crate::link::Link;
use crate::located::{LocatedReply, StackSources};
use crate::protocol::{Command, Query, Reply, Request, Work};
use crate::source::symbolicator::{Site, Symbolicator};

const ANSWER_LIMIT: Duration = Duration::from_secs(6);
const CANDIDATE_FRAMES: usize = 24;

/// What is known of the device that an app runs on.
#[derive(Debug, Clone, Copy, Default)]
pub struct DeviceHint {
    pub platform: Option<Platform>,
    /// It bears the name of the device that found it.
    pub named: bool,
}

pub struct App {
    pub id: u64,
    pub via: Via,
    pub device_hint: DeviceHint,
    /// Set when a caller stops waiting, and cleared by the app's next answer.
    pub unresponsive: AtomicBool,
    link: Arc<dyn Link>,
    workspace: Arc<Workspace>,
    run_id: Mutex<String>,
    run: tokio::sync::Mutex<Run>,
}

/// Everything that a reload makes void.
struct Run {
    stacks: Vec<Vec<Site>>,
    symbolicator: Symbolicator,
}

impl App {
    pub fn new(
        id: u64,
        via: Via,
        device_hint: DeviceHint,
        link: Arc<dyn Link>,
        workspace: Arc<Workspace>,
    ) -> Arc<Self> {
        let symbolicator = Symbolicator::new(workspace.clone(), SystemTime::now());
        let run = Run { stacks: Vec::new(), symbolicator }.into();
        let (unresponsive, run_id) = Default::default();
        Arc::new(Self { id, via, device_hint, unresponsive, link, workspace, run_id, run })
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
    pub fn start_asking(self: &Arc<Self>, query: Query) -> JoinHandle<Result<LocatedReply>> {
        let app = self.clone();
        tokio::spawn(async move {
            let mut run = app.run.lock().await;
            let answer = match app.exchange(&mut run, query).await {
                Ok(reply) => run.answer(reply, app.via).await,
                Err(error) => return Err(error),
            };
            app.unresponsive.store(false, Ordering::Relaxed);
            answer.map(|answer| answer.with_names_from_tags(&app.workspace))
        })
    }

    pub async fn ask(self: &Arc<Self>, query: Query) -> Result<LocatedReply> {
        self.start_asking(query).await.map_err(|cause| {
            Error::failed(format!("the inspector stopped: {cause}"), "Try again.")
        })?
    }

    /// Does not queue behind a look-up of lines, and has no time limit.
    pub async fn command<T: DeserializeOwned>(&self, command: &Command) -> Result<T> {
        serde_json::from_str(&self.link.ask(&command.to_json()).await?).map_err(|cause| {
            Error::failed(format!("the app's answer could not be read: {cause}"), "Reload the app.")
        })
    }

    pub async fn work_within(&self, within: Duration) -> Option<Work> {
        self.command(&Command::Work { within: within.as_millis() as u64 }).await.ok()
    }

    /// See [`crate::React::sources_of`].
    pub async fn locate(&self, calls: &[(u64, Vec<BundleFrame>)]) -> Result<Vec<Option<Source>>> {
        let mut run = self.run.lock().await;
        self.exchange(&mut run, Query::Status).await?;
        let symbolicator = &mut run.symbolicator;
        let sites_of = |(time_ms, stack): &(u64, Vec<BundleFrame>)| {
            let made = UNIX_EPOCH + Duration::from_millis(time_ms + 1);
            // Hot code that ran before the last update is of an unknown version.
            let refreshed = if made < symbolicator.refreshed {
                symbolicator.started
            } else {
                symbolicator.refreshed
            };
            let frames = stack.iter().filter(|_| made >= symbolicator.started);
            frames.map(|it| symbolicator.site(it.clone(), refreshed)).collect()
        };
        let stacks: Vec<Vec<Site>> = calls.iter().map(sites_of).collect();
        symbolicator.locate(&stacks.iter().flatten().collect::<Vec<_>>()).await;
        let own =
            |sites: &Vec<_>| sources_of(symbolicator, sites).call_site.filter(|it| !it.library);
        Ok(stacks.iter().map(own).collect())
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
            *run = Run {
                stacks: Vec::new(),
                symbolicator: Symbolicator::new(self.workspace.clone(), started),
            };
            self.run_id.lock().clone_from(&reply.run);
        }
        run.absorb(&mut reply);
        Ok(reply)
    }
}

impl Run {
    fn absorb(&mut self, reply: &mut Reply) {
        let started = self.symbolicator.started;
        self.symbolicator.refreshed = started + age(reply.refreshed);
        self.symbolicator.chunks =
            reply.chunks.drain(..).map(|(url, at)| (url, started + age(at))).collect();
        self.stacks.truncate(reply.first_stack);
        for (text, at) in reply.stacks.drain(..) {
            let frames = parse_stack(&text).into_iter().take(CANDIDATE_FRAMES);
            self.stacks
                .push(frames.map(|it| self.symbolicator.site(it, started + age(at))).collect());
        }
    }

    async fn answer(&mut self, reply: Reply, via: Via) -> Result<LocatedReply> {
        if !reply.react.mounted {
            return Err(nothing_mounted(via));
        }
        let of_owners = reply.owners.iter().flat_map(|owner| [owner.stack, owner.rendered]);
        let usages = reply.rows.iter().filter_map(|row| Some(&row.details.as_ref()?.usage));
        let declarations = usages.chain([&reply.usage]).flat_map(|usage| &usage.declarations);
        let used = reply.rows.iter().map(|row| row.stack).chain(of_owners).flatten();
        let used = used.chain(declarations.map(|(_, stack)| *stack));
        let account = reply.account.iter().filter(|_| reply.react.records_stacks);
        let used = used.chain(account.flat_map(Account::stacks));
        let used: BTreeSet<usize> = used.filter(|stack| *stack < self.stacks.len()).collect();
        let sites: Vec<&Site> = used.iter().flat_map(|stack| &self.stacks[*stack]).collect();
        self.symbolicator.locate(&sites).await;

        let problems =
            sites.iter().filter_map(|site| self.symbolicator.place(site)?.problem.clone());
        let mut notes: BTreeSet<String> = problems.collect();
        if !reply.react.records_stacks {
            let react = reply.react.version.map_or("React".into(), |it| format!("React {it}"));
            notes.insert(format!(
                "This build of {react} does not record where elements are made. Source lines need \
                 a development build of React 19.1 or newer (React Native 0.80, Expo SDK 54)."
            ));
        }
        let may_improve = sites
            .iter()
            .filter_map(|it| self.symbolicator.place(it))
            .any(|it| it.retry_at.is_some());
        let sources = used
            .iter()
            .map(|it| (*it, sources_of(&self.symbolicator, &self.stacks[*it])))
            .collect();
        let records_stacks = reply.react.records_stacks;
        let Reply { sheets, rows, owners, usage, route, account, started, age, .. } = reply;
        Ok(LocatedReply {
            sheets,
            rows,
            owners,
            usage,
            route,
            account,
            started,
            age,
            records_stacks,
            sources,
            notes,
            may_improve,
        })
    }
}

fn sources_of(symbolicator: &Symbolicator, sites: &[Site]) -> StackSources {
    let source = |site: &Site| symbolicator.place(site)?.source.as_ref();
    // A frame that could not be placed may be the user's own, so none below it can stand in.
    let own = sites.iter().map_while(source).find(|source| !source.library);
    StackSources {
        call_site: own.or_else(|| source(sites.first()?)).cloned(),
        function: sites.last().and_then(source).cloned(),
        library_frames: sites.iter().map_while(source).take_while(|source| source.library).count(),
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

//! A run's report files. They are rewritten as each flow ends, so a run that is killed leaves the
//! flows that had finished, and an error that says it did not.

use std::path::{Path, PathBuf};
use std::time::Instant;

use parking_lot::Mutex;
use sim_flow::outcome::FlowOutcome;
use sim_flow::report::{Format, ReportFile};
use sim_flow::{Flow, Progress, Watcher};
use sim_model::{Error, Result};

use super::progress::Terminal;
use crate::print;

pub struct Reports {
    files: Vec<ReportFile>,
    started: Instant,
    /// The flows that have finished, then the error.
    so_far: Mutex<Vec<FlowOutcome>>,
}

impl Reports {
    /// A report that cannot be written is found out now, before any flow has run.
    pub fn begin(junit: Option<PathBuf>, folder: Option<&Path>, flows: &Path) -> Result<Self> {
        let junit = junit.map(|path| ReportFile { format: Format::Junit, path });
        let page =
            folder.map(|it| ReportFile { format: Format::Html, path: it.join("index.html") });
        let files: Vec<_> = junit.into_iter().chain(page).collect();
        files.iter().try_for_each(ReportFile::check)?;
        let unfinished = Error::failed("the run did not finish", "Run it again.");
        let so_far = Mutex::new(vec![FlowOutcome::of_error(flows, unfinished)]);
        let reports = Self { files, started: Instant::now(), so_far };
        reports.write_so_far()?;
        Ok(reports)
    }

    /// One report that cannot be written does not cost the other.
    pub fn finish(&self, outcomes: &[FlowOutcome]) -> Result<()> {
        let write = |file: &ReportFile| {
            let written = file.write(outcomes, self.started.elapsed());
            written.map(|()| print::line(format_args!("wrote {}", file.path.display())))
        };
        self.files.iter().map(write).fold(Ok(()), Result::and)
    }

    fn add(&self, outcome: &FlowOutcome) -> Result<()> {
        let mut outcome = outcome.clone();
        // With every step's picture, each rewrite of a long suite would take seconds.
        outcome.steps.iter_mut().for_each(|step| step.picture = None);
        let mut so_far = self.so_far.lock();
        let last = so_far.len() - 1;
        so_far.insert(last, outcome);
        drop(so_far);
        self.write_so_far()
    }

    fn write_so_far(&self) -> Result<()> {
        let so_far = self.so_far.lock();
        let mut files = self.files.iter().filter(|file| !file.is_stream());
        files.try_for_each(|file| file.write(&so_far, self.started.elapsed()))
    }
}

/// Has a flow in the reports before the terminal says that it ended.
pub struct Reporter<'a> {
    pub reports: &'a Reports,
    pub terminal: Terminal,
}

impl Watcher for Reporter<'_> {
    fn flow_started(&self, worker: usize, flow: &Flow) {
        self.terminal.flow_started(worker, flow);
    }

    fn step(&self, worker: usize, progress: Progress) {
        self.terminal.step(worker, progress);
    }

    fn flow_finished(&self, worker: usize, outcome: &FlowOutcome) {
        // The run goes on, and fails at its end if the report still cannot be written.
        if let Err(problem) = self.reports.add(outcome) {
            tracing::warn!("{}", problem.message);
        }
        self.terminal.flow_finished(worker, outcome);
    }
}

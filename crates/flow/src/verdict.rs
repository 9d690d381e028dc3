//! A finished flow as the `flow` action's reply, or as its error.

use sim_engine::Reply;
use sim_model::{Error, Result, text};

use crate::outcome::{FlowOutcome, Status, brief_duration};
use crate::output::{FlowOutput, FlowStep, PassedFlow};
use crate::project::Project;

/// An agent pays for each line, and can ask for the rest.
const SHOWN_LOGS: usize = 60;
const SHOWN_REQUESTS: usize = 10;

fn latest(kind: &str, lines: &[String], most: usize) -> Vec<String> {
    let left_out = lines.len().saturating_sub(most);
    let lead = (left_out > 0).then(|| format!("({left_out} earlier ones left out)"));
    lead.iter().chain(&lines[left_out..]).map(|line| format!("{kind}: {line}")).collect()
}

pub(crate) fn verdict(outcome: FlowOutcome, project: &Project) -> Result<Reply<FlowOutput>> {
    let warnings: Vec<_> = outcome.warning_lines().collect();
    if let Some(mut failure) = outcome.failure {
        if let Some(folder) = project.folder()
            && let Ok(relative) = failure.location.file.strip_prefix(folder)
        {
            failure.location.file = relative.into();
        }
        let screen = failure
            .snapshot
            .iter()
            .flat_map(|screen| screen.lines())
            .map(|line| format!("screen: {line}"));
        let evidence = screen
            .chain(latest("request", &failure.requests, SHOWN_REQUESTS))
            .chain(latest("log", &failure.logs, SHOWN_LOGS));
        let input_sent = outcome.steps.len() > 1 || failure.error.input_sent;
        return Err(Error { message: failure.headline(), input_sent, ..failure.error.clone() }
            .with_evidence(warnings.into_iter().chain(evidence)));
    }
    let (name, count) = (text::quote(&outcome.name), outcome.steps.len() + outcome.unlisted_steps);
    let mut lines =
        vec![format!("flow {name} passed: {count} steps in {}", brief_duration(outcome.duration))];
    let warned = outcome.steps.iter().filter(|step| step.status == Status::Warned);
    lines.extend(warned.filter_map(|step| {
        Some(format!("warning: {}: {}", step.title, step.error.as_ref()?.message))
    }));
    lines.extend(warnings);
    let steps = outcome.steps.iter().map(|step| FlowStep {
        title: step.title.clone(),
        depth: step.depth,
        line: step.location.at.line,
        status: step.status,
        duration_ms: step.duration.as_millis() as u64,
        notes: step.notes.clone(),
        code: step.error.as_ref().map(|error| error.code),
        error: step.error.as_ref().map(|error| error.message.clone()),
    });
    let (steps, duration_ms) = (steps.collect(), outcome.duration.as_millis() as u64);
    let FlowOutcome { name, warnings, .. } = outcome;
    let passed = PassedFlow { passed: true, name, duration_ms, steps, warnings };
    Ok(Reply::text(lines.join("\n"), FlowOutput::Passed(passed)))
}

//! QuickJS on a thread of its own, so that a busy script never stalls the devices. The thread ends
//! with the last scope of its run.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rquickjs::function::{Constructor, Rest};
use rquickjs::{CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Runtime, Value};
use sim_model::{Error, Result};
use tokio::sync::oneshot;

use super::syntax::thrown;

const MEMORY_BYTES: usize = 64 << 20;
const SCRIPT_STACK_BYTES: usize = 1 << 20;
const THREAD_STACK_BYTES: usize = 8 << 20;
const CONSOLE_LINES: usize = 200;
const CONSOLE_LINE_CHARACTERS: usize = 2_000;
const RESERVED: &[&str] = &["output", "maestro", "console", "json", "relativePoint"];

pub struct Request {
    /// The script's path; `None` for an expression, whose value is wanted.
    pub file: Option<String>,
    pub code: Arc<str>,
    pub variables: Arc<BTreeMap<String, String>>,
    pub copied_text: Option<String>,
    pub reply: oneshot::Sender<Result<String>>,
}

type Console = Arc<Mutex<Vec<String>>>;

/// If the interpreter cannot start, requests are dropped unanswered.
pub fn start(platform: &'static str, limit: Duration, console: Console) -> mpsc::Sender<Request> {
    let (sender, requests) = mpsc::channel();
    let thread = std::thread::Builder::new().name("flow-script".into());
    let serve = move || serve(&requests, platform, limit, console);
    let _ = thread.stack_size(THREAD_STACK_BYTES).spawn(serve);
    sender
}

fn serve(
    requests: &mpsc::Receiver<Request>,
    platform: &str,
    limit: Duration,
    console: Console,
) -> rquickjs::Result<()> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(SCRIPT_STACK_BYTES);
    let deadline = Rc::new(Cell::new(Instant::now() + limit));
    let watched = deadline.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > watched.get())));
    Context::full(&runtime)?.with(|ctx| {
        let eval: Function = ctx.globals().get("eval")?;
        let maestro = install_globals(&ctx, platform, console)?;
        let mut bound = Arc::default();
        for request in requests {
            deadline.set(Instant::now() + limit);
            let outcome = bind(&ctx, &mut bound, &request.variables)
                .and_then(|()| maestro.set("copiedText", request.copied_text.as_deref()))
                // Strict, indirect `eval` keeps declarations local and gives the last value.
                .and_then(|()| {
                    eval.call::<_, Value>((format!("'use strict';void 0;{}", request.code),))
                })
                .and_then(|value| {
                    ctx.drain_jobs().map_err(|_| rquickjs::Error::Exception)?;
                    Ok(value)
                })
                .and_then(|value| match request.file {
                    Some(_) => Ok(String::new()),
                    None => value.get::<Coerced<String>>().map(|text| text.0),
                })
                .map_err(|error| {
                    let overran = (Instant::now() > deadline.get()).then_some(limit);
                    explain(&request, CaughtError::from_error(&ctx, error), overran)
                });
            let _ = request.reply.send(outcome);
        }
        Ok(())
    })
}

fn bind(
    ctx: &Ctx,
    bound: &mut Arc<BTreeMap<String, String>>,
    wanted: &Arc<BTreeMap<String, String>>,
) -> rquickjs::Result<()> {
    let is_free = |name: &&String| !RESERVED.contains(&name.as_str());
    for name in std::mem::replace(bound, wanted.clone()).keys().filter(is_free) {
        ctx.globals().remove(name)?;
    }
    wanted.keys().filter(is_free).try_for_each(|name| ctx.globals().set(name, &wanted[name]))
}

/// Returns the `maestro` object.
fn install_globals<'js>(
    ctx: &Ctx<'js>,
    platform: &str,
    lines: Console,
) -> rquickjs::Result<Object<'js>> {
    let globals = ctx.globals();
    let maestro = Object::new(ctx.clone())?;
    maestro.set("platform", platform)?;
    globals.set("maestro", maestro.clone())?;
    globals.set("output", Object::new(ctx.clone())?)?;
    globals.set("json", globals.get::<_, Object>("JSON")?.get::<_, Function>("parse")?)?;
    let point = |x: f64, y: f64| format!("{}%,{}%", (x * 100.0).ceil(), (y * 100.0).ceil());
    globals.set("relativePoint", Function::new(ctx.clone(), point)?)?;

    let log = Function::new(ctx.clone(), move |words: Rest<Coerced<String>>| {
        let words: Vec<_> = words.iter().map(|word| word.as_str()).collect();
        let mut lines = lines.lock();
        if lines.len() < CONSOLE_LINES {
            lines.push(words.join(" ").chars().take(CONSOLE_LINE_CHARACTERS).collect());
        }
    })?;
    let console = Object::new(ctx.clone())?;
    for level in ["log", "info", "debug", "warn", "error"] {
        console.set(level, log.clone())?;
    }
    globals.set("console", console)?;

    let proxy = |trap: &str, handler: Function<'js>| -> rquickjs::Result<Object<'js>> {
        let traps = Object::new(ctx.clone())?;
        traps.set(trap, handler)?;
        globals.get::<_, Constructor>("Proxy")?.construct((Object::new(ctx.clone())?, traps))
    };
    for name in ["http", "faker"] {
        let refuse = move |ctx: Ctx<'js>| -> rquickjs::Result<()> {
            let advice = "prepare the data before the run, and pass it with -e";
            Err(Exception::throw_message(
                &ctx,
                &format!("Maestro's `{name}` is not supported; {advice}"),
            ))
        };
        globals.set(name, proxy("get", Function::new(ctx.clone(), refuse)?)?)?;
    }
    // Real flows rely on a variable that was never set being `undefined`, not an error.
    globals.set_prototype(Some(&proxy("has", Function::new(ctx.clone(), || true)?)?))?;
    Ok(maestro)
}

fn explain(request: &Request, error: CaughtError, overran: Option<Duration>) -> Error {
    let error = thrown(&error);
    let subject = match &request.file {
        Some(file) => format!("{file}:{}", error.line),
        None => crate::problem::quoted(&format!("${{{}}}", request.code)),
    };
    if let Some(limit) = overran {
        let message = format!("{subject} ran for more than {} s", limit.as_secs_f64());
        return Error::invalid(message, "Look for an endless loop; to wait, use `sleep`.");
    }
    // With no memory left even for the error, QuickJS throws `null`.
    if error.message.contains("out of memory") || error.message == "null" {
        let message = format!("{subject} needs more than {} MiB of memory", MEMORY_BYTES >> 20);
        return Error::invalid(message, "Keep less data in the script and in `output`.");
    }
    Error::invalid(
        format!("{subject} threw: {}", error.message),
        "Mend the script or its variables.",
    )
}

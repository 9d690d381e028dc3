//! Finds syntax errors by compiling. Nothing is run.

use rquickjs::{CaughtError, Coerced, Context, Module, Runtime};

const MEMORY_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 512 << 10;

pub struct Thrown {
    pub message: String,
    pub line: usize,
}

pub fn syntax_error(code: &str) -> Option<Thrown> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    // Most expressions are one variable, which is not worth starting a compiler for.
    if code.trim().split('.').all(is_name) {
        return None;
    }
    let runtime = Runtime::new().ok()?;
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    type Compiler =
        (rquickjs::context::intrinsic::Eval, rquickjs::context::intrinsic::RegExpCompiler);
    Context::custom::<Compiler>(&runtime).ok()?.with(|ctx| {
        let error = Module::declare(ctx.clone(), "script", code).err()?;
        Some(thrown(&CaughtError::from_error(&ctx, error)))
    })
}

pub fn thrown(error: &CaughtError) -> Thrown {
    const LONGEST: usize = 1_000;
    let (message, stack) = match error {
        CaughtError::Exception(exception) => (exception.message(), exception.stack()),
        CaughtError::Value(value) => (value.get::<Coerced<String>>().ok().map(|text| text.0), None),
        CaughtError::Error(error) => (Some(error.to_string()), None),
    };
    // Frames read `at name (file:line:column)`, innermost first.
    let line = stack
        .iter()
        .flat_map(|stack| stack.lines())
        .find_map(|frame| frame.split(':').nth(1)?.trim_end_matches(')').parse().ok());
    let message = message.unwrap_or_default().replace(char::is_control, " ");
    Thrown { message: message.chars().take(LONGEST).collect(), line: line.unwrap_or(1) }
}

//! The ways in which a back end can do one thing, best first. A call falls through them, but never
//! past one that may have sent input.

use std::sync::Arc;

use sim_model::{Error, ErrorCode, Result};

/// One way of doing something. A back end extends this with a trait for each capability.
pub trait Provider: Send + Sync {
    /// Why it cannot be used at the moment, and what would let it. It is asked at every call.
    fn available(&self) -> Result<()> {
        Ok(())
    }
}

/// Never empty.
pub struct Providers<P: ?Sized>(Vec<Arc<P>>);

impl<P: ?Sized> Clone for Providers<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P: Provider + ?Sized> Providers<P> {
    pub fn new(best: Arc<P>) -> Self {
        Self(vec![best])
    }

    #[must_use]
    pub fn or(mut self, fallback: Arc<P>) -> Self {
        self.0.push(fallback);
        self
    }

    /// The one that is used when all is well.
    pub fn best(&self) -> &Arc<P> {
        &self.0[0]
    }

    /// Those that can be used at the moment, best first.
    pub fn available(&self) -> impl Iterator<Item = &Arc<P>> {
        self.0.iter().filter(|provider| provider.available().is_ok())
    }

    /// The first that can be used. Else why the best cannot, with the others' reasons as evidence.
    pub fn current(&self) -> Result<&Arc<P>> {
        let Err(mut reason) = self.best().available() else { return Ok(self.best()) };
        for provider in &self.0[1..] {
            match provider.available() {
                Ok(()) => return Ok(provider),
                Err(other) => reason = citing(reason, other),
            }
        }
        Err(reason)
    }

    /// Calls each available provider in turn until one succeeds. The error is that of the last one
    /// called, with the earlier ones' as evidence.
    ///
    /// It moves on after `failed` or `unsupported`, and after any error that left the provider
    /// unavailable. Other errors, such as a frozen app's `timeout`, would be the same by any route.
    pub async fn attempt<'a, T, F>(&'a self, call: impl Fn(&'a P) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let mut failure: Option<Error> = None;
        for provider in &self.0 {
            if provider.available().is_err() {
                continue;
            }
            let error = match call(provider).await {
                Ok(value) => return Ok(value),
                Err(error) => failure.into_iter().fold(error, citing),
            };
            let is_its_own = matches!(error.code, ErrorCode::Failed | ErrorCode::Unsupported)
                || provider.available().is_err();
            if error.input_sent || !is_its_own {
                return Err(error);
            }
            failure = Some(error);
        }
        match failure {
            Some(failure) => Err(failure),
            None => call(self.current()?).await,
        }
    }
}

fn citing(mut error: Error, other: Error) -> Error {
    for line in [other.message].into_iter().chain(other.evidence) {
        if line != error.message && !error.evidence.contains(&line) {
            error.evidence.push(line);
        }
    }
    error
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use futures::executor::block_on;

    use super::*;

    struct Tool {
        name: &'static str,
        absence: Mutex<Option<Error>>,
        failure: Option<Error>,
        dies_of_it: bool,
    }

    impl Provider for Tool {
        fn available(&self) -> Result<()> {
            self.absence.lock().unwrap().clone().map_or(Ok(()), Err)
        }
    }

    fn working(name: &'static str) -> Tool {
        Tool { name, absence: Mutex::default(), failure: None, dies_of_it: false }
    }

    fn failing(name: &'static str, code: ErrorCode) -> Tool {
        Tool { failure: Some(Error::new(code, format!("{name} broke"), "")), ..working(name) }
    }

    fn absent(name: &'static str) -> Tool {
        let absence = Error::unsupported(format!("no {name}"), format!("Install {name}."));
        Tool { absence: Mutex::new(Some(absence)), ..working(name) }
    }

    fn attempt(best: Tool, fallback: Tool) -> Result<&'static str> {
        let providers = Providers::new(Arc::new(best)).or(Arc::new(fallback));
        block_on(providers.attempt(async |tool| {
            if tool.dies_of_it {
                tool.absence.lock().unwrap().clone_from(&tool.failure);
            }
            tool.failure.clone().map_or(Ok(tool.name), Err)
        }))
    }

    #[test]
    fn the_first_that_works_answers() {
        assert_eq!(attempt(working("a"), working("b")), Ok("a"));
        assert_eq!(attempt(absent("a"), working("b")), Ok("b"));
        assert_eq!(attempt(failing("a", ErrorCode::Failed), working("b")), Ok("b"));
    }

    #[test]
    fn input_is_never_sent_by_a_second_route() {
        let sent = Error::failed("a broke", "").after_input();
        let best = Tool { failure: Some(sent.clone()), dies_of_it: true, ..working("a") };
        assert_eq!(attempt(best, working("b")), Err(sent));
    }

    #[test]
    fn a_timeout_moves_on_only_if_it_was_the_providers_end() {
        let slow = || failing("a", ErrorCode::Timeout);
        assert_eq!(attempt(slow(), working("b")).unwrap_err().code, ErrorCode::Timeout);
        assert_eq!(attempt(Tool { dies_of_it: true, ..slow() }, working("b")), Ok("b"));
    }

    #[test]
    fn the_last_failure_cites_the_earlier_ones() {
        let broken = |name| failing(name, ErrorCode::Failed);
        let error = attempt(broken("a"), broken("b")).unwrap_err();
        assert_eq!((error.message, error.evidence), ("b broke".into(), vec!["a broke".into()]));
        assert_eq!(attempt(broken("a"), absent("b")).unwrap_err().message, "a broke");
    }

    #[test]
    fn with_none_available_the_remedy_is_that_of_the_best() {
        let error = attempt(absent("a"), absent("b")).unwrap_err();
        assert_eq!((error.next_step, error.evidence), ("Install a.".into(), vec!["no b".into()]));
    }
}

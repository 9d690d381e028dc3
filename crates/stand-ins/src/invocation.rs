//! One call as a tool sees it: logged, then delayed, hung or crashed as the faults demand.

use std::io::{self, Read, Write};
use std::thread::sleep;
use std::time::Duration;

use crate::{Call, StandIns, World};

const NOISE: &str = "objc[1]: Class FBProcess is implemented in two frameworks.";
/// As a shell reports an abort.
const CRASHED: u8 = 134;

/// A failure, as an exit status and what goes to stderr.
#[derive(Debug)]
pub struct Exit {
    pub status: u8,
    pub message: String,
}

impl Exit {
    pub fn new(status: u8, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }
}

impl From<io::Error> for Exit {
    fn from(cause: io::Error) -> Self {
        Self::new(1, cause.to_string())
    }
}

pub type Outcome<T = ()> = Result<T, Exit>;

pub struct Invocation {
    pub stand_ins: StandIns,
    call: Call,
}

impl Invocation {
    /// Blocks while a fault says so. A server calls this for each request, off its runtime.
    pub fn begin(stand_ins: &StandIns, words: Vec<String>) -> Outcome<Self> {
        let this = Self { stand_ins: stand_ins.clone(), call: stand_ins.record(words) };
        let faults = this.world()?.faults;
        let delays = faults.delay.iter().filter(|(pattern, _)| this.matches(pattern));
        sleep(Duration::from_millis(delays.map(|(_, delay)| delay).sum()));
        if faults.noisy {
            eprintln!("{NOISE}");
        }
        Ok(this)
    }

    /// Without the tool's name.
    pub fn arguments(&self) -> &[String] {
        &self.call.words[1..]
    }

    /// The world as it is now. Streams call this for each frame, and so hang or crash on cue.
    pub fn world(&self) -> Outcome<World> {
        loop {
            let world = self.stand_ins.try_world().ok_or(Exit::new(1, "the test has ended"))?;
            if world.faults.die.iter().any(|pattern| self.matches(pattern)) {
                return Err(Exit::new(CRASHED, "Fatal error: the stand-in was told to crash"));
            }
            if !world.faults.hang.iter().any(|pattern| self.matches(pattern)) {
                return Ok(world);
            }
            sleep(Duration::from_millis(50));
        }
    }

    pub fn stdin(&self) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn print(&self, bytes: impl AsRef<[u8]>) -> Outcome {
        let mut stdout = io::stdout().lock();
        Ok(stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush())?)
    }

    /// For commands whose stdout is not data: with the `noisy` fault, they use both pipes.
    pub fn print_noise(&self) -> Outcome {
        if self.world()?.faults.noisy {
            self.stdin()?;
            self.print(format!("{NOISE}\n"))?;
        }
        Ok(())
    }

    fn matches(&self, pattern: &str) -> bool {
        self.call.line().contains(pattern)
    }
}

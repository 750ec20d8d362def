//! A user's program that answers with one line.

use std::io::{self, ErrorKind, Read, Seek};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use subprocess::{Exec, ExitStatus, Job, Redirection};

use crate::failure::WrongCall;

/// Far more than a name needs.
const MOST_OUTPUT_BYTES: usize = 16 << 10;
/// What an error quotes of the program's own.
const MOST_COMPLAINT_BYTES: u64 = 500;

pub(super) struct Program {
    name: String,
    arguments: Vec<String>,
    timeout: Duration,
}

impl Program {
    pub(super) fn new(command: &str, timeout: Duration) -> Result<Self> {
        let words = shlex::split(command)
            .ok_or_else(|| WrongCall("--command has a quote that is not closed".into()))?;
        let (name, arguments) =
            words.split_first().ok_or_else(|| WrongCall("--command is blank".into()))?;
        Ok(Self { name: name.clone(), arguments: arguments.to_vec(), timeout })
    }

    /// Runs it on `input`, and gives the first line that it prints and that is not blank.
    pub(super) fn ask(&self, input: String) -> Result<String> {
        let name = &self.name;
        // A file takes any amount, and a process that outlives the program cannot keep a pipe of ours open.
        let mut complaints = tempfile::tempfile().context("cannot make a temporary file")?;
        let exec = Exec::cmd(name).args(&self.arguments).stdin(input.into_bytes());
        let exec = exec.stdout(Redirection::Pipe).stderr(complaints.try_clone()?);
        let mut job = exec.start().with_context(|| format!("cannot start {name}"))?;

        let outcome = self.finish(&mut job);
        job.kill().with_context(|| format!("cannot stop {name}"))?;
        let (output, status) = outcome?;
        if !status.success() {
            bail!("{name} failed ({status}){}", quoted(&mut complaints)?);
        }
        let output =
            String::from_utf8(output).with_context(|| format!("{name} did not print UTF-8"))?;
        let line = output.lines().map(str::trim).find(|line| !line.is_empty());
        let line = line.with_context(|| format!("{name} printed no name"))?;
        ensure!(!line.contains(char::is_control), "{name} printed a control character");
        Ok(line.to_owned())
    }

    /// What it printed and how it ended, if that was within the limits.
    fn finish(&self, job: &mut Job) -> Result<(Vec<u8>, ExitStatus)> {
        let (name, began) = (&self.name, Instant::now());
        let too_slow = || {
            format!("{name} did not finish in {} s; --timeout allows more", self.timeout.as_secs())
        };
        let mut pipes = job.communicate()?.limit_size(MOST_OUTPUT_BYTES).limit_time(self.timeout);
        let output = match pipes.read() {
            Err(error) if error.kind() == ErrorKind::TimedOut => bail!(too_slow()),
            outcome => outcome?.0,
        };
        ensure!(
            output.len() < MOST_OUTPUT_BYTES,
            "{name} printed {} KiB or more, where a name is one line",
            MOST_OUTPUT_BYTES >> 10
        );
        let status = job.wait_timeout(self.timeout.saturating_sub(began.elapsed()))?;
        Ok((output, status.with_context(too_slow)?))
    }
}

/// The end of what a program wrote to its standard error, to follow a message.
fn quoted(complaints: &mut std::fs::File) -> io::Result<String> {
    let start = complaints.metadata()?.len().saturating_sub(MOST_COMPLAINT_BYTES);
    complaints.seek(io::SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    complaints.take(MOST_COMPLAINT_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let words: Vec<&str> = text.split_whitespace().collect();
    Ok(if words.is_empty() { String::new() } else { format!(": {}", words.join(" ")) })
}

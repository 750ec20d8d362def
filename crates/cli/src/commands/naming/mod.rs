//! `tersely topics name`.

mod examples;
mod program;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tersely::{Model, Subject};

use crate::folder::ASSIGNMENTS_FILE;
use crate::output::progress::Bar;
use crate::output::terminal;
use examples::Examples;
use program::Program;

/// Has `command` name the topics and groups of the model from `path`.
pub(super) fn name(model: &mut Model, path: &Path, command: &str, timeout: Duration) -> Result<()> {
    let program = Program::new(command, timeout)?;
    let examples = examples_beside(path, model)?;
    let total = model.topics().len() + model.taxonomy().groups().len();
    let (bar, mut done) = (Bar::new(), 0);
    let mut subject = String::new();
    let outcome = model.name_with(|request| {
        let (kind, id, members) = match request.subject {
            Subject::Topic(id) => ("topic", id.0, &[][..]),
            Subject::Group(id) => ("group", id.0, &request.topics[..]),
        };
        let input = json!({
            "kind": kind,
            "id": id,
            "name": request.name,
            "keywords": request.keywords,
            "examples": examples.of(&request.topics),
            "neighbors": request.neighbors,
            "topics": members.iter().map(|topic| topic.name()).collect::<Vec<_>>(),
        });
        bar.show("Naming", done, Some(total));
        done += 1;
        subject = format!("{kind} {id}");
        program.ask(format!("{input}\n"))
    });
    outcome.with_context(|| format!("--command gave no name for {subject}"))
}

fn examples_beside(model_path: &Path, model: &Model) -> Result<Examples> {
    let path = model_path.with_file_name(ASSIGNMENTS_FILE);
    if !path.exists() {
        terminal::note(
            "warning",
            format_args!("there is no {}, so the command gets no examples", path.display()),
        );
        return Ok(Examples::default());
    }
    let examples = Examples::read(&path, model);
    let examples =
        examples.with_context(|| format!("cannot read examples from {}", path.display()))?;
    let lacking = model.topics().iter().filter(|&topic| examples.of(&[topic]).is_empty()).count();
    if lacking > 0 {
        terminal::note(
            "warning",
            format_args!("topics with no examples in {}: {lacking}", path.display()),
        );
    }
    Ok(examples)
}

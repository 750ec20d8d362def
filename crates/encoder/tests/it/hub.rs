use std::error::Error as _;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tersely_encoder::{Encoder, Error, Hub};

use crate::mock::{Mock, Reply, Request};
use crate::tiny::transformer;

const NAME: &str = "owner/model";
const WEIGHTS: &str = "model.safetensors";

/// What the hub answers if it has the files of `folder`.
fn serve(folder: &Path, request: &Request) -> Reply {
    let file = request.path.rsplit("/main/").next().unwrap();
    let Ok(body) = std::fs::read(folder.join(file)) else { return status(404, "") };
    let headers = format!("x-repo-commit: c0ffee\r\netag: W/\"{}\"\r\n", body.len());
    match request.from {
        Some(from) => Reply::Whole(206, headers, body[from..].to_vec()),
        None => Reply::Whole(200, headers, body),
    }
}

fn status(code: u16, headers: &str) -> Reply {
    Reply::Whole(code, headers.into(), Vec::new())
}

/// A hub with a tiny model, whose weights come as `trouble` says, if it says anything.
fn troubled(trouble: impl Fn(&Request, Vec<u8>) -> Option<Reply> + Send + 'static) -> Mock {
    let folder = transformer("bert");
    Mock::new(move |request| {
        let weights = std::fs::read(folder.path().join(WEIGHTS)).unwrap();
        let reply = request.path.ends_with(WEIGHTS).then(|| trouble(request, weights));
        reply.flatten().unwrap_or_else(|| serve(folder.path(), request))
    })
}

fn client(mock: &Mock, home: &TempDir, more: &[(&str, &str)]) -> Hub {
    let usual = [
        ("HF_ENDPOINT", mock.address.as_str()),
        ("HF_HOME", home.path().to_str().unwrap()),
        ("HF_HUB_DOWNLOAD_TIMEOUT", "0.5"),
    ];
    Hub::from_variables(|name| {
        more.iter().chain(&usual).find(|(key, _)| *key == name).map(|(_, value)| value.to_string())
    })
}

fn fetch(hub: &Hub) -> Result<PathBuf, Error> {
    hub.fetch(NAME, |_, _| ControlFlow::Continue(()))
}

fn message(error: Error) -> String {
    format!("{error}: {}", error.source().map_or(String::new(), ToString::to_string))
}

#[track_caller]
fn assert_is_the_model(folder: PathBuf) {
    let expected = Encoder::open(transformer("bert")).unwrap();
    assert_eq!(Encoder::open(folder).unwrap().fingerprint(), expected.fingerprint());
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn a_model_goes_into_the_shared_cache_once_and_is_then_there_offline() {
    let (mock, home) = (troubled(|_, _| None), TempDir::new().unwrap());
    let (hub, offline) =
        (client(&mock, &home, &[]), client(&mock, &home, &[("HF_HUB_OFFLINE", "True")]));
    assert!(message(fetch(&offline).unwrap_err()).contains("HF_HUB_OFFLINE"));
    assert!(hub.cached(NAME).unwrap().is_empty() && mock.requests("").is_empty());

    let mut reports = Vec::new();
    let report = |done, total| {
        reports.push((done, total));
        ControlFlow::Continue(())
    };
    let folder = hub.fetch(NAME, report).unwrap();
    let size = folder.join(WEIGHTS).metadata().unwrap().len();
    assert_eq!(reports, [(0, Some(size)), (size, Some(size))]);

    let repository = home.path().join("hub/models--owner--model");
    assert_eq!(folder, repository.join("snapshots/c0ffee"));
    assert_eq!(std::fs::read_to_string(repository.join("refs/main")).unwrap(), "c0ffee");
    assert!(repository.join(".no_exist/c0ffee/modules.json").exists());
    assert!(!cfg!(unix) || repository.join("blobs").join(size.to_string()).exists());

    let requests = mock.requests("").len();
    assert_eq!([fetch(&hub).unwrap(), fetch(&offline).unwrap()], [folder.clone(), folder.clone()]);
    assert_eq!(mock.requests("").len(), requests);
    assert_is_the_model(folder);
}

#[test]
fn a_stall_a_cut_and_a_busy_hub_are_tried_again() {
    let mock = troubled(|request, weights| match request.repeats {
        0 => Some(Reply::Stall(weights)),
        // This server cannot go on from the middle, and begins again.
        1 => Some(Reply::CutOff(weights)),
        2 => Some(status(429, "retry-after: 2\r\n")),
        _ => None,
    });
    let (home, began) = (TempDir::new().unwrap(), Instant::now());
    let folder = fetch(&client(&mock, &home, &[])).unwrap();
    assert!(began.elapsed() > Duration::from_secs(3), "it did not wait as long as it was told");
    let half = folder.join(WEIGHTS).metadata().unwrap().len() as usize / 2;
    assert_eq!(mock.requests(WEIGHTS).last().unwrap().from, Some(half));
    assert_is_the_model(folder);
}

#[test]
fn a_download_goes_on_for_as_long_as_it_gets_further() {
    let folder = transformer("bert");
    let tokenizer = std::fs::read_to_string(folder.path().join("tokenizer.json")).unwrap();
    let large = tokenizer + &" ".repeat(9 << 20);
    let mock = Mock::new(move |request| match request.path.ends_with("tokenizer.json") {
        true if request.repeats < 5 => {
            Reply::CutOffFrom(request.from.unwrap_or(0), large.clone().into())
        }
        true => Reply::Whole(206, String::new(), large[request.from.unwrap_or(0)..].into()),
        false => serve(folder.path(), request),
    });
    let home = TempDir::new().unwrap();
    assert!(Encoder::open(fetch(&client(&mock, &home, &[])).unwrap()).is_ok());
}

#[test]
fn what_another_client_left_in_the_cache_is_found_and_completed() {
    let (mock, home) = (troubled(|_, _| None), TempDir::new().unwrap());
    let hub = client(&mock, &home, &[]);
    let folder = fetch(&hub).unwrap();
    let repository = home.path().join("hub/models--owner--model");
    std::fs::create_dir(repository.join("snapshots/beef")).unwrap();
    std::fs::write(repository.join("refs/main"), "beef").unwrap();
    assert_eq!(hub.cached(NAME).unwrap(), std::slice::from_ref(&folder));

    std::fs::remove_file(repository.join(".no_exist/c0ffee/sentence_bert_config.json")).unwrap();
    assert_eq!(fetch(&client(&mock, &home, &[("HF_HUB_OFFLINE", "1")])).unwrap(), folder);
    assert_eq!(fetch(&hub).unwrap(), folder);
    assert_eq!(
        [mock.requests("sentence_bert_config.json").len(), mock.requests(WEIGHTS).len()],
        [2, 1]
    );
}

#[test]
fn a_mirror_that_names_the_commit_only_when_asked_fills_the_same_folders() {
    let folder = transformer("bert");
    let mock = Mock::new(move |request| match serve(folder.path(), request) {
        Reply::Whole(code, _, body) if !request.is_head => Reply::Whole(code, String::new(), body),
        reply => reply,
    });
    let home = TempDir::new().unwrap();
    let snapshot = fetch(&client(&mock, &home, &[])).unwrap();
    assert!(snapshot.ends_with("snapshots/c0ffee"), "{snapshot:?}");
    assert!(!cfg!(unix) || snapshot.join(WEIGHTS).is_symlink());
}

#[test]
fn a_lasting_failure_is_named_and_leaves_no_part_of_a_file() {
    type Trouble = fn(Vec<u8>) -> Reply;
    let cases: [(Trouble, &str, usize); 8] = [
        (Reply::Stall, "broke off", 4),
        (Reply::CutOff, "broke off", 4),
        (
            |weights| Reply::Whole(200, format!("x-linked-etag: {:064}\r\n", 0), weights),
            "SHA-256",
            1,
        ),
        (|_| status(429, "retry-after: 0\r\n"), "429", 4),
        (|_| status(401, ""), "HF_TOKEN", 1),
        (|_| status(404, ""), "404", 1),
        (|_| status(302, "location: /model.safetensors\r\n"), "circle", 10),
        (
            |_| Reply::Whole(200, String::new(), b"<html>Please log in</html>".to_vec()),
            "damaged",
            1,
        ),
    ];
    let check = |(trouble, cause, requests): (Trouble, &str, usize)| {
        let (mock, home) =
            (troubled(move |_, weights| Some(trouble(weights))), TempDir::new().unwrap());
        let hub = client(&mock, &home, &[]);
        let message = message(fetch(&hub).unwrap_err());
        assert!(message.contains(cause) && message.contains(WEIGHTS), "{message}");
        assert_eq!(mock.requests(WEIGHTS).len(), requests, "{cause}");
        assert!(hub.cached(NAME).unwrap().is_empty());
        for bytes in files_under(home.path()).iter().map(|file| std::fs::read(file).unwrap()) {
            assert!(
                bytes.is_empty() || serde_json::from_slice::<serde_json::Value>(&bytes).is_ok()
            );
        }
    };
    std::thread::scope(|scope| {
        cases.into_iter().for_each(|case| drop(scope.spawn(move || check(case))))
    });
}

#[test]
fn the_token_follows_a_redirect_within_the_hub_but_not_out_of_it() {
    let storage = troubled(|_, _| None);
    let elsewhere = format!("location: {}/main/{WEIGHTS}\r\n", storage.address);
    let mock = troubled(move |request, _| {
        let is_renamed = request.path.contains("/renamed/");
        Some(status(
            307,
            if is_renamed { &elsewhere } else { "location: renamed/model.safetensors\r\n" },
        ))
    });
    let home = TempDir::new().unwrap();
    std::fs::write(home.path().join("token"), "saved\n").unwrap();
    let hub = client(&mock, &home, &[]);
    assert_is_the_model(fetch(&hub).unwrap());

    let tokens = |mock: &Mock| {
        Vec::from_iter(mock.requests(WEIGHTS).into_iter().map(|request| request.token))
    };
    assert_eq!(tokens(&mock), [Some("saved".into()), Some("saved".into())]);
    assert_eq!(tokens(&storage), [None]);
    assert!(!format!("{hub:?}").contains("saved"));
}

#[test]
fn what_cannot_run_is_refused_before_its_weights() {
    let (folder, home) = (transformer("t5"), TempDir::new().unwrap());
    let mock = Mock::new(move |request| serve(folder.path(), request));
    let hub = client(&mock, &home, &[]);
    assert!(matches!(fetch(&hub), Err(Error::Unsupported { .. })));
    assert!(mock.requests(WEIGHTS).is_empty());

    let unknown = client(&Mock::new(|_| status(404, "")), &home, &[]);
    assert!(message(fetch(&unknown).unwrap_err()).contains("no such model"));
    assert!(matches!(
        hub.fetch("../up", |_, _| ControlFlow::Continue(())),
        Err(Error::BadName { .. })
    ));
}

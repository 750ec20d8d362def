//! Requests to the hub, with a time limit, and again where that may help.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use crate::Error;
use crate::error::Cause;

const ENDPOINT: &str = "https://huggingface.co";
const USUAL_PATIENCE: Duration = Duration::from_secs(10);
/// A request that gets no further is made this often, with a pause that doubles, unless the hub names one.
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const SHA256_DIGITS: usize = 64;
const MOST_REDIRECTS: usize = 10;
/// The bytes between two reports of progress.
const STEP_BYTES: u64 = 256 << 10;
/// No model that suits a CPU has a larger file.
const MOST_BYTES: u64 = 4 << 30;

/// Gets the bytes so far, and their total if that is known.
pub(super) type OnProgress<'a> = &'a mut dyn FnMut(u64, Option<u64>) -> ControlFlow<()>;

#[derive(Clone)]
pub(super) struct Client {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
    is_offline: bool,
}

/// A file, with what the hub said about it.
#[derive(Default)]
pub(super) struct Fetched {
    pub(super) bytes: Vec<u8>,
    pub(super) commit: Option<String>,
    /// A digest of its content.
    pub(super) tag: Option<String>,
    /// For a large file, that digest is its SHA-256.
    pub(super) sha256: Option<String>,
}

/// Why one attempt failed.
enum Failure {
    /// Another may succeed, after the pause that the hub asked for, if it did.
    Passing(Cause, Option<Duration>),
    Lasting(Cause),
    NotFound,
    Cancelled,
}

impl Client {
    pub(super) fn new(variable: &dyn Fn(&str) -> Option<String>, token: Option<PathBuf>) -> Self {
        let saved_token = || std::fs::read_to_string(token?).ok();
        let token =
            variable("HF_TOKEN").or(variable("HUGGING_FACE_HUB_TOKEN")).or_else(saved_token);
        let is_on = |name| {
            let value = variable(name).unwrap_or_default().to_lowercase();
            ["1", "on", "true", "yes"].contains(&value.trim())
        };
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.trim().parse().ok());
        let patience = seconds.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok());
        let patience = patience.filter(|given| !given.is_zero()).unwrap_or(USUAL_PATIENCE);
        let agent = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_read(Some(patience));
        let endpoint = variable("HF_ENDPOINT").unwrap_or(ENDPOINT.into());
        Self {
            agent: agent.build().into(),
            endpoint: endpoint.trim().trim_end_matches('/').into(),
            token: token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty()),
            is_offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
        }
    }

    pub(super) fn url(&self, name: &str, file: &str) -> String {
        format!("{}/{name}/resolve/main/{file}", self.endpoint)
    }

    /// The file at `url`, or `None` if there is no such file.
    pub(super) fn get(
        &self,
        url: &str,
        callback: OnProgress<'_>,
    ) -> Result<Option<Fetched>, Error> {
        let failed = |source| Error::Download { url: url.to_owned(), source };
        if self.is_offline {
            return Err(failed("it is not in the cache, and HF_HUB_OFFLINE is set".into()));
        }
        let mut file = Fetched::default();
        let mut attempts = 0;
        let mut furthest = 0;
        loop {
            let outcome = self.attempt(url, &mut file, callback);
            // A line that breaks often can still bring a large file, piece by piece.
            let has_advanced = file.bytes.len() as u64 >= furthest + STEP_BYTES;
            furthest = furthest.max(file.bytes.len() as u64);
            attempts = if has_advanced { 1 } else { attempts + 1 };
            match outcome {
                Ok(()) => return Ok(Some(self.with_facts(url, file))),
                Err(Failure::NotFound) => return Ok(None),
                Err(Failure::Cancelled) => return Err(Error::Cancelled),
                Err(Failure::Lasting(cause)) => return Err(failed(cause)),
                Err(Failure::Passing(cause, _)) if attempts == ATTEMPTS => {
                    return Err(failed(format!("{cause}, in each of {ATTEMPTS} attempts").into()));
                }
                Err(Failure::Passing(_, asked)) => {
                    let doubled = FIRST_PAUSE * (1 << (attempts - 1));
                    std::thread::sleep(asked.unwrap_or(doubled).min(LONGEST_PAUSE));
                }
            }
        }
    }

    /// The hub's other clients ask for a file's commit and tag with HEAD, so a mirror may give them only there.
    fn with_facts(&self, url: &str, mut file: Fetched) -> Fetched {
        if file.commit.is_none() {
            // Without them the file is still of use, if only to us.
            if let Ok(response) = self.with_token(self.agent.head(url)).call() {
                file.take_facts(&response);
            }
        }
        file
    }

    fn with_token(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {token}")),
            None => request,
        }
    }

    /// Goes on from the bytes that `file` has, if the server can.
    fn attempt(
        &self,
        url: &str,
        file: &mut Fetched,
        callback: OnProgress<'_>,
    ) -> Result<(), Failure> {
        let response = self.follow(url, file)?;
        require_success(&response)?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            file.bytes.clear();
        }
        let total = response
            .body()
            .content_length()
            .map(|rest| rest.saturating_add(file.bytes.len() as u64));
        let mut body = response.into_body().into_reader();
        loop {
            let done = file.bytes.len() as u64;
            if total.unwrap_or(done) > MOST_BYTES {
                return Err(Failure::Lasting("the file is larger than 4 GiB".into()));
            }
            callback(done, total).continue_value().ok_or(Failure::Cancelled)?;
            let read = body.by_ref().take(STEP_BYTES).read_to_end(&mut file.bytes);
            let broke_off =
                |error| Failure::Passing(format!("the download broke off ({error})").into(), None);
            if read.map_err(broke_off)? == 0 {
                return Ok(());
            }
        }
    }

    /// The response at the end of any redirects. The hub gives the facts of a large file with the
    /// redirect to where it is stored, and that server must not see the token.
    fn follow(&self, url: &str, file: &mut Fetched) -> Result<Response<Body>, Failure> {
        let parse = |url: &str| url.parse::<Uri>().map_err(|error| Failure::Lasting(error.into()));
        let mut url = parse(url)?;
        let hub = origin(&url);
        for _ in 0..MOST_REDIRECTS {
            let mut request = self.agent.get(&url);
            if origin(&url) == hub {
                request = self.with_token(request);
            }
            if !file.bytes.is_empty() {
                request = request.header("range", format!("bytes={}-", file.bytes.len()));
            }
            let response = request.call().map_err(|error| Failure::Passing(error.into(), None))?;
            file.take_facts(&response);
            match header(&response, "location") {
                Some(location) if response.status().is_redirection() => {
                    url = parse(&resolve(&url, location))?;
                }
                _ => return Ok(response),
            }
        }
        Err(Failure::Lasting("the redirects go round in a circle".into()))
    }
}

impl Fetched {
    /// What came first stays.
    fn take_facts(&mut self, response: &Response<Body>) {
        let digest = |name| {
            let text = header(response, name)?.trim_start_matches("W/").trim_matches('"');
            is_digest(text).then(|| text.to_owned())
        };
        let own_tag = digest("etag").filter(|_| response.status().is_success());
        self.commit = self.commit.take().or(digest("x-repo-commit"));
        self.sha256 =
            self.sha256.take().or(digest("x-linked-etag").filter(|tag| tag.len() == SHA256_DIGITS));
        self.tag = self.tag.take().or(digest("x-linked-etag")).or(own_tag);
    }
}

fn require_success(response: &Response<Body>) -> Result<(), Failure> {
    let status = response.status();
    let answer = format!("the hub answered {status}");
    Err(match status {
        _ if status.is_success() => return Ok(()),
        StatusCode::NOT_FOUND => Failure::NotFound,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Failure::Lasting(
            format!(
                "{answer}: there is no such model, or it needs a token in HF_TOKEN that may read it"
            )
            .into(),
        ),
        _ if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() => {
            let seconds = header(response, "retry-after").and_then(|text| text.parse().ok());
            Failure::Passing(answer.into(), seconds.map(Duration::from_secs))
        }
        _ => Failure::Lasting(answer.into()),
    })
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// Whether a commit or a file's tag, as a server gave it, is safe as the name of a file.
fn is_digest(text: &str) -> bool {
    (1..=128).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

/// The whole address of the `location` to which `url` redirects.
fn resolve(url: &Uri, location: &str) -> String {
    if location.starts_with('/') {
        format!("{}{location}", origin(url))
    } else if location.contains("://") {
        location.to_owned()
    } else {
        let (folder, _) = url.path().rsplit_once('/').unwrap_or_default();
        format!("{}{folder}/{location}", origin(url))
    }
}

/// The scheme, the host and the port.
fn origin(url: &Uri) -> String {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    format!("{}://{authority}", url.scheme_str().unwrap_or_default())
}

/// Leaves out the token.
impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}

//! Copying a model from Hugging Face.

use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::Error;
use crate::folder::{CONFIG, LIMITS, MODULES, POOLING, TOKENIZER, WEIGHTS};

type OnProgress<'a> = &'a mut dyn FnMut(u64, Option<u64>) -> ControlFlow<()>;

/// The folder under `cache` that holds the model `name`, such as
/// `sentence-transformers/all-MiniLM-L6-v2`. It is downloaded unless it is there already.
///
/// `callback` gets the bytes so far of each file, and its size if that is known. Breaking cancels.
/// The variables `HF_ENDPOINT`, `HF_TOKEN` and `HF_HUB_OFFLINE` are honoured.
///
/// # Errors
/// If there is no such model, the network or the disk fails, or it is cancelled.
pub fn fetch(
    name: &str,
    cache: impl AsRef<Path>,
    mut callback: impl FnMut(u64, Option<u64>) -> ControlFlow<()>,
) -> Result<PathBuf, Error> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if name.split('/').count() > 2 || !name.split('/').all(is_part) {
        return Err(Error::BadName { name: name.to_owned() });
    }
    let (cache, variable) =
        (cache.as_ref(), |name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let folder = cache.join(name.replace('/', "--"));
    if folder.join(WEIGHTS).exists() {
        return Ok(folder);
    }
    let host = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    let base = format!("{}/{name}/resolve/main", host.trim_end_matches('/'));
    if variable("HF_HUB_OFFLINE").is_some_and(|value| value != "0") {
        return Err(Error::Download { url: base, source: "HF_HUB_OFFLINE is set".into() });
    }
    let agent = Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_body(Some(Duration::from_secs(3600)));
    let hub = Hub { agent: agent.build().into(), base, token: variable("HF_TOKEN") };
    // The weights come last, so a folder that has them is whole.
    for file in [CONFIG, TOKENIZER, MODULES, POOLING, LIMITS, WEIGHTS] {
        match hub.copy(file, &folder.join(file), &mut callback) {
            Err(Error::Download { source, .. })
                if [MODULES, POOLING, LIMITS].contains(&file)
                    && matches!(source.downcast_ref(), Some(ureq::Error::StatusCode(404))) => {}
            outcome => outcome?,
        }
    }
    Ok(folder)
}

struct Hub {
    agent: Agent,
    base: String,
    token: Option<String>,
}

impl Hub {
    fn copy(&self, file: &str, path: &Path, callback: OnProgress<'_>) -> Result<(), Error> {
        let url = format!("{}/{file}", self.base);
        let failed = |source| Error::Download { url: url.clone(), source };
        let unwritable = |source| Error::Write { path: path.to_owned(), source };
        let mut request = self.agent.get(&url);
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let body = request.call().map_err(|error| failed(error.into()))?.into_body();
        let (size, mut body) = (body.content_length(), body.into_reader());

        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).map_err(unwritable)?;
        let mut out = tempfile::NamedTempFile::new_in(folder).map_err(unwritable)?;
        let (mut buffer, mut done) = (vec![0; 1 << 16], 0);
        while let length @ 1.. = body.read(&mut buffer).map_err(|error| failed(error.into()))? {
            out.write_all(&buffer[..length]).map_err(unwritable)?;
            done += length as u64;
            callback(done, size).continue_value().ok_or(Error::Cancelled)?;
        }
        out.as_file().sync_all().map_err(unwritable)?;
        out.persist(path).map(drop).map_err(|error| unwritable(error.error))
    }
}

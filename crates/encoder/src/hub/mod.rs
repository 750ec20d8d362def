//! Models by their names on Hugging Face, in the cache that its other clients use too.

#[cfg(feature = "download")]
mod client;
#[cfg(feature = "download")]
mod download;
mod repository;

use std::path::PathBuf;

use crate::Error;
#[cfg(feature = "download")]
pub use download::fetch;
use repository::{Repository, Snapshot};

/// The hub's cache on this machine and, with the feature `download`, the way to the hub itself.
#[derive(Debug, Clone)]
pub struct Hub {
    /// `None` if the user has no home.
    cache: Option<PathBuf>,
    #[cfg(feature = "download")]
    client: client::Client,
}

impl Hub {
    /// Follows the variables of the hub's own clients.
    ///
    /// | Variables | Set |
    /// |---|---|
    /// | `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME` | The cache |
    /// | `HF_TOKEN`, `HF_TOKEN_PATH` | The token, which is otherwise the one that `hf auth login` saved |
    /// | `HF_ENDPOINT` | A mirror |
    /// | `HF_HUB_OFFLINE` | That nothing is downloaded |
    /// | `HF_HUB_DOWNLOAD_TIMEOUT` | The seconds that a request may stall, 10 by default. It is made up to four times |
    pub fn from_environment() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    /// The same with variables from elsewhere.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let path = |name| variable(name).map(expand_home);
        let caches =
            || path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
        let in_home = |name| home.as_ref().map(|home| home.join(name));
        Self {
            cache: path("HF_HUB_CACHE").or(path("HUGGINGFACE_HUB_CACHE")).or(in_home("hub")),
            #[cfg(feature = "download")]
            client: client::Client::new(&variable, path("HF_TOKEN_PATH").or(in_home("token"))),
        }
    }

    /// The folders in the cache that have what it takes to run the model `name`: one for each of its
    /// versions, the current one first. No network is used.
    ///
    /// # Errors
    /// If `name` is not a model's name, or there is no place for a cache.
    pub fn cached(&self, name: &str) -> Result<Vec<PathBuf>, Error> {
        let snapshots = self.repository(name)?.snapshots().into_iter();
        Ok(snapshots.filter(Snapshot::can_run).map(|snapshot| snapshot.folder).collect())
    }

    fn repository(&self, name: &str) -> Result<Repository, Error> {
        Repository::new(self.cache.as_ref().ok_or(Error::NoCache)?, name)
    }
}

/// A variable that was set in a file, not in a shell, may still begin with `~`.
fn expand_home(value: String) -> PathBuf {
    let in_home = value.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| value.into())
}

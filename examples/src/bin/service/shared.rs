//! One model for many threads.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use tersely::{Error, Model};

/// Labelling needs only `&Model`, so the lock is held just long enough to copy or swap a pointer.
pub struct SharedModel {
    path: PathBuf,
    current: RwLock<Arc<Model>>,
    /// Reloads take turns, so that an older file never replaces a newer one.
    reloading: Mutex<()>,
}

impl SharedModel {
    pub fn open(path: PathBuf) -> Result<Self, Error> {
        let current = RwLock::new(Arc::new(Model::load(&path)?));
        Ok(Self { path, current, reloading: Mutex::new(()) })
    }

    /// A request keeps this model to its end, whatever is loaded meanwhile.
    pub fn current(&self) -> Arc<Model> {
        Arc::clone(&self.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Reads the file again. A save replaces it in one step, so it is never half written. If this fails, the old model stays.
    pub fn reload(&self) -> Result<(), Error> {
        let _turn = self.reloading.lock().unwrap_or_else(PoisonError::into_inner);
        let model = Arc::new(Model::load(&self.path)?);
        let mut current = self.current.write().unwrap_or_else(PoisonError::into_inner);
        let old = std::mem::replace(&mut *current, model);
        // Requests need not wait while the old model is freed.
        drop(current);
        drop(old);
        Ok(())
    }
}

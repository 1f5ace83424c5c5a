//! The versions of the files that are at hand: the present one, and a few that requests may name.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::reading::Reading;
use super::version::{Subject, Version};
use crate::error::{Error, Result};
use crate::lang::Loader;
use crate::run::lock;

#[derive(Default)]
pub struct Files {
    present: Mutex<Option<Present>>,
    /// Apart from the good ones, so that no number of saves can push out a pin.
    pinned: Latest<4>,
    good: Latest<2>,
}

struct Present {
    subject: Subject,
    reading: Reading,
    version: Result<Arc<Version>>,
}

/// The versions that were last wanted, the latest at the back.
#[derive(Default)]
struct Latest<const MOST: usize>(Mutex<VecDeque<Arc<Version>>>);

impl Files {
    pub fn read(&self, loader: &dyn Loader, subject: &Subject) -> Result<Arc<Version>> {
        let mut present = lock(&self.present);
        if let Some(known) =
            present.as_ref().filter(|own| own.subject == *subject && own.reading.is_current(loader))
        {
            return known.version.clone();
        }
        let (reading, version) = Version::read(loader, subject);
        // One that is known has its odds already.
        let before = present.take().and_then(|before| before.version.ok());
        let version = version.map(|new| {
            let known = before.filter(|before| before.name == new.name).or_else(|| self.kept(&new.name));
            known.filter(|known| known.subject == new.subject).unwrap_or_else(|| Arc::new(new))
        });
        present.insert(Present { subject: subject.clone(), reading, version }).version.clone()
    }

    pub fn keep(&self, loader: &dyn Loader, subject: &Subject) -> Result<Arc<Version>> {
        Version::read(loader, subject).1.map(Arc::new).inspect(|version| self.pinned.add(version))
    }

    /// Or else the mistake in the files.
    pub fn present(&self) -> Result<Arc<Version>> {
        let present = lock(&self.present);
        present.as_ref().map_or_else(|| Err(Error::new("no files have been read")), |own| own.version.clone())
    }

    pub fn named(&self, name: &str) -> Option<Arc<Version>> {
        self.present().ok().filter(|present| present.name == name).or_else(|| self.kept(name))
    }

    /// The same, and it is kept for after the files change.
    pub fn pinned(&self, name: &str) -> Option<Arc<Version>> {
        self.named(name).inspect(|version| self.pinned.add(version))
    }

    pub fn note_good(&self, version: &Arc<Version>) {
        self.good.add(version);
    }

    pub fn last_good(&self) -> Option<Arc<Version>> {
        lock(&self.good.0).back().cloned()
    }

    fn kept(&self, name: &str) -> Option<Arc<Version>> {
        self.pinned.named(name).or_else(|| self.good.named(name))
    }
}

impl<const MOST: usize> Latest<MOST> {
    fn add(&self, version: &Arc<Version>) {
        let mut versions = lock(&self.0);
        versions.retain(|other| other.name != version.name);
        if versions.len() == MOST {
            versions.pop_front();
        }
        versions.push_back(Arc::clone(version));
    }

    fn named(&self, name: &str) -> Option<Arc<Version>> {
        lock(&self.0).iter().find(|version| version.name == name).cloned()
    }
}

//! Keeps a folder in step with a member's cloud saves. Neither direction deletes a file, or replaces one that has
//! changed since the two last agreed on it.

mod local;
mod memory;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hitlab_online::hub::limits::MAX_SAVES;
use hitlab_online::hub::{CloudSave, HubClient, HubRefusal, HubReply, SaveHash, SaveName, SaveRequest};
use local::{LocalSave, SkippedSave, holds_secret, walk};
use memory::CloudMemory;
use serde::Serialize;

use super::disk::{self, DiskError};

pub struct CloudFolder<'a> {
    pub folder: &'a Path,
    /// Where this machine notes what each folder and the hub last agreed on.
    pub memory: &'a Path,
    /// The part of the saves that the folder stands for, such as `presets/aim/`. Empty for all of them.
    pub within: &'a str,
}

#[derive(Debug, Default, Serialize)]
pub struct CloudReport {
    /// Those that are now on both sides.
    pub files: usize,
    /// Those of them that were sent or fetched.
    pub transferred: usize,
    pub conflicts: Vec<CloudConflict>,
    /// Those that the other side has changed, which the other direction brings in step.
    pub out_of_step: Vec<SaveName>,
    /// Identities and invites, which never leave the machine.
    pub private: Vec<SaveName>,
    pub skipped: Vec<SkippedSave>,
}

#[derive(Debug, Serialize)]
pub struct CloudConflict {
    pub file: SaveName,
    /// After a push, this machine's version on the hub. After a pull, the hub's version in the folder.
    pub copy: SaveName,
}

#[derive(Debug, thiserror::Error)]
pub enum CloudError {
    #[error(transparent)]
    Hub(#[from] HubRefusal),
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{}: it holds more than {MAX_SAVES} files, which is the limit for cloud saves", .0.display())]
    TooMany(PathBuf),
}

/// One push or pull.
struct CloudRun<'a> {
    place: &'a CloudFolder<'a>,
    client: &'a HubClient,
    memory: CloudMemory,
    report: CloudReport,
}

pub fn list(client: &HubClient) -> Result<Vec<CloudSave>, HubRefusal> {
    match client.call(SaveRequest::List)? {
        HubReply::Saves(saves) => Ok(saves),
        _ => Err(HubRefusal::Garbled),
    }
}

impl CloudFolder<'_> {
    /// Blocks.
    pub fn push(&self, client: &HubClient) -> Result<CloudReport, CloudError> {
        let (names, skipped) = walk(self.folder, self.within, self.memory)?;
        if names.len() > MAX_SAVES as usize {
            return Err(CloudError::TooMany(self.folder.to_owned()));
        }
        let on_hub: BTreeMap<_, _> = list(client)?.into_iter().map(|save| (save.name.clone(), save)).collect();
        let mut run = self.start(client);
        run.report.skipped = skipped;
        run.each(&names, |name| name, |run, name| run.push(name, on_hub.get(name)))
    }

    /// Blocks.
    pub fn pull(&self, client: &HubClient) -> Result<CloudReport, CloudError> {
        let mut saves = list(client)?;
        saves.retain(|save| save.name.as_str().starts_with(self.within));
        // New files come first. The copy from a conflict is then here before the file that it saves is replaced.
        saves.sort_by_cached_key(|save| self.folder.join(&save.name.as_str()[self.within.len()..]).exists());
        self.start(client).each(&saves, |save| &save.name, CloudRun::pull)
    }

    fn start<'a>(&'a self, client: &'a HubClient) -> CloudRun<'a> {
        let memory = CloudMemory::read(self.memory, self.folder, client);
        CloudRun { place: self, client, memory, report: CloudReport::default() }
    }
}

impl CloudRun<'_> {
    /// A fault of one file skips that file. One of the hub ends the run.
    fn each<T>(
        mut self,
        files: &[T],
        name: impl Fn(&T) -> &SaveName,
        step: impl Fn(&mut Self, &T) -> Result<(), CloudError>,
    ) -> Result<CloudReport, CloudError> {
        let ended = files.iter().try_for_each(|file| {
            let cause = match step(&mut self, file) {
                Ok(()) => return Ok(()),
                Err(CloudError::Hub(HubRefusal::ListFull)) => {
                    format!("the hub keeps at most {MAX_SAVES} of your files")
                }
                Err(CloudError::Hub(why @ (HubRefusal::OverQuota | HubRefusal::NoSuchSave))) => why.to_string(),
                Err(CloudError::Disk(DiskError::Io { cause, .. })) => disk::plainly(&cause),
                Err(CloudError::Disk(error)) => error.to_string(),
                Err(error) => return Err(error),
            };
            self.report.skipped.push(SkippedSave { file: name(file).to_string(), cause });
            Ok(())
        });
        let kept = self.memory.save();
        ended?;
        kept?;
        Ok(self.report)
    }

    fn push(&mut self, name: &SaveName, on_hub: Option<&CloudSave>) -> Result<(), CloudError> {
        let Some(bytes) = self.local(name)?.bytes else { return Ok(()) };
        if holds_secret(&bytes) {
            self.report.private.push(name.clone());
            return Ok(());
        }
        let (hash, agreed) = (SaveHash::of(&bytes), on_hub.and_then(|save| self.memory.agreed(save)));
        match on_hub {
            Some(save) if save.hash == hash => self.memory.agree(name, save),
            Some(_) if agreed == Some(hash) => self.report.out_of_step.push(name.clone()),
            _ => {
                let put = SaveRequest::Put { name: name.clone(), bytes, replaces: agreed };
                let HubReply::Stored(stored) = self.client.call(put)? else { return Err(HubRefusal::Garbled.into()) };
                // After a conflict this version is safe under the other name, so a pull may bring the hub's here.
                let revision = on_hub.filter(|_| stored.name != *name).map_or(stored.revision, |save| save.revision);
                self.memory.agree(name, &CloudSave { revision, ..stored.clone() });
                self.note_transfer(name, stored.name);
            }
        }
        self.report.files += 1;
        Ok(())
    }

    fn pull(&mut self, listed: &CloudSave) -> Result<(), CloudError> {
        let (name, agreed) = (&listed.name, self.memory.agreed(listed));
        let local = self.local(name)?;
        let hash = local.bytes.as_deref().map(SaveHash::of);
        if hash == Some(listed.hash) {
            self.memory.agree(name, listed);
        } else if hash.is_some() && agreed == Some(listed.hash) {
            self.report.out_of_step.push(name.clone());
        } else {
            let HubReply::Save(save, bytes) = self.client.call(SaveRequest::Get(name.clone()))? else {
                return Err(HubRefusal::Garbled.into());
            };
            let written = if hash.is_none() || hash == agreed {
                local.replace(&bytes).map(|()| name.clone())?
            } else {
                self.keep_beside(name, &bytes)?
            };
            self.memory.agree(name, &save);
            self.note_transfer(name, written);
        }
        self.report.files += 1;
        Ok(())
    }

    fn local(&self, name: &SaveName) -> Result<LocalSave, DiskError> {
        LocalSave::read(self.place.folder, self.place.within, name)
    }

    fn keep_beside(&self, name: &SaveName, bytes: &[u8]) -> Result<SaveName, DiskError> {
        for copy in name.conflict_copies(SaveHash::of(bytes)) {
            let local = self.local(&copy)?;
            if local.bytes.as_deref().is_none_or(|there| there == bytes) {
                return local.replace(bytes).map(|()| copy);
            }
        }
        unreachable!("the names for a copy have no end")
    }

    fn note_transfer(&mut self, file: &SaveName, kept_as: SaveName) {
        self.report.transferred += 1;
        if kept_as != *file {
            self.report.conflicts.push(CloudConflict { file: file.clone(), copy: kept_as });
        }
    }
}

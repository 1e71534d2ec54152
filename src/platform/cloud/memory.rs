//! What one folder and one member's saves last agreed on. It tells a change on one side from a change on both.
//!
//! Without it every difference counts as a conflict, so losing it loses nothing else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hitlab_online::hub::{CloudSave, HubClient, SaveHash, SaveName};

use crate::platform::disk::{self, DiskError, FileStamp};
use crate::platform::log::OrLog;

pub struct CloudMemory {
    path: PathBuf,
    /// Each file's content, and the hub's revision at the time.
    agreed: BTreeMap<SaveName, (SaveHash, i64)>,
}

impl CloudMemory {
    pub fn read(memories: &Path, folder: &Path, client: &HubClient) -> Self {
        let mut which = blake3::Hasher::new();
        which.update(&client.hub().0).update(&client.snapshot().view.me.id.0.to_le_bytes());
        which.update(disk::resolved(folder).as_os_str().as_encoded_bytes());
        let path = memories.join(format!("{}.json", &which.finalize().to_hex()[..24]));
        let bytes = path.exists().then(|| disk::read_bytes(&path).or_log()).flatten();
        Self { agreed: bytes.and_then(|bytes| serde_json::from_slice(&bytes).or_log()).unwrap_or_default(), path }
    }

    /// A hub that was put back from a backup holds an older version, which must not replace the folder's.
    pub fn agreed(&self, on_hub: &CloudSave) -> Option<SaveHash> {
        self.agreed.get(&on_hub.name).filter(|(_, revision)| *revision <= on_hub.revision).map(|(hash, _)| *hash)
    }

    pub fn agree(&mut self, name: &SaveName, on: &CloudSave) {
        self.agreed.insert(name.clone(), (on.hash, on.revision));
    }

    pub fn save(&self) -> Result<(), DiskError> {
        let json = serde_json::to_vec(&self.agreed).expect("names are text");
        disk::save_if_unchanged(&self.path, FileStamp::of(&self.path), &json)
    }
}

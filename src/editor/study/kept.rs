//! A tester's rounds, kept on their own machine so that they can stop and go on later.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use hitlab_lab::study::{Sitting, StudyFile};
use hitlab_schema::Asset;

use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::disk::{self, DiskError};

const FOLDER: &str = "studies";

fn file(sitting: &Sitting, data_folder: Option<&Path>) -> Option<PathBuf> {
    Some(data_folder?.join(FOLDER).join(&sitting.result().study).with_extension("ron"))
}

/// The sitting that was left on this machine, or else a new tester's.
pub fn recall(study: StudyFile, cx: &mut Context) -> Sitting {
    let mut sitting = Sitting::new(study, RandomState::new().hash_one(()));
    let Some(path) = file(&sitting, cx.data_folder).filter(|path| path.exists()) else { return sitting };
    if !disk::load_file(&path).is_ok_and(|earlier| sitting.resume(earlier)) {
        match disk::set_aside(&path, "damaged") {
            Ok(aside) => {
                cx.notify(Tone::Warning, format!("Your earlier rounds cannot be read. They are in {}", aside.display()))
            }
            Err(error) => cx.notify(Tone::Error, error),
        }
    }
    sitting
}

pub fn keep(sitting: &Sitting, cx: &mut Context) {
    if let Some(Err(error)) = file(sitting, cx.data_folder).map(|path| disk::save_own(path, sitting.result().to_text()))
    {
        cx.notify(Tone::Error, format!("Your rounds are not kept for another time. {error}"));
    }
}

/// Makes way for another person at this machine. The earlier tester's rounds stay, under a name of their own.
pub fn next_tester(sitting: &Sitting, cx: &mut Context) -> Result<Sitting, DiskError> {
    if let Some(path) = file(sitting, cx.data_folder).filter(|path| path.exists()) {
        let aside = path.with_file_name(sitting.result().file_name());
        disk::rename(&path, &aside)?;
        cx.notify(Tone::Info, format!("The last tester's rounds are kept in {}", aside.display()));
    }
    Ok(recall(sitting.study().clone(), cx))
}

//! Asks where to export something, and writes it off the frame loop. A failure is shown in the prompt, which stays open.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::jobs::Job;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::Tone;

/// `T` is what was on show when the user asked.
pub struct Exporting<T> {
    asking: Option<(PathPrompt, T)>,
    writing: Option<Job<Result<PathBuf, String>>>,
    /// Of the last export.
    folder: Option<PathBuf>,
}

impl<T> Default for Exporting<T> {
    fn default() -> Self {
        Self { asking: None, writing: None, folder: None }
    }
}

impl<T: Clone + Send + 'static> Exporting<T> {
    pub fn ask(&mut self, title: &str, file_name: &str, order: T) {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        self.asking = Some((PathPrompt::save(title, &folder.join(file_name)), order));
    }

    /// Call in each frame. Returns the file and its order once it is written.
    pub fn update(
        &mut self,
        cx: &mut Context,
        label: &str,
        write: fn(T, &Path) -> Result<(), String>,
    ) -> Option<(PathBuf, T)> {
        let (prompt, order) = self.asking.as_mut()?;
        match Job::finish(&mut self.writing) {
            Some(Ok(Ok(path))) => {
                cx.notify(Tone::Success, format!("Saved {}", path.display()));
                self.folder = path.parent().map(PathBuf::from);
                return self.asking.take().map(|(_, order)| (path, order));
            }
            Some(Ok(Err(error))) => prompt.refuse(error),
            Some(Err(panic)) => prompt.refuse(panic),
            None if self.writing.is_some() => return None,
            None => {}
        }
        match prompt.show(cx.egui)? {
            Picked::Path(path) => {
                let order = order.clone();
                self.writing = Some(cx.spawn(label, move |_| write(order, &path).map(|()| path)));
            }
            Picked::Cancelled => self.asking = None,
        }
        None
    }
}

/// A file's name from the first words of a title, or `otherwise` if it has none.
pub fn file_stem(title: &str, otherwise: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(8).collect::<Vec<_>>().join("-").to_lowercase();
    if stem.is_empty() { otherwise.to_owned() } else { stem }
}

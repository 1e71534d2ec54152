//! The property panel of any asset, built from its schema.

use eframe::egui::Ui;
use hitlab_schema::{Asset, path_segments};

use super::lists::grown;
use super::picker::FilePicker;
use super::rows::{PropertyRows, RowPlace, SweepRequest};
use crate::editor::documents::Library;
use crate::editor::ui as widgets;

/// Which fields to show.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Properties<'a> {
    only: Option<&'a [&'a str]>,
    except: &'a [&'a str],
    search: &'a str,
}

impl<'a> Properties<'a> {
    pub fn all() -> Self {
        Self::default()
    }

    /// These paths, in this order. A single record is shown without a header of its own.
    pub fn only(paths: &'a [&'a str]) -> Self {
        Self { only: Some(paths), ..Self::default() }
    }

    pub fn except(paths: &'a [&'a str]) -> Self {
        Self { except: paths, ..Self::default() }
    }

    pub(super) fn matching(self, search: &'a str) -> Self {
        Self { search, ..self }
    }

    /// Shows the rows of the selected document, with no scroll area or padding.
    pub fn show<A: Asset>(self, ui: &mut Ui, library: &mut Library<A>) -> Option<SweepRequest> {
        let document = library.selected();
        let Some(before) = document.draft() else {
            let fault = document.faults().first()?;
            widgets::inline_error(ui, &format!("{}, line {}: {}", document.name(), fault.line, fault.cause));
            return None;
        };
        let mut draft = before.clone();
        let search = self.search.trim().to_lowercase();
        let mut rows = PropertyRows::new(A::KIND, before, document.id(), document.faults(), self.except, &search);
        rows.picker =
            FilePicker { folder: library.base_folder().to_owned(), project: library.project().map(Into::into) };
        let saved = document.saved_draft();
        let top = ui.cursor().top();
        match self.only {
            None => rows.top_level(ui, "", saved, &mut draft),
            Some(paths) => {
                for path in paths.iter().filter(|path| before.at(path).is_some()) {
                    let Ok(found) = draft.reach(A::SCHEMA, path) else { continue };
                    let Some(field) = found.field else { continue };
                    let path = path_segments(path).collect::<Vec<_>>().join(".");
                    let slot = RowPlace {
                        kind: found.kind,
                        ..RowPlace::of(field, path.clone(), saved.and_then(|saved| saved.at(&path)))
                    };
                    if paths.len() == 1 {
                        rows.alone(ui, &slot, found.value)
                    } else {
                        rows.field(ui, &slot, found.value, true)
                    }
                }
            }
        }
        if ui.cursor().top() == top && !search.is_empty() {
            widgets::hint(ui, "No property matches.");
        }
        let PropertyRows { sweep, growth, .. } = rows;
        if let Some((path, index)) = growth {
            draft = grown(&draft, A::SCHEMA, &path, index, |candidate| A::checked(candidate).is_ok()).unwrap_or(draft);
        }
        if draft != *before {
            library.set_draft(&draft);
        }
        sweep
    }
}

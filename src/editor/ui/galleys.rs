//! Laid-out text that outlives a frame. egui forgets a text after one frame without it, and a resting pane would then
//! shape all of its own again at each update.

use std::hash::Hash;
use std::sync::Arc;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, Context, FontId, Galley, Id, IdMap, Plugin, Ui};

/// Text that goes unused for between one and two of these is dropped.
const KEPT_S: f64 = 0.5;

#[derive(Default)]
pub struct Galleys {
    fresh: IdMap<Arc<Galley>>,
    old: IdMap<Arc<Galley>>,
    aged_s: f64,
    /// Asked of egui in every frame. It is another galley when fonts, scale or glyph atlas were made anew.
    witness: Option<Arc<Galley>>,
    epoch: u64,
}

impl Galleys {
    /// `key` stands for all that goes into `job`.
    pub(super) fn get(context: &Context, key: impl Hash, job: impl FnOnce() -> LayoutJob) -> Arc<Galley> {
        let (plugin, key) = (context.plugin_or_default::<Self>(), Id::unique(eframe::egui::util::hash(key)));
        let Self { fresh, old, .. } = &mut *plugin.lock();
        let lay_out = || context.fonts_mut(|fonts| fonts.layout_job(job()));
        Arc::clone(fresh.entry(key).or_insert_with(|| old.remove(&key).unwrap_or_else(lay_out)))
    }

    /// Text that was laid out in another epoch cannot be painted.
    pub fn epoch(context: &Context) -> u64 {
        context.plugin_or_default::<Self>().lock().epoch
    }
}

impl Plugin for Galleys {
    fn debug_name(&self) -> &'static str {
        "galleys"
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        let witness = ui.painter().layout_no_wrap("H".to_owned(), FontId::default(), Color32::WHITE);
        let now_s = ui.input(|input| input.time);
        if self.witness.replace(Arc::clone(&witness)).is_none_or(|last| !Arc::ptr_eq(&last, &witness)) {
            *self = Self { witness: Some(witness), epoch: self.epoch + 1, aged_s: now_s, ..Self::default() };
        } else if now_s - self.aged_s > KEPT_S {
            (self.old, self.aged_s) = (std::mem::take(&mut self.fresh), now_s);
        }
    }
}

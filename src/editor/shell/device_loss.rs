//! Notices that the graphics device is gone, as after a driver's update or reset, and moves the editor to the next one.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use eframe::egui::epaint::{ImageDelta, TextureAtlas};
use eframe::egui::{Context, FullOutput, Plugin, TextureId};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu;

use super::Editor;
use crate::editor::ui::Tone;

#[derive(Clone, Default)]
pub struct DeviceWatch {
    lost: Arc<AtomicBool>,
}

impl DeviceWatch {
    /// Takes the place of the watch on any device before it.
    pub fn start(context: &Context, device: &wgpu::Device) -> Self {
        let watch = Self::default();
        let (lost, window) = (Arc::clone(&watch.lost), context.clone());
        device.set_device_lost_callback(move |_, cause| {
            tracing::warn!("the graphics device is gone: {cause}");
            lost.store(true, Relaxed);
            window.request_repaint();
        });
        // All that is asked of a lost device fails. On a working one, an error is a bug.
        let lost = Arc::clone(&watch.lost);
        device.on_uncaptured_error(Arc::new(move |error| assert!(lost.load(Relaxed), "{error}")));
        *context.plugin_or_default::<Self>().lock() = watch.clone();
        watch
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Relaxed)
    }
}

impl Plugin for DeviceWatch {
    fn debug_name(&self) -> &'static str {
        "device watch"
    }

    /// egui's painter panics if it cannot have a buffer for its shapes.
    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        if self.is_lost() {
            output.shapes.clear();
        }
    }
}

impl Editor {
    /// Draws with `gpu` from now on. Viewports make their images anew by themselves.
    pub fn change_device(&mut self, context: &Context, gpu: Option<RenderState>) {
        (self.services.gpu, self.full_screen_pane) = (gpu, None);
        // egui sends only the glyphs that are new, and the new device has none.
        let glyphs = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
        context.tex_manager().write().set(TextureId::default(), glyphs);
        self.notices.push(
            Tone::Warning,
            "The graphics device was lost, and is open again. Your work is as you left it.".into(),
        );
    }
}

//! A plot's SVG as pixels, in the editor's own fonts.

use eframe::egui::{ColorImage, FontDefinitions};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontFamily, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::platform::disk;

/// Pixels to a point, so that the picture is sharp on a slide.
const SCALE: f32 = 2.0;
const INTER: FontKey = FontKey(0);
const HACK: FontKey = FontKey(1);

#[derive(Debug, thiserror::Error)]
pub enum DrawingError {
    #[error("The plot could not be drawn: {0}")]
    Svg(#[from] usvg::Error),
    #[error("The plot has no size")]
    Empty,
}

struct EditorFonts;

impl FontResolver for EditorFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if font.families().contains(&FontFamily::Monospace) { HACK } else { INTER })
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        [INTER, HACK].into_iter().find(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == INTER {
            return Some(FontData::new(damascene_fonts_inter::INTER_VARIABLE, 0));
        }
        Some(FontData { data: FontDefinitions::default().font_data.get("Hack")?.font.clone(), index: 0 })
    }
}

fn drawn(svg: &str) -> Result<Pixmap, DrawingError> {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers { font: &EditorFonts, ..Resolvers::default() })?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * SCALE) as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or(DrawingError::Empty)?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub fn pixels(svg: &str) -> Result<ColorImage, DrawingError> {
    let pixmap = drawn(svg)?;
    Ok(ColorImage::from_rgba_premultiplied([pixmap.width() as usize, pixmap.height() as usize], pixmap.data()))
}

pub fn file(svg: &str) -> Result<Vec<u8>, DrawingError> {
    Ok(disk::marked_png(&drawn(svg)?.encode_png().expect("a picture with a size can be encoded")))
}

//! Puts the tokens into egui's fonts and style, so that its own widgets match ours.

use std::sync::Arc;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::style::{ScrollStyle, WidgetVisuals};
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontTweak, Margin, Shadow, Stroke, Style, TextStyle,
    Theme, Visuals, vec2,
};

use super::{color, font, space};

/// Call once, before the first frame.
pub fn install(context: &Context) {
    context.set_fonts(fonts());
    context.set_theme(Theme::Dark);
    context.all_styles_mut(style);
}

fn fonts() -> FontDefinitions {
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        Arc::new(FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak))
    };
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("inter".into(), inter(430.0));
    fonts.font_data.insert("inter-semibold".into(), inter(600.0));
    fonts.font_data.insert("lucide".into(), Arc::new(FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)));

    // Hinting closes up the dotted zero, which then reads as an eight.
    if let Some(figures) = fonts.font_data.get_mut("Hack") {
        Arc::make_mut(figures).tweak.hinting = Some(false);
    }

    let monospace = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    let led_by = |first: &str| std::iter::once(first.to_owned()).chain(monospace.iter().cloned()).collect();
    fonts.families.insert(FontFamily::Proportional, led_by("inter"));
    fonts.families.insert(FontFamily::Name(font::SEMIBOLD.into()), led_by("inter-semibold"));
    // Icons have a family to themselves, because Inter uses the same private code points.
    fonts.families.insert(FontFamily::Name(font::ICONS.into()), led_by("lucide"));
    fonts.families.entry(FontFamily::Monospace).or_default().push("inter".into());
    fonts
}

fn style(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, font::small()),
        (TextStyle::Body, font::body()),
        (TextStyle::Button, font::body()),
        (TextStyle::Heading, font::title()),
        (TextStyle::Monospace, font::figure()),
    ]
    .into();
    style.drag_value_text_style = TextStyle::Monospace;
    style.animation_time = 0.08;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(space::GAP, space::TIGHT);
    spacing.button_padding = vec2(space::GAP, 3.0);
    spacing.interact_size = vec2(space::ROW, space::CONTROL);
    spacing.window_margin = Margin::from(space::PAD);
    spacing.menu_margin = Margin::same(6);
    spacing.indent = space::PAD;
    spacing.tooltip_width = 340.0;
    spacing.combo_height = 420.0;
    spacing.extra_text_line_spacing = 1.0;
    spacing.scroll = ScrollStyle { bar_width: 7.0, floating_width: 3.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.25;
    style.visuals = visuals();
}

fn visuals() -> Visuals {
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: space::RADIUS.into(),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: Color32::from_black_alpha(150) };
    let mut visuals = Visuals::dark();
    visuals.widgets.noninteractive = widget(color::PANEL, color::TEXT);
    visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, color::LINE);
    visuals.widgets.inactive = widget(color::FIELD, color::TEXT);
    visuals.widgets.hovered = widget(color::HOVER, color::TEXT_STRONG);
    visuals.widgets.active = widget(color::PRESSED, color::TEXT_STRONG);
    visuals.widgets.open = widget(color::HOVER, color::TEXT_STRONG);
    visuals.selection.bg_fill = color::ACCENT.gamma_multiply(0.4);
    visuals.selection.stroke = Stroke::new(1.0, color::ACCENT_LIGHT);
    visuals.weak_text_color = Some(color::TEXT_WEAK);
    visuals.hyperlink_color = color::ACCENT_LIGHT;
    visuals.warn_fg_color = color::WARN;
    visuals.error_fg_color = color::BAD;
    visuals.panel_fill = color::PANEL;
    visuals.faint_bg_color = color::WELL;
    visuals.extreme_bg_color = color::WELL;
    visuals.text_edit_bg_color = Some(color::FIELD);
    visuals.window_fill = color::HEADER;
    visuals.window_stroke = Stroke::new(1.0, color::HOVER);
    visuals.window_corner_radius = space::CARD_RADIUS.into();
    visuals.menu_corner_radius = space::CARD_RADIUS.into();
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.slider_trailing_fill = true;
    visuals.indent_has_left_vline = false;
    visuals
}

//! Money, weapons and grenades, over the ammunition.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, FontId, TextFormat, vec2};
use hitlab_sim::game::matches::{Grenade, MatchView};
use hitlab_sim::game::view::Me;

use super::frame::{HudFrame, MARGIN};
use super::status::CARD;
use crate::editor::ui::{Icon, color, space};
use crate::editor::viewport::labels::{iconed, tag};
use crate::editor::viewport::{Control, grenade_icon, money};

impl HudFrame<'_> {
    /// The money has a cart beside it while the shop is open.
    pub(super) fn inventory(&self, match_view: &MatchView, me: &Me) {
        let Some(own) = match_view.standing() else { return };
        let size = self.text_size(12.0);
        let mut at = self.pane.right_bottom() - vec2(MARGIN, MARGIN + CARD.y + space::TIGHT) * self.scale;
        let is_open = match_view.board.is_shop_open(own.player, self.view.time);
        let purse =
            iconed(if is_open { Icon::ShoppingCart } else { Icon::Wallet }, &money(own.money), size, color::GOOD);
        let mut last = tag(self.painter, at, Align2::RIGHT_BOTTOM, purse);
        for (grenade, count) in
            Grenade::ALL.into_iter().zip(own.inventory.grenades).rev().filter(|(_, count)| *count > 0)
        {
            let job = iconed(grenade_icon(grenade), &count.to_string(), size, color::TEXT_STRONG);
            last = tag(self.painter, last.left_bottom() - vec2(3.0, 0.0), Align2::RIGHT_BOTTOM, job);
        }
        // The weapon in hand is named on the card below.
        for (item, control) in own.inventory.weapons.into_iter().zip(Control::SLOTS).rev() {
            let Some(item) = item.filter(|item| item.weapon != me.body.slot) else { continue };
            at.y = last.top() - 3.0;
            let name = self.view.rules.offered(item.weapon).name.chars().take(24).collect();
            let mut job = LayoutJob::simple_singleline(name, FontId::proportional(size), color::TEXT);
            if let Some(key) = self.hands.and_then(|hands| hands.label(control)) {
                job.append(key, 6.0, TextFormat::simple(FontId::proportional(size), color::TEXT_WEAK));
            }
            last = tag(self.painter, at, Align2::RIGHT_BOTTOM, job);
        }
    }
}

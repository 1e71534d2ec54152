//! The menu over a player's screen: saved loadouts, and the shop's weapons and grenades. The server has the last word.

use eframe::egui::{self, Align, Align2, Area, Frame, Id, Layout, Order, Rect, Ui};
use hitlab_sim::assets::matches::{Loadout, Slot};
use hitlab_sim::game::matches::{Denial, Grenade, InventoryRequest, Kit, MatchView, Ware};
use hitlab_sim::game::view::View;

use super::figures;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Icon, ListRow, color, font, space};
use crate::editor::viewport::{Control, Controller, grenade_icon, money};

const WIDTH: f32 = 620.0;
const TITLES: [&str; 3] = ["Loadouts", "Primary", "Sidearms and grenades"];

#[derive(Default)]
pub struct BuyMenu {
    /// The column and the row that Enter would buy.
    cursor: [usize; 2],
    shop_was_open: bool,
}

struct MenuLine {
    ware: Ware,
    name: String,
    /// Its price in the shop. A loadout's is that of what the player lacks.
    price: u32,
    refusal: Option<Denial>,
}

impl BuyMenu {
    /// Call it in every frame in which the user plays this view.
    pub fn show(&mut self, ui: &Ui, pane: Rect, view: &View, controller: &mut Controller, loadouts: &Library<Loadout>) {
        let Some((match_view, own)) =
            view.match_view.as_ref().and_then(|match_view| Some((match_view, match_view.standing()?)))
        else {
            return controller.set_in_menu(false);
        };
        let is_open = match_view.board.is_shop_open(own.player, view.time);
        let has_closed = std::mem::replace(&mut self.shop_was_open, is_open) && !is_open;
        if !controller.is_in_menu() {
            return controller.set_in_menu(controller.worked_now(Control::Buy));
        }
        let (steering, columns) = (controller.steering(), columns(view, match_view, loadouts));
        let stepped =
            |at: usize, by: i32, count: usize| at.saturating_add_signed(by as isize).min(count.saturating_sub(1));
        let column = stepped(self.cursor[0], steering.step.x, columns.len());
        self.cursor = [column, stepped(self.cursor[1], steering.step.y, columns[column].len())];
        let moved = steering.step != glam::IVec2::ZERO;
        let mut bought = columns[column].get(self.cursor[1]).filter(|line| steering.accept && line.refusal.is_none());
        let mut closed = has_closed || steering.back || (controller.worked_now(Control::Buy) && !moved);

        let context = ui.ctx();
        let area = Area::new(Id::unique("buy menu")).order(Order::Foreground).pivot(Align2::CENTER_CENTER);
        area.fixed_pos(pane.center()).fade_in(false).show(context, |ui| {
            Frame::popup(ui.style()).inner_margin(space::PAD).corner_radius(space::CARD_RADIUS).show(ui, |ui| {
                ui.set_width(WIDTH.min(context.content_rect().width() - 4.0 * space::PAD));
                closed |= header(ui, own.money, is_open);
                bought = self.show_columns(ui, &columns, moved).or(bought);
                let pointed = columns[self.cursor[0]].get(self.cursor[1]);
                ui.separator();
                ui.add(egui::Label::new(pointed.map_or(String::new(), |line| describe(line.ware, view))).truncate());
                match pointed.and_then(|line| line.refusal) {
                    Some(denial) => ui.label(egui::RichText::new(denial.to_string()).size(11.5).color(color::WARN)),
                    None => ui::hint(ui, format!("Click, or use the arrows and Enter. {}", figures::conditions())),
                };
            });
        });
        if let Some(line) = bought {
            controller.ask(InventoryRequest::Buy(line.ware));
        }
        controller.set_in_menu(!closed);
    }

    /// Returns the line that was clicked. The cursor follows a pointer that moves.
    fn show_columns<'a>(&mut self, ui: &mut Ui, columns: &'a [Vec<MenuLine>; 3], scroll: bool) -> Option<&'a MenuLine> {
        let (mut clicked, height) = (None, (ui.ctx().content_rect().height() - 200.0).clamp(72.0, 360.0));
        ui.columns_const(|uis: &mut [Ui; 3]| {
            for (column, (ui, lines)) in uis.iter_mut().zip(columns).enumerate() {
                ui::heading(ui, TITLES[column]);
                let list = egui::ScrollArea::vertical().id_salt(column).max_height(height);
                list.min_scrolled_height(height).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    for (row, line) in lines.iter().enumerate() {
                        let response = line.show(ui, self.cursor == [column, row]);
                        if response.contains_pointer() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                            self.cursor = [column, row];
                        }
                        if scroll && self.cursor == [column, row] {
                            response.scroll_to_me(None);
                        }
                        clicked = response.clicked().then_some(line).or(clicked);
                    }
                });
            }
        });
        clicked
    }
}

impl MenuLine {
    fn show(&self, ui: &mut Ui, pointed: bool) -> egui::Response {
        let carried = self.refusal == Some(Denial::Carried);
        let (icon, ink) = match self.ware {
            _ if carried => (Icon::Check, color::GOOD),
            Ware::Weapon(_) => (Icon::Crosshair, color::TEXT_WEAK),
            Ware::Grenade(grenade) => (grenade_icon(grenade), color::TEXT_WEAK),
            Ware::Loadout(_) => (Icon::Backpack, color::TEXT_WEAK),
        };
        let price = if carried { String::new() } else { money(self.price) };
        ui.add_enabled(
            self.refusal.is_none(),
            ListRow::new(&self.name).icon(icon, ink).trailing(&price).selected(pointed),
        )
    }
}

fn columns(view: &View, match_view: &MatchView, loadouts: &Library<Loadout>) -> [Vec<MenuLine>; 3] {
    let (shop, own) = (&view.rules.armory.shop, match_view.standing());
    let line = |ware: Ware, name: &str, price: u32| {
        let refusal = own.and_then(|own| match_view.board.quote(own.player, ware, &view.rules, view.time).err());
        MenuLine { ware, name: name.to_owned(), price, refusal }
    };
    let saved = loadouts.documents().iter().filter_map(|document| document.value()).map(|loadout| {
        let ware = Ware::Loadout(Kit::of(loadout, shop));
        line(ware, &loadout.name, own.and_then(|own| own.inventory.price(ware, shop).ok()).unwrap_or(0))
    });
    let weapons = |primary: bool| {
        let offers = (0..).zip(&shop.offers).filter(move |(_, offer)| (offer.slot == Slot::Primary) == primary);
        offers.map(|(number, offer)| line(Ware::Weapon(number), &view.rules.offered(number).name, offer.price))
    };
    let grenades = Grenade::ALL.into_iter().filter(|grenade| grenade.rule(shop).most > 0);
    let grenades = grenades.map(|grenade| line(Ware::Grenade(grenade), grenade.name(), grenade.rule(shop).price));
    [saved.collect(), weapons(true).collect(), weapons(false).chain(grenades).collect()]
}

/// Returns whether it was closed.
fn header(ui: &mut Ui, funds: u32, is_open: bool) -> bool {
    let row = egui::vec2(ui.available_width(), space::ROW);
    ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
        ui.label(egui::RichText::new("Buy").font(font::title()).color(color::TEXT_STRONG));
        if !is_open {
            ui::chip(ui, &Denial::ShopClosed.to_string(), color::WARN);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let closed = ui::icon_button(ui, Icon::X, "Close the buy menu").clicked();
            ui.label(egui::RichText::new(money(funds)).font(font::large_figure()).color(color::GOOD));
            closed
        })
        .inner
    })
    .inner
}

fn describe(ware: Ware, view: &View) -> String {
    let rules = &view.rules;
    match ware {
        Ware::Weapon(number) => figures::summary(rules.offered(number), view.character()),
        Ware::Grenade(grenade) => figures::effect(grenade, &rules.armory.shop),
        Ware::Loadout(kit) => figures::contents(kit, rules),
    }
}

//! The few figures that a weapon is chosen by, measured as the Weapons workspace measures them.

use hitlab_lab::weapon::{KillTarget, KillTimer};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::matches::Shop;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use hitlab_sim::game::matches::{Grenade, Kit};
use hitlab_sim::game::rules::Rules;

use crate::editor::ui::quantity;

const RANGE_M: f32 = 15.0;

/// One line, such as `auto · 30 HP · kills in 4 shots (300 ms) · 30 rounds`.
pub fn summary(weapon: &Weapon, victim: &Character) -> String {
    let target = KillTarget::of(victim, Zone::Chest, RANGE_M.min(weapon.reach_m()).into());
    let kill = KillTimer::new(weapon, Posture::default()).kill(target);
    let to_kill = match (kill.shots, kill.ttk_ms) {
        (Some(1), _) => "kills in one".to_owned(),
        (Some(shots), Some(ms)) => format!("kills in {shots} shots ({})", quantity(ms, "ms")),
        _ => "cannot kill".to_owned(),
    };
    let rounds =
        weapon.ammo.magazine.map(|rounds| format!(" · {}", quantity(rounds.into(), "rounds"))).unwrap_or_default();
    format!("{} · {} · {to_kill}{rounds}", weapon.fire.label(), quantity(kill.damage, "HP"))
}

pub fn conditions() -> String {
    format!("Figures are for every pellet on the chest, at {} or a blade's reach.", quantity(RANGE_M.into(), "m"))
}

pub fn effect(grenade: Grenade, shop: &Shop) -> String {
    let (rules, reach) = (&shop.grenades, quantity(grenade.rule(shop).radius_m.into(), "m"));
    match grenade {
        Grenade::Frag => format!("Up to {} within {reach}", quantity(rules.frag_damage.into(), "HP")),
        Grenade::Flashbang => format!("Blinds for up to {} within {reach}", quantity(rules.blind_s.into(), "s")),
        Grenade::Sensor => {
            format!("Shows enemies within {reach} on the minimap, {}", quantity(rules.pulses.into(), "times"))
        }
    }
}

pub fn contents(kit: Kit, rules: &Rules) -> String {
    let weapons = kit.weapons.into_iter().flatten().map(|number| rules.offered(number).name.clone());
    let grenades = Grenade::ALL.into_iter().zip(kit.grenades).filter(|(_, count)| *count > 0);
    weapons
        .chain(grenades.map(|(grenade, count)| format!("{} × {count}", grenade.name())))
        .collect::<Vec<_>>()
        .join(" · ")
}

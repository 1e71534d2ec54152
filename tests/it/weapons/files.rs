//! The weapon file: what ships, what is refused, and attachments.

use std::collections::BTreeSet;

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use super::{shipped, weapon};

fn refusal(fields: &str) -> String {
    Weapon::from_text(&format!("Weapon(\n{fields}\n)")).unwrap_err().in_file("gun.ron").to_string()
}

#[test]
fn the_built_ins_cover_every_mode() {
    let weapons: Vec<Weapon> = Weapon::BUILT_IN.iter().map(|(name, _)| shipped(name)).collect();
    let kinds = |kind: fn(&Weapon) -> &str| weapons.iter().map(kind).collect::<BTreeSet<_>>().len();
    assert_eq!((kinds(|it| it.fire.label()), kinds(|it| it.delivery.label())), (5, 3));
    assert_eq!(kinds(|it| &it.name), weapons.len());
}

#[test]
fn a_file_of_the_first_format_opens_whole_and_its_defaults_stay() {
    let written = Weapon::from_text(include_str!("formats/1.ron")).unwrap();
    assert_eq!((written.name.as_str(), written.recoil.pattern.len(), written.attachments.len()), ("Carbine", 16, 3));
    assert_eq!(Weapon::from_text(include_str!("formats/1-defaults.ron")).unwrap(), weapon(""));
}

#[test]
fn rules_between_fields_are_refused_at_their_line() {
    let unsorted = refusal("damage: (falloff: Steps([\n(from_m: 30, damage: 1),\n(from_m: 15, damage: 2)]))");
    assert!(unsorted.starts_with("gun.ron:4:10:") && unsorted.contains("15 m comes after 30 m"), "{unsorted}");
    let looped = refusal("recoil: (loop_from: 3, pattern: [()])");
    assert!(looped.starts_with("gun.ron:2:") && looped.contains("from bullet 3; it has 1"), "{looped}");
}

#[test]
fn attachments_change_fields_in_order_and_only_while_fitted() {
    let mut carbine = shipped("carbine");
    assert_eq!(carbine.fitted(), Weapon { attachments: Vec::new(), ..carbine.clone() });
    carbine.attachments.iter_mut().for_each(|part| part.fitted = true);
    let fitted = carbine.fitted();
    assert_eq!((fitted.ads.zoom, fitted.ads.time_ms, fitted.ammo.magazine), (2.0, 260.0, Some(45)));
    assert!(fitted.handling.suppressed);
    assert_eq!(fitted.fitted(), fitted);
}

#[test]
fn an_optic_takes_over_the_sight_socket() {
    let rifle = weapon("model: (sight_socket: (0, 0.1, 0)), attachments: [(optic: (socket: (0, 0.2, 0)))]");
    assert_eq!([rifle.model.socket(), rifle.fitted().model.socket()], [[0.0, 0.1, 0.0], [0.0, 0.2, 0.0]]);
}

#[test]
fn a_scaled_number_stays_in_range_and_one_left_out_stays_out() {
    let changes = r#"Scale(path: "fire.rpm", by: 50), Scale(path: "ammo.magazine", by: 2), Add(path: "sights.spread.base_deg", amount: 1)"#;
    assert_eq!(weapon(&format!("attachments: [(changes: [{changes}])]")).fitted(), weapon("fire: Auto(rpm: 6000)"));
}

#[test]
fn a_mistake_in_an_attachment_is_refused_even_while_it_is_spare() {
    for (change, cause) in [
        (r#"Scale(path: "recoil.scael", by: 2)"#, "did you mean `scale`?"),
        (r#"Add(path: "handling.suppressed", amount: 1)"#, "is no number"),
        (r#"Set(path: "fire.rpm", to: "0")"#, "between 1 and 6000"),
        (r#"Set(path: "attachments", to: "[()]")"#, "a field of the weapon"),
        (r#"Set(path: "recoil.loop_from", to: "4")"#, "cannot loop"),
    ] {
        let message = refusal(&format!("attachments: [(fitted: false, changes: [{change}])]"));
        assert!(message.starts_with("gun.ron:2:") && message.contains(cause), "{message}");
    }
}

#[test]
fn lists_have_limits() {
    for (fields, item, limit) in [
        ("recoil: (pattern: [#])", "(),", 1000),
        ("attachments: [#]", "(),", 128),
        ("attachments: [(changes: [#])]", "Scale,", 64),
    ] {
        weapon(&fields.replace('#', &item.repeat(limit)));
        assert!(refusal(&fields.replace('#', &item.repeat(limit + 1))).contains(&format!("the limit is {limit}")));
    }
}

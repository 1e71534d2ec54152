//! The fields of a weapon that a search can scale, and scaling them.

use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Reflect, Value, join_path};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::weapon::Weapon;

const BASE_DAMAGE: &str = "damage.base";
/// No fight reads these.
const IDLE: [&str; 5] = ["feel", "model", "attachments", "penetration", "handling.draw_ms"];

/// The path and label of each number of the weapon that is not 0 and can matter in a fight, recoil patterns aside.
pub fn adjustable_fields(weapon: &Weapon) -> Vec<(String, String)> {
    fn walk(value: &Value, path: &str, label: &str, found: &mut Vec<(String, String)>) {
        if IDLE.contains(&path) || path.ends_with("recoil.pattern") {
            return;
        } else if let Some(number) = value.as_f64() {
            return found.extend((number != 0.0).then(|| (path.to_owned(), label.to_owned())));
        }
        for (index, child) in value.children().iter().enumerate() {
            match value.fields().get(index) {
                _ if value.is_wrapper() => walk(child, path, label, found),
                Some(field) if label.is_empty() => walk(child, field.name, field.label, found),
                Some(field) => walk(child, &join_path(path, field.name), &format!("{label} › {}", field.label), found),
                None => walk(child, &join_path(path, &index.to_string()), &format!("{label} {}", index + 1), found),
            }
        }
    }
    let mut found = Vec::new();
    walk(&weapon.to_value(), "", "", &mut found);
    found
}

/// Says why the field at `path` cannot be searched.
pub fn refusal(weapon: &Weapon, path: &str) -> Option<String> {
    match weapon.get(path).map(|value| value.as_f64()) {
        Some(Some(0.0)) => Some("it is 0, and the search scales a field; give it a value to start from".to_owned()),
        Some(Some(_)) => None,
        Some(None) => Some("it holds no number".to_owned()),
        None => Some(weapon.to_value().reach(Weapon::SCHEMA, path).err().unwrap_or_else(|| {
            let known = adjustable_fields(weapon);
            format!("this weapon does not set it{}", suggestion(path, known.iter().map(|(path, _)| path.as_str())))
        })),
    }
}

/// The weapon with each field multiplied by its factor: to three digits, and within the field's range. Falloff follows
/// base damage. `None` if that breaks a rule between fields.
pub fn scaled<'a>(weapon: &Weapon, factors: impl Iterator<Item = (&'a str, f64)>) -> Option<Weapon> {
    let (mut value, mut base) = (weapon.to_value(), None);
    for (path, factor) in factors.filter(|(_, factor)| *factor != 1.0) {
        let end = value.reach(Weapon::SCHEMA, path).ok()?.unwrapped();
        let (least, most) = end.field.and_then(|field| field.range).unwrap_or((f64::MIN, f64::MAX));
        let number = format!("{:.2e}", end.value.as_f64()? * factor).parse::<f64>().ok()?.clamp(least, most);
        if path == BASE_DAMAGE { base = Some(number) } else { *end.value = end.kind.number(number) }
    }
    let mut scaled = Weapon::checked(&value).ok()?;
    base.into_iter().for_each(|base| scaled.damage.rebase(base));
    scaled.relink(weapon.clone());
    scaled.problems().is_empty().then_some(scaled)
}

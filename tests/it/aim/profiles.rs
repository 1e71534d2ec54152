use hitlab_aim::Profile;
use hitlab_aim::settings::{AimProfile, AssistChoice};
use hitlab_schema::{Asset, Reflect, Value};

#[test]
fn every_preset_file_is_built_in_and_reads() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/aim")).unwrap();
    assert_eq!(files.count(), AimProfile::BUILT_IN.len());
    for (name, text) in AimProfile::BUILT_IN {
        AimProfile::from_text(text).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn off_is_the_default_profile_without_its_assists() {
    let (off, default) = (AimProfile::built_in("off").unwrap(), AimProfile::built_in("default").unwrap());
    assert!(default.assists() && !off.assists());
    assert_eq!(AimProfile { name: off.name.clone(), ..default.keeping(AssistChoice::Off) }, off);
}

#[test]
fn a_format_1_file_opens_whole() {
    fn all_differ(read: &Value, default: &Value) -> bool {
        match read {
            Value::Record(_, values) => {
                let pairs = values.iter().zip(default.children()).zip(read.fields());
                pairs.filter(|(_, field)| !field.sparse).all(|((read, default), _)| all_differ(read, default))
            }
            _ => read != default,
        }
    }
    let profile = AimProfile::from_text(include_str!("formats/profile-1.ron")).unwrap();
    assert!(all_differ(&profile.to_value(), &AimProfile::default().to_value()));
    assert_eq!((profile.rotational.ads.outer, profile.turn.acceleration_dps2), (0.24, Some(900.0)));
}

#[test]
fn a_bad_profile_is_refused_with_its_place_and_cause() {
    let refusal = |fields: &str| Profile::from_ron(&format!("AimProfile(\n{fields})")).unwrap_err().to_string();
    for (fields, cause) in [
        ("pul: ()", "did you mean `pull`"),
        ("dead_zone: (inner: NaN)", "not a finite number"),
        ("response: (curve: Points([(input: 0.6, output: 0.2), (input: 0.5, output: 0.3)]))", "more than the 0.6"),
        ("response: (curve: Points([(input: 0.4, output: 0.5), (input: 0.5, output: 0.3)]))", "may only rise"),
        ("targeting: (by_distance: [(at_m: 9), (at_m: 9)])", "more than the 9"),
    ] {
        let message = refusal(fields);
        assert!(message.contains("2:") && message.contains(cause), "{message}");
    }
}

//! Columns for flinch, shields, shells, ticks and attachments.

use hitlab_sim::assets::bundle::{Blob, Linked};

use super::Studio;

const SHEET: &str = "\
Name,Damage,RPM,Mag,Reload per Shell (s),Reload Start,Shield Mult,Flinch (deg),Flinch Taken,Tick Rate (Hz),Attachments
Pump,20,70,6,0.45,0.3,1.2,2.5,1,64,
Rifle,30,600,30,0,0,0.8,0.5,0.7,64,\"Drum mag, Laser\"
";

fn studio() -> Studio {
    let mut studio = Studio::of(SHEET);
    let drum = r#"Attachment(name: "Drum mag", changes: [Scale(path: "ammo.magazine", by: 2)])"#;
    studio.folder.attachments = vec![Linked::new("attachments/drum.ron", Blob::new(drum)).unwrap()];
    studio
}

#[test]
fn each_stat_is_known_by_its_usual_heading_and_goes_back_unchanged() {
    let mut studio = studio();
    assert!(studio.guess().unwrap().1.doubts.is_empty());
    studio.import();
    let paths = "ammo.shell_ms ammo.shell_start_ms damage.shield flinch.kick_deg handling.flinch_taken";
    assert_eq!(
        [studio.get("pump", paths), studio.get("rifle", paths)],
        ["Some(450) 300 1.2 2.5 1", "None 0 0.8 0.5 0.7"]
    );
    assert_eq!(studio.gun("pump").handling.round_to_tick_hz, Some(64.0));
    studio.export();
    assert_eq!(studio.text(), SHEET);
}

#[test]
fn damage_to_a_shield_may_be_given_in_hp() {
    assert_eq!(Studio::imported("Name,Damage,RPM,Shield Damage\nA,20,600,26\n").get("a", "damage.shield"), "1.3");
}

#[test]
fn a_listed_attachment_takes_the_shared_file_of_its_name_and_one_without_a_file_is_named() {
    let mut studio = studio();
    let notes: Vec<String> = studio.import().weapons().flat_map(|gun| gun.notes.clone()).collect();
    assert!(matches!(&notes[..], [note] if note.starts_with("`Laser` changes nothing")), "{notes:?}");
    assert_eq!(studio.gun("rifle").fitted().ammo.magazine, Some(60));
    assert!(studio.import().weapons().all(|gun| gun.before.as_ref() == Some(&gun.weapon)));

    studio.set("rifle", "attachments.1.fitted", "false");
    studio.export();
    assert!(studio.text().trim_end().ends_with("Drum mag") || studio.text().trim_end().ends_with("\"Drum mag\""));
    studio.edit_table("Drum mag", "None");
    studio.import();
    assert_eq!(studio.gun("rifle").fitted().ammo.magazine, Some(30));
}

#[test]
fn a_count_of_attachment_slots_fits_nothing() {
    assert!(Studio::imported("Name,Damage,RPM,Attachments\nA,20,600,5\n").gun("a").attachments.is_empty());
}

#[test]
fn a_new_weapon_has_the_shape_of_its_class_and_a_known_one_keeps_its_own() {
    let table =
        "Name,Class,Damage,RPM\nWasp,Sub-machine gun,20,900\nOx,Light Machine Gun,30,600\nLark,Assault,28,660\n";
    let mut studio = Studio::imported(table);
    let shapes = |studio: &mut Studio| ["wasp", "ox", "lark"].map(|file| studio.get(file, "model.silhouette"));
    assert_eq!(shapes(&mut studio), ["Smg", "Heavy", "Rifle"]);
    studio.table = table.replace("Assault", "Shotgun").into_bytes();
    studio.import();
    assert_eq!(shapes(&mut studio), ["Smg", "Heavy", "Rifle"]);
}

//! What is read without asking, what is asked about, and what is listed as a default.

use hitlab_import::weapon_table::{DefaultUsed, TableError, Unit};

use super::{Studio, TABLE, errors, weapon};

/// The weapon `A`, with 600 rpm and 30 damage unless these columns say otherwise.
#[track_caller]
fn read(headings: &str, cells: &str, paths: &str) -> String {
    let mut studio = Studio::of(format!("name,{headings}\nA,{cells}\n"));
    studio.mapping.give_default("damage.base", "30");
    studio.mapping.give_default("fire.rpm", "1");
    assert_eq!(errors(&studio.import()), [""; 0]);
    studio.get("a", paths)
}

/// Each column in doubt, with a `!` if that stops the import.
fn doubts(table: &str) -> Vec<String> {
    let (sheet, guess) = Studio::of(table).guess().unwrap();
    guess.doubts.iter().map(|it| sheet.name_of(it.column) + if it.blocks { "!" } else { "" }).collect()
}

#[test]
fn fields_and_units_come_from_known_headings() {
    let ranger = r#"name: "Ranger", class: "Rifle", fire: Auto(rpm: 600), ammo: (magazine: 30, reload_ms: 2400),
        damage: (base: 32.5, head: 2, falloff: Linear([(at_m: 25, damage: 32.5), (at_m: 50, damage: 24)]))"#;
    assert_eq!(*Studio::imported(TABLE).gun("ranger"), weapon(ranger));
    for (heading, cell) in [
        ("rpm", "600"),
        ("Fire rate", "10"),
        ("FireRate", "0.1"),
        ("Cycle time", "100"),
        ("RoF", "100 ms"),
        ("Fire Rate (rounds/sec)", "10"),
        ("Rate of fire [shots per second]", "10"),
        ("fire_interval_ms", "100"),
    ] {
        assert_eq!(read(heading, cell, "fire.rpm"), "600", "{heading}");
    }
    assert_eq!(read("hs_mult,Limb Mult", "x2,85%", "damage.head damage.arms damage.legs"), "2 0.85 0.85");
    assert_eq!(read("Hip Spread,ADS Spread", "4,0.2", "spread.base_deg sights.spread_scale"), "4 0.05");
    assert_eq!(read("Bullet Velocity,Mag", "Hitscan,∞", "delivery ammo.magazine"), "Hitscan None");
}

#[test]
fn fire_modes_are_read_from_lists_remarks_and_flags() {
    let mode = |heading: &str, cell: &str| read(&format!("rpm,{heading}"), &format!("500,\"{cell}\""), "fire");
    for cell in ["Single, Automatic, Burst", "Semi/Auto", "Auto (Spin-Up)", "EMode::FullAuto"] {
        assert_eq!(mode("Fire Mode", cell), "Auto(rpm: 500)", "{cell}");
    }
    for cell in ["Burst (4-shot)", "4-round burst", "Burst x4"] {
        assert!(mode("Fire Mode", cell).starts_with("Burst(rpm: 500, shots: 4,"), "{cell}");
    }
    assert_eq!([mode("full_auto", "1.0"), mode("bIsAuto", "0.0")], ["Auto(rpm: 500)", "Semi(rpm: 500)"]);
    assert_eq!(mode("Semi Auto", "yes"), "Semi(rpm: 500)");
    assert!(read("Mode", "Melee", "delivery").starts_with("Melee"));

    let import = Studio::of("name,rpm,damage,mode\nA,1,1,Semi or Auto\nB,1,1,Auto (Spool)\nC,1,1,Autocannon").import();
    let notes: Vec<&String> = import.weapons().flat_map(|it| &it.notes).collect();
    assert!(notes[0].contains("Auto is taken") && notes[1].contains("`Spool` has no numbers"), "{notes:?}");
    assert!(errors(&import)[0].starts_with("line 4: `mode` is `Autocannon`"));
}

#[test]
fn a_column_that_could_mean_two_things_is_not_read() {
    for (table, expected) in [
        ("name,damage,Fire Rate\nA,1,1.2\nB,1,0.8", "Fire Rate!"),
        ("name,damage,Fire Rate\nA,1,0.1\nB,1,600", "Fire Rate!"),
        ("name,rpm,Damage,Damage\nA,600,30,20", "#3!"),
        ("name,rpm,damage,Falloff End,Min Damage\nA,600,30,1500,20", "Falloff End!"),
        ("name,rpm,damage,spread\nA,600,30,0.5\nB,600,30,50", "spread"),
        ("name,rpm,damage,Reload\nA,600,30,2.2\nB,600,30,2200", "Reload"),
        ("name,rpm,damage,Reload (%)\nA,600,30,80", "Reload (%)"),
        ("name,rpm,damage,Headshot\nA,600,30,150", "Headshot"),
        ("name,rpm,damage,Fire Mode\nA,600,30,1\nB,600,30,0", "Fire Mode"),
        ("name,rpm,Dmg Near,Dmg Far\nA,600,30,20", "Dmg Far"),
    ] {
        assert_eq!(doubts(table), [expected], "{table}");
    }
    let (sheet, mut guess) = Studio::of("name,damage,Fire Rate\nA,1,1.2").guess().unwrap();
    guess.assign(&sheet, 2, "fire.rpm", None);
    assert!(guess.doubts[0].blocks && guess.settled().columns.len() == 2);
    guess.assign(&sheet, 2, "fire.rpm", Some(Unit::Seconds));
    assert!(guess.doubts.is_empty() && guess.mapping.columns[2].field == "fire.rpm");
}

#[test]
fn no_gun_gets_a_damage_or_a_rate_that_nobody_gave_it() {
    let mut studio = Studio::of("name,rpm,Punch\nA,500,12");
    assert!(matches!(studio.try_import(), Err(TableError::NoColumn { field: "damage.base", .. })));
    studio.mapping.give_default("damage.base", "17");
    assert!(studio.import().defaults.iter().any(|it| (it.field, &*it.value) == ("damage.base", "17")));
    assert!(matches!(
        Studio::of("name,damage\nA,12").try_import(),
        Err(TableError::NoColumn { field: "fire.rpm", .. })
    ));
    assert!(matches!(Studio::of("Role,rpm,damage\nAR,1,1\nAR,2,2").try_import(), Err(TableError::NoName)));
}

#[test]
fn each_default_is_listed_with_the_weapons_that_got_it() {
    let import = Studio::of("name,rpm,damage,Mode,Reload\nA,500,12,Burst (2),2\nB,500,12,,").import();
    let lines = DefaultUsed::in_words(&import.defaults);
    assert!(lines.contains(&"fire: Auto (B); pause_ms 250 (A); repeats true (A)".to_owned()));
    assert!(lines.contains(&"ammo: magazine None; reserve None; reload_ms 2000 (B); empty_reload_ms None; shell_ms None; shell_start_ms 0; shell_end_ms 0".to_owned()));
}

#[test]
fn a_group_above_the_headings_says_what_they_mean() {
    let table = "Gun,,Damage,,,Shots to kill,,Movement\n,RPM,Head,Body,Legs,Head,Arms,ADS\nA,500,100,25,20,1,4,0.5\n";
    let fields = "damage.base damage.head damage.legs damage.arms sights.time_ms";
    assert_eq!(Studio::imported(table).get("a", fields), "25 4 0.8 1 200");
}

#[test]
fn each_section_is_read_under_its_own_headings() {
    let table = "Rifles,RPM,Damage\nA,500,25\n\nPistols,Damage,Mag,RPM\nB,40,7,300\n";
    let mut studio = Studio::imported(table);
    assert_eq!(studio.folder.weapons.len(), 2);
    assert_eq!(studio.get("b", "fire.rpm damage.base ammo.magazine"), "300 40 Some(7)");
    studio.set("b", "damage.base", "41");
    studio.set("a", "ammo.magazine", "9");
    assert_eq!(studio.export().unexported[0].fields, ["ammo.magazine"]);
    assert_eq!(studio.text(), table.replace("40", "41"));
    let other_words = Studio::of("Name,RPM,Damage\nA,500,25\nName,RoF,Damage\nB,300,40").import();
    assert_eq!(errors(&other_words), ["line 4: `RPM` is empty"]);
}

#[test]
fn a_table_may_have_a_column_for_each_weapon() {
    let mut studio = Studio::imported("Patch 3\nStat,A,B\nRPM,500,300\nDamage,25,40\n");
    assert_eq!(studio.get("b", "fire.rpm damage.base"), "300 40");
    studio.set("a", "damage.base", "26");
    studio.folder.weapons.push(("c".to_owned(), weapon(r#"name: "C""#)));
    studio.export();
    assert_eq!(studio.text(), "Patch 3\nStat,A,B,C\nRPM,500,300,600\nDamage,26,40,30\n");
}

#[test]
fn a_bad_row_is_named_and_the_rest_still_import() {
    let table = "name,rpm,damage\nRifles\nA,600,30\nB,fast,30\nC,0,30\nD,600,\nE,600,30,5\nA,500,20\n../a,500,20\nCON,1,1\nF,1,#REF!";
    let import = Studio::of(table).import();
    assert_eq!(import.weapons().map(|it| &it.file).collect::<Vec<_>>(), ["a", "a-2", "con-weapon"]);
    let expected = [
        "line 4: `rpm` is `fast`: expected a number",
        "line 5: `rpm` is `0`: fire.rpm is 0; it must be between 1 and 6000 rpm",
        "line 6: `damage` is empty",
        "line 7: it has 4 cells under 3 headings; is a separator or a decimal comma in a cell without quotes?",
        "line 8: line 3 has the same name",
        "line 11: `damage` is `#REF!`: its formula has an error",
    ];
    assert_eq!(errors(&import), expected);
}

#[test]
fn file_names_do_not_depend_on_the_order_of_rows() {
    for rows in [["K7", "K7+", "K7 2"], ["K7 2", "K7+", "K7"]] {
        let mut studio =
            Studio::imported(format!("name,rpm,damage\n{}", rows.map(|name| format!("{name},1,1\n")).concat()));
        assert_eq!(["k7", "k7-2", "k7-3"].map(|file| studio.gun(file).name.clone()), ["K7", "K7 2", "K7+"]);
    }
}

#[test]
fn a_stated_unit_is_converted_or_asked_about() {
    let headings = "Name,Damage,RPM,Reload,Falloff Start,Falloff End,Min Damage";
    for unit in ["frames", "beats"] {
        let table = format!("{headings}\n,HP,rpm,{unit},ft,yd,HP\nA,30,600,126,100,100,20\n");
        assert_eq!(doubts(&table), ["Reload"]);
        assert_eq!(Studio::imported(table).gun("a").damage.falloff.corners(), [[30.48, 30.0], [91.44, 20.0]]);
    }
    assert_eq!(doubts("name,rpm,damage,Reload (frames)\nA,600,30,126"), ["Reload (frames)"]);
    assert_eq!(doubts("name,rpm,damage,Reload (s)\n,rpm,HP,ms\nA,600,30,126"), ["Reload (s)"]);
    assert_eq!(doubts("name,rpm,damage,Damage Ticks\nA,600,30,4"), [""; 0]);
    for (heading, field) in [("Swap (beats)", "handling.draw_ms"), ("Headshot Bonus (%)", "damage.head")] {
        let (sheet, mut guess) = Studio::of(format!("name,rpm,damage,{heading}\nA,600,30,50")).guess().unwrap();
        guess.assign(&sheet, 3, field, None);
        assert!(guess.doubts[0].blocks && guess.mapping.columns[3].field.is_empty(), "{heading}");
    }
}

#[test]
fn a_bonus_in_percent_is_added_and_written_back() {
    let mut studio = Studio::of("name,rpm,damage,Headshot Bonus\nA,600,30,50%\n");
    let (sheet, mut guess) = studio.guess().unwrap();
    guess.assign(&sheet, 3, "damage.head", Some(Unit::PercentAdded));
    studio.mapping = guess.settled();
    studio.import();
    assert_eq!(studio.get("a", "damage.head"), "1.5");
    studio.set("a", "damage.head", "1.75");
    studio.export();
    assert!(studio.text().ends_with(",75%\n"), "{}", studio.text());
}

#[test]
fn the_damage_after_falloff_is_read_once_a_range_is_mapped() {
    let (sheet, mut guess) = Studio::of("name,rpm,damage,Reach (ft),Min Damage\nA,600,30,100,20").guess().unwrap();
    assert_eq!(guess.doubts[0].lacks, Some("falloff.end_m"));
    guess.assign(&sheet, 3, "falloff.end_m", None);
    let columns = &guess.mapping.columns;
    assert_eq!((guess.doubts.len(), columns[3].unit, &*columns[4].field), (0, Unit::Feet, "falloff.damage"));
}

#[test]
fn a_typo_is_told_from_a_unit_that_does_not_fit() {
    let errors = errors(&Studio::of("name,rpm,damage\nA,600,30\nB,4OO,30\nC,600,30 ft").import());
    assert!(errors[0].ends_with("expected a number") && errors[1].ends_with("does not fit the field"), "{errors:?}");
}

//! Tables as programs save them. An export changes only the cells that were edited, and spells them as the table does.

use hitlab_import::text::{Charset, Encoding};
use hitlab_import::weapon_table::Decimal;
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::random::Seed;

use super::{Studio, TABLE, errors, weapon};

const SEMICOLONS: &str = "Balance sheet;Season 3;;\r\n;;;\r\n\
Weapon;Class;Fire Mode;Fire Interval;Damage;Headshot Damage;Mag Size;Reload (s);Falloff Start (cm);Falloff End (cm);Min Damage;Price;Notes\r\n\
Ranger;Rifle;Full Auto;0,1;32,5;65;30;2,4;2.500;5.000;24;2900;Steady, all-round\r\n\
Wasp;SMG;Full Auto;0,075;21;31,5;25;1,9;1.000;2.500;12;1600;\r\n\
Judge;Pistol;Semi-Auto;0,4;55;137,5;6;2,8;;;;800;\"Two\r\nlines\"\r\n\
Average;;;0,19;36;;;;;;;1767;\r\n";
const DATA_TABLE: &str = "[\n\t{\n\t\t\"Name\": \"Ranger\",\n\t\t\"Mode\": \"EFireMode::Burst\",\n\t\t\"FireRate\": 0.08,\n\t\t\
\"Stats\": {\n\t\t\t\"BaseDamage\": 28,\n\t\t\t\"MuzzleVelocity\": 60000\n\t\t},\n\t\t\"bSuppressed\": true,\n\t\t\"Tags\": [\n\t\t\t\"a\"\n\t\t]\n\t}\n]";

#[test]
fn semicolons_decimal_commas_a_title_utf_16_and_pasted_cells_import_as_the_clean_table_does() {
    let utf16 = Encoding { charset: Charset::Utf16Le, marks: 1 }.encode(SEMICOLONS);
    let texts = [
        SEMICOLONS.to_owned(),
        format!("Weapon stats\n\n{TABLE}"),
        SEMICOLONS.replace(';', "\t"),
        TABLE.replace('\n', "\r"),
    ];
    for table in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(Studio::imported(&table).folder.weapons, Studio::imported(TABLE).folder.weapons);
    }
}

#[test]
fn import_then_export_returns_the_same_bytes() {
    let cyrillic = encoding_rs::WINDOWS_1251.encode("Name;RPM;Damage\r\nВинтовка;500;30\r\n").0;
    let texts = [TABLE, SEMICOLONS, DATA_TABLE, "name, rpm ,damage\n\"A\", 600.00,3e1\nB,fast,1\n\n"];
    for table in texts.map(str::as_bytes).into_iter().chain([&*cyrillic]) {
        let mut studio = Studio::of(table);
        studio.import();
        let export = studio.export();
        assert_eq!((export.bytes.as_slice(), export.unexported), (table, Vec::new()));
    }
}

#[test]
fn an_export_changes_only_the_edited_cells_and_spells_them_as_the_table_does() {
    let mut studio = Studio::imported(SEMICOLONS);
    studio.set("wasp", "fire", "Semi(rpm: 480)");
    studio.gun("wasp").set_all(&[("damage.base", "22"), ("damage.falloff.0.damage", "22")]).unwrap();
    studio.folder.weapons.push(("new".to_owned(), weapon(r#"name: "New; improved", damage: (base: 9.5)"#)));
    let expected = SEMICOLONS
        .replace("Full Auto;0,075;21;31,5", "Semi-Auto;0,125;22;33")
        .replace("Average", "\"New; improved\";;Full Auto;0,1;9,5;9,5;;2;;;;;\"\"\r\nAverage");
    studio.export();
    assert_eq!(studio.text(), expected);
}

#[test]
fn flags_and_bursts_are_written_in_their_columns_words() {
    let mut studio = Studio::imported("name,rpm,damage,full_auto,Silenced\nA,1,1,1.0,No\n");
    studio.gun("a").set_all(&[("fire", "Semi(rpm: 1)"), ("handling.suppressed", "true")]).unwrap();
    studio.export();
    assert!(studio.text().ends_with("A,1,1,0.0,Yes\n"), "{}", studio.text());
    studio.set("a", "fire", "Burst(rpm: 1)");
    assert_eq!(studio.export().unexported[0].fields, ["fire"]);

    let mut studio = Studio::imported("name,rpm,damage,Mode\nA,1,1,2-round burst\nB,1,1,\"Semi, Auto\"\n");
    studio.set("a", "fire.shots", "4");
    studio.export();
    assert!(studio.text().ends_with("A,1,1,4-round burst\nB,1,1,\"Semi, Auto\"\n"), "{}", studio.text());
}

#[test]
fn a_data_table_is_read_in_centimeters_and_keeps_its_structs() {
    let mut studio = Studio::imported(DATA_TABLE);
    let expected = r#"name: "Ranger", fire: Burst(rpm: 750), delivery: Projectile(speed_mps: 600), damage: (base: 28),
        handling: (suppressed: true)"#;
    assert_eq!(*studio.gun("ranger"), weapon(expected));
    studio.gun("ranger").set_all(&[("fire", "Semi(rpm: 750)"), ("delivery.speed_mps", "450")]).unwrap();
    studio.export();
    assert_eq!(studio.text(), DATA_TABLE.replace("Burst", "Semi").replace("60000", "45000"));
}

#[test]
fn a_large_collection_in_a_data_table_is_one_column() {
    let skins = (0..1500).map(|at| format!(r#""s{at}":{{"Damage":1}}"#)).collect::<Vec<_>>().join(",");
    let mut studio = Studio::imported(format!(r#"[{{"Name":"A","RPM":500,"Damage":20,"Skins":{{{skins}}}}}]"#));
    assert_eq!((studio.mapping.columns.len(), studio.gun("a").damage.base), (4, 20.0));
}

#[test]
fn a_localized_name_is_read_and_renamed_within_its_macro() {
    let table =
        "---,DisplayName,Damage,FireRate\nW1,\"NSLOCTEXT(\"\"T\"\", \"\"K\"\", \"\"Old Gun\"\")\",30.000000,0.100000\n";
    let mut studio = Studio::imported(table);
    studio.set("old-gun", "name", "New Gun");
    studio.export();
    assert_eq!(studio.text(), table.replace("Old", "New"));
}

#[test]
fn a_name_that_starts_like_a_formula_stays_text() {
    let table = "name,rpm,damage,dps\n=1+1,600,30,=B2*C2/60\n";
    let mut studio = Studio::imported(table);
    studio.export();
    assert_eq!(studio.text(), table.replace("=1+1", "'=1+1"));
    assert_eq!(Studio::imported(studio.text()).gun("1-1").name, "=1+1");
    assert!(studio.export().changes.is_empty());
}

#[test]
fn a_number_that_reads_two_ways_is_refused_until_the_mapping_says_which() {
    let mut studio = Studio::of("name\trpm\tdamage\nA\t1,200\t30");
    assert!(errors(&studio.import())[0].contains("a decimal or a thousands mark"));
    studio.mapping.decimal = Decimal::Point;
    studio.import();
    assert_eq!(studio.get("a", "fire.rpm"), "1200");
}

#[test]
fn shipped_weapons_come_back_unchanged_from_their_own_export() {
    for table in [TABLE, super::falloff::PAIRS] {
        let mut studio = Studio::imported(table);
        let shipped = Weapon::BUILT_IN.iter().map(|(name, _)| ((*name).to_owned(), Weapon::built_in(name).unwrap()));
        studio.folder.weapons.extend(shipped);
        let weapons = studio.folder.weapons.clone();
        assert_eq!(studio.export().added.len(), Weapon::BUILT_IN.len());
        assert_eq!(errors(&studio.import()), [""; 0]);
        assert_eq!((studio.export().changes, studio.folder.weapons), (Vec::new(), weapons));
    }
}

#[test]
fn mangled_tables_are_read_or_refused_and_never_panic() {
    let (mut random, mut read) = (Seed(8).stream(), 0);
    for text in [TABLE, SEMICOLONS, DATA_TABLE, super::falloff::PAIRS].repeat(60) {
        let mut letters: Vec<char> = text.chars().collect();
        let mut below = |end: usize| (random.between(0.0, end as f32) as usize).min(end - 1);
        for _ in 0..3 {
            let at = below(letters.len());
            letters[at] = ['"', ',', ';', '\n', '\r', '0', '-', 'é', '=', ')'][below(10)];
        }
        let mut studio = Studio::of(String::from_iter(letters));
        let Ok(import) = studio.try_import() else { continue };
        assert!(import.weapons().all(|it| it.weapon.problems().is_empty()));
        studio.folder.weapons.iter_mut().for_each(|(_, weapon)| weapon.damage.rebase(7.0));
        read += usize::from(!studio.export().bytes.is_empty());
    }
    assert!(read > 100, "{read}");
}

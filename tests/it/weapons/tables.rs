//! A studio's table, in and back out.

use std::fs;

use hitlab_import::text::{Charset, Encoding, decode};
use hitlab_import::weapon_table::{Binding, Filed, ImportedRow, RowVerdict, Sheet, TableMapping};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::weapon::{Fire, Weapon};
use hitlab_sim::game::random::Seed;

use super::{shipped, weapon};
use crate::program::{hitlab, hitlab_json};

pub const TABLE: &str = include_str!("formats/table-1.csv");
const SEMICOLONS: &str = "Balance sheet;Season 3;;\r\n;;;\r\n\
Weapon;Class;Fire Mode;Fire Interval;Damage;Headshot Damage;Mag Size;Reload (s);Falloff Start (cm);Falloff End (cm);Min Damage;Price;Notes\r\n\
Ranger;Rifle;Full Auto;0,1;32,5;65;30;2,4;2.500;5.000;24;2900;Steady, all-round\r\n\
Wasp;SMG;Full Auto;0,075;21;31,5;25;1,9;1.000;2.500;12;1600;\r\n\
Judge;Pistol;Semi-Auto;0,4;55;137,5;6;2,8;;;;800;\"Two\r\nlines\"\r\n\
Average;;;0,19;36;;;;;;;1767;\r\n";
const DATA_TABLE: &str = "[\n\t{\n\t\t\"Name\": \"Ranger\",\n\t\t\"Mode\": \"EFireMode::Burst\",\n\t\t\"FireRate\": 0.08,\n\t\t\
\"Stats\": {\n\t\t\t\"BaseDamage\": 28,\n\t\t\t\"MuzzleVelocity\": 60000\n\t\t},\n\t\t\"bSuppressed\": true,\n\t\t\"Tags\": [\n\t\t\t\"a\"\n\t\t]\n\t}\n]";

fn bound<R>(text: &str, saved: &TableMapping, with: impl FnOnce(Binding) -> R) -> R {
    let sheet = Sheet::parse(text, saved).unwrap();
    with(Binding::new(&sheet, &saved.completed(&sheet)).unwrap())
}

fn lines(text: &str) -> Vec<ImportedRow> {
    bound(text, &TableMapping::default(), |binding| binding.import(&[]))
}

fn import(text: &str) -> Vec<Filed> {
    lines(text).iter().filter_map(ImportedRow::imported).map(|it| (it.file.clone(), it.weapon.clone())).collect()
}

fn export(text: &str, weapons: &[Filed]) -> String {
    bound(text, &TableMapping::default(), |binding| binding.export(weapons).text)
}

fn complaints(text: &str) -> Vec<String> {
    let complaint = |line: ImportedRow| {
        if let RowVerdict::Bad(cause) = line.verdict { Some(format!("{}: {cause}", line.place)) } else { None }
    };
    lines(text).into_iter().filter_map(complaint).collect()
}

#[test]
fn fields_and_units_are_guessed_from_headings_and_numbers() {
    let weapons = import(TABLE);
    let ranger = r#"name: "Ranger", fire: Auto(rpm: 600), ammo: (magazine: 30, reload_ms: 2400),
        damage: (base: 32.5, head: 2, falloff: Linear([(at_m: 25, damage: 32.5), (at_m: 50, damage: 24)]))"#;
    assert_eq!(weapons[0], ("ranger".to_owned(), weapon(ranger)));
    assert_eq!((weapons[1].1.fire, weapons[2].1.fire), (Fire::Auto { rpm: 800.0 }, Fire::Semi { rpm: 150.0 }));
    for (heading, cell) in
        [("rpm", "600"), ("Fire rate", "10"), ("FireRate", "0.1"), ("Cycle time", "100"), ("RoF", "100 ms")]
    {
        assert_eq!(
            import(&format!("name,{heading},damage\nA,{cell},1"))[0].1.fire,
            Fire::Auto { rpm: 600.0 },
            "{heading}"
        );
    }
}

#[test]
fn semicolons_decimal_commas_a_title_utf_16_and_pasted_cells_import_as_the_clean_table_does() {
    let utf16 = Encoding { charset: Charset::Utf16Le, marks: 1 }.encode(SEMICOLONS);
    let titled = format!("Weapon stats\n\n{TABLE}");
    for text in
        [SEMICOLONS, &decode(&utf16).unwrap().text, &titled, &SEMICOLONS.replace(';', "\t"), &TABLE.replace('\n', "\r")]
    {
        assert_eq!(import(text), import(TABLE), "{text}");
        assert_eq!(complaints(text), [""; 0]);
    }
}

#[test]
fn import_then_export_returns_the_same_bytes() {
    for text in [TABLE, SEMICOLONS, DATA_TABLE, "name, rpm ,damage\n\"A\", 600.00,3e1\nB,fast,1\n\n"] {
        assert_eq!(export(text, &import(text)), text);
    }
}

#[test]
fn an_export_changes_only_the_edited_cells_and_spells_them_as_the_table_does() {
    let mut weapons = import(SEMICOLONS);
    weapons[1]
        .1
        .set_all(&[("fire", "Semi(rpm: 480)"), ("damage.base", "22"), ("damage.falloff.0.damage", "22")])
        .unwrap();
    weapons.push(("new".to_owned(), weapon(r#"name: "New; improved", damage: (base: 9.5)"#)));
    let expected = SEMICOLONS
        .replace("Full Auto;0,075;21;31,5", "Semi-Auto;0,125;22;33")
        .replace("Average", "\"New; improved\";;Full Auto;0,1;9,5;9,5;;2;;;;;\"\"\r\nAverage");
    assert_eq!(export(SEMICOLONS, &weapons), expected);
}

#[test]
fn a_data_table_is_read_in_centimeters_and_keeps_its_structs() {
    let mut weapons = import(DATA_TABLE);
    let expected = r#"name: "Ranger", fire: Burst(rpm: 750), delivery: Projectile(speed_mps: 600), damage: (base: 28),
        handling: (suppressed: true)"#;
    assert_eq!(weapons[0].1, weapon(expected));
    weapons[0].1.set_all(&[("fire", "Semi(rpm: 750)"), ("delivery.speed_mps", "450")]).unwrap();
    assert_eq!(export(DATA_TABLE, &weapons), DATA_TABLE.replace("Burst", "Semi").replace("60000", "45000"));
}

#[test]
fn a_name_that_starts_like_a_formula_stays_text() {
    let table = "name,rpm,damage,dps\n=1+1,600,30,=B2*C2/60\n";
    let weapons = import(table);
    assert_eq!((weapons[0].0.as_str(), weapons[0].1.name.as_str()), ("1-1", "=1+1"));
    let exported = export(table, &weapons);
    assert_eq!(exported, table.replace("=1+1", "'=1+1"));
    assert_eq!((import(&exported), export(&exported, &weapons)), (weapons, exported));
}

#[test]
fn a_bad_row_is_named_and_the_rest_still_import() {
    let table =
        "name,rpm,damage\nRifles\nA,600,30\nB,fast,30\nC,0,30\nD,600,\nE,600,30,5\nA,500,20\n../a,500,20\nCON,1,1\n";
    let files: Vec<String> = import(table).into_iter().map(|(file, _)| file).collect();
    assert_eq!(files, ["a", "a-2", "con-weapon"]);
    let expected = [
        "line 4: `rpm` is `fast`: expected a number",
        "line 5: `rpm` is `0`: fire.rpm is 0; it must be between 1 and 6000 rpm",
        "line 6: `damage` is empty",
        "line 7: it has 4 cells under 3 headings; is a separator or a decimal comma in a cell without quotes?",
        "line 8: line 3 has the same name",
    ];
    assert_eq!(complaints(table), expected);
}

#[test]
fn a_number_that_reads_two_ways_is_refused_until_the_mapping_says_which() {
    assert!(complaints("name\trpm\tdamage\nA\t1,200\t30")[0].contains("a decimal or a thousands mark"));
    let saved = TableMapping::from_text(include_str!("formats/table-mapping-1.ron")).unwrap();
    let lines = bound("Waffe\tTakt\tSchaden\tDamage\nA\t1.200\t1,125\t99", &saved, |binding| binding.import(&[]));
    assert_eq!(lines[0].imported().unwrap().weapon, weapon(r#"name: "A", fire: Auto(rpm: 50), damage: (base: 1.125)"#));
}

#[test]
fn shipped_weapons_come_back_unchanged_from_their_own_export() {
    let mut weapons = import(TABLE);
    weapons.extend(Weapon::BUILT_IN.iter().map(|(name, _)| ((*name).to_owned(), shipped(name))));
    let lines = bound(&export(TABLE, &weapons), &TableMapping::default(), |binding| binding.import(&weapons));
    let again: Vec<Filed> =
        lines.iter().filter_map(ImportedRow::imported).map(|it| (it.file.clone(), it.weapon.clone())).collect();
    assert_eq!(again, weapons);
}

#[test]
fn mangled_tables_are_read_or_refused_and_never_panic() {
    let (mut random, none, mut read) = (Seed(8).stream(), TableMapping::default(), 0);
    for text in [TABLE, SEMICOLONS, DATA_TABLE].repeat(60) {
        let mut letters: Vec<char> = text.chars().collect();
        let mut below = |end: usize| (random.between(0.0, end as f32) as usize).min(end - 1);
        for _ in 0..3 {
            let at = below(letters.len());
            letters[at] = ['"', ',', ';', '\n', '\r', '0', '-', 'é', '=', ')'][below(10)];
        }
        let Ok(sheet) = Sheet::parse(&String::from_iter(letters), &none) else { continue };
        let Ok(binding) = Binding::new(&sheet, &none.completed(&sheet)) else { continue };
        assert!(binding.import(&[]).iter().filter_map(ImportedRow::imported).all(|it| it.weapon.problems().is_empty()));
        read += usize::from(!binding.export(&import(TABLE)).text.is_empty());
    }
    assert!(read > 100, "{read}");
}

#[test]
fn the_commands_round_trip_a_utf_16_table_and_overwrite_nothing_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let [table, guns, back] = ["t.csv", "guns", "back.csv"].map(|name| folder.path().join(name).display().to_string());
    let utf16 = |text: &str| Encoding { charset: Charset::Utf16Le, marks: 1 }.encode(text);
    fs::write(&table, utf16(SEMICOLONS)).unwrap();
    let import = ["weapon", "import", &table, "--out", &guns];
    assert_eq!(hitlab_json(&[&import[..], &["--map", "Price=ammo.reserve"]].concat())["imported"], 3);
    assert_eq!(hitlab(&["check", &guns]).code, Some(0));
    assert_eq!(hitlab_json(&["weapon", "export", &guns, "--out", &back])["changed_cells"], 0);
    assert_eq!(fs::read(&back).unwrap(), utf16(SEMICOLONS));
    assert_eq!(hitlab(&["weapon", "export", &guns, "--out", &back]).code, Some(1));

    let wasp = format!("{guns}/wasp.ron");
    let own = format!(
        "// Mine\n{}",
        fs::read_to_string(&wasp).unwrap().replace("format: 1,", "format: 1, sights: (zoom: 2),")
    );
    fs::write(&wasp, &own).unwrap();
    fs::write(&table, SEMICOLONS.replace(";1600;", ";1700;").replace(";55;", ";lots;")).unwrap();
    let refused = hitlab(&import);
    assert!(refused.code == Some(1) && refused.stderr.contains("wasp.ron") && !refused.stderr.contains("ranger.ron"));
    assert_eq!(fs::read_to_string(&wasp).unwrap(), own);
    let forced = hitlab(&[&import[..], &["--overwrite"]].concat());
    assert!(
        forced.code == Some(1) && forced.stderr.contains("t.csv:6: Judge: `Damage` is `lots`"),
        "{}",
        forced.stderr
    );
    assert_eq!(fs::read_to_string(&wasp).unwrap(), own.replace("1600", "1700"));
}

//! `.xlsx` and `.ods` files. The ones here were saved by LibreOffice from `books/guns.fods`.

use std::io::{Cursor, Read};

use hitlab_import::weapon_table::{Binding, Resolutions, SyncedTable, TableError, TableFormat};
use hitlab_schema::Asset;

use super::{Studio, TABLE, errors, texts, weapon};

const XLSX: &[u8] = include_bytes!("books/guns.xlsx");
const ODS: &[u8] = include_bytes!("books/guns.ods");

fn rifles(book: &[u8]) -> Studio {
    let mut studio = Studio::of(book);
    studio.mapping.sheet = "rifles & more".to_owned();
    assert_eq!(errors(&studio.import()), [""; 0]);
    studio
}

fn part(book: &[u8], name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(book)).unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

fn converted(studio: &Studio, format: TableFormat) -> Result<Vec<u8>, TableError> {
    let (sheet, guess) = studio.guess()?;
    let binding = Binding::new(&sheet, &guess.mapping)?;
    Ok(binding.export(&studio.folder, &SyncedTable::of(&binding), &Resolutions::default(), format)?.bytes)
}

#[test]
fn a_sheet_is_chosen_by_name_and_formulas_give_their_results() {
    for book in [XLSX, ODS] {
        let Err(TableError::WhichSheet { sheets, .. }) = Studio::of(book).try_import() else {
            panic!("it did not ask")
        };
        assert_eq!(sheets, ["Notes", "Rifles & more", "Pistols"]);
        assert_eq!(rifles(book).get("oak", "fire.rpm damage.base damage.head ammo.magazine"), "600 30 1.5 Some(20)");
    }
}

#[test]
fn an_export_changes_cells_and_keeps_formulas_styles_and_other_sheets() {
    let mut studio = rifles(XLSX);
    assert_eq!(studio.export().bytes, XLSX);
    studio.gun("oak").set_all(&[("damage.base", "27.5"), ("ammo.magazine", "25"), ("name", "Oak <2>")]).unwrap();
    studio.set("elm", "ammo.magazine", "12");
    studio.folder.weapons.push(("new".to_owned(), weapon(r#"name: "=New""#)));
    let export = studio.export();
    assert_eq!(texts(&export.unexported), ["Oak <2>: ammo.magazine (`Mag` is a formula; the weapon has 25)"]);
    for name in ["xl/styles.xml", "xl/worksheets/sheet1.xml", "xl/worksheets/sheet3.xml"] {
        assert_eq!(part(&export.bytes, name), part(XLSX, name));
    }
    let [before, after] = [XLSX, &export.bytes].map(|book| part(book, "xl/worksheets/sheet2.xml"));
    let style = |xml: &str| xml.split(r#"<c r="C3" s=""#).nth(1).unwrap()[..2].to_owned();
    assert_eq!((after.matches("</f>").count(), style(&after)), (before.matches("</f>").count(), style(&before)));
    assert!(!after.contains("</f><v>"), "a formula keeps a result that may be wrong");

    let weapons = studio.folder.weapons.clone();
    assert_eq!((errors(&studio.import()), &studio.folder.weapons), (Vec::new(), &weapons));
    let mut fresh = Studio { mapping: studio.mapping.clone(), ..Studio::of(&export.bytes) };
    assert!(errors(&fresh.import())[0].contains("open it in a spreadsheet and save it"));
    assert_eq!([fresh.get("elm", "ammo.magazine"), fresh.get("new", "name")], ["Some(12)", "\"=New\""]);
}

#[test]
fn a_table_goes_out_in_another_format_with_its_values() {
    let text = Studio::imported(TABLE);
    assert_eq!(Studio::imported(converted(&text, TableFormat::Xlsx).unwrap()).folder.weapons, text.folder.weapons);
    let ods = rifles(ODS);
    assert_eq!(converted(&ods, TableFormat::Ods), Err(TableError::WritesNoOds));
    for format in [TableFormat::Text, TableFormat::Xlsx] {
        assert_eq!(Studio::imported(converted(&ods, format).unwrap()).folder.weapons, ods.folder.weapons);
    }
}

#[test]
fn a_damaged_workbook_is_refused() {
    for book in [XLSX, ODS] {
        assert!(matches!(Studio::of(&book[..book.len() / 2]).try_import(), Err(TableError::Workbook(_))));
    }
}

//! The balance grid's cells, to the clipboard and back.

use hitlab_import::weapon_table::{CellEntry, Decimal};
use hitlab_lab::weapon::{CellBlock, GridColumn, Victim};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;

#[test]
fn every_field_that_is_copied_and_pasted_back_is_as_it_was_under_any_decimal_mark() {
    let columns: Vec<GridColumn> = GridColumn::fields().collect();
    let victim = Victim { health: 100.0, shield: 0.0, armor: false, ads: true, round_to_tick_hz: None };
    for (name, _) in Weapon::BUILT_IN {
        let mut weapon = Weapon::built_in(name).unwrap();
        (weapon.name, weapon.damage.head) = ("=\"A\"\t1,5".to_owned(), 1.125);
        let cells = GridColumn::cells(&columns, &weapon, victim, (Zone::Chest, 20.0));
        for decimal in [Decimal::Auto, Decimal::Point, Decimal::Comma] {
            let copied = CellBlock { rows: vec![cells.iter().map(|cell| cell.spelled(decimal)).collect()] };
            let pasted = CellBlock::read(&copied.to_text()).unwrap();
            let entries =
                columns.iter().zip(&pasted.rows[0]).map(|(it, text)| CellEntry { slot: it.slot().unwrap(), text });
            let entered = CellEntry::enter_all(&entries.collect::<Vec<_>>(), &weapon, pasted.mark(decimal));
            assert_eq!((entered.refused, &entered.weapon), (Vec::new(), &weapon));
        }
    }
}

#[test]
fn empty_lines_are_empty_cells_and_the_last_line_end_is_none() {
    let read = |text: &str| CellBlock::read(text).unwrap().rows.iter().map(|row| row.join("|")).collect::<Vec<_>>();
    assert_eq!(read("\r\n1\r\n\r\n3\r\n\r\n"), ["", "1", "", "3", ""]);
    assert_eq!(read("\t2\n\"a\nb\"\n\t\n"), ["|2", "a\nb|", "|"]);
    assert_eq!([read("7"), read("7\n"), read("")], [["7"], ["7"], [""]]);
}

#[test]
fn every_usual_column_is_known_and_no_two_columns_share_a_key() {
    assert!(GridColumn::usual_keys().iter().all(|key| GridColumn::of_key(key).is_some_and(|it| it.key() == *key)));
    let keys: Vec<String> = GridColumn::fields().chain(GridColumn::measured()).map(GridColumn::key).collect();
    assert_eq!(keys.iter().collect::<std::collections::BTreeSet<_>>().len(), keys.len());
}

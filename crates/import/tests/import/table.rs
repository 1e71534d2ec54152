//! The table reader: cells, their places, the separator and numbers.

use hitlab_import::table::{self, BadRow, DecimalMark, Number, Separator, TextRow};

fn read(text: &str) -> Result<Vec<TextRow>, BadRow> {
    table::rows(text, Separator::of(text)).collect()
}

#[test]
fn each_cell_knows_its_line_and_its_bytes() {
    for end in ["\n", "\r\n", "\r"] {
        let text =
            "sep=;\nName; Note ;\n\n  \n \"A;é\" ;\"two\n\"\"lines\"\"\";3\n\"Old\" gun;5\" barrel;".replace('\n', end);
        let rows = read(&text).unwrap();
        assert_eq!(rows.iter().map(|row| row.line).collect::<Vec<_>>(), [2, 5, 7]);
        assert!(rows[0].texts().eq(["Name", "Note", ""]));
        assert!(rows[1].texts().eq(["A;é", &format!("two{end}\"lines\""), "3"]));
        assert!(rows[2].texts().eq(["\"Old\" gun", "5\" barrel", ""]));
        let written = |row: usize, column: usize| &text[rows[row].cells[column].bytes.clone()];
        assert_eq!([written(0, 1), written(1, 0), written(1, 2), written(2, 2)], ["Note", "\"A;é\"", "3", ""]);
    }
}

#[test]
fn a_quote_that_is_left_open_swallows_no_rows() {
    assert_eq!(read("a,b\n1,2\n\"x,3\ny,4\n"), Err(BadRow::OpenQuote { line: 3 }));
    assert_eq!(read("a,b\n1,2\n\"x,3\n\"y\",4\n"), Err(BadRow::OpenQuote { line: 3 }));
}

#[test]
fn the_separator_is_the_one_that_frees_the_values() {
    let cases = [
        ("Name,Damage,Modes\nA,30,Auto|Semi|Burst\nB,25,Auto;Semi", Separator::Comma),
        ("Guns, season 3\nName;Damage;Note\nA;30,5;good, fast, cheap, loud", Separator::Semicolon),
        ("Name\tDamage\nA\t1,250.5", Separator::Tab),
        ("| t | rtt |\n|---|---|\n| 0 | 23,5 |", Separator::Bar),
        ("\"Name\",\"Damage\"\n\"A\",\"30,5\"", Separator::Comma),
        ("0,23\n1,25\n2,21", Separator::Comma),
        ("rtt\n23,5\n21,25\n30", Separator::Spaces),
        ("0,5  0,25\n1 1", Separator::Spaces),
        ("Taken on 3 May, at home\n23\n24\n25", Separator::Spaces),
    ];
    for (text, separator) in cases {
        assert_eq!(Separator::of(text), separator, "{text}");
    }
    assert!(read("  1   \"a b\"  2 \n").unwrap()[0].texts().eq(["1", "a b", "2"]));
}

#[test]
fn a_number_that_reads_two_ways_has_no_evident_value() {
    let value = |cell| Number::read(cell).unwrap().evident_value();
    assert_eq!(
        ["1.250", "1,25", "1 250", "0.250", "=\"7\""].map(value),
        [None, Some(1.25), Some(1250.0), Some(0.25), Some(7.0)]
    );
    let shown = |cells: [&'static str; 2]| DecimalMark::shown_by(cells.into_iter().filter_map(Number::read));
    assert_eq!([shown(["1.250", "2,5"]), shown(["1.5", "2,5"])], [Some(DecimalMark::Comma), None]);
}

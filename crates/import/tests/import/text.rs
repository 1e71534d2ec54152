//! Bytes to text, and back to the same bytes.

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use hitlab_import::text::{Charset, Encoding, NotText, decode, preview};

#[test]
fn a_sheet_in_a_code_page_reads_and_is_written_back_byte_for_byte() {
    let names = [
        (WINDOWS_1252, "Fusil à pompe"),
        (WINDOWS_1252, "Sturmgewehr groß, 5°"),
        (WINDOWS_1251, "Винтовка"),
        (WINDOWS_1250, "Karabin wyborowy ciężki"),
        (SHIFT_JIS, "アサルトライフル"),
        (GBK, "突击步枪和冲锋枪"),
    ];
    for (page, name) in names {
        let text = format!("Name;Damage\r\n{name};30\r\n");
        let bytes = page.encode(&text).0.into_owned();
        let decoded = decode(&bytes).unwrap();
        assert_eq!(decoded.text, text);
        assert_eq!(decoded.encoding.encode(&text), bytes);
    }
}

#[test]
fn bytes_that_are_no_text_are_refused_with_the_cause() {
    let utf16 = Encoding { charset: Charset::Utf16Le, marks: 0 }.encode("rtt\n23\n");
    assert_eq!(decode(&utf16), Err(NotText::Binary));
    assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Err(NotText::Binary));
    assert!(matches!(decode(b"\xef\xbb\xbfa\n\xe9\n"), Err(NotText::Malformed { line: 2, .. })));
    assert_eq!(decode(b"23\n\0\0").unwrap().text, "23\n\0\0");
    assert_eq!(preview(&"été é".as_bytes()[..7]), "été \u{fffd}");
}

#[test]
fn unsaved_edits_keep_their_encoding_by_name() {
    let page = Charset::CodePage;
    for (name, charset) in [("Utf8", Charset::Utf8), ("Utf16Be", Charset::Utf16Be), ("Windows1252", page(WINDOWS_1252))]
    {
        assert_eq!(Charset::try_from(name.to_owned()), Ok(charset));
        assert_eq!(Charset::try_from(String::from(charset)), Ok(charset));
    }
}

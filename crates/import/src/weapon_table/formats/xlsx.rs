//! Changes cells in an `.xlsx` file. Styles, formulas, charts and every part that holds no cell are copied as they are.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::iter::Peekable;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{CellAddress, Edits};

const WORKBOOK: &str = "xl/workbook.xml";
const RELATIONS: &str = "xl/_rels/workbook.xml.rels";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";

#[derive(Debug, thiserror::Error)]
pub enum XlsxFault {
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Xml(#[from] quick_xml::Error),
    #[error("it does not say which of its parts holds the sheet")]
    NoPart,
}

/// Formulas lose their saved results, which may now be wrong. A spreadsheet works them out when it opens the file.
pub fn edited(bytes: &[u8], sheet: &str, edits: &Edits, last_row: usize) -> Result<Vec<u8>, XlsxFault> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut part = |name: &str| -> Result<String, XlsxFault> {
        let mut text = String::new();
        archive.by_name(name)?.read_to_string(&mut text)?;
        Ok(text)
    };
    let (workbook, relations) = (part(WORKBOOK)?, part(RELATIONS)?);
    let sheets = elements(&workbook, "sheet")?;
    let id = sheets.iter().find(|it| it.get("name").as_deref() == Some(sheet)).and_then(|it| it.get("id"));
    let mut cells = edits.cells.clone();
    for (number, row) in (last_row + 1..).zip(&edits.added) {
        let filled = row.iter().enumerate().filter(|(_, text)| !text.is_empty());
        cells.extend(filled.map(|(column, text)| ((number, column), text.clone())));
    }
    let mut parts = BTreeMap::from([(WORKBOOK.to_owned(), recalculating(&workbook)?)]);
    for relation in elements(&relations, "Relationship")? {
        if relation.get("Type").is_some_and(|kind| kind.ends_with("/worksheet")) {
            let target = relation.get("Target").ok_or(XlsxFault::NoPart)?;
            let name = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
            let own = if relation.get("Id") == id { std::mem::take(&mut cells) } else { BTreeMap::new() };
            parts.insert(name.clone(), with_cells(&part(&name)?, own, edits.after)?);
        }
    }
    if !cells.is_empty() {
        return Err(XlsxFault::NoPart);
    }
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..archive.len() {
        let file = archive.by_index_raw(at)?;
        let name = file.name()?.into_owned();
        if let Some(text) = parts.get(&name) {
            writer.start_file(name, SimpleFileOptions::DEFAULT)?;
            writer.write_all(text.as_bytes())?;
        } else {
            writer.raw_copy_file(file)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}

/// A workbook of one sheet, with no styles.
pub fn new_workbook(sheet: &str, rows: Vec<Vec<String>>) -> Result<Vec<u8>, XlsxFault> {
    let relation = |kind: &str, target: &str| {
        let one = format!(
            r#"<Relationship Id="rId1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        );
        format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{one}</Relationships>"#)
    };
    let content = |part: &str, kind: &str| {
        let kind = format!("application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml");
        format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{kind}"/>"#)
    };
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{}{}</Types>"#,
        content("workbook", "sheet.main"),
        content("worksheets/sheet1", "worksheet"),
    );
    let main = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main""#);
    let workbook = format!(
        r#"<workbook {main} xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><sheets><sheet name="{}" sheetId="1" r:id="rId1"/></sheets></workbook>"#,
        escape(sheet),
    );
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("[Content_Types].xml", types),
        ("_rels/.rels", relation("officeDocument", WORKBOOK)),
        (WORKBOOK, workbook),
        (RELATIONS, relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet {main}><sheetData></sheetData></worksheet>")),
    ] {
        writer.start_file(name, SimpleFileOptions::DEFAULT)?;
        write!(writer, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{text}"#)?;
    }
    edited(&writer.finish()?.into_inner(), sheet, &Edits { added: rows, ..Edits::default() }, 0)
}

/// An element, as its opening tag and as the text between its tags.
struct XmlElement<'a> {
    tag: BytesStart<'a>,
    /// From the start of the text that was searched.
    outer: std::ops::Range<usize>,
    inner: &'a str,
}

/// Each element of this name, whatever its prefix.
fn elements<'a>(xml: &'a str, name: &str) -> Result<Vec<XmlElement<'a>>, XlsxFault> {
    // The reader passes over a byte order mark without counting it.
    let skipped = xml.len() - xml.trim_start_matches('\u{feff}').len();
    let (mut reader, mut found) = (quick_xml::Reader::from_str(&xml[skipped..]), Vec::new());
    let at = |position: u64| skipped + position as usize;
    loop {
        let start = at(reader.buffer_position());
        let (tag, inner) = match reader.read_event()? {
            Event::Eof => return Ok(found),
            Event::Empty(tag) if tag.local_name().as_ref() == name => (tag, ""),
            Event::Start(tag) if tag.local_name().as_ref() == name => {
                let span = reader.read_to_end(tag.name())?;
                (tag, &xml[at(span.start)..at(span.end)])
            }
            _ => continue,
        };
        found.push(XmlElement { tag, outer: start..at(reader.buffer_position()), inner });
    }
}

impl XmlElement<'_> {
    fn get(&self, key: &str) -> Option<String> {
        let attribute = self.tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == key)?;
        Some(unescape(&attribute.value).ok()?.into_owned())
    }

    /// Such as `x:`, which new elements beside this one need too.
    fn prefix(&self) -> &str {
        let name = self.tag.name().0;
        &name[..name.find(':').map_or(0, |colon| colon + 1)]
    }

    /// The element with other content, and with each of `changed` set or, if it is empty, left out.
    fn rewritten(&self, changed: &[(&str, &str)], inner: &str) -> String {
        let kept = self.tag.attributes().flatten().filter(|it| changed.iter().all(|(key, _)| *key != it.key.0));
        let kept = kept.map(|it| format!(r#" {}="{}""#, it.key.0, it.value.replace('"', "&quot;")));
        let set = changed.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!(r#" {key}="{text}""#));
        format!("<{name}{}>{inner}</{name}>", set.chain(kept).collect::<String>(), name = self.tag.name().0)
    }
}

fn replaced(xml: &str, range: &std::ops::Range<usize>, with: &str) -> String {
    [&xml[..range.start], with, &xml[range.end..]].concat()
}

fn recalculating(workbook: &str) -> Result<String, XlsxFault> {
    Ok(match elements(workbook, "calcPr")?.first() {
        Some(it) => replaced(workbook, &it.outer, &it.rewritten(&[("fullCalcOnLoad", "1")], it.inner)),
        None => workbook.to_owned(),
    })
}

/// A sheet's XML with new values in `cells`. A cell that was not there takes the style of its column in row `model`.
fn with_cells(xml: &str, cells: BTreeMap<CellAddress, String>, model: usize) -> Result<String, XlsxFault> {
    let Some(data) = elements(xml, "sheetData")?.pop() else { return Ok(xml.to_owned()) };
    if cells.is_empty() && elements(data.inner, "f")?.is_empty() {
        return Ok(xml.to_owned());
    }
    let grows = !cells.is_empty();
    let mut writer = RowWriter { prefix: data.prefix(), cells: cells.into_iter().peekable(), styles: BTreeMap::new() };
    let (mut out, mut number) = (String::new(), 0);
    for row in elements(data.inner, "row")? {
        number = row.get("r").and_then(|text| text.parse().ok()).unwrap_or(number + 1);
        out += &writer.new_rows(number);
        let inner = writer.row(number, row.inner, number == model)?;
        out += &row.rewritten(&[("r", &number.to_string()), ("spans", "")], &inner);
    }
    out += &writer.new_rows(usize::MAX);
    let xml = replaced(xml, &data.outer, &data.rewritten(&[], &out));
    // The stated size is optional, and a reader that trusts an old one misses the added rows.
    Ok(match elements(&xml, "dimension")?.first().filter(|_| grows) {
        Some(size) => replaced(&xml, &size.outer, ""),
        None => xml.clone(),
    })
}

struct RowWriter<'a> {
    prefix: &'a str,
    /// Those yet to be written.
    cells: Peekable<std::collections::btree_map::IntoIter<CellAddress, String>>,
    styles: BTreeMap<usize, String>,
}

impl RowWriter<'_> {
    fn new_rows(&mut self, before: usize) -> String {
        let (mut out, prefix) = (String::new(), self.prefix);
        while let Some(number) = self.cells.peek().map(|((number, _), _)| *number).filter(|number| *number < before) {
            out += &format!(r#"<{prefix}row r="{number}">{}</{prefix}row>"#, self.new_cells((number + 1, 0)));
        }
        out
    }

    fn new_cells(&mut self, before: CellAddress) -> String {
        let mut out = String::new();
        while let Some((at, text)) = self.cells.next_if(|(at, _)| *at < before) {
            out += &self.cell(at, &text, self.styles.get(&at.1).cloned());
        }
        out
    }

    fn row(&mut self, number: usize, xml: &str, is_model: bool) -> Result<String, XlsxFault> {
        let (mut out, mut next) = (String::new(), 0);
        for cell in elements(xml, "c")? {
            let at = (number, cell.get("r").and_then(|name| column_of(&name)).unwrap_or(next));
            next = at.1 + 1;
            self.styles.extend(cell.get("s").filter(|_| is_model).map(|style| (at.1, style)));
            out += &self.new_cells(at);
            out += &match (self.cells.next_if(|(edited, _)| *edited == at), elements(cell.inner, "f")?.first()) {
                (Some((_, text)), _) => self.cell(at, &text, cell.get("s").or_else(|| self.styles.get(&at.1).cloned())),
                (None, Some(formula)) => cell.rewritten(&[("t", "")], &cell.inner[formula.outer.clone()]),
                (None, None) => xml[cell.outer].to_owned(),
            };
        }
        Ok(out + &self.new_cells((number + 1, 0)))
    }

    fn cell(&self, (number, column): CellAddress, text: &str, style: Option<String>) -> String {
        let prefix = self.prefix;
        let value = |text: &str| format!("<{prefix}v>{text}</{prefix}v>");
        let (kind, inner) = match text {
            "" => ("", String::new()),
            "TRUE" | "FALSE" => (r#" t="b""#, value(if text == "TRUE" { "1" } else { "0" })),
            _ if text.parse::<f64>().is_ok_and(|it| it.is_finite() && it.to_string() == text) => ("", value(text)),
            _ => {
                // XML cannot hold these.
                let text = escape(text.replace(|c: char| c.is_control() && c != '\n', " "));
                (
                    r#" t="inlineStr""#,
                    format!(r#"<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>"#),
                )
            }
        };
        let style = style.map(|style| format!(r#" s="{}""#, escape(style))).unwrap_or_default();
        format!(r#"<{prefix}c r="{}{number}"{style}{kind}>{inner}</{prefix}c>"#, letters(column))
    }
}

fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn column_of(name: &str) -> Option<usize> {
    let letters = name.bytes().take_while(u8::is_ascii_uppercase).take(3);
    letters.fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1).checked_sub(1)
}

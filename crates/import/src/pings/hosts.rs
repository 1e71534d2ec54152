//! One recording is one connection. Where a file holds several, this keeps the host that the user picks.

use super::error::excerpt;
use super::grid::GridRow;
use super::line::PingLine;
use super::number::means_lost;
use super::{RecordingCause, RecordingQuestion};

/// More than this are offered in no list, and any further ones count as the last.
const MOST_HOSTS: usize = 256;

/// Each host's names and addresses. The first is the one that it is offered by.
#[derive(Default)]
struct Hosts(Vec<Vec<String>>);

impl Hosts {
    fn find(&self, name: &str) -> Option<usize> {
        let is_it = |known: &String| known.trim_end_matches('.').eq_ignore_ascii_case(name.trim_end_matches('.'));
        self.0.iter().position(|names| names.iter().any(is_it))
    }

    /// Names that one line gives together belong to one host.
    fn add(&mut self, names: &[&str]) -> usize {
        let index = names.iter().find_map(|name| self.find(name)).unwrap_or(self.0.len().min(MOST_HOSTS));
        self.0.resize(self.0.len().max(index + 1), Vec::new());
        for name in names {
            if self.find(name).is_none() && self.0[index].len() < MOST_HOSTS {
                self.0[index].push((*name).to_owned());
            }
        }
        index
    }

    /// Keeps the items of one host. `owners` has one entry for each item.
    fn keep<T>(
        &self,
        items: &mut Vec<T>,
        owners: Vec<usize>,
        wanted: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<(), RecordingCause> {
        let candidates = || self.0.iter().map(|names| excerpt(&names[0])).collect();
        let kept = match wanted {
            _ if self.0.is_empty() => return Ok(()),
            None if self.0.len() == 1 => return Ok(()),
            None => return Err(RecordingCause::SeveralHosts { candidates: candidates() }),
            Some(wanted) => self
                .find(wanted)
                .or_else(|| candidates().iter().position(|name| name == wanted))
                .ok_or_else(|| RecordingCause::UnknownAnswer {
                    question: RecordingQuestion::Host,
                    wanted: excerpt(wanted),
                    candidates: candidates(),
                })?,
        };
        notes.push(format!("Only the probes to `{}` are read.", excerpt(&self.0[kept][0])));
        let mut owners = owners.into_iter();
        items.retain(|_| owners.next() == Some(kept));
        Ok(())
    }
}

/// A line belongs to the run above it, unless it names another run's host, as when two pings wrote to one file.
pub(super) fn keep_lines(
    lines: &mut Vec<PingLine>,
    wanted: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(), RecordingCause> {
    let (mut hosts, mut current) = (Hosts::default(), 0);
    // Replies to a broadcast come from many addresses, so they name hosts only where no opening line does.
    let has_openings = lines.iter().any(|line| !line.target().is_empty());
    let mut owners = Vec::with_capacity(lines.len());
    for line in lines.iter() {
        let names = if has_openings { line.target() } else { line.source() };
        if !names.is_empty() {
            current = hosts.add(&names);
        } else if hosts.0.len() > 1 {
            current = line.source().iter().find_map(|name| hosts.find(name)).unwrap_or(current);
        }
        owners.push(current);
    }
    hosts.keep(lines, owners, wanted, notes)
}

/// A row with no host, such as that of a lost probe, belongs with the row above it.
pub(super) fn keep_rows(
    rows: &mut Vec<GridRow>,
    column: usize,
    wanted: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(), RecordingCause> {
    let (mut hosts, mut current) = (Hosts::default(), 0);
    let owner = |row: &GridRow| {
        if !means_lost(row.cell(column)) {
            current = hosts.add(&[row.cell(column)]);
        }
        current
    };
    let owners = rows.iter().map(owner).collect();
    hosts.keep(rows, owners, wanted, notes)
}

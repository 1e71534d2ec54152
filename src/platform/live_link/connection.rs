//! One game's connection: its header, its lines into the log, and the replies.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use hitlab_import::shot_log::{LONGEST_LOG_LINE, LogEntry, LogLineReader};
use hitlab_online::live_link::{
    HEADER_WITHIN, JsonObject, LONGEST_HEADER, LinkGreeting, LinkPace, LinkRefusal, LinkReply, bare_line,
};

use super::journal::header_line;
use super::switchboard::{SentSoFar, Switchboard};
use crate::platform::log::OrLog;

/// No read or write waits longer without a look at whether the link is closing.
const PATIENCE: Duration = Duration::from_millis(50);
/// How long a game that keeps sending is still read once the link is closing.
const LAST_CALL: Duration = Duration::from_secs(1);
const READ_BYTES: usize = 64 << 10;
/// The user is told of this many bad lines from one connection. The rest are counted.
const MOST_TOLD: u64 = 5;

/// The bytes of a connection that are not dealt with yet.
struct LinkInbox<'a> {
    stream: &'a TcpStream,
    board: &'a Switchboard,
    bytes: Vec<u8>,
    closing_since: Option<Instant>,
}

struct GameConnection<'a> {
    from: SocketAddr,
    board: &'a Switchboard,
    reader: LogLineReader,
    header: Arc<str>,
    /// After the first.
    lines: u64,
    bad_lines: u64,
    /// Good lines that are not in the log yet, and what they hold.
    text: Vec<u8>,
    entries: Vec<LogEntry>,
}

pub fn serve(stream: &TcpStream, from: SocketAddr, board: &Switchboard) {
    let prepare = || {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))
    };
    let mut inbox = LinkInbox { stream, board, bytes: Vec::new(), closing_since: None };
    if prepare().or_log().is_some()
        && let Err(refusal) = converse(&mut inbox, from)
    {
        refuse(stream, from, &refusal, board);
        // To close with bytes unread resets the connection, and the game might never see why.
        let start = Instant::now();
        while refusal != LinkRefusal::Stranger && start.elapsed() < LAST_CALL && inbox.fill() {
            inbox.bytes.clear();
        }
    }
}

pub fn refuse(mut stream: &TcpStream, from: SocketAddr, refusal: &LinkRefusal, board: &Switchboard) {
    board.tell(format!("A connection from {} was dropped: {refusal}.", from.ip()));
    if *refusal != LinkRefusal::Stranger && stream.write_all(LinkReply::Refused(refusal).line().as_bytes()).is_ok() {
        stream.shutdown(Shutdown::Write).or_log();
    }
}

fn converse(inbox: &mut LinkInbox, from: SocketAddr) -> Result<(), LinkRefusal> {
    let (stream, board) = (inbox.stream, inbox.board);
    let Some(first) = inbox.first_line()? else { return Ok(()) };
    let LinkGreeting { header, wants_replies } = LinkGreeting::read(&first, board.token.as_ref())?;
    let mut reader = LogLineReader::default();
    if reader.read(&header).map_err(LinkRefusal::Header)?.is_some() {
        return Err(LinkRefusal::Format);
    }
    board.admit(from, reader.title(), wants_replies);
    let (header, text, entries) = (header_line(header), Vec::new(), Vec::new());
    let mut game = GameConnection { from, board, reader, header, lines: 0, bad_lines: 0, text, entries };
    let ended = thread::scope(|scope| {
        if wants_replies {
            scope.spawn(|| reply(stream, from, board));
        }
        let ended = game.read_all(inbox);
        board.finish(from);
        ended
    });
    board.dismiss(from);
    ended
}

/// Until the game is gone. One that is only stopped, as in a debugger, is waited for.
fn reply(mut stream: &TcpStream, to: SocketAddr, board: &Switchboard) {
    let mut sent = SentSoFar::default();
    while let Some(text) = board.next_replies(to, &mut sent) {
        let mut left = text.as_bytes();
        while !left.is_empty() {
            match stream.write(left) {
                Ok(written) if written > 0 => left = &left[written..],
                Err(error) if is_a_wait(&error) && !board.is_finished(to) => {}
                _ => return,
            }
        }
    }
}

fn is_a_wait(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

impl LinkInbox<'_> {
    /// Waits a moment for more. `false` once no more will come.
    fn fill(&mut self) -> bool {
        self.closing_since = self.closing_since.or_else(|| self.board.is_stopping().then(Instant::now));
        let mut piece = [0; READ_BYTES];
        match self.stream.read(&mut piece) {
            Ok(count) => {
                self.bytes.extend_from_slice(&piece[..count]);
                count > 0 && self.closing_since.is_none_or(|since| since.elapsed() < LAST_CALL)
            }
            Err(error) => is_a_wait(&error) && self.closing_since.is_none(),
        }
    }

    /// `None` if it left without a word, as one does that only looks whether the port is open.
    fn first_line(&mut self) -> Result<Option<Vec<u8>>, LinkRefusal> {
        let start = Instant::now();
        loop {
            let goes_on = self.fill();
            match self.bytes.iter().take(LONGEST_HEADER + 1).position(|byte| *byte == b'\n') {
                Some(end) => return Ok(Some(self.bytes.drain(..=end).collect())),
                None if !goes_on && self.bytes.is_empty() => return Ok(None),
                None if goes_on && self.bytes.len() <= LONGEST_HEADER && start.elapsed() < HEADER_WITHIN => {}
                None => return Err(LinkRefusal::Stranger),
            }
        }
    }
}

impl GameConnection<'_> {
    fn read_all(&mut self, inbox: &mut LinkInbox) -> Result<(), LinkRefusal> {
        let (start, mut pace, mut searched, mut goes_on) = (Instant::now(), LinkPace::default(), 0, true);
        loop {
            // A last line needs no end. If it was cut short, it is no JSON.
            let ends = inbox.bytes[searched..].iter().rposition(|byte| *byte == b'\n').map(|at| searched + at + 1);
            let whole = if goes_on { ends.unwrap_or(0) } else { inbox.bytes.len() };
            let mut lines = inbox.bytes[..whole].split_inclusive(|byte| *byte == b'\n');
            let before = self.lines;
            let taken = lines.try_for_each(|line| self.take(line));
            if whole > 0 {
                self.write()?;
            }
            taken?;
            inbox.bytes.drain(..whole);
            searched = inbox.bytes.len();
            if searched > LONGEST_LOG_LINE {
                return Err(LinkRefusal::LongLine);
            } else if !goes_on {
                return Ok(());
            }
            thread::sleep(pace.wait_after(start.elapsed(), (self.lines - before) as usize, whole));
            goes_on = inbox.fill();
        }
    }

    fn take(&mut self, line: &[u8]) -> Result<(), LinkRefusal> {
        let line = bare_line(line);
        if line.len() > LONGEST_LOG_LINE {
            return Err(LinkRefusal::LongLine);
        } else if !line.is_empty() {
            let object = serde_json::from_slice::<JsonObject>(line).map_err(|error| {
                let words = error.to_string();
                format!("it is no JSON object: {}", words.split([':', '"', '`']).next().unwrap_or(&words).trim_end())
            });
            match object.and_then(|object| Ok((self.reader.read(&object)?, object))) {
                Ok((Some(entry), _)) => {
                    self.text.extend_from_slice(line);
                    self.text.push(b'\n');
                    self.entries.push(entry);
                }
                Ok((None, header)) => {
                    self.write()?;
                    self.header = header_line(header);
                }
                Err(cause) => {
                    self.bad_lines += 1;
                    self.board.reject(self.from, self.lines + 2, &cause, self.bad_lines <= MOST_TOLD);
                }
            }
        }
        self.lines += 1;
        Ok(())
    }

    fn write(&mut self) -> Result<(), LinkRefusal> {
        let entries = std::mem::take(&mut self.entries);
        let (lines, shots) = (entries.len(), entries.iter().filter(|entry| entry.opens_a_shot()).count());
        if lines > 0 {
            let added = self.board.journal().add(&self.header, &self.text, entries, &self.reader);
            added.inspect_err(|refusal| self.board.fail(&refusal.to_string()))?;
            self.text.clear();
        }
        self.board.count(self.from, self.lines, lines, shots);
        Ok(())
    }
}

//! A studio's own game in Hitlab: its characters, and the shot logs of its engine.

mod builds;
mod diagnosis;
mod link;
mod reading;

use hitlab_import::shot_log::{LogFileError, ShotLog};
use hitlab_lab::shots::Review;

const LOG_1: &str = include_str!("formats/shot-log-1.jsonl");

fn read(text: &str) -> Result<ShotLog, LogFileError> {
    ShotLog::read(&[("log", text)])
}

fn review(text: &str) -> Review {
    Review::of(read(text).unwrap())
}

//! The commands of `hitlab study` that go through a hub.

use std::path::PathBuf;

use hitlab_lab::harness::counted;
use hitlab_online::hub::{PostedStudy, PostedStudyId, StudyRequest};
use hitlab_schema::Asset;
use serde_json::{Value as Json, json};

use crate::cli::hub::HubAccess;
use crate::cli::output::{CommandResult, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};
use crate::platform::studies::mailbox;

#[derive(clap::Subcommand)]
pub enum MailboxAction {
    /// Offer a study to every member of a hub.
    Post {
        /// The study's file.
        study: PathBuf,
        #[command(flatten)]
        errand: MailboxErrand,
    },
    /// List a hub's studies.
    List {
        #[command(flatten)]
        errand: MailboxErrand,
    },
    /// Save a hub's study as a file.
    Fetch {
        /// As `study list` shows it.
        number: u32,
        /// The study file to write.
        #[arg(long, value_name = "F.ron")]
        out: PathBuf,
        #[command(flatten)]
        errand: MailboxErrand,
        #[command(flatten)]
        overwrite: Overwrite,
    },
    /// Send your result to the member who posted its study.
    Send {
        /// The file that you saved at the end of the study.
        result: PathBuf,
        #[command(flatten)]
        errand: MailboxErrand,
    },
    /// Save the results of a study that you posted, for `study report`.
    Collect {
        /// As `study list` shows it.
        number: u32,
        /// The folder for them. Those that it has already stay as they are.
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        errand: MailboxErrand,
        #[command(flatten)]
        overwrite: Overwrite,
    },
    /// Take a study that you posted off the hub. Its results are collected first.
    Withdraw {
        /// As `study list` shows it.
        number: u32,
        /// The folder for its results.
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        errand: MailboxErrand,
        #[command(flatten)]
        overwrite: Overwrite,
    },
}

#[derive(clap::Args)]
pub struct MailboxErrand {
    #[command(flatten)]
    access: HubAccess,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
}

impl MailboxErrand {
    fn tell(&self, document: Json, text: String) -> CommandResult {
        if self.json { print_json(&document) } else { print(text) }
    }

    fn collect(&self, number: u32, folder: PathBuf, overwrite: Overwrite, withdraws: bool) -> CommandResult {
        // A folder that cannot be written is refused before the hub is asked.
        drop(overwrite.door().claim(&folder.join("result"), OutputKind::Work)?);
        let (hub, id) = (self.access.connect()?, PostedStudyId(number));
        let collected = mailbox::collect(&hub, (id, mailbox::fetch(&hub, id)?), &folder, overwrite.door())?;
        collected.left_out.iter().for_each(note);
        if withdraws {
            hub.call(StudyRequest::Withdraw(id))?;
        }
        let (results, new) = (collected.results, collected.new);
        let text = format!(
            "{} holds {} from the hub, {new} of them new.",
            folder.display(),
            counted(results as f64, "results")
        );
        self.tell(json!({ "results": results, "new": new, "left_out": collected.left_out }), text)
    }
}

impl MailboxAction {
    pub fn run(self) -> CommandResult {
        match self {
            Self::Post { study, errand } => {
                let study = disk::load_file(&study)?;
                let PostedStudyId(number) = mailbox::post(&errand.access.connect()?, &study)?;
                errand.tell(json!({ "number": number }), format!("It is study {number} on the hub."))
            }
            Self::List { errand } => list(&mailbox::list(&errand.access.connect()?)?, errand.json),
            Self::Fetch { number, out, errand, overwrite } => {
                let claim = overwrite.door().claim(&out, OutputKind::Work)?;
                let study = mailbox::fetch(&errand.access.connect()?, PostedStudyId(number))?;
                claim.save(study.to_text())?;
                errand.tell(json!({ "study": study.id() }), format!("Wrote {}. Open it with Hitlab.", out.display()))
            }
            Self::Send { result, errand } => {
                let result = disk::load_file(&result)?;
                let posted = mailbox::send(&errand.access.connect()?, &result)?;
                errand.tell(json!({ "number": posted.id.0 }), format!("Sent to {}.", posted.owner))
            }
            Self::Collect { number, out, errand, overwrite } => errand.collect(number, out, overwrite, false),
            Self::Withdraw { number, out, errand, overwrite } => errand.collect(number, out, overwrite, true),
        }
    }
}

fn list(studies: &[PostedStudy], as_json: bool) -> CommandResult {
    if as_json {
        let entry = |PostedStudy { id, title, owner, results, is_answered }: &PostedStudy| json!({ "number": id.0, "title": title, "owner": owner.to_string(), "results": results, "answered": is_answered });
        return print_json(&json!({ "studies": studies.iter().map(entry).collect::<Json>() }));
    }
    let row = |PostedStudy { id, title, owner, results, is_answered }: &PostedStudy| {
        let answered = if *is_answered { "yes" } else { "no" };
        vec![id.0.to_string(), title.to_string(), owner.to_string(), results.to_string(), answered.to_owned()]
    };
    print_table(&["Number", "Title", "Posted by", "Results", "Answered"], &studies.iter().map(row).collect::<Vec<_>>())
}

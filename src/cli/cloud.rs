//! `hitlab cloud`: a member's saves on a hub, and the machines that share them.

use std::path::PathBuf;

use hitlab_online::hub::limits::QUOTA_BYTES;
use hitlab_online::hub::{AccountRequest, CloudSave, HubRefusal, HubReply, MachineCode, SaveName, SaveRequest};
use serde_json::json;

use super::hub::HubAccess;
use super::output::{self, CommandResult, Failure, note};
use crate::platform::cloud::{self, CloudFolder, CloudReport};
use crate::platform::disk;

#[derive(clap::Args)]
pub struct CloudCommand {
    #[command(subcommand)]
    action: CloudAction,
}

#[derive(clap::Subcommand)]
enum CloudAction {
    /// Send a folder's files to the hub. Where both have changed, the hub keeps both.
    Push(CloudTransfer),
    /// Bring your saves into a folder. Where both have changed, the folder keeps both.
    Pull(CloudTransfer),
    /// List your saves and your machines.
    List(CloudFlags),
    /// Delete a save from the hub. No folder is touched.
    Delete {
        /// As `hitlab cloud list` shows it
        name: String,
        #[command(flatten)]
        access: HubAccess,
    },
    /// Add a machine: run it here for a code, then there with that code.
    Link {
        /// The code that your other machine printed
        code: Option<String>,
        #[command(flatten)]
        flags: CloudFlags,
    },
    /// Shut out another of your machines, such as a lost one.
    Unlink {
        /// As `hitlab cloud list` shows it
        machine: String,
        #[command(flatten)]
        access: HubAccess,
    },
}

#[derive(clap::Args)]
struct CloudFlags {
    #[command(flatten)]
    access: HubAccess,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct CloudTransfer {
    folder: PathBuf,
    #[command(flatten)]
    flags: CloudFlags,
}

impl CloudCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            CloudAction::Push(transfer) => transfer.run(true),
            CloudAction::Pull(transfer) => transfer.run(false),
            CloudAction::List(flags) => list(&flags),
            CloudAction::Link { code, flags } => link(code.as_deref(), &flags),
            CloudAction::Delete { name, access } => {
                let save = SaveName::try_from(name.clone()).map_err(|why| Failure::usage(format!("{name}: {why}")))?;
                let deleted = access.connect()?.call(SaveRequest::Delete(save));
                deleted.map(drop).map_err(|why| Failure::failed(format!("{name}: {why}")))
            }
            CloudAction::Unlink { machine, access } => {
                let client = access.connect()?;
                let key = client.snapshot().view.machines.iter().copied().find(|key| key.tag() == machine);
                client.call(AccountRequest::Unlink(key.ok_or(HubRefusal::NotYourMachine)?))?;
                Ok(())
            }
        }
    }
}

impl CloudTransfer {
    fn run(&self, is_push: bool) -> CommandResult {
        if !self.folder.is_dir() && (is_push || self.folder.exists()) {
            return Err(Failure::failed(format!("{}: no such folder", self.folder.display())));
        }
        let (client, memory) = (self.flags.access.connect()?, self.flags.access.identity.join("cloud"));
        let folder = CloudFolder { folder: &self.folder, memory: &memory, within: "" };
        disk::make_folder(&self.folder)?;
        let report = if is_push { folder.push(&client) } else { folder.pull(&client) }?;
        if self.flags.json {
            output::print_json(&report)?
        } else {
            print_report(&report, is_push)?
        }
        report.skipped.iter().for_each(|skipped| note(format_args!("{}: {}", skipped.file, skipped.cause)));
        match report.skipped.len() {
            0 => Ok(()),
            count => Err(Failure::failed(format!("Files left out: {count}. The rest is done."))),
        }
    }
}

fn print_report(report: &CloudReport, is_push: bool) -> CommandResult {
    let (moved, kept, newer) = if is_push {
        ("sent", "the hub keeps this machine's version", "is newer on the hub; `hitlab cloud pull` brings it")
    } else {
        ("fetched", "the hub's version is here", "is newer here; `hitlab cloud push` sends it")
    };
    output::print(format_args!("Files: {}, of which {moved}: {}", report.files, report.transferred))?;
    for conflict in &report.conflicts {
        output::print(format_args!("{} changed on both sides; {kept} as {}", conflict.file, conflict.copy))?;
    }
    report.out_of_step.iter().try_for_each(|file| output::print(format_args!("{file} {newer}")))?;
    report
        .private
        .iter()
        .try_for_each(|file| output::print(format_args!("{file} is a key or an invite, and stays here")))
}

fn list(flags: &CloudFlags) -> CommandResult {
    let client = flags.access.connect()?;
    let (saves, view) = (cloud::list(&client)?, client.snapshot().view);
    let others: Vec<_> = view.machines.iter().filter(|key| **key != client.key()).map(|key| key.tag()).collect();
    if flags.json {
        let saves: Vec<_> = saves.iter().map(|save| json!({ "name": save.name, "bytes": save.bytes })).collect();
        let document =
            json!({ "member": view.me, "machine": client.key().tag(), "other_machines": others, "saves": saves });
        return output::print_json(&document);
    }
    let row = |save: &CloudSave| vec![save.name.to_string(), save.bytes.to_string()];
    output::print_table(&["Save", "Bytes"], &Vec::from_iter(saves.iter().map(row)))?;
    let used = saves.iter().map(|save| f64::from(save.bytes)).fold(0.0, |sum, bytes| sum + bytes) / f64::from(1 << 20);
    let others = if others.is_empty() { "none".to_owned() } else { others.join(", ") };
    output::print(format_args!("\n{}: {used:.1} of {} MiB in saves", view.me, QUOTA_BYTES >> 20))?;
    output::print(format_args!("This machine: {}. Others: {others}", client.key().tag()))
}

fn link(typed: Option<&str>, flags: &CloudFlags) -> CommandResult {
    let code = typed.map(|typed| MachineCode::read(typed).ok_or(Failure::usage("a code has 12 letters and digits")));
    let (code, client) = (code.transpose()?, flags.access.connect()?);
    let (document, words) = match client.call(code.map_or(AccountRequest::NewCode, AccountRequest::Link))? {
        HubReply::Code(code) => {
            note("Within ten minutes, run `hitlab cloud link CODE` on the other machine. Whoever uses it becomes you.");
            (json!({ "code": code.reveal() }), code.reveal())
        }
        _ => {
            let me = &client.snapshot().view.me;
            (json!({ "member": me }), format!("This machine is now {me}."))
        }
    };
    if flags.json { output::print_json(&document) } else { output::print(words) }
}

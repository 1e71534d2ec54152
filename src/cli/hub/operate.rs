//! What a hub's operator can do, whether or not it is running. Whoever can write its folder is its operator.

use std::path::PathBuf;

use hitlab_online::hub::{HubPerson, MemberRecord};

use crate::cli::output::{self, CommandResult, Failure, note};
use crate::platform::hub_data::HubData;

#[derive(clap::Subcommand)]
pub enum HubOrder {
    /// List its members.
    Members {
        #[command(flatten)]
        data: HubDataFlag,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Shut a member out of the hub and its relay, and renew the invite.
    Remove(MemberChoice),
    /// Let a removed member back in, with their friends and saves.
    Restore(MemberChoice),
    /// Make a new invite. The old one admits nobody new, and members stay.
    Renew(HubDataFlag),
    /// Admit nobody new until the next renewal. Members stay.
    Revoke(HubDataFlag),
}

#[derive(clap::Args)]
pub struct HubDataFlag {
    /// The hub's folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

#[derive(clap::Args)]
pub struct MemberChoice {
    /// Their number in `hitlab hub members`, or their name if nobody shares it
    member: String,
    #[command(flatten)]
    data: HubDataFlag,
}

impl HubOrder {
    pub fn run(&self) -> CommandResult {
        let (is_running, done) = match self {
            Self::Members { data, json } => return print_members(&data.members()?, *json),
            Self::Remove(choice) => {
                let person = choice.find()?;
                let done = format!("{person} is removed, and the invite that they knew admits nobody.");
                (choice.data.folder().order(|store| store.remove_member(person.id))?, done)
            }
            Self::Restore(choice) => {
                let person = choice.find()?;
                (choice.data.folder().order(|store| store.restore_member(person.id))?, format!("{person} is a member."))
            }
            Self::Renew(data) => (data.folder().order(|store| store.renew_invite())?, "The invite is new.".to_owned()),
            Self::Revoke(data) => {
                (data.folder().order(|store| store.revoke_invite())?, "The invite is revoked.".to_owned())
            }
        };
        let file = if is_running { "has rewritten its invite file" } else { "rewrites its invite file when it starts" };
        note(format_args!("{done} The hub {file}."));
        Ok(())
    }
}

impl HubDataFlag {
    fn folder(&self) -> HubData<'_> {
        HubData(&self.data)
    }

    fn members(&self) -> Result<Vec<MemberRecord>, Failure> {
        Ok(self.folder().named(self.folder().open()?.members())?)
    }
}

impl MemberChoice {
    /// A number is never taken for a name, so nobody can draw a removal onto themselves or away.
    fn find(&self) -> Result<HubPerson, Failure> {
        let number = self.member.trim_start_matches('#').parse::<u32>().ok();
        let is_meant = |person: &HubPerson| match number {
            Some(number) => person.id.0 == number,
            None => person.name.as_str() == self.member,
        };
        let found: Vec<_> = self.data.members()?.into_iter().map(|member| member.person).filter(is_meant).collect();
        match found.as_slice() {
            [person] => Ok(person.clone()),
            [] => Err(Failure::failed("the hub has no such member; `hitlab hub members` lists them")),
            several => {
                let several: Vec<_> = several.iter().map(HubPerson::to_string).collect();
                Err(Failure::failed(format!("give the number of one of these: {}", several.join(", "))))
            }
        }
    }
}

fn print_members(members: &[MemberRecord], json: bool) -> CommandResult {
    if json {
        return output::print_json(&serde_json::json!({ "members": members }));
    }
    let row = |member: &MemberRecord| {
        vec![
            member.person.id.0.to_string(),
            member.person.name.to_string(),
            member.machines.to_string(),
            format!("{:.1}", member.stored_bytes as f64 / 1024.0),
            if member.removed { "removed" } else { "member" }.to_owned(),
        ]
    };
    output::print_table(
        &["Number", "Name", "Machines", "Stored KiB", "State"],
        &Vec::from_iter(members.iter().map(row)),
    )
}

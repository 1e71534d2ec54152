//! `hitlab study`: makes a study for testers, and reports on their results.

mod hub;
mod new;
mod report;

use super::output::CommandResult;

#[derive(clap::Args)]
pub struct StudyCommand {
    #[command(subcommand)]
    action: StudyAction,
}

#[derive(clap::Subcommand)]
enum StudyAction {
    /// Make a study of two aim profiles or two weapons, for testers to play blind.
    New(new::NewStudy),
    /// Pool what testers hit and what they preferred.
    Report(report::ReportStudy),
    #[command(flatten)]
    Mailbox(hub::MailboxAction),
}

impl StudyCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            StudyAction::New(command) => command.run(),
            StudyAction::Report(command) => command.run(),
            StudyAction::Mailbox(action) => action.run(),
        }
    }
}

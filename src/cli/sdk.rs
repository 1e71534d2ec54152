//! `hitlab sdk`: an engine's logger, written into a game's project.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hitlab_sdk::{KITS, LoggerKit};

use super::output::{CommandResult, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::sdk::write_kit;

#[derive(clap::Args)]
pub struct SdkCommand {
    /// The engine or the language.
    #[arg(value_name = "ENGINE", ignore_case = true, value_parser = kit())]
    kit: &'static LoggerKit,
    /// Where the files go. It is made if it is missing.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
}

fn kit() -> impl TypedValueParser<Value = &'static LoggerKit> {
    let names = KITS.iter().map(|kit| PossibleValue::new(kit.name).help(format!("{}, into {}", kit.label, kit.home)));
    PossibleValuesParser::new(names)
        .map(|name| KITS.iter().find(|kit| kit.name.eq_ignore_ascii_case(&name)).expect("clap took it from this list"))
}

impl SdkCommand {
    pub fn run(self) -> CommandResult {
        let files = write_kit(self.kit, &self.out, self.overwrite.door())?;
        let files: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
        if self.json {
            return print_json(&serde_json::json!({ "files": files }));
        }
        files.iter().try_for_each(|file| print(format_args!("Wrote {file}")))?;
        print(self.kit.next)
    }
}

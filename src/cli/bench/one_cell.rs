//! A benchmark's flags, for a command that takes one value of each.

use std::marker::PhantomData;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use hitlab_lab::harness::Experiment;

use super::arguments::{TypedPlan, amount_flag, axis_flags, start_flags};
use crate::cli::output::Failure;

const SETTINGS: &str = "Settings (one value each)";

/// Says whose flags a command has.
pub trait Offered {
    const EXPERIMENTS: &'static [&'static dyn Experiment];
    const TAKES_AN_AMOUNT: bool;
}

pub struct CellFlags<O>(ArgMatches, PhantomData<O>);

impl<O: Offered> CellFlags<O> {
    pub fn read(&self, experiment: &dyn Experiment) -> Result<TypedPlan, Failure> {
        let (name, own) = (experiment.about().name, Self::flags_of(&[experiment]));
        let is_typed = |flag: &&Arg| self.0.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
        let is_foreign = |flag: &&Arg| own.get_arguments().all(|known| known.get_id() != flag.get_id());
        if let Some(flag) = Self::flags_of(O::EXPERIMENTS).get_arguments().filter(is_foreign).find(is_typed) {
            return Err(Failure::usage(format!("`{name}` has no --{}", flag.get_long().unwrap_or_default())));
        }
        let typed = TypedPlan::read(experiment, &self.0, Vec::new())?;
        match typed.plan.axes.iter().find(|axis| axis.values.len() != 1) {
            Some(axis) => Err(Failure::usage(format!("{}: this command takes one value, not a list", axis.key))),
            None => Ok(typed),
        }
    }

    fn flags_of(experiments: &[&dyn Experiment]) -> Command {
        Self::add_flags(Command::new("flags"), experiments)
    }

    fn add_flags(mut command: Command, experiments: &[&dyn Experiment]) -> Command {
        for about in experiments.iter().map(|experiment| experiment.about()) {
            let axes = axis_flags(about).map(|flag| flag.value_name("VALUE").help_heading(SETTINGS));
            for flag in axes.chain(O::TAKES_AN_AMOUNT.then(|| amount_flag(about))) {
                if command.get_arguments().all(|known| known.get_id() != flag.get_id()) {
                    command = command.arg(flag);
                }
            }
        }
        let command = start_flags(command, experiments.iter().any(|experiment| experiment.plays_at_spots()));
        let help = "Any field of the scenario, link, weapon or character, such as `pipeline.send_hz=30`";
        command.mut_arg("set", |set| set.value_name("PATH=VALUE").help(help).help_heading(SETTINGS))
    }
}

impl<O: Offered> Args for CellFlags<O> {
    fn augment_args(command: Command) -> Command {
        Self::add_flags(command, O::EXPERIMENTS)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<O> FromArgMatches for CellFlags<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

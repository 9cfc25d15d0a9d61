//! The `telos` command: arguments in, text or JSON out.

mod commands;
mod exit;
mod interrupt;
mod options;
mod output;
mod progress;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::{authoring, planning, running, storage};
use crate::exit::{Exit, Failure, Outcome};
use crate::output::Output;

/// Plan, explain, run and replay goals over a library of actions or a PDDL task.
#[derive(Parser)]
#[command(name = "telos", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document, errors included
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Authoring(authoring::Command),
    #[command(flatten)]
    Planning(planning::Command),
    #[command(flatten)]
    Running(running::Command),
    #[command(flatten)]
    Storage(storage::Command),
    /// Print a shell's completions for telos
    Completions { shell: Shell },
}

fn main() -> ExitCode {
    let (output, outcome) = match Cli::try_parse() {
        Ok(Cli { command, json }) => {
            let output = Output { json };
            let outcome = match command {
                Command::Authoring(command) => command.run(&output),
                Command::Planning(command) => command.run(&output),
                Command::Running(command) => command.run(&output),
                Command::Storage(command) => command.run(&output),
                Command::Completions { shell } => completions(shell, &output),
            };
            (output, outcome)
        }
        Err(error) => {
            let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
            let output = Output { json };
            let outcome = usage(&error, &output);
            (output, outcome)
        }
    };
    let exit = outcome.unwrap_or_else(|failure| output.fail(&failure));
    ExitCode::from(exit as u8)
}

fn completions(shell: Shell, output: &Output) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "telos", &mut script);
    let text = String::from_utf8_lossy(&script);
    output.print(&serde_json::json!({ "text": text }), || text.to_string())?;
    Ok(Exit::Done)
}

/// Clap reports `--help` and `--version` as errors too.
fn usage(error: &clap::Error, output: &Output) -> Outcome {
    let text = error.render().to_string();
    if error.use_stderr() {
        let message = text.strip_prefix("error: ").unwrap_or(&text).trim_end();
        return Err(Failure { text: text.clone(), ..Failure::usage(message) });
    }
    output.print(&serde_json::json!({ "text": text }), || text.clone())?;
    Ok(Exit::Done)
}

//! Runs, trust and approvals, through real SQLite and real child processes.

mod calendar;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod crashes;
mod critique;
#[cfg(unix)]
mod git;
#[cfg(unix)]
mod people;
#[cfg(unix)]
mod sensors;
mod strategies;
#[cfg(unix)]
mod trust;

use std::process::Child;

use serde_json::Value;

use crate::support::{Call, Folder};

/// A folder whose `x.toml` is this library.
fn library(text: &str) -> Folder {
    Folder::with(&[("x.toml", &format!("name = \"x\"\n{text}"))])
}

fn trusted(text: &str) -> Folder {
    let folder = library(text);
    folder.json("trust x.toml --yes", 0);
    folder
}

fn facts(folder: &Folder) -> Value {
    folder.json("facts get x.toml", 0)["facts"].take()
}

/// The payloads of the events of one type.
fn events(folder: &Folder, kind: &str) -> Vec<Value> {
    let mut all = folder.json("events x.toml", 0);
    let all = all["events"].as_array_mut().unwrap().iter_mut();
    all.filter(|event| event["type"] == kind).map(|event| event["payload"].take()).collect()
}

#[track_caller]
fn assert_reason(answer: &Value, status: &str, mentions: &[&str]) {
    assert_eq!(answer["status"], status, "{}", answer["reason"]);
    for mention in mentions {
        assert!(answer["reason"].as_str().unwrap().contains(mention), "no {mention:?} in {}", answer["reason"]);
    }
}

/// A call that goes on while the test does. It is killed if the test ends first.
struct Background(Option<Child>);

impl Background {
    fn start(folder: &Folder, line: &str) -> Background {
        Background(Some(folder.command(&format!("{line} --json")).spawn().unwrap()))
    }

    fn finish(mut self) -> (i32, Value) {
        let call = Call::from(self.0.take().unwrap().wait_with_output().unwrap());
        (call.code, serde_json::from_str(&call.stdout).unwrap_or_else(|_| panic!("{call:?}")))
    }

    #[cfg(unix)]
    fn interrupt(&self) {
        self.signal("INT");
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let id = self.0.as_ref().unwrap().id().to_string();
        assert!(std::process::Command::new("sh").args(["-c", "kill -$1 $0", &id, name]).status().unwrap().success());
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

fn wait_for_status(folder: &Folder, status: &str) {
    crate::support::eventually(status, || {
        folder.json("runs x.toml", 0)["runs"].as_array().unwrap().last().is_some_and(|run| run["status"] == status)
    });
}

//! Timelines, scenes, forks, comparisons, and replay against today's library.

use std::sync::Arc;

use serde_json::json;
use telos_control::{Datum, FactKey};
use telos_workbench::history::History;
use telos_workbench::workspace::Workspace;

use super::*;

/// The number of the first event whose title holds these words.
#[track_caller]
fn event(folder: &Folder, run: u32, words: &str) -> Value {
    let timeline = folder.json(&format!("replay x.toml {run}"), 0)["timeline"].take();
    let found = timeline.as_array().unwrap().iter().find(|it| it["title"].as_str().unwrap().contains(words));
    found.unwrap_or_else(|| panic!("no {words:?} in {}", each(&timeline, "title")))["event"].clone()
}

#[test]
fn any_moment_has_its_own_world_plan_and_library() {
    let folder = van();
    folder.json("run x.toml --surprise 'load: fuel = 1' --fail tow", 1);
    change_library(&folder, "fuel = 10", "fuel = 50");
    let at = |words| folder.json(&format!("replay x.toml --at {}", event(&folder, 1, words)), 0);
    let (planned, loaded, failed) = (at("Planned"), at("load succeeded"), at("tow failed"));
    assert_eq!(json!([&planned, &loaded].map(|it| &it["facts"]["fuel"])), json!([10, 1]));
    assert_eq!(each(&loaded["plan"]["steps"], "label"), json!(["load", "drive", "unload"]));
    assert_eq!(each(&loaded["plan"]["steps"], "state"), json!(["done", "ahead", "ahead"]));
    assert_eq!(each(&failed["plan"]["steps"], "label"), json!(["tow", "unload"]));
    assert_eq!(each(&failed["plan"]["steps"], "state"), json!(["failed", "ahead"]));
    assert_eq!(folder.call(&format!("replay x.toml --at {} --library", planned["event"])).stdout, VAN);
    let failures = folder.json("replay x.toml --only failures", 0);
    assert_eq!(each(&failures["timeline"], "title"), json!(["tow failed", "tow is ruled out", "Blocked"]));
    assert_says(&folder, "replay x.toml --at 999", 2, "not on the timeline");
    assert_says(&folder, "replay x.toml 5", 2, "no run 5");
}

#[test]
fn every_scene_of_a_long_run_has_the_world_that_the_store_has() {
    let library = r#"facts = { n = 0, odd = false }
        actions.up = { needs = "not odd", effects = ["n += 1", "odd"] }
        actions.on = { needs = "odd", effects = ["n += 1", "not odd"] }
        goals.g.wants = "n == 400""#;
    let folder = Folder::with(&[("x.toml", library)]);
    folder.json("facts set x.toml n=50", 0);
    folder.json("run x.toml", 0);
    let workspace = Arc::new(Workspace::open(&[folder.path("x.toml")], None).unwrap());
    let (history, store) = (History::new(&workspace), workspace.store().unwrap());
    let events = history.timeline(1, 0).unwrap().events;
    assert!(events.len() > 700);
    for at in events {
        let written = store.read(|view| view.board_at(view.run(1)?.branch, at)).unwrap().written;
        for row in history.scene(1, Some(at), "", 9).unwrap().facts {
            let value = written.get(&row.fact).map_or("false".to_owned(), Datum::to_string);
            assert_eq!(row.value.to_string(), value, "{} at {at}", row.fact);
        }
    }
}

#[test]
fn a_fork_with_a_changed_fact_goes_another_way_and_leaves_the_rest_alone() {
    let folder = van();
    folder.json("run x.toml", 0);
    let (before, world) = (folder.json("replay x.toml 1", 0), folder.json("facts get x.toml", 0));
    let fork = folder.json(&format!("replay x.toml --fork {} --set fuel=2", event(&folder, 1, "load succeeded")), 0);
    assert_eq!(each(&fork["steps"], "left"), json!(["load", "drive", "unload"]));
    assert_eq!(each(&fork["steps"], "right"), json!(["load", "tow", "unload"]));
    assert_eq!(json!([fork["left"]["spent"], fork["right"]["spent"]]), json!([{ "cost": "4" }, { "cost": "11" }]));
    assert_eq!((each(&fork["facts"], "fact/name"), &fork["right"]["status"]), (json!(["fuel"]), &json!("satisfied")));
    assert_eq!(folder.json("replay x.toml 1 --compare 2", 0), fork);
    assert_eq!((folder.json("replay x.toml 1", 0), folder.json("facts get x.toml", 0)), (before, world));
    folder.json("verify x.toml", 0);
}

#[test]
fn a_fork_at_any_event_with_no_change_ends_the_same() {
    for options in ["--fail drive", "--surprise 'load: fuel = 1'", "--strategy sequential", "--strategy choreography"] {
        let folder = van();
        folder.call(&format!("run x.toml {options}"));
        for at in each(&folder.json("replay x.toml", 0)["timeline"], "event").as_array().unwrap() {
            let fork = folder.json(&format!("replay x.toml 1 --fork {at}"), 0);
            assert_eq!(each(&fork["steps"], "right"), each(&fork["steps"], "left"), "{options}, at {at}");
            assert_eq!((&fork["right"]["status"], &fork["facts"]), (&fork["left"]["status"], &json!([])));
        }
        folder.json("verify x.toml", 0);
    }
}

#[cfg(unix)]
#[test]
fn replay_never_runs_a_command() {
    let library = r#"name = "x"
        facts = { a = false, b = false, up = { type = "bool", sense = ["sh", "-c", "echo sensed >> ledger"] } }
        actions.first = { needs = "up", effects = "a", run = ["sh", "-c", "echo first >> ledger"] }
        actions.second = { needs = "a", effects = "b", approval = true, run = ["sh", "-c", "echo second >> ledger"] }
        goals.g.wants = "b""#;
    let folder = Folder::with(&[("x.toml", library)]);
    folder.json("trust x.toml --yes", 0);
    folder.json("run x.toml --live", 5);
    folder.json("approve x.toml second", 0);
    folder.json("run x.toml --resume", 0);
    let ledger = folder.read("ledger");
    for at in each(&folder.json("replay x.toml", 0)["timeline"], "event").as_array().unwrap() {
        let fork = folder.json(&format!("replay x.toml 1 --fork {at} --set up"), 0);
        assert_eq!(json!([fork["right"]["status"], fork["right"]["steps"]]), json!(["satisfied", 2]), "{at}: {fork}");
    }
    change_library(&folder, "name = \"x\"", "name = \"y\"");
    folder.json("replay x.toml 1 --today", 0);
    folder.json("export x.toml --run 1", 0);
    folder.json("replay run-1.json", 0);
    assert_eq!(folder.read("ledger"), ledger);
}

#[test]
fn todays_library_differs_at_the_first_point_that_it_would() {
    let folder = van();
    folder.json("run x.toml", 0);
    folder.json("run x.toml --strategy sequential", 0);
    folder.json("run x.toml --fail drive --fail tow", 1);
    let extra = "[actions]\nfly = { effects = \"delivered\", cost = 50 }";
    for (run, from, to, expected) in [
        (1, "name = \"van\"", "# a comment\nname = \"van\"", None),
        (1, "[actions]", extra, None),
        (1, "cost = 9", "cost = 0.5", Some(("Planned", "load, tow, unload"))),
        (1, "fuel -= 4", "fuel -= 3", Some(("drive started", "fuel = 7"))),
        (1, "unload = {", "unload = { approval = true,", Some(("unload started", "needs approval"))),
        (2, "[actions]", extra, Some(("load started", "fly"))),
        (3, "[actions]", extra, Some(("Blocked", "fly"))),
    ] {
        folder.write("x.toml", VAN.replace(from, to));
        let answer = folder.json(&format!("replay x.toml {run} --today"), expected.is_some().into());
        if let Some((title, today)) = expected {
            let found = &answer["divergence"];
            assert_eq!(found["moment"]["event"], event(&folder, run, title), "{to}: {found}");
            assert!(found["today"].as_str().unwrap().contains(today), "{to}: {found}");
        }
    }
}

#[test]
fn a_facts_history_has_its_edits_steps_and_saves() {
    let folder = van();
    folder.json("facts set x.toml loaded", 0);
    change_library(&folder, "fuel = 10", "fuel = 20");
    folder.json("facts set x.toml fuel=8", 0);
    change_library(&folder, "fuel = 20", "fuel = 30");
    folder.json("run x.toml --live", 5);
    folder.json("done x.toml drive", 0);
    folder.json("facts reset x.toml fuel", 0);
    let history = History::new(&Arc::new(Workspace::open(&[folder.path("x.toml")], None).unwrap()));
    let events = history.fact_history(&FactKey::plain("fuel"), None).unwrap().events;
    let shown = |value: &Option<Datum>| value.as_ref().map_or(String::new(), Datum::to_string);
    let lines = events.iter().map(|it| format!("{} > {}: {}", shown(&it.before), shown(&it.after), it.moment.title));
    assert_eq!(
        Vec::from_iter(lines),
        [
            "4 > 30: Edit",
            "8 > 4: drive succeeded",
            "20 > 8: Edit",
            "10 > 20: x.toml was recorded",
            " > 10: x.toml was recorded"
        ]
    );
}

//! Commands as steps: their input, output, exit codes, limits and ends.

use serde_json::{Value, json};

use super::{Background, assert_reason, events, facts, trusted, wait_for_status};
use crate::support::{Folder, actions, eventually};

/// A library with one action, `go`, which has these keys.
fn one_step(more_facts: &str, keys: &str) -> Folder {
    trusted(&format!(
        "goals.g.wants = 'done'\n[facts]\ndone = false\n{more_facts}\n[actions.go]\neffects = 'done'\n{keys}"
    ))
}

/// A command that writes its own id and a child's to `pids`, and ignores a polite request to end.
const STUBBORN: &str = r#"run = ["sh", "-c", "trap '' TERM; sleep 100 & echo $$ $! > new; mv new pids; wait"]"#;

fn assert_all_ended(folder: &Folder) {
    for id in folder.read("pids").split_whitespace() {
        eventually("the command and its child have ended", || {
            let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            state.trim_ascii().first().is_none_or(|state| *state == b'Z')
        });
    }
}

#[test]
fn an_exit_code_is_an_outcome() {
    let folder = trusted(
        r#"facts.ci = { type = ["none", "red", "green"], start = "none" }
        actions.check = { needs = "ci == none", effects = "ci = green", run = ["test", "-e", "fixed"], on_exit = { 1 = ["ci = red"] } }
        actions.fix = { needs = "ci == red", effects = "ci = none", run = ["touch", "fixed"] }
        goals.g.wants = "ci == green""#,
    );
    assert_eq!(actions(&folder.json("run x.toml --live", 0)), ["check", "fix", "check"]);

    folder.write("y.toml", folder.read("x.toml").replace("\"-e\", \"fixed\"", "\"-e\", \"never\""));
    folder.json("trust y.toml --yes", 0);
    assert_reason(&folder.json("run y.toml --live", 1), "blocked", &["check", "loop"]);
}

#[test]
fn a_command_gets_its_step_and_the_facts_and_runs_in_its_folder() {
    let keys = r#"params = "p: place"
        run = ["sh", "-c", "cat > input; printf %s \"$WHERE\" > env"]
        cwd = "sub"
        env = { WHERE = "{p} {fuel}" }
        [objects]
        place = ["shop"]"#;
    let folder = one_step("fuel = 1.5\nseen = { of = ['place'], type = 'bool' }", keys);
    assert_reason(&folder.json("run x.toml --live", 1), "blocked", &["no folder", "sub"]);
    folder.write("sub/.keep", "");
    folder.json("run x.toml --resume", 0);
    let input: Value = serde_json::from_str(&folder.read("sub/input")).unwrap();
    let facts = json!({ "done": false, "fuel": 1.5, "seen(shop)": null });
    assert_eq!(input, json!({ "action": "go", "args": ["shop"], "facts": facts }));
    assert_eq!(folder.read("sub/env"), "shop 1.5");
}

#[test]
fn output_sets_facts_and_the_rest_is_rejected_or_kept_as_evidence() {
    let folder = one_step("n = 0\nm = 0\nsaid = { type = 'text' }", "run = ['cat', 'out']\ncapture = 'said'");
    let output = r#"{"n": 0.1, "m": "many", "build_id": [7]}"#;
    folder.write("out", format!("{output}\n"));
    let result = &folder.json("run x.toml --live", 0)["tries"][0]["result"];
    assert_eq!(facts(&folder), json!({ "done": true, "n": 0.1, "m": 0, "said": output }));
    assert_eq!(result["evidence"], json!({ "build_id": [7] }));
    assert!(result["rejected"][0].as_str().unwrap().contains("`m` takes a number"));
}

#[test]
fn text_never_becomes_an_option_or_code() {
    let text = |value: &str| format!("name = {{ type = 'text', start = '{value}' }}");
    assert_reason(
        &one_step(&text("--help"), "run = ['touch', '{name}']").json("run x.toml --live", 1),
        "blocked",
        &["option"],
    );
    let after_dashes = one_step(&text("--help"), "run = ['touch', '--', '{name}']");
    after_dashes.json("run x.toml --live", 0);
    assert!(after_dashes.path("--help").exists());

    let script = one_step(&text("a; touch oops"), "run = ['sh', '-c', 'echo {name}']");
    assert_reason(&script.json("run x.toml --live", 1), "blocked", &["as code"]);
    assert!(!script.path("oops").exists());
    let unknown = one_step("name = { type = 'text' }", "run = ['touch', '{name}']");
    assert_reason(&unknown.json("run x.toml --live", 1), "blocked", &["unknown"]);
}

#[test]
fn a_failure_is_retried_after_a_growing_pause() {
    let third_time = r#"run = ["sh", "-c", "echo >> tries; echo no luck >&2; test $(wc -l < tries) -ge 3"]"#;
    let run = one_step("", &format!("{third_time}\nretries = 2\nonce = true")).json("run x.toml --live", 0);
    let pause = |after: usize| {
        run["tries"][after + 1]["started_at"].as_i64().unwrap() - run["tries"][after]["finished_at"].as_i64().unwrap()
    };
    assert!(pause(0) >= 200 && pause(1) >= 450, "{} {}", pause(0), pause(1));
    assert_eq!((actions(&run), &run["tries"][2]["intent"]["attempt"]), (vec!["go"], &json!(3)));

    let folder = one_step("", &format!("{third_time}\nretries = 1"));
    let said = folder.text("run x.toml --live", 1);
    assert!(said.contains("| no luck") && said.contains("exited with code 1 (tried 2 times)"), "{said}");
    folder.json("run x.toml --resume", 0);
}

#[test]
fn endless_output_is_bounded_and_a_server_left_behind_does_not_hold_the_step() {
    let folder = one_step(
        "",
        r#"run = ["sh", "-c", "yes | head -c 20000000; echo last; (while test -e x.toml; do sleep 1; done) &"]"#,
    );
    let receipt = &folder.json("run x.toml --live", 0)["tries"][0]["result"]["receipt"];
    let stdout = receipt["stdout"].as_str().unwrap();
    assert!(receipt["truncated"] == true && stdout.len() <= 16 << 10 && stdout.ends_with("last\n"));
}

#[test]
fn a_timeout_ends_the_command_and_its_children() {
    let folder = one_step("", &format!("{STUBBORN}\ntimeout = 1"));
    assert_reason(&folder.json("run x.toml --live", 1), "blocked", &["timed out after 1 s"]);
    assert_all_ended(&folder);
}

#[test]
fn a_second_interrupt_leaves_no_child_behind() {
    let folder = one_step("", STUBBORN);
    let run = Background::start(&folder, "run x.toml --live");
    eventually("the command starts", || folder.path("pids").exists());
    run.interrupt();
    run.signal("TERM");
    assert_all_ended(&folder);
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_cancels_a_run_unless_it_is_under_nohup() {
    let wait = r#"run = ["sh", "-c", "touch started; until [ -e go ]; do sleep 0.05; done; sleep 0.5"]"#;
    for (wrapper, status) in [("--default-signal=HUP", "cancelled"), ("nohup", "satisfied")] {
        let folder = one_step("", wait);
        let telos = folder.command("run x.toml --live --json");
        let mut wrapped = std::process::Command::new("env");
        wrapped.arg(wrapper).arg(telos.get_program()).args(telos.get_args()).current_dir(folder.path(""));
        wrapped.envs(telos.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let run = Background(Some(wrapped.stdout(std::process::Stdio::piped()).spawn().unwrap()));
        eventually("the command starts", || folder.path("started").exists());
        run.signal("HUP");
        if wrapper == "nohup" {
            folder.write("go", "");
        }
        assert_eq!(run.finish().1["status"], status);
    }
}

#[test]
fn cancelling_ends_the_command_and_its_children() {
    for from_outside in [false, true] {
        let folder = one_step("", STUBBORN);
        let run = Background::start(&folder, "run x.toml --live");
        eventually("the command starts", || folder.path("pids").exists());
        if from_outside {
            drop(folder.json("runs x.toml --cancel 1", 0))
        } else {
            run.interrupt()
        }
        let (code, answer) = run.finish();
        assert_eq!(
            (code, &answer["status"], &answer["tries"][0]["result"]["outcome"]),
            (1, &json!("cancelled"), &json!("cancelled"))
        );
        assert_all_ended(&folder);
        assert_eq!(facts(&folder)["done"], false);
    }
}

#[test]
fn choreography_runs_its_commands_at_once() {
    let folder = trusted(
        r#"objects.side = ["left", "right"]
        facts.n = 0
        goals.g.wants = "n == 2"
        [actions.meet]
        params = "s: side"
        effects = "n += 1"
        run = ["sh", "-c", "touch {s}; until test -e left -a -e right; do sleep 0.01; done"]
        timeout = 30"#,
    );
    assert_eq!(actions(&folder.json("run x.toml --live --strategy choreography", 0)), ["meet", "meet"]);
}

#[test]
fn an_edit_during_a_step_is_kept_and_does_not_start_it_again_and_the_next_step_is_checked_afresh() {
    let folder = trusted(
        r#"facts = { n = 0, built = false, allowed = true, shipped = false }
        actions.build = { effects = ["built", "n += 1"], run = ["sh", "-c", "echo >> builds; until test -e go; do sleep 0.01; done"] }
        actions.ship = { needs = ["built", "allowed"], effects = "shipped", run = ["touch", "shipped"] }
        goals.g.wants = "shipped""#,
    );
    let run = Background::start(&folder, "run x.toml --live --wait");
    eventually("the build starts", || folder.path("builds").exists());
    folder.json("facts set x.toml 'n += 10' 'not allowed'", 0);
    assert!(folder.text("run x.toml --live", 2).contains("already being driven"));
    assert!(folder.text("run x.toml --resume", 2).contains("already being driven"));
    folder.write("go", "");
    wait_for_status(&folder, "blocked");
    assert!(!folder.path("shipped").exists());
    assert_eq!(folder.json("goals x.toml", 0)["goals"][0]["status"], "blocked");

    folder.json("facts set x.toml allowed", 0);
    assert_eq!(actions(&run.finish().1), ["build", "ship"]);
    assert_eq!(
        (folder.read("builds").len(), &facts(&folder)["n"], events(&folder, "step.started").len()),
        (1, &json!(11), 2)
    );
}

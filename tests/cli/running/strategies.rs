//! The four strategies, triggers, competing goals and loops, in simulations.

use serde_json::json;

use super::{assert_reason, facts, library};
use crate::support::{Folder, actions};

fn risk_report() -> Folder {
    Folder::with(&[("x.toml", include_str!("risk-report.toml"))])
}

#[test]
fn only_the_strategies_that_plan_leave_the_decoy_alone() {
    let folder = risk_report();
    for (strategy, steps) in [
        ("goap", &["analyse", "assess", "report"][..]),
        ("adaptive", &["analyse", "assess", "report"]),
        ("sequential", &["decoy", "analyse", "assess", "report"]),
        ("choreography", &["decoy", "analyse", "assess", "report"]),
    ] {
        let run = folder.json(&format!("run x.toml --strategy {strategy}"), 0);
        assert_eq!((actions(&run), &run["replans"], &run["live"]), (steps.to_vec(), &json!(0), &json!(false)));
    }
    assert_eq!(facts(&folder)["reported"], false, "a simulation leaves the blackboard alone");
}

#[test]
fn a_run_with_no_plan_names_each_root_cause() {
    let text = "[facts]\na = false\nb = false\n[goals.g]\nwants = [\"a\", \"b\"]\n";
    let run = Folder::with(&[("x.toml", text)]).json("run x.toml", 1);
    let causes = "a (no action brings it about); b (no action brings it about)";
    assert_eq!(run["reason"], format!("no plan reaches g, because of {causes}"));
}

#[test]
fn undeclared_output_reroutes_the_run_and_is_shown() {
    let folder = risk_report();
    for strategy in ["goap", "adaptive"] {
        let run = folder.json(&format!("run x.toml --strategy {strategy} --surprise 'analyse: lowRisk'"), 0);
        assert_eq!((actions(&run), &run["replans"]), (vec!["analyse", "fastTrack", "report"], &json!(1)));
        assert_eq!(run["tries"][0]["result"]["differences"], json!([{ "name": "lowRisk", "args": [] }]));
    }
    assert!(
        folder.text("run x.toml --surprise 'analyse: lowRisk'", 0).contains("lowRisk: not declared, observed true")
    );
}

#[test]
fn adaptive_routes_around_a_failure_and_goap_does_not() {
    let (folder, script) = (risk_report(), "--surprise 'analyse: lowRisk' --fail fastTrack");
    assert_eq!(actions(&folder.json(&format!("run x.toml {script}"), 0)), ["analyse", "assess", "report"]);
    assert_reason(&folder.json(&format!("run x.toml {script} --strategy goap"), 1), "blocked", &["fastTrack", "goap"]);
}

#[test]
fn a_failure_with_no_way_round_blocks_every_strategy() {
    for strategy in ["goap", "adaptive", "sequential", "choreography"] {
        let run = risk_report().json(&format!("run x.toml --fail assess --strategy {strategy}"), 1);
        assert_reason(&run, "blocked", &["assess failed"]);
        assert_eq!(actions(&run).last(), Some(&"analyse"));
    }
}

#[test]
fn an_effect_that_never_appears_does_not_loop() {
    for strategy in ["goap", "adaptive", "sequential", "choreography"] {
        let line = format!("run x.toml --surprise 'assess: not riskAssessment' --strategy {strategy}");
        let run = risk_report().json(&line, 1);
        assert_reason(&run, "blocked", &["assess", "riskAssessment"]);
        assert_eq!(actions(&run).iter().filter(|action| **action == "assess").count(), 1);
    }
}

#[test]
fn the_planner_sees_past_a_chain_of_triggers_unless_told_not_to() {
    let folder = Folder::with(&[("x.toml", include_str!("chained-triggers.toml"))]);
    assert_eq!(actions(&folder.json("run x.toml", 0)), ["analyse", "assess", "report"]);
    let stalled = folder.json("run x.toml --triggers now", 1);
    assert_reason(&stalled, "blocked", &["analysisResult", "the trigger of assess", "the trigger of report"]);
    assert!(actions(&stalled).is_empty());
    assert_eq!(actions(&folder.json("run x.toml --triggers now --strategy sequential", 0)).len(), 3);
}

#[test]
fn steps_that_undo_each_other_are_a_loop_even_if_a_counter_moves() {
    let folder = library(
        r#"facts = { a = false, b = false, n = 0 }
        actions.make_a = { effects = ["a", "n += 1"] }
        actions.make_b = { needs = "a", effects = "b" }
        goals.g.wants = ["a", "b"]"#,
    );
    let run = folder.json("run x.toml --surprise 'make_a: not b' --surprise 'make_b: not a'", 1);
    assert_reason(&run, "blocked", &["loop"]);
}

#[test]
fn slow_progress_is_not_a_loop() {
    let folder = library("facts.n = 0\nactions.add.effects = 'n += 2'\ngoals.g.wants = 'n >= 12'");
    assert_eq!(actions(&folder.json("run x.toml --surprise 'add: n += 1'", 0)).len(), 12);
}

#[test]
fn adaptive_keeps_its_plan_between_equally_cheap_ones() {
    let folder = library(
        r#"facts = { started = false, open = false, done = false }
        actions.shortcut = { needs = ["started", "open"], effects = "done" }
        actions.start.effects = "started"
        actions.finish = { needs = "started", effects = "done" }
        actions.other_shortcut = { needs = ["started", "open"], effects = "done" }
        goals.g.wants = "done""#,
    );
    let run = folder.json("run x.toml --surprise 'start: open'", 0);
    assert_eq!((actions(&run), &run["replans"]), (vec!["start", "finish"], &json!(0)));
}

#[test]
fn competing_goals_are_chosen_afresh_on_each_cycle() {
    let folder = library(
        r#"facts = { fire = false, dug = false, built = false, flying = false }
        actions.dig.effects = "dug"
        actions.build = { needs = "dug", effects = "built" }
        actions.douse.effects = "not fire"
        goals.house = { wants = "built", priority = 1 }
        goals.safe = { wants = "not fire", priority = 10 }
        goals.fly = { wants = "flying", when = "fire", priority = 20 }"#,
    );
    assert_eq!(actions(&folder.json("run x.toml --surprise 'dig: fire'", 0)), ["dig", "douse", "build"]);
}

#[test]
fn goals_that_undo_each_other_end() {
    let folder = library(
        r#"facts = { fed = false, rested = true }
        actions.eat.effects = ["fed", "not rested"]
        actions.sleep.effects = ["rested", "not fed"]
        goals.food = { wants = "fed", priority = 2 }
        goals.rest = { wants = "rested", priority = 1 }"#,
    );
    assert_reason(&folder.json("run x.toml", 1), "blocked", &["loop"]);
}

#[test]
fn budgets_and_once_carry_across_replans() {
    let folder = library(
        r#"facts = { token = false, done = false }
        actions.free = { effects = "token", once = true }
        actions.buy = { effects = "token", cost = 5 }
        actions.first = { needs = "token", effects = ["done", "not token"] }
        actions.second = { needs = "token", effects = ["done", "not token"], cost = 2 }
        goals.rich.wants = "done"
        goals.poor = { wants = "done", budget = { cost = 8 } }"#,
    );
    let script = "--surprise 'first: not done'";
    assert_eq!(
        actions(&folder.json(&format!("run x.toml --goal rich {script}"), 0)),
        ["free", "first", "buy", "second"]
    );
    let poor = folder.json(&format!("run x.toml --goal poor {script}"), 1);
    assert_eq!(actions(&poor), ["free", "first"], "7 more would fit the budget only if the 2 spent were forgotten");
}

#[test]
fn strategies_that_do_not_plan_still_keep_to_keeps_budgets_and_deadlines() {
    let folder = library(
        r#"facts = { harm = false, a = false, b = false, late = false, done = false }
        actions.harmful.effects = "harm"
        actions.overdue = { effects = "late", by = 2020-01-01 }
        actions.costly_a = { effects = "a", cost = 6 }
        actions.costly_b = { effects = "b", cost = 6 }
        actions.finish = { needs = "a", effects = "done" }
        goals.g = { wants = "done", keeps = "not harm", budget = { cost = 10 } }"#,
    );
    for strategy in ["sequential", "choreography"] {
        assert_eq!(actions(&folder.json(&format!("run x.toml --strategy {strategy}"), 0)), ["costly_a", "finish"]);
    }
    let broken = folder.json("run x.toml --surprise 'finish: harm'", 1);
    assert_reason(&broken, "blocked", &["not harm"]);
}

#[test]
fn steps_fired_together_add_up_and_never_use_one_thing_twice() {
    let folder = library(
        r#"objects.worker = ["ann", "bo", "cy"]
        facts = { total = 0, seats = 2 }
        actions.work = { params = "w: worker", needs = "seats > 0", effects = ["total += 1", "seats -= 1"] }
        goals.g.wants = "total == 2 and seats == 0""#,
    );
    let run = folder.json("run x.toml --strategy choreography", 0);
    assert_eq!(run["steps"], json!([{ "action": "work", "args": ["ann"] }, { "action": "work", "args": ["bo"] }]));
}

#[test]
fn a_mistaken_script_starts_nothing() {
    let folder = risk_report();
    for (option, mention) in
        [("--surprise lowRisk", "colon"), ("--fail asses", "assess"), ("--surprise 'assess: lowrisk'", "lowRisk")]
    {
        assert!(folder.text(&format!("run x.toml {option}"), 2).contains(mention));
    }
    assert!(!folder.path(".telos").exists());
    assert!(folder.text("run x.toml --resume", 2).contains("no run"));
}

#[test]
fn a_pddl_task_runs() {
    let domain = "(define (domain d) (:predicates (at ?p) (road ?a ?b))
        (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b)) :effect (and (not (at ?a)) (at ?b))))";
    let problem = "(define (problem p) (:domain d) (:objects a b c)
        (:init (at a) (road a b) (road b c) (road a c)) (:goal (at c)))";
    let run = Folder::with(&[("d.pddl", domain), ("p.pddl", problem)]).json("run d.pddl p.pddl --fail 'go(a, c)'", 0);
    assert_eq!(run["steps"], json!([{ "action": "go", "args": ["a", "b"] }, { "action": "go", "args": ["b", "c"] }]));
}

#[test]
fn no_strategy_takes_a_banned_step() {
    let folder = library(
        r#"objects.way = ["short", "long"]
        facts.there = false
        actions.go = { params = "w: way", effects = "there", cost = "if w == short then 1 else 2" }
        goals.g.wants = "there""#,
    );
    for strategy in ["goap", "adaptive", "sequential", "choreography"] {
        let run = folder.json(&format!("run x.toml --strategy {strategy} --ban 'go(short)'"), 0);
        assert_eq!(run["steps"], serde_json::json!([{ "action": "go", "args": ["long"] }]), "{strategy}");
        assert_reason(&folder.json(&format!("run x.toml --strategy {strategy} --ban go"), 1), "blocked", &["ban"]);
    }
    folder.json("run x.toml --ban fly", 2);
}

//! A run as a page for someone without Telos: no script, and nothing fetched.

use jiff::tz::TimeZone;
use maud::{DOCTYPE, Html, html};
use telos_control::{Event, RunEvent};
use telos_model::Atom;

use super::{Include, MomentKind, Tape, compare, scene};
use crate::Result;
use crate::running::command_line;
use crate::session::GraphFormat;
use crate::workspace::{Blackboard, clock_time};

const MOST_DRAWINGS: usize = 10;
const MOST_FACTS: usize = 2000;

pub(super) fn page(tape: &Tape, left_out: &[String], include: Include) -> Result<String> {
    let (record, summary, start) = (&tape.record, compare::summary(tape), tape.blackboard(tape.base())?);
    let title = format!("Run {} of {}", record.id, start.library().model.name);
    let (mut world, mut drawings) = (start.clone(), 0..MOST_DRAWINGS);
    let rows: Vec<Html> = tape
        .events
        .iter()
        .enumerate()
        .map(|(index, event)| {
            tape.advance(&mut world, event);
            let drawing = match tape.own(event) {
                Some(RunEvent::Planned(plan)) => drawings.next().and_then(|_| scene::draw(tape, &world, index, plan)),
                _ => None,
            };
            row(tape, event, drawing.map(|drawing| drawing.export(GraphFormat::Svg)))
        })
        .collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                p.quiet { (start.library().model.about) }
                dl {
                    dt { "Outcome" } dd { strong { (format!("{:?}", summary.status)) } " " (summary.reason) }
                    dt { "Kind" } dd { @if record.spec.live { "Live" } @else { "Simulation" } ", " (format!("{:?}", record.spec.strategy).to_lowercase()) }
                    dt { "Started" } dd { (clock_time(record.started_at, &TimeZone::UTC)) " UTC, by " (record.started_by.name) }
                    dt { "Steps done" } dd { (summary.steps) }
                    dt { "Replans" } dd { (summary.replans) }
                    @for (dimension, amount) in &summary.spent { dt { "Spent: " (dimension) } dd { (amount) } }
                    @if !include.output || !left_out.is_empty() {
                        dt { "Left out" }
                        dd { (left_out.iter().map(String::as_str).chain((!include.output).then_some("command output")).collect::<Vec<_>>().join(", ")) }
                    }
                }
                h2 { "Timeline" }
                table {
                    tr { th.narrow { "Time (UTC)" } th.narrow { "Who" } th { "What" } }
                    @for row in rows { (row) }
                }
                h2 { "World" }
                (facts(&start, &world, left_out))
                h2 { "Library" }
                @for (hash, version) in &tape.versions {
                    @for file in version.text().files {
                        details { summary { (file.name) " " span.quiet { "version " (&hash[..8]) } } pre { (file.text) } }
                    }
                }
            }
        }
    };
    Ok(page.into_string().chars().map(visible).collect())
}

fn row(tape: &Tape, event: &Event, svg: Option<String>) -> Html {
    let (moment, body) = (tape.moment(event), tape.own(event));
    html! {
        tr.failure[moment.kind == MomentKind::Failure] {
            td.narrow.quiet { (clock_time(moment.at, &TimeZone::UTC)) }
            td.narrow { (moment.actor.name) }
            td {
                strong { (moment.title) } " " (moment.detail)
                @if let Some(svg) = svg { figure { (Html::from_already_escaped(svg)) } }
                @if let Some(RunEvent::StepStarted(intent)) = body {
                    @if let Some(command) = &intent.command { pre { (command_line(command)) } }
                }
                @if let Some(RunEvent::StepFinished(result)) = body {
                    @if let Some(receipt) = &result.receipt {
                        details {
                            summary { "Exit code " (receipt.exit_code.map_or("none".to_owned(), |code| code.to_string())) ", " (receipt.millis) " ms" }
                            @for text in [&receipt.stdout, &receipt.stderr] { @if !text.is_empty() { pre { (text) } } }
                        }
                    }
                }
            }
        }
    }
}

/// Those that changed come first.
fn facts(start: &Blackboard, end: &Blackboard, left_out: &[String]) -> Html {
    let (model, start) = (&end.library().model, start.under(end.version.clone()));
    let is_same = |atom: &Atom| start.world.get(atom) == end.world.get(atom);
    let mut atoms = end.all_atoms();
    atoms.retain(|atom| !left_out.contains(&model.facts[atom.fact].name));
    atoms.sort_by_key(is_same);
    html! {
        table {
            tr { th { "Fact" } th { "At the start" } th { "At the end" } }
            @for atom in atoms.iter().take(MOST_FACTS) {
                tr {
                    td { code { (model.show_atom(atom)) } }
                    td { (model.show_value(start.world.get(atom))) }
                    td { @if is_same(atom) { span.quiet { "the same" } } @else { strong { (model.show_value(end.world.get(atom))) } } }
                }
            }
        }
        @if atoms.len() > MOST_FACTS { p.quiet { "And " (atoms.len() - MOST_FACTS) " more." } }
    }
}

/// Characters that would be dropped, or would reorder a line, are shown as symbols.
fn visible(c: char) -> char {
    match c {
        '\n' | '\r' | '\t' => c,
        '\0'..='\u{1f}' => char::from_u32(0x2400 + c as u32).unwrap_or(c),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

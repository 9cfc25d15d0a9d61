//! What an editor asks of the readers: names, completions, and edits that leave the rest of the text alone.

use std::path::PathBuf;

use telos_lang::editor::{Analysis, Item, ItemEdit, edited};

const MAIN: &str = r#"# The van.
include = ["more.toml"]

[facts]
fuel = { start = 3, about = "Litres." }   # fuel, in a comment
refuelled = false

[actions.drive]
about = "Uses fuel."
needs = [
  "fuel >= 1", # the least
]
effects = ["fuel -= 1", "refuelled"]
"#;
const MORE: &str = "[goals.empty]\nwants = 'fuel == 0 and refuelled'\n";

fn analyse(main: &str) -> Analysis {
    let text = |name: &std::path::Path| if name.ends_with("more.toml") { MORE } else { main };
    Analysis::new(&[PathBuf::from("main.toml")], &mut |path| Ok(text(path).to_owned()))
}

fn at(text: &str, part: &str) -> u32 {
    text.find(part).unwrap() as u32
}

fn item(analysis: &Analysis, name: &str) -> Item {
    analysis.outline().into_iter().map(|(item, _)| item).find(|item| item.name == name).unwrap()
}

#[test]
fn a_name_in_a_string_leads_to_its_declaration_and_uses() {
    let (analysis, offset) = (analyse(MAIN), at(MORE, "fuel"));
    let home = analysis.definition(1, offset).unwrap();
    assert_eq!((home.file, home.start), (0, at(MAIN, "fuel = {")));
    assert_eq!(analysis.uses(1, offset).len(), 4);
    assert_eq!(analysis.hover(1, offset).unwrap().about, "Litres.");
}

#[test]
fn renaming_changes_every_use_and_no_prose() {
    let (analysis, offset) = (analyse(MAIN), at(MAIN, "fuel >="));
    let edits = analysis.rename(0, offset, "топливо").unwrap().edits;
    let expected = MAIN.replace("fuel = {", "\"топливо\" = {").replace("\"fuel ", "\"топливо ");
    assert_eq!(edited(MAIN, 0, &edits), expected);
    assert_eq!(edited(MORE, 1, &edits), MORE.replace("'fuel", "'топливо"));
    for taken in ["refuelled", "not", "two words"] {
        assert!(analysis.rename(0, offset, taken).is_err(), "{taken}");
    }
}

#[test]
fn completion_works_in_a_broken_draft() {
    let draft = MAIN.replace("\"fuel >= 1\"", "\"refu\"");
    let (from, offers) = analyse(&draft).complete(0, at(&draft, "refu\"") + 4);
    assert_eq!(from, at(&draft, "refu\""));
    assert!(offers.iter().any(|offer| offer.label == "refuelled"), "{offers:?}");
}

#[test]
fn a_form_leaves_comments_order_and_line_ends_alone() {
    for text in [MAIN.to_owned(), MAIN.replace('\n', "\r\n")] {
        let analysis = analyse(&text);
        let set = |name: &str, key: &str, value: &str| {
            let edit = ItemEdit::Set { item: item(&analysis, name), key: key.to_owned(), value: value.to_owned() };
            edited(&text, 0, &analysis.edit_item(&edit).unwrap())
        };
        assert_eq!(set("fuel", "start", "4.5"), text.replace("start = 3", "start = 4.5"));
        assert_eq!(set("drive", "needs", "fuel >= 2"), text.replace(">= 1", ">= 2"));
        assert_eq!(set("drive", "cost", "2"), format!("{text}cost = 2{}", &text[10..=text.find('\n').unwrap()]));
    }
}

#[test]
fn a_form_changes_an_item_only_while_its_lines_can_be_read() {
    for (right, wrong, broken, sound, line) in [
        ("start = 3,", "start = \"3,", "fuel", "drive", 5),
        ("refuelled = false", "refuelled = false[", "refuelled", "fuel", 6),
        ("\"Uses fuel.\"", "\"Uses fuel.", "drive", "refuelled", 9),
    ] {
        let analysis = analyse(&MAIN.replace(right, wrong));
        let set = |name: &str| {
            let edit = ItemEdit::Set { item: item(&analysis, name), key: "about".to_owned(), value: "New.".to_owned() };
            analysis.edit_item(&edit)
        };
        assert_eq!(set(broken).unwrap_err(), format!("line {line} is not valid TOML; fix it in the text first"));
        let after = analysis.after(&set(sound).unwrap());
        assert!(after.fields(&item(&after, sound)).unwrap().iter().any(|field| field.value == "New."));
    }
}

#[test]
fn whatever_is_typed_in_a_field_stays_that_fields_text() {
    let analysis = analyse(MAIN);
    for value in ["a \"quote\" and a \\", "'''", "x\"\n[actions.evil]\nrun = \"y", "\u{1b}[2J <b>"] {
        let edit = ItemEdit::Set { item: item(&analysis, "drive"), key: "about".to_owned(), value: value.to_owned() };
        let after = analysis.after(&analysis.edit_item(&edit).unwrap());
        let abouts: Vec<_> = after.library().unwrap().model.actions.iter().map(|action| action.about.clone()).collect();
        assert_eq!(abouts, [value]);
    }
}

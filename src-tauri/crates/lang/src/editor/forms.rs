//! A library's items as forms: their fields as plain text, and the edits that a changed field makes.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::splice::{Splicer, is_value, key, list, quoted};
use super::{Analysis, Completion, Edit, edited};
use crate::report::{Report, Symbol};
use crate::toml::keys::{self, Key, Shape};
use crate::toml::tree::{self, Data, Document, Node, Style};
use crate::{Source, Span, Syntax};

const OBJECTS: &[Key] = &[Key { name: "objects", shape: Shape::Strings, about: "The objects of this type." }];
const COST: &[Key] = &[Key { name: "weight", shape: Shape::Number, about: "What one unit counts for." }];

/// Each section that has forms: its name, its keys, the key that a bare value stands for, and a new item's text.
const SECTIONS: [(&str, &[Key], &str, &str); 12] = [
    ("objects", OBJECTS, "objects", "[]"),
    ("facts", keys::FACT, "start", "false"),
    ("rules", keys::RULE, "is", "\"true\""),
    ("costs", COST, "weight", "1"),
    ("worlds", keys::WORLD, "", ""),
    ("actions", keys::ACTION, "", ""),
    ("goals", keys::GOAL, "", ""),
    ("hazards", keys::HAZARD, "", ""),
    ("advisories", keys::ADVISORY, "", "\ngoal = \"false\"\nverdict = \"warn\"\nreason = \"\""),
    ("critics", keys::CRITIC, "", ""),
    ("corrections", keys::CORRECTION, "", "\nright = \"\""),
    ("tests", keys::TEST, "", "\nexpect = { status = \"optimal\" }"),
];

/// One entry of a section, such as a fact or an advisory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Item {
    pub section: String,
    pub name: String,
    pub file: u32,
    /// Its place among the entries of its section in its file.
    pub index: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Words,
    Code,
    /// One item a line.
    Lines,
    Flag,
    Choice,
    /// Written under a header of its own, and changed only in the text.
    Fixed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    pub key: &'static str,
    pub about: &'static str,
    pub control: Control,
    pub choices: &'static [&'static str],
    /// Empty where the key is absent.
    pub value: String,
    pub span: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum ItemEdit {
    Add {
        section: String,
        name: String,
    },
    /// An empty value removes the key.
    Set {
        item: Item,
        key: String,
        value: String,
    },
    Remove {
        item: Item,
    },
}

fn is_listed(section: &str) -> bool {
    keys::LIBRARY.iter().any(|key| key.name == section && matches!(key.shape, Shape::List(_)))
}

fn section(name: &str) -> Result<(&'static [Key], &'static str, &'static str), String> {
    let found = SECTIONS.iter().find(|(section, ..)| *section == name);
    found
        .map(|(_, keys, bare, fresh)| (*keys, *bare, *fresh))
        .ok_or_else(|| format!("a library has no section `{name}`"))
}

/// The tree, and the text's syntax errors.
pub(super) fn parsed(text: &str, file: u32) -> (Document<'_>, Report) {
    let mut report = Report::new(vec![Source::new("", text); file as usize + 1], false);
    (tree::parse(text, file, &mut report), report)
}

/// Where an item's lines are misread, a key that is added to it may not be found again.
fn check_readable(text: &str, node: &Node<'_>, syntax: &Report) -> Result<(), String> {
    let end = end_of(node);
    let lines = node.span.start as usize..=text[end..].find('\n').map_or(text.len(), |rest| end + rest);
    match syntax.diagnostics.iter().find(|error| lines.contains(&(error.start as usize))) {
        Some(error) => Err(format!("line {} is not valid TOML; fix it in the text first", error.line)),
        None => Ok(()),
    }
}

/// The name, the place of the name, and the value of each entry of a section.
fn entries<'t, 's>(root: &'t Node<'s>, section: &str) -> Vec<(String, Span, &'t Node<'s>)> {
    match root.as_table().and_then(|root| root.get(section)) {
        Some(Node { data: Data::Table(table), .. }) => {
            table.entries.iter().map(|entry| (entry.key.to_string(), entry.span, &entry.node)).collect()
        }
        Some(list) => Vec::from_iter(list.items().iter().zip(1..).map(|(node, number)| {
            let name = node.as_table().and_then(|table| table.get("name").or(table.get("wrong"))?.as_str());
            (
                name.map_or_else(|| format!("number {number}"), str::to_owned),
                Span { end: node.span.start, ..node.span },
                node,
            )
        })),
        None => Vec::new(),
    }
}

fn find<'t, 's>(root: &'t Node<'s>, item: &Item) -> Result<&'t Node<'s>, String> {
    let found = entries(root, &item.section)
        .into_iter()
        .nth(item.index as usize)
        .filter(|(name, ..)| *name == item.name || is_listed(&item.section));
    found.map(|(_, _, node)| node).ok_or_else(|| format!("`{}` is no longer there", item.name))
}

/// A value as a form shows it.
fn shown(text: &str, key: &Key, node: &Node<'_>) -> String {
    let plain = |node: &Node<'_>| node.as_str().unwrap_or(&text[node.span.range()]).to_owned();
    let line = |node: &Node<'_>| plain(node).replace(['\r', '\n'], " ");
    match (key.shape, &node.data) {
        (_, Data::Array(items)) if key.name == "type" => {
            items.iter().map(line).collect::<Vec<_>>().join(", ") + if items.len() == 1 { "," } else { "" }
        }
        (Shape::Strings | Shape::Code, Data::Array(items)) => items.iter().map(line).collect::<Vec<_>>().join("\n"),
        (Shape::Either(..), Data::Table(table)) if !table.entries.is_empty() => table
            .entries
            .iter()
            .map(|entry| format!("{}: {}", entry.key, line(&entry.node)))
            .collect::<Vec<_>>()
            .join("\n"),
        (Shape::Value, Data::String(string, _)) if scalar(string) != quoted(string) || string.is_empty() => {
            quoted(string)
        }
        _ => line(node),
    }
}

/// A number, a date, true, false or a quoted string as it is, and anything else in quotes.
fn scalar(value: &str) -> String {
    let line = format!("v = {value}");
    let (document, syntax) = parsed(&line, 0);
    let node =
        document.root.as_table().and_then(|table| table.get("v")).filter(|node| node.span.end as usize == line.len());
    let plain = node
        .is_some_and(|node| matches!(node.data, Data::Number(_) | Data::Bool(_) | Data::Date(_) | Data::String(..)));
    if plain && syntax.errors == 0 { value.to_owned() } else { quoted(value) }
}

fn lines(value: &str) -> Vec<&str> {
    value.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// What a form holds, as a TOML value.
fn written(of: &Key, value: &str) -> String {
    match of.shape {
        _ if of.name == "type" && value.contains(',') => list(&lines(&value.replace(',', "\n"))),
        _ if of.name == "type" || of.name == "is" && lines(value).len() == 1 => quoted(value),
        Shape::Text | Shape::Choice(_) => quoted(value),
        Shape::Strings | Shape::Code => list(&lines(value)),
        Shape::Either(..) if value == "{}" => value.to_owned(),
        Shape::Either(..) => {
            let pair = |line: &str| {
                line.split_once(':')
                    .filter(|(name, _)| !name.contains('('))
                    .map(|(name, value)| format!("{} = {}", key(name.trim()), scalar(value.trim())))
            };
            let pairs: Option<Vec<String>> = lines(value).into_iter().map(pair).collect();
            pairs.map_or_else(|| scalar(value), |pairs| format!("{{ {} }}", pairs.join(", ")))
        }
        Shape::Flag | Shape::Number | Shape::Expression | Shape::Value => scalar(value),
        Shape::Dates | Shape::Pairs | Shape::Table(_) | Shape::Named(_) | Shape::List(_) => value.to_owned(),
    }
}

fn find_key(keys: &'static [Key], name: &str) -> Result<&'static Key, String> {
    keys.iter().find(|key| key.name == name).ok_or_else(|| format!("there is no key `{name}` here"))
}

impl Analysis {
    /// Every item, section by section, with the place of its name.
    pub fn outline(&self) -> Vec<(Item, Span)> {
        if self.syntax() == Syntax::Pddl {
            return self.pddl_outline();
        }
        let documents: Vec<Document<'_>> =
            self.sources().iter().zip(0..).map(|(source, file)| parsed(&source.text, file).0).collect();
        let mut items: Vec<(Item, Span)> = Vec::new();
        for (section, ..) in SECTIONS {
            for document in &documents {
                let found = entries(&document.root, section).into_iter().zip(0..);
                items.extend(found.map(|((name, span, _), index)| {
                    (Item { section: section.to_owned(), name, file: span.file, index }, span)
                }));
            }
        }
        items
    }

    fn pddl_outline(&self) -> Vec<(Item, Span)> {
        let declared = self.symbols().filter(|(span, symbol)| self.home(*symbol) == Some(*span));
        let items = declared.filter_map(|(span, symbol)| {
            let (section, index) = match symbol {
                Symbol::Type(id) => ("objects", id.0),
                Symbol::Fact(id) => ("facts", id.0),
                Symbol::Rule(id) => ("rules", id.0),
                Symbol::Action(id) => ("actions", id.0),
                _ => return None,
            };
            Some((Item { section: section.to_owned(), name: self.text(span).to_owned(), file: span.file, index }, span))
        });
        let mut items: Vec<(Item, Span)> = items.collect();
        items.sort_by_key(|(item, _)| SECTIONS.iter().position(|(section, ..)| *section == item.section));
        items
    }

    /// What may complete the last word of `typed`, the start of one line of a field, and that word's length.
    pub fn complete_field(&self, item: &Item, key: &str, typed: &str) -> Option<(usize, Vec<Completion>)> {
        // A letter stands in for the rest of the word, so that the value is a string and is never trimmed.
        let edit = ItemEdit::Set { item: item.clone(), key: key.to_owned(), value: format!("{typed}x") };
        let after = self.after(&self.edit_item(&edit).ok()?);
        let span = after.fields(item).ok()?.into_iter().find(|field| field.key == key)?.span?;
        let end = span.start + after.text(span).rfind("x\"")? as u32;
        let (start, found) = after.complete(item.file, end);
        Some(((end - start) as usize, found))
    }

    pub(super) fn source_of(&self, file: u32) -> Result<&str, String> {
        let source = self.sources().get(file as usize).filter(|_| self.syntax() == Syntax::Toml);
        source.map(|source| &*source.text).ok_or_else(|| "only a TOML library has forms".to_owned())
    }

    pub fn fields(&self, item: &Item) -> Result<Vec<Field>, String> {
        let (text, (keys, bare, _)) = (self.source_of(item.file)?, section(&item.section)?);
        let document = parsed(text, item.file).0;
        let node = find(&document.root, item)?;
        let field = |key: &'static Key| {
            let value = node.as_table().map_or((key.name == bare).then_some(node), |table| table.get(key.name));
            let (control, choices) = match key.shape {
                _ if value.is_some_and(|value| !is_value(value)) => (Control::Fixed, &[][..]),
                Shape::Choice(choices) => (Control::Choice, choices),
                Shape::Flag => (Control::Flag, &[][..]),
                Shape::Strings | Shape::Code | Shape::Either(..) if key.name != "type" => (Control::Lines, &[][..]),
                Shape::Text if !matches!(key.name, "goal" | "action" | "instead" | "capture" | "world") => {
                    (Control::Words, &[][..])
                }
                _ => (Control::Code, &[][..]),
            };
            let shown = value.map(|value| shown(text, key, value)).unwrap_or_default();
            Field {
                key: key.name,
                about: key.about,
                control,
                choices,
                value: shown,
                span: value.map(|value| value.span),
            }
        };
        Ok(keys.iter().map(field).collect())
    }

    /// The edits that make a change, or why it can't be made. They never break the file's syntax.
    pub fn edit_item(&self, edit: &ItemEdit) -> Result<Vec<Edit>, String> {
        let file = if let ItemEdit::Set { item, .. } | ItemEdit::Remove { item } = edit { item.file } else { 0 };
        let text = self.source_of(file)?;
        let (document, syntax) = parsed(text, file);
        let mut splicer = Splicer { text, file, edits: Vec::new() };
        match edit {
            ItemEdit::Add { section, name } => {
                self.check_new(section, name)?;
                add(&mut splicer, &document.root, section, name)?;
            }
            ItemEdit::Set { item, key, value } => {
                let node = find(&document.root, item)?;
                check_readable(text, node, &syntax)?;
                set(&mut splicer, node, item, key, value.trim())?;
            }
            ItemEdit::Remove { item } => {
                let node = find(&document.root, item)?;
                match document.root.as_table().and_then(|root| root.get(&item.section)?.as_table()) {
                    Some(table) => splicer.remove(&table.entries[item.index as usize], table.style == Style::Inline),
                    None => splicer.remove_table(node),
                }
            }
        }
        if parsed(&edited(text, file, &splicer.edits), file).1.errors > syntax.errors {
            return Err("that would not be valid TOML; finish it, or make the change in the text".to_owned());
        }
        Ok(splicer.edits)
    }

    /// Whether a new item of a section may have this name.
    pub(super) fn check_new(&self, section: &str, name: &str) -> Result<(), String> {
        if !is_listed(section) {
            super::check_name(name)?;
        }
        match self.outline().iter().any(|(item, _)| item.section == section && item.name == name) {
            true => Err(format!("`{name}` is there already")),
            false => Ok(()),
        }
    }
}

fn add(splicer: &mut Splicer<'_>, root: &Node<'_>, name_of_section: &str, name: &str) -> Result<(), String> {
    let (_, bare, fresh) = section(name_of_section)?;
    if bare.is_empty() {
        return add_table(splicer, root, name_of_section, name, fresh);
    }
    let line = format!("{} = {fresh}", key(name));
    match root.as_table().and_then(|root| root.get(name_of_section)) {
        Some(table) => splicer.add(table, name_of_section, &line),
        None => splicer.paragraph(end_before(root, name_of_section), &format!("[{name_of_section}]\n{line}")),
    }
    Ok(())
}

/// Adds an item under a header of its own, after the others of its section. Each line of `body` follows a line end.
pub(super) fn add_table(
    splicer: &mut Splicer<'_>,
    root: &Node<'_>,
    name_of_section: &str,
    name: &str,
    body: &str,
) -> Result<(), String> {
    let header = match is_listed(name_of_section) {
        true => format!("[[{name_of_section}]]\n{} = {}", section(name_of_section)?.0[0].name, quoted(name)),
        false => format!("[{name_of_section}.{}]", key(name)),
    };
    splicer.paragraph(end_of_section(root, name_of_section).or(end_before(root, name_of_section)), &(header + body));
    Ok(())
}

/// The end of the last table of a section that has a header.
fn end_of_section(root: &Node<'_>, section: &str) -> Option<usize> {
    let whole = root.as_table()?.get(section)?;
    let tables = entries(root, section).into_iter().map(|(_, _, node)| node).chain([whole]);
    tables.filter(|node| node.as_table().is_some_and(|table| table.style == Style::Header)).map(end_of).max()
}

/// Where a new section goes: after those that come before it in the manual.
fn end_before(root: &Node<'_>, section: &str) -> Option<usize> {
    let earlier = SECTIONS.iter().take_while(|(name, ..)| *name != section);
    let top = Some(root.span.end as usize).filter(|end| *end > 0);
    earlier.filter_map(|(name, ..)| end_of_section(root, name)).max().or(top)
}

/// Where a table ends, with the tables beneath it.
fn end_of(node: &Node<'_>) -> usize {
    let beneath = node.as_table().into_iter().flat_map(|table| &table.entries).filter(|entry| !is_value(&entry.node));
    let beneath = beneath
        .flat_map(|entry| entry.node.items())
        .filter(|table| table.as_table().is_some_and(|table| table.style != Style::Dotted));
    beneath.map(end_of).fold(node.span.end as usize, usize::max)
}

fn set(splicer: &mut Splicer<'_>, node: &Node<'_>, item: &Item, name: &str, value: &str) -> Result<(), String> {
    let (keys, bare, _) = section(&item.section)?;
    let of = find_key(keys, name)?;
    let line = format!("{name} = {}", written(of, value));
    let old = match node.as_table() {
        Some(table) => match table.entry(name) {
            Some(entry) if !is_value(&entry.node) => {
                return Err(format!("`{name}` has a header of its own; change it in the text"));
            }
            Some(entry) if value.is_empty() => {
                splicer.remove(entry, table.style == Style::Inline);
                return Ok(());
            }
            Some(entry) => &entry.node,
            None => {
                if !value.is_empty() {
                    splicer.add(node, &format!("{}.{}", item.section, key(&item.name)), &line);
                }
                return Ok(());
            }
        },
        None if name == bare && value.is_empty() && item.section == "facts" => {
            let kind = match node.data {
                Data::Number(_) => "number",
                Data::Date(_) => "date",
                Data::String(..) => "text",
                _ => "bool",
            };
            splicer.rewrite(node, &format!("{{ type = \"{kind}\" }}"));
            return Ok(());
        }
        None if name == bare => node,
        None => {
            if !value.is_empty() {
                splicer.rewrite(node, &format!("{{ {bare} = {}, {line} }}", &splicer.text[node.span.range()]));
            }
            return Ok(());
        }
    };
    match of.shape {
        Shape::Strings | Shape::Code if name != "type" => splicer.set_list(old, &lines(value)),
        _ => splicer.rewrite(old, &written(of, value)),
    }
    Ok(())
}

//! The files at one revision, and the questions that an editor asks of them.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use telos_lang::editor::{Analysis, Item};
use telos_lang::{Diagnostic, Span, Syntax};
use telos_model::Origin;
use telos_planner::{Cancel, Limits};

use super::graph::Dependencies;
use super::offsets::Offsets;
use super::{
    Completions, Cursor, Focus, Form, FormField, LibraryGraph, Meaning, Mention, Mistake, Painted, Stretch, TestRun,
    TextChange, check,
};
use crate::planning::Solver;
use crate::workspace::today;
use crate::{Error, Result};

/// How much of a line is shown for a use of a name, in bytes.
const MOST_SHOWN: usize = 200;

pub struct Snapshot {
    pub revision: u32,
    analysis: Analysis,
    offsets: Vec<Offsets>,
    outline: Vec<(Item, Span)>,
    colours: Vec<OnceLock<Vec<Painted>>>,
    dependencies: OnceLock<Option<Dependencies>>,
    cancel: Cancel,
}

impl Snapshot {
    pub(super) fn new(revision: u32, analysis: Analysis) -> Snapshot {
        Snapshot {
            revision,
            offsets: analysis.sources().iter().map(|source| Offsets::new(&source.text)).collect(),
            outline: analysis.outline(),
            colours: vec![OnceLock::new(); analysis.sources().len()],
            dependencies: OnceLock::new(),
            cancel: Cancel::default(),
            analysis,
        }
    }

    pub(super) fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Stops the work that is for this revision.
    pub(super) fn retire(&self) {
        self.cancel.cancel();
    }

    pub(super) fn items(&self) -> Vec<Item> {
        self.outline.iter().map(|(item, _)| item.clone()).collect()
    }

    fn file(&self, path: &Path) -> Option<usize> {
        self.analysis.sources().iter().position(|source| source.path == path)
    }

    /// The file's index, and the offset in bytes.
    pub(super) fn locate(&self, at: &Cursor) -> Result<(u32, u32)> {
        let file = self.file(&at.file).ok_or_else(|| Error::usage("the library doesn't include this file"))?;
        let text = &self.analysis.sources()[file].text;
        Ok((file as u32, text.floor_char_boundary(self.offsets[file].bytes(at.offset) as usize) as u32))
    }

    fn stretch(&self, span: Span) -> Stretch {
        let (source, offsets) = (&self.analysis.sources()[span.file as usize], &self.offsets[span.file as usize]);
        let (from, to) = (offsets.units(span.start), offsets.units(span.end));
        Stretch { file: source.path.clone(), from, to, line: source.position(span.start as usize).0 }
    }

    /// What `check` would report.
    pub(super) fn mistakes(&self) -> Vec<Mistake> {
        let found = self.analysis.library().map_or_else(|| self.analysis.diagnostics().to_vec(), check);
        let mistake = |Diagnostic { severity, message, file, start, end, help, fix, .. }: Diagnostic| {
            let file = self.file(Path::new(&file)).unwrap_or_default() as u32;
            let fix = fix.map(|fix| {
                let Stretch { from, to, .. } = self.stretch(Span { file, start: fix.start, end: fix.end });
                (fix.title, TextChange { from, to, insert: fix.text })
            });
            Mistake { at: self.stretch(Span { file, start, end }), severity, message, help, fix }
        };
        found.into_iter().map(mistake).collect()
    }

    /// The coloured tokens that reach into a part of a file.
    pub fn colours(&self, path: &Path, from: u32, to: u32) -> Vec<Painted> {
        let Some(file) = self.file(path) else { return Vec::new() };
        let all = self.colours[file].get_or_init(|| {
            let (spans, offsets) = (self.analysis.highlights(file as u32).into_iter(), &self.offsets[file]);
            spans.map(|(span, colour)| (offsets.units(span.start), offsets.units(span.end), colour)).collect()
        });
        all[all.partition_point(|token| token.1 < from)..].iter().take_while(|token| token.0 <= to).copied().collect()
    }

    pub fn meaning(&self, at: &Cursor) -> Option<Meaning> {
        let (file, offset) = self.locate(at).ok()?;
        let hover = self.analysis.hover(file, offset)?;
        Some(Meaning { at: self.stretch(hover.span), signature: hover.signature, about: hover.about })
    }

    pub fn completions(&self, at: &Cursor) -> Completions {
        let Ok((file, offset)) = self.locate(at) else { return Completions::default() };
        let (start, options) = self.analysis.complete(file, offset);
        let offsets = &self.offsets[file as usize];
        Completions { typed: offsets.units(offset) - offsets.units(start), options }
    }

    /// For a field of a form, where `line` is what stands before the cursor on its line.
    pub fn field_completions(&self, item: &Item, key: &str, line: &str) -> Completions {
        let (length, options) = self.analysis.complete_field(item, key, line).unwrap_or_default();
        let word = &line[line.floor_char_boundary(line.len().saturating_sub(length))..];
        Completions { typed: word.encode_utf16().count() as u32, options }
    }

    pub fn definition(&self, at: &Cursor) -> Option<Stretch> {
        let (file, offset) = self.locate(at).ok()?;
        Some(self.stretch(self.analysis.definition(file, offset)?))
    }

    pub fn uses(&self, at: &Cursor) -> Vec<Mention> {
        let Ok((file, offset)) = self.locate(at) else { return Vec::new() };
        let mention = |span: Span| {
            let (text, start) = (&self.analysis.sources()[span.file as usize].text, span.start as usize);
            let before = &text[text.floor_char_boundary(start.saturating_sub(MOST_SHOWN / 2))..start];
            let after = &text[start..text.floor_char_boundary(start + MOST_SHOWN)];
            let line = [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
            Mention { at: self.stretch(span), text: line.trim().to_owned() }
        };
        self.analysis.uses(file, offset).into_iter().map(mention).collect()
    }

    /// The last item that starts on the cursor's line or above it.
    pub fn item_at(&self, at: &Cursor) -> Option<Item> {
        let (file, offset) = self.locate(at).ok()?;
        let rest = &self.analysis.sources()[file as usize].text[offset as usize..];
        let line_end = offset + rest.find('\n').unwrap_or(rest.len()) as u32;
        let above = self.outline.iter().filter(|(_, span)| span.file == file && span.start <= line_end);
        above.max_by_key(|(_, span)| span.start).map(|(item, _)| item.clone())
    }

    /// The form of the item of that section and name or, once it has another name, of the one in its place.
    pub fn form(&self, wanted: &Item) -> Option<Form> {
        let likeness = |item: &Item| (item.name == wanted.name, (item.file, item.index) == (wanted.file, wanted.index));
        let siblings = self.outline.iter().filter(|(item, _)| item.section == wanted.section);
        let alike = siblings.filter(|(item, _)| likeness(item) != (false, false));
        let (item, span) = alike.max_by_key(|(item, _)| likeness(item))?;
        let fields = self.analysis.fields(item).unwrap_or_default().into_iter().map(|field| FormField {
            key: field.key,
            about: field.about,
            control: field.control,
            choices: field.choices.to_vec(),
            value: field.value,
            at: field.span.map(|span| self.stretch(span)),
        });
        Some(Form { item: item.clone(), at: self.stretch(*span), fields: fields.collect() })
    }

    /// Runs the library's tests. `None` if it has errors, or if its text changed meanwhile.
    pub fn tests(&self) -> Option<Vec<TestRun>> {
        let library = self.analysis.library()?;
        let limits =
            Limits { time: Duration::from_secs(10), threads: 1, cancel: self.cancel.clone(), ..Limits::default() };
        let runs = Solver::default().test(library, today(), &limits).into_iter().map(|result| TestRun {
            at: self.stretch(library.span(Origin(result.origin)).unwrap_or_default()),
            name: result.name,
            failures: result.failures,
        });
        let runs = runs.collect();
        (!self.cancel.is_cancelled()).then_some(runs)
    }

    /// `None` while the library has errors.
    pub fn graph(&self, focus: Option<&Focus>) -> Option<LibraryGraph> {
        let make = || self.analysis.library().map(|it| Dependencies::new(&it.model, it.syntax == Syntax::Pddl));
        Some(self.dependencies.get_or_init(make).as_ref()?.draw(focus))
    }
}

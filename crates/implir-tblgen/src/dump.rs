//! The records of a JSON dump. Only those that are asked for are ever parsed.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::error::{Error, Result};

/// The output of `llvm-tblgen --dump-json`.
pub(crate) struct Dump<'t> {
    file: &'t str,
    records: HashMap<String, Slot<'t>>,
    instances: HashMap<String, Vec<String>>,
    /// The first thing found wrong. Reading goes on without it, and [`Dump::check`] reports it.
    fault: OnceCell<String>,
}

struct Slot<'t> {
    text: &'t RawValue,
    fields: OnceCell<Fields<'t>>,
}

#[derive(Default)]
struct Fields<'t> {
    values: HashMap<String, &'t RawValue>,
    classes: Vec<String>,
}

/// A TableGen `def`. A field that is unset, or of another type than asked for, reads as absent.
#[derive(Clone, Copy)]
pub(crate) struct Record<'d> {
    pub(crate) name: &'d str,
    fields: &'d Fields<'d>,
    dump: &'d dyn Records,
}

/// Hides the lifetime of the text, in which a [`Dump`] is invariant.
trait Records {
    fn record(&self, name: &str) -> Option<Record<'_>>;
}

/// The value of one argument of a dag.
pub(crate) enum Argument<'d> {
    Record(Record<'d>),
    Text(String),
    Other,
}

#[derive(Deserialize)]
struct Reference {
    def: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum DagValue {
    Reference(Reference),
    Text(String),
    Other(IgnoredAny),
}

#[derive(Deserialize)]
struct Dag {
    args: Vec<(DagValue, Option<String>)>,
}

impl<'t> Dump<'t> {
    pub(crate) fn parse(file: &'t str, text: &'t str) -> Result<Self> {
        let invalid = |why: String| {
            Error::new(format!("'{file}' {why}"))
                .with_help("make a dump with `llvm-tblgen --dump-json FILE.td -I DIR -o FILE.json`")
        };
        let malformed = |error: serde_json::Error| match error.is_eof() {
            true => invalid(format!("is a truncated JSON dump: {error}")),
            false => invalid(format!("is not a JSON dump of TableGen records: {error}")),
        };
        let records: HashMap<String, &RawValue> = serde_json::from_str(text).map_err(malformed)?;
        let instances = records.get("!instanceof").ok_or_else(|| {
            invalid("is not a JSON dump of TableGen records: it has no \"!instanceof\"".into())
        })?;
        let instances = serde_json::from_str(instances.get()).map_err(malformed)?;
        let slot = |(name, text)| {
            (
                name,
                Slot {
                    text,
                    fields: OnceCell::new(),
                },
            )
        };
        let records = records.into_iter().map(slot).collect();
        Ok(Self {
            file,
            records,
            instances,
            fault: OnceCell::new(),
        })
    }

    /// The records of a class, in the order of their places in the files.
    pub(crate) fn instances(&self, class: &str) -> Vec<Record<'_>> {
        let names = self.instances.get(class).into_iter().flatten();
        let mut records: Vec<_> = names.filter_map(|name| self.record(name)).collect();
        records.sort_by_cached_key(|record| (record.place(), record.name));
        records
    }

    /// Fails if anything that was asked for so far was broken.
    pub(crate) fn check(&self) -> Result {
        let broken = |fault| {
            Err(Error::new(format!(
                "'{}' is a broken dump: {fault}",
                self.file
            )))
        };
        self.fault.get().map_or(Ok(()), broken)
    }
}

impl Records for Dump<'_> {
    fn record(&self, name: &str) -> Option<Record<'_>> {
        let Some((name, slot)) = self.records.get_key_value(name) else {
            self.fault
                .get_or_init(|| format!("it refers to the record '{name}', but lacks it"));
            return None;
        };
        let fields = slot.fields.get_or_init(|| {
            Fields::parse(slot.text).unwrap_or_else(|why| {
                self.fault
                    .get_or_init(|| format!("'{name}' is not a record: {why}"));
                Fields::default()
            })
        });
        Some(Record {
            name,
            fields,
            dump: self,
        })
    }
}

impl<'t> Fields<'t> {
    fn parse(text: &'t RawValue) -> serde_json::Result<Self> {
        let values: HashMap<String, &RawValue> = serde_json::from_str(text.get())?;
        let classes = values
            .get("!superclasses")
            .map(|names| serde_json::from_str(names.get()));
        Ok(Self {
            classes: classes.transpose()?.unwrap_or_default(),
            values,
        })
    }
}

impl<'d> Record<'d> {
    fn get<T: Deserialize<'d>>(self, field: &str) -> Option<T> {
        serde_json::from_str(self.fields.values.get(field)?.get()).ok()
    }

    pub(crate) fn is(self, class: &str) -> bool {
        self.fields.classes.iter().any(|own| own == class)
    }

    pub(crate) fn is_anonymous(self) -> bool {
        self.get("!anonymous").unwrap_or(false)
    }

    /// The name of the file, without its directory, and the line.
    pub(crate) fn place(self) -> Option<(String, u32)> {
        let place = self.texts("!locs").pop()?;
        let (file, line) = place.rsplit_once(':')?;
        Some((file.to_owned(), line.parse().ok()?))
    }

    /// A string or code field, which is empty if absent.
    pub(crate) fn text(self, field: &str) -> String {
        self.optional_text(field).unwrap_or_default()
    }

    pub(crate) fn optional_text(self, field: &str) -> Option<String> {
        self.get(field)
    }

    pub(crate) fn has_text(self, field: &str) -> bool {
        !self.text(field).trim().is_empty()
    }

    pub(crate) fn texts(self, field: &str) -> Vec<String> {
        self.get(field).unwrap_or_default()
    }

    pub(crate) fn integer(self, field: &str) -> Option<i64> {
        self.get(field)
    }

    pub(crate) fn flag(self, field: &str) -> bool {
        self.integer(field).is_some_and(|bit| bit != 0)
    }

    pub(crate) fn record(self, field: &str) -> Option<Self> {
        self.dump.record(&self.get::<Reference>(field)?.def)
    }

    pub(crate) fn records(self, field: &str) -> Vec<Self> {
        let references: Vec<Reference> = self.get(field).unwrap_or_default();
        references
            .iter()
            .filter_map(|reference| self.dump.record(&reference.def))
            .collect()
    }

    /// The arguments of a dag field, each with its name if it has one.
    pub(crate) fn dag(self, field: &str) -> Vec<(Argument<'d>, Option<String>)> {
        let argument = |value| match value {
            DagValue::Reference(to) => self
                .dump
                .record(&to.def)
                .map_or(Argument::Other, Argument::Record),
            DagValue::Text(text) => Argument::Text(text),
            DagValue::Other(_) => Argument::Other,
        };
        let arguments = self.get::<Dag>(field).into_iter().flat_map(|dag| dag.args);
        arguments
            .map(|(value, name)| (argument(value), name.filter(|name| !name.is_empty())))
            .collect()
    }

    /// This record, then each that `field` leads to. A broken dump cannot make the chain endless.
    pub(crate) fn chain(self, field: &'static str) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |record| record.record(field)).take(64)
    }
}

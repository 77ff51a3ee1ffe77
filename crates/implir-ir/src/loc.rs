//! Locations. They are not interned: most are an offset into a source that the context keeps.

use once_cell::sync::OnceCell;
use smallvec::SmallVec;

use crate::{Attr, Context, Location, Name};

/// Where an op or a block argument comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Loc {
    offset: u32,
    origin: Origin,
}

/// What the offset of a [`Loc`] counts from: a source, or a source as inlined at one call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[doc(hidden)]
pub struct Origin(u32);

impl Origin {
    const UNKNOWN: Origin = Origin(0);
    /// The offset is a location attribute.
    const ATTRIBUTE: Origin = Origin(1);
    const RESERVED: u32 = 2;
}

impl Loc {
    /// No place in particular.
    pub const UNKNOWN: Loc = Loc {
        offset: 0,
        origin: Origin::UNKNOWN,
    };

    /// Past any offset in a source.
    const WHOLE_SOURCE: u32 = u32::MAX;

    /// Line 0 of a source. Unlike [`Loc::file`], it makes no attribute that the printer must look for.
    pub(crate) fn whole_source(origin: Origin) -> Loc {
        Loc {
            offset: Loc::WHOLE_SOURCE,
            origin,
        }
    }

    /// A byte offset in a source.
    #[inline]
    pub(crate) fn in_source(origin: Origin, offset: usize) -> Loc {
        Loc {
            offset: offset as u32,
            origin,
        }
    }

    /// The place that a location attribute names.
    pub fn from_attr(location: Attr) -> Loc {
        Loc {
            offset: location.raw(),
            origin: Origin::ATTRIBUTE,
        }
    }

    /// A line and column of a file, counted from one.
    pub fn file(file: &str, line: u32, column: u32) -> Loc {
        Loc::from_attr(file_location(Name::new(file), line, column))
    }

    /// A name, and the place that it stands for.
    pub fn named(context: &Context, name: &str, child: Loc) -> Loc {
        let child = child.to_attr(context);
        Loc::from_attr(Attr::location(Location::Name {
            name: Name::new(name),
            child,
        }))
    }

    /// Several places at once, for an op that replaces several.
    pub fn fused(context: &Context, parts: &[Loc]) -> Loc {
        let locations = parts.iter().map(|part| part.to_attr(context)).collect();
        Loc::from_attr(Attr::location(Location::Fused {
            locations,
            metadata: None,
        }))
    }

    /// The location attribute that MLIR would have for it.
    pub fn to_attr(self, context: &Context) -> Attr {
        let frames: SmallVec<[Attr; 4]> = self
            .frames(context)
            .map(|frame| frame.attr(context))
            .collect();
        let nest =
            |caller: Attr, callee: Attr| Attr::location(Location::CallSite { callee, caller });
        frames
            .into_iter()
            .rev()
            .reduce(nest)
            .expect("a location has a frame")
    }

    /// Its own place, then each call that it was inlined at, innermost first.
    pub(crate) fn frames(self, context: &Context) -> impl Iterator<Item = Frame> + '_ {
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let Loc { offset, mut origin } = first.take().or_else(|| pending.pop())?;
            loop {
                return Some(match context.origins().get(origin) {
                    Some(Entry::Inlined { inner, call }) => {
                        pending.push(*call);
                        origin = *inner;
                        continue;
                    }
                    Some(Entry::Source(source)) if offset == Loc::WHOLE_SOURCE => Frame {
                        text: None,
                        stated: Some(file_location(source.name, 0, 0)),
                    },
                    Some(Entry::Source(_)) => Frame {
                        text: Some((origin, offset)),
                        stated: None,
                    },
                    Some(Entry::Stated { source, location }) => Frame {
                        text: Some((*source, offset)),
                        stated: location.get().copied(),
                    },
                    None if origin == Origin::ATTRIBUTE => Frame {
                        text: None,
                        stated: Some(Attr::from_raw(offset)),
                    },
                    None => Frame {
                        text: None,
                        stated: None,
                    },
                });
            }
        })
    }
}

fn file_location(file: Name, line: u32, column: u32) -> Attr {
    Attr::location(Location::File {
        file,
        line,
        column,
        end_line: line,
        end_column: column,
    })
}

/// One step of a location, without its calls.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// Where the op stands in text that was parsed.
    pub text: Option<(Origin, u32)>,
    /// What its `loc(...)` says.
    pub stated: Option<Attr>,
}

impl Frame {
    fn attr(self, context: &Context) -> Attr {
        self.stated.unwrap_or_else(|| match self.text {
            Some((origin, offset)) => {
                let source = context.origins().source(origin);
                let (line, column) = source.line_and_column(offset as usize);
                file_location(source.name, line, column)
            }
            None => Attr::location(Location::Unknown),
        })
    }
}

/// Gives the ops of one inlined call locations that link to that call.
#[derive(Clone, Debug)]
pub struct InlinedAt {
    call: Loc,
    last: Option<(Origin, Origin)>,
}

impl InlinedAt {
    /// For a call at `call`.
    pub fn new(call: Loc) -> Self {
        InlinedAt { call, last: None }
    }

    /// The location for the copy of an op at `loc`.
    #[inline]
    pub fn apply(&mut self, context: &Context, loc: Loc) -> Loc {
        let origin = match self.last {
            Some((inner, inlined)) if inner == loc.origin => inlined,
            _ => context.origins().push(Entry::Inlined {
                inner: loc.origin,
                call: self.call,
            }),
        };
        self.last = Some((loc.origin, origin));
        Loc {
            offset: loc.offset,
            origin,
        }
    }
}

/// A text that was parsed.
pub(crate) struct Source {
    pub name: Name,
    pub text: String,
    line_starts: OnceCell<Vec<u32>>,
}

impl Source {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0)
                .chain(ends.map(|end| end as u32 + 1))
                .collect()
        })
    }

    /// Both count from one, the column in bytes, as in MLIR.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|start| *start as usize <= offset);
        (line as u32, offset as u32 - starts[line - 1] + 1)
    }

    /// The text of a line, without its ending.
    pub fn line(&self, line: u32) -> &str {
        let starts = &self.line_starts()[line as usize - 1..];
        let end = starts.get(1).map_or(self.text.len(), |end| *end as usize);
        self.text[starts[0] as usize..end].trim_end_matches(['\n', '\r'])
    }
}

enum Entry {
    Source(Box<Source>),
    /// Text with a `loc(...)`, which may name an alias that is defined further on.
    Stated {
        source: Origin,
        location: OnceCell<Attr>,
    },
    Inlined {
        inner: Origin,
        call: Loc,
    },
}

/// The sources and inlined calls that a context's locations refer to.
#[derive(Default)]
pub(crate) struct Origins(boxcar::Vec<Entry>);

impl Origins {
    fn push(&self, entry: Entry) -> Origin {
        let index = u32::try_from(self.0.push(entry) + Origin::RESERVED as usize);
        Origin(index.expect("a context holds fewer than 2^32 sources and inlined calls"))
    }

    fn get(&self, origin: Origin) -> Option<&Entry> {
        self.0.get(origin.0.checked_sub(Origin::RESERVED)? as usize)
    }

    pub fn add_source(&self, name: &str, text: String) -> Origin {
        let source = Source {
            name: Name::new(name),
            text,
            line_starts: OnceCell::new(),
        };
        self.push(Entry::Source(Box::new(source)))
    }

    pub fn source(&self, origin: Origin) -> &Source {
        match self.get(origin) {
            Some(Entry::Source(source)) => source,
            _ => panic!("the source belongs to another context"),
        }
    }

    /// A location for text at `loc` that has a `loc(...)`. Follow with [`Origins::state`].
    pub fn stated(&self, loc: Loc) -> Loc {
        let origin = self.push(Entry::Stated {
            source: loc.origin,
            location: OnceCell::new(),
        });
        Loc { origin, ..loc }
    }

    pub fn state(&self, loc: Loc, attr: Attr) {
        if let Some(Entry::Stated { location, .. }) = self.get(loc.origin) {
            location.get_or_init(|| attr);
        }
    }
}

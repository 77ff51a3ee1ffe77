//! Locations, as the attributes that `loc(...)` writes.

use crate::{Attr, AttrKind, HashSet, Name};

/// Where something came from. The attributes inside are locations too, except `metadata`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `unknown`.
    Unknown,
    /// `"file":1:2 to 3:4`. A single position ends where it starts.
    File {
        /// The file's name.
        file: Name,
        /// The first line, from 1.
        line: u32,
        /// The first column, from 1.
        column: u32,
        /// The last line.
        end_line: u32,
        /// The last column.
        end_column: u32,
    },
    /// `"name"(child)`.
    Name {
        /// The name.
        name: Name,
        /// What is named, which may be unknown.
        child: Attr,
    },
    /// `callsite(callee at caller)`.
    CallSite {
        /// The place inside the function that was called.
        callee: Attr,
        /// The call.
        caller: Attr,
    },
    /// `fused<metadata>[a, b]`.
    Fused {
        /// The places that were merged.
        locations: Box<[Attr]>,
        /// Any attribute that says why.
        metadata: Option<Attr>,
    },
}

/// Locations.
impl Attr {
    /// `loc(location)`. A fused location is flattened, and loses unknown and repeated parts.
    pub fn location(location: Location) -> Attr {
        let location = match location {
            Location::Fused {
                locations,
                metadata,
            } => {
                let mut parts = distinct_parts(&locations, metadata);
                match (parts.as_slice(), metadata) {
                    ([], None) => return Attr::location(Location::Unknown),
                    ([only], None) => return *only,
                    ([], Some(_)) => parts.push(Attr::location(Location::Unknown)),
                    _ => {}
                }
                Location::Fused {
                    locations: parts.into(),
                    metadata,
                }
            }
            other => other,
        };
        Attr::new(AttrKind::Location(location))
    }
}

fn distinct_parts(locations: &[Attr], metadata: Option<Attr>) -> Vec<Attr> {
    let mut seen = HashSet::new();
    let mut parts = Vec::new();
    for location in locations {
        let inner = match location.as_location() {
            Some(Location::Unknown) => &[],
            Some(Location::Fused {
                locations,
                metadata: own,
            }) if *own == metadata => &**locations,
            _ => std::slice::from_ref(location),
        };
        parts.extend(inner.iter().filter(|&&part| seen.insert(part)));
    }
    parts
}

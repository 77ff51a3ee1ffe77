//! Locations.

use super::Parser;
use crate::{Attr, AttrKind, Location, Name, Result};

/// Locations.
impl Parser<'_> {
    /// Reads `loc(location)`.
    pub(super) fn location_attr(&mut self) -> Result<Attr> {
        self.open("(", " in inline location")?;
        let location = self.location()?;
        self.expect_for(")", " in inline location")?;
        Ok(location)
    }

    /// Reads what stands inside `loc(...)`.
    pub fn location(&mut self) -> Result<Attr> {
        if self.peek() == b'#' {
            let attr = self.nested(|p| p.dialect_attr(None))?;
            return match attr.kind() {
                AttrKind::Location(_) => Ok(attr),
                _ => Err(self.error(format_args!("expected location attribute, but got {attr}"))),
            };
        }
        let location = if self.peek() == b'"' {
            let name = self.string()?;
            if self.eat(":") {
                self.file_location(name)
            } else {
                self.name_location(name)
            }
        } else if self.eat_keyword("callsite") {
            self.nested(Self::call_site_location)
        } else if self.eat_keyword("fused") {
            self.nested(Self::fused_location)
        } else if self.eat_keyword("unknown") {
            Ok(Location::Unknown)
        } else {
            Err(self.error_missing("expected location instance"))
        };
        location.map(Attr::location)
    }

    fn position(&mut self, what: &str) -> Result<u32> {
        self.unsigned().ok_or_else(|| {
            self.error_missing(format_args!(
                "expected integer {what} number in FileLineColRange"
            ))
        })
    }

    fn file_location(&mut self, file: Name) -> Result<Location> {
        let line = self.position("line")?;
        let has_column = self.eat(":");
        let column = if has_column {
            self.position("column")?
        } else {
            0
        };
        let (mut end_line, mut end_column) = (line, column);
        if has_column && self.eat_keyword("to") {
            if self.peek().is_ascii_digit() {
                end_line = self.position("line")?;
            }
            if !self.eat(":") {
                let message = "expected either integer or `:` post `to` in FileLineColRange";
                return Err(self.error_missing(message));
            }
            end_column = self.position("column")?;
        }
        Ok(Location::File {
            file,
            line,
            column,
            end_line,
            end_column,
        })
    }

    fn name_location(&mut self, name: Name) -> Result<Location> {
        if !self.eat("(") {
            return Ok(Location::Name {
                name,
                child: Attr::location(Location::Unknown),
            });
        }
        let child = self.nested(Self::location)?;
        self.expect_for(")", " after child location of NameLoc")?;
        Ok(Location::Name { name, child })
    }

    fn call_site_location(&mut self) -> Result<Location> {
        self.expect_for("(", " in callsite location")?;
        let callee = self.location()?;
        if !self.eat_keyword("at") {
            return Err(self.error_missing("expected 'at' in callsite location"));
        }
        let caller = self.location()?;
        self.expect_for(")", " in callsite location")?;
        Ok(Location::CallSite { callee, caller })
    }

    fn fused_location(&mut self) -> Result<Location> {
        let mut metadata = None;
        if self.eat("<") {
            metadata = Some(self.attr()?);
            self.expect_for(">", " after fused location metadata")?;
        }
        let at = self.offset;
        self.expect_for("[", " in fused location")?;
        let mut locations = Vec::new();
        self.list_until("]", " in fused location", |p| {
            let location = p.location()?;
            // Its parts are copied, so a chain of aliases could grow quadratically.
            if let Some(Location::Fused { locations, .. }) = location.as_location() {
                p.spend(64 * locations.len() as u64, at)?;
            }
            locations.push(location);
            Ok(())
        })?;
        Ok(Location::Fused {
            locations: locations.into(),
            metadata,
        })
    }
}

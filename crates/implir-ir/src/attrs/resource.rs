//! Data that is stored at the end of a file, and named by `dense_resource<...>`.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::{Attr, AttrKind, Name, Type};

/// The bytes of a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    /// The alignment that the bytes need in memory: a power of two, or 0 if there are none.
    pub alignment: u32,
    /// The bytes.
    pub data: Vec<u8>,
}

/// A named blob. Two resources are equal only if they are the same one, whatever their names.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    name: Name,
    blob: &'static OnceLock<Blob>,
}

impl Resource {
    /// A new resource that holds `blob`.
    pub fn new(name: Name, blob: Blob) -> Self {
        Self {
            name,
            blob: Box::leak(Box::new(OnceLock::from(blob))),
        }
    }

    /// A new resource whose bytes may come later.
    pub(crate) fn declare(name: Name) -> Self {
        Self {
            name,
            blob: Box::leak(Box::default()),
        }
    }

    /// Supplies the bytes. Returns false if it had some already.
    pub(crate) fn define(self, blob: Blob) -> bool {
        self.blob.set(blob).is_ok()
    }

    /// The name that the text knows it by.
    pub fn name(self) -> Name {
        self.name
    }

    /// The bytes, unless the file left them out.
    pub fn blob(self) -> Option<&'static Blob> {
        self.blob.get()
    }
}

impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.blob, other.blob)
    }
}

impl Eq for Resource {}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.blob, state);
    }
}

/// Resources.
impl Attr {
    /// `dense_resource<resource> : ty`.
    pub fn dense_resource(ty: Type, resource: Resource) -> Attr {
        Attr::new(AttrKind::DenseResource(resource, ty))
    }
}

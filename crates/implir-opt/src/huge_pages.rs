//! The system allocator, on huge pages.
//!
//! A quarter of a large run otherwise goes to page faults. The allocators that use huge pages by
//! themselves spread their size classes over them, and took twice the memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// glibc's heaps are this large, and aligned to it.
const HEAP_BYTES: usize = 64 << 20;
const HUGE_PAGE_BYTES: usize = 2 << 20;

thread_local! {
    /// The last stretch of addresses that this thread asked huge pages for.
    static ADVISED: Cell<usize> = const { Cell::new(0) };
}

pub struct HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

impl HugePages {
    /// Makes heaps grow in steps that huge pages fit into. Only pages that are touched count.
    pub fn prepare() {
        // SAFETY: this only sets a parameter of malloc, under malloc's own lock.
        unsafe { libc::mallopt(libc::M_TOP_PAD, HEAP_BYTES as i32) };
    }

    #[inline]
    fn advise(block: *mut u8, size: usize) -> *mut u8 {
        let start = block.addr() / HEAP_BYTES * HEAP_BYTES;
        if size >= HUGE_PAGE_BYTES || ADVISED.replace(start) != start {
            let len = (block.addr() + size - start).next_multiple_of(HEAP_BYTES);
            // SAFETY: the advice changes no contents, and passes over what is not mapped.
            unsafe { libc::madvise(block.with_addr(start).cast(), len, libc::MADV_HUGEPAGE) };
        }
        block
    }
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        Self::advise(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`.
        Self::advise(unsafe { System.realloc(block, layout, size) }, size)
    }
}
